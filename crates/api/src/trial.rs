//! Runs a job in a test, through the same engine as in earnest.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use howdah_engine::Counters;
use howdah_formats::{Pairs, Schema, Writer};
use howdah_settings::Settings;
use howdah_storage::{Location, Storage};

use crate::out::schema;
use crate::{Datum, Format, Job, Jobs, Result};

/// Runs a job on input from memory, and gives its output as text.
#[must_use = "nothing happens before `run`"]
pub struct Trial<J> {
    job: J,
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

impl<J: Job> Trial<J> {
    /// A trial of `job`, with no input yet.
    pub fn new(job: J) -> Self {
        Trial { job, inputs: Vec::new(), side_files: Vec::new(), settings: Settings::default() }
    }

    /// Adds an input: a file with these contents.
    pub fn text(mut self, contents: impl Into<Vec<u8>>) -> Self {
        self.inputs.push(Given::File(contents.into()));
        self
    }

    /// Adds an input: a [`Format::SequenceFile`] of these records.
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
        let runner = Jobs::new().with::<J>().start().with_settings(self.settings);
        // A test has no place in the user's history.
        let runner = runner.with_engine(|job, catalog| howdah_engine::run(job, catalog, &mut []));
        let mut run = runner.job(&self.job).output(path("output"));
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
