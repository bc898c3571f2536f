//! Counts the words of many small files. Every Rust job gives a map several of them, so this is the
//! job of `wordcount`.

use howdah_api::{Result, Runner, split_paths};

use crate::wordcount::WordCount;
use crate::{Example, args};

pub const EXAMPLE: Example = Example {
    name: "multifilewc",
    summary: "Counts the words of many small files.",
    arguments: "<input_dir> <output>",
    usage_code: 2,
    jobs: |jobs| jobs.with::<WordCount>(),
    main,
};

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    let &[inputs, output, ..] = args else { return Err(args::wrong_count()) };
    runner.job(&WordCount).inputs(split_paths(inputs)).output(output).run()?;
    Ok(())
}
