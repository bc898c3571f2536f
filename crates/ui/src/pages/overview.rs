//! A job at a glance: why it failed, the way of its records, and what ran when.

use askama::Template;
use howdah_engine::Phase;
use howdah_history::{Attempt, RecordedJob, State};

use super::partitions::Partitions;
use super::{Head, Page, Wanted, attempt_link, render};
use crate::charts::{Flow, Timeline};
use crate::tasks::Tasks;
use crate::words::readable;

/// The partitions that the overview has room for.
const LARGEST: usize = 8;

#[derive(Template)]
#[template(path = "overview.html")]
struct Overview {
    head: Head,
    /// What is missing from its record.
    damage: Option<String>,
    report: Option<Report>,
    flow: Flow,
    timeline: Option<Timeline>,
    partitions: Option<Partitions>,
}

/// Why a job gave no result.
struct Report {
    headline: String,
    details: String,
    /// `likely fix` or `next`, and what follows that.
    advice: Option<(String, String)>,
    /// The page of the attempt that failed.
    attempt: Option<String>,
}

pub(crate) fn show(job: &RecordedJob, _: &Wanted) -> Page {
    let (attempts, mut damage) = match job.attempts() {
        Ok(attempts) => (attempts, None),
        Err(error) => (Vec::new(), Some(error.to_string())),
    };
    let (header, tasks) = (job.header(), Tasks::of(job, &attempts));
    let ended = attempts.iter().filter(|attempt| attempt.ended.is_some()).count();
    if job.state() == State::Succeeded
        && ended < header.maps.saturating_add(header.reducers as usize)
    {
        damage
            .get_or_insert_with(|| format!("{} lacks some of its events", job.folder().display()));
    }
    // Another release's plan may be unreadable. The page then names no programs and no splits.
    let plan = job.plan().ok();
    let has_partitions = tasks.winners(Phase::Reduce).next().is_some();
    render(&Overview {
        head: Head::of(job, ""),
        damage,
        report: report(job, &attempts),
        flow: Flow::of(job, plan.as_ref(), &tasks),
        timeline: Timeline::of(job, &attempts),
        partitions: has_partitions
            .then(|| Partitions::largest(job, plan.as_ref(), &tasks, LARGEST)),
    })
}

fn report(job: &RecordedJob, attempts: &[Attempt]) -> Option<Report> {
    let error = readable(job.error()?);
    let (headline, details) = error.split_once('\n').unwrap_or((&error, ""));
    let details: Vec<_> =
        details.lines().map(|line| line.strip_prefix("  ").unwrap_or(line)).collect();
    let advice = job.advice().and_then(|advice| {
        advice.split_once(": ").map(|(kind, text)| (readable(kind), readable(text)))
    });
    let culprit = job.failure().ok().flatten().and_then(|failure| failure.attempt());
    let place = attempts.iter().position(|attempt| Some(attempt.id) == culprit);
    Some(Report {
        headline: headline.to_owned(),
        details: details.join("\n"),
        advice,
        attempt: place.map(|n| attempt_link(job.id(), n)),
    })
}
