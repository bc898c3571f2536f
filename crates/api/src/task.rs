//! What a mapper or reducer can know about its task.

use std::path::PathBuf;

use howdah_engine::{Context, Counter};
use howdah_settings::Settings;
use howdah_storage::{Location, Storage};

use crate::{Error, Result};

/// The task that a mapper or reducer is running in.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub(crate) context: &'a Context<'a>,
    pub(crate) input: usize,
}

impl<'a> Task<'a> {
    /// Its number among the maps or among the reducers, which is that of its part file.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| {
    ///     Tasks(2).map(|_, out| out.emit(out.task().index() as i32, ())).sort()
    /// });
    /// let output = trial.run()?;
    /// assert_eq!(output.text, "0\n1\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn index(&self) -> u32 {
        self.context.attempt().task.index
    }

    /// Which of the job's [inputs](crate::Run::input) a map reads, counted from 0.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| {
    ///     Lines.map(|line, out| out.emit(line, out.task().input() as i32)).sort()
    /// });
    /// let output = trial.text("b").text("a").run()?;
    /// assert_eq!(output.text, "a\t1\nb\t0\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn input(&self) -> usize {
        self.input
    }

    /// The job's settings.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| {
    ///     Tasks(1).map(|_, out| out.emit(out.task().settings().get("unit").unwrap(), ())).sort()
    /// });
    /// let output = trial.set("unit", "km").run()?;
    /// assert_eq!(output.text, "km\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn settings(&self) -> &'a Settings {
        &self.context.job().settings
    }

    /// The file systems. What a task writes through them stays, even if the task then fails.
    pub fn storage(&self) -> &'a Storage {
        self.context.storage()
    }

    /// A folder whose files become part of the job's output if this attempt succeeds.
    pub fn output_dir(&self) -> Result<Location> {
        self.context.output_dir()?.ok_or_else(|| Error::new("the job has no output folder"))
    }

    /// Adds a line to the task's log.
    pub fn log(&self, line: &str) {
        self.context.log(format!("{line}\n").as_bytes());
    }

    /// Adds to a counter. The job's counters are the sums over the attempts that succeeded.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| {
    ///     let words = Words.map(|word, out| {
    ///         out.task().count("Text", "Letters", word.len() as i64)?;
    ///         out.emit(word, ())
    ///     });
    ///     words.sort()
    /// });
    /// let output = trial.text("an apple").run()?;
    /// assert_eq!(output.counters.get(Counter { group: "Text", name: "Letters" }), Some(7));
    /// # Ok::<_, Error>(())
    /// ```
    pub fn count(&self, group: &str, name: &str, amount: i64) -> Result<()> {
        Ok(self.context.count(Counter { group, name }, amount)?)
    }

    /// Says what share of the work is done, and fails if the task has been killed.
    ///
    /// Reading input does this. A task that works for long without reading must do it itself.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| {
    ///     let steps = Tasks(1).map(|_, out| {
    ///         (0..10).try_for_each(|step| out.task().progress(step as f32 / 10.0))?;
    ///         out.emit("done", ())
    ///     });
    ///     steps.unsorted()
    /// });
    /// let output = trial.run()?;
    /// assert_eq!(output.text, "done\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn progress(&self, share: f32) -> Result<()> {
        self.context.set_progress(share);
        Ok(self.context.check()?)
    }

    /// Where the task finds the [side file](crate::Run::side_file) of this name.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| {
    ///     let copy = Tasks(1).map(|_, out| {
    ///         out.emit(std::fs::read_to_string(out.task().side_file("motto")?)?, ())
    ///     });
    ///     copy.unsorted()
    /// });
    /// let output = trial.side_file("motto", "carry on").run()?;
    /// assert_eq!(output.text, "carry on\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn side_file(&self, name: &str) -> Result<PathBuf> {
        if !self.context.job().files.iter().any(|file| file.name == name) {
            return Err(Error::new(format_args!("the job has no side file called {name}")));
        }
        Ok(self.context.work_dir()?.join(name))
    }
}
