//! The options that every Hadoop command takes: `-conf`, `-D`, `-fs`, `-files` and the like.
//!
//! They are gathered first and applied afterwards, because their precedence does not depend on
//! their order: `-D` beats `-fs`, which beats `-conf`.

use howdah_settings::Settings;

use crate::{Error, Result};

/// The generic options of one command line.
#[derive(Debug, Default)]
pub(crate) struct GenericOptions<'a> {
    pub conf_files: Vec<&'a str>,
    pub file_system: Option<&'a str>,
    pub definitions: Vec<(&'a str, &'a str)>,
    /// Local paths or URLs to ship, each with an optional `#name`.
    pub files: Vec<&'a str>,
    /// The same, to be unpacked.
    pub archives: Vec<&'a str>,
    /// Local jars that hold the Java classes which a job names.
    pub jars: Vec<&'a str>,
}

impl<'a> GenericOptions<'a> {
    /// Applies the generic options at the start of `args`, and returns the rest.
    pub fn apply_leading(settings: &mut Settings, mut args: &'a [String]) -> Result<&'a [String]> {
        let mut options = Self::default();
        while options.take(&mut args)? {}
        options.apply(settings)?;
        Ok(args)
    }

    /// Takes one generic option off the front of `args`. Returns false if none is there.
    pub fn take(&mut self, args: &mut &'a [String]) -> Result<bool> {
        let Some((name, attached)) = args.first().and_then(|word| split_option(word)) else {
            return Ok(false);
        };
        let mut rest = &args[1..];
        let mut value = || attached.map_or_else(|| take_value(name, &mut rest), Ok);
        let items = |list: &'a str| list.split(',').map(str::trim).filter(|item| !item.is_empty());
        match name {
            "D" => self.definitions.push(split_pair(name, value()?)?),
            "conf" => self.conf_files.push(value()?),
            "fs" => self.file_system = Some(value()?),
            "files" => self.files.extend(items(value()?)),
            "archives" => self.archives.extend(items(value()?)),
            "libjars" => self.jars.extend(items(value()?)),
            // Only a cluster has a use for these.
            "jt" | "tokenCacheFile" => drop(value()?),
            _ => return Ok(false),
        }
        *args = rest;
        Ok(true)
    }

    /// Lays the options over `settings`, and resolves `${…}` references.
    pub fn apply(&self, settings: &mut Settings) -> Result<()> {
        for file in &self.conf_files {
            settings.load_xml(file.strip_prefix("file://").unwrap_or(file))?;
        }
        if let Some(name) = self.file_system {
            let url = match name {
                "local" => "file:///".to_owned(),
                url if url.contains('/') => url.to_owned(),
                host => format!("hdfs://{host}"),
            };
            settings.set("fs.defaultFS", url);
        }
        for &(name, value) in &self.definitions {
            settings.set(name, value);
        }
        Ok(settings.expand()?)
    }
}

/// The name of the option in `word`, and its value if that is attached, as in `-Da=b` or
/// `--files=a`. `None` if `word` is no option.
pub(crate) fn split_option(word: &str) -> Option<(&str, Option<&str>)> {
    let option = word.strip_prefix("--").or_else(|| word.strip_prefix('-'))?;
    Some(match (option.strip_prefix('D'), option.split_once('=')) {
        (Some(definition), Some(_)) => ("D", Some(definition)),
        (_, Some((name, value))) => (name, Some(value)),
        (_, None) => (option, None),
    })
}

/// Takes the value of `option` off the front of `args`.
pub(crate) fn take_value<'a>(option: &str, args: &mut &'a [String]) -> Result<&'a str> {
    let value = args.split_off_first().map(String::as_str);
    value.ok_or_else(|| Error::Usage(format!("Missing argument for option: {option}")))
}

/// Splits the `name=value` that follows `option`.
pub(crate) fn split_pair<'a>(option: &str, pair: &'a str) -> Result<(&'a str, &'a str)> {
    pair.split_once('=').filter(|(name, _)| !name.trim().is_empty()).ok_or_else(|| {
        Error::Usage(format!("-{option} takes name=value with no space around =, not \"{pair}\""))
    })
}
