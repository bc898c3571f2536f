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
    /// Its options, for `--help`.
    pub usage: fn() -> String,
    /// The words after its name in a typical call.
    pub example: &'static str,
    pub run: Run,
}

impl Command {
    /// What `--help` says, when it is called through `door`.
    pub fn help(&self, door: &str) -> String {
        let Command { name, summary, usage, example, .. } = self;
        let example = format!("{door} {name} {example}");
        let (usage, example) = (usage(), example.trim_end());
        format!("{door} {name}: {summary}\n\n{}\n\nExample:\n  {example}", usage.trim_end())
    }
}

/// The usage of a command that hands its arguments on.
pub(crate) fn apaches_usage() -> String {
    "It runs one of Apache's classes, and takes the options that Hadoop's manual gives.".into()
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
    &[&[JAR, CLASSPATH, APPLICATION, APP, LOGS, VERSION], apache::YARN_CLIENT, apache::YARN];

const ARCHIVE: Command = Command {
    name: "archive",
    summary: "pack many files into one archive, for har://",
    usage: || format!("Usage: hadoop {}", howdah_tools::ARCHIVE_USAGE),
    example: "-archiveName logs.har -p /data 2025 2026 /archives",
    run: |settings, args| tools::run(howdah_tools::archive, settings, args),
};
const DISTCP: Command = Command {
    name: "distcp",
    summary: "copy trees in parallel, between any storage",
    usage: || format!("Usage: hadoop {}", howdah_tools::DISTCP_USAGE),
    example: "-update /logs /backup/logs",
    run: |settings, args| tools::run(howdah_tools::distcp, settings, args),
};
const FS: Command = Command {
    name: "fs",
    summary: "list, copy and remove files",
    usage: || crate::fs::overview() + "-help COMMAND describes one.",
    example: "-put book.txt /books",
    run: file_shell,
};
const DFS: Command = Command { name: "dfs", ..FS };
const GETCONF: Command = Command {
    name: "getconf",
    summary: "print a setting: -confKey NAME",
    usage: || admin::GETCONF_USAGE.into(),
    example: "-confKey fs.defaultFS",
    run: admin::getconf,
};
const JAR: Command = Command {
    name: "jar",
    summary: "run the job in a jar",
    usage: || "Usage: hadoop jar JAR [CLASS] [ARGUMENT...]".into(),
    example: "hadoop-mapreduce-examples.jar wordcount books counts",
    run: jar::run,
};
const CLASSPATH: Command = Command {
    name: "classpath",
    summary: "print the class path for compiling and running Java jobs",
    usage: || "Usage: hadoop classpath [--glob]".into(),
    example: "",
    run: java::class_path,
};
const PIPES: Command = Command {
    name: "pipes",
    summary: "run a job written with Hadoop Pipes",
    usage: apaches_usage,
    example: "-input books -output counts -program bin/wordcount",
    run: java::pipes,
};
const JAVA_JOB: Command = Command { name: "java-job", summary: "", run: java::serve, ..JAR };
const JOB: Command = Command {
    name: "job",
    summary: "list, inspect and kill jobs",
    usage: || jobs::JOB_USAGE.into(),
    example: "-list all",
    run: jobs::job,
};
const QUEUE: Command = Command {
    name: "queue",
    summary: "describe the queues",
    usage: || jobs::QUEUE_USAGE.into(),
    example: "-info default -showJobs",
    run: jobs::queue,
};
const APPLICATION: Command = Command {
    name: "application",
    summary: "list, inspect and kill jobs",
    usage: || jobs::APPLICATION_USAGE.into(),
    example: "-list -appStates ALL",
    run: jobs::application,
};
const APP: Command = Command { name: "app", ..APPLICATION };
const LOGS: Command = Command {
    name: "logs",
    summary: "print a job's task logs",
    usage: || jobs::LOGS_USAGE.into(),
    example: "-applicationId application_1768312800000_0001",
    run: jobs::logs,
};
const STREAMING: Command = Command {
    name: "streaming",
    summary: "run a job whose mapper and reducer are programs",
    usage: streaming::usage,
    example: streaming::EXAMPLE,
    run: streaming::run,
};
const VERSION: Command = Command {
    name: "version",
    summary: "print the version",
    usage: || "Usage: hadoop version".into(),
    example: "",
    run: admin::version,
};

fn file_shell(mut settings: Settings, args: &[String]) -> Result<u8> {
    let args = GenericOptions::apply_leading(&mut settings, args)?;
    Ok(crate::fs::run(&settings, args))
}
