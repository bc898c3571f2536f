//! Sort keys against a naive comparator, and partitions against those that Hadoop gave.

use std::cmp::Ordering;

use howdah_formats::DataType;
use howdah_settings::Settings;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn sort_key(order: &KeyOrder, key_type: &DataType, key: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    order.sort_key(key_type, key, &mut out);
    out
}

fn compare(options: &str, a: &str, b: &str) -> Ordering {
    let order = KeyOrder::Fields(KeyFields::parse(options, b",").unwrap());
    let [a, b] = [a, b].map(|key| sort_key(&order, &DataType::Text, key.as_bytes()));
    a.cmp(&b)
}

fn assert_ascending(options: &str, keys: &[&str]) {
    for pair in keys.windows(2) {
        assert_eq!(compare(options, pair[0], pair[1]), Ordering::Less, "{options}: {pair:?}");
    }
}

/// Fields `first` to `last` of a key, unless it ends before them.
fn naive_fields(key: &str, first: usize, last: usize) -> Option<String> {
    let fields: Vec<_> = key.split(',').skip(first - 1).collect();
    let picked = fields.iter().take(last + 1 - first).copied().collect::<Vec<_>>().join(",");
    (!fields.join(",").is_empty()).then_some(picked)
}

fn settings(pairs: &[(&str, &str)]) -> Settings {
    let mut settings = Settings::default();
    pairs.iter().for_each(|&(name, value)| settings.set(name, value));
    settings
}

fn text_key() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(&['a', 'b', ',', ',', '\0', '\u{1}', 'é']), 0..7)
        .prop_map(String::from_iter)
}

fn number_key() -> impl Strategy<Value = String> {
    let number = (-300..300, 0..4_usize, 0..6_usize).prop_map(|(tenths, decimals, width)| {
        format!("{:width$.decimals$}", f64::from(tenths) / 10.0)
    });
    prop::collection::vec(number, 1..4).prop_map(|numbers| numbers.join(","))
}

fn specs() -> impl Strategy<Value = Vec<(usize, usize, bool)>> {
    prop::collection::vec((1..4_usize, 0..2_usize, any::<bool>()), 1..4)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn fields_sort_as_a_naive_comparator_does(
        (numeric, a, b) in prop_oneof![
            (Just(false), text_key(), text_key()),
            (Just(true), number_key(), number_key()),
        ],
        specs in specs(),
    ) {
        let value = |text: Option<String>| {
            text.map(|text| text.split(',').next().unwrap().trim().parse::<f64>().unwrap())
        };
        let mut options = String::new();
        let mut expected = Ordering::Equal;
        for (first, more, reverse) in specs {
            let flags = format!("{}{}", if numeric { "n" } else { "" }, if reverse { "r" } else { "" });
            options += &format!(" -k{first},{}{flags}", first + more);
            let [a, b] = [&a, &b].map(|key| naive_fields(key, first, first + more));
            let order = if numeric { value(a).partial_cmp(&value(b)).unwrap() } else { a.cmp(&b) };
            expected = expected.then(if reverse { order.reverse() } else { order });
        }
        prop_assert_eq!(compare(&options, &a, &b), expected, "{}", options);
    }

    #[test]
    fn descending_reverses_the_natural_order(a: i64, b: i64, x in text_key(), y in text_key()) {
        let longs = |order| [a, b].map(|key| sort_key(&order, &DataType::Long, &key.to_be_bytes()));
        let [left, right] = longs(KeyOrder::Natural);
        prop_assert_eq!(left.cmp(&right), a.cmp(&b));
        let [left, right] = longs(KeyOrder::Descending);
        prop_assert_eq!(left.cmp(&right), b.cmp(&a));
        let text = |key: &str| sort_key(&KeyOrder::Descending, &DataType::Text, key.as_bytes());
        prop_assert_eq!(text(&x).cmp(&text(&y)), y.cmp(&x));
    }
}

#[test]
fn numbers_may_have_any_length() {
    let [long, longer] = [254, 300].map(|len| "9".repeat(len));
    let (low, lower) = (format!("-{long}"), format!("-{longer}"));
    assert_ascending("-n", &[&lower, &low, "-.25", "0", ".25", "007", "  9", &long, &longer]);
}

#[test]
fn equal_numbers_tie_as_in_hadoop() {
    assert_ascending("-n", &["0", "ant", "bee", "5kg", "5lb", "07", "7"]);
    for (a, b) in [("ant", "ape"), ("-0", "0"), ("1.50", "1.5x"), ("1.0", "1"), ("-07", "-7")] {
        assert_eq!(compare("-n", a, b), Ordering::Equal, "{a} and {b}");
    }
}

#[test]
fn byte_positions_and_bare_flags_apply() {
    assert_ascending("-k1.7,1.10n -k1.4,1.5r", &["25/12/2023", "31/01/2023", "09/02/2024"]);
    assert_ascending("-r -k 1,1n -k2", &["1,c,c", "2,b,a", "2,a,y", "2,a,x", "10,b,x"]);
}

#[test]
fn a_separator_may_have_several_bytes() {
    let fields = KeyFields::parse("-k2,2 -k3", b"::").unwrap();
    let picked: Vec<_> =
        fields.specs.iter().map(|spec| fields.select(spec, b"a::b:c::d")).collect();
    assert_eq!(picked, [Some(&b"b:c"[..]), Some(b"d")]);
}

#[test]
fn a_bad_option_is_named() {
    for option in ["-k", "-kx", "-k1,", "-k1.0", "-k1,2f", "-k1n2", "-f", "k1", "-k99999999999"] {
        let error = KeyFields::parse(&format!("-n {option}"), b"\t").unwrap_err();
        assert!(error.to_string().starts_with(&format!("{option} is not")), "{error}");
    }
}

#[test]
fn keys_go_to_the_reducers_that_hadoop_picks() {
    let parts = |partitioner: &Partitioner, partitions| {
        ["café", "大数据", "😀"]
            .map(|key| partitioner.partition(&DataType::Text, key.as_bytes(), b"", partitions))
    };
    assert_eq!(parts(&Partitioner::Hash, 3), [1, 2, 1]);
    assert_eq!(parts(&Partitioner::Hash, 7), [0, 0, 2]);
    assert_eq!(parts(&Partitioner::Fields(KeyFields::parse("", b"\t").unwrap()), 4), [1, 1, 3]);
    let second = Partitioner::Fields(KeyFields::parse("-k2,2 -k5", b",").unwrap());
    assert_eq!(second.partition(&DataType::Text, b"x,ab,y", b"", 10_000), 97 * 31 + 98);
}

#[test]
fn a_cut_point_starts_its_range() {
    let ranges = Partitioner::Ranges(vec![b"g".into(), b"p".into()]);
    let parts = ["a", "g", "o", "p", "z"]
        .map(|key| ranges.partition(&DataType::Text, b"", key.as_bytes(), 3));
    assert_eq!(parts, [0, 1, 1, 2, 2]);
}

#[test]
fn settings_choose_built_ins_by_hadoops_class_names_alone() {
    let order = |class| {
        KeyOrder::from_settings(&settings(&[("mapred.output.key.comparator.class", class)]))
    };
    assert_eq!(order("org.apache.hadoop.io.Text$Comparator").unwrap(), Some(KeyOrder::Natural));
    assert_eq!(order("com.example.KeyFieldBasedComparator").unwrap(), None);
    let partitioner = Partitioner::from_settings(&settings(&[
        ("mapred.partitioner.class", "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"),
        ("mapred.text.key.partitioner.options", "-k3,3"),
        ("num.key.fields.for.partition", "2"),
        ("map.output.key.field.separator", "."),
    ]));
    let expected = Partitioner::Fields(KeyFields::parse("-k1,2", b".").unwrap());
    assert_eq!(partitioner.unwrap(), Some(expected));
}
