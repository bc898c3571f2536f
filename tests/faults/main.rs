//! Runs jobs and copies while things go wrong, and holds them to what the manual promises.
//!
//! A run's number is its seed, and picks both the work and the fault. `FAULT_RUNS=1000` makes
//! more runs, and a name such as `run-0317` repeats one. The faults come from outside: `strace`
//! kills Howdah at a chosen system call or makes that call fail, and a full disk is a small tmpfs.

mod copies;
mod jobs;
mod scene;
#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeMap;
use std::env;
use std::process::{Command, ExitCode};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use libtest_mimic::{Arguments, Completion, Trial};

/// A kind of run. It panics at a broken promise, and says how the work came out.
type Run = fn(&mut Rng) -> &'static str;

/// The kinds take turns, so that a small sample has each.
const KINDS: &[(&str, Run)] = &[
    ("a task is killed", jobs::killed_task),
    ("Howdah is killed", jobs::killed),
    ("Howdah is killed near the commit", jobs::killed_in_commit),
    ("a call to storage fails", jobs::failing_call),
    ("a call to storage fails", jobs::failing_call),
    ("the output's disk fills", jobs::full_output),
    ("the spills' disk fills", jobs::full_scratch),
    ("two jobs race for one folder", jobs::race),
    ("a copy is killed", copies::killed),
    ("a call of a copy fails", copies::failing_call),
];

fn main() -> ExitCode {
    let runs = env::var("FAULT_RUNS").map_or(30, |runs| runs.parse().expect("a number of runs"));
    let works = |line| Command::new("sh").args(["-c", line]).output().unwrap().status.success();
    let can_run = works("strace true && unshare -rm true");
    let tally = Arc::new(Mutex::new(BTreeMap::new()));
    let trial = |number: usize| {
        let ((kind, run), tally) = (KINDS[number % KINDS.len()], Arc::clone(&tally));
        Trial::ignorable_test(format!("run-{number:04}"), move || {
            let reason = "needs strace, and namespaces from `unshare -rm`";
            if !can_run && env::var_os("CI").is_some() {
                return Err(reason.into());
            } else if !can_run {
                return Ok(Completion::ignored_with(reason));
            }
            let outcome = run(&mut Rng::with_seed(number as u64));
            *tally.lock().unwrap().entry((kind, outcome)).or_insert(0) += 1;
            Ok(Completion::Completed)
        })
    };
    let conclusion = libtest_mimic::run(&Arguments::from_args(), (0..runs).map(trial).collect());
    for ((kind, outcome), count) in tally.lock().unwrap().iter() {
        println!("{count:5}  {kind}: {outcome}");
    }
    conclusion.exit_code()
}
