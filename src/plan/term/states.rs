//! What a move may do to one stone or one pile.

use std::ops::{BitAnd, BitOr, Not};

/// A set of the four states of a stone. For a pile, `REMOVED` means that it shrinks, `ADDED` that it
/// grows, and `UNCHANGED` that it does neither.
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
    pub const BEFORE: States = States(4 | 8);
    pub const AFTER: States = States(2 | 8);
    pub const ALL: States = States(15);
    pub const EACH: [States; 4] = [Self::ABSENT, Self::ADDED, Self::REMOVED, Self::KEPT];

    /// Whether it has the state in which the stone is in A, and in B, as given by 0 or 1.
    #[inline]
    pub fn allows(self, before: i64, after: i64) -> bool {
        self.0 >> (2 * before + after) & 1 == 1
    }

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

    /// Whether A leaves a choice for B.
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
