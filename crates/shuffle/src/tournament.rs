//! A tree of losers: finds the least key of `n` cursors in log₂ `n` comparisons of ranks.

use std::hint::black_box;

use crate::cursor::Cursor;
use crate::rank::Rank;

/// A rank's place is the index of its cursor, so that of equal keys the earlier segment's wins.
pub(crate) struct Tournament {
    /// The loser of the match at each node. The children of node `n` are `2n` and `2n + 1`, and
    /// cursor `c` is the leaf `losers.len() + c`.
    losers: Vec<Rank>,
    pub winner: Rank,
}

impl Tournament {
    /// Plays all matches between cursors whose current keys have these `ranks`.
    pub fn new(ranks: Vec<Rank>, cursors: &[Cursor]) -> Tournament {
        let mut losers = vec![Rank::END; ranks.len()];
        let mut winners = [losers.clone(), ranks].concat();
        for node in (1..losers.len()).rev() {
            (winners[node], losers[node]) = play(winners[2 * node], winners[2 * node + 1], cursors);
        }
        Tournament { losers, winner: winners.get(1).copied().unwrap_or(Rank::END) }
    }

    /// Replays the winner's matches, now that its cursor has moved on to a key of this `rank`.
    #[inline(always)]
    pub fn replace_winner(&mut self, mut rank: Rank, cursors: &[Cursor]) -> Rank {
        let losers = &mut self.losers[..];
        let mut node = (losers.len() + self.winner.place()) / 2;
        while let Some(loser) = losers.get_mut(node).filter(|_| node > 0) {
            // Leaving the loop for the rare case keeps the common one free of branches.
            if rank.is_cut() && rank.ties_with(*loser) {
                rank = replay_on_whole_keys(losers, node, rank, cursors);
                break;
            }
            (rank, *loser) = ordered(rank < *loser, rank, *loser);
            node /= 2;
        }
        self.winner = rank;
        rank
    }
}

#[inline(never)]
fn replay_on_whole_keys(
    losers: &mut [Rank],
    mut node: usize,
    mut rank: Rank,
    cursors: &[Cursor],
) -> Rank {
    while node > 0 {
        (rank, losers[node]) = play(rank, losers[node], cursors);
        node /= 2;
    }
    rank
}

/// Returns the winner and the loser.
#[inline(always)]
fn play(a: Rank, b: Rank, cursors: &[Cursor]) -> (Rank, Rank) {
    let rest = |rank: Rank| (&cursors[rank.place()].key()[Rank::KEY_BYTES..], rank.place());
    ordered(if a.is_cut() && a.ties_with(b) { rest(a) < rest(b) } else { a < b }, a, b)
}

/// Swaps through a mask that the compiler cannot see into. It turns anything else, even
/// `select_unpredictable`, back into a branch that is wrong every other time.
#[inline(always)]
fn ordered(a_wins: bool, a: Rank, b: Rank) -> (Rank, Rank) {
    let swap = (a.0 ^ b.0) & i128::from(black_box(-i64::from(a_wins))) as u128;
    (Rank(b.0 ^ swap), Rank(a.0 ^ swap))
}
