//! From a job's attempts to where each of its tasks stands.

use std::collections::HashMap;

use howdah_engine::{Counter, Counters, Phase, TaskId};
use howdah_history::{Attempt, RecordedJob, State};

/// The tasks that have started, each with the attempt that speaks for it.
pub(crate) struct Tasks<'a> {
    attempts: &'a [Attempt],
    speakers: HashMap<TaskId, (State, usize)>,
}

impl<'a> Tasks<'a> {
    pub fn of(job: &RecordedJob, attempts: &'a [Attempt]) -> Tasks<'a> {
        // The first success stands. Of two attempts that ran side by side, one may still be at work.
        let rank = |state| (state == State::Succeeded, state == State::Running);
        let mut speakers = HashMap::new();
        for (n, attempt) in attempts.iter().enumerate() {
            let state = job.state_of(attempt);
            let known = speakers.entry(attempt.id.task).or_insert((state, n));
            if known.0 != State::Succeeded && rank(state) >= rank(known.0) {
                *known = (state, n);
            }
        }
        Tasks { attempts, speakers }
    }

    /// The state of a task and its attempt's place in the order of launching, unless it has not started.
    pub fn get(&self, phase: Phase, index: u32) -> Option<(State, usize)> {
        self.speakers.get(&TaskId { phase, index }).copied()
    }

    /// The attempt whose result is the task's.
    pub fn winner(&self, phase: Phase, index: u32) -> Option<&'a Attempt> {
        let (state, n) = self.get(phase, index)?;
        (state == State::Succeeded).then_some(&self.attempts[n])
    }

    /// Those attempts of a whole phase, in no order.
    pub fn winners(&self, phase: Phase) -> impl Iterator<Item = &'a Attempt> {
        let tasks = self.speakers.keys().filter(move |task| task.phase == phase);
        tasks.filter_map(move |task| self.winner(phase, task.index))
    }

    /// The sum of a counter over them.
    pub fn total(&self, phase: Phase, counter: Counter) -> u64 {
        sum(self.winners(phase), counter)
    }
}

/// The sum of one of the engine's counters over some attempts.
pub(crate) fn sum<'a>(attempts: impl IntoIterator<Item = &'a Attempt>, counter: Counter) -> u64 {
    let amounts = attempts.into_iter().map(|attempt| amount(&attempt.outcome.counters, counter));
    amounts.fold(0, u64::saturating_add)
}

/// One of the engine's counters. A program may have counted into it too, even below zero.
pub(crate) fn amount(counters: &Counters, counter: Counter) -> u64 {
    counters.get(counter).unwrap_or(0).max(0) as u64
}
