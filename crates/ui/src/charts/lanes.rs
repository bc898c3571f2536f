//! Which attempts ran one after the other in the same slot.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::time::Duration;

use howdah_history::Attempt;

/// By host and slot, the places of attempts in the order of launching.
pub(super) type Lanes<'a> = BTreeMap<(&'a str, u32), Vec<usize>>;

pub(super) fn of(attempts: &[Attempt]) -> Lanes<'_> {
    let mut lanes = Lanes::new();
    // An older record names no slots. The one that came free first is the likeliest.
    let (mut free_from, mut guessed) = (BinaryHeap::new(), 0);
    for (n, attempt) in attempts.iter().enumerate() {
        let mut slot = attempt.slot;
        if attempt.host.is_empty() {
            slot = match free_from.peek() {
                Some(&Reverse((free, slot))) if free <= attempt.started => {
                    free_from.pop();
                    slot
                }
                _ => {
                    guessed += 1;
                    guessed - 1
                }
            };
            free_from.push(Reverse((vacated(attempt), slot)));
        }
        lanes.entry((&attempt.host, slot)).or_default().push(n);
    }
    lanes
}

/// In such a record, a slot's next attempt starts just before its last one ends.
fn vacated(attempt: &Attempt) -> Duration {
    const HANDOVER: Duration = Duration::from_millis(20);
    attempt.duration().map_or(Duration::MAX, |time| attempt.started + time - HANDOVER.min(time / 2))
}
