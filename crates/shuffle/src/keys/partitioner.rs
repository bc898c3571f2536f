//! Which reducer gets a key. The hashes are Hadoop's, so each key lands in the same part file.

use howdah_formats::{DataType, hadoop_class, java_hash_bytes};
use howdah_settings::Settings;
use serde::{Deserialize, Serialize};

use super::KeyFields;

/// A way to share keys between reducers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Partitioner {
    /// By the key's `hashCode`.
    #[default]
    Hash,
    /// By a hash of some fields, as `KeyFieldBasedPartitioner` does.
    Fields(KeyFields),
    /// By position among ascending sort keys, each of which is the lowest of a new partition.
    Ranges(Vec<Vec<u8>>),
}

impl Partitioner {
    /// The partitioner that a job's settings ask for, or `None` if they name a class with no built-in.
    pub fn from_settings(settings: &Settings) -> howdah_settings::Result<Option<Partitioner>> {
        const LEADING: &str = "num.key.fields.for.partition";
        const OPTIONS: &str = "mapreduce.partition.keypartitioner.options";
        let names = ["mapred.partitioner.class", "mapreduce.job.partitioner.class"];
        let class = names.into_iter().find_map(|name| settings.get(name));
        Ok(match class.map_or(Some("HashPartitioner"), hadoop_class) {
            Some("HashPartitioner") => Some(Self::Hash),
            Some("KeyFieldBasedPartitioner") => {
                let options = match settings.parse::<u32>(LEADING)? {
                    Some(0) => "",
                    Some(count) => &format!("-k1,{count}"),
                    None => settings.get(OPTIONS).unwrap_or_default(),
                };
                Some(Self::Fields(KeyFields::from_settings(settings, OPTIONS, options)?))
            }
            _ => None,
        })
    }

    /// The partition, below `partitions`, of a key. Only [`Ranges`](Self::Ranges) uses `sort_key`.
    #[inline]
    pub fn partition(
        &self,
        key_type: &DataType,
        key: &[u8],
        sort_key: &[u8],
        partitions: u32,
    ) -> u32 {
        if partitions <= 1 {
            return 0;
        }
        let hash = match self {
            Self::Hash => key_type.hash_code(key),
            Self::Fields(fields) => fields_hash(fields, key_type, key),
            Self::Ranges(cuts) => {
                let index = cuts.partition_point(|cut| cut.as_slice() <= sort_key);
                return index.min(partitions as usize - 1) as u32;
            }
        };
        (hash & i32::MAX) as u32 % partitions
    }
}

/// Hadoop hashes the key as a Java string, in which bytes that are not UTF-8 have become U+FFFD.
fn fields_hash(fields: &KeyFields, key_type: &DataType, key: &[u8]) -> i32 {
    if !matches!(key_type, DataType::Text) {
        let mut text = Vec::new();
        key_type.render(key, &mut text);
        return fields_hash(fields, &DataType::Text, &text);
    }
    if fields.specs.is_empty() {
        let step = |hash: i32, unit| hash.wrapping_mul(31).wrapping_add(i32::from(unit));
        return String::from_utf8_lossy(key).encode_utf16().fold(0, step);
    }
    let hash = |text: &[u8]| {
        fields.specs.iter().filter_map(|spec| fields.select(spec, text)).fold(0, java_hash_bytes)
    };
    if key.is_ascii() { hash(key) } else { hash(String::from_utf8_lossy(key).as_bytes()) }
}
