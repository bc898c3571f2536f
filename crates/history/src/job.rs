//! One job in the history, as it stood when it was opened.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use howdah_engine::{AttemptId, Counters, Event, Failure, JobId, Outcome, Plan, Verdict};

use crate::error::At;
use crate::format::{
    self, ADVICE, EVENTS, Ending, KILL, Line, PLAN, PRIORITY, STATUS, Timed, VERSION,
};
use crate::{Error, Header, Result, State};

/// How long a job gets to stop its tasks and remove its output.
const KILL_PATIENCE: Duration = Duration::from_secs(30);

/// A past or running job. Open it again to see how it has got on.
#[derive(Clone, Debug)]
pub struct RecordedJob {
    id: JobId,
    folder: PathBuf,
    header: Header,
    progress: (f32, f32),
    ending: Option<Ending>,
    is_locked: bool,
}

/// One try at a task.
#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    /// Which.
    pub id: AttemptId,
    /// The node that it ran on. Empty in the records of early releases, which name no slot either.
    pub host: String,
    /// Which of the job's slots on that node it had.
    pub slot: u32,
    /// Whether it was a duplicate of a slow attempt.
    pub is_speculative: bool,
    /// When it was launched, counted from the job's beginning.
    pub started: Duration,
    /// When it ended, and what became of it. `None` if it has not.
    pub ended: Option<(Duration, Verdict)>,
    /// Its log, counters and failure. They are empty until it has ended.
    pub outcome: Outcome,
}

impl Attempt {
    /// How long it took, if it has ended.
    pub fn duration(&self) -> Option<Duration> {
        self.ended.map(|(at, _)| at.saturating_sub(self.started))
    }
}

impl RecordedJob {
    pub(crate) fn open(id: JobId, folder: PathBuf) -> Result<RecordedJob> {
        let path = folder.join(STATUS);
        let file = match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Err(Error::Unknown(id)),
            file => file.at(&path)?,
        };
        // The lock is tried first and held while reading, so that a job that is just beginning or
        // ending is never taken for dead.
        let is_locked = format::is_locked(&file);
        let (mut header, mut progress, mut ending) = (None, (0.0, 0.0), None);
        for line in format::read_lines(&file) {
            match line.at(&path)? {
                Line::Version(..=VERSION) => {}
                Line::Version(_) => return Err(Error::TooNew(id)),
                Line::Header(line) => header = Some(line),
                Line::Progress { map, reduce } => progress = (map, reduce),
                Line::Ending(line) => ending = Some(line),
            }
        }
        let Some(header) = header else {
            let is_beginning = is_locked || file.metadata().at(&path)?.len() == 0;
            return Err(if is_beginning { Error::Unknown(id) } else { Error::Damaged(path) });
        };
        Ok(RecordedJob { id, folder, header, progress, ending, is_locked })
    }

    /// Its name in logs and commands, which also says when it was submitted.
    pub fn id(&self) -> JobId {
        self.id
    }

    /// The folder that holds its record.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// What it is.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Where it stands.
    pub fn state(&self) -> State {
        match &self.ending {
            Some(ending) => ending.state,
            None if self.is_locked => State::Running,
            None => State::Died,
        }
    }

    /// The shares of the maps' and of the reducers' work that are done, from 0 to 1.
    pub fn progress(&self) -> (f32, f32) {
        if self.state() == State::Succeeded { (1.0, 1.0) } else { self.progress }
    }

    /// The share of all its work that is done, with the two phases counting alike.
    pub fn share_done(&self) -> f32 {
        let (map, reduce) = self.progress();
        if self.header.reducers == 0 { map } else { (map + reduce) / 2.0 }
    }

    /// How long it took, or has taken so far. Unknown if it died.
    pub fn elapsed(&self) -> Option<Duration> {
        match &self.ending {
            Some(ending) => Some(Duration::from_micros(ending.at_micros)),
            None if self.is_locked => {
                let now = SystemTime::now().duration_since(UNIX_EPOCH).ok()?;
                Some(now.saturating_sub(Duration::from_millis(self.id.millis)))
            }
            None => None,
        }
    }

    /// When its ending was recorded, by the clock that dates files.
    pub fn ended(&self) -> Option<SystemTime> {
        self.ending.as_ref()?;
        self.folder.join(STATUS).metadata().and_then(|file| file.modified()).ok()
    }

    /// Why it gave no result, in words.
    pub fn error(&self) -> Option<&str> {
        match &self.ending {
            Some(ending) => ending.error.as_deref(),
            None if self.is_locked => None,
            None => Some("the process that ran the job is gone"),
        }
    }

    /// Why it failed, as the engine reported it.
    pub fn failure(&self) -> Result<Option<Failure>> {
        let mut found = None;
        self.each_event(|_, event| {
            if let Event::JobEnded { failure, .. } = event {
                found = failure;
            }
        })?;
        Ok(found)
    }

    /// What the user was told to do about its failure.
    pub fn advice(&self) -> Option<String> {
        fs::read_to_string(self.folder.join(ADVICE)).ok()
    }

    /// Keeps that advice. It is not searched for secrets, so it must quote no command and no log.
    pub fn set_advice(&self, advice: &str) -> Result<()> {
        self.leave(ADVICE, advice)
    }

    /// Its counters: the final ones, or else the sums over the tasks that have succeeded so far.
    pub fn counters(&self) -> Result<Counters> {
        if let Some(ending) = &self.ending {
            return Ok(ending.counters.clone());
        }
        let mut counters = Counters::default();
        self.each_event(|_, event| {
            if let Event::AttemptEnded { verdict: Verdict::Succeeded, outcome, .. } = event {
                counters.merge(&outcome.counters);
            }
        })?;
        Ok(counters)
    }

    /// Its full description, with [`MASK`](crate::MASK) in place of secrets. This alone can fail
    /// for a job that another release recorded.
    pub fn plan(&self) -> Result<Plan> {
        let path = self.folder.join(PLAN);
        serde_json::from_slice(&fs::read(&path).at(&path)?)
            .map(crate::plan::with_splits)
            .map_err(|cause| Error::Plan { path, cause })
    }

    /// Shows `visit` each event so far, with its time since the job's beginning.
    pub fn each_event(&self, mut visit: impl FnMut(Duration, Event)) -> Result<()> {
        let path = self.folder.join(EVENTS);
        for line in format::read_lines(&File::open(&path).at(&path)?) {
            let Timed { at_micros, event } = line.at(&path)?;
            visit(Duration::from_micros(at_micros), event);
        }
        Ok(())
    }

    /// Its attempts with their logs, in the order in which they were launched.
    pub fn attempts(&self) -> Result<Vec<Attempt>> {
        let (mut attempts, mut running) = (Vec::new(), HashMap::new());
        self.each_event(|at, event| match event {
            Event::AttemptStarted { attempt: id, host, slot, speculative } => {
                running.insert(id, attempts.len());
                attempts.push(Attempt {
                    id,
                    host,
                    slot,
                    is_speculative: speculative,
                    started: at,
                    ended: None,
                    outcome: Outcome::default(),
                });
            }
            Event::AttemptEnded { attempt, verdict, outcome, .. } => {
                if let Some(index) = running.remove(&attempt) {
                    attempts[index].ended = Some((at, verdict));
                    attempts[index].outcome = outcome;
                }
            }
            _ => {}
        })?;
        Ok(attempts)
    }

    /// Where one of its attempts stands.
    pub fn state_of(&self, attempt: &Attempt) -> State {
        match attempt.ended {
            Some((_, Verdict::Succeeded)) => State::Succeeded,
            Some((_, Verdict::Killed)) => State::Killed,
            Some(_) => State::Failed,
            None if self.state() == State::Running => State::Running,
            None => State::Died,
        }
    }

    /// The queue that it named.
    pub fn queue(&self) -> &str {
        self.header.settings.get("mapreduce.job.queuename").map_or("default", String::as_str)
    }

    /// The priority that it was last given.
    pub fn priority(&self) -> String {
        let submitted = || self.header.settings.get("mapreduce.job.priority").cloned();
        let changed = fs::read_to_string(self.folder.join(PRIORITY)).ok();
        changed.or_else(submitted).unwrap_or_else(|| "DEFAULT".to_owned())
    }

    /// Notes a new priority. Nothing is scheduled by it.
    pub fn set_priority(&self, priority: &str) -> Result<()> {
        self.leave(PRIORITY, priority)
    }

    /// Asks the job to end, waits until it has, and returns how it did.
    ///
    /// The request is a file that the job looks for. No signal is sent, so no other process, and no
    /// other job of the same process, can be hit.
    pub fn kill(&self) -> Result<State> {
        self.leave(KILL, "")?;
        let asked = Instant::now();
        while asked.elapsed() < KILL_PATIENCE {
            match RecordedJob::open(self.id, self.folder.clone())?.state() {
                State::Running => thread::sleep(Duration::from_millis(20)),
                state => return Ok(state),
            }
        }
        Err(Error::StillRunning(self.id))
    }

    fn leave(&self, name: &str, text: &str) -> Result<()> {
        let path = self.folder.join(name);
        format::create(&path).and_then(|mut file| file.write_all(text.as_bytes())).at(&path)
    }
}
