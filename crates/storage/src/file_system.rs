//! The seam between Howdah and a kind of storage.

use std::any::Any;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use crate::{Error, Location, Result};

/// What is known about a file or folder.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Status {
    /// Where it is.
    pub location: Location,
    /// Whether it is a folder, or a link to one.
    pub is_dir: bool,
    /// Whether it is a symbolic link. The other fields then describe the target, if it is usable.
    pub is_link: bool,
    /// Its length in bytes; 0 for a folder.
    pub len: u64,
    /// When it was last written.
    pub modified: SystemTime,
    /// When it was last read.
    pub accessed: SystemTime,
    /// Its Unix permission bits, with the sticky bit.
    pub permissions: u32,
    /// The name of its owner.
    pub owner: Arc<str>,
    /// The name of its group.
    pub group: Arc<str>,
    /// How many copies of it are kept.
    pub replication: u16,
    /// The size of its blocks, where the storage cuts files into blocks.
    pub block_size: Option<u64>,
}

/// What a user may want to do to a file or folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Read it.
    Read,
    /// Write it.
    Write,
}

/// A change to what a [`Status`] reports.
#[derive(Clone, Copy, Debug)]
pub enum Change<'a> {
    /// Set the permission bits.
    Permissions(u32),
    /// Set the owner, by name.
    Owner(&'a str),
    /// Set the group, by name.
    Group(&'a str),
    /// Set the times that are given.
    Times {
        /// Of the last write.
        modified: Option<SystemTime>,
        /// Of the last read.
        accessed: Option<SystemTime>,
    },
    /// Set the number of copies, where the storage keeps several.
    Replication(u16),
    /// Cut a file down to this length.
    Truncate(u64),
}

/// The size of a volume, in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Space {
    /// All that it can hold.
    pub capacity: u64,
    /// What it holds.
    pub used: u64,
    /// What the user may still add.
    pub available: u64,
}

/// A file open for reading. It is not buffered.
pub trait Source: Read + Seek + Send {
    /// Says that all from here to the offset `end` will be read, so that it can be fetched ahead.
    fn will_read_to(&mut self, _end: u64) {}

    /// The file of this machine behind it, if any, for work that the kernel can do directly.
    fn as_file(&self) -> Option<&File> {
        None
    }
}

impl Source for File {
    fn as_file(&self) -> Option<&File> {
        Some(self)
    }
}

/// A file open for writing. It is not buffered, and is complete only once finished or closed.
pub trait Sink: Write + Send {
    /// Completes the file and makes it survive a power cut.
    fn finish(self: Box<Self>) -> Result<()>;

    /// Completes the file without waiting for a disk, as `cp` does.
    fn close(self: Box<Self>) -> Result<()> {
        self.finish()
    }

    /// The file of this machine behind it, if any, for work that the kernel can do directly.
    fn as_file(&self) -> Option<&File> {
        None
    }
}

/// A kind of storage. Calls block, and report failures with the usual [`io::ErrorKind`]s.
pub trait FileSystem: Any + Send + Sync {
    /// Describes a file or folder.
    fn status(&self, location: &Location) -> Result<Status>;

    /// Describes what a folder holds, sorted by name.
    fn list(&self, folder: &Location) -> Result<Vec<Status>>;

    /// The names in a folder, sorted, each with whether it is a folder and no link. This may cost
    /// much less than a [`list`](Self::list).
    fn names(&self, folder: &Location) -> Result<Vec<(String, bool)>> {
        let name = |it: Status| (it.location.name().to_owned(), it.is_dir && !it.is_link);
        Ok(self.list(folder)?.into_iter().map(name).collect())
    }

    /// Opens a file for reading.
    fn open(&self, file: &Location) -> Result<Box<dyn Source>>;

    /// Makes a file and any missing parents, or empties the file that is there.
    fn create(&self, file: &Location) -> Result<Box<dyn Sink>>;

    /// Like [`create`](Self::create), for a task's output, which nothing reads before the job's
    /// commit. The file need not show until then.
    fn create_output(&self, file: &Location) -> Result<Box<dyn Sink>> {
        self.create(file)
    }

    /// Opens an existing file for writing at its end.
    fn append(&self, file: &Location) -> Result<Box<dyn Sink>>;

    /// Makes a folder and any missing parents. The folder may exist.
    fn mkdirs(&self, folder: &Location) -> Result<()>;

    /// Moves a file or folder within the volume. Fails with `AlreadyExists` if `to` is taken.
    fn rename(&self, from: &Location, to: &Location) -> Result<()>;

    /// Moves a file within the volume, over any file at `to`.
    fn replace(&self, from: &Location, to: &Location) -> Result<()>;

    /// Swaps two folders in one step. Fails with `Unsupported` where the storage cannot.
    fn exchange(&self, one: &Location, _other: &Location) -> Result<()> {
        Err(Error::io(one, io::ErrorKind::Unsupported))
    }

    /// Deletes a file, or a folder with all that it holds. Links are deleted, not followed.
    fn delete(&self, location: &Location) -> Result<()>;

    /// Deletes a folder only if it is empty.
    fn delete_empty(&self, folder: &Location) -> Result<()>;

    /// Moves a file or folder to the trash if the server keeps one, and says where it went.
    fn server_trash(&self, _location: &Location) -> Result<Option<Location>> {
        Ok(None)
    }

    /// Whether the user has this access, as far as the storage can tell beforehand.
    fn allows(&self, _location: &Location, _access: Access) -> Result<bool> {
        Ok(true)
    }

    /// Changes one attribute of a file or folder.
    fn change(&self, location: &Location, change: Change<'_>) -> Result<()>;

    /// Measures the volume at `location`.
    fn space(&self, location: &Location) -> Result<Space> {
        Err(Error::unsupported(location, "this storage does not tell its size"))
    }

    /// Makes a closed file, or the names in a folder, survive a power cut.
    fn sync(&self, _location: &Location) -> Result<()> {
        Ok(())
    }

    /// The path by which this machine's programs reach `location`, if they can.
    fn local_path(&self, _location: &Location) -> Option<PathBuf> {
        None
    }
}
