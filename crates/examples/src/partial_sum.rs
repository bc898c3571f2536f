//! Stretches of a series with their sums, and the lines in which `distbbp` saves them.
//!
//! The lines are Hadoop's, so either program can finish what the other began:
//! `sigma=[n:value=1,delta=8,limit=393; e:value=999,delta=-20,limit=0]value=BITS, duration=0(0ms)`.
//! They give the divisors, the exponents, and the sum as the bits of a double.

use std::fmt::{self, Display};
use std::num::Wrapping;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::series::{Fraction, Series};

/// What stands for 1 in a [`Fraction`].
const ONE: f64 = u128::MAX as f64;

/// Some consecutive terms of a series, all with a positive exponent.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stretch {
    pub series: Series,
    pub terms: Range<i64>,
}

impl Stretch {
    /// Cuts it into `count` even pieces, or into single terms if it has fewer.
    pub fn cut(&self, count: u32) -> impl Iterator<Item = Stretch> + use<> {
        let Stretch { series, terms: Range { start, end } } = *self;
        let count = (end - start).min(count.into());
        let at =
            move |i| start + (i128::from(end - start) * i128::from(i) / i128::from(count)) as i64;
        (0..count).map(move |i| Stretch { series, terms: at(i)..at(i + 1) })
    }
}

/// A stretch that has been added up.
pub struct PartialSum {
    pub stretch: Stretch,
    pub value: Fraction,
    pub millis: i64,
}

impl PartialSum {
    /// Reads a line, if it is about terms of one of these series.
    pub fn parse(line: &str, formula: &[Series]) -> Option<PartialSum> {
        let (_, fields) = line.split_once("sigma=")?;
        let numbers =
            fields.split('=').skip(1).map(|field| field.split([',', ';', ']', '(']).next());
        let numbers: Option<Vec<i64>> = numbers.map(|number| number?.parse().ok()).collect();
        let [divisor, step, _, exponent, _, floor, bits, millis] = numbers?[..] else {
            return None;
        };
        let value =
            Some(f64::from_bits(bits as u64)).filter(|value| (0.0..=1.0).contains(value))?;
        let stretch = formula.iter().find_map(|&series| {
            let start = series.terms_above(exponent.max(0));
            let (first, end) = (series.skip(start), series.terms_above(floor.max(0)));
            let found = (first.divisor, first.divisor_step, first.exponent);
            let fits = found == (divisor, step, exponent) && start <= end;
            fits.then_some(Stretch { series, terms: start..end })
        })?;
        Some(PartialSum { stretch, value: Wrapping((value * ONE) as u128), millis })
    }
}

impl Display for PartialSum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let PartialSum { stretch: Stretch { series, terms }, value, millis } = self;
        let Series { divisor, divisor_step, exponent, exponent_step, .. } =
            series.skip(terms.start);
        let floor = series.skip(terms.end).exponent.max(0);
        let limit = divisor + (exponent - floor) / exponent_step * divisor_step;
        let bits = (value.0 as f64 / ONE).to_bits();
        write!(f, "sigma=[n:value={divisor},delta={divisor_step},limit={limit}; ")?;
        write!(f, "e:value={exponent},delta=-{exponent_step},limit={floor}]")?;
        write!(f, "value={bits}, duration={millis}({millis}ms)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_from_hadoop_is_read_for_its_own_position_alone_and_written_back_unchanged() {
        let line = "sigma=[n:value=201,delta=8,limit=393; e:value=499,delta=-20,limit=0]\
                    value=4600055292333248347, duration=0(0ms)";
        let at =
            |bits| crate::series::bellard().iter().map(|s| s.shifted(bits)).collect::<Vec<_>>();
        let sum = PartialSum::parse(line, &at(1000)).unwrap();
        assert_eq!(sum.stretch.terms, 25..50);
        assert_eq!(sum.to_string(), line);
        let exact = sum.stretch.series.sum(25..50);
        assert!(exact.0.abs_diff(sum.value.0) < 1 << 80);
        assert!(PartialSum::parse(line, &at(1020)).is_none());
        assert!(PartialSum::parse(&line[..80], &at(1000)).is_none());
    }
}
