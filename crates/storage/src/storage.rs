//! One handle on every volume.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;

use howdah_settings::Settings;
use parking_lot::ReentrantMutex;

use crate::disk::Disk;
use crate::error::At;
use crate::har::Archives;
use crate::hdfs::Hdfs;
use crate::s3::S3;
use crate::{
    Access, Change, Error, FileSystem, Location, Result, Sink, Source, Space, Status, Volume,
};

/// Hands each operation to the file system of its location. Clones share their connections.
///
/// See [`FileSystem`] for the exact meaning of each operation.
#[derive(Clone)]
pub struct Storage(Arc<Volumes>);

struct Volumes {
    settings: Settings,
    home: Option<PathBuf>,
    is_brief: bool,
    /// Opened on first use, so that a job on local files makes no store and starts no client.
    open: ReentrantMutex<RefCell<FileSystems>>,
}

type FileSystems = BTreeMap<Volume, Arc<dyn FileSystem>>;

impl Storage {
    /// The storage that `settings` describe. Nothing is opened until it is used.
    pub fn new(settings: &Settings) -> Self {
        Self::build(settings, crate::home().ok(), false)
    }

    /// The same storage, for one short command. The store then looks for links on the way
    /// to a folder once, and not for each file in it.
    pub fn brief(&self) -> Self {
        Self::build(&self.0.settings, self.0.home.clone(), true)
    }

    /// Like [`new`](Self::new), with the store under `home` and not in the user's data folder.
    pub fn with_home(settings: &Settings, home: impl Into<PathBuf>) -> Self {
        Self::build(settings, Some(home.into()), false)
    }

    fn build(settings: &Settings, home: Option<PathBuf>, is_brief: bool) -> Self {
        Self(Arc::new(Volumes {
            settings: settings.clone(),
            home,
            is_brief,
            open: Default::default(),
        }))
    }

    /// The value of `fs.defaultFS`, if the user set one.
    pub(crate) fn default_url(&self) -> Option<&str> {
        self.0.settings.get("fs.defaultFS").map(str::trim).filter(|url| !url.is_empty())
    }

    fn file_system(&self, location: &Location) -> Result<Arc<dyn FileSystem>> {
        let volume = location.volume();
        // Held while a volume is opened, so that it is opened once. An archive opens its holder.
        let open = self.0.open.lock();
        if let Some(known) = open.borrow().get(volume) {
            return Ok(known.clone());
        }
        let settings = &self.0.settings;
        let opened: Arc<dyn FileSystem> = match volume {
            Volume::Local => {
                Arc::new(Disk::Whole { durable: settings.get("howdah.fsync") != Some("false") })
            }
            Volume::Store => {
                let home = self.0.home.as_ref().ok_or(Error::NoHome)?;
                Arc::new(Disk::store(home, &self.user_folder(volume), self.0.is_brief)?)
            }
            Volume::Hdfs(authority) => Arc::new(Hdfs::new(authority, settings).at(location)?),
            Volume::S3(bucket) => Arc::new(S3::new(bucket, settings).at(location)?),
            Volume::Har(holder) => {
                let files = self.file_system(&Location::root(Volume::clone(holder)))?;
                Arc::new(Archives::new(Volume::clone(holder), files))
            }
        };
        open.borrow_mut().insert(volume.clone(), opened.clone());
        Ok(opened)
    }

    /// The bucket that holds `location`, if it is on S3.
    pub(crate) fn bucket(&self, location: &Location) -> Result<Option<S3>> {
        let file_system: Arc<dyn Any> = self.file_system(location)?;
        Ok(file_system.downcast_ref().cloned())
    }

    /// The file system of two locations, which must share a volume.
    fn common_file_system(&self, from: &Location, to: &Location) -> Result<Arc<dyn FileSystem>> {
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

    /// The names in a folder, sorted, each with whether it is a folder and no link.
    pub fn names(&self, folder: &Location) -> Result<Vec<(String, bool)>> {
        self.file_system(folder)?.names(folder)
    }

    /// Opens a file for reading.
    pub fn open(&self, file: &Location) -> Result<Box<dyn Source>> {
        self.file_system(file)?.open(file)
    }

    /// Makes a file and any missing parents, or empties the file that is there.
    pub fn create(&self, file: &Location) -> Result<Box<dyn Sink>> {
        self.file_system(file)?.create(file)
    }

    /// Like [`create`](Self::create), for a task's output, which nothing reads before the job's
    /// commit. The file need not show until then.
    pub fn create_output(&self, file: &Location) -> Result<Box<dyn Sink>> {
        self.file_system(file)?.create_output(file)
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

    /// Moves a file or folder to the trash if the server keeps one, and says where it went.
    pub fn server_trash(&self, location: &Location) -> Result<Option<Location>> {
        self.file_system(location)?.server_trash(location)
    }

    /// Whether the user has this access, as far as the storage can tell beforehand.
    pub fn allows(&self, location: &Location, access: Access) -> Result<bool> {
        self.file_system(location)?.allows(location, access)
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
        if let Volume::Har(holder) = location.volume() {
            return self.canonical(&Location::root(Volume::clone(holder)).join(location.path()));
        }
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
