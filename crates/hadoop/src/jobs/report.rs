//! `mapred job -history`: a job's details, counters and attempts, for people or as JSON.

use std::io::{self, Write};
use std::time::Duration;

use howdah_engine::{Counters, Phase, Verdict};
use howdah_history::{Attempt, RecordedJob};
use serde_json::{Map, Value, json};

use super::{finish_time, local_time, state_name};
use crate::Result;

const RULE: &str = "=====================================";
const PHASES: [(Phase, &str); 2] = [(Phase::Map, "Map"), (Phase::Reduce, "Reduce")];

pub(super) struct Report<'a> {
    job: &'a RecordedJob,
    attempts: Vec<Attempt>,
    total: Counters,
    /// The counters of the maps, and of the reducers.
    by_phase: [Counters; 2],
    /// Whether attempts that did not fail are listed too.
    lists_all: bool,
}

/// Hadoop's word for how an attempt ended.
pub(super) fn status(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Succeeded => "SUCCEEDED",
        Verdict::Killed => "KILLED",
        _ => "FAILED",
    }
}

fn status_of(attempt: &Attempt) -> &'static str {
    attempt.ended.map_or("RUNNING", |(_, verdict)| status(verdict))
}

impl<'a> Report<'a> {
    pub fn of(job: &'a RecordedJob, lists_all: bool) -> Result<Self> {
        let attempts = job.attempts()?;
        let by_phase = PHASES.map(|(phase, _)| {
            let mut sum = Counters::default();
            let kept = select(&attempts, phase, "SUCCEEDED");
            kept.for_each(|attempt| sum.merge(&attempt.outcome.counters));
            sum
        });
        Ok(Report { job, attempts, total: job.counters()?, by_phase, lists_all })
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let (job, id) = (self.job, self.job.id());
        let time = |millis| local_time(millis, "%-d-%b-%Y %T");
        writeln!(out, "\nHadoop job: {id}\n{RULE}")?;
        writeln!(out, "User: {}\nJobName: {}", job.header().user, job.header().name)?;
        writeln!(out, "JobConf: {}", job.folder().display())?;
        writeln!(out, "Submitted At: {0}\nLaunched At: {0}", time(id.millis))?;
        writeln!(out, "Finished At: {}", finish_time(job).map(time).unwrap_or_default())?;
        writeln!(out, "Status: {}\nCounters: \n", state_name(job))?;

        let mut row = |group: &str, name: &str, [map, reduce, total]: [String; 3]| {
            writeln!(out, "|{group:30}|{name:30}|{map:10}|{reduce:10}|{total:10}|")
        };
        let headings = ["Map Value", "Reduce Value", "Total Value"];
        row("Group Name", "Counter name", headings.map(String::from))?;
        for (counter, total) in self.total.iter() {
            let [map, reduce] = self.by_phase.each_ref().map(|sum| sum.get(counter).unwrap_or(0));
            row(counter.group, counter.name, [map, reduce, total].map(|value| value.to_string()))?;
        }

        writeln!(out, "{RULE}\n\nTask Summary\n{RULE}\nKind\tTotal\tSuccessful\tFailed\tKilled")?;
        for (phase, kind) in PHASES {
            let [total, successful, failed, killed] = self.tally(phase);
            writeln!(out, "{kind}\t{total}\t{successful}\t\t{failed}\t{killed}")?;
        }
        writeln!(out, "{RULE}")?;

        let listed =
            if self.lists_all { &["FAILED", "KILLED", "SUCCEEDED"][..] } else { &["FAILED"] };
        for (status, (phase, kind)) in listed.iter().flat_map(|s| PHASES.map(|phase| (s, phase))) {
            for (index, attempt) in select(&self.attempts, phase, status).enumerate() {
                if index == 0 {
                    writeln!(out, "\n{status} {} task list for {id}", kind.to_uppercase())?;
                    writeln!(out, "TaskId\t\tStartTime\tFinishTime\tError\n{RULE}")?;
                }
                let (started, ended) = self.times(attempt);
                let error = attempt.outcome.failure.as_ref().map(|why| why.cause().to_string());
                let (name, error) = (attempt.id.name(id), error.unwrap_or_default());
                writeln!(out, "{name}\t{}\t{}\t{error}", time(started), time(ended))?;
            }
        }
        Ok(())
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let (job, id) = (self.job, self.job.id());
        let mut counters = Map::new();
        for (counter, total) in self.total.iter() {
            let [map, reduce] = self.by_phase.each_ref().map(|sum| sum.get(counter).unwrap_or(0));
            if let Value::Array(group) = counters.entry(counter.group).or_insert(json!([])) {
                group.push(json!({
                    "counterName": counter.name,
                    "mapValue": map, "reduceValue": reduce, "totalValue": total,
                }));
            }
        }
        let [map, reduce] = PHASES.map(|(phase, _)| {
            let [total, successful, failed, killed] = self.tally(phase);
            json!({ "total": total, "successful": successful, "failed": failed, "killed": killed })
        });
        let listed =
            self.attempts.iter().filter(|one| self.lists_all || status_of(one) == "FAILED");
        let tasks = listed.map(|attempt| {
            let (started, ended) = self.times(attempt);
            json!({
                "taskId": attempt.id.task.name(id),
                "attemptId": attempt.id.name(id),
                "type": attempt.id.task.phase.to_string().to_uppercase(),
                "status": status_of(attempt),
                "startTime": started,
                "finishTime": ended,
                "error": attempt.outcome.failure.as_ref().map(ToString::to_string),
            })
        });
        let report = json!({
            "hadoopJob": id.to_string(),
            "user": job.header().user,
            "jobName": job.header().name,
            "submittedAt": id.millis,
            "launchedAt": id.millis,
            "finishedAt": finish_time(job).unwrap_or(0),
            "status": state_name(job),
            "counters": counters,
            "taskSummary": { "map": map, "reduce": reduce },
            "tasks": tasks.collect::<Vec<_>>(),
        });
        writeln!(out, "{report}")
    }

    /// How many attempts of a phase there were, and how many succeeded, failed and were killed.
    fn tally(&self, phase: Phase) -> [usize; 4] {
        let count = |status| select(&self.attempts, phase, status).count();
        let total = self.attempts.iter().filter(|attempt| attempt.id.task.phase == phase).count();
        [total, count("SUCCEEDED"), count("FAILED"), count("KILLED")]
    }

    /// An attempt's start and end in milliseconds since 1970. Hadoop writes 0 for "not yet".
    fn times(&self, attempt: &Attempt) -> (u64, u64) {
        let absolute = |at: Duration| self.job.id().millis + at.as_millis() as u64;
        (absolute(attempt.started), attempt.ended.map_or(0, |(at, _)| absolute(at)))
    }
}

fn select<'a>(
    attempts: &'a [Attempt],
    phase: Phase,
    status: &'a str,
) -> impl Iterator<Item = &'a Attempt> {
    attempts.iter().filter(move |one| one.id.task.phase == phase && status_of(one) == status)
}
