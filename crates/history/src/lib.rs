//! The stored descriptions, events and logs of past and running jobs.
//!
//! Every front door submits its jobs through [`run`] or [`recorded`], which add a [`Recorder`] to
//! the job's observers. A [`History`] finds what was recorded, and a [`RecordedJob`] reads one job,
//! even while another process is still running it.
//!
//! There is no server and no index. Each job has a folder that its own process appends to, laid
//! out as `format.rs` says, so jobs that run at once share nothing.

mod error;
mod format;
mod history;
mod job;
mod link;
mod mask;
mod plan;
mod recorder;

use howdah_engine::{Catalog, Job, Observer, Summary};

pub use error::{Error, Result};
pub use format::{Header, State};
pub use history::{History, Limits};
pub use job::{Attempt, RecordedJob};
pub use link::{Announcement, link};
pub use mask::MASK;
pub use recorder::Recorder;

/// Runs a job on this machine as [`howdah_engine::run`] does, and records it in the user's history.
pub fn run(
    job: Job,
    catalog: &Catalog,
    observers: &mut [&mut dyn Observer],
) -> Result<Summary, howdah_engine::Error> {
    recorded(observers, |observers| howdah_engine::run(job, catalog, observers))
}

/// Calls `run`, which runs a job, with the `others` and an observer that records it.
pub fn recorded<T>(
    others: &mut [&mut dyn Observer],
    run: impl FnOnce(&mut [&mut dyn Observer]) -> T,
) -> T {
    let mut recorder = History::of_user().map(Recorder::new).inspect_err(recorder::warn).ok();
    // The recorder comes first, so that whoever hears of the job from another observer finds it.
    let mut observers: Vec<&mut dyn Observer> = Vec::new();
    observers.extend(recorder.as_mut().map(|recorder| recorder as &mut dyn Observer));
    observers.extend(others.iter_mut().map(|observer| &mut **observer as &mut dyn Observer));
    run(&mut observers)
}
