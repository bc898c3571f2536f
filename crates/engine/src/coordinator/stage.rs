//! Where each task stands.

use std::ops::{Index, IndexMut};
use std::time::Duration;

use super::machines::HostId;
use super::queue::Queue;
use crate::{AttemptId, Phase, Published, TaskId};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Status {
    /// Waiting or running.
    #[default]
    Open,
    /// Done, by the attempt of this number.
    Won(u32),
    Failed,
}

#[derive(Clone, Default)]
pub(super) struct TaskState {
    pub status: Status,
    launched: u32,
    /// The numbers of the running attempts that are still wanted.
    pub contenders: Vec<u32>,
    /// The host of each attempt that failed, or could not read its input.
    pub troubled_on: Vec<HostId>,
    pub failures: u32,
    /// Attempts that ended through no fault of the task.
    pub interruptions: u32,
    /// Whether an attempt's counters and files have been taken.
    pub is_counted: bool,
    /// The shuffle file of the latest winner.
    pub published: Option<Published>,
    /// A host that could not read that file, for a reason that may be its own.
    pub unreadable_from: Option<HostId>,
    pub outputs_lost: u32,
}

/// The sums over the attempts that won.
#[derive(Default)]
pub(super) struct Pace {
    pub attempts: u32,
    pub time: Duration,
    pub bytes: u64,
}

/// The tasks of one phase.
pub(super) struct Stage {
    tasks: Vec<TaskState>,
    pub queue: Queue,
    /// Attempts that hold a slot.
    pub running: usize,
    /// Tasks that are not open, and those of them that failed.
    pub closed: usize,
    pub failed: usize,
    pub pace: Pace,
    /// Winners whose files are neither kept nor discarded yet.
    pub held: Vec<AttemptId>,
}

impl Stage {
    pub fn new(tasks: usize) -> Stage {
        let (running, closed, failed, pace, held) = Default::default();
        let (queue, tasks) = (Queue::new(tasks), vec![TaskState::default(); tasks]);
        Stage { tasks, queue, running, closed, failed, pace, held }
    }

    pub fn len(&self) -> usize {
        self.tasks.len()
    }

    pub fn is_finished(&self) -> bool {
        self.closed == self.len()
    }

    /// The attempt that the task is done by, if it is done.
    pub fn winner(&self, task: TaskId) -> Option<AttemptId> {
        match self.tasks.get(task.index as usize)?.status {
            Status::Won(number) => Some(AttemptId { task, number }),
            Status::Open | Status::Failed => None,
        }
    }

    pub fn start(&mut self, task: TaskId) -> AttemptId {
        self.running += 1;
        let state = &mut self[task.index];
        let number = state.launched;
        state.launched += 1;
        state.contenders.push(number);
        AttemptId { task, number }
    }

    pub fn close(&mut self, index: u32, status: Status) {
        self[index].status = status;
        self.closed += 1;
        self.failed += usize::from(status == Status::Failed);
    }

    /// Has a task run again, even if it is done, unless it has failed for good.
    pub fn reopen(&mut self, now: Duration, index: u32) {
        match self[index].status {
            Status::Failed => return,
            Status::Won(_) => self.closed -= 1,
            Status::Open => {}
        }
        (self[index].status, self[index].unreadable_from) = (Status::Open, None);
        self.queue.repeat(now, index, self[index].troubled_on.clone());
    }
}

impl Index<u32> for Stage {
    type Output = TaskState;

    fn index(&self, index: u32) -> &TaskState {
        &self.tasks[index as usize]
    }
}

impl IndexMut<u32> for Stage {
    fn index_mut(&mut self, index: u32) -> &mut TaskState {
        &mut self.tasks[index as usize]
    }
}

/// A stage for each phase.
pub(super) struct Stages([Stage; 3]);

impl Stages {
    pub fn new(maps: usize, reducers: usize) -> Stages {
        Stages([maps, 0, reducers].map(Stage::new))
    }

    /// The phase whose tasks may start.
    pub fn current(&self) -> Phase {
        let unfinished = [Phase::Map, Phase::Merge].into_iter().find(|&p| !self[p].is_finished());
        unfinished.unwrap_or(Phase::Reduce)
    }
}

impl Index<Phase> for Stages {
    type Output = Stage;

    fn index(&self, phase: Phase) -> &Stage {
        &self.0[phase as usize]
    }
}

impl IndexMut<Phase> for Stages {
    fn index_mut(&mut self, phase: Phase) -> &mut Stage {
        &mut self.0[phase as usize]
    }
}
