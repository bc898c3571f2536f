//! What a job's settings say about keys: how they sort, and which reducer gets each.
//!
//! The shuffle never calls a comparator. A [`KeyOrder`] turns each key into a *sort key* once, and
//! sort keys compare as plain byte strings, so one sort serves every order.

mod encode;
mod fields;
mod order;
mod partitioner;
#[cfg(test)]
mod tests;

pub use fields::{BadKeyFields, KeyFields};
pub use order::KeyOrder;
pub use partitioner::Partitioner;
