//! Child processes that cannot outlive their job.
//!
//! Each child leads a process group, which is killed when the child ends or its attempt is killed.
//! Against Howdah's own sudden death there is a watcher: a shell that is told of each group through
//! a pipe, and kills those that are left when the pipe closes. A child may be running before the
//! watcher has been told, so it then also looks for its own number in the processes' environments.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{self, Command, ExitStatus, Stdio};
use std::sync::Arc;

use parking_lot::Mutex;
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::control::{Control, kill_group};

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
[ -z "$1" ] || rm -rf -- "$1"
"#;

/// The watcher, once there has been a child to watch.
#[derive(Default)]
pub(super) struct Watcher(Mutex<Option<process::Child>>);

impl Watcher {
    /// Starts `command`. Should Howdah die, the watcher also deletes `scratch`.
    pub fn spawn<'a>(
        &'a self,
        command: &mut Command,
        control: &'a Control,
        scratch: Option<&Path>,
    ) -> io::Result<Child<'a>> {
        let process = self.spawn_marked(command, scratch)?;
        let child = Child { group: Pid::from_child(&process), process, watcher: self, control };
        self.tell(&format!("+ {}\n", child.group));
        control.adopt(child.group);
        Ok(child)
    }

    /// Like [`spawn`](Self::spawn), for a process that belongs to no one attempt.
    pub fn spawn_resident(
        self: &Arc<Self>,
        command: &mut Command,
        scratch: Option<&Path>,
    ) -> io::Result<Resident> {
        let process = self.spawn_marked(command, scratch)?;
        let group = Pid::from_child(&process);
        self.tell(&format!("+ {group}\n"));
        Ok(Resident { process, group, watcher: Some(Arc::clone(self)) })
    }

    fn spawn_marked(
        &self,
        command: &mut Command,
        scratch: Option<&Path>,
    ) -> io::Result<process::Child> {
        command.env("HOWDAH_WATCHER", self.start(scratch)?.to_string()).process_group(0).spawn()
    }

    /// Starts the watcher, unless it runs. Returns its number.
    fn start(&self, scratch: Option<&Path>) -> io::Result<u32> {
        let mut watcher = self.0.lock();
        if let Some(watcher) = &*watcher {
            Ok(watcher.id())
        } else {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", WATCH, "howdah-watcher"]).args(scratch);
            // In a group of its own, it survives a signal to Howdah's.
            shell
                .process_group(0)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            Ok(watcher.insert(shell.spawn()?).id())
        }
    }

    fn tell(&self, line: &str) {
        if let Some(pipe) = self.0.lock().as_mut().and_then(|watcher| watcher.stdin.as_mut()) {
            // If somebody killed the watcher, the job can do without.
            let _ = pipe.write_all(line.as_bytes());
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.tell("done\n");
        if let Some(watcher) = self.0.get_mut() {
            let _ = watcher.wait();
        }
    }
}

/// A program that serves several attempts in turn. Dropping it kills it and its descendants.
pub struct Resident {
    process: process::Child,
    pub(super) group: Pid,
    /// Until it has been ended.
    watcher: Option<Arc<Watcher>>,
}

impl Resident {
    /// Kills whatever is left of it, and says how it ended.
    pub fn end(&mut self) -> io::Result<ExitStatus> {
        if let Some(watcher) = self.watcher.take() {
            kill_group(self.group);
            watcher.tell(&format!("- {}\n", self.group));
        }
        self.process.wait()
    }
}

impl Drop for Resident {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

/// A running program. Dropping it kills whatever is left of it and of its descendants.
pub struct Child<'a> {
    /// For its pipes. Wait with [`Child::wait`].
    pub process: process::Child,
    group: Pid,
    watcher: &'a Watcher,
    control: &'a Control,
}

/// Kills a [`Child`] from any thread, and does nothing once that has been waited for.
#[derive(Clone, Copy)]
pub struct Killer<'a> {
    group: Pid,
    control: &'a Control,
}

impl Killer<'_> {
    /// Kills the program and its descendants.
    pub fn kill(self) {
        self.control.kill_one(self.group);
    }
}

impl<'a> Child<'a> {
    /// A way to kill it while another thread waits for it.
    pub fn killer(&self) -> Killer<'a> {
        Killer { group: self.group, control: self.control }
    }

    /// Waits for the program to end, and then ends its descendants.
    pub fn wait(mut self) -> io::Result<ExitStatus> {
        // Leaving it unreaped keeps its number from being reused before the group is killed.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        rustix::io::retry_on_intr(|| waitid(WaitId::Pid(self.group), options))?;
        let status = self.end()?;
        if status.code().is_some() {
            self.control.note_exit();
        }
        Ok(status)
    }

    fn end(&mut self) -> io::Result<ExitStatus> {
        if self.control.release(self.group) {
            kill_group(self.group);
            self.watcher.tell(&format!("- {}\n", self.group));
        }
        self.process.wait()
    }
}

impl Drop for Child<'_> {
    fn drop(&mut self) {
        let _ = self.end();
    }
}
