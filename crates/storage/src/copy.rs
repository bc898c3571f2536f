//! Writing and copying so that no short file is ever seen under its final name.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufReader, Write};
use std::path::Path;

use crate::error::At;
use crate::{Change, Error, Location, Result, Sink, Source, Status, Storage, Volume};

/// A name that no other thread or machine picks.
pub fn unique_name(prefix: &str) -> String {
    format!("{prefix}{:016x}", RandomState::new().hash_one(std::process::id()))
}

/// A file that is written under a hidden name, and deleted unless it is published.
pub struct PendingFile<'a> {
    storage: &'a Storage,
    target: Location,
    sink: Box<dyn Sink>,
    /// None for a pipe or device, and for an object on S3, which are written directly.
    aside: Option<Aside>,
}

/// A hidden place in which to build a file or tree. It is cleared unless it is published.
pub struct Aside {
    storage: Storage,
    hidden: Location,
    target: Location,
    published: bool,
}

impl Aside {
    /// Picks a free name beside `target`. Nothing is made yet. On S3, where a rename is a second
    /// copy and no safer, a `target` that is free is built in place.
    pub fn new(storage: &Storage, target: &Location) -> Self {
        let published = is_object(target) && matches!(storage.exists(target), Ok(false));
        let hidden = match published {
            true => target.clone(),
            false => target.join("..").join(&unique_name("._COPYING_")),
        };
        Self { storage: storage.clone(), hidden, target: target.clone(), published }
    }

    /// Where to build.
    pub fn location(&self) -> &Location {
        &self.hidden
    }

    /// Gives what was built its name. Fails with `AlreadyExists` if that is taken.
    pub fn publish(self) -> Result<()> {
        self.publish_by(Storage::rename)
    }

    fn publish_by(
        mut self,
        rename: fn(&Storage, &Location, &Location) -> Result<()>,
    ) -> Result<()> {
        if !self.published {
            rename(&self.storage, &self.hidden, &self.target)?;
        }
        self.published = true;
        Ok(())
    }

    /// Words an error in terms of the name that the user knows.
    fn blame(&self, error: Error) -> Error {
        match error {
            Error::Io { location, cause } if location.starts_with(&self.hidden) => {
                Error::io(&self.target.join(&location.path()[self.hidden.path().len()..]), cause)
            }
            other => other,
        }
    }
}

impl Drop for Aside {
    fn drop(&mut self) {
        if !self.published {
            let _ = self.storage.delete(&self.hidden);
        }
    }
}

impl PendingFile<'_> {
    /// Adds the content of `file`.
    pub fn append_file(&mut self, file: &Location) -> Result<()> {
        let mut source = self.storage.open(file)?;
        transfer(&mut *source, &mut *self.sink, file, &self.target)
    }

    /// Gives the file its name. Fails with `AlreadyExists` if that is taken.
    pub fn publish(self) -> Result<()> {
        if is_object(&self.target) && self.storage.exists(&self.target)? {
            return Err(rustix::io::Errno::EXIST).at(&self.target);
        }
        self.sink.close()?;
        self.aside.map_or(Ok(()), Aside::publish)
    }

    /// Gives the file its name, in place of any file that has it.
    pub fn publish_over(self) -> Result<()> {
        self.sink.close()?;
        self.aside.map_or(Ok(()), |aside| aside.publish_by(Storage::replace))
    }
}

impl Write for PendingFile<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

impl Storage {
    /// Starts a file that will appear at `target` whole or not at all. Makes missing parents.
    pub fn pending(&self, target: &Location) -> Result<PendingFile<'_>> {
        let (sink, aside) = if is_stream(target) {
            (self.append(target)?, None)
        } else if is_object(target) {
            (self.create(target)?, None)
        } else {
            let aside = Aside::new(self, target);
            (self.create(&aside.hidden).map_err(|error| aside.blame(error))?, Some(aside))
        };
        Ok(PendingFile { storage: self, target: target.clone(), sink, aside })
    }

    /// Copies a file or tree between any two places, following links. The copy appears whole or
    /// not at all, and its files keep their permissions. Fails with `AlreadyExists` if `to` is taken.
    pub fn copy(&self, from: &Location, to: &Location) -> Result<()> {
        let source = self.status(from)?;
        let aside = Aside::new(self, to);
        self.copy_tree(&source, &aside.hidden, &aside.hidden).map_err(|e| aside.blame(e))?;
        aside.publish()
    }

    /// Copies a file straight to `to`, which should lie in an [`Aside`]. A failure leaves no `to`.
    pub fn copy_in_place(&self, from: &Location, to: &Location) -> Result<()> {
        let mut source = self.open(from)?;
        let mut sink = self.create(to)?;
        let copied = transfer(&mut *source, &mut *sink, from, to).and_then(|()| sink.close());
        copied.inspect_err(|_| drop(self.delete(to)))
    }

    fn copy_tree(&self, from: &Status, to: &Location, top: &Location) -> Result<()> {
        if from.is_dir {
            let entries = self.list(&from.location)?;
            self.mkdirs(to)?;
            // A copy that is made inside its source must not take in itself.
            return entries
                .iter()
                .filter(|entry| entry.location.name() != top.name())
                .try_for_each(|entry| self.copy_tree(entry, &to.join(entry.location.name()), top));
        }
        self.copy_in_place(&from.location, to)?;
        // An object has no permissions of its own to keep.
        if is_object(&from.location) {
            return Ok(());
        }
        self.change(to, Change::Permissions(from.permissions))
    }
}

/// Whether `location` is on S3, where a file appears whole or not at all as it is.
fn is_object(location: &Location) -> bool {
    matches!(location.volume(), Volume::S3(_))
}

/// Whether `location` is a pipe, a device, or a name like `/dev/stdout` for an open file. A rename
/// would put a plain file in its place.
fn is_stream(location: &Location) -> bool {
    let path = Path::new(location.path());
    let names_an_open_file = || path.starts_with("/dev") || path.starts_with("/proc");
    *location.volume() == Volume::Local
        && path.symlink_metadata().is_ok_and(|entry| {
            if entry.is_symlink() {
                names_an_open_file()
            } else {
                !entry.is_file() && !entry.is_dir()
            }
        })
}

fn transfer(
    source: &mut dyn Source,
    sink: &mut dyn Sink,
    from: &Location,
    to: &Location,
) -> Result<()> {
    source.will_read_to(u64::MAX);
    let copied = match (source.as_file(), sink.as_file()) {
        // Between two files the standard library has the kernel copy, or share, the blocks.
        (Some(mut source), Some(mut sink)) => io::copy(&mut source, &mut sink),
        _ => io::copy(&mut BufReader::with_capacity(1 << 20, source), sink),
    };
    // Either end may be at fault, so name both.
    let naming_source = |cause: io::Error| {
        io::Error::new(cause.kind(), format!("copying {from}: {}", crate::describe(&cause)))
    };
    copied.map(drop).map_err(naming_source).at(to)
}
