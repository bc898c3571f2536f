//! Writes a shuffle file, one partition after another.

use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufWriter, Write};

use howdah_storage::{Location, Sink, Storage};
use lz4_flex::block::{compress_into, get_maximum_output_size};

use super::block::{BLOCK, HEADER, Piece, Seal};
use crate::{Failure, Published, Result};

/// Compression pays if it saves this share of a block, as one part in so many.
const LEAST_SAVING: usize = 4;
/// After a block where it did not, this many bytes go by before the next try.
const BYTES_BETWEEN_TRIES: u64 = 32 * BLOCK as u64;

pub(super) struct FileWriter {
    location: Location,
    /// Gathers small blocks. Full ones pass it by.
    sink: BufWriter<Box<dyn Sink>>,
    seal: Seal,
    offset: u64,
    pieces: Vec<Piece>,
    /// The entries of this partition: how many bytes so far, and those that fill no block yet.
    len: u64,
    pending: Vec<u8>,
    compressed: Vec<u8>,
    /// The offset from which blocks are compressed again.
    next_try: u64,
    digest: DefaultHasher,
}

impl FileWriter {
    pub fn create(storage: &Storage, location: Location, is_plain: bool) -> Result<FileWriter> {
        let (offset, pieces, len, pending, digest) = Default::default();
        let next_try = if is_plain { u64::MAX } else { 0 };
        let sink = BufWriter::with_capacity(BLOCK / 2, storage.create(&location)?);
        let (seal, compressed) =
            (Seal::new(location.name()), vec![0; get_maximum_output_size(BLOCK)]);
        Ok(FileWriter {
            location,
            sink,
            seal,
            offset,
            pieces,
            len,
            pending,
            compressed,
            next_try,
            digest,
        })
    }

    /// Appends entries to this partition. However they are cut up, the file is the same.
    pub fn write(&mut self, mut entries: &[u8]) -> Result<()> {
        self.len += entries.len() as u64;
        while !entries.is_empty() {
            let some;
            (some, entries) = entries.split_at(entries.len().min(BLOCK - self.pending.len()));
            if some.len() == BLOCK {
                self.write_block(some).map_err(|cause| failed(&self.location, cause))?;
            } else {
                self.pending.extend_from_slice(some);
                if self.pending.len() == BLOCK {
                    self.write_pending()?;
                }
            }
        }
        Ok(())
    }

    pub fn end_partition(&mut self) -> Result<()> {
        if !self.pending.is_empty() {
            self.write_pending()?;
        }
        let start = self.pieces.last().map_or(0, |piece| piece.end);
        self.digest.write_u64(self.len);
        self.pieces.push(Piece { start, end: self.offset, len: std::mem::take(&mut self.len) });
        Ok(())
    }

    /// Does not wait for a disk: a file that a power cut spoils is made again like any other.
    pub fn finish(self) -> Result<Published> {
        let FileWriter { location, mut sink, seal, offset, pieces, digest, .. } = self;
        let rows = (0..).zip(&pieces).map(|(n, &piece)| seal.row(n, pieces.len() as u32, piece));
        rows.into_iter()
            .try_for_each(|row| sink.write_all(&row))
            .map_err(|e| failed(&location, e))?;
        sink.into_inner().map_err(|error| failed(&location, error.into_error()))?.close()?;
        Ok(Published { bytes: offset, digest: digest.finish() })
    }

    fn write_pending(&mut self) -> Result<()> {
        let pending = std::mem::take(&mut self.pending);
        self.write_block(&pending).map_err(|cause| failed(&self.location, cause))?;
        self.pending = pending;
        self.pending.clear();
        Ok(())
    }

    fn write_block(&mut self, entries: &[u8]) -> io::Result<()> {
        let mut stored = entries;
        if self.offset >= self.next_try {
            let len = compress_into(entries, &mut self.compressed).map_err(io::Error::other)?;
            if len < entries.len() - entries.len() / LEAST_SAVING {
                stored = &self.compressed[..len];
            } else {
                // A short block says little about the next.
                self.next_try =
                    self.offset + BYTES_BETWEEN_TRIES * entries.len() as u64 / BLOCK as u64;
            }
        }
        let content = crc32fast::hash(stored);
        self.digest.write_u32(content);
        self.sink.write_all(&self.seal.header(
            self.offset,
            stored.len(),
            entries.len(),
            content,
        ))?;
        self.offset += (HEADER + stored.len()) as u64;
        self.sink.write_all(stored)
    }
}

fn failed(file: &Location, cause: io::Error) -> Failure {
    howdah_storage::Error::io(file, cause).into()
}
