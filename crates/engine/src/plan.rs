//! A job that has been accepted: its inputs listed and split, its tasks numbered.

use std::cmp::Reverse;
use std::sync::Arc;

use howdah_formats::{list_inputs, plan_splits};
use howdah_storage::{Location, Storage};
use serde::{Deserialize, Serialize};

use crate::{Input, Job, JobId, MapInput, MapSplit};

/// A job with its map tasks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// What every task needs to know.
    pub brief: Brief,
    /// What each map reads, by task index.
    pub maps: Arc<[MapInput]>,
}

/// The part of a [`Plan`] that goes to every machine that runs tasks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Brief {
    /// The job's name in logs and in the history.
    pub id: JobId,
    /// The job.
    pub job: Job,
    /// How many maps it has.
    pub map_count: usize,
    /// Where attempts write until the job is committed, if it has an output.
    pub staging: Option<Location>,
}

/// The job's map tasks, by task index: as in Hadoop the largest comes first, since it takes longest.
pub fn plan_maps(job: &Job, storage: &Storage) -> Result<Vec<MapInput>, howdah_formats::Error> {
    let mut maps = Vec::new();
    for (input, source) in job.inputs.iter().enumerate() {
        let splits: Vec<_> = match source {
            Input::Files(files) => {
                let listed = list_inputs(storage, &files.paths, files.bare, files.recursive)?;
                let splits = plan_splits(storage, &files.format, &listed, &files.rules)?;
                splits.into_iter().map(MapSplit::Files).collect()
            }
            Input::Custom(splits) => splits.iter().cloned().map(MapSplit::Custom).collect(),
        };
        let numbered = (maps.len() as u32..).zip(splits);
        maps.extend(numbered.map(|(position, split)| MapInput { input, position, split }));
    }
    maps.sort_by_cached_key(|map| Reverse(map.split.size()));
    Ok(maps)
}

/// The files that `maps` read.
pub(crate) fn files_read(maps: &[MapInput]) -> Vec<Location> {
    let ranges = maps.iter().flat_map(|map| match &map.split {
        MapSplit::Files(split) => &split.ranges[..],
        MapSplit::Custom(_) => &[],
    });
    ranges.filter(|range| range.start == 0).map(|range| range.location.clone()).collect()
}
