//! The types of keys and values, with the behaviour that Hadoop's `Writable` classes give them.

use serde::{Deserialize, Serialize};

use super::java::{java_decimal, java_hash_bytes};
use super::tuple_writable;
use crate::typed_bytes;

/// The type of a key or a value. In memory a field is its bare *payload*, as described here.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DataType {
    /// `Text`: the bytes, without their length. They need not be UTF-8.
    Text,
    /// `BytesWritable`: the bytes, without their length.
    Bytes,
    /// `ByteWritable`: one signed byte.
    Byte,
    /// `ShortWritable`: two bytes, big-endian.
    Short,
    /// `IntWritable`: four bytes, big-endian.
    Int,
    /// `LongWritable`: eight bytes, big-endian.
    Long,
    /// `VIntWritable`: as [`Int`](Self::Int) in memory, of variable length in a file.
    VInt,
    /// `VLongWritable`: as [`Long`](Self::Long) in memory, of variable length in a file.
    VLong,
    /// `FloatWritable`: four bytes, big-endian.
    Float,
    /// `DoubleWritable`: eight bytes, big-endian.
    Double,
    /// `BooleanWritable`: one byte, 0 or 1.
    Boolean,
    /// `NullWritable`: no bytes.
    Null,
    /// `TypedBytesWritable`: one [typed object](crate::typed_bytes), with its type code.
    TypedBytes,
    /// The Java class of this name: the bytes that it serialises to.
    Other(String),
}

static CLASSES: [(DataType, &str); 13] = [
    (DataType::Text, "org.apache.hadoop.io.Text"),
    (DataType::Bytes, "org.apache.hadoop.io.BytesWritable"),
    (DataType::Byte, "org.apache.hadoop.io.ByteWritable"),
    (DataType::Short, "org.apache.hadoop.io.ShortWritable"),
    (DataType::Int, "org.apache.hadoop.io.IntWritable"),
    (DataType::Long, "org.apache.hadoop.io.LongWritable"),
    (DataType::VInt, "org.apache.hadoop.io.VIntWritable"),
    (DataType::VLong, "org.apache.hadoop.io.VLongWritable"),
    (DataType::Float, "org.apache.hadoop.io.FloatWritable"),
    (DataType::Double, "org.apache.hadoop.io.DoubleWritable"),
    (DataType::Boolean, "org.apache.hadoop.io.BooleanWritable"),
    (DataType::Null, "org.apache.hadoop.io.NullWritable"),
    (DataType::TypedBytes, "org.apache.hadoop.typedbytes.TypedBytesWritable"),
];

impl DataType {
    /// The type with this full Java class name.
    pub fn from_class(name: &str) -> DataType {
        let known = CLASSES.iter().find(|(_, class)| *class == name);
        known.map_or_else(|| DataType::Other(name.into()), |(data_type, _)| data_type.clone())
    }

    /// The full name of the Java class.
    pub fn class_name(&self) -> &str {
        match self {
            DataType::Other(name) => name,
            _ => CLASSES.iter().find(|(known, _)| known == self).map_or("", |(_, class)| class),
        }
    }

    /// The length of every payload of this type, if they all have the same.
    #[inline]
    pub fn fixed_len(&self) -> Option<usize> {
        match self {
            Self::Null => Some(0),
            Self::Byte | Self::Boolean => Some(1),
            Self::Short => Some(2),
            Self::Int | Self::VInt | Self::Float => Some(4),
            Self::Long | Self::VLong | Self::Double => Some(8),
            Self::Text | Self::Bytes | Self::TypedBytes | Self::Other(_) => None,
        }
    }

    /// Appends what Java's `toString` gives. An [`Other`](Self::Other) shows as hex, like bytes.
    #[inline]
    pub fn render(&self, payload: &[u8], out: &mut Vec<u8>) {
        match self {
            Self::Text => out.extend_from_slice(payload),
            _ => self.render_binary(payload, out),
        }
    }

    fn render_binary(&self, payload: &[u8], out: &mut Vec<u8>) {
        let mut put = |text: &str| out.extend_from_slice(text.as_bytes());
        match self {
            Self::Byte | Self::Short | Self::Int | Self::VInt | Self::Long | Self::VLong => {
                put(itoa::Buffer::new().format(integer(payload)));
            }
            Self::Float => put(&java_decimal(float(payload))),
            Self::Double => put(&java_decimal(double(payload))),
            Self::Boolean => put(if integer(payload) == 0 { "false" } else { "true" }),
            Self::Null => put("(null)"),
            Self::TypedBytes => typed_bytes::render(payload, out),
            Self::Other(_)
                if tuple_writable::is_tuple(self)
                    && let Some(text) = tuple_writable::render(payload) =>
            {
                out.extend(text)
            }
            Self::Text | Self::Bytes | Self::Other(_) => render_hex(payload, b" ", out),
        }
    }

    /// What Java's `hashCode` gives. An [`Other`](Self::Other) hashes like bytes.
    #[inline]
    pub fn hash_code(&self, payload: &[u8]) -> i32 {
        match self {
            Self::Text | Self::Bytes | Self::TypedBytes | Self::Other(_) => {
                java_hash_bytes(1, payload)
            }
            Self::Boolean => i32::from(integer(payload) == 0),
            // Hadoop's numbers, the wide ones too, hash to their low 32 bits.
            _ => integer(payload) as i32,
        }
    }

    /// Whether payloads compare as byte strings the way that their values compare.
    #[inline]
    pub fn sorts_bytewise(&self) -> bool {
        self.fixed_len().is_none() || matches!(self, Self::Null | Self::Boolean)
    }

    /// Appends bytes that compare as byte strings the way that Java compares the values.
    #[inline]
    pub fn sort_key(&self, payload: &[u8], out: &mut Vec<u8>) {
        let start = out.len();
        match self {
            // Java holds every NaN equal, and greater than all numbers.
            Self::Float if float(payload).is_nan() => out.extend([0xff; 4]),
            Self::Double if double(payload).is_nan() => out.extend([0xff; 8]),
            Self::Float | Self::Double if integer(payload) < 0 => {
                out.extend(payload.iter().map(|byte| !byte));
            }
            _ => {
                out.extend_from_slice(payload);
                if let (false, Some(sign)) = (self.sorts_bytewise(), out.get_mut(start)) {
                    *sign ^= 0x80;
                }
            }
        }
    }
}

/// The value of a signed big-endian payload of up to eight bytes.
#[inline]
pub(crate) fn integer(payload: &[u8]) -> i64 {
    if let Ok(long) = payload.try_into() {
        return i64::from_be_bytes(long);
    }
    let sign = payload.first().map_or(0, |&byte| i64::from(byte as i8) >> 7);
    payload.iter().fold(sign, |value, &byte| value << 8 | i64::from(byte))
}

fn float(payload: &[u8]) -> f32 {
    f32::from_bits(integer(payload) as u32)
}

fn double(payload: &[u8]) -> f64 {
    f64::from_bits(integer(payload) as u64)
}

/// Appends two lower-case hex digits for each byte, with `gap` between the pairs.
pub(crate) fn render_hex(bytes: &[u8], gap: &[u8], out: &mut Vec<u8>) {
    for (index, byte) in bytes.iter().enumerate() {
        if index > 0 {
            out.extend_from_slice(gap);
        }
        out.extend([byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)]));
    }
}

/// The types of a record's two fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schema {
    /// The type of the keys.
    pub key: DataType,
    /// The type of the values.
    pub value: DataType,
}

impl Schema {
    /// Text keys and text values.
    pub const TEXT: Schema = Schema { key: DataType::Text, value: DataType::Text };
    /// Lines of text, each keyed by its offset in the file.
    pub const LINES: Schema = Schema { key: DataType::Long, value: DataType::Text };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn class_names_go_both_ways() {
        for name in CLASSES.iter().map(|(_, name)| *name).chain(["com.example.Point"]) {
            assert_eq!(DataType::from_class(name).class_name(), name);
        }
    }

    #[test]
    fn hash_codes_are_those_of_hadoops_classes() {
        assert_eq!(DataType::Text.hash_code(b"a"), 128);
        assert_eq!(DataType::Int.hash_code(&(-7_i32).to_be_bytes()), -7);
        assert_eq!(DataType::Long.hash_code(&(5_i64 << 32 | 9).to_be_bytes()), 9);
        assert_eq!(DataType::Float.hash_code(&1_f32.to_be_bytes()), 0x3f80_0000);
        assert_eq!(DataType::Double.hash_code(&1_f64.to_be_bytes()), 0);
        assert_eq!(DataType::Boolean.hash_code(&[1]), 0);
        assert_eq!(DataType::Null.hash_code(&[]), 0);
    }

    #[test]
    fn doubles_sort_as_in_java() {
        let ascending = [f64::NEG_INFINITY, -2.5, -1e-9, -0.0, 0.0, 3.0, f64::INFINITY, -f64::NAN];
        let keys = ascending.map(|value| {
            let mut key = Vec::new();
            DataType::Double.sort_key(&value.to_be_bytes(), &mut key);
            key
        });
        assert!(keys.is_sorted_by(|a, b| a < b));
    }
}
