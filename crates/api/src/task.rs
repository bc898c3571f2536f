//! What a mapper or reducer can know about its task.

use std::path::PathBuf;

use howdah_engine::{Context, Counter};
use howdah_settings::Settings;
use howdah_storage::Storage;

use crate::{Error, Result};

/// The task that a mapper or reducer is running in.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub(crate) context: &'a Context<'a>,
    pub(crate) input: usize,
}

impl<'a> Task<'a> {
    /// Its number among the maps or among the reducers, which is that of its part file.
    pub fn index(&self) -> u32 {
        self.context.attempt().task.index
    }

    /// Which of the job's [inputs](crate::Run::input) a map reads, counted from 0.
    pub fn input(&self) -> usize {
        self.input
    }

    /// The job's settings.
    pub fn settings(&self) -> &'a Settings {
        &self.context.job().settings
    }

    /// The file systems. What a task writes through them stays, even if the task then fails.
    pub fn storage(&self) -> &'a Storage {
        self.context.storage()
    }

    /// Adds to a counter. The job's counters are the sums over the attempts that succeeded.
    pub fn count(&self, group: &str, name: &str, amount: i64) -> Result<()> {
        Ok(self.context.count(Counter { group, name }, amount)?)
    }

    /// Says what share of the work is done, and fails if the task has been killed.
    ///
    /// Reading input does this. A task that works for long without reading must do it itself.
    pub fn progress(&self, share: f32) -> Result<()> {
        self.context.set_progress(share);
        Ok(self.context.check()?)
    }

    /// Where the task finds the [side file](crate::Run::side_file) of this name.
    pub fn side_file(&self, name: &str) -> Result<PathBuf> {
        if !self.context.job().files.iter().any(|file| file.name == name) {
            return Err(Error::new(format_args!("the job has no side file called {name}")));
        }
        Ok(self.context.work_dir()?.join(name))
    }
}
