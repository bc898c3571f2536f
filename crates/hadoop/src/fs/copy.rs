//! Where `-put`, `-get`, `-cp`, `-mv` and their kin send each source.

use std::io;

use howdah_storage::{Bare, Error, Storage};

use super::delete::require_not_root;
use super::item::Place;
use super::transfer::{Preserve, Transfer};
use super::{Args, Failure, Item, Result, Shell};

pub(super) fn put(shell: &mut Shell, args: &Args) -> Result {
    match args.sources_and_destination() {
        (["-"], destination) => put_standard_input(shell, destination, args.has("f")),
        _ => copy(shell, args, Bare::Local, Bare::Default, false),
    }
}

pub(super) fn get(shell: &mut Shell, args: &Args) -> Result {
    copy(shell, args, Bare::Default, Bare::Local, false)
}

pub(super) fn cp(shell: &mut Shell, args: &Args) -> Result {
    copy(shell, args, Bare::Default, Bare::Default, false)
}

pub(super) fn move_from_local(shell: &mut Shell, args: &Args) -> Result {
    copy(shell, args, Bare::Local, Bare::Default, true)
}

pub(super) fn move_to_local(shell: &mut Shell, args: &Args) -> Result {
    copy(shell, args, Bare::Default, Bare::Local, true)
}

fn copy(shell: &mut Shell, args: &Args, from: Bare, to: Bare, is_move: bool) -> Result {
    let preserve = args.value("p").map(Preserve::parse).transpose()?.unwrap_or_default();
    let threads = args.number("t")?;
    let mut transfer = Transfer::new(args.has("f"), preserve, is_move);
    each_pair(shell, args, from, to, |shell, source, target| {
        if is_move {
            require_not_root(source)?;
            if target.is_dir() {
                return Err(target.taken());
            }
        }
        if target.status.is_some() && !source.status.is_dir && !args.has("f") {
            return Err(target.taken());
        }
        require_apart(&shell.storage, source, &target)?;
        transfer.plan(shell, source, target)
    })?;
    transfer.run(shell, threads)
}

pub(super) fn mv(shell: &mut Shell, args: &Args) -> Result {
    each_pair(shell, args, Bare::Default, Bare::Default, |shell, source, target| {
        if source.location().volume() != target.location.volume() {
            return Err(Failure::at(&source.shown, "Does not match target filesystem"));
        }
        require_not_root(source)?;
        if source.is_subfolder() {
            require_apart(&shell.storage, source, &target)?;
        }
        match shell.storage.rename(source.location(), &target.location) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Err(target.taken()),
            // The local file system is made of several disks.
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                if target.status.is_some() {
                    return Err(target.taken());
                }
                let mut transfer = Transfer::new(false, Preserve::parse("tp")?, true);
                transfer.plan(shell, source, target)?;
                transfer.run(shell, None)
            }
            renamed => Ok(renamed?),
        }
    })
}

/// Calls `act` with each source and the place where it is to go.
fn each_pair(
    shell: &mut Shell,
    args: &Args,
    from: Bare,
    to: Bare,
    mut act: impl FnMut(&mut Shell, &Item, Place) -> Result,
) -> Result {
    let (texts, text) = args.sources_and_destination();
    let destination = destination(shell, text, to)?;
    let sources = shell.gather(texts, from)?;
    match &destination.status {
        _ if sources.is_empty() || destination.is_dir() => {}
        None if texts.len().max(sources.len()) > 1 => return Err(Failure::missing(text)),
        Some(_) if texts.len().max(sources.len()) > 1 => return Err(destination.not_a_folder()),
        None => destination.require_parent(&shell.storage)?,
        Some(_) => {}
    }
    sources.iter().try_for_each(|source| {
        shell.visit(source, &mut |shell, source| {
            if destination.is_dir() {
                act(shell, source, destination.child(&shell.storage, source.location())?)
            } else {
                act(shell, source, destination.clone())
            }
        })
    })
}

/// The one place that `text` names. A glob may stand for it, except in a local path.
pub(super) fn destination(shell: &Shell, text: &str, bare: Bare) -> Result<Place> {
    if bare == Bare::Local {
        return Place::named(&shell.storage, text, bare);
    }
    let [only] =
        shell.places(text)?.try_into().map_err(|_| Failure::at(text, "Too many matches"))?;
    Ok(only)
}

/// Refuses to copy or move something onto or into itself, under whatever name.
fn require_apart(storage: &Storage, source: &Item, target: &Place) -> Result {
    if !source.status.is_dir && target.status.is_none() {
        return Ok(());
    }
    let (from, to) = (storage.canonical(source.location()), storage.canonical(&target.location));
    if !to.starts_with(&from) {
        return Ok(());
    }
    let problem = if to == from { "are identical" } else { "is a subdirectory of itself" };
    Err(Failure::Refused(format!("`{}' to `{}': {problem}", source.shown, target.shown)))
}

/// Unlike a copy of a file, this makes missing parent folders, as Hadoop does.
fn put_standard_input(shell: &Shell, text: &str, force: bool) -> Result {
    let mut target = destination(shell, text, Bare::Default)?;
    if target.is_dir() || text.ends_with('/') {
        target = target.child(&shell.storage, &target.location.join("-"))?;
    }
    if target.is_dir() || (target.status.is_some() && !force) {
        return Err(target.taken());
    }
    let mut file = shell.storage.pending(&target.location)?;
    let mut input = io::BufReader::with_capacity(1 << 20, io::stdin().lock());
    io::copy(&mut input, &mut file).map_err(|cause| Error::io(&target.location, cause))?;
    Ok(if force { file.publish_over() } else { file.publish() }?)
}
