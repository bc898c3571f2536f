//! Writes SequenceFiles of random bytes, as input for `sort`.

use howdah_api::{Bytes, Format, Job, Pipeline, Result, Runner, Source, Tasks};
use serde::{Deserialize, Serialize};

use crate::random::Plan;
use crate::{Example, args};

pub const EXAMPLE: Example = Example {
    name: "randomwriter",
    summary: "Writes random binary records, 10 GB of them by default.",
    arguments: "<out-dir>",
    usage_code: 2,
    jobs: |jobs| jobs.with::<RandomWriter>(),
    main,
};

const COUNTERS: &str = "org.apache.hadoop.examples.RandomWriter$Counters";

#[derive(Serialize, Deserialize)]
struct RandomWriter(Plan);

impl Job for RandomWriter {
    const NAME: &str = "random-writer";

    fn pipeline(&self) -> Result<Pipeline> {
        let plan = self.0.clone();
        let records = Tasks(plan.maps).map(move |_, out| {
            let mut record = Vec::new();
            plan.spend(out.task(), COUNTERS, |random, key_bytes, value_bytes| {
                record.resize(key_bytes + value_bytes, 0);
                random.fill(&mut record);
                let (key, value) = record.split_at(key_bytes);
                out.emit(Bytes(key), Bytes(value))?;
                Ok(record.len())
            })
        });
        Ok(records.unsorted())
    }
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    let &[output] = args else { return Err(args::wrong_count()) };
    let lengths = [("key", 10, 1000), ("value", 0, 20_000)];
    let job = RandomWriter(Plan::new(runner.settings(), "mapreduce.randomwriter", lengths)?);
    job.0.report(runner.job(&job).output(output).output_format(Format::SequenceFile))
}
