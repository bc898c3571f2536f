//! Named sums, under the names that Hadoop shows them by.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::Phase;

/// Counters by group and name, both in the order in which they were first counted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counters(IndexMap<String, IndexMap<String, i64>>);

impl Counters {
    /// Adds to a counter, which starts at zero and wraps like Java's `long`.
    pub fn add(&mut self, Counter { group, name }: Counter, amount: i64) {
        let counter = entry(entry(&mut self.0, group), name);
        *counter = counter.wrapping_add(amount);
    }

    /// Adds all of `other`.
    pub fn merge(&mut self, other: &Counters) {
        other.iter().for_each(|(counter, amount)| self.add(counter, amount));
    }

    /// The value of a counter, if it was ever counted.
    pub fn get(&self, Counter { group, name }: Counter) -> Option<i64> {
        self.0.get(group)?.get(name).copied()
    }

    /// Every counter, group by group.
    pub fn iter(&self) -> impl Iterator<Item = (Counter<'_>, i64)> {
        self.0.iter().flat_map(|(group, counters)| {
            counters.iter().map(move |(name, &amount)| (Counter { group, name }, amount))
        })
    }

    /// How many counters there are.
    pub fn count(&self) -> usize {
        self.0.values().map(IndexMap::len).sum()
    }
}

fn entry<'a, V: Default>(map: &'a mut IndexMap<String, V>, key: &str) -> &'a mut V {
    let index =
        map.get_index_of(key).unwrap_or_else(|| map.insert_full(key.to_owned(), V::default()).0);
    &mut map[index]
}

/// Names a counter. The constants are those that the engine keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counter<'a> {
    /// The heading that it is listed under.
    pub group: &'a str,
    /// Its name there.
    pub name: &'a str,
}

#[allow(missing_docs, reason = "each says what it counts in its name")]
impl Counter<'static> {
    pub const LAUNCHED_MAPS: Self = Self::job("Launched map tasks");
    pub const LAUNCHED_REDUCES: Self = Self::job("Launched reduce tasks");
    pub const FAILED_MAPS: Self = Self::job("Failed map tasks");
    pub const FAILED_REDUCES: Self = Self::job("Failed reduce tasks");
    pub const MAP_INPUT_RECORDS: Self = Self::framework("Map input records");
    pub const MAP_OUTPUT_RECORDS: Self = Self::framework("Map output records");
    pub const MAP_OUTPUT_BYTES: Self = Self::framework("Map output bytes");
    pub const MAP_OUTPUT_MATERIALIZED_BYTES: Self =
        Self::framework("Map output materialized bytes");
    pub const COMBINE_INPUT_RECORDS: Self = Self::framework("Combine input records");
    pub const COMBINE_OUTPUT_RECORDS: Self = Self::framework("Combine output records");
    pub const SPILLED_BYTES: Self = Self::framework("Spilled bytes");
    pub const REDUCE_INPUT_GROUPS: Self = Self::framework("Reduce input groups");
    pub const REDUCE_SHUFFLE_BYTES: Self = Self::framework("Reduce shuffle bytes");
    pub const REDUCE_INPUT_RECORDS: Self = Self::framework("Reduce input records");
    pub const REDUCE_OUTPUT_RECORDS: Self = Self::framework("Reduce output records");
    pub const SHUFFLED_MAPS: Self = Self::framework("Shuffled Maps ");
    pub const BYTES_READ: Self = Self { group: "File Input Format Counters ", name: "Bytes Read" };
    pub const BYTES_WRITTEN: Self =
        Self { group: "File Output Format Counters ", name: "Bytes Written" };

    /// What a phase set aside: the maps' records, or the reducers' keys.
    pub const fn skipped(phase: Phase) -> Self {
        Self::framework(match phase {
            Phase::Map => "Map skipped records",
            Phase::Merge | Phase::Reduce => "Reduce skipped groups",
        })
    }

    /// How many attempts of a phase were started.
    pub const fn launched(phase: Phase) -> Self {
        [Self::LAUNCHED_MAPS, Self::job("Launched merge tasks"), Self::LAUNCHED_REDUCES]
            [phase as usize]
    }

    /// How many of them failed.
    pub const fn failed(phase: Phase) -> Self {
        [Self::FAILED_MAPS, Self::job("Failed merge tasks"), Self::FAILED_REDUCES][phase as usize]
    }

    /// How many were lost, or were no longer wanted while the job went on.
    pub const fn killed(phase: Phase) -> Self {
        Self::job(["Killed map tasks", "Killed merge tasks", "Killed reduce tasks"][phase as usize])
    }

    const fn job(name: &'static str) -> Self {
        Self { group: "Job Counters ", name }
    }

    const fn framework(name: &'static str) -> Self {
        Self { group: "Map-Reduce Framework", name }
    }
}
