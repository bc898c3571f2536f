//! Which folders a job's output may replace.

use crate::{Error, Location, Result, Status, Storage};

const CODEC_SUFFIXES: [&str; 6] = [".gz", ".bz2", ".deflate", ".snappy", ".lz4", ".zst"];

/// Refuses a folder that holds one of `inputs`, or anything that a job is not known to write.
pub(super) fn check(storage: &Storage, folder: &Status, inputs: &[Location]) -> Result<()> {
    let refuse = |reason| Err(Error::NotReplaceable { location: folder.location.clone(), reason });
    if folder.is_link {
        return refuse("it is a symbolic link".to_owned());
    }
    if !folder.is_dir {
        return refuse("it is a file, not a job's output folder".to_owned());
    }
    let real = storage.canonical(&folder.location);
    if let Some(input) = inputs.iter().find(|input| storage.canonical(input).starts_with(&real)) {
        return refuse(format!("it holds the input {input}"));
    }
    let is_known = |entry| is_output(entry) || is_skipped(storage, entry);
    let entries = storage.list(&folder.location)?;
    match entries.iter().find(|entry| !is_known(entry)) {
        Some(other) => {
            refuse(format!("it holds {}, which is not a job's output", other.location.name()))
        }
        None => Ok(()),
    }
}

fn is_output(entry: &Status) -> bool {
    let name = entry.location.name();
    // On a local disk Hadoop keeps a checksum file beside each file.
    let name = name.strip_prefix('.').and_then(|name| name.strip_suffix(".crc")).unwrap_or(name);
    !entry.is_dir && !entry.is_link && (name == super::SUCCESS || is_part(name))
}

/// Whether `entry` is the folder of records that were set aside, with nothing else in it.
fn is_skipped(storage: &Storage, entry: &Status) -> bool {
    let is_tasks = |file: &Status| {
        let name = file.location.name().split_once('-');
        !file.is_dir && matches!(name, Some(("map" | "reduce", n)) if n.parse::<u32>().is_ok())
    };
    entry.location.name() == super::SKIPPED_FOLDER
        && entry.is_dir
        && !entry.is_link
        && storage.list(&entry.location).is_ok_and(|files| files.iter().all(is_tasks))
}

/// Whether `name` is like `part-00000`, `part-m-00000` or `part-r-00000.gz`.
pub(super) fn is_part(name: &str) -> bool {
    let name = CODEC_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
    let number = ["part-m-", "part-r-", "part-"].iter().find_map(|start| name.strip_prefix(start));
    number.is_some_and(|number| number.len() >= 5 && number.bytes().all(|b| b.is_ascii_digit()))
}
