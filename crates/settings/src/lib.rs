//! Hadoop's setting names, old and new, and its XML files.
//!
//! [`Settings`] holds what the user set, each value under its newest name. [`TABLE`] lists the
//! names that Howdah knows, with their old spellings, their defaults and Howdah's [`Stance`].
//! Any other name is the user's own: it is kept, and passed on to the job's programs.
//!
//! Sources are applied in rising order of precedence (site files, `-conf`, `-D`), and then
//! [`Settings::expand`] resolves `${…}` references once.
//!
//! ```
//! let mut settings = howdah_settings::Settings::default();
//! settings.set("mapred.reduce.tasks", "4");
//! assert_eq!(settings.parse::<u32>("mapreduce.job.reduces")?, Some(4));
//! # Ok::<(), howdah_settings::Error>(())
//! ```

mod environment;
mod error;
mod expand;
mod names;
mod table;
mod xml;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub use environment::{is_secret, user_name};
pub use error::{Error, Result};
pub use names::{Setting, Stance, closest, lookup};
pub use table::TABLE;
pub use xml::default_conf_dir;

/// The settings that the user gave, from all sources.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    values: BTreeMap<String, String>,
    /// Names that an XML file marked `final`, which later XML files cannot change.
    #[serde(skip)]
    finals: BTreeSet<String>,
    /// The folder of the site's files, if they were looked for in one.
    #[serde(skip)]
    site: Option<std::path::PathBuf>,
}

impl Settings {
    /// Sets `name`, replacing a value given under any of its spellings.
    pub fn set(&mut self, name: impl AsRef<str>, value: impl Into<String>) {
        self.values.insert(names::newest(name.as_ref()).to_owned(), value.into());
    }

    /// Forgets `name`.
    pub fn unset(&mut self, name: &str) {
        self.values.remove(names::newest(name));
    }

    /// The value that the user gave to `name`, under any of its spellings. Never a default.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.get(names::newest(name)).map(String::as_str)
    }

    /// The value of `name` as a `T`. Blanks around it are dropped, and an empty value is unset.
    pub fn parse<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>> {
        self.convert(name, |text| text.parse().map_err(|error: T::Err| error.to_string()))
    }

    /// The value of `name` as `true` or `false`, in any letter case.
    pub fn flag(&self, name: &str, default: bool) -> Result<bool> {
        let flag = self.convert(name, |text| {
            text.to_ascii_lowercase().parse().map_err(|_| "expected true or false".to_owned())
        })?;
        Ok(flag.unwrap_or(default))
    }

    /// The value of `name` as a number of bytes, read by [`parse_size`].
    pub fn size(&self, name: &str) -> Result<Option<u64>> {
        self.convert(name, parse_size)
    }

    /// The comma-separated items of `name`, without blanks around them and without empty ones.
    pub fn list(&self, name: &str) -> Vec<&str> {
        let items = self.get(name).unwrap_or_default().split(',');
        items.map(str::trim).filter(|item| !item.is_empty()).collect()
    }

    /// Every setting under its newest name, in name order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Fails on the first setting that would change a job's result and that Howdah cannot honour.
    pub fn check_supported(&self) -> Result<()> {
        for (name, value) in self.iter() {
            let Some(setting) = lookup(name) else { continue };
            let value = value.trim();
            let changed = !value.is_empty() && !value.eq_ignore_ascii_case(setting.default);
            if setting.stance == Stance::Refused && changed {
                return Err(Error::Refused { setting, value: value.to_owned() });
            }
        }
        Ok(())
    }

    /// A warning for each name that looks like a slip for a known one.
    pub fn misspellings(&self) -> impl Iterator<Item = String> {
        self.values.keys().filter_map(|name| {
            Some(format!(
                "{name} is no setting that Howdah knows; did you mean {}?",
                closest(name)?
            ))
        })
    }

    /// The error for a value of `name` that makes no sense, for the given reason.
    pub fn invalid(&self, name: &str, reason: impl Display) -> Error {
        Error::Invalid {
            name: name.to_owned(),
            value: self.get(name).unwrap_or_default().to_owned(),
            reason: reason.to_string(),
        }
    }

    fn convert<T>(
        &self,
        name: &str,
        convert: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>> {
        let text = self.get(name).map(str::trim).filter(|text| !text.is_empty());
        text.map(convert).transpose().map_err(|reason| self.invalid(name, reason))
    }
}

/// Reads a size such as `4096`, `64k`, `100M` or `2GB`. The suffixes are powers of 1024.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let (number, suffix) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let shift = match suffix.trim().to_ascii_lowercase().as_str() {
        "" | "b" => Some(0),
        "k" | "kb" | "kib" => Some(10),
        "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        "t" | "tb" | "tib" => Some(40),
        _ => None,
    };
    shift
        .and_then(|shift| number.parse::<u64>().ok()?.checked_mul(1 << shift))
        .ok_or_else(|| "expected a whole number of bytes, such as 4096, 64k, 100M or 2G".to_owned())
}
