//! What can go wrong between files and records.

use std::io;

use howdah_storage::{Location, describe};

use crate::MAX_RECORD_LEN;

/// The result of reading or writing records.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure to find, read or write records.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file system failed.
    #[error(transparent)]
    Storage(#[from] howdah_storage::Error),
    /// A setting has a value that makes no sense.
    #[error(transparent)]
    Settings(#[from] howdah_settings::Error),
    /// Nothing is at an input path.
    #[error("Input path does not exist: {location}")]
    MissingInput {
        /// The path as the user gave it.
        pattern: String,
        /// Where that leads.
        location: Location,
    },
    /// An input glob matches nothing that a job reads.
    #[error("Input Pattern {location} matches 0 files")]
    NoMatch {
        /// The glob as the user gave it.
        pattern: String,
        /// Where that leads.
        location: Location,
    },
    /// An input has a name that Hadoop passes over.
    #[error("Input path {0} is hidden: jobs skip names that start with _ or .")]
    HiddenInput(Location),
    /// An input folder holds a folder.
    #[error(
        "Not a file: {0} (to read subfolders, add \
         -D mapreduce.input.fileinputformat.input.dir.recursive=true)"
    )]
    NotAFile(Location),
    /// The splits would be too many to keep track of.
    #[error(
        "the input would be cut into more than {0} splits: ask for fewer maps or larger splits"
    )]
    TooManySplits(usize),
    /// A file's bytes are not what its format calls for. Reading it again will not help.
    #[error("cannot read {location} near byte {offset}: {cause}")]
    Damaged {
        /// The file.
        location: Location,
        /// The start of the bad record or, in a compressed file, how far decoding had come.
        offset: u64,
        /// What is wrong.
        cause: String,
    },
    /// Bytes are no typed object.
    #[error("bad typed bytes: {0}")]
    TypedBytes(String),
    /// A MapFile was given a key below the one before it.
    #[error("key out of order: {0}; a MapFile needs its keys in ascending order")]
    KeyOutOfOrder(String),
    /// Writing to a stream failed.
    #[error("cannot write the output: {}", describe(.0))]
    Write(io::Error),
}

/// Reports bytes that break their format's rules.
pub(crate) fn damaged(cause: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.to_string())
}

/// Reports a record beyond [`MAX_RECORD_LEN`].
pub(crate) fn too_long() -> io::Error {
    damaged(format_args!("a record is longer than the limit of {} MB", MAX_RECORD_LEN >> 20))
}

/// Reports a file that ends inside `what`.
pub(crate) fn cut_short(what: &str) -> io::Error {
    damaged(format_args!("the file ends in the middle of {what}"))
}
