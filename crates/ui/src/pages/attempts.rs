//! The list of a job's attempts, and the page of one, with its log.

use std::cmp::Reverse;

use askama::Template;
use howdah_engine::{Counter, Phase};
use howdah_history::{Attempt, RecordedJob, State};

use super::tables::{Group, counter_groups};
use super::{Head, Page, Wanted, attempt_link, render};
use crate::paging::{self, Pager};
use crate::problem::Problem;
use crate::words::{self, brief, readable};

/// The word for a choice of attempts in an address, its label, and whom it takes.
type Filter = (&'static str, &'static str, fn(State, &Attempt) -> bool);

const FILTERS: [Filter; 5] = [
    ("", "All", |_, _| true),
    ("running", "Running", |state, _| state == State::Running),
    ("failed", "Failed", |state, _| state == State::Failed),
    ("logged", "With a log", |_, attempt| !attempt.outcome.log.is_empty()),
    ("slowest", "Slowest first", |_, attempt| attempt.ended.is_some()),
];

#[derive(Template)]
#[template(path = "attempts.html")]
struct Attempts {
    head: Head,
    /// The word, the label, and whether it is the chosen one.
    filters: Vec<(&'static str, &'static str, bool)>,
    rows: Vec<Row>,
    pager: Option<Pager>,
}

#[derive(Template)]
#[template(path = "attempt.html")]
struct OneAttempt {
    head: Head,
    row: Row,
    facts: Vec<(&'static str, String)>,
    failure: Option<String>,
    log: String,
    groups: Vec<Group>,
}

struct Row {
    link: String,
    task: String,
    number: u32,
    is_speculative: bool,
    state: State,
    slot: String,
    started: String,
    time: String,
    records_in: String,
    records_out: String,
    /// Why it failed, or else the last line of its log.
    last_words: String,
}

impl Row {
    fn of(job: &RecordedJob, n: usize, attempt: &Attempt) -> Row {
        let Attempt { id, outcome, .. } = attempt;
        let counters = match id.task.phase {
            Phase::Map => [Counter::MAP_INPUT_RECORDS, Counter::MAP_OUTPUT_RECORDS],
            _ => [Counter::REDUCE_INPUT_RECORDS, Counter::REDUCE_OUTPUT_RECORDS],
        };
        let [records_in, records_out] = counters
            .map(|counter| outcome.counters.get(counter).map(words::signed).unwrap_or_default());
        let last_line = || outcome.log.lines().next_back().unwrap_or_default().to_owned();
        Row {
            link: attempt_link(job.id(), n),
            task: id.task.to_string(),
            number: id.number,
            is_speculative: attempt.is_speculative,
            state: job.state_of(attempt),
            slot: match attempt.host.as_str() {
                "" => String::new(),
                host => words::slot(host, attempt.slot),
            },
            started: words::duration(attempt.started),
            time: attempt.duration().map(words::duration).unwrap_or_default(),
            records_in,
            records_out,
            last_words: brief(&outcome.failure.as_ref().map_or_else(last_line, |f| f.in_brief())),
        }
    }
}

pub(crate) fn show_all(job: &RecordedJob, wanted: &Wanted) -> Page {
    let filter = FILTERS.iter().find(|(word, ..)| Some(*word) == wanted.only.as_deref());
    let &(chosen, _, takes) = filter.unwrap_or(&FILTERS[0]);
    let attempts = job.attempts()?;
    let mut taken: Vec<_> = attempts.iter().enumerate().collect();
    taken.retain(|(_, attempt)| takes(job.state_of(attempt), attempt));
    if chosen == "slowest" {
        taken.sort_by_key(|(_, attempt)| Reverse(attempt.duration()));
    }
    let (shown, pager) = paging::page(taken.into_iter(), wanted);
    render(&Attempts {
        head: Head::of(job, "/tasks"),
        filters: FILTERS.map(|(word, label, _)| (word, label, word == chosen)).into(),
        rows: shown.into_iter().map(|(n, attempt)| Row::of(job, n, attempt)).collect(),
        pager,
    })
}

pub(crate) fn show_one(job: &RecordedJob, wanted: &Wanted) -> Page {
    let (attempts, n) = (job.attempts()?, wanted.n.unwrap_or(0));
    let missing = || Problem::missing(format_args!("{} has no such attempt.", job.id()));
    let attempt @ Attempt { id, outcome, .. } = attempts.get(n).ok_or_else(missing)?;
    let plan = (id.task.phase == Phase::Map).then(|| job.plan().ok()).flatten();
    let split =
        plan.and_then(|plan| Some(plan.maps.get(id.task.index as usize)?.split.to_string()));
    let row = Row::of(job, n, attempt);
    let facts = [
        ("Id", id.name(job.id())),
        ("Input", readable(split.unwrap_or_default())),
        ("Ran on", row.slot.clone()),
        ("Started after", row.started.clone()),
        ("Took", row.time.clone()),
        ("Status", readable(&outcome.status)),
    ];
    render(&OneAttempt {
        head: Head::of(job, "/tasks"),
        row,
        facts: facts.into_iter().filter(|(_, value)| !value.is_empty()).collect(),
        failure: outcome.failure.as_ref().map(|failure| readable(failure.cause().to_string())),
        log: readable(&outcome.log),
        groups: counter_groups(&outcome.counters),
    })
}
