//! `-rm` and `-rmdir`.

use std::io;

use howdah_storage::{Bare, Storage};

use super::item::independent_runs;
use super::sizes::Totals;
use super::trash::Trash;
use super::{Args, Failure, Item, Result, Shell, warn};

pub(super) fn rm(shell: &mut Shell, args: &Args) -> Result {
    let trash = Trash::new(shell)?;
    let is_to_be_deleted = |shell: &mut Shell, item: &Item| {
        if !args.has("r") && !args.has("R") && !item.status.is_link {
            item.require_file()?;
        }
        require_not_root(item)?;
        if !args.has("skipTrash") && trash.take(item)? {
            return Ok(false);
        }
        if args.has("safely") && !is_confirmed(shell, item)? {
            warn("Delete aborted at user request.");
            return Ok(false);
        }
        Ok(true)
    };
    for text in &args.operands {
        let items =
            if args.has("f") { shell.matches(text) } else { shell.existing(text, Bare::Default) };
        for run in independent_runs(&shell.tolerate(items)?.unwrap_or_default()) {
            let mut doomed = Vec::new();
            for item in run {
                let verdict = is_to_be_deleted(shell, item).map_err(|it| item.reword(it));
                doomed.extend((shell.tolerate(verdict)? == Some(true)).then(|| item.clone()));
            }
            delete(shell, &doomed)?;
        }
    }
    Ok(())
}

fn delete(shell: &mut Shell, items: &[Item]) -> Result {
    let delete = |storage: &Storage, item: &Item| Ok(storage.delete(item.location())?);
    shell.at_once(items, delete, |shell, item, deleted| {
        if shell.tolerate(deleted.map_err(|failure| item.reword(failure)))?.is_some() {
            shell.announce(format_args!("Deleted {}", item.shown));
        }
        Ok(())
    })
}

pub(super) fn rmdir(shell: &mut Shell, args: &Args) -> Result {
    shell.each(&args.operands, |shell, item| {
        if !item.status.is_dir {
            return Err(Failure::at(&item.shown, "Is not a directory"));
        }
        require_not_root(item)?;
        match shell.storage.delete_empty(item.location()) {
            Err(error) if error.kind() != io::ErrorKind::DirectoryNotEmpty => Err(error.into()),
            Err(_) if !args.has("-ignore-fail-on-non-empty") => {
                Err(Failure::at(&item.shown, "Directory is not empty"))
            }
            _ => Ok(()),
        }
    })
}

pub(super) fn require_not_root(item: &Item) -> Result {
    if item.location().is_root() {
        return Err(Failure::at(&item.shown, "Cannot remove the root directory"));
    }
    Ok(())
}

/// Asks before a large delete. Anything but a yes, including no input, is a no.
fn is_confirmed(shell: &mut Shell, item: &Item) -> Result<bool> {
    let limit = shell.settings.parse("hadoop.shell.safely.delete.limit.num.files")?.unwrap_or(100);
    let files = Totals::of(shell, item)?.files;
    if limit == 0 || files <= limit {
        return Ok(true);
    }
    warn(format_args!("Proceed deleting {files} files? (Y or N)"));
    let answer = io::stdin().lines().next().and_then(io::Result::ok).unwrap_or_default();
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
