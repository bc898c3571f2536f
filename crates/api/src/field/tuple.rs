//! Tuples, as bytes that sort the way that the tuples do.

use howdah_formats::DataType;

use super::plain::misfit;
use crate::{Datum, Field, Result};

const END: u8 = 0;
const ESCAPE: u8 = 1;

/// Appends a part of any length: its bytes with the two lowest escaped, and then [`END`].
///
/// If any were escaped, the plain bytes follow so that a reader can still borrow them. They cannot
/// change the order, since a comparison gets that far only if they are equal.
#[inline]
pub(super) fn put_delimited(payload: &[u8], out: &mut Vec<u8>) {
    if payload.iter().all(|&byte| byte > ESCAPE) {
        out.extend_from_slice(payload);
        return out.push(END);
    }
    for &byte in payload {
        if byte > ESCAPE { out.push(byte) } else { out.extend([ESCAPE, byte + 2]) }
    }
    out.push(END);
    out.extend_from_slice(payload);
}

/// Takes what [`put_delimited`] wrote off the front of `bytes`, and returns the payload.
#[inline]
pub(super) fn take_delimited<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8]> {
    let len = bytes.iter().position(|&byte| byte == END).ok_or_else(|| misfit("tuple"))?;
    let escaped = &bytes[..len];
    *bytes = &bytes[len + 1..];
    match escaped.iter().filter(|&&byte| byte == ESCAPE).count() {
        0 => Ok(escaped),
        escapes => bytes.split_off(..len - escapes).ok_or_else(|| misfit("tuple")),
    }
}

macro_rules! tuple {
    ($($part:ident $index:tt),*) => {
        impl<$($part: Datum),*> Datum for ($($part,)*) {
            type Field = ($($part::Field,)*);

            #[inline]
            fn encode<R>(&self, scratch: &mut Vec<u8>, take: impl FnOnce(&[u8]) -> R) -> R {
                scratch.clear();
                self.encode_part(scratch);
                take(scratch)
            }

            #[inline]
            fn into_field(self) -> Self::Field {
                ($(self.$index.into_field(),)*)
            }

            #[inline]
            fn encode_part(&self, out: &mut Vec<u8>) {
                $(self.$index.encode_part(out);)*
            }

            fn render(&self, out: &mut Vec<u8>) {
                $(
                    self.$index.render(out);
                    out.push(b'\t');
                )*
                out.pop();
            }
        }

        impl<$($part: Field),*> Field for ($($part,)*) {
            type Ref<'a> = ($($part::Ref<'a>,)*);

            const FOLDS: bool = $($part::FOLDS)&&*;
            const RENDERS: bool = true;

            fn data_type() -> DataType {
                DataType::Bytes
            }

            #[inline]
            fn decode(mut payload: &[u8]) -> Result<Self::Ref<'_>> {
                let tuple = Self::decode_part(&mut payload)?;
                if payload.is_empty() { Ok(tuple) } else { Err(misfit("tuple of these types")) }
            }

            #[inline]
            fn decode_part<'a>(bytes: &mut &'a [u8]) -> Result<Self::Ref<'a>> {
                Ok(($($part::decode_part(bytes)?,)*))
            }

            #[inline]
            fn fold(&self, next: &Self) -> Option<Self> {
                Some(($(self.$index.fold(&next.$index)?,)*))
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
