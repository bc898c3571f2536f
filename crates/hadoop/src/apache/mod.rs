//! The commands that run Apache's own classes: the daemons and the tools that manage them.
//!
//! Howdah has no daemon. It becomes a JVM on the user's installation, or on the jars of
//! `howdah setup java daemons`. With no cluster configured, the few commands that make sense for the
//! embedded store answer for that instead.

mod site;
mod store;

use std::env;
use std::os::unix::process::CommandExt;

use howdah_java::Group;
use howdah_settings::Settings;
use howdah_storage::{Storage, Volume};

use crate::commands::{Command, apaches_usage};
use crate::generic::GenericOptions;
use crate::{Error, Result, namenode};
pub(crate) use store::needs_cluster;

/// A command that runs a class under `org.apache.hadoop`. With `else`, a function that answers
/// where no HDFS is configured.
macro_rules! class {
    ($name:literal, $summary:literal, $example:literal, $class:literal $(else $embedded:expr)?) => {
        Command {
            name: $name,
            summary: $summary,
            usage: apaches_usage,
            example: $example,
            run: |settings, args| {
                $(if !names_a_cluster(&settings, args)? {
                    return $embedded(settings, args);
                })?
                become_java(&settings, &[&howdah_java::DAEMONS], $class, args)
            },
        }
    };
}

#[rustfmt::skip]
pub(crate) const HDFS: &[Command] = &[
    class!("namenode", "run HDFS's name node, or -format it", "-format", "hdfs.server.namenode.NameNode" else namenode::run),
    class!("secondarynamenode", "run HDFS's checkpointer", "", "hdfs.server.namenode.SecondaryNameNode" else store::needs_cluster),
    class!("datanode", "run one of HDFS's data nodes", "", "hdfs.server.datanode.DataNode" else store::needs_cluster),
    class!("dfsadmin", "manage HDFS, or -report on it", "-report", "hdfs.tools.DFSAdmin" else store::dfsadmin),
    class!("fsck", "check the files under a path", "/user -files", "hdfs.tools.DFSck" else store::fsck),
    class!("balancer", "even out the data nodes' disks", "-threshold 5", "hdfs.server.balancer.Balancer" else store::needs_cluster),
    class!("fetchdt", "get a delegation token from the name node", "--renewer me token.bin", "hdfs.tools.DelegationTokenFetcher"),
    class!("oiv", "print a name node's image file", "-p XML -i fsimage -o image.xml", "hdfs.tools.offlineImageViewer.OfflineImageViewerPB"),
];

#[rustfmt::skip]
pub(crate) const YARN: &[Command] = &[
    class!("resourcemanager", "run YARN's resource manager", "", "yarn.server.resourcemanager.ResourceManager"),
    class!("nodemanager", "run one of YARN's node managers", "", "yarn.server.nodemanager.NodeManager"),
    class!("rmadmin", "manage YARN", "-refreshQueues", "yarn.client.cli.RMAdminCLI"),
    class!("daemonlog", "get or set a daemon's log level", "-getlevel localhost:8088 org.apache.hadoop", "log.LogLevel"),
];

/// A command of Apache's client for YARN.
macro_rules! client {
    ($name:literal, $summary:literal, $example:literal, $class:literal) => {
        Command {
            name: $name,
            summary: $summary,
            usage: apaches_usage,
            example: $example,
            run: |settings, args| ask_resource_manager(&settings, $class, args),
        }
    };
}

#[rustfmt::skip]
pub(crate) const YARN_CLIENT: &[Command] = &[
    client!("node", "list and inspect a YARN cluster's nodes", "-list", "NodeCLI"),
    client!("queue", "inspect a YARN cluster's queues", "-status default", "QueueCLI"),
    client!("container", "list and inspect a YARN cluster's containers", "-list application_1768312800000_0001", "ApplicationCLI container"),
];

pub(crate) const OLD_NAMES: &[Command] = &[
    Command { name: "jobtracker", summary: "the old name of resourcemanager", ..YARN[0] },
    Command { name: "tasktracker", summary: "the old name of nodemanager", ..YARN[1] },
    Command { name: "mradmin", summary: "the old name of rmadmin", ..YARN[2] },
];

/// Whether the settings or the command line point at a real HDFS.
fn names_a_cluster(settings: &Settings, args: &[String]) -> Result<bool> {
    let mut settings = settings.clone();
    let args = GenericOptions::apply_leading(&mut settings, args)?;
    let is_cluster_url = |word: &String| {
        word.strip_prefix("hdfs://").is_some_and(|rest| !rest.is_empty() && !rest.starts_with('/'))
    };
    Ok(matches!(Storage::new(&settings).default_volume(), Ok(Volume::Hdfs(_)) | Err(_))
        || settings.iter().any(|(name, _)| name.starts_with("dfs.namenode.rpc-address"))
        || args.iter().any(is_cluster_url))
}

/// Runs a class of YARN's client, which `class` names along with any first argument. On its own,
/// that would try a dead resource manager for 15 minutes.
pub(crate) fn ask_resource_manager(
    settings: &Settings,
    class: &str,
    args: &[String],
) -> Result<u8> {
    let mut given = settings.clone();
    GenericOptions::apply_leading(&mut given, args)?;
    howdah_cluster::yarn::reach_resource_manager(&given)?;
    let mut words = class.split(' ').map(str::to_owned);
    let class = format!("yarn.client.cli.{}", words.next().unwrap_or_default());
    become_java(settings, &[], &class, &words.chain(args.iter().cloned()).collect::<Vec<_>>())
}

/// Replaces this process, so that its number, signals and exit code are the class's own.
fn become_java(settings: &Settings, jars: &[&Group], class: &str, args: &[String]) -> Result<u8> {
    let mut folders = vec![site::with_defaults(settings, args)?];
    folders.extend(settings.site_folder().map(Into::into));
    // YARN's web pages reach into the JDK.
    let options = "--add-opens=java.base/java.lang=ALL-UNNAMED -Djava.net.preferIPv4Stack=true";
    let options = format!("{options} {}", env::var("HADOOP_OPTS").unwrap_or_default());
    let options: Vec<_> = options.split_whitespace().map(str::to_owned).collect();
    let class = format!("org.apache.hadoop.{class}");
    let mut java = howdah_java::hadoop_class(jars, &folders, &options, &class)?;
    let cause = java.args(args).exec();
    Err(Error::at(java.get_program().as_ref())(cause))
}
