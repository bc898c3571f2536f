//! A user's program on the Rust library, which the harness becomes when a case runs it.

use std::path::Path;
use std::time::Duration;
use std::{env, fs, thread};

use howdah_api::{Job, Jobs, Pipeline, Result, Runner, Source, Words};

/// The first argument that asks for it. The next two are the input and the output.
pub const FLAG: &str = "--library-program";

/// Sorts words. On a cluster no map ends before both nodes have run one.
#[derive(serde::Serialize, serde::Deserialize)]
struct SortWords;

impl Job for SortWords {
    const NAME: &str = "sort words";

    fn pipeline(&self) -> Result<Pipeline> {
        if let (Some(case), Ok(node)) = (env::var_os("CASE"), env::var("HOWDAH_NODE")) {
            let started = Path::new(&case).join("started");
            fs::write(started.join(&node), format!("{node}\n"))?;
            while fs::read_dir(&started)?.count() < 2 {
                thread::sleep(Duration::from_millis(100));
            }
        }
        Ok(Words.map(|word, out| out.emit(word, ())).sort())
    }
}

pub fn start() -> Runner {
    Jobs::new().with::<SortWords>().start()
}

pub fn run(runner: &Runner, input: &str, output: &str) -> Result<()> {
    let run = runner.job(&SortWords).input(input).output(output).reducers(8);
    run.set("mapreduce.input.fileinputformat.split.maxsize", 2000).run().map(drop)
}
