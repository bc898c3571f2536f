//! What becomes of an attempt that is over, and of its task.

use super::machines::HostId;
use super::stage::Status;
use super::{Command, Coordinator, Running};
use crate::worker::too_many;
use crate::{
    AttemptId, Cause, Counter, Counters, Event, Failure, Outcome, Phase, Skip, TaskId, Venue,
    Verdict,
};

/// A task that is interrupted this often is probably the cause, as by using up a node's memory.
pub(super) const MAX_INTERRUPTIONS: u32 = 10;

impl Coordinator {
    pub(super) fn end_attempt(&mut self, attempt: AttemptId, mut outcome: Outcome) {
        // An attempt that was given up on may still answer.
        let Some(mut running) = self.running.remove(&attempt) else { return };
        let (task, host) = (attempt.task, running.place.host);
        self.machines.vacate(self.now, running.place, attempt);
        self.stages[task.phase].running -= 1;
        let contenders = &mut self.stages[task.phase][task.index].contenders;
        let is_wanted = contenders.extract_if(.., |number| *number == attempt.number).count() > 0;

        let killed = running.killed.take().map(|(_, cause)| Failure::from(cause));
        outcome.failure = killed.or(outcome.failure.take()).map(|failure| {
            let map = self.maps.get(task.index as usize).filter(|_| task.phase == Phase::Map);
            failure.in_attempt(attempt, map.map(|map| map.split.to_string()))
        });
        let verdict = match &outcome.failure {
            _ if self.failure.is_some() => Verdict::Killed,
            _ if self.has_succeeded || !is_wanted => self.count_killed(task),
            None => self.win(attempt, &running, &mut outcome),
            Some(failure) => match failure.cause() {
                Cause::Lost(_) => self.interrupt(task, failure),
                Cause::LostOutput { sources, is_certain, .. } => {
                    // A merge in several passes reads files of its own, too.
                    if !sources.contains(&attempt)
                        && self.doubt_outputs(sources, *is_certain, host, failure)
                    {
                        self.retry(task);
                        self.count_killed(task)
                    } else {
                        self.note_trouble(task, host);
                        self.interrupt(task, failure)
                    }
                }
                _ => self.fail(task, host, failure),
            },
        };
        if outcome.wrote_files && verdict != Verdict::Succeeded {
            self.commands.push(Command::Discard(attempt));
        }
        self.commands.push(Command::Publish(Event::AttemptEnded { attempt, verdict, outcome }));
    }

    fn win(&mut self, attempt: AttemptId, running: &Running, outcome: &mut Outcome) -> Verdict {
        let task @ TaskId { phase, index } = attempt.task;
        self.dismiss(task);
        self.machines.note_success(running.place.host);
        let (bytes, stage) = (self.input_size(task), &mut self.stages[phase]);
        stage.close(index, Status::Won(attempt.number));
        stage.pace.attempts += 1;
        stage.pace.time += self.now - running.started;
        stage.pace.bytes = stage.pace.bytes.saturating_add(bytes);

        let earlier = std::mem::replace(&mut stage[index].published, outcome.published);
        if std::mem::replace(&mut stage[index].is_counted, true) {
            // It ran again only for its shuffle file.
            outcome.counters = Counters::default();
            self.commands.extend(outcome.wrote_files.then_some(Command::Discard(attempt)));
            self.replace_output(task, earlier != outcome.published);
            return Verdict::Succeeded;
        }
        match (outcome.wrote_files, phase, self.venue) {
            (false, ..) => {}
            // A map may yet run again and give other records, and then so must the reducers.
            (true, Phase::Reduce, Venue::Cluster) => stage.held.push(attempt),
            (true, ..) => self.commands.push(Command::Keep(attempt)),
        }
        let counters =
            if phase == Phase::Reduce { &mut self.reduce_counters } else { &mut self.counters };
        counters.merge(&outcome.counters);
        if let Some(Skip::PerJob(limit)) = self.policy.of(phase).skip
            && counters.get(Counter::skipped(phase)).unwrap_or(0) as u64 > limit
        {
            self.stop(Failure::permanent(too_many(phase, limit)));
        }
        Verdict::Succeeded
    }

    fn fail(&mut self, task: TaskId, host: HostId, failure: &Failure) -> Verdict {
        self.counters.add(Counter::failed(task.phase), 1);
        self.note_trouble(task, host);
        let state = &mut self.stages[task.phase][task.index];
        state.failures += 1;
        let has_attempts = state.failures < self.policy.of(task.phase).attempts;
        // While a duplicate runs, that decides.
        if failure.is_retryable() && has_attempts || !state.contenders.is_empty() {
            self.retry(task);
            return Verdict::Retried;
        }
        self.give_up(task, failure.clone())
    }

    /// An attempt ended through no fault of the task, so it uses up none of the task's attempts.
    fn interrupt(&mut self, task: TaskId, failure: &Failure) -> Verdict {
        let state = &mut self.stages[task.phase][task.index];
        state.interruptions += 1;
        if state.interruptions < MAX_INTERRUPTIONS || !state.contenders.is_empty() {
            self.retry(task);
            return self.count_killed(task);
        }
        let note = format!("{} of its attempts were cut short like this", state.interruptions);
        self.counters.add(Counter::failed(task.phase), 1);
        self.give_up(task, failure.clone().with_note(note))
    }

    fn retry(&mut self, task: TaskId) {
        let stage = &mut self.stages[task.phase];
        if stage[task.index].contenders.is_empty() {
            stage.reopen(self.now, task.index);
        }
    }

    fn give_up(&mut self, task: TaskId, failure: Failure) -> Verdict {
        self.dismiss(task);
        let stage = &mut self.stages[task.phase];
        stage.close(task.index, Status::Failed);
        let tolerated = self.policy.of(task.phase).tolerated_percent as usize * stage.len();
        // No allowance covers records that the job has already counted as its own.
        let holds_records = task.phase == Phase::Merge || stage[task.index].is_counted;
        if holds_records || stage.failed * 100 > tolerated {
            self.stop(failure);
        }
        Verdict::Failed
    }

    fn note_trouble(&mut self, task: TaskId, host: HostId) {
        self.stages[task.phase][task.index].troubled_on.push(host);
        self.machines.note_failure(self.now, host);
    }

    fn count_killed(&mut self, task: TaskId) -> Verdict {
        self.counters.add(Counter::killed(task.phase), 1);
        Verdict::Killed
    }
}
