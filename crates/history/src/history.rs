//! The folder of all jobs: finding them, and forgetting old ones.

use std::fs::{self, DirBuilder};
use std::io::ErrorKind;
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;

use howdah_engine::JobId;

use crate::error::At;
use crate::{Error, RecordedJob, Result, State, format};

/// A folder of recorded jobs.
#[derive(Clone, Debug)]
pub struct History {
    pub(crate) root: PathBuf,
}

/// How much of the past is kept.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The number of jobs.
    pub jobs: usize,
    /// The size of their files.
    pub bytes: u64,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { jobs: 200, bytes: 1 << 30 }
    }
}

impl History {
    /// The user's own, in Howdah's data folder.
    pub fn of_user() -> Result<History> {
        Ok(History::at(howdah_storage::home()?.join("history")))
    }

    /// The one in this folder, which need not exist yet.
    pub fn at(root: impl Into<PathBuf>) -> History {
        History { root: root.into() }
    }

    /// Every job that can be read, the latest first. Each is opened when it is reached.
    pub fn list(&self) -> Result<impl Iterator<Item = RecordedJob>> {
        Ok(self.ids()?.into_iter().filter_map(|id| self.open(id).ok()))
    }

    /// The job that was submitted last.
    pub fn latest(&self) -> Result<RecordedJob> {
        self.list()?.next().ok_or(Error::Empty)
    }

    /// The job of this name.
    pub fn open(&self, id: JobId) -> Result<RecordedJob> {
        RecordedJob::open(id, self.folder(id))
    }

    /// The job of this name, or without one the latest.
    pub fn open_or_latest(&self, id: Option<JobId>) -> Result<RecordedJob> {
        id.map_or_else(|| self.latest(), |id| self.open(id))
    }

    /// Removes the oldest jobs until the rest fit `limits`. The latest job, and any that runs, stay.
    pub fn prune(&self, limits: Limits) -> Result<()> {
        let mut bytes = 0;
        for (newer, id) in self.ids()?.into_iter().enumerate() {
            let folder = self.folder(id);
            let files = fs::read_dir(&folder).into_iter().flatten().flatten();
            bytes += files.filter_map(|file| Some(file.metadata().ok()?.len())).sum::<u64>();
            let fits = newer == 0 || (newer < limits.jobs && bytes <= limits.bytes);
            if fits || self.open(id).is_ok_and(|job| job.state() == State::Running) {
                continue;
            }
            match fs::remove_dir_all(&folder) {
                // Another process is pruning too.
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                result => result.at(&folder)?,
            }
        }
        Ok(())
    }

    /// Makes the folder of a new job.
    pub(crate) fn add(&self, id: JobId) -> Result<PathBuf> {
        let folder = self.folder(id);
        format::create_folders(&self.root).at(&self.root)?;
        DirBuilder::new().mode(0o700).create(&folder).at(&folder)?;
        Ok(folder)
    }

    fn folder(&self, id: JobId) -> PathBuf {
        self.root.join(id.to_string())
    }

    /// The names of all jobs, whether they can be read or not, the latest first.
    pub fn ids(&self) -> Result<Vec<JobId>> {
        let entries = match fs::read_dir(&self.root) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.at(&self.root)?,
        };
        let mut ids = Vec::<JobId>::new();
        for entry in entries {
            let name = entry.at(&self.root)?.file_name();
            ids.extend(name.to_str().and_then(|name| name.parse::<JobId>().ok()));
        }
        ids.sort_unstable_by(|one, other| other.cmp(one));
        Ok(ids)
    }
}
