//! The one error type of mappers, reducers and the programs that start them.

use std::fmt::{self, Debug, Display};

use howdah_engine::Failure;

/// The result of anything in a job.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Any error. `?` makes one from every standard error, and [`Error::new`] from a message.
///
/// An I/O error gets its task another attempt. Any other would only happen again, and fails the job.
///
/// ```
/// # use howdah_api::*;
/// let trial = Trial::of(|| Utf8(Lines).map(|line, out| out.emit(line.parse::<i32>()?, ())).sort());
/// let error = trial.text("12\nthree\n").run().unwrap_err();
/// assert!(error.to_string().contains("input-0, at byte 3: invalid digit"));
/// # Ok::<_, Error>(())
/// ```
pub struct Error(Box<dyn std::error::Error + Send + Sync>);

impl Error {
    /// An error with this message.
    ///
    /// ```
    /// # use howdah_api::*;
    /// assert_eq!(Error::new("no such year").to_string(), "no such year");
    /// # Ok::<_, Error>(())
    /// ```
    #[cold]
    pub fn new(message: impl Display) -> Error {
        Error(message.to_string().into())
    }

    /// The error that this one was made from, if it is an `E`.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let error = Error::from("x".parse::<i32>().unwrap_err());
    /// assert!(error.downcast_ref::<std::num::ParseIntError>().is_some());
    /// # Ok::<_, Error>(())
    /// ```
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.0.downcast_ref()
    }

    /// Says which record the error is about, unless it is not the record's fault.
    #[cold]
    pub(crate) fn at(self, place: impl Display) -> Error {
        if self.0.is::<Failure>() || self.is_io() {
            return self;
        }
        Error::new(format_args!("{place}: {self}"))
    }

    fn is_io(&self) -> bool {
        self.0.is::<std::io::Error>() || self.0.is::<howdah_storage::Error>()
    }

    pub(crate) fn into_failure(self) -> Failure {
        match self.downcast_ref::<Failure>() {
            Some(failure) => failure.clone(),
            None if self.is_io() => Failure::transient(self),
            None => Failure::permanent(self),
        }
    }
}

impl<E: std::error::Error + Send + Sync + 'static> From<E> for Error {
    #[cold]
    fn from(error: E) -> Error {
        Error(Box::new(error))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.0, f)
    }
}

/// Shows the message, since this is how `main` prints the error that it returns.
impl Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
