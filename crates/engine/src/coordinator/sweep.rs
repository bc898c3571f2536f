//! All that takes a look at every running attempt or every machine: timeouts, stragglers, progress
//! and demand. The more of those there are, the fewer ticks do it, so its share of the time is fixed.

use std::time::Duration;

use super::ending::MAX_INTERRUPTIONS;
use super::{Command, Coordinator, Running};
use crate::{AttemptId, Cause, Demand, Event, Outcome, Phase, TaskId, Venue};

/// The time between sweeps, for each attempt and machine.
const PAUSE_FOR_EACH: Duration = Duration::from_micros(100);
/// How long a killed attempt is waited for. A Rust mapper in an endless loop never answers.
const GRACE: Duration = Duration::from_secs(3);
/// How long an idle machine is kept for the next stage.
const LINGER: Duration = Duration::from_secs(10);
/// A delay that makes no attempt a straggler: a cold cache or a new JVM costs as much.
const SLACK: Duration = Duration::from_secs(3);
/// As in Hadoop, duplicates are at most a tenth of what runs, or this many.
const DUPLICATES_ALWAYS_ALLOWED: usize = 10;

impl Coordinator {
    pub(super) fn check_clocks(&mut self) {
        let now = self.now;
        self.next_sweep =
            now + PAUSE_FOR_EACH * (self.running.len() + self.machines.count()) as u32;
        self.machines.wake(now);
        let (mut unanswered, mut silent) = (Vec::new(), Vec::new());
        for (&attempt, running) in &self.running {
            match (&running.killed, self.policy.timeout) {
                (Some((since, _)), _) if now - *since > GRACE => unanswered.push(attempt),
                (None, Some(limit)) if now - running.last_alive > limit => {
                    silent.push((attempt, Cause::Timeout(limit)));
                }
                _ => {}
            }
        }
        silent.into_iter().for_each(|(attempt, cause)| self.kill(attempt, cause));
        unanswered.into_iter().for_each(|attempt| self.end_attempt(attempt, Outcome::default()));
        self.duplicate_stragglers();
    }

    fn duplicate_stragglers(&mut self) {
        let phase = self.stages.current();
        let stage = &self.stages[phase];
        // Tasks that write their results by themselves could both commit.
        let is_last = phase == Phase::Reduce || self.stages[Phase::Reduce].len() == 0;
        let is_allowed = self.policy.of(phase).speculative && (self.commits || !is_last);
        if !is_allowed || self.venue == Venue::Local || self.is_decided() {
            return;
        }
        let open = stage.len() - stage.closed;
        let duplicates = (stage.running + stage.queue.len()).saturating_sub(open);
        // A slot is better spent on a task that has no attempt at all.
        if stage.queue.len() > duplicates {
            return;
        }
        let room = (stage.running / 10).max(DUPLICATES_ALWAYS_ALLOWED).saturating_sub(duplicates);
        let stragglers = self.running.iter().filter(|&(attempt, running)| {
            let AttemptId { task, number } = *attempt;
            task.phase == phase
                && running.killed.is_none()
                && stage[task.index].contenders == [number]
                && !stage.queue.is_repeating(task.index)
                && stage[task.index].failures < self.policy.of(phase).attempts
                && stage[task.index].interruptions < MAX_INTERRUPTIONS
                && self.is_straggler(task, running)
        });
        let stragglers = stragglers.map(|(attempt, it)| (attempt.task.index, it.place.host));
        for (index, host) in stragglers.take(room).collect::<Vec<_>>() {
            let stage = &mut self.stages[phase];
            let avoid = [&stage[index].troubled_on[..], &[host]].concat();
            stage.queue.repeat(self.now, index, avoid);
        }
    }

    /// Whether an attempt that starts now is likely to finish before this one.
    fn is_straggler(&self, task: TaskId, running: &Running) -> bool {
        let pace = &self.stages[task.phase].pace;
        let Some(mean) = pace.time.checked_div(pace.attempts) else { return false };
        let mean_size = (pace.bytes as f64 / f64::from(pace.attempts)).max(1.0);
        let expected = mean.as_secs_f64() * (self.input_size(task) as f64 / mean_size).max(1.0);
        let elapsed = (self.now - running.started).saturating_sub(SLACK).as_secs_f64();
        let progress = f64::from(running.progress);
        let has_far_to_go = elapsed * (1.0 - progress) > expected * progress;
        // Progress alone will not do: a program may have been given all of its input, and hang.
        elapsed > expected * if has_far_to_go { 1.5 } else { 3.0 }
    }

    /// Known only for maps.
    pub(super) fn input_size(&self, task: TaskId) -> u64 {
        if task.phase == Phase::Map { self.maps[task.index as usize].split.size() } else { 0 }
    }

    pub(super) fn publish_demand(&mut self) {
        if self.venue == Venue::Local || self.is_decided() {
            return;
        }
        let phase = self.stages.current();
        let stage = &self.stages[phase];
        let own = (stage.running + stage.queue.len()).min(self.running_limit(phase));
        let slots = own + self.running.len() - stage.running;
        let named = |(host, tasks)| (self.machines.name(host).to_owned(), tasks);
        let demand = Demand { phase, slots, hosts: stage.queue.wishes().map(named).collect() };
        if self.published_demand.as_ref() != Some(&demand) {
            self.published_demand = Some(demand.clone());
            self.commands.push(Command::Demand(demand));
        }
        if let Some(cutoff) = self.now.checked_sub(LINGER) {
            self.commands
                .extend(self.machines.shed(cutoff, slots).into_iter().map(Command::Release));
        }
    }

    pub(super) fn publish_progress(&mut self) {
        let phase = if self.shuffle.is_some() { Phase::Reduce } else { Phase::Map };
        let stage = &self.stages[phase];
        let is_first = |attempt: &AttemptId| {
            attempt.task.phase == phase
                && stage[attempt.task.index].contenders.first() == Some(&attempt.number)
        };
        let running = self.running.iter().filter(|(attempt, _)| is_first(attempt));
        let partial: f32 = running.map(|(_, running)| running.progress).sum();
        let share = (stage.closed as f32 + partial) / stage.len().max(1) as f32;
        let (map, reduce) = if phase == Phase::Map { (share, 0.0) } else { (1.0, share) };
        let percent = Some(((map * 100.0) as u8, (reduce * 100.0) as u8));
        if self.failure.is_none() && percent > self.published_percent {
            self.published_percent = percent;
            self.commands.push(Command::Publish(Event::Progress { map, reduce }));
        }
    }
}
