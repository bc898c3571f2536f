//! The story of a job as it runs. Progress bars, logs and the history all read this one stream.

use std::ops::ControlFlow;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{AttemptId, Counters, Failure, JobId, Outcome, Plan};

/// Something that happened to a job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// An attempt was launched.
    AttemptStarted {
        /// Which.
        attempt: AttemptId,
        /// The node that it runs on.
        #[serde(default)]
        host: String,
        /// Which of the job's slots on that node it has, from 0.
        #[serde(default)]
        slot: u32,
        /// Whether it is a duplicate of a slow attempt that still runs.
        #[serde(default)]
        speculative: bool,
    },
    /// An attempt is over.
    AttemptEnded {
        /// Which.
        attempt: AttemptId,
        /// What becomes of it.
        verdict: Verdict,
        /// What it reported.
        outcome: Outcome,
    },
    /// A cluster's scheduler has something to say.
    Notice {
        /// One line.
        text: String,
        /// Whether the user must not miss it.
        is_warning: bool,
    },
    /// The job got further.
    Progress {
        /// The share of the maps' work that is done, from 0 to 1.
        map: f32,
        /// The same for the reducers.
        reduce: f32,
    },
    /// The last event. The output has been committed, or removed.
    JobEnded {
        /// The sums over the attempts that count.
        counters: Counters,
        /// Why the job failed, if it did.
        failure: Option<Failure>,
    },
}

/// What becomes of an attempt that is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// Its output and counters are the task's. If the task had succeeded before and only its
    /// shuffle file was lost, this attempt has no counters.
    Succeeded,
    /// It failed, and the task is tried again.
    Retried,
    /// It failed, and so has the task.
    Failed,
    /// It was no longer wanted, or was cut short through no fault of the task.
    Killed,
}

/// A job that ran to a good end.
#[derive(Clone, Debug)]
pub struct Summary {
    /// Its name in logs and in the history.
    pub id: JobId,
    /// The sums over its tasks.
    pub counters: Counters,
}

/// Several observers as one.
impl Observer for Vec<&mut dyn Observer> {
    fn begin(&mut self, plan: &Plan) {
        self.iter_mut().for_each(|observer| observer.begin(plan));
    }

    fn observe(&mut self, at: Duration, event: &Event) {
        self.iter_mut().for_each(|observer| observer.observe(at, event));
    }

    fn tick(&mut self) -> ControlFlow<()> {
        self.iter_mut().try_for_each(|observer| observer.tick())
    }
}

/// Follows a job. It is called on the coordinating thread, so it should be quick.
pub trait Observer {
    /// The job has been accepted, and its first task is about to start.
    fn begin(&mut self, plan: &Plan);

    /// Something happened, this long after the beginning.
    fn observe(&mut self, at: Duration, event: &Event);

    /// Called many times a second while tasks run. To break is to kill the job.
    fn tick(&mut self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}
