//! Why the history cannot be read or written.

use std::io;
use std::path::{Path, PathBuf};

use howdah_engine::JobId;
use howdah_storage::describe;

/// The result of using the history.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the history cannot be read or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The user has no data folder.
    #[error(transparent)]
    Home(#[from] howdah_storage::Error),
    /// One of its files cannot be used.
    #[error("{}: {}", path.display(), describe(cause))]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// It holds no job at all.
    #[error("no job has been run yet")]
    Empty,
    /// It holds no job of this name.
    #[error("there is no {0} in the history; `howdah jobs` lists what is there")]
    Unknown(JobId),
    /// This file no longer says what its job is.
    #[error("{} is damaged; you can delete the folder that holds it", .0.display())]
    Damaged(PathBuf),
    /// The job was stored in a format that this release does not know.
    #[error("{0} was recorded by a newer release of Howdah")]
    TooNew(JobId),
    /// The job's full description is damaged, or in another release's terms.
    #[error("{} does not describe a job that this release can run: {cause}", path.display())]
    Plan {
        /// The file.
        path: PathBuf,
        /// What does not fit.
        cause: serde_json::Error,
    },
    /// The job was asked to end, and has not.
    #[error("{0} has not ended yet; if its process is suspended, it will end once it is resumed")]
    StillRunning(JobId),
}

/// Names the file in an I/O result.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::File { path: path.to_owned(), cause })
    }
}
