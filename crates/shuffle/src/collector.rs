//! The way into the shuffle.
//!
//! Map output repeats itself: `the 1`, `the 1`, `the 1`. The collector counts such repeats in a
//! hash table, so that only a record whose value differs from its key's last one is sorted.

use std::sync::Arc;

use crate::cpu::first_16;
use crate::group::{Fold, Grouper};
use crate::keys::KeyOrder;
use crate::sorter::Sorter;
use crate::{Error, Layout, Result, Run, Space};

const INLINE_VALUE: usize = 7;
/// Copying a larger record into the table could only double the memory that it takes.
const MAX_GROUPED_RECORD: usize = 4 << 10;

/// Takes a task's records and gives sorted runs.
pub struct Collector {
    grouper: Grouper<Repeats>,
}

impl Collector {
    /// Starts a collector in one task's share of `space`.
    pub fn new(space: &Arc<Space>, layout: Layout) -> Collector {
        // Keys that differ can be equal by their fields, and the table would reorder those.
        let by_fields = matches!(layout.order, KeyOrder::Fields(_));
        let repeats = Repeats { sorter: Sorter::new(space, layout), values: Vec::new(), last: 0 };
        let mut grouper = Grouper::new(space, repeats);
        if by_fields {
            grouper.disable();
        }
        Collector { grouper }
    }

    /// Adds a record.
    #[inline(always)]
    pub fn push(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        if self.grouper.take_detour() {
            return self.grouper.fold_mut().sorter.push(key, value, 1);
        }
        if key.len() + value.len() > MAX_GROUPED_RECORD {
            self.grouper.start_detour()?;
            return self.grouper.fold_mut().sorter.push(key, value, 1);
        }
        let value = self.grouper.fold_mut().handle(value);
        self.grouper.queue(key, Repeat { value, count: 1 })
    }

    /// The runs. Merged in this order, they give the values of each key in the order they came.
    pub fn finish(self) -> Result<Vec<Run>> {
        self.grouper.finish()?.sorter.finish()
    }
}

#[derive(Default)]
struct Repeat {
    /// A short value's bytes with its length in the top byte, or [`Repeats::STORED`] with the
    /// offset and length of a longer one. Equal handles mean equal values.
    value: u64,
    count: u64,
}

struct Repeats {
    sorter: Sorter,
    values: Vec<u8>,
    /// The handle of the latest value in `values`.
    last: u64,
}

impl Repeats {
    const STORED: u64 = 1 << 63;

    #[inline(always)]
    fn handle(&mut self, value: &[u8]) -> u64 {
        if value.len() <= INLINE_VALUE {
            return first_16(value) as u64 | (value.len() as u64) << 56;
        }
        self.store(value)
    }

    /// A long value that repeats, such as a file's name, mostly does so from one record to the next.
    #[inline(never)]
    fn store(&mut self, value: &[u8]) -> u64 {
        if stored(&self.values, self.last) != value {
            self.last = Repeats::STORED | (self.values.len() as u64) << 16 | value.len() as u64;
            self.values.extend_from_slice(value);
        }
        self.last
    }
}

fn stored(values: &[u8], handle: u64) -> &[u8] {
    &values[((handle & !Repeats::STORED) >> 16) as usize..][..usize::from(handle as u16)]
}

impl Fold for Repeats {
    type State = Repeat;
    type Error = Error;

    #[inline(always)]
    fn fold(&mut self, state: &mut Repeat, next: Repeat) -> Option<Repeat> {
        if state.value != next.value {
            return Some(std::mem::replace(state, next));
        }
        state.count += next.count;
        None
    }

    fn emit(&mut self, key: &[u8], Repeat { value, count }: Repeat) -> Result<()> {
        let inline = value.to_le_bytes();
        let value = match value & Repeats::STORED {
            0 => &inline[..usize::from(inline[INLINE_VALUE])],
            _ => stored(&self.values, value),
        };
        self.sorter.push(key, value, count)
    }

    fn memory(&self) -> usize {
        self.values.len()
    }

    fn reset(&mut self) {
        self.values.clear();
        self.last = 0;
    }
}
