//! Runs attempts, on whichever machine they land.
//!
//! A map's records go from [`Records`] through the mapper into an [`Emitter`], which sorts them
//! into runs for the [`Exchange`]. A reducer's come from there through [`Sorted`] and the reducer
//! into an [`Emitter`] that writes a part file.

mod children;
mod context;
mod control;
mod emitter;
mod folders;
mod log;
mod records;
mod selection;
mod skip;
mod sorted;
mod watcher;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use howdah_shuffle::{Collector, Entry, Merge, Run, Segment, Space};
use howdah_storage::Storage;
use parking_lot::Mutex;

pub use self::children::{Child, Killer, Resident};
pub use self::context::Context;
pub use self::control::Control;
pub use self::emitter::Emitter;
use self::folders::Folders;
pub use self::log::Log;
pub use self::records::{Chunk, Records};
pub use self::selection::Selection;
pub use self::skip::Shown;
pub(crate) use self::skip::too_many;
pub use self::sorted::Sorted;
pub use self::watcher::Watcher;
use crate::{
    AttemptId, Brief, Catalog, Counter, Exchange, Failure, MapInput, Mapper, Outcome, Phase,
    Reducer, Result, Role, Setup, Skip, Task, TaskId, Work,
};

/// What the attempts of one job share on one machine: its programs, files and memory.
pub struct Worker {
    brief: Brief,
    storage: Storage,
    space: Arc<Space>,
    slots: usize,
    mapper: Box<dyn Mapper>,
    combiner: Option<Box<dyn Reducer>>,
    reducer: Option<Box<dyn Reducer>>,
    // Dropped in this order: programs end, and then the watcher takes their folders away.
    kept: Mutex<Vec<Box<dyn Any + Send>>>,
    folders: Folders,
    watcher: Arc<Watcher>,
}

impl Worker {
    /// Gathers the job's files and makes its programs.
    pub fn new(brief: Brief, catalog: &Catalog) -> Result<Worker> {
        let job = &brief.job;
        let storage = Storage::new(&job.settings);
        let watcher = Arc::new(Watcher::new(&job.resources.scratch()));
        let folders = Folders::new(job, &storage, Arc::clone(&watcher))?;
        let setup = |program, role| Setup { job, program, role, files: folders.template() };
        let reducer = |program: Option<_>, role| {
            let used = program.filter(|_| job.reducers > 0);
            used.map(|program| catalog.reducer(&setup(program, role))).transpose()
        };
        let slots = job.resources.slots();
        Ok(Worker {
            mapper: catalog.mapper(&setup(&job.mapper, Role::Mapper))?,
            combiner: reducer(job.combiner.as_ref(), Role::Combiner)?,
            reducer: reducer(Some(&job.reducer), Role::Reducer)?,
            space: Space::new(job.resources.own_memory(), slots, job.resources.scratch()),
            kept: Mutex::default(),
            watcher,
            slots,
            folders,
            storage,
            brief,
        })
    }

    /// How many attempts its memory was divided for.
    pub fn slots(&self) -> usize {
        self.slots
    }

    pub(crate) fn brief(&self) -> &Brief {
        &self.brief
    }

    pub(crate) fn storage(&self) -> &Storage {
        &self.storage
    }

    pub(crate) fn space(&self) -> &Arc<Space> {
        &self.space
    }

    /// Runs an attempt to its end on this thread. `control` follows and kills it from another.
    pub fn run(&self, task: &Task, exchange: &dyn Exchange, control: &Control) -> Outcome {
        let outcome = self.run_part(task, None, exchange, control);
        match self.brief.job.policy.of(task.attempt.task.phase).skip {
            Some(Skip::PerTask(limit) | Skip::PerJob(limit))
                if outcome.failure.is_some() && !matches!(task.work, Work::Merge(_)) =>
            {
                let outcome = self.skip(task, limit, exchange, control, outcome);
                Outcome { failure: control.culprit().or(outcome.failure), ..outcome }
            }
            _ => outcome,
        }
    }

    /// Runs a task once, on a selection of its input or on all of it, and sets nothing aside.
    pub fn run_part(
        &self,
        task: &Task,
        selection: Option<&Selection>,
        exchange: &dyn Exchange,
        control: &Control,
    ) -> Outcome {
        let context = Context::new(self, task.attempt, control);
        let result = without_panic(|| match &task.work {
            Work::Map(input) => self.map(&context, input, selection, exchange),
            Work::Merge(maps) => exchange.merge(task.attempt, maps, control),
            Work::Reduce(maps) => self.reduce(&context, maps, selection, exchange),
        });
        context.finish(control.culprit().map_or(result, Err))
    }

    fn map(
        &self,
        task: &Context,
        input: &MapInput,
        selection: Option<&Selection>,
        exchange: &dyn Exchange,
    ) -> Result<()> {
        let job = &self.brief.job;
        let mut output = match &self.combiner {
            _ if job.reducers == 0 => Emitter::to_part(task)?,
            Some(_) => Emitter::to_shuffle(task, job.undivided_layout()),
            None => Emitter::to_shuffle(task, job.layout()),
        };
        let mut records = Records::new(task, input).select(selection);
        self.mapper.map(task, &mut records, &mut output)?;
        task.add(Counter::MAP_INPUT_RECORDS, records.records);
        task.add(Counter::MAP_OUTPUT_RECORDS, output.records());
        task.add(Counter::BYTES_READ, records.bytes);
        if job.reducers == 0 {
            return output.finish().map(drop);
        }
        task.add(Counter::MAP_OUTPUT_BYTES, output.bytes());
        task.add(Counter::COMBINE_INPUT_RECORDS, 0);
        task.add(Counter::COMBINE_OUTPUT_RECORDS, 0);
        let mut runs = output.finish()?;
        if let Some(combiner) = self.combiner.as_deref().filter(|_| !runs.is_empty()) {
            runs = self.combine(task, combiner, &runs)?;
        }
        let spilled = runs.iter().filter(|run| run.is_spilled());
        task.add(Counter::MAP_OUTPUT_MATERIALIZED_BYTES, runs.iter().map(Run::size).sum());
        task.add(Counter::SPILLED_BYTES, spilled.map(Run::size).sum());
        task.check()?;
        task.note_published(exchange.publish(task.attempt(), runs, task.control())?);
        Ok(())
    }

    /// The combiner's output is sorted and partitioned afresh, so it may even change keys.
    fn combine(&self, task: &Context, combiner: &dyn Reducer, runs: &[Run]) -> Result<Vec<Run>> {
        let mut input = Sorted::new(task, self.merge_undivided(runs, task.control())?);
        let mut output = Emitter::to_shuffle(task, self.brief.job.layout());
        combiner.reduce(task, &mut input, &mut output)?;
        task.add(Counter::COMBINE_INPUT_RECORDS, input.tally().records);
        task.add(Counter::COMBINE_OUTPUT_RECORDS, output.records());
        output.finish()
    }

    fn reduce(
        &self,
        task: &Context,
        maps: &[AttemptId],
        selection: Option<&Selection>,
        exchange: &dyn Exchange,
    ) -> Result<()> {
        let reducer = self.reducer.as_ref().expect("a job with reduce tasks has a reducer");
        let selected;
        let mut segments = exchange.fetch(maps, task.attempt().task.index, task.control())?;
        let shuffled = segments.iter().map(Segment::size).sum();
        if let Some(selection) = selection {
            selected = self.select_keys(segments, selection, task.control())?;
            segments = selected.iter().filter_map(|run| run.segment(0)).collect();
        }
        let mut input = Sorted::new(task, self.merge(segments, task.control())?);
        let mut output = Emitter::to_part(task)?;
        reducer.reduce(task, &mut input, &mut output)?;
        task.add(Counter::REDUCE_INPUT_GROUPS, input.groups());
        task.add(Counter::REDUCE_SHUFFLE_BYTES, shuffled);
        task.add(Counter::REDUCE_INPUT_RECORDS, input.tally().records);
        task.add(Counter::REDUCE_OUTPUT_RECORDS, output.records());
        let are_merged = maps.first().is_some_and(|first| first.task.phase == Phase::Merge);
        task.add(
            Counter::SHUFFLED_MAPS,
            if are_merged { self.brief.map_count } else { maps.len() } as u64,
        );
        task.note_largest_group(input.tally());
        output.finish().map(drop)
    }

    /// Copies some keys' records into new runs, so that [`Sorted`] need know of no selection.
    fn select_keys(
        &self,
        segments: Vec<Segment>,
        selection: &Selection,
        control: &Control,
    ) -> Result<Vec<Run>> {
        let mut collector = Collector::new(&self.space, self.brief.job.undivided_layout());
        self.read_keys(segments, selection, control, |entry| {
            Ok((0..entry.count).try_for_each(|_| collector.push(entry.key, entry.value))?)
        })?;
        Ok(collector.finish()?)
    }

    fn read_keys(
        &self,
        segments: Vec<Segment>,
        selection: &Selection,
        control: &Control,
        mut visit: impl FnMut(Entry) -> Result<()>,
    ) -> Result<()> {
        let (mut merge, mut keys) = (self.merge(segments, control)?, 0);
        while let Some(entry) = merge.next_entry()? {
            control.check()?;
            keys += u64::from(entry.starts_group);
            if selection.contains(keys - 1) {
                visit(entry)?;
            } else if selection.ends_by(keys) {
                break;
            }
        }
        Ok(())
    }

    /// Maps the start of each range of `pieces`, and gives `read` the sorted output and its length.
    pub(crate) fn sample(
        &self,
        pieces: &[MapInput],
        read: impl FnOnce(&mut Merge, u64) -> Result<()>,
    ) -> Result<()> {
        let (mut runs, mut records, control) = (Vec::new(), 0, Control::default());
        for (index, piece) in (0..).zip(pieces) {
            let attempt = AttemptId { task: TaskId { phase: Phase::Map, index }, number: 0 };
            let task = Context::new(self, attempt, &control);
            let mut output = Emitter::to_shuffle(&task, self.brief.job.undivided_layout());
            let mut input = Records::new(&task, piece).first_batches_only();
            // A mapper that fails here will fail in the job too, where that is properly reported.
            if without_panic(|| self.mapper.map(&task, &mut input, &mut output)).is_ok() {
                records += output.records();
                runs.extend(output.finish()?);
            }
        }
        read(&mut self.merge_undivided(&runs, &control)?, records)
    }

    fn merge_undivided<'a>(&self, runs: &'a [Run], control: &Control) -> Result<Merge<'a>> {
        let segments = runs.iter().filter_map(|run| run.segment(0)).collect();
        self.merge(segments, control)
    }

    fn merge<'a>(&self, segments: Vec<Segment<'a>>, control: &Control) -> Result<Merge<'a>> {
        let layout = self.brief.job.undivided_layout();
        Ok(Merge::new(&self.space, &layout, segments, &|| control.check().is_ok())?)
    }
}

/// A panic in a Rust mapper fails its task like any other error.
fn without_panic(work: impl FnOnce() -> Result<()>) -> Result<()> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Failure::permanent(format!("it panicked: {text}")))
    })
}
