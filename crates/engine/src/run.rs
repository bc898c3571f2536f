//! Takes a job from its description to its committed output, by doing what the coordinator says.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use howdah_storage::{Existing, StagedOutput, Storage};

use crate::interrupt::Interrupts;
use crate::plan::files_read;
use crate::{
    Brief, Catalog, Cause, Command, Coordinator, Event, Executor, Failure, Job, JobId, Launcher,
    LocalExecutor, Observer, Plan, Routing, Signal, Summary, plan_maps, sample,
};

/// How often progress and timeouts are looked at. No task waits for this.
const TICK: Duration = Duration::from_millis(50);
/// Part files have five digits.
const MAX_REDUCERS: u32 = 100_000;

/// Why a job gave no result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Its input cannot be listed or split.
    #[error(transparent)]
    Input(#[from] howdah_formats::Error),
    /// Its output folder is taken, or cannot be made.
    #[error(transparent)]
    Output(#[from] howdah_storage::Error),
    /// Its programs or files are unfit, and no task was started.
    #[error(transparent)]
    Setup(Failure),
    /// It started and failed, which the observers have been told.
    #[error(transparent)]
    Failed(Failure),
}

/// Runs a job on this machine.
pub fn run(
    job: Job,
    catalog: &Catalog,
    observers: &mut [&mut dyn Observer],
) -> Result<Summary, Error> {
    let local: &Launcher =
        &|plan, signals| Ok(Box::new(LocalExecutor::new(plan, catalog, signals)?));
    run_on(local, job, catalog, observers)
}

/// Runs a job on the executor that `launcher` starts. SIGINT and SIGTERM kill it.
pub fn run_on(
    launcher: &Launcher,
    mut job: Job,
    catalog: &Catalog,
    observers: &mut [&mut dyn Observer],
) -> Result<Summary, Error> {
    if job.reducers > MAX_REDUCERS {
        let problem =
            format!("{} reducers are more than the limit of {MAX_REDUCERS}", job.reducers);
        return Err(Error::Setup(Failure::permanent(problem)));
    }
    let (id, storage) = (job.id.take().unwrap_or_else(JobId::now), Storage::new(&job.settings));
    let maps = plan_maps(&job, &storage)?;
    if job.routing == Routing::TotalOrder && job.reducers > 1 {
        job.routing = sample::ranges(id, &job, &storage, catalog).map_err(Error::Setup)?;
    }
    if let (Routing::PartitionFile(path), 2..) = (&job.routing, job.reducers) {
        job.routing = crate::partition_file::ranges(path, &job, &storage).map_err(Error::Setup)?;
    }

    let interrupts = Interrupts::catch();
    let staged = match &job.output {
        Some(output) if output.overwrite => {
            let mut inputs = files_read(&maps);
            inputs.extend(job.files.iter().map(|file| file.source.clone()));
            let existing = Existing::Replace { inputs: &inputs };
            Some(StagedOutput::begin(&storage, &output.folder, existing)?)
        }
        Some(output) => Some(StagedOutput::begin(&storage, &output.folder, Existing::Refuse)?),
        None => None,
    };
    let staging = staged.as_ref().map(|staged| staged.root().clone());
    let plan = Plan { brief: Brief { id, job, map_count: maps.len(), staging }, maps: maps.into() };
    let (sender, signals) = mpsc::channel();
    let executor = launcher(&plan, sender).map_err(Error::Setup)?;

    observers.iter_mut().for_each(|observer| observer.begin(&plan));
    let coordinator = Coordinator::new(&plan, executor.venue());
    let mut driver = Driver { id, coordinator, executor, staged, observers, start: Instant::now() };
    driver.drive(&signals, &interrupts);
    driver.finish(plan.brief.job.output.as_ref().is_some_and(|output| output.success_marker))
}

struct Driver<'a, 'o> {
    id: JobId,
    coordinator: Coordinator,
    executor: Box<dyn Executor>,
    staged: Option<StagedOutput>,
    observers: &'a mut [&'o mut dyn Observer],
    start: Instant,
}

impl Driver<'_, '_> {
    fn drive(&mut self, signals: &Receiver<Signal>, interrupts: &Interrupts) {
        // The first demand is to reflect what the executor found out as it started.
        signals.try_iter().collect::<Vec<_>>().into_iter().for_each(|signal| self.handle(signal));
        let mut next_tick = Instant::now();
        while !self.coordinator.is_over() {
            match next_tick.checked_duration_since(Instant::now()).filter(|wait| !wait.is_zero()) {
                Some(wait) => signals.recv_timeout(wait).into_iter().for_each(|s| self.handle(s)),
                None => {
                    for (attempt, progress) in self.executor.alive() {
                        self.handle(Signal::Alive(attempt, progress));
                    }
                    self.handle(Signal::Tick);
                    if self.observers.iter_mut().any(|observer| observer.tick().is_break()) {
                        self.handle(Signal::Stop(Cause::Killed.into()));
                    }
                    next_tick = Instant::now() + TICK;
                }
            }
            if interrupts.arrived() {
                self.handle(Signal::Stop(Cause::Killed.into()));
            }
        }
    }

    fn handle(&mut self, signal: Signal) {
        let commands = self.coordinator.handle(self.start.elapsed(), signal);
        let errors: Vec<_> = commands.into_iter().filter_map(|c| self.obey(c).err()).collect();
        errors.into_iter().for_each(|error| self.handle(Signal::Stop(error.into())));
    }

    fn obey(&mut self, command: Command) -> howdah_storage::Result<()> {
        match (command, &self.staged) {
            (Command::Launch(task, machine), _) => self.executor.launch(task, machine),
            (Command::Demand(demand), _) => self.executor.demand(demand),
            (Command::Release(machine), _) => self.executor.release(machine),
            (Command::Kill(attempt), _) => self.executor.kill(attempt),
            (Command::Keep(attempt), Some(staged)) => {
                staged.commit_attempt(&attempt.name(self.id))?
            }
            (Command::Discard(attempt), Some(staged)) => {
                // It may still be writing. Whatever stays goes with the staging folder.
                let _ = staged.abort_attempt(&attempt.name(self.id));
            }
            (Command::Keep(_) | Command::Discard(_), None) => {}
            (Command::Publish(event), _) => publish(self.observers, self.start, &event),
        }
        Ok(())
    }

    fn finish(self, success_marker: bool) -> Result<Summary, Error> {
        let Driver { id, coordinator, executor, staged, observers, start } = self;
        drop(executor);
        let (counters, mut failure) = coordinator.finish();
        // Dropping the staged output of a failed job removes it.
        if let Some(staged) = staged.filter(|_| failure.is_none()) {
            failure = staged.commit(success_marker).err().map(Failure::from);
        }
        let ended = Event::JobEnded { counters: counters.clone(), failure: failure.clone() };
        publish(observers, start, &ended);
        failure.map_or(Ok(Summary { id, counters }), |failure| Err(Error::Failed(failure)))
    }
}

fn publish(observers: &mut [&mut dyn Observer], start: Instant, event: &Event) {
    let at = start.elapsed();
    observers.iter_mut().for_each(|observer| observer.observe(at, event));
}
