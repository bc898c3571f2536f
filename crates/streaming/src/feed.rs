//! Turns records into the bytes that a program reads.

use howdah_engine::{Chunk, Context, Failure, Records, Result, Sorted};
use howdah_formats::{Batch, DataType, FileRange, InputFormat, Reader, Schema, typed_bytes};
use howdah_shuffle::append;

use crate::wire::{Framing, Wire};

/// Bytes gathered for one write.
const BLOCK: usize = 128 << 10;

/// Where the bytes go.
pub(crate) type Outlet<'a> = dyn FnMut(&[u8]) -> Result<(), Stop> + 'a;

/// Why feeding ends early.
pub(crate) enum Stop {
    /// The program has stopped reading, as it may.
    Unread,
    Failed(Failure),
}

impl Stop {
    pub fn failure(fed: Result<(), Stop>) -> Result<()> {
        if let Err(Stop::Failed(failure)) = fed { Err(failure) } else { Ok(()) }
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Stop {
        Stop::Failed(failure)
    }
}

pub(crate) struct Feed<'a, 'o> {
    wire: &'a Wire,
    outlet: &'a mut Outlet<'o>,
    buffer: Vec<u8>,
}

impl<'a, 'o> Feed<'a, 'o> {
    pub fn new(wire: &'a Wire, outlet: &'a mut Outlet<'o>) -> Self {
        Feed { wire, outlet, buffer: Vec::new() }
    }

    /// Feeds a mapper. Without `keys` it gets each value as a line.
    pub fn map_input(mut self, input: &mut Records, keys: bool) -> Result<(), Stop> {
        input.read(|Chunk { schema, batch, .. }| match batch {
            Batch::Lines { bytes, .. } if !keys && memchr::memchr(b'\r', bytes).is_none() => {
                self.flush()?;
                (self.outlet)(bytes)
            }
            _ => batch.try_for_each(|key, value| {
                if keys {
                    self.encode(schema, key, value);
                } else {
                    schema.value.render(value, &mut self.buffer);
                    self.buffer.push(b'\n');
                }
                self.flush_if_full()
            }),
        })?;
        self.flush()
    }

    /// Starts with the first line of the file, if `range` does not.
    pub fn header(
        &mut self,
        task: &Context,
        format: &InputFormat,
        range: &FileRange,
    ) -> Result<()> {
        if range.start > 0 {
            let first_line = FileRange { start: 0, len: 1, ..range.clone() };
            let mut reader = Reader::open(task.storage(), format, &first_line)?;
            if let Some(batch) = reader.next_batch()? {
                // The error ends the visit after one record.
                let _ = batch.try_for_each(|_, line| {
                    self.buffer = [line, b"\n"].concat();
                    Err(())
                });
            }
        }
        Ok(())
    }

    /// Feeds a reducer or a combiner.
    pub fn reduce_input(mut self, input: &mut Sorted, schema: &Schema) -> Result<(), Stop> {
        let is_plain = self.wire.framing == Framing::Text && *schema == Schema::TEXT;
        while let Some(entry) = input.next_entry()? {
            let start = self.buffer.len();
            if is_plain {
                append(&mut self.buffer, entry.key);
                self.wire.separator.iter().for_each(|&byte| self.buffer.push(byte));
                append(&mut self.buffer, entry.value);
                self.buffer.push(b'\n');
            } else {
                self.encode(schema, entry.key, entry.value);
            }
            if entry.count > 1 {
                self.repeat(start, entry.count)?;
            }
            self.flush_if_full()?;
        }
        self.flush()
    }

    /// Makes the record at `start` occur `count` times, doubling it up to a block's worth.
    fn repeat(&mut self, start: usize, count: u64) -> Result<(), Stop> {
        let len = self.buffer.len() - start;
        let copies = match count.saturating_mul(len as u64) {
            total if total <= BLOCK as u64 => count,
            _ => (BLOCK / len).max(1) as u64,
        };
        let end = start + copies as usize * len;
        while self.buffer.len() < end {
            let stretch = (self.buffer.len() - start).min(end - self.buffer.len());
            self.buffer.extend_from_within(start..start + stretch);
        }
        if copies < count {
            (self.outlet)(&self.buffer)?;
            (1..count / copies).try_for_each(|_| (self.outlet)(&self.buffer[start..]))?;
            self.buffer.drain(..start);
            self.buffer.truncate((count % copies) as usize * len);
        }
        Ok(())
    }

    fn encode(&mut self, schema: &Schema, key: &[u8], value: &[u8]) {
        let out = &mut self.buffer;
        let fields = [(&schema.key, key), (&schema.value, value)];
        match self.wire.framing {
            Framing::Text | Framing::KeyOnly => {
                schema.key.render(key, out);
                if self.wire.framing == Framing::Text {
                    out.extend_from_slice(&self.wire.separator);
                    schema.value.render(value, out);
                }
                out.push(b'\n');
            }
            Framing::RawBytes => fields.into_iter().for_each(|(kind, field)| raw(kind, field, out)),
            Framing::TypedBytes => {
                fields.into_iter().for_each(|(kind, field)| typed_bytes::encode(kind, field, out));
            }
        }
    }

    #[inline(always)]
    fn flush_if_full(&mut self) -> Result<(), Stop> {
        if self.buffer.len() < BLOCK { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> Result<(), Stop> {
        (self.outlet)(&self.buffer)?;
        self.buffer.clear();
        Ok(())
    }
}

/// A field after its length: bytes bare, anything else as Hadoop serialises it.
fn raw(data_type: &DataType, field: &[u8], out: &mut Vec<u8>) {
    let start = out.len() + 4;
    out.resize(start, 0);
    match data_type {
        DataType::Bytes | DataType::TypedBytes => out.extend_from_slice(field),
        _ => data_type.serialize(field, out),
    }
    let len = (out.len() - start) as u32;
    out[start - 4..start].copy_from_slice(&len.to_be_bytes());
}
