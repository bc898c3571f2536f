//! Runs attempts on threads of this process, and hands map output over in memory.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use crate::{
    AttemptId, Catalog, Control, Executor, Failure, Machine, MachineId, MapOutputs, Outcome, Plan,
    Result, Signal, Task, Venue, Worker,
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
        let worker = Arc::new(Worker::new(plan.brief.clone(), catalog)?);
        let machine =
            Machine { id: MachineId(0), host: "localhost".to_owned(), slots: worker.slots() };
        let _ = signals.send(Signal::Joined(machine));
        Ok(LocalExecutor {
            worker,
            outputs: Arc::new(MapOutputs::new(plan.maps.len())),
            signals,
            running: BTreeMap::new(),
        })
    }
}

impl Executor for LocalExecutor {
    fn venue(&self) -> Venue {
        Venue::Local
    }

    fn launch(&mut self, task: Task, _: MachineId) {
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
