//! Copies files and trees for the shell.
//!
//! The trees are walked first, making folders and listing files. The files are then copied on
//! several threads, each under a hidden name until it is whole. A move deletes its sources last,
//! once their copies are on disk.

use std::collections::HashSet;
use std::io;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use howdah_storage::{Change, Location, Status, Storage};

use super::item::Place;
use super::{Failure, Item, Result, Shell, xattr};

/// Fewer files than this are copied sooner than a thread starts to pay.
const FILES_FOR_A_THREAD: usize = 16;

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
        let changes = [
            (self.times, Change::Modified(from.modified)),
            (self.times, Change::Accessed(from.accessed)),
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
}

impl Transfer {
    pub(super) fn new(force: bool, preserve: Preserve, is_move: bool) -> Self {
        let (files, folders, claimed) = Default::default();
        Self { force, preserve, is_move, files, folders, claimed }
    }

    /// Adds a file or tree to the work, and makes its folders.
    pub(super) fn plan(&mut self, shell: &mut Shell, source: &Item, target: Place) -> Result {
        let top = target.location.clone();
        self.add(shell, source, target, self.is_move, &top)
    }

    fn add(
        &mut self,
        shell: &mut Shell,
        source: &Item,
        target: Place,
        remove: bool,
        top: &Location,
    ) -> Result {
        if !source.status.is_dir {
            let is_taken = target.is_dir() || (target.status.is_some() && !self.force);
            if is_taken || !self.claimed.insert(target.location.clone()) {
                return Err(target.taken());
            }
            self.files.push(Step { source: source.clone(), target, remove });
            return Ok(());
        }
        if target.status.is_some() && !target.is_dir() {
            return Err(target.not_a_folder());
        }
        let children = source.children(&shell.storage)?;
        shell.storage.mkdirs(&target.location)?;
        let remove_children = remove && !source.status.is_link;
        let mut is_whole = true;
        for child in &children {
            let added = require_no_loop(&shell.storage, child, top).and_then(|()| {
                let target = target.child(&shell.storage, child.location())?;
                self.add(shell, child, target, remove_children, top)
            });
            is_whole &= shell.tolerate(added.map_err(|failure| child.reword(failure)))?.is_some();
        }
        self.folders.push(Step { source: source.clone(), target, remove: remove && is_whole });
        Ok(())
    }

    /// Does the work, on `threads` threads or else one for each core.
    pub(super) fn run(self, shell: &mut Shell, threads: Option<NonZero<usize>>) -> Result {
        let mut done = Vec::new();
        let outcomes = self.copy_files(&shell.storage, threads);
        for (step, outcome) in outcomes {
            let outcome = outcome.map_err(|failure| step.source.reword(failure));
            done.extend(shell.tolerate(outcome)?.map(|()| step));
        }
        for step in &self.folders {
            let outcome =
                self.preserve.apply(&shell.storage, &step.source.status, &step.target.location);
            done.extend(shell.tolerate(outcome)?.map(|()| step));
        }
        if self.is_move { remove_sources(shell, &done) } else { Ok(()) }
    }

    fn copy_files(
        &self,
        storage: &Storage,
        threads: Option<NonZero<usize>>,
    ) -> Vec<(&Step, Result)> {
        let next = AtomicUsize::new(0);
        let work = || {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let copy = |index| Some((index, self.copy_file(storage, self.files.get(index)?)));
            indices.map_while(copy).collect::<Vec<_>>()
        };
        let helpers = match self.files.len() / FILES_FOR_A_THREAD {
            0 => 0,
            most => threads
                .or(thread::available_parallelism().ok())
                .map_or(0, |n| most.min(n.get() - 1)),
        };
        let mut outcomes = thread::scope(|scope| {
            // If a thread cannot be had, the others do its share.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers: Vec<_> = (0..helpers).filter_map(spawn).collect();
            let mut outcomes = work();
            for helper in helpers {
                outcomes
                    .extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            outcomes
        });
        outcomes.sort_by_key(|(index, _)| *index);
        outcomes.into_iter().map(|(index, outcome)| (&self.files[index], outcome)).collect()
    }

    fn copy_file(&self, storage: &Storage, Step { source, target, .. }: &Step) -> Result {
        let mut file = storage.pending(&target.location)?;
        file.append_file(source.location())?;
        if self.force { file.publish_over() } else { file.publish() }?;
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
    for location in done.iter().map(|step| &step.target.location).chain(&parents) {
        shell.storage.sync(location)?;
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
