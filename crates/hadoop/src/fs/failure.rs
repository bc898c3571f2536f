//! How a command of the file shell can fail.

use std::io;

use howdah_storage::describe;

pub(super) type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    /// The command line is wrong. This ends the command.
    #[error("{0}")]
    Usage(String),
    /// Standard output takes no more. This ends the command.
    #[error("Unable to write to output stream: {}", describe(.0))]
    Output(io::Error),
    /// A path cannot be treated as asked.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Storage(#[from] howdah_storage::Error),
    #[error(transparent)]
    Setting(#[from] howdah_settings::Error),
}

impl Failure {
    pub(super) fn usage(mistake: impl Into<String>) -> Self {
        Self::Usage(mistake.into())
    }

    /// A problem with one path, in the shape that Hadoop's clients parse.
    pub(super) fn at(path: &str, problem: impl std::fmt::Display) -> Self {
        Self::Refused(format!("`{path}': {problem}"))
    }

    pub(super) fn missing(path: &str) -> Self {
        Self::at(path, "No such file or directory")
    }
}
