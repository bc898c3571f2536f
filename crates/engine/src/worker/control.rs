//! The handle by which an attempt is followed and killed from another thread.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use parking_lot::Mutex;
use rustix::process::{Pid, Signal, kill_process_group};

use crate::{Cause, Failure, Result};

/// Shared between an attempt and its executor.
#[derive(Default)]
pub struct Control {
    killed: AtomicBool,
    alive: AtomicBool,
    orphaned: AtomicBool,
    /// The bits of an `f32`.
    progress: AtomicU32,
    groups: Mutex<Vec<Pid>>,
    culprit: Mutex<Option<Failure>>,
}

impl Control {
    /// Ends the attempt's processes now, and its own work at the next batch.
    pub fn kill(&self) {
        self.killed.store(true, Relaxed);
        self.groups.lock().iter().copied().for_each(kill_group);
    }

    /// The attempt's progress, if it showed a sign of life since the last call.
    pub fn take_progress(&self) -> Option<f32> {
        self.alive.swap(false, Relaxed).then(|| f32::from_bits(self.progress.load(Relaxed)))
    }

    /// Makes `failure` the attempt's, whatever its program makes of input that breaks off.
    pub(crate) fn blame(&self, failure: Failure) {
        self.culprit.lock().get_or_insert(failure);
    }

    pub(crate) fn culprit(&self) -> Option<Failure> {
        self.culprit.lock().clone()
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.alive.store(true, Relaxed);
        if self.killed.load(Relaxed) { Err(Cause::Killed.into()) } else { Ok(()) }
    }

    /// Takes note that a program has ended by itself, which tells something if a kill came first.
    pub(super) fn note_exit(&self) {
        self.orphaned.fetch_or(self.killed.load(Relaxed), Relaxed);
    }

    pub(super) fn is_orphaned(&self) -> bool {
        self.orphaned.load(Relaxed)
    }

    pub(crate) fn set_progress(&self, share: f32) {
        self.progress.fetch_max(share.clamp(0.0, 1.0).to_bits(), Relaxed);
    }

    pub(super) fn adopt(&self, group: Pid) {
        self.groups.lock().push(group);
        if self.killed.load(Relaxed) {
            kill_group(group);
        }
    }

    pub(super) fn kill_one(&self, group: Pid) {
        self.groups.lock().iter().copied().filter(|&held| held == group).for_each(kill_group);
    }

    /// Returns whether the group was still held.
    pub(super) fn release(&self, group: Pid) -> bool {
        self.groups.lock().extract_if(.., |held| *held == group).count() > 0
    }
}

pub(super) fn kill_group(group: Pid) {
    // It fails only if nothing is left to kill.
    let _ = kill_process_group(group, Signal::KILL);
}
