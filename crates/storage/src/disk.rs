//! This machine's file system, and the embedded store, which is one folder of it.
//!
//! Nothing leads out of the store: a [`Location`] holds no `..`, and the store follows no symbolic
//! link. One that another program put there can be listed, moved and deleted, but not used.

use std::fs::{self, DirBuilder, DirEntry, File, Metadata, Permissions};
use std::io::{self, Seek, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, chown};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use parking_lot::RwLock;
use rustix::fs::{AtFlags, CWD, Timespec, Timestamps, UTIME_OMIT};
use rustix::io::Errno;

use crate::error::At;
use crate::{
    Access, Change, Error, FileSystem, Location, Result, Sink, Source, Space, Status, at_once,
    calls_at_once, os, user,
};

/// How many written bytes may wait in memory before the disk is told to start on them.
const WRITE_BACK_BYTES: u64 = 8 << 20;

pub(crate) enum Disk {
    /// Without `durable`, nothing waits for the disk.
    Whole { durable: bool },
    Store {
        root: PathBuf,
        /// If they are remembered, the last two folders that were reached through no link: a
        /// copy or a move has two ends.
        checked: Option<RwLock<[PathBuf; 2]>>,
    },
}

impl Disk {
    /// Opens the store under `home`, with the user's folder ready.
    pub(crate) fn store(home: &Path, user_folder: &Location, is_brief: bool) -> Result<Self> {
        let root = home.join("store");
        if !root.is_dir() {
            // Private, so that a file copied in is no easier to read than its original was.
            let made = DirBuilder::new().recursive(true).mode(0o700).create(&root);
            made.at(&Location::local(&root))?;
        }
        let store = Self::Store { root, checked: is_brief.then(RwLock::default) };
        // A store that is read-only, or has a file in that place, is still of use.
        let _ = store.mkdirs(user_folder);
        Ok(store)
    }

    fn is_durable(&self) -> bool {
        !matches!(self, Self::Whole { durable: false })
    }

    fn sink(&self, file: File, location: &Location) -> Box<dyn Sink> {
        Box::new(DiskSink {
            file,
            location: location.clone(),
            durable: self.is_durable(),
            waiting: 0,
        })
    }

    /// The path for a call that follows a link at `location`.
    fn target(&self, location: &Location) -> Result<PathBuf> {
        let path = self.entry(location)?;
        if matches!(self, Self::Store { .. }) && path.is_symlink() {
            return Err(not_followed(location.name())).at(location);
        }
        Ok(path)
    }

    /// The path for a call that acts on a link at `location` itself.
    fn entry(&self, location: &Location) -> Result<PathBuf> {
        let Self::Store { root, checked } = self else { return Ok(location.path().into()) };
        // The trailing dot lets the store's own folder be a link to a larger disk.
        let Some(parent) = location.parent() else { return Ok(root.join(".")) };
        let path = root.join(&location.path()[1..]);
        let is_parent =
            |folder: &PathBuf| path.parent().map(Path::as_os_str) == Some(folder.as_os_str());
        if checked.as_ref().is_some_and(|checked| checked.read().iter().any(is_parent)) {
            return Ok(path);
        }
        let (mut folder, mut exists) = (root.clone(), true);
        for name in parent.path().split_terminator('/').skip(1) {
            folder.push(name);
            match folder.symlink_metadata() {
                Ok(found) if found.is_symlink() => return Err(not_followed(name)).at(location),
                found => exists &= found.is_ok(),
            }
        }
        if let Some(checked) = checked.as_ref().filter(|_| exists) {
            let [newer, older] = &mut *checked.write();
            *older = std::mem::replace(newer, folder);
        }
        Ok(path)
    }

    /// Like [`entry`](Self::entry), for a call after which a link could be at `location`.
    fn vacated(&self, location: &Location) -> Result<PathBuf> {
        let path = self.entry(location)?;
        if let Self::Store { checked: Some(checked), .. } = self {
            let start = path.as_os_str().as_encoded_bytes();
            let is_below = |it: &&mut PathBuf| it.as_os_str().as_encoded_bytes().starts_with(start);
            checked.write().iter_mut().filter(is_below).for_each(PathBuf::clear);
        }
        Ok(path)
    }

    fn entries(&self, folder: &Location) -> Result<Vec<(String, DirEntry)>> {
        let named = |entry: io::Result<DirEntry>| {
            let entry = entry?;
            let name = entry.file_name().into_string().map_err(|name| {
                let cause = format!("the name {name:?} is not UTF-8; rename that file");
                io::Error::new(io::ErrorKind::InvalidFilename, cause)
            })?;
            Ok((name, entry))
        };
        let entries = fs::read_dir(self.target(folder)?).at(folder)?;
        entries.map(named).collect::<io::Result<_>>().at(folder)
    }

    fn describe(&self, location: Location, mut metadata: Metadata) -> Status {
        let is_link = metadata.is_symlink();
        if is_link && matches!(self, Self::Whole { .. }) {
            metadata = fs::metadata(location.path()).unwrap_or(metadata);
        }
        Status {
            location,
            is_dir: metadata.is_dir(),
            is_link,
            len: if metadata.is_dir() { 0 } else { metadata.len() },
            modified: metadata.modified().unwrap_or(UNIX_EPOCH),
            accessed: metadata.accessed().unwrap_or(UNIX_EPOCH),
            permissions: metadata.mode() & 0o1777,
            owner: user::owner_name(metadata.uid()),
            group: user::group_name(metadata.gid()),
            replication: 1,
            block_size: None,
        }
    }

    /// Runs a kind of rename, and blames the end that is at fault.
    fn relink(
        &self,
        from: &Location,
        to: &Location,
        call: impl FnOnce(&Path, &Path) -> io::Result<()>,
    ) -> Result<()> {
        let source = self.vacated(from)?;
        call(&source, &self.vacated(to)?).map_err(|cause| {
            Error::io(if source.symlink_metadata().is_ok() { to } else { from }, cause)
        })
    }
}

impl FileSystem for Disk {
    fn status(&self, location: &Location) -> Result<Status> {
        let metadata = self.entry(location)?.symlink_metadata().at(location)?;
        Ok(self.describe(location.clone(), metadata))
    }

    fn list(&self, folder: &Location) -> Result<Vec<Status>> {
        let entries = self.entries(folder)?;
        let threads = calls_at_once(folder.volume(), entries.len());
        let all_metadata = at_once(&entries, threads, |(_, entry)| entry.metadata());
        let mut found = Vec::with_capacity(entries.len());
        for ((name, _), metadata) in entries.iter().zip(all_metadata) {
            let location = folder.join(name);
            match metadata {
                Ok(metadata) => found.push(self.describe(location, metadata)),
                Err(gone) if gone.kind() == io::ErrorKind::NotFound => {}
                Err(cause) => return Err(Error::io(&location, cause)),
            }
        }
        found.sort_unstable_by(|a, b| a.location.path().cmp(b.location.path()));
        Ok(found)
    }

    fn names(&self, folder: &Location) -> Result<Vec<(String, bool)>> {
        let is_folder = |entry: DirEntry| entry.file_type().is_ok_and(|kind| kind.is_dir());
        let entries = self.entries(folder)?.into_iter();
        let mut names: Vec<_> = entries.map(|(name, entry)| (name, is_folder(entry))).collect();
        names.sort_unstable();
        Ok(names)
    }

    fn open(&self, file: &Location) -> Result<Box<dyn Source>> {
        let flags = if matches!(self, Self::Store { .. }) { libc::O_NOFOLLOW } else { 0 };
        match File::options().read(true).custom_flags(flags).open(self.entry(file)?) {
            Ok(opened) => Ok(Box::new(opened)),
            // For a link, this has the better message.
            Err(cause) => self.target(file).and(Err(Error::io(file, cause))),
        }
    }

    fn create(&self, file: &Location) -> Result<Box<dyn Sink>> {
        let path = self.target(file)?;
        let created = match (File::create(&path), file.parent()) {
            (Err(cause), Some(parent)) if cause.kind() == io::ErrorKind::NotFound => {
                self.mkdirs(&parent)?;
                File::create(&path)
            }
            (created, _) => created,
        };
        Ok(self.sink(created.at(file)?, file))
    }

    fn append(&self, file: &Location) -> Result<Box<dyn Sink>> {
        let opened = File::options().append(true).open(self.target(file)?).at(file)?;
        Ok(self.sink(opened, file))
    }

    fn mkdirs(&self, folder: &Location) -> Result<()> {
        fs::create_dir_all(self.target(folder)?).at(folder)
    }

    fn rename(&self, from: &Location, to: &Location) -> Result<()> {
        self.relink(from, to, os::rename_new)
    }

    fn replace(&self, from: &Location, to: &Location) -> Result<()> {
        self.relink(from, to, |from, to| fs::rename(from, to))
    }

    fn exchange(&self, one: &Location, other: &Location) -> Result<()> {
        self.relink(one, other, os::exchange)
    }

    fn delete(&self, location: &Location) -> Result<()> {
        let path = self.vacated(location)?;
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound && path.is_dir() => {
                fs::remove_dir_all(&path).at(location)
            }
            result => result.at(location),
        }
    }

    fn delete_empty(&self, folder: &Location) -> Result<()> {
        fs::remove_dir(self.vacated(folder)?).at(folder)
    }

    fn change(&self, location: &Location, change: Change<'_>) -> Result<()> {
        let path = self.target(location)?;
        let unknown = |what, name| io::Error::other(format!("this machine has no {what} {name}"));
        match change {
            Change::Permissions(bits) => fs::set_permissions(path, Permissions::from_mode(bits)),
            Change::Owner(name) => {
                let id = uzers::get_user_by_name(name).map(|user| user.uid());
                let id = id.or(name.parse().ok()).ok_or_else(|| unknown("user", name));
                id.and_then(|id| chown(path, Some(id), None))
            }
            Change::Group(name) => {
                let id = uzers::get_group_by_name(name).map(|group| group.gid());
                let id = id.or(name.parse().ok()).ok_or_else(|| unknown("group", name));
                id.and_then(|id| chown(path, None, Some(id)))
            }
            Change::Times { modified, accessed } => set_times(&path, modified, accessed),
            Change::Replication(_) => Ok(()),
            Change::Truncate(len) => {
                File::options().write(true).open(path).and_then(|file| file.set_len(len))
            }
        }
        .at(location)
    }

    fn allows(&self, location: &Location, access: Access) -> Result<bool> {
        let mode = match access {
            Access::Read => rustix::fs::Access::READ_OK,
            Access::Write => rustix::fs::Access::WRITE_OK,
        };
        Ok(self.target(location).is_ok_and(|path| rustix::fs::access(path, mode).is_ok()))
    }

    fn space(&self, location: &Location) -> Result<Space> {
        let disk = rustix::fs::statvfs(self.target(location)?).at(location)?;
        Ok(Space {
            capacity: disk.f_blocks * disk.f_frsize,
            used: disk.f_blocks.saturating_sub(disk.f_bfree) * disk.f_frsize,
            available: disk.f_bavail * disk.f_frsize,
        })
    }

    fn sync(&self, location: &Location) -> Result<()> {
        if !self.is_durable() {
            return Ok(());
        }
        fsync(&File::open(self.target(location)?).at(location)?).at(location)
    }

    fn local_path(&self, location: &Location) -> Option<PathBuf> {
        self.target(location).ok()
    }
}

fn not_followed(name: &str) -> io::Error {
    let cause = format!("{name} is a symbolic link, which the store does not follow");
    io::Error::new(io::ErrorKind::PermissionDenied, cause)
}

fn set_times(
    path: &Path,
    modified: Option<SystemTime>,
    accessed: Option<SystemTime>,
) -> io::Result<()> {
    let timespec = |time: Option<SystemTime>| match time.map(|at| at.duration_since(UNIX_EPOCH)) {
        None => Ok(Timespec { tv_sec: 0, tv_nsec: UTIME_OMIT }),
        Some(Ok(after)) => Timespec::try_from(after).map_err(io::Error::other),
        Some(Err(before)) => Ok(-Timespec::try_from(before.duration()).map_err(io::Error::other)?),
    };
    let times =
        Timestamps { last_access: timespec(accessed)?, last_modification: timespec(modified)? };
    Ok(rustix::fs::utimensat(CWD, path, &times, AtFlags::empty())?)
}

fn fsync(file: &File) -> io::Result<()> {
    match rustix::fs::fsync(file) {
        // Pipes, devices and the folders of some network file systems have nothing to sync.
        Ok(()) | Err(Errno::INVAL | Errno::NOTSUP) => Ok(()),
        Err(errno) => Err(errno.into()),
    }
}

struct DiskSink {
    file: File,
    location: Location,
    durable: bool,
    /// Bytes written since write-back was last started.
    waiting: u64,
}

impl Write for DiskSink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.waiting += written as u64;
        if self.durable && self.waiting >= WRITE_BACK_BYTES {
            if let Ok(end) = self.file.stream_position() {
                os::start_write_back(&self.file, end.saturating_sub(self.waiting)..end);
            }
            self.waiting = 0;
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for DiskSink {
    fn finish(self: Box<Self>) -> Result<()> {
        if self.durable { fsync(&self.file).at(&self.location) } else { Ok(()) }
    }

    fn close(self: Box<Self>) -> Result<()> {
        Ok(())
    }

    fn as_file(&self) -> Option<&File> {
        Some(&self.file)
    }
}
