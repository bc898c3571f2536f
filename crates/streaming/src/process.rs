//! Moves bytes through a running program, with a thread on each of its three streams.

use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::thread;

use howdah_engine::{Child, Context, Exit, Failure, Result};
use howdah_storage::describe;

use crate::feed::{Outlet, Stop};
use crate::pipe::Pipe;
use crate::reporter::Reporter;

/// Linux gives each user 64 MB for pipes, and makes all later ones tiny. This leaves half of it.
const PIPE_BUDGET: usize = 32 << 20;
const LARGEST_PIPE: usize = 1 << 20;
/// Small enough to stay in the cache while it is decoded.
const READ_SIZE: usize = 256 << 10;

/// Gives `child` what `feed` writes and `drain` what it prints, until it ends. Returns how it
/// ended, unless that was well.
pub(crate) fn pump(
    task: &Context,
    mut child: Child,
    feed: impl FnOnce(&mut Outlet) -> Result<(), Stop> + Send,
    mut drain: impl FnMut(&[u8]) -> Result<()>,
    reporter: &mut Reporter,
) -> Result<Option<Exit>> {
    let capacity = 1 << (PIPE_BUDGET / 3 / task.slots()).clamp(64 << 10, LARGEST_PIPE).ilog2();
    let (ended, announce_end) = io::pipe().map_err(broken)?;
    let open = |fd: Option<_>, capacity| {
        let fd: std::os::fd::OwnedFd = fd.expect("all three streams are piped");
        Pipe::new(fd, capacity, ended.as_fd()).map_err(broken)
    };
    let mut stdin = open(child.process.stdin.take().map(Into::into), capacity)?;
    let mut stdout = open(child.process.stdout.take().map(Into::into), capacity)?;
    let mut stderr = open(child.process.stderr.take().map(Into::into), capacity)?;
    let killer = child.killer();

    thread::scope(|scope| {
        let feeder = scope.spawn(move || {
            let fed = feed(&mut |bytes| match stdin.write(bytes, || drop(task.check())) {
                Ok(true) => Ok(()),
                Ok(false) => Err(Stop::Unread),
                Err(error) => Err(broken(error).into()),
            });
            // A program must not go on to work on what it takes for the whole of its input.
            Stop::failure(fed).inspect_err(|_| killer.kill())
        });
        let listener = scope.spawn(move || {
            copy(task, &mut stderr, |bytes| reporter.push(bytes)).inspect_err(|_| killer.kill())
        });
        let drained = copy(task, &mut stdout, &mut drain).inspect_err(|_| killer.kill());
        let status = child.wait().map_err(broken);
        drop(announce_end);
        for thread in [feeder, listener] {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        drained?;
        task.check()?;
        let status = status?;
        Ok(status
            .signal()
            .map(Exit::Signal)
            .or(status.code().filter(|&code| code != 0).map(Exit::Code)))
    })
}

fn copy(task: &Context, from: &mut Pipe, mut to: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let mut buffer = Vec::with_capacity(READ_SIZE);
    while from.read(&mut buffer).map_err(broken)? {
        task.check()?;
        to(&buffer)?;
    }
    Ok(())
}

fn broken(error: io::Error) -> Failure {
    Failure::transient(format!("cannot talk to the program: {}", describe(&error)))
}
