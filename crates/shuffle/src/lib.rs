//! Partitions, groups, sorts, spills and merges records under a memory budget.

pub mod keys;
