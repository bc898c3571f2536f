//! `hadoop jar hadoop-mapreduce-examples.jar NAME ARGUMENT…`.

use std::io::{self, Write};

use howdah_examples::{Example, Usage};
use howdah_settings::Settings;

use crate::Result;
use crate::generic::GenericOptions;
use crate::submit::submit;

/// How Hadoop's driver ends when it finds no program, or the program throws.
const THROWN: u8 = 255;

pub(crate) fn run(mut settings: Settings, args: &[String]) -> Result<u8> {
    let Some(example) = args.first().and_then(|name| Example::named(name)) else {
        let problem = match args.first() {
            Some(name) => format!("Unknown program '{name}' chosen."),
            None => "An example program must be given as the first argument.".to_owned(),
        };
        write!(
            io::stdout(),
            "{problem}\nValid program names are:\n{}",
            howdah_examples::listing()
        )?;
        return Ok(THROWN);
    };
    let args = GenericOptions::apply_leading(&mut settings, &args[1..])?;
    let args: Vec<_> = args.iter().map(String::as_str).collect();
    let runner = howdah_examples::jobs().start();
    let runner = runner.with_settings(settings).with_hadoop_paths().with_engine(submit);
    let Err(error) = (example.main)(&runner, &args) else { return Ok(0) };
    if let Some(problem) = error.downcast_ref::<Usage>() {
        writeln!(io::stderr(), "{}", example.usage(problem))?;
        return Ok(problem.code.unwrap_or(example.usage_code));
    }
    if let Some(howdah_engine::Error::Failed(_)) = error.downcast_ref() {
        // The job's log ends with the cause.
        return Ok(1);
    }
    writeln!(io::stderr(), "ERROR: {error}")?;
    Ok(THROWN)
}
