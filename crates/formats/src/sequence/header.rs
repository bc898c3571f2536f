//! The start of a SequenceFile: its types, its compression and its sync marker.

use std::io;

use super::SYNC_ESCAPE;
use crate::error::{cut_short, damaged};
use crate::read::window::Window;
use crate::record::data_type::integer;
use crate::record::writable::read_vlong;
use crate::{Codec, DataType, Schema};

const MAGIC: &[u8] = b"SEQ";
/// The only version that Hadoop has written since 2007.
const VERSION: u8 = 6;

/// Whether the window, at the start of a file, holds a SequenceFile.
pub(crate) fn has_magic(window: &mut Window) -> io::Result<bool> {
    Ok(window.require(MAGIC_LEN)? && is_magic(window.bytes()))
}

/// How many bytes [`is_magic`] needs.
pub(crate) const MAGIC_LEN: usize = 4;

/// Whether a SequenceFile starts with these bytes.
pub(crate) fn is_magic(start: &[u8]) -> bool {
    // The version tells a SequenceFile from text that starts with such a word as SEQUENCE.
    matches!(start.strip_prefix(MAGIC), Some([..=VERSION, ..]))
}

pub(super) struct Header {
    pub(super) schema: Schema,
    pub(super) codec: Option<Codec>,
    /// Whether the codec applies to blocks of records, and not to single values.
    pub(super) in_blocks: bool,
    pub(super) marker: [u8; 16],
}

impl Header {
    pub(super) fn read(window: &mut Window) -> io::Result<Header> {
        if !has_magic(window)? {
            return Err(damaged("it is not a SequenceFile"));
        }
        let version = window.take(4)[3];
        if version != VERSION {
            return Err(damaged(format!("SequenceFile version {version} is too old to read")));
        }
        let key = DataType::from_class(&take_string(window)?);
        let value = DataType::from_class(&take_string(window)?);
        let compressed = take(window, 1)? != [0];
        let in_blocks = take(window, 1)? != [0];
        let mut codec = None;
        if compressed {
            let class = take_string(window)?;
            codec = Codec::from_class(&class);
            codec.ok_or_else(|| damaged(format!("Howdah does not have its codec, {class}")))?;
        }
        // Names and values of metadata, which no job reads.
        for _ in 0..2 * integer(take(window, 4)?) {
            take_string(window)?;
        }
        let mut marker = [0; 16];
        marker.copy_from_slice(take(window, 16)?);
        Ok(Header { schema: Schema { key, value }, codec, in_blocks, marker })
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(MAGIC);
        out.push(VERSION);
        DataType::Text.serialize(self.schema.key.class_name().as_bytes(), out);
        DataType::Text.serialize(self.schema.value.class_name().as_bytes(), out);
        out.extend([u8::from(self.codec.is_some()), u8::from(self.in_blocks)]);
        if let Some(codec) = self.codec {
            DataType::Text.serialize(codec.class_name().as_bytes(), out);
        }
        out.extend(0_u32.to_be_bytes());
        out.extend(self.marker);
    }

    /// The bytes of a sync entry.
    pub(super) fn sync(&self) -> Vec<u8> {
        [&SYNC_ESCAPE[..], &self.marker].concat()
    }
}

/// Takes the next `len` bytes, which the file must have.
#[inline]
pub(super) fn take(window: &mut Window, len: i64) -> io::Result<&[u8]> {
    let len = usize::try_from(len).map_err(|_| damaged("a length is negative"))?;
    if window.require(len)? { Ok(window.take(len)) } else { Err(cut_short("a SequenceFile entry")) }
}

/// Takes a variable-length integer.
pub(super) fn take_vlong(window: &mut Window) -> io::Result<i64> {
    const LONGEST: usize = 9;
    window.require(LONGEST)?;
    let mut rest = window.bytes();
    let value = read_vlong(&mut rest).ok_or_else(|| cut_short("a SequenceFile entry"))?;
    window.take(window.bytes().len() - rest.len());
    Ok(value)
}

fn take_string(window: &mut Window) -> io::Result<String> {
    let len = take_vlong(window)?;
    Ok(String::from_utf8_lossy(take(window, len)?).into_owned())
}
