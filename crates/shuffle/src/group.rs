//! Folds the records of each key together before they are sorted, for as long as that pays.

use crate::space::Space;
use crate::table::Table;

/// The table's use is judged after this many records.
const WINDOW: usize = 8 << 10;
/// A table that is of no use is passed by for this many records, and then tried again.
const DETOUR: usize = 1 << 20;

/// What a [`Grouper`] keeps for each key, and where that goes in the end.
pub trait Fold {
    /// Stands for one or more consecutive records of a key.
    type State: Default;
    /// What [`emit`](Self::emit) can fail with.
    type Error;

    /// Makes `state` stand for `next` too. If it cannot, `next` takes its place and the old state
    /// is returned, to be emitted.
    fn fold(&mut self, state: &mut Self::State, next: Self::State) -> Option<Self::State>;

    /// Passes a state on. Those of one key come in the order of their records.
    fn emit(&mut self, key: &[u8], state: Self::State) -> Result<(), Self::Error>;

    /// The memory that live states hold outside the table.
    fn memory(&self) -> usize {
        0
    }

    /// Called when no state is live any more.
    fn reset(&mut self) {}
}

/// Applies a [`Fold`] in a hash table of bounded size.
///
/// How many states a key ends up with depends on the budget, so the fold must be exact: whoever
/// reads them must get the same result however the records were regrouped.
pub struct Grouper<F: Fold> {
    fold: F,
    table: Table<F::State>,
    limit: usize,
    detour: usize,
    window: Window,
}

#[derive(Default)]
struct Window {
    records: usize,
    new_keys: usize,
    displaced: usize,
}

impl Window {
    /// A few repeats among thousands of records already mean that there are only a few million
    /// keys, so that the table will catch up.
    fn paid(&self) -> bool {
        let folded = self.records - self.new_keys - self.displaced;
        folded >= self.records / 1024 && self.displaced <= self.records / 2
    }
}

impl<F: Fold> Grouper<F> {
    /// Starts with an empty table, which may grow to a task's share of `space`.
    pub fn new(space: &Space, fold: F) -> Grouper<F> {
        let limit = space.group_limit();
        Grouper { fold, table: Table::new(), limit, detour: 0, window: Window::default() }
    }

    /// The fold.
    #[inline(always)]
    pub fn fold_mut(&mut self) -> &mut F {
        &mut self.fold
    }

    /// Adds a record.
    #[inline(always)]
    pub fn push(&mut self, key: &[u8], state: F::State) -> Result<(), F::Error> {
        if self.take_detour() { self.emit_directly(key, state) } else { self.queue(key, state) }
    }

    /// Emits every state that is left.
    pub fn finish(mut self) -> Result<F, F::Error> {
        self.flush()?;
        Ok(self.fold)
    }

    /// Whether the next record is to go past the table, which is then empty.
    #[inline(always)]
    pub(crate) fn take_detour(&mut self) -> bool {
        if self.detour == 0 {
            return false;
        }
        self.detour -= 1;
        true
    }

    #[cold]
    pub(crate) fn start_detour(&mut self) -> Result<(), F::Error> {
        self.detour = DETOUR;
        self.flush()
    }

    /// Sends every record past the table.
    pub(crate) fn disable(&mut self) {
        self.detour = usize::MAX;
    }

    #[inline(always)]
    pub(crate) fn queue(&mut self, key: &[u8], state: F::State) -> Result<(), F::Error> {
        if self.table.queue(key, state) { self.end_batch() } else { Ok(()) }
    }

    #[inline(never)]
    fn emit_directly(&mut self, key: &[u8], state: F::State) -> Result<(), F::Error> {
        self.fold.emit(key, state)
    }

    #[inline(never)]
    fn end_batch(&mut self) -> Result<(), F::Error> {
        self.settle()?;
        if self.window.records >= WINDOW && !std::mem::take(&mut self.window).paid() {
            return self.start_detour();
        }
        if !self.table.make_room(self.limit.saturating_sub(self.fold.memory())) {
            self.flush()?;
        }
        Ok(())
    }

    fn settle(&mut self) -> Result<(), F::Error> {
        let (keys, mut displaced) = (self.table.len(), 0);
        self.window.records += self.table.settle(&mut self.fold, F::fold, |fold, key, state| {
            displaced += 1;
            fold.emit(key, state)
        })?;
        self.window.displaced += displaced;
        self.window.new_keys += self.table.len() - keys;
        Ok(())
    }

    #[cold]
    fn flush(&mut self) -> Result<(), F::Error> {
        self.settle()?;
        self.table.drain(|key, state| self.fold.emit(key, state))?;
        self.fold.reset();
        Ok(())
    }
}
