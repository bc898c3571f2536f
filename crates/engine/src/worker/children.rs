//! Child processes that cannot outlive their job.
//!
//! Each child leads a process group, which is killed when the child ends or its attempt is killed,
//! or by the [`Watcher`] if Howdah dies first.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{self, Command, ExitStatus};
use std::sync::Arc;

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::control::{Control, kill_group};
use super::watcher::Watcher;

/// Starts `command` as the leader of a group that `watcher` knows of.
fn spawn_watched(command: &mut Command, watcher: &Watcher) -> io::Result<(process::Child, Pid)> {
    let process = watcher.mark(command)?.process_group(0).spawn()?;
    let group = Pid::from_child(&process);
    watcher.add(group);
    Ok((process, group))
}

/// A program that serves several attempts in turn. Dropping it kills it and its descendants.
pub struct Resident {
    process: process::Child,
    pub(super) group: Pid,
    /// Until it has been ended.
    watcher: Option<Arc<Watcher>>,
}

impl Resident {
    pub(super) fn spawn(command: &mut Command, watcher: &Arc<Watcher>) -> io::Result<Resident> {
        let (process, group) = spawn_watched(command, watcher)?;
        Ok(Resident { process, group, watcher: Some(Arc::clone(watcher)) })
    }

    /// Kills whatever is left of it, and says how it ended.
    pub fn end(&mut self) -> io::Result<ExitStatus> {
        if let Some(watcher) = self.watcher.take() {
            kill_group(self.group);
            watcher.remove(self.group);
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
    pub(super) fn spawn(
        command: &mut Command,
        watcher: &'a Watcher,
        control: &'a Control,
    ) -> io::Result<Child<'a>> {
        let (process, group) = spawn_watched(command, watcher)?;
        control.adopt(group);
        Ok(Child { process, group, watcher, control })
    }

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
            self.watcher.remove(self.group);
        }
        self.process.wait()
    }
}

impl Drop for Child<'_> {
    fn drop(&mut self) {
        let _ = self.end();
    }
}
