//! The attempts that an agent is running, each on a thread of its own.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::thread;

use howdah_engine::{AttemptId, Control, Exchange, Failure, Outcome, Worker};
use parking_lot::Mutex;

use crate::protocol::{Order, Report};

#[derive(Default)]
pub(super) struct Attempts(Mutex<BTreeMap<AttemptId, Arc<Control>>>);

impl Attempts {
    /// Obeys `orders` until they end. Then it kills what still runs, and waits for that.
    pub fn run(
        &self,
        worker: &Worker,
        exchange: &dyn Exchange,
        orders: Receiver<Order>,
        reports: &Sender<Report>,
    ) {
        // Nobody takes a report once the client has gone.
        let _ = reports.send(Report::Ready(worker.slots()));
        let end = |attempt, outcome| {
            self.0.lock().remove(&attempt);
            let _ = reports.send(Report::Ended(attempt, Box::new(outcome)));
        };
        thread::scope(|scope| {
            for order in orders {
                match order {
                    Order::Run(task) => {
                        let (attempt, control) = (task.attempt, Arc::new(Control::default()));
                        self.0.lock().insert(attempt, Arc::clone(&control));
                        let work = move || end(attempt, worker.run(&task, exchange, &control));
                        let thread = thread::Builder::new().name(attempt.task.to_string());
                        if let Err(error) = thread.spawn_scoped(scope, work) {
                            let why = Failure::transient(format!("cannot start a thread: {error}"));
                            end(attempt, Outcome { failure: Some(why), ..Outcome::default() });
                        }
                    }
                    Order::Kill(attempt) => {
                        self.0.lock().get(&attempt).into_iter().for_each(|control| control.kill());
                    }
                    Order::Heartbeat => {}
                }
            }
            self.0.lock().values().for_each(|control| control.kill());
        });
    }

    /// Those that showed a sign of life since the last call, with their progress.
    pub fn alive(&self) -> Vec<(AttemptId, f32)> {
        let running = self.0.lock();
        running.iter().filter_map(|(&id, control)| Some((id, control.take_progress()?))).collect()
    }
}
