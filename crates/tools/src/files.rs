//! Listing and reading the files that a job is to move.

use std::io::{Read, Write};

use howdah_api::{Error, Result, Task};
use howdah_storage::{Bare, Location, Status, Storage};

const BUFFER_LEN: u64 = 1 << 20;

/// What a path or glob matches. No match is an error.
pub(crate) fn matches(storage: &Storage, text: &str) -> Result<Vec<Status>> {
    match storage.glob(text, Bare::Default)? {
        none if none.is_empty() => Err(Error::new(format_args!("{text} doesn't exist"))),
        found => Ok(found),
    }
}

/// `top` and all below it, each folder before what it holds. Links are followed.
pub(crate) fn tree(storage: &Storage, top: Status) -> Result<Vec<Status>> {
    let (mut found, mut waiting) = (Vec::new(), vec![top]);
    while let Some(entry) = waiting.pop() {
        if entry.is_dir && entry.is_link {
            let real = storage.canonical(&entry.location);
            let mut way_here = std::iter::successors(entry.location.parent(), Location::parent);
            if way_here.any(|folder| storage.canonical(&folder).starts_with(&real)) {
                return Err(Error::new(format_args!(
                    "the link {} leads in a circle",
                    entry.location
                )));
            }
        }
        if entry.is_dir {
            waiting.extend(storage.list(&entry.location)?.into_iter().rev());
        }
        found.push(entry);
    }
    Ok(found)
}

/// The path from `folder` down to `location`.
pub(crate) fn relative<'a>(folder: &Location, location: &'a Location) -> &'a str {
    location.path()[folder.path().len()..].trim_start_matches('/')
}

/// A task's way through its files, which keeps the engine told of its progress.
pub(crate) struct Reader<'a> {
    pub(crate) task: Task<'a>,
    /// The share of the task's work that is done.
    pub(crate) done: f32,
}

impl Reader<'_> {
    /// Writes `file` to `out` and gives its checksum. It must still be `len` bytes long.
    pub(crate) fn pour(&self, file: &Location, len: u64, out: &mut dyn Write) -> Result<u32> {
        let mut source = self.task.storage().open(file)?;
        source.will_read_to(len);
        let (mut buffer, mut read, mut checksum) =
            (vec![0; BUFFER_LEN.min(len + 1) as usize], 0, 0);
        while read <= len {
            let got = source.read(&mut buffer).map_err(|it| howdah_storage::Error::io(file, it))?;
            if got == 0 {
                break;
            }
            out.write_all(&buffer[..got]).map_err(|cause| {
                std::io::Error::new(cause.kind(), format!("copying {file}: {cause}"))
            })?;
            checksum = crc32c::crc32c_append(checksum, &buffer[..got]);
            read += got as u64;
            self.task.progress(self.done)?;
        }
        if read != len {
            return Err(Error::new(format_args!("{file} is no longer {len} bytes long")));
        }
        Ok(checksum)
    }
}
