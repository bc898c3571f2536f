//! Finds what in a task's input makes it fail, by running it on less and less of that input.

use std::ops::Range;

use crate::Result;

/// What a failure comes down to. Records are numbered as in a [`Selection`](crate::Selection).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Culprit {
    /// Nothing: the task did not fail.
    Nothing,
    /// Not the input: the task fails with none, too.
    Program,
    /// This record, which is fatal all by itself.
    Record(u64),
    /// These records together. Without the first or the last, the others pass.
    Stretch(Range<u64>),
    /// Chance: the same records both failed and passed.
    Chance,
}

/// Looks among `records` for the first culprit. `fails` runs the task on some of them.
pub fn narrow(
    records: Range<u64>,
    mut fails: impl FnMut(Range<u64>) -> Result<bool>,
) -> Result<Culprit> {
    let Range { start, end } = records;
    if !fails(start..end)? {
        return Ok(Culprit::Nothing);
    }
    // Some sound programs cannot do without input, so one record gets a try too.
    if fails(start..start)? && fails(start..end.min(start + 1))? {
        return Ok(Culprit::Program);
    }

    // Halving reads the input about twice, and is right if one record is enough.
    let mut suspects = start..end;
    while suspects.end - suspects.start > 1 {
        let middle = suspects.start.midpoint(suspects.end);
        if fails(suspects.start..middle)? {
            suspects.end = middle;
        } else {
            suspects.start = middle;
        }
    }
    if !fails(suspects.clone())? {
        suspects.end = first_where(start + 1..end, |end| fails(start..end))?;
        let passes = |start| Ok(!fails(start..suspects.end)?);
        suspects.start = first_where(start + 1..suspects.end, passes)? - 1;
    }
    // Blaming a record takes it out of the result, so a flaky program must not get away with it.
    const CONFIRMATIONS: usize = 3;
    for _ in 0..CONFIRMATIONS {
        if suspects.is_empty() || !fails(suspects.clone())? {
            return Ok(Culprit::Chance);
        }
    }
    Ok(match suspects.end - suspects.start {
        1 => Culprit::Record(suspects.start),
        _ => Culprit::Stretch(suspects),
    })
}

/// The first number for which `holds`, or the end of the range. It holds for all later ones too.
fn first_where(mut range: Range<u64>, mut holds: impl FnMut(u64) -> Result<bool>) -> Result<u64> {
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        if holds(middle)? {
            range.end = middle;
        } else {
            range.start = middle + 1;
        }
    }
    Ok(range.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn culprit(records: Range<u64>, mut fails: impl FnMut(Range<u64>) -> bool) -> Culprit {
        narrow(records, |some| Ok(fails(some))).unwrap()
    }

    #[test]
    fn finds_the_first_fatal_record_wherever_it_is() {
        for bad in 3..20 {
            let fails = |some: Range<u64>| some.contains(&bad) || some.contains(&19);
            assert_eq!(culprit(3..20, fails), Culprit::Record(bad));
        }
    }

    #[test]
    fn finds_records_that_are_fatal_only_together() {
        for (first, last) in [(0, 99), (0, 1), (49, 50), (7, 60), (98, 99)] {
            let fails = |some: Range<u64>| some.contains(&first) && some.contains(&last);
            assert_eq!(culprit(0..100, fails), Culprit::Stretch(first..last + 1));
        }
    }

    #[test]
    fn blames_no_record_for_the_programs_own_faults() {
        assert_eq!(culprit(0..100, |_| false), Culprit::Nothing);
        assert_eq!(culprit(0..100, |_| true), Culprit::Program);
        assert_eq!(culprit(0..0, |_| true), Culprit::Program);
        let mut runs = 0;
        let every_other_run = |_| {
            runs += 1;
            runs % 2 == 1
        };
        assert_eq!(culprit(0..100, every_other_run), Culprit::Chance);
    }

    #[test]
    fn a_program_may_need_some_input() {
        assert_eq!(culprit(0..9, |some| some.is_empty() || some.contains(&4)), Culprit::Record(4));
    }
}
