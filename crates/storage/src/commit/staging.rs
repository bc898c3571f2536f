//! The hidden folder of a running job, and the clearing of those that dead jobs left.
//!
//! A job holds a lock on a file beside its folder, which the system releases however the job ends.
//! The lock file is made before the folder and deleted after it, and only the holder of the lock
//! deletes either.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::MetadataExt;

use rustix::fs::{Mode, OFlags};

use crate::copy::unique_name;
use crate::{Error, Location, Result, Storage};

const PREFIX: &str = ".howdah-job-";
const LOCK_SUFFIX: &str = ".lock";
const RESULT: &str = "result";
const PARKED: &str = "parked";

/// A staging folder that this process owns. Dropping it deletes the folder.
#[derive(Debug)]
pub(super) struct Staging {
    storage: Storage,
    root: Location,
    /// Storage that is not on this machine has no lock.
    lock: Option<File>,
    /// The parent folders that were made for it, deepest first.
    made: Vec<Location>,
}

impl Staging {
    /// Makes a staging folder in `parent`, and `parent` too if need be.
    pub(super) fn create(storage: &Storage, parent: &Location) -> Result<Self> {
        let mut tries_left = 8;
        loop {
            match Self::try_create(storage, parent) {
                // A failing job took back the empty parent, or a starting one cleared the lock file
                // before it was locked.
                Err(error) if tries_left > 0 && is_race(error.kind()) => tries_left -= 1,
                created => return created,
            }
        }
    }

    fn try_create(storage: &Storage, parent: &Location) -> Result<Self> {
        let mut made = Vec::new();
        for folder in std::iter::successors(Some(parent.clone()), Location::parent) {
            match storage.find(&folder)? {
                Some(found) if found.is_dir => break,
                Some(_) => return Err(Error::io(&folder, io::ErrorKind::NotADirectory)),
                None => made.push(folder),
            }
        }
        let root = parent.join(&unique_name(PREFIX));
        let mut staging = Self { storage: storage.clone(), root, lock: None, made };
        if !staging.made.is_empty() {
            storage.mkdirs(parent)?;
        }
        staging.lock = lock(storage, &staging.root).map_err(|cause| Error::io(parent, cause))?;
        storage.mkdirs(&staging.result())?;
        Ok(staging)
    }

    pub(super) fn root(&self) -> &Location {
        &self.root
    }

    /// The folder that becomes the job's output.
    pub(super) fn result(&self) -> Location {
        self.root.join(RESULT)
    }

    /// Moves an earlier output out of the way, on storage that cannot swap in one step. Unless the
    /// result then takes its place, whoever clears this staging folder puts it back.
    pub(super) fn park(&self, earlier: &Location) -> Result<()> {
        let parked = self.root.join(PARKED);
        self.storage.mkdirs(&parked)?;
        self.storage.rename(earlier, &parked.join(earlier.name()))
    }

    fn restore_parked(&self) -> Result<()> {
        let parked = self.root.join(PARKED);
        if !self.storage.exists(&parked)? || !self.storage.exists(&self.result())? {
            return Ok(());
        }
        for earlier in self.storage.list(&parked)? {
            let place = self.root.join("..").join(earlier.location.name());
            match self.storage.rename(&earlier.location, &place) {
                Err(newer) if newer.kind() == io::ErrorKind::AlreadyExists => {}
                restored => restored?,
            }
        }
        Ok(())
    }
}

impl Drop for Staging {
    /// What cannot be deleted now is left to the next job.
    fn drop(&mut self) {
        if self.restore_parked().is_ok() {
            let _ = self.storage.delete(&self.root);
        }
        if self.lock.is_some() {
            let _ = self.storage.delete(&lock_file(&self.root));
        }
        let _ = self.made.iter().try_for_each(|folder| self.storage.delete_empty(folder));
    }
}

/// Deletes the staging folders in `parent` whose jobs are dead. No failure here stops a job.
pub(super) fn clear_abandoned(storage: &Storage, parent: &Location) {
    // Names alone are read, since the folder may be large.
    let Some(Ok(entries)) = storage.local_path(parent).map(fs::read_dir) else { return };
    for name in entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()) {
        let name = name.strip_suffix(LOCK_SUFFIX).unwrap_or(&name);
        let id = name.strip_prefix(PREFIX).unwrap_or_default();
        if id.len() != 16 || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            continue;
        }
        let root = parent.join(name);
        if let Ok(Some(file)) = lock(storage, &root)
            && file.try_lock().is_ok()
        {
            drop(Staging { storage: storage.clone(), root, lock: Some(file), made: Vec::new() });
        }
    }
}

fn is_race(kind: io::ErrorKind) -> bool {
    matches!(kind, io::ErrorKind::NotFound | io::ErrorKind::WouldBlock)
}

fn lock_file(root: &Location) -> Location {
    root.join("..").join(&format!("{}{LOCK_SUFFIX}", root.name()))
}

/// Opens and locks the lock file of `root`. Fails with `WouldBlock` if another process has it.
fn lock(storage: &Storage, root: &Location) -> io::Result<Option<File>> {
    let Some(path) = storage.local_path(&lock_file(root)) else { return Ok(None) };
    let flags = OFlags::RDWR | OFlags::CREATE | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::from_raw_mode(0o644))?);
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
        Ok(()) if file.metadata()?.nlink() == 0 => Err(io::ErrorKind::NotFound.into()),
        // A file system without locks still runs jobs. Nothing is ever cleared there, because
        // clearing asks for the lock again.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(Some(file)),
    }
}
