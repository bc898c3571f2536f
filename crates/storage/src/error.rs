//! What can go wrong with a path or a file.

use std::io;

use crate::Location;

/// The result of a storage operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failed storage operation. Its message names the place and the cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file system refused or failed an operation.
    #[error("{location}: {}", describe(cause))]
    Io {
        /// Where it happened.
        location: Location,
        /// What the file system said.
        cause: io::Error,
    },
    /// A text is not a usable path, URL or glob.
    #[error("{text}: {problem}")]
    BadPath {
        /// The text as given.
        text: String,
        /// What is wrong with it.
        problem: String,
    },
    /// There is nowhere to keep Howdah's data.
    #[error("cannot find a folder for Howdah's data: set HOWDAH_HOME")]
    NoHome,
    /// A job's output folder is already there.
    #[error("Output directory {0} already exists")]
    OutputExists(Location),
    /// Something else wrote a job's output folder while the job ran.
    #[error("Output directory {0} already exists: it was written while this job ran")]
    OutputRace(Location),
    /// A folder may not be replaced by a job's output.
    #[error("will not overwrite {location}: {reason}")]
    NotReplaceable {
        /// The folder.
        location: Location,
        /// What would be lost.
        reason: String,
    },
    /// Two tasks of one job wrote a file of the same name.
    #[error("{0}: two tasks wrote this output file; put the task's number in its name")]
    OutputClash(Location),
}

impl Error {
    /// An I/O failure at `location`.
    pub fn io(location: &Location, cause: impl Into<io::Error>) -> Self {
        Self::Io { location: location.clone(), cause: cause.into() }
    }

    pub(crate) fn unsupported(location: &Location, why: &str) -> Self {
        Self::io(location, io::Error::new(io::ErrorKind::Unsupported, why))
    }

    pub(crate) fn bad_path(text: &str, problem: impl Into<String>) -> Self {
        Self::BadPath { text: text.to_owned(), problem: problem.into() }
    }

    /// The kind of I/O failure, or `Other` for a failure of another sort.
    pub fn kind(&self) -> io::ErrorKind {
        match self {
            Self::Io { cause, .. } => cause.kind(),
            _ => io::ErrorKind::Other,
        }
    }

    /// Whether nothing is at the location. That includes a path that leads through a file.
    pub fn is_not_found(&self) -> bool {
        matches!(self.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::new(error.kind(), error)
    }
}

/// The cause in the system's words, without Rust's "(os error 2)".
pub fn describe(cause: &io::Error) -> String {
    let text = cause.to_string();
    text.split(" (os error ").next().unwrap_or_default().to_owned()
}

/// Names the location in an I/O result.
pub(crate) trait At<T> {
    fn at(self, location: &Location) -> Result<T>;
}

impl<T, E: Into<io::Error>> At<T> for Result<T, E> {
    fn at(self, location: &Location) -> Result<T> {
        self.map_err(|cause| Error::io(location, cause))
    }
}
