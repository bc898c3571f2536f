//! The file shell: `hadoop fs` and `hdfs dfs`.
//!
//! `table.rs` lists the commands with their options and help. Each command is a function of a
//! [`Shell`] and its parsed [`Args`]. A failure on one path is reported and the command carries
//! on, to exit with 1; a mistake in the command line ends it with 255.

mod args;
mod checksum;
mod copy;
mod create;
mod delete;
mod failure;
mod find;
mod format;
mod help;
mod item;
mod join;
mod list;
mod permissions;
mod print;
mod shell;
mod sizes;
mod table;
mod transfer;
mod trash;
mod xattr;

use howdah_settings::Settings;

use args::Args;
use failure::{Failure, Result};
pub(crate) use help::overview;
use item::Item;
use shell::Shell;

const USAGE_MISTAKE: u8 = 255;

/// Runs one command of the file shell, such as `-ls -R /data`, and returns its exit code.
pub fn run(settings: &Settings, args: &[String]) -> u8 {
    let Some((word, rest)) = args.split_first() else {
        warn(help::overview().trim_end());
        return USAGE_MISTAKE;
    };
    let Some(command) = word.strip_prefix('-').and_then(table::find) else {
        warn(format_args!("{word}: Unknown command"));
        if table::find(word).is_some() {
            warn(format_args!("Did you mean -{word}?  This command begins with a dash."));
        }
        warn(help::overview().trim_end());
        return USAGE_MISTAKE;
    };
    if let Some(replacement) = command.replaced_by {
        warn(format_args!("{}: DEPRECATED: Please use '{replacement}' instead.", command.name));
    }
    let outcome = Shell::new(command.name, settings).and_then(|mut shell| {
        permissions::apply_umask(settings)?;
        let outcome = Args::parse(command, rest).and_then(|args| (command.run)(&mut shell, &args));
        shell.finish(outcome)
    });
    match outcome {
        Ok(code) => code,
        Err(Failure::Usage(mistake)) => {
            warn(format_args!("{word}: {mistake}\n{}", help::usage_line(command)));
            USAGE_MISTAKE
        }
        Err(failure) => {
            warn(format_args!("{}: {failure}", command.name));
            1
        }
    }
}

/// Prints a line on standard error, which may be closed.
fn warn(line: impl std::fmt::Display) {
    use std::io::Write;
    let _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
}
