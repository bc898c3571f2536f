//! The index of a MapFile: a SequenceFile of some keys, each with its offset in the data.

use howdah_storage::{Location, Storage};

use crate::{Codec, Compression, DataType, Error, OutputFormat, Result, Schema, Writer};

/// The records between two entries, as in Hadoop.
const INTERVAL: u64 = 128;

pub(super) struct Index {
    writer: Writer,
    key_type: DataType,
    /// The sort keys of the previous record and of this one.
    previous: Vec<u8>,
    current: Vec<u8>,
    /// The records since the last entry, and its offset.
    unindexed: u64,
    last_offset: u64,
}

impl Index {
    pub(super) fn create(
        storage: &Storage,
        folder: &Location,
        key_type: &DataType,
    ) -> Result<Index> {
        let format = OutputFormat::SequenceFile { compression: Compression::Block };
        let schema = Schema { key: key_type.clone(), value: DataType::Long };
        let file = folder.join("index");
        Ok(Index {
            writer: Writer::create(storage, &file, &format, Some(Codec::Deflate), &schema)?,
            key_type: schema.key,
            previous: Vec::new(),
            current: Vec::new(),
            unindexed: INTERVAL,
            last_offset: 0,
        })
    }

    /// Takes note of the next record, which a reader gets to from `offset`.
    pub(super) fn add(&mut self, key: &[u8], offset: u64) -> Result<()> {
        self.current.clear();
        self.key_type.sort_key(key, &mut self.current);
        // Only its own class knows the order of an `Other`.
        if self.current < self.previous && !matches!(self.key_type, DataType::Other(_)) {
            let mut text = Vec::new();
            self.key_type.render(key, &mut text);
            return Err(Error::KeyOutOfOrder(String::from_utf8_lossy(&text).into_owned()));
        }
        std::mem::swap(&mut self.current, &mut self.previous);
        if self.unindexed >= INTERVAL && offset > self.last_offset {
            self.writer.write(key, &offset.to_be_bytes())?;
            (self.unindexed, self.last_offset) = (0, offset);
        }
        self.unindexed += 1;
        Ok(())
    }

    pub(super) fn finish(self) -> Result<u64> {
        self.writer.finish()
    }
}
