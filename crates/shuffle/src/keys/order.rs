//! The order in which a reducer sees its keys.

use howdah_formats::{DataType, hadoop_class};
use howdah_settings::Settings;
use serde::{Deserialize, Serialize};

use super::{KeyFields, encode};

/// An order of keys. Keys that it holds equal form one group.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum KeyOrder {
    /// The order of the key's type: numbers by value, and everything else by bytes.
    #[default]
    Natural,
    /// The reverse of that.
    Descending,
    /// That of `KeyFieldBasedComparator`.
    Fields(KeyFields),
}

impl KeyOrder {
    /// The order that a job's settings ask for, or `None` if they name a class with no built-in.
    pub fn from_settings(settings: &Settings) -> howdah_settings::Result<Option<KeyOrder>> {
        const OPTIONS: &str = "mapreduce.partition.keycomparator.options";
        let Some(class) = settings.get("mapreduce.job.output.key.comparator.class") else {
            return Ok(Some(Self::Natural));
        };
        Ok(match hadoop_class(class) {
            Some("KeyFieldBasedComparator") => {
                let options = settings.get(OPTIONS).unwrap_or_default();
                let fields = KeyFields::from_settings(settings, OPTIONS, options)?;
                Some(if fields.specs.is_empty() { Self::Natural } else { Self::Fields(fields) })
            }
            Some("LongWritable$DecreasingComparator") => Some(Self::Descending),
            _ => class
                .strip_suffix("$Comparator")
                .filter(|owner| !matches!(DataType::from_class(owner), DataType::Other(_)))
                .map(|_| Self::Natural),
        })
    }

    /// Whether keys of this type are their own sort keys.
    #[inline]
    pub fn is_bytewise(&self, key_type: &DataType) -> bool {
        match self {
            Self::Natural => key_type.sorts_bytewise(),
            Self::Descending => false,
            Self::Fields(fields) => fields.specs.is_empty(),
        }
    }

    /// Appends bytes that compare, as byte strings, the way that this order compares the keys.
    #[inline]
    pub fn sort_key(&self, key_type: &DataType, key: &[u8], out: &mut Vec<u8>) {
        match self {
            Self::Natural => key_type.sort_key(key, out),
            Self::Descending => {
                let start = out.len();
                match key_type.fixed_len() {
                    Some(_) => key_type.sort_key(key, out),
                    None => encode::text(key, out),
                }
                encode::invert(&mut out[start..]);
            }
            Self::Fields(fields) if fields.specs.is_empty() => out.extend_from_slice(key),
            Self::Fields(fields) => fields_sort_key(fields, key, out),
        }
    }
}

fn fields_sort_key(fields: &KeyFields, key: &[u8], out: &mut Vec<u8>) {
    for spec in &fields.specs {
        let start = out.len();
        match fields.select(spec, key) {
            None => out.push(encode::MISSING),
            Some(field) if spec.numeric => encode::number(field, fields.separator(), out),
            Some(field) => {
                out.push(encode::PRESENT);
                encode::text(field, out);
            }
        }
        if spec.reverse {
            encode::invert(&mut out[start..]);
        }
    }
}
