//! What a move may do to one stone or one pile, and the conditions that say so.

use std::ops::{BitAnd, BitOr, Not};

use super::{Bounds, Node, Term, Terms};
use crate::base::convert::Convert;

/// A set of the four states that a stone can have in a move: `ABSENT` from both A and B, `ADDED`, `REMOVED`, or `KEPT`
/// in both. For a pile, `REMOVED` means that it shrinks, `ADDED` that it grows, and `UNCHANGED` that it does neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct States(u8);

impl States {
    pub const NONE: States = States(0);
    pub const ABSENT: States = States(1);
    pub const ADDED: States = States(2);
    pub const REMOVED: States = States(4);
    pub const KEPT: States = States(8);
    pub const UNCHANGED: States = States(1 | 8);
    pub const CHANGED: States = States(2 | 4);
    /// The states in which the stone is in A.
    pub const BEFORE: States = States(4 | 8);
    /// The states in which the stone is in B.
    pub const AFTER: States = States(2 | 8);
    pub const ALL: States = States(15);
    pub const EACH: [States; 4] = [Self::ABSENT, Self::ADDED, Self::REMOVED, Self::KEPT];

    /// Whether the set has the state given by `before` and `after`, which are 1 if the stone is in A or in B, and else
    /// 0.
    #[inline]
    pub fn allows(self, before: i64, after: i64) -> bool {
        self.0 >> (2 * before + after) & 1 == 1
    }

    /// Whether the two sets have a state in common.
    pub fn meets(self, other: States) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether being in one of these states depends on A.
    pub fn needs_before(self) -> bool {
        self.0 & 3 != self.0 >> 2
    }

    /// Whether being in one of these states depends on B.
    pub fn needs_after(self) -> bool {
        self.0 & 5 != self.0 >> 1 & 5
    }

    /// Every state that agrees with one of these on whether the stone is in A.
    pub fn of_before(self) -> States {
        let sides = [States::BEFORE, !States::BEFORE].into_iter().filter(|&side| self.meets(side));
        sides.fold(States::NONE, |all, side| all | side)
    }

    /// Whether the stone is *open*: for some A, these states leave a choice of whether it is in B.
    pub fn is_open(self) -> bool {
        self.0 & 3 == 3 || self.0 & 12 == 12
    }
}

impl BitAnd for States {
    type Output = States;

    fn bitand(self, other: States) -> States {
        States(self.0 & other.0)
    }
}

impl BitOr for States {
    type Output = States;

    fn bitor(self, other: States) -> States {
        States(self.0 | other.0)
    }
}

impl Not for States {
    type Output = States;

    fn not(self) -> States {
        States(!self.0 & 15)
    }
}

/// The stones in `range` that are not in `except`, which must ascend and lie in the range.
#[inline]
pub fn all_but<'s>(range: &std::ops::Range<u32>, except: &'s [u32]) -> impl Iterator<Item = u32> + use<'s> {
    let starts = [range.start].into_iter().chain(except.iter().map(|stone| stone + 1));
    starts.zip(except.iter().copied().chain([range.end])).flat_map(|(start, end)| start..end)
}

/// Each way in which a pile can change, with how much it then shrinks.
const PILE_CHANGES: [(States, Bounds); 3] =
    [(States::ADDED, (i64::MIN, -1)), (States::UNCHANGED, (0, 0)), (States::REMOVED, (1, i64::MAX))];

impl Terms {
    /// The size of a pile, or a number of a `state`, on one side of a move.
    pub fn size(&mut self, index: usize, side: States) -> Term {
        let var = self.var(if side == States::BEFORE { self.before(index) } else { self.after(index) });
        if self.layout.is_reversed(index) { self.linear([(var, -1)], self.layout.before[index].1) } else { var }
    }

    /// The condition that every stone in `range` is in `states`, apart from those in `except`, which must ascend.
    pub fn stones(&mut self, range: std::ops::Range<u32>, states: States, except: Vec<u32>) -> Term {
        self.intern(Node::Stones(range, states, except.into()), 0, 1)
    }

    /// How much a pile shrinks.
    pub fn step(&mut self, pile: usize) -> Term {
        let before = self.var(self.before(pile));
        let after = self.var(self.after(pile));
        self.subtract(before, after)
    }

    /// The pile that `condition` is about, the states in which the condition may hold, and those in which it must. The
    /// result is `None` unless the condition is about how much one pile shrinks.
    pub fn as_pile_change(&self, condition: Term) -> Option<(usize, States, States)> {
        if let Node::Not(inner) = *self.node(condition) {
            return self.as_pile_change(inner).map(|(pile, may, must)| (pile, !must, !may));
        }
        let Node::Within(core, low, high) = *self.node(condition) else { return None };
        let Node::Linear(items, 0) = self.node(core) else { return None };
        let [(a, 1), (b, -1)] = items[..] else { return None };
        let (&Node::Var(a), &Node::Var(b)) = (self.node(a), self.node(b)) else { return None };
        if !self.layout.paired || self.after_index(b) != Some(a.index()) {
            return None;
        }
        let those = |test: &dyn Fn(Bounds) -> bool| {
            PILE_CHANGES.iter().filter(|class| test(class.1)).fold(States::NONE, |all, class| all | class.0)
        };
        Some((
            a.index(),
            those(&|(from, to)| low <= to && from <= high),
            those(&|(from, to)| low <= from && to <= high),
        ))
    }

    /// The condition that a stone or a pile is in one of `states`.
    pub fn in_states(&mut self, index: usize, states: States) -> Term {
        if index < self.layout.stones {
            return self.stone(index.narrow::<u32>(), states);
        }
        let step = self.step(index);
        let excluded = PILE_CHANGES.into_iter().filter(|class| !states.meets(class.0)).map(|(_, (low, high))| {
            let class = self.within(step, low, high);
            self.not(class)
        });
        let excluded: Vec<Term> = excluded.collect();
        self.and(excluded)
    }
}
