//! Runs a job, and keeps those facts from its events that advice and hints rest on.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use std::{fmt, thread};

use howdah_engine::{
    AttemptId, Catalog, Cause, Error, Event, Failure, Job, Observer, Outcome, Phase, Plan, Summary,
    TaskId, Verdict,
};
use howdah_storage::os::cpu_times;

use crate::{Grammar, advice, hints, other_side};

/// A job that ran to a good end.
#[derive(Clone, Debug)]
pub struct Finished {
    /// Its id and counters.
    pub summary: Summary,
    /// Who took how long.
    pub cpu: CpuTime,
}

/// The processor time of a job, over all cores.
#[derive(Clone, Copy, Debug)]
pub struct CpuTime {
    /// That of the processes which the tasks started.
    pub programs: Duration,
    /// That of this process, with any mapper or reducer that is compiled into it.
    pub howdah: Duration,
    /// Whether the tasks ran on a cluster, and so are in neither.
    pub is_client_only: bool,
}

impl fmt::Display for CpuTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_client_only {
            let client = (self.programs + self.howdah).as_secs_f64();
            return write!(f, "{client:.2} s on this machine, apart from the nodes'");
        }
        if !self.programs.is_zero() {
            write!(f, "{:.2} s in your programs, ", self.programs.as_secs_f64())?;
        }
        write!(f, "{:.2} s in Howdah", self.howdah.as_secs_f64())
    }
}

/// Runs and records a job, here or on the cluster that its settings name.
///
/// `front` shows its progress, and `warn` gets each hint. A failure comes
/// back with its likely fix, for the caller to print once.
pub fn run(
    job: Job,
    catalog: &Catalog,
    grammar: Grammar,
    front: &mut dyn Observer,
    warn: &dyn Fn(&str),
) -> Result<Finished, Error> {
    job.settings.misspellings().for_each(|text| warn(&text));
    let hint = |text: String| warn(&format!("hint: {text}"));
    hints::before(&job, grammar).into_iter().for_each(hint);

    let ([own_before, programs_before], mut facts) = (cpu_times(), Facts::default());
    let (result, hidden) = thread::scope(|scope| {
        // This lists the inputs once more, which the job need not wait for.
        let hidden = scope.spawn(|| hints::hidden_inputs(&job));
        let result = howdah_cluster::run(job.clone(), catalog, &mut [front, &mut facts]);
        (result, hidden.join().ok().flatten())
    });
    let [own, programs] = cpu_times();
    let cpu = CpuTime {
        programs: programs - programs_before,
        howdah: own - own_before,
        is_client_only: howdah_cluster::is_chosen(&job.settings),
    };

    let explain = |failure: Failure| {
        let outcome = facts.failed.iter().find(|(attempt, _)| Some(*attempt) == failure.attempt());
        let id = facts.plan.as_ref().map(|plan| plan.brief.id);
        advice::explain(failure, outcome.map(|(_, outcome)| outcome), &job, id, grammar)
    };
    if let Err(Error::Input(error)) = &result {
        other_side::hint(error, &job.settings).into_iter().for_each(hint);
    }
    let summary = result.map_err(|error| match error {
        Error::Setup(failure) => Error::Setup(explain(failure)),
        Error::Failed(failure) => Error::Failed(explain(failure)),
        other => other,
    })?;
    if let Some(failure) = facts.failed.first().and_then(|(_, outcome)| outcome.failure.clone()) {
        warn(&format!("the result lacks the share of each task that failed; {}", explain(failure)));
    }
    hidden.into_iter().chain(hints::after(&facts, &summary.counters, grammar)).for_each(hint);
    Ok(Finished { summary, cpu })
}

/// What is worth keeping of a job's events.
#[derive(Default)]
pub(crate) struct Facts {
    pub plan: Option<Plan>,
    pub elapsed: Duration,
    /// The first task that failed for good, and the last. The job's failure is one of them.
    failed: Vec<(AttemptId, Outcome)>,
    running: BTreeSet<AttemptId>,
    /// For each task, how long it ran while no other did.
    pub alone: BTreeMap<TaskId, Duration>,
    /// The key with the most records, and their number.
    pub largest_group: Option<(String, u64)>,
    /// A line with no separator from a mapper, and whether any mapper printed a separator.
    pub bare_line: Option<String>,
    pub has_values: bool,
}

impl Facts {
    fn learn(&mut self, task: TaskId, outcome: &Outcome) {
        if let Some((key, records)) = &outcome.largest_group
            && self.largest_group.as_ref().is_none_or(|(_, most)| records > most)
        {
            self.largest_group = Some((key.clone(), *records));
        }
        let emitted = outcome.counters.get(howdah_engine::Counter::MAP_OUTPUT_RECORDS);
        match &outcome.bare_line {
            Some(line) => _ = self.bare_line.get_or_insert_with(|| line.clone()),
            None => self.has_values |= task.phase == Phase::Map && emitted > Some(0),
        }
    }
}

impl Observer for Facts {
    fn begin(&mut self, plan: &Plan) {
        self.plan = Some(plan.clone());
    }

    fn observe(&mut self, at: Duration, event: &Event) {
        if let (1, Some(only)) = (self.running.len(), self.running.first()) {
            *self.alone.entry(only.task).or_default() += at.saturating_sub(self.elapsed);
        }
        self.elapsed = at;
        match event {
            Event::AttemptStarted { attempt, .. } => _ = self.running.insert(*attempt),
            Event::AttemptEnded { attempt, verdict, outcome, .. } => {
                self.running.remove(attempt);
                let cause = outcome.failure.as_ref().map(Failure::cause);
                match verdict {
                    Verdict::Succeeded => self.learn(attempt.task, outcome),
                    Verdict::Failed if cause != Some(&Cause::Killed) => {
                        self.failed.truncate(1);
                        self.failed.push((*attempt, outcome.clone()));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
}
