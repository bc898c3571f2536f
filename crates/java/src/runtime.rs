//! The class path and the options that every JVM with a user's code in it starts from.

use std::ffi::OsString;
use std::io::Seek;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use howdah_settings::Settings;
use howdah_storage::{Location, Storage, Volume};

use crate::bridge::{Bridge, hash, make_once, option};
use crate::channel::Frame;
use crate::jars::{Jars, jars_in, join, variable};
use crate::jdk::Jdk;
use crate::{Error, Result};

/// On a node, the variable that names the job's folder with the client's [files](Runtime::files).
pub const SHIPPED: &str = "HOWDAH_SHIPPED";

/// The JVM's own thresholds suit a server with idle cores. Here the compiler competes with the
/// tasks, and what is hot is called millions of times, so it can wait to be sure.
const COMPILE_LATER: [&str; 6] = [
    "-XX:Tier3InvocationThreshold=1000",
    "-XX:Tier3CompileThreshold=8000",
    "-XX:Tier4InvocationThreshold=50000",
    "-XX:Tier4MinInvocationThreshold=6000",
    "-XX:Tier4CompileThreshold=150000",
    "-XX:Tier4BackEdgeThreshold=400000",
];

/// Each task loads the user's classes afresh, so they are compiled afresh. Kept out of them, the
/// large methods that they call for each record are compiled once, which saves a fifth of a job.
const COMPILED_ONCE: [&str; 8] = [
    "howdah.Channel::*",
    "howdah.Encoder::add",
    "howdah.Groups::next*",
    "howdah.MapOutput::collect",
    "java.util.StringTokenizer::*Token*",
    "org.apache.hadoop.io.Text::set",
    "org.apache.hadoop.io.Text::toString",
    "org.apache.hadoop.mapred.MapTask$*::*",
];

/// A JDK, Hadoop's jars and the bridge, set up for this user.
#[derive(Debug)]
pub struct Runtime {
    pub(crate) jdk: Jdk,
    pub(crate) jars: Jars,
    pub(crate) bridge: Bridge,
    /// What follows the jars on the class path.
    folders: Vec<PathBuf>,
    /// Whether `fs.defaultFS` names a cluster, which leaves the store without a URL.
    has_cluster: bool,
}

impl Runtime {
    /// Finds all three, and compiles the bridge if this is its first use.
    pub fn new(settings: &Settings) -> Result<Runtime> {
        let (jdk, jars, bridge) = match on_node() {
            Some(parts) => parts?,
            None => {
                let (jdk, jars) = (Jdk::find()?, Jars::find(&[])?);
                let bridge = Bridge::get(&jdk, &jars)?;
                (jdk, jars, bridge)
            }
        };
        let site = settings.site_folder().filter(|folder| folder.is_dir());
        let site = site.and_then(|folder| std::path::absolute(folder).ok());
        let folders = [own_facts()?].into_iter().chain(site).collect();
        let default = settings.get("fs.defaultFS").unwrap_or_default().trim();
        let host = default.strip_prefix("hdfs://").and_then(|rest| rest.split('/').next());
        let has_cluster = host.is_some_and(|host| !host.is_empty());
        Ok(Runtime { jdk, jars, bridge, folders, has_cluster })
    }

    /// The files that a node needs in the folder [`SHIPPED`] to run tasks. No two have one name.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = [&[self.bridge.jar()], self.jars.files()].concat();
        let mut names = std::collections::BTreeSet::new();
        files.retain(|file| names.insert(file.file_name().map(ToOwned::to_owned)));
        files
    }

    /// What `hadoop classpath` prints. A driver that is started on it runs its jobs on Howdah.
    pub fn class_path(&self) -> Result<OsString> {
        join(self.own_entries().chain(user_entries()).collect::<Vec<_>>())
    }

    /// The command for `hadoop jar`, given a jar, or else for `hadoop CLASSNAME`. The caller adds
    /// the class, if there is one, and the arguments.
    pub fn driver(&self, jar: Option<&Path>) -> Result<Command> {
        let mut java = self.client(&[])?;
        java.arg("howdah.Launch").arg(jar.unwrap_or("".as_ref()));
        Ok(java)
    }

    /// The command that runs a streaming job with classes from `jars`. `Streaming.java` says what
    /// `rows` may hold.
    pub fn streaming_driver(&self, jars: &[PathBuf], rows: &[Vec<String>]) -> Result<Command> {
        // Not as arguments, which every user of the machine can read.
        let file = tempfile::tempfile().and_then(|mut file| {
            Frame::message(rows).send(&file)?;
            file.rewind().map(|()| file)
        });
        let mut java = self.client(jars)?;
        java.arg("howdah.Streaming").stdin(file.map_err(Error::at(&env::temp_dir()))?);
        Ok(java)
    }

    fn client(&self, jars: &[PathBuf]) -> Result<Command> {
        let mut java = self.java(&env::temp_dir(), Vec::new(), &client_options());
        let entries = self.own_entries().chain(user_entries()).chain(jars.iter().cloned());
        java.arg("-cp").arg(join(entries.collect::<Vec<_>>())?);
        Ok(java)
    }

    /// The command for a JVM that runs tasks. It may use this much `memory`, and keeps temporary
    /// files in `scratch`. The user's `options` beat Howdah's.
    pub(crate) fn task_host(
        &self,
        memory: usize,
        scratch: &Path,
        options: &str,
    ) -> Result<Command> {
        /// What a JVM needs beside its heap, for classes and compiled code. In megabytes.
        const OVERHEAD: usize = 80;
        const LEAST_HEAP: usize = 48;
        let heap = (memory >> 20).saturating_sub(OVERHEAD).max(LEAST_HEAP);
        let mut own = vec![option("-Dyarn.app.container.log.dir=", scratch)];
        own.push("-XX:CompileCommand=quiet".into());
        own.extend(
            COMPILED_ONCE.map(|name| format!("-XX:CompileCommand=dontinline,{name}").into()),
        );
        if !options.contains("-Xmx") && !options.contains("-Xms") {
            own.extend([format!("-Xmx{heap}m").into(), format!("-Xms{}m", heap.min(128)).into()]);
        }
        let mut java = self.java(scratch, own, options);
        java.arg("-cp").arg(join(self.own_entries().collect::<Vec<_>>())?).arg("howdah.Host");
        Ok(java)
    }

    fn java(&self, scratch: &Path, mut own: Vec<OsString>, users: &str) -> Command {
        own.extend(COMPILE_LATER.map(OsString::from));
        let archive = self.bridge.class_archive(&self.jdk, &self.jars);
        own.extend(archive.map(|archive| option("-XX:SharedArchiveFile=", &archive)));
        self.bare_java(scratch, own, users)
    }

    /// Like [`java`](Self::java), without the class archive and the thresholds that suit jobs.
    pub(crate) fn bare_java(&self, scratch: &Path, own: Vec<OsString>, users: &str) -> Command {
        let mut java = self.jdk.java();
        // Settings from the days of Java 8 name options that are long gone.
        java.args(["-XX:+IgnoreUnrecognizedVMOptions", "-XX:-UsePerfData", "-Xlog:cds*=off"]);
        let users = users.split_whitespace();
        if !users.clone().any(|word| word.starts_with("-XX:+Use") && word.ends_with("GC")) {
            java.arg("-XX:+UseSerialGC");
        }
        if self.has_cluster {
            java.arg("-Dhowdah.hdfs=org.apache.hadoop.hdfs.DistributedFileSystem");
        }
        if has_plain_locale() {
            java.env("LC_ALL", "C.UTF-8");
        }
        java.arg(option("-Djava.io.tmpdir=", scratch)).args(own).args(users);
        java
    }

    /// The class archive holds only for a class path that starts with the bridge and the jars.
    fn own_entries(&self) -> impl Iterator<Item = PathBuf> {
        let rest = self.jars.files().iter().chain(&self.folders).cloned();
        [self.bridge.jar()].into_iter().chain(rest)
    }
}

/// The parts of a runtime, if this is a node of a Java job. The client's own come first where the
/// node sees them, for the sake of their class archive.
fn on_node() -> Option<Result<(Jdk, Jars, Bridge)>> {
    let folder = variable(SHIPPED)?;
    let shipped = Bridge::shipped(&folder)?;
    let own = Jdk::find().ok().zip(Jars::find(&[]).ok()).and_then(|(jdk, jars)| {
        let bridge = Bridge::compiled(&jdk, &jars)?;
        Some((jdk, jars, bridge))
    });
    Some(own.map_or_else(|| Ok((Jdk::with("java")?, Jars::shipped(&folder), shipped)), Ok))
}

/// The user's options for a JVM on the client's machine.
pub(crate) fn client_options() -> String {
    ["HADOOP_OPTS", "HADOOP_CLIENT_OPTS"].map(|name| env::var(name).unwrap_or_default()).join(" ")
}

/// `HADOOP_CLASSPATH`, with each `folder/*` spelt out.
pub(crate) fn user_entries() -> Vec<PathBuf> {
    let listed = env::var_os("HADOOP_CLASSPATH").unwrap_or_default();
    let entries = env::split_paths(&listed).filter_map(|entry| std::path::absolute(entry).ok());
    let spelt_out = |entry: PathBuf| match entry.parent().filter(|_| entry.ends_with("*")) {
        Some(folder) => jars_in(folder),
        None => vec![entry],
    };
    entries.flat_map(spelt_out).collect()
}

/// In the C locale, Java can neither name a file nor print a word that is not ASCII.
fn has_plain_locale() -> bool {
    let set = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(set);
    locale.is_none_or(|locale| locale == "C" || locale == "POSIX")
}

/// A folder for the class path, from which `Site.java` learns where the store and this binary are.
fn own_facts() -> Result<PathBuf> {
    let (home, root) = (howdah_storage::home()?, Location::root(Volume::Store));
    let storage = Storage::new(&Settings::default());
    storage.status(&root)?;
    let store: PathBuf = storage.local_path(&root).unwrap_or_default().components().collect();
    let program = env::current_exe().map_err(Error::at("howdah".as_ref()))?;
    let facts = [("howdah-store", store), ("howdah-program", program)];
    let name = hash(facts.iter().map(|(_, path)| path.as_os_str().as_bytes()));
    // A node's copy of the binary goes with the job, and so should what names it.
    let folder =
        variable(SHIPPED).unwrap_or_else(|| home.join("java")).join(format!("site-{name}"));
    for (name, path) in facts {
        make_once(&folder.join(name), |_, file| {
            fs::write(file, path.as_os_str().as_bytes()).map_err(Error::at(file))
        })?;
    }
    Ok(folder)
}

/// Whether a driver would find this class in one of `jars`, in `HADOOP_CLASSPATH` or in Hadoop's.
pub fn has_class(name: &str, jars: &[PathBuf]) -> bool {
    let file = format!("{}.class", name.replace('.', "/"));
    let holds = |entry: &PathBuf| {
        let jar = fs::File::open(entry).map(std::io::BufReader::new);
        let jar = jar.ok().and_then(|jar| zip::ZipArchive::new(jar).ok());
        jar.map_or_else(|| entry.join(&file).is_file(), |jar| jar.index_for_name(&file).is_some())
    };
    let is_hadoops = || Jars::find(&[]).is_ok_and(|hadoops| hadoops.files().iter().any(holds));
    jars.iter().chain(&user_entries()).any(holds)
        || name.starts_with("org.apache.hadoop.") && is_hadoops()
}
