//! Small commands about the installation itself.

use std::io::Write;

use howdah_formats::SplitRules;
use howdah_settings::Settings;
use howdah_storage::{Location, Volume, console};

use crate::generic::GenericOptions;
use crate::{Error, HADOOP_VERSION, Result};

pub(crate) const GETCONF_USAGE: &str = "Usage: hdfs getconf -confKey NAME";

/// `hadoop version`. Clients read Hadoop's version from the first line.
pub(crate) fn version(_: Settings, _: &[String]) -> Result<u8> {
    let howdah = env!("CARGO_PKG_VERSION");
    writeln!(
        console::stdout(),
        "Hadoop {HADOOP_VERSION}\nThis command was run by Howdah {howdah}"
    )?;
    Ok(0)
}

/// `hdfs getconf -confKey NAME`.
pub(crate) fn getconf(mut settings: Settings, args: &[String]) -> Result<u8> {
    let name = match GenericOptions::apply_leading(&mut settings, args)? {
        [option, name] if option.eq_ignore_ascii_case("-confKey") => name,
        _ => return Err(Error::Usage(GETCONF_USAGE.to_owned())),
    };
    let default = howdah_settings::lookup(name).map(|setting| match setting.name {
        "fs.defaultFS" => Location::root(Volume::Store).to_string(),
        "dfs.blocksize" => SplitRules::default().block_size.to_string(),
        _ => setting.default.to_owned(),
    });
    match settings.get(name).or(default.as_deref().filter(|value| !value.is_empty())) {
        Some(value) => writeln!(console::stdout(), "{value}").map(|()| 0),
        None => writeln!(console::stderr(), "Configuration {name} is missing.").map(|()| 255),
    }
    .map_err(Error::from)
}
