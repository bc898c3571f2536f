//! Decides what runs when, as a state machine: [`Signal`]s in, [`Command`]s out.
//!
//! It does no I/O and reads no clock, so retries, timeouts and commit are the same on every
//! executor, and are tested with neither threads nor waiting. All maps run, then all reducers.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use crate::worker::too_many;
use crate::{
    AttemptId, Cause, Counter, Counters, Event, Failure, MapInput, Outcome, Phase, Plan, Policy,
    Skip, Task, TaskId, Verdict, Work,
};

/// How long a killed attempt is waited for. A Rust mapper in an endless loop never answers.
const GRACE: Duration = Duration::from_secs(3);

/// News for the coordinator.
#[derive(Clone, Debug)]
pub enum Signal {
    /// Time has passed. The first one starts the job.
    Tick,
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
    /// Start this attempt.
    Launch(Task),
    /// End this attempt.
    Kill(AttemptId),
    /// Make this attempt's files part of the result.
    Keep(AttemptId),
    /// Delete this attempt's files.
    Discard(AttemptId),
    /// Tell the observers.
    Publish(Event),
}

#[derive(Clone, Default)]
struct TaskState {
    attempts: u32,
    winner: Option<AttemptId>,
}

struct Running {
    last_alive: Duration,
    progress: f32,
    /// When it was told to end, and why.
    killed: Option<(Duration, Cause)>,
}

/// The state of one job.
pub struct Coordinator {
    policy: Policy,
    slots: usize,
    maps: Arc<[MapInput]>,
    reducers: u32,
    phase: Phase,
    /// The tasks of the current phase.
    tasks: Vec<TaskState>,
    waiting: VecDeque<u32>,
    running: BTreeMap<AttemptId, Running>,
    /// Tasks of this phase that succeeded, and that failed for good.
    succeeded: usize,
    failed: usize,
    map_outputs: Arc<[AttemptId]>,
    counters: Counters,
    failure: Option<Failure>,
    published_percent: Option<(u8, u8)>,
    commands: Vec<Command>,
}

impl Coordinator {
    /// A job that has not started, and may run `slots` attempts at a time.
    pub fn new(plan: &Plan, slots: usize) -> Coordinator {
        Coordinator {
            policy: plan.brief.job.policy.clone(),
            slots,
            maps: Arc::clone(&plan.maps),
            reducers: plan.brief.job.reducers,
            phase: Phase::Map,
            tasks: vec![TaskState::default(); plan.maps.len()],
            waiting: (0..plan.maps.len() as u32).collect(),
            running: BTreeMap::new(),
            succeeded: 0,
            failed: 0,
            map_outputs: Arc::default(),
            counters: Counters::default(),
            failure: None,
            published_percent: None,
            commands: Vec::new(),
        }
    }

    /// Takes in a signal that came at the time `now`.
    pub fn handle(&mut self, now: Duration, signal: Signal) -> Vec<Command> {
        let is_tick = matches!(signal, Signal::Tick);
        match signal {
            Signal::Tick => self.check_clocks(now),
            Signal::Alive(attempt, progress) => {
                if let Some(running) = self.running.get_mut(&attempt) {
                    (running.last_alive, running.progress) = (now, progress);
                }
            }
            Signal::Ended(attempt, outcome) => self.end_attempt(now, attempt, outcome),
            Signal::Stop(failure) => self.stop(now, failure),
        }
        if self.phase == Phase::Map && self.failure.is_none() && self.is_idle() {
            self.start_reducers();
        }
        self.launch_waiting(now);
        if is_tick || self.is_over() {
            self.publish_progress();
        }
        std::mem::take(&mut self.commands)
    }

    /// Whether nothing runs, and nothing more will.
    pub fn is_over(&self) -> bool {
        self.is_idle() && (self.phase == Phase::Reduce || self.failure.is_some())
    }

    /// The job's counters, and why it failed if it did.
    pub fn finish(self) -> (Counters, Option<Failure>) {
        (self.counters, self.failure)
    }

    fn is_idle(&self) -> bool {
        self.running.is_empty() && self.waiting.is_empty()
    }

    fn start_reducers(&mut self) {
        let mut winners: Vec<_> = self.tasks.iter().filter_map(|task| task.winner).collect();
        winners.sort_by_key(|winner| self.maps[winner.task.index as usize].position);
        self.map_outputs = winners.into();
        self.phase = Phase::Reduce;
        self.tasks = vec![TaskState::default(); self.reducers as usize];
        self.waiting = (0..self.reducers).collect();
        (self.succeeded, self.failed) = (0, 0);
    }

    fn launch_waiting(&mut self, now: Duration) {
        let limit = self.policy.of(self.phase).running_limit.unwrap_or(usize::MAX);
        while self.running.len() < self.slots.min(limit).max(1)
            && let Some(index) = self.waiting.pop_front()
        {
            let state = &mut self.tasks[index as usize];
            let task = TaskId { phase: self.phase, index };
            let attempt = AttemptId { task, number: state.attempts };
            state.attempts += 1;
            let (work, launched) = match self.phase {
                Phase::Map => {
                    (Work::Map(self.maps[index as usize].clone()), Counter::LAUNCHED_MAPS)
                }
                Phase::Reduce => {
                    (Work::Reduce(self.map_outputs.clone()), Counter::LAUNCHED_REDUCES)
                }
            };
            self.counters.add(launched, 1);
            self.running.insert(attempt, Running { last_alive: now, progress: 0.0, killed: None });
            self.commands.push(Command::Launch(Task { attempt, work }));
            self.commands.push(Command::Publish(Event::AttemptStarted { attempt }));
        }
    }

    fn end_attempt(&mut self, now: Duration, attempt: AttemptId, mut outcome: Outcome) {
        // An attempt that was given up on may still answer.
        let Some(running) = self.running.remove(&attempt) else { return };
        let failure = running.killed.map(|(_, cause)| cause.into()).or(outcome.failure.take());
        outcome.failure = failure.map(|failure: Failure| {
            let map =
                self.maps.get(attempt.task.index as usize).filter(|_| self.phase == Phase::Map);
            failure.in_attempt(attempt, map.map(|map| map.split.to_string()))
        });
        let verdict = match &outcome.failure {
            _ if self.failure.is_some() => Verdict::Killed,
            Some(failure) => self.fail_attempt(now, attempt, failure),
            None => {
                self.tasks[attempt.task.index as usize].winner = Some(attempt);
                self.succeeded += 1;
                self.counters.merge(&outcome.counters);
                self.check_skipped(now);
                Verdict::Succeeded
            }
        };
        // The free slot is filled before anyone waits for storage.
        self.launch_waiting(now);
        if outcome.wrote_files {
            let keep = verdict == Verdict::Succeeded;
            self.commands.push(if keep {
                Command::Keep(attempt)
            } else {
                Command::Discard(attempt)
            });
        }
        self.commands.push(Command::Publish(Event::AttemptEnded { attempt, verdict, outcome }));
    }

    fn check_skipped(&mut self, now: Duration) {
        let skipped = self.counters.get(Counter::skipped(self.phase)).unwrap_or(0) as u64;
        if let Some(Skip::PerJob(limit)) = self.policy.of(self.phase).skip
            && skipped > limit
        {
            self.stop(now, Failure::permanent(too_many(self.phase, limit)));
        }
    }

    fn fail_attempt(&mut self, now: Duration, attempt: AttemptId, failure: &Failure) -> Verdict {
        let is_map = self.phase == Phase::Map;
        self.counters.add(if is_map { Counter::FAILED_MAPS } else { Counter::FAILED_REDUCES }, 1);
        let policy = self.policy.of(self.phase);
        if failure.is_retryable() && attempt.number + 1 < policy.attempts {
            // Ahead of the others, so that a broken job fails before all of it has run.
            self.waiting.push_front(attempt.task.index);
            return Verdict::Retried;
        }
        self.failed += 1;
        if self.failed * 100 > policy.tolerated_percent as usize * self.tasks.len() {
            self.stop(now, failure.clone());
        }
        Verdict::Failed
    }

    fn stop(&mut self, now: Duration, failure: Failure) {
        self.failure.get_or_insert(failure);
        self.waiting.clear();
        for (&attempt, running) in &mut self.running {
            if running.killed.is_none() {
                running.killed = Some((now, Cause::Killed));
                self.commands.push(Command::Kill(attempt));
            }
        }
    }

    fn check_clocks(&mut self, now: Duration) {
        let mut unanswered = Vec::new();
        for (&attempt, running) in &mut self.running {
            match (&running.killed, self.policy.timeout) {
                (Some((since, _)), _) if now - *since > GRACE => unanswered.push(attempt),
                (None, Some(timeout)) if now - running.last_alive > timeout => {
                    running.killed = Some((now, Cause::Timeout(timeout)));
                    self.commands.push(Command::Kill(attempt));
                }
                _ => {}
            }
        }
        for attempt in unanswered {
            self.end_attempt(now, attempt, Outcome::default());
        }
    }

    fn publish_progress(&mut self) {
        let partial: f32 = self.running.values().map(|running| running.progress).sum();
        let done = (self.succeeded + self.failed) as f32 + partial;
        let share = done / self.tasks.len().max(1) as f32;
        let (map, reduce) = if self.phase == Phase::Map { (share, 0.0) } else { (1.0, share) };
        let percent = Some(((map * 100.0) as u8, (reduce * 100.0) as u8));
        if self.failure.is_none() && percent > self.published_percent {
            self.published_percent = percent;
            self.commands.push(Command::Publish(Event::Progress { map, reduce }));
        }
    }
}

#[cfg(test)]
mod tests;
