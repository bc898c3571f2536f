//! Computes exact hexadecimal digits of pi, by the formula of Bailey, Borwein and Plouffe.
//!
//! Each block of digits is found without the others. The reducer gets the blocks in order, and
//! writes them to files of its own.

use std::num::{NonZeroU32, Wrapping};
use std::time::Instant;

use howdah_api::{
    Error, Job, Location, Out, Pipeline, Reducer, Result, Runner, Source, Task, Tasks, Values,
};
use serde::{Deserialize, Serialize};

use crate::args::{self, say};
use crate::{Example, series};

pub const EXAMPLE: Example = Example {
    name: "bbp",
    summary: "Computes exact digits of pi by the Bailey-Borwein-Plouffe formula.",
    arguments: "<startDigit> <nDigits> <nMaps> <workingDir>",
    usage_code: 255,
    jobs: |jobs| jobs.with::<Bbp>(),
    main,
};

/// Half of the 32 digits that a sum has. The other half absorbs its rounding errors.
const BLOCK_DIGITS: u32 = 16;
const LAST_DIGIT: u64 = 100_000_004;

#[derive(Clone, Serialize, Deserialize)]
struct Bbp {
    /// The first digit behind the point is 1.
    start: u32,
    digits: u32,
    maps: u32,
    folder: Location,
}

impl Job for Bbp {
    const NAME: &str = "BaileyBorweinPlouffe";

    fn pipeline(&self) -> Result<Pipeline> {
        let Bbp { start, digits, maps, .. } = *self;
        let blocks = digits.div_ceil(BLOCK_DIGITS);
        // Later digits cost more, so the blocks are dealt out in turn.
        let mapped = Tasks(maps).map(move |index, out| {
            for block in (index..blocks).step_by(maps as usize) {
                let skipped = 4 * i64::from(start - 1 + block * BLOCK_DIGITS);
                let mut pi = Wrapping(0);
                for series in series::bbp() {
                    out.task().progress(block as f32 / blocks as f32)?;
                    pi += series.shifted(skipped).finish(0, Wrapping(0));
                }
                out.emit(skipped, (pi.0 >> 64) as i64)?;
            }
            Ok(())
        });
        let job = self.clone();
        let gather = move |_: Task| Ok(Gather { job: job.clone(), blocks: Vec::new() });
        Ok(mapped.reduce_with(gather).reducers(1))
    }
}

impl Bbp {
    fn hex_file(&self) -> Location {
        self.folder.join(&format!("pi_{}_{}.hex", self.start, self.digits))
    }
}

struct Gather {
    job: Bbp,
    blocks: Vec<u8>,
}

impl Reducer<i64, i64> for Gather {
    type Key = ();
    type Value = ();

    fn reduce(&mut self, _: i64, blocks: &mut Values<i64>, _: &mut Out<(), ()>) -> Result<()> {
        for block in blocks {
            self.blocks.extend(block?.to_be_bytes());
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Out<(), ()>) -> Result<()> {
        let (task, bytes) = (out.task(), &self.blocks[..self.job.digits as usize / 2]);
        task.storage().write(&self.job.hex_file(), bytes)?;
        if self.job.start == 1 {
            let hex: String = bytes.iter().map(|byte| format!("{byte:02X}")).collect();
            let text = table("Pi = 0x3.", &hex, "hexadecimal")
                + &table("Pi = 3.", &decimals(bytes, task)?, "decimal");
            task.storage().write(&self.job.folder.join("pi.txt"), text.as_bytes())?;
        }
        Ok(())
    }
}

/// As many decimals of a binary fraction as it has hexadecimal digits, sixteen at a time.
fn decimals(fraction: &[u8], task: Task) -> Result<String> {
    let mut limbs: Vec<u16> =
        fraction.as_chunks().0.iter().map(|&b| u16::from_be_bytes(b)).collect();
    let mut text = String::new();
    while text.len() < 2 * fraction.len() {
        let whole = limbs.iter_mut().rev().fold(0, |carry, limb| {
            let product = u128::from(*limb) * 10_u128.pow(16) + carry;
            *limb = product as u16;
            product >> u16::BITS
        });
        text += &format!("{whole:016}");
        task.progress(1.0)?;
    }
    text.truncate(2 * fraction.len());
    Ok(text)
}

/// Digits in groups of ten, five groups to a line.
fn table(lead: &str, digits: &str, kind: &str) -> String {
    let groups: Vec<_> = digits.as_bytes().chunks(10).map(String::from_utf8_lossy).collect();
    let lines: Vec<_> = groups.chunks(5).map(|line| line.join(" ")).collect();
    let body = lines.join(&format!("\n{}", " ".repeat(lead.len())));
    format!("\n{lead}{body}\nTotal number of {kind} digits is {}.\n", digits.len())
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    let [start, digits, maps, folder] = args else { return Err(args::wrong_count()) };
    let start = args::number::<NonZeroU32>("startDigit", start)?.get();
    let digits = args::number::<NonZeroU32>("nDigits", digits)?.get();
    let maps = args::number::<NonZeroU32>("nMaps", maps)?.get();
    if digits % 4 != 0 {
        return Err(args::wrong(format_args!("nDigits = {digits} is not a multiple of 4")));
    }
    if u64::from(start) + u64::from(digits) - 1 > LAST_DIGIT {
        return Err(args::wrong(format_args!("Past digit {LAST_DIGIT}, use distbbp.")));
    }
    say(format_args!("Working Directory = {folder}\n"))?;
    let job = Bbp { start, digits, maps, folder: runner.locate(folder)? };
    if runner.storage().exists(&job.folder)? {
        let problem = format!("Working directory {} already exists.", job.folder);
        return Err(Error::new(problem + "  Please remove it first."));
    }
    say(format_args!("Start Digit      = {start}\nNumber of Digits = {digits}"))?;
    say(format_args!("Number of Maps   = {maps}\n\nStarting Job ..."))?;
    let started = Instant::now();
    runner.job(&job).output(format!("{folder}/out")).run()?;
    say(format_args!("Duration is {:.3} seconds.", started.elapsed().as_secs_f64()))?;
    say(format_args!("Output file: {}", job.hex_file()))
}
