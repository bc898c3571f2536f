//! `mapred queue`. On one machine every queue exists, and is open to its one user.

use std::collections::BTreeSet;
use std::io::{self, Write};

use howdah_history::State;
use howdah_settings::{Settings, user_name};

use super::{answer, job, jobs_where};
use crate::{Error, Result};

pub(crate) const USAGE: &str = "\
Usage: queue <command> <args>
\t[-list]
\t[-info <job-queue-name> [-showJobs]]
\t[-showacls]";

pub(crate) fn run(settings: Settings, args: &[String]) -> Result<u8> {
    answer(settings, args, |out, words| {
        let mut running = jobs_where(|job| job.state() == State::Running)?;
        let in_use: BTreeSet<_> =
            running.iter().map(|job| job.queue()).chain(["default"]).collect();
        match *words {
            ["-list"] => in_use.iter().try_for_each(|name| describe(out, name))?,
            ["-info", name] if name != "-showJobs" => describe(out, name)?,
            ["-info", name, "-showJobs"] => {
                describe(out, name)?;
                running.retain(|job| job.queue() == name);
                job::list(out, &running)?;
            }
            ["-showacls"] => {
                writeln!(out, "Queue acls for user :  {}", user_name())?;
                writeln!(out, "\nQueue  Operations\n=====================")?;
                for name in in_use {
                    writeln!(out, "{name}  ADMINISTER_QUEUE,SUBMIT_APPLICATIONS")?;
                }
            }
            _ => return Err(Error::Usage(USAGE.to_owned())),
        }
        Ok(0)
    })
}

fn describe(out: &mut dyn Write, name: &str) -> io::Result<()> {
    writeln!(out, "======================\nQueue Name : {name} \nQueue State : running ")?;
    writeln!(out, "Scheduling Info : Jobs start at once ")
}
