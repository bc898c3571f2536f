//! Finding the user's JDK: in `JAVA_HOME`, else on `PATH`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::jars::variable;
use crate::{Error, Result};

/// What Hadoop's jars were compiled for, and so what its clusters have.
pub(crate) const LEAST_VERSION: u32 = 17;

/// A JDK's `bin` folder.
#[derive(Debug)]
pub(crate) struct Jdk {
    bin: PathBuf,
}

impl Jdk {
    /// Tutorials leave `JAVA_HOME` at a Java 8 that is gone or too old, so one that will not do
    /// gives way to `PATH`.
    pub fn find() -> Result<Jdk> {
        Jdk::with("javac")
    }

    /// Like [`find`](Self::find), for an installation that has this program.
    pub fn with(program: &str) -> Result<Jdk> {
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = variable("JAVA_HOME").map(|home| home.join("bin")).into_iter();
        let compilers = folders.chain(env::split_paths(&path)).map(|bin| bin.join(program));
        let mut problem = format!("there is no {program} in JAVA_HOME or on PATH");
        for compiler in compilers.filter_map(|compiler| compiler.canonicalize().ok()) {
            let bin = compiler.parent().unwrap_or(&compiler).to_owned();
            match version(&bin).filter(|&version| version < LEAST_VERSION) {
                Some(old) => problem = format!("{} is of version {old}", compiler.display()),
                None => return Ok(Jdk { bin }),
            }
        }
        Err(Error::NoJdk(problem))
    }

    /// One of its programs, such as `java`.
    pub fn program(&self, name: &str) -> PathBuf {
        self.bin.join(name)
    }

    /// A command that starts a JVM.
    pub fn java(&self) -> Command {
        let mut java = Command::new(self.program("java"));
        // From this version on, every start would bring warnings about Hadoop's own code.
        if version(&self.bin) >= Some(24) {
            java.args([
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
            ]);
        }
        java
    }
}

/// The major version in the `release` file. Asking `java` would cost the start of a JVM.
fn version(bin: &Path) -> Option<u32> {
    let release = fs::read_to_string(bin.with_file_name("release")).ok()?;
    let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""))?;
    let version = version.strip_prefix("1.").unwrap_or(version);
    version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
