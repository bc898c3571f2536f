//! Sorts records of any of Hadoop's types, with no mapper or reducer of its own.

use howdah_api::{DataType, Format, Job, Pipeline, Result, Run, Runner, Schema, split_paths};
use serde::{Deserialize, Serialize};

use crate::{Example, args};

pub const EXAMPLE: Example = Example {
    name: "sort",
    summary: "Sorts records, such as those that randomwriter wrote.",
    arguments: "[-r <reduces>] [-inFormat <class>] [-outFormat <class>] [-outKey <class>] \
                [-outValue <class>] [-totalOrder <pcnt> <num samples> <max splits>] <input> <output>",
    usage_code: 2,
    jobs: |jobs| jobs.with::<Sort>(),
    main,
};

#[derive(Serialize, Deserialize)]
struct Sort {
    schema: Schema,
    total_order: bool,
}

impl Job for Sort {
    const NAME: &str = "sorter";

    fn pipeline(&self) -> Result<Pipeline> {
        let sort = Pipeline::sort(self.schema.clone());
        Ok(if self.total_order { sort.total_order() } else { sort })
    }
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    let mut options = Options::new(args);
    let schema = options.schema(DataType::Bytes)?;
    // Howdah's sampler needs no tuning, so the three numbers are only checked.
    let sampling = options.take::<3>("-totalOrder")?;
    for number in sampling.into_iter().flatten() {
        args::number::<f64>("-totalOrder", number).map_err(args::wrong)?;
    }
    let job = Sort { schema, total_order: sampling.is_some() };
    let run = options.files(runner)?.apply(runner.job(&job));
    let [inputs, output] = options.rest[..] else { return Err(args::wrong_count()) };
    run.inputs(split_paths(inputs)).output(output).run()?;
    Ok(())
}

/// The arguments of `sort` and `join`, whose options may stand anywhere.
pub struct Options<'a> {
    /// What has not been taken yet.
    pub rest: Vec<&'a str>,
}

impl<'a> Options<'a> {
    pub fn new(args: &[&'a str]) -> Self {
        Options { rest: args.to_vec() }
    }

    /// Takes an option with its `N` values. If it is repeated, the last one counts.
    pub fn take<const N: usize>(&mut self, name: &str) -> Result<Option<[&'a str; N]>> {
        let mut taken = None;
        while let Some(at) = self.rest.iter().position(|word| *word == name) {
            let missing = || args::wrong(format_args!("Required parameter missing from {name}"));
            taken = Some(*self.rest[at + 1..].first_chunk().ok_or_else(missing)?);
            self.rest.drain(at..=at + N);
        }
        Ok(taken)
    }

    /// Takes the types of the output. Unless they are given, they are bytes and `value`.
    pub fn schema(&mut self, value: DataType) -> Result<Schema> {
        let named = |[class]: [&str; 1]| DataType::from_class(class);
        let key = self.take("-outKey")?.map_or(DataType::Bytes, named);
        if let DataType::Other(class) = key {
            return Err(args::wrong(format_args!(
                "The order of {class} is not built into Howdah."
            )));
        }
        Ok(Schema { key, value: self.take("-outValue")?.map_or(value, named) })
    }

    /// Takes the formats and the number of reducers.
    pub fn files(&mut self, runner: &Runner) -> Result<Files> {
        let format = |given: Option<[&str; 1]>| {
            given.map_or(Format::SequenceFile, |[class]| Format::Class(class.to_owned()))
        };
        let reducers = match self.take("-r")? {
            Some([count]) => args::number("-r", count).map_err(args::wrong)?,
            None => runner.settings().parse("mapreduce.job.reduces")?.unwrap_or(1),
        };
        let (input, output) = (format(self.take("-inFormat")?), format(self.take("-outFormat")?));
        Ok(Files { input, output, reducers })
    }
}

/// What a job reads and writes.
pub struct Files {
    pub input: Format,
    pub output: Format,
    pub reducers: u32,
}

impl Files {
    pub fn apply(self, run: Run) -> Run {
        run.input_format(self.input).output_format(self.output).reducers(self.reducers)
    }
}
