//! The `howdah` binary: one program behind two front doors.
//!
//! Called as `hadoop`, `hdfs`, `mapred` or `yarn`, through a link or as `howdah hadoop …`, it
//! speaks Hadoop's grammar. Otherwise it has verbs of its own, each in a file beside this one.

mod example;
mod help;
mod install;
mod jobs;
mod logs;
mod new;
mod replay;
mod run;
mod setup;
mod steering;
mod ui;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::{env, panic};

use anyhow::anyhow;
use clap::Parser;
use howdah_hadoop::Door;

/// The exit code for a fault in Howdah itself: `EX_SOFTWARE` of sysexits.h.
const INTERNAL_ERROR: u8 = 70;

const AFTER_HELP: &str = "\
Hadoop's own commands work too: `howdah hadoop …`, `howdah hdfs …`, `howdah mapred …` and
`howdah yarn …`, or the links that `howdah install` makes.

Example:
  howdah run --map \"tr -s ' ' '\\n'\" --reduce 'uniq -c' book.txt";

/// Runs Hadoop MapReduce jobs unchanged, from one fast binary.
#[derive(Parser)]
#[command(name = "howdah", version, after_help = AFTER_HELP)]
enum Verb {
    Run(Box<run::Run>),
    Example(example::Example),
    New(new::New),
    Jobs(jobs::Jobs),
    Logs(logs::Logs),
    Ui(ui::Ui),
    Check(Box<run::Check>),
    Replay(replay::Replay),
    Install(install::Install),
    #[command(subcommand)]
    Setup(setup::Setup),
    Completions(help::Completions),
    Man(help::Man),
}

fn main() -> ExitCode {
    panic::set_hook(Box::new(|fault| {
        let _ = writeln!(io::stderr(), "howdah: internal error, please report it: {fault}");
    }));
    ExitCode::from(match panic::catch_unwind(dispatch) {
        Ok(Ok(code)) => code,
        Ok(Err(error)) if is_closed_pipe(&error) => 0,
        Ok(Err(error)) => {
            let _ = writeln!(io::stderr(), "howdah: {error}");
            1
        }
        Err(_) => INTERNAL_ERROR,
    })
}

fn dispatch() -> anyhow::Result<u8> {
    howdah_cluster::serve_if_summoned(every_program, &Door::ALL.map(Door::name));
    let args: Vec<OsString> = env::args_os().collect();
    let door_at =
        |index: usize, name: Option<&str>| Some((Door::named(name?)?, &args[index + 1..]));
    let called_as = args.first().and_then(|program| Path::new(program).file_name()?.to_str());
    let first_word = args.get(1).and_then(|word| word.to_str());
    if let Some((door, words)) = door_at(0, called_as).or_else(|| door_at(1, first_word)) {
        let words = words.iter().map(|word| {
            word.clone().into_string().map_err(|word| anyhow!("the argument {word:?} is not UTF-8"))
        });
        return Ok(door.run(&words.collect::<Result<Vec<_>, _>>()?));
    }
    match Verb::parse_from(&args) {
        Verb::Run(verb) => verb.execute(),
        Verb::Example(verb) => verb.execute(),
        Verb::New(verb) => verb.execute(),
        Verb::Jobs(verb) => verb.execute(),
        Verb::Logs(verb) => verb.execute(),
        Verb::Ui(verb) => verb.execute(),
        Verb::Check(verb) => verb.execute(),
        Verb::Replay(verb) => verb.execute(),
        Verb::Install(verb) => verb.execute(),
        Verb::Setup(verb) => verb.execute(),
        Verb::Completions(verb) => verb.execute(),
        Verb::Man(verb) => verb.execute(),
    }
}

/// All that a job of this binary may ask a node to run.
fn every_program() -> howdah_engine::Catalog {
    replay::catalog().with(howdah_tools::jobs().catalog()).with(&howdah_java::catalog())
}

/// Whether the reader of our output has left, as `head` does. That is no fault.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
