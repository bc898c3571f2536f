//! Groups lines of two numbers by the first, and lists the second ones of each group in order.

use howdah_api::{Error, Job, Lines, Pipeline, Result, Runner, Source, Utf8};
use serde::{Deserialize, Serialize};

use crate::{Example, args};

pub const EXAMPLE: Example = Example {
    name: "secondarysort",
    summary: "Groups pairs of numbers by the first, and sorts each group by the second.",
    arguments: "<in> <out>",
    usage_code: 2,
    jobs: |jobs| jobs.with::<SecondarySort>(),
    main,
};

const RULE: &str = "------------------------------------------------";

#[derive(Serialize, Deserialize)]
struct SecondarySort {
    separator: String,
}

impl Job for SecondarySort {
    const NAME: &str = "secondary sort";

    fn pipeline(&self) -> Result<Pipeline> {
        let pairs = Utf8(Lines).map(|line, out| {
            let mut numbers = line.split_ascii_whitespace().map(number);
            let Some(first) = numbers.next().transpose()? else { return Ok(()) };
            let second = numbers.next().transpose()?.unwrap_or(0);
            out.emit((first, second), second)
        });
        // Without `partition` a group would stay together too, but not in the part that Hadoop picks.
        let groups = pairs
            .group_by_first()
            .partition(|(first, _), reducers| first.wrapping_mul(127).unsigned_abs() % reducers);
        let separator = self.separator.clone();
        Ok(groups.reduce(move |(first, _), seconds, out| {
            out.emit(RULE, ())?;
            seconds.try_for_each(|second| out.emit(format!("{first}{separator}{}", second?), ()))
        }))
    }
}

fn number(word: &str) -> Result<i32> {
    word.parse().map_err(|_| Error::new(format_args!("{word:.40} is no whole number of 32 bits")))
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    let &[input, output] = args else { return Err(args::wrong_count()) };
    let separator = runner.settings().get("mapreduce.output.textoutputformat.separator");
    let job = SecondarySort { separator: separator.unwrap_or("\t").to_owned() };
    runner.job(&job).input(input).output(output).run()?;
    Ok(())
}
