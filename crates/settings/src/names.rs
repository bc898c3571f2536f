//! Finding a name in the table, under any spelling or with a slip in it.

use crate::TABLE;

/// One row of [`TABLE`].
#[derive(Debug)]
pub struct Setting {
    /// The name in Hadoop 3.
    pub name: &'static str,
    /// Earlier names that mean the same.
    pub old_names: &'static [&'static str],
    /// The value that applies when none is given. Empty if there is none, or it is worked out.
    pub default: &'static str,
    /// What Howdah does with it.
    pub stance: Stance,
    /// What it controls, in a line.
    pub meaning: &'static str,
    /// The heading that the manual lists it under.
    pub subject: &'static str,
}

impl Setting {
    /// The newest name, then the old ones.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.old_names.iter().copied())
    }
}

/// What Howdah does with a setting.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    /// It works as in Hadoop.
    Honoured,
    /// Howdah sets it for each task, for the task's program to read.
    Provided,
    /// It is accepted and does nothing, which cannot change the result.
    NoEffect,
    /// Any value but the default stops the job, since ignoring it would change the result.
    Refused,
}

/// The row for `name`, which may be an old spelling.
pub fn lookup(name: &str) -> Option<&'static Setting> {
    // A scan takes under a microsecond, less than building an index at every start would.
    TABLE.iter().find(|setting| setting.names().any(|known| known == name))
}

pub(crate) fn newest(name: &str) -> &str {
    let name = name.trim();
    lookup(name).map_or(name, |setting| setting.name)
}

/// The known name that `name` is probably a misspelling of. `None` if `name` is itself known, or
/// looks like a name of the user's own.
pub fn closest(name: &str) -> Option<&'static str> {
    const MOST_SLIPS: usize = 2;
    if lookup(name).is_some() {
        return None;
    }
    let name = name.to_ascii_lowercase();
    TABLE
        .iter()
        .flat_map(Setting::names)
        .filter(|known| known.len().abs_diff(name.len()) <= MOST_SLIPS)
        .map(|known| (strsim::osa_distance(&name, &known.to_ascii_lowercase()), known))
        .filter(|&(slips, _)| slips <= MOST_SLIPS)
        .min_by_key(|&(slips, _)| slips)
        .map(|(_, known)| known)
}
