//! Decompressing bzip2 from the middle of a file.
//!
//! Blocks are independent, and each starts with a 48-bit mark at any bit position. The bits from
//! one mark to the next are wrapped up as a stream of one block, for an ordinary decoder, which
//! also verifies the block's checksum. A range owns the blocks whose marks start in it.

use std::io::{self, BufRead, Cursor, Read};
use std::ops::Range;

use crate::error::{cut_short, damaged};

const BLOCK_MARK: u64 = 0x3141_5926_5359;
const END_MARK: u64 = 0x1772_4538_5090;
const MARK_BITS: u64 = 48;
const CHECKSUM_BITS: u64 = 32;
const STREAM_HEADER: &[u8; 4] = b"BZh9";
/// No block is longer, so the search for a mark in damaged data ends.
const MAX_BLOCK_LEN: usize = 4 << 20;

/// The values of the third byte from a mark's end, at any shift. Few are, so few need a closer look.
const IN_A_MARK: [bool; 256] = {
    let (mut table, mut shift) = ([false; 256], 0);
    while shift < 8 {
        table[(BLOCK_MARK << shift >> 16) as u8 as usize] = true;
        table[(END_MARK << shift >> 16) as u8 as usize] = true;
        shift += 1;
    }
    table
};

/// Decodes from the first block of a range to the end of the file.
pub(crate) struct Bzip2Split<R, F> {
    scanner: Scanner<R>,
    range: Range<u64>,
    /// Told the plain length of the range's own blocks, before any later byte is given out.
    on_range_end: Option<F>,
    started: bool,
    next_mark: Option<Mark>,
    plain: Cursor<Vec<u8>>,
    plain_len: u64,
}

#[derive(Clone, Copy)]
struct Mark {
    /// The position in the file of its first bit.
    bit: u64,
    ends_stream: bool,
}

impl<R: BufRead, F: FnOnce(u64)> Bzip2Split<R, F> {
    /// `input` must stand at the start of `range`.
    pub(crate) fn new(input: R, range: Range<u64>, on_range_end: F) -> Self {
        Self {
            scanner: Scanner { input, kept: Vec::new(), kept_from: range.start, recent: 0 },
            range,
            on_range_end: Some(on_range_end),
            started: false,
            next_mark: None,
            plain: Cursor::default(),
            plain_len: 0,
        }
    }

    /// Decodes the next block into `plain`. Returns false at the end of the file.
    fn decode_block(&mut self) -> io::Result<bool> {
        if !std::mem::replace(&mut self.started, true) {
            self.next_mark = match self.range.start {
                0 => self.scanner.stream_at(0)?,
                _ => self.scanner.next_mark()?,
            };
        }
        while let Some(Mark { bit, ends_stream: true }) = self.next_mark {
            self.next_mark =
                self.scanner.stream_at((bit + MARK_BITS + CHECKSUM_BITS).div_ceil(8))?;
        }
        let Some(Mark { bit: start, .. }) = self.next_mark else { return Ok(false) };
        if start / 8 >= self.range.end
            && let Some(on_range_end) = self.on_range_end.take()
        {
            on_range_end(self.plain_len);
        }
        self.scanner.forget_before(start / 8);
        self.next_mark = self.scanner.next_mark()?;
        let end = self.next_mark.ok_or_else(|| cut_short("a bzip2 block"))?.bit;
        let stream = lone_block_stream(&self.scanner.kept, start % 8, end - start)?;
        self.plain.set_position(0);
        super::Members::new(super::Codec::Bzip2).decompress(&stream, self.plain.get_mut())?;
        self.plain_len += self.plain.get_ref().len() as u64;
        Ok(true)
    }
}

impl<R: BufRead, F: FnOnce(u64)> Read for Bzip2Split<R, F> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.plain.fill_buf()?.is_empty() && self.decode_block()? {}
        self.plain.read(out)
    }
}

/// Finds marks, and keeps the bytes that it passes.
struct Scanner<R> {
    input: R,
    kept: Vec<u8>,
    /// The position in the file of `kept[0]`.
    kept_from: u64,
    /// The last eight bytes read.
    recent: u64,
}

impl<R: BufRead> Scanner<R> {
    fn position(&self) -> u64 {
        self.kept_from + self.kept.len() as u64
    }

    fn forget_before(&mut self, position: u64) {
        self.kept.drain(..(position - self.kept_from) as usize);
        self.kept_from = position;
    }

    fn next_mark(&mut self) -> io::Result<Option<Mark>> {
        while let Some(&byte) = self.input.fill_buf()?.first() {
            self.input.consume(1);
            self.kept.push(byte);
            self.recent = self.recent << 8 | u64::from(byte);
            let may_end_mark = IN_A_MARK[usize::from((self.recent >> 16) as u8)];
            for shift in 0..if may_end_mark { 8 } else { 0 } {
                let bits = self.recent >> shift & ((1 << MARK_BITS) - 1);
                let is_mark = bits == BLOCK_MARK || bits == END_MARK;
                // Both marks start with zero bits, which must come from the file.
                if is_mark && self.kept.len() as u64 * 8 >= MARK_BITS + shift {
                    let bit = self.position() * 8 - shift - MARK_BITS;
                    return Ok(Some(Mark { bit, ends_stream: bits == END_MARK }));
                }
            }
            if self.kept.len() > MAX_BLOCK_LEN {
                return Err(damaged("no bzip2 block starts where one must"));
            }
        }
        Ok(None)
    }

    /// The first mark of the stream that starts at `position`, unless the file ends there.
    fn stream_at(&mut self, position: u64) -> io::Result<Option<Mark>> {
        self.forget_before(self.position());
        match self.next_mark()? {
            Some(mark) if mark.bit == (position + STREAM_HEADER.len() as u64) * 8 => Ok(Some(mark)),
            None if self.position() == position => Ok(None),
            None if self.position() < position => Err(cut_short("a bzip2 stream")),
            _ => Err(damaged("no bzip2 stream starts where one must")),
        }
    }
}

/// A whole stream that holds the block of `len` bits which starts `skip` bits into `bytes`.
fn lone_block_stream(bytes: &[u8], skip: u64, len: u64) -> io::Result<Vec<u8>> {
    if len < MARK_BITS + CHECKSUM_BITS {
        return Err(cut_short("a bzip2 block"));
    }
    let aligned =
        bytes.windows(2).map(|pair| (u16::from_be_bytes([pair[0], pair[1]]) << skip >> 8) as u8);
    let mut stream = STREAM_HEADER.to_vec();
    stream.extend(aligned.take(len as usize / 8 + 1));
    // The checksum of a stream of one block is that block's, which follows its mark.
    let checksum = stream[10..14].iter().fold(0, |sum, &byte| sum << 8 | u128::from(byte));
    let odd_len = len % 8;
    let odd_bits = u128::from(stream.pop().unwrap_or(0)) >> (8 - odd_len);
    let trailer = (odd_bits << MARK_BITS | u128::from(END_MARK)) << CHECKSUM_BITS | checksum;
    let trailer_len = odd_len + MARK_BITS + CHECKSUM_BITS;
    stream.extend(
        &(trailer << (128 - trailer_len)).to_be_bytes()[..trailer_len.div_ceil(8) as usize],
    );
    Ok(stream)
}
