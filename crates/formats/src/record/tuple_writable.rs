//! Hadoop's `TupleWritable`, the value that a join gives.
//!
//! It holds the number of its parts, a bit for each that is there, the class of each, and then
//! those that are there.

use std::borrow::Cow;

use super::data_type::{DataType, integer};
use super::writable::{read_vlong, write_vlong};

const CLASS: &str = "org.apache.hadoop.mapreduce.lib.join.TupleWritable";

/// Its type.
pub fn data_type() -> DataType {
    DataType::Other(CLASS.to_owned())
}

/// Whether `data_type` is it.
pub(crate) fn is_tuple(data_type: &DataType) -> bool {
    data_type.class_name() == CLASS
}

/// Beyond this many parts, the bits take another form.
pub const MAX_PARTS: usize = 64;

/// The payload of a tuple of up to [`MAX_PARTS`] parts, each a type and a payload or else missing.
pub fn encode(parts: &[Option<&(DataType, Vec<u8>)>]) -> Vec<u8> {
    let mut out = Vec::new();
    write_vlong(parts.len() as i64, &mut out);
    write_vlong(
        parts.iter().rfold(0, |bits, part| bits << 1 | i64::from(part.is_some())),
        &mut out,
    );
    for part in parts {
        let data_type = part.map_or(&DataType::Null, |(data_type, _)| data_type);
        DataType::Text.serialize(data_type.class_name().as_bytes(), &mut out);
    }
    for (data_type, payload) in parts.iter().flatten() {
        data_type.serialize(payload, &mut out);
    }
    out
}

/// The text that Java gives, such as `[a,,c]`, unless a part is damaged or of an unknown class.
pub(super) fn render(mut bytes: &[u8]) -> Option<Vec<u8>> {
    let count =
        usize::try_from(read_vlong(&mut bytes)?).ok().filter(|&count| count <= MAX_PARTS)?;
    let present = read_vlong(&mut bytes)?;
    let mut class =
        || Some(DataType::from_class(str::from_utf8(&take(&DataType::Text, &mut bytes)?).ok()?));
    let types = (0..count).map(|_| class()).collect::<Option<Vec<_>>>()?;
    let mut text = vec![b'['];
    for (index, data_type) in types.iter().enumerate() {
        text.extend((index > 0).then_some(b','));
        if present >> index & 1 == 1 {
            data_type.render(&take(data_type, &mut bytes)?, &mut text);
        }
    }
    text.push(b']');
    Some(text)
}

/// Takes one serialised field off the front of `bytes`, and gives its payload.
fn take<'a>(data_type: &DataType, bytes: &mut &'a [u8]) -> Option<Cow<'a, [u8]>> {
    let len = match data_type {
        DataType::VInt | DataType::VLong => {
            return Some(read_vlong(bytes)?.to_be_bytes().to_vec().into());
        }
        DataType::Text => read_vlong(bytes)?,
        DataType::Bytes | DataType::TypedBytes => integer(bytes.split_off(..4)?),
        _ => data_type.fixed_len()? as i64,
    };
    Some(bytes.split_off(..usize::try_from(len).ok()?)?.into())
}
