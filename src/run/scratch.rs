//! A folder for piped input and for a result that is to be printed.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use anyhow::anyhow;
use tempfile::TempDir;

/// A private temporary folder that goes away even if Howdah is killed.
pub struct Scratch {
    // Fields drop in order: by the time the janitor wakes, there is usually nothing left to do.
    folder: TempDir,
    /// A shell that deletes the folder when its standard input closes.
    _janitor: Child,
}

impl Scratch {
    pub fn new() -> anyhow::Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix("howdah-")
            .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))
            .tempdir()?;
        let janitor = Command::new("/bin/sh")
            .args(["-c", r#"read -r _; [ ! -e "$1" ] || rm -rf -- "$1""#, "howdah-janitor"])
            .arg(folder.path())
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { folder, _janitor: janitor })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The files that [`keep`](Self::keep) has made.
    pub fn kept(&self) -> Vec<PathBuf> {
        let entries = self.folder.path().read_dir().into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).filter(|path| path.is_file()).collect()
    }

    /// Copies a stream into a file, which can be split and read again, and returns the file's path.
    pub fn keep(&self, name: &str, mut stream: impl Read) -> anyhow::Result<String> {
        let path = self.path(name);
        File::create_new(&path)
            .and_then(|mut file| io::copy(&mut stream, &mut file))
            .map_err(|error| anyhow!("cannot copy piped input to {}: {error}", path.display()))?;
        Ok(path.to_string_lossy().into_owned())
    }
}
