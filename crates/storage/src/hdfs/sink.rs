//! Writing a file to HDFS, and getting round a dead or a late data node.
//!
//! A name node hands out a dead data node for ten minutes, and refuses a new block while it has not
//! heard of the last but one. The library gets over a node that dies in the middle of a block, but
//! cannot ask for a block again. So when a write fails, what has arrived is saved, and the rest
//! goes by a slower way that can.

use std::io::{self, BufReader, Seek, SeekFrom, Write};

use bytes::Bytes;
use hdfs_native::file::FileWriter;
use hdfs_native::{HdfsError, WriteOptions};

use super::Hdfs;
use super::blockwise::{Blockwise, hidden_beside};
use super::stream::{LARGEST_WRITE, Stream, is_a_late_report, may_be_a_dead_node};
use crate::error::At;
use crate::{FileSystem, Location, Result, Sink};

pub(super) struct HdfsSink {
    hdfs: Hdfs,
    file: Location,
    is_new: bool,
    way: Way,
}

enum Way {
    Straight(Box<Stream>),
    Blockwise(Box<Blockwise>),
}

impl HdfsSink {
    /// `old_len` is the length of a file that `writer` appends to.
    pub(super) fn new(
        hdfs: &Hdfs,
        file: &Location,
        writer: FileWriter,
        old_len: Option<u64>,
    ) -> Box<Self> {
        let way = Way::Straight(Stream::new(writer, old_len.unwrap_or(0)).into());
        Box::new(Self { hdfs: hdfs.clone(), file: file.clone(), is_new: old_len.is_none(), way })
    }

    /// Carries on where `stream` failed with `error`.
    fn detour(&self, stream: &Stream, error: HdfsError) -> io::Result<Blockwise> {
        let (hdfs, file) = (&self.hdfs, &self.file);
        let (is_dead, is_late) = (may_be_a_dead_node(&error), is_a_late_report(&error));
        let error = hdfs.link.reword(error);
        if !is_dead && !is_late {
            return Err(error);
        }
        // Copying beats waiting for the name node, which asks the dead node too. But a file that
        // was there before is the user's, so the name node must close it.
        let is_copied = self.is_new && is_dead;
        if !is_copied {
            hdfs.link.run(hdfs.client.recover_lease(file.path()))?;
            hdfs.link.run(hdfs.name_nodes.await_closed(file.path()))?;
        }
        // Of a file that is still open, this gives the finished blocks.
        let mut arrived = hdfs.open(file)?;
        let missing = stream.since(arrived.seek(SeekFrom::End(0))?).ok_or(error)?;
        let mut detour = Blockwise::new(hdfs, &hdfs.status(file)?);
        if is_copied {
            let broken = hidden_beside(file);
            hdfs.rename(file, &broken)?;
            let copy = || {
                let empty = hdfs.client.create(file.path(), WriteOptions::default());
                hdfs.link.run(async { empty.await?.close().await })?;
                arrived.rewind()?;
                io::copy(&mut BufReader::with_capacity(LARGEST_WRITE, arrived), &mut detour)
            };
            let (copied, deleted) = (copy(), hdfs.delete(&broken));
            copied.and(deleted.map_err(Into::into))?;
        }
        missing.iter().try_for_each(|bytes| detour.write_all(bytes))?;
        Ok(detour)
    }

    /// Takes the detour if the straight way has failed.
    fn settle(&mut self, outcome: hdfs_native::Result<()>) -> io::Result<()> {
        if let (Err(error), Way::Straight(stream)) = (outcome, &self.way) {
            self.way = Way::Blockwise(self.detour(stream, error)?.into());
        }
        Ok(())
    }
}

impl Write for HdfsSink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let bytes = &bytes[..bytes.len().min(LARGEST_WRITE)];
        let sent = match &mut self.way {
            Way::Straight(stream) => stream.send(Bytes::copy_from_slice(bytes)),
            Way::Blockwise(detour) => return detour.write(bytes),
        };
        let outcome = self.hdfs.link.runtime.block_on(sent);
        self.settle(outcome).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for HdfsSink {
    /// As in Hadoop, every copy has then arrived, though not yet on its disk. The library's `hsync`
    /// would see to that, but never returns if a data node fails meanwhile.
    fn finish(mut self: Box<Self>) -> Result<()> {
        if let Way::Straight(stream) = &mut self.way {
            let outcome = self.hdfs.link.runtime.block_on(stream.close());
            self.settle(outcome).at(&self.file)?;
        }
        match &mut self.way {
            Way::Straight(_) => Ok(()),
            Way::Blockwise(detour) => detour.end_block().at(&self.file),
        }
    }
}
