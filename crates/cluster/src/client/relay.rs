//! Carries news between a job's observers and its scheduler.

use std::ops::ControlFlow;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use howdah_engine::{Event, Observer, Plan};

use super::SharedScheduler;

/// Stands before the job's observers. It tells the scheduler of the job's progress, and slips the
/// scheduler's lines for the user in among the events.
pub(super) struct Relay<'a> {
    pub observers: Vec<&'a mut dyn Observer>,
    pub scheduler: SharedScheduler,
    pub lines: Receiver<Event>,
    pub has_reducers: bool,
    pub began: Option<Instant>,
}

impl Relay<'_> {
    fn pass_lines(&mut self, at: Duration) {
        self.lines.try_iter().for_each(|line| self.observers.observe(at, &line));
    }
}

impl Observer for Relay<'_> {
    fn begin(&mut self, plan: &Plan) {
        self.observers.begin(plan);
        self.began = Some(Instant::now());
    }

    fn observe(&mut self, at: Duration, event: &Event) {
        self.pass_lines(at);
        if let Event::Progress { map, reduce } = *event {
            let share = if self.has_reducers { (map + reduce) / 2.0 } else { map };
            self.scheduler.with(|scheduler| scheduler.progress(share));
        }
        self.observers.observe(at, event);
    }

    fn tick(&mut self) -> ControlFlow<()> {
        self.pass_lines(self.began.map(|began| began.elapsed()).unwrap_or_default());
        self.observers.tick()
    }
}
