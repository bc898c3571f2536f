//! Where full buffers go: through the codec and into the file.
//!
//! Output that fits one buffer is stored by the caller. More than that may start a thread, so that
//! compressing and writing overlap with making records. A few buffers go round between the two.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};

use howdah_storage::Sink;

use crate::Codec;
use crate::codec::Encoder;

/// Every write but the last has this size. Some codecs' output depends on how their input is cut.
pub(super) const BUFFER_LEN: usize = 512 << 10;
const BUFFERS_BEHIND: usize = 3;

/// A file, with the number of bytes written to it.
pub(super) struct CountedSink {
    pub(super) sink: Box<dyn Sink>,
    pub(super) len: u64,
}

impl Write for CountedSink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink.write(bytes).inspect(|&len| self.len += len as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

type Output = Box<Encoder<CountedSink>>;

pub(super) enum Drain {
    Here(Output),
    Behind {
        full: SyncSender<Vec<u8>>,
        spent: Receiver<Vec<u8>>,
        thread: JoinHandle<io::Result<Output>>,
    },
    Closed,
}

impl Drain {
    pub(super) fn new(sink: Box<dyn Sink>, codec: Option<Codec>) -> io::Result<Drain> {
        Ok(Drain::Here(Box::new(Encoder::new(codec, CountedSink { sink, len: 0 })?)))
    }

    /// Stores the whole multiples of [`BUFFER_LEN`] in `buffer`, and leaves the rest there.
    pub(super) fn store(&mut self, buffer: &mut Vec<u8>) -> io::Result<()> {
        let mut output = self.close()?;
        let whole = buffer.len() - buffer.len() % BUFFER_LEN;
        store(&mut output, &buffer[..whole])?;
        buffer.drain(..whole);
        *self = Drain::Here(output);
        Ok(())
    }

    /// Like [`store`](Self::store), on another thread.
    pub(super) fn send(&mut self, buffer: &mut Vec<u8>) -> io::Result<()> {
        if let Drain::Here(_) = self {
            *self = Drain::spawn(self.close()?)?;
        }
        if let Drain::Behind { full, spent, .. } = self {
            let mut next = spent.try_recv().unwrap_or_default();
            next.clear();
            next.extend(buffer.drain(buffer.len() - buffer.len() % BUFFER_LEN..));
            if full.send(std::mem::replace(buffer, next)).is_ok() {
                return Ok(());
            }
        }
        // The thread takes no more only because it has failed, and this fetches its error.
        self.close().map(drop)
    }

    /// Stores the last bytes and ends the compressed stream.
    pub(super) fn finish(&mut self, last: &[u8]) -> io::Result<CountedSink> {
        let mut output = self.close()?;
        store(&mut output, last)?;
        output.finish()
    }

    fn spawn(mut output: Output) -> io::Result<Drain> {
        let (full, waiting) = mpsc::sync_channel::<Vec<u8>>(BUFFERS_BEHIND);
        let (recycle, spent) = mpsc::channel();
        let thread = thread::Builder::new().name("write".into()).spawn(move || {
            for buffer in waiting {
                store(&mut output, &buffer)?;
                // A writer that is closing wants no buffer back.
                let _ = recycle.send(buffer);
            }
            Ok(output)
        })?;
        Ok(Drain::Behind { full, spent, thread })
    }

    /// Waits for all that was sent to be stored, and takes the output away.
    pub(super) fn close(&mut self) -> io::Result<Output> {
        match std::mem::replace(self, Drain::Closed) {
            Drain::Here(output) => Ok(output),
            Drain::Behind { full, thread, .. } => {
                drop(full);
                thread.join().map_err(|_| io::Error::other("the writing thread stopped"))?
            }
            Drain::Closed => Err(io::Error::other("an earlier write failed")),
        }
    }
}

fn store(output: &mut Output, bytes: &[u8]) -> io::Result<()> {
    bytes.chunks(BUFFER_LEN).try_for_each(|chunk| output.write_all(chunk))
}
