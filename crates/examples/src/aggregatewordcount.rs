//! Counts words, with the arguments and the part files of Hadoop's aggregate framework.

use howdah_api::{
    DataType, Format, Job, Pipeline, Result, Run, Runner, Source, Sum, Words, split_paths,
};
use serde::{Deserialize, Serialize};

use crate::{Example, args};

pub const EXAMPLE: Example = Example {
    name: "aggregatewordcount",
    summary: "Counts words, as Hadoop's aggregate framework does.",
    arguments: "inputDirs outDir [numOfReducer [textinputformat|seq]]",
    usage_code: 2,
    jobs: |jobs| jobs.with::<AggregateWordCount>(),
    main,
};

#[derive(Serialize, Deserialize)]
struct AggregateWordCount;

impl Job for AggregateWordCount {
    const NAME: &str = "aggregate word count";

    fn pipeline(&self) -> Result<Pipeline> {
        let words = Words.map(|word, out| out.emit(word, Sum(1)));
        Ok(words.partition(|word, reducers| partition("LongValueSum:", word, reducers)).fold())
    }
}

/// Hadoop's framework puts the name of a function before each key, and so hashes both.
pub fn partition(function: &str, key: &[u8], reducers: u32) -> u32 {
    (DataType::Text.hash_code(&[function.as_bytes(), key].concat()) & i32::MAX) as u32 % reducers
}

/// Runs a job with the framework's arguments.
pub fn run_with(run: Run, args: &[&str]) -> Result<()> {
    let [inputs, output, rest @ ..] = args else { return Err(args::wrong_count()) };
    if let Some(file) = rest.get(2) {
        return Err(args::wrong(format_args!("{file}: a specfile is not supported; use -conf")));
    }
    let reducers = rest.first().map_or(Ok(1), |text| args::number("numOfReducer", text))?;
    let is_text = rest.get(1).is_some_and(|name| name.eq_ignore_ascii_case("textinputformat"));
    let format = if is_text { Format::Text } else { Format::SequenceFile };
    run.inputs(split_paths(inputs))
        .input_format(format)
        .reducers(reducers)
        .output(*output)
        .run()?;
    Ok(())
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    run_with(runner.job(&AggregateWordCount), args)
}
