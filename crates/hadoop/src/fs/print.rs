//! Commands that print what files hold: `-cat`, `-text`, `-head` and `-tail`.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::time::Duration;

use howdah_storage::{Bare, Error};

use super::{Args, Failure, Item, Result, Shell};

/// How much `-head` and `-tail` print.
const GLIMPSE_BYTES: u64 = 1024;
const FOLLOW_INTERVAL_MS: u64 = 5000;

pub(super) fn cat(shell: &mut Shell, args: &Args) -> Result {
    print_each(
        shell,
        args,
        |_, _| true,
        |shell, item| print_range(shell, item, 0, u64::MAX).map(drop),
    )
}

/// Reads small files ahead and prints those that are `ready` as they are. `print` does the others.
fn print_each(
    shell: &mut Shell,
    args: &Args,
    ready: fn(&str, &[u8]) -> bool,
    print: impl Fn(&mut Shell, &Item) -> Result,
) -> Result {
    args.operands.iter().try_for_each(|text| {
        let files = shell.gather(&[text], Bare::Default)?;
        shell.at_once(&files, Item::small_content, |shell, file, content| {
            let printed = content.and_then(|content| {
                match content.filter(|content| ready(file.location().name(), content)) {
                    Some(content) => shell.out.write_all(&content).map_err(Failure::Output),
                    None => print(shell, file),
                }
            });
            shell.tolerate(printed.map_err(|failure| file.reword(failure))).map(drop)
        })
    })
}

pub(super) fn head(shell: &mut Shell, args: &Args) -> Result {
    shell.each(&args.operands, |shell, item| print_range(shell, item, 0, GLIMPSE_BYTES).map(drop))
}

pub(super) fn tail(shell: &mut Shell, args: &Args) -> Result {
    let interval = args.number("s")?.filter(|ms| *ms > 0).unwrap_or(FOLLOW_INTERVAL_MS);
    shell.each(&args.operands, |shell, item| {
        let mut offset = item.status.len.saturating_sub(GLIMPSE_BYTES);
        loop {
            offset += print_range(shell, item, offset, u64::MAX)?;
            if !args.has("f") {
                return Ok(());
            }
            shell.flush()?;
            // HDFS sends no word when a file grows, so Hadoop defines `-f` as polling.
            std::thread::sleep(Duration::from_millis(interval));
            offset = offset.min(shell.storage.status(item.location())?.len);
        }
    })
}

pub(super) fn text(shell: &mut Shell, args: &Args) -> Result {
    print_each(shell, args, howdah_formats::is_plain_text, |shell, item| {
        item.require_file()?;
        let printed =
            howdah_formats::print_as_text(&shell.storage, item.location(), &mut shell.out);
        printed.map_err(|error| match error {
            howdah_formats::Error::Write(cause) => Failure::Output(cause),
            other => Failure::Refused(other.to_string()),
        })
    })
}

/// Prints at most `limit` bytes from `offset` on, and says how many there were.
fn print_range(shell: &mut Shell, file: &Item, offset: u64, limit: u64) -> Result<u64> {
    file.require_file()?;
    let unreadable = |cause| Failure::from(Error::io(file.location(), cause));
    let mut source = shell.storage.open(file.location())?;
    if offset > 0 {
        source.seek(SeekFrom::Start(offset)).map_err(unreadable)?;
    }
    let copied = match source.as_file() {
        // The kernel can copy a large file by itself; small ones are better gathered in the buffer.
        Some(large) if file.status.len > shell.out.capacity() as u64 => {
            io::copy(&mut large.take(limit), &mut shell.out)
        }
        _ => io::copy(&mut source.take(limit), &mut shell.out),
    };
    copied.map_err(|cause| match cause.kind() {
        io::ErrorKind::BrokenPipe | io::ErrorKind::StorageFull => Failure::Output(cause),
        _ => unreadable(cause),
    })
}
