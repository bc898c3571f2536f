//! `mapred job` and `hadoop job`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use howdah_engine::{Event, Verdict};
use howdah_history::{RecordedJob, State};
use howdah_settings::Settings;

use super::{ABSENT, answer, counters, find, jobs_where, logs, refuse, report, row, state_name};
use crate::{Error, Result, submit};

pub(crate) const USAGE: &str = "\
Usage: job <command> <args>
\t[-list [all]]
\t[-status <job-id>]
\t[-counter <job-id> <group-name> <counter-name>]
\t[-kill <job-id>]
\t[-set-priority <job-id> <VERY_HIGH|HIGH|NORMAL|LOW|VERY_LOW|DEFAULT|integer>]
\t[-events <job-id> <from-event-#> <#-of-events>]
\t[-history [all] <job-id> [-outfile <file>] [-format <human|json>]]
\t[-logs <job-id> [<task-attempt-id>]]";

const PRIORITIES: &[&str] = &["VERY_HIGH", "HIGH", "NORMAL", "LOW", "VERY_LOW", "DEFAULT"];

pub(crate) fn run(settings: Settings, args: &[String]) -> Result<u8> {
    answer(settings, args, |out, words| {
        let (command, id, rest) = match *words {
            ["-list"] => return list(out, &jobs_where(|job| job.state() == State::Running)?),
            ["-list", "all"] => return list(out, &jobs_where(|_| true)?),
            ["-history", "all", id, ref rest @ ..] => ("-history all", id, rest),
            [command, id, ref rest @ ..] if USAGE.contains(&format!("[{command} ")) => {
                (command, id, rest)
            }
            _ => return Err(usage()),
        };
        let Some(job) = find(id.parse().map_err(Error::Usage)?)? else {
            return refuse(out, format_args!("Could not find job {id}"));
        };
        match (command, rest) {
            ("-status", []) => status(out, &job)?,
            ("-counter", [group, name]) => {
                writeln!(out, "{}", counters::value(&job.counters()?, group, name))?;
            }
            ("-kill", []) => return kill(out, &job),
            ("-set-priority", [priority])
                if PRIORITIES.contains(priority) || priority.parse::<i32>().is_ok() =>
            {
                job.set_priority(priority)?;
                writeln!(out, "Changed job priority.")?;
            }
            ("-events", [from, count]) => {
                let (from, count) = from.parse().ok().zip(count.parse().ok()).ok_or_else(usage)?;
                events(out, &job, from, count)?;
            }
            ("-history", options) => history(out, &job, false, options)?,
            ("-history all", options) => history(out, &job, true, options)?,
            ("-logs", [] | [_]) => return logs::print(out, &job, rest.first().copied(), None),
            _ => return Err(usage()),
        }
        Ok(0)
    })
}

fn usage() -> Error {
    Error::Usage(USAGE.to_owned())
}

pub(super) fn list(out: &mut dyn Write, jobs: &[RecordedJob]) -> Result<u8> {
    const WIDTHS: [usize; 13] = [23, 40, 10, 14, 12, 12, 10, 15, 15, 8, 8, 10, 10];
    #[rustfmt::skip]
    const HEADINGS: [&str; 13] = [
        "JobId", "JobName", "State", "StartTime", "UserName", "Queue", "Priority",
        "UsedContainers", "RsvdContainers", "UsedMem", "RsvdMem", "NeededMem", "AM info",
    ];
    writeln!(out, "Total jobs:{}", jobs.len())?;
    row(out, WIDTHS, HEADINGS)?;
    for job in jobs {
        let (id, started) = (job.id().to_string(), job.id().millis.to_string());
        let name: String = job.header().name.chars().take(WIDTHS[1]).collect();
        let (user, priority) = (&job.header().user, job.priority());
        let known = [&id, &name, state_name(job), &started, user, job.queue(), &priority];
        let mut cells = [ABSENT; 13];
        cells[..known.len()].copy_from_slice(&known);
        row(out, WIDTHS, cells)?;
    }
    Ok(0)
}

fn status(out: &mut dyn Write, job: &RecordedJob) -> Result<()> {
    let (map, reduce) = job.progress();
    writeln!(out, "\nJob: {}", job.id())?;
    writeln!(out, "Job File: {}", job.folder().display())?;
    let link = howdah_history::link(job.id());
    writeln!(out, "Job Tracking URL : {}\nUber job : false", link.as_deref().unwrap_or(ABSENT))?;
    writeln!(out, "Number of maps: {}", job.header().maps)?;
    writeln!(out, "Number of reduces: {}", job.header().reducers)?;
    writeln!(out, "map() completion: {map:?}\nreduce() completion: {reduce:?}")?;
    writeln!(out, "Job state: {}\nretired: false", state_name(job))?;
    writeln!(out, "reason for failure: {}", job.error().unwrap_or(" "))?;
    Ok(writeln!(out, "{}", submit::list(&job.counters()?))?)
}

fn kill(out: &mut dyn Write, job: &RecordedJob) -> Result<u8> {
    let (id, was_running) = (job.id(), job.state() == State::Running);
    let reason = match if was_running { job.kill()? } else { job.state() } {
        State::Killed if was_running => {
            writeln!(out, "Killed job {id}")?;
            return Ok(0);
        }
        State::Killed => format!("The job {id} has already been killed."),
        State::Succeeded => format!("Could not kill the job {id}, as it has already succeeded."),
        _ => format!("Could not mark the job {id} as killed, as it has already failed."),
    };
    refuse(out, reason)
}

fn events(out: &mut dyn Write, job: &RecordedJob, from: usize, count: usize) -> Result<()> {
    let mut ends = Vec::new();
    job.each_event(|_, event| {
        if let Event::AttemptEnded { attempt, verdict, .. } = event {
            ends.push((attempt, verdict));
        }
    })?;
    let shown = ends.into_iter().skip(from).take(count);
    writeln!(out, "Task completion events for {}", job.id())?;
    writeln!(out, "Number of events (from {from}) are: {}", shown.len())?;
    for (attempt, verdict) in shown {
        let status = if verdict == Verdict::Failed { "TIPFAILED" } else { report::status(verdict) };
        writeln!(out, "{status} {} {ABSENT}", attempt.name(job.id()))?;
    }
    Ok(())
}

fn history(out: &mut dyn Write, job: &RecordedJob, all: bool, options: &[&str]) -> Result<()> {
    let (mut file, mut as_json) = (None, false);
    for option in options.chunks(2) {
        match *option {
            ["-outfile", path] => file = Some(Path::new(path)),
            ["-format", format @ ("human" | "json")] => as_json = format == "json",
            _ => return Err(usage()),
        }
    }
    let report = report::Report::of(job, all)?;
    let write = |out: &mut dyn Write| -> io::Result<()> {
        if as_json { report.write_json(out) } else { report.write_text(out) }?;
        out.flush()
    };
    match file {
        Some(path) => File::create(path)
            .and_then(|file| write(&mut BufWriter::new(file)))
            .map_err(Error::at(path)),
        None => Ok(write(out)?),
    }
}
