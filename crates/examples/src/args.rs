//! What the programs share in reading their arguments and printing their answers.

use std::fmt::Display;
use std::io::{self, Write};
use std::str::FromStr;

use howdah_api::{Error, Result};

/// What is wrong with a program's arguments.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(String);

/// The error for arguments that make no sense.
pub fn wrong(problem: impl Display) -> Error {
    Usage(problem.to_string()).into()
}

/// The error for too many or too few arguments.
pub fn wrong_count() -> Error {
    wrong("Wrong number of arguments.")
}

/// Reads the argument that the usage calls `name`.
pub fn number<T: FromStr<Err: Display>>(name: &str, text: &str) -> Result<T> {
    text.parse().map_err(|error| wrong(format_args!("{name} cannot be \"{text}\": {error}")))
}

/// Prints a line of the answer. Unlike `println!`, it does not panic if nobody is reading.
pub fn say(line: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}
