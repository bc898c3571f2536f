//! Decides what runs when and where, as a state machine: [`Signal`]s in, [`Command`]s out.
//!
//! It does no I/O and reads no clock, so retries, timeouts and commit are the same on every
//! executor, and are tested with neither threads nor waiting.
//!
//! A job has three [stages](stage): maps, merges (mostly none) and reducers. Only the first that
//! is unfinished starts attempts, so a map whose output is [lost](shuffle) holds back the reducers
//! just by being unfinished again. A signal costs O(log n); all that takes longer is in [`sweep`].

mod ending;
mod machines;
mod protocol;
mod queue;
mod shuffle;
mod stage;
mod sweep;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use self::machines::{Machines, Place};
pub use self::protocol::{Command, Signal};
use self::shuffle::Shuffle;
use self::stage::{Stage, Stages};
use crate::{
    AttemptId, Cause, Counter, Counters, Demand, Event, Failure, MapInput, Outcome, Phase, Plan,
    Policy, Task, TaskId, Venue, Work,
};

/// An attempt that holds a slot.
struct Running {
    place: Place,
    started: Duration,
    last_alive: Duration,
    progress: f32,
    /// When it was told to end, and why.
    killed: Option<(Duration, Cause)>,
}

/// The state of one job.
pub struct Coordinator {
    policy: Policy,
    venue: Venue,
    /// Whether the job's result is files that the coordinator keeps or discards.
    commits: bool,
    maps: Arc<[MapInput]>,
    stages: Stages,
    /// What the reducers read, once every map has finished.
    shuffle: Option<Shuffle>,
    machines: Machines,
    running: BTreeMap<AttemptId, Running>,
    /// The job's own and the maps'.
    counters: Counters,
    /// Apart, since the reducers may all have to start again.
    reduce_counters: Counters,
    has_succeeded: bool,
    failure: Option<Failure>,
    /// When the signal in hand came.
    now: Duration,
    next_sweep: Duration,
    published_percent: Option<(u8, u8)>,
    published_demand: Option<Demand>,
    commands: Vec<Command>,
}

impl Coordinator {
    /// A job that has not started, and has no machine yet.
    pub fn new(plan: &Plan, venue: Venue) -> Coordinator {
        let job = &plan.brief.job;
        Coordinator {
            policy: job.policy.clone(),
            venue,
            commits: job.output.is_some(),
            maps: Arc::clone(&plan.maps),
            stages: Stages::new(plan.maps.len(), job.reducers as usize),
            shuffle: None,
            machines: Machines::default(),
            running: BTreeMap::new(),
            counters: Counters::default(),
            reduce_counters: Counters::default(),
            has_succeeded: false,
            failure: None,
            now: Duration::ZERO,
            next_sweep: Duration::ZERO,
            published_percent: None,
            published_demand: None,
            commands: Vec::new(),
        }
    }

    /// Takes in a signal that came at the time `now`.
    pub fn handle(&mut self, now: Duration, signal: Signal) -> Vec<Command> {
        self.now = now;
        let sweeps = matches!(signal, Signal::Tick) && now >= self.next_sweep;
        match signal {
            Signal::Tick if sweeps => self.check_clocks(),
            Signal::Tick => {}
            Signal::Joined(machine) => self.machines.join(now, machine),
            Signal::Lost(machine, why) => {
                for attempt in self.machines.remove(machine) {
                    let failure = Some(Cause::Lost(why.clone()).into());
                    self.end_attempt(attempt, Outcome { failure, ..Outcome::default() });
                }
            }
            Signal::Located(maps) => {
                let ids = |hosts: &Vec<String>| hosts.iter().map(|h| self.machines.id(h)).collect();
                self.stages[Phase::Map].queue.locate(maps.iter().map(ids).collect());
            }
            Signal::Alive(attempt, progress) => {
                if let Some(running) = self.running.get_mut(&attempt) {
                    (running.last_alive, running.progress) = (now, progress);
                }
            }
            Signal::Ended(attempt, outcome) => self.end_attempt(attempt, outcome),
            Signal::Stop(failure) => self.stop(failure),
        }
        self.advance();
        if sweeps {
            self.publish_demand();
        }
        if sweeps || self.is_over() {
            self.publish_progress();
        }
        // A free slot is filled before anyone waits for storage.
        self.commands.sort_by_key(|command| !matches!(command, Command::Launch(..)));
        std::mem::take(&mut self.commands)
    }

    /// Whether nothing runs, and nothing more will.
    pub fn is_over(&self) -> bool {
        self.is_decided() && self.running.is_empty()
    }

    /// The job's counters, and why it failed if it did.
    pub fn finish(mut self) -> (Counters, Option<Failure>) {
        self.counters.merge(&self.reduce_counters);
        (self.counters, self.failure)
    }

    fn is_decided(&self) -> bool {
        self.has_succeeded || self.failure.is_some()
    }

    /// Goes on to the next stage if this one is finished, and fills the free slots.
    fn advance(&mut self) {
        if self.is_decided() {
            return;
        }
        if self.shuffle.is_none() && self.stages[Phase::Map].is_finished() {
            self.plan_shuffle();
        }
        if self.shuffle.is_some() && self.stages[Phase::Reduce].is_finished() {
            self.has_succeeded = true;
            self.kill_all();
            let held = self.stages[Phase::Reduce].held.drain(..);
            return self.commands.extend(held.map(Command::Keep));
        }
        let phase = self.stages.current();
        while self.stages[phase].running < self.running_limit(phase)
            && let Some((index, host)) = self.stages[phase].queue.pop(self.now, &self.machines)
        {
            let attempt = self.stages[phase].start(TaskId { phase, index });
            let place = self.machines.occupy(host, attempt);
            self.launch(attempt, place);
        }
    }

    fn running_limit(&self, phase: Phase) -> usize {
        self.policy.of(phase).running_limit.unwrap_or(usize::MAX).max(1)
    }

    fn launch(&mut self, attempt: AttemptId, place: Place) {
        let TaskId { phase, index } = attempt.task;
        let work = match phase {
            Phase::Map => Work::Map(self.maps[index as usize].clone()),
            Phase::Merge => Work::Merge(self.merge_sources(index)),
            Phase::Reduce => Work::Reduce(self.reduce_sources()),
        };
        self.counters.add(Counter::launched(phase), 1);
        let (started, last_alive) = (self.now, self.now);
        let running = Running { place, started, last_alive, progress: 0.0, killed: None };
        self.running.insert(attempt, running);
        let (host, slot) = (self.machines.name(place.host).to_owned(), place.slot);
        let speculative = self.stages[phase][index].contenders.len() > 1;
        self.commands.push(Command::Launch(Task { attempt, work }, place.machine));
        self.commands.push(Command::Publish(Event::AttemptStarted {
            attempt,
            host,
            slot,
            speculative,
        }));
    }

    fn stop(&mut self, failure: Failure) {
        if self.failure.is_none() {
            self.failure = Some(failure);
            self.kill_all();
        }
    }

    fn kill_all(&mut self) {
        let attempts: Vec<_> = self.running.keys().copied().collect();
        attempts.into_iter().for_each(|attempt| self.kill(attempt, Cause::Killed));
    }

    /// From here on the attempt cannot win, however it ends.
    fn kill(&mut self, attempt: AttemptId, cause: Cause) {
        if let Some(running) = self.running.get_mut(&attempt).filter(|it| it.killed.is_none()) {
            running.killed = Some((self.now, cause));
            self.commands.push(Command::Kill(attempt));
        }
    }

    /// Withdraws a task from the queue, and kills its attempts as no longer wanted.
    fn dismiss(&mut self, task: TaskId) {
        let stage: &mut Stage = &mut self.stages[task.phase];
        stage.queue.remove(task.index);
        for number in std::mem::take(&mut stage[task.index].contenders) {
            self.kill(AttemptId { task, number }, Cause::Killed);
        }
    }
}

#[cfg(test)]
mod tests;
