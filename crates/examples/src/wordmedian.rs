//! Finds the median length of the words, from a histogram of their lengths.

use howdah_api::{Job, Pipeline, Result, Runner, Source, Sum, Words};
use serde::{Deserialize, Serialize};

use crate::wordmean::{length, read_totals};
use crate::{Example, args};

pub const EXAMPLE: Example = Example {
    name: "wordmedian",
    summary: "Finds the median length of the words.",
    arguments: "<in> <out>",
    usage_code: 0,
    jobs: |jobs| jobs.with::<WordMedian>(),
    main,
};

#[derive(Serialize, Deserialize)]
struct WordMedian;

impl Job for WordMedian {
    const NAME: &str = "word median";

    fn pipeline(&self) -> Result<Pipeline> {
        Ok(Words.map(|word, out| out.emit(i32::try_from(length(word))?, Sum(1))).fold())
    }
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    let &[input, output] = args else { return Err(args::wrong_count()) };
    runner.job(&WordMedian).input(input).output(output).run()?;
    let mut histogram = Vec::new();
    for (length, words) in read_totals(runner, output)? {
        histogram.push((length.parse::<u32>()?, words));
    }
    histogram.sort_unstable();
    let words: i64 = histogram.iter().map(|(_, words)| words).sum();
    let length_at = |mut rank: i64| {
        histogram.iter().find_map(|&(length, words)| {
            rank -= words;
            (rank < 0).then_some(f64::from(length))
        })
    };
    match length_at((words - 1) / 2).zip(length_at(words / 2)) {
        Some((low, high)) => args::say(format_args!("The median is: {}", low.midpoint(high))),
        None => args::say("There are no words, so there is no median."),
    }
}
