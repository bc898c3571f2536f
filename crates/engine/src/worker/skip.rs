//! Setting aside the records that a task cannot get past.
//!
//! The attempt that failed does this by itself, wherever it runs: it narrows its input down to each
//! fatal record in turn, and then starts afresh without them. Only that last run counts.

use std::io::Write;
use std::ops::Range;

use howdah_formats::{DataType, FileRange, Schema};
use howdah_shuffle::{Run, Segment};
use howdah_storage::{Error as StorageError, SKIPPED_FOLDER, StagedOutput};

use super::{Context, Control, Records, Selection, Worker};
use crate::{
    AttemptId, Cause, Counter, Culprit, Exchange, Failure, Outcome, Phase, Published, Result, Task,
    Work, narrow,
};

/// One record of a task's input, as people are shown it.
pub struct Shown<'a> {
    /// Its number in a [`Selection`]. A reducer's records have that of their key.
    pub number: u64,
    /// The part of a file that it comes from, for a map.
    pub range: Option<&'a FileRange>,
    /// Its types.
    pub schema: &'a Schema,
    /// Its key.
    pub key: &'a [u8],
    /// Its value.
    pub value: &'a [u8],
}

impl Shown<'_> {
    /// A line of a text file as it is; any other record as key, tab and value.
    pub fn text(&self) -> Vec<u8> {
        let (mut text, mut value) = (Vec::new(), Vec::new());
        self.schema.value.render(self.value, &mut value);
        if self.range.is_none() || *self.schema != Schema::LINES {
            self.schema.key.render(self.key, &mut text);
            // A pipeline's shuffled value brings its tab along.
            let has_tab = self.range.is_none() && value.starts_with(b"\t");
            if !(has_tab || value.is_empty() || self.schema.key == DataType::Null) {
                text.push(b'\t');
            }
        }
        text.extend(value);
        text
    }
}

/// An exchange to which nothing is published.
struct Discarding<'a>(&'a dyn Exchange);

impl Exchange for Discarding<'_> {
    fn publish(&self, _: AttemptId, _: Vec<Run>, _: &Control) -> Result<Option<Published>> {
        Ok(None)
    }

    fn fetch<'a>(
        &'a self,
        sources: &[AttemptId],
        partition: u32,
        control: &'a Control,
    ) -> Result<Vec<Segment<'a>>> {
        self.0.fetch(sources, partition, control)
    }
}

impl Worker {
    /// Runs a task on some of its input only to see how it ends. All that it emits is dropped.
    pub fn rehearse(
        &self,
        task: &Task,
        selection: &Selection,
        exchange: &dyn Exchange,
        control: &Control,
    ) -> Result<Outcome> {
        let outcome = self.run_part(task, Some(selection), &Discarding(exchange), control);
        self.drop_files(task, &outcome)?;
        Ok(outcome)
    }

    /// Calls `visit` with some of a task's records, and runs no program. Returns how many it has
    /// met of what a [`Selection`] numbers. A map of a custom split has no records to show.
    pub fn show(
        &self,
        task: &Task,
        selection: &Selection,
        exchange: &dyn Exchange,
        control: &Control,
        mut visit: impl FnMut(Shown) -> Result<()>,
    ) -> Result<u64> {
        let mut numbers = selection.within(0..u64::MAX).flatten();
        let (mut met, mut number) = (0, 0);
        let mut advance = || {
            met += 1;
            numbers.next().unwrap_or_default()
        };
        match &task.work {
            Work::Map(input) => {
                let context = Context::new(self, task.attempt, control);
                Records::new(&context, input).select(Some(selection)).read(|chunk| {
                    let (range, schema) = (Some(chunk.range), chunk.schema);
                    chunk.batch.try_for_each(|key, value| {
                        visit(Shown { number: advance(), range, schema, key, value })
                    })
                })?;
            }
            Work::Merge(_) => {}
            Work::Reduce(maps) => {
                let segments = exchange.fetch(maps, task.attempt.task.index, control)?;
                let schema = &self.brief.job.map_schema;
                self.read_keys(segments, selection, control, |entry| {
                    number = if entry.starts_group { advance() } else { number };
                    let (key, value) = (entry.key, entry.value);
                    (0..entry.count)
                        .try_for_each(|_| visit(Shown { number, range: None, schema, key, value }))
                })?;
            }
        }
        Ok(met)
    }

    /// Follows up an attempt that `failed`, setting aside at most `limit` records or keys.
    pub(super) fn skip(
        &self,
        task: &Task,
        limit: u64,
        exchange: &dyn Exchange,
        control: &Control,
        mut failed: Outcome,
    ) -> Outcome {
        let Some(failure) = failed.failure.clone().filter(is_programs_fault) else { return failed };
        let search = || {
            self.drop_files(task, &failed)?;
            let count = self.show(task, &Selection::without(&[]), exchange, control, |_| Ok(()))?;
            self.find_fatal(task, count, limit, exchange, control)
        };
        let (fatal, rest) = match search() {
            Ok(found) => found,
            Err(failure) => return Outcome { failure: Some(failure), ..failed },
        };
        if fatal.len() as u64 > limit {
            let reason = too_many(task.attempt.task.phase, limit);
            return Outcome { failure: Some(failure.settled().with_note(reason)), ..failed };
        }
        if !fatal.is_empty() {
            failed = self.run_part(task, Some(&Selection::without(&fatal)), exchange, control);
            if failed.failure.is_none() {
                let kept = self.set_aside(task, &fatal, exchange, control, &mut failed);
                return Outcome { failure: kept.err(), ..failed };
            }
        }
        failed.failure = failed.failure.map(|failure| match rest {
            Culprit::Program => failure.with_note("no record is to blame: it fails with no input"),
            Culprit::Stretch(_) => failure.with_note("no one record is to blame: it takes several"),
            _ => failure.with_note("no record is to blame: the failure does not repeat"),
        });
        failed
    }

    /// The fatal ones among a task's first `count` records, up to one more than `limit`, and what
    /// there is to say about the rest.
    pub fn find_fatal(
        &self,
        task: &Task,
        count: u64,
        limit: u64,
        exchange: &dyn Exchange,
        control: &Control,
    ) -> Result<(Vec<u64>, Culprit)> {
        let fails = |some: Range<u64>| match self
            .rehearse(task, &Selection::only(some), exchange, control)?
            .failure
        {
            Some(failure) if !is_programs_fault(&failure) => Err(failure),
            failure => Ok(failure.is_some()),
        };
        let mut fatal = Vec::new();
        while fatal.len() as u64 <= limit {
            match narrow(fatal.last().map_or(0, |last| last + 1)..count, fails)? {
                Culprit::Record(number) => fatal.push(number),
                rest => return Ok((fatal, rest)),
            }
        }
        Ok((fatal, Culprit::Nothing))
    }

    /// Counts the `fatal` records, and writes them among the attempt's files.
    fn set_aside(
        &self,
        task: &Task,
        fatal: &[u64],
        exchange: &dyn Exchange,
        control: &Control,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let phase = task.attempt.task.phase;
        outcome.counters.add(Counter::skipped(phase), fatal.len() as i64);
        let Some(staging) = &self.brief.staging else { return Ok(()) };
        // Maps are numbered by size, but these names are to sort in input order.
        let number = match &task.work {
            Work::Map(input) => input.position,
            Work::Merge(_) | Work::Reduce(_) => task.attempt.task.index,
        };
        let folder = StagedOutput::attempt_dir(staging, &task.attempt.name(self.brief.id));
        let folder = folder.join(SKIPPED_FOLDER);
        let file = folder.join(&format!("{phase}-{number:05}"));
        outcome.wrote_files = true;
        self.storage.mkdirs(&folder)?;
        let mut sink = std::io::BufWriter::new(self.storage.create(&file)?);
        let failed = |cause| Failure::from(StorageError::io(&file, cause));
        self.show(task, &Selection::each(fatal), exchange, control, |record| {
            sink.write_all(&record.text()).and_then(|()| sink.write_all(b"\n")).map_err(failed)
        })?;
        Ok(sink.into_inner().map_err(|error| failed(error.into_error()))?.close()?)
    }

    /// Deletes what a run wrote, so that the attempt's next run starts clean.
    fn drop_files(&self, task: &Task, outcome: &Outcome) -> Result<()> {
        let Some(staging) = self.brief.staging.as_ref().filter(|_| outcome.wrote_files) else {
            return Ok(());
        };
        let folder = StagedOutput::attempt_dir(staging, &task.attempt.name(self.brief.id));
        match self.storage.delete(&folder) {
            Err(error) if error.is_not_found() => Ok(()),
            deleted => Ok(deleted?),
        }
    }
}

/// Why a job stops that may set aside only `limit` records or keys.
pub(crate) fn too_many(phase: Phase, limit: u64) -> String {
    let things = if phase == Phase::Map { "records" } else { "keys" };
    format!("more {things} are fatal than the {limit} that may be set aside")
}

fn is_programs_fault(failure: &Failure) -> bool {
    matches!(failure.cause(), Cause::Program { .. } | Cause::Permanent(_))
}
