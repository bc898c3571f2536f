//! Which files a job's input paths stand for.

use howdah_storage::{Bare, Status, Storage};

use crate::{Error, Result};

/// The files that paths and globs stand for: in the order given, and by name within each.
///
/// Names that start with `_` or `.` are left out, except for a local path that is spelt out.
/// Unless `recursive` is set, a folder's subfolders are listed as they are: whether one is a
/// MapFile, to be skipped or an error is for [`plan_splits`](crate::plan_splits) to say.
pub fn list_inputs(
    storage: &Storage,
    patterns: &[String],
    bare: Bare,
    recursive: bool,
) -> Result<Vec<Status>> {
    let mut files = Vec::new();
    for pattern in patterns {
        for status in matches(storage, pattern, bare)? {
            if status.is_dir {
                list_folder(storage, &status, recursive, &mut files)?;
            } else {
                files.push(status);
            }
        }
    }
    Ok(files)
}

/// The one or more files and folders that a single pattern stands for.
fn matches(storage: &Storage, pattern: &str, bare: Bare) -> Result<Vec<Status>> {
    let mut found = storage.glob(pattern, bare)?;
    let location = storage.resolve(pattern, bare)?;
    let spelt_out = matches!(&found[..], [only] if only.location == location);
    if !(spelt_out && bare == Bare::Local) {
        found.retain(is_visible);
    }
    if !found.is_empty() {
        Ok(found)
    } else if spelt_out {
        Err(Error::HiddenInput(location))
    } else if pattern.contains(['*', '?', '[', '{']) {
        Err(Error::NoMatch { pattern: pattern.into(), location })
    } else {
        Err(Error::MissingInput { pattern: pattern.into(), location })
    }
}

fn list_folder(
    storage: &Storage,
    folder: &Status,
    recursive: bool,
    files: &mut Vec<Status>,
) -> Result<()> {
    for status in storage.list(&folder.location)?.into_iter().filter(is_visible) {
        if !(status.is_dir && recursive) {
            files.push(status);
        } else if !leads_back(storage, &status) {
            list_folder(storage, &status, recursive, files)?;
        }
    }
    Ok(())
}

/// Whether `folder` is a link to a folder on the way to it, whose files are listed already.
fn leads_back(storage: &Storage, folder: &Status) -> bool {
    folder.is_link && {
        let target = storage.canonical(&folder.location);
        std::iter::successors(folder.location.parent(), |above| above.parent())
            .any(|above| storage.canonical(&above) == target)
    }
}

fn is_visible(status: &Status) -> bool {
    !status.location.name().starts_with(['_', '.'])
}
