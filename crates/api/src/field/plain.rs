//! Text, bytes and numbers.

use howdah_formats::DataType;

use crate::{Datum, Error, Field, Result};

macro_rules! text {
    ($field:ty: $($datum:ty),*) => {$(
        impl Datum for $datum {
            type Field = $field;

            #[inline(always)]
            fn encode<R>(&self, _: &mut Vec<u8>, take: impl FnOnce(&[u8]) -> R) -> R {
                take(self.as_ref())
            }

            fn into_field(self) -> $field {
                self[..].to_owned()
            }
        }
    )*};
}

text!(String: &str, String, &String);
text!(Vec<u8>: &[u8], Vec<u8>, &Vec<u8>);

impl Field for String {
    type Ref<'a> = &'a str;

    fn data_type() -> DataType {
        DataType::Text
    }

    #[inline]
    fn decode(payload: &[u8]) -> Result<&str> {
        str::from_utf8(payload).map_err(|_| Error::new("the text is not UTF-8"))
    }
}

impl Field for Vec<u8> {
    type Ref<'a> = &'a [u8];

    fn data_type() -> DataType {
        DataType::Text
    }

    #[inline]
    fn decode(payload: &[u8]) -> Result<&[u8]> {
        Ok(payload)
    }
}

/// Binary data: Hadoop's `BytesWritable`, which text output shows in hexadecimal.
///
/// ```
/// # use howdah_api::*;
/// let trial = Trial::of(|| Lines.map(|line, out| out.emit(Bytes(line), ())).sort());
/// let output = trial.text("hi").run()?;
/// assert_eq!(output.text, "68 69\n");
/// # Ok::<_, Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes<T = Vec<u8>>(pub T);

impl<T: AsRef<[u8]>> Datum for Bytes<T> {
    type Field = Bytes;

    #[inline(always)]
    fn encode<R>(&self, _: &mut Vec<u8>, take: impl FnOnce(&[u8]) -> R) -> R {
        take(self.0.as_ref())
    }

    fn into_field(self) -> Bytes {
        Bytes(self.0.as_ref().to_vec())
    }
}

impl Field for Bytes {
    type Ref<'a> = Bytes<&'a [u8]>;

    fn data_type() -> DataType {
        DataType::Bytes
    }

    #[inline]
    fn decode(payload: &[u8]) -> Result<Bytes<&[u8]>> {
        Ok(Bytes(payload))
    }
}

/// A type of fixed width. Its part is its sort key, which `$unsort` turns back into the payload.
macro_rules! fixed {
    ($type:ty, $data_type:ident, $to_bytes:expr, $from_bytes:expr, $unsort:expr) => {
        impl Datum for $type {
            type Field = $type;

            #[inline(always)]
            fn encode<R>(&self, _: &mut Vec<u8>, take: impl FnOnce(&[u8]) -> R) -> R {
                take(&$to_bytes(*self))
            }

            #[inline(always)]
            fn into_field(self) -> $type {
                self
            }

            #[inline]
            fn encode_part(&self, out: &mut Vec<u8>) {
                DataType::$data_type.sort_key(&$to_bytes(*self), out);
            }
        }

        impl Field for $type {
            type Ref<'a> = $type;

            fn data_type() -> DataType {
                DataType::$data_type
            }

            #[inline(always)]
            fn decode(payload: &[u8]) -> Result<$type> {
                payload.try_into().map($from_bytes).map_err(|_| misfit(stringify!($type)))
            }

            #[inline]
            fn decode_part(bytes: &mut &[u8]) -> Result<$type> {
                let (part, rest) = bytes.split_first_chunk().ok_or_else(|| misfit("tuple"))?;
                *bytes = rest;
                Ok($from_bytes($unsort(*part)))
            }
        }
    };
}

fixed!(i32, Int, i32::to_be_bytes, i32::from_be_bytes, flip_sign);
fixed!(i64, Long, i64::to_be_bytes, i64::from_be_bytes, flip_sign);
fixed!(f64, Double, f64::to_be_bytes, f64::from_be_bytes, unsort_double);
fixed!(bool, Boolean, |flag| [u8::from(flag)], |[byte]: [u8; 1]| byte != 0, |part| part);
fixed!((), Null, |()| [], |[]: [u8; 0]| (), |part| part);

fn flip_sign<const N: usize>(mut part: [u8; N]) -> [u8; N] {
    part[0] ^= 0x80;
    part
}

fn unsort_double(part: [u8; 8]) -> [u8; 8] {
    if part[0] < 0x80 { part.map(|byte| !byte) } else { flip_sign(part) }
}

#[cold]
pub(super) fn misfit(wanted: &str) -> Error {
    Error::new(format_args!("a field's bytes are no {wanted}"))
}
