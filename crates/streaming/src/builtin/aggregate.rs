//! `-reducer aggregate`: each key reads `FUNCTION:name`, and says how to fold its values.
//!
//! As a combiner it keeps the key and emits values that fold to the same result again.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::io::Write;
use std::str::FromStr;

use bstr::ByteSlice;
use howdah_engine::{Context, Emitter, Failure, Reducer, Result, Sorted};
use howdah_formats::java_double;

use super::excerpt;

pub(super) struct Aggregate {
    pub is_combiner: bool,
}

impl Reducer for Aggregate {
    fn reduce(&self, _: &Context, input: &mut Sorted, output: &mut Emitter) -> Result<()> {
        let (mut key, mut text) = (Vec::new(), Vec::new());
        while let Some(first) = input.next_entry()? {
            first.key.clone_into(&mut key);
            let fail = |why| Failure::permanent(format!("aggregate: key {}: {why}", excerpt(&key)));
            let (mut fold, name) = Fold::for_key(&key).map_err(fail)?;
            fold.add(first.value, first.count).map_err(fail)?;
            while let Some(entry) = input.next_in_group()? {
                fold.add(entry.value, entry.count).map_err(fail)?;
            }
            if self.is_combiner {
                fold.partials(&mut text, |value| output.emit(&key, value))?;
            } else {
                fold.check_range().map_err(fail)?;
                output.emit(name, fold.report(&mut text))?;
            }
        }
        Ok(())
    }
}

/// The values of one key so far.
#[derive(Clone)]
enum Fold {
    /// Wider than a result may be, so that only the true total can overflow, however it is grouped.
    LongSum(i128),
    LongMax(i64),
    LongMin(i64),
    DoubleSum(f64),
    /// The value that compares this way to all others.
    Extreme(Ordering, Option<Vec<u8>>),
    Distinct(BTreeMap<Vec<u8>, i64>),
    Histogram(BTreeMap<Vec<u8>, i64>),
}

static FUNCTIONS: [(&str, Fold); 8] = [
    ("LongValueSum", Fold::LongSum(0)),
    ("LongValueMax", Fold::LongMax(i64::MIN)),
    ("LongValueMin", Fold::LongMin(i64::MAX)),
    ("DoubleValueSum", Fold::DoubleSum(0.0)),
    ("StringValueMax", Fold::Extreme(Ordering::Greater, None)),
    ("StringValueMin", Fold::Extreme(Ordering::Less, None)),
    ("UniqValueCount", Fold::Distinct(BTreeMap::new())),
    ("ValueHistogram", Fold::Histogram(BTreeMap::new())),
];

const OVERFLOW: &str = "the sum overflows a 64-bit integer";

impl Fold {
    /// The empty fold that `key` asks for, and the rest of the key.
    fn for_key(key: &[u8]) -> Result<(Fold, &[u8]), String> {
        let found = key.split_once_str(":").and_then(|(function, name)| {
            let known =
                FUNCTIONS.iter().find(|known| known.0.as_bytes().eq_ignore_ascii_case(function));
            Some((known?.1.clone(), name))
        });
        found.ok_or_else(|| {
            let names = FUNCTIONS.each_ref().map(|known| known.0).join(", ");
            format!("it must start with a function and a colon; the functions are {names}")
        })
    }

    fn add(&mut self, value: &[u8], times: u64) -> Result<(), String> {
        match self {
            Self::LongSum(sum) => {
                let added = whole::<i128>(value)?.checked_mul(times.into());
                *sum = added.and_then(|added| sum.checked_add(added)).ok_or(OVERFLOW)?;
            }
            Self::LongMax(max) => *max = whole::<i64>(value)?.max(*max),
            Self::LongMin(min) => *min = whole::<i64>(value)?.min(*min),
            Self::DoubleSum(sum) => {
                // Rounding makes repeated addition differ from one multiplication.
                let number = decimal(value)?;
                (0..times).for_each(|_| *sum += number);
            }
            Self::Extreme(wanted, best) => {
                if best.as_ref().is_none_or(|best| java_order(value, best) == *wanted) {
                    *best = Some(value.to_vec());
                }
            }
            Self::Distinct(counts) => tally(counts, value, 0)?,
            Self::Histogram(counts) => {
                let (value, weight) = value.rsplit_once_str("\t").unwrap_or((value, b"1"));
                let added = whole::<i64>(weight)?.checked_mul(times as i64).ok_or(OVERFLOW)?;
                tally(counts, value, added)?;
            }
        }
        Ok(())
    }

    /// Emits values that stand for all that were added.
    fn partials(
        &self,
        text: &mut Vec<u8>,
        mut emit: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Distinct(counts) => counts.keys().try_for_each(|value| emit(value)),
            Self::Histogram(counts) => counts.iter().try_for_each(|(value, count)| {
                value.clone_into(text);
                let _ = write!(text, "\t{count}");
                emit(text)
            }),
            _ => emit(self.report(text)),
        }
    }

    fn check_range(&self) -> Result<(), String> {
        match self {
            Self::LongSum(sum) if i64::try_from(*sum).is_err() => Err(OVERFLOW.to_owned()),
            _ => Ok(()),
        }
    }

    /// The result, written into `text`.
    fn report<'a>(&self, text: &'a mut Vec<u8>) -> &'a [u8] {
        text.clear();
        // Writing to a vector cannot fail.
        let _ = match self {
            Self::LongSum(sum) => write!(text, "{sum}"),
            Self::LongMax(number) | Self::LongMin(number) => write!(text, "{number}"),
            Self::DoubleSum(sum) => text.write_all(java_double(*sum).as_bytes()),
            Self::Extreme(_, best) => text.write_all(best.as_deref().unwrap_or_default()),
            Self::Distinct(counts) => write!(text, "{}", counts.len()),
            Self::Histogram(counts) => text.write_all(statistics(counts).as_bytes()),
        };
        text
    }
}

fn tally(counts: &mut BTreeMap<Vec<u8>, i64>, value: &[u8], added: i64) -> Result<(), String> {
    match counts.get_mut(value) {
        Some(count) => *count = count.checked_add(added).ok_or(OVERFLOW)?,
        None => drop(counts.insert(value.to_vec(), added)),
    }
    Ok(())
}

/// How many counts there are, then their minimum, median, maximum, mean and standard deviation.
fn statistics(counts: &BTreeMap<Vec<u8>, i64>) -> String {
    let mut counts: Vec<i64> = counts.values().copied().collect();
    counts.sort_unstable();
    let len = counts.len();
    let mean = counts.iter().copied().map(i128::from).sum::<i128>() as f64 / len as f64;
    let squares: f64 = counts.iter().map(|&count| (count as f64 - mean).powi(2)).sum();
    let [min, median, max] = [0, len / 2, len - 1].map(|index| counts[index]);
    let [mean, deviation] = [mean, (squares / len as f64).sqrt()].map(java_double);
    format!("{len}\t{min}\t{median}\t{max}\t{mean}\t{deviation}")
}

fn whole<T: FromStr>(value: &[u8]) -> Result<T, String> {
    let number = value.to_str().ok().and_then(|text| text.parse().ok());
    number.ok_or_else(|| format!("the value {} is no whole number of 64 bits", excerpt(value)))
}

/// Java allows blanks around a decimal number, and a letter for its type after it.
fn decimal(value: &[u8]) -> Result<f64, String> {
    let number = value.trim_ascii().to_str().ok().and_then(|text| {
        text.parse().ok().or_else(|| text.strip_suffix(['d', 'D', 'f', 'F'])?.parse().ok())
    });
    number.ok_or_else(|| format!("the value {} is no number", excerpt(value)))
}

/// Java compares UTF-16, where U+E000 to U+FFFF (lead bytes EE and EF) follow all later characters.
fn java_order(one: &[u8], other: &[u8]) -> Ordering {
    let rank = |&byte: &u8| u16::from(byte) + if matches!(byte, 0xee | 0xef) { 0x100 } else { 0 };
    one.iter().map(rank).cmp(other.iter().map(rank))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fold(key: &str, values: &[&str]) -> String {
        let (mut fold, _) = Fold::for_key(key.as_bytes()).unwrap();
        values.iter().for_each(|value| fold.add(value.as_bytes(), 1).unwrap());
        fold.check_range().unwrap();
        fold.report(&mut Vec::new()).to_str().unwrap().to_owned()
    }

    #[test]
    fn a_sum_may_pass_the_limit_on_its_way() {
        assert_eq!(
            fold("LongValueSum:a", &["9223372036854775807", "5", "-6"]),
            "9223372036854775806"
        );
    }

    #[test]
    fn strings_and_decimals_read_as_in_java() {
        assert_eq!(fold("StringValueMax:a", &["😀", "Ｚ", "z"]), "Ｚ");
        assert_eq!(fold("DoubleValueSum:a", &[" 1.5 ", "2f", "1e1D"]), "13.5");
    }
}
