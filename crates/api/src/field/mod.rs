//! The types of keys and values.
//!
//! Each is stored as the *payload* of one of Hadoop's types, so that it is sorted, partitioned and
//! printed as in Hadoop. Inside a tuple it is stored as a *part*: bytes that mark their own end,
//! and that compare the way that the values do.

mod fold;
mod plain;
mod tuple;

use howdah_formats::DataType;

pub use self::fold::{Max, Min, Sum};
pub use self::plain::Bytes;
use crate::Result;

/// The type of a job's keys or values.
///
/// | type | emitted from | read as | in Hadoop |
/// | --- | --- | --- | --- |
/// | `String` | `&str`, `String` | `&str` | `Text` |
/// | `Vec<u8>` | `&[u8]`, `Vec<u8>` | `&[u8]` | `Text`, which need not be UTF-8 |
/// | [`Bytes`] | `Bytes(&[u8])` | `Bytes<&[u8]>` | `BytesWritable` |
/// | `i32`, `i64`, `f64`, `bool` | itself | itself | `IntWritable` and so on |
/// | `()` | itself | itself | `NullWritable` |
/// | [`Sum`], [`Min`], [`Max`] | itself | itself | the number in it |
/// | a tuple of two to four | a tuple | a tuple | `BytesWritable`; as text, parts with tabs between |
///
/// Tuples sort by their first part, then by their second, and so on.
///
/// ```
/// # use howdah_api::*;
/// /// A set of small numbers, which folds by union.
/// #[derive(Default)]
/// struct Bits(i64);
///
/// impl Field for Bits {
///     type Ref<'a> = Bits;
///     const FOLDS: bool = true;
///
///     fn data_type() -> DataType { DataType::Long }
///     fn decode(payload: &[u8]) -> Result<Bits> { i64::decode(payload).map(Bits) }
///     fn fold(&self, next: &Bits) -> Option<Bits> { Some(Bits(self.0 | next.0)) }
/// }
///
/// impl Datum for Bits {
///     type Field = Bits;
///
///     fn encode<R>(&self, scratch: &mut Vec<u8>, take: impl FnOnce(&[u8]) -> R) -> R {
///         self.0.encode(scratch, take)
///     }
///     fn into_field(self) -> Bits { self }
/// }
///
/// let trial = Trial::of(|| {
///     Words.map(|word, out| out.emit(word.len() as i32, Bits(1 << (word[0] - b'a')))).fold()
/// });
/// let output = trial.text("a c ab a").run()?;
/// assert_eq!(output.text, "1\t5\n2\t1\n");
/// # Ok::<_, Error>(())
/// ```
#[diagnostic::on_unimplemented(note = "use String, Vec<u8>, i32, i64, f64, bool, () or a tuple")]
pub trait Field: Datum<Field = Self> + Default + 'static {
    /// The same, borrowed from a buffer.
    type Ref<'a>: Datum<Field = Self>;

    /// Whether [`fold`](Self::fold) is defined.
    const FOLDS: bool = false;

    /// Whether text output shows it with [`Datum::render`], and not as its Hadoop type.
    const RENDERS: bool = false;

    /// The Hadoop type whose payload it is stored as.
    fn data_type() -> DataType;

    /// Reads what [`Datum::encode`] gave.
    fn decode(payload: &[u8]) -> Result<Self::Ref<'_>>;

    /// Takes what [`Datum::encode_part`] wrote off the front of `bytes`.
    #[inline]
    fn decode_part<'a>(bytes: &mut &'a [u8]) -> Result<Self::Ref<'a>> {
        Self::decode(tuple::take_delimited(bytes)?)
    }

    /// One value that stands for this and the `next`, or `None` if that overflows.
    ///
    /// It must be *exact*: however the values of a key are grouped, the total must be the same.
    /// That holds for a sum of integers, but not for one of floating-point numbers.
    fn fold(&self, next: &Self) -> Option<Self> {
        let _ = next;
        None
    }
}

/// What can be emitted as a [`Field`]: the type itself, or a borrowed form of it.
///
/// ```
/// # use howdah_api::*;
/// let mut text = Vec::new();
/// ("oslo", -3).render(&mut text);
/// assert_eq!(text, b"oslo\t-3");
/// assert_eq!("oslo".into_field(), String::from("oslo"));
/// # Ok::<_, Error>(())
/// ```
#[diagnostic::on_unimplemented(note = "emit &str, &[u8], i32, i64, f64, bool, () or a tuple")]
pub trait Datum {
    /// The type that it is emitted as.
    type Field: Field;

    /// Calls `take` with the payload, which may be built in `scratch`.
    fn encode<R>(&self, scratch: &mut Vec<u8>, take: impl FnOnce(&[u8]) -> R) -> R;

    /// The owned value.
    fn into_field(self) -> Self::Field;

    /// Appends it as a part of a tuple. Unless overridden, parts sort by the bytes of the payload.
    #[inline]
    fn encode_part(&self, out: &mut Vec<u8>) {
        self.encode(&mut Vec::new(), |payload| tuple::put_delimited(payload, out));
    }

    /// Appends it as text.
    fn render(&self, out: &mut Vec<u8>) {
        self.encode(&mut Vec::new(), |payload| Self::Field::data_type().render(payload, out));
    }
}
