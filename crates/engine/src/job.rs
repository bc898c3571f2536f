//! The description of a job: a plain value that can be stored, or sent to another machine.

use std::path::PathBuf;
use std::time::Duration;

use howdah_formats::{Codec, InputFormat, OutputFormat, Schema, SplitRules};
use howdah_settings::Settings;
use howdah_shuffle::Layout;
use howdah_shuffle::keys::{KeyOrder, Partitioner};
use howdah_storage::{Bare, Location};
use serde::{Deserialize, Serialize};

use crate::{CustomSplit, JobId, Phase, Program};

/// Everything that decides what a job does. Both front doors end in one of these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    /// Its id, if the submitter has had to choose that. Running the job takes it out.
    pub id: Option<JobId>,
    /// What people call it.
    pub name: String,
    /// All that the user set. The engine reads none of it: it is for storage and for the programs.
    pub settings: Settings,
    /// What the maps read. The values of a key reach the reducer in this order.
    pub inputs: Vec<Input>,
    /// Runs once for each split.
    pub mapper: Program,
    /// Runs once for each map that has output, on that output in key order.
    pub combiner: Option<Program>,
    /// Runs once for each partition.
    pub reducer: Program,
    /// How many partitions there are. With none, the maps write the output.
    pub reducers: u32,
    /// The types that the mapper and the combiner emit.
    pub map_schema: Schema,
    /// The order of the keys.
    pub order: KeyOrder,
    /// Which reducer gets a key.
    pub routing: Routing,
    /// Where the result goes, if the engine is to write one.
    pub output: Option<Output>,
    /// The folder that programs start in. With `None` each task gets its own, holding `files`.
    pub work_dir: Option<PathBuf>,
    /// What the tasks need beside their input.
    pub files: Vec<ShippedFile>,
    /// What to do about tasks that fail or hang.
    pub policy: Policy,
    /// What the job may use of each machine.
    pub resources: Resources,
}

impl Job {
    /// A job of text records with one reducer, and no input or output yet.
    pub fn new(name: impl Into<String>, mapper: Program, reducer: Program) -> Job {
        Job {
            id: None,
            name: name.into(),
            settings: Settings::default(),
            inputs: Vec::new(),
            mapper,
            combiner: None,
            reducer,
            reducers: 1,
            map_schema: Schema::TEXT,
            order: KeyOrder::Natural,
            routing: Routing::By(Partitioner::Hash),
            output: None,
            work_dir: None,
            files: Vec::new(),
            policy: Policy::default(),
            resources: Resources::default(),
        }
    }

    /// The layout of the shuffle between maps and reducers.
    pub fn layout(&self) -> Layout {
        let partitioner = match &self.routing {
            Routing::By(partitioner) => Some(partitioner.clone()),
            Routing::TotalOrder | Routing::PartitionFile(_) => {
                Some(Partitioner::Ranges(Vec::new()))
            }
            Routing::Program => None,
        };
        Layout { partitioner, partitions: self.reducers, ..self.undivided_layout() }
    }

    /// The same order in one partition, as a combiner reads it.
    pub fn undivided_layout(&self) -> Layout {
        Layout {
            key_type: self.map_schema.key.clone(),
            order: self.order.clone(),
            partitioner: Some(Partitioner::Hash),
            partitions: 1,
        }
    }
}

/// Where map tasks come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// Files, which the engine lists, splits and reads.
    Files(Files),
    /// One map for each of these, which the mapper makes sense of by itself.
    Custom(Vec<CustomSplit>),
}

/// Files of one format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Files {
    /// Files, folders and globs.
    pub paths: Vec<String>,
    /// Where a path with no scheme belongs.
    pub bare: Bare,
    /// Whether folders within folders are read.
    pub recursive: bool,
    /// How bytes become records.
    pub format: InputFormat,
    /// How they are divided between maps.
    pub rules: SplitRules,
}

/// How keys are divided between reducers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Routing {
    /// By a rule that the shuffle knows.
    By(Partitioner),
    /// By ranges chosen from a sample of the map output, so that the parts follow in key order.
    TotalOrder,
    /// By ranges that start at the keys of a SequenceFile: a shipped file's name, or a path.
    PartitionFile(String),
    /// The mapper or combiner says, with [`Emitter::emit_to`](crate::Emitter::emit_to).
    Program,
}

/// A folder of part files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Output {
    /// The folder, which appears when the job has succeeded.
    pub folder: Location,
    /// How records become bytes.
    pub format: OutputFormat,
    /// How those are compressed.
    pub codec: Option<Codec>,
    /// The types that the last stage emits.
    pub schema: Schema,
    /// What stands before the task's number in a part's name: `part-` or `part-r-`, say.
    pub prefix: String,
    /// Whether a task that emits nothing leaves no part.
    pub lazy: bool,
    /// Whether the folder gets a `_SUCCESS` file.
    pub success_marker: bool,
    /// Whether an earlier job's output may be replaced.
    pub overwrite: bool,
}

impl Output {
    /// Uncompressed parts named `part-00000` and so on, in a folder that must not exist.
    pub fn new(folder: Location, format: OutputFormat, schema: Schema) -> Output {
        Output {
            folder,
            format,
            codec: None,
            schema,
            prefix: "part-".to_owned(),
            lazy: false,
            success_marker: true,
            overwrite: false,
        }
    }
}

/// A file, folder or archive that every task finds in its folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShippedFile {
    /// Where it is.
    pub source: Location,
    /// Its name in the task's folder.
    pub name: String,
    /// Whether a zip, jar or tar file becomes a folder of that name.
    pub unpack: bool,
}

/// Retries and time limits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    /// For the maps.
    pub map: PhasePolicy,
    /// For the reducers.
    pub reduce: PhasePolicy,
    /// How long an attempt may go without reading, writing or reporting.
    pub timeout: Option<Duration>,
    /// How many small reads of shuffle files, maps times reducers, go without a merge step.
    #[serde(default)]
    pub merge_above_reads: u64,
}

impl Policy {
    /// The part that applies to `phase`. Merges do some of the reducers' work, on their terms.
    pub fn of(&self, phase: Phase) -> &PhasePolicy {
        match phase {
            Phase::Map => &self.map,
            Phase::Merge | Phase::Reduce => &self.reduce,
        }
    }
}

impl Default for Policy {
    fn default() -> Policy {
        let phase = PhasePolicy {
            attempts: 4,
            tolerated_percent: 0,
            running_limit: None,
            skip: None,
            speculative: true,
        };
        Policy {
            map: phase.clone(),
            reduce: phase,
            timeout: Some(Duration::from_secs(600)),
            merge_above_reads: 1_000_000,
        }
    }
}

/// The limits on the maps, or on the reducers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PhasePolicy {
    /// How many failed attempts fail a task.
    pub attempts: u32,
    /// The share of the tasks that may fail without failing the job.
    pub tolerated_percent: u32,
    /// How many tasks may run at once.
    pub running_limit: Option<usize>,
    /// How many fatal records, or keys for the reducers, may be set aside under `_skipped/`.
    pub skip: Option<Skip>,
    /// Whether, on a cluster, a slow task gets a second attempt beside the first.
    #[serde(default)]
    pub speculative: bool,
}

/// A limit on what is set aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Skip {
    /// This many in each task.
    PerTask(u64),
    /// This many in all tasks together.
    PerJob(u64),
}

/// What a job may use of a machine. `None` stands for what suits that machine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Resources {
    /// Bytes of memory for Howdah itself.
    pub memory: Option<u64>,
    /// Tasks at a time.
    pub slots: Option<usize>,
    /// Where spills and the tasks' folders go.
    pub scratch: Option<PathBuf>,
    /// Whether tasks run in JVMs, whose memory comes out of the same budget.
    pub jvms: bool,
    /// Whether shuffle files go uncompressed, as suits storage that is faster than LZ4.
    #[serde(default)]
    pub plain_shuffle: bool,
}

impl Resources {
    /// The memory budget: a quarter of the machine or its cgroup, as the programs need theirs.
    pub fn memory(&self) -> usize {
        self.memory.unwrap_or_else(|| howdah_storage::os::memory_limit() / 4) as usize
    }

    /// The part of the budget that JVMs leave for the shuffle.
    pub fn own_memory(&self) -> usize {
        if self.jvms { self.memory() / 4 } else { self.memory() }
    }

    /// Tasks at a time: one for each core, as far as memory and open files go round.
    pub fn slots(&self) -> usize {
        // Input, output, spills, and both ends of a starting program's pipes. The job takes as many.
        const FILES_PER_TASK: u64 = 16;
        let least_memory = if self.jvms { 512 << 20 } else { 16 << 20 };
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let wanted = self.slots.unwrap_or_else(|| cores().min(self.memory() / least_memory));
        let open_files = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
        let room = open_files.map_or(u64::MAX, |limit| (limit / FILES_PER_TASK).saturating_sub(1));
        wanted.min(room.try_into().unwrap_or(usize::MAX)).max(1)
    }

    /// The folder for temporary files.
    pub fn scratch(&self) -> PathBuf {
        self.scratch.clone().unwrap_or_else(std::env::temp_dir)
    }
}
