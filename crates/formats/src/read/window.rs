//! The buffer that records are found in and handed out from.

use std::io::{self, Read};

use memchr::memmem::Finder;

use crate::MAX_RECORD_LEN;
use crate::error::too_long;

/// The size of a read, and so of a batch: large enough to hide calls, small enough to stay cached.
pub(crate) const CHUNK: usize = 256 << 10;

/// A view of a stream that slides forward, and widens to hold a long record.
///
/// It grows only as bytes arrive, so a damaged length cannot exhaust memory. It grows by a share of
/// its size, so searching all of it again after each [`fill`](Self::fill) takes linear time.
pub(crate) struct Window {
    stream: Box<dyn Read + Send>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The offset in the stream of `buffer[start]`.
    position: u64,
    read_len: usize,
    exhausted: bool,
}

impl Window {
    /// A window on a stream that stands at `position`, with about `expected` bytes to be read.
    pub(crate) fn new(stream: Box<dyn Read + Send>, position: u64, expected: u64) -> Window {
        // One more than expected lets the first fill find the end of a small file.
        let read_len = expected.clamp(63, CHUNK as u64 - 1) as usize + 1;
        let buffer = Vec::new();
        Window { stream, buffer, start: 0, end: 0, position, read_len, exhausted: false }
    }

    /// The bytes that have been read and not yet taken.
    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The offset in the stream of the first of [`bytes`](Self::bytes).
    #[inline]
    pub(crate) fn position(&self) -> u64 {
        self.position
    }

    /// Takes the first `len` bytes out of view.
    #[inline]
    pub(crate) fn take(&mut self, len: usize) -> &[u8] {
        self.start += len;
        self.position += len as u64;
        &self.buffer[self.start - len..self.start]
    }

    /// Reads more. Returns false if the stream had no more.
    pub(crate) fn fill(&mut self) -> io::Result<bool> {
        if self.exhausted {
            return Ok(false);
        }
        let kept = self.end - self.start;
        if kept > MAX_RECORD_LEN {
            return Err(too_long());
        }
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, kept);
        let goal = kept + self.read_len.max((kept / 4).min(MAX_RECORD_LEN - kept));
        self.read_len = CHUNK.min(self.read_len * 4);
        self.buffer.reserve_exact(goal.saturating_sub(self.buffer.len()));
        self.buffer.resize(goal.max(self.buffer.len()), 0);
        while self.end < goal && !self.exhausted {
            match self.stream.read(&mut self.buffer[self.end..goal]) {
                Ok(0) => self.exhausted = true,
                Ok(len) => self.end += len,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(self.end > kept)
    }

    /// Reads until `len` bytes are in view. Returns false if the stream ends first.
    #[inline]
    pub(crate) fn require(&mut self, len: usize) -> io::Result<bool> {
        while self.end - self.start < len {
            if !self.fill()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Drops all bytes before the next `mark`. Returns false if none starts before `limit`.
    pub(crate) fn skip_to(&mut self, mark: &Finder<'_>, limit: u64) -> io::Result<bool> {
        while self.position < limit {
            if let Some(index) = mark.find(self.bytes()) {
                self.take(index);
                return Ok(self.position < limit);
            }
            self.take(self.bytes().len().saturating_sub(mark.needle().len() - 1));
            if !self.fill()? {
                self.take(self.bytes().len());
                break;
            }
        }
        Ok(false)
    }

    /// Drops the bytes before `position`, or all of them if the stream is shorter.
    pub(crate) fn skip_until(&mut self, position: u64) -> io::Result<()> {
        while self.position < position && self.require(1)? {
            self.take((position - self.position).min(self.bytes().len() as u64) as usize);
        }
        Ok(())
    }

    /// Puts `bytes` in view as though the exhausted stream had ended with them.
    pub(crate) fn append(&mut self, bytes: &[u8]) {
        self.buffer.truncate(self.end);
        self.buffer.extend_from_slice(bytes);
        self.end = self.buffer.len();
    }

    /// Goes on with `stream`, which stands at `position`, in place of the present one.
    pub(crate) fn restart(&mut self, stream: Box<dyn Read + Send>, position: u64) {
        *self = Window::new(stream, position, CHUNK as u64);
    }

    /// Passes all that is left through the filter that `wrap` makes, and counts from 0 again.
    pub(crate) fn filter<R: Read + Send + 'static>(
        &mut self,
        wrap: impl FnOnce(Box<dyn Read + Send>) -> R,
    ) {
        let stream = std::mem::replace(&mut self.stream, Box::new(io::empty()));
        let rest = io::Cursor::new(self.bytes().to_vec()).chain(stream);
        self.restart(Box::new(wrap(Box::new(rest))), 0);
    }
}
