//! Hadoop's framing for Snappy and LZ4.
//!
//! A file is a series of blocks. A block is its plain length, then as many chunks as make up that
//! length; a chunk is its packed length, then raw Snappy or LZ4. Lengths take four big-endian bytes.

use std::io::{self, BufRead, Cursor, Read, Write};

use crate::error::{cut_short, damaged};

/// Fits Hadoop's 256 KiB buffers, even where compression makes it larger.
const WRITTEN_BLOCK_LEN: usize = 128 << 10;
/// Neither codec packs more bytes than this into one, so a damaged length cannot exhaust memory.
const MAX_RATIO: usize = 255;
/// Hadoop writes a chunk from one buffer, which has 256 KiB unless it is configured otherwise.
const MAX_CHUNK_LEN: usize = 256 << 20;
/// How the frame formats of `lz4` and of Snappy's own tools start.
const FOREIGN_MAGICS: [usize; 2] = [0x0422_4d18, 0xff06_0000];

#[derive(Clone, Copy)]
pub(super) enum BlockCodec {
    Snappy,
    Lz4,
}

pub(super) struct BlockDecoder<R> {
    codec: BlockCodec,
    input: R,
    packed: Vec<u8>,
    plain: Cursor<Vec<u8>>,
    /// The plain bytes that later chunks of this block must supply.
    owed: usize,
}

impl<R: BufRead> BlockDecoder<R> {
    pub(super) fn new(codec: BlockCodec, input: R) -> Self {
        Self { codec, input, packed: Vec::new(), plain: Cursor::default(), owed: 0 }
    }

    fn read_packed(&mut self, len: usize) -> io::Result<()> {
        self.packed.clear();
        let read = (&mut self.input).take(len as u64).read_to_end(&mut self.packed)?;
        if read < len { Err(cut_short("a compressed block")) } else { Ok(()) }
    }

    fn read_len(&mut self) -> io::Result<usize> {
        self.read_packed(4)?;
        Ok(self.packed.iter().fold(0, |len, &byte| len << 8 | usize::from(byte)))
    }

    fn decode_chunk(&mut self) -> io::Result<()> {
        let packed_len = self.read_len()?;
        if packed_len > MAX_CHUNK_LEN {
            return Err(damaged(format!("a chunk claims {packed_len} bytes")));
        }
        self.read_packed(packed_len)?;
        self.plain.set_position(0);
        let plain = self.plain.get_mut();
        plain.resize(self.owed.min(packed_len * MAX_RATIO).min(MAX_CHUNK_LEN), 0);
        let len = match self.codec {
            BlockCodec::Snappy => {
                snap::raw::Decoder::new().decompress(&self.packed, plain).map_err(damaged)?
            }
            BlockCodec::Lz4 => {
                lz4_flex::block::decompress_into(&self.packed, plain).map_err(damaged)?
            }
        };
        plain.truncate(len);
        self.owed -= len;
        Ok(())
    }
}

impl<R: BufRead> Read for BlockDecoder<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.plain.fill_buf()?.is_empty() {
            if self.owed > 0 {
                self.decode_chunk()?;
            } else if self.input.fill_buf()?.is_empty() {
                break;
            } else {
                self.owed = self.read_len()?;
                if FOREIGN_MAGICS.contains(&self.owed) {
                    return Err(damaged(
                        "it has the framing of a command-line tool, not Hadoop's: decompress it first",
                    ));
                }
            }
        }
        self.plain.read(out)
    }
}

/// Turns each write into whole blocks, so writes should be large.
pub(crate) struct BlockEncoder<W> {
    codec: BlockCodec,
    out: W,
    block: Vec<u8>,
}

impl<W: Write> BlockEncoder<W> {
    pub(super) fn new(codec: BlockCodec, out: W) -> Self {
        Self { codec, out, block: Vec::new() }
    }

    pub(super) fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        for plain in bytes.chunks(WRITTEN_BLOCK_LEN) {
            // Snappy's worst case is the larger of the two.
            self.block.resize(8 + snap::raw::max_compress_len(plain.len()), 0);
            let (header, packed) = self.block.split_at_mut(8);
            let len = match self.codec {
                BlockCodec::Snappy => snap::raw::Encoder::new().compress(plain, packed)?,
                BlockCodec::Lz4 => {
                    lz4_flex::block::compress_into(plain, packed).map_err(io::Error::other)?
                }
            };
            header[..4].copy_from_slice(&(plain.len() as u32).to_be_bytes());
            header[4..].copy_from_slice(&(len as u32).to_be_bytes());
            self.out.write_all(&self.block[..8 + len])?;
        }
        Ok(())
    }

    pub(super) fn into_inner(self) -> W {
        self.out
    }
}
