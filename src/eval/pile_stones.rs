//! Sets of nameless stones on a `piles` board.
//!
//! The stones of a pile are numbered from 0, and a position with n stones in a pile holds the first n. So in each pile,
//! the stones of the position with fewer are a subset of the other's, as the language requires.

use std::sync::Arc;

/// A set of stones, stored as the ends of its half-open runs in ascending order. Each end is a pile and a stone's
/// number in that pile.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PileStones(Arc<[(usize, i64)]>);

impl PileStones {
    pub fn from_sizes(sizes: &[i64]) -> PileStones {
        PileStones::from_runs(sizes.iter().enumerate().map(|(pile, &size)| (pile, 0, size)))
    }

    /// From ascending runs `(pile, from, to)`, which may be empty or touch.
    pub fn from_runs(runs: impl IntoIterator<Item = (usize, i64, i64)>) -> PileStones {
        let mut edges = Vec::new();
        for (pile, from, to) in runs.into_iter().filter(|run| run.1 < run.2) {
            if edges.pop_if(|edge| *edge == (pile, from)).is_none() {
                edges.push((pile, from));
            }
            edges.push((pile, to));
        }
        PileStones(edges.into())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> i128 {
        self.0.chunks(2).map(|run| i128::from(run[1].1 - run[0].1)).sum()
    }

    pub fn counts(&self, piles: usize) -> Vec<i64> {
        let mut counts = vec![0; piles];
        self.0.chunks(2).for_each(|run| counts[run[0].0] += run[1].1 - run[0].1);
        counts
    }

    /// The part in one pile, counting piles from 0.
    pub fn part(&self, pile: usize) -> PileStones {
        PileStones(
            self.0[self.0.partition_point(|edge| edge.0 < pile)..self.0.partition_point(|edge| edge.0 <= pile)].into(),
        )
    }

    /// The stones for which `keep(in self, in other)` holds. It must not hold for stones in neither.
    pub fn combine(&self, other: &PileStones, keep: impl Fn(bool, bool) -> bool) -> PileStones {
        let mut i = 0;
        let mut j = 0;
        let mut edges = Vec::new();
        while let Some(&edge) = self.0.get(i).into_iter().chain(other.0.get(j)).min() {
            i += usize::from(self.0.get(i) == Some(&edge));
            j += usize::from(other.0.get(j) == Some(&edge));
            if keep(i % 2 == 1, j % 2 == 1) != (edges.len() % 2 == 1) {
                edges.push(edge);
            }
        }
        PileStones(edges.into())
    }
}
