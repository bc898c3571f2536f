//! An input that is missing from the file system where it was looked for, and is in the other.

use howdah_formats::Error;
use howdah_settings::Settings;
use howdah_storage::{Bare, Storage, Volume};

use crate::text::quote;

/// How to reach a missing input that is on the local disk, or in the embedded store.
pub(crate) fn hint(error: &Error, settings: &Settings) -> Option<String> {
    let (Error::MissingInput { pattern, location } | Error::NoMatch { pattern, location }) = error
    else {
        return None;
    };
    let storage = Storage::new(settings);
    let is_local = *location.volume() == Volume::Local;
    let other = if is_local { Bare::Default } else { Bare::Local };
    let there = storage.resolve(pattern, other).ok()?;
    // A server is not worth asking for the sake of a hint.
    let is_near = matches!(there.volume(), Volume::Local | Volume::Store);
    if !is_near || storage.glob(pattern, other).ok()?.is_empty() {
        return None;
    }
    if is_local {
        let url = quote(&there.to_string());
        return Some(format!("{pattern} is in the embedded store, not on the disk; name it {url}"));
    }
    let (local, folder) = (there.path(), location.parent()?);
    let [url, local, folder] = [&format!("file://{local}"), local, folder.path()].map(quote);
    Some(format!(
        "{pattern} is on the local disk, but a path without a scheme is not looked for there\
         \n  read it in place as {url}\
         \n  or copy it first: hadoop fs -mkdir -p {folder} && hadoop fs -put {local} {folder}"
    ))
}
