//! The `salloc` and `srun` processes of a job, none of which outlives the client.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::{env, thread};

use howdah_engine::{Log, Result};

use super::Input;
use super::tools::cannot_run;
use crate::scheduler::AGENT_FLAG;

/// Runs inside the allocation: it says what was granted, and holds it until told how the job ended.
const HOLD: &str = r#"echo "$SLURM_JOB_ID $SLURM_JOB_NODELIST $SLURM_JOB_CPUS_PER_NODE"; read -r code || sleep 1; exit "${code:-1}""#;
/// Runs on the node.
const START: &str = r#"[ -x "$0" ] && exec "$0" "$@"
echo "the node $3 cannot see or run $0; set howdah.staging.dir to a folder that all nodes share" >&2
exit 127"#;

/// A process group that is terminated when this is dropped, or when this process dies. Then it
/// gets a second, as does the allocation, in which the agents clear up after their tasks.
pub(super) struct Processes {
    /// Its leader: a shell that waits for a pipe to close.
    watcher: Child,
    inputs: Sender<Input>,
}

impl Processes {
    pub fn new(inputs: Sender<Input>) -> Result<Processes> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read -r _ || sleep 1; kill 0", "howdah-slurm-watcher"]).process_group(0);
        let watcher =
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        Ok(Processes { watcher: watcher.map_err(|error| cannot_run("watcher", &error))?, inputs })
    }

    /// Asks for an allocation, which lasts until a line is written to the child.
    pub fn salloc(&self, options: &[String]) -> Result<Child> {
        let mut salloc = Command::new("salloc");
        salloc.args(options).args(["/bin/sh", "-c", HOLD]).stdout(Stdio::piped());
        let mut child = self.spawn(&mut salloc).map_err(|error| cannot_run("salloc", &error))?;
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        let inputs = self.inputs.clone();
        thread::spawn(move || lines(stdout).try_for_each(|line| inputs.send(Input::Granted(line))));
        let inputs = self.inputs.clone();
        thread::spawn(move || {
            let mut complaints = Vec::new();
            for line in lines(stderr) {
                if let Some((_, job)) = line.split_once("Pending job allocation ") {
                    inputs.send(Input::Queued(job.trim().to_owned()))?;
                }
                complaints.extend(line.split_once("error: ").map(|(_, text)| text.to_owned()));
            }
            inputs.send(Input::Released(complaints.join("; ")))
        });
        Ok(child)
    }

    /// Starts an agent as a step of `job`.
    pub fn srun(&self, job: &str, agent: &Launch, ticket: &Arc<[u8]>) -> Result<Child> {
        let Launch { program, name, node, cpus, shares } = *agent;
        let mut srun = Command::new("srun");
        // These describe the step that the client may be in, or one that the user would start.
        for (variable, _) in env::vars_os() {
            let text = variable.to_string_lossy();
            if ["SLURM_CPU_BIND", "SLURM_NTASKS_PER_"].iter().any(|start| text.starts_with(start)) {
                srun.env_remove(variable);
            }
        }
        // Slurm's own count of a job's busy cores goes wrong once a node has failed, and the
        // client may be a step itself. With --overlap neither keeps an agent waiting.
        srun.args(["--overlap", "--nodes=1", "--ntasks=1", "--export=ALL", "--mpi=none"]);
        srun.args(["--job-name=howdah-agent", "--chdir=/", "--jobid", job, "--nodelist", node]);
        srun.arg(format!("--cpus-per-task={cpus}")).args(["/bin/sh", "-c", START]).arg(program);
        srun.args([AGENT_FLAG, name, node, &shares.to_string()]).stdout(Stdio::null());
        let mut child = self.spawn(&mut srun).map_err(|error| cannot_run("srun", &error))?;
        let (stdin, stderr) = (child.stdin.take(), child.stderr.take());
        let (inputs, ticket, name) = (self.inputs.clone(), Arc::clone(ticket), name.to_owned());
        thread::spawn(move || {
            // If srun does not take it, srun has failed and will say why.
            let _ = stdin.map(|mut stdin| stdin.write_all(&ticket));
            let mut said = Log::default();
            lines(stderr).for_each(|line| said.write(format!("{line}\n").as_bytes()));
            inputs.send(Input::StepEnded { name, said: said.end() })
        });
        Ok(child)
    }

    fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.process_group(self.watcher.id() as i32);
        command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn()
    }
}

impl Drop for Processes {
    fn drop(&mut self) {
        let _ = self.watcher.stdin.take().map(|mut pipe| writeln!(pipe));
        let _ = self.watcher.wait();
    }
}

/// An agent that is to start.
#[derive(Clone, Copy)]
pub(super) struct Launch<'a> {
    pub program: &'a Path,
    pub name: &'a str,
    pub node: &'a str,
    pub cpus: u32,
    pub shares: u32,
}

fn lines(pipe: Option<impl Read>) -> impl Iterator<Item = String> {
    let lines = pipe.into_iter().flat_map(|pipe| BufReader::new(pipe).split(b'\n'));
    lines.map_while(Result::ok).map(|line| String::from_utf8_lossy(&line).into_owned())
}
