//! Finding Hadoop's jars: in `HOWDAH_HADOOP_JARS`, else in a real installation, else where
//! `howdah setup java` puts them.

use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};
use std::{env, fs, io};

use crate::{CLIENT, Error, Group, Result};

const VARIABLE: &str = "HOWDAH_HADOOP_JARS";
/// The folders under `share/hadoop` that Hadoop puts on its own class path.
const INSTALLED: [&str; 7] =
    ["common/lib", "common", "hdfs", "hdfs/lib", "mapreduce", "yarn", "yarn/lib"];

/// The jars that Java programs run on.
#[derive(Debug)]
pub struct Jars {
    /// The one folder that holds them all, unless they are an installation's.
    folder: Option<PathBuf>,
    files: Vec<PathBuf>,
}

impl Jars {
    /// The jars of this machine. Fails unless they include the client and `groups`.
    pub fn find(groups: &[&Group]) -> Result<Jars> {
        if let Some(home) = real_installation().filter(|_| variable(VARIABLE).is_none()) {
            let files = INSTALLED.iter().flat_map(|part| jars_in(&home.join(part))).collect();
            return Ok(Jars { folder: None, files });
        }
        let folder = Jars::folder()?;
        let jars = Jars { files: jars_in(&folder), folder: Some(folder.clone()) };
        for group in [&CLIENT].iter().chain(groups) {
            let artifact = group.artifacts[0].name();
            if !jars.has(artifact) {
                let extra = if group.name == CLIENT.name { "" } else { group.name };
                let command = format!("howdah setup java {extra}").trim_end().to_owned();
                return Err(Error::NoJars { folder, artifact, command });
            }
        }
        Ok(jars)
    }

    /// Those that a client has shipped into `folder`.
    pub(crate) fn shipped(folder: &Path) -> Jars {
        Jars { folder: None, files: jars_in(folder) }
    }

    /// The folder that `howdah setup java` fills.
    pub fn folder() -> Result<PathBuf> {
        variable(VARIABLE).map_or_else(|| Ok(howdah_storage::home()?.join("jars")), Ok)
    }

    /// The folder that holds them, unless they belong to an installation of Hadoop.
    pub(crate) fn own_folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Every jar, in class-path order.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    fn has(&self, artifact: &str) -> bool {
        let mut names = self.files.iter().filter_map(|file| file.file_name()?.to_str());
        names.any(|name| name.starts_with(artifact))
    }
}

/// The jars in a folder, by name. A folder that cannot be read has none, as for Java.
pub(crate) fn jars_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut jars: Vec<_> =
        entries.filter(|path| path.extension() == Some("jar".as_ref()) && path.is_file()).collect();
    jars.sort();
    jars
}

/// A class path.
pub(crate) fn join(entries: impl IntoIterator<Item: AsRef<OsStr>> + Clone) -> Result<OsString> {
    env::join_paths(entries.clone()).map_err(|_| {
        let path = entries.into_iter().find(|entry| env::join_paths([entry]).is_err());
        let cause = io::Error::other("Java cannot load classes from a path that has a colon");
        Error::File { path: path.map(|path| path.as_ref().into()).unwrap_or_default(), cause }
    })
}

/// The absolute path in an environment variable.
pub(crate) fn variable(name: &str) -> Option<PathBuf> {
    path::absolute(env::var_os(name)?).ok()
}

/// `share/hadoop` of a `HADOOP_HOME` that is Apache's, and not laid out by `howdah install`.
fn real_installation() -> Option<PathBuf> {
    let home = variable("HADOOP_HOME")?;
    home.join("libexec/hadoop-config.sh").is_file().then(|| home.join("share/hadoop"))
}
