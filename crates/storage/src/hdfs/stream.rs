//! The library's writer, together with all that a failure of it may have lost.

use std::collections::VecDeque;

use bytes::Bytes;
use hdfs_native::file::FileWriter;
use hdfs_native::{HdfsError, Result};

pub(super) const LARGEST_WRITE: usize = 1 << 20;
/// More than the library queues unanswered, so a dead node shows before this much is sent to it.
const MOST_KEPT: u64 = 16 << 20;

pub(super) struct Stream {
    writer: FileWriter,
    /// The latest writes, each with its offset in the file.
    kept: VecDeque<(u64, Bytes)>,
    end: u64,
}

impl Stream {
    pub(super) fn new(writer: FileWriter, offset: u64) -> Self {
        Self { writer, kept: VecDeque::new(), end: offset }
    }

    /// The file's length, once all that was sent has arrived.
    pub(super) fn end(&self) -> u64 {
        self.end
    }

    pub(super) async fn send(&mut self, bytes: Bytes) -> Result<()> {
        while self.kept.pop_front_if(|(offset, _)| self.end - *offset > MOST_KEPT).is_some() {}
        self.kept.push_back((self.end, bytes.clone()));
        self.end += bytes.len() as u64;
        self.writer.write_bytes(bytes).await.map(drop)
    }

    pub(super) async fn close(&mut self) -> Result<()> {
        self.writer.close().await
    }

    /// All that was sent from `start` on, unless some of it is no longer kept.
    pub(super) fn since(&self, start: u64) -> Option<Vec<Bytes>> {
        let oldest = self.kept.front().map_or(self.end, |(offset, _)| *offset);
        let rest = |(offset, bytes): &(u64, Bytes)| {
            bytes.slice(bytes.len().min(start.saturating_sub(*offset) as usize)..)
        };
        (oldest..=self.end).contains(&start).then(|| self.kept.iter().map(rest).collect())
    }

    /// Sends everything again through `writer`, whose file is empty.
    pub(super) async fn resend(&mut self, writer: FileWriter) -> Result<()> {
        self.writer = writer;
        for (_, bytes) in &self.kept {
            self.writer.write_bytes(bytes.clone()).await?;
        }
        Ok(())
    }
}

pub(super) fn may_be_a_dead_node(error: &HdfsError) -> bool {
    matches!(error, HdfsError::IOError(_) | HdfsError::DataTransferError(_))
}

pub(super) fn is_a_late_report(error: &HdfsError) -> bool {
    matches!(error, HdfsError::RPCError(class, _) if class.ends_with("NotReplicatedYetException"))
}
