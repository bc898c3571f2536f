//! Absolute, normalised places.

use std::fmt;
use std::path::{Component, Path};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A tree of files with a root of its own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Volume {
    /// This machine's file system.
    Local,
    /// The embedded store, which stands in for HDFS where no cluster is configured.
    Store,
    /// A real HDFS, by its name service or its name node's `HOST[:PORT]`.
    Hdfs(Arc<str>),
    /// A bucket of S3.
    S3(Arc<str>),
    /// The insides of the Hadoop archives on another volume.
    Har(Arc<Volume>),
}

impl Volume {
    /// Whether a server holds it.
    pub(crate) fn is_remote(&self) -> bool {
        match self {
            Self::Local | Self::Store => false,
            Self::Hdfs(_) | Self::S3(_) => true,
            Self::Har(holder) => holder.is_remote(),
        }
    }
}

/// Prints the part of a URL that comes before the path.
impl fmt::Display for Volume {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local => f.write_str("file:"),
            Self::Store => f.write_str("hdfs://"),
            Self::Hdfs(authority) => write!(f, "hdfs://{authority}"),
            Self::S3(bucket) => write!(f, "s3a://{bucket}"),
            Self::Har(holder) if **holder == Self::Local => f.write_str("har://file-localhost"),
            Self::Har(holder) => write!(f, "har://{}", holder.to_string().replacen("://", "-", 1)),
        }
    }
}

/// An absolute place on a volume. It prints as a URL that resolves back to it.
///
/// Names are taken as they are: nothing is percent-encoded or decoded.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(Volume, String)", into = "(Volume, String)")]
pub struct Location {
    volume: Volume,
    /// Starts with `/`, and holds no `.`, `..` or empty name.
    path: String,
}

impl Location {
    /// The top folder of a volume.
    pub fn root(volume: Volume) -> Self {
        Self { volume, path: "/".to_owned() }
    }

    /// A place on this machine. A relative path starts from the current folder.
    pub fn local(path: &Path) -> Self {
        let mut path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        // After a symbolic link, only the system knows where `..` leads.
        let climb = path.ancestors().find(|part| part.ends_with(Component::ParentDir));
        if let Some(climb) = climb
            && let (Ok(real), Ok(rest)) = (climb.canonicalize(), path.strip_prefix(climb))
        {
            path = real.join(rest);
        }
        Self::root(Volume::Local).join(&path.to_string_lossy())
    }

    /// The volume that holds this place.
    pub fn volume(&self) -> &Volume {
        &self.volume
    }

    /// The absolute path within the volume.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The place that `relative` leads to from here. `..` stops at the volume's root.
    #[must_use]
    pub fn join(&self, relative: &str) -> Self {
        let mut path = String::with_capacity(self.path.len() + 1 + relative.len());
        path.push_str(self.path.trim_end_matches('/'));
        for name in relative.split('/') {
            match name {
                "" | "." => {}
                ".." => path.truncate(path.rfind('/').unwrap_or(0)),
                _ => path.extend(["/", name]),
            }
        }
        if path.is_empty() {
            path.push('/');
        }
        Self { volume: self.volume.clone(), path }
    }

    /// The place at the absolute `path` on the same volume.
    pub(crate) fn with_path(&self, path: &str) -> Self {
        Self::root(self.volume.clone()).join(path)
    }

    /// The folder that holds this place, unless it is a root.
    pub fn parent(&self) -> Option<Self> {
        (!self.is_root()).then(|| self.join(".."))
    }

    /// The last name of the path; empty for a root.
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Whether this is the top folder of its volume.
    pub fn is_root(&self) -> bool {
        self.path == "/"
    }

    /// Whether this is `folder` or lies below it.
    pub fn starts_with(&self, folder: &Self) -> bool {
        self.volume == folder.volume && Path::new(&self.path).starts_with(&folder.path)
    }
}

impl From<(Volume, String)> for Location {
    fn from((volume, path): (Volume, String)) -> Self {
        Self::root(volume).join(&path)
    }
}

impl From<Location> for (Volume, String) {
    fn from(location: Location) -> Self {
        (location.volume, location.path)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.volume, self.path)
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
