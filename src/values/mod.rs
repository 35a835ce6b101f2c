//! The values of finite two-player games in normal play. It knows nothing of boards or rules.
//!
//! A game is written {L | R}: the games that Left can move to, and those that Right can. Two games are equal if they
//! play alike in every sum, and each is equal to exactly one *canonical form*, which has no dominated or reversible
//! option. The theory is that of Conway's *On Numbers and Games*, and of *Winning Ways*.
//!
//! Each canonical form is kept once, in `store`, so an [`Id`] stands for it and equality is that of two numbers. An
//! [`Algebra`] compares, adds and simplifies them, and remembers its results. [`Canonical`] is a value that can be
//! handed on. Every algorithm keeps its stack on the heap, for a game may be millions of moves long.

mod algebra;
mod canonical;
mod compare;
mod dyadic;
mod read;
mod simple;
mod simplify;
mod store;
mod thermograph;
mod write;

pub use algebra::{Algebra, Calculator};
pub use canonical::Canonical;
pub use dyadic::Dyadic;
pub use store::Id;
pub use thermograph::Thermograph;
pub use write::MAX_TEXT;

/// One of the two players of a partizan game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Player {
    /// The player whom positive values favour.
    Left,
    /// The player whom negative values favour.
    Right,
}

impl Player {
    /// Left, and then Right.
    pub const BOTH: [Player; 2] = [Player::Left, Player::Right];

    /// The other player.
    #[inline]
    pub fn opponent(self) -> Player {
        if self == Player::Left { Player::Right } else { Player::Left }
    }

    /// "Left" or "Right".
    pub fn name(self) -> &'static str {
        ["Left", "Right"][self as usize]
    }

    /// "left" or "right", as a `move` clause has it after `for`.
    pub(crate) fn word(self) -> &'static str {
        ["left", "right"][self as usize]
    }
}
