//! The layout of a shuffle file. Numbers are little-endian.
//!
//! ```text
//! for each partition   its sorted entries, cut into blocks:
//!                          u32 stored length, u32 length, u32 checksum, the stored bytes
//! for each partition   u64 start, u64 end, u64 length of its entries, u32 checksum
//! ```
//!
//! A block whose two lengths differ is compressed with LZ4. The index is at the end and its rows
//! are of one size, so a reader finds its own from the file's length alone. Each checksum also
//! covers the file's name and the place in it, so bytes that are sound but misplaced do not pass.

use std::io::{self, ErrorKind, Read};

/// The most bytes of entries in one block.
pub(super) const BLOCK: usize = 128 << 10;
pub(super) const HEADER: usize = 12;
pub(super) const ROW: usize = 28;

/// Makes the checksums of one file.
#[derive(Clone, Copy)]
pub(super) struct Seal(u32);

impl Seal {
    pub fn new(file_name: &str) -> Seal {
        Seal(crc32fast::hash(file_name.as_bytes()))
    }

    fn over(self, numbers: [u64; 4]) -> u32 {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        numbers.iter().for_each(|number| hasher.update(&number.to_le_bytes()));
        hasher.finalize()
    }

    /// The header of the block at `offset`, whose stored bytes have the CRC `content`.
    pub fn header(self, offset: u64, stored: usize, len: usize, content: u32) -> [u8; HEADER] {
        let check = self.over([offset, stored as u64, len as u64, content.into()]);
        let words = [stored as u32, len as u32, check].map(u32::to_le_bytes);
        words.as_flattened().try_into().expect("three words")
    }

    /// Reads the block at `offset`. Returns its entries and its size in the file.
    pub fn read_block(self, file: &mut impl Read, offset: u64) -> io::Result<(Vec<u8>, u64)> {
        let mut header = [0; HEADER];
        file.read_exact(&mut header)?;
        let [stored, len] = [0, 1].map(|i| u32::from_le_bytes(header.as_chunks().0[i]) as usize);
        if stored > len || len > BLOCK {
            return Err(damaged());
        }
        let mut bytes = vec![0; stored];
        file.read_exact(&mut bytes)?;
        if header != self.header(offset, stored, len, crc32fast::hash(&bytes)) {
            return Err(damaged());
        }
        if stored < len {
            bytes = lz4_flex::block::decompress(&bytes, len).map_err(|_| damaged())?;
        }
        Ok((bytes, (HEADER + stored) as u64))
    }

    /// The row of the index for one of a file's `partitions`.
    pub fn row(self, partition: u32, partitions: u32, piece: Piece) -> [u8; ROW] {
        let Piece { start, end, len } = piece;
        let check =
            self.over([u64::from(partition) << 32 | u64::from(partitions), start, end, len]);
        let mut row = [0; ROW];
        row[..24].copy_from_slice([start, end, len].map(u64::to_le_bytes).as_flattened());
        row[24..].copy_from_slice(&check.to_le_bytes());
        row
    }

    pub fn read_row(self, partition: u32, partitions: u32, row: &[u8; ROW]) -> io::Result<Piece> {
        let [start, end, len] = [0, 1, 2].map(|i| u64::from_le_bytes(row.as_chunks().0[i]));
        let piece = Piece { start, end, len };
        if *row == self.row(partition, partitions, piece) { Ok(piece) } else { Err(damaged()) }
    }
}

/// One partition of one file.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub start: u64,
    pub end: u64,
    /// The bytes of its entries.
    pub len: u64,
}

pub(super) fn damaged() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "it is damaged")
}
