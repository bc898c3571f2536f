//! Files to records and back.
//!
//! A job's input goes through [`list_inputs`], [`plan_splits`] and, in each map, a [`Reader`] that
//! yields [`Batch`]es. Its output goes through a [`Writer`]. In between, a key or a value is a
//! byte string whose meaning a [`DataType`] gives.
//!
//! This is the hot path of every job. Files are read in large blocks straight into the buffer that
//! is handed out, and nothing is allocated or dispatched for a single record. Large files are
//! decompressed, compressed and written on threads of their own.

mod class;
mod codec;
mod error;
mod input;
pub mod lines;
mod print;
mod read;
mod record;
mod sequence;
pub mod typed_bytes;
pub mod words;
mod write;

pub use class::hadoop_class;
pub use codec::Codec;
pub use error::{Error, Result};
pub use input::{
    Api, FileRange, InputClass, InputFormat, Split, SplitRules, list_inputs, plan_splits,
};
pub use print::{is_plain_text, print_as_text};
pub use read::Reader;
pub use record::java::{java_double, java_hash_bytes};
pub use record::{Batch, DataType, Pairs, Schema, tuple_writable};
pub use write::{Compression, OutputFormat, Writer};

/// The most bytes in a line or other record. Each is held whole, so input that never ends one must
/// be refused before it fills the machine.
pub const MAX_RECORD_LEN: usize = 512 << 20;
