//! The parsers that can be called directly.

use std::fs;
use std::io::{self, Cursor};
use std::sync::LazyLock;

use fastrand::Rng;
use howdah_formats::{DataType, FileRange, InputFormat, Reader, print_as_text, typed_bytes};
use howdah_settings::Settings;
use howdah_shuffle::keys::{KeyFields, KeyOrder, Partitioner};
use howdah_shuffle::{Collector, Layout, Merge, Segment, Space};
use howdah_storage::{Location, Storage};

use crate::mutate::{concoct, mutate};

/// The names and contents of the smaller files that Hadoop wrote for the conformance cases.
static SAMPLES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance/data/formats");
    let entries = fs::read_dir(folder).unwrap().flatten();
    let named =
        |it: fs::DirEntry| (it.file_name().into_string().unwrap(), fs::read(it.path()).unwrap());
    let mut samples: Vec<_> = entries.map(named).filter(|it| it.1.len() < 20_000).collect();
    samples.sort();
    samples
});

pub fn sequence_file(random: &mut Rng) -> bool {
    let formats = [false, true].map(|as_text| InputFormat::SequenceFile { as_text });
    read_sample(true, &random.choice(formats).unwrap(), random)
}

pub fn compressed_text(random: &mut Rng) -> bool {
    read_sample(false, &InputFormat::LINES, random)
}

/// Reads a damaged sample whole or in part, and prints it. An error must name the file.
fn read_sample(is_sequence: bool, format: &InputFormat, random: &mut Rng) -> bool {
    let samples: Vec<_> =
        SAMPLES.iter().filter(|it| it.0.ends_with(".seq") == is_sequence).collect();
    let (name, bytes) = random.choice(samples).unwrap();
    let (folder, bytes) = (tempfile::tempdir().unwrap(), mutate(bytes, random));
    fs::write(folder.path().join(name), &bytes).unwrap();
    let storage = Storage::with_home(&Settings::default(), folder.path());
    let is_split = (is_sequence || name.ends_with(".bz2")) && random.bool();
    let start = if is_split { random.usize(..=bytes.len()) } else { 0 };
    let location = Location::local(&folder.path().join(name));
    let range = FileRange { location, start: start as u64, len: (bytes.len() - start) as u64 };
    let read = Reader::open(&storage, format, &range).and_then(|mut reader| {
        while reader.next_batch()?.is_some() {}
        Ok(())
    });
    let outcomes = [read, print_as_text(&storage, &range.location, &mut io::sink())];
    for error in outcomes.iter().filter_map(|outcome| outcome.as_ref().err()) {
        assert!(error.to_string().contains(name), "{error}");
    }
    outcomes[0].is_ok()
}

pub fn typed_bytes(random: &mut Rng) -> bool {
    const NESTED: &[u8] = b"\x0a\0\0\0\x02\x07\0\0\0\x01b\x09\x03\xff\xff\xff\xfe\x02\x01\xff\
        \x06\x3f\xf0\0\0\0\0\0\0\x08\0\0\0\x02\x05\x3f\xc0\0\0\x32\0\0\0\x02\x0a\xff";
    let bytes = mutate(NESTED, random);
    let len = typed_bytes::object_len(&bytes).ok().flatten();
    let object = &bytes[..len.unwrap_or(bytes.len())];
    DataType::TypedBytes.render(object, &mut Vec::new());
    KeyOrder::Natural.sort_key(&DataType::TypedBytes, object, &mut Vec::new());
    Partitioner::Hash.partition(&DataType::TypedBytes, object, object, 7);
    len.is_some()
}

/// The entries inside spills and shuffle files.
pub fn shuffled_records(random: &mut Rng) -> bool {
    let space = Space::new(1 << 20, 1, std::env::temp_dir());
    let (order, partitioner) = (KeyOrder::Natural, Some(Partitioner::Hash));
    let layout = Layout { key_type: DataType::Text, order, partitioner, partitions: 1 };
    let mut collector = Collector::new(&space, layout.clone());
    for _ in 0..10 {
        let [key, value] = [(); 2].map(|()| concoct(&["", "a", "a long beginning"], 2, random));
        collector.push(key.as_bytes(), value.as_bytes()).unwrap();
    }
    let runs = collector.finish().unwrap();
    let Some(Segment::Memory(whole)) = runs[0].segment(0) else { panic!("it spilled") };
    let damaged = mutate(whole, random);
    let stream =
        Segment::Stream { len: damaged.len() as u64, reader: Box::new(Cursor::new(damaged)) };
    let merge = Merge::new(&space, &layout, vec![Segment::Memory(whole), stream], &|| true);
    let read = merge.and_then(|mut merge| {
        while merge.next_entry()?.is_some() {}
        Ok(())
    });
    read.is_ok()
}

pub fn key_specification(random: &mut Rng) -> bool {
    const NUMBERS: &[&str] =
        &["0", "1", "2", "3", "4294967295", "4294967296", "99999999999999999999"];
    const KEYS: &[&str] =
        &["\t", ".", "-", " ", "0", "7", "e", "象", "::", "123456789012345678901"];
    let mut piece = |_| {
        let marks = ["-k", " -k", " -k ", ",", ",", ".", ".", "n,", "r -k", " -n -k", "象"];
        concoct(&marks, 1, random) + &concoct(NUMBERS, 1, random)
    };
    let options = format!("-k1{}", (0..3).map(&mut piece).collect::<String>());
    let separator = concoct(&["", "\t", ".", ":"], 2, random);
    let Ok(fields) = KeyFields::parse(&options, separator.as_bytes()) else { return false };
    let (key, mut sort_key) = (concoct(KEYS, 12, random), Vec::new());
    KeyOrder::Fields(fields.clone()).sort_key(&DataType::Text, key.as_bytes(), &mut sort_key);
    assert!(
        Partitioner::Fields(fields).partition(&DataType::Text, key.as_bytes(), &sort_key, 7) < 7
    );
    true
}
