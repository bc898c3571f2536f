//! Writing a file to HDFS, and getting round a dead data node.
//!
//! A name node hands out a dead data node for ten minutes. The library gets over one that dies
//! in the middle of a block, but cannot ask for another at the start of one. So a new file that
//! fails early is made again, until its nodes are all alive. Where every choice holds the dead
//! node, that takes fewer copies, and the name node is asked for the rest once the file is closed.

use std::io::{self, Write};

use bytes::Bytes;
use hdfs_native::file::FileWriter;
use hdfs_native::{HdfsError, WriteOptions};

use super::Hdfs;
use crate::error::At;
use crate::{Location, Result, Sink};

/// More than the library queues unanswered, so a dead node shows before this much is written.
const MOST_KEPT: usize = 16 << 20;
const MOST_RESTARTS: u32 = 32;
const RESTARTS_BEFORE_FEWER_COPIES: u32 = 3;

pub(super) struct HdfsSink {
    hdfs: Hdfs,
    location: Location,
    writer: FileWriter,
    /// How the file was made and all that it holds, for as long as it can be made again.
    start: Option<(WriteOptions, Vec<Bytes>)>,
    /// Bytes written since the file was last made.
    written: usize,
    restarts: u32,
    /// How many copies the file should have, once it has been made again.
    copies: Option<u32>,
}

impl HdfsSink {
    /// `options` are those that made the file, if it is new.
    pub(super) fn new(
        hdfs: &Hdfs,
        location: &Location,
        writer: FileWriter,
        options: Option<WriteOptions>,
    ) -> Box<Self> {
        let (hdfs, location, start) = (hdfs.clone(), location.clone(), options.zip(Some(vec![])));
        Box::new(Self { hdfs, location, writer, start, written: 0, restarts: 0, copies: None })
    }

    /// Makes the file again after a data node's failure. Gives back any other `error`.
    async fn restart(&mut self, mut error: HdfsError) -> hdfs_native::Result<()> {
        let (client, path) = (&self.hdfs.client, self.location.path());
        while let Some((options, kept)) = &self.start
            && matches!(error, HdfsError::IOError(_) | HdfsError::DataTransferError(_))
            && self.restarts < MOST_RESTARTS
        {
            if self.copies.is_none() {
                self.copies = client.get_file_info(path).await?.replication;
            }
            let fewer = self.restarts / RESTARTS_BEFORE_FEWER_COPIES;
            let replication = self.copies.map(|copies| copies.saturating_sub(fewer).max(1));
            let options = WriteOptions { replication, overwrite: true, ..options.clone() };
            (self.restarts, self.written) = (self.restarts + 1, 0);
            self.writer = client.create(path, options).await?;
            let resend = async {
                for bytes in kept {
                    self.writer.write_bytes(bytes.clone()).await?;
                }
                Ok(())
            };
            match resend.await {
                Ok(()) => return Ok(()),
                Err(again) => error = again,
            }
        }
        Err(error)
    }

    async fn end(&mut self) -> hdfs_native::Result<()> {
        while let Err(error) = self.writer.close().await {
            self.restart(error).await?;
        }
        if let Some(copies) = self.copies {
            self.hdfs.client.set_replication(self.location.path(), copies).await?;
        }
        Ok(())
    }
}

impl Write for HdfsSink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let bytes = Bytes::copy_from_slice(bytes);
        self.start.take_if(|_| self.written > MOST_KEPT);
        self.start.iter_mut().for_each(|(_, kept)| kept.push(bytes.clone()));
        self.written += bytes.len();
        self.hdfs.link.clone().run(async {
            match self.writer.write_bytes(bytes.clone()).await {
                Err(error) => self.restart(error).await.map(|()| bytes.len()),
                written => written,
            }
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for HdfsSink {
    /// As in Hadoop, every copy has then arrived, though not yet on its disk. The library's `hsync`
    /// would see to that, but never returns if a data node fails meanwhile.
    fn finish(mut self: Box<Self>) -> Result<()> {
        self.hdfs.link.clone().run(self.end()).at(&self.location)
    }
}
