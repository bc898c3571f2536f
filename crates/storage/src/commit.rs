//! A job's output is whole or absent.
//!
//! All is written in a hidden staging folder beside the destination:
//!
//! ```text
//! .howdah-job-ID.lock    locked for as long as the job lives
//! .howdah-job-ID/
//!     ATTEMPT/           what one attempt of a task has written so far
//!     result/            the files of the attempts that succeeded
//! ```
//!
//! One rename then makes `result` the destination, or one exchange swaps it for the output of an
//! earlier job. A job that is killed leaves only the hidden folder, which the next job clears.

mod replaceable;
mod staging;

use std::io;

use crate::{Error, Location, Result, Status, Storage};
use staging::Staging;

/// The folder in a job's output that holds the records which were set aside.
pub const SKIPPED_FOLDER: &str = "_skipped";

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
pub struct StagedOutput {
    storage: Storage,
    destination: Location,
    /// The earlier output that is to be replaced.
    earlier: Option<Status>,
    staging: Staging,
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
        // First, because this may put back an earlier output.
        staging::clear_abandoned(storage, &parent);
        let earlier = storage.find(destination)?;
        match (&earlier, existing) {
            (None, _) => {}
            (Some(_), Existing::Refuse) => return Err(exists()),
            (Some(earlier), Existing::Replace { inputs }) => {
                replaceable::check(storage, earlier, inputs)?;
            }
        }
        let staging = Staging::create(storage, &parent)?;
        Ok(Self { storage: storage.clone(), destination: destination.clone(), earlier, staging })
    }

    /// The staging folder.
    pub fn root(&self) -> &Location {
        self.staging.root()
    }

    /// Where an attempt writes its part and side files. The task makes the folder if it needs it.
    pub fn attempt_dir(root: &Location, attempt: &str) -> Location {
        root.join(attempt)
    }

    /// Moves all that an attempt wrote, if anything, into the pending result.
    pub fn commit_attempt(&self, attempt: &str) -> Result<()> {
        let entries = match self.storage.list(&Self::attempt_dir(self.root(), attempt)) {
            Err(error) if error.is_not_found() => return Ok(()),
            entries => entries?,
        };
        for entry in &entries {
            // Howdah has synced the parts that it wrote; users' programs seldom sync side files.
            if entry.is_dir || !replaceable::is_part(entry.location.name()) {
                self.storage.sync_tree(entry)?;
            }
            self.merge(entry, entry.location.name())?;
        }
        Ok(())
    }

    /// Moves `entry` to `path` in the result. Tasks may share folders, but not files.
    fn merge(&self, entry: &Status, path: &str) -> Result<()> {
        let target = self.staging.result().join(path);
        match self.storage.rename(&entry.location, &target) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            moved => return moved,
        }
        if !entry.is_dir || entry.is_link || !self.storage.status(&target)?.is_dir {
            return Err(Error::OutputClash(self.destination.join(path)));
        }
        for child in self.storage.list(&entry.location)? {
            self.merge(&child, &format!("{path}/{}", child.location.name()))?;
        }
        self.storage.sync(&target)
    }

    /// Deletes all that an attempt wrote, if anything.
    pub fn abort_attempt(&self, attempt: &str) -> Result<()> {
        match self.storage.delete(&Self::attempt_dir(self.root(), attempt)) {
            Err(error) if error.is_not_found() => Ok(()),
            deleted => deleted,
        }
    }

    /// Makes the result appear at the destination, with a `_SUCCESS` file if asked.
    pub fn commit(self, success_marker: bool) -> Result<()> {
        let result = self.staging.result();
        // If someone deleted the staging folder, the marker must not bring it back empty.
        self.storage.status(&result)?;
        if success_marker {
            self.storage.create(&result.join("_SUCCESS"))?.close()?;
        }
        self.storage.sync(&result)?;
        self.publish(&result).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => Error::OutputRace(self.destination.clone()),
            _ => error,
        })?;
        // The job has succeeded, even in a folder that may be written but not opened.
        let _ = self.storage.sync(&self.destination.join(".."));
        Ok(())
    }

    fn publish(&self, result: &Location) -> Result<()> {
        let Self { storage, destination, .. } = self;
        let Some(earlier) = &self.earlier else { return storage.rename(result, destination) };
        let Some(current) = storage.find(destination)? else {
            return storage.rename(result, destination);
        };
        replaceable::check(storage, &current, &[])?;
        if current.modified != earlier.modified {
            return Err(Error::OutputRace(destination.clone()));
        }
        match storage.exchange(result, destination) {
            Err(error) if error.kind() == io::ErrorKind::Unsupported => {
                self.staging.park(destination)?;
                storage.rename(result, destination)
            }
            swapped => swapped,
        }
    }
}
