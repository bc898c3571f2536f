//! Calls that only some systems have, each with a portable fallback.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;

use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;

/// Starts writing part of a file to disk without waiting, so that a later `fsync` is short.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn start_write_back(file: &File, range: Range<u64>) {
    use std::os::fd::AsRawFd;
    let (start, len) = (range.start as _, (range.end - range.start) as _);
    // SAFETY: the call takes no pointer, and `file` keeps the descriptor open. It is only a hint:
    // a failure to write shows at the `fsync`.
    unsafe { libc::sync_file_range(file.as_raw_fd(), start, len, libc::SYNC_FILE_RANGE_WRITE) };
}

/// Does nothing: this system takes no such hint.
#[cfg(not(target_os = "linux"))]
pub fn start_write_back(_file: &File, _range: Range<u64>) {}

/// Renames `from`, or fails with `AlreadyExists` if `to` is taken.
pub fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    match rename_with(from, to, RenameFlags::NOREPLACE) {
        // NFS, for one. A plain rename never replaces a folder that holds anything, so even here
        // only one of two racing jobs can win.
        Err(error) if error.kind() == io::ErrorKind::Unsupported => {
            if to.symlink_metadata().is_ok() {
                return Err(Errno::EXIST.into());
            }
            std::fs::rename(from, to).map_err(|error| match error.kind() {
                io::ErrorKind::DirectoryNotEmpty => Errno::EXIST.into(),
                _ => error,
            })
        }
        result => result,
    }
}

/// Swaps two paths in one step, or fails with `Unsupported`.
pub fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    rename_with(one, other, RenameFlags::EXCHANGE)
}

fn rename_with(from: &Path, to: &Path, flags: RenameFlags) -> io::Result<()> {
    renameat_with(CWD, from, CWD, to, flags).map_err(|errno| match errno {
        Errno::INVAL | Errno::NOSYS | Errno::NOTSUP => io::ErrorKind::Unsupported.into(),
        _ => errno.into(),
    })
}
