//! From a job's input paths to the ranges of files that each map reads.

mod format;
mod listing;
mod splits;

pub use format::{InputClass, InputFormat};
pub use listing::list_inputs;
pub use splits::{Api, FileRange, Split, SplitRules, plan_splits};
