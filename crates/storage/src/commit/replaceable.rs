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
    // The user's shell would be left in a folder that is gone.
    let current =
        std::env::current_dir().map(|current| storage.canonical(&Location::local(&current)));
    if current.is_ok_and(|current| current.starts_with(&real)) {
        return refuse("it is the current folder, or holds it".to_owned());
    }
    let is_known = |entry| is_output(storage, entry);
    let entries = storage.list(&folder.location)?;
    match entries.iter().find(|entry| !is_known(entry)) {
        Some(other) => {
            refuse(format!("it holds {}, which is not a job's output", other.location.name()))
        }
        None => Ok(()),
    }
}

/// Whether `entry` is a part, a marker, a MapFile, or the folder of records that were set aside.
fn is_output(storage: &Storage, entry: &Status) -> bool {
    let holds_only = |is_known: fn(&str) -> bool| {
        let files = storage.list(&entry.location);
        files.is_ok_and(|files| files.iter().all(|file| is_file(file, is_known)))
    };
    match entry.location.name() {
        _ if !entry.is_dir || entry.is_link => {
            is_file(entry, |name| name == super::SUCCESS || is_part(name))
        }
        super::SKIPPED_FOLDER => holds_only(
            |name| matches!(name.split_once('-'), Some(("map" | "reduce", n)) if n.parse::<u32>().is_ok()),
        ),
        name => is_part(name) && holds_only(|name| matches!(name, "data" | "index")),
    }
}

/// Whether `entry` is a plain file of a known name, or one that other software leaves beside those:
/// Hadoop's checksum on a local disk, or the Finder's record of having shown the folder.
fn is_file(entry: &Status, is_known: fn(&str) -> bool) -> bool {
    let name = entry.location.name();
    let name = name.strip_prefix('.').and_then(|name| name.strip_suffix(".crc")).unwrap_or(name);
    !entry.is_dir && !entry.is_link && (is_known(name) || name == ".DS_Store")
}

/// Whether `name` is like `part-00000`, `part-m-00000` or `part-r-00000.gz`.
pub(super) fn is_part(name: &str) -> bool {
    let name = CODEC_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
    let number = ["part-m-", "part-r-", "part-"].iter().find_map(|start| name.strip_prefix(start));
    number.is_some_and(|number| number.len() >= 5 && number.bytes().all(|b| b.is_ascii_digit()))
}
