//! Sorts rows of 100 bytes by their first ten, into parts that follow each other in key order.

use howdah_api::{Format, Job, Pipeline, Result, Runner, Schema};
use serde::{Deserialize, Serialize};

use crate::{Example, args};

pub const EXAMPLE: Example = Example {
    name: "terasort",
    summary: "Sorts the rows that teragen wrote.",
    arguments: "[-Dproperty=value] <in> <out>",
    usage_code: 2,
    jobs: |jobs| jobs.with::<TeraSort>(),
    main,
};

#[derive(Serialize, Deserialize)]
struct TeraSort;

impl Job for TeraSort {
    const NAME: &str = "TeraSort";

    fn pipeline(&self) -> Result<Pipeline> {
        Ok(Pipeline::sort(Schema::TEXT).total_order())
    }
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    let &[input, output] = args else { return Err(args::wrong_count()) };
    let run = runner.job(&TeraSort).input(input).input_format(Format::Tera);
    run.output(output).output_format(Format::Tera).run()?;
    Ok(())
}
