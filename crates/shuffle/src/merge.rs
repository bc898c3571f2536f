//! The way out of the shuffle: one sorted sequence from many segments.

use std::sync::Arc;

use crate::cursor::{Cursor, Step};
use crate::rank::Rank;
use crate::run::Segment;
use crate::tournament::Tournament;
use crate::{Error, Layout, Result, Space, merge_to_disk, varint};

/// With less than this for each stream, a merge would spend its time on system calls and seeks.
const MIN_BUFFER: usize = 32 << 10;
const MAX_BUFFER: usize = 256 << 10;

/// A record, and how often it occurs in a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry<'a> {
    /// The key, as it was collected.
    pub key: &'a [u8],
    /// The value.
    pub value: &'a [u8],
    /// How many times the record occurs; at least once.
    pub count: u64,
    /// Whether the order tells this key from the one before.
    pub starts_group: bool,
}

/// What a merge has passed so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    /// Groups of equal keys.
    pub groups: u64,
    /// Records, each repeat counted.
    pub records: u64,
    /// A key and the records of each of the largest groups. Only the last may be out of order.
    largest: Vec<(Vec<u8>, u64)>,
    /// The records that a group must exceed to join them.
    least_of_largest: u64,
}

impl Tally {
    const LARGEST_KEPT: usize = 5;

    /// A key and the records of each of the five largest groups, by size and then in key order.
    pub fn largest_groups(&self) -> Vec<(Vec<u8>, u64)> {
        let mut tally = self.clone();
        tally.rank_largest();
        tally.largest
    }

    fn rank_largest(&mut self) {
        self.largest.sort_by_key(|(_, records)| std::cmp::Reverse(*records));
        self.largest.truncate(Tally::LARGEST_KEPT);
        self.least_of_largest = self.largest.get(Tally::LARGEST_KEPT - 1).map_or(0, |last| last.1);
    }
}

/// Yields the records of its segments in key order; equal keys in the order of the segments.
pub struct Merge<'a> {
    cursors: Vec<Cursor<'a>>,
    tournament: Tournament,
    bytewise: bool,
    /// The stored key of the current group, if its rank is cut.
    long_key: Vec<u8>,
    starts_group: bool,
    /// Whether the current entry has been handed out for good.
    taken: bool,
    group_records: u64,
    largest_group_number: u64,
    tally: Tally,
    size: u64,
}

impl<'a> Merge<'a> {
    /// Starts a merge in one task's share of `space`. If that cannot buffer all the streams, some
    /// are first merged into fewer on disk, which asks `carry_on` from time to time.
    pub fn new(
        space: &Arc<Space>,
        layout: &Layout,
        segments: Vec<Segment<'a>>,
        carry_on: &dyn Fn() -> bool,
    ) -> Result<Self> {
        let segments = merge_down(space, segments, carry_on)?;
        Merge::of(space, segments, layout.is_bytewise())
    }

    /// Like [`new`](Self::new), but its entries are as they are stored, whatever the layout.
    pub(crate) fn of_stored(
        space: &Arc<Space>,
        segments: Vec<Segment<'a>>,
        carry_on: &dyn Fn() -> bool,
    ) -> Result<Self> {
        Merge::of(space, merge_down(space, segments, carry_on)?, true)
    }

    fn of(space: &Space, segments: Vec<Segment<'a>>, bytewise: bool) -> Result<Self> {
        let buffer_size = (space.merge_limit() / streams(&segments).max(1)).clamp(64, MAX_BUFFER);
        let size = segments.iter().map(Segment::size).sum();
        let (mut cursors, mut ranks) = (Vec::new(), Vec::new());
        for segment in segments {
            let mut cursor = Cursor::new(segment, cursors.len() as u32, buffer_size);
            if let Step::NewKey(rank) = cursor.advance().map_err(Error::Read)? {
                ranks.push(rank);
                cursors.push(cursor);
            }
        }
        let mut merge = Merge {
            tournament: Tournament::new(ranks, &cursors),
            cursors,
            bytewise,
            long_key: Vec::new(),
            starts_group: false,
            taken: false,
            group_records: 0,
            largest_group_number: 0,
            tally: Tally::default(),
            size,
        };
        merge.enter(merge.tournament.winner, Rank::END);
        Ok(merge)
    }

    /// Takes the next entry.
    #[inline(always)]
    pub fn next_entry(&mut self) -> Result<Option<Entry<'_>>> {
        self.step()?;
        self.taken = self.tournament.winner.place() < self.cursors.len();
        Ok(self.current())
    }

    /// Takes the next entry if it belongs to the same group as the one taken before.
    #[inline(always)]
    pub fn next_in_group(&mut self) -> Result<Option<Entry<'_>>> {
        self.step()?;
        if self.starts_group { Ok(None) } else { self.next_entry() }
    }

    /// The next entry, without taking it.
    #[inline(always)]
    pub fn peek(&mut self) -> Result<Option<Entry<'_>>> {
        self.step()?;
        Ok(self.current())
    }

    /// What has been passed so far.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// The share of the bytes that has been passed, from 0 to 1. This visits every segment.
    pub fn progress(&self) -> f32 {
        let remaining: u64 = self.cursors.iter().map(Cursor::remaining).sum();
        1.0 - remaining as f32 / self.size.max(1) as f32
    }

    #[inline(always)]
    fn current(&self) -> Option<Entry<'_>> {
        let cursor = self.cursors.get(self.tournament.winner.place())?;
        let (key, value) = if self.bytewise {
            (cursor.key(), cursor.value())
        } else {
            let (stored, mut at) = (cursor.value(), 0);
            let key_len = varint::read(stored, &mut at).expect("the sorter stored the real key");
            stored[at..].split_at(key_len as usize)
        };
        Some(Entry { key, value, count: cursor.count, starts_group: self.starts_group })
    }

    /// Moves past the current entry if it has been taken.
    #[inline(always)]
    fn step(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.taken) {
            return Ok(());
        }
        let last = self.tournament.winner;
        let count = self.cursors[last.place()].count;
        // Only a damaged count could overflow.
        self.tally.records = self.tally.records.wrapping_add(count);
        self.group_records = self.group_records.wrapping_add(count);
        if self.group_records > self.tally.least_of_largest {
            self.note_largest_group();
        }
        let cursor = &mut self.cursors[last.place()];
        let rank = match cursor.advance().map_err(Error::Read)? {
            Step::SameKey => {
                self.starts_group = false;
                return Ok(());
            }
            Step::NewKey(rank) => rank,
            Step::End => Rank::END,
        };
        let winner = self.tournament.replace_winner(rank, &self.cursors);
        self.enter(winner, last);
        Ok(())
    }

    /// Finds out whether the winner that follows `last` starts a group.
    #[inline(always)]
    fn enter(&mut self, winner: Rank, last: Rank) {
        let mut starts_group = !winner.ties_with(last);
        if winner.is_cut() {
            let key = self.cursors[winner.place()].key();
            starts_group = starts_group || key != self.long_key;
            if starts_group {
                key.clone_into(&mut self.long_key);
            }
        }
        self.starts_group = starts_group;
        self.tally.groups += u64::from(starts_group & (winner.place() < self.cursors.len()));
        self.group_records *= u64::from(!starts_group);
    }

    #[inline(never)]
    fn note_largest_group(&mut self) {
        if self.largest_group_number != self.tally.groups {
            self.tally.rank_largest();
            if self.group_records <= self.tally.least_of_largest {
                return;
            }
            self.largest_group_number = self.tally.groups;
            let key = self.current().map_or(Vec::new(), |entry| entry.key.to_vec());
            self.tally.largest.push((key, 0));
        }
        if let Some((_, records)) = self.tally.largest.last_mut() {
            *records = self.group_records;
        }
    }
}

fn is_stream(segment: &Segment) -> bool {
    matches!(segment, Segment::Stream { .. })
}

fn streams(segments: &[Segment]) -> usize {
    segments.iter().filter(|segment| is_stream(segment)).count()
}

/// Merges neighbouring segments on disk, as few as it takes, until one merge can read them all.
fn merge_down<'a>(
    space: &Arc<Space>,
    mut segments: Vec<Segment<'a>>,
    carry_on: &dyn Fn() -> bool,
) -> Result<Vec<Segment<'a>>> {
    let fan_in = (space.merge_limit() / MIN_BUFFER).max(2);
    let mut excess = streams(&segments).saturating_sub(fan_in);
    while excess > 0 {
        let mut rest = std::mem::take(&mut segments).into_iter();
        while excess > 0 && rest.len() > 0 {
            let (mut batch, mut streams) = (Vec::new(), 0);
            while streams < fan_in.min(excess + 1)
                && let Some(segment) = rest.next()
            {
                streams += usize::from(is_stream(&segment));
                batch.push(segment);
            }
            if streams > 1 {
                excess -= streams - 1;
                batch = vec![merge_to_disk(space, batch, carry_on)?];
            }
            segments.extend(batch);
        }
        segments.extend(rest);
    }
    Ok(segments)
}
