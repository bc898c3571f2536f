//! Counts words: `word-count INPUT… OUTPUT`.

use std::env;

use howdah_api::{Error, Job, Jobs, Lines, Pipeline, Result, Source, Sum, Utf8};

/// A job's fields are its parameters. This one has none.
#[derive(serde::Serialize, serde::Deserialize)]
struct WordCount;

impl Job for WordCount {
    const NAME: &str = "word count";

    fn pipeline(&self) -> Result<Pipeline> {
        let ones = Utf8(Lines).map(|line, out| {
            let line = line.to_lowercase();
            let words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
            words.filter(|word| !word.is_empty()).try_for_each(|word| out.emit(word, Sum(1)))
        });
        Ok(ones.fold())
    }
}

fn main() -> Result<()> {
    let runner = Jobs::new().with::<WordCount>().start();
    let paths: Vec<String> = env::args().skip(1).collect();
    let [inputs @ .., output] = &paths[..] else {
        return Err(Error::new("usage: word-count INPUT... OUTPUT"));
    };
    runner.job(&WordCount).inputs(inputs).output(output).run()?;
    Ok(())
}

#[test]
fn case_and_punctuation_do_not_count() -> Result<()> {
    let output = howdah_api::Trial::new(WordCount).text("To be, or not to be").run()?;
    assert_eq!(output.text, "be\t2\nnot\t1\nor\t1\nto\t2\n");
    Ok(())
}
