//! Hadoop's commands about past and running jobs, answered from the history.
//!
//! `mapred job`, `yarn application` and their kin are views of the same records: the job
//! `job_1_0002` is the application `application_1_0002`, and each attempt is a container.

mod application;
mod counters;
mod job;
mod logs;
mod on_yarn;
mod queue;
mod report;

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use howdah_engine::JobId;
use howdah_history::{Error as HistoryError, History, RecordedJob, State};
use howdah_settings::Settings;
use howdah_storage::console;
use jiff::Timestamp;
use jiff::tz::TimeZone;

pub(crate) use self::application::USAGE as APPLICATION_USAGE;
pub(crate) use self::job::{USAGE as JOB_USAGE, run as job};
pub(crate) use self::logs::USAGE as LOGS_USAGE;
pub(crate) use self::on_yarn::{application, logs};
pub(crate) use self::queue::{USAGE as QUEUE_USAGE, run as queue};
use crate::generic::GenericOptions;
use crate::{Error, Result, log};

/// What these commands exit with when they cannot do as asked: Java's -1.
const REFUSED: u8 = 255;
/// Stands for what only a cluster has, such as a tracking URL.
const ABSENT: &str = "N/A";

/// Runs `command` on the words after the generic options, with standard output to write to.
fn answer(
    mut settings: Settings,
    args: &[String],
    command: impl FnOnce(&mut dyn Write, &[&str]) -> Result<u8>,
) -> Result<u8> {
    let args = GenericOptions::apply_leading(&mut settings, args)?;
    let words: Vec<_> = args.iter().map(String::as_str).collect();
    let mut out = BufWriter::new(console::stdout());
    let code = match command(&mut out, &words) {
        Err(Error::Usage(usage)) => {
            log::plain(usage);
            REFUSED
        }
        result => result?,
    };
    out.flush()?;
    Ok(code)
}

/// Prints why nothing was done. Hadoop does so on standard output.
fn refuse(out: &mut dyn Write, reason: impl Display) -> Result<u8> {
    writeln!(out, "{reason}")?;
    Ok(REFUSED)
}

fn find(id: JobId) -> Result<Option<RecordedJob>> {
    match History::of_user()?.open(id) {
        Err(HistoryError::Unknown(_)) => Ok(None),
        job => Ok(Some(job?)),
    }
}

fn jobs_where(wanted: impl FnMut(&RecordedJob) -> bool) -> Result<Vec<RecordedJob>> {
    Ok(History::of_user()?.list()?.filter(wanted).collect())
}

/// Hadoop has no word for a job whose process died: it failed.
fn state_name(job: &RecordedJob) -> &'static str {
    match job.state() {
        State::Running => "RUNNING",
        State::Succeeded => "SUCCEEDED",
        State::Failed | State::Died => "FAILED",
        State::Killed => "KILLED",
    }
}

/// When the job ended, in milliseconds since 1970.
fn finish_time(job: &RecordedJob) -> Option<u64> {
    let took = job.elapsed().filter(|_| job.state() != State::Running)?;
    Some(job.id().millis + took.as_millis() as u64)
}

/// Milliseconds since 1970 as local time, in a `strftime` format.
fn local_time(millis: u64, format: &str) -> String {
    let time = Timestamp::from_millisecond(millis as i64).unwrap_or_default();
    time.to_zoned_datetime(TimeZone::system()).strftime(format).to_string()
}

/// Writes a row of a listing. Scripts cut these at tabs, so a cell never holds one, or a line end.
fn row<const N: usize>(
    out: &mut dyn Write,
    widths: [usize; N],
    cells: [&str; N],
) -> io::Result<()> {
    let cells = cells.iter().zip(widths);
    let cells =
        cells.map(|(cell, width)| format!("{:>width$}", cell.replace(char::is_control, " ")));
    writeln!(out, "{}", cells.collect::<Vec<_>>().join("\t"))
}
