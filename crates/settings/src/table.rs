//! The settings that Howdah knows. `docs/settings.md` is generated from this table.

use crate::{Setting, Stance};

/// Each row reads: stance, name, `[old names]`, `=` default, meaning.
macro_rules! table {
    ($($stance:ident $name:literal [$($old:literal)*] = $default:literal $meaning:literal;)*) => {
        &[$(Setting {
            name: $name,
            old_names: &[$($old),*],
            default: $default,
            stance: Stance::$stance,
            meaning: $meaning,
        }),*]
    };
}

/// Every setting that Howdah knows, grouped by subject.
pub static TABLE: &[Setting] = table! {
    Honoured "fs.defaultFS" ["fs.default.name"] = "" "The file system of paths without a scheme; the embedded store if unset";
    Honoured "mapreduce.job.reduces" ["mapred.reduce.tasks"] = "1" "The number of reducers; 0 makes the job map-only";
};
