//! Steps through the entries of one segment.

use std::borrow::Cow;
use std::io::{self, Read};
use std::ops::Range;

use crate::cpu::prefetch;
use crate::rank::Rank;
use crate::run::{Segment, Stored};

/// The processor follows a few streams by itself, but not the dozens of a merge.
const PREFETCH_DISTANCE: usize = 384;

pub(crate) struct Cursor<'a> {
    /// A whole segment in memory, or the part of a stream that has been read.
    bytes: Cow<'a, [u8]>,
    /// Where the current record is in `bytes`. The next entry starts where its value ends.
    key: Range<usize>,
    value: Range<usize>,
    pub count: u64,
    /// The next entry, if all of it is in `bytes`, and its rank. Working these out a step early
    /// takes them off the chain of dependent loads that sets the pace of a merge.
    next: Option<Stored>,
    next_rank: Rank,
    place: u32,
    stream: Option<Stream<'a>>,
}

/// What a cursor has moved to.
pub(crate) enum Step {
    SameKey,
    NewKey(Rank),
    End,
}

struct Stream<'a> {
    reader: Box<dyn Read + Send + 'a>,
    unread: u64,
    buffer_size: usize,
}

impl<'a> Cursor<'a> {
    /// Stands before the first entry, and gives its ranks this `place`. A stream is read `buffer_size` bytes at a time.
    pub fn new(segment: Segment<'a>, place: u32, buffer_size: usize) -> Cursor<'a> {
        let (bytes, stream) = match segment {
            Segment::Memory(bytes) => (bytes, None),
            Segment::Stream { reader, len } => {
                (&[][..], Some(Stream { reader, unread: len, buffer_size }))
            }
        };
        let (key, value, count, next, next_rank) = Default::default();
        let bytes = Cow::Borrowed(bytes);
        let mut cursor = Cursor { bytes, key, value, count, next, next_rank, place, stream };
        cursor.look_ahead();
        cursor
    }

    #[inline(always)]
    pub fn key(&self) -> &[u8] {
        &self.bytes[self.key.clone()]
    }

    #[inline(always)]
    pub fn value(&self) -> &[u8] {
        &self.bytes[self.value.clone()]
    }

    /// How many bytes lie after the current entry.
    pub fn remaining(&self) -> u64 {
        let unread = self.stream.as_ref().map_or(0, |stream| stream.unread);
        (self.bytes.len() - self.value.end) as u64 + unread
    }

    /// Moves to the next entry.
    #[inline(always)]
    pub fn advance(&mut self) -> io::Result<Step> {
        loop {
            if let Some(entry) = self.next {
                let rank = self.next_rank;
                (self.value, self.count) = (entry.value..entry.end, entry.count);
                self.look_ahead();
                if !entry.has_key {
                    return Ok(Step::SameKey);
                }
                self.key = entry.key..entry.value;
                return Ok(Step::NewKey(rank));
            }
            if !self.refill()? {
                return Ok(Step::End);
            }
        }
    }

    #[inline(always)]
    fn look_ahead(&mut self) {
        self.next = Stored::parse(&self.bytes, self.value.end);
        if let Some(next) = self.next.filter(|next| next.has_key) {
            self.next_rank = Rank::new(&self.bytes[next.key..next.value], self.place);
        }
        let ahead = self.bytes.as_ptr().wrapping_add(self.value.end + PREFETCH_DISTANCE);
        prefetch(ahead);
        prefetch(ahead.wrapping_add(64));
    }

    /// Reads on, keeping the key, which later entries may share. False at the end.
    #[cold]
    fn refill(&mut self) -> io::Result<bool> {
        if self.remaining() == 0 {
            *self = Cursor::new(Segment::Memory(&[]), self.place, 0);
            return Ok(false);
        }
        let Some(stream) = self.stream.as_mut().filter(|stream| stream.unread > 0) else {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "they end inside a record"));
        };
        let (buffer, key_len) = (self.bytes.to_mut(), self.key.len());
        buffer.copy_within(self.key.clone(), 0);
        buffer.copy_within(self.value.end.., key_len);
        let kept = key_len + buffer.len() - self.value.end;
        (self.key, self.value) = (0..key_len, key_len..key_len);
        // Doubling for an entry that is longer than the buffer trusts no stored length.
        let room = stream.buffer_size.max(2 * kept) - kept;
        let wanted = (room as u64).min(stream.unread);
        buffer.resize(kept + wanted as usize, 0);
        buffer.shrink_to_fit();
        stream.reader.read_exact(&mut buffer[kept..])?;
        stream.unread -= wanted;
        self.look_ahead();
        Ok(true)
    }
}
