//! What a record is in memory: two byte strings, and a [`Schema`] that says what they mean.

mod batch;
pub(crate) mod data_type;
pub(crate) mod java;
pub mod tuple_writable;
pub(crate) mod writable;

pub use batch::{Batch, Pairs};
pub use data_type::{DataType, Schema};
