//! All that goes into the coordinator, and all that comes out.

use crate::{AttemptId, Demand, Event, Failure, Machine, MachineId, Outcome, Task};

/// News for the coordinator.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "each is handled as soon as it arrives")]
pub enum Signal {
    /// Time has passed.
    Tick,
    /// A machine is ready for tasks.
    Joined(Machine),
    /// A machine is gone with its attempts, for this reason.
    Lost(MachineId, String),
    /// The hosts that hold each map's input, by task index.
    Located(Vec<Vec<String>>),
    /// An attempt has read, written or reported something, and has done this share of its work.
    Alive(AttemptId, f32),
    /// An attempt is over.
    Ended(AttemptId, Outcome),
    /// The job must stop, for this reason.
    Stop(Failure),
}

/// What the coordinator wants done, in order.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Start this attempt on this machine.
    Launch(Task, MachineId),
    /// End this attempt.
    Kill(AttemptId),
    /// Make this attempt's files part of the result. At most one attempt of a task gets this.
    Keep(AttemptId),
    /// Delete this attempt's files.
    Discard(AttemptId),
    /// Find this many machines.
    Demand(Demand),
    /// Give this machine back.
    Release(MachineId),
    /// Tell the observers.
    Publish(Event),
}
