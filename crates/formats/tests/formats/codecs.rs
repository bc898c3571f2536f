//! Compressed files: Hadoop's, our own, and damaged ones.

use std::io::Read;

use howdah_formats::Error;

use super::*;

#[test]
fn files_that_hadoop_wrote_are_read() {
    let scratch = Scratch::new();
    for suffix in ["deflate", "gz", "bz2", "snappy", "lz4"] {
        let lines = scratch.read(&InputFormat::LINES, &sample(&format!("short.txt.{suffix}")));
        assert_eq!(lines.unwrap()[0].1, format!("written as {suffix}").as_bytes());
    }
    let text = scratch.text(&sample("many-blocks.txt.snappy")).unwrap();
    assert_eq!(howdah_formats::lines::count(&text), 1200);
    for name in ["many-blocks.txt.lz4", "many-chunks.txt.snappy", "many-chunks.txt.lz4"] {
        assert!(scratch.text(&sample(name)).unwrap() == text, "{name}");
    }
}

#[test]
fn large_files_come_back_whole() {
    let scratch = Scratch::new();
    let text = numbered_lines(45_000);
    for codec in Codec::ALL {
        let file = scratch.compress("out", codec, &text);
        assert!(scratch.bytes(&file).len() < text.len() * 101 / 100, "{codec:?}");
        assert!(scratch.text(&file).unwrap() == text, "{codec:?}");
    }
}

#[test]
fn members_are_joined_and_no_bytes_are_an_empty_file() {
    let scratch = Scratch::new();
    for codec in Codec::ALL {
        let members = ["", "one\ntw", "", "o\n"]
            .map(|text| scratch.bytes(&scratch.compress("member", codec, text.as_bytes())));
        let name = format!("joined{}", codec.suffix());
        let lines = scratch.read(&InputFormat::LINES, &scratch.put(&name, members.concat()));
        assert_eq!(values(lines.unwrap()), [b"one", b"two"], "{codec:?}");
        assert_eq!(scratch.read(&InputFormat::LINES, &scratch.put(&name, "")).unwrap(), []);
    }
}

#[test]
fn a_file_cut_anywhere_is_damaged() {
    let scratch = Scratch::new();
    for codec in Codec::ALL {
        let whole = scratch.bytes(&scratch.compress("whole", codec, &numbered_lines(5)));
        for len in 1..whole.len() {
            let file = scratch.put(&format!("cut{}", codec.suffix()), &whole[..len]);
            let result = scratch.read(&InputFormat::LINES, &file);
            let named =
                matches!(&result, Err(Error::Damaged { location, .. }) if *location == file);
            assert!(named, "{codec:?} cut at {len}: {result:?}");
        }
    }
}

#[test]
fn damage_found_by_the_thread_that_reads_ahead_is_reported() {
    let scratch = Scratch::new();
    let whole = scratch.bytes(&scratch.compress("whole", Codec::Gzip, &numbered_lines(40_000)));
    let error = scratch.read(&InputFormat::LINES, &scratch.put("cut.gz", &whole[..300_000]));
    assert!(error.unwrap_err().to_string().contains("cut.gz near byte 300000"));
}

#[test]
fn a_changed_byte_never_gives_other_text_where_there_is_a_checksum() {
    let scratch = Scratch::new();
    let text = numbered_lines(5);
    for codec in Codec::ALL {
        let whole = scratch.bytes(&scratch.compress("whole", codec, &text));
        for index in 0..whole.len() {
            let mut bytes = whole.clone();
            bytes[index] ^= 0x55;
            match scratch.text(&scratch.put(&format!("bad{}", codec.suffix()), bytes)) {
                Ok(_) if matches!(codec, Codec::Snappy | Codec::Lz4 | Codec::Zstd) => {}
                Ok(read) => assert_eq!(read, text, "{codec:?} changed at {index}"),
                Err(error) => assert!(matches!(error, Error::Damaged { .. }), "{error}"),
            }
        }
    }
}

#[test]
fn the_lz4_commands_framing_is_named() {
    let scratch = Scratch::new();
    let error =
        scratch.text(&scratch.put("frame.lz4", b"\x04\x22\x4d\x18\x64\x40\xa7")).unwrap_err();
    assert!(error.to_string().contains("not Hadoop's"), "{error}");
}

#[test]
fn bzip2_is_shared_out_by_blocks() {
    let scratch = Scratch::new();
    let file = sample("many-blocks.txt.bz2");
    let mut text = Vec::new();
    bzip2::read::MultiBzDecoder::new(&scratch.bytes(&file)[..]).read_to_end(&mut text).unwrap();
    let expected = values(scratch.read(&InputFormat::LINES, &scratch.put("plain", text)).unwrap());
    assert_eq!(expected.len(), 16_000);
    let maps = scratch.read_cut(&InputFormat::LINES, &file, 20_000);
    assert!(maps.iter().all(|records| !records.is_empty()));
    assert!(values(maps.concat()) == expected);
}

#[test]
fn bzip2_cut_at_any_byte_gives_each_line_once() {
    let scratch = Scratch::new();
    let members = ["", "a\r", "\nb", "b", "b\n", "", "\nc\r", "d"]
        .map(|text| scratch.bytes(&scratch.compress("member", Codec::Bzip2, text.as_bytes())));
    let file = scratch.put("in.bz2", members.concat());
    for size in [1, 7, 40, 100] {
        let lines = values(scratch.read_cut(&InputFormat::LINES, &file, size).concat());
        assert_eq!(lines, ["a", "bbb", "", "c", "d"].map(str::as_bytes), "cut every {size}");
    }
}
