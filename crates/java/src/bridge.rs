//! Howdah's Java side, compiled from the source in this binary the first time that it is needed.
//!
//! It is kept beside Hadoop's jars, since it depends on them and on no user. Where that folder
//! cannot be written it is kept in Howdah's data folder. Files are made under a lock and renamed
//! into place, so one that exists is whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use data_encoding::HEXLOWER;
use ring::digest;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::jars::{Jars, join};
use crate::jdk::{Jdk, LEAST_VERSION};
use crate::{Error, Result};

macro_rules! sources {
    ($($class:ident)*) => {
        [$((
            stringify!($class),
            include_str!(concat!("../bridge/howdah/", stringify!($class), ".java")),
        )),*]
    };
}

const SOURCES: &[(&str, &str)] = &sources!(
    Attempt Block Channel Combiner Committer CounterRows Diagnosis Disk Encoder Entries Entry
    Groups Hdfs Host JobJar Launch MapOutput Piped Provider ReduceInput RunningJob Runs Shipping
    Site Slice Store Streaming Submission Training
);

const RESOURCES: [(&str, &str); 2] = [
    ("log4j.properties", include_str!("../bridge/log4j.properties")),
    (
        "META-INF/services/org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider",
        "howdah.Provider",
    ),
];

/// Hadoop's files of defaults, and what Howdah changes in each. The bridge holds copies that hide
/// Hadoop's, so that no program on this class path starts from the real disk, whatever site files
/// it brings. They have no descriptions, which every new `Configuration` would parse.
const DEFAULTS: [(&str, &[(&str, &str)]); 3] = [
    (
        "core-default.xml",
        &[
            ("fs.defaultFS", "hdfs:///"),
            ("fs.file.impl", "howdah.Disk$Local"),
            ("fs.hdfs.impl", "${howdah.hdfs}"),
            // So that S3A finds the server and the keys where Howdah does.
            ("fs.s3.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem"),
            (
                "fs.s3a.aws.credentials.provider",
                "org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider,\
                 org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider,\
                 software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider",
            ),
            ("fs.s3a.endpoint", "${env.AWS_ENDPOINT_URL:-}"),
            ("fs.s3a.endpoint.region", "${env.AWS_REGION:-us-east-1}"),
            ("fs.s3a.path.style.access", "true"),
            ("howdah.hdfs", "howdah.Hdfs"),
            ("io.file.buffer.size", "65536"),
        ],
    ),
    (
        "mapred-default.xml",
        &[
            ("mapreduce.job.maps", "1"),
            ("mapreduce.client.libjars.wildcard", "false"),
            // Asking for the status waits by itself, and returns as soon as the job ends.
            ("mapreduce.client.completion.pollinterval", "1"),
            ("mapreduce.client.progressmonitor.pollinterval", "1"),
            ("mapreduce.task.progress-report.interval", "200"),
        ],
    ),
    ("yarn-default.xml", &[]),
];

/// The compiled bridge, for one JDK and one set of jars.
#[derive(Debug)]
pub(crate) struct Bridge {
    folder: PathBuf,
    /// Whether it came from a client, and lasts too briefly to be worth a class archive.
    is_shipped: bool,
}

impl Bridge {
    /// Finds it, or compiles it.
    pub fn get(jdk: &Jdk, jars: &Jars) -> Result<Bridge> {
        let name = fingerprint(jdk, jars)?;
        let beside = jars.own_folder().map(|folder| folder.join(".howdah").join(&name));
        let folder = match beside.filter(|folder| is_usable(folder)) {
            Some(folder) => folder,
            None => howdah_storage::home()?.join("java").join(name),
        };
        let bridge = Bridge { folder, is_shipped: false };
        make_once(&bridge.jar(), |scratch, jar| {
            let resources = resources(jars).map_err(Error::at(jar))?;
            compile(jdk, jars.files(), SOURCES, &resources, scratch, jar)
        })?;
        Ok(bridge)
    }

    /// Finds it only if it has been compiled.
    pub fn compiled(jdk: &Jdk, jars: &Jars) -> Option<Bridge> {
        let name = fingerprint(jdk, jars).ok()?;
        let beside = jars.own_folder().map(|folder| folder.join(".howdah"));
        let places = beside.into_iter().chain(howdah_storage::home().map(|home| home.join("java")));
        let mut bridges =
            places.map(|place| Bridge { folder: place.join(&name), is_shipped: false });
        bridges.find(|bridge| bridge.jar().exists())
    }

    /// The one that a client has shipped into `folder`, if it has.
    pub fn shipped(folder: &Path) -> Option<Bridge> {
        let bridge = Bridge { folder: folder.to_owned(), is_shipped: true };
        bridge.jar().exists().then_some(bridge)
    }

    /// What comes first on the class path.
    pub fn jar(&self) -> PathBuf {
        self.folder.join("howdah-bridge.jar")
    }

    /// Where to keep what is built on it: beside it, unless that is another user's folder.
    pub fn writable_folder(&self) -> Result<PathBuf> {
        let name = self.folder.file_name().unwrap_or_default();
        let own = || Ok(howdah_storage::home()?.join("java").join(name));
        if is_writable(&self.folder) { Ok(self.folder.clone()) } else { own() }
    }

    /// An archive of the classes that jobs load, which halves the time that a JVM takes to start.
    /// `None` if this JVM cannot make one.
    pub fn class_archive(&self, jdk: &Jdk, jars: &Jars) -> Option<PathBuf> {
        let path = (!self.is_shipped).then(|| self.folder.join("classes.jsa"))?;
        let train = |scratch: &Path, archive: &Path| {
            let class_path = join([self.jar()].iter().chain(jars.files()))?;
            let mut java = jdk.java();
            java.current_dir(scratch).arg(option("-XX:ArchiveClassesAtExit=", archive));
            java.args(["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-cp"]);
            java.arg(class_path).arg("howdah.Training").arg(self.jar());
            if java.output().is_ok_and(|ended| ended.status.success()) && archive.exists() {
                return Ok(());
            }
            // An empty file saves trying again for every job.
            fs::write(archive, "").map_err(Error::at(archive))
        };
        make_once(&path, train).ok()?;
        (path.metadata().ok()?.len() > 0).then_some(path)
    }
}

/// A JVM option that ends in a path.
pub(crate) fn option(name: &str, path: &Path) -> std::ffi::OsString {
    [name.as_ref(), path.as_os_str()].into_iter().collect()
}

/// A short name for some contents.
pub(crate) fn hash<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut digest = digest::Context::new(&digest::SHA256);
    for part in parts {
        digest.update(part);
        digest.update(&[0]);
    }
    HEXLOWER.encode(&digest.finish().as_ref()[..8])
}

fn fingerprint(jdk: &Jdk, jars: &Jars) -> Result<String> {
    let mut stamps = format!("{DEFAULTS:?}").into_bytes();
    for file in jars.files().iter().chain([&jdk.program("javac")]) {
        let status = file.metadata().map_err(Error::at(file))?;
        stamps.extend(file.as_os_str().as_bytes());
        stamps.extend(format!(" {} {}\n", status.len(), status.mtime()).bytes());
    }
    let texts = SOURCES.iter().chain(&RESOURCES).map(|(_, text)| text.as_bytes());
    Ok(hash(texts.chain([&stamps[..]])))
}

fn is_usable(folder: &Path) -> bool {
    folder.join("howdah-bridge.jar").exists()
        || fs::create_dir_all(folder).is_ok() && is_writable(folder)
}

fn is_writable(folder: &Path) -> bool {
    rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok()
}

/// Unless `target` exists, has `make` write it at a path in a scratch folder, and moves it there.
pub(crate) fn make_once(
    target: &Path,
    make: impl FnOnce(&Path, &Path) -> Result<()>,
) -> Result<()> {
    let Some(folder) = target.parent().filter(|_| !target.exists()) else { return Ok(()) };
    let lock = fs::create_dir_all(folder).and_then(|()| File::open(folder));
    let lock = lock.map_err(Error::at(folder))?;
    // Where there are no locks, several processes do the same work.
    let _ = lock.lock();
    if target.exists() {
        return Ok(());
    }
    let scratch = tempfile::tempdir_in(folder).map_err(Error::at(folder))?;
    let made = scratch.path().join("made");
    make(scratch.path(), &made)?;
    File::open(&made).and_then(|file| file.sync_all()).map_err(Error::at(&made))?;
    fs::rename(&made, target).map_err(Error::at(target))
}

/// Compiles `sources`, which are of the package `howdah`, into `jar`, with `resources` beside them.
pub(crate) fn compile(
    jdk: &Jdk,
    class_path: &[PathBuf],
    sources: &[(&str, &str)],
    resources: &[(&str, String)],
    scratch: &Path,
    jar: &Path,
) -> Result<()> {
    let mut javac = Command::new(jdk.program("javac"));
    javac.current_dir(scratch).args(["-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1"]);
    // A cluster's nodes may have an older Java than its client.
    javac.args(["--release", &LEAST_VERSION.to_string()]);
    // The usual way to join strings costs each JVM tens of milliseconds to set up.
    javac.args(["-proc:none", "-nowarn", "-XDstringConcat=inline", "-d", ".", "-cp"]);
    javac.arg(join(class_path)?);
    for (class, source) in sources {
        let file = scratch.join(format!("{class}.java"));
        fs::write(&file, source).map_err(Error::at(&file))?;
        javac.arg(file);
    }
    let ended = javac.output().map_err(Error::at(&jdk.program("javac")))?;
    if !ended.status.success() {
        let complaint = String::from_utf8_lossy(&ended.stderr);
        return Err(Error::Compile(complaint.lines().take(8).collect::<Vec<_>>().join("\n")));
    }
    pack(resources, &scratch.join("howdah"), jar).map_err(Error::at(jar))
}

fn pack(resources: &[(&str, String)], classes: &Path, target: &Path) -> io::Result<()> {
    let mut jar = ZipWriter::new(File::create(target)?);
    let mut add = |name: &str, bytes: &[u8]| {
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        jar.start_file(name, stored)?;
        jar.write_all(bytes)
    };
    for class in fs::read_dir(classes)? {
        let class = class?;
        add(&format!("howdah/{}", class.file_name().display()), &fs::read(class.path())?)?;
    }
    for (name, text) in resources {
        add(name, text.as_bytes())?;
    }
    jar.finish()?;
    Ok(())
}

/// The files of the bridge's jar that are not classes.
fn resources(jars: &Jars) -> io::Result<Vec<(&'static str, String)>> {
    let fixed = RESOURCES.map(|(name, text)| Ok((name, text.to_owned())));
    let rewritten = DEFAULTS
        .map(|(name, changes)| Ok((name, rewrite_defaults(&resource(jars, name)?, changes)?)));
    fixed.into_iter().chain(rewritten).collect()
}

fn resource(jars: &Jars, name: &str) -> io::Result<String> {
    let read = |jar: &PathBuf| {
        let mut archive = ZipArchive::new(io::BufReader::new(File::open(jar).ok()?)).ok()?;
        io::read_to_string(archive.by_name(name).ok()?).ok()
    };
    let found = jars.files().iter().find_map(read);
    found.ok_or_else(|| io::Error::other(format!("none of Hadoop's jars holds {name}")))
}

/// The names and values of a configuration file, and after them `changes`, which therefore win.
fn rewrite_defaults(xml: &str, changes: &[(&str, &str)]) -> io::Result<String> {
    let document = roxmltree::Document::parse(xml).map_err(io::Error::other)?;
    let mut text = "<configuration>\n".to_owned();
    for property in document.descendants().filter(|node| node.has_tag_name("property")) {
        let kept =
            property.children().filter(|node| ["name", "value"].contains(&node.tag_name().name()));
        let kept: String = kept.map(|node| &xml[node.range()]).collect();
        text += &format!("<property>{kept}</property>\n");
    }
    for (name, value) in changes {
        text += &format!("<property><name>{name}</name><value>{value}</value></property>\n");
    }
    Ok(text + "</configuration>\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_source_file_is_embedded() {
        let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/bridge/howdah")).unwrap();
        assert_eq!(files.count(), SOURCES.len());
    }
}
