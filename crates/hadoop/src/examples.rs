//! `hadoop jar hadoop-mapreduce-examples.jar NAME ARGUMENT…`.

use std::io::{self, Write};

use howdah_examples::{Example, Usage};
use howdah_settings::Settings;
use howdah_storage::console;

use crate::Result;
use crate::generic::GenericOptions;
use crate::submit::submit;

/// How Hadoop's driver ends when it finds no program, or the program throws.
const THROWN: u8 = 255;

/// The programs that call themselves something else in Hadoop's usage text.
const USAGE_NAMES: &[(&str, &str)] = &[
    ("bbp", "java org.apache.hadoop.examples.BaileyBorweinPlouffe"),
    ("distbbp", "java org.apache.hadoop.examples.pi.DistBbp"),
    ("pi", "org.apache.hadoop.examples.QuasiMonteCarlo"),
    ("randomwriter", "writer"),
    ("sleep", "SleepJob"),
];

/// The programs that print their usage to standard output.
const USAGE_ON_STDOUT: &[&str] = &[
    "distbbp",
    "grep",
    "join",
    "multifilewc",
    "pentomino",
    "randomtextwriter",
    "randomwriter",
    "sort",
];

pub(crate) fn run(mut settings: Settings, args: &[String]) -> Result<u8> {
    let Some(example) = args.first().and_then(|name| Example::named(name)) else {
        let problem = match args.first() {
            Some(name) => format!("Unknown program '{name}' chosen."),
            None => "An example program must be given as the first argument.".to_owned(),
        };
        write!(
            console::stdout(),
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
        print_usage(example, problem)?;
        return Ok(problem.code.unwrap_or(example.usage_code));
    }
    if let Some(howdah_engine::Error::Failed(_)) = error.downcast_ref() {
        // The job's log ends with the cause.
        return Ok(1);
    }
    writeln!(console::stderr(), "ERROR: {error}")?;
    Ok(THROWN)
}

fn print_usage(example: &Example, problem: &Usage) -> io::Result<()> {
    let renamed = USAGE_NAMES.iter().find(|(name, _)| *name == example.name);
    let name = renamed.map_or(example.name, |&(_, name)| name);
    let usage = Example { name, ..*example }.usage(problem);
    // Hadoop reports what a program throws on standard error.
    if problem.code.is_none() && USAGE_ON_STDOUT.contains(&example.name) {
        writeln!(console::stdout(), "{usage}")
    } else {
        writeln!(console::stderr(), "{usage}")
    }
}
