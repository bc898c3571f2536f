//! The ways to lay records out in a file.

use howdah_settings::Settings;
use serde::{Deserialize, Serialize};

use crate::{Codec, Result, hadoop_class};

/// How records become a file's bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OutputFormat {
    /// A line for each record, with fields as Java prints them. A null field is left out.
    Text {
        /// What goes between key and value.
        separator: Vec<u8>,
        /// Whether it goes before an empty value too, as in Hadoop.
        always_separate: bool,
    },
    /// A SequenceFile.
    SequenceFile {
        /// What the codec, if there is one, applies to.
        compression: Compression,
    },
    /// A folder with a SequenceFile of records in key order, and an index to it.
    MapFile {
        /// What the codec, if there is one, applies to.
        compression: Compression,
    },
    /// The payloads of key and value with nothing between, as terasort writes them.
    Raw,
    /// Nothing at all.
    Null,
}

/// What is compressed in a SequenceFile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Compression {
    /// Nothing.
    None,
    /// Each value by itself.
    Record,
    /// About a megabyte of keys and values at a time.
    Block,
}

impl Compression {
    fn from_settings(settings: &Settings) -> Result<Compression> {
        const TYPE: &str = "mapreduce.output.fileoutputformat.compress.type";
        match settings.get(TYPE).unwrap_or("RECORD").trim().to_ascii_uppercase().as_str() {
            "NONE" => Ok(Compression::None),
            "RECORD" => Ok(Compression::Record),
            "BLOCK" => Ok(Compression::Block),
            _ => Err(settings.invalid(TYPE, "it must be NONE, RECORD or BLOCK").into()),
        }
    }
}

impl OutputFormat {
    /// The built-in for a class of Hadoop's old or new API, set up as `settings` say.
    pub fn from_class(name: &str, settings: &Settings) -> Result<Option<OutputFormat>> {
        Ok(Some(match hadoop_class(name) {
            Some("TextOutputFormat") => {
                let separator = settings.get("mapreduce.output.textoutputformat.separator");
                Self::Text { separator: separator.unwrap_or("\t").into(), always_separate: true }
            }
            Some("SequenceFileOutputFormat") => {
                Self::SequenceFile { compression: Compression::from_settings(settings)? }
            }
            Some("MapFileOutputFormat") => {
                Self::MapFile { compression: Compression::from_settings(settings)? }
            }
            Some("TeraOutputFormat") => Self::Raw,
            Some("NullOutputFormat") => Self::Null,
            _ => return Ok(None),
        }))
    }

    /// What follows `part-00000` in the name of a file.
    pub fn file_suffix(&self, codec: Option<Codec>) -> &'static str {
        self.file_codec(codec).map_or("", Codec::suffix)
    }

    /// The codec, if it applies to the file as a whole.
    pub(super) fn file_codec(&self, codec: Option<Codec>) -> Option<Codec> {
        codec.filter(|_| matches!(self, Self::Text { .. } | Self::Raw))
    }
}
