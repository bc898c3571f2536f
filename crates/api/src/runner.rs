//! What a program runs its jobs with.

use howdah_engine::{Catalog, Chunk, Summary};
use howdah_formats::{FileRange, Reader, list_inputs};
use howdah_settings::Settings;
use howdah_storage::{Bare, Location, Storage};

use crate::source::Origin;
use crate::{Error, Job, Jobs, Result, Run, Source};

type Submit = dyn Fn(howdah_engine::Job, &Catalog) -> Result<Summary, howdah_engine::Error>;

/// Runs a program's [`Jobs`]. Paths are local, unless they are URLs such as `hdfs://host/path`.
pub struct Runner {
    pub(crate) jobs: Jobs,
    settings: Settings,
    pub(crate) bare: Bare,
    pub(crate) submit: Box<Submit>,
}

impl Runner {
    pub(crate) fn new(jobs: Jobs) -> Runner {
        let submit = Box::new(|job, catalog: &Catalog| howdah_history::run(job, catalog, &mut []));
        Runner { jobs, settings: Settings::default(), bare: Bare::Local, submit }
    }

    /// Gives every job these Hadoop settings.
    #[must_use]
    pub fn with_settings(self, settings: Settings) -> Runner {
        Runner { settings, ..self }
    }

    /// Reads paths as Hadoop does: one with no scheme belongs to `fs.defaultFS`, or to the store.
    #[must_use]
    pub fn with_hadoop_paths(self) -> Runner {
        Runner { bare: Bare::Default, ..self }
    }

    /// Has `submit` hand each job to the engine, so that it can choose the executor and watch the
    /// job's events.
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
    pub fn locate(&self, path: &str) -> Result<Location> {
        Ok(self.storage().resolve(path, self.bare)?)
    }

    /// Prepares to run `job`.
    pub fn job<J: Job>(&self, job: &J) -> Run<'_> {
        Run::new(self, job)
    }

    /// Reads a file, folder or glob here and in order, without a job: a small result, say.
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
