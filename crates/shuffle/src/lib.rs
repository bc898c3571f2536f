//! Partitions, groups, sorts, spills and merges records under a memory budget.
//!
//! Records go into a [`Collector`], which gives sorted [`Run`]s. One [`Segment`] of each run goes
//! into a [`Merge`], which gives the records back in key order, and those of one key in the order
//! in which they came. That order is all that comes out: the budget, a [`Space`], decides only how
//! many runs there are and whether they lie in memory or on disk.
//!
//! Every order is turned into an order of bytes by [`keys`], so one sort serves them all.
//!
//! ```
//! use howdah_shuffle::keys::{KeyOrder, Partitioner};
//! use howdah_shuffle::{Collector, Layout, Merge, Space};
//!
//! let space = Space::new(64 << 20, 1, std::env::temp_dir());
//! let layout = Layout {
//!     key_type: howdah_formats::DataType::Text,
//!     order: KeyOrder::Natural,
//!     partitioner: Some(Partitioner::Hash),
//!     partitions: 1,
//! };
//! let mut collector = Collector::new(&space, layout.clone());
//! for word in ["to", "be", "or", "not", "to", "be"] {
//!     collector.push(word.as_bytes(), b"1")?;
//! }
//! let runs = collector.finish()?;
//! let segments = runs.iter().filter_map(|run| run.segment(0)).collect();
//! let mut merge = Merge::new(&space, &layout, segments, &|| true)?;
//! let first = merge.next_entry()?.unwrap();
//! assert_eq!((first.key, first.count), (&b"be"[..], 2));
//! # Ok::<(), howdah_shuffle::Error>(())
//! ```

mod collector;
mod cpu;
mod cursor;
mod group;
pub mod keys;
mod layout;
mod merge;
mod rank;
mod run;
mod sort;
mod sorter;
mod space;
mod spill;
mod stored;
mod table;
mod tournament;
mod varint;

use std::io;
use std::path::PathBuf;

pub use collector::Collector;
pub use cpu::{append, first_16};
pub use group::{Fold, Grouper};
use howdah_storage::describe;
pub use layout::Layout;
pub use merge::{Entry, Merge, Tally};
pub use run::{Run, Segment};
pub use space::Space;
pub use stored::{merge_into, merge_to_disk};

/// The result of shuffling.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a shuffle could not go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Records did not fit in memory, and could not be written to disk.
    #[error("cannot spill to {}: {} (TMPDIR picks the folder)", folder.display(), describe(source))]
    Spill {
        /// Where spills go.
        folder: PathBuf,
        /// What the file system said.
        source: io::Error,
    },
    /// A segment could not be read back.
    #[error("cannot read shuffled records: {}", describe(.0))]
    Read(io::Error),
    /// A sender named a partition that is not there.
    #[error("the partitioner chose partition {partition}, but there are {partitions}")]
    NoSuchPartition {
        /// Its choice.
        partition: i32,
        /// How many there are.
        partitions: u32,
    },
    /// The caller said not to carry on.
    #[error("the merge was called off")]
    CalledOff,
}
