//! What clears up after Howdah's own sudden death.
//!
//! The watcher is a shell that is told of each process group through a pipe. If that closes before
//! it is dismissed, it kills the groups that are left and deletes its folder. A child may be running
//! before the watcher has been told, so it also looks for its own number in the processes' environments.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use parking_lot::Mutex;
use rustix::process::Pid;

const WATCH: &str = r#"
groups=' '
while read -r verb group; do
  case $verb in
    +) groups="$groups$group " ;;
    -) groups="${groups%% "$group" *} ${groups#* "$group" }" ;;
    *) exit ;;
  esac
done
for group in $groups; do kill -s KILL -- "-$group"; done
ps axeww -o pgid= -o command= | while read -r group rest; do
  case "$rest " in *" HOWDAH_WATCHER=$$ "*) [ "$group" -gt 1 ] && kill -s KILL -- "-$group" ;; esac
done
rm -rf -- "$FOLDER"
"#;

/// A private temporary folder and some processes, which go away even if Howdah is killed. It costs
/// nothing until it has one or the other.
pub struct Watcher {
    folder: PathBuf,
    has_folder: Mutex<bool>,
    shell: Mutex<Option<Child>>,
}

impl Watcher {
    /// Its folder is to be in `scratch`.
    pub fn new(scratch: &Path) -> Watcher {
        let folder = scratch.join(howdah_storage::unique_name("howdah-"));
        Watcher { folder, has_folder: Mutex::default(), shell: Mutex::default() }
    }

    /// Its folder, which is made on the first call and deleted when this is dropped.
    pub fn folder(&self) -> io::Result<&Path> {
        let mut has_folder = self.has_folder.lock();
        if !*has_folder {
            self.start()?;
            DirBuilder::new().mode(0o700).create(&self.folder).map_err(|error| {
                let (parent, cause) =
                    (self.folder.with_file_name(""), howdah_storage::describe(&error));
                io::Error::new(
                    error.kind(),
                    format!("cannot write in {}: {cause}", parent.display()),
                )
            })?;
            *has_folder = true;
        }
        Ok(&self.folder)
    }

    /// Gives `command` the mark by which its processes can be found.
    pub(super) fn mark<'c>(&self, command: &'c mut Command) -> io::Result<&'c mut Command> {
        Ok(command.env("HOWDAH_WATCHER", self.start()?.to_string()))
    }

    pub(super) fn add(&self, group: Pid) {
        self.tell(&format!("+ {group}\n"));
    }

    pub(super) fn remove(&self, group: Pid) {
        self.tell(&format!("- {group}\n"));
    }

    /// Starts the shell, unless it runs. Returns its number.
    fn start(&self) -> io::Result<u32> {
        let mut shell = self.shell.lock();
        if let Some(shell) = &*shell {
            return Ok(shell.id());
        }
        let mut sh = Command::new("/bin/sh");
        // Not as an argument, where another user could read the name before it is taken.
        sh.args(["-c", WATCH, "howdah-watcher"]).env("FOLDER", &self.folder);
        // In a group of its own, it survives a signal to Howdah's.
        sh.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(shell.insert(sh.spawn()?).id())
    }

    fn tell(&self, line: &str) {
        if let Some(pipe) = self.shell.lock().as_mut().and_then(|shell| shell.stdin.as_mut()) {
            // If somebody killed the shell, the job can do without.
            let _ = pipe.write_all(line.as_bytes());
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        // If this fails, the shell has a try.
        if !*self.has_folder.get_mut() || fs::remove_dir_all(&self.folder).is_ok() {
            self.tell("done\n");
        }
        if let Some(shell) = self.shell.get_mut() {
            let _ = shell.wait();
        }
    }
}
