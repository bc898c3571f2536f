//! Who the user is, and where their data is kept.

use std::collections::BTreeMap;
use std::env;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Error, Result};

/// Howdah's data folder: `HOWDAH_HOME`, else `howdah` in the user's data directory.
/// It may not exist yet.
pub fn home() -> Result<PathBuf> {
    match env::var_os("HOWDAH_HOME").filter(|home| !home.is_empty()) {
        Some(home) => std::path::absolute(home).map_err(|_| Error::NoHome),
        None => Ok(dirs::data_dir().ok_or(Error::NoHome)?.join("howdah")),
    }
}

type Names = Mutex<BTreeMap<u32, Arc<str>>>;

/// The name of an account, or its number if it has none.
pub(crate) fn owner_name(id: u32) -> Arc<str> {
    static OWNERS: Names = Mutex::new(BTreeMap::new());
    remembered(&OWNERS, id, || uzers::get_user_by_uid(id)?.name().to_str().map(Arc::from))
}

/// The name of a group, or its number if it has none.
pub(crate) fn group_name(id: u32) -> Arc<str> {
    static GROUPS: Names = Mutex::new(BTreeMap::new());
    remembered(&GROUPS, id, || uzers::get_group_by_gid(id)?.name().to_str().map(Arc::from))
}

/// A look-up reads a file or asks a server, and a listing repeats the same few.
fn remembered(names: &Names, id: u32, look_up: impl FnOnce() -> Option<Arc<str>>) -> Arc<str> {
    let mut names = names.lock().unwrap_or_else(PoisonError::into_inner);
    names.entry(id).or_insert_with(|| look_up().unwrap_or_else(|| id.to_string().into())).clone()
}
