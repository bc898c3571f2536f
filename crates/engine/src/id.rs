//! Names of jobs, tasks and attempts, in the shapes that Hadoop's clients parse.

use std::fmt;
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// Names a job, as in `job_1768312800000_0001`. Later jobs sort later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JobId {
    /// When it was submitted, in milliseconds since 1970.
    pub millis: u64,
    /// Tells apart the jobs that processes submit in the same millisecond.
    pub number: u16,
}

impl JobId {
    /// The name for a job submitted now.
    pub fn now() -> JobId {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        NEXT.fetch_max(now.as_millis() as u64, Relaxed);
        JobId { millis: NEXT.fetch_add(1, Relaxed), number: (std::process::id() % 9999 + 1) as u16 }
    }

    /// The name without its `job_`, which tasks, attempts and applications share.
    pub fn digits(self) -> String {
        format!("{}_{:04}", self.millis, self.number)
    }
}

impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "job_{}", self.digits())
    }
}

impl FromStr for JobId {
    type Err = String;

    fn from_str(text: &str) -> Result<JobId, String> {
        let parse = || {
            let (millis, number) = text.strip_prefix("job_")?.split_once('_')?;
            Some(JobId { millis: millis.parse().ok()?, number: number.parse().ok()? })
        };
        parse()
            .ok_or_else(|| format!("{text} is no job id; those look like job_1768312800000_0001"))
    }
}

/// The kinds of task, in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Phase {
    /// Reads a split.
    Map,
    /// Joins the shuffle files of some maps into one. Only large jobs on a cluster have these.
    Merge,
    /// Reads a partition.
    Reduce,
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Phase::Map => "map",
            Phase::Merge => "merge",
            Phase::Reduce => "reduce",
        })
    }
}

/// Names a task within its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TaskId {
    /// Its kind.
    pub phase: Phase,
    /// Maps count from the largest split down; a reducer's index is its partition.
    pub index: u32,
}

impl TaskId {
    /// As in `task_1768312800000_0001_m_000003`.
    pub fn name(self, job: JobId) -> String {
        format!("task_{}", self.digits(job))
    }

    fn digits(self, job: JobId) -> String {
        let letter = match self.phase {
            Phase::Map => 'm',
            // Hadoop's clients parse only a few letters. This is the one for its set-up tasks.
            Phase::Merge => 's',
            Phase::Reduce => 'r',
        };
        format!("{}_{letter}_{:06}", job.digits(), self.index)
    }
}

impl fmt::Display for TaskId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.phase, self.index)
    }
}

/// Names one try at a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AttemptId {
    /// The task.
    pub task: TaskId,
    /// Counts from 0.
    pub number: u32,
}

impl AttemptId {
    /// As in `attempt_1768312800000_0001_m_000003_0`.
    pub fn name(self, job: JobId) -> String {
        format!("attempt_{}_{}", self.task.digits(job), self.number)
    }
}
