//! The exact cover problem, behind `pentomino` and `sudoku`: choose options so that every item is
//! in exactly one of them.
//!
//! The search is Knuth's Algorithm X. It branches on the first of the items that have the fewest
//! options left, and tries those in the order given, so a list of branch numbers names the same
//! part of the search on every machine. The options that are still possible sit at the front of
//! one array, so going back a step has nothing to undo in it.

/// A problem whose options hold `N` items each.
pub struct ExactCover<const N: usize> {
    options: Vec<Candidate<N>>,
    covered: Vec<bool>,
    /// For each item, how many of the possible options hold it.
    counts: Vec<u32>,
}

/// One step of the search.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    /// Its place among the branches of that step.
    pub branch: usize,
    /// The number of the option that it takes.
    pub option: usize,
}

#[derive(Clone, Copy)]
struct Candidate<const N: usize> {
    number: u32,
    items: [u16; N],
}

impl<const N: usize> ExactCover<N> {
    /// A problem with the items `0..items`, of which there are at most 65,536.
    pub fn new(items: usize, options: impl IntoIterator<Item = [usize; N]>) -> Self {
        assert!(items <= 1 << u16::BITS);
        let options = (0..)
            .zip(options)
            .map(|(number, items)| Candidate { number, items: items.map(|item| item as u16) })
            .collect();
        ExactCover { options, covered: vec![false; items], counts: vec![0; items] }
    }

    /// Shows `visit` every solution that starts with the branches of `prefix`.
    pub fn solve<E>(
        &mut self,
        prefix: &[usize],
        mut visit: impl FnMut(&[Choice]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.search(self.options.len(), &mut Vec::new(), prefix, usize::MAX, &mut visit)
    }

    /// Divides the search into the prefixes of `depth` branches, which share no solution and miss
    /// none. A solution of fewer steps is a prefix of its own.
    pub fn prefixes(&mut self, depth: usize) -> Vec<Vec<usize>> {
        let mut prefixes = Vec::new();
        let Ok(()) = self.search(self.options.len(), &mut Vec::new(), &[], depth, &mut |path| {
            prefixes.push(path.iter().map(|choice| choice.branch).collect());
            Ok::<_, std::convert::Infallible>(())
        });
        prefixes
    }

    /// Extends `path` with the first `possible` options, to a solution or to `depth` steps.
    fn search<E>(
        &mut self,
        possible: usize,
        path: &mut Vec<Choice>,
        prefix: &[usize],
        depth: usize,
        visit: &mut impl FnMut(&[Choice]) -> Result<(), E>,
    ) -> Result<(), E> {
        if path.len() == depth || path.len() * N == self.covered.len() {
            return visit(path);
        }
        let forced = prefix.get(path.len());
        for (branch, taken) in self.branches(possible).into_iter().enumerate() {
            if forced.is_some_and(|&forced| forced != branch) {
                continue;
            }
            self.mark(&taken, true);
            path.push(Choice { branch, option: taken.number as usize });
            let possible = self.narrow(possible);
            let outcome = self.search(possible, path, prefix, depth, visit);
            path.pop();
            self.mark(&taken, false);
            outcome?;
        }
        Ok(())
    }

    /// The possible options of the item that has the fewest, in their given order.
    fn branches(&mut self, possible: usize) -> Vec<Candidate<N>> {
        let options = &self.options[..possible];
        for (count, &covered) in self.counts.iter_mut().zip(&self.covered) {
            *count = if covered { u32::MAX } else { 0 };
        }
        for option in options {
            option.items.iter().for_each(|&item| self.counts[usize::from(item)] += 1);
        }
        let fewest = self.counts.iter().copied().min().filter(|&fewest| fewest > 0);
        let Some(item) = self.counts.iter().position(|&count| Some(count) == fewest) else {
            return Vec::new();
        };
        let mut branches: Vec<_> = options
            .iter()
            .filter(|option| option.items.contains(&(item as u16)))
            .copied()
            .collect();
        branches.sort_unstable_by_key(|option| option.number);
        branches
    }

    fn mark(&mut self, option: &Candidate<N>, covered: bool) {
        option.items.iter().for_each(|&item| self.covered[usize::from(item)] = covered);
    }

    /// Moves the options that hold no covered item to the front, and counts them.
    fn narrow(&mut self, possible: usize) -> usize {
        let options = &mut self.options[..possible];
        let mut kept = 0;
        // No branch depends on the clash, which a processor cannot predict.
        for at in 0..options.len() {
            let items = options[at].items.iter();
            let clash = items.fold(false, |clash, &item| clash | self.covered[usize::from(item)]);
            options.swap(kept, at);
            kept += usize::from(!clash);
        }
        kept
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ways to pair off eight items, of which there are 7 × 5 × 3.
    fn pairings() -> ExactCover<2> {
        ExactCover::new(8, (0..8).flat_map(|a| (0..a).map(move |b| [a, b])))
    }

    fn solutions(problem: &mut ExactCover<2>, prefix: &[usize]) -> Vec<Vec<usize>> {
        let mut found = Vec::new();
        let keep = |path: &[Choice]| {
            found.push(path.iter().map(|choice| choice.option).collect());
            Ok::<_, ()>(())
        };
        problem.solve(prefix, keep).unwrap();
        found
    }

    #[test]
    fn prefixes_of_any_depth_give_every_solution_once_and_in_order() {
        let mut problem = pairings();
        let all = solutions(&mut problem, &[]);
        assert_eq!(all.len(), 105);
        for depth in 0..6 {
            let prefixes = problem.prefixes(depth);
            let pieced: Vec<_> = prefixes.iter().flat_map(|p| solutions(&mut problem, p)).collect();
            assert_eq!(pieced, all, "depth {depth}");
        }
    }

    #[test]
    fn an_item_in_no_option_leaves_no_solution() {
        assert!(solutions(&mut ExactCover::new(4, [[0, 1], [1, 2]]), &[]).is_empty());
    }
}
