//! Runs a job's tasks on a YARN or Slurm cluster.
//!
//! The coordinator stays in the user's process, the *client*. The cluster's [`scheduler`] starts
//! this same program on its nodes as *agents*, which call the client and run one task after another.
//!
//! ```text
//! client ── demand ──▶ scheduler ── starts ──▶ agents
//!        ◀────── tasks, progress, outcomes ──▶   │ TCP, under the job's secret
//!        ─────── files ──▶ shared folder ◀───────┘ map output
//! ```

mod agent;
mod channel;
mod client;
mod folder;
mod protocol;
pub mod scheduler;
mod slurm;
mod surroundings;
mod visibility;
pub mod yarn;

use howdah_engine::{Catalog, Error, Job, Observer, Result, Summary};
use howdah_settings::Settings;

pub use agent::serve_if_summoned;
pub use folder::SharedFolder;
use scheduler::Kind;

/// The setting that says where jobs run.
pub const FRAMEWORK: &str = "mapreduce.framework.name";

const KINDS: &[Kind] = &[slurm::SLURM, yarn::YARN];

/// Runs a job where its settings say, and records it in the user's history.
pub fn run(
    job: Job,
    catalog: &Catalog,
    observers: &mut [&mut dyn Observer],
) -> Result<Summary, Error> {
    match kind(&job.settings).map_err(Error::Setup)? {
        Some(kind) => client::run(kind, job, catalog, observers),
        None => howdah_history::run(job, catalog, observers),
    }
}

/// Whether `settings` have jobs run on a cluster.
pub fn is_chosen(settings: &Settings) -> bool {
    matches!(kind(settings), Ok(Some(_)))
}

/// The scheduler that `settings` name, unless they have jobs run on this machine.
fn kind(settings: &Settings) -> Result<Option<&'static Kind>> {
    let name = settings.get(FRAMEWORK).unwrap_or_default().trim().to_ascii_lowercase();
    match KINDS.iter().find(|kind| kind.name == name) {
        // Hadoop 1's job tracker is `classic`.
        None if !["", "local", "classic"].contains(&&*name) => {
            Err(settings.invalid(FRAMEWORK, "expected local, yarn or slurm").into())
        }
        kind => Ok(kind),
    }
}
