//! Whether a node sees the files that the client sees.
//!
//! A path that is not shared may well exist on a node, as `/tmp/out` does. Tasks would then read
//! other data, or write where nobody looks. So an agent compares some landmarks before it starts.

use std::time::UNIX_EPOCH;

use howdah_engine::{Failure, MapSplit, Plan, Result};
use howdah_storage::{Location, Status, Storage};
use serde::{Deserialize, Serialize};

/// How many files of each input are compared.
const FILES_PER_INPUT: usize = 4;

/// A file or folder as the client sees it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Landmark {
    location: Location,
    /// For a file, its length and the second of its last change.
    stamp: Option<(u64, u64)>,
    /// What it is to the user, and what to do if it is not seen.
    what: String,
    fix: String,
}

/// The landmarks of a job whose private folder is `staging`.
pub(crate) fn landmarks(
    plan: &Plan,
    staging: &Location,
    storage: &Storage,
) -> Result<Vec<Landmark>> {
    let (job, mut landmarks) = (&plan.brief.job, Vec::new());
    let mut add = |location: &Location, what: String, fix: &str| {
        let stamp = stamp(&storage.status(location)?);
        landmarks.push(Landmark { location: location.clone(), stamp, what, fix: fix.to_owned() });
        Ok::<_, Failure>(())
    };
    let shared = "put it on HDFS, on S3 or in a folder that all nodes mount";
    if let (Some(output), Some(pending)) = (&job.output, &plan.brief.staging) {
        add(pending, format!("the folder that is to hold {}", output.folder), shared)?;
    }
    let parent = staging.parent().unwrap_or_else(|| staging.clone());
    let fix = "set howdah.staging.dir to a folder that all nodes share";
    add(staging, format!("the staging folder {parent}"), fix)?;

    let mut seen = vec![0; job.inputs.len()];
    for map in plan.maps.iter() {
        let MapSplit::Files(split) = &map.split else { continue };
        for range in split.ranges.iter().filter(|range| range.start == 0) {
            seen[map.input] += 1;
            if seen[map.input] <= FILES_PER_INPUT {
                add(&range.location, format!("the input {}", range.location), shared)?;
            }
        }
    }
    if let Some(folder) = &job.work_dir {
        let what = format!("the folder {}, where the commands start", folder.display());
        let fix = "ship what they need with --file, or start in a folder that every node has";
        add(&Location::local(folder), what, fix)?;
    }
    Ok(landmarks)
}

impl Landmark {
    /// Fails unless this machine, which is `node`, sees the same.
    pub fn check(&self, node: &str, storage: &Storage) -> Result<()> {
        let why = match storage.find(&self.location) {
            Ok(Some(found)) if stamp(&found) == self.stamp => return Ok(()),
            Ok(Some(_)) => ": it has something else at that path".to_owned(),
            Ok(None) => String::new(),
            Err(error) => format!(": {error}"),
        };
        let failure = Failure::permanent(format!("the node {node} cannot see {}{why}", self.what));
        Err(failure.with_note(format!("likely fix: {}", self.fix)))
    }
}

fn stamp(status: &Status) -> Option<(u64, u64)> {
    let changed = status.modified.duration_since(UNIX_EPOCH).unwrap_or_default();
    (!status.is_dir).then_some((status.len, changed.as_secs()))
}
