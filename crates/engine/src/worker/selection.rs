//! A part of a task's input, for running the task on that alone.

use std::ops::Range;

use howdah_formats::{Batch, Pairs, lines};

/// Some of what a task reads, numbered from 0: a map's records, or a reducer's keys.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection(Vec<Range<u64>>);

impl Selection {
    /// Just these.
    pub fn only(range: Range<u64>) -> Selection {
        Selection(vec![range])
    }

    /// Each of these, which ascend.
    pub fn each(numbers: &[u64]) -> Selection {
        Selection(numbers.iter().map(|&number| number..number + 1).collect())
    }

    /// All but these, which ascend.
    pub fn without(numbers: &[u64]) -> Selection {
        let starts = [0].into_iter().chain(numbers.iter().map(|number| number + 1));
        let ends = numbers.iter().copied().chain([u64::MAX]);
        Selection(starts.zip(ends).map(|(start, end)| start..end).collect())
    }

    /// What it holds of `window`.
    pub fn limited_to(&self, window: Range<u64>) -> Selection {
        let start = window.start;
        Selection(self.within(window).map(|range| start + range.start..start + range.end).collect())
    }

    /// Whether it holds this one.
    pub fn contains(&self, number: u64) -> bool {
        self.within(number..number + 1).next().is_some()
    }

    /// Whether it holds nothing from `number` on.
    pub(super) fn ends_by(&self, number: u64) -> bool {
        self.within(number..u64::MAX).next().is_none()
    }

    /// What it holds of `window`, counted from the window's start.
    pub(super) fn within(&self, window: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let Range { start, end } = window;
        let later = &self.0[self.0.partition_point(|range| range.end <= start)..];
        let overlapping = later.iter().take_while(move |range| range.start < end);
        overlapping
            .map(move |range| range.start.max(start) - start..range.end.min(end) - start)
            .filter(|range| !range.is_empty())
    }
}

/// Some of a batch's records, at least one. Those that are not contiguous are copied to `spare`.
pub(super) fn slice<'a>(batch: Batch<'a>, wanted: Range<u64>, spare: &'a mut Pairs) -> Batch<'a> {
    let (first, end) = (wanted.start as usize, wanted.end as usize);
    match batch {
        Batch::Lines { offset, bytes } => {
            let (mut number, mut start) = (0, 0);
            let stopped = lines::for_each_at(bytes, |at, _| {
                start = if number == first { at } else { start };
                number += 1;
                if number > end { Err(at) } else { Ok(()) }
            });
            let bytes = &bytes[start..stopped.err().unwrap_or(bytes.len())];
            Batch::Lines { offset: offset + start as u64, bytes }
        }
        Batch::Fixed { key_len, value_len, bytes } => {
            let width = key_len + value_len;
            Batch::Fixed { key_len, value_len, bytes: &bytes[first * width..end * width] }
        }
        Batch::Pairs(pairs) => {
            spare.clear();
            pairs.iter().take(end).skip(first).for_each(|(key, value)| spare.push(key, value));
            Batch::Pairs(spare)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaves_out_neighbours_and_ends() {
        let rest = Selection::without(&[0, 4, 5, 9]);
        assert_eq!(rest.within(0..10).collect::<Vec<_>>(), [1..4, 6..9]);
        assert_eq!(rest.within(5..12).collect::<Vec<_>>(), [1..4, 5..7]);
        assert_eq!(rest.limited_to(5..8), Selection::only(6..8));
        assert!(rest.contains(3) && !rest.contains(4) && !rest.ends_by(1000));
        assert!(Selection::only(3..3).ends_by(0));
    }

    #[test]
    fn a_slice_of_lines_keeps_their_offsets_and_ends() {
        let batch = Batch::Lines { offset: 100, bytes: b"a\r\nb\rc\nd\n" };
        let cut = |wanted| match slice(batch, wanted, &mut Pairs::new()) {
            Batch::Lines { offset, bytes } => (offset, bytes.to_vec()),
            other => panic!("{other:?}"),
        };
        assert_eq!(cut(0..1), (100, b"a\r\n".to_vec()));
        assert_eq!(cut(1..4), (103, b"b\rc\nd\n".to_vec()));
    }
}
