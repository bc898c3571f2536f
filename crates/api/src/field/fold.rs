//! Values that say how they are folded together.
//!
//! The fold belongs to the value's type, so that it is compiled into the map-side hash table.

use howdah_formats::DataType;

use crate::{Datum, Field, Result};

/// A number that [folds](crate::Mapped::fold) by adding up. A total that overflows fails the job.
///
/// ```
/// # use howdah_api::*;
/// let trial = Trial::of(|| {
///     Words.map(|word, out| out.emit((), Sum(word.len() as i64))).fold()
/// });
/// let output = trial.text("an apple").run()?;
/// assert_eq!(output.text, "7\n");
/// # Ok::<_, Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sum(pub i64);

/// A number that [folds](crate::Mapped::fold) to the least.
///
/// ```
/// # use howdah_api::*;
/// let trial = Trial::of(|| {
///     Words.map(|word, out| out.emit((), Min(word.len() as i64))).fold()
/// });
/// let output = trial.text("an apple").run()?;
/// assert_eq!(output.text, "2\n");
/// # Ok::<_, Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Min(pub i64);

/// A number that [folds](crate::Mapped::fold) to the greatest.
///
/// ```
/// # use howdah_api::*;
/// let trial = Trial::of(|| {
///     Words.map(|word, out| out.emit((), Max(word.len() as i64))).fold()
/// });
/// let output = trial.text("an apple").run()?;
/// assert_eq!(output.text, "5\n");
/// # Ok::<_, Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Max(pub i64);

macro_rules! folding {
    ($name:ident, $fold:expr) => {
        impl Datum for $name {
            type Field = $name;

            #[inline(always)]
            fn encode<R>(&self, scratch: &mut Vec<u8>, take: impl FnOnce(&[u8]) -> R) -> R {
                self.0.encode(scratch, take)
            }

            #[inline(always)]
            fn into_field(self) -> $name {
                self
            }

            #[inline]
            fn encode_part(&self, out: &mut Vec<u8>) {
                self.0.encode_part(out);
            }
        }

        impl Field for $name {
            type Ref<'a> = $name;

            const FOLDS: bool = true;

            fn data_type() -> DataType {
                i64::data_type()
            }

            #[inline(always)]
            fn decode(payload: &[u8]) -> Result<$name> {
                i64::decode(payload).map($name)
            }

            #[inline]
            fn decode_part(bytes: &mut &[u8]) -> Result<$name> {
                i64::decode_part(bytes).map($name)
            }

            #[inline(always)]
            fn fold(&self, next: &$name) -> Option<$name> {
                $fold(self.0, next.0).map($name)
            }
        }
    };
}

folding!(Sum, i64::checked_add);
folding!(Min, |one: i64, other| Some(one.min(other)));
folding!(Max, |one: i64, other| Some(one.max(other)));
