//! The configuration that Apache's classes start with: the user's own, over safer defaults.
//!
//! Hadoop's daemons listen on every interface unless told otherwise, and trust whoever connects.
//! So where the settings describe no more than this machine, all their ports default to loopback.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use howdah_settings::Settings;
use howdah_storage::{Location, Storage};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use crate::Result;
use crate::generic::GenericOptions;

type Defaults = &'static [(&'static str, &'static str)];

const HDFS_ON_LOOPBACK: Defaults = &[
    ("dfs.namenode.http-address", "127.0.0.1:9870"),
    ("dfs.namenode.https-address", "127.0.0.1:9871"),
    ("dfs.namenode.secondary.http-address", "127.0.0.1:9868"),
    ("dfs.namenode.secondary.https-address", "127.0.0.1:9869"),
    ("dfs.datanode.address", "127.0.0.1:9866"),
    ("dfs.datanode.http.address", "127.0.0.1:9864"),
    ("dfs.datanode.https.address", "127.0.0.1:9865"),
    ("dfs.datanode.ipc.address", "127.0.0.1:9867"),
    ("dfs.datanode.hostname", "localhost"),
];
const YARN_ON_LOOPBACK: Defaults =
    &[("yarn.resourcemanager.hostname", "127.0.0.1"), ("yarn.nodemanager.hostname", "127.0.0.1")];
/// The resource manager does not start without a queue. A `capacity-scheduler.xml` overrides these.
const ONE_QUEUE: Defaults = &[
    ("yarn.scheduler.capacity.root.queues", "default"),
    ("yarn.scheduler.capacity.root.default.capacity", "100"),
];
const LOGGING: &str = "\
log4j.rootLogger=INFO,console
log4j.appender.console=org.apache.log4j.ConsoleAppender
log4j.appender.console.target=System.err
log4j.appender.console.layout=org.apache.log4j.PatternLayout
log4j.appender.console.layout.ConversionPattern=%d{ISO8601} %p %c{2}: %m%n
log4j.logger.org.apache.hadoop.util.NativeCodeLoader=ERROR
";

/// A folder to put before the user's on the class path. Its site files include the user's.
pub(super) fn with_defaults(site: &Settings, args: &[String]) -> Result<PathBuf> {
    let mut settings = site.clone();
    GenericOptions::apply_leading(&mut settings, args)?;
    let own = |name: &str| site.site_folder().map(|it| it.join(name)).filter(|file| file.is_file());
    let if_alone = |masters: &[&str], defaults: Defaults| {
        let is_master = |name: &str| masters.iter().any(|master| name.starts_with(master));
        let mut addresses = settings.iter().filter(|(name, _)| is_master(name));
        if addresses.all(|(_, address)| is_loopback(address)) { defaults } else { &[] }
    };
    let hdfs = if_alone(&["fs.defaultFS", "dfs.namenode.rpc-address"], HDFS_ON_LOOPBACK);
    let managers = ["yarn.resourcemanager.hostname", "yarn.resourcemanager.address"];
    let yarn = [if_alone(&managers, YARN_ON_LOOPBACK), ONE_QUEUE].concat();
    let site_file = |name, defaults| (name, site_file(&settings, defaults, own(name).as_deref()));
    let mut files = vec![site_file("hdfs-site.xml", hdfs), site_file("yarn-site.xml", &yarn)];
    if own("core-site.xml").is_none() {
        // Some of the tools insist on one.
        files.push(site_file("core-site.xml", &[]));
    }
    if own("log4j.properties").is_none() {
        files.push(("log4j.properties", LOGGING.to_owned()));
    }

    // Named after its content, since a daemon reads it again for as long as it runs.
    let mut hasher = DefaultHasher::new();
    files.hash(&mut hasher);
    let folder = howdah_storage::home()?.join(format!("daemons/{:016x}", hasher.finish()));
    let storage = Storage::new(&settings);
    for (name, text) in files {
        storage.write(&Location::local(&folder.join(name)), text.as_bytes())?;
    }
    Ok(folder)
}

fn site_file(settings: &Settings, defaults: &[(&str, &str)], own: Option<&Path>) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-');
    let unset = defaults.iter().filter(|(name, _)| settings.get(name).is_none());
    let properties = unset.map(|(name, value)| {
        format!("<property><name>{name}</name><value>{value}</value></property>\n")
    });
    let include = own.and_then(|file| std::path::absolute(file).ok()).map(|file| {
        let path = percent_encode(file.as_os_str().as_encoded_bytes(), ESCAPED);
        format!("<include xmlns=\"http://www.w3.org/2001/XInclude\" href=\"file://{path}\"/>\n")
    });
    format!("<configuration>\n{}</configuration>\n", properties.chain(include).collect::<String>())
}

/// Whether a URL, `HOST:PORT` or host leads nowhere but to this machine.
fn is_loopback(address: &str) -> bool {
    let authority = address.trim().rsplit("://").next().unwrap_or_default();
    let host = match authority.strip_prefix('[') {
        Some(numbers) => numbers.split(']').next(),
        None => authority.split([':', '/']).next(),
    };
    let host = host.unwrap_or_default();
    matches!(host, "" | "localhost") || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}
