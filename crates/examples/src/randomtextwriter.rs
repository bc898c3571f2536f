//! Writes records of random words, as input for `wordcount` or `sort`.

use std::collections::BTreeSet;

use fastrand::Rng;
use howdah_api::{Format, Job, Pipeline, Result, Runner, Source, Tasks};
use serde::{Deserialize, Serialize};

use crate::random::Plan;
use crate::{Example, args};

pub const EXAMPLE: Example = Example {
    name: "randomtextwriter",
    summary: "Writes records of random words, 10 GB of them by default.",
    arguments: "[-outFormat <output format class>] <output>",
    usage_code: 2,
    jobs: |jobs| jobs.with::<RandomTextWriter>(),
    main,
};

const COUNTERS: &str = "org.apache.hadoop.examples.RandomTextWriter$Counters";

#[derive(Serialize, Deserialize)]
struct RandomTextWriter(Plan);

impl Job for RandomTextWriter {
    const NAME: &str = "random-text-writer";

    fn pipeline(&self) -> Result<Pipeline> {
        let (plan, words) = (self.0.clone(), vocabulary());
        let records = Tasks(plan.maps).map(move |_, out| {
            let (mut key, mut value) = (String::new(), String::new());
            plan.spend(out.task(), COUNTERS, |random, key_words, value_words| {
                for (text, count) in [(&mut key, key_words), (&mut value, value_words)] {
                    text.clear();
                    text.extend((0..count).map(|_| words[random.usize(..words.len())].as_str()));
                }
                out.emit(&key, &value)?;
                Ok(key.len() + value.len())
            })
        });
        Ok(records.unsorted())
    }
}

/// A thousand made-up words of four to fifteen letters, each with a space after it.
fn vocabulary() -> Vec<String> {
    let letters = ["bcdfghklmnprstvz", "aeiou"].map(str::as_bytes);
    let (mut random, mut words) = (Rng::with_seed(0), BTreeSet::new());
    while words.len() < 1000 {
        let kinds = letters.iter().cycle().take(random.usize(4..16));
        let word = kinds.map(|kind| char::from(kind[random.usize(..kind.len())]));
        words.insert(word.chain([' ']).collect());
    }
    words.into_iter().collect()
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    let (output, format) = match *args {
        ["-outFormat"] => return Err(args::wrong_count()),
        [output] => (output, Format::SequenceFile),
        ["-outFormat", class, output] | [output, "-outFormat", class] => {
            (output, Format::Class(class.to_owned()))
        }
        _ => return Err(args::wrong_count()),
    };
    let lengths = [("wordskey", 5, 10), ("wordsvalue", 10, 100)];
    let plan = Plan::new(runner.settings(), "mapreduce.randomtextwriter", lengths)?;
    let job = RandomTextWriter(plan);
    job.0.report(runner.job(&job).output(output).output_format(format))
}
