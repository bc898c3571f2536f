//! `howdah logs`: what a job's tasks wrote to standard error.

use std::io::{self, BufWriter, Write};

use howdah_engine::JobId;
use howdah_history::{Attempt, History, RecordedJob, State};
use serde_json::{Value, json};

const EXAMPLES: &str = "Examples:
  howdah logs
  howdah logs --failed job_1768312800000_0001";

/// Show what a job's tasks wrote to standard error
///
/// An attempt's log is there once the attempt has ended.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Logs {
    /// A job that `howdah jobs` lists [default: the latest]
    job: Option<JobId>,
    /// Show only the attempts that failed
    #[arg(long)]
    failed: bool,
    /// Print a JSON array of all attempts, with their times and counters
    #[arg(long)]
    json: bool,
}

impl Logs {
    pub fn execute(self) -> anyhow::Result<u8> {
        let job = History::of_user()?.open_or_latest(self.job)?;
        let mut attempts = job.attempts()?;
        attempts.retain(|attempt| !self.failed || job.state_of(attempt) == State::Failed);
        attempts.sort_by_key(|attempt| attempt.id);
        let mut out = BufWriter::new(io::stdout().lock());
        if self.json {
            // One at a time, as there may be a hundred thousand.
            write!(out, "[")?;
            for (index, attempt) in attempts.iter().enumerate() {
                write!(out, "{}\n{}", if index == 0 { "" } else { "," }, as_json(&job, attempt))?;
            }
            writeln!(out, "\n]")?;
        } else {
            write_text(&mut out, &job, &attempts)?;
        }
        out.flush()?;
        Ok(0)
    }
}

fn write_text(out: &mut impl Write, job: &RecordedJob, attempts: &[Attempt]) -> io::Result<()> {
    let mut is_silent = true;
    for attempt @ Attempt { id, outcome, .. } in attempts {
        let state = job.state_of(attempt);
        if outcome.log.is_empty() && state != State::Failed {
            continue;
        }
        is_silent = false;
        write!(out, "== {}, attempt {}: {state}", id.task, id.number)?;
        if let Some(failure) = outcome.failure.as_ref().filter(|_| state == State::Failed) {
            write!(out, ": {}", failure.cause())?;
        }
        writeln!(out)?;
        outcome.log.split_terminator('\n').try_for_each(|line| writeln!(out, "{line}"))?;
    }
    if is_silent {
        writeln!(io::stderr(), "howdah: {} ({}) has no logs to show", job.id(), job.state())?;
    }
    Ok(())
}

fn as_json(job: &RecordedJob, attempt: &Attempt) -> Value {
    let Attempt { id, started, ended, outcome, .. } = attempt;
    json!({
        "job": job.id().to_string(),
        "id": id.name(job.id()),
        "phase": id.task.phase.to_string(),
        "task": id.task.index,
        "attempt": id.number,
        "state": job.state_of(attempt),
        "started": started.as_secs_f64(),
        "ended": ended.map(|(at, _)| at.as_secs_f64()),
        "status": outcome.status,
        "counters": outcome.counters,
        "error": outcome.failure.as_ref().map(ToString::to_string),
        "log": outcome.log,
    })
}
