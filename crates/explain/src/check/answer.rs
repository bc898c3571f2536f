//! A job's result as a bag of lines, and how two of them differ.

use std::collections::BTreeMap;

use crate::text::printable;

/// How often each line occurs, with its decimals rounded.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Answer(BTreeMap<Vec<u8>, (usize, Vec<u8>)>);

impl Answer {
    /// Adds the lines of a part file.
    pub fn add(&mut self, part: &[u8]) {
        for line in part.split_inclusive(|&byte| byte == b'\n') {
            let line = line.strip_suffix(b"\n").unwrap_or(line);
            self.0.entry(rounded(line)).or_insert_with(|| (0, line.to_vec())).0 += 1;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `other` has all of its lines.
    pub fn is_part_of(&self, other: &Answer) -> bool {
        self.0.keys().all(|line| self.count(line) <= other.count(line))
    }

    /// The smallest key whose lines differ, and those lines under the two answers' `names`.
    pub fn difference(&self, other: &Answer, names: (&str, &str)) -> Option<String> {
        let differs = |line: &&Vec<u8>| self.count(line) != other.count(line);
        let key =
            self.0.keys().chain(other.0.keys()).filter(differs).map(|line| key_of(line)).min()?;
        let side = |answer: &Answer| {
            let mut differing = answer.0.iter().filter(|(line, _)| differs(line));
            // Lines with no tab, such as those of `uniq -c`, have no key to be paired by.
            let is_fellow = |line: &[u8]| {
                key_of(line) == key || !(line.contains(&b'\t') || self.has_key(other, key))
            };
            match differing.find(|(line, _)| is_fellow(line)) {
                Some((_, (1, line))) => printable(line),
                Some((_, (count, line))) => format!("{} ({count} times)", printable(line)),
                None => "(no such line)".to_owned(),
            }
        };
        let width = names.0.len().max(names.1.len()) + 1;
        let (first, second) = (format!("{}:", names.0), format!("{}:", names.1));
        let heading = match self.has_key(other, key) {
            true => format!("The smallest key that differs is \"{}\"", printable(key)),
            false => "The first lines that differ are".to_owned(),
        };
        Some(format!(
            "  {heading}\n    {first:width$} {}\n    {second:width$} {}",
            side(self),
            side(other)
        ))
    }

    /// Whether a line of either answer has `key` before a tab.
    fn has_key(&self, other: &Answer, key: &[u8]) -> bool {
        let start = [key, b"\t"].concat();
        let has = |answer: &Answer| {
            answer.0.range(start.clone()..).next().is_some_and(|(line, _)| line.starts_with(&start))
        };
        has(self) || has(other)
    }

    fn count(&self, line: &[u8]) -> usize {
        self.0.get(line).map_or(0, |(count, _)| *count)
    }
}

fn key_of(line: &[u8]) -> &[u8] {
    line.split(|&byte| byte == b'\t').next().unwrap_or(line)
}

/// Sums of floating-point numbers differ in their last digits with any change of order, which is no
/// fault of the job's. So after the key, decimals keep ten digits.
fn rounded(line: &[u8]) -> Vec<u8> {
    let key = if line.contains(&b'\t') { key_of(line) } else { &[] };
    let is_numeric = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
    let mut out = key.to_vec();
    for run in line[key.len()..].chunk_by(|a, b| is_numeric(a) == is_numeric(b)) {
        let decimal = str::from_utf8(run).ok().filter(|text| text.contains('.'));
        match decimal.and_then(|text| text.parse::<f64>().ok()) {
            Some(number) => out.extend(format!("{number:.9e}").bytes()),
            None => out.extend(run),
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    fn difference(one: &str, other: &str) -> Option<String> {
        let [one, other] = [one, other].map(|text| {
            let mut answer = Answer::default();
            answer.add(text.as_bytes());
            answer
        });
        one.difference(&other, ("a", "b"))
    }

    #[test]
    fn order_and_rounding_are_no_difference() {
        assert_eq!(difference("x\t0.3\ny\t1\n", "y\t1\nx\t0.30000000000000004\n"), None);
        assert!(difference("x\t0.3\n", "x\t0.3000001\n").is_some());
        assert!(difference("x\t12345678901234\n", "x\t12345678901235\n").is_some());
        assert!(difference("x\nx\n", "x\n").is_some());
    }

    #[test]
    fn the_smallest_key_is_named() {
        let text = difference("a\t1\nb\t2\nc\t3\n", "a\t1\nc\t4\n").unwrap();
        assert_eq!(
            text,
            "  The smallest key that differs is \"b\"\n    a: b\t2\n    b: (no such line)"
        );
    }
}
