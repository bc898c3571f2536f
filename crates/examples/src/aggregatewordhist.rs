//! Sums up how often words occur: the number of distinct words, and then the least, median,
//! greatest and mean of their counts, and the standard deviation. One job counts, and one sums up.

use howdah_api::{Format, Job, Lines, Pairs, Pipeline, Result, Runner, Source, Sum, java_double};
use serde::{Deserialize, Serialize};

use crate::Example;
use crate::aggregatewordcount::{partition, run_with};

pub const EXAMPLE: Example = Example {
    name: "aggregatewordhist",
    summary: "Sums up how often words occur, as Hadoop's aggregate framework does.",
    arguments: "inputDirs outDir [numOfReducer [textinputformat|seq]]",
    usage_code: 2,
    jobs: |jobs| jobs.with::<Count>().with::<SumUp>(),
    main,
};

#[derive(Serialize, Deserialize)]
struct Count;

impl Job for Count {
    const NAME: &str = "word histogram: count";

    fn pipeline(&self) -> Result<Pipeline> {
        // Hadoop's program cuts at every single blank, so the empty word counts too, unless only
        // blanks follow it.
        let words = Lines.map(|line, out| {
            let is_blank = |byte: &u8| matches!(byte, b' ' | b'\t');
            let len = line.iter().rposition(|byte| !is_blank(byte)).map_or(0, |last| last + 1);
            if len == 0 && !line.is_empty() {
                return Ok(());
            }
            line[..len].split(is_blank).try_for_each(|word| out.emit(word, Sum(1)))
        });
        Ok(words.fold())
    }
}

#[derive(Serialize, Deserialize)]
struct SumUp;

impl Job for SumUp {
    const NAME: &str = "word histogram: sum up";

    fn pipeline(&self) -> Result<Pipeline> {
        let counts = Pairs::<Vec<u8>, i64>::new(Format::SequenceFile)
            .map(|(_, count), out| out.emit("WORD_HISTOGRAM", count))
            .partition(|key, reducers| partition("ValueHistogram:", key.as_bytes(), reducers));
        Ok(counts.reduce(|key, counts, out| {
            let mut counts: Vec<i64> = counts.collect::<Result<_>>()?;
            counts.sort_unstable();
            let words = counts.len();
            let [least, median, most] = [0, words / 2, words - 1].map(|rank| counts[rank]);
            let mean = counts.iter().sum::<i64>() as f64 / words as f64;
            let squares: f64 = counts.iter().map(|&count| (count as f64 - mean).powi(2)).sum();
            let [mean, deviation] = [mean, (squares / words as f64).sqrt()].map(java_double);
            out.emit(key, format!("{words}\t{least}\t{median}\t{most}\t{mean}\t{deviation}"))
        }))
    }
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    run_with(runner.job(&Count).then(&SumUp), args)
}
