//! Text, fixed-width and XML records, however a file is cut.

use howdah_formats::{Batch, SplitRules, lines, plan_splits};
use proptest::prelude::*;

use super::*;

const UTF8_MARK: &[u8] = b"\xef\xbb\xbf";

/// Records with their offsets, found a byte at a time. The first of `ends` that fits ends one.
fn naive_records(text: &[u8], ends: &[&[u8]]) -> Vec<Record> {
    let mut start = if text.starts_with(UTF8_MARK) { UTF8_MARK.len() } else { 0 };
    let mut records = Vec::new();
    while start < text.len() {
        let end_at = |at: usize| ends.iter().find(|end| text[at..].starts_with(end));
        let stop = (start..text.len()).find(|&at| end_at(at).is_some()).unwrap_or(text.len());
        let offset = if records.is_empty() { 0 } else { start as u64 };
        records.push(record(offset.to_be_bytes(), &text[start..stop]));
        start = stop + end_at(stop).map_or(0, |end| end.len());
    }
    records
}

fn naive_lines(text: &[u8]) -> Vec<Record> {
    naive_records(text, &[b"\r\n", b"\r", b"\n"])
}

fn text_of(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = Vec<u8>> {
    (any::<bool>(), prop::collection::vec(prop::sample::select(pieces), 0..most)).prop_map(
        |(marked, pieces)| {
            [if marked { UTF8_MARK } else { b"" }, pieces.concat().as_bytes()].concat()
        },
    )
}

fn any_lines() -> impl Strategy<Value = Vec<u8>> {
    text_of(&["a", "\n", "\r", "\r\n", "a somewhat longer piece"], 40)
}

fn read_planned(
    scratch: &Scratch,
    format: &InputFormat,
    file: &Location,
    maps: u64,
) -> Vec<Vec<Record>> {
    let rules = SplitRules { maps: Some(maps), ..SplitRules::default() };
    let inputs = [scratch.storage.status(file).unwrap()];
    let splits = plan_splits(&scratch.storage, format, &inputs, &rules).unwrap();
    splits.iter().map(|split| scratch.read_range(format, &split.ranges[0]).unwrap()).collect()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn lines_are_found_in_any_block(text in any_lines()) {
        let text = text.strip_prefix(UTF8_MARK).unwrap_or(&text);
        let mut found = Vec::new();
        lines::for_each(text, |line| -> Result<()> {
            found.push(line.to_vec());
            Ok(())
        })?;
        prop_assert_eq!(lines::count(text), found.len() as u64);
        prop_assert_eq!(found, values(naive_lines(text)));
    }

    #[test]
    fn every_line_is_read_once(text in any_lines(), size in 1..100_u64) {
        let scratch = Scratch::new();
        let file = scratch.put("in", &text);
        for size in [1, size] {
            let records = scratch.read_cut(&InputFormat::LINES, &file, size).concat();
            prop_assert_eq!(records, naive_lines(&text));
        }
    }

    #[test]
    fn every_delimited_record_is_read_once(
        text in text_of(&["<", ">", "<>", "\n", "a somewhat longer piece"], 40),
        delimiter in prop::sample::select(&["<>", "<<>", "\n", "<<", "<><"][..]),
        maps in 1..200_u64,
    ) {
        let scratch = Scratch::new();
        let format = InputFormat::Text { delimiter: Some(delimiter.into()) };
        let records = read_planned(&scratch, &format, &scratch.put("in", &text), maps).concat();
        prop_assert_eq!(records, naive_records(&text, &[delimiter.as_bytes()]));
    }

    #[test]
    fn each_map_gets_n_lines(text in any_lines(), lines in 1..5_usize, packed: bool) {
        let scratch = Scratch::new();
        let file = if packed { scratch.compress("in", Codec::Gzip, &text) } else { scratch.put("in", &text) };
        let maps = read_planned(&scratch, &InputFormat::NLine { lines: lines as u64 }, &file, 1);
        let expected = naive_lines(&text);
        prop_assert_eq!(maps, expected.chunks(lines).collect::<Vec<_>>());
    }

    #[test]
    fn every_row_is_read_once(rows in prop::collection::vec(any::<[u8; 7]>(), 0..30), size in 1..50_u64) {
        let scratch = Scratch::new();
        let file = scratch.put("in", rows.concat());
        let read = |format| scratch.read_cut(&format, &file, size).concat();
        let halves: Vec<_> = rows.iter().map(|row| record(&row[..2], &row[2..])).collect();
        prop_assert_eq!(read(InputFormat::FixedWidth { key_len: 2, value_len: 5 }), halves);
        let keyed = rows.iter().zip(0_u64..).map(|(row, n)| record((7 * n).to_be_bytes(), row));
        prop_assert_eq!(read(InputFormat::FixedLength { len: 7 }), keyed.collect::<Vec<_>>());
    }

    #[test]
    fn every_xml_record_is_read_once(gaps in prop::collection::vec(0..90_usize, 0..9), size in 1..90_u64) {
        let scratch = Scratch::new();
        let element = |&len: &usize| format!("<b>{}</b>", "\n".repeat(len));
        let text: String = gaps.iter().map(|len| "<".repeat(*len) + &element(len)).collect();
        let format = InputFormat::Xml { begin: "<b>".into(), end: "</b>".into() };
        let records = scratch.read_cut(&format, &scratch.put("in", text + "</all>"), size).concat();
        prop_assert_eq!(records, gaps.iter().map(|len| record(element(len), "")).collect::<Vec<_>>());
    }
}

#[test]
fn batches_are_the_files_own_bytes_and_never_divide_a_crlf() {
    let scratch = Scratch::new();
    for lead in ["", "x"] {
        let text = format!("{lead}{}{}\rlast", "\r\n".repeat(200_000), "long".repeat(500_000));
        let file = scratch.storage.status(&scratch.put("in", &text)).unwrap();
        let range = FileRange::whole(&file);
        let mut reader = Reader::open(&scratch.storage, &InputFormat::LINES, &range).unwrap();
        let mut seen = Vec::new();
        while let Some(Batch::Lines { offset, bytes }) = reader.next_batch().unwrap() {
            assert_eq!(offset, seen.len() as u64);
            assert_ne!(bytes[0], b'\n');
            seen.extend_from_slice(bytes);
        }
        assert!(seen == (text + "\n").into_bytes());
        assert_eq!(reader.bytes_read(), file.len);
    }
}

#[test]
fn utf16_is_decoded_and_never_split() {
    let scratch = Scratch::new();
    let text = "zoë\r\n大象\r\n😀";
    let expected = naive_lines(text.as_bytes());
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes = utf16(text, unit);
        for file in [scratch.put("in", &bytes), scratch.compress("in", Codec::Bzip2, &bytes)] {
            assert_eq!(read_planned(&scratch, &InputFormat::LINES, &file, 9), [&expected[..]]);
            let maps = read_planned(&scratch, &InputFormat::NLine { lines: 1 }, &file, 1);
            assert_eq!(maps, expected.chunks(1).collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_line_is_cut_at_its_first_separator() {
    let scratch = Scratch::new();
    let file = scratch.put("in", "b=2=two\r\nbare\n=orphan");
    let records = scratch.read(&InputFormat::KeyValueText { separator: b'=' }, &file).unwrap();
    assert_eq!(records, [record("b", "2=two"), record("bare", ""), record("", "orphan")]);
}

#[test]
fn long_lines_can_be_skipped() {
    let scratch = Scratch::new();
    let limit = settings(&[("mapred.linerecordreader.maxlength", "4")]);
    let format = InputFormat::from_class("TextInputFormat", &limit).unwrap().unwrap().format;
    let file = scratch.put("in", "ab\nabc\ncd\r\n".to_owned() + &"long\n".repeat(200_000) + "e\n");
    assert_eq!(values(scratch.read(&format, &file).unwrap()), [&b"ab"[..], b"e"]);
}

#[test]
fn a_cut_record_is_named_with_its_offset() {
    let scratch = Scratch::new();
    let file = scratch.put("rows", "<b></b><b>cut");
    let xml = InputFormat::Xml { begin: "<b>".into(), end: "</b>".into() };
    for format in [xml, InputFormat::FixedWidth { key_len: 2, value_len: 5 }] {
        let message = scratch.read(&format, &file).unwrap_err().to_string();
        assert!(message.contains("rows near byte 7: the file ends in the middle"), "{message}");
    }
}
