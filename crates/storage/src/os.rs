//! Calls that only some systems have, each with a portable fallback.

use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::os::fd::AsFd;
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

/// Asks for huge pages under `memory`, before it is first written.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn prefer_huge_pages<T>(memory: &mut [MaybeUninit<T>]) {
    const HUGE_PAGE: usize = 2 << 20;
    let len = size_of_val(memory);
    if len >= 2 * HUGE_PAGE {
        let start = memory.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let whole = (len - skipped) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range lies within `memory`, and this advice changes none of its bytes.
        unsafe { libc::madvise(start.add(skipped).cast(), whole, libc::MADV_HUGEPAGE) };
    }
}

/// Does nothing: this system takes no such hint.
#[cfg(not(target_os = "linux"))]
pub fn prefer_huge_pages<T>(_memory: &mut [MaybeUninit<T>]) {}

/// Asks for a pipe to hold `wanted` bytes, and returns what it holds.
#[cfg(target_os = "linux")]
pub fn enlarge_pipe(pipe: impl AsFd, wanted: usize) -> usize {
    use rustix::pipe::{fcntl_getpipe_size, fcntl_setpipe_size};
    fcntl_setpipe_size(&pipe, wanted).or_else(|_| fcntl_getpipe_size(&pipe)).unwrap_or(4096)
}

/// Returns what a pipe holds: this system sizes them by itself.
#[cfg(not(target_os = "linux"))]
pub fn enlarge_pipe(_pipe: impl AsFd, _wanted: usize) -> usize {
    64 << 10
}

/// The bytes of memory that this process may use: the machine's, or less if a cgroup says so.
#[allow(unsafe_code)]
pub fn memory_limit() -> u64 {
    // SAFETY: the call takes no pointer.
    let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) };
    let machine = pages as u64 * rustix::param::page_size() as u64;
    let cgroups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    cgroup_limits(&cgroups, Path::new("/sys/fs/cgroup")).fold(machine, u64::min)
}

/// The processor time used so far by this process, and by the children that it has waited for.
#[allow(unsafe_code)]
pub fn cpu_times() -> [std::time::Duration; 2] {
    [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].map(|who| {
        // SAFETY: a `rusage` is all integers, so zeroes are one, and the call writes only to it.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(who, &mut usage);
            usage
        };
        let micros = |time: libc::timeval| time.tv_sec as u64 * 1_000_000 + time.tv_usec as u64;
        std::time::Duration::from_micros(micros(usage.ru_utime) + micros(usage.ru_stime))
    })
}

/// The memory limits of this process's cgroups and of all above them, in either version's layout.
fn cgroup_limits(cgroups: &str, mount: &Path) -> impl Iterator<Item = u64> {
    let own =
        cgroups.lines().filter_map(|line| match line.split_once(':')?.1.split_once(":/")? {
            ("", group) => Some(("", group, "memory.max")),
            ("memory", group) => Some(("memory", group, "memory.limit_in_bytes")),
            _ => None,
        });
    own.flat_map(move |(tree, group, file)| {
        Path::new(group).ancestors().filter_map(move |group| {
            let limit = std::fs::read_to_string(mount.join(tree).join(group).join(file));
            limit.ok()?.trim().parse().ok()
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_on_an_outer_cgroup_counts() {
        let mount = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(mount.path().join("slurm/job_7/step_0")).unwrap();
        std::fs::write(mount.path().join("slurm/job_7/step_0/memory.max"), "max\n").unwrap();
        std::fs::write(mount.path().join("slurm/job_7/memory.max"), "4096\n").unwrap();
        let limits = cgroup_limits("1:cpu:/\n0::/slurm/job_7/step_0\n", mount.path());
        assert_eq!(limits.collect::<Vec<_>>(), [4096]);
    }
}
