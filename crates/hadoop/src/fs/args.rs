//! A command's options and operands.
//!
//! The grammar is Hadoop's, which no argument library shares: an option is a whole word after one
//! dash (`-skipTrash`), letters do not combine (`-rf` is refused), and options come first.

use std::str::FromStr;

use super::table::Command;
use super::{Failure, Result};

/// What becomes of a word that does not fit "known options, then operands".
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// The first operand ends the options, and an unknown option is a mistake.
    Strict,
    /// An unknown option is the first operand, as in `-chmod -w FILE`.
    DashedOperands,
    /// Options may follow operands.
    Mixed,
}

pub(super) struct Args<'a> {
    options: Vec<(&'a str, &'a str)>,
    pub(super) operands: Vec<&'a str>,
}

impl<'a> Args<'a> {
    pub(super) fn parse(command: &Command, words: &'a [String]) -> Result<Self> {
        let (least, most) = (*command.operands.start(), *command.operands.end());
        let takes = |name, mark| {
            command.options.split_whitespace().any(|known| known.strip_suffix(mark) == Some(name))
        };
        let mut options: Vec<_> = command.implied.map(|name| (name, "")).into_iter().collect();
        let mut operands = Vec::new();
        let mut words = words.iter().map(String::as_str).peekable();
        while let Some(word) = words.next() {
            let name = word.strip_prefix('-').unwrap_or_default();
            let (letter, attached) = name.split_at_checked(1).unwrap_or_default();
            if word == "--" {
                break;
            } else if takes(name, "") {
                options.push((name, ""));
            } else if takes(name, "=") {
                let is_spare = operands.len() + words.len() > least;
                let value = words.next_if(|next| is_spare && !next.starts_with('-'));
                options.push((name, value.unwrap_or_default()));
            } else if takes(letter, "+") {
                options.push((letter, attached));
            } else if name.is_empty() || command.order == Order::DashedOperands {
                operands.push(word);
                if command.order != Order::Mixed {
                    break;
                }
            } else {
                return Err(Failure::usage(format!("Illegal option {word}")));
            }
        }
        operands.extend(words);
        check_count(operands.len(), least, most)?;
        Ok(Self { options, operands })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.value(name).is_some()
    }

    pub(super) fn value(&self, name: &str) -> Option<&'a str> {
        self.options.iter().rev().find(|(given, _)| *given == name).map(|(_, value)| *value)
    }

    /// The value of an option that takes a number.
    pub(super) fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        let wrong = |value| Failure::usage(format!("-{name} needs a number, not '{value}'"));
        self.value(name).map(|value| value.parse().map_err(|_| wrong(value))).transpose()
    }

    /// The operands, or `default` if there are none.
    pub(super) fn operands_or(&self, default: &'a str) -> Vec<&'a str> {
        if self.operands.is_empty() { vec![default] } else { self.operands.clone() }
    }

    /// The sources and the destination. A lone operand is a source that goes to `.`.
    pub(super) fn sources_and_destination(&self) -> (&[&'a str], &'a str) {
        match self.operands.as_slice() {
            [sources @ .., destination] if !sources.is_empty() => (sources, destination),
            lone => (lone, "."),
        }
    }
}

pub(super) fn check_count(given: usize, least: usize, most: usize) -> Result {
    let (problem, expected) = match given {
        _ if given < least => ("Not enough", least),
        _ if given > most => ("Too many", most),
        _ => return Ok(()),
    };
    Err(Failure::usage(format!("{problem} arguments: expected {expected} but got {given}")))
}
