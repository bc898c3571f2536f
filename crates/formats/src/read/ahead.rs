//! Decompressing on a thread of its own, a few chunks ahead of the reader.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::window::CHUNK;

const CHUNKS_AHEAD: usize = 4;

/// The reading end. Dropping it ends the thread.
pub(super) struct ReadAhead {
    /// An empty chunk marks the end of the stream.
    full: Receiver<io::Result<Vec<u8>>>,
    spent: Sender<Vec<u8>>,
    chunk: Cursor<Vec<u8>>,
    ended: bool,
}

impl ReadAhead {
    pub(super) fn spawn(mut stream: Box<dyn Read + Send>) -> io::Result<ReadAhead> {
        let (deliver, full) = mpsc::sync_channel(CHUNKS_AHEAD);
        let (spent, recycled) = mpsc::channel::<Vec<u8>>();
        thread::Builder::new().name("decompress".into()).spawn(move || {
            loop {
                let chunk = read_chunk(&mut stream, recycled.try_recv().unwrap_or_default());
                let more = chunk.as_ref().is_ok_and(|chunk| !chunk.is_empty());
                if deliver.send(chunk).is_err() || !more {
                    break;
                }
            }
        })?;
        Ok(ReadAhead { full, spent, chunk: Cursor::default(), ended: false })
    }
}

fn read_chunk(stream: &mut dyn Read, mut chunk: Vec<u8>) -> io::Result<Vec<u8>> {
    chunk.resize(CHUNK, 0);
    let mut len = 0;
    while len < CHUNK {
        match stream.read(&mut chunk[len..])? {
            0 => break,
            more => len += more,
        }
    }
    chunk.truncate(len);
    Ok(chunk)
}

impl Read for ReadAhead {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if !self.ended && self.chunk.position() == self.chunk.get_ref().len() as u64 {
            let next =
                self.full.recv().map_err(|_| io::Error::other("decompression stopped"))??;
            self.ended = next.is_empty();
            // After the last chunk the thread is gone, and wants no buffer back.
            let _ =
                self.spent.send(std::mem::replace(&mut self.chunk, Cursor::new(next)).into_inner());
        }
        self.chunk.read(out)
    }
}
