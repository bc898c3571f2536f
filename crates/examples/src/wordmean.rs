//! Finds the mean length of the words, from two totals.

use std::collections::BTreeMap;

use howdah_api::{Format, Job, Pairs, Pipeline, Result, Runner, Source, Sum, Words, java_double};
use serde::{Deserialize, Serialize};

use crate::{Example, args};

pub const EXAMPLE: Example = Example {
    name: "wordmean",
    summary: "Finds the mean length of the words.",
    arguments: "<in> <out>",
    usage_code: 0,
    jobs: |jobs| jobs.with::<WordMean>(),
    main,
};

#[derive(Serialize, Deserialize)]
struct WordMean;

impl Job for WordMean {
    const NAME: &str = "word mean";

    fn pipeline(&self) -> Result<Pipeline> {
        let terms = Words.map(|word, out| {
            out.emit("length", Sum(length(word)))?;
            out.emit("count", Sum(1))
        });
        Ok(terms.fold())
    }
}

/// The length of a word as a Java string, which counts UTF-16 units.
pub fn length(word: &[u8]) -> i64 {
    if word.is_ascii() {
        return word.len() as i64;
    }
    String::from_utf8_lossy(word).encode_utf16().count() as i64
}

/// Reads the numbers that a job wrote as text, by key.
pub fn read_totals(runner: &Runner, folder: &str) -> Result<BTreeMap<String, i64>> {
    let mut totals = BTreeMap::new();
    runner.read(Pairs::<String, String>::new(Format::KeyValueText), folder, |(key, total)| {
        totals.insert(key.to_owned(), total.parse()?);
        Ok(())
    })?;
    Ok(totals)
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    let &[input, output] = args else { return Err(args::wrong_count()) };
    runner.job(&WordMean).input(input).output(output).run()?;
    let totals = read_totals(runner, output)?;
    let [count, length] = ["count", "length"].map(|key| *totals.get(key).unwrap_or(&0) as f64);
    args::say(format_args!("The mean is: {}", java_double(length / count)))
}
