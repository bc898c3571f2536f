//! What `howdah run` says on standard error: on a terminal a progress bar and a summary, and in a
//! pipe only what went wrong.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use howdah_engine::{Catalog, Counter, Error, Event, Job, JobId, Observer, Phase, Plan, Verdict};
use howdah_explain::{Finished, Grammar};
use howdah_storage::SKIPPED_FOLDER;
use indicatif::{HumanBytes, HumanCount, ProgressBar, ProgressStyle};

const STEPS: f32 = 1000.0;

/// The reader of a job's events that draws its progress.
#[derive(Default)]
pub struct Report {
    /// Only on a terminal.
    bar: Option<ProgressBar>,
    /// Known once the job has begun.
    pub id: Option<JobId>,
    maps: usize,
    reducers: u32,
    elapsed: Duration,
    /// For each part file, its place in the result. Maps are numbered by size, not input order.
    pub part_ranks: Vec<u32>,
}

impl Observer for Report {
    fn begin(&mut self, plan: &Plan) {
        self.id = Some(plan.brief.id);
        if let Some(link) = howdah_history::link(plan.brief.id) {
            warn(format_args!("watch this job at {link}"));
        }
        (self.maps, self.reducers) = (plan.maps.len(), plan.brief.job.reducers);
        self.part_ranks = match self.reducers {
            0 => plan.maps.iter().map(|map| map.position).collect(),
            reducers => (0..reducers).collect(),
        };
        let style = ProgressStyle::with_template("{msg:6} {wide_bar} {percent:>3}% {elapsed}");
        let style = style.ok().filter(|_| io::stderr().is_terminal());
        self.bar = style.map(|style| ProgressBar::new(STEPS as u64).with_style(style));
    }

    fn observe(&mut self, at: Duration, event: &Event) {
        self.elapsed = at;
        match (event, &self.bar) {
            (&Event::Progress { map, reduce }, Some(bar)) => {
                let reducing = map >= 1.0 && self.reducers > 0;
                let (phase, share) = if reducing { ("reduce", reduce) } else { ("map", map) };
                bar.set_position((share * STEPS) as u64);
                bar.set_message(phase);
            }
            (Event::AttemptEnded { attempt, verdict, outcome }, _) => {
                if let Some(failure) = &outcome.failure
                    && (*verdict == Verdict::Retried
                        || *verdict == Verdict::Killed && failure.is_loss())
                {
                    self.say(&format!("trying {} again: {}", attempt.task, failure.in_brief()));
                }
            }
            (Event::Notice { text, is_warning }, bar) if *is_warning || bar.is_some() => {
                self.say(text)
            }
            (Event::JobEnded { .. }, Some(bar)) => bar.finish_and_clear(),
            _ => {}
        }
    }
}

impl Report {
    /// Runs a job under its eyes.
    pub fn follow(&mut self, job: Job, catalog: &Catalog) -> Result<Finished, Error> {
        howdah_explain::run(job, catalog, Grammar::Howdah, self, &|text| warn(text))
    }

    fn say(&self, text: &str) {
        self.bar.as_ref().map_or_else(|| warn(text), |bar| bar.suspend(|| warn(text)));
    }

    /// Closes a successful run.
    pub fn summarise(&self, finished: &Finished, folder: Option<&str>) -> io::Result<()> {
        let counters = &finished.summary.counters;
        let total = |counter| counters.get(counter).unwrap_or(0) as u64;
        let left_out = total(Counter::FAILED_MAPS) + total(Counter::FAILED_REDUCES);
        if left_out > 0 {
            warn(format_args!("{left_out} of the job's attempts failed"));
        }
        for (phase, things) in [(Phase::Map, "records"), (Phase::Reduce, "keys")] {
            let place = folder.map(|folder| format!(", in {folder}/{SKIPPED_FOLDER}"));
            if let count @ 1.. = total(Counter::skipped(phase)) {
                warn(format_args!(
                    "fatal {things} set aside: {count}{}",
                    place.unwrap_or_default()
                ));
            }
        }
        if self.bar.is_none() {
            return Ok(());
        }
        let records = |counter| HumanCount(total(counter));
        let mut out = io::stderr().lock();
        writeln!(
            out,
            "map     {}: {} records ({}) in, {} out",
            tasks(self.maps),
            records(Counter::MAP_INPUT_RECORDS),
            HumanBytes(total(Counter::BYTES_READ)),
            records(Counter::MAP_OUTPUT_RECORDS),
        )?;
        if self.reducers > 0 {
            writeln!(
                out,
                "reduce  {}: {} keys in, {} records out",
                tasks(self.reducers as usize),
                records(Counter::REDUCE_INPUT_GROUPS),
                records(Counter::REDUCE_OUTPUT_RECORDS),
            )?;
        }
        for (counter, amount) in counters.iter().filter(|(counter, _)| is_users_own(*counter)) {
            writeln!(out, "count   {}, {}: {amount}", counter.group, counter.name)?;
        }
        writeln!(out, "cpu     {}", finished.cpu)?;
        let place = folder.map(|folder| format!("; the result is in {folder}")).unwrap_or_default();
        writeln!(out, "done    in {:.2} s{place}", self.elapsed.as_secs_f64())
    }
}

pub fn warn(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "howdah: {message}");
}

fn tasks(count: usize) -> String {
    format!("{count} task{}", if count == 1 { "" } else { "s" })
}

fn is_users_own(counter: Counter) -> bool {
    [
        Counter::LAUNCHED_MAPS,
        Counter::MAP_INPUT_RECORDS,
        Counter::BYTES_READ,
        Counter::BYTES_WRITTEN,
    ]
    .iter()
    .all(|built_in| built_in.group != counter.group)
}
