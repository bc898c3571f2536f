//! The memory budget, and the disk behind it.
//!
//! Each task that may run at once has a fixed share to work in: half for sorting, a quarter for
//! grouping and a quarter for merging. What the shares leave holds finished runs, first come first
//! served. So no task ever waits for memory.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use crate::sorter::SortBuffers;
use crate::spill::Extent;

/// More than this to work in makes no task faster.
const MAX_SHARE: usize = 512 << 20;
/// Sorting is quickest on about as much as the processor's last cache holds.
const MAX_SORT: usize = 48 << 20;

/// The memory and disk that all tasks of a job on one machine share.
pub struct Space {
    share: usize,
    free_for_runs: AtomicUsize,
    pub(crate) folder: PathBuf,
    pub(crate) spill_ends: Pool<Extent>,
    /// Passed from task to task, since fresh pages cost as much as the sorting done in them.
    pub(crate) sort_buffers: Pool<SortBuffers>,
}

impl Space {
    /// Divides `memory` bytes between `tasks` tasks at a time, which spill into `folder`.
    pub fn new(memory: usize, tasks: usize, folder: PathBuf) -> Arc<Space> {
        let share = (memory / 4 * 3 / tasks).min(MAX_SHARE);
        Arc::new(Space {
            share,
            free_for_runs: AtomicUsize::new(memory - share * tasks),
            folder,
            spill_ends: Pool(Mutex::default()),
            sort_buffers: Pool(Mutex::default()),
        })
    }

    pub(crate) fn sort_limit(&self) -> usize {
        (self.share / 2).min(MAX_SORT)
    }

    pub(crate) fn group_limit(&self) -> usize {
        self.share / 4
    }

    pub(crate) fn merge_limit(&self) -> usize {
        self.share / 4
    }

    /// Sets memory aside for a run, if there is that much left.
    pub(crate) fn lease(self: &Arc<Self>, bytes: usize) -> Option<Lease> {
        self.free_for_runs.try_update(Relaxed, Relaxed, |free| free.checked_sub(bytes)).ok()?;
        Some(Lease { space: Arc::clone(self), bytes })
    }
}

/// Memory that returns to the budget when this is dropped.
pub(crate) struct Lease {
    space: Arc<Space>,
    bytes: usize,
}

impl Lease {
    pub fn shrink_to(&mut self, bytes: usize) {
        let spare = self.bytes.saturating_sub(bytes);
        self.bytes -= spare;
        self.space.free_for_runs.fetch_add(spare, Relaxed);
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}

/// Things that one task is done with and the next can use.
pub(crate) struct Pool<T>(Mutex<Vec<T>>);

impl<T> Pool<T> {
    pub fn take(&self) -> Option<T> {
        self.0.lock().pop()
    }

    pub fn put(&self, item: T) {
        self.0.lock().push(item);
    }
}

/// An empty vector on huge pages, which spare it nearly all page faults and TLB misses.
pub(crate) fn huge_vec<T>(capacity: usize) -> Vec<T> {
    let mut vec = Vec::with_capacity(capacity);
    howdah_storage::os::prefer_huge_pages(vec.spare_capacity_mut());
    vec
}
