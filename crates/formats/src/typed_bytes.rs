//! Typed bytes, the binary protocol of `-io typedbytes`: a type code, then the value.

use crate::record::data_type::{integer, render_hex};
use crate::{DataType, Error, Result};

const BYTES: u8 = 0;
const BYTE: u8 = 1;
const BOOLEAN: u8 = 2;
const INT: u8 = 3;
const LONG: u8 = 4;
const FLOAT: u8 = 5;
const DOUBLE: u8 = 6;
const STRING: u8 = 7;
const VECTOR: u8 = 8;
const LIST: u8 = 9;
const MAP: u8 = 10;
/// A serialised Java object, and the first of the codes that applications may define.
const WRITABLE: u8 = 50;
const LAST_CUSTOM: u8 = 200;
const LIST_END: u8 = 255;

/// Containers nest no deeper than this, which bounds the stack.
const MAX_DEPTH: usize = 200;

/// The length of the object at the start of `bytes`, or `None` if it is not all there yet.
#[inline]
pub fn object_len(bytes: &[u8]) -> Result<Option<usize>> {
    let mut rest = bytes;
    match skip_object(&mut rest, 0) {
        Ok(()) => Ok(Some(bytes.len() - rest.len())),
        Err(Stop::Incomplete) => Ok(None),
        Err(Stop::Invalid(cause)) => Err(Error::TypedBytes(cause)),
    }
}

/// Appends a field as the typed object that Hadoop Streaming makes of it.
pub fn encode(data_type: &DataType, payload: &[u8], out: &mut Vec<u8>) {
    let header = |code, len: usize, out: &mut Vec<u8>| {
        out.push(code);
        out.extend((len as u32).to_be_bytes());
    };
    match data_type {
        DataType::TypedBytes => {}
        DataType::Text => header(STRING, payload.len(), out),
        DataType::Bytes => header(BYTES, payload.len(), out),
        DataType::Byte => out.push(BYTE),
        DataType::Boolean => out.push(BOOLEAN),
        DataType::Int | DataType::VInt => out.push(INT),
        DataType::Long | DataType::VLong => out.push(LONG),
        DataType::Float => out.push(FLOAT),
        DataType::Double => out.push(DOUBLE),
        DataType::Short | DataType::Null | DataType::Other(_) => {
            let class = data_type.class_name();
            header(WRITABLE, 4 + class.len() + payload.len(), out);
            out.extend((class.len() as u32).to_be_bytes());
            out.extend_from_slice(class.as_bytes());
        }
    }
    out.extend_from_slice(payload);
}

/// Appends what Java's `toString` gives for an object. What is no object shows as hex.
pub fn render(object: &[u8], out: &mut Vec<u8>) {
    if !matches!(object_len(object), Ok(Some(len)) if len == object.len()) {
        return render_hex(object, b"", out);
    }
    if let Some((data_type, payload)) = scalar(object) {
        return data_type.render(payload, out);
    }
    match object[0] {
        LIST => render_all(b"[]", items(&object[1..]).chunks(1), out),
        VECTOR => render_all(b"[]", items(&object[5..]).chunks(1), out),
        MAP => {
            // Java reads the entries into a sorted map.
            let items = items(&object[5..]);
            let mut entries: Vec<_> = items.chunks(2).collect();
            entries.sort_by_cached_key(|entry| {
                let (data_type, payload) = scalar(entry[0]).unwrap_or((DataType::Bytes, entry[0]));
                let mut key = Vec::new();
                data_type.sort_key(payload, &mut key);
                key
            });
            render_all(b"{}", entries.into_iter(), out);
        }
        _ => render_hex(&object[5..], b"", out),
    }
}

/// Appends `[a, b]` for groups of one object, and `{a=b, c=d}` for groups of two.
fn render_all<'a>(
    brackets: &[u8; 2],
    groups: impl Iterator<Item = &'a [&'a [u8]]>,
    out: &mut Vec<u8>,
) {
    out.push(brackets[0]);
    for (index, group) in groups.enumerate() {
        if index > 0 {
            out.extend_from_slice(b", ");
        }
        render(group[0], out);
        if let Some(value) = group.get(1) {
            out.push(b'=');
            render(value, out);
        }
    }
    out.push(brackets[1]);
}

/// The objects in the body of a valid container.
fn items(mut body: &[u8]) -> Vec<&[u8]> {
    std::iter::from_fn(|| body.split_off(..object_len(body).ok()??)).collect()
}

/// The type and payload of a valid number, boolean or string.
fn scalar(object: &[u8]) -> Option<(DataType, &[u8])> {
    match object[0] {
        STRING => Some((DataType::Text, &object[5..])),
        code => Some((fixed_type(code)?, &object[1..])),
    }
}

fn fixed_type(code: u8) -> Option<DataType> {
    match code {
        BYTE => Some(DataType::Byte),
        BOOLEAN => Some(DataType::Boolean),
        INT => Some(DataType::Int),
        LONG => Some(DataType::Long),
        FLOAT => Some(DataType::Float),
        DOUBLE => Some(DataType::Double),
        _ => None,
    }
}

enum Stop {
    Incomplete,
    Invalid(String),
}

fn skip_object(bytes: &mut &[u8], depth: usize) -> Result<(), Stop> {
    if depth > MAX_DEPTH {
        return Err(Stop::Invalid(format!("containers nest more than {MAX_DEPTH} deep")));
    }
    let code = take(bytes, 1)?[0];
    match code {
        BYTES | STRING | WRITABLE..=LAST_CUSTOM => {
            let len = take_len(bytes)?;
            take(bytes, len)?;
        }
        VECTOR | MAP => {
            for _ in 0..take_len(bytes)? * if code == MAP { 2 } else { 1 } {
                skip_object(bytes, depth + 1)?;
            }
        }
        LIST => {
            while bytes.first() != Some(&LIST_END) {
                skip_object(bytes, depth + 1)?;
            }
            take(bytes, 1)?;
        }
        _ => {
            let len = fixed_type(code).and_then(|data_type| data_type.fixed_len());
            take(bytes, len.ok_or_else(|| Stop::Invalid(format!("{code} is no type code")))?)?;
        }
    }
    Ok(())
}

fn take<'a>(bytes: &mut &'a [u8], len: usize) -> Result<&'a [u8], Stop> {
    bytes.split_off(..len).ok_or(Stop::Incomplete)
}

fn take_len(bytes: &mut &[u8]) -> Result<usize, Stop> {
    let len = integer(take(bytes, 4)?);
    usize::try_from(len).map_err(|_| Stop::Invalid(format!("the length {len} is negative")))
}

#[cfg(test)]
mod tests {
    use super::*;

    const NESTED: &[u8] = b"\x0a\0\0\0\x02\
        \x07\0\0\0\x01b\x09\x03\xff\xff\xff\xfe\x02\x01\xff\
        \x07\0\0\0\x01a\x08\0\0\0\x02\x05\x3f\xc0\0\0\0\0\0\0\x02\x0a\xff";

    #[test]
    fn containers_print_as_in_java() {
        let mut text = Vec::new();
        render(NESTED, &mut text);
        assert_eq!(text, b"{a=[1.5, 0aff], b=[-2, true]}");
    }

    #[test]
    fn an_object_is_incomplete_until_its_last_byte() {
        for len in 0..NESTED.len() {
            assert_eq!(object_len(&NESTED[..len]).unwrap(), None);
        }
        assert_eq!(object_len(&[NESTED, b"more"].concat()).unwrap(), Some(NESTED.len()));
    }

    #[test]
    fn bad_codes_lengths_and_nesting_are_errors() {
        for bytes in [&b"\x0b"[..], b"\x07\xff\xff\xff\xff", &[LIST; 100_000]] {
            assert!(object_len(bytes).is_err());
        }
    }

    #[test]
    fn fields_become_typed_objects() {
        let mut out = Vec::new();
        encode(&DataType::Text, b"hi", &mut out);
        encode(&DataType::VInt, &[0, 0, 0, 7], &mut out);
        encode(&DataType::Other("P".into()), b"x", &mut out);
        assert_eq!(out, b"\x07\0\0\0\x02hi\x03\0\0\0\x07\x32\0\0\0\x06\0\0\0\x01Px");
    }
}
