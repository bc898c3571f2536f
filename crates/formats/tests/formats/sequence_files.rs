//! SequenceFiles and MapFiles.

use howdah_formats::{Compression, DataType, Error, SplitRules, list_inputs, plan_splits};
use howdah_storage::Bare;

use super::*;

const TYPED: InputFormat = InputFormat::SequenceFile { as_text: false };
const NUMBERED: Schema = Schema { key: DataType::VInt, value: DataType::Text };

fn numbered(count: i32, value_len: usize) -> Vec<Record> {
    (-200..count - 200).map(|n| record(n.to_be_bytes(), format!("{n:value_len$}"))).collect()
}

fn format(compression: Compression) -> OutputFormat {
    OutputFormat::SequenceFile { compression }
}

#[test]
fn files_that_hadoop_wrote_print_as_in_java() {
    let scratch = Scratch::new();
    let text = |name: &str| String::from_utf8(scratch.text(&sample(name)).unwrap()).unwrap();
    assert_eq!(
        text("long-bytes.seq"),
        "1\t00 0a 7f 80 ff\n-9223372036854775808\t\n5000000000\t68 69\n"
    );
    assert_eq!(text("text-null.seq"), "no value\t(null)\n");
    assert_eq!(text("empty.seq"), "");
    assert!(text("vint-double.seq").contains("-112\t1.0E-4\n-113\t9999999.0\n65536\t1.0E7\n"));
    for codec in ["default", "gzip", "bzip2", "snappy", "lz4"] {
        for kind in ["record", "block"] {
            let text = text(&format!("{kind}-{codec}.seq"));
            assert_eq!(text.lines().count(), 60);
            assert!(text.lines().last().unwrap().starts_with(&format!("{codec}-59\t")));
        }
    }
}

#[test]
fn splits_hold_the_records_that_hadoops_do() {
    let scratch = Scratch::new();
    let rules = SplitRules { maps: Some(1000), ..SplitRules::default() };
    for (name, expected) in
        [("many-syncs.seq", &[4188, 4105, 1207][..]), ("many-blocks.seq", &[10775, 3225])]
    {
        let inputs = [scratch.storage.status(&sample(name)).unwrap()];
        let splits = plan_splits(&scratch.storage, &TYPED, &inputs, &rules).unwrap();
        let counts =
            splits.iter().map(|split| scratch.read_range(&TYPED, &split.ranges[0]).unwrap().len());
        assert_eq!(counts.collect::<Vec<_>>(), expected);
    }
}

#[test]
fn records_come_back_in_every_codec() {
    let scratch = Scratch::new();
    let records = numbered(20, 5);
    for compression in [Compression::None, Compression::Record, Compression::Block] {
        for codec in Codec::ALL {
            for records in [&records[..], &[]] {
                let file =
                    scratch.write("out", &format(compression), Some(codec), &NUMBERED, records);
                assert_eq!(scratch.read(&InputFormat::Auto, &file.unwrap()).unwrap(), records);
            }
        }
    }
}

#[test]
fn every_record_is_read_once() {
    let scratch = Scratch::new();
    for (compression, count, sizes) in [
        (Compression::None, 3000, [977, 102_400]),
        (Compression::Block, 25_000, [977, 60_000]),
        (Compression::Record, 3, [1, 13]),
        (Compression::Block, 3, [1, 13]),
    ] {
        let records = numbered(count, 100);
        let file = scratch
            .write("out", &format(compression), Some(Codec::Lz4), &NUMBERED, &records)
            .unwrap();
        for size in sizes {
            let maps = scratch.read_cut(&TYPED, &file, size);
            assert_eq!(maps.iter().filter(|records| !records.is_empty()).count() > 1, count > 3);
            assert!(maps.concat() == records, "{compression:?} cut every {size}");
        }
    }
}

#[test]
fn fields_can_be_read_as_they_are_serialised() {
    let scratch = Scratch::new();
    let records =
        scratch.read(&InputFormat::SequenceFileAsBinary, &sample("text-int.seq")).unwrap();
    assert_eq!(records[0], record("\x04pear", [0, 0, 0, 3]));
}

#[test]
fn a_users_class_is_carried_but_not_printed() {
    let scratch = Scratch::new();
    let schema = Schema { key: DataType::Null, value: DataType::Other("geo.Point".into()) };
    let records = [record("", "xy")];
    let file = scratch.write("out", &format(Compression::None), None, &schema, &records).unwrap();
    assert_eq!(scratch.read(&TYPED, &file).unwrap(), records);
    assert!(scratch.text(&file).unwrap_err().to_string().contains("geo.Point"));
}

#[test]
fn damage_gives_an_error_or_whole_records() {
    let scratch = Scratch::new();
    let records = numbered(3, 5);
    for compression in [Compression::None, Compression::Record, Compression::Block] {
        let file =
            scratch.write("out", &format(compression), Some(Codec::Snappy), &NUMBERED, &records);
        let whole = scratch.bytes(&file.unwrap());
        for index in 0..whole.len() {
            match scratch.read(&TYPED, &scratch.put("cut", &whole[..index])) {
                Ok(read) => assert!(records.starts_with(&read) && read.len() < records.len()),
                Err(error) => assert!(matches!(error, Error::Damaged { .. }), "{error}"),
            }
            for byte in [0, 0x7f, 0x88, 0xff] {
                let bytes = [&whole[..index], &[byte], &whole[index + 1..]].concat();
                let result = scratch.read(&TYPED, &scratch.put("bad", bytes));
                assert!(matches!(result, Ok(_) | Err(Error::Damaged { .. })), "{result:?}");
            }
        }
    }
}

#[test]
fn a_cut_record_is_named_with_its_offset() {
    let scratch = Scratch::new();
    let whole = scratch.bytes(&sample("text-null.seq"));
    let error =
        scratch.read(&TYPED, &scratch.put("cut.seq", &whole[..whole.len() - 1])).unwrap_err();
    assert!(error.to_string().contains("cut.seq near byte 86"), "{error}");
}

#[test]
fn a_map_file_is_indexed_and_read_as_its_data() {
    let scratch = Scratch::new();
    let map_file = OutputFormat::MapFile { compression: Compression::None };
    let records = numbered(300, 5);
    let folder = scratch.write("out/part-00000", &map_file, None, &NUMBERED, &records).unwrap();

    let inputs =
        list_inputs(&scratch.storage, &[scratch.at("out").to_string()], Bare::Local, false);
    let splits = plan_splits(&scratch.storage, &TYPED, &inputs.unwrap(), &SplitRules::default());
    assert_eq!(scratch.read_range(&TYPED, &splits.unwrap()[0].ranges[0]).unwrap(), records);

    let data = scratch.bytes(&folder.join("data"));
    let index = scratch.read(&TYPED, &folder.join("index")).unwrap();
    assert_eq!(index.len(), 3);
    for ((key, offset), expected) in index.into_iter().zip(records.iter().step_by(128)) {
        let offset = u64::from_be_bytes(offset.try_into().unwrap()) as usize;
        let mut serialised = Vec::new();
        NUMBERED.key.serialize(&key, &mut serialised);
        assert_eq!(key, expected.0);
        assert!(data[offset + 8..].starts_with(&serialised));
    }

    let descending = [records[1].clone(), records[0].clone()];
    let error = scratch.write("bad", &map_file, None, &NUMBERED, &descending).unwrap_err();
    assert!(error.to_string().starts_with("key out of order: -200"), "{error}");
}
