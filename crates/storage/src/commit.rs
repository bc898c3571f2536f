//! A job's output is whole or absent.
//!
//! Each attempt of a task writes into a folder of its own, hidden beside the destination. What the
//! successful ones wrote then appears at once: by a rename (see [`rename`]), or on S3 by completing
//! uploads (see [`PendingUploads`]).

mod rename;
mod replaceable;
mod staging;

use crate::s3::PendingUploads;
use crate::{Error, Location, Result, Storage};
use rename::PendingFolder;
use staging::Staging;

/// The folder in a job's output that holds the records which were set aside.
pub const SKIPPED_FOLDER: &str = "_skipped";
/// How the name of a job's hidden folder starts.
pub(crate) const STAGING_PREFIX: &str = ".howdah-job-";
/// The empty file that marks an output as whole.
pub(crate) const SUCCESS: &str = "_SUCCESS";

/// What to do about a destination that exists.
#[derive(Clone, Copy, Debug)]
pub enum Existing<'a> {
    /// Fail, as Hadoop does.
    Refuse,
    /// Replace it once the job has succeeded, if it holds nothing but a job's output.
    Replace {
        /// What the job reads. A destination that holds any of it is refused.
        inputs: &'a [Location],
    },
}

/// The output of a running job. Dropping it without a commit removes all that it made.
#[derive(Debug)]
pub struct StagedOutput(Pending);

#[derive(Debug)]
enum Pending {
    Folder(PendingFolder),
    Uploads(PendingUploads),
}

impl StagedOutput {
    /// Checks the destination, clears what dead jobs left beside it, and makes a staging folder.
    pub fn begin(
        storage: &Storage,
        destination: &Location,
        existing: Existing<'_>,
    ) -> Result<Self> {
        let exists = || Error::OutputExists(destination.clone());
        let parent = destination.parent().ok_or_else(exists)?;
        // First, because this may finish a commit or put back an earlier output.
        let uploads =
            storage.bucket(destination)?.map(|s3| PendingUploads::recover(s3, destination));
        let uploads = uploads.transpose()?;
        if uploads.is_none() {
            staging::clear_abandoned(storage, &parent);
        }
        let earlier = storage.find(destination)?;
        match (&earlier, existing) {
            (None, _) => {}
            (Some(_), Existing::Refuse) => return Err(exists()),
            (Some(earlier), Existing::Replace { inputs }) => {
                replaceable::check(storage, earlier, inputs)?;
            }
        }
        Ok(Self(match uploads {
            Some(uploads) => Pending::Uploads(uploads.start()?),
            None => Pending::Folder(PendingFolder {
                staging: Staging::create(storage, &parent)?,
                storage: storage.clone(),
                destination: destination.clone(),
                earlier,
            }),
        }))
    }

    /// The staging folder.
    pub fn root(&self) -> &Location {
        match &self.0 {
            Pending::Folder(folder) => folder.staging.root(),
            Pending::Uploads(uploads) => uploads.root(),
        }
    }

    /// Where an attempt writes its part and side files. The task makes the folder if it needs it.
    pub fn attempt_dir(root: &Location, attempt: &str) -> Location {
        root.join(attempt)
    }

    /// Makes all that an attempt wrote, if anything, part of the pending result.
    pub fn commit_attempt(&self, attempt: &str) -> Result<()> {
        let attempt = Self::attempt_dir(self.root(), attempt);
        match &self.0 {
            Pending::Folder(folder) => folder.keep(&attempt)?,
            Pending::Uploads(uploads) => uploads.keep(attempt),
        }
        Ok(())
    }

    /// Deletes all that an attempt wrote, if anything.
    pub fn abort_attempt(&self, attempt: &str) -> Result<()> {
        let attempt = Self::attempt_dir(self.root(), attempt);
        match &self.0 {
            Pending::Folder(folder) => folder.discard(&attempt),
            Pending::Uploads(uploads) => uploads.discard(&attempt),
        }
    }

    /// Makes the result appear at the destination, with a `_SUCCESS` file if asked.
    pub fn commit(self, success_marker: bool) -> Result<()> {
        match self.0 {
            Pending::Folder(folder) => folder.commit(success_marker),
            Pending::Uploads(uploads) => uploads.commit(success_marker),
        }
    }
}
