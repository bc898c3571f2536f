//! Reading a file on HDFS.
//!
//! A data node sends a block as one stream, and the library keeps a few megabytes of it ahead.
//! Parallel ranges would all go to that same node, and only cost both ends more.

use std::io::{self, Read, Seek, SeekFrom};

use bytes::Bytes;
use futures_util::stream::{self, BoxStream, StreamExt};
use hdfs_native::file::FileReader;

use super::Link;
use crate::Source;
use crate::network::{Pieces, SMALLEST_RANGE, drain, seek_target};

/// Taking packets of 64 KB one by one would wake the library's thread for each.
const PACKETS_AT_ONCE: usize = 32;

pub(super) struct HdfsSource {
    reader: FileReader,
    link: Link,
    position: u64,
    /// Up to here the reader is known to read; what it has read past here is the evidence for more.
    expected: u64,
    arrived: Pieces,
    coming: BoxStream<'static, Vec<hdfs_native::Result<Bytes>>>,
}

impl HdfsSource {
    pub(super) fn new(reader: FileReader, link: Link) -> Self {
        let (position, expected, arrived) = Default::default();
        Self { reader, link, position, expected, arrived, coming: stream::empty().boxed() }
    }

    fn len(&self) -> u64 {
        self.reader.file_length() as u64
    }

    fn receive(&mut self) -> io::Result<()> {
        let mut packets = self.link.runtime.block_on(self.coming.next());
        if packets.is_none() {
            let wanted = self.expected.abs_diff(self.position).saturating_add(SMALLEST_RANGE);
            let len = wanted.min(self.len() - self.position);
            let range = self.reader.read_range_stream(self.position as usize, len as usize);
            self.coming = range.ready_chunks(PACKETS_AT_ONCE).fuse().boxed();
            packets = self.link.runtime.block_on(self.coming.next());
        }
        let packets = packets.ok_or_else(|| io::Error::other("a block of the file is missing"))?;
        let arrived: Result<Pieces, _> = packets.into_iter().collect();
        self.arrived = arrived.map_err(|error| self.link.reword(error))?;
        self.arrived.retain(|packet| !packet.is_empty());
        Ok(())
    }

    fn restart_at(&mut self, position: u64) {
        (self.arrived, self.coming) = (Pieces::new(), stream::empty().boxed());
        (self.position, self.expected) = (position, position);
    }
}

impl Read for HdfsSource {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.arrived.is_empty() && self.position < self.len() {
            self.receive().inspect_err(|_| self.restart_at(self.position))?;
        }
        let len = drain(&mut self.arrived, out);
        self.position += len as u64;
        Ok(len)
    }
}

impl Seek for HdfsSource {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = seek_target(to, self.position, self.len())?;
        if position != self.position {
            self.restart_at(position);
        }
        Ok(position)
    }
}

impl Source for HdfsSource {
    fn will_read_to(&mut self, end: u64) {
        self.expected = end;
    }
}
