//! Java's regular expressions, searched a block of lines at a time.
//!
//! A pattern is translated into Rust's syntax and compiled twice. `fancy-regex` knows
//! all of it, and searches one record. Where the pattern needs no backtracking, the engine of the
//! `regex` crate searches a whole block, and so skips the lines between matches at memory speed.

mod translate;

use std::borrow::Cow;

use howdah_formats::{Batch, DataType, lines};
use regex_automata::util::pool::Pool;
use regex_automata::util::syntax;
use regex_automata::{Input, meta};

/// Why a pattern cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("the regular expression {pattern} {problem}")]
pub struct Error {
    pattern: String,
    problem: String,
}

/// A regular expression, and the group of it that is wanted.
pub struct Pattern {
    java: String,
    group: usize,
    for_records: fancy_regex::Regex,
    for_blocks: Option<meta::Regex>,
    /// Taken once for each block; the regex's own would be fought over for each match.
    caches: Pool<Option<meta::Cache>>,
}

impl Pattern {
    /// Compiles a pattern of `java.util.regex`. Group 0 is the whole match.
    pub fn new(java: &str, group: usize) -> Result<Pattern, Error> {
        let unfit = |problem: String| Error { pattern: java.to_owned(), problem };
        let rust =
            translate::translate(java).map_err(|why| unfit(format!("is not valid: {why}")))?;
        let for_records = fancy_regex::Regex::new(&rust.text)
            .map_err(|error| unfit(format!("is not valid: {error}")))?;
        if group >= for_records.captures_len() {
            return Err(unfit(format!("has no group {group}")));
        }
        let by_lines = syntax::Config::new().multi_line(true).crlf(true);
        let compile = || meta::Regex::builder().syntax(by_lines).build(&rust.text).ok();
        let for_blocks = rust.suits_blocks.then(compile).flatten();
        let caches = Pool::new(Option::default as fn() -> _);
        Ok(Pattern { java: java.to_owned(), group, for_records, for_blocks, caches })
    }

    /// Calls `visit` with the wanted group of each match in each value of `batch`, until it fails.
    /// As in Java, the values are text in which bytes that are not UTF-8 have become U+FFFD.
    /// `fail` makes the error for a search that backtracks too much.
    pub fn for_each<E>(
        &self,
        batch: Batch,
        values: &DataType,
        mut visit: impl FnMut(&str) -> Result<(), E>,
        fail: fn(Error) -> E,
    ) -> Result<(), E> {
        if let Batch::Lines { bytes, .. } = batch {
            return self.in_lines(&decode(bytes), &mut visit, fail);
        }
        let mut text = Vec::new();
        batch.try_for_each(|_, value| {
            text.clear();
            values.render(value, &mut text);
            self.in_record(&decode(&text), 0, &mut visit, fail)
        })
    }

    fn in_lines<E>(
        &self,
        text: &str,
        visit: &mut impl FnMut(&str) -> Result<(), E>,
        fail: fn(Error) -> E,
    ) -> Result<(), E> {
        let Some(done) = self.in_block(text, visit)? else { return Ok(()) };
        let start =
            memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..done]).map_or(0, |end| end + 1);
        let (rest, mut from) = (&text[start..], done - start);
        lines::for_each_at(rest.as_bytes(), |at, line| {
            self.in_record(&rest[at..][..line.len()], std::mem::take(&mut from), visit, fail)
        })
    }

    /// Searches all lines at once. A match within one line is the one that searching that line
    /// would give. At any other, this gives up and returns the end of the last match.
    fn in_block<E>(
        &self,
        text: &str,
        visit: &mut impl FnMut(&str) -> Result<(), E>,
    ) -> Result<Option<usize>, E> {
        let Some(regex) = &self.for_blocks else { return Ok(Some(0)) };
        let mut cache = self.caches.get();
        let cache = cache.get_or_insert_with(|| regex.create_cache());
        let (mut input, mut groups) = (Input::new(text), regex.create_captures());
        while let Some(found) = regex.search_with(cache, &input) {
            let whole = &text[found.range()];
            if whole.is_empty() || whole.bytes().any(|byte| byte == b'\n' || byte == b'\r') {
                return Ok(Some(input.start()));
            }
            if self.group == 0 {
                visit(whole)?;
            } else {
                regex.search_captures_with(cache, &input.clone().span(found.span()), &mut groups);
                groups.get_group(self.group).map_or(Ok(()), |span| visit(&text[span.range()]))?;
            }
            input.set_start(found.end());
        }
        Ok(None)
    }

    fn in_record<E>(
        &self,
        text: &str,
        mut from: usize,
        visit: &mut impl FnMut(&str) -> Result<(), E>,
        fail: fn(Error) -> E,
    ) -> Result<(), E> {
        while from <= text.len() {
            let groups = self.for_records.captures_from_pos(text, from).map_err(|error| {
                fail(Error {
                    pattern: self.java.clone(),
                    problem: format!("cannot be searched for: {error}"),
                })
            })?;
            let Some((whole, groups)) = groups.and_then(|all| Some((all.get(0)?, all))) else {
                break;
            };
            groups.get(self.group).map_or(Ok(()), |group| visit(group.as_str()))?;
            // Unlike Rust's iterators, Java finds an empty match right after another match.
            from = whole.end();
            if whole.range().is_empty() {
                from += text[from..].chars().next().map_or(1, char::len_utf8);
            }
        }
        Ok(())
    }
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_without_bom_handling(bytes).0
}

#[cfg(test)]
mod tests;
