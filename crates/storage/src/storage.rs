//! One handle on every volume.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use howdah_settings::Settings;

use crate::disk::Disk;
use crate::error::At;
use crate::{Change, Error, FileSystem, Location, Result, Sink, Source, Space, Status, Volume};

/// Hands each operation to the file system of its location. Clones share their connections.
///
/// See [`FileSystem`] for the exact meaning of each operation.
#[derive(Clone)]
pub struct Storage(Arc<Volumes>);

struct Volumes {
    default_url: Option<String>,
    home: Option<PathBuf>,
    /// Opened on first use, so that a job on local files makes no store.
    store: OnceLock<Disk>,
}

impl Storage {
    /// The storage that `settings` describe. Nothing is opened until it is used.
    pub fn new(settings: &Settings) -> Self {
        Self::build(settings, crate::home().ok())
    }

    /// Like [`new`](Self::new), with the store under `home` and not in the user's data folder.
    pub fn with_home(settings: &Settings, home: impl Into<PathBuf>) -> Self {
        Self::build(settings, Some(home.into()))
    }

    fn build(settings: &Settings, home: Option<PathBuf>) -> Self {
        let default_url = settings.get("fs.defaultFS").map(str::trim).filter(|url| !url.is_empty());
        let default_url = default_url.map(str::to_owned);
        Self(Arc::new(Volumes { default_url, home, store: OnceLock::new() }))
    }

    /// The value of `fs.defaultFS`, if the user set one.
    pub(crate) fn default_url(&self) -> Option<&str> {
        self.0.default_url.as_deref()
    }

    fn file_system(&self, location: &Location) -> Result<&dyn FileSystem> {
        match location.volume() {
            Volume::Local => Ok(&Disk::Whole),
            Volume::Store => match self.0.store.get() {
                Some(store) => Ok(store),
                None => {
                    let home = self.0.home.as_ref().ok_or(Error::NoHome)?;
                    let store = Disk::store(home, &self.user_folder(&Volume::Store))?;
                    Ok(self.0.store.get_or_init(|| store))
                }
            },
        }
    }

    /// The file system of two locations, which must share a volume.
    fn common_file_system(&self, from: &Location, to: &Location) -> Result<&dyn FileSystem> {
        if from.volume() != to.volume() {
            return Err(Error::io(to, io::ErrorKind::CrossesDevices));
        }
        self.file_system(from)
    }

    /// Describes a file or folder.
    pub fn status(&self, location: &Location) -> Result<Status> {
        self.file_system(location)?.status(location)
    }

    /// Describes a file or folder, or gives `None` if there is none.
    pub fn find(&self, location: &Location) -> Result<Option<Status>> {
        match self.file_system(location)?.status(location) {
            Err(error) if error.is_not_found() => Ok(None),
            status => status.map(Some),
        }
    }

    /// Whether anything is at `location`.
    pub fn exists(&self, location: &Location) -> Result<bool> {
        Ok(self.find(location)?.is_some())
    }

    /// Describes what a folder holds, sorted by name.
    pub fn list(&self, folder: &Location) -> Result<Vec<Status>> {
        self.file_system(folder)?.list(folder)
    }

    /// Opens a file for reading.
    pub fn open(&self, file: &Location) -> Result<Box<dyn Source>> {
        self.file_system(file)?.open(file)
    }

    /// Makes a file and any missing parents, or empties the file that is there.
    pub fn create(&self, file: &Location) -> Result<Box<dyn Sink>> {
        self.file_system(file)?.create(file)
    }

    /// Opens an existing file for writing at its end.
    pub fn append(&self, file: &Location) -> Result<Box<dyn Sink>> {
        self.file_system(file)?.append(file)
    }

    /// Reads a whole file.
    pub fn read(&self, file: &Location) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(file)?.read_to_end(&mut bytes).at(file)?;
        Ok(bytes)
    }

    /// Makes `bytes` the content of a file, which is never seen half written.
    pub fn write(&self, file: &Location, bytes: &[u8]) -> Result<()> {
        let mut pending = self.pending(file)?;
        pending.write_all(bytes).at(file)?;
        pending.publish_over()
    }

    /// Makes a folder and any missing parents. The folder may exist.
    pub fn mkdirs(&self, folder: &Location) -> Result<()> {
        self.file_system(folder)?.mkdirs(folder)
    }

    /// Moves a file or folder within a volume. Fails with `AlreadyExists` if `to` is taken.
    pub fn rename(&self, from: &Location, to: &Location) -> Result<()> {
        self.common_file_system(from, to)?.rename(from, to)
    }

    pub(crate) fn replace(&self, from: &Location, to: &Location) -> Result<()> {
        self.common_file_system(from, to)?.replace(from, to)
    }

    pub(crate) fn exchange(&self, one: &Location, other: &Location) -> Result<()> {
        self.common_file_system(one, other)?.exchange(one, other)
    }

    /// Deletes a file, or a folder with all that it holds. The root of a volume is refused.
    pub fn delete(&self, location: &Location) -> Result<()> {
        if location.is_root() {
            return Err(io::Error::other("a root folder cannot be deleted")).at(location);
        }
        self.file_system(location)?.delete(location)
    }

    /// Deletes a folder only if it is empty.
    pub fn delete_empty(&self, folder: &Location) -> Result<()> {
        self.file_system(folder)?.delete_empty(folder)
    }

    /// Changes one attribute of a file or folder.
    pub fn change(&self, location: &Location, change: Change<'_>) -> Result<()> {
        self.file_system(location)?.change(location, change)
    }

    /// Measures the volume at `location`.
    pub fn space(&self, location: &Location) -> Result<Space> {
        self.file_system(location)?.space(location)
    }

    /// Makes a closed file, or the names in a folder, survive a power cut.
    pub fn sync(&self, location: &Location) -> Result<()> {
        self.file_system(location)?.sync(location)
    }

    /// Like [`sync`](Self::sync), for a file or a folder with all that it holds.
    pub fn sync_tree(&self, top: &Status) -> Result<()> {
        if top.is_link {
            return Ok(());
        }
        if top.is_dir {
            self.list(&top.location)?.iter().try_for_each(|entry| self.sync_tree(entry))?;
        }
        self.sync(&top.location)
    }

    /// The path by which this machine's programs reach a location on the disk or in the store.
    pub fn local_path(&self, location: &Location) -> Option<PathBuf> {
        self.file_system(location).ok()?.local_path(location)
    }

    /// One name for a place that has several, through links or because the store is on the disk.
    /// The place need not exist.
    pub fn canonical(&self, location: &Location) -> Location {
        let real = self.local_path(location).and_then(|path| {
            path.ancestors().find_map(|known| {
                Some(known.canonicalize().ok()?.join(path.strip_prefix(known).ok()?))
            })
        });
        real.map_or_else(|| location.clone(), |real| Location::local(&real))
    }
}

impl std::fmt::Debug for Storage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Storage").field("home", &self.0.home).finish_non_exhaustive()
    }
}
