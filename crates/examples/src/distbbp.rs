//! Computes bits of pi at a position so far off that it takes many jobs, by Bellard's formula.
//!
//! The formula's series are cut into named pieces, and each piece into parts, one for a task. A job
//! works on several pieces at once. The sum of each is saved in a local folder, from which a
//! later run carries on.

use std::fs;
use std::num::{NonZeroU32, Wrapping};
use std::path::Path;
use std::time::Instant;

use howdah_api::{
    Bytes, Error, Format, Job, Location, Out, Pairs, Pipeline, Result, Runner, Source, Tasks,
};
use serde::{Deserialize, Serialize};

use crate::Example;
use crate::args::{self, say};
use crate::partial_sum::{PartialSum, Stretch};
use crate::series::{self, Fraction, Series};

pub const EXAMPLE: Example = Example {
    name: "distbbp",
    summary: "Computes exact bits of pi at a far position, in many jobs that can be resumed.",
    arguments: "<b> <nThreads> <nJobs> <type> <nPart> <remoteDir> <localDir>
  <b> The number of bits to skip, i.e. compute the (b+1)th position.
  <nThreads> The number of working threads.
  <nJobs> The number of jobs per sum.
  <type> 'm' for map side job, 'r' for reduce side job, 'x' for mix type.
  <nPart> The number of parts per job.
  <remoteDir> Remote directory for submitting jobs.
  <localDir> Local directory for storing output files.",
    usage_code: 255,
    jobs: |jobs| jobs.with::<DistSum>(),
    main,
};

/// Keeps every divisor and exponent well inside an `i64`.
const MAX_BITS: i64 = 1 << 62;
/// The most pieces of one series, and the most parts in one job.
const MAX_PIECES: u32 = 100_000;

/// The bytes of a [`Fraction`], and the milliseconds that it took.
type Timed = (Bytes, i64);

/// Writes the sum of each part under the part's number.
#[derive(Serialize, Deserialize)]
struct DistSum {
    parts: Vec<Stretch>,
    in_reducers: bool,
}

impl Job for DistSum {
    const NAME: &str = "DistSum";

    fn pipeline(&self) -> Result<Pipeline> {
        let (parts, count) = (self.parts.clone(), self.parts.len() as u32);
        if !self.in_reducers {
            return Ok(Tasks(count)
                .map(move |part, out| add_up(&parts, part.into(), out))
                .unsorted());
        }
        Ok(Tasks(1)
            .map(move |_, out| (0..count).try_for_each(|part| out.emit(i64::from(part), ())))
            .partition(|part, _| part as u32)
            .reduce(move |part, _, out| add_up(&parts, part, out))
            .reducers(count))
    }
}

fn add_up(parts: &[Stretch], number: i64, out: &mut Out<i64, Timed>) -> Result<()> {
    const BATCH: i64 = 1 << 16;
    let (Stretch { series, terms }, started) = (&parts[number as usize], Instant::now());
    let mut sum = Wrapping(0);
    for start in terms.clone().step_by(BATCH as usize) {
        out.task().progress((start - terms.start) as f32 / (terms.end - terms.start) as f32)?;
        sum += series.sum(start..terms.end.min(start + BATCH));
    }
    out.emit(number, (Bytes(sum.0.to_be_bytes()), started.elapsed().as_millis() as i64))
}

/// How the pieces are run, and where their sums go.
struct Session<'a> {
    runner: &'a Runner,
    parts: u32,
    in_reducers: bool,
    remote: Location,
    local: &'a Path,
}

impl Session<'_> {
    /// The sums that earlier runs saved, in the order of their terms.
    fn saved(&self, formula: &[Series]) -> Result<Vec<PartialSum>> {
        let mut sums = Vec::new();
        fs::create_dir_all(self.local).map_err(args::about(self.local))?;
        for entry in fs::read_dir(self.local).map_err(args::about(self.local))? {
            let file = entry.map_err(args::about(self.local))?.path();
            if file.extension().is_none_or(|extension| extension != "txt") {
                continue;
            }
            let bytes = fs::read(&file).map_err(args::about(&file))?;
            for line in String::from_utf8_lossy(&bytes).lines().filter(|l| l.contains("> sigma=")) {
                let sum = PartialSum::parse(line, formula).ok_or("damaged, or for another <b>");
                sums.push(sum.map_err(args::about(&file))?);
            }
        }
        sums.sort_by_key(|sum| (sum.stretch.terms.start, sum.stretch.terms.end, sum.value));
        Ok(sums)
    }

    /// Adds up some named pieces in one job, and saves their sums.
    fn compute(&self, pieces: &[(String, Stretch)]) -> Result<Vec<PartialSum>> {
        let parts = pieces.iter().flat_map(|(_, piece)| piece.cut(self.parts)).collect();
        let job = DistSum { parts, in_reducers: self.in_reducers };
        let (storage, folder) = (self.runner.storage(), self.remote.join(&pieces[0].0));
        let run = self.runner.job(&job).output(folder.to_string()).overwrite();
        run.output_format(Format::SequenceFile).run()?;
        let mut found = std::collections::BTreeMap::new();
        let source = Pairs::<i64, Timed>::new(Format::SequenceFile);
        self.runner.read(source, &folder.to_string(), |(number, (Bytes(sum), millis))| {
            found.insert(number, (Wrapping(u128::from_be_bytes(sum.try_into()?)), millis));
            Ok(())
        })?;
        if found.len() != job.parts.len() {
            return Err(Error::new(format_args!("{folder} lacks the sums of some tasks")));
        }
        let mut found = found.into_values();
        let mut sums = Vec::new();
        for (name, piece) in pieces {
            let mut total = PartialSum { stretch: piece.clone(), value: Wrapping(0), millis: 0 };
            let mut lines = String::new();
            for (stretch, (value, millis)) in piece.cut(self.parts).zip(&mut found) {
                lines += &format!("{}\n", PartialSum { stretch, value, millis });
                (total.value, total.millis) = (total.value + value, total.millis + millis);
            }
            storage.write(&self.remote.join(&format!("{name}.txt")), lines.as_bytes())?;
            let line = format!("DistSum {name}> {total}");
            let now = jiff::ZonedDateTime::now().strftime("%Y%m%d-%H%M%S%3f");
            let file = Location::local(&self.local.join(format!("{name}-{now}.txt")));
            storage.write(&file, format!("{line}\n").as_bytes())?;
            say(line)?;
            sums.push(total);
        }
        storage.delete(&folder)?;
        Ok(sums)
    }
}

/// Drops the sums that overlap another, and names the pieces that the rest leave to do.
fn plan(formula: &[Series], sums: &mut Vec<PartialSum>, jobs: u32) -> Vec<(String, Stretch)> {
    let mut pieces = Vec::new();
    for &series in formula {
        let (mut gaps, mut next, end) = (Vec::new(), 0, series.terms_above(0));
        sums.retain(|PartialSum { stretch, .. }| {
            if stretch.series == series && stretch.terms.start >= next {
                gaps.push(std::mem::replace(&mut next, stretch.terms.end)..stretch.terms.start);
                return true;
            }
            stretch.series != series
        });
        gaps.push(next..end);
        for terms in gaps.into_iter().filter(|gap| !gap.is_empty()) {
            let share =
                ((terms.end - terms.start) as u128 * u128::from(jobs)).div_ceil(end as u128);
            for piece in (Stretch { series, terms }).cut(share as u32) {
                let Series { divisor_step, divisor, .. } = series;
                pieces.push((format!("P{divisor_step}_{divisor}.job{:03}", pieces.len()), piece));
            }
        }
    }
    pieces
}

/// Thirteen hexadecimal digits, with a space after those that are sure even from saved doubles.
fn answer(pi: Fraction, skipped: i64) -> String {
    let terms = 7 * (skipped / 10);
    let lost_bits = if terms == 0 { 2 } else { ((terms as f64).log2() / 2.0).ceil() as usize };
    let digits = format!("{:013X}", pi.0 >> (128 - 52));
    let (sure, unsure) = digits.split_at((53 - lost_bits) / 4);
    format!("{sure} {unsure} ({} hex digits)", sure.len())
}

fn with_commas(number: i64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    let &[skipped, threads, jobs, kind, parts, remote, local] = args else {
        return Err(args::wrong_count());
    };
    let skipped: i64 = args::number("b", &skipped.trim().replace(',', ""))?;
    let threads = args::number::<NonZeroU32>("nThreads", threads)?.get();
    let jobs = args::number::<NonZeroU32>("nJobs", jobs)?.get();
    let parts = args::number::<NonZeroU32>("nPart", parts)?.get();
    if !(0..=MAX_BITS).contains(&skipped) || jobs.max(parts) > MAX_PIECES {
        let limits = format!("b must be 0 to 2^62, and nJobs and nPart at most {MAX_PIECES}.");
        return Err(args::wrong(limits));
    }
    let machine = match kind {
        "m" => "MapSide",
        "r" => "ReduceSide",
        "x" => "MixMachine",
        _ => return Err(args::wrong(format_args!("type={kind} is not equal to m, r or x"))),
    };
    let unit = if skipped < 2 { "bit" } else { "bits" };
    let position = format!("\nb = {} ({unit} skipped)", with_commas(skipped));
    say(format_args!("{position}\n\nnThreads  = {threads}\nnJobs     = {jobs}"))?;
    say(format_args!("nParts    = {parts} ({machine})"))?;
    say(format_args!("remoteDir = {remote}\nlocalDir  = {local}\n"))?;

    let (remote, local) = (runner.locate(remote)?, Path::new(local));
    let session = Session { runner, parts, in_reducers: kind == "r", remote, local };
    let formula: Vec<_> = series::bellard().iter().map(|series| series.shifted(skipped)).collect();
    let mut sums = session.saved(&formula)?;
    let pieces = plan(&formula, &mut sums, jobs);
    match pieces.len() {
        0 => say("No computation")?,
        count => say(format_args!("execute {count} computation(s)"))?,
    }
    for batch in pieces.chunks(threads.min(MAX_PIECES / parts) as usize) {
        sums.extend(session.compute(batch)?);
    }
    let share = |&series: &Series| {
        let own = sums.iter().filter(|sum| sum.stretch.series == series);
        series.finish(series.terms_above(0), own.map(|sum| sum.value).sum())
    };
    say(format_args!("{position}\n{}", answer(formula.iter().map(share).sum(), skipped)))
}
