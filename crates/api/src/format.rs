//! The layouts of files, by the names that a job uses for them.

use howdah_formats::{InputFormat, OutputFormat};
use howdah_settings::Settings;

use crate::{Error, Result};

/// How records lie in a file. Hadoop's settings, such as those for separators, fill in the details.
///
/// ```
#[doc = include_str!("scene.txt")]
/// runner.job(&WordCount).input("books").output("counts").output_format(Format::SequenceFile).run()?;
/// assert!(std::fs::read("counts/part-r-00000")?.starts_with(b"SEQ"));
/// # Ok::<_, Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Format {
    /// Lines. One that is read is a value, whose key is its offset.
    Text,
    /// Lines with a tab between key and value.
    KeyValueText,
    /// Hadoop's binary files, which keep the types of keys and values.
    SequenceFile,
    /// Keys and values with nothing between them, read as terasort's 10 and 90 bytes.
    Tera,
    /// What the Hadoop class of this name reads or writes.
    Class(String),
}

impl Format {
    pub(crate) fn input(&self, settings: &Settings) -> Result<InputFormat> {
        let class = match self {
            Format::Text => "TextInputFormat",
            Format::KeyValueText => "KeyValueTextInputFormat",
            Format::SequenceFile => "SequenceFileInputFormat",
            Format::Tera => "TeraInputFormat",
            Format::Class(class) => class,
        };
        Ok(InputFormat::from_class(class, settings)?.ok_or_else(|| unknown("input", class))?.format)
    }

    pub(crate) fn output(&self, settings: &Settings) -> Result<OutputFormat> {
        let class = match self {
            Format::Text | Format::KeyValueText => "TextOutputFormat",
            Format::SequenceFile => "SequenceFileOutputFormat",
            Format::Tera => "TeraOutputFormat",
            Format::Class(class) => class,
        };
        OutputFormat::from_class(class, settings)?.ok_or_else(|| unknown("output", class))
    }
}

fn unknown(direction: &str, class: &str) -> Error {
    Error::new(format_args!("{class} is not an {direction} format that is built into Howdah"))
}
