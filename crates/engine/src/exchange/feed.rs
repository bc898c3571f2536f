//! Reads some partitions of one shuffle file on a thread of its own.
//!
//! So the round trips to all of a merge's files overlap, and the merge's thread neither checks nor
//! decompresses.

use std::io::{self, Cursor, ErrorKind, Read, SeekFrom};
use std::ops::Range;
use std::sync::mpsc::{self, Receiver, SyncSender};

use howdah_storage::{Error, Location, Source, Storage};

use super::block::{Piece, ROW, Seal, damaged};
use crate::{AttemptId, Cause, Control, Failure, Result};

/// What to read.
pub(super) struct Order {
    pub storage: Storage,
    pub file: Location,
    pub wanted: Range<u32>,
    /// How many partitions the file has.
    pub partitions: u32,
    /// How many bytes the storage may fetch ahead.
    pub window: u64,
}

/// A file that is being opened.
pub(super) struct Opening {
    index: Receiver<Result<Vec<Piece>, Error>>,
    blocks: Receiver<Result<Vec<u8>, Error>>,
}

/// The entries of the wanted partitions, one after another. Dropping it ends the thread.
pub(super) struct Feed<'a> {
    source: AttemptId,
    control: &'a Control,
    pub pieces: Vec<Piece>,
    blocks: Receiver<Result<Vec<u8>, Error>>,
    block: Cursor<Vec<u8>>,
}

impl Opening {
    pub fn start(order: Order) -> Result<Opening> {
        let ((send_index, index), (send_block, blocks)) = (mpsc::channel(), mpsc::sync_channel(1));
        // A send fails only if the reader has lost interest.
        let read = move || match order.open() {
            Err(error) => drop(send_index.send(Err(error))),
            Ok((mut file, pieces)) => {
                let bytes = pieces[0].start..pieces[pieces.len() - 1].end;
                drop(send_index.send(Ok(pieces)));
                if let Err(cause) = order.send_blocks(&mut *file, bytes, &send_block) {
                    drop(send_block.send(Err(Error::io(&order.file, cause))));
                }
            }
        };
        let thread = std::thread::Builder::new().name("shuffle".to_owned()).spawn(read);
        thread.map_err(|error| Failure::transient(format!("cannot start a thread: {error}")))?;
        Ok(Opening { index, blocks })
    }

    /// Waits for the index of what `source` published.
    pub fn finish(self, source: AttemptId, control: &Control) -> Result<Feed<'_>, Error> {
        let pieces = self.index.recv().expect("the thread answers before it ends")?;
        Ok(Feed { source, control, pieces, blocks: self.blocks, block: Cursor::default() })
    }
}

impl Order {
    fn open(&self) -> Result<(Box<dyn Source>, Vec<Piece>), Error> {
        let mut file = self.storage.open(&self.file)?;
        let pieces = self.read_index(&mut *file).map_err(|cause| Error::io(&self.file, cause))?;
        Ok((file, pieces))
    }

    fn read_index(&self, file: &mut dyn Source) -> io::Result<Vec<Piece>> {
        let from_end = u64::from(self.partitions - self.wanted.start) * ROW as u64;
        let start = file.seek(SeekFrom::End(0))?.checked_sub(from_end).ok_or_else(damaged)?;
        let mut rows = vec![[0; ROW]; self.wanted.len()];
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(rows.as_flattened_mut())?;
        let (seal, rows) = (Seal::new(self.file.name()), self.wanted.clone().zip(&rows));
        rows.map(|(partition, row)| seal.read_row(partition, self.partitions, row)).collect()
    }

    fn send_blocks(
        &self,
        mut file: &mut dyn Source,
        Range { start: mut offset, end }: Range<u64>,
        blocks: &SyncSender<Result<Vec<u8>, Error>>,
    ) -> io::Result<()> {
        let seal = Seal::new(self.file.name());
        file.seek(SeekFrom::Start(offset))?;
        while offset < end {
            file.will_read_to(end.min(offset + self.window));
            let (entries, size) = seal.read_block(&mut file, offset)?;
            offset += size;
            if blocks.send(Ok(entries)).is_err() {
                break;
            }
        }
        Ok(())
    }
}

impl Read for Feed<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.block.position() == self.block.get_ref().len() as u64 {
            let Ok(block) = self.blocks.recv() else { return Ok(0) };
            self.block = Cursor::new(block.inspect_err(|error| {
                self.control.blame(lost(vec![self.source], error));
            })?);
        }
        self.block.read(out)
    }
}

/// Whether the fault is the file's, wherever it is read from.
pub(super) fn is_certain(error: &Error) -> bool {
    error.is_not_found()
        || matches!(error.kind(), ErrorKind::InvalidData | ErrorKind::UnexpectedEof)
}

/// The failure to read these outputs, the first of which gave `error`.
pub(super) fn lost(sources: Vec<AttemptId>, error: &Error) -> Failure {
    Cause::LostOutput { sources, why: error.to_string(), is_certain: is_certain(error) }.into()
}
