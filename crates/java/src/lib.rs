//! Runs Java MapReduce programs on Hadoop's client jars and Howdah's engine.

mod artifacts;
mod error;
mod jars;
mod jdk;
mod mirror;
mod setup;

use std::process::Command;

pub use artifacts::{Artifact, CLIENT, GROUPS, Group};
pub use error::{Error, Result};
pub use jars::Jars;
pub use setup::setup;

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
    let mut java = jdk::Jdk::find()?.tool("java");
    java.args(options).arg("-cp").arg(jars::join(first.iter().chain(jars.files()))?).arg(class);
    Ok(java)
}
