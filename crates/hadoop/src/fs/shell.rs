//! What every command works with: storage, standard output, and the record of failures.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::os::fd::AsFd;

use howdah_settings::Settings;
use howdah_storage::{Bare, Storage, at_once, calls_at_once};

use super::item::{self, Place};
use super::{Failure, Item, Result, warn};

const OUTPUT_BUFFER_BYTES: usize = 128 << 10;
/// How many items' outcomes are held at a time.
const BATCH: usize = 1024;

pub(super) struct Shell<'a> {
    pub(super) storage: Storage,
    pub(super) settings: &'a Settings,
    /// Standard output as a plain file: Rust's own handle flushes at every line.
    pub(super) out: BufWriter<File>,
    /// Whether the exit code is to be 1.
    pub(super) failed: bool,
    command: &'static str,
}

impl<'a> Shell<'a> {
    pub(super) fn new(command: &'static str, settings: &'a Settings) -> Result<Self> {
        let out = io::stdout().as_fd().try_clone_to_owned().map_err(Failure::Output)?;
        let out = BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, File::from(out));
        Ok(Self { storage: Storage::new(settings).brief(), settings, out, failed: false, command })
    }

    /// The exit code of a command that ended with `outcome`.
    pub(super) fn finish(mut self, outcome: Result) -> Result<u8> {
        let flushed = self.flush();
        match outcome.and(flushed) {
            // The reader has all that it wants, as in `-cat FILE | head`.
            Err(Failure::Output(closed)) if closed.kind() == io::ErrorKind::BrokenPipe => {}
            outcome => outcome?,
        }
        Ok(u8::from(self.failed))
    }

    pub(super) fn flush(&mut self) -> Result {
        self.out.flush().map_err(Failure::Output)
    }

    /// Prints a line of the command's answer.
    pub(super) fn print(&mut self, line: impl Display) -> Result {
        writeln!(self.out, "{line}").map_err(Failure::Output)
    }

    /// Says what was done. The work goes on even if nobody is reading.
    pub(super) fn announce(&mut self, line: impl Display) {
        let _ = self.print(line);
    }

    /// Reports a failure that concerns one path, and passes on one that ends the command.
    pub(super) fn tolerate<T>(&mut self, outcome: Result<T>) -> Result<Option<T>> {
        match outcome {
            Ok(value) => Ok(Some(value)),
            Err(fatal @ (Failure::Usage(_) | Failure::Output(_))) => Err(fatal),
            Err(failure) => {
                // Keeps the two streams in order on a terminal. `finish` sees a failure again.
                let _ = self.flush();
                warn(format_args!("{}: {failure}", self.command));
                self.failed = true;
                Ok(None)
            }
        }
    }

    /// All that a path or glob matches, which may be nothing.
    pub(super) fn matches(&self, text: &str) -> Result<Vec<Item>> {
        item::expand(&self.storage, text, Bare::Default)
    }

    /// All that a path or glob matches. No match is a failure.
    pub(super) fn existing(&self, text: &str, bare: Bare) -> Result<Vec<Item>> {
        let items = item::expand(&self.storage, text, bare)?;
        if items.is_empty() { Err(Failure::missing(text)) } else { Ok(items) }
    }

    /// All that several paths or globs match, after reporting those that match nothing.
    pub(super) fn gather(&mut self, texts: &[&str], bare: Bare) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        for text in texts {
            items.extend(self.tolerate(self.existing(text, bare))?.unwrap_or_default());
        }
        Ok(items)
    }

    /// All that a path or glob matches, or else the new place that it names.
    pub(super) fn places(&self, text: &str) -> Result<Vec<Place>> {
        match self.matches(text)? {
            none if none.is_empty() => Ok(vec![Place::named(&self.storage, text, Bare::Default)?]),
            items => Ok(items.into_iter().map(Place::from).collect()),
        }
    }

    /// Does `act` to one item, and reports its failure.
    pub(super) fn visit(&mut self, item: &Item, act: &mut impl Action) -> Result {
        let outcome = act(self, item).map_err(|failure| item.reword(failure));
        self.tolerate(outcome).map(drop)
    }

    /// Does `act` to all that the paths or globs match, in order.
    pub(super) fn each(&mut self, texts: &[&str], mut act: impl Action) -> Result {
        for text in texts {
            for item in self.gather(&[text], Bare::Default)? {
                self.visit(&item, &mut act)?;
            }
        }
        Ok(())
    }

    /// Does `work` to several items at a time, and hands `then` each one's outcome in order.
    pub(super) fn at_once<T: Send + Sync>(
        &mut self,
        items: &[Item],
        work: impl Fn(&Storage, &Item) -> Result<T> + Sync,
        mut then: impl FnMut(&mut Shell, &Item, Result<T>) -> Result,
    ) -> Result {
        let storage = self.storage.clone();
        items.chunks(BATCH).try_for_each(|batch| {
            let threads = calls_at_once(batch[0].location().volume(), batch.len());
            let outcomes = at_once(batch, threads, |item| work(&storage, item));
            batch.iter().zip(outcomes).try_for_each(|(item, outcome)| then(self, item, outcome))
        })
    }

    /// Like [`each`](Self::each), and if `deep` also to all that the folders hold.
    pub(super) fn each_below(
        &mut self,
        texts: &[&str],
        deep: bool,
        mut act: impl Action,
    ) -> Result {
        self.each(texts, |shell, item| {
            shell.visit(item, &mut act)?;
            if deep && item.status.is_dir { shell.descend(item, &mut act) } else { Ok(()) }
        })
    }

    /// Does `act` to all that lies below `folder`, each folder before its content.
    pub(super) fn descend(&mut self, folder: &Item, act: &mut impl Action) -> Result {
        for child in self.children(folder)? {
            self.visit(&child, act)?;
            if child.is_subfolder() {
                self.descend(&child, act)?;
            }
        }
        Ok(())
    }

    /// What a folder holds; nothing, after a report, if it cannot be read.
    pub(super) fn children(&mut self, folder: &Item) -> Result<Vec<Item>> {
        let children = folder.children(&self.storage).map_err(|failure| folder.reword(failure));
        Ok(self.tolerate(children)?.unwrap_or_default())
    }
}

/// What a command does to one item.
pub(super) trait Action: FnMut(&mut Shell<'_>, &Item) -> Result {}

impl<F: FnMut(&mut Shell<'_>, &Item) -> Result> Action for F {}
