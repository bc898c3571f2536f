//! Merges whose result is again a segment, for later merges to read.

use std::sync::Arc;

use crate::run::Stored;
use crate::spill::SpillWriter;
use crate::{Entry, Error, Merge, Result, Segment, Space};

/// Small enough to be written while still in the cache.
const CHUNK: usize = 256 << 10;

/// Gives `write` the bytes of the one segment that `segments` merge into, a part at a time.
pub fn merge_into<E: From<Error>>(
    space: &Arc<Space>,
    segments: Vec<Segment>,
    carry_on: &dyn Fn() -> bool,
    mut write: impl FnMut(&[u8]) -> Result<(), E>,
) -> Result<(), E> {
    if let [Segment::Memory(only)] = segments[..] {
        return only.chunks(CHUNK).try_for_each(write);
    }
    let (mut merge, mut buffer) = (Merge::of_stored(space, segments, carry_on)?, Vec::new());
    while let Some(Entry { key, value, count, starts_group }) = merge.next_entry()? {
        Stored::push(&mut buffer, starts_group.then_some(key), value, count);
        if buffer.len() >= CHUNK {
            write(&buffer)?;
            buffer.clear();
        }
    }
    write(&buffer)
}

/// Merges `segments` into one on the disk of `space`, and asks `carry_on` from time to time.
pub fn merge_to_disk(
    space: &Arc<Space>,
    segments: Vec<Segment>,
    carry_on: &dyn Fn() -> bool,
) -> Result<Segment<'static>> {
    let mut spill = SpillWriter::new(space)?;
    let write = |bytes: &[u8]| if carry_on() { spill.write(bytes) } else { Err(Error::CalledOff) };
    merge_into(space, segments, carry_on, write)?;
    let len = spill.written();
    Ok(Segment::on_disk(&spill.finish(&[])?, 0..len))
}
