//! The variables that terms are about: those of the position before a move, and those of the position after it.

use std::sync::Arc;

use super::Bounds;

/// The variables of a move.
#[derive(Clone, Default)]
pub struct Layout {
    /// The bounds of each variable of A.
    pub before: Vec<Bounds>,
    /// The bounds of each variable of B.
    pub after: Vec<Bounds>,
    /// How many variables are stones. They come first, are 0 or 1, and are read only by `Node::Stone` and
    /// `Node::Stones`.
    pub stones: usize,
    /// For each variable, whether it counts what is *missing*: the absence of a stone, or the room left in a pile. A
    /// game in which positions only grow then looks like one in which they only shrink. The list is empty if no
    /// variable is reversed.
    pub reversed: Vec<bool>,
    /// On `stones`: the ascending indices of the stones that have variables, or `None` if all have. The other stones
    /// are never present.
    pub kept: Option<Arc<[u32]>>,
    /// Each variable of B has a partner in A, with the same index. This is false where a heap is replaced by a list of
    /// heaps.
    pub paired: bool,
    /// No variable of B exceeds its partner. The variables are then all stones, or all numbers.
    pub shrinking: bool,
    /// B may be A.
    pub may_stay: bool,
    /// Some variable has no upper bound.
    pub unbounded: bool,
    /// For each stone, its neighbours.
    pub adjacency: Arc<[Vec<u32>]>,
}

impl Layout {
    pub fn has_stones(&self) -> bool {
        self.stones > 0
    }

    /// The indices of the variables of B that are not stones.
    pub fn numbers(&self) -> std::ops::Range<usize> {
        self.stones..self.after.len()
    }

    pub fn is_reversed(&self, index: usize) -> bool {
        self.reversed.get(index) == Some(&true)
    }

    pub fn has_only_stones(&self) -> bool {
        self.has_stones() && self.numbers().is_empty()
    }
}
