//! Fields as Hadoop's `Writable` classes serialise them.

use super::data_type::{DataType, integer};

/// Appends Hadoop's variable-length form of an integer.
///
/// Small values take one byte. Others take a byte that gives sign and length, then the magnitude.
pub(crate) fn write_vlong(value: i64, out: &mut Vec<u8>) {
    if (-112..=127).contains(&value) {
        return out.push(value as u8);
    }
    let (magnitude, base) = if value < 0 { (!value, -120) } else { (value, -112) };
    let len = 8 - magnitude.leading_zeros() as usize / 8;
    out.push((base - len as i32) as u8);
    out.extend_from_slice(&magnitude.to_be_bytes()[8 - len..]);
}

/// Takes a variable-length integer off the front of `bytes`; `None` if it is cut short.
#[inline]
pub(crate) fn read_vlong(bytes: &mut &[u8]) -> Option<i64> {
    let first = i64::from(*bytes.split_off_first()? as i8);
    if first >= -112 {
        return Some(first);
    }
    let negative = first < -120;
    let len = if negative { -120 } else { -112 } - first;
    let digits = bytes.split_off(..len as usize)?;
    let magnitude = digits.iter().fold(0, |value, &byte| value << 8 | i64::from(byte));
    Some(if negative { !magnitude } else { magnitude })
}

impl DataType {
    /// Appends the field as the Java class's `write` method would.
    #[inline]
    pub fn serialize(&self, payload: &[u8], out: &mut Vec<u8>) {
        match self {
            Self::VInt | Self::VLong => return write_vlong(integer(payload), out),
            Self::Text => write_vlong(payload.len() as i64, out),
            Self::Bytes | Self::TypedBytes => out.extend((payload.len() as u32).to_be_bytes()),
            _ => {}
        }
        out.extend_from_slice(payload);
    }

    /// The payload of a serialised field, or `None` if `bytes` are not exactly one of this type.
    ///
    /// `scratch` holds the payload where that is no part of `bytes`.
    #[inline]
    pub fn deserialize<'a>(
        &self,
        mut bytes: &'a [u8],
        scratch: &'a mut [u8; 8],
    ) -> Option<&'a [u8]> {
        let len = match self {
            Self::VInt | Self::VLong => {
                *scratch = read_vlong(&mut bytes)?.to_be_bytes();
                return bytes.is_empty().then_some(&scratch[8 - self.fixed_len()?..]);
            }
            Self::Text => read_vlong(&mut bytes)?,
            Self::Bytes | Self::TypedBytes => integer(bytes.split_off(..4)?),
            _ => self.fixed_len().unwrap_or(bytes.len()) as i64,
        };
        (len == bytes.len() as i64).then_some(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variable_length_integers_have_hadoops_bytes() {
        let cases: [(i64, &[u8]); 6] = [
            (127, &[0x7f]),
            (-112, &[0x90]),
            (128, &[0x8f, 0x80]),
            (-113, &[0x87, 0x70]),
            (65536, &[0x8d, 1, 0, 0]),
            (i64::MIN, &[0x80, 0x7f, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff]),
        ];
        for (value, bytes) in cases {
            let mut written = Vec::new();
            write_vlong(value, &mut written);
            assert_eq!(written, bytes);
            assert_eq!(read_vlong(&mut &bytes[..]), Some(value));
            assert_eq!(read_vlong(&mut &bytes[..bytes.len() - 1]), None);
        }
    }
}
