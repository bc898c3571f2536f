//! Runs a failed task again by itself, and narrows it down to what it fails on.

mod record;
mod reproduce;

use std::io::Write;
use std::time::Duration;

use howdah_engine::{
    AttemptId, Catalog, Cause, Control, Counter, Culprit, Failure, JobId, MapOutputs, Phase, Plan,
    Selection, Task, TaskId, Verdict, Work, narrow,
};
use howdah_history::{Attempt, History, RecordedJob, State};

use crate::rehearsal::{Rehearsal, is_read_by_howdah};
use crate::{Error, Result, restore};

/// Narrowing takes dozens of runs, which cannot each wait ten minutes for a task that hangs.
const SHORT_TIMEOUT: Duration = Duration::from_secs(2);
/// How often a task must pass before its failure is put down to chance.
const TRIES: usize = 3;

/// Replays the failed task of a job, by default of the latest that failed, and writes the findings.
pub fn replay(id: Option<JobId>, catalog: &Catalog, out: &mut dyn Write) -> Result<()> {
    let history = History::of_user()?;
    let recorded = match id {
        Some(id) => history.open(id)?,
        None => {
            history.list()?.find(|job| job.state() == State::Failed).ok_or(Error::NoFailedJob)?
        }
    };
    let attempts = recorded.attempts()?;
    let failed = failed_attempt(&recorded, &attempts)?;
    let mut plan = restore(&recorded, out)?;
    if !plan.brief.job.inputs.iter().all(is_read_by_howdah) {
        return Err(Error::OwnInput);
    }
    writeln!(out, "Replaying {} of {}.", failed.id.task, recorded.id())?;

    let outputs = MapOutputs::new(plan.maps.len());
    let work = match failed.id.task.phase {
        Phase::Map => {
            let map = plan.maps.get(failed.id.task.index as usize);
            Work::Map(map.ok_or(Error::NoFailedTask(recorded.id()))?.clone())
        }
        Phase::Merge => return Err(Error::NoFailedTask(recorded.id())),
        Phase::Reduce => {
            writeln!(out, "Its input is gone, so the maps run again first.")?;
            Work::Reduce(run_maps(&plan, &attempts, catalog, &outputs)?.into())
        }
    };
    if let Some(&Cause::Timeout(limit)) = failed.outcome.failure.as_ref().map(Failure::cause) {
        let limit = *plan.brief.job.policy.timeout.insert(limit.min(SHORT_TIMEOUT));
        writeln!(out, "It timed out. Here a silence of {limit:?} counts as that.")?;
    }
    let rehearsal = Rehearsal::new(plan.brief.id, &plan.brief.job, plan.maps.len(), catalog)?;
    let task = Task { attempt: failed.id, work };
    Replay { plan: &plan, recorded: &recorded, catalog, rehearsal, task, outputs }.report(out)
}

/// The attempt that the job failed of, or else the first that failed or set something aside.
fn failed_attempt<'a>(recorded: &RecordedJob, attempts: &'a [Attempt]) -> Result<&'a Attempt> {
    let fatal = recorded.failure()?.and_then(|failure| failure.attempt());
    let had_trouble = |attempt: &&Attempt| {
        matches!(attempt.ended, Some((_, Verdict::Failed | Verdict::Retried)))
            || attempt.outcome.counters.get(Counter::skipped(attempt.id.task.phase)).is_some()
    };
    let found = attempts.iter().find(|attempt| Some(attempt.id) == fatal);
    found.or_else(|| attempts.iter().find(had_trouble)).ok_or(Error::NoFailedTask(recorded.id()))
}

/// Runs the maps that succeeded in the job, and returns them in input order.
fn run_maps(
    plan: &Plan,
    attempts: &[Attempt],
    catalog: &Catalog,
    outputs: &MapOutputs,
) -> Result<Vec<AttemptId>> {
    let rehearsal = Rehearsal::new(plan.brief.id, &plan.brief.job, plan.maps.len(), catalog)?;
    let winners =
        attempts.iter().filter(|attempt| matches!(attempt.ended, Some((_, Verdict::Succeeded))));
    let mut maps: Vec<_> = winners
        .filter_map(|attempt| match attempt.id.task {
            TaskId { phase: Phase::Map, index } => {
                Some((plan.maps.get(index as usize)?, attempt.id))
            }
            _ => None,
        })
        .collect();
    maps.sort_by_key(|(map, _)| map.position);
    // A map whose output was lost has succeeded twice.
    maps.dedup_by_key(|(map, _)| map.position);
    let run = |share: &[(&howdah_engine::MapInput, AttemptId)]| {
        share.iter().find_map(|&(map, attempt)| {
            let task = Task { attempt, work: Work::Map(map.clone()) };
            rehearsal.timed(|control| rehearsal.worker.run(&task, outputs, control).failure)
        })
    };
    let failure = std::thread::scope(|scope| {
        let shares = maps.chunks(maps.len().div_ceil(rehearsal.worker.slots()).max(1));
        let threads: Vec<_> = shares.map(|share| scope.spawn(move || run(share))).collect();
        threads.into_iter().find_map(|thread| thread.join().ok().flatten())
    });
    match failure {
        Some(failure) => {
            Err(failure.with_note("this map succeeded in the job: it is flaky").into())
        }
        None => Ok(maps.into_iter().map(|(_, attempt)| attempt).collect()),
    }
}

/// One task, ready to run as often as it takes.
struct Replay<'a> {
    plan: &'a Plan,
    recorded: &'a RecordedJob,
    catalog: &'a Catalog,
    rehearsal: Rehearsal,
    task: Task,
    outputs: MapOutputs,
}

impl Replay<'_> {
    fn report(&self, out: &mut dyn Write) -> Result<()> {
        let (all, control) = (Selection::without(&[]), Control::default());
        let count =
            self.rehearsal.worker.show(&self.task, &all, &self.outputs, &control, |_| Ok(()))?;
        let mut culprit =
            narrow(0..count, |some| Ok(self.failure(&Selection::only(some)).is_some()))?;
        if culprit == Culprit::Nothing && (1..TRIES).any(|_| self.failure(&all).is_some()) {
            culprit = Culprit::Chance;
        }
        let thing = if self.task.attempt.task.phase == Phase::Map { "record" } else { "key" };
        let selection = match culprit {
            Culprit::Nothing => {
                let text = "Either the failure is flaky, or the program or its input has changed";
                return Ok(writeln!(out, "It passed {TRIES} times. {text}.")?);
            }
            Culprit::Chance => {
                return Ok(writeln!(out, "{FLAKY}")?);
            }
            Culprit::Program => {
                writeln!(out, "It fails even with no input, so no {thing} is to blame.")?;
                Selection::only(0..0)
            }
            Culprit::Record(number) => {
                writeln!(out, "The fatal {thing} is {}", self.describe(number)?)?;
                Selection::each(&[number])
            }
            Culprit::Stretch(range) => {
                let ends = Selection::each(&[range.start, range.end - 1]);
                let (count, selection) = match self.failure(&ends) {
                    Some(_) => (2, ends),
                    None => (range.end - range.start, Selection::only(range.clone())),
                };
                writeln!(out, "No one {thing} is fatal: it needs several {thing}s, here {count}.")?;
                writeln!(out, "The first is {}", self.describe(range.start)?)?;
                writeln!(out, "The last is {}", self.describe(range.end - 1)?)?;
                selection
            }
        };
        let Some(failure) = self.failure(&selection) else { return Ok(writeln!(out, "{FLAKY}")?) };
        writeln!(out, "With just that input, {failure}")?;
        self.save(&selection, &failure, out)
    }

    fn failure(&self, selection: &Selection) -> Option<Failure> {
        self.rehearsal.failure(&self.task, selection, &self.outputs)
    }
}

const FLAKY: &str = "The failure is flaky: the same input both fails and passes.";
