//! The standard streams, for what a command says along the way or in closing.
//!
//! When the reader has left, as `head` does, these drop what is written, so that the command still
//! does its work and gives its true exit code. A command that only pours out data should use
//! [`io::stdout`] instead, and stop.

use std::io::{self, Write};

/// Standard output.
pub fn stdout() -> impl Write {
    Unheeded(io::stdout())
}

/// Standard error.
pub fn stderr() -> impl Write {
    Unheeded(io::stderr())
}

struct Unheeded<W>(W);

impl<W: Write> Write for Unheeded<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).or_else(|error| forgive_closed_pipe(error, bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().or_else(|error| forgive_closed_pipe(error, ()))
    }
}

fn forgive_closed_pipe<T>(error: io::Error, pretence: T) -> io::Result<T> {
    if error.kind() == io::ErrorKind::BrokenPipe { Ok(pretence) } else { Err(error) }
}
