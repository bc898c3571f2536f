//! The commit on storage that can rename.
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

use std::io;

use super::staging::Staging;
use super::{SUCCESS, replaceable};
use crate::{Error, Location, Result, Status, Storage};

/// An output that waits in a staging folder.
#[derive(Debug)]
pub(super) struct PendingFolder {
    pub(super) storage: Storage,
    pub(super) destination: Location,
    /// The earlier output that is to be replaced.
    pub(super) earlier: Option<Status>,
    pub(super) staging: Staging,
}

impl PendingFolder {
    /// Moves all that an attempt wrote, if anything, into the pending result.
    pub(super) fn keep(&self, attempt: &Location) -> Result<()> {
        let entries = match self.storage.list(attempt) {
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
    pub(super) fn discard(&self, attempt: &Location) -> Result<()> {
        match self.storage.delete(attempt) {
            Err(error) if error.is_not_found() => Ok(()),
            deleted => deleted,
        }
    }

    /// Makes the result appear at the destination, with a `_SUCCESS` file if asked.
    pub(super) fn commit(self, success_marker: bool) -> Result<()> {
        let result = self.staging.result();
        // If someone deleted the staging folder, the marker must not bring it back empty.
        self.storage.status(&result)?;
        if success_marker {
            self.storage.create(&result.join(SUCCESS))?.close()?;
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
