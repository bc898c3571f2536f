use howdah_formats::Pairs;

use super::*;

fn matches(pattern: &Pattern, batch: Batch) -> String {
    let mut found = String::new();
    let push = |text: &str| {
        found.extend(["<", text, ">"]);
        Ok::<_, Error>(())
    };
    pattern.for_each(batch, &DataType::Text, push, |error| error).unwrap();
    found
}

fn in_lines(pattern: &Pattern, text: &[u8]) -> String {
    matches(pattern, Batch::Lines { offset: 0, bytes: text })
}

/// A pattern, a line, and what Java 17 finds in it.
const RECORDED: &str = include_str!("recorded.tsv");

#[test]
fn finds_what_java_finds() {
    for case in RECORDED.lines() {
        let [java, line, expected] = case.split('\t').collect::<Vec<_>>()[..] else { panic!() };
        let found = Pattern::new(java, 0).map(|pattern| in_lines(&pattern, line.as_bytes()));
        assert_eq!(found.as_deref().unwrap_or("refused"), expected, "{java}: {found:?}");
    }
}

#[test]
fn a_block_gives_what_its_lines_give() {
    let text = b"ab a\r\n\r\nb\xffa \n a\rbb\n\nab";
    let mut records = Pairs::new();
    lines::for_each(text, |line| {
        records.push(b"", line);
        Ok::<_, ()>(())
    })
    .unwrap();
    let patterns = r"(a) (a*) ^(.) (.)$ (a\s*) (\s+b) ([^a]+) (a|\n) ()$ ^(b?) \A(.) (.)\z \b(\w) (?s)(a.) (a)?b (?-m)^(.) (b++)";
    for java in patterns.split(' ') {
        for pattern in [0, 1].map(|group| Pattern::new(java, group).unwrap()) {
            let expected = matches(&pattern, Batch::Pairs(&records));
            assert_eq!(in_lines(&pattern, text), expected, "{java}");
        }
    }
}

#[test]
fn classes_that_only_java_knows_are_refused() {
    for java in [r"\p{InGreek}", r"\p{javaLowerCase}", r"\X", r"\N{SPACE}"] {
        assert!(Pattern::new(java, 0).is_err(), "{java}");
    }
}

#[test]
fn a_missing_group_is_named() {
    let error = Pattern::new("(a)", 2).err().unwrap();
    assert_eq!(error.to_string(), "the regular expression (a) has no group 2");
}
