//! What the examples in the documentation are too small or too polite to show.

use std::collections::BTreeMap;
use std::fs;

use howdah_api::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct WordCount;

impl Job for WordCount {
    const NAME: &str = "word count";

    fn pipeline(&self) -> Result<Pipeline> {
        Ok(Words.map(|word, out| out.emit(word, Sum(1))).fold())
    }
}

/// Reads keys that are numbers.
#[derive(Serialize, Deserialize)]
struct Parse;

impl Job for Parse {
    const NAME: &str = "parse";

    fn pipeline(&self) -> Result<Pipeline> {
        let counts = Pairs::<String, i64>::new(Format::SequenceFile);
        Ok(counts.map(|(word, count), out| out.emit(word.parse::<i64>()?, count)).sort())
    }
}

fn runner() -> Runner {
    let runner = Jobs::new().with::<WordCount>().with::<Parse>().start();
    runner.with_engine(|job, catalog| howdah_engine::run(job, catalog, &mut []))
}

fn failure(trial: Trial) -> String {
    trial.run().unwrap_err().to_string()
}

#[test]
fn a_fold_gives_the_same_in_any_memory_on_any_cores() {
    let words: Vec<_> = (0..150_000_u64).map(|n| format!("{:030}", n * n % 40_009)).collect();
    let mut counts = BTreeMap::new();
    words.iter().for_each(|word| *counts.entry(word).or_insert(0) += 1);
    let expected: String = counts.iter().map(|(word, n)| format!("{word}\t{n}\n")).collect();
    for (memory, slots) in [("1G", 1), ("4M", 2)] {
        let trial = Trial::new(WordCount).set("howdah.memory", memory).set("howdah.slots", slots);
        let TrialOutput { text, counters, .. } = trial.text(words.join("\n")).run().unwrap();
        assert!(text == expected);
        assert_eq!(counters.get(Counter::LAUNCHED_MAPS), Some(slots));
        assert_eq!(counters.get(Counter::MAP_OUTPUT_RECORDS), Some(150_000));
        assert_eq!(counters.get(Counter::MAP_OUTPUT_BYTES), Some(150_000 * 38));
        assert_eq!(counters.get(Counter::COMBINE_INPUT_RECORDS), Some(150_000));
        let combined = counters.get(Counter::COMBINE_OUTPUT_RECORDS);
        assert_eq!(combined, counters.get(Counter::REDUCE_INPUT_RECORDS));
    }
}

#[test]
fn without_reducers_nothing_is_folded() {
    let output = Trial::new(WordCount).text("b a b").set("mapreduce.job.reduces", 0).run();
    assert_eq!(output.unwrap().files["part-m-00000"], "b\t1\na\t1\nb\t1\n");
}

#[test]
fn an_overflow_names_its_key() {
    let trial = Trial::of(|| Words.map(|word, out| out.emit(word, Sum(i64::MAX))).fold());
    assert!(failure(trial.text("a b b")).contains("key \"b\": the total overflows"));
}

#[test]
fn groups_stay_whole_whatever_the_reducer_leaves_unread() {
    let trial = Trial::of(|| {
        let pairs = Utf8(Words).map(|word, out| out.emit(word.split_once('-').unwrap(), word));
        pairs.group_by_first().reduce(|_, words, out| out.emit(words.next().unwrap()?, ()))
    });
    let output = trial.text("a-2 ab-9 a-1 a-1 b-5 a-3 b-4").set("mapreduce.job.reduces", 3).run();
    let TrialOutput { text, counters, .. } = output.unwrap();
    let mut firsts: Vec<_> = text.lines().collect();
    firsts.sort_unstable();
    assert_eq!(firsts, ["a-1", "ab-9", "b-4"]);
    assert_eq!(counters.get(Counter::REDUCE_INPUT_GROUPS), Some(3));
}

#[test]
fn a_combiners_keys_are_partitioned_too() {
    let trial = Trial::of(|| {
        let ones = Words.map(|word, out| out.emit(word, 1));
        let counts = ones.combine(|word, ones, out| out.emit(word, ones.count() as i32));
        counts.partition(|word, _| u32::from(word == b"a")).sort()
    });
    let output = trial.text("a b a").set("mapreduce.job.reduces", 2).run().unwrap();
    assert_eq!(output.text, "b\t1\na\t2\n");
}

#[test]
fn mistakes_get_a_message() {
    let words = || Words.map(|word, out| out.emit(word, ()));
    let typed = || Pairs::<i32, i32>::new(Format::SequenceFile).map(|(k, v), out| out.emit(k, v));
    let named = |name| Tasks(1).map::<(), (), _>(move |_, out| out.emit_named(name, 1, 2)).sort();
    let text = || Utf8(Words).map(|word, out| out.emit(word, ())).sort();
    let cases = [
        (Trial::of(move || words().partition(|_, _| 5).sort()).text("a"), "partition 5"),
        (Trial::of(move || words().partition(|_, _| 0).sort().total_order()), "total order"),
        (Trial::of(move || words().and(words()).sort()).text("a"), "takes 2 inputs, not 1"),
        (
            Trial::of(move || typed().sort()).records([(1, "a")]),
            "input-0 holds org.apache.hadoop.io.Text",
        ),
        (Trial::of(move || named("../up")), "cannot name an output"),
        (Trial::of(text).text(*b"ok \xff"), "input-0, at byte 3: the text is not UTF-8"),
    ];
    for (trial, expected) in cases {
        let message = failure(trial);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_chain_leaves_its_result_or_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let runner = runner();
    let chain = |input| runner.job(&WordCount).input(path(input)).then(&Parse).output(path("out"));
    let entries = || fs::read_dir(&folder).unwrap().count();

    fs::write(path("in"), "10 x 9").unwrap();
    assert!(chain("in").run().unwrap_err().to_string().contains("key \"x\": invalid digit"));
    assert_eq!(entries(), 1);

    fs::write(path("in"), "10 9 9").unwrap();
    chain("in").run().unwrap();
    assert!(chain("out").overwrite().run().unwrap_err().to_string().contains("holds the input"));
    assert_eq!(fs::read_to_string(path("out/part-r-00000")).unwrap(), "9\t2\n10\t1\n");
    assert_eq!(entries(), 2);
}

type Mixed = (Vec<u8>, i32, (f64, bool), Vec<u8>);

fn mixed() -> impl Strategy<Value = Mixed> {
    let bytes = || prop::collection::vec(prop::sample::select(&[0, 1, 2, 3, 255][..]), 0..3);
    let float = prop::sample::select(&[f64::MIN, -1.5, 0.0, 1e-9, f64::INFINITY][..]);
    (bytes(), -2..2, (float, any::<bool>()), bytes())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn tuples_come_back_and_sort_as_their_bytes(mut tuples in prop::collection::vec(mixed(), 60)) {
        let encode = |tuple: &Mixed| tuple.encode(&mut Vec::new(), <[u8]>::to_vec);
        let mut encoded: Vec<_> = tuples.iter().map(encode).collect();
        encoded.sort();
        tuples.sort_by(|a, b| a.partial_cmp(b).unwrap());
        let decoded = encoded.iter().map(|bytes| Mixed::decode(bytes).unwrap().into_field());
        prop_assert_eq!(decoded.collect::<Vec<_>>(), tuples);
    }

    #[test]
    fn damaged_tuples_are_errors(tuple in mixed(), cut in 1..20_usize) {
        let bytes = tuple.encode(&mut Vec::new(), <[u8]>::to_vec);
        prop_assert!(Mixed::decode(&bytes[..bytes.len().saturating_sub(cut)]).is_err());
    }
}
