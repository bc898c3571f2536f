//! What can be wrong with a setting or a configuration file.

use std::path::PathBuf;

use crate::Setting;

/// The result of reading settings.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A setting or a configuration file that cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A value that makes no sense for its setting.
    #[error("the setting {name} cannot be \"{value}\": {reason}")]
    Invalid {
        /// The setting.
        name: String,
        /// What the user gave.
        value: String,
        /// What is wrong with it.
        reason: String,
    },
    /// A setting that would change the result, and that Howdah does not implement.
    #[error("Howdah does not support the setting {}={value} ({})", setting.name, setting.meaning)]
    Refused {
        /// The setting.
        setting: &'static Setting,
        /// What the user gave.
        value: String,
    },
    /// A configuration file or folder that cannot be read or understood.
    #[error("cannot read the configuration {}: {reason}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
}
