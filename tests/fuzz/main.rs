//! Feeds our parsers damaged input. None may panic, hang, or allocate what a length claims.
//!
//! A case's number is its seed. `FUZZ_ROUNDS=100` makes a hundred times as many cases.

mod command_line;
mod mutate;
mod parsers;
#[path = "../support/mod.rs"]
mod support;

use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use fastrand::Rng;
use libtest_mimic::{Arguments, Failed, Trial};
use rustix::process::{Resource, Rlimit, setrlimit};

/// Tries one input, and says whether it was accepted.
type Target = fn(&mut Rng) -> bool;

/// Each with the number of its cases in a round.
const TARGETS: &[(&str, Target, u64)] = &[
    ("sequence-files", parsers::sequence_file, 2000),
    ("codec-framing", parsers::compressed_text, 1000),
    ("typed-bytes", parsers::typed_bytes, 20_000),
    ("shuffled-records", parsers::shuffled_records, 5000),
    ("key-specifications", parsers::key_specification, 20_000),
    ("streaming-options", command_line::streaming, 150),
    ("file-shell", command_line::file_shell, 150),
];

/// Far more than any case needs, and less than a damaged length of four bytes mostly asks for.
const MEMORY: u64 = 768 << 20;
const HANG: Duration = Duration::from_secs(150);

fn main() -> ExitCode {
    let rounds: u64 = env::var("FUZZ_ROUNDS").map_or(1, |it| it.parse().expect("a number"));
    setrlimit(Resource::Data, Rlimit { current: Some(MEMORY), maximum: Some(MEMORY) }).unwrap();
    let trial = |&(name, target, cases): &(&'static str, Target, u64)| {
        Trial::test(name, move || fuzz(target, cases * rounds))
    };
    libtest_mimic::run(&Arguments::from_args(), TARGETS.iter().map(trial).collect()).exit_code()
}

fn fuzz(target: Target, cases: u64) -> Result<(), Failed> {
    let (sender, outcomes) = mpsc::channel();
    thread::spawn(move || {
        (0..cases).try_for_each(|it| sender.send(target(&mut Rng::with_seed(it))))
    });
    let mut accepted = 0;
    for case in 0..cases {
        match outcomes.recv_timeout(HANG) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(RecvTimeoutError::Timeout) => return Err(format!("case {case} hangs").into()),
            Err(RecvTimeoutError::Disconnected) => return Err(format!("case {case} panics").into()),
        }
    }
    // Input that is always refused at its first byte, or never, would show little.
    let is_mixed = (cases / 50..cases - cases / 50).contains(&accepted);
    is_mixed.then_some(()).ok_or_else(|| format!("{accepted} of {cases} were accepted").into())
}
