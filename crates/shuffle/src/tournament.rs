//! A tree of losers: finds the least key of `n` cursors in log₂ `n` comparisons of ranks.

use crate::cpu::min_max;
use crate::cursor::Cursor;
use crate::rank::Rank;

/// A rank's place is the index of its cursor, so that of equal keys the earlier segment's wins.
pub(crate) struct Tournament {
    /// The loser of the match at each node. The children of node `n` are `2n` and `2n + 1`, and
    /// cursor `c` is the leaf `losers.len() + c`.
    losers: Vec<Rank>,
    pub winner: Rank,
    /// How many of the ranks are cut. It takes two for a match to need the keys themselves.
    cut: usize,
}

impl Tournament {
    /// Plays all matches between cursors whose current keys have these `ranks`.
    pub fn new(ranks: Vec<Rank>, cursors: &[Cursor]) -> Tournament {
        let cut = ranks.iter().filter(|rank| rank.is_cut()).count();
        let mut losers = vec![Rank::END; ranks.len()];
        let mut winners = [losers.clone(), ranks].concat();
        for node in (1..losers.len()).rev() {
            (winners[node], losers[node]) = play(winners[2 * node], winners[2 * node + 1], cursors);
        }
        Tournament { losers, winner: winners.get(1).copied().unwrap_or(Rank::END), cut }
    }

    /// Replays the winner's matches, now that its cursor has moved on to a key of this `rank`.
    #[inline(always)]
    pub fn replace_winner(&mut self, mut rank: Rank, cursors: &[Cursor]) -> Rank {
        self.cut = self.cut + usize::from(rank.is_cut()) - usize::from(self.winner.is_cut());
        let losers = &mut self.losers[..];
        let mut node = (losers.len() + self.winner.place()) / 2;
        if self.cut < 2 {
            while node > 0 {
                (rank.0, losers[node].0) = min_max(rank.0, losers[node].0);
                node /= 2;
            }
        }
        while node > 0 {
            (rank, losers[node]) = play(rank, losers[node], cursors);
            node /= 2;
        }
        self.winner = rank;
        rank
    }
}

/// Returns the winner and the loser.
#[inline(always)]
fn play(a: Rank, b: Rank, cursors: &[Cursor]) -> (Rank, Rank) {
    if a.is_cut() && a.ties_with(b) {
        let rest = |rank: Rank| (&cursors[rank.place()].key()[Rank::KEY_BYTES..], rank.place());
        return if rest(a) < rest(b) { (a, b) } else { (b, a) };
    }
    let (winner, loser) = min_max(a.0, b.0);
    (Rank(winner), Rank(loser))
}
