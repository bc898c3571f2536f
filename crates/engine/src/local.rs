//! Runs attempts on threads of this process, and hands map output over in memory.

use std::collections::BTreeMap;
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock};

use howdah_shuffle::{Run, Segment};

use crate::{
    AttemptId, Catalog, Control, Exchange, Executor, Failure, Outcome, Plan, Result, Signal, Task,
    Worker,
};

/// The [`Executor`] for one machine.
pub struct LocalExecutor {
    worker: Arc<Worker>,
    outputs: Arc<MapOutputs>,
    signals: Sender<Signal>,
    running: BTreeMap<AttemptId, Arc<Control>>,
}

impl LocalExecutor {
    /// Makes the job's programs and gathers its files.
    pub fn new(plan: &Plan, catalog: &Catalog, signals: Sender<Signal>) -> Result<LocalExecutor> {
        Ok(LocalExecutor {
            worker: Arc::new(Worker::new(plan.brief.clone(), catalog)?),
            outputs: Arc::new(MapOutputs::new(plan.maps.len())),
            signals,
            running: BTreeMap::new(),
        })
    }
}

impl Executor for LocalExecutor {
    fn slots(&self) -> usize {
        self.worker.slots()
    }

    fn launch(&mut self, task: Task) {
        let (attempt, control) = (task.attempt, Arc::new(Control::default()));
        self.running.retain(|_, control| Arc::strong_count(control) > 1);
        self.running.insert(attempt, Arc::clone(&control));
        let (worker, outputs) = (Arc::clone(&self.worker), Arc::clone(&self.outputs));
        let signals = self.signals.clone();
        let thread = std::thread::Builder::new().name(attempt.task.to_string()).spawn(move || {
            let outcome = worker.run(&task, &*outputs, &control);
            // Let go first, so that the job's end is the executor's to clean up after.
            drop((worker, outputs, control));
            // Nobody listens if the attempt was given up on and the job is over.
            let _ = signals.send(Signal::Ended(attempt, outcome));
        });
        if let Err(error) = thread {
            let failure = Some(Failure::transient(format!("cannot start a thread: {error}")));
            let _ = self
                .signals
                .send(Signal::Ended(attempt, Outcome { failure, ..Outcome::default() }));
        }
    }

    fn kill(&mut self, attempt: AttemptId) {
        if let Some(control) = self.running.get(&attempt) {
            control.kill();
        }
    }

    fn alive(&mut self) -> Vec<(AttemptId, f32)> {
        let running = self.running.iter();
        running
            .filter_map(|(&attempt, control)| Some((attempt, control.take_progress()?)))
            .collect()
    }
}

impl Drop for LocalExecutor {
    fn drop(&mut self) {
        self.running.values().for_each(|control| control.kill());
    }
}

/// The [`Exchange`] within one process: each map's runs stay where the map left them.
pub struct MapOutputs(Vec<OnceLock<Vec<Run>>>);

impl MapOutputs {
    /// Has room for the output of this many maps.
    pub fn new(maps: usize) -> MapOutputs {
        MapOutputs((0..maps).map(|_| OnceLock::new()).collect())
    }
}

impl Exchange for MapOutputs {
    fn publish(&self, map: AttemptId, runs: Vec<Run>) -> Result<()> {
        // If an earlier attempt got this far, its output is whole and will do as well.
        let _ = self.0[map.task.index as usize].set(runs);
        Ok(())
    }

    fn fetch(&self, maps: &[AttemptId], partition: u32) -> Result<Vec<Segment<'_>>> {
        let outputs = maps.iter().map(|map| &self.0[map.task.index as usize]);
        let runs = outputs.flat_map(|output| output.get().expect("a map that succeeded"));
        Ok(runs.filter_map(|run| run.segment(partition)).collect())
    }
}
