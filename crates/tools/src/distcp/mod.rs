//! `hadoop distcp`: copies trees between any two kinds of storage, as a job.
//!
//! Folders are made first, the maps copy the files, and only once all have succeeded is anything
//! deleted. Each file appears whole, so `-update` takes up a copy that was cut short.

mod copy;
mod options;

use std::collections::BTreeMap;

use howdah_api::{Counter, Error, Result, Runner};
use howdah_storage::{Bare, Location, Status, Storage, Volume, copies_at_once};

use crate::files::{matches, relative, tree};
pub(crate) use copy::CopyFiles;
pub use options::USAGE;
use options::{Existing, Options};

/// The files and folders to copy, by the place where each is to go.
type Plan = BTreeMap<Location, Status>;

/// Runs the command on the words that follow its name.
pub fn distcp(runner: &Runner, args: &[&str]) -> Result<()> {
    let mut options = Options::parse(args)?;
    let storage = Storage::new(runner.settings());
    let target = storage.resolve(options.target, Bare::Default)?;
    if options.delete && storage.canonical(&target) == Location::root(Volume::Local) {
        return Err(Error::new("-delete would clear this machine's whole disk"));
    }
    let plan = plan(&storage, &sources(&storage, &options)?, &target, &mut options)?;

    let (folders, files): (Vec<_>, Vec<_>) = plan.iter().partition(|(_, source)| source.is_dir);
    folders.iter().try_for_each(|(folder, _)| storage.mkdirs(folder))?;
    let at_once = copies_at_once(files.iter().map(|&(to, from)| (from, to)));
    let files = files.into_iter().map(|(to, from)| (from.clone(), to.clone())).collect();
    let copy = CopyFiles::new(options.rules.clone(), files, options.maps);
    let mut job = runner.job(&copy).reducers(0);
    if runner.settings().get("howdah.slots").is_none() {
        job = job.set("howdah.slots", at_once.min(copy.shares.len()));
    }
    let failed =
        job.run()?.get(Counter { group: copy::COUNTERS, name: "Files Failed" }).unwrap_or(0);

    if options.delete && failed > 0 {
        return Err(Error::new(format_args!("{failed} files failed, so nothing was deleted")));
    }
    if options.delete && storage.find(&target)?.is_some_and(|target| target.is_dir) {
        delete_others(&storage, &target, &plan)?;
    }
    // Last, and from the inside out: filling a folder changes its time, and needs leave to write.
    for (folder, source) in folders.into_iter().rev() {
        options.rules.changes(source).try_for_each(|change| storage.change(folder, change))?;
    }
    Ok(())
}

fn sources(storage: &Storage, options: &Options) -> Result<Vec<Status>> {
    let list = options.list.map(|list| storage.read(&storage.resolve(list, Bare::Default)?));
    let list = list.transpose()?.unwrap_or_default();
    let list = String::from_utf8_lossy(&list);
    let listed = list.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty());
    let texts = options.sources.iter().copied().chain(listed);
    match texts.map(|text| matches(storage, text)).collect::<Result<Vec<_>>>()?.concat() {
        none if none.is_empty() => Err(Error::new("the list of sources is empty")),
        sources => Ok(sources),
    }
}

/// Follows Hadoop: a source keeps its name inside the target, unless it is the only one and the
/// target is new. With `-update` or `-overwrite` a folder's content goes straight into the target.
fn plan(
    storage: &Storage,
    sources: &[Status],
    target: &Location,
    options: &mut Options,
) -> Result<Plan> {
    let (is_folder, mut plan) = (storage.find(target)?.map(|it| it.is_dir), Plan::new());
    if is_folder == Some(false) {
        if !matches!(sources, [only] if !only.is_dir) {
            return Err(Error::new(format_args!("{target} is a file, not a folder")));
        }
        if options.rules.existing == Existing::Skip {
            options.rules.existing = Existing::Overwrite;
        }
    }
    for source in sources {
        let merges = source.is_dir && options.rules.existing != Existing::Skip;
        let is_renamed = sources.len() == 1 && is_folder != Some(true);
        let top = target.join(if merges || is_renamed { "" } else { source.location.name() });
        let real = storage.canonical(&source.location);
        // What `-delete` clears, and what a merge writes over, must not be the source itself.
        let at_risk = storage.canonical(if options.delete { target } else { &top });
        if storage.canonical(&top).starts_with(&real) || real.starts_with(&at_risk) {
            return Err(Error::new(format_args!("{} and {target} overlap", source.location)));
        }
        for entry in tree(storage, source.clone())? {
            let place = top.join(relative(&source.location, &entry.location));
            if let Some(other) = plan.insert(place, entry.clone())
                && !(other.is_dir && entry.is_dir)
                && other.location != entry.location
            {
                let (one, other) = (other.location, entry.location);
                return Err(Error::new(format_args!("{one} and {other} would cause duplicates")));
            }
        }
    }
    Ok(plan)
}

/// Deletes all in `folder` that no source has. It enters no link.
fn delete_others(storage: &Storage, folder: &Location, plan: &Plan) -> Result<()> {
    for entry in storage.list(folder)? {
        if !plan.contains_key(&entry.location) {
            storage.delete(&entry.location)?;
        } else if entry.is_dir && !entry.is_link {
            delete_others(storage, &entry.location, plan)?;
        }
    }
    Ok(())
}
