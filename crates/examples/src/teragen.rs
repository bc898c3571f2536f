//! Writes the rows that terasort sorts. They are those of the Sort Benchmark's `gensort`.

use howdah_api::{Counter, Format, Job, Out, Pipeline, Result, Runner, Source, Tasks};
use serde::{Deserialize, Serialize};

use crate::{Example, args};

pub const EXAMPLE: Example = Example {
    name: "teragen",
    summary: "Writes rows of 100 bytes for terasort.",
    arguments: "<num rows> <output dir>",
    usage_code: 2,
    jobs: |jobs| jobs.with::<TeraGen>(),
    main,
};

pub const ROW_LEN: usize = 100;
pub const KEY_LEN: usize = 10;

/// The benchmark's random numbers are a linear congruence modulo 2¹²⁸, which starts at zero.
const MULTIPLIER: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;
const INCREMENT: u128 = 0x4a69_6d47_7261_7952_4950_2020_2020_2001;

#[derive(Serialize, Deserialize)]
struct TeraGen {
    rows: u64,
    maps: u32,
}

impl Job for TeraGen {
    const NAME: &str = "TeraGen";

    fn pipeline(&self) -> Result<Pipeline> {
        let TeraGen { rows, maps } = *self;
        let start =
            move |map: u32| (u128::from(rows) * u128::from(map)).div_ceil(maps.into()) as u64;
        Ok(Tasks(maps).map(move |map, out| generate(start(map), start(map + 1), out)).unsorted())
    }
}

fn generate(start: u64, end: u64, out: &mut Out<Vec<u8>, ()>) -> Result<()> {
    let (task, checksum) = (out.task(), Checksum::default());
    let (mut random, mut total) = (random_before(start), 0_i64);
    let mut row = [b'0'; ROW_LEN];
    row[10..12].copy_from_slice(&[0x00, 0x11]);
    row[44..48].copy_from_slice(&[0x88, 0x99, 0xaa, 0xbb]);
    row[96..].copy_from_slice(&[0xcc, 0xdd, 0xee, 0xff]);
    // Rows are read back a batch later: at once, the processor would wait for its own stores.
    let mut batch = [row; 128];
    for first in (start..end).step_by(batch.len()) {
        let len = (end - first).min(batch.len() as u64) as usize;
        for (row, number) in batch[..len].iter_mut().zip(first..) {
            random = random.wrapping_mul(MULTIPLIER).wrapping_add(INCREMENT);
            fill(row, number, random.to_be_bytes());
        }
        for row in &batch[..len] {
            total = total.wrapping_add(checksum.of(row).into());
            out.emit(&row[..], ())?;
        }
        task.progress((first - start) as f32 / (end - start) as f32)?;
    }
    let Counter { group, name } = Counter::MAP_INPUT_RECORDS;
    task.count(group, name, (end - start) as i64)?;
    task.count("org.apache.hadoop.examples.terasort.TeraGen$Counters", "CHECKSUM", total)
}

/// Writes the key, the row's number in hexadecimal, and the other random digits four times each.
fn fill(row: &mut [u8; ROW_LEN], number: u64, random: [u8; 16]) {
    let digits = |byte: u8| [byte >> 4, byte & 15].map(|n| b"0123456789ABCDEF"[usize::from(n)]);
    row[..KEY_LEN].copy_from_slice(&random[..KEY_LEN]);
    row[28..44].copy_from_slice(number.to_be_bytes().map(digits).as_flattened());
    for (filler, &byte) in row[48..96].as_chunks_mut::<8>().0.iter_mut().zip(&random[KEY_LEN..]) {
        filler.copy_from_slice(digits(byte).map(|digit| [digit; 4]).as_flattened());
    }
}

/// The generator's state after `steps` numbers, found by doubling the step.
fn random_before(steps: u64) -> u128 {
    let (mut state, mut multiplier, mut increment) = (0_u128, MULTIPLIER, INCREMENT);
    for bit in 0..u64::BITS {
        if steps >> bit & 1 == 1 {
            state = state.wrapping_mul(multiplier).wrapping_add(increment);
        }
        increment = increment.wrapping_mul(multiplier.wrapping_add(1));
        multiplier = multiplier.wrapping_mul(multiplier);
    }
    state
}

/// The CRC-32 of rows. It looks up the processor's features once, and not for each row.
#[derive(Default)]
pub struct Checksum(crc32fast::Hasher);

impl Checksum {
    #[inline]
    pub fn of(&self, row: &[u8]) -> u32 {
        let mut hasher = self.0.clone();
        hasher.update(row);
        hasher.finalize()
    }
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    let &[rows, output] = args else { return Err(args::wrong_count()) };
    let maps = runner.settings().parse("mapreduce.job.maps")?.unwrap_or(2).max(1);
    let job = TeraGen { rows: row_count(rows)?, maps };
    runner.job(&job).output(output).output_format(Format::Tera).run()?;
    Ok(())
}

/// A number, which may end in `k`, `m`, `b` or `t` for a power of a thousand.
fn row_count(text: &str) -> Result<u64> {
    let mut suffixes = "kmbt".chars().zip(1..);
    let scaled = suffixes.find_map(|(suffix, power)| Some((text.strip_suffix(suffix)?, power)));
    let (digits, power) = scaled.unwrap_or((text, 0));
    let rows = args::number::<u64>("<num rows>", digits)?.checked_mul(1000_u64.pow(power));
    rows.ok_or_else(|| args::wrong(format_args!("{text} rows are too many")))
}
