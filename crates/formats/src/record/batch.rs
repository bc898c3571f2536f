//! Many records at a time, so that nothing is allocated or dispatched for each one.

use crate::lines;

/// Consecutive records of one file, borrowed from their [`Reader`](crate::Reader).
#[derive(Clone, Copy, Debug)]
pub enum Batch<'a> {
    /// Whole lines as they are in the file, each with its LF, CRLF or CR.
    Lines {
        /// Where the first line starts in the file's text.
        offset: u64,
        /// The lines. A CRLF is never divided between two batches.
        bytes: &'a [u8],
    },
    /// Rows of one width, back to back.
    Fixed {
        /// The length of the key that starts each row.
        key_len: usize,
        /// The length of the rest of the row.
        value_len: usize,
        /// The rows.
        bytes: &'a [u8],
    },
    /// Records of any other kind.
    Pairs(&'a Pairs),
}

impl Batch<'_> {
    /// Calls `visit` with each key and value, until it fails.
    ///
    /// The key of a line is its offset as a [`Long`](crate::DataType::Long), and the value is the
    /// line without its end.
    #[inline]
    pub fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(&[u8], &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        match *self {
            Batch::Lines { offset, bytes } => lines::for_each_at(bytes, |start, line| {
                visit(&(offset + start as u64).to_be_bytes(), line)
            }),
            Batch::Fixed { key_len, value_len, bytes } => bytes
                .chunks_exact(key_len + value_len)
                .try_for_each(|row| visit(&row[..key_len], &row[key_len..])),
            Batch::Pairs(pairs) => pairs.iter().try_for_each(|(key, value)| visit(key, value)),
        }
    }

    /// The number of records. Lines are counted anew on each call.
    pub fn count(&self) -> u64 {
        match *self {
            Batch::Lines { bytes, .. } => lines::count(bytes),
            Batch::Fixed { key_len, value_len, bytes } => {
                (bytes.len() / (key_len + value_len)) as u64
            }
            Batch::Pairs(pairs) => pairs.len() as u64,
        }
    }
}

/// A reusable list of keys with their values, held in one block of memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pairs {
    bytes: Vec<u8>,
    /// Where each key and its value end in `bytes`.
    ends: Vec<(usize, usize)>,
}

impl Pairs {
    /// An empty list.
    pub fn new() -> Pairs {
        Pairs::default()
    }

    /// Adds a copy of a record.
    #[inline]
    pub fn push(&mut self, key: &[u8], value: &[u8]) {
        self.push_with(|out| out.extend_from_slice(key), |out| out.extend_from_slice(value));
    }

    /// Adds the record whose fields `key` and `value` append.
    #[inline]
    pub(crate) fn push_with(
        &mut self,
        key: impl FnOnce(&mut Vec<u8>),
        value: impl FnOnce(&mut Vec<u8>),
    ) {
        key(&mut self.bytes);
        let key_end = self.bytes.len();
        value(&mut self.bytes);
        self.ends.push((key_end, self.bytes.len()));
    }

    /// Removes every record and keeps the memory.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }

    /// The number of records.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no record.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The bytes of memory that the records fill.
    pub fn size(&self) -> usize {
        self.bytes.len() + size_of_val(&self.ends[..])
    }

    /// The keys and values, in the order in which they were added.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&[u8], &[u8])> {
        let mut next = 0;
        self.ends.iter().map(move |&(key_end, end)| {
            let start = std::mem::replace(&mut next, end);
            (&self.bytes[start..key_end], &self.bytes[key_end..end])
        })
    }
}
