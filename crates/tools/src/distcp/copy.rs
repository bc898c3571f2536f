//! The maps of `distcp`. A file appears at its target whole, and is then read back and checked.

use std::io;

use howdah_api::{Job, Out, Pipeline, Result, Source, Task, Tasks};
use howdah_storage::{Location, Status};
use serde::{Deserialize, Serialize};

use super::options::{Existing, Rules};
use crate::files::Reader;

pub(super) const COUNTERS: &str = "DistCp Counters";
/// What a file costs besides its content, as a number of bytes that take as long.
const COST_OF_A_FILE: u64 = 1 << 20;

/// The job that copies files.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CopyFiles {
    rules: Rules,
    /// For each map, its files and where each is to go.
    pub(super) shares: Vec<Vec<(Status, Location)>>,
}

impl CopyFiles {
    /// Deals out the files, the largest first, each to the map that has least.
    pub(super) fn new(rules: Rules, mut files: Vec<(Status, Location)>, maps: usize) -> Self {
        files.sort_by_key(|(file, _)| std::cmp::Reverse(file.len));
        let mut shares = vec![(0, Vec::new()); maps.min(files.len()).max(1)];
        for file in files {
            if let Some((cost, share)) = shares.iter_mut().min_by_key(|(cost, _)| *cost) {
                *cost += file.0.len + COST_OF_A_FILE;
                share.push(file);
            }
        }
        Self { rules, shares: shares.into_iter().map(|(_, share)| share).collect() }
    }

    fn copy_share(&self, share: &[(Status, Location)], task: Task) -> Result<()> {
        for (number, (file, target)) in share.iter().enumerate() {
            let reader = Reader { task, done: number as f32 / share.len() as f32 };
            task.progress(reader.done)?;
            let outcome = match self.copy(&reader, file, target) {
                Ok(true) => "Copied",
                Ok(false) => "Skipped",
                Err(error) if self.rules.ignore_failures => {
                    task.log(&format!("not copied: {error}"));
                    "Failed"
                }
                Err(error) => return Err(error),
            };
            task.count(COUNTERS, &format!("Files {outcome}"), 1)?;
            task.count(COUNTERS, &format!("Bytes {outcome}"), file.len as i64)?;
        }
        Ok(())
    }

    /// Says whether the file needed copying.
    fn copy(&self, reader: &Reader, file: &Status, target: &Location) -> Result<bool> {
        let (storage, rules) = (reader.task.storage(), &self.rules);
        let checksum = |location| reader.pour(location, file.len, &mut io::sink());
        let is_due = match (storage.find(target)?, rules.existing) {
            (Some(there), _) if there.is_dir => {
                return Err(howdah_storage::Error::io(target, io::ErrorKind::IsADirectory).into());
            }
            (None, _) | (_, Existing::Overwrite) => true,
            (Some(_), Existing::Skip) => return Ok(false),
            (Some(there), Existing::Update) => {
                there.len != file.len
                    || !rules.skip_checksums && checksum(target)? != checksum(&file.location)?
            }
        };
        if is_due {
            let mut copy = storage.pending(target)?;
            let sent = reader.pour(&file.location, file.len, &mut copy)?;
            copy.publish_over()?;
            if !rules.skip_checksums && checksum(target)? != sent {
                storage.delete(target)?;
                let cause = io::Error::other(format!("it differs from {}", file.location));
                return Err(howdah_storage::Error::io(target, cause).into());
            }
        }
        rules.changes(file).try_for_each(|change| storage.change(target, change))?;
        Ok(is_due)
    }
}

impl Job for CopyFiles {
    const NAME: &str = "distcp";

    fn pipeline(&self) -> Result<Pipeline> {
        let job = self.clone();
        let map = move |number: u32, out: &mut Out<String, String>| {
            job.copy_share(&job.shares[number as usize], out.task())
        };
        Ok(Tasks(self.shares.len() as u32).map(map).unsorted())
    }
}
