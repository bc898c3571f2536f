//! What a reducer or a combiner reads.

use howdah_shuffle::{Entry, Merge, Tally};

use crate::{Context, Result};

/// Entries between signs of life. The first come sooner, in case the reducer is slow.
const MAX_STRIDE: u32 = 1 << 10;
/// Signs of life between measurements of progress, which cost more.
const PROGRESS_EVERY: u32 = 16;

/// Records in key order; those of one key in input order.
pub struct Sorted<'a> {
    task: &'a Context<'a>,
    merge: Merge<'a>,
    countdown: u32,
    reports: u32,
    /// Keys that were taken into the group of an earlier key.
    joined: u64,
}

impl<'a> Sorted<'a> {
    pub(super) fn new(task: &'a Context<'a>, merge: Merge<'a>) -> Sorted<'a> {
        Sorted { task, merge, countdown: 1, reports: 0, joined: 0 }
    }

    /// Takes the next record, which may stand for several equal ones.
    #[inline(always)]
    pub fn next_entry(&mut self) -> Result<Option<Entry<'_>>> {
        self.tick()?;
        Ok(self.merge.next_entry()?)
    }

    /// Takes the next record if its key equals that of the one taken before.
    #[inline(always)]
    pub fn next_in_group(&mut self) -> Result<Option<Entry<'_>>> {
        self.tick()?;
        Ok(self.merge.next_in_group()?)
    }

    /// Takes the next record if its key starts with `prefix`, and counts it into the same group.
    #[inline]
    pub fn next_with_prefix(&mut self, prefix: &[u8]) -> Result<Option<Entry<'_>>> {
        match self.merge.peek()? {
            Some(next) if next.key.starts_with(prefix) => {
                self.joined += u64::from(next.starts_group)
            }
            _ => return Ok(None),
        }
        self.next_entry()
    }

    /// The next record, without taking it.
    #[inline(always)]
    pub fn peek(&mut self) -> Result<Option<Entry<'_>>> {
        Ok(self.merge.peek()?)
    }

    pub(super) fn groups(&self) -> u64 {
        self.tally().groups - self.joined
    }

    pub(super) fn tally(&self) -> &Tally {
        self.merge.tally()
    }

    #[inline(always)]
    fn tick(&mut self) -> Result<()> {
        self.countdown -= 1;
        if self.countdown == 0 { self.report() } else { Ok(()) }
    }

    #[cold]
    fn report(&mut self) -> Result<()> {
        self.reports = self.reports.wrapping_add(1);
        self.countdown = self.reports.clamp(1, MAX_STRIDE);
        if self.reports.is_multiple_of(PROGRESS_EVERY) {
            self.task.set_progress(self.merge.progress());
        }
        self.task.check()
    }
}
