//! How the maps' output gets to the reducers.

mod block;
mod feed;
mod files;
mod memory;
mod writer;

use howdah_shuffle::{Run, Segment};

pub use self::files::ShuffleFiles;
pub use self::memory::MapOutputs;
use crate::{AttemptId, Control, Failure, Published, Result};

/// Carries the maps' output to the reducers. Each call is given its attempt's [`Control`], to show
/// signs of life and to hear of a kill.
pub trait Exchange: Sync {
    /// Takes the runs of a map that succeeded, and describes the file that they went to, if any.
    fn publish(
        &self,
        map: AttemptId,
        runs: Vec<Run>,
        control: &Control,
    ) -> Result<Option<Published>>;

    /// One partition of what these attempts published, in their order.
    fn fetch<'a>(
        &'a self,
        sources: &[AttemptId],
        partition: u32,
        control: &'a Control,
    ) -> Result<Vec<Segment<'a>>>;

    /// Publishes all that `maps` did as the one output of the attempt `merge`.
    fn merge(&self, _merge: AttemptId, _maps: &[AttemptId], _control: &Control) -> Result<()> {
        Err(Failure::permanent("only shuffle files are merged"))
    }
}

#[cfg(test)]
mod tests;
