//! SequenceFiles, Hadoop's binary container of typed records.
//!
//! After the [`header`] come entries, whose integers are big-endian:
//!
//! - a *sync*: the integer -1 and the 16-byte marker from the header, by which a reader that starts
//!   in the middle finds its way;
//! - a *record*: the length of key and value together, that of the key, the key and the value.
//!   Under record compression the value alone is compressed;
//! - under block compression, always after a sync, a *block*: the number of records, then four
//!   compressed columns, each after its length: key lengths, keys, value lengths and values. These
//!   numbers are all of variable length.

mod encoder;
mod header;
mod scanner;

pub(crate) use encoder::SequenceEncoder;
pub(crate) use header::{MAGIC_LEN, has_magic, is_magic};
pub(crate) use scanner::{Fields, SequenceScanner};

/// The distance between syncs, and so the smallest useful split.
pub(crate) const SYNC_INTERVAL: u64 = 100 << 10;
/// The file in a MapFile's folder that holds the records.
pub(crate) const MAP_FILE_DATA: &str = "data";

/// What stands in place of a record's length before a sync marker.
const SYNC_ESCAPE: [u8; 4] = [0xff; 4];
