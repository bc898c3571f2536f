//! Far-off bits of pi without the bits before them, for `bbp` and `distbbp`.
//!
//! Pi is a sum of a few series whose terms have the form 2^e / n. Multiplying by 2^b brings bit
//! b + 1 to just behind the point, and the whole part can then be dropped from every term, which
//! a modular power does cheaply. Sums are kept as 128-bit fractions: they add exactly, so the
//! answer does not depend on how the terms are shared between tasks.

use std::num::Wrapping;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A number modulo 1, in units of 2^-128.
pub type Fraction = Wrapping<u128>;

/// The sum over k of 2^(exponent - k × exponent_step) / (divisor + k × divisor_step).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    /// Whether pi has it with a minus sign.
    pub negative: bool,
    /// The first divisor, which is odd.
    pub divisor: i64,
    /// The growth of the divisor, which is even.
    pub divisor_step: i64,
    /// The first exponent.
    pub exponent: i64,
    /// The fall of the exponent.
    pub exponent_step: i64,
}

/// Pi by the formula of Bailey, Borwein and Plouffe, with the even divisors reduced:
/// the sum of 16^-k × (4/(8k+1) - 1/(2(2k+1)) - 1/(8k+5) - 1/(2(4k+3))).
pub fn bbp() -> [Series; 4] {
    [(false, 1, 8, 2), (true, 1, 2, -1), (true, 5, 8, 0), (true, 3, 4, -1)].map(
        |(negative, divisor, divisor_step, exponent)| Series {
            negative,
            divisor,
            divisor_step,
            exponent,
            exponent_step: 4,
        },
    )
}

/// Pi, less a whole number, by Bellard's formula. Each of its seven series alternates in sign, so
/// it stands here as two: its even terms and its odd terms.
pub fn bellard() -> Vec<Series> {
    let halves = |&(negative, divisor, step, exponent): &(bool, i64, i64, i64)| {
        [0, 1].map(|odd| Series {
            negative: negative != (odd == 1),
            divisor: divisor + odd * step,
            divisor_step: 2 * step,
            exponent: exponent - odd * 10,
            exponent_step: 20,
        })
    };
    let fours = [(true, 1, 4, -1), (true, 3, 4, -6)];
    let tens = [
        (false, 1, 10, 2),
        (true, 3, 10, 0),
        (true, 5, 10, -4),
        (true, 7, 10, -4),
        (false, 9, 10, -6),
    ];
    let mut all: Vec<_> = fours.iter().chain(&tens).flat_map(halves).collect();
    all.sort_by_key(|series| (series.divisor_step, series.divisor));
    // This one starts with 4/1, which has no bits behind the point.
    all[4] = all[4].skip(1);
    all
}

impl Series {
    /// The series times 2^bits.
    pub fn shifted(self, bits: i64) -> Series {
        Series { exponent: self.exponent + bits, ..self }
    }

    /// The series without its first `terms` terms.
    pub fn skip(self, terms: i64) -> Series {
        Series {
            divisor: self.divisor + terms * self.divisor_step,
            exponent: self.exponent - terms * self.exponent_step,
            ..self
        }
    }

    /// How many terms have an exponent above `floor`.
    pub fn terms_above(self, floor: i64) -> i64 {
        (self.exponent - floor + self.exponent_step - 1).max(0) / self.exponent_step
    }

    /// The sum of these terms, without the sign.
    pub fn sum(self, terms: Range<i64>) -> Fraction {
        terms.map(|k| self.skip(k).first_term()).sum()
    }

    /// What the series adds to pi, given the sum of its first `terms` terms.
    pub fn finish(self, terms: i64, sum: Fraction) -> Fraction {
        let sum = sum + self.sum(terms..self.terms_above(-i64::from(u128::BITS)));
        if self.negative { -sum } else { sum }
    }

    /// The low 128 bits of 2^(exponent + 128) / divisor, rounded down. Without its remainder the
    /// division is exact, so a product with the divisor's inverse gives them.
    fn first_term(self) -> Fraction {
        let exponent = (self.exponent + i64::from(u128::BITS)) as u64;
        let inverse = inverse(self.divisor as u64);
        let power = if exponent < 128 { 1u128 << exponent } else { 0 };
        let remainder = power_of_two(exponent, self.divisor as u64, inverse.0 as u64);
        (Wrapping(power) - Wrapping(remainder.into())) * inverse
    }
}

/// The inverse of an odd number modulo 2^128. Each of Newton's steps doubles the correct bits.
fn inverse(odd: u64) -> Wrapping<u128> {
    let odd = Wrapping(odd);
    let five_bits = (odd * Wrapping(3)) ^ Wrapping(2);
    let low = (0..4).fold(five_bits, |x, _| x * (Wrapping(2) - odd * x));
    let (odd, low) = (Wrapping(u128::from(odd.0)), Wrapping(u128::from(low.0)));
    low * (Wrapping(2) - odd * low)
}

/// 2^exponent modulo an odd `modulus` under 2^63, whose `inverse` modulo 2^64 is known. It squares
/// in Montgomery's form, where x stands as x × 2^64 and no step needs a division.
fn power_of_two(exponent: u64, modulus: u64, inverse: u64) -> u64 {
    let reduce = |wide: u128| {
        let multiple = u128::from((wide as u64).wrapping_mul(inverse)) * u128::from(modulus);
        let (high, borrowed) = ((wide >> 64) as u64).overflowing_sub((multiple >> 64) as u64);
        if borrowed { high.wrapping_add(modulus) } else { high }
    };
    let mut power = modulus.wrapping_neg() % modulus;
    for bit in (0..u64::BITS - exponent.leading_zeros()).rev() {
        power = reduce((u128::from(power) * u128::from(power)) << (exponent >> bit & 1));
    }
    reduce(power.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bits_after(formula: &[Series], skipped: i64) -> u64 {
        let sum: Fraction = formula.iter().map(|s| s.shifted(skipped).finish(0, Wrapping(0))).sum();
        (sum.0 >> 64) as u64
    }

    #[test]
    fn both_formulas_give_the_first_digits_and_agree_further_on() {
        assert_eq!(bits_after(&bbp(), 0), 0x243F_6A88_85A3_08D3);
        assert_eq!(bits_after(&bbp(), 4000), 0x49F1_C09B_0753_72C9);
        for skipped in (0..200).chain([99_999]) {
            assert_eq!(bits_after(&bellard(), skipped), bits_after(&bbp(), skipped), "{skipped}");
        }
    }

    #[test]
    fn modular_powers_equal_repeated_doubling_up_to_the_largest_modulus() {
        for modulus in [1, 3, 1001, (1 << 32) + 1, (1 << 62) + 135, (1 << 63) - 1] {
            let mut expected = 1 % modulus;
            for exponent in 0..500 {
                assert_eq!(power_of_two(exponent, modulus, inverse(modulus).0 as u64), expected);
                expected = expected * 2 % modulus;
            }
        }
    }
}
