//! What a job's folder holds. Every later release must read what this one writes.
//!
//! Fields and kinds of line may be added, with a default: readers pass over what they do not know,
//! and over a line that is still being written. Any other change needs a new [`VERSION`], and a
//! new fixture beside the old ones. Only [`PLAN`] is in the engine's terms of the day.

use std::collections::BTreeMap;
use std::fs::{DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;
use std::{fmt, iter};

use howdah_engine::{Counters, Input, Plan};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) const VERSION: u32 = 1;

/// [`Line`]s: all that a listing needs. The job's process holds a lock on it until the job ends.
pub(crate) const STATUS: &str = "status.jsonl";
/// The engine's [`Plan`].
pub(crate) const PLAN: &str = "plan.json";
/// The engine's events, each [`Timed`].
pub(crate) const EVENTS: &str = "events.jsonl";
/// Made by another process, to ask the job to end.
pub(crate) const KILL: &str = "kill";
/// Written by another process: the priority that replaces the one in the settings.
pub(crate) const PRIORITY: &str = "priority";
/// Written after a failure: the likely fix, or the next step.
pub(crate) const ADVICE: &str = "advice";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Line {
    Version(u32),
    Header(Header),
    Progress { map: f32, reduce: f32 },
    Ending(Ending),
}

/// What a job is, in terms that do not change between releases.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Header {
    /// What people call it.
    pub name: String,
    /// Who ran it.
    pub user: String,
    /// The folder that it was started from.
    pub started_in: String,
    /// How many maps it has.
    pub maps: usize,
    /// How many reducers it has.
    pub reducers: u32,
    /// The files, folders and globs that it reads.
    pub inputs: Vec<String>,
    /// The folder that it writes.
    pub output: Option<String>,
    /// All that the user set.
    pub settings: BTreeMap<String, String>,
}

impl Header {
    pub(crate) fn of(plan: &Plan) -> Header {
        let job = &plan.brief.job;
        let paths = job.inputs.iter().flat_map(|input| match input {
            Input::Files(files) => &files.paths[..],
            _ => &[],
        });
        Header {
            name: job.name.clone(),
            user: howdah_settings::user_name(),
            started_in: std::env::current_dir().unwrap_or_default().display().to_string(),
            maps: plan.maps.len(),
            reducers: job.reducers,
            inputs: paths.cloned().collect(),
            output: job.output.as_ref().map(|output| output.folder.to_string()),
            settings: job
                .settings
                .iter()
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ending {
    pub state: State,
    pub at_micros: u64,
    pub counters: Counters,
    pub error: Option<String>,
}

/// Where a job stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// Its process is at work.
    Running,
    /// Its output is committed.
    Succeeded,
    /// A task, or the commit, failed.
    Failed,
    /// Somebody ended it.
    Killed,
    /// Its process is gone and left no word: it got SIGKILL, say, or the machine went down.
    Died,
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            State::Running => "running",
            State::Succeeded => "succeeded",
            State::Failed => "failed",
            State::Killed => "killed",
            State::Died => "died",
        })
    }
}

/// An event, and how long after the job's beginning it happened.
#[derive(Serialize, Deserialize)]
pub(crate) struct Timed<E> {
    pub at_micros: u64,
    pub event: E,
}

/// Makes or empties a file that only its owner can read.
pub(crate) fn create(path: &Path) -> io::Result<File> {
    OpenOptions::new().write(true).create(true).truncate(true).mode(0o600).open(path)
}

/// Makes a folder, and any missing parents, that only their owner can enter.
pub(crate) fn create_folders(path: &Path) -> io::Result<()> {
    DirBuilder::new().mode(0o700).recursive(true).create(path)
}

/// Whether a living process holds the lock on `file`. If none does, `file` now holds a shared one.
pub(crate) fn is_locked(file: &File) -> bool {
    matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock))
}

/// The lines of `file` that hold a `T`.
pub(crate) fn read_lines<T: DeserializeOwned>(file: &File) -> impl Iterator<Item = io::Result<T>> {
    let (mut reader, mut line) = (BufReader::new(file), Vec::new());
    iter::from_fn(move || {
        loop {
            line.clear();
            match reader.read_until(b'\n', &mut line) {
                Ok(0) => return None,
                Ok(_) => {}
                Err(error) => return Some(Err(error)),
            }
            if let Ok(value) = serde_json::from_slice(&line) {
                return Some(Ok(value));
            }
        }
    })
}
