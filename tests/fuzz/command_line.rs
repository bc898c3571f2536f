//! Hadoop's command line, through the binary. No word here can make an absolute path, a way up or
//! a URL, so whatever a command does stays in its sandbox.

use std::sync::LazyLock;

use bstr::ByteSlice;
use fastrand::Rng;

use crate::mutate::concoct;
use crate::support::{Sandbox, finish};

#[rustfmt::skip]
const VALUES: &[&str] = &[
    "", " ", "0", "1", "2", "3", "-1", "4294967296", "18446744073709551615", "1e99", "9999999t",
    "in", "in", "in/a", "new", "cat", "true", "NONE", "aggregate", "typedbytes", "-k1,2n", "0-:1",
    "-", "=", ",", ":", "#", "*", "?", "[", "]", "{", "}", "\\", "'", "\"", "%", "%é", "${", "$", "\t", "象",
    "u+x", "NLineInputFormat", "FixedLengthInputFormat", "SequenceFileOutputFormat",
    "StreamXmlRecordReader,begin=", ",end=",
];

/// The words of a help text that start with a dash, for each line that has some.
fn options(help: &str) -> Vec<Vec<String>> {
    let text = finish(&mut Sandbox::new().shell(&format!("{help} 2>&1"))).stdout;
    let line = |line: &str| -> Vec<_> {
        let words = line.split([' ', '\t', '[', ']', '|']).filter(|word| word.starts_with('-'));
        words.map(str::to_owned).collect()
    };
    text.to_str().unwrap().lines().map(line).filter(|words| !words.is_empty()).collect()
}

fn run(command: &str, words: &[String]) -> bool {
    let script =
        format!("mkdir in; printf 'a\\t1\\nb c\\n' > in/a; hadoop fs -put in; {command} \"$@\"");
    let ended = finish(Sandbox::new().shell(&script).args(words));
    let (code, stderr) = (ended.status.code().unwrap_or(128), ended.stderr.as_bstr());
    let crashed = (101..255).contains(&code) || stderr.contains_str("panicked");
    assert!(!crashed, "{command} {words:?}: exit {code}\n{stderr}");
    code == 0
}

pub fn streaming(random: &mut Rng) -> bool {
    static OPTIONS: LazyLock<Vec<Vec<String>>> =
        LazyLock::new(|| options("mapred streaming -help"));
    static SETTINGS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let rows = include_str!("../../docs/settings.md").lines();
        let names = rows.filter_map(|row| Some(row.strip_prefix("| `")?.split_once('`')?.0));
        // The others, and these two, name servers.
        let names =
            names.filter(|name| !name.contains("jobtracker") && !name.contains("framework"));
        names.filter(|name| name.starts_with("map") || name.starts_with("stream")).collect()
    });
    let mut words = Vec::new();
    for _ in 0..random.usize(1..4) {
        let value = concoct(VALUES, 2, random);
        words.extend(match random.u8(..4) {
            0 => [random.choice(&*OPTIONS).unwrap()[0].clone(), value],
            _ => ["-D".to_owned(), format!("{}={value}", random.choice(&*SETTINGS).unwrap())],
        });
    }
    words.retain(|word| !["-background", "-fs", "-dfs", "-jt"].contains(&word.as_str()));
    run("mapred streaming -input in -output out", &words)
}

pub fn file_shell(random: &mut Rng) -> bool {
    static COMMANDS: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| options("hadoop fs"));
    let (command, flags) = random.choice(&*COMMANDS).unwrap().split_first().unwrap();
    // It would never end.
    let is_endless = |flag: &str| command == "-tail" && flag == "-f";
    let mut words = vec![command.clone()];
    words.extend(flags.iter().filter(|flag| random.u8(..4) == 0 && !is_endless(flag)).cloned());
    for _ in 0..random.usize(..3) {
        let path = *random.choice(&["in", "in/a", "new"]).unwrap();
        words.push(if random.bool() { path.to_owned() } else { concoct(VALUES, 3, random) });
    }
    run("hadoop fs", &words)
}
