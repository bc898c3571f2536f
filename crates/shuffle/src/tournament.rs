//! A tree of losers: finds the least key of `n` cursors in log₂ `n` comparisons of ranks.

use std::hint::select_unpredictable;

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
    pub fn replace_winner(&mut self, mut rank: Rank, cursors: &[Cursor]) {
        let mut node = (self.losers.len() + self.winner.place()) / 2;
        while node > 0 {
            let loser = &mut self.losers[node];
            (rank, *loser) = play(rank, *loser, cursors);
            node /= 2;
        }
        self.winner = rank;
    }
}

/// Returns the winner and the loser.
#[inline(always)]
fn play(a: Rank, b: Rank, cursors: &[Cursor]) -> (Rank, Rank) {
    let a_wins =
        if a.is_cut() && a.ties_with(b) { wins_on_whole_key(a, b, cursors) } else { a < b };
    (select_unpredictable(a_wins, a, b), select_unpredictable(a_wins, b, a))
}

#[inline(never)]
fn wins_on_whole_key(a: Rank, b: Rank, cursors: &[Cursor]) -> bool {
    let rest = |rank: Rank| (&cursors[rank.place()].key()[Rank::KEY_BYTES..], rank.place());
    rest(a) < rest(b)
}
