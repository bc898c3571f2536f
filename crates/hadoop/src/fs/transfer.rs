//! Copies files and trees for the shell.
//!
//! The trees are walked first, making folders and listing files. The files are then copied on
//! several threads. A new tree has a hidden name until it is done, as has each file that goes into
//! an existing folder. A move deletes its sources last, once their copies are on disk.

use std::collections::{HashMap, HashSet};
use std::io;
use std::num::NonZero;

use howdah_storage::{Aside, Change, Location, Status, Storage, at_once, copies_at_once};

use super::item::Place;
use super::{Failure, Item, Result, Shell, xattr};

/// What a copy keeps of its source, besides the content.
#[derive(Clone, Copy, Default)]
pub(super) struct Preserve {
    times: bool,
    owner: bool,
    permissions: bool,
    xattrs: bool,
}

impl Preserve {
    /// Parses the letters after `-p`.
    pub(super) fn parse(letters: &str) -> Result<Self> {
        let letters = if letters.is_empty() { "top" } else { letters };
        if let Some(other) = letters.chars().find(|letter| !"topax".contains(*letter)) {
            return Err(Failure::usage(format!("No attribute for {other}")));
        }
        Ok(Self {
            times: letters.contains('t'),
            owner: letters.contains('o'),
            permissions: letters.contains(['p', 'a']),
            xattrs: letters.contains('x'),
        })
    }

    fn apply(self, storage: &Storage, from: &Status, to: &Location) -> Result {
        if self.xattrs {
            xattr::copy(storage, &from.location, to)?;
        }
        let (modified, accessed) = (Some(from.modified), Some(from.accessed));
        let changes = [
            (self.times, Change::Times { modified, accessed }),
            (self.permissions, Change::Permissions(from.permissions)),
            (self.owner, Change::Group(&from.group)),
            (self.owner, Change::Owner(&from.owner)),
        ];
        let mut wanted = changes.into_iter().filter(|(wanted, _)| *wanted);
        Ok(wanted.try_for_each(|(_, change)| storage.change(to, change))?)
    }
}

/// One file or folder to copy.
struct Step {
    source: Item,
    target: Place,
    /// Whether to delete the source afterwards. A move takes a link away, not what it leads to.
    remove: bool,
    /// Whether the target lies in a hidden tree, and so needs no hidden name of its own.
    hidden: bool,
}

pub(super) struct Transfer {
    force: bool,
    preserve: Preserve,
    is_move: bool,
    files: Vec<Step>,
    /// Each folder comes after the folders in it.
    folders: Vec<Step>,
    /// The targets of the files, so that two sources of one name never race for it.
    claimed: HashSet<Location>,
    /// The new trees, by the place where each is to appear.
    trees: HashMap<Location, Aside>,
}

impl Transfer {
    pub(super) fn new(force: bool, preserve: Preserve, is_move: bool) -> Self {
        let (files, folders, claimed, trees) = Default::default();
        Self { force, preserve, is_move, files, folders, claimed, trees }
    }

    /// Adds a file or tree to the work, and makes its folders.
    pub(super) fn plan(&mut self, shell: &mut Shell, source: &Item, mut target: Place) -> Result {
        let hidden = source.status.is_dir && target.status.is_none();
        if hidden {
            let tree = self.trees.entry(target.location);
            let tree = tree.or_insert_with_key(|place| Aside::new(&shell.storage, place));
            target.location = tree.location().clone();
        }
        let top = target.location.clone();
        self.add(shell, Step { source: source.clone(), target, remove: self.is_move, hidden }, &top)
    }

    fn add(&mut self, shell: &mut Shell, mut step: Step, top: &Location) -> Result {
        let (source, target, hidden) = (&step.source, &step.target, step.hidden);
        if !source.status.is_dir {
            let is_taken = target.is_dir() || (target.status.is_some() && !self.force);
            if is_taken || !self.claimed.insert(target.location.clone()) {
                return Err(target.taken());
            }
            self.files.push(step);
            return Ok(());
        }
        if target.status.is_some() && !target.is_dir() {
            return Err(target.not_a_folder());
        }
        shell.storage.mkdirs(&target.location)?;
        let remove = step.remove && !source.status.is_link;
        for child in source.children(&shell.storage)? {
            let added = require_no_loop(&shell.storage, &child, top).and_then(|()| {
                let target = target.child(&shell.storage, child.location())?;
                self.add(shell, Step { source: child.clone(), target, remove, hidden }, top)
            });
            step.remove &=
                shell.tolerate(added.map_err(|failure| child.reword(failure)))?.is_some();
        }
        self.folders.push(step);
        Ok(())
    }

    /// Does the work, on `threads` threads or else as many as suit the storage.
    pub(super) fn run(self, shell: &mut Shell, threads: Option<NonZero<usize>>) -> Result {
        let mut done = Vec::new();
        let outcomes = self.copy_files(&shell.storage, threads);
        for (step, outcome) in self.files.iter().zip(outcomes) {
            let outcome = outcome.map_err(|failure| step.source.reword(failure));
            done.extend(shell.tolerate(outcome)?.map(|()| step));
        }
        for step in &self.folders {
            let outcome =
                self.preserve.apply(&shell.storage, &step.source.status, &step.target.location);
            done.extend(shell.tolerate(outcome)?.map(|()| step));
        }
        if self.is_move {
            done.iter().try_for_each(|step| shell.storage.sync(&step.target.location))?;
        }
        self.trees.into_values().try_for_each(Aside::publish)?;
        if self.is_move { remove_sources(shell, &done) } else { Ok(()) }
    }

    /// The outcome for each file, in order.
    fn copy_files(&self, storage: &Storage, threads: Option<NonZero<usize>>) -> Vec<Result> {
        let usual =
            copies_at_once(self.files.iter().map(|it| (&it.source.status, &it.target.location)));
        let threads = threads.map_or(usual, NonZero::get);
        at_once(&self.files, threads, |step| self.copy_file(storage, step)).collect()
    }

    fn copy_file(&self, storage: &Storage, Step { source, target, hidden, .. }: &Step) -> Result {
        if *hidden {
            storage.copy_in_place(source.location(), &target.location)?;
        } else {
            let mut file = storage.pending(&target.location)?;
            file.append_file(source.location())?;
            if self.force { file.publish_over() } else { file.publish() }?;
        }
        self.preserve.apply(storage, &source.status, &target.location)
    }
}

/// Refuses a link back to a folder that holds it, or to one that the copy is growing in.
fn require_no_loop(storage: &Storage, item: &Item, top: &Location) -> Result {
    if !item.status.is_link || !item.status.is_dir {
        return Ok(());
    }
    let (real, top) = (storage.canonical(item.location()), storage.canonical(top));
    let mut way_here = std::iter::successors(item.location().parent(), Location::parent);
    if top.starts_with(&real)
        || real.starts_with(&top)
        || way_here.any(|folder| storage.canonical(&folder).starts_with(&real))
    {
        return Err(Failure::at(&item.shown, "Is a link that leads in a circle"));
    }
    Ok(())
}

fn remove_sources(shell: &mut Shell, done: &[&Step]) -> Result {
    let parents: HashSet<_> =
        done.iter().filter_map(|step| step.target.location.parent()).collect();
    for parent in &parents {
        match shell.storage.sync(parent) {
            // A folder of a new tree, which was synced under its hidden name.
            Err(error) if error.is_not_found() => {}
            synced => synced?,
        }
    }
    for Step { source, .. } in done.iter().filter(|step| step.remove) {
        let removed = if source.is_subfolder() {
            shell.storage.delete_empty(source.location())
        } else {
            shell.storage.delete(source.location())
        };
        match removed {
            // What it still holds was reported when it could not be copied.
            Err(error) if shell.failed && error.kind() == io::ErrorKind::DirectoryNotEmpty => {}
            removed => drop(shell.tolerate(removed.map_err(|error| source.reword(error.into())))?),
        }
    }
    Ok(())
}
