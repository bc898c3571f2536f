//! Sorts ranks by radix, going back to the keys only where their first bytes tie.

use std::ops::Range;

use crate::cpu::prefetch;
use crate::rank::Rank;
use crate::run::Stored;

/// Buckets up to this size are left to one closing pass of insertion sort.
const SMALL_BUCKET: usize = 16;
/// More buckets than this would scatter to more places than the cache can hold.
const MAX_DIGIT_BITS: u32 = 11;
/// How many records ahead of its use a record is prefetched.
pub(crate) const LOOKAHEAD: usize = 16;

/// Puts `ranks`, whose places are offsets in `records` and ascend, in the order of their keys.
/// Equal keys keep their order. `scratch` is as long as `ranks`.
pub(crate) fn sort(ranks: &mut [Rank], scratch: &mut [Rank], records: &[u8]) {
    sort_ranks(ranks, scratch);
    let mut from = 0;
    while let Some(tie) = next_tie(ranks, from) {
        from = tie.end;
        let shared = ranks[tie.start];
        break_tie(&mut ranks[tie.clone()], scratch, records);
        ranks[tie].iter_mut().for_each(|rank| *rank = shared.at_place_of(*rank));
    }
}

/// The next stretch of sorted ranks that cannot tell their keys apart.
fn next_tie(ranks: &[Rank], from: usize) -> Option<Range<usize>> {
    let is_tie = |pair: &[Rank]| pair[0].ties_with(pair[1]) & pair[0].is_cut();
    let start = from + ranks[from..].windows(2).position(is_tie)?;
    let len = ranks[start..].iter().take_while(|rank| rank.ties_with(ranks[start])).count();
    Some(start..start + len)
}

/// Orders tied records by ranking them again on the next bytes in which they differ.
fn break_tie(ranks: &mut [Rank], scratch: &mut [Rank], records: &[u8]) {
    let key_from = |rank: Rank, depth: usize| &Stored::key_at(records, rank.place())[depth..];
    // A stack in place of recursion, because keys can tie to any depth.
    let mut deeper = Vec::new();
    let mut next = Some((0..ranks.len(), Rank::KEY_BYTES));
    while let Some((tie, mut depth)) = next.take().or_else(|| deeper.pop()) {
        let tied = &mut ranks[tie.clone()];
        if tied.len() <= 4 {
            tied.sort_by(|&a, &b| key_from(a, depth).cmp(key_from(b, depth)));
            continue;
        }
        let mut common = key_from(tied[0], depth);
        for (index, &rank) in tied.iter().enumerate() {
            prefetch_record(records, tied, index + LOOKAHEAD, depth..depth + 16);
            let key = key_from(rank, depth);
            if !key.starts_with(common) {
                common = &common[..common.iter().zip(key).take_while(|(a, b)| a == b).count()];
            }
            if common.is_empty() {
                break;
            }
        }
        depth += common.len();
        for index in 0..tied.len() {
            prefetch_record(records, tied, index + LOOKAHEAD, depth..depth + 16);
            tied[index] = Rank::new(key_from(tied[index], depth), tied[index].place() as u32);
        }
        sort_ranks(tied, scratch);
        let mut from = 0;
        while let Some(inner) = next_tie(tied, from) {
            from = inner.end;
            deeper.push((tie.start + inner.start..tie.start + inner.end, depth + Rank::KEY_BYTES));
        }
    }
}

/// Prefetches the start of a record, and the middle and the end of the `wanted` part of it.
#[inline(always)]
pub(crate) fn prefetch_record(records: &[u8], ranks: &[Rank], index: usize, wanted: Range<usize>) {
    if let Some(rank) = ranks.get(index) {
        for offset in [0, wanted.start.midpoint(wanted.end), wanted.end] {
            prefetch(records.as_ptr().wrapping_add(rank.place() + offset));
        }
    }
}

fn sort_ranks(ranks: &mut [Rank], scratch: &mut [Rank]) {
    if ranks.is_sorted() {
        return;
    }
    if ranks.len() > SMALL_BUCKET {
        let scratch = &mut scratch[..ranks.len()];
        distribute(ranks, scratch, true, &mut Vec::new());
    }
    for sorted in 1..ranks.len() {
        let rank = ranks[sorted];
        let mut hole = sorted;
        while hole > 0 && ranks[hole - 1] > rank {
            ranks[hole] = ranks[hole - 1];
            hole -= 1;
        }
        ranks[hole] = rank;
    }
}

/// Splits `from` into ever smaller buckets by the highest bits that differ, moving the ranks back
/// and forth between the two slices. They end up in `from` if `stay` is set, and in `to` if not.
fn distribute(from: &mut [Rank], to: &mut [Rank], stay: bool, ends: &mut Vec<u32>) {
    let differing = from.iter().fold(0, |bits, rank| bits | (rank.0 ^ from[0].0)) >> 32 << 32;
    if differing == 0 {
        if !stay {
            to.copy_from_slice(from);
        }
        return;
    }
    let bits = (from.len().ilog2() + 1).min(MAX_DIGIT_BITS);
    let shift = (128 - differing.leading_zeros()).saturating_sub(bits).max(32);
    let digit = |rank: &Rank| (rank.0 >> shift) as usize & ((1 << bits) - 1);

    let base = ends.len();
    ends.resize(base + (1 << bits), 0);
    let largest = scatter(from, to, &mut ends[base..], |_, rank| digit(rank));
    if stay {
        from.copy_from_slice(to);
    }
    if largest > SMALL_BUCKET {
        let mut start = 0;
        for bucket in base..base + (1 << bits) {
            let end = ends[bucket] as usize;
            if end - start > SMALL_BUCKET {
                distribute(&mut to[start..end], &mut from[start..end], !stay, ends);
            }
            start = end;
        }
    }
    ends.truncate(base);
}

/// A stable counting sort of `from` into `to`. `ends`, all zero, receives the end of each bucket.
/// Returns the size of the largest.
#[inline(always)]
pub(crate) fn scatter(
    from: &[Rank],
    to: &mut [Rank],
    ends: &mut [u32],
    bucket_of: impl Fn(usize, &Rank) -> usize,
) -> usize {
    for (index, rank) in from.iter().enumerate() {
        ends[bucket_of(index, rank)] += 1;
    }
    let (mut start, mut largest) = (0, 0);
    for end in ends.iter_mut() {
        largest = largest.max(*end);
        start += std::mem::replace(end, start);
    }
    for (index, rank) in from.iter().enumerate() {
        let end = &mut ends[bucket_of(index, rank)];
        to[*end as usize] = *rank;
        *end += 1;
    }
    largest as usize
}
