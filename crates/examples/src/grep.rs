//! Counts the matches of a regular expression, and lists the most frequent first: a chain of two jobs.

use howdah_api::{Format, Job, Matches, Pairs, Pipeline, Result, Runner, Source, Sum, split_paths};
use serde::{Deserialize, Serialize};

use crate::{Example, args};

pub const EXAMPLE: Example = Example {
    name: "grep",
    summary: "Counts the matches of a regular expression, the most frequent first.",
    arguments: "<inDir> <outDir> <regex> [<group>]",
    usage_code: 2,
    jobs: |jobs| jobs.with::<Search>().with::<Rank>(),
    main,
};

#[derive(Serialize, Deserialize)]
struct Search {
    pattern: String,
    group: usize,
}

impl Job for Search {
    const NAME: &str = "grep-search";

    fn pipeline(&self) -> Result<Pipeline> {
        let matches = Matches::new(&self.pattern, self.group)?;
        Ok(matches.map(|found, out| out.emit(found, Sum(1))).fold())
    }
}

#[derive(Serialize, Deserialize)]
struct Rank;

impl Job for Rank {
    const NAME: &str = "grep-sort";

    fn pipeline(&self) -> Result<Pipeline> {
        let counts = Pairs::<Vec<u8>, i64>::new(Format::SequenceFile);
        let swapped = counts.map(|(found, count), out| out.emit(count, found));
        Ok(swapped.sort().descending().reducers(1))
    }
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    let [inputs, output, pattern, rest @ ..] = args else { return Err(args::wrong_count()) };
    let group = match rest {
        [] => runner.settings().parse("mapreduce.mapper.regexmapper..group")?.unwrap_or(0),
        [group] => args::number("<group>", group)?,
        _ => return Err(args::wrong_count()),
    };
    let search = Search { pattern: pattern.to_string(), group };
    runner.job(&search).inputs(split_paths(inputs)).then(&Rank).output(*output).run()?;
    Ok(())
}
