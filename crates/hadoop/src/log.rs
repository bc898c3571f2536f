//! Log lines in Hadoop's shape, on standard error.
//!
//! Programs such as mrjob parse these, some through a pseudo-terminal, so there is never any
//! colour or redrawing.

use std::fmt::Display;
use std::io::{self, Write};

/// The part of Hadoop that a line would have come from.
#[derive(Clone, Copy)]
pub(crate) struct Logger(pub &'static str);

impl Logger {
    pub fn info(self, message: impl Display) {
        self.log("INFO", message);
    }

    pub fn warn(self, message: impl Display) {
        self.log("WARN", message);
    }

    pub fn error(self, message: impl Display) {
        self.log("ERROR", message);
    }

    fn log(self, level: &str, message: impl Display) {
        let now = jiff::ZonedDateTime::now();
        plain(format_args!("{} {level} {}: {message}", now.strftime("%F %T,%3f"), self.0));
    }
}

/// Writes a line with no time or level. A job goes on even if nobody reads its log.
pub(crate) fn plain(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}
