//! `-rm` and `-rmdir`.

use std::io;

use super::sizes::Totals;
use super::trash::Trash;
use super::{Args, Failure, Item, Result, Shell, warn};

pub(super) fn rm(shell: &mut Shell, args: &Args) -> Result {
    let trash = Trash::new(shell)?;
    let mut remove = |shell: &mut Shell, item: &Item| {
        if !args.has("r") && !args.has("R") && !item.status.is_link {
            item.require_file()?;
        }
        require_not_root(item)?;
        if !args.has("skipTrash") && trash.take(item)? {
            return Ok(());
        }
        if args.has("safely") && !is_confirmed(shell, item)? {
            warn("Delete aborted at user request.");
            return Ok(());
        }
        shell.storage.delete(item.location())?;
        shell.announce(format_args!("Deleted {}", item.shown));
        Ok(())
    };
    if !args.has("f") {
        return shell.each(&args.operands, remove);
    }
    for text in &args.operands {
        for item in shell.tolerate(shell.matches(text))?.unwrap_or_default() {
            shell.visit(&item, &mut remove)?;
        }
    }
    Ok(())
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
