//! Whole jobs whose map output goes through shuffle files, with real workers and real commits.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use howdah_engine::{
    AttemptId, Catalog, Context, Control, Counter, Counters, CustomSplit, Emitter, Executor, Input,
    Job, JobId, Launcher, Machine, MachineId, Mapper, Output, Phase, Program, Records, Result,
    ShuffleFiles, Signal, Task, TaskId, Worker, run, run_on,
};
use howdah_formats::{OutputFormat, Schema};
use howdah_storage::Location;
use tempfile::TempDir;

const MAPS: usize = 9;
const RECORDS: usize = 200;

/// Emits numbered values, under keys that may differ from one attempt to the next.
struct Numbers {
    is_erratic: bool,
}

impl Mapper for Numbers {
    fn map(&self, task: &Context, input: &mut Records, output: &mut Emitter) -> Result<()> {
        let (map, salt) = (input.input().position, task.attempt().number * self.is_erratic as u32);
        let mut random = fastrand::Rng::with_seed(u64::from(map * 100 + salt));
        (0..RECORDS).try_for_each(|n| {
            output.emit(random.u8(..20).to_string().as_bytes(), format!("{map}.{n}").as_bytes())
        })
    }
}

/// Runs one attempt at a time, and empties some files just before the last reducer starts.
struct Saboteur {
    worker: Worker,
    files: ShuffleFiles,
    victims: Vec<PathBuf>,
    signals: Sender<Signal>,
}

impl Executor for Saboteur {
    fn launch(&mut self, task: Task, _: MachineId) {
        if task.attempt.task == (TaskId { phase: Phase::Reduce, index: 2 }) {
            self.victims.drain(..).for_each(|file| fs::write(file, "").unwrap());
        }
        let outcome = self.worker.run(&task, &self.files, &Control::default());
        self.signals.send(Signal::Ended(task.attempt, outcome)).unwrap();
    }

    fn kill(&mut self, _: AttemptId) {}

    fn alive(&mut self) -> Vec<(AttemptId, f32)> {
        Vec::new()
    }
}

/// Runs on the [`Saboteur`] if it has victims. Returns the output and the counters.
fn sort(is_erratic: bool, victims: &[Phase]) -> (String, Counters) {
    let folder = TempDir::new().unwrap();
    let (output, shuffle) = (folder.path().join("out"), folder.path().join("shuffle"));
    let mut catalog = Catalog::default();
    catalog.add_mapper("numbers", move |_| Ok(Box::new(Numbers { is_erratic })));
    let mut job = Job::new("test", Program::new("numbers", ()), Program::identity());
    job.inputs = vec![Input::Custom(vec![CustomSplit::default(); MAPS])];
    let format = OutputFormat::Text { separator: b"\t".into(), always_separate: true };
    job.output = Some(Output::new(Location::local(&output), format, Schema::TEXT));
    (job.reducers, job.policy.map.attempts, job.policy.reduce.attempts) = (3, 1, 1);
    job.resources.scratch = Some(folder.path().into());
    job.settings.set("howdah.fsync", "false");
    if victims.contains(&Phase::Merge) {
        job.policy.merge_above_reads = 0;
    }
    let launcher: &Launcher = &|plan, signals| {
        let worker = Worker::new(plan.brief.clone(), &catalog)?;
        let files = ShuffleFiles::new(&worker, Location::local(&shuffle));
        let victims = victims.iter().map(|&phase| first_file(&shuffle, plan.brief.id, phase));
        let machine = Machine { id: MachineId(0), host: "node".to_owned(), slots: 1 };
        signals.send(Signal::Joined(machine)).unwrap();
        Ok(Box::new(Saboteur { worker, files, victims: victims.collect(), signals }))
    };
    let summary = match victims {
        [] => run(job, &catalog, &mut []),
        _ => run_on(launcher, job, &catalog, &mut []),
    };
    let counters = summary.unwrap().counters;
    let part = |number| fs::read_to_string(output.join(format!("part-0000{number}"))).unwrap();
    ((0..3).map(part).collect(), counters)
}

fn first_file(folder: &Path, job: JobId, phase: Phase) -> PathBuf {
    folder.join(AttemptId { task: TaskId { phase, index: 0 }, number: 0 }.name(job))
}

#[test]
fn lost_files_cost_a_retry_and_change_nothing() {
    let (expected, local) = sort(false, &[]);
    for victims in [&[Phase::Map][..], &[Phase::Merge, Phase::Map]] {
        let (output, counters) = sort(false, victims);
        assert_eq!(output, expected);
        assert_eq!(counters.get(Counter::LAUNCHED_MAPS), Some(MAPS as i64 + 1));
        assert_eq!(counters.get(Counter::LAUNCHED_REDUCES), Some(4));
        for same in
            [Counter::MAP_OUTPUT_RECORDS, Counter::REDUCE_INPUT_RECORDS, Counter::SHUFFLED_MAPS]
        {
            assert_eq!(counters.get(same), local.get(same));
        }
    }
}

#[test]
fn a_map_that_comes_out_differently_loses_and_doubles_no_record() {
    let values = |output: String| {
        let mut values: Vec<_> =
            output.lines().map(|it| it.split_once('\t').unwrap().1.to_owned()).collect();
        values.sort();
        values
    };
    let expected = values(sort(true, &[]).0);
    for victims in [&[Phase::Map][..], &[Phase::Merge, Phase::Map]] {
        let (output, counters) = sort(true, victims);
        assert_eq!(values(output), expected);
        assert_eq!(counters.get(Counter::REDUCE_OUTPUT_RECORDS), Some((MAPS * RECORDS) as i64));
    }
}
