//! Solves games in which the two players, Left and Right, have different moves.
//!
//! A position's value is its canonical form, which follows from those of its options. `valuation` teaches that step to
//! the depth-first walk, for whole positions or for sums of heaps or components. `survey` applies it to every position
//! of a scope, `valuer` to just what one position needs, and `sequence` to a heap of each size.
//!
//! Who wins can often be found sooner than the value. `turns` makes the player to move part of the position, which
//! gives an impartial game that the ordinary search solves. `cycles` solves that same game by retrograde analysis where
//! play can return. `solution` chooses among these methods.

mod cycles;
mod safe_moves;
mod sequence;
mod solution;
mod survey;
mod turns;
mod valuation;
mod valuer;

use super::{Play, Winner};
use crate::values::{Canonical, Player};

#[cfg(test)]
pub use safe_moves::MoveLists;
pub use sequence::ValueSequence;
pub use solution::{Opening, PartizanSolution};
pub use valuer::Valuer;

/// What is known of a position in a partizan game.
#[derive(Clone, Debug, PartialEq)]
pub struct PartizanValues {
    /// The canonical form, or `None` if the scope has a cycle.
    pub value: Option<Canonical>,
    /// For each way of playing and each player: who wins if that player starts.
    winners: [[Winner; 2]; 2],
    /// For each way of playing and each player: how long best play lasts if that player starts. A finite game has 0,
    /// because there any winning move will do.
    lengths: [[u32; 2]; 2],
    pub is_terminal: bool,
}

impl PartizanValues {
    /// Who wins if the player `first` starts. [`Winner::Next`] means that `first` wins.
    pub fn winner_if_first(&self, play: Play, first: Player) -> Winner {
        self.winners[play as usize][first as usize]
    }

    pub fn winner(&self, play: Play) -> Winner {
        Winner::of_both_starts(self.winners[play as usize])
    }

    pub fn length(&self, play: Play, first: Player) -> u32 {
        self.lengths[play as usize][first as usize]
    }
}
