//! The seam between Howdah and a cluster's own scheduler, which only starts and ends *agents*.
//!
//! An agent is this very program, started on a node as
//!
//! ```text
//! PROGRAM --howdah-agent NAME NODE [SHARES] <TICKET
//! ```
//!
//! `NAME` is the scheduler's choice and differs for each agent of a job. `NODE` is the scheduler's
//! name for the machine, as `HOST` or `HOST:PORT`. The agent finds its own way to the client, runs
//! tasks until the client hangs up, and exits with 0. If it cannot, it says why on standard error.
//! A scheduler may give one agent the cores and memory of several: `SHARES` says of how many.

use std::path::PathBuf;
use std::sync::Arc;

use howdah_engine::{Failure, JobId, Plan, Result};
use howdah_settings::Settings;
use howdah_storage::{Location, Storage};

/// The first argument of an agent.
pub const AGENT_FLAG: &str = "--howdah-agent";

/// A kind of scheduler.
pub struct Kind {
    /// Its value of `mapreduce.framework.name`.
    pub name: &'static str,
    /// Whether its nodes usually mount the user's folders. If not, they share `fs.defaultFS`.
    pub shares_folders: bool,
    /// The host of its master. The client listens on the address by which it reaches that.
    pub master: fn(&Settings) -> Result<String>,
    /// Submits a job, without waiting for an answer.
    pub submit: fn(Request, Notify) -> Result<Box<dyn Scheduler>>,
}

/// What a job asks of a scheduler.
#[derive(Clone)]
pub struct Request {
    /// The job's id.
    pub id: JobId,
    /// What people call it.
    pub name: String,
    /// Its queue or partition, unless that is the default.
    pub queue: Option<String>,
    /// Its priority as the user gave it: a number, or one of Hadoop's words such as `HIGH`.
    pub priority: Option<String>,
    /// The megabytes of memory for each agent.
    pub memory_mb: u64,
    /// Whether the user asked for that, and it is no default.
    pub is_memory_set: bool,
    /// The cores for each agent.
    pub cores: u32,
    /// All of the job's settings, for those that are particular to the scheduler.
    pub settings: Settings,
    /// The job's file systems.
    pub storage: Storage,
    /// A private folder on shared storage, which is deleted after the job.
    pub staging: Location,
    /// The program on this machine. The scheduler brings it to the nodes.
    pub program: PathBuf,
    /// Files of this machine that must lie beside it there, under their own names.
    pub files: Vec<PathBuf>,
    /// What each agent reads from standard input. It holds the job's secret, so it belongs in a
    /// pipe or a private file, and never in a command line, an environment or a log.
    pub ticket: Vec<u8>,
}

/// How many agents a job could use.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Demand {
    /// How many it wants now, counting those that have been started and have not ended. The
    /// scheduler asks for the rest or withdraws what is unmet, and ends none because of this.
    pub agents: usize,
    /// The most that it will ever want at once.
    pub most: usize,
    /// Where the next ones would best run: for each of the first waiting tasks, some hosts.
    pub hosts: Vec<Vec<String>>,
}

/// What a scheduler has to say.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// An agent is gone, whether or not it ever reached the client.
    Ended {
        /// Its name.
        agent: String,
        /// The reason, with the end of its standard error if that can be had.
        why: String,
    },
    /// The job cannot go on: it was refused or has failed, or its cause is `Killed`.
    Stopped(Failure),
    /// A line for the user, such as the job's name at the scheduler.
    Info(String),
    /// A line that the user must not miss, such as why the job is waiting.
    Warning(String),
}

/// Takes [`Notice`]s, on any thread. It does not block.
pub type Notify = Arc<dyn Fn(Notice) + Send + Sync>;

/// One job's dealings with a scheduler. Dropping it, or the death of this process, gives back
/// all that the job holds.
pub trait Scheduler: Send {
    /// For each of the plan's maps, the hosts that hold its input; or nothing. It may block.
    fn locate(&mut self, _plan: &Plan) -> Vec<Vec<String>> {
        Vec::new()
    }

    /// Replaces the job's demand, without waiting. Agents that end are replaced while it stands.
    fn demand(&mut self, demand: &Demand);

    /// Ends an agent that no longer answers, without waiting.
    fn end(&mut self, agent: &str);

    /// Shows how far the job is, from 0 to 1.
    fn progress(&mut self, _share: f32) {}

    /// Records how the job ended, once its output has been committed or removed.
    fn finish(self: Box<Self>, _failure: Option<&Failure>) {}
}
