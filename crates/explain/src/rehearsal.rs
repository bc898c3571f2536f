//! Runs a job's tasks one at a time, outside of any job, with their output in a temporary folder.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use howdah_engine::{
    AttemptId, Brief, Catalog, Cause, Control, Exchange, Failure, Input, Job, JobId, Selection,
    Task, Watcher, Worker,
};
use howdah_storage::{Location, StagedOutput};

use crate::{Error, Result};

pub(crate) struct Rehearsal {
    pub worker: Worker,
    id: JobId,
    timeout: Option<Duration>,
    folder: Location,
    _owner_of_folder: Watcher,
}

impl Rehearsal {
    pub fn new(id: JobId, job: &Job, map_count: usize, catalog: &Catalog) -> Result<Rehearsal> {
        let watcher = Watcher::new(&env::temp_dir());
        let folder = Location::local(watcher.folder().map_err(Error::at(&env::temp_dir()))?);
        let staging = job.output.as_ref().map(|_| folder.clone());
        let worker = Worker::new(Brief { id, job: job.clone(), map_count, staging }, catalog)?;
        Ok(Rehearsal { worker, id, timeout: job.policy.timeout, folder, _owner_of_folder: watcher })
    }

    /// Runs a task on `selection`, and keeps what it emits.
    pub fn run(
        &self,
        task: &Task,
        selection: Option<&Selection>,
        exchange: &dyn Exchange,
    ) -> Result<(), Failure> {
        let failure =
            self.timed(|control| self.worker.run_part(task, selection, exchange, control).failure);
        failure.map_or(Ok(()), Err)
    }

    /// Runs a task on `selection` only to see how it fails, if it does.
    pub fn failure(
        &self,
        task: &Task,
        selection: &Selection,
        exchange: &dyn Exchange,
    ) -> Option<Failure> {
        self.timed(|control| {
            let outcome = self.worker.rehearse(task, selection, exchange, control);
            outcome.map_or_else(Some, |outcome| outcome.failure)
        })
    }

    /// Where an attempt's part file is.
    pub fn output_of(&self, attempt: AttemptId) -> PathBuf {
        StagedOutput::attempt_dir(&self.folder, &attempt.name(self.id)).path().into()
    }

    /// Kills `work` once it has been silent for the job's timeout.
    pub fn timed(&self, work: impl FnOnce(&Control) -> Option<Failure>) -> Option<Failure> {
        let control = &Control::default();
        let Some(timeout) = self.timeout else { return work(control) };
        let (working, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let watchdog = scope.spawn(move || {
                const LOOKS: u32 = 4;
                let mut silent = 0;
                while silent < LOOKS {
                    if ended.recv_timeout(timeout / LOOKS) != Err(RecvTimeoutError::Timeout) {
                        return false;
                    }
                    silent = if control.take_progress().is_some() { 0 } else { silent + 1 };
                }
                control.kill();
                true
            });
            let failure = work(control);
            drop(working);
            let timed_out = watchdog.join().unwrap_or(false);
            if timed_out { Some(Cause::Timeout(timeout).into()) } else { failure }
        })
    }
}

/// Whether the records of `input` pass through the engine, which can then leave some out.
pub(crate) fn is_read_by_howdah(input: &Input) -> bool {
    matches!(input, Input::Files(_))
}
