//! Adding to a closed file while the name node hands out a dead data node, or hears of blocks late.
//!
//! Each block is written as a hidden file of its own, which is made again until its nodes are all
//! alive. Where every choice holds the dead node, that takes fewer copies. The name node then moves
//! the block to the end of the real file, and makes up the copies when it can.

use std::io::{self, Write};

use bytes::Bytes;
use hdfs_native::{Result, WriteOptions};

use super::Hdfs;
use super::stream::{Stream, may_be_a_dead_node};
use crate::{FileSystem, Location, Status};

const MOST_RESTARTS: u32 = 40;
const RESTARTS_BEFORE_FEWER_COPIES: u32 = 3;

pub(super) fn hidden_beside(file: &Location) -> Location {
    file.join("..").join(&crate::copy::unique_name("._COPYING_"))
}

pub(super) struct Blockwise {
    hdfs: Hdfs,
    file: Status,
    hidden: Location,
    block: Option<Stream>,
    /// How often this block has been started again.
    restarts: u32,
}

impl Blockwise {
    pub(super) fn new(hdfs: &Hdfs, file: &Status) -> Self {
        let hidden = hidden_beside(&file.location);
        Self { hdfs: hdfs.clone(), file: file.clone(), hidden, block: None, restarts: 0 }
    }

    fn options(&self) -> WriteOptions {
        let fewer = self.restarts / RESTARTS_BEFORE_FEWER_COPIES;
        WriteOptions {
            block_size: self.file.block_size,
            replication: Some(u32::from(self.file.replication).saturating_sub(fewer).max(1)),
            permission: 0o600,
            overwrite: true,
            create_parent: false,
        }
    }

    /// Starts the block again for as long as `outcome` is a data node's failure.
    async fn insist(&mut self, block: &mut Stream, mut outcome: Result<()>) -> Result<()> {
        while outcome.as_ref().is_err_and(may_be_a_dead_node)
            && self.restarts < MOST_RESTARTS
            && block.since(0).is_some()
        {
            self.restarts += 1;
            let writer = self.hdfs.client.create(self.hidden.path(), self.options()).await?;
            outcome = block.resend(writer).await;
        }
        outcome
    }

    /// Sends as much as fits in the block, and says how much that is and whether it is now full.
    async fn fill(&mut self, bytes: &[u8]) -> Result<(usize, bool)> {
        let mut block = match self.block.take() {
            Some(block) => block,
            None => {
                Stream::new(self.hdfs.client.create(self.hidden.path(), self.options()).await?, 0)
            }
        };
        let room = self.file.block_size.unwrap_or(u64::MAX) - block.end();
        let len = room.min(bytes.len() as u64);
        let sent = block.send(Bytes::copy_from_slice(&bytes[..len as usize])).await;
        self.insist(&mut block, sent).await?;
        self.block = Some(block);
        Ok((len as usize, len == room))
    }

    /// Moves all that has been written to the real file.
    pub(super) fn end_block(&mut self) -> io::Result<()> {
        let Some(mut block) = self.block.take() else { return Ok(()) };
        self.hdfs.link.clone().run(async {
            while let Err(error) = block.close().await {
                self.insist(&mut block, Err(error)).await?;
            }
            self.restarts = 0;
            self.hdfs.name_nodes.concat(self.file.location.path(), self.hidden.path()).await
        })
    }
}

impl Write for Blockwise {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.is_empty() {
            return Ok(0);
        }
        let (len, is_full) = self.hdfs.link.clone().run(self.fill(bytes))?;
        if is_full {
            self.end_block()?;
        }
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Blockwise {
    fn drop(&mut self) {
        // It is there only after a failure.
        let _ = self.hdfs.delete(&self.hidden);
    }
}
