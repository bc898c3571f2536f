//! The seam between the coordinator and the machines.

use std::sync::mpsc::Sender;

use crate::{AttemptId, Plan, Result, Signal, Task};

/// Launches and kills attempts, and decides nothing. It sends a [`Signal::Ended`] for each attempt
/// to the channel that it was started with. Dropping it ends all that it started.
pub trait Executor {
    /// How many attempts it can run at a time.
    fn slots(&self) -> usize;

    /// Starts an attempt without waiting for it.
    fn launch(&mut self, task: Task);

    /// Ends an attempt, with all of its processes, without waiting for it.
    fn kill(&mut self, attempt: AttemptId);

    /// The attempts that showed a sign of life since the last call, with their progress.
    fn alive(&mut self) -> Vec<(AttemptId, f32)>;
}

/// Starts an [`Executor`] for a job.
pub type Launcher<'a> = dyn Fn(&Plan, Sender<Signal>) -> Result<Box<dyn Executor>> + 'a;
