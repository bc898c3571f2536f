//! Runs a job in a test, through the same engine as in earnest.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use howdah_engine::{Counters, Program};
use howdah_formats::{Pairs, Schema, Writer};
use howdah_settings::Settings;
use howdah_storage::{Location, Storage};

use crate::out::schema;
use crate::run::Stage;
use crate::{Datum, Format, Job, Jobs, Pipeline, Result, Run};

const KIND: &str = "trial";

/// Runs a job on input from memory, and gives its output as text.
///
/// ```
/// # use howdah_api::*;
/// let output = Trial::of(|| Words.map(|word, out| out.emit(word, Sum(1))).fold()).text("b a b").run()?;
/// assert_eq!(output.text, "a\t1\nb\t2\n");
/// assert_eq!(output.counters.get(Counter::MAP_OUTPUT_RECORDS), Some(3));
/// # Ok::<_, Error>(())
/// ```
#[must_use = "nothing happens before `run`"]
pub struct Trial {
    build: Arc<dyn Fn() -> Result<Pipeline> + Send + Sync>,
    inputs: Vec<Given>,
    side_files: Vec<(String, Vec<u8>)>,
    settings: Settings,
}

enum Given {
    File(Vec<u8>),
    Records(Schema, Pairs),
}

/// What a [`Trial`] gave.
#[derive(Clone, Debug)]
pub struct TrialOutput {
    /// The part files, one after the other.
    pub text: String,
    /// Each file of the output, by name.
    pub files: BTreeMap<String, String>,
    /// The job's counters.
    pub counters: Counters,
}

impl Trial {
    /// A trial of `job`, with no input yet. As in earnest, its tasks get only what is serialised.
    pub fn new<J: Job + Send + Sync>(job: J) -> Trial {
        Trial::building(move || J::deserialize(serde_json::to_value(&job)?)?.pipeline())
    }

    /// A trial of the pipeline that `build` gives, for which there need be no job.
    pub fn of(build: impl Fn() -> Pipeline + Send + Sync + 'static) -> Trial {
        Trial::building(move || Ok(build()))
    }

    fn building(build: impl Fn() -> Result<Pipeline> + Send + Sync + 'static) -> Trial {
        let (inputs, side_files, settings) = Default::default();
        Trial { build: Arc::new(build), inputs, side_files, settings }
    }

    /// Adds an input: a file with these contents.
    pub fn text(mut self, contents: impl Into<Vec<u8>>) -> Self {
        self.inputs.push(Given::File(contents.into()));
        self
    }

    /// Adds an input: a [`Format::SequenceFile`] of these records.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| {
    ///     let ages = Pairs::<String, i32>::new(Format::SequenceFile);
    ///     ages.map(|(name, age), out| out.emit(age, name)).sort()
    /// });
    /// let output = trial.records([("ann", 31), ("bob", 9)]).run()?;
    /// assert_eq!(output.text, "9\tbob\n31\tann\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn records<K: Datum, V: Datum>(mut self, given: impl IntoIterator<Item = (K, V)>) -> Self {
        let mut pairs = Pairs::new();
        for (key, value) in given {
            let push = |key: &[u8]| value.encode(&mut Vec::new(), |value| pairs.push(key, value));
            key.encode(&mut Vec::new(), push);
        }
        self.inputs.push(Given::Records(schema::<K::Field, V::Field>(false), pairs));
        self
    }

    /// Adds a side file with this name and these contents.
    pub fn side_file(mut self, name: &str, contents: impl Into<Vec<u8>>) -> Self {
        self.side_files.push((name.to_owned(), contents.into()));
        self
    }

    /// Sets a setting, such as `mapreduce.job.reduces`.
    pub fn set(mut self, name: &str, value: impl ToString) -> Self {
        self.settings.set(name, value.to_string());
        self
    }

    /// Runs the job in a temporary folder.
    pub fn run(self) -> Result<TrialOutput> {
        let folder = tempfile::tempdir()?;
        let path = |name: &str| folder.path().join(name).to_string_lossy().into_owned();
        let stage =
            Stage { name: KIND, program: Program::new(KIND, ()), pipeline: (self.build)()? };
        let jobs = Jobs::new().with_kind(KIND, move |_| (self.build)());
        let runner = jobs.start().with_settings(self.settings);
        // A test has no place in the user's history.
        let runner = runner.with_engine(|job, catalog| howdah_engine::run(job, catalog, &mut []));
        let mut run = Run::new(&runner).with_stage(Ok(stage)).output(path("output"));
        for (index, input) in self.inputs.iter().enumerate() {
            let file = path(&format!("input-{index}"));
            input.write(file.as_ref())?;
            run = run.input(file);
        }
        for (index, (name, contents)) in self.side_files.iter().enumerate() {
            let file = path(&format!("side-{index}"));
            fs::write(&file, contents)?;
            run = run.side_file(format!("{file}#{name}"));
        }
        let counters = run.run()?;

        let mut files = BTreeMap::new();
        for entry in fs::read_dir(path("output"))? {
            let entry = entry?;
            let text = String::from_utf8_lossy(&fs::read(entry.path())?).into_owned();
            files.insert(entry.file_name().to_string_lossy().into_owned(), text);
        }
        let parts = files.iter().filter(|(name, _)| name.starts_with("part-"));
        Ok(TrialOutput { text: parts.map(|(_, text)| text.as_str()).collect(), files, counters })
    }
}

impl Given {
    fn write(&self, file: &Path) -> Result<()> {
        let (schema, pairs) = match self {
            Given::File(contents) => return Ok(fs::write(file, contents)?),
            Given::Records(schema, pairs) => (schema, pairs),
        };
        let settings = Settings::default();
        let (storage, format) = (Storage::new(&settings), Format::SequenceFile.output(&settings)?);
        let mut writer = Writer::create(&storage, &Location::local(file), &format, None, schema)?;
        pairs.iter().try_for_each(|(key, value)| writer.write(key, value))?;
        writer.finish()?;
        Ok(())
    }
}
