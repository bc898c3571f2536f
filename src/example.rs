//! `howdah example`: the bundled programs, on local paths.

use std::io::Write;

use anyhow::anyhow;
use clap::builder::{PossibleValue, PossibleValuesParser};
use howdah_engine::{Catalog, Cause, Job, Summary};
use howdah_examples::{EXAMPLES, Usage};
use howdah_storage::console;

use crate::run::INTERRUPTED;
use crate::run::report::Report;
use crate::steering::Steering;

/// Run one of the bundled programs, which are Hadoop's examples
///
/// A program that is given no arguments shows the ones that it takes.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  howdah example wordcount books/ counts")]
pub struct Example {
    /// The program
    #[arg(value_parser = names())]
    name: String,
    #[command(flatten)]
    steering: Steering,
    /// Its arguments, as in Hadoop
    #[arg(value_name = "ARG", allow_hyphen_values = true)]
    args: Vec<String>,
}

fn names() -> PossibleValuesParser {
    EXAMPLES
        .iter()
        .map(|example| PossibleValue::new(example.name).help(example.summary))
        .collect::<Vec<_>>()
        .into()
}

impl Example {
    pub fn execute(self) -> anyhow::Result<u8> {
        let example = howdah_examples::Example::named(&self.name)
            .ok_or_else(|| anyhow!("there is no example called {}", self.name))?;
        let settings = self.steering.settings()?;
        let runner = howdah_examples::jobs().start().with_settings(settings).with_engine(submit);
        let args: Vec<_> = self.args.iter().map(String::as_str).collect();
        let Err(error) = (example.main)(&runner, &args) else { return Ok(0) };
        if let Some(problem) = error.downcast_ref::<Usage>() {
            writeln!(console::stderr(), "{}", example.usage(problem))?;
            return Ok(2);
        }
        match error.downcast_ref() {
            Some(howdah_engine::Error::Failed(failure)) if *failure.cause() == Cause::Killed => {
                Ok(INTERRUPTED)
            }
            _ => Err(anyhow!("{error}")),
        }
    }
}

fn submit(job: Job, catalog: &Catalog) -> Result<Summary, howdah_engine::Error> {
    let folder = job.output.as_ref().map(|output| &output.folder);
    // What one job of a chain hands to the next is hidden, and is no result.
    let folder = folder.filter(|folder| !folder.name().starts_with('.')).map(ToString::to_string);
    let mut report = Report::default();
    let finished = report.follow(job, catalog)?;
    // The job has succeeded, whether or not the terminal is still there.
    let _ = report.summarise(&finished, folder.as_deref());
    Ok(finished.summary)
}
