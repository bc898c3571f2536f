//! Why a command could not do its work.

use std::io;
use std::path::{Path, PathBuf};

/// The result of a command.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a command could not do its work.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The command line makes no sense.
    #[error("{0}")]
    Usage(String),
    /// A setting or configuration file cannot be used.
    #[error(transparent)]
    Settings(#[from] howdah_settings::Error),
    /// A path or a file system cannot be used.
    #[error(transparent)]
    Storage(#[from] howdah_storage::Error),
    /// Records cannot be read or written.
    #[error(transparent)]
    Formats(#[from] howdah_formats::Error),
    /// A job cannot be described as it was asked for.
    #[error(transparent)]
    Job(#[from] howdah_engine::Failure),
    /// The history of jobs cannot be read.
    #[error(transparent)]
    History(#[from] howdah_history::Error),
    /// Java cannot be started.
    #[error(transparent)]
    Java(#[from] howdah_java::Error),
    /// A local file cannot be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// Standard input or output failed.
    #[error(transparent)]
    Stdio(#[from] io::Error),
    /// A jar cannot be run.
    #[error("{0}")]
    Jar(String),
    /// An installation would replace a program that is not Howdah.
    #[error("{} exists and is no link to Howdah; choose another folder", .0.display())]
    Occupied(PathBuf),
}

impl Error {
    /// Turns an I/O error into one that names `path`.
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }
}
