//! Why a task or a job failed, as a value that can be sent, stored and explained.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::AttemptId;

/// The result of a task's work.
pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// A [`Cause`], and the attempt that it struck. Boxed, since every record's path returns one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure(Box<Details>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Details {
    cause: Cause,
    attempt: Option<AttemptId>,
    input: Option<String>,
    notes: Vec<String>,
    settled: bool,
}

/// What went wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Cause {
    /// A user's program ended badly.
    #[error("`{command}` {exit}")]
    Program {
        /// The command as the user gave it.
        command: String,
        /// How it ended.
        exit: Exit,
        /// The end of what it wrote to standard error.
        stderr: String,
    },
    /// The task showed no sign of life.
    #[error(
        "it did not read, write or report for {:?}, the limit set by mapreduce.task.timeout",
        .0
    )]
    Timeout(Duration),
    /// Somebody ended it.
    #[error("it was killed")]
    Killed,
    /// Its machine was lost, or the scheduler took it back. This uses up none of a task's attempts.
    #[error("{0}")]
    Lost(String),
    /// It could not read its input from other tasks, which run again. Nor does this use up any.
    #[error("cannot read the shuffle file {why}")]
    LostOutput {
        /// The attempts whose files it could not read.
        sources: Vec<AttemptId>,
        /// The first of those files, and what is wrong with it.
        why: String,
        /// Whether the files are damaged or missing, and not just out of this machine's reach.
        is_certain: bool,
    },
    /// Something that would happen again on every attempt, such as a record that makes no sense.
    #[error("{0}")]
    Permanent(String),
    /// Something that another attempt might get past, such as a failed read.
    #[error("{0}")]
    Transient(String),
}

/// How a process ended badly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    /// With this exit code.
    Code(i32),
    /// By this signal.
    Signal(i32),
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Exit::Code(code) => write!(f, "failed with exit code {code}"),
            Exit::Signal(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => write!(f, "was killed by {name}"),
                None => write!(f, "was killed by signal {signal}"),
            },
        }
    }
}

impl Failure {
    /// A failure that is not worth another attempt.
    pub fn permanent(message: impl fmt::Display) -> Failure {
        Cause::Permanent(message.to_string()).into()
    }

    /// A failure that is worth another attempt.
    pub fn transient(message: impl fmt::Display) -> Failure {
        Cause::Transient(message.to_string()).into()
    }

    /// What went wrong.
    pub fn cause(&self) -> &Cause {
        &self.0.cause
    }

    /// The attempt that failed, unless the job failed outside of any.
    pub fn attempt(&self) -> Option<AttemptId> {
        self.0.attempt
    }

    /// What that attempt was reading, if it was a map.
    pub fn input(&self) -> Option<&str> {
        self.0.input.as_deref()
    }

    /// Whether another attempt could end differently.
    pub fn is_retryable(&self) -> bool {
        !(self.0.settled || matches!(self.0.cause, Cause::Permanent(_)))
    }

    /// Whether the cluster is to blame, and not the task.
    pub fn is_loss(&self) -> bool {
        matches!(self.0.cause, Cause::Lost(_) | Cause::LostOutput { .. })
    }

    /// What went wrong in a few words, for an attempt that is not the last.
    pub fn in_brief(&self) -> String {
        match self.cause() {
            Cause::Program { exit, .. } => format!("its program {exit}"),
            Cause::Timeout(_) => "it timed out".to_owned(),
            other => other.to_string(),
        }
    }

    /// Adds something to be said about it, after all the rest.
    pub fn with_note(mut self, note: impl Into<String>) -> Failure {
        self.0.notes.push(note.into());
        self
    }

    /// Marks it as known to happen again.
    pub(crate) fn settled(mut self) -> Failure {
        self.0.settled = true;
        self
    }

    pub(crate) fn in_attempt(mut self, attempt: AttemptId, input: Option<String>) -> Failure {
        (self.0.attempt, self.0.input) = (Some(attempt), input);
        self
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(attempt) = self.attempt() {
            write!(f, "{} failed: ", attempt.task)?;
        }
        write!(f, "{}", self.cause())?;
        if let Some(input) = self.input() {
            write!(f, "\n  input: {input}")?;
        }
        if let Cause::Program { stderr, .. } = self.cause()
            && !stderr.is_empty()
        {
            write!(f, "\n  the end of its stderr:")?;
            stderr.lines().try_for_each(|line| write!(f, "\n    {line}"))?;
        }
        let mut notes = self.0.notes.iter().flat_map(|note| note.lines());
        notes.try_for_each(|line| write!(f, "\n  {line}"))
    }
}

impl std::error::Error for Failure {}

impl From<Cause> for Failure {
    #[cold]
    fn from(cause: Cause) -> Failure {
        let notes = Vec::new();
        Failure(Box::new(Details { cause, attempt: None, input: None, notes, settled: false }))
    }
}

impl From<howdah_settings::Error> for Failure {
    fn from(error: howdah_settings::Error) -> Failure {
        Failure::permanent(error)
    }
}

impl From<howdah_storage::Error> for Failure {
    fn from(error: howdah_storage::Error) -> Failure {
        Failure::transient(error)
    }
}

impl From<howdah_formats::Error> for Failure {
    #[cold]
    fn from(error: howdah_formats::Error) -> Failure {
        use howdah_formats::Error::{Storage, Write};
        match error {
            Storage(_) | Write(_) => Failure::transient(error),
            _ => Failure::permanent(error),
        }
    }
}

impl From<howdah_shuffle::Error> for Failure {
    #[cold]
    fn from(error: howdah_shuffle::Error) -> Failure {
        match error {
            howdah_shuffle::Error::NoSuchPartition { .. } => Failure::permanent(error),
            _ => Failure::transient(error),
        }
    }
}
