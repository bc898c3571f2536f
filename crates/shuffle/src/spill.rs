//! Where runs go when memory is short.
//!
//! Runs are appended to a few files, one for each writer at work, so the number of open files does
//! not grow with the job. The files have no names: however the job ends, they are gone.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use crate::space::Space;
use crate::{Error, Result};

/// Small enough to be written while still in the cache.
const WRITE_SIZE: usize = 256 << 10;

/// A spill file from some offset on.
#[derive(Clone)]
pub(crate) struct Extent {
    file: Arc<File>,
    start: u64,
}

impl Extent {
    pub fn reader(&self, range: Range<u64>) -> impl Read + Send + use<> {
        self.skip(range.start).take(range.end - range.start)
    }

    fn skip(&self, bytes: u64) -> Extent {
        Extent { file: Arc::clone(&self.file), start: self.start + bytes }
    }
}

impl Read for Extent {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.file.read_at(buffer, self.start)?;
        self.start += read as u64;
        Ok(read)
    }
}

/// Appends one run to a spill file that nobody else is writing to.
pub(crate) struct SpillWriter {
    space: Arc<Space>,
    extent: Extent,
    written: u64,
}

impl SpillWriter {
    pub fn new(space: &Arc<Space>) -> Result<SpillWriter> {
        let extent = match space.spill_ends.take() {
            Some(extent) => extent,
            None => {
                let file = tempfile::tempfile_in(&space.folder).map_err(|e| failed(space, e))?;
                Extent { file: Arc::new(file), start: 0 }
            }
        };
        Ok(SpillWriter { space: Arc::clone(space), extent, written: 0 })
    }

    pub fn written(&self) -> u64 {
        self.written
    }

    /// Writes and empties `buffer` once it is worth a system call.
    #[inline(always)]
    pub fn drain(&mut self, buffer: &mut Vec<u8>) -> Result<()> {
        if buffer.len() >= WRITE_SIZE {
            self.write(buffer)?;
            buffer.clear();
        }
        Ok(())
    }

    pub fn finish(mut self, rest: &[u8]) -> Result<Extent> {
        self.write(rest)?;
        self.space.spill_ends.put(self.extent.skip(self.written));
        Ok(self.extent)
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let at = self.extent.start + self.written;
        self.extent.file.write_all_at(bytes, at).map_err(|e| failed(&self.space, e))?;
        self.written += bytes.len() as u64;
        Ok(())
    }
}

fn failed(space: &Space, source: io::Error) -> Error {
    Error::Spill { folder: space.folder.clone(), source }
}
