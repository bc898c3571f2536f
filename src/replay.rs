//! `howdah replay`: what a failed task fails on.

use std::io;

use howdah_engine::{Catalog, JobId};

/// Run a failed task again, and narrow it down to the record that it fails on
///
/// That input is saved, and a command is printed that reproduces the failure with it. The job's
/// output is not touched.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  howdah replay\n  howdah replay job_1768312800000_0001")]
pub struct Replay {
    /// The job [default: the latest that failed]
    job: Option<JobId>,
}

impl Replay {
    pub fn execute(self) -> anyhow::Result<u8> {
        howdah_explain::replay(self.job, &catalog(), &mut io::stdout())?;
        Ok(0)
    }
}

/// Every kind of program that can run again outside of its job.
pub fn catalog() -> Catalog {
    howdah_streaming::catalog().with(howdah_examples::jobs().catalog())
}
