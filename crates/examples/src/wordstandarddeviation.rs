//! Finds the standard deviation of the words' lengths, from three totals.

use howdah_api::{Job, Pipeline, Result, Runner, Source, Sum, Words, java_double};
use serde::{Deserialize, Serialize};

use crate::wordmean::{length, read_totals};
use crate::{Example, args};

pub const EXAMPLE: Example = Example {
    name: "wordstandarddeviation",
    summary: "Finds the standard deviation of the words' lengths.",
    arguments: "<in> <out>",
    usage_code: 0,
    jobs: |jobs| jobs.with::<WordDeviation>(),
    main,
};

#[derive(Serialize, Deserialize)]
struct WordDeviation;

impl Job for WordDeviation {
    const NAME: &str = "word stddev";

    fn pipeline(&self) -> Result<Pipeline> {
        let terms = Words.map(|word, out| {
            let length = length(word);
            out.emit("length", Sum(length))?;
            out.emit("square", Sum(length * length))?;
            out.emit("count", Sum(1))
        });
        Ok(terms.fold())
    }
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    let &[input, output] = args else { return Err(args::wrong_count()) };
    runner.job(&WordDeviation).input(input).output(output).run()?;
    let totals = read_totals(runner, output)?;
    let [count, length, square] =
        ["count", "length", "square"].map(|key| *totals.get(key).unwrap_or(&0) as f64);
    let deviation = (square / count - (length / count).powi(2)).sqrt();
    args::say(format_args!("The standard deviation is: {}", java_double(deviation)))
}
