//! The hand-over within one process.

use std::sync::OnceLock;

use howdah_shuffle::{Run, Segment};

use crate::{AttemptId, Control, Exchange, Published, Result};

/// The [`Exchange`] within one process: each map's runs stay where the map left them.
pub struct MapOutputs(Vec<OnceLock<Vec<Run>>>);

impl MapOutputs {
    /// Has room for the output of this many maps.
    pub fn new(maps: usize) -> MapOutputs {
        MapOutputs((0..maps).map(|_| OnceLock::new()).collect())
    }
}

impl Exchange for MapOutputs {
    fn publish(&self, map: AttemptId, runs: Vec<Run>, _: &Control) -> Result<Option<Published>> {
        // If an earlier attempt got this far, its output is whole and will do as well.
        let _ = self.0[map.task.index as usize].set(runs);
        Ok(None)
    }

    fn fetch(&self, maps: &[AttemptId], partition: u32, _: &Control) -> Result<Vec<Segment<'_>>> {
        let outputs = maps.iter().map(|map| &self.0[map.task.index as usize]);
        let runs = outputs.flat_map(|output| output.get().expect("a map that succeeded"));
        Ok(runs.filter_map(|run| run.segment(partition)).collect())
    }
}
