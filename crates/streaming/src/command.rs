//! The description of a program that reads and writes its records through pipes.

use howdah_engine::{Program, Result, Role};
use howdah_formats::Schema;
use howdah_settings::Settings;
use serde::{Deserialize, Serialize};

use crate::wire::Wire;

pub(crate) const KIND: &str = "command";

/// A mapper, combiner or reducer. The job's `stream.*` settings say how its records are framed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    /// What the user typed.
    pub line: String,
    /// How that is run.
    pub syntax: Syntax,
    /// Whether a mapper is given its file's first line even if its split starts later.
    pub header: bool,
    /// Environment variables, which beat all others.
    pub variables: Vec<(String, String)>,
}

/// The manners of the two front doors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Syntax {
    /// Hadoop's: the line is cut into words with no shell, and each record is rejoined by a tab.
    Words,
    /// A pipeline's: bash runs the line, and lines pass through unchanged. For that, a shuffled
    /// value keeps its separator, so the reducer must be a command too, if only `cat`.
    Shell,
}

impl Command {
    /// A command with no header and no variables.
    pub fn new(line: impl Into<String>, syntax: Syntax) -> Command {
        Command { line: line.into(), syntax, header: false, variables: Vec::new() }
    }

    /// Its name in a job's description.
    pub fn program(&self) -> Program {
        Program::new(KIND, self)
    }

    /// The command that `program` stands for, if it is one.
    pub fn of(program: &Program) -> Option<Command> {
        program.parameters().ok().filter(|_| program.kind == KIND)
    }

    /// The words of its line. For a shell's line that is a rough guide to the files that it names.
    pub fn words(&self) -> Vec<&str> {
        words(&self.line)
    }

    /// The types that any command emits in `role`.
    pub fn output_schema(role: Role, settings: &Settings) -> Result<Schema> {
        Ok(Wire::output(role, settings)?.framing.schema())
    }
}

/// Cuts a line into words as Hadoop does: at spaces and at quotes, with no escapes.
pub(crate) fn words(line: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), line);
    while let Some(at) = rest.find([' ', '\'', '"']) {
        let (mark, after) = rest[at..].split_at(1);
        let (quoted, after) = match mark {
            " " => ("", after),
            quote => after.split_once(quote).unwrap_or((after, "")),
        };
        words.extend([&rest[..at], quoted]);
        rest = after;
    }
    words.push(rest);
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use super::words;

    #[test]
    fn quotes_group_and_also_divide() {
        assert_eq!(words(r#" a  'b c'd"it's" '' 'open "#), ["a", "b c", "d", "it's", "open "]);
    }
}
