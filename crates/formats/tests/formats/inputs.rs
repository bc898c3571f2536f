//! Which files a job reads, and how they are shared between maps.

use howdah_formats::{Api, Error, Split, SplitRules, list_inputs, plan_splits};
use howdah_storage::{Bare, Status};

use super::*;

const MB: u64 = 1 << 20;

fn list(scratch: &Scratch, patterns: &[&str], recursive: bool) -> Result<Vec<Status>> {
    let patterns: Vec<_> = patterns.iter().map(|name| scratch.at(name).to_string()).collect();
    list_inputs(&scratch.storage, &patterns, Bare::Default, recursive)
}

fn tree() -> Scratch {
    let scratch = Scratch::new();
    for name in ["z", "a", "_SUCCESS", ".a.crc", "sub/m", "sub/_logs/x"] {
        scratch.put(&format!("in/{name}"), "line\n");
    }
    scratch
}

fn names(files: Result<Vec<Status>>) -> String {
    files.unwrap().iter().map(|file| file.location.name()).collect::<Vec<_>>().join(" ")
}

/// The sizes of the splits of files that claim these lengths.
fn split_lens(name: &str, lens: &[u64], rules: SplitRules) -> Result<Vec<u64>> {
    let scratch = Scratch::new();
    let file = scratch.storage.status(&scratch.put(name, "text"))?;
    let files: Vec<_> = lens.iter().map(|&len| Status { len, ..file.clone() }).collect();
    let splits = plan_splits(&scratch.storage, &InputFormat::LINES, &files, &rules)?;
    Ok(splits.iter().map(Split::len).collect())
}

#[test]
fn inputs_come_as_given_then_by_name_without_hidden_files() {
    let scratch = tree();
    assert_eq!(names(list(&scratch, &["in/z", "in", "in/z"], true)), "z a m z z");
    assert_eq!(names(list(&scratch, &["in/*"], false)), "a m z");
    std::os::unix::fs::symlink("..", scratch.at("in/sub/up").path()).unwrap();
    assert_eq!(names(list(&scratch, &["in"], true)), "a m z");
}

#[test]
fn an_input_that_gives_nothing_says_why() {
    let scratch = tree();
    let error = |pattern| list(&scratch, &["in/a", pattern], false).unwrap_err();
    assert!(matches!(error("in/b"), Error::MissingInput { .. }));
    assert!(matches!(error("in/_*"), Error::NoMatch { .. }));
    assert!(matches!(error("in/_SUCCESS"), Error::HiddenInput(_)));
    let hidden = [scratch.at("in/_SUCCESS").path().to_owned()];
    assert_eq!(names(list_inputs(&scratch.storage, &hidden, Bare::Local, false)), "_SUCCESS");
}

#[test]
fn a_subfolder_is_an_error_unless_it_is_skipped() {
    let scratch = tree();
    let inputs = list(&scratch, &["in"], false).unwrap();
    let plan = |skip_folders| {
        let rules = SplitRules { skip_folders, ..SplitRules::default() };
        plan_splits(&scratch.storage, &InputFormat::LINES, &inputs, &rules)
    };
    assert!(matches!(plan(false), Err(Error::NotAFile(folder)) if folder.name() == "sub"));
    assert_eq!(plan(true).unwrap().len(), 2);
}

#[test]
fn split_sizes_follow_hadoops_formulas() {
    let old = SplitRules::default;
    let new = || SplitRules { api: Api::New, ..old() };
    let lens = |lens, rules| split_lens("in", lens, rules).unwrap();
    assert_eq!(lens(&[0, 4 * MB], old()), [0, 4 * MB]);
    assert_eq!(lens(&[20 * MB], old()), [10 * MB, 10 * MB]);
    assert_eq!(lens(&[67 * MB], old()), [32 * MB, 35 * MB]);
    assert_eq!(lens(&[101], SplitRules { maps: Some(2), max_size: 5, ..old() }), [50, 51]);
    assert_eq!(lens(&[100], SplitRules { maps: Some(9), min_size: 60, ..old() }), [60, 40]);
    assert_eq!(lens(&[20 * MB], SplitRules { maps: Some(9), ..new() }), [20 * MB]);
    assert_eq!(lens(&[100], SplitRules { max_size: 40, ..new() }), [40, 40, 20]);
    assert_eq!(lens(&[1 << 40], old()).len(), 10_000);
    assert_eq!(split_lens("in.gz", &[99 * MB], old()).unwrap(), [99 * MB]);
}

#[test]
fn an_absurd_number_of_splits_is_refused() {
    let rules = SplitRules { max_size: 1, api: Api::New, ..SplitRules::default() };
    assert!(matches!(split_lens("in", &[1 << 40], rules), Err(Error::TooManySplits(_))));
}

#[test]
fn small_files_share_splits() {
    let rules = || SplitRules { batch_files: true, ..SplitRules::default() };
    assert_eq!(split_lens("in", &[5, 0, 7], rules()).unwrap(), [12]);
    assert_eq!(split_lens("in", &[MB / 32; 2048], rules()).unwrap(), [4 * MB; 16]);
    assert_eq!(
        split_lens("in", &[6; 5], SplitRules { max_size: 10, ..rules() }).unwrap(),
        [12, 12, 6]
    );
}

#[test]
fn a_batch_reads_its_stretch_of_a_file_as_one_range() {
    let scratch = Scratch::new();
    let file =
        Status { len: 100 * MB, ..scratch.storage.status(&scratch.put("in", "text")).unwrap() };
    let rules = SplitRules { batch_files: true, batches: Some(2), ..SplitRules::default() };
    let splits = plan_splits(&scratch.storage, &InputFormat::LINES, &[file], &rules).unwrap();
    let ranges = splits.iter().flat_map(|split| &split.ranges).map(|it| (it.start, it.len));
    assert_eq!(ranges.collect::<Vec<_>>(), [(0, 50 * MB), (50 * MB, 50 * MB)]);
}

#[test]
fn class_names_choose_formats() {
    let chosen = settings(&[("mapred.line.input.format.linespermap", "3")]);
    let class = |name| InputFormat::from_class(name, &chosen);
    let n_line = class("org.apache.hadoop.mapreduce.lib.input.NLineInputFormat").unwrap().unwrap();
    assert_eq!((n_line.format, n_line.batch_files), (InputFormat::NLine { lines: 3 }, false));
    assert!(class("CombineTextInputFormat").unwrap().unwrap().batch_files);
    assert_eq!(class("com.example.TextInputFormat").unwrap(), None);
    let error = class("FixedLengthInputFormat").unwrap_err().to_string();
    assert!(error.contains("fixedlengthinputformat.record.length"), "{error}");
}
