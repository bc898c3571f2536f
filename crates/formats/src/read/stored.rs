//! From a stored file to a window on its plain bytes, keeping count on the way.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use howdah_storage::{Location, Source, Storage};

use super::ahead::ReadAhead;
use super::window::Window;
use crate::codec::Bzip2Split;
use crate::{Codec, Error, FileRange, Result};

/// A compressed range below this size is not worth a thread.
const READ_AHEAD_FROM: u64 = 256 << 10;
const PACKED_READ_LEN: u64 = 64 << 10;
/// A guess that sizes the first buffer for a small compressed file.
const USUAL_RATIO: u64 = 4;

/// What a decompressing thread shares with the reader. Their channel orders these accesses.
#[derive(Default)]
struct Progress {
    /// The offset in the file up to which it has been read.
    offset: AtomicU64,
    /// The window's position at the end of the range; `u64::MAX` while that is unknown.
    end: AtomicU64,
    /// Whether an error came from the file system, and so says nothing of the file's content.
    storage_failed: AtomicBool,
}

struct Counted(Box<dyn Source>, Arc<Progress>);

impl Read for Counted {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let len = self.0.read(out).inspect_err(|_| self.1.storage_failed.store(true, Relaxed))?;
        self.1.offset.fetch_add(len as u64, Relaxed);
        Ok(len)
    }
}

/// A range of a file that is being read.
pub(crate) struct Stored {
    pub(crate) range: FileRange,
    codec: Option<Codec>,
    progress: Arc<Progress>,
}

impl Stored {
    pub(crate) fn new(range: FileRange, codec: Option<Codec>) -> Stored {
        Stored { range, codec, progress: Arc::default() }
    }

    /// A window that starts where the range does and can go on to the end of the file.
    pub(crate) fn window(&self, storage: &Storage) -> Result<Window> {
        let FileRange { start, len, .. } = self.range;
        let file = self.stream_from(storage, start)?;
        let Some(codec) = self.codec else {
            self.progress.end.store(self.range.end(), Relaxed);
            return Ok(Window::new(file, start, len));
        };
        self.progress.end.store(u64::MAX, Relaxed);
        let plain = self.decompress(codec, file).map_err(|cause| self.error(start, cause))?;
        Ok(Window::new(plain, start, len.saturating_mul(USUAL_RATIO)))
    }

    /// The stored bytes from `offset` on.
    pub(crate) fn stream_from(
        &self,
        storage: &Storage,
        offset: u64,
    ) -> Result<Box<dyn Read + Send>> {
        let location = &self.range.location;
        let mut file = storage.open(location)?;
        if offset > 0 {
            file.seek(SeekFrom::Start(offset)).map_err(|cause| storage_error(location, cause))?;
        }
        file.will_read_to(self.range.end());
        self.progress.offset.store(offset, Relaxed);
        Ok(Box::new(Counted(file, Arc::clone(&self.progress))))
    }

    fn decompress(
        &self,
        codec: Codec,
        file: Box<dyn Read + Send>,
    ) -> io::Result<Box<dyn Read + Send>> {
        let FileRange { start, len, .. } = self.range;
        let packed = BufReader::with_capacity(len.clamp(512, PACKED_READ_LEN) as usize, file);
        let plain = if codec == Codec::Bzip2 {
            let progress = Arc::clone(&self.progress);
            let on_end = move |plain_len| progress.end.store(start + plain_len, Relaxed);
            Box::new(Bzip2Split::new(packed, start..self.range.end(), on_end))
        } else if start == 0 {
            codec.decoder(packed)?
        } else {
            return Err(io::Error::other("a file in this codec can only be read from its start"));
        };
        Ok(if len < READ_AHEAD_FROM { plain } else { Box::new(ReadAhead::spawn(plain)?) })
    }

    /// The window's position at the end of the range. Ask anew after each fill: for bzip2 it is
    /// known only once the window has come that far.
    pub(crate) fn end(&self) -> u64 {
        self.progress.end.load(Relaxed)
    }

    /// Makes the range last to the end of the file.
    pub(crate) fn extend_to_end(&self) {
        self.progress.end.store(u64::MAX, Relaxed);
    }

    /// How many of the range's stored bytes have been read.
    pub(crate) fn bytes_read(&self) -> u64 {
        self.progress.offset.load(Relaxed).saturating_sub(self.range.start).min(self.range.len)
    }

    /// Names the file and the place of a failure that came with the window at `position`.
    pub(crate) fn error(&self, position: u64, cause: io::Error) -> Error {
        let location = &self.range.location;
        if self.progress.storage_failed.load(Relaxed) {
            return storage_error(location, cause);
        }
        let (offset, cause) = match self.codec {
            None => (position, cause.to_string()),
            Some(codec) => (
                self.progress.offset.load(Relaxed),
                format!("bad {} data: {cause}", codec.suffix()),
            ),
        };
        Error::Damaged { location: location.clone(), offset, cause }
    }
}

fn storage_error(location: &Location, cause: io::Error) -> Error {
    howdah_storage::Error::io(location, cause).into()
}
