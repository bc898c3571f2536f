//! How the shuffle divided the records, and which keys have the most.

use std::cmp::Reverse;

use askama::Template;
use howdah_engine::{Counter, Phase, Plan};
use howdah_history::{Attempt, RecordedJob};

use super::{Head, Page, Wanted, render};
use crate::charts::hue;
use crate::paging::{self, Pager};
use crate::programs::hot_keys;
use crate::tasks::{Tasks, amount};
use crate::words::{self, number, percent};

#[derive(Template)]
#[template(path = "partitions_page.html")]
struct PartitionsPage {
    head: Head,
    has_reducers: bool,
    partitions: Partitions,
    pager: Option<Pager>,
}

/// A table of some of a job's partitions.
#[derive(Template)]
#[template(path = "partitions.html")]
pub(super) struct Partitions {
    rows: Vec<Row>,
    /// Whether the job has others.
    pub is_partial: bool,
}

struct Row {
    index: u32,
    hue: u32,
    records: String,
    keys: String,
    size: String,
    /// Its records and those of its hottest key, as percentages of the largest partition.
    width: f64,
    hot_width: f64,
    /// Each with its number of records.
    hot_keys: Vec<(String, String)>,
}

pub(crate) fn show(job: &RecordedJob, wanted: &Wanted) -> Page {
    let attempts = job.attempts()?;
    let all = by_size(&Tasks::of(job, &attempts));
    let (shown, pager) = paging::page(all.iter().copied(), wanted);
    let partitions = Partitions::of(job, job.plan().ok().as_ref(), &shown, all.first().copied());
    let has_reducers = job.header().reducers > 0;
    render(&PartitionsPage { head: Head::of(job, "/partitions"), has_reducers, partitions, pager })
}

fn records(reducer: &Attempt) -> u64 {
    amount(&reducer.outcome.counters, Counter::REDUCE_INPUT_RECORDS)
}

/// The reducers that have succeeded, the one with most records first.
fn by_size<'a>(tasks: &Tasks<'a>) -> Vec<&'a Attempt> {
    let mut reducers: Vec<_> = tasks.winners(Phase::Reduce).collect();
    reducers.sort_by_cached_key(|reducer| (Reverse(records(reducer)), reducer.id));
    reducers
}

impl Partitions {
    /// The largest few, in the order of their numbers.
    pub fn largest(
        job: &RecordedJob,
        plan: Option<&Plan>,
        tasks: &Tasks,
        few: usize,
    ) -> Partitions {
        let mut shown = by_size(tasks);
        let largest = shown.first().copied();
        shown.truncate(few);
        shown.sort_by_key(|reducer| reducer.id);
        Partitions::of(job, plan, &shown, largest)
    }

    fn of(
        job: &RecordedJob,
        plan: Option<&Plan>,
        shown: &[&Attempt],
        largest: Option<&Attempt>,
    ) -> Partitions {
        let most = largest.map_or(0, records) as f64;
        let row = |reducer: &&Attempt| {
            let (index, hot) = (reducer.id.task.index, hot_keys(plan, reducer));
            let counted = |counter| amount(&reducer.outcome.counters, counter);
            Row {
                index,
                hue: hue(index),
                records: number(records(reducer)),
                keys: number(counted(Counter::REDUCE_INPUT_GROUPS)),
                size: words::size(counted(Counter::REDUCE_SHUFFLE_BYTES)),
                width: percent(records(reducer) as f64, most),
                hot_width: percent(hot.first().map_or(0, |(_, records)| *records) as f64, most),
                hot_keys: hot.into_iter().map(|(key, records)| (key, number(records))).collect(),
            }
        };
        let is_partial = shown.len() < job.header().reducers as usize;
        Partitions { rows: shown.iter().map(row).collect(), is_partial }
    }
}
