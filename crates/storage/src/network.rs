//! What HDFS and S3 share: the threads that drive their connections, and reading ahead.

use std::collections::VecDeque;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::OnceLock;

use bytes::{Buf, Bytes};
use futures_util::future::BoxFuture;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::task::JoinHandle;

use crate::Source;

/// How many small requests are worth having under way at once.
pub(crate) const REQUESTS_AT_ONCE: usize = 32;
/// How many large requests one file may have under way.
pub(crate) const RANGES_FOR_A_FILE: usize = 4;
pub(crate) const SMALLEST_RANGE: u64 = 256 << 10;
/// The usual length of an upload's parts. A range that keeps within one costs its server least.
const LARGEST_RANGE: u64 = 8 << 20;

/// The runtime of both libraries. It starts on first use, so a local job never pays for it.
pub(crate) fn runtime() -> io::Result<&'static Runtime> {
    static RUNTIME: OnceLock<io::Result<Runtime>> = OnceLock::new();
    let start = || Builder::new_multi_thread().thread_name("network").enable_all().build();
    let runtime = RUNTIME.get_or_init(start).as_ref();
    runtime.map_err(|cause| io::Error::other(format!("cannot start threads: {cause}")))
}

/// Leave to hold one more buffer than the one that each open file always may.
pub(crate) type Spare = Option<SemaphorePermit<'static>>;

/// Takes one of the spare buffers, which bound the memory of all transfers together.
pub(crate) fn spare_buffer() -> Spare {
    static SPARES: Semaphore = Semaphore::const_new(12);
    SPARES.try_acquire().ok()
}

/// The bytes of one range, in the pieces in which they arrived.
pub(crate) type Pieces = VecDeque<Bytes>;
type Fetch = Box<dyn Fn(Range<u64>) -> BoxFuture<'static, io::Result<Pieces>> + Send>;

/// A file on a server, read as ranges, several at a time.
///
/// Where the reader has said how far it will go, all of that is fetched at full speed. Elsewhere
/// the amount fetched ahead grows with the amount read, so that `-head` costs little.
pub(crate) struct RangedSource {
    runtime: &'static Runtime,
    fetch: Fetch,
    len: u64,
    position: u64,
    /// Where the ranges that have been asked for end.
    requested: u64,
    /// Up to here the reader is known to read; what it has read past here is the evidence for more.
    expected: u64,
    arrived: Pieces,
    under_way: VecDeque<Request>,
}

struct Request {
    task: JoinHandle<io::Result<Pieces>>,
    len: u64,
    _buffer: Spare,
}

impl Drop for Request {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl RangedSource {
    pub(crate) fn new(runtime: &'static Runtime, len: u64, fetch: Fetch) -> Self {
        let (position, requested, expected, arrived, under_way) = Default::default();
        Self { runtime, fetch, len, position, requested, expected, arrived, under_way }
    }

    fn request_ahead(&mut self) {
        let evidence = self.position.saturating_sub(self.expected);
        let horizon = self.expected.max(self.position + evidence).min(self.len);
        while self.under_way.len() < RANGES_FOR_A_FILE {
            let is_needed_now = self.requested == self.position;
            if self.requested >= horizon && !is_needed_now {
                return;
            }
            let buffer = if is_needed_now { None } else { spare_buffer() };
            if buffer.is_none() && !is_needed_now {
                return;
            }
            let wanted = self.expected.saturating_sub(self.requested).max(evidence);
            let room = LARGEST_RANGE - self.requested % LARGEST_RANGE;
            let len = wanted.max(SMALLEST_RANGE).min(room).min(self.len - self.requested);
            let task = self.runtime.spawn((self.fetch)(self.requested..self.requested + len));
            self.under_way.push_back(Request { task, len, _buffer: buffer });
            self.requested += len;
        }
    }

    fn receive(&mut self) -> io::Result<()> {
        self.request_ahead();
        let Some(mut request) = self.under_way.pop_front() else { return Ok(()) };
        self.arrived = self.runtime.block_on(&mut request.task).map_err(io::Error::other)??;
        self.arrived.retain(|piece| !piece.is_empty());
        if self.arrived.iter().map(|piece| piece.len() as u64).sum::<u64>() != request.len {
            return Err(io::Error::other("the server sent another length than was asked for"));
        }
        Ok(())
    }

    fn restart_at(&mut self, position: u64) {
        self.arrived.clear();
        self.under_way.clear();
        (self.position, self.requested, self.expected) = (position, position, position);
    }
}

impl Read for RangedSource {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.arrived.is_empty() && self.position < self.len {
            self.receive().inspect_err(|_| self.restart_at(self.position))?;
        }
        let filled = drain(&mut self.arrived, out);
        self.position += filled as u64;
        Ok(filled)
    }
}

impl Seek for RangedSource {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = seek_target(to, self.position, self.len)?;
        if position != self.position {
            self.restart_at(position);
        }
        Ok(position)
    }
}

impl Source for RangedSource {
    fn will_read_to(&mut self, end: u64) {
        // The last record of a split ends a little beyond it.
        self.expected = end.saturating_add(SMALLEST_RANGE).min(self.len);
    }
}

/// Moves as much as fits from `pieces` to `out`, and says how much.
pub(crate) fn drain(pieces: &mut Pieces, out: &mut [u8]) -> usize {
    let mut filled = 0;
    while let Some(piece) = pieces.front_mut().filter(|_| filled < out.len()) {
        let len = piece.len().min(out.len() - filled);
        piece.copy_to_slice(&mut out[filled..filled + len]);
        filled += len;
        pieces.pop_front_if(|piece| piece.is_empty());
    }
    filled
}

/// The offset that `to` names in a file of `len` bytes that is open at `position`.
pub(crate) fn seek_target(to: SeekFrom, position: u64, len: u64) -> io::Result<u64> {
    let target = match to {
        SeekFrom::Start(offset) => Some(offset),
        SeekFrom::Current(step) => position.checked_add_signed(step),
        SeekFrom::End(step) => len.checked_add_signed(step),
    };
    target.ok_or_else(|| io::ErrorKind::InvalidInput.into())
}
