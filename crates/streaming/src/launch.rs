//! Finds a command's program, and starts it with a task's folder and environment.

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{self, Stdio};

use howdah_engine::{Child, Context, Failure, Phase, Result, Role, Setup};
use howdah_formats::FileRange;
use howdah_settings::Settings;
use howdah_storage::describe;
use rustix::io::Errno;

use crate::command::words;
use crate::{Command, Syntax, runnable, shell};

pub(crate) struct Launcher {
    line: String,
    /// Relative to the task's folder, if it is not absolute.
    program: PathBuf,
    arguments: Vec<OsString>,
    /// The limit on its virtual memory, in kilobytes.
    ulimit: Option<u64>,
    job_variables: Vec<(String, String)>,
    own_variables: Vec<(String, String)>,
}

impl Launcher {
    pub fn new(command: &Command, setup: &Setup) -> Result<Launcher> {
        let (line, script) = (&command.line, shell::script(&command.line));
        let settings = &setup.job.settings;
        let phase = if setup.role == Role::Reducer { Phase::Reduce } else { Phase::Map };
        let mut own_variables = child_variables(phase, settings);
        let added = settings.get("stream.addenvironment").unwrap_or_default().split(' ');
        let added = added.filter_map(|pair| pair.split_once('='));
        own_variables.extend(added.map(|(name, value)| (name.to_owned(), value.to_owned())));
        own_variables.extend_from_slice(&command.variables);
        let search = own_variables.iter().rfind(|(name, _)| name == "PATH");
        let search = search.map(|(_, path)| path.into()).or_else(|| std::env::var_os("PATH"));
        let find = |name: &str| find(name, command.syntax, setup.files, search.as_ref());

        let words = match command.syntax {
            Syntax::Words => words(line),
            Syntax::Shell => shell::plain_words(line)
                .filter(|words| words.first().is_none_or(|name| find(name).is_some()))
                .unwrap_or_else(|| vec!["bash", "-c", &script]),
        };
        let Some((name, arguments)) = words.split_first() else {
            return Err(Failure::permanent("a mapper, combiner or reducer has an empty command"));
        };
        let missing = || {
            let problem = runnable::why_missing(name, &find);
            Failure::permanent(format!("cannot run `{line}`: {problem}"))
        };
        let program = find(name).ok_or_else(missing)?;
        // Of a line that needs a shell, only the first word is sure to be run.
        let certain = match command.syntax == Syntax::Shell && arguments == ["-c", &script] {
            true => shell::first_word(line).into_iter().collect(),
            false => words.clone(),
        };
        runnable::check(&certain, setup.files, &find)
            .map_err(|problem| Failure::permanent(format!("cannot run `{line}`: {problem}")))?;
        let ulimit = settings.parse(&format!("mapreduce.{phase}.ulimit"))?;
        Ok(Launcher {
            line: line.clone(),
            program,
            arguments: arguments.iter().map(OsString::from).collect(),
            ulimit: ulimit.or(settings.parse("mapred.child.ulimit")?),
            job_variables: settings.environment(),
            own_variables,
        })
    }

    /// Whether it is the system's `cat` with no arguments, the usual way to say "no change".
    pub fn is_cat(&self) -> bool {
        let is_system_cat = ["/bin/cat", "/usr/bin/cat"].map(Path::new).contains(&&*self.program);
        is_system_cat && self.arguments.is_empty()
    }

    /// Starts the program with all three of its streams piped. `input` is what a map reads first.
    pub fn start<'a>(&self, task: &Context<'a>, input: Option<&FileRange>) -> Result<Child<'a>> {
        let folder = task.work_dir()?;
        let program = folder.join(&self.program);
        let task_variables = task.task_settings(input)?.variables();
        let spawn = |mut command: process::Command| {
            let variables = [&self.job_variables, &task_variables, &self.own_variables];
            command.args(&self.arguments).current_dir(&folder).env("PWD", &folder);
            if std::env::var_os("HOWDAH_HOME").is_some() {
                // A relative one would name another store from the task's folder.
                command.envs(howdah_storage::home().map(|home| ("HOWDAH_HOME", home)));
            }
            command.envs(variables.into_iter().flatten().map(|(name, value)| (name, value)));
            task.spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()))
        };
        let through_sh = |script: &str| {
            let mut sh = process::Command::new("/bin/sh");
            sh.args(["-c", script]).arg(&program);
            spawn(sh)
        };
        let child = match self.ulimit {
            Some(limit) => through_sh(&format!(r#"ulimit -v {limit} && exec "$0" "$@""#)),
            None => spawn(process::Command::new(&program)),
        };
        match child {
            // A script with no `#!` line is a shell script, here as under Java.
            Err(error) if Errno::from_io_error(&error) == Some(Errno::NOEXEC) => {
                through_sh(r#"exec "$0" "$@""#)
            }
            child => child,
        }
        .map_err(|error| {
            let problem = format!("cannot run `{}`: {}", self.line, describe(&error));
            if error.kind() == std::io::ErrorKind::NotFound && program.exists() {
                let fix = "it was built for another system, whose loader is missing; build it here";
                return Failure::permanent(problem).with_note(format!("likely fix: {fix}"));
            }
            if error.kind() == std::io::ErrorKind::ArgumentListTooLong {
                let fix = "a setting is too long for an environment variable; ship it as a file, \
                           or add -D stream.jobconf.truncate.limit=20000";
                return Failure::permanent(problem).with_note(format!("likely fix: {fix}"));
            }
            Failure::transient(problem)
        })
    }
}

/// Where a program is. In Hadoop's grammar a shipped file comes before `PATH`.
fn find(
    name: &str,
    syntax: Syntax,
    files: Option<&Path>,
    search: Option<&OsString>,
) -> Option<PathBuf> {
    let runs = |path: &PathBuf| {
        path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    let has_folder = name.contains('/');
    let beside =
        files.map(|files| files.join(name)).or(Path::new(name).is_absolute().then(|| name.into()));
    if (has_folder || syntax == Syntax::Words) && beside.as_ref().is_some_and(runs) {
        return Some(name.into());
    }
    let folders = std::env::split_paths(search.filter(|_| !has_folder)?);
    // A relative folder, such as an unpacked archive's `env/bin`, is in the task's own.
    folders.map(|folder| folder.join(name)).find(|path| match files {
        Some(files) => runs(&files.join(path)),
        None => path.is_absolute() && runs(path),
    })
}

/// The variables of `mapred.child.env` and its kin: `A=1,B=$B:more`, or one setting for each.
pub fn child_variables(phase: Phase, settings: &Settings) -> Vec<(String, String)> {
    let own = format!("mapreduce.{phase}.env");
    let list = settings.list(if settings.get(&own).is_some() { &own } else { "mapred.child.env" });
    let listed = list.into_iter().filter_map(|pair| pair.split_once('='));
    let single = settings
        .iter()
        .filter_map(|(name, value)| Some((name.strip_prefix(&own)?.strip_prefix('.')?, value)));
    let expand = |value| {
        shellexpand::env_with_context_no_errors(value, |name| {
            Some(std::env::var(name).unwrap_or_default())
        })
    };
    listed
        .chain(single)
        .map(|(name, value)| (name.to_owned(), expand(value).into_owned()))
        .collect()
}
