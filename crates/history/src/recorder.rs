//! Writes a job into the history as it runs.
//!
//! Nothing is synced, and events are written out on the engine's tick: the history is a
//! convenience, and must not slow a job down or fail it.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use howdah_engine::{Cause, Event, JobId, Observer, Plan};
use serde_json::json;

use crate::error::At;
use crate::format::{self, EVENTS, Ending, KILL, Line, PLAN, STATUS, Timed, VERSION};
use crate::mask::Secrets;
use crate::plan::{StoredPlan, without_splits};
use crate::{Error, Header, History, Limits, Result, State};

/// The bytes of log that a job keeps of its failed attempts, and as many again of the others.
const LOG_BYTES: usize = 8 << 20;
const LOG_LEFT_OUT: &str = "[left out: this job's logs have reached their limit]\n";
/// A job that took this long can afford to prune. Of quicker ones, one in [`PRUNE_EVERY`] does.
const LONG_JOB: Duration = Duration::from_secs(1);
const PRUNE_EVERY: u64 = 17;

/// The observer that records a job. If it cannot, it warns once and lets the job go on.
pub struct Recorder {
    history: History,
    recording: Option<Recording>,
}

impl Recorder {
    /// A recorder for one job.
    pub fn new(history: History) -> Recorder {
        Recorder { history, recording: None }
    }

    fn write(&mut self, write: impl FnOnce(&mut Recording) -> io::Result<()>) {
        // After a failure the lock is still held, so the job shows as running and can be killed.
        if let Some(recording) = self.recording.as_mut().filter(|recording| !recording.is_broken) {
            recording.is_broken = write(recording).at(&recording.folder).inspect_err(warn).is_err();
        }
    }
}

impl Observer for Recorder {
    fn begin(&mut self, plan: &Plan) {
        self.recording = Recording::begin(&self.history, plan).inspect_err(warn).ok();
    }

    fn observe(&mut self, at: Duration, event: &Event) {
        self.write(|recording| recording.add(at, event));
        if let Event::JobEnded { .. } = event
            && let Some(Recording { id, .. }) = self.recording.take()
            && (at >= LONG_JOB || id.millis.is_multiple_of(PRUNE_EVERY))
        {
            // A later job tries again.
            let _ = self.history.prune(Limits::default());
        }
    }

    fn tick(&mut self) -> ControlFlow<()> {
        self.write(|recording| recording.events.flush().and_then(|()| recording.status.flush()));
        match &self.recording {
            Some(recording) if recording.folder.join(KILL).exists() => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    }
}

pub(crate) fn warn(error: &Error) {
    let _ = writeln!(io::stderr(), "howdah: warning: this job cannot be recorded: {error}");
}

struct Recording {
    id: JobId,
    folder: PathBuf,
    secrets: Secrets,
    status: BufWriter<File>,
    events: BufWriter<File>,
    /// Failed attempts have room of their own, so that chatty ones cannot crowd them out.
    failed_log_room: usize,
    other_log_room: usize,
    is_broken: bool,
}

impl Recording {
    fn begin(history: &History, plan: &Plan) -> Result<Recording> {
        let folder = history.add(plan.brief.id)?;
        let start = || {
            let create = |name| format::create(&folder.join(name)).map(BufWriter::new);
            let (mut secrets, mut status) = (Secrets::default(), create(STATUS)?);
            status.get_ref().lock()?;
            let brief = secrets.extract(json!(without_splits(&plan.brief)));
            let header = secrets.extract(json!(Line::Header(Header::of(plan))));

            let mut file = create(PLAN)?;
            secrets.write_line(&mut file, &StoredPlan { brief, maps: &plan.maps })?;
            file.flush()?;
            let events = create(EVENTS)?;
            // With its header the job becomes visible, so that comes last.
            secrets.write_line(&mut status, &Line::Version(VERSION))?;
            secrets.write_line(&mut status, &header)?;
            status.flush()?;
            Ok((secrets, status, events))
        };
        let (secrets, status, events) = start().at(&folder)?;
        Ok(Recording {
            id: plan.brief.id,
            folder,
            secrets,
            status,
            events,
            failed_log_room: LOG_BYTES,
            other_log_room: LOG_BYTES,
            is_broken: false,
        })
    }

    fn add(&mut self, at: Duration, event: &Event) -> io::Result<()> {
        let at_micros = at.as_micros() as u64;
        let timed = Timed { at_micros, event: self.within_log_limit(event) };
        self.secrets.write_line(&mut self.events, &timed)?;
        match event {
            &Event::Progress { map, reduce } => {
                self.secrets.write_line(&mut self.status, &Line::Progress { map, reduce })
            }
            Event::JobEnded { counters, failure, .. } => {
                let state = match failure {
                    None => State::Succeeded,
                    Some(failure) if *failure.cause() == Cause::Killed => State::Killed,
                    Some(_) => State::Failed,
                };
                let error = failure.as_ref().map(ToString::to_string);
                let ending = Ending { state, at_micros, counters: counters.clone(), error };
                self.events.flush()?;
                self.secrets.write_line(&mut self.status, &Line::Ending(ending))?;
                self.status.flush()
            }
            _ => Ok(()),
        }
    }

    fn within_log_limit<'a>(&mut self, event: &'a Event) -> Cow<'a, Event> {
        let mut event = Cow::Borrowed(event);
        if let Event::AttemptEnded { outcome, .. } = &*event {
            let failed = outcome.failure.is_some();
            let room = if failed { &mut self.failed_log_room } else { &mut self.other_log_room };
            if let Some(left) = room.checked_sub(outcome.log.len()) {
                *room = left;
            } else if let Event::AttemptEnded { outcome, .. } = event.to_mut() {
                outcome.log = LOG_LEFT_OUT.to_owned();
            }
        }
        event
    }
}
