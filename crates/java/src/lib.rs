//! Runs Java MapReduce programs on Hadoop's client jars and Howdah's engine.
//!
//! A user's driver runs in a JVM of its own, on Apache's jars and the *bridge*: the classes under
//! `bridge/`, which the user's JDK compiles once. The bridge shows the embedded store to Java and
//! takes the place of the cluster. For each job that the driver submits, it starts Howdah again,
//! and that process [`serve`]s it as a job like any other:
//!
//! ```text
//! driver JVM ── description ──▶ howdah ── one attempt at a time ──▶ task JVMs
//!            ◀── progress, end ──       ◀──────── records ────────▶
//! ```
//!
//! A task JVM runs Hadoop's own `MapTask` and `ReduceTask`, plugged into the engine's shuffle.

mod artifacts;
mod bridge;
mod channel;
mod describe;
mod driver;
mod error;
mod helper;
mod jars;
mod jdk;
mod jvm;
mod mirror;
mod runtime;
mod setup;
mod task;

use std::process::Command;

pub use artifacts::{Artifact, CLIENT, DAEMONS, GROUPS, Group};
pub use driver::serve;
pub use error::{Error, Result};
pub use helper::{Helper, Message};
pub use jars::Jars;
pub use runtime::{Runtime, SHIPPED, has_class};
pub use setup::setup;
pub use task::catalog;

/// A command that runs the main method of one of Hadoop's own classes, such as a daemon.
///
/// The class path is `first`, then the jars, which must include `groups`. `options` are for the
/// JVM; the caller adds the class's arguments. Unless a site file in `first` or an argument sets
/// `fs.defaultFS`, bare paths mean the real disk to that class.
pub fn hadoop_class(
    groups: &[&Group],
    first: &[std::path::PathBuf],
    options: &[String],
    class: &str,
) -> Result<Command> {
    let jars = Jars::find(groups)?;
    let mut java = jdk::Jdk::find()?.java();
    java.args(options).arg("-cp").arg(jars::join(first.iter().chain(jars.files()))?).arg(class);
    Ok(java)
}
