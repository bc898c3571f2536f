//! The ways to read a file as records.

use std::num::{NonZeroU64, NonZeroUsize};

use howdah_settings::Settings;
use serde::{Deserialize, Serialize};

use crate::{Result, hadoop_class};

/// How a file's bytes become records.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum InputFormat {
    /// Lines, each keyed by its offset.
    Text {
        /// What ends a record, in place of LF, CRLF and CR.
        delimiter: Option<Vec<u8>>,
    },
    /// As [`Text`](Self::Text), without the long lines.
    ShortText {
        /// What ends a record, in place of LF, CRLF and CR.
        delimiter: Option<Vec<u8>>,
        /// A line is skipped if it has this many bytes or more, with its end.
        limit: usize,
    },
    /// Lines cut into key and value. A line without the separator is all key.
    KeyValueText {
        /// The byte whose first occurrence ends the key.
        separator: u8,
    },
    /// As [`Text`](Self::Text), with a split for every few lines.
    NLine {
        /// The lines in a split.
        lines: u64,
    },
    /// The records of a SequenceFile, or of a MapFile's `data`.
    SequenceFile {
        /// Whether both fields become text, as Java would print them.
        as_text: bool,
    },
    /// The records of a SequenceFile, with each field as the bytes that it is serialised to.
    SequenceFileAsBinary,
    /// Rows of a text key and a text value, as terasort reads them.
    FixedWidth {
        /// The bytes in a key.
        key_len: usize,
        /// The bytes in a value.
        value_len: usize,
    },
    /// Rows of bytes, each keyed by its offset.
    FixedLength {
        /// The bytes in a row.
        len: usize,
    },
    /// Everything from one mark to another as the key, with an empty value.
    Xml {
        /// What starts a record.
        begin: Vec<u8>,
        /// What ends it.
        end: Vec<u8>,
    },
    /// A SequenceFile if the file starts like one, and otherwise lines.
    Auto,
}

/// What one of Hadoop's input format classes stands for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputClass {
    /// How it reads a file.
    pub format: InputFormat,
    /// Whether it gives several files to one map: see [`SplitRules`](crate::SplitRules).
    pub batch_files: bool,
}

const MAX_LINE_LEN: &str = "mapreduce.input.linerecordreader.line.maxlength";

impl InputFormat {
    /// Lines with the usual line ends.
    pub const LINES: InputFormat = InputFormat::Text { delimiter: None };

    /// The built-in for a class of Hadoop's old or new API, set up as `settings` say.
    pub fn from_class(name: &str, settings: &Settings) -> Result<Option<InputClass>> {
        let Some(name) = hadoop_class(name) else { return Ok(None) };
        let format = match name {
            "TextInputFormat" | "CombineTextInputFormat" => text(settings)?,
            "KeyValueTextInputFormat" => key_value_text(settings)?,
            "NLineInputFormat" => {
                let lines = settings.parse("mapreduce.input.lineinputformat.linespermap")?;
                Self::NLine { lines: lines.map_or(1, NonZeroU64::get) }
            }
            "SequenceFileInputFormat" | "CombineSequenceFileInputFormat" => {
                Self::SequenceFile { as_text: false }
            }
            "SequenceFileAsTextInputFormat" => Self::SequenceFile { as_text: true },
            "SequenceFileAsBinaryInputFormat" => Self::SequenceFileAsBinary,
            "TeraInputFormat" => Self::FixedWidth { key_len: 10, value_len: 90 },
            "FixedLengthInputFormat" => {
                const LEN: &str = "fixedlengthinputformat.record.length";
                let len = settings.parse::<NonZeroUsize>(LEN)?;
                Self::FixedLength { len: len.ok_or_else(|| unset(settings, LEN))?.get() }
            }
            "AutoInputFormat" => Self::Auto,
            "StreamXmlRecordReader" => xml(settings)?,
            "StreamInputFormat" => match settings.get("stream.recordreader.class") {
                None => key_value_text(settings)?,
                // The second spelling is that of Hadoop's manual.
                Some(reader)
                    if matches!(
                        hadoop_class(reader),
                        Some("StreamXmlRecordReader" | "StreamXmlRecord")
                    ) =>
                {
                    xml(settings)?
                }
                Some(_) => return Ok(None),
            },
            _ => return Ok(None),
        };
        if matches!(format, Self::KeyValueText { .. } | Self::NLine { .. } | Self::Auto)
            && line_limit(settings)?.is_some()
        {
            return Err(settings
                .invalid(MAX_LINE_LEN, "only TextInputFormat can skip lines")
                .into());
        }
        Ok(Some(InputClass { format, batch_files: name.starts_with("Combine") }))
    }

    pub(crate) fn is_sequence_file(&self) -> bool {
        matches!(self, Self::SequenceFile { .. } | Self::SequenceFileAsBinary)
    }

    /// What ends a record of text, if not a line end.
    pub(crate) fn delimiter(&self) -> Option<&[u8]> {
        match self {
            Self::Text { delimiter } | Self::ShortText { delimiter, .. } => {
                delimiter.as_deref().filter(|delimiter| !delimiter.is_empty())
            }
            _ => None,
        }
    }
}

fn text(settings: &Settings) -> Result<InputFormat> {
    let delimiter = filled(settings, "textinputformat.record.delimiter");
    Ok(match line_limit(settings)? {
        None => InputFormat::Text { delimiter },
        Some(limit) => InputFormat::ShortText { delimiter, limit },
    })
}

fn line_limit(settings: &Settings) -> Result<Option<usize>> {
    // Java's largest int is how Hadoop's users say "no limit".
    Ok(settings.parse(MAX_LINE_LEN)?.filter(|&limit| limit < i32::MAX as usize))
}

fn key_value_text(settings: &Settings) -> Result<InputFormat> {
    const SEPARATOR: &str = "mapreduce.input.keyvaluelinerecordreader.key.value.separator";
    // As in Hadoop, only the first character counts, and it stands for one byte.
    let first = settings.get(SEPARATOR).and_then(|text| text.chars().next()).unwrap_or('\t');
    let separator =
        u8::try_from(first).map_err(|_| settings.invalid(SEPARATOR, "it must be a single byte"))?;
    Ok(InputFormat::KeyValueText { separator })
}

fn xml(settings: &Settings) -> Result<InputFormat> {
    let mark = |name| filled(settings, name).ok_or_else(|| unset(settings, name));
    Ok(InputFormat::Xml {
        begin: mark("stream.recordreader.begin")?,
        end: mark("stream.recordreader.end")?,
    })
}

fn filled(settings: &Settings, name: &str) -> Option<Vec<u8>> {
    settings.get(name).filter(|value| !value.is_empty()).map(Vec::from)
}

fn unset(settings: &Settings, name: &str) -> howdah_settings::Error {
    settings.invalid(name, "this input format needs a value for it")
}
