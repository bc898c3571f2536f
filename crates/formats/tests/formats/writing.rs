//! Text output, and what every writer promises.

use std::io::{self, Write};

use howdah_formats::DataType;
use howdah_storage::Sink;

use super::*;

fn text(separator: &str, always_separate: bool) -> OutputFormat {
    OutputFormat::Text { separator: separator.into(), always_separate }
}

#[test]
fn text_is_laid_out_as_in_hadoop() {
    let scratch = Scratch::new();
    let written = |format, key, value, records: &[Record]| {
        let file = scratch.write("out", &format, None, &Schema { key, value }, records).unwrap();
        String::from_utf8(scratch.bytes(&file)).unwrap()
    };
    use DataType::{Int, Null, Text};
    let words = [record("a", "b"), record("c", "")];
    assert_eq!(written(text("\t", true), Text, Text, &words), "a\tb\nc\t\n");
    assert_eq!(written(text("\t", false), Text, Text, &words), "a\tb\nc\n");
    assert_eq!(written(text("::", false), Text, Text, &words), "a::b\nc\n");
    assert_eq!(written(text("\t", true), Text, Int, &[record("a", [0xff; 4])]), "a\t-1\n");
    assert_eq!(written(text("\t", true), Null, Text, &[record("", "v")]), "v\n");
    assert_eq!(written(text("\t", true), Text, Null, &[record("k", "")]), "k\n");
    assert_eq!(written(text("\t", true), Null, Null, &[record("", "")]), "");
    assert_eq!(written(OutputFormat::Raw, Text, Text, &words), "abc");
    assert_eq!(written(OutputFormat::Null, Text, Text, &words), "");
}

#[test]
fn the_bytes_do_not_depend_on_how_writes_are_cut() {
    let scratch = Scratch::new();
    let lines = numbered_lines(50_000);
    for codec in [None, Some(Codec::Gzip), Some(Codec::Lz4)] {
        let [small, large] = [1000, 700_000].map(|size| {
            let (file, format) = (scratch.at("out"), text("\t", true));
            let mut writer =
                Writer::create(&scratch.storage, &file, &format, codec, &Schema::TEXT).unwrap();
            lines.chunks(size).try_for_each(|chunk| writer.write_lines(chunk)).unwrap();
            let len = writer.finish().unwrap();
            let bytes = scratch.bytes(&file);
            assert_eq!(len, bytes.len() as u64);
            bytes
        });
        assert!(small == large, "{codec:?}");
        assert_eq!(small == lines, codec.is_none());
    }
}

struct FullDisk;

impl Write for FullDisk {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(io::ErrorKind::StorageFull.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for FullDisk {
    fn finish(self: Box<Self>) -> howdah_storage::Result<()> {
        Ok(())
    }

    fn close(self: Box<Self>) -> howdah_storage::Result<()> {
        Ok(())
    }
}

#[test]
fn a_failed_write_is_reported_from_either_thread() {
    for records in [1, 1000, 10_000] {
        let mut writer =
            Writer::new(Box::new(FullDisk), &OutputFormat::Raw, None, &Schema::TEXT).unwrap();
        let written = (0..records).try_for_each(|_| writer.write(&[0; 1000], b""));
        let error = written.and_then(|()| writer.finish()).unwrap_err();
        assert!(error.to_string().contains("no storage space"), "{error}");
    }
}

#[test]
fn settings_choose_format_and_codec() {
    let chosen = settings(&[
        ("mapred.textoutputformat.separator", ","),
        ("mapred.output.compress", "true"),
        ("mapred.output.compression.codec", "org.apache.hadoop.io.compress.GzipCodec"),
    ]);
    let format =
        OutputFormat::from_class("org.apache.hadoop.mapred.TextOutputFormat", &chosen).unwrap();
    assert_eq!(format, Some(text(",", true)));
    assert_eq!(format.unwrap().file_suffix(Codec::for_output(&chosen).unwrap()), ".gz");
    assert_eq!(OutputFormat::from_class("com.example.TextOutputFormat", &chosen).unwrap(), None);

    let lzo = settings(&[
        ("mapred.output.compress", "true"),
        ("mapred.output.compression.codec", "a.LzoCodec"),
    ]);
    assert!(Codec::for_output(&lzo).unwrap_err().to_string().contains("a.LzoCodec"));
}
