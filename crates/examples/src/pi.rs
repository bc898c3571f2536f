//! Estimates pi from the share of points in a square that fall inside its circle.
//!
//! The points are Halton's sequence, which fills the square more evenly than chance does. The job
//! reads and writes no files: its answer comes back in a counter.

use std::num::{NonZeroU32, NonZeroU64};
use std::time::Instant;

use howdah_api::{Counter, Job, Out, Pipeline, Result, Runner, Source, Sum, Tasks};
use serde::{Deserialize, Serialize};

use crate::Example;
use crate::args::{self, say};

pub const EXAMPLE: Example = Example {
    name: "pi",
    summary: "Estimates pi by a quasi-Monte Carlo method.",
    arguments: "<nMaps> <nSamples>",
    usage_code: 2,
    jobs: |jobs| jobs.with::<Pi>(),
    main,
};

const INSIDE: Counter = Counter { group: "QuasiMonteCarlo", name: "Points inside" };
const OUTSIDE: Counter = Counter { group: "QuasiMonteCarlo", name: "Points outside" };

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Pi {
    maps: u32,
    samples: u64,
}

impl Job for Pi {
    const NAME: &str = "QuasiMonteCarlo";

    fn pipeline(&self) -> Result<Pipeline> {
        let Pi { maps, samples } = *self;
        let sampled = Tasks(maps).map(move |index, out| {
            let start = u64::from(index) * samples;
            let (mut across, mut down) = (Halton::<2>::at(start), Halton::<3>::at(start));
            let mut inside = 0;
            for sample in 0..samples {
                let (x, y) = (across.advance() - 0.5, down.advance() - 0.5);
                inside += i64::from(x * x + y * y <= 0.25);
                if sample % (1 << 20) == 0 {
                    out.task().progress(sample as f32 / samples as f32)?;
                }
            }
            out.emit(true, Sum(inside))?;
            out.emit(false, Sum(samples as i64 - inside))
        });
        let counted = sampled.fold_then(|inside, Sum(points), out: &mut Out<(), ()>| {
            let Counter { group, name } = if inside { INSIDE } else { OUTSIDE };
            out.task().count(group, name, points)
        });
        Ok(counted.reducers(1))
    }
}

/// Counts in the base `BASE`, and reads the digits backwards as a fraction.
struct Halton<const BASE: u64> {
    /// From the lowest: each digit, and what one of it adds to the fraction.
    places: [(u64, f64); 64],
    fraction: f64,
}

impl<const BASE: u64> Halton<BASE> {
    fn at(mut count: u64) -> Self {
        let mut worth = 1.0;
        let places = std::array::from_fn(|_| {
            let digit = count % BASE;
            (count, worth) = (count / BASE, worth / BASE as f64);
            (digit, worth)
        });
        Halton { places, fraction: places.iter().map(|&(digit, worth)| digit as f64 * worth).sum() }
    }

    /// The order of these additions decides the rounding, and so the last decimals of the estimate.
    fn advance(&mut self) -> f64 {
        let mut full = 1.0;
        for (digit, worth) in &mut self.places {
            self.fraction += *worth;
            *digit += 1;
            if *digit < BASE {
                break;
            }
            self.fraction -= full;
            (*digit, full) = (0, *worth);
        }
        self.fraction
    }
}

/// `dividend / divisor` to twenty decimals, with halves rounded up.
fn quotient(dividend: u128, divisor: u128) -> String {
    const HALF: u128 = 10_u128.pow(10);
    // Ten decimals at a time, as all twenty could overflow.
    let (high, rest) = (dividend * HALF / divisor, dividend * HALF % divisor);
    let scaled = high * HALF + (rest * HALF + divisor / 2) / divisor;
    format!("{}.{:020}", scaled / (HALF * HALF), scaled % (HALF * HALF))
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    let [maps, samples] = args else { return Err(args::wrong_count()) };
    let maps = args::number::<NonZeroU32>("nMaps", maps)?.get();
    let samples = args::number::<NonZeroU64>("nSamples", samples)?.get();
    let points = u128::from(maps) * u128::from(samples);
    if maps > Tasks::LIMIT || points > i64::MAX as u128 {
        let limit = Tasks::LIMIT;
        return Err(args::wrong(format_args!("The limits are {limit} maps and 2^63 points.")));
    }
    say(format_args!("Number of Maps  = {maps}\nSamples per Map = {samples}"))?;
    (0..maps).try_for_each(|map| say(format_args!("Wrote input for Map #{map}")))?;
    say("Starting Job")?;
    let started = Instant::now();
    let counters = runner.job(&Pi { maps, samples }).run()?;
    say(format_args!("Job Finished in {:.3} seconds", started.elapsed().as_secs_f64()))?;
    let estimate = quotient(4 * counters.get(INSIDE).unwrap_or(0) as u128, points);
    say(format_args!("Estimated value of Pi is {estimate}"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn quotients_round_half_up_and_do_not_overflow() {
        assert_eq!(super::quotient(8, 3), "2.66666666666666666667");
        assert_eq!(super::quotient(1, 1 << 21), "0.00000047683715820313");
        assert_eq!(super::quotient(4 << 63, 1 << 63), "4.00000000000000000000");
    }
}
