//! Paths, URLs and globs.

use howdah_settings::{Settings, user_name};
use howdah_storage::{Bare, Location, Pattern};

use crate::Scratch;

#[test]
fn texts_resolve_to_urls_that_resolve_back() {
    let scratch = Scratch::new();
    let home = format!("hdfs:///user/{}", user_name());
    for (text, url) in [
        ("/a//b/./c/", "hdfs:///a/b/c"),
        ("/../../etc", "hdfs:///etc"),
        ("hdfs:/a", "hdfs:///a"),
        (".", &home),
        ("12:00.log", &format!("{home}/12:00.log")),
        ("notes:/a", &format!("{home}/notes:/a")),
        ("FILE:///a b/50%20#1?销售", "file:/a b/50%20#1?销售"),
        ("file://localhost/", "file:/"),
    ] {
        assert_eq!(scratch.at(text).to_string(), url);
        assert_eq!(scratch.at(url), scratch.at(text));
    }
}

#[test]
fn unusable_texts_are_refused() {
    let scratch = Scratch::new();
    for (text, cause) in [
        ("", "empty"),
        ("hdfs://", "no path"),
        ("file://", "no path"),
        ("file://data/x", "three slashes"),
        ("gopher://x/y", "No FileSystem for scheme \"gopher\""),
    ] {
        let error = scratch.storage.resolve(text, Bare::Default).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_bare_path_follows_the_default_file_system() {
    let mut settings = Settings::default();
    settings.set("fs.default.name", "file:///");
    let scratch = Scratch::with(&settings);
    assert_eq!(scratch.at("/a").to_string(), "file:/a");
    assert_eq!(scratch.at("a"), Location::local("a".as_ref()));
    assert_eq!(scratch.at("hdfs:///a").to_string(), "hdfs:///a");
}

#[test]
fn starts_with_compares_whole_names_on_one_volume() {
    let scratch = Scratch::new();
    let place = scratch.at("/ab/c");
    let within =
        ["/", "/ab", "/ab/c", "/a", "file:/ab"].map(|top| place.starts_with(&scratch.at(top)));
    assert_eq!(within, [true, true, true, false, false]);
}

#[test]
fn patterns_match_characters() {
    for (glob, yes, no) in [
        ("?月*", "一月.txt", "十一月"),
        ("*a*b", "aaxbab", "aaxba"),
        ("[!a-c一]", "二", "一"),
        ("[a-]", "-", "b"),
        ("{a,b{c,d}}e", "bde", "be"),
        (r"\*[{]", "*{", "a{"),
    ] {
        let pattern = Pattern::new(glob).unwrap();
        assert!(pattern.is_match(yes) && !pattern.is_match(no), "{glob}");
    }
    for glob in ["[a", "{a,b", "a\\", "[z-a]", &"{a,b}".repeat(40)] {
        assert!(Pattern::new(glob).unwrap_err().to_string().contains("Illegal file pattern"));
    }
}

#[test]
fn globs_cross_folders_and_find_odd_names() {
    let scratch = Scratch::new();
    for name in ["g/a/x", "g/b/x", "g/b/y", "g/file", "g/n[1]", "g/n1", "g/only[2]", "g/open["] {
        scratch.write(&scratch.local(name), "");
    }
    let top = scratch.local("g");
    let glob = |pattern: &str, bare| -> Vec<String> {
        let found = scratch.storage.glob(&format!("{top}/{pattern}"), bare).unwrap();
        found.iter().map(|status| status.location.path()[top.path().len() + 1..].into()).collect()
    };
    assert_eq!(glob("*/x", Bare::Default), ["a/x", "b/x"]);
    assert_eq!(glob("{b/y,a/*,a/x,none}", Bare::Default), ["a/x", "b/y"]);
    assert_eq!(glob("file/*", Bare::Default), [""; 0]);
    assert_eq!(glob("n[1]", Bare::Default), ["n1"]);
    assert_eq!(glob("n[1]", Bare::Local), ["n[1]"]);
    assert_eq!(glob("only[2]", Bare::Default), ["only[2]"]);
    assert_eq!(glob("open[", Bare::Default), ["open["]);
}
