//! Steps through the entries of one segment.

use std::borrow::Cow;
use std::io::{self, Read};

use crate::cpu::prefetch;
use crate::run::{Segment, Stored};

/// The processor follows a few streams by itself, but not the dozens of a merge.
const PREFETCH_DISTANCE: usize = 256;

pub(crate) struct Cursor<'a> {
    /// A whole segment in memory, or the part of a stream that has been read.
    bytes: Cow<'a, [u8]>,
    pub entry: Stored,
    stream: Option<Stream<'a>>,
}

struct Stream<'a> {
    reader: Box<dyn Read + Send + 'a>,
    unread: u64,
    buffer_size: usize,
}

impl<'a> Cursor<'a> {
    /// Stands before the first entry. A stream is read `buffer_size` bytes at a time.
    pub fn new(segment: Segment<'a>, buffer_size: usize) -> Cursor<'a> {
        let (bytes, stream) = match segment {
            Segment::Memory(bytes) => (bytes, None),
            Segment::Stream { reader, len } => {
                (&[][..], Some(Stream { reader, unread: len, buffer_size }))
            }
        };
        Cursor { bytes: Cow::Borrowed(bytes), entry: Stored::default(), stream }
    }

    /// The key of the entry, if it has one of its own.
    #[inline(always)]
    pub fn key(&self) -> &[u8] {
        &self.bytes[self.entry.key..self.entry.value]
    }

    #[inline(always)]
    pub fn value(&self) -> &[u8] {
        &self.bytes[self.entry.value..self.entry.end]
    }

    /// How many bytes lie after the current entry.
    pub fn remaining(&self) -> u64 {
        let unread = self.stream.as_ref().map_or(0, |stream| stream.unread);
        (self.bytes.len() - self.entry.end) as u64 + unread
    }

    /// Moves to the next entry, if there is one.
    #[inline(always)]
    pub fn advance(&mut self) -> io::Result<bool> {
        let Some(entry) = Stored::parse(&self.bytes, self.entry.end) else {
            return self.refill();
        };
        let ahead = self.bytes.as_ptr().wrapping_add(entry.end + PREFETCH_DISTANCE);
        prefetch(ahead);
        prefetch(ahead.wrapping_add(64));
        self.entry = entry;
        Ok(true)
    }

    #[cold]
    fn refill(&mut self) -> io::Result<bool> {
        if self.remaining() == 0 {
            (self.bytes, self.entry, self.stream) = (Cow::default(), Stored::default(), None);
            return Ok(false);
        }
        let mut consumed = self.entry.end;
        while let Some(stream) = self.stream.as_mut().filter(|stream| stream.unread > 0) {
            let buffer = self.bytes.to_mut();
            buffer.copy_within(consumed.., 0);
            let kept = buffer.len() - std::mem::take(&mut consumed);
            // Doubling for an entry that is longer than the buffer trusts no stored length.
            let room = (stream.buffer_size.max(2 * kept) - kept) as u64;
            let wanted = room.min(stream.unread);
            buffer.resize(kept + wanted as usize, 0);
            buffer.shrink_to_fit();
            stream.reader.read_exact(&mut buffer[kept..])?;
            stream.unread -= wanted;
            if let Some(entry) = Stored::parse(buffer, 0) {
                self.entry = entry;
                return Ok(true);
            }
        }
        Err(io::Error::new(io::ErrorKind::InvalidData, "it ends in the middle of a record"))
    }
}
