//! One run of a job, or of a chain of jobs: from paths and options to the engine's description.

use howdah_engine::{Counters, CustomSplit, Files, Input, JobId, Output, Program};
use howdah_formats::{Api, InputFormat, OutputFormat, SplitRules, list_inputs};
use howdah_settings::Settings;
use howdah_storage::{Bare, Location, Storage};

use crate::source::Origin;
use crate::{Error, Format, Job, Pipeline, Result, Runner, Tasks};

/// A job that is about to run.
///
/// ```
#[doc = include_str!("scene.txt")]
/// runner.job(&WordCount).input("books").output("counts").run()?;
/// assert_eq!(read_to_string("counts/part-r-00000")?, "be\t2\nnot\t1\nor\t1\nto\t2\n");
/// # Ok::<_, Error>(())
/// ```
#[must_use = "nothing happens before `run`"]
pub struct Run<'r> {
    runner: &'r Runner,
    settings: Settings,
    stages: Vec<Result<Stage>>,
    reading: Reading,
    output: Option<String>,
    output_format: Option<Format>,
    overwrite: bool,
    side_files: Vec<String>,
}

/// One job of a chain.
pub(crate) struct Stage {
    pub name: &'static str,
    pub program: Program,
    pub pipeline: Pipeline,
}

/// What a stage reads.
struct Reading {
    /// The paths of each input.
    inputs: Vec<Vec<String>>,
    bare: Bare,
    format: Option<Format>,
}

impl<'r> Run<'r> {
    pub(crate) fn new(runner: &'r Runner) -> Self {
        Run {
            runner,
            settings: runner.settings().clone(),
            stages: Vec::new(),
            reading: Reading { inputs: Vec::new(), bare: runner.bare, format: None },
            output: None,
            output_format: None,
            overwrite: false,
            side_files: Vec::new(),
        }
    }

    /// Adds an input: a file, folder or glob. Compressed files are known by their extension.
    ///
    /// ```
    #[doc = include_str!("scene.txt")]
    /// runner.job(&WordCount).input("books/one.txt").input("books/t*.txt").output("counts").run()?;
    /// assert_eq!(read_to_string("counts/part-r-00000")?, "be\t2\nnot\t1\nor\t1\nto\t2\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn input(self, path: impl Into<String>) -> Self {
        self.inputs([path])
    }

    /// Adds one input that consists of several paths.
    ///
    /// ```
    #[doc = include_str!("scene.txt")]
    /// runner.job(&WordCount).inputs(["books/one.txt", "books/two.txt"]).output("counts").run()?;
    /// assert_eq!(read_to_string("counts/part-r-00000")?, "be\t2\nnot\t1\nor\t1\nto\t2\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn inputs(mut self, paths: impl IntoIterator<Item: Into<String>>) -> Self {
        self.reading.inputs.push(paths.into_iter().map(Into::into).collect());
        self
    }

    /// Reads the inputs in this format, in place of the source's own.
    ///
    /// ```
    #[doc = include_str!("scene.txt")]
    /// std::fs::write("notes", "id7\tvalues alone")?;
    /// let counters = runner.job(&WordCount).input("notes").input_format(Format::KeyValueText).run()?;
    /// assert_eq!(counters.get(Counter::MAP_OUTPUT_RECORDS), Some(2));
    /// # Ok::<_, Error>(())
    /// ```
    pub fn input_format(mut self, format: Format) -> Self {
        self.reading.format = Some(format);
        self
    }

    /// Names the folder for the result, which appears when the job has succeeded. A job without one
    /// gives only its counters.
    ///
    /// ```
    #[doc = include_str!("scene.txt")]
    /// runner.job(&WordCount).input("books").output("counts").run()?;
    /// assert!(runner.job(&WordCount).input("books").output("counts").run().is_err());
    /// # Ok::<_, Error>(())
    /// ```
    pub fn output(self, folder: impl Into<String>) -> Self {
        Run { output: Some(folder.into()), ..self }
    }

    /// Writes the result in this format, in place of text.
    pub fn output_format(self, format: Format) -> Self {
        Run { output_format: Some(format), ..self }
    }

    /// Lets the result replace an earlier job's, once this job has succeeded.
    ///
    /// ```
    #[doc = include_str!("scene.txt")]
    /// runner.job(&WordCount).input("books/one.txt").output("counts").run()?;
    /// runner.job(&WordCount).input("books").output("counts").overwrite().run()?;
    /// assert_eq!(read_to_string("counts/part-r-00000")?, "be\t2\nnot\t1\nor\t1\nto\t2\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn overwrite(self) -> Self {
        Run { overwrite: true, ..self }
    }

    /// Shares the keys between this many reducers, each of which writes a part file. The default is 1.
    ///
    /// ```
    #[doc = include_str!("scene.txt")]
    /// runner.job(&WordCount).input("books").output("counts").reducers(3).run()?;
    /// assert!(std::fs::exists("counts/part-r-00002")?);
    /// # Ok::<_, Error>(())
    /// ```
    pub fn reducers(self, count: u32) -> Self {
        self.set("mapreduce.job.reduces", count)
    }

    /// Sets one of Hadoop's settings, or one of the job's own.
    ///
    /// ```
    #[doc = include_str!("scene.txt")]
    /// let run = runner.job(&WordCount).input("books").output("counts");
    /// run.set("mapreduce.output.fileoutputformat.compress", true).run()?;
    /// assert!(std::fs::exists("counts/part-r-00000.deflate")?);
    /// # Ok::<_, Error>(())
    /// ```
    pub fn set(mut self, name: &str, value: impl ToString) -> Self {
        self.settings.set(name, value.to_string());
        self
    }

    /// Ships a file or folder to every task, which finds it with [`Task::side_file`](crate::Task::side_file).
    /// `PATH#NAME` gives it another name.
    ///
    /// ```
    #[doc = include_str!("scene.txt")]
    /// let error = runner.job(&WordCount).input("books").side_file("absent.txt").run().unwrap_err();
    /// assert!(error.to_string().ends_with("absent.txt does not exist"));
    /// # Ok::<_, Error>(())
    /// ```
    pub fn side_file(mut self, path: impl Into<String>) -> Self {
        self.side_files.push(path.into());
        self
    }

    /// Chains another job, which reads the output of the one before as a [`Format::SequenceFile`].
    ///
    /// The inputs are the first job's and the output is the last one's; all else applies to each.
    /// What passes between them lies in a hidden folder beside the output, until the chain ends.
    ///
    /// ```
    #[doc = include_str!("scene.txt")]
    /// runner.job(&WordCount).input("books").then(&Rank).output("ranks").run()?;
    /// assert_eq!(read_to_string("ranks/part-r-00000")?, "2\tbe\n2\tto\n1\tnot\n1\tor\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn then<J: Job>(self, job: &J) -> Self {
        let stage = |program| Ok(Stage { name: J::NAME, program, pipeline: job.pipeline()? });
        let stage = self.runner.jobs.program(job).and_then(stage);
        self.with_stage(stage)
    }

    pub(crate) fn with_stage(mut self, stage: Result<Stage>) -> Self {
        self.stages.push(stage);
        self
    }

    /// Runs it to its end, and returns its counters: for a chain, the sums over its jobs.
    ///
    /// ```
    #[doc = include_str!("scene.txt")]
    /// let counters = runner.job(&WordCount).input("books").run()?;
    /// assert_eq!(counters.get(Counter::REDUCE_INPUT_GROUPS), Some(4));
    /// # Ok::<_, Error>(())
    /// ```
    pub fn run(mut self) -> Result<Counters> {
        let stages = std::mem::take(&mut self.stages).into_iter().collect::<Result<Vec<_>>>()?;
        let storage = Storage::new(&self.settings);
        let resolve = |folder: &String| storage.resolve(folder, self.runner.bare);
        let folder = self.output.as_ref().map(resolve).transpose()?;
        let mut counters = Counters::default();
        let mut between = Vec::new();
        for (index, stage) in stages.iter().enumerate() {
            let mut job = self.describe(stage, &storage)?;
            if index + 1 == stages.len() {
                let output =
                    |folder| self.describe_output(stage, &job, folder, &self.output_format);
                job.output = folder.clone().map(output).transpose()?;
            } else {
                let next = Intermediate::beside(folder.as_ref(), self.overwrite, &storage)?;
                if let Some(folder) = folder.as_ref().filter(|_| self.overwrite) {
                    self.reading.check_outside(folder, &storage)?;
                }
                let format = Some(Format::SequenceFile);
                job.output =
                    Some(self.describe_output(stage, &job, next.folder.clone(), &format)?);
                let inputs = vec![vec![next.folder.to_string()]];
                self.reading = Reading { inputs, bare: Bare::Local, format };
                between.push(next);
            }
            counters.merge(&(self.runner.submit)(job, self.runner.jobs.catalog())?.counters);
        }
        Ok(counters)
    }

    /// The job without its output.
    fn describe(&self, stage: &Stage, storage: &Storage) -> Result<howdah_engine::Job> {
        let Stage { name, program, pipeline } = stage;
        let mut job = pipeline.describe(name, program, self.settings.clone())?;
        for spec in &self.side_files {
            job.ship(storage, spec, self.runner.bare, false)?;
        }
        let rules = SplitRules {
            api: Api::New,
            // Without reducers the maps are the part files, of which Hadoop has one for each file.
            batch_files: job.reducers > 0,
            batches: pipeline.any_splits.then(|| job.resources.slots() as u64),
            ..SplitRules::from_settings(&self.settings)?
        };
        let origins = pipeline.origins(&self.settings)?;
        job.inputs = self.reading.describe(name, &origins, &self.settings, &rules)?;
        Ok(job)
    }

    fn describe_output(
        &self,
        stage: &Stage,
        job: &howdah_engine::Job,
        folder: Location,
        format: &Option<Format>,
    ) -> Result<Output> {
        let mut output = Output::configured(folder, job.map_schema.clone(), &self.settings)?;
        if let Some(format) = format {
            output.format = format.output(&self.settings)?;
        }
        let as_text = matches!(output.format, OutputFormat::Text { .. });
        output.schema = stage.pipeline.output_schema(job.reducers, as_text);
        let base = self.settings.get("mapreduce.output.basename").unwrap_or("part");
        if base.contains('/') {
            return Err(self.settings.invalid("mapreduce.output.basename", "it has a /").into());
        }
        output.prefix = format!("{base}-{}-", if job.reducers == 0 { 'm' } else { 'r' });
        output.overwrite = self.overwrite;
        Ok(output)
    }
}

impl Reading {
    /// The engine keeps a job from replacing its own input, but knows nothing of a chain's.
    fn check_outside(&self, output: &Location, storage: &Storage) -> Result<()> {
        let replaced = storage.canonical(output);
        for input in list_inputs(storage, &self.inputs.concat(), self.bare, true)? {
            if storage.canonical(&input.location).starts_with(&replaced) {
                let input = input.location;
                return Err(Error::new(format_args!("{output} holds the input {input}")));
            }
        }
        Ok(())
    }

    /// The engine's inputs, for mappers with these origins.
    fn describe(
        &self,
        name: &str,
        origins: &[Origin],
        settings: &Settings,
        rules: &SplitRules,
    ) -> Result<Vec<Input>> {
        let readers = origins.iter().filter(|origin| matches!(origin, Origin::Files(_))).count();
        let given = self.inputs.len();
        let repeats = if (origins.len(), readers) == (1, 1) { given.max(1) } else { 1 };
        if readers * repeats != given {
            let problem = format_args!("the job `{name}` takes {readers} inputs, not {given}");
            return Err(Error::new(problem));
        }
        let mut paths = self.inputs.iter().cloned();
        let input = |origin: &Origin| match origin {
            Origin::Files(own) => {
                let paths = paths.next().unwrap_or_default();
                let files = Files::configured(paths, self.bare, settings)?;
                let format = match &self.format {
                    Some(format) => format.input(settings)?,
                    None if settings.get("mapred.input.format.class").is_some() => files.format,
                    None => own.clone(),
                };
                // Where the lines of each map are counted out, no two such shares may be joined.
                let batch_files = rules.batch_files && !matches!(format, InputFormat::NLine { .. });
                let rules = SplitRules { batch_files, ..rules.clone() };
                Ok(Input::Files(Files { format, rules, ..files }))
            }
            Origin::Tasks(count @ ..=Tasks::LIMIT) => {
                Ok(Input::Custom((0..*count).map(task).collect()))
            }
            Origin::Tasks(count) => Err(Error::new(format_args!(
                "{count} maps are more than the limit of {}",
                Tasks::LIMIT
            ))),
        };
        origins.iter().cycle().take(origins.len() * repeats).map(input).collect()
    }
}

fn task(index: u32) -> CustomSplit {
    CustomSplit { description: format!("task {index}"), size: 0, data: index.to_string().into() }
}

/// The output of a job in the middle of a chain, which goes when this is dropped.
struct Intermediate<'a> {
    storage: &'a Storage,
    folder: Location,
}

impl<'a> Intermediate<'a> {
    /// Every machine that can write the chain's output can reach a folder beside it.
    fn beside(output: Option<&Location>, overwrite: bool, storage: &'a Storage) -> Result<Self> {
        let output = output.ok_or_else(|| Error::new("a chain of jobs needs an output folder"))?;
        let taken = !overwrite && storage.exists(output)?;
        let Some(parent) = output.parent().filter(|_| !taken) else {
            return Err(howdah_storage::Error::OutputExists(output.clone()).into());
        };
        let name = format!(".howdah-chain-{}-{}", std::process::id(), JobId::now());
        Ok(Intermediate { storage, folder: parent.join(&name) })
    }
}

impl Drop for Intermediate<'_> {
    fn drop(&mut self) {
        // It is not there if its job failed.
        let _ = self.storage.delete(&self.folder);
    }
}
