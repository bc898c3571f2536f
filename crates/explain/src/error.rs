//! Why a job cannot be replayed or checked.

use std::io;
use std::path::{Path, PathBuf};

use howdah_engine::{Failure, JobId};
use howdah_storage::describe;

/// The result of replaying or checking.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job cannot be replayed or checked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The job's record cannot be read.
    #[error(transparent)]
    History(#[from] howdah_history::Error),
    /// Its input cannot be listed or read.
    #[error(transparent)]
    Input(#[from] howdah_formats::Error),
    /// Its programs cannot be made, or a task that is needed on the way fails.
    #[error(transparent)]
    Task(#[from] Failure),
    /// A local file cannot be used.
    #[error("{}: {}", .0.display(), describe(.1))]
    File(PathBuf, io::Error),
    /// The findings cannot be written out.
    #[error("cannot print the findings: {}", describe(.0))]
    Print(#[from] io::Error),
    /// The history holds no job that failed.
    #[error("no job in the history has failed")]
    NoFailedJob,
    /// No task of the job failed.
    #[error("no task of {0} failed, so there is nothing to replay")]
    NoFailedTask(JobId),
    /// The job read a pipe.
    #[error(
        "{0} read its input from a pipe, and that is kept only if the job fails and it is under \
         {limit} MB; save the input in a file, and run the job on that",
        limit = crate::recorded::PIPED_LIMIT >> 20
    )]
    PipedInputGone(JobId),
    /// The history masked a part of a command.
    #[error(
        "a command of {0} held a secret, which was not recorded; pass it as a variable instead"
    )]
    MaskedCommand(JobId),
    /// Howdah does not see the job's records.
    #[error("this job reads or divides its records by its own code, so Howdah cannot vary them")]
    OwnInput,
}

impl Error {
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::File(path.to_owned(), cause)
    }
}
