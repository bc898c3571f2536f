//! Pipes that wake their Howdah end for batches, not for lines.
//!
//! The kernel wakes a reader for every write and a writer for every freed page, and a program that
//! flushes each line would spend more time on that than on its work. Pipes have no low-water mark,
//! so after moving little, an end stays away for about as long as half the pipe takes to fill or
//! empty. The other end's closing cuts that pause short, and an idle pipe is waited on for good.

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::time::Duration;

use howdah_storage::os::enlarge_pipe;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, retry_on_intr};

const SHORTEST_PAUSE: Duration = Duration::from_micros(20);
const LONGEST_PAUSE: Duration = Duration::from_millis(4);

/// Howdah's end of a pipe to or from a program.
pub(crate) struct Pipe<'a> {
    fd: OwnedFd,
    /// Hangs up when the program has ended, in case a stray descendant keeps the pipe open.
    ended: BorrowedFd<'a>,
    capacity: usize,
    pause: Duration,
    /// Bytes moved since the last wait.
    moved: usize,
}

impl<'a> Pipe<'a> {
    pub fn new(fd: impl Into<OwnedFd>, capacity: usize, ended: BorrowedFd<'a>) -> io::Result<Self> {
        let fd = fd.into();
        ioctl_fionbio(&fd, true)?;
        let capacity = enlarge_pipe(&fd, capacity);
        Ok(Pipe { fd, ended, capacity, pause: SHORTEST_PAUSE, moved: 0 })
    }

    /// Replaces the contents of `buffer` with what the program wrote next. False at the end.
    pub fn read(&mut self, buffer: &mut Vec<u8>) -> io::Result<bool> {
        // A read that left room has emptied the pipe.
        let mut is_empty = !buffer.is_empty() && buffer.len() < buffer.capacity();
        buffer.clear();
        loop {
            let goes_on = !is_empty || self.wait(PollFlags::IN)?;
            match rustix::io::read(&self.fd, rustix::buffer::spare_capacity(buffer)) {
                Ok(read) => {
                    self.moved += read;
                    return Ok(read > 0);
                }
                Err(Errno::AGAIN) if !goes_on => return Ok(false),
                Err(Errno::AGAIN | Errno::INTR) => is_empty = true,
                Err(error) => return Err(error.into()),
            }
        }
    }

    /// Writes all of `bytes`. False if the program has stopped reading.
    pub fn write(&mut self, mut bytes: &[u8], mut on_progress: impl FnMut()) -> io::Result<bool> {
        while !bytes.is_empty() {
            match rustix::io::write(&self.fd, bytes) {
                Ok(written) => {
                    on_progress();
                    self.moved += written;
                    bytes = &bytes[written..];
                }
                Err(Errno::AGAIN | Errno::INTR) => {}
                Err(Errno::PIPE) => return Ok(false),
                Err(error) => return Err(error.into()),
            }
            if !bytes.is_empty() && !self.wait(PollFlags::OUT)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Pauses, or after a fruitless pause waits to be `ready`. False once the program has ended.
    fn wait(&mut self, ready: PollFlags) -> io::Result<bool> {
        let moved = std::mem::take(&mut self.moved);
        if moved >= self.capacity / 8 * 5 {
            self.pause = (self.pause / 2).max(SHORTEST_PAUSE);
        } else if moved < self.capacity / 4 {
            self.pause = (self.pause * 3 / 2).min(LONGEST_PAUSE);
        }
        let pause = Timespec { tv_sec: 0, tv_nsec: self.pause.subsec_nanos().into() };
        let (events, timeout) =
            if moved == 0 { (ready, None) } else { (PollFlags::empty(), Some(&pause)) };
        let mut fds = [PollFd::new(&self.fd, events), PollFd::new(&self.ended, PollFlags::IN)];
        retry_on_intr(|| poll(&mut fds, timeout))?;
        Ok(fds[1].revents().is_empty())
    }
}
