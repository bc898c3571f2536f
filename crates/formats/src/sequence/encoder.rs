//! Laying records out as a SequenceFile.

use std::io;

use super::SYNC_INTERVAL;
use super::header::Header;
use crate::codec::Members;
use crate::record::writable::write_vlong;
use crate::{Codec, Compression, Schema};

/// A block is closed once its keys and values take this many bytes, as in Hadoop.
const BLOCK_LEN: usize = 1_000_000;

pub(crate) struct SequenceEncoder {
    header: Header,
    codec: Option<Members>,
    /// The bytes put out so far.
    len: u64,
    last_sync: u64,
    /// The records of the open block, and its columns.
    records: i64,
    columns: [Vec<u8>; 4],
    scratch: Vec<u8>,
}

impl SequenceEncoder {
    pub(crate) fn new(schema: &Schema, compression: Compression, codec: Option<Codec>) -> Self {
        let codec = codec.filter(|_| compression != Compression::None);
        let in_blocks = codec.is_some() && compression == Compression::Block;
        Self {
            header: Header { schema: schema.clone(), codec, in_blocks, marker: [0; 16] },
            codec: codec.map(Members::new),
            len: 0,
            last_sync: 0,
            records: 0,
            columns: Default::default(),
            scratch: Vec::new(),
        }
    }

    /// Adds a record, and returns the offset from which a reader gets to it.
    pub(crate) fn append(
        &mut self,
        key: &[u8],
        value: &[u8],
        out: &mut Vec<u8>,
    ) -> io::Result<u64> {
        self.start(key, value, out);
        let (offset, before) = (self.len, out.len());
        if self.header.in_blocks {
            self.append_to_block(key, value, out)?;
        } else {
            self.append_record(key, value, out)?;
        }
        self.len += (out.len() - before) as u64;
        Ok(offset)
    }

    /// Puts out whatever is still held.
    pub(crate) fn finish(&mut self, out: &mut Vec<u8>) -> io::Result<()> {
        self.start(b"", b"", out);
        if self.records > 0 { self.close_block(out) } else { Ok(()) }
    }

    /// Puts out the header before the first record.
    ///
    /// Hadoop picks the marker at random. Here it is a hash (FNV-1a) of that record, so that a job
    /// always gives the same bytes, while a file stored as a value in another still differs from it.
    fn start(&mut self, key: &[u8], value: &[u8], out: &mut Vec<u8>) {
        const BASIS: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
        const PRIME: u128 = 1 << 88 | 0x13b;
        if self.len == 0 {
            let mix = |hash: u128, &byte| (hash ^ u128::from(byte)).wrapping_mul(PRIME);
            self.header.marker = key.iter().chain(value).fold(BASIS, mix).to_be_bytes();
            let before = out.len();
            self.header.write(out);
            self.len = (out.len() - before) as u64;
        }
    }

    fn append_record(&mut self, key: &[u8], value: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
        if self.len >= self.last_sync + SYNC_INTERVAL {
            let sync = self.header.sync();
            self.last_sync = self.len + sync.len() as u64;
            out.extend(sync);
        }
        out.extend([0; 8]);
        let start = out.len();
        self.header.schema.key.serialize(key, out);
        let key_len = java_len(out.len() - start)?;
        if let Some(codec) = &mut self.codec {
            self.scratch.clear();
            self.header.schema.value.serialize(value, &mut self.scratch);
            codec.compress(&self.scratch, out)?;
        } else {
            self.header.schema.value.serialize(value, out);
        }
        let len = java_len(out.len() - start)?;
        out[start - 8..start - 4].copy_from_slice(&len.to_be_bytes());
        out[start - 4..start].copy_from_slice(&key_len.to_be_bytes());
        Ok(())
    }

    fn append_to_block(&mut self, key: &[u8], value: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
        let [key_lens, keys, value_lens, values] = &mut self.columns;
        let (keys_before, values_before) = (keys.len(), values.len());
        self.header.schema.key.serialize(key, keys);
        self.header.schema.value.serialize(value, values);
        write_vlong(java_len(keys.len() - keys_before)?.into(), key_lens);
        write_vlong(java_len(values.len() - values_before)?.into(), value_lens);
        self.records += 1;
        // Records of two nulls have no bytes but their lengths.
        let filled = (keys.len() + values.len()).max(key_lens.len());
        if filled >= BLOCK_LEN { self.close_block(out) } else { Ok(()) }
    }

    fn close_block(&mut self, out: &mut Vec<u8>) -> io::Result<()> {
        let Some(codec) = &mut self.codec else { return Ok(()) };
        out.extend(self.header.sync());
        write_vlong(std::mem::take(&mut self.records), out);
        for column in &mut self.columns {
            self.scratch.clear();
            codec.compress(column, &mut self.scratch)?;
            column.clear();
            write_vlong(java_len(self.scratch.len())?.into(), out);
            out.extend_from_slice(&self.scratch);
        }
        Ok(())
    }
}

fn java_len(len: usize) -> io::Result<i32> {
    len.try_into().map_err(|_| io::Error::other("a SequenceFile cannot hold a record of 2 GB"))
}
