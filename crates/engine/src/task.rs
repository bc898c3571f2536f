//! What an executor is given, and what it gives back. Both can cross to another machine.

use std::fmt;
use std::sync::Arc;

use howdah_formats::Split;
use serde::{Deserialize, Serialize};

use crate::{AttemptId, Counters, Failure};

/// One attempt at one task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    /// Which.
    pub attempt: AttemptId,
    /// What it reads.
    pub work: Work,
}

/// What a task reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Work {
    /// A part of the job's input.
    Map(MapInput),
    /// All the output of these maps, which are in input order.
    Merge(Arc<[AttemptId]>),
    /// Its partition of the output of these maps or merges, which are in input order.
    Reduce(Arc<[AttemptId]>),
}

/// The part of the job's input that one map reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapInput {
    /// An index into [`Job::inputs`](crate::Job::inputs).
    pub input: usize,
    /// Its place among all splits in input order.
    pub position: u32,
    /// The part.
    pub split: MapSplit,
}

/// A part of an [`Input`](crate::Input).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MapSplit {
    /// Ranges of files.
    Files(Split),
    /// Whatever the mapper makes of it.
    Custom(CustomSplit),
}

/// The work of a map that does not read files through the engine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CustomSplit {
    /// What it is, for people.
    pub description: String,
    /// Its size in bytes, if it has one.
    pub size: u64,
    /// What it is, for the mapper.
    pub data: Vec<u8>,
}

impl MapSplit {
    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        match self {
            MapSplit::Files(split) => split.len(),
            MapSplit::Custom(split) => split.size,
        }
    }
}

impl fmt::Display for MapSplit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranges = match self {
            MapSplit::Files(split) => &split.ranges,
            MapSplit::Custom(split) => return f.write_str(&split.description),
        };
        if let Some(first) = ranges.first() {
            write!(f, "{}:{}+{}", first.location, first.start, first.len)?;
        }
        if ranges.len() > 1 {
            write!(f, " and {} more", ranges.len() - 1)?;
        }
        Ok(())
    }
}

/// How an attempt ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)] // The history holds outcomes from before a field was added.
pub struct Outcome {
    /// Why it failed, if it did.
    pub failure: Option<Failure>,
    /// What it counted.
    pub counters: Counters,
    /// The start and the end of what its programs logged.
    pub log: String,
    /// Its last status message.
    pub status: String,
    /// Whether it may have put files into its output folder.
    pub wrote_files: bool,
    /// For a reducer, the key with the most records, as text, and their number.
    pub largest_group: Option<(String, u64)>,
    /// The few keys that come next.
    pub next_largest_groups: Vec<(String, u64)>,
    /// For a map, a line that its program printed, if its first lines were all key and no value.
    pub bare_line: Option<String>,
    /// Whether it was killed when its program had exited, and only descendants were left.
    pub orphaned: bool,
    /// For a map on a cluster, its shuffle file.
    pub published: Option<Published>,
}

/// What the coordinator needs to know of a shuffle file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Published {
    /// The size of its records, as they are stored.
    pub bytes: u64,
    /// Differs between two attempts that emitted different records.
    pub digest: u64,
}
