//! What the programs share in reading their arguments and printing their answers.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::str::FromStr;

use howdah_api::{Error, Result, console};

/// What is wrong with a program's arguments.
#[derive(Debug, thiserror::Error)]
#[error("{problem}")]
pub struct Usage {
    problem: String,
    /// Hadoop's exit code, where it is not that of the program's usage.
    pub code: Option<u8>,
}

/// How Hadoop ends when a program throws, as most do at a number that they cannot read.
pub const THROWN: u8 = 255;

/// The error for arguments that make no sense, with the exit code of the usage.
pub fn wrong(problem: impl Display) -> Error {
    Usage { problem: problem.to_string(), code: None }.into()
}

/// Like [`wrong`], with an exit code of its own.
pub fn wrong_with(code: u8, problem: impl Display) -> Error {
    Usage { problem: problem.to_string(), code: Some(code) }.into()
}

/// The error for too many or too few arguments.
pub fn wrong_count() -> Error {
    wrong("Wrong number of arguments.")
}

/// The error for an option that is unknown, or lacks its value.
pub fn wrong_option(option: &[&str]) -> Error {
    wrong_with(THROWN, format_args!("Unknown or incomplete option: {}", option.join(" ")))
}

/// Puts the name of a local file in front of an error.
pub fn about<E: Display>(file: &Path) -> impl Fn(E) -> Error {
    move |error| Error::new(format_args!("{}: {error}", file.display()))
}

/// Reads the argument that the usage calls `name`.
pub fn number<T: FromStr<Err: Display>>(name: &str, text: &str) -> Result<T> {
    text.parse()
        .map_err(|error| wrong_with(THROWN, format_args!("{name} cannot be \"{text}\": {error}")))
}

/// Prints a line of the answer. The program goes on even if nobody is reading.
pub fn say(line: impl Display) -> Result<()> {
    Ok(writeln!(console::stdout(), "{line}")?)
}
