//! The jobs that move files: [`distcp`] and [`archive`].
//!
//! Each lists its sources before the job starts, and puts the list in the job's parameters. The
//! maps then read no input: each takes its share of the list by its number.

mod archive;
mod distcp;
mod files;

use howdah_api::Jobs;

pub use archive::{USAGE as ARCHIVE_USAGE, archive};
pub use distcp::{USAGE as DISTCP_USAGE, distcp};

/// The jobs of both programs.
pub fn jobs() -> Jobs {
    Jobs::new().with::<distcp::CopyFiles>().with::<archive::Pack>()
}

/// A command line that makes no sense.
#[derive(Debug, thiserror::Error)]
#[error("{problem}\nUsage: hadoop {usage}")]
pub struct Usage {
    problem: String,
    usage: &'static str,
}

impl Usage {
    fn new(usage: &'static str, problem: impl Into<String>) -> Self {
        Self { problem: problem.into(), usage }
    }
}
