//! The hidden folder of a running job, and the clearing of those that dead jobs left.
//!
//! A job holds a lock on a file beside its folder, which the system releases however the job ends.
//! The lock file is made before the folder and deleted after it, and only the holder of the lock
//! deletes either. On HDFS the lock is the lease on a file that is open for writing, which lapses
//! a minute after its holder has died.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::MetadataExt;

use parking_lot::Mutex;
use rustix::fs::{Mode, OFlags};

use super::STAGING_PREFIX as PREFIX;
use crate::copy::unique_name;
use crate::{Error, Location, Result, Sink, Storage};

const LOCK_SUFFIX: &str = ".lock";
const RESULT: &str = "result";
const PARKED: &str = "parked";

/// A staging folder that this process owns. Dropping it deletes the folder.
#[derive(Debug)]
pub(super) struct Staging {
    storage: Storage,
    root: Location,
    lock: Option<Lock>,
    /// The parent folders that were made for it, deepest first.
    made: Vec<Location>,
}

enum Lock {
    File(File),
    /// The mutex only lets threads share the staging folder.
    Lease {
        _open: Mutex<Box<dyn Sink>>,
    },
}

impl std::fmt::Debug for Lock {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Lock")
    }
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
        let lock = lock(storage, &staging.root, Storage::create);
        staging.lock = Some(lock.map_err(|cause| Error::io(parent, cause))?);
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
    let names: Vec<_> = match storage.local_path(parent) {
        // Names alone are read, since the folder may be large.
        Some(path) => {
            let entries = fs::read_dir(path).into_iter().flatten().flatten();
            entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
        }
        None => {
            let entries = storage.list(parent).into_iter().flatten();
            entries.map(|entry| entry.location.name().to_owned()).collect()
        }
    };
    for name in names {
        let name = name.strip_suffix(LOCK_SUFFIX).unwrap_or(&name);
        let id = name.strip_prefix(PREFIX).unwrap_or_default();
        if id.len() != 16 || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            continue;
        }
        let root = parent.join(name);
        if let Ok(lock) = lock(storage, &root, Storage::append)
            && !matches!(&lock, Lock::File(file) if file.try_lock().is_err())
        {
            drop(Staging { storage: storage.clone(), root, lock: Some(lock), made: Vec::new() });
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
/// A lease is taken by calling `open`.
fn lock(
    storage: &Storage,
    root: &Location,
    open: fn(&Storage, &Location) -> Result<Box<dyn Sink>>,
) -> io::Result<Lock> {
    let Some(path) = storage.local_path(&lock_file(root)) else {
        return match open(storage, &lock_file(root)) {
            Ok(sink) => Ok(Lock::Lease { _open: Mutex::new(sink) }),
            Err(Error::Io { cause, .. }) => Err(cause),
            Err(other) => Err(other.into()),
        };
    };
    let flags = OFlags::RDWR | OFlags::CREATE | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::from_raw_mode(0o644))?);
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
        Ok(()) if file.metadata()?.nlink() == 0 => Err(io::ErrorKind::NotFound.into()),
        // A file system without locks still runs jobs. Nothing is ever cleared there, because
        // clearing asks for the lock again.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(Lock::File(file)),
    }
}
