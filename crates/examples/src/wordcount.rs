//! Counts how often each word occurs.

use howdah_api::{Job, Pipeline, Result, Runner, Source, Sum, Words};
use serde::{Deserialize, Serialize};

use crate::{Example, args};

pub const EXAMPLE: Example = Example {
    name: "wordcount",
    summary: "Counts how often each word occurs.",
    arguments: "<in> [<in>...] <out>",
    usage_code: 2,
    jobs: |jobs| jobs.with::<WordCount>(),
    main,
};

#[derive(Serialize, Deserialize)]
pub struct WordCount;

impl Job for WordCount {
    const NAME: &str = "word count";

    fn pipeline(&self) -> Result<Pipeline> {
        Ok(Words.map(|word, out| out.emit(word, Sum(1))).fold())
    }
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    let Some((&output, inputs @ [_, ..])) = args.split_last() else {
        return Err(args::wrong_count());
    };
    runner.job(&WordCount).inputs(inputs.iter().copied()).output(output).run()?;
    Ok(())
}
