//! How a job's records are ordered and divided.

use howdah_formats::DataType;
use serde::{Deserialize, Serialize};

use crate::keys::{KeyOrder, Partitioner};

/// The order of a shuffle's keys, and the partition that each belongs to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// The type of the keys.
    pub key_type: DataType,
    /// Their order. Keys that it finds equal form one group.
    pub order: KeyOrder,
    /// Picks each key's partition. With `None` the sender does: it appends the partition's number
    /// to each key as four big-endian bytes, which the shuffle takes off again.
    pub partitioner: Option<Partitioner>,
    /// How many partitions there are.
    pub partitions: u32,
}

impl Layout {
    /// Whether keys are stored as they are. If not, a stored record's key is its sort key, and its
    /// value is the length of the real key, that key, and the real value.
    pub(crate) fn is_bytewise(&self) -> bool {
        self.order.is_bytewise(&self.key_type)
    }
}
