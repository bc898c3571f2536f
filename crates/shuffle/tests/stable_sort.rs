//! Holds the shuffle to a naive stable sort, whatever the keys, reducers, threads and budget.

use std::sync::Arc;

use howdah_formats::DataType;
use howdah_shuffle::keys::{KeyFields, KeyOrder, Partitioner};
use howdah_shuffle::{Collector, Error, Fold, Grouper, Layout, Merge, Run, Space};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

type Record = (Vec<u8>, Vec<u8>);

const ROOMY: usize = 256 << 20;

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn text_layout(order: KeyOrder, partitions: u32) -> Layout {
    Layout { key_type: DataType::Text, order, partitioner: Some(Partitioner::Hash), partitions }
}

fn sort_key(layout: &Layout, key: &[u8]) -> Vec<u8> {
    let mut sort_key = Vec::new();
    layout.order.sort_key(&layout.key_type, key, &mut sort_key);
    sort_key
}

fn collect(space: &Arc<Space>, layout: &Layout, records: &[Record]) -> Vec<Run> {
    let mut collector = Collector::new(space, layout.clone());
    records.iter().for_each(|(key, value)| collector.push(key, value).unwrap());
    collector.finish().unwrap()
}

/// Shuffles `records` in as many maps as `threads`, and compares each partition with a sort.
/// Returns the number of runs that were spilled.
fn check(records: &[Record], layout: &Layout, threads: usize, memory: usize) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let space = Space::new(memory, threads, folder.path().to_owned());
    let runs: Vec<Run> = std::thread::scope(|scope| {
        let maps = records.chunks(records.len().div_ceil(threads).max(1));
        let maps: Vec<_> = maps.map(|map| scope.spawn(|| collect(&space, layout, map))).collect();
        maps.into_iter().flat_map(|map| map.join().unwrap()).collect()
    });
    let mut sorted: Vec<_> = records.iter().map(|r| (sort_key(layout, &r.0), r)).collect();
    sorted.sort_by(|a, b| a.0.cmp(&b.0));

    for partition in 0..layout.partitions {
        let partitioner = layout.partitioner.as_ref().unwrap();
        let belongs = |(sort_key, (key, _)): &&(Vec<u8>, &Record)| {
            partitioner.partition(&layout.key_type, key, sort_key, layout.partitions) == partition
        };
        let expected: Vec<_> = sorted.iter().filter(belongs).collect();
        let groups: Vec<_> = expected.chunk_by(|a, b| a.0 == b.0).collect();
        let segments = runs.iter().filter_map(|run| run.segment(partition)).collect();
        let mut merge = Merge::new(&space, layout, segments, &|| true).unwrap();
        for group in &groups {
            let mut got = Vec::new();
            assert!(merge.peek().unwrap().unwrap().starts_group);
            let mut next = merge.next_entry().unwrap();
            while let Some(entry) = next {
                got.extend((0..entry.count).map(|_| (entry.key.to_vec(), entry.value.to_vec())));
                next = merge.next_in_group().unwrap();
            }
            assert!(got.iter().eq(group.iter().map(|(_, record)| *record)));
        }
        assert_eq!(merge.next_entry().unwrap(), None);
        let tally = merge.tally();
        assert_eq!((tally.groups, tally.records), (groups.len() as u64, expected.len() as u64));
        let mut largest: Vec<_> = groups.iter().map(|g| (g[0].0.clone(), g.len() as u64)).collect();
        largest.sort_by_key(|(_, records)| std::cmp::Reverse(*records));
        largest.truncate(5);
        let tallied = tally.largest_groups().into_iter();
        assert_eq!(Vec::from_iter(tallied.map(|(key, n)| (sort_key(layout, &key), n))), largest);
    }
    runs.iter().filter(|run| run.is_spilled()).count()
}

/// Keys around every length at which the code changes course, with few letters so that they tie.
fn keys() -> impl Strategy<Value = Vec<u8>> {
    let letters = || prop::sample::select(&[0u8, 1, b'1', b'2', b'\t', b'a', 0x7f, 0xff][..]);
    prop_oneof![
        vec(letters(), 0..3),
        vec(any::<u8>(), 10),
        (7..17usize, vec(letters(), 0..3)).prop_map(|(n, end)| [vec![0; n], end].concat()),
        (0..6usize, vec(letters(), 0..4))
            .prop_map(|(n, end)| [b"https://a.b".repeat(n), end].concat()),
    ]
}

fn values() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![
        60 => Just(b"1".to_vec()),
        20 => Just(b"the name of a file".to_vec()),
        20 => vec(0..2u8, 0..10),
        2 => vec(any::<u8>(), 60..200),
    ]
}

fn orders() -> impl Strategy<Value = KeyOrder> {
    let fields = |options| KeyOrder::Fields(KeyFields::parse(options, b"\t").unwrap());
    prop_oneof![
        4 => Just(KeyOrder::Natural),
        1 => Just(KeyOrder::Descending),
        1 => Just(fields("-k1,1n -k2,2r")),
    ]
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn equals_a_stable_sort(
        records in vec((keys(), values()), 0..1500),
        order in orders(),
        partitions in prop::sample::select(&[1u32, 2, 3, 17][..]),
        threads in 1..5usize,
        memory in prop::sample::select(&[4 << 10, 40 << 10, 700 << 10, ROOMY][..]),
    ) {
        check(&records, &text_layout(order, partitions), threads, memory);
    }

    #[test]
    fn orders_numbers_by_value(numbers in vec(-300..300i32, 0..500)) {
        let record = |(index, number): (usize, &i32)| {
            (number.to_be_bytes().to_vec(), (index / 100).to_string().into_bytes())
        };
        let records: Vec<_> = numbers.iter().enumerate().map(record).collect();
        let layout = Layout { key_type: DataType::Int, ..text_layout(KeyOrder::Natural, 3) };
        check(&records, &layout, 2, 40 << 10);
    }
}

/// Enough records for the table to grow, fill up, and be given up on and taken up again.
#[test]
fn equals_a_stable_sort_through_every_phase_of_the_table() {
    let scramble = |n: u64| n.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
    let mut records = Vec::new();
    let mut add = |count, record: &dyn Fn(u64) -> (String, String)| {
        records.extend((0..count).map(record).map(|(k, v)| (k.into_bytes(), v.into_bytes())));
    };
    add(40_000, &|n| (format!("w{}", scramble(n) % (n / 3 + 1)), "1".into()));
    add(20_000, &|n| (format!("https://example.org/{}", scramble(n) % 900), "1".into()));
    add(20_000, &|n| (format!("w{}", scramble(n) % 50), n.to_string()));
    add(3, &|n| ("w1".into(), n.to_string().repeat(100_000)));
    add(10_000, &|n| (format!("w{}", scramble(n) % 50), "1".into()));
    let layout = text_layout(KeyOrder::Natural, 3);
    assert_eq!(check(&records, &layout, 1, ROOMY), 0);
    assert!(check(&records, &layout, 1, 1 << 20) > 1);
    // This budget merges two runs at a time, so dozens of spills take several passes.
    assert!(check(&records, &layout, 2, 200 << 10) > 32);
}

#[test]
fn a_sender_may_choose_the_partition() {
    let space = Space::new(ROOMY, 1, std::env::temp_dir());
    let layout = Layout { partitioner: None, ..text_layout(KeyOrder::Natural, 2) };
    let records = [(b"b\0\0\0\x01".to_vec(), vec![]), (b"a\0\0\0\x01".to_vec(), vec![])];
    let runs = collect(&space, &layout, &records);
    assert!(runs[0].segment(0).is_none());
    let segments = vec![runs[0].segment(1).unwrap()];
    let mut merge = Merge::new(&space, &layout, segments, &|| true).unwrap();
    assert_eq!(merge.next_entry().unwrap().unwrap().key, b"a");

    let mut collector = Collector::new(&space, layout);
    collector.push(b"a\0\0\0\x02", b"").unwrap();
    assert!(matches!(collector.finish(), Err(Error::NoSuchPartition { partition: 2, .. })));
}

#[test]
fn a_spill_that_fails_names_its_folder() {
    let folder = tempfile::tempdir().unwrap().path().join("absent");
    let space = Space::new(4 << 10, 1, folder.clone());
    let mut collector = Collector::new(&space, text_layout(KeyOrder::Natural, 1));
    let pushed = (0..9999).try_for_each(|n: u32| collector.push(&n.to_be_bytes(), b""));
    assert!(pushed.unwrap_err().to_string().contains(folder.to_str().unwrap()));
}

#[test]
fn a_fold_loses_nothing_in_any_budget() {
    struct Sum(std::collections::BTreeMap<Vec<u8>, u64>);
    impl Fold for Sum {
        type State = u64;
        type Error = ();
        fn fold(&mut self, state: &mut u64, next: u64) -> Option<u64> {
            *state += next;
            None
        }
        fn emit(&mut self, key: &[u8], state: u64) -> Result<(), ()> {
            *self.0.entry(key.to_vec()).or_default() += state;
            Ok(())
        }
    }
    let key = |n: u64| format!("{:01$}", n * n % 5003, n as usize % 3 * 9).into_bytes();
    let mut expected = Sum(Default::default());
    (0..30_000).for_each(|n| expected.emit(&key(n), n).unwrap());
    for memory in [1 << 10, 1 << 20, ROOMY] {
        let space = Space::new(memory, 1, std::env::temp_dir());
        let mut grouper = Grouper::new(&space, Sum(Default::default()));
        (0..30_000).for_each(|n| grouper.push(&key(n), n).unwrap());
        assert_eq!(grouper.finish().unwrap().0, expected.0);
    }
}
