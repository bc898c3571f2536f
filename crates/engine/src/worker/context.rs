//! What a program can know about its attempt, and do through it.

use std::any::Any;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use howdah_formats::FileRange;
use howdah_settings::Settings;
use howdah_shuffle::{Space, Tally};
use howdah_storage::{Location, StagedOutput, Storage, describe};
use parking_lot::Mutex;

use super::folders::Folders;
use super::{Child, Control, Log, Resident, Worker};
use crate::{AttemptId, Brief, Counter, Counters, Failure, Job, Outcome, Phase, Published, Result};

/// Counters are for totals. This many mean that a program is counting by key.
const MAX_COUNTERS: usize = 10_000;

/// One attempt, as its mapper, combiner or reducer sees it. All of it works from any thread.
pub struct Context<'a> {
    worker: &'a Worker,
    attempt: AttemptId,
    control: &'a Control,
    outcome: Mutex<Outcome>,
    /// What the engine has counted, which a program's own count of the same thing replaces.
    measured: Mutex<Counters>,
    kept: Mutex<Option<Box<dyn Any + Send>>>,
    log: Mutex<Log>,
    own_folder: Mutex<Option<PathBuf>>,
}

impl<'a> Context<'a> {
    pub(super) fn new(worker: &'a Worker, attempt: AttemptId, control: &'a Control) -> Self {
        let (outcome, measured, kept, log, own_folder) = Default::default();
        Context { worker, attempt, control, outcome, measured, kept, log, own_folder }
    }

    /// The job, with its id and its number of maps.
    pub fn brief(&self) -> &'a Brief {
        &self.worker.brief
    }

    /// The job.
    pub fn job(&self) -> &'a Job {
        &self.worker.brief.job
    }

    /// Which attempt this is.
    pub fn attempt(&self) -> AttemptId {
        self.attempt
    }

    /// The job's file systems.
    pub fn storage(&self) -> &'a Storage {
        &self.worker.storage
    }

    /// The job's memory budget on this machine.
    pub fn space(&self) -> &'a Arc<Space> {
        &self.worker.space
    }

    /// How many attempts may be running on this machine.
    pub fn slots(&self) -> usize {
        self.worker.slots
    }

    /// Shows a sign of life, and fails if the attempt has been killed. Reading input does this.
    pub fn check(&self) -> Result<()> {
        self.control.check()
    }

    /// Says what share of the work is done. Reading input does this.
    pub fn set_progress(&self, share: f32) {
        self.control.set_progress(share);
    }

    /// Adds to a counter. This takes a lock: sum up locally what changes with every record.
    pub fn count(&self, counter: Counter, amount: i64) -> Result<()> {
        let counters = &mut self.outcome.lock().counters;
        if counters.get(counter).is_none() && counters.count() >= MAX_COUNTERS {
            let Counter { group, name } = counter;
            let problem =
                format!("{group}: {name} is one more than the limit of {MAX_COUNTERS} counters");
            return Err(Failure::permanent(problem));
        }
        counters.add(counter, amount);
        Ok(())
    }

    /// Says what the attempt is doing.
    pub fn set_status(&self, status: &str) {
        status.clone_into(&mut self.outcome.lock().status);
    }

    /// Reports that a mapper's output starts with lines like this one, which have no separator.
    pub fn note_bare_line(&self, line: &[u8]) {
        self.outcome.lock().bare_line = Some(shorten(line));
    }

    /// Appends to the attempt's log.
    pub fn log(&self, bytes: &[u8]) {
        self.log.lock().write(bytes);
    }

    /// The folder that programs run in, which holds the shipped files.
    pub fn work_dir(&self) -> Result<PathBuf> {
        if let Some(shared) = self.worker.folders.shared() {
            return Ok(shared.to_owned());
        }
        let mut own = self.own_folder.lock();
        if let Some(folder) = &*own {
            return Ok(folder.clone());
        }
        let folder = self.worker.folders.make(&self.name()).map_err(|error| {
            let (scratch, cause) = (self.job().resources.scratch(), describe(&error));
            Failure::transient(format!(
                "cannot make a task's folder in {}: {cause}",
                scratch.display()
            ))
        })?;
        Ok(own.insert(folder).clone())
    }

    /// Makes the folder whose files become part of the job's output if this attempt succeeds.
    /// `None` if the job has no output.
    pub fn output_dir(&self) -> Result<Option<Location>> {
        let Some(staging) = &self.brief().staging else { return Ok(None) };
        let folder = StagedOutput::attempt_dir(staging, &self.name());
        if !std::mem::replace(&mut self.outcome.lock().wrote_files, true) {
            self.storage().mkdirs(&folder)?;
        }
        Ok(Some(folder))
    }

    /// The settings that Hadoop adds for each task. `input` is what a map reads first.
    pub fn task_settings(&self, input: Option<&FileRange>) -> Result<Settings> {
        let (id, task) = (self.brief().id, self.attempt.task);
        let mut settings = Settings::default();
        settings.set("mapreduce.job.id", id.to_string());
        settings.set("mapreduce.job.name", &self.job().name);
        settings.set("mapreduce.job.maps", self.brief().map_count.to_string());
        settings.set("mapreduce.job.reduces", self.job().reducers.to_string());
        settings.set("mapreduce.task.id", task.name(id));
        settings.set("mapreduce.task.attempt.id", self.name());
        settings.set("mapreduce.task.ismap", (task.phase == Phase::Map).to_string());
        settings.set("mapreduce.task.partition", task.index.to_string());
        if let Some(folder) = self.output_dir()? {
            settings.set("mapreduce.task.output.dir", folder.to_string());
        }
        if let Some(range) = input {
            settings.set("mapreduce.map.input.file", range.location.to_string());
            settings.set("mapreduce.map.input.start", range.start.to_string());
            settings.set("mapreduce.map.input.length", range.len.to_string());
        }
        Ok(settings)
    }

    /// Starts a process that ends, with its descendants, no later than the attempt does.
    pub fn spawn(&self, command: &mut Command) -> io::Result<Child<'a>> {
        let _turn = Folders::turn_to_spawn();
        Child::spawn(command, &self.worker.watcher, self.control)
    }

    /// Starts a process that may serve later attempts too, if it is [kept](Self::keep).
    pub fn spawn_resident(&self, command: &mut Command) -> io::Result<Resident> {
        let _turn = Folders::turn_to_spawn();
        Resident::spawn(command, &self.worker.watcher)
    }

    /// Does `work`, during which killing the attempt kills `resident`.
    pub fn employ<T>(&self, resident: &Resident, work: impl FnOnce() -> T) -> T {
        self.control.adopt(resident.group);
        let result = work();
        self.control.release(resident.group);
        result
    }

    /// Keeps something that is dear to make: for this attempt's next program and then, if the
    /// attempt succeeds, for any other of the job on this machine.
    pub fn keep<T: Any + Send>(&self, thing: T) {
        *self.kept.lock() = Some(Box::new(thing));
    }

    /// Takes what this attempt has [kept](Self::keep), or else what an earlier one left.
    pub fn take_kept<T: Any>(&self) -> Option<T> {
        let own = self.kept.lock().take();
        own.or_else(|| self.worker.kept.lock().pop())?.downcast().ok().map(|thing| *thing)
    }

    pub(super) fn control(&self) -> &'a Control {
        self.control
    }

    /// Adds to what the engine has measured. To [`count`](Self::count) the same counter replaces that.
    pub fn add(&self, counter: Counter, amount: u64) {
        self.measured.lock().add(counter, amount as i64);
    }

    pub(super) fn note_published(&self, published: Option<Published>) {
        self.outcome.lock().published = published;
    }

    pub(super) fn note_largest_group(&self, tally: &Tally) {
        let mut groups = tally.largest_groups().into_iter().map(|(key, records)| {
            let mut text = Vec::new();
            self.job().map_schema.key.render(&key, &mut text);
            (shorten(&text), records)
        });
        let mut outcome = self.outcome.lock();
        outcome.largest_group = groups.next();
        outcome.next_largest_groups = groups.collect();
    }

    pub(super) fn finish(mut self, result: Result<()>) -> Outcome {
        let counters = &mut self.outcome.get_mut().counters;
        for (counter, amount) in self.measured.get_mut().iter() {
            if counters.get(counter).is_none() {
                counters.add(counter, amount);
            }
        }
        if let Some(thing) = self.kept.into_inner().filter(|_| result.is_ok()) {
            self.worker.kept.lock().push(thing);
        }
        if let Some(folder) = self.own_folder.into_inner() {
            // Whatever stays goes with the job's scratch folder.
            let _ = std::fs::remove_dir_all(folder);
        }
        let log = self.log.into_inner().text();
        let orphaned = self.control.is_orphaned();
        Outcome { failure: result.err(), log, orphaned, ..self.outcome.into_inner() }
    }

    fn name(&self) -> String {
        self.attempt.name(self.brief().id)
    }
}

fn shorten(text: &[u8]) -> String {
    const SHOWN_CHARS: usize = 100;
    String::from_utf8_lossy(text).chars().take(SHOWN_CHARS).collect()
}
