//! Reading a range of a SequenceFile. Records belong to the range in which their sync starts.

use std::io;

use howdah_storage::Storage;
use memchr::memmem::Finder;

use super::SYNC_ESCAPE;
use super::header::{Header, take, take_vlong};
use crate::codec::Members;
use crate::error::damaged;
use crate::read::stored::Stored;
use crate::read::window::{CHUNK, Window};
use crate::record::data_type::integer;
use crate::record::writable::read_vlong;
use crate::{DataType, Pairs, Result, Schema};

/// The form in which keys and values are handed out.
#[derive(Clone, Copy)]
pub(crate) enum Fields {
    /// As payloads of the file's own types.
    Typed,
    /// As Java would print them.
    Text,
    /// As they are serialised.
    Serialized,
}

pub(crate) struct SequenceScanner {
    header: Header,
    codec: Option<Members>,
    fields: Fields,
    end: u64,
    done: bool,
    entry_start: u64,
    /// The decompressed columns of a block. The last also serves for the value of a record.
    columns: [Vec<u8>; 4],
}

impl SequenceScanner {
    /// Reads the header, and gives a window that stands at the range's first entry.
    pub(crate) fn open(
        storage: &Storage,
        stored: &Stored,
        fields: Fields,
    ) -> Result<(Window, Self)> {
        let (start, end) = (stored.range.start, stored.range.end());
        let expected = if start == 0 { end } else { 0 };
        let mut window = Window::new(stored.stream_from(storage, 0)?, 0, expected);
        let header = Header::read(&mut window).map_err(|cause| stored.error(0, cause))?;
        if let Fields::Text = fields {
            for data_type in [&header.schema.key, &header.schema.value] {
                if let DataType::Other(class) = data_type
                    && !crate::tuple_writable::is_tuple(data_type)
                {
                    let cause = format!("only the Java class {class} can show its records as text");
                    return Err(stored.error(0, damaged(cause)));
                }
            }
        }
        if start > window.position() {
            window.restart(stored.stream_from(storage, start)?, start);
        }
        let done = start > 0
            && !window
                .skip_to(&Finder::new(&header.sync()), end)
                .map_err(|cause| stored.error(start, cause))?;
        let (codec, columns) = (header.codec.map(Members::new), Default::default());
        Ok((window, Self { header, codec, fields, end, done, entry_start: start, columns }))
    }

    pub(crate) fn schema(&self) -> Schema {
        match self.fields {
            Fields::Typed => self.header.schema.clone(),
            Fields::Text => Schema::TEXT,
            Fields::Serialized => Schema { key: DataType::Bytes, value: DataType::Bytes },
        }
    }

    /// The offset of the entry that was read last.
    pub(crate) fn entry_start(&self) -> u64 {
        self.entry_start
    }

    /// Adds a batch of records.
    pub(crate) fn read(&mut self, window: &mut Window, pairs: &mut Pairs) -> io::Result<()> {
        while !self.done && pairs.size() < CHUNK && window.require(1)? {
            self.entry_start = window.position();
            let first = integer(take(window, 4)?);
            if first != integer(&SYNC_ESCAPE) && !self.header.in_blocks {
                self.read_record(first, window, pairs)?;
            } else if first != integer(&SYNC_ESCAPE) || take(window, 16)? != self.header.marker {
                return Err(damaged("a sync mark is wrong"));
            } else if self.entry_start >= self.end {
                self.done = true;
            } else if self.header.in_blocks && window.require(1)? {
                self.read_block(window, pairs)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn read_record(&mut self, len: i64, window: &mut Window, pairs: &mut Pairs) -> io::Result<()> {
        let key_len = integer(take(window, 4)?);
        if !(0..=len).contains(&key_len) {
            return Err(damaged("a key is longer than its record"));
        }
        let (key, value) = take(window, len)?.split_at(key_len as usize);
        let Some(codec) = &mut self.codec else { return self.push(key, value, pairs) };
        codec.decompress(value, &mut self.columns[3])?;
        self.push(key, &self.columns[3], pairs)
    }

    fn read_block(&mut self, window: &mut Window, pairs: &mut Pairs) -> io::Result<()> {
        let codec = self.codec.as_mut().ok_or_else(|| damaged("it has blocks but no codec"))?;
        let records = take_vlong(window)?;
        for column in &mut self.columns {
            let len = take_vlong(window)?;
            codec.decompress(take(window, len)?, column)?;
        }
        let [mut key_lens, mut keys, mut value_lens, mut values] =
            self.columns.each_ref().map(Vec::as_slice);
        let mismatch = || damaged("the columns of a block do not agree");
        for _ in 0..records {
            let key = next_field(&mut key_lens, &mut keys).ok_or_else(mismatch)?;
            let value = next_field(&mut value_lens, &mut values).ok_or_else(mismatch)?;
            self.push(key, value, pairs)?;
        }
        if key_lens.is_empty() { Ok(()) } else { Err(mismatch()) }
    }

    /// Adds a record, given its serialised fields.
    #[inline]
    fn push(&self, key: &[u8], value: &[u8], pairs: &mut Pairs) -> io::Result<()> {
        if let Fields::Serialized = self.fields {
            pairs.push(key, value);
            return Ok(());
        }
        let types = &self.header.schema;
        let bad = |of: &DataType| damaged(format!("a field is no valid {}", of.class_name()));
        let [key_scratch, value_scratch] = &mut [[0; 8]; 2];
        let key = types.key.deserialize(key, key_scratch).ok_or_else(|| bad(&types.key))?;
        let value =
            types.value.deserialize(value, value_scratch).ok_or_else(|| bad(&types.value))?;
        match self.fields {
            Fields::Text => {
                pairs.push_with(
                    |out| types.key.render(key, out),
                    |out| types.value.render(value, out),
                );
            }
            _ => pairs.push(key, value),
        }
        Ok(())
    }
}

fn next_field<'a>(lens: &mut &[u8], fields: &mut &'a [u8]) -> Option<&'a [u8]> {
    fields.split_off(..usize::try_from(read_vlong(lens)?).ok()?)
}
