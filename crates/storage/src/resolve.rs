//! From what a user typed to a [`Location`].

use std::env;

use howdah_settings::user_name;

use crate::{Error, Location, Result, Storage, Volume};

/// Where a path without a scheme belongs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Bare {
    /// In `fs.defaultFS`, or the embedded store if that is not set: Hadoop's rule.
    Default,
    /// On this machine: the rule of Howdah's own verbs.
    Local,
}

/// A URL taken apart. Hadoop's URLs have no escapes, query or fragment.
struct Url<'a> {
    scheme: String,
    authority: &'a str,
    path: &'a str,
}

impl<'a> Url<'a> {
    /// Gives `None` for a bare path, which may hold colons: `12:00.log`, `notes:/a`.
    fn parse(text: &'a str) -> Option<Self> {
        let (scheme, rest) = text.split_once(':')?;
        let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
        let scheme = is_scheme.then(|| scheme.to_ascii_lowercase())?;
        if let Some(rest) = rest.strip_prefix("//") {
            let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            return Some(Self { scheme, authority, path });
        }
        let is_url = rest.starts_with('/') && matches!(scheme.as_str(), "file" | "hdfs" | "har");
        is_url.then_some(Self { scheme, authority: "", path: rest })
    }
}

impl Storage {
    /// The place that a path or URL names. It need not exist, and globs are not expanded.
    pub fn resolve(&self, text: &str, bare: Bare) -> Result<Location> {
        let (start, path) = self.split(text, bare)?;
        Ok(match start.volume() {
            Volume::Local => Location::local(format!("{}/{path}", start.path()).as_ref()),
            _ => start.join(path),
        })
    }

    /// Splits a path or URL into the folder where it starts and the path from there.
    pub fn split<'a>(&self, text: &'a str, bare: Bare) -> Result<(Location, &'a str)> {
        if text.is_empty() {
            return Err(Error::bad_path("''", "a path cannot be empty"));
        }
        let (volume, path) = match (Url::parse(text), bare) {
            // Most likely `hdfs://$UNSET`, which must not name the user's whole folder.
            (Some(Url { authority: "", path: "", .. }), _) => {
                return Err(Error::bad_path(text, "the URL has no path"));
            }
            (Some(url), _) => (self.volume(&url, text)?, url.path),
            (None, Bare::Default) => (self.default_volume()?, text),
            (None, Bare::Local) => (Volume::Local, text),
        };
        let start = match volume {
            _ if path.starts_with('/') => Location::root(volume),
            Volume::Local => current_folder(text)?,
            _ => self.user_folder(&volume),
        };
        Ok((start, path))
    }

    /// The volume of bare paths in Hadoop's grammar.
    pub fn default_volume(&self) -> Result<Volume> {
        let Some(value) = self.default_url() else { return Ok(Volume::Store) };
        // Hadoop still takes its oldest spellings, `local` and `HOST:PORT`.
        let url = Url::parse(value).unwrap_or_else(|| match value {
            "local" => Url { scheme: "file".to_owned(), authority: "", path: "" },
            _ => Url { scheme: "hdfs".to_owned(), authority: value, path: "" },
        });
        volume_of(&url, &format!("fs.defaultFS={value}"))
    }

    /// The user's own folder on a volume.
    pub fn user_folder(&self, volume: &Volume) -> Location {
        match (volume, env::home_dir()) {
            (Volume::Local, Some(home)) => Location::local(&home),
            _ => Location::root(volume.clone()).join("user").join(&user_name()),
        }
    }

    fn volume(&self, url: &Url<'_>, text: &str) -> Result<Volume> {
        // An archive's URL names the volume that holds it as `har://SCHEME-HOST`.
        if url.scheme == "har" {
            let holder = match url.authority.split_once('-') {
                None if url.authority.is_empty() => self.default_volume()?,
                None => return Err(Error::bad_path(text, "expected har://SCHEME-HOST/PATH")),
                Some((scheme, authority)) => {
                    volume_of(&Url { scheme: scheme.to_owned(), authority, path: "" }, text)?
                }
            };
            return Ok(Volume::Har(holder.into()));
        }
        // `hdfs:///path` belongs to the configured cluster, if there is one.
        if url.scheme == "hdfs"
            && url.authority.is_empty()
            && self.default_url().is_some_and(|default| {
                Url::parse(default).is_none_or(|default| default.scheme == "hdfs")
                    && default != "local"
            })
        {
            return self.default_volume();
        }
        volume_of(url, text)
    }
}

/// The volume that a URL names by itself. `text` is what an error quotes.
fn volume_of(url: &Url<'_>, text: &str) -> Result<Volume> {
    let problem = match (url.scheme.as_str(), url.authority) {
        ("file", "" | "localhost") => return Ok(Volume::Local),
        ("hdfs", "") => return Ok(Volume::Store),
        ("file", _) => "a local URL has three slashes and an absolute path: file:///path".into(),
        ("hdfs", authority) => return Ok(Volume::Hdfs(authority.into())),
        ("s3a" | "s3" | "s3n", "") => "the URL names no bucket".into(),
        // The URL is not quoted, since it holds a secret.
        ("s3a" | "s3" | "s3n", login) if login.contains([':', '@']) => {
            let problem = "keys and ports do not belong in a URL; use the fs.s3a.* settings";
            return Err(Error::bad_path("s3a://…", problem));
        }
        ("s3a" | "s3" | "s3n", bucket) if bucket.contains(|c| !is_bucket_character(c)) => {
            "a bucket's name has only letters, digits, dots, dashes and underscores".into()
        }
        ("s3a" | "s3" | "s3n", bucket) => return Ok(Volume::S3(bucket.into())),
        (scheme, _) => format!("No FileSystem for scheme \"{scheme}\""),
    };
    Err(Error::bad_path(text, problem))
}

fn is_bucket_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || ".-_".contains(c)
}

fn current_folder(text: &str) -> Result<Location> {
    match env::current_dir() {
        Ok(folder) if folder.to_str().is_some() => Ok(Location::local(&folder)),
        Ok(_) => Err(Error::bad_path(text, "the name of the current folder is not UTF-8")),
        Err(cause) => Err(Error::bad_path(text, format!("no current folder: {cause}"))),
    }
}
