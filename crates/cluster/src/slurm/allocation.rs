//! Keeps a job supplied with an allocation, and the allocation with agents.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::Child;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};
use std::{env, thread};

use howdah_engine::{Cause, Failure, Result};
use rustix::process::{Pid, Signal, kill_process};

use super::processes::{Launch, Processes};
use super::{Input, order, tools};
use crate::scheduler::{Demand, Notice, Notify, Request};

/// How often Slurm is asked why a job waits, after a first look that comes sooner.
const FIRST_LOOK: Duration = Duration::from_secs(2);
const NEXT_LOOK: Duration = Duration::from_secs(30);
/// How long steps, and then the allocation, get to end by themselves after the job.
const FAREWELL: Duration = Duration::from_secs(2);
/// A node is given up when this many agents in a row have failed on it, each within `SHORT_LIFE`.
const STRIKES: u32 = 5;
const SHORT_LIFE: Duration = Duration::from_secs(60);
/// How often an allocation that was taken away is asked for again.
const RENEWALS: u32 = 4;
/// Parts of those reasons for waiting that no wait will mend.
const HOPELESS: [&str; 6] =
    ["PartitionConfig", "NodeLimit", "TimeLimit", "PerJob", "BadConstraints", "Invalid"];

pub(super) struct Keeper {
    request: Request,
    ticket: Arc<[u8]>,
    program: PathBuf,
    notify: Notify,
    processes: Processes,
    demand: Demand,
    /// Unless the allocation is one that the client runs in.
    salloc: Option<Child>,
    /// The allocation's number.
    job: Option<String>,
    /// While it is in the queue.
    next_look: Option<Instant>,
    last_reason: String,
    nodes: BTreeMap<String, Node>,
    /// Those that were given up.
    shunned: Vec<String>,
    /// By the agent's name.
    steps: BTreeMap<String, Step>,
    agents_started: u64,
    allocations: u32,
    /// Whether `salloc` is on its way out, to make room for another.
    is_renewing: bool,
    has_stopped: bool,
}

struct Node {
    cpus: u32,
    strikes: u32,
}

struct Step {
    srun: Child,
    node: String,
    shares: u32,
    started: Instant,
}

impl Keeper {
    pub fn new(
        request: Request,
        program: PathBuf,
        notify: Notify,
        inputs: Sender<Input>,
    ) -> Result<Keeper> {
        let mut keeper = Keeper {
            ticket: request.ticket.as_slice().into(),
            processes: Processes::new(inputs)?,
            demand: Demand::default(),
            salloc: None,
            job: None,
            next_look: None,
            last_reason: String::new(),
            nodes: BTreeMap::new(),
            shunned: Vec::new(),
            steps: BTreeMap::new(),
            agents_started: 0,
            allocations: 0,
            is_renewing: false,
            has_stopped: false,
            request,
            program,
            notify,
        };
        let around =
            ["SLURM_JOB_ID", "SLURM_JOB_NODELIST", "SLURM_JOB_CPUS_PER_NODE"].map(env::var);
        if let [Ok(job), Ok(nodes), Ok(cpus)] = around {
            keeper.move_in(&format!("{job} {nodes} {cpus}"))?;
        }
        Ok(keeper)
    }

    pub fn run(mut self, inputs: &Receiver<Input>) {
        loop {
            let input = match self.next_look {
                Some(time) => {
                    inputs.recv_timeout(time.saturating_duration_since(Instant::now())).ok()
                }
                None => inputs.recv().ok(),
            };
            let handled = match input {
                Some(Input::Finish(has_succeeded)) => return self.finish(has_succeeded, inputs),
                Some(input) => self.handle(input),
                None => self.look_at_queue(),
            };
            if let Err(failure) = handled.and_then(|()| self.supply()) {
                self.has_stopped = true;
                (self.notify)(Notice::Stopped(failure));
            }
        }
    }

    fn handle(&mut self, input: Input) -> Result<()> {
        match input {
            Input::Demand(demand) => self.demand = demand,
            Input::End(name) => {
                // It may take long to end on a node that hangs, and is replaced meanwhile.
                if let Some(step) = self.steps.get(&name) {
                    let _ = kill_process(Pid::from_child(&step.srun), Signal::TERM);
                    self.bury(name, "it stopped answering", false)?;
                }
            }
            Input::Queued(job) => {
                (self.job, self.next_look) = (Some(job), Some(Instant::now() + FIRST_LOOK));
            }
            Input::Granted(grant) => self.move_in(&grant)?,
            Input::Released(complaints) => {
                let _ = self.salloc.take().map(|mut salloc| salloc.wait());
                self.next_look = None;
                if self.job.is_some() {
                    self.check_allocation()?;
                }
                if !std::mem::take(&mut self.is_renewing) {
                    return Err(Failure::permanent(format!("Slurm refuses the job: {complaints}")));
                }
            }
            Input::StepEnded { name, said } => {
                if let Some(step) = self.steps.get_mut(&name) {
                    let is_clean = step.srun.wait().is_ok_and(|status| status.success());
                    self.bury(name, &said, is_clean)?;
                }
            }
            Input::Finish(_) => {}
        }
        Ok(())
    }

    /// Takes `JOB NODES CPUS` as the allocation.
    fn move_in(&mut self, grant: &str) -> Result<()> {
        let unreadable =
            || Failure::permanent(format!("Slurm granted \"{grant}\", which makes no sense"));
        let [job, nodes, cpus] = grant.split(' ').collect::<Vec<_>>()[..] else {
            return Err(unreadable());
        };
        let cpus = tools::counts(cpus).ok_or_else(unreadable)?;
        let granted = tools::host_names(nodes)?.into_iter().zip(cpus);
        let large_enough = granted.filter(|(_, cpus)| *cpus >= self.request.cores);
        self.nodes = large_enough.map(|(name, cpus)| (name, Node { cpus, strikes: 0 })).collect();
        if self.nodes.is_empty() {
            let cores = self.request.cores;
            return Err(Failure::permanent(format!(
                "no node of Slurm's job {job} has {cores} cores"
            )));
        }
        (self.job, self.next_look) = (Some(job.to_owned()), None);
        self.allocations += 1;
        (self.notify)(Notice::Info(format!("Running in Slurm job {job} on {nodes}")));
        Ok(())
    }

    /// Asks for an allocation if there is none, and starts agents in it as far as they are wanted.
    fn supply(&mut self) -> Result<()> {
        if self.has_stopped || self.demand.agents == 0 {
            return Ok(());
        }
        let Some(job) = &self.job else {
            if self.salloc.is_none() {
                let options = order::options(&self.request, self.demand.most, &self.shunned)?;
                self.salloc = Some(self.processes.salloc(&options)?);
            }
            return Ok(());
        };
        let mut held: usize = self.steps.values().map(|step| step.shares as usize).sum();
        for (node, &Node { cpus, .. }) in &self.nodes {
            if held < self.demand.agents && !self.steps.values().any(|step| step.node == *node) {
                self.agents_started += 1;
                let (name, shares) = (self.agents_started.to_string(), cpus / self.request.cores);
                let launch = Launch { program: &self.program, name: &name, node, cpus, shares };
                let srun = self.processes.srun(job, &launch, &self.ticket)?;
                let step = Step { srun, node: node.clone(), shares, started: Instant::now() };
                self.steps.insert(name, step);
                held += shares as usize;
            }
        }
        Ok(())
    }

    /// Forgets a step, and finds out whether its node or the whole allocation went with it.
    fn bury(&mut self, agent: String, said: &str, is_clean: bool) -> Result<()> {
        let Some(Step { mut srun, node, started, .. }) = self.steps.remove(&agent) else {
            return Ok(());
        };
        thread::spawn(move || srun.wait());
        let why =
            format!("its step ended: {}", said.replace("srun: error: ", "").replace('\n', "; "));
        if !is_clean {
            self.check_allocation()?;
        }
        (self.notify)(Notice::Ended { agent, why: why.clone() });
        let Some(Node { strikes, .. }) = self.nodes.get_mut(&node) else { return Ok(()) };
        *strikes = if is_clean || started.elapsed() > SHORT_LIFE { 0 } else { *strikes + 1 };
        if *strikes >= STRIKES {
            self.nodes.remove(&node);
            let problem = format!("Howdah keeps failing on {node}, where {why}");
            self.shunned.push(node);
            if self.nodes.is_empty() {
                return self.renew(problem);
            }
            (self.notify)(Notice::Warning(format!("{problem}; going on without that node")));
        }
        Ok(())
    }

    /// Gives up an allocation that has this `problem`, and asks for another if it may.
    fn renew(&mut self, problem: String) -> Result<()> {
        if env::var_os("SLURM_JOB_ID").is_some() || self.allocations > RENEWALS {
            return Err(Failure::permanent(problem));
        }
        (self.notify)(Notice::Warning(format!("{problem}; asking for another allocation")));
        self.nodes.clear();
        (self.job, self.is_renewing) = (None, true);
        drop(self.salloc.as_mut().map(|salloc| salloc.stdin.take()));
        Ok(())
    }

    /// Catches up with what Slurm has done to the allocation.
    fn check_allocation(&mut self) -> Result<()> {
        let Some(job) = self.job.clone() else { return Ok(()) };
        let deadline = Instant::now() + SHORT_LIFE;
        let standing = loop {
            // A controller that is away for a moment is no reason to give up.
            let Ok(standing) = tools::standing(&job) else { return Ok(()) };
            // That state hides the reason, until the nodes have cleared up.
            if standing.state != "COMPLETING" || Instant::now() > deadline {
                break standing;
            }
            thread::sleep(Duration::from_millis(200));
        };
        let ended = format!("Slurm's job {job} ended as {}", standing.state);
        match standing.state.as_str() {
            "RUNNING" | "RESIZING" | "SUSPENDED" | "CONFIGURING" | "PENDING" => {
                let (had, left) = (self.nodes.len(), tools::host_names(&standing.nodes)?);
                self.nodes.retain(|node, _| left.contains(node));
                match had > 0 && self.nodes.is_empty() {
                    true => self.renew(format!("Slurm's job {job} has lost its last usable node")),
                    false => Ok(()),
                }
            }
            "NODE_FAIL" | "PREEMPTED" => self.renew(ended),
            "CANCELLED" => Err(Cause::Killed.into()),
            _ => Err(Failure::permanent(ended)),
        }
    }

    fn look_at_queue(&mut self) -> Result<()> {
        self.next_look = Some(Instant::now() + NEXT_LOOK);
        let job = self.job.as_deref().unwrap_or_default();
        let standing = tools::standing(job).ok().filter(|standing| standing.state == "PENDING");
        let Some(tools::Standing { reason, .. }) = standing else { return Ok(()) };
        if HOPELESS.iter().any(|part| reason.contains(part)) {
            return Err(Failure::permanent(format!("Slurm will never start the job: {reason}")));
        }
        if reason != self.last_reason {
            (self.notify)(Notice::Warning(format!("Slurm's job {job} is waiting: {reason}")));
            self.last_reason = reason;
        }
        Ok(())
    }

    /// Gives the allocation back in good order, so that Slurm records how the job ended and has
    /// nothing to kill. Dropping the processes then ends whatever has not.
    fn finish(mut self, has_succeeded: bool, inputs: &Receiver<Input>) {
        let next = |deadline: Instant| {
            inputs.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()
        };
        let deadline = Instant::now() + FAREWELL;
        while !self.steps.is_empty()
            && let Some(input) = next(deadline)
        {
            if let Input::StepEnded { name, .. } = input {
                let _ = self.steps.remove(&name).map(|mut step| step.srun.wait());
            }
        }
        if let Some(mut pipe) = self.salloc.as_mut().and_then(|salloc| salloc.stdin.take())
            && !self.nodes.is_empty()
            && writeln!(pipe, "{}", u8::from(!has_succeeded)).is_ok()
        {
            let deadline = Instant::now() + FAREWELL;
            while next(deadline).is_some_and(|input| !matches!(input, Input::Released(_))) {}
        }
        drop(self.processes);
        let mut children: Vec<_> = self.steps.into_values().map(|step| step.srun).collect();
        children.extend(self.salloc);
        thread::spawn(move || children.iter_mut().for_each(|child| drop(child.wait())));
    }
}
