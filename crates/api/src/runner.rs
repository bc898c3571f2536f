//! What a program runs its jobs with.

use std::io::{self, Write};
use std::time::Duration;

use howdah_engine::{Catalog, Chunk, Event, Failure, Observer, Plan, Summary};
use howdah_formats::{FileRange, Reader, list_inputs};
use howdah_settings::Settings;
use howdah_storage::{Bare, Location, Storage};

use crate::source::Origin;
use crate::{Error, Job, Jobs, Result, Run, Source};

type Submit = dyn Fn(howdah_engine::Job, &Catalog) -> Result<Summary, howdah_engine::Error>;

/// Runs a program's [`Jobs`]. Paths are local, unless they are URLs such as `hdfs://host/path`.
/// Hadoop's site files say how to reach those, and whether jobs run on a cluster.
///
/// ```
#[doc = include_str!("scene.txt")]
/// runner.job(&WordCount).input("books").output("counts").run()?;
/// assert_eq!(read_to_string("counts/part-r-00000")?, "be\t2\nnot\t1\nor\t1\nto\t2\n");
/// # Ok::<_, Error>(())
/// ```
pub struct Runner {
    pub(crate) jobs: Jobs,
    settings: Settings,
    pub(crate) bare: Bare,
    pub(crate) submit: Box<Submit>,
}

/// Shows why a job waits for its cluster, and nothing else.
struct Warnings;

impl Observer for Warnings {
    fn begin(&mut self, _: &Plan) {}

    fn observe(&mut self, _: Duration, event: &Event) {
        if let Event::Notice { text, is_warning: true } = event {
            let _ = writeln!(io::stderr(), "howdah: {text}");
        }
    }
}

impl Runner {
    pub(crate) fn new(jobs: Jobs) -> Runner {
        let site = Settings::site_services().map_err(Failure::from);
        let settings = site.clone().unwrap_or_default();
        let submit = Box::new(move |job, catalog: &Catalog| {
            // A job that was meant for a cluster must not quietly run here.
            site.as_ref().map_err(|broken| howdah_engine::Error::Setup(broken.clone()))?;
            howdah_cluster::run(job, catalog, &mut [&mut Warnings])
        });
        Runner { jobs, settings, bare: Bare::Local, submit }
    }

    /// Gives every job these Hadoop settings, in place of the site's.
    ///
    /// ```
    #[doc = include_str!("scene.txt")]
    /// let mut settings = runner.settings().clone();
    /// settings.set("howdah.memory", "200M");
    /// let runner = runner.with_settings(settings);
    /// assert_eq!(runner.settings().size("howdah.memory")?, Some(200 << 20));
    /// # Ok::<_, Error>(())
    /// ```
    #[must_use]
    pub fn with_settings(self, settings: Settings) -> Runner {
        Runner { settings, ..self }
    }

    /// Reads paths as Hadoop does: one with no scheme belongs to `fs.defaultFS`, or to the store.
    ///
    /// ```
    #[doc = include_str!("scene.txt")]
    /// let mut settings = Settings::default();
    /// settings.set("fs.defaultFS", "file:///");
    /// let runner = runner.with_settings(settings).with_hadoop_paths();
    /// runner.job(&WordCount).input("books").output("counts").run()?;
    /// assert_eq!(read_to_string("counts/part-r-00000")?, "be\t2\nnot\t1\nor\t1\nto\t2\n");
    /// # Ok::<_, Error>(())
    /// ```
    #[must_use]
    pub fn with_hadoop_paths(self) -> Runner {
        Runner { bare: Bare::Default, ..self }
    }

    /// Has `submit` hand each job to the engine, so that it can choose the executor and watch the
    /// job's events.
    ///
    /// ```
    #[doc = include_str!("scene.txt")]
    /// let runner = runner.with_engine(|mut job, catalog| {
    ///     job.reducers = 2;
    ///     howdah_engine::run(job, catalog, &mut [])
    /// });
    /// let counters = runner.job(&WordCount).input("books").run()?;
    /// assert_eq!(counters.get(Counter::LAUNCHED_REDUCES), Some(2));
    /// # Ok::<_, Error>(())
    /// ```
    #[must_use]
    pub fn with_engine<F>(self, submit: F) -> Runner
    where
        F: Fn(howdah_engine::Job, &Catalog) -> Result<Summary, howdah_engine::Error> + 'static,
    {
        Runner { submit: Box::new(submit), ..self }
    }

    /// The settings that every job starts with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The file systems, for files that are not a job's input or output.
    pub fn storage(&self) -> Storage {
        Storage::new(&self.settings)
    }

    /// The place that `path` names. As a job's parameter it means the same on every machine.
    ///
    /// ```
    #[doc = include_str!("scene.txt")]
    /// let file = runner.locate("books/one.txt")?;
    /// assert_eq!(runner.storage().read(&file)?, b"to be or");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn locate(&self, path: &str) -> Result<Location> {
        Ok(self.storage().resolve(path, self.bare)?)
    }

    /// Prepares to run `job`.
    pub fn job<J: Job>(&self, job: &J) -> Run<'_> {
        Run::new(self).then(job)
    }

    /// Reads a file, folder or glob here and in order, without a job: a small result, say.
    ///
    /// ```
    #[doc = include_str!("scene.txt")]
    /// let mut lines = Vec::new();
    /// runner.read(Utf8(Lines), "books", |line| Ok(lines.push(line.to_owned())))?;
    /// assert_eq!(lines, ["to be or", "not to be"]);
    /// # Ok::<_, Error>(())
    /// ```
    pub fn read<S: Source>(
        &self,
        source: S,
        path: &str,
        mut visit: impl FnMut(S::Item<'_>) -> Result<()>,
    ) -> Result<()> {
        let Origin::Files(format) = source.origin(&self.settings)? else {
            return Err(Error::new("this source reads no files"));
        };
        let storage = self.storage();
        for file in list_inputs(&storage, &[path.to_owned()], self.bare, true)? {
            let range = &FileRange::whole(&file);
            let mut reader = Reader::open(&storage, &format, range)?;
            let schema = &reader.schema().clone();
            while let Some(batch) = reader.next_batch()? {
                source.for_each(&Chunk { range, schema, batch }, &mut visit)?;
            }
        }
        Ok(())
    }
}
