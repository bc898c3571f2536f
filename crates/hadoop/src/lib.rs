//! Hadoop's command line: its job grammar and its file shell.
//!
//! A [`Door`] is one of the four programs that Hadoop installs. Each has a table of commands in
//! `commands.rs`. A command starts from the site's settings, adds the generic options (`-D`,
//! `-conf`, …) and its own, and returns the exit code that Hadoop would.

mod admin;
mod apache;
mod commands;
mod door;
mod error;
mod examples;
mod fs;
mod generic;
mod install;
mod jar;
mod java;
mod jobs;
mod log;
mod namenode;
mod streaming;
mod submit;
mod tools;

pub use door::Door;
pub use error::{Error, Result};
pub use install::install;

/// The release of Hadoop whose behaviour Howdah follows.
pub const HADOOP_VERSION: &str = "3.5.0";
