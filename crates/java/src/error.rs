//! Why Java cannot be set up or started.

use std::io;
use std::path::{Path, PathBuf};

use howdah_storage::describe;

use crate::jdk::LEAST_VERSION;

/// The result of setting up or starting Java.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why Java cannot be set up or started. Each message says what to do about it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no JDK that will do.
    #[error(
        "this needs a JDK, version {LEAST_VERSION} or later, but {0}. To install one:\n  \
         Debian, Ubuntu:  sudo apt install openjdk-{LEAST_VERSION}-jdk-headless\n  \
         macOS:           brew install openjdk@{LEAST_VERSION}\n\
         If it is not on PATH then, set JAVA_HOME to its folder"
    )]
    NoJdk(String),
    /// Some of Hadoop's jars are missing.
    #[error(
        "this needs Hadoop's jars, and {} has no {artifact}. To get them, run:\n  {command}",
        folder.display()
    )]
    NoJars {
        /// Where they were looked for.
        folder: PathBuf,
        /// The first that is missing.
        artifact: &'static str,
        /// What gets it.
        command: String,
    },
    /// The bridge does not compile against the jars.
    #[error(
        "Howdah's Java classes do not compile against these jars, which must be those of Hadoop 3 \
         with slf4j. To get such, unset HADOOP_HOME and HOWDAH_HADOOP_JARS and run:\n  \
         howdah setup java\n{0}"
    )]
    Compile(String),
    /// A jar could not be fetched.
    #[error("cannot get {url}: {cause}")]
    Download {
        /// Its address, without credentials.
        url: String,
        /// What went wrong.
        cause: String,
    },
    /// A local file cannot be used.
    #[error("{}: {}", path.display(), describe(cause))]
    File {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// Howdah's data folder or a file system cannot be used.
    #[error(transparent)]
    Storage(#[from] howdah_storage::Error),
}

impl Error {
    /// Turns an I/O error into one that names `path`.
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }
}
