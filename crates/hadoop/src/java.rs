//! The commands that start a user's Java program, or serve one.

use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use howdah_engine::Error as JobError;
use howdah_java::Runtime;
use howdah_settings::Settings;

use crate::log::Logger;
use crate::submit::submit_observed;
use crate::{Error, Result};

/// `hadoop jar` for a user's own jar. Howdah's process becomes the JVM.
pub(crate) fn jar(settings: &Settings, jar: &Path, args: &[String]) -> Result<u8> {
    exec(Runtime::new(settings)?.driver(Some(jar))?.args(args))
}

/// `hadoop CLASSNAME`.
pub(crate) fn class(settings: &Settings, name: &str, args: &[String]) -> Result<u8> {
    exec(Runtime::new(settings)?.driver(None)?.arg(name).args(args))
}

/// Whether a word that is no command is meant as a class, and is not a slip for a command.
pub(crate) fn is_class_name(word: &str) -> bool {
    let is_part = |part: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$')
    };
    let is_marked = word.contains('.') || word.starts_with(char::is_uppercase);
    word.split('.').all(is_part) && (is_marked || howdah_java::has_class(word, &[]))
}

/// `hadoop pipes`.
pub(crate) fn pipes(settings: Settings, args: &[String]) -> Result<u8> {
    class(&settings, "org.apache.hadoop.mapred.pipes.Submitter", args)
}

/// `hadoop classpath`.
pub(crate) fn class_path(settings: Settings, args: &[String]) -> Result<u8> {
    // It never holds a wildcard.
    if let Some(other) = args.iter().find(|word| *word != "--glob") {
        return Err(Error::Usage(format!("classpath takes --glob alone, not {other}")));
    }
    let mut line = Runtime::new(&settings)?.class_path()?;
    line.push("\n");
    io::stdout().write_all(line.as_bytes())?;
    Ok(0)
}

/// What a driver JVM starts for each job that it submits.
pub(crate) fn serve(_: Settings, _: &[String]) -> Result<u8> {
    let catalog = howdah_java::catalog();
    match howdah_java::serve(|job, driver| submit_observed(job, &catalog, Some(driver)))? {
        Ok(_) => return Ok(0),
        Err(JobError::Failed(_)) => {}
        Err(error) => Logger("mapreduce.Job").error(format_args!("The job cannot start: {error}")),
    }
    Ok(1)
}

pub(crate) fn exec(java: &mut Command) -> Result<u8> {
    let cause = java.exec();
    Err(Error::File { path: java.get_program().into(), cause })
}
