//! A job's mapper, combiner and reducer as three functions on records in memory.
//!
//! Each is a task of a changed copy of the job. Where the user's mapper is not wanted, one that
//! emits given records takes its place.

use std::fs;
use std::sync::Arc;

use howdah_engine::{
    AttemptId, Catalog, Context, Control, CustomSplit, Emitter, Exchange, Failure, Input, Job,
    JobId, MapInput, MapOutputs, MapSplit, Mapper, Output, Phase, Program, Records, Routing,
    Selection, Skip, Task, TaskId, Work, plan_maps,
};
use howdah_formats::{OutputFormat, Pairs};
use howdah_shuffle::keys::Partitioner;
use howdah_shuffle::{Merge, Space};
use howdah_storage::Storage;
use howdah_streaming::Command;
use parking_lot::Mutex;

use super::Answer;
use crate::rehearsal::Rehearsal;
use crate::{Error, Result};

/// The sample: the start of a few files from all over the input.
const SAMPLE_FILES: usize = 8;
const SAMPLE_RECORDS: usize = 40_000;
const SAMPLE_BYTES: usize = 16 << 20;
/// Where a file's sample is cut, in hundredths. Pieces of one size would hide a mean of means.
const CUTS: [u64; 5] = [0, 13, 42, 91, 100];

const GIVEN: &str = "given records";
const MAP: AttemptId = AttemptId { task: TaskId { phase: Phase::Map, index: 0 }, number: 0 };

#[derive(Clone, Copy)]
pub(super) enum Cuts {
    None,
    Uneven,
}

pub(super) struct Stages<'a> {
    /// The job with one reducer, no combiner and plain text output.
    job: Job,
    catalog: &'a Catalog,
    sample: Vec<Sampled>,
    given: Given,
    mapper: Rehearsal,
    combiner: Option<Rehearsal>,
}

/// The start of one file.
struct Sampled {
    task: Task,
    records: u64,
    /// All but those that the job would set aside.
    usable: Selection,
}

/// The mapper that emits what it is given.
#[derive(Clone, Default)]
struct Given(Arc<Mutex<Pairs>>);

impl Mapper for Given {
    fn map(&self, _: &Context, _: &mut Records, output: &mut Emitter) -> Result<(), Failure> {
        self.0.lock().iter().try_for_each(|(key, value)| output.emit(key, value))
    }
}

impl Given {
    /// `job`, with this as its mapper.
    fn rehearsal(&self, mut job: Job, catalog: &Catalog) -> Result<Rehearsal> {
        let (mut catalog, given) = (catalog.clone(), self.clone());
        catalog.add_mapper(GIVEN, move |_| Ok(Box::new(given.clone())));
        (job.mapper, job.inputs) = (Program::new(GIVEN, ()), vec![Input::Custom(Vec::new())]);
        Rehearsal::new(JobId::now(), &job, 1, &catalog)
    }

    /// Runs the map of such a job.
    fn map(&self, rehearsal: &Rehearsal, records: &Pairs) -> Result<MapOutputs> {
        self.0.lock().clone_from(records);
        let input =
            MapInput { input: 0, position: 0, split: MapSplit::Custom(CustomSplit::default()) };
        let outputs = MapOutputs::new(1);
        rehearsal.run(&Task { attempt: MAP, work: Work::Map(input) }, None, &outputs)?;
        Ok(outputs)
    }
}

impl<'a> Stages<'a> {
    pub fn new(original: &Job, catalog: &'a Catalog) -> Result<Stages<'a>> {
        let job = simplified(original)?;
        let maps = plan_maps(&job, &Storage::new(&job.settings))?;
        let mapper = Rehearsal::new(JobId::now(), &job, maps.len(), catalog)?;
        let step = maps.len().div_ceil(SAMPLE_FILES).max(1);
        let mut files: Vec<_> = maps.into_iter().step_by(step).collect();
        files.sort_by_key(|file| file.position);

        let (share, mut sample) = (files.len().max(1), Vec::new());
        for file in files {
            let task = Task { attempt: MAP, work: Work::Map(file) };
            let start = Selection::only(0..(SAMPLE_RECORDS / share) as u64);
            let (mut records, mut bytes) = (0, 0);
            mapper.worker.show(
                &task,
                &start,
                &MapOutputs::new(0),
                &Control::default(),
                |record| {
                    records += u64::from(bytes < SAMPLE_BYTES / share);
                    bytes += record.key.len() + record.value.len();
                    Ok(())
                },
            )?;
            let mut fatal = Vec::new();
            if let Some(Skip::PerTask(limit) | Skip::PerJob(limit)) = job.policy.map.skip {
                let (outputs, control) = (MapOutputs::new(0), Control::default());
                fatal = mapper.worker.find_fatal(&task, records, limit, &outputs, &control)?.0;
            }
            sample.push(Sampled { task, records, usable: Selection::without(&fatal) });
        }
        let given = Given::default();
        let combiner = original.combiner.clone().filter(|_| original.reducers > 0);
        let combining = combiner.is_some().then(|| Job { combiner, ..job.clone() });
        let combiner = combining.map(|job| given.rehearsal(job, catalog)).transpose()?;
        Ok(Stages { job, catalog, sample, given, mapper, combiner })
    }

    pub fn records(&self) -> u64 {
        self.sample.iter().map(|file| file.records).sum()
    }

    pub fn can_cut(&self) -> bool {
        self.sample.iter().any(|file| file.records > 1)
    }

    pub fn has_combiner(&self) -> bool {
        self.combiner.is_some()
    }

    pub fn key_text(&self, key: &[u8]) -> Vec<u8> {
        let mut text = Vec::new();
        self.job.map_schema.key.render(key, &mut text);
        text
    }

    /// The sorted output of each map.
    pub fn map(&self, cuts: Cuts) -> Result<Vec<Pairs>> {
        let mut maps = Vec::new();
        for Sampled { task, records, usable } in &self.sample {
            let mut ends = vec![0, *records];
            if matches!(cuts, Cuts::Uneven) && *records > 1 {
                ends = CUTS.iter().map(|cut| (records * cut).div_ceil(100)).collect();
                ends.dedup();
            }
            for piece in ends.windows(2) {
                let outputs = MapOutputs::new(1);
                self.mapper.run(task, Some(&usable.limited_to(piece[0]..piece[1])), &outputs)?;
                maps.push(self.collect(&outputs)?);
            }
        }
        Ok(maps)
    }

    /// What the combiner makes of each map's output.
    pub fn combine(&self, maps: &[Pairs]) -> Result<Vec<Pairs>> {
        let Some(combiner) = &self.combiner else { return Ok(maps.to_vec()) };
        maps.iter().map(|records| self.collect(&self.given.map(combiner, records)?)).collect()
    }

    /// What this many reducers make of `records`.
    pub fn reduce(&self, records: &Pairs, reducers: u32) -> Result<Answer> {
        let rehearsal = self.given.rehearsal(Job { reducers, ..self.job.clone() }, self.catalog)?;
        let (outputs, mut answer) = (self.given.map(&rehearsal, records)?, Answer::default());
        for index in 0..reducers {
            let attempt = AttemptId { task: TaskId { phase: Phase::Reduce, index }, number: 0 };
            rehearsal.run(&Task { attempt, work: Work::Reduce([MAP].into()) }, None, &outputs)?;
            let part = rehearsal.output_of(attempt).join(format!("part-{index:05}"));
            answer.add(&fs::read(&part).map_err(Error::at(&part))?);
        }
        Ok(answer)
    }

    fn collect(&self, outputs: &MapOutputs) -> Result<Pairs> {
        let read = || {
            let space = Space::new(self.job.resources.memory(), 1, self.job.resources.scratch());
            let layout = self.job.undivided_layout();
            let control = Control::default();
            let mut merge =
                Merge::new(&space, &layout, outputs.fetch(&[MAP], 0, &control)?, &|| true)?;
            let mut records = Pairs::new();
            while let Some(entry) = merge.next_entry()? {
                (0..entry.count).for_each(|_| records.push(entry.key, entry.value));
            }
            Ok::<_, Failure>(records)
        };
        Ok(read()?)
    }
}

/// `job` with a map for each file, no combiner, one reducer and output as plain text.
fn simplified(job: &Job) -> Result<Job> {
    let mut job = Job { combiner: None, ..job.clone() };
    let output = job.output.take().ok_or(Error::OwnInput)?;
    if job.reducers == 0 {
        job.map_schema = output.schema.clone();
        if Command::of(&job.reducer).is_none_or(|command| command.line != "cat") {
            job.reducer = Program::identity();
        }
    }
    job.reducers = 1;
    if matches!(job.routing, Routing::TotalOrder | Routing::By(Partitioner::Ranges(_))) {
        job.routing = Routing::By(Partitioner::Hash);
    }
    let format = match output.format {
        text @ OutputFormat::Text { .. } => text,
        _ => OutputFormat::Text { separator: b"\t".to_vec(), always_separate: true },
    };
    job.output = Some(Output::new(output.folder, format, output.schema));
    for input in &mut job.inputs {
        if let Input::Files(files) = input {
            (files.rules.min_size, files.rules.max_size) = (u64::MAX, 1);
        }
    }
    Ok(job)
}
