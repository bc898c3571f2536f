//! Where `-put`, `-get`, `-cp`, `-mv` and their kin send each source.

use std::io;

use howdah_storage::{Bare, Error, Storage};

use super::delete::require_not_root;
use super::item::{Place, independent_runs};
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
    let (sources, destination) = ends(shell, args, from, to)?;
    let mut plan = |shell: &mut Shell, source: &Item| {
        let target = target_of(source, &destination).looked_up(&shell.storage)?;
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
    };
    sources.iter().try_for_each(|source| shell.visit(source, &mut plan))?;
    transfer.run(shell, threads)
}

pub(super) fn mv(shell: &mut Shell, args: &Args) -> Result {
    let (sources, destination) = ends(shell, args, Bare::Default, Bare::Default)?;
    let rename = |storage: &Storage, source: &Item| {
        let target = target_of(source, &destination);
        if source.location().volume() != target.location.volume() {
            return Err(Failure::at(&source.shown, "Does not match target filesystem"));
        }
        require_not_root(source)?;
        if source.is_subfolder() {
            require_apart(storage, source, &target)?;
        }
        Ok(storage.rename(source.location(), &target.location))
    };
    let finish = |shell: &mut Shell, source: &Item, renamed: howdah_storage::Result<()>| {
        let Err(error) = renamed else { return Ok(()) };
        let target = target_of(source, &destination);
        match error.kind() {
            io::ErrorKind::AlreadyExists => Err(target.taken()),
            // The local file system is made of several disks.
            io::ErrorKind::CrossesDevices => {
                let target = target.looked_up(&shell.storage)?;
                if target.status.is_some() {
                    return Err(target.taken());
                }
                let mut transfer = Transfer::new(false, Preserve::parse("tp")?, true);
                transfer.plan(shell, source, target)?;
                transfer.run(shell, None)
            }
            _ => Err(error.into()),
        }
    };
    independent_runs(&sources).try_for_each(|run| {
        shell.at_once(run, rename, |shell, source, renamed| {
            let outcome = renamed.and_then(|renamed| finish(shell, source, renamed));
            shell.tolerate(outcome.map_err(|failure| source.reword(failure))).map(drop)
        })
    })
}

/// Where `source` is to go. What may be there already is not looked up.
fn target_of(source: &Item, destination: &Place) -> Place {
    if destination.is_dir() { destination.inside(source.location()) } else { destination.clone() }
}

/// The sources, and a destination that can take them.
fn ends(shell: &mut Shell, args: &Args, from: Bare, to: Bare) -> Result<(Vec<Item>, Place)> {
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
    Ok((sources, destination))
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
