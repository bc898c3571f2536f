//! The folders that programs run in, and the files shipped into them.
//!
//! The shipped files are fetched and unpacked once, into a template. Each task then gets copies of
//! the small ones and links to the template's large ones, so that it never touches an original.

use std::fs::{self, File, Permissions};
use std::io::{self, BufReader};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use howdah_storage::{Location, Storage, describe};
use parking_lot::{RwLock, RwLockReadGuard};

use crate::{Failure, Job, Result, ShippedFile, Watcher};

/// Above this, a copy for each task would cost more than starting the task.
const MAX_COPIED: u64 = 1 << 20;

/// A process started while a copy is open for writing inherits it for a moment, and running the
/// copy in that moment fails with "Text file busy". So copying and starting take turns.
static COPYING: RwLock<()> = RwLock::new(());

pub(super) struct Folders {
    /// Its folder holds all the others.
    watcher: Arc<Watcher>,
    /// The user's own folder, or the template.
    source: Option<PathBuf>,
    private: bool,
    /// The names in the template, and whether each is copied.
    entries: Vec<(String, bool)>,
}

impl Folders {
    pub fn new(job: &Job, storage: &Storage, watcher: Arc<Watcher>) -> Result<Folders> {
        let mut folders = Folders {
            watcher,
            source: job.work_dir.clone(),
            private: job.work_dir.is_none(),
            entries: Vec::new(),
        };
        for file in &job.files {
            let cannot =
                |cause| Failure::permanent(format!("cannot ship {}: {cause}", file.source));
            storage.status(&file.source).map_err(|e| cannot(describe(&e.kind().into())))?;
            if folders.private {
                folders.add(file, storage).map_err(|error| cannot(describe(&error)))?;
            }
        }
        Ok(folders)
    }

    /// A folder with all that a task will find in its own.
    pub fn template(&self) -> Option<&Path> {
        self.source.as_deref()
    }

    /// The user's folder, if the job's programs start there.
    pub fn shared(&self) -> Option<&Path> {
        self.template().filter(|_| !self.private)
    }

    /// Makes the folder of one attempt.
    pub fn make(&self, attempt: &str) -> io::Result<PathBuf> {
        let folder = self.new_folder(attempt)?;
        let Some(template) = self.template() else { return Ok(folder) };
        let _turn = COPYING.write();
        for (name, copied) in &self.entries {
            let place =
                if *copied { copy_tree } else { |from: &Path, to: &Path| symlink(from, to) };
            place(&template.join(name), &folder.join(name))?;
        }
        Ok(folder)
    }

    /// To be held while a process is started.
    pub fn turn_to_spawn() -> RwLockReadGuard<'static, ()> {
        COPYING.read()
    }

    fn new_folder(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.watcher.folder()?.join(name);
        fs::create_dir(&folder)?;
        Ok(folder)
    }

    fn add(&mut self, file: &ShippedFile, storage: &Storage) -> io::Result<()> {
        if Path::new(&file.name).file_name() != Some(file.name.as_ref()) {
            return Err(io::Error::other(format!("\"{}\" is not a plain file name", file.name)));
        }
        if self.entries.iter().any(|(name, _)| *name == file.name) {
            let clash = format!("another shipped file is called {}; add #NAME to one", file.name);
            return Err(io::Error::other(clash));
        }
        let template = match self.source.clone() {
            Some(template) => template,
            None => self.source.insert(self.new_folder("files")?).clone(),
        };
        let target = template.join(&file.name);
        let _turn = COPYING.write();
        storage.copy(&file.source, &Location::local(&target))?;
        let unpacked = file.unpack && unpack(&target, file.source.name())?;
        let copied = !unpacked && make_executable(&target)? <= MAX_COPIED;
        self.entries.push((file.name.clone(), copied));
        Ok(())
    }
}

/// Replaces an archive by a folder of its contents, if `name` is that of an archive. Both
/// libraries refuse entries that would land outside the folder.
fn unpack(path: &Path, name: &str) -> io::Result<bool> {
    let ends = |suffixes: &[&str]| suffixes.iter().any(|s| name.to_ascii_lowercase().ends_with(s));
    let (is_zip, is_tar, is_tgz) =
        (ends(&[".zip", ".jar"]), ends(&[".tar"]), ends(&[".tgz", ".tar.gz"]));
    if !(is_zip || is_tar || is_tgz) || path.is_dir() {
        return Ok(false);
    }
    let archive = BufReader::new(File::open(path)?);
    fs::remove_file(path)?;
    fs::create_dir(path)?;
    let unpacked = if is_zip {
        zip::ZipArchive::new(archive).and_then(|mut zip| zip.extract(path)).map_err(io::Error::from)
    } else if is_tar {
        tar::Archive::new(archive).unpack(path)
    } else {
        let mut tar = tar::Archive::new(flate2::bufread::MultiGzDecoder::new(archive));
        // The checksum comes after the last entry.
        tar.unpack(path).and_then(|()| io::copy(&mut tar.into_inner(), &mut io::sink()).map(drop))
    };
    unpacked.map_err(|error| io::Error::other(format!("the archive is damaged: {error}")))?;
    make_executable(path)?;
    Ok(true)
}

/// As on a cluster, every shipped file can be run. Returns their size.
fn make_executable(top: &Path) -> io::Result<u64> {
    let mut size = 0;
    for entry in walkdir::WalkDir::new(top) {
        let entry = entry?;
        if !entry.path_is_symlink() {
            size += entry.metadata()?.len();
            fs::set_permissions(entry.path(), Permissions::from_mode(0o755))?;
        }
    }
    Ok(size)
}

fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let entry = entry?;
        copy_tree(&entry.path(), &to.join(entry.file_name()))
    })
}
