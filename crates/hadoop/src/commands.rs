//! The commands behind each door.

use howdah_settings::Settings;

use crate::generic::GenericOptions;
use crate::{Result, admin, apache, jar, java, jobs, streaming, tools};

/// Runs a command, given the site's settings and the words after its name. Returns the exit code.
pub(crate) type Run = fn(Settings, &[String]) -> Result<u8>;

/// A word that may follow a door's name.
#[derive(Debug)]
pub(crate) struct Command {
    pub name: &'static str,
    /// Empty for a command that is not for people, and is not listed.
    pub summary: &'static str,
    pub run: Run,
}

pub(crate) const HADOOP: &[&[Command]] = &[
    &[FS, DFS, JAR, STREAMING, PIPES, CLASSPATH, JOB, QUEUE, DISTCP, ARCHIVE, VERSION],
    apache::HDFS,
    apache::YARN,
    apache::OLD_NAMES,
];
pub(crate) const HDFS: &[&[Command]] = &[&[DFS, GETCONF, CLASSPATH, VERSION], apache::HDFS];
pub(crate) const MAPRED: &[&[Command]] =
    &[&[STREAMING, PIPES, JAVA_JOB, CLASSPATH, JOB, QUEUE, DISTCP, ARCHIVE, VERSION]];
pub(crate) const YARN: &[&[Command]] =
    &[&[JAR, CLASSPATH, APPLICATION, APP, LOGS, VERSION], apache::YARN];

const ARCHIVE: Command = Command {
    name: "archive",
    summary: "pack many files into one archive, for har://",
    run: |settings, args| tools::run(howdah_tools::archive, settings, args),
};
const DISTCP: Command = Command {
    name: "distcp",
    summary: "copy trees in parallel, between any storage",
    run: |settings, args| tools::run(howdah_tools::distcp, settings, args),
};
const FS: Command = Command { name: "fs", summary: "list, copy and remove files", run: file_shell };
const DFS: Command = Command { name: "dfs", ..FS };
const GETCONF: Command =
    Command { name: "getconf", summary: "print a setting: -confKey NAME", run: admin::getconf };
const JAR: Command = Command { name: "jar", summary: "run the job in a jar", run: jar::run };
const CLASSPATH: Command = Command {
    name: "classpath",
    summary: "print the class path for compiling and running Java jobs",
    run: java::class_path,
};
const PIPES: Command =
    Command { name: "pipes", summary: "run a job written with Hadoop Pipes", run: java::pipes };
const JAVA_JOB: Command = Command { name: "java-job", summary: "", run: java::serve };
const JOB: Command =
    Command { name: "job", summary: "list, inspect and kill jobs", run: jobs::job };
const QUEUE: Command = Command { name: "queue", summary: "describe the queues", run: jobs::queue };
const APPLICATION: Command = Command { name: "application", run: jobs::application, ..JOB };
const APP: Command = Command { name: "app", ..APPLICATION };
const LOGS: Command = Command { name: "logs", summary: "print a job's task logs", run: jobs::logs };
const STREAMING: Command = Command {
    name: "streaming",
    summary: "run a job whose mapper and reducer are programs",
    run: streaming::run,
};
const VERSION: Command =
    Command { name: "version", summary: "print the version", run: admin::version };

fn file_shell(mut settings: Settings, args: &[String]) -> Result<u8> {
    let args = GenericOptions::apply_leading(&mut settings, args)?;
    Ok(crate::fs::run(&settings, args))
}
