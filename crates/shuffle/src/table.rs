//! A hash table from byte keys to small states, built to hide the wait for memory.
//!
//! A key of up to 15 bytes lives in its slot, so a probe touches one cache line. Keys are queued
//! while their slots are prefetched, and looked up a batch at a time. No general-purpose table
//! lets its user do either.

use std::hash::BuildHasher;
use std::mem;

use foldhash::fast::RandomState;

use crate::cpu::{first_16, prefetch};
use crate::space::huge_vec;

const BATCH: usize = 64;
const FIRST_SLOTS: usize = 1 << 10;
const INLINE_LEN: usize = 15;

/// A short key's bytes, with its length + 1 in the last byte. For a long key: its hash, then where
/// its bytes are, with [`Key::LONG`] set. All zero in an empty slot.
#[derive(Clone, Copy, Default, PartialEq)]
struct Key(u64, u64);

impl Key {
    const LONG: u64 = 1 << 63;

    fn is_empty(self) -> bool {
        self.1 == 0
    }

    fn is_long(self) -> bool {
        self.1 >= Key::LONG
    }

    /// Appends a long key's length and bytes to `store`.
    fn long(hash: u64, bytes: &[u8], store: &mut Vec<u8>) -> Key {
        let key = Key(hash, Key::LONG | store.len() as u64);
        store.extend_from_slice(&bytes.len().to_ne_bytes());
        store.extend_from_slice(bytes);
        key
    }

    fn offset(self) -> usize {
        (self.1 & !Key::LONG) as usize
    }

    fn long_bytes(self, store: &[u8]) -> &[u8] {
        let (len, bytes) = store[self.offset()..].split_first_chunk().expect("a stored key");
        &bytes[..usize::from_ne_bytes(*len)]
    }

    #[inline(always)]
    fn with_bytes<T>(self, store: &[u8], visit: impl FnOnce(&[u8]) -> T) -> T {
        let inline = (u128::from(self.1) << 64 | u128::from(self.0)).to_le_bytes();
        let len = usize::from(inline[INLINE_LEN]) - 1;
        visit(if self.is_long() { self.long_bytes(store) } else { &inline[..len] })
    }

    #[inline(always)]
    fn hash(self, hasher: &RandomState) -> u64 {
        if self.is_long() { self.0 } else { hasher.hash_one((self.0, self.1)) }
    }
}

#[derive(Default)]
struct Slot<S> {
    key: Key,
    state: S,
}

#[derive(Default)]
struct Queued<S> {
    key: Key,
    hash: u64,
    state: S,
}

/// Open addressing with linear probing, at most half full.
pub(crate) struct Table<S> {
    slots: Vec<Slot<S>>,
    /// Turns a hash into its home slot. Using the top bits keeps slots in order as the table grows.
    shift: u32,
    len: usize,
    long_keys: Vec<u8>,
    queue: [Queued<S>; BATCH],
    queued: usize,
    queued_long_keys: Vec<u8>,
    hasher: RandomState,
}

impl<S: Default> Table<S> {
    pub fn new() -> Table<S> {
        let mut table = Table {
            slots: Vec::new(),
            shift: 0,
            len: 0,
            long_keys: Vec::new(),
            queue: std::array::from_fn(|_| Queued::default()),
            queued: 0,
            queued_long_keys: Vec::new(),
            hasher: RandomState::default(),
        };
        table.resize(FIRST_SLOTS);
        table
    }

    /// How many keys it holds, not counting the queue.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Queues a state for its key. Returns whether the queue must now be [settled](Self::settle).
    #[inline(always)]
    pub fn queue(&mut self, bytes: &[u8], state: S) -> bool {
        let (key, hash) = if bytes.len() <= INLINE_LEN {
            let inline = first_16(bytes);
            let key = Key(inline as u64, (inline >> 64) as u64 | (bytes.len() as u64 + 1) << 56);
            (key, self.hasher.hash_one((key.0, key.1)))
        } else {
            self.queue_long_key(bytes)
        };
        let home = self.slots.as_ptr().wrapping_add((hash >> self.shift) as usize);
        prefetch(home);
        prefetch(home.wrapping_add(1).wrapping_byte_add(15));
        self.queue[self.queued % BATCH] = Queued { key, hash, state };
        self.queued += 1;
        self.queued == BATCH
    }

    #[inline(never)]
    fn queue_long_key(&mut self, bytes: &[u8]) -> (Key, u64) {
        let hash = self.hasher.hash_one(bytes);
        (Key::long(hash, bytes, &mut self.queued_long_keys), hash)
    }

    /// Enters the queued states, and says how many there were. A key's first state is stored; for
    /// a later one `meet` gets the stored state too, and may return a state for `displaced`.
    #[inline(always)]
    pub fn settle<C, E>(
        &mut self,
        context: &mut C,
        meet: impl Fn(&mut C, &mut S, S) -> Option<S>,
        mut displaced: impl FnMut(&mut C, &[u8], S) -> Result<(), E>,
    ) -> Result<usize, E> {
        let queued = mem::take(&mut self.queued);
        if !self.queued_long_keys.is_empty() {
            self.prefetch_long_keys(queued);
        }
        let (slots, shift) = (&mut self.slots[..], self.shift);
        let mask = slots.len() - 1;
        for next in &mut self.queue[..queued] {
            let (key, state) = (next.key, mem::take(&mut next.state));
            let mut index = (next.hash >> shift) as usize;
            loop {
                let slot = &mut slots[index & mask];
                let found = slot.key.0 == key.0
                    && if key.is_long() {
                        slot.key.is_long()
                            && slot.key.long_bytes(&self.long_keys)
                                == key.long_bytes(&self.queued_long_keys)
                    } else {
                        slot.key.1 == key.1
                    };
                if found {
                    if let Some(state) = meet(context, &mut slot.state, state) {
                        let store = &self.long_keys;
                        slot.key.with_bytes(store, |key| displaced(context, key, state))?;
                    }
                    break;
                }
                if slot.key.is_empty() {
                    *slot = Slot { key, state };
                    if key.is_long() {
                        let bytes = key.long_bytes(&self.queued_long_keys);
                        slot.key = Key::long(key.0, bytes, &mut self.long_keys);
                    }
                    self.len += 1;
                    break;
                }
                index += 1;
            }
        }
        self.queued_long_keys.clear();
        Ok(queued)
    }

    /// A long key costs a second cache miss, for its bytes: overlap those as well.
    #[inline(never)]
    fn prefetch_long_keys(&self, queued: usize) {
        for next in self.queue[..queued].iter().filter(|next| next.key.is_long()) {
            let stored = self.slots[(next.hash >> self.shift) as usize].key;
            if stored.is_long() {
                let bytes = self.long_keys.as_ptr().wrapping_add(stored.offset());
                prefetch(bytes);
                prefetch(bytes.wrapping_add(64));
            }
        }
    }

    /// Makes room for another batch within `limit` bytes, or returns false.
    #[inline(always)]
    pub fn make_room(&mut self, limit: usize) -> bool {
        let fits = |slots: usize| slots * size_of::<Slot<S>>() + self.long_keys.len() <= limit;
        let slots = self.slots.len();
        if 2 * (self.len + BATCH) <= slots {
            return fits(slots);
        }
        // While it grows, the table is there twice.
        let grown = if slots < 1 << 16 && fits(5 * slots) { 4 * slots } else { 2 * slots };
        let has_room = fits(slots + grown);
        if has_room {
            self.resize(grown);
        }
        has_room
    }

    #[inline(never)]
    fn resize(&mut self, len: usize) {
        let mut slots = huge_vec(len);
        slots.resize_with(len, Slot::default);
        self.shift = 64 - len.ilog2();
        for slot in mem::replace(&mut self.slots, slots) {
            if !slot.key.is_empty() {
                let mut index = (slot.key.hash(&self.hasher) >> self.shift) as usize;
                while !self.slots[index].key.is_empty() {
                    index = (index + 1) & (len - 1);
                }
                self.slots[index] = slot;
            }
        }
    }

    /// Empties the table, whose queue must be settled, in no particular order.
    pub fn drain<E>(&mut self, mut each: impl FnMut(&[u8], S) -> Result<(), E>) -> Result<(), E> {
        for slots in self.slots.chunks_mut(64) {
            // A mask of the full slots, since a branch on each would be a coin toss.
            let mut full = (slots.iter().enumerate())
                .fold(0u64, |full, (index, slot)| full | u64::from(!slot.key.is_empty()) << index);
            while full != 0 {
                let Slot { key, state } = mem::take(&mut slots[full.trailing_zeros() as usize]);
                full &= full - 1;
                key.with_bytes(&self.long_keys, |key| each(key, state))?;
            }
        }
        self.long_keys.clear();
        self.len = 0;
        Ok(())
    }
}
