//! Hadoop Streaming's command: options become settings, and settings become a job.

mod background;
mod java;
mod job;
mod options;
mod stage;
mod typed_bytes;

use std::io::{self, Write};

use howdah_engine::Error as JobError;
use howdah_settings::{Settings, is_secret};
use howdah_storage::Error as StorageError;
use howdah_storage::console;

use self::options::Options;
pub(crate) use self::options::{EXAMPLE, usage};
use crate::log::{self, Logger};
use crate::submit::submit;
use crate::{Error, Result};

const LOG: Logger = Logger("streaming.StreamJob");
const LAST_WORDS: &str = "Streaming Command Failed!";

// Hadoop Streaming's exit codes.
const FAILED: u8 = 1;
const OUTPUT_EXISTS: u8 = 4;
const NOT_LAUNCHED: u8 = 5;

pub(crate) fn run(settings: Settings, args: &[String]) -> Result<u8> {
    let result = match args.split_first().map(|(word, rest)| (word.as_str(), rest)) {
        None => print_usage().map(|()| FAILED).map_err(Error::from),
        Some(("dumptb", args)) => typed_bytes::dump(settings, args),
        Some(("loadtb", args)) => typed_bytes::load(settings, args),
        Some(("streamjob", args)) => stream(settings, args),
        Some(_) => stream(settings, args),
    };
    let code = match result {
        Ok(code) => code,
        Err(error @ Error::Stdio(_)) => return Err(error),
        Err(error) => {
            LOG.error(&error);
            if let Error::Usage(_) = error {
                log::plain("Try -help for more information");
            }
            FAILED
        }
    };
    if code != 0 {
        log::plain(LAST_WORDS);
    }
    Ok(code)
}

fn print_usage() -> io::Result<()> {
    writeln!(console::stdout(), "{}\n\nExample:\n  mapred streaming {EXAMPLE}", usage())
}

fn stream(settings: Settings, args: &[String]) -> Result<u8> {
    let options = Options::parse(args)?;
    if options.has("help") || options.has("info") {
        print_usage()?;
        return Ok(0);
    }
    if options.has("background") {
        return background::start();
    }
    if let Some(code) = java::run(&options, &settings)? {
        return Ok(code);
    }
    let job = job::describe(&options, settings)?;
    if options.has("verbose") {
        for (name, value) in job.settings.iter().filter(|(name, _)| !is_secret(name)) {
            writeln!(console::stdout(), "STREAM: {name}={value}")?;
        }
    }
    for name in ["mapdebug", "reducedebug"].iter().filter(|name| options.has(name)) {
        LOG.warn(format_args!("-{name} has no effect in Howdah"));
    }

    let (code, message) = match submit(job, &howdah_streaming::catalog()) {
        Ok(_) => {
            LOG.info(format_args!(
                "Output directory: {}",
                options.one("output").unwrap_or_default()
            ));
            return Ok(0);
        }
        Err(JobError::Failed(_)) => (FAILED, "Job not successful!".to_owned()),
        Err(JobError::Setup(failure)) => (FAILED, format!("Job not successful! {failure}")),
        Err(JobError::Output(error @ StorageError::OutputExists(_))) => {
            (OUTPUT_EXISTS, format!("Error launching job , Output path already exists : {error}"))
        }
        Err(error) => (NOT_LAUNCHED, format!("Error Launching job : {error}")),
    };
    LOG.error(message);
    Ok(code)
}
