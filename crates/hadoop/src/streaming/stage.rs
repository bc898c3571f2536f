//! What `-mapper`, `-combiner` or `-reducer` names: a class that is built in, or a command.

use std::fs;
use std::path::Path;

use howdah_engine::{Program, Role};
use howdah_formats::{DataType, Schema};
use howdah_settings::Settings;
use howdah_streaming::{Builtin, Command, Syntax};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::options::Options;
use crate::{Error, Result};

/// Hadoop keeps a command in its setting as a web form would encode it, with `+` for a space.
const FORM: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'*').remove(b'-').remove(b'.').remove(b'_').remove(b' ');

pub(super) enum Stage {
    Builtin(Builtin),
    Command(String),
}

/// The option for a role, and the settings that hold its class and its command.
pub(super) fn names(role: Role) -> [&'static str; 3] {
    match role {
        Role::Mapper => ["mapper", "mapred.mapper.class", "stream.map.streamprocessor"],
        Role::Combiner => ["combiner", "mapred.combiner.class", "stream.combine.streamprocessor"],
        Role::Reducer => ["reducer", "mapred.reducer.class", "stream.reduce.streamprocessor"],
    }
}

impl Stage {
    /// What the options, or else the settings, name for `role`.
    pub fn chosen(role: Role, options: &Options, settings: &Settings) -> Result<Option<Stage>> {
        let [option, class, command] = names(role);
        Ok(Some(match (options.one(option), settings.get(command), settings.get(class)) {
            (Some(name), ..) if role == Role::Reducer && name.eq_ignore_ascii_case("aggregate") => {
                Self::Builtin(Builtin::Aggregate)
            }
            (Some(name), ..) if name.starts_with("org.apache.hadoop.") => Self::class(name)?,
            (Some(line), ..) => Self::Command(by_shipped_name(line, options)),
            (None, Some(encoded), _) => Self::Command(
                percent_decode_str(&encoded.replace('+', " ")).decode_utf8_lossy().into(),
            ),
            (None, None, Some(name)) => Self::class(name)?,
            (None, None, None) => return Ok(None),
        }))
    }

    fn class(name: &str) -> Result<Stage> {
        let unknown = || Error::Usage(format!("the class {name} is not built into Howdah"));
        Builtin::from_class(name).map(Self::Builtin).ok_or_else(unknown)
    }

    /// Its program, and the types that it emits. `input` finds out the types that it reads.
    pub fn build(
        self,
        role: Role,
        input: &dyn Fn() -> Schema,
        variables: &[(&str, &str)],
        settings: &mut Settings,
    ) -> Result<(Program, Schema)> {
        match self {
            Self::Builtin(Builtin::Identity) => {
                Ok((Program::identity(), declared(role, input(), settings)))
            }
            Self::Builtin(builtin) => {
                Ok((builtin.program(), builtin.output_schema(role, input(), settings)?))
            }
            Self::Command(line) => {
                settings.set(
                    names(role)[2],
                    utf8_percent_encode(&line, FORM).to_string().replace(' ', "+"),
                );
                let variables =
                    variables.iter().map(|&(name, value)| (name.into(), value.into())).collect();
                let command = Command { variables, ..Command::new(line, Syntax::Words) };
                Ok((command.program(), Command::output_schema(role, settings)?))
            }
        }
    }
}

/// The types that the settings declare for the output of `role`; where they are silent, `found`.
fn declared(role: Role, found: Schema, settings: &Settings) -> Schema {
    let stage = if role == Role::Reducer { "job" } else { "map" };
    let class = |field| settings.get(&format!("mapreduce.{stage}.output.{field}.class"));
    let data_type = |field| class(field).map(|name| DataType::from_class(name.trim()));
    Schema {
        key: data_type("key").unwrap_or(found.key),
        value: data_type("value").unwrap_or(found.value),
    }
}

/// A command that starts with the local path of a `-file` runs the task's copy of it.
pub(super) fn by_shipped_name(line: &str, options: &Options) -> String {
    let (program, arguments) = line.split_at(line.find(' ').unwrap_or(line.len()));
    let shipped = fs::canonicalize(program).ok().filter(|real| real.is_file()).and_then(|real| {
        let mut files = options.all("file");
        Path::new(files.find(|file| fs::canonicalize(file).is_ok_and(|file| file == real))?)
            .file_name()
    });
    shipped.map_or_else(|| line.to_owned(), |name| format!("{}{arguments}", name.display()))
}
