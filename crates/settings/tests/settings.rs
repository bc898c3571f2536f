//! Names, values, references and XML files, as users give them.

use std::collections::{HashMap, HashSet};
use std::fs;

use howdah_settings::{Result, Setting, Settings, TABLE, closest, parse_size};

fn settings(pairs: &[(&str, &str)]) -> Settings {
    let mut settings = Settings::default();
    pairs.iter().for_each(|(name, value)| settings.set(name, *value));
    settings
}

/// Writes the files into one folder, and loads the first.
fn load(files: &[(&str, &[u8])]) -> Result<Settings> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let mut settings = Settings::default();
    settings.load_xml(folder.path().join(files[0].0))?;
    Ok(settings)
}

#[test]
fn no_name_is_listed_twice() {
    let mut seen = HashSet::new();
    for name in TABLE.iter().flat_map(Setting::names) {
        assert!(seen.insert(name), "{name}");
    }
}

#[test]
fn the_later_spelling_wins() {
    let settings = settings(&[("mapreduce.job.reduces", "3"), ("mapred.reduce.tasks", " 2 ")]);
    assert_eq!(settings.parse("mapreduce.job.reduces").unwrap(), Some(2));
    assert_eq!(settings.iter().count(), 1);
}

#[test]
fn a_bad_value_is_named() {
    let error = settings(&[("a.flag", "yes")]).flag("a.flag", false).unwrap_err();
    assert_eq!(error.to_string(), "the setting a.flag cannot be \"yes\": expected true or false");
}

#[test]
fn sizes_take_suffixes_and_never_wrap() {
    assert_eq!(parse_size("100M"), Ok(100 << 20));
    assert_eq!(parse_size("2gb"), Ok(2 << 30));
    for bad in ["", "M", "-1", "1.5G", "7x", "99999999999t"] {
        assert!(parse_size(bad).is_err(), "{bad}");
    }
}

#[test]
fn a_refused_setting_may_keep_its_default() {
    assert!(settings(&[("stream.recordreader.slowmatch", "false")]).check_supported().is_ok());
    let error = settings(&[("mapred.skip.out.dir", "bad")]).check_supported();
    assert!(error.unwrap_err().to_string().contains("mapreduce.job.skip.outdir=bad"));
}

#[test]
fn only_near_misses_get_a_suggestion() {
    assert_eq!(closest("mapreduce.job.reducers"), Some("mapreduce.job.reduces"));
    assert_eq!(closest("mapred.reduce.task"), Some("mapred.reduce.tasks"));
    assert_eq!(closest("mapred.reduce.tasks"), None);
    assert_eq!(closest("mapreduce.iterator.no"), None);
}

#[test]
fn references_nest_and_unknown_ones_stay() {
    let mut settings =
        settings(&[("a", "${b}/${nothing}/${env.HOWDAH_UNSET:-x}/${"), ("b", "${c}"), ("c", "1")]);
    settings.expand().unwrap();
    assert_eq!(settings.get("a"), Some("1/${nothing}/x/${"));
}

#[test]
fn references_that_never_end_are_refused() {
    assert!(settings(&[("a", "${b}"), ("b", "${a}")]).expand().is_err());
    let mut doubling = Settings::default();
    for level in 0..15 {
        doubling.set(format!("v{level}"), format!("${{v{}}}", level + 1).repeat(10));
    }
    assert!(doubling.expand().is_err());
}

#[test]
fn programs_see_every_name_and_no_credential() {
    let settings = settings(&[
        ("mapred.job.name", "a long name"),
        ("My-odd/key", "x"),
        ("fs.s3a.secret.key", "hush"),
        ("stream.jobconf.truncate.limit", "6"),
    ]);
    let variables: HashMap<_, _> = settings.environment().into_iter().collect();
    assert_eq!(variables["mapred_job_name"], "a long");
    assert_eq!(variables["mapreduce_job_name"], "a long");
    assert_eq!(variables["My_odd_key"], "x");
    assert_eq!(variables["mapred_reduce_tasks"], "1");
    assert!(!variables.values().any(|value| value == "hush"));
}

#[test]
fn xml_reads_the_same_however_it_was_saved() {
    let text = "<?xml version=\"1.0\"?>\n<configuration>\n<property>\n<name> city </name>\n\
                <value>北京 &amp; <![CDATA[<x>]]></value></property></configuration>";
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [Vec<u8>; 4] = [
        text.replace('\n', "\r\n").into(),
        format!("\u{feff}{text}").into(),
        format!("\n  {text}").into(),
        utf16,
    ];
    for bytes in saved {
        assert_eq!(load(&[("a.xml", &bytes)]).unwrap().get("city"), Some("北京 & <x>"));
    }
}

#[test]
fn includes_apply_in_place_and_final_holds() {
    let main = br#"<configuration xmlns:xi="http://www.w3.org/2001/XInclude">
        <xi:include href="base.xml"/>
        <xi:include href="absent.xml"><xi:fallback><property name="c" value="3"/></xi:fallback></xi:include>
        <property name="mapreduce.job.reduces" value="9"/><property name="b" value="9"/>
    </configuration>"#;
    let base = br#"<configuration>
        <property name="mapred.reduce.tasks" value="1" final="true"/><property name="b" value="2"/>
    </configuration>"#;
    let loaded = load(&[("main.xml", main), ("base.xml", base)]).unwrap();
    let all: Vec<_> = loaded.iter().collect();
    assert_eq!(all, [("b", "9"), ("c", "3"), ("mapreduce.job.reduces", "1")]);
}

#[test]
fn a_bad_file_is_named() {
    let circle = br#"<configuration><include href="bad.xml"/></configuration>"#;
    for bytes in [&b"<configuration>"[..], b"", b"<html/>", b"<configuration>\xff", circle] {
        let error = load(&[("bad.xml", bytes)]).unwrap_err();
        assert!(error.to_string().contains("bad.xml"), "{error}");
    }
}
