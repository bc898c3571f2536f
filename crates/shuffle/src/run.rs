//! Sorted runs: the one layout of shuffled records, in memory and on disk.
//!
//! A run holds its partitions one after another, and each is a sequence of entries:
//!
//! ```text
//! varint   length of the key + 1, or 0 for "the key of the entry before"
//! varint   length of the value × 2, + 1 if a count follows
//! [varint] how many times the record occurs
//! bytes    key, then value
//! ```

use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use crate::cpu::append;
use crate::space::{Lease, Space, huge_vec};
use crate::spill::{Extent, SpillWriter};
use crate::{Result, varint};

/// Where the parts of one entry lie.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stored {
    pub has_key: bool,
    pub key: usize,
    pub value: usize,
    pub end: usize,
    pub count: u64,
}

impl Stored {
    /// Reads the entry at `at`; `None` if it runs past the end of `bytes`.
    #[inline(always)]
    pub fn parse(bytes: &[u8], mut at: usize) -> Option<Stored> {
        let key_code = varint::read(bytes, &mut at)? as usize;
        let value_code = varint::read(bytes, &mut at)? as usize;
        let count = if value_code & 1 == 1 { varint::read(bytes, &mut at)? } else { 1 };
        let value = at.checked_add(key_code.saturating_sub(1))?;
        let end = value.checked_add(value_code >> 1).filter(|&end| end <= bytes.len())?;
        Some(Stored { has_key: key_code != 0, key: at, value, end, count })
    }

    /// The key of an entry that this process wrote whole.
    #[inline(always)]
    pub fn key_at(bytes: &[u8], at: usize) -> &[u8] {
        let entry = Stored::parse(bytes, at).expect("a whole entry");
        &bytes[entry.key..entry.value]
    }

    /// Appends an entry. No `key` stands for the key of the entry before.
    #[inline(always)]
    pub fn push(out: &mut Vec<u8>, key: Option<&[u8]>, value: &[u8], count: u64) {
        varint::push(out, key.map_or(0, |key| key.len() as u64 + 1));
        varint::push(out, (value.len() as u64) << 1 | u64::from(count != 1));
        if count != 1 {
            varint::push(out, count);
        }
        if let Some(key) = key {
            append(out, key);
        }
        append(out, value);
    }
}

/// Records sorted by partition, then by key.
pub struct Run {
    place: Place,
    /// The partitions that have records, ascending, with the offset at which each ends.
    ends: Box<[(u32, u64)]>,
}

enum Place {
    Memory { bytes: Vec<u8>, _lease: Lease },
    Disk(Extent),
}

/// One partition of one run: what a merge reads.
pub enum Segment<'a> {
    /// Entries that are read where they lie.
    Memory(&'a [u8]),
    /// Entries that are read through a buffer.
    Stream {
        /// Yields the entries.
        reader: Box<dyn Read + Send + 'a>,
        /// How many bytes it yields.
        len: u64,
    },
}

impl Segment<'_> {
    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        match self {
            Segment::Memory(bytes) => bytes.len() as u64,
            Segment::Stream { len, .. } => *len,
        }
    }

    pub(crate) fn on_disk(extent: &Extent, range: Range<u64>) -> Segment<'static> {
        Segment::Stream { len: range.end - range.start, reader: Box::new(extent.reader(range)) }
    }
}

impl Run {
    /// The records of one partition, if it has any.
    pub fn segment(&self, partition: u32) -> Option<Segment<'_>> {
        let index = self.ends.binary_search_by_key(&partition, |&(partition, _)| partition).ok()?;
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before].1);
        let end = self.ends[index].1;
        Some(match &self.place {
            Place::Memory { bytes, .. } => Segment::Memory(&bytes[start as usize..end as usize]),
            Place::Disk(extent) => Segment::on_disk(extent, start..end),
        })
    }

    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.ends.last().map_or(0, |&(_, end)| end)
    }

    /// Whether it had to go to disk.
    pub fn is_spilled(&self) -> bool {
        matches!(self.place, Place::Disk(_))
    }
}

/// Builds a run: in memory if the budget has room for it, on disk if not.
pub(crate) struct RunWriter {
    /// Entries are appended here.
    pub buffer: Vec<u8>,
    target: Target,
    ends: Vec<(u32, u64)>,
}

enum Target {
    Memory(Lease),
    Disk(SpillWriter),
}

impl RunWriter {
    /// Starts a run of at most `size` bytes.
    pub fn new(space: &Arc<Space>, size: usize) -> Result<RunWriter> {
        let (buffer, target) = match space.lease(size) {
            Some(lease) => (huge_vec(size), Target::Memory(lease)),
            None => (Vec::new(), Target::Disk(SpillWriter::new(space)?)),
        };
        Ok(RunWriter { buffer, target, ends: Vec::new() })
    }

    /// Moves the buffer to disk, if the run goes there and enough has gathered.
    #[inline(always)]
    pub fn drain(&mut self) -> Result<()> {
        match &mut self.target {
            Target::Memory(_) => Ok(()),
            Target::Disk(spill) => spill.drain(&mut self.buffer),
        }
    }

    pub fn end_partition(&mut self, partition: u32) {
        let drained = match &self.target {
            Target::Memory(_) => 0,
            Target::Disk(spill) => spill.written(),
        };
        self.ends.push((partition, drained + self.buffer.len() as u64));
    }

    pub fn finish(mut self) -> Result<Run> {
        let place = match self.target {
            Target::Memory(mut lease) => {
                self.buffer.shrink_to_fit();
                lease.shrink_to(self.buffer.len());
                Place::Memory { bytes: self.buffer, _lease: lease }
            }
            Target::Disk(spill) => Place::Disk(spill.finish(&self.buffer)?),
        };
        Ok(Run { place, ends: self.ends.into() })
    }
}
