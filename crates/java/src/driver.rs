//! Running one job for a driver JVM, which is at the other end of standard input and output.

use std::io;
use std::ops::ControlFlow;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use howdah_engine::{Cause, Counters, Error, Event, Job, Observer, Plan, Summary};

use crate::channel::{self, Frame, MESSAGE};
use crate::describe::describe;

/// Reads the job that `RunningJob.java` describes, has `run` run it with one more observer, and
/// tells the driver how it goes. The job is killed if the driver leaves.
pub fn serve(
    run: impl FnOnce(Job, &mut dyn Observer) -> Result<Summary, Error>,
) -> io::Result<Result<Summary, Error>> {
    let mut request = Vec::new();
    channel::receive(io::stdin().lock(), &mut request)?;
    let job = describe(&channel::rows(&request)?).map_err(Error::Setup);
    let listener = thread::spawn(|| drop(io::copy(&mut io::stdin(), &mut io::sink())));
    let mut driver = Driver { listener, counters: Counters::default() };
    let result = job.and_then(|job| run(job, &mut driver));

    let mut answer = Frame::new(MESSAGE);
    match &result {
        Ok(_) => answer.row(&["SUCCEEDED", "NA"]),
        Err(Error::Failed(failure)) if *failure.cause() == Cause::Killed => {
            answer.row(&["KILLED", &failure.to_string()])
        }
        Err(error) => answer.row(&["FAILED", &error.to_string()]),
    };
    for (counter, amount) in driver.counters.iter() {
        answer.row(&["counter", counter.group, counter.name, &amount.to_string()]);
    }
    answer.send(io::stdout().lock())?;
    Ok(result)
}

struct Driver {
    /// Ends when the driver closes the pipe, or dies.
    listener: JoinHandle<()>,
    counters: Counters,
}

impl Observer for Driver {
    fn begin(&mut self, _: &Plan) {}

    fn observe(&mut self, _: Duration, event: &Event) {
        match event {
            Event::Progress { map, reduce } => {
                let row = ["progress", &map.to_string(), &reduce.to_string()];
                // If the driver has gone, the next tick finds out.
                let _ = Frame::new(MESSAGE).row(&row).send(io::stdout().lock());
            }
            Event::JobEnded { counters, .. } => self.counters = counters.clone(),
            _ => {}
        }
    }

    fn tick(&mut self) -> ControlFlow<()> {
        if self.listener.is_finished() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
