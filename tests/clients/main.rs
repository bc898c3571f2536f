//! Real clients drive Howdah as they would drive Hadoop.
//!
//! Each test is a script that must print its `.out` file. They need the Python packages of
//! `requirements.txt`, so a plain `cargo test` leaves them out: run `.ci/run clients`.

#[path = "../support/mod.rs"]
mod support;

use std::fs;

use bstr::ByteSlice;
use support::{Sandbox, finish};

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/clients");

fn check(name: &str) {
    let sandbox = Sandbox::new();
    let mut shell = sandbox.shell(r#"cp "$HERE"/*.py . && . "$HERE/$NAME.sh""#);
    let output = finish(shell.env("HERE", HERE).env("NAME", name));
    let expected = fs::read(format!("{HERE}/{name}.out")).unwrap();
    assert_eq!(output.stdout.as_bstr(), expected.as_bstr(), "{}", output.stderr.as_bstr());
}

#[test]
fn mrjob() {
    check("mrjob");
}

#[test]
fn luigi() {
    check("luigi");
}
