//! Whether a node sees the files that the client sees.
//!
//! A path that is not shared may well exist on a node, as `/tmp/out` does. Tasks would then read
//! other data, or write where nobody looks. So an agent compares some landmarks before it starts.

use std::io::Read;
use std::time::UNIX_EPOCH;

use howdah_engine::{Failure, MapSplit, Plan, Result};
use howdah_storage::{Location, Storage};
use serde::{Deserialize, Serialize};

/// How many files of each input are compared.
const FILES_PER_INPUT: usize = 4;

/// A file or folder as the client sees it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Landmark {
    location: Location,
    /// For a file on a disk. One on a server is the same for all who reach it.
    stamp: Option<Stamp>,
    /// What it is to the user, and what to do if it is not seen.
    what: String,
    fix: String,
}

#[derive(Serialize, Deserialize)]
struct Stamp {
    len: u64,
    /// The second of its last change.
    changed: u64,
    start: Vec<u8>,
}

/// The landmarks of a job whose private folder is `staging`.
pub(crate) fn landmarks(
    plan: &Plan,
    staging: &Location,
    storage: &Storage,
) -> Result<Vec<Landmark>> {
    let (job, mut landmarks) = (&plan.brief.job, Vec::new());
    let mut add = |location: &Location, what: String, fix: &str| {
        let stamp = Stamp::of(location, storage)?;
        landmarks.push(Landmark { location: location.clone(), stamp, what, fix: fix.to_owned() });
        Ok::<_, Failure>(())
    };
    let shared = "put it on HDFS, on S3 or in a folder that all nodes mount";
    if let (Some(output), Some(pending)) = (&job.output, &plan.brief.staging) {
        add(pending, format!("the folder that is to hold {}", output.folder), shared)?;
    }
    let parent = staging.parent().unwrap_or_else(|| staging.clone());
    let fix = crate::folder::SHARE_STAGING;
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
        let why = match Stamp::of(&self.location, storage) {
            Ok(found) if is_same(self.stamp.as_ref(), found.as_ref()) => return Ok(()),
            Ok(_) => ": it has something else at that path".to_owned(),
            Err(error) if error.is_not_found() => String::new(),
            Err(error) => format!(": {error}"),
        };
        let failure = Failure::permanent(format!("the node {node} cannot see {}{why}", self.what));
        Err(failure.with_note(format!("likely fix: {}", self.fix)))
    }
}

impl Stamp {
    fn of(location: &Location, storage: &Storage) -> howdah_storage::Result<Option<Stamp>> {
        let status = storage.status(location)?;
        if status.is_dir || storage.local_path(location).is_none() {
            return Ok(None);
        }
        let changed = status.modified.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let mut start = Vec::new();
        // If it cannot be read, its task will say so.
        let _ = storage.open(location)?.take(256).read_to_end(&mut start);
        Ok(Some(Stamp { len: status.len, changed, start }))
    }
}

/// A log may have grown since the client looked.
fn is_same(clients: Option<&Stamp>, found: Option<&Stamp>) -> bool {
    let (Some(then), Some(now)) = (clients, found) else {
        return clients.is_none() && found.is_none();
    };
    let is_unchanged = (now.len, now.changed) == (then.len, then.changed);
    let has_grown = now.len > then.len && now.changed >= then.changed;
    (is_unchanged || has_grown) && now.start.starts_with(&then.start)
}
