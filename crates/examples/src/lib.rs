//! Hadoop's example programs, written on [`howdah_api`] alone.
//!
//! Each file is one program: its jobs, a `main` that reads its arguments and runs them, and the
//! [`Example`] that lists it in [`EXAMPLES`].

mod aggregatewordcount;
mod aggregatewordhist;
mod args;
mod bbp;
mod database;
mod dbcount;
mod distbbp;
mod exact_cover;
mod grep;
mod join;
mod multifilewc;
mod partial_sum;
mod pentomino;
mod pi;
mod random;
mod randomtextwriter;
mod randomwriter;
mod secondarysort;
mod series;
mod sleep;
mod sort;
mod sudoku;
mod teragen;
mod terasort;
mod teravalidate;
mod tiling;
mod wordcount;
mod wordmean;
mod wordmedian;
mod wordstandarddeviation;

use std::fmt::Write;

use howdah_api::{Jobs, Result, Runner};

pub use crate::args::Usage;

/// Every program, by name.
pub const EXAMPLES: &[Example] = &[
    aggregatewordcount::EXAMPLE,
    aggregatewordhist::EXAMPLE,
    bbp::EXAMPLE,
    dbcount::EXAMPLE,
    distbbp::EXAMPLE,
    grep::EXAMPLE,
    join::EXAMPLE,
    multifilewc::EXAMPLE,
    pentomino::EXAMPLE,
    pi::EXAMPLE,
    randomtextwriter::EXAMPLE,
    randomwriter::EXAMPLE,
    secondarysort::EXAMPLE,
    sleep::EXAMPLE,
    sort::EXAMPLE,
    sudoku::EXAMPLE,
    teragen::EXAMPLE,
    terasort::EXAMPLE,
    teravalidate::EXAMPLE,
    wordcount::EXAMPLE,
    wordmean::EXAMPLE,
    wordmedian::EXAMPLE,
    wordstandarddeviation::EXAMPLE,
];

/// A program that runs one or more jobs.
pub struct Example {
    /// What it is called on the command line.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// The arguments that follow its name.
    pub arguments: &'static str,
    /// The exit code with which Hadoop's program answers wrong arguments.
    pub usage_code: u8,
    /// Adds its jobs to a list.
    pub jobs: fn(Jobs) -> Jobs,
    /// Runs it. Wrong arguments give a [`Usage`].
    pub main: fn(&Runner, &[&str]) -> Result<()>,
}

impl Example {
    /// The program of this name.
    pub fn named(name: &str) -> Option<&'static Example> {
        EXAMPLES.iter().find(|example| example.name == name)
    }

    /// What to show a user who gave the wrong arguments.
    pub fn usage(&self, problem: &Usage) -> String {
        format!("{problem}\nUsage: {} {}", self.name, self.arguments)
    }
}

/// The jobs of all programs.
pub fn jobs() -> Jobs {
    EXAMPLES.iter().fold(Jobs::new(), |jobs, example| (example.jobs)(jobs))
}

/// A line for each program, with its name and summary.
pub fn listing() -> String {
    EXAMPLES.iter().fold(String::new(), |mut text, Example { name, summary, .. }| {
        let _ = writeln!(text, "  {name}: {summary}");
        text
    })
}
