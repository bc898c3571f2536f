//! The seam between the coordinator and the machines.

use std::sync::mpsc::Sender;

use crate::{AttemptId, Phase, Plan, Result, Signal, Task};

/// Launches and kills attempts, and decides nothing. Dropping it ends all that it started.
///
/// On the channel that it was started with, it tells of each machine that has
/// [joined](Signal::Joined) or is [lost](Signal::Lost), and of each attempt that has
/// [ended](Signal::Ended).
pub trait Executor {
    /// Where its machines are.
    fn venue(&self) -> Venue {
        Venue::Cluster
    }

    /// Starts an attempt without waiting for it. If the machine has just been lost there is nothing
    /// to do: the signal that says so ends the attempt.
    fn launch(&mut self, task: Task, machine: MachineId);

    /// Ends an attempt, with all of its processes, without waiting for it.
    fn kill(&mut self, attempt: AttemptId);

    /// The attempts that showed a sign of life since the last call, with their progress.
    fn alive(&mut self) -> Vec<(AttemptId, f32)>;

    /// Hears what the job could use, whenever that has changed.
    fn demand(&mut self, _demand: Demand) {}

    /// Gives back an idle machine, which the coordinator has forgotten.
    fn release(&mut self, _machine: MachineId) {}
}

/// Starts an [`Executor`] for a job.
pub type Launcher<'a> = dyn Fn(&Plan, Sender<Signal>) -> Result<Box<dyn Executor>> + 'a;

/// Where a job's tasks run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Venue {
    /// On one machine that stays, and that never loses a map's output.
    Local,
    /// On machines that come and go, with the maps' output in [files](crate::ShuffleFiles).
    Cluster,
}

/// Names a [`Machine`]. The executor picks it, and never uses it for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MachineId(pub u32);

/// One [`Worker`](crate::Worker), which takes tasks of every phase.
#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    /// Which.
    pub id: MachineId,
    /// The node that it is on, which others may share.
    pub host: String,
    /// How many attempts it runs at a time.
    pub slots: usize,
}

/// What a job could use now.
#[derive(Clone, Debug, PartialEq)]
pub struct Demand {
    /// The kind of task that is next to start.
    pub phase: Phase,
    /// The slots for all that runs or waits, within the limit on running tasks.
    pub slots: usize,
    /// The hosts that waiting maps prefer, and how many prefer each.
    pub hosts: Vec<(String, usize)>,
}
