//! What can be said of a position in any game, whether or not play in it must end.

use std::cmp::Ordering;
use std::fmt;

use super::winner;
use crate::solve::{PartizanValues, Play, Values};
use crate::values::{Canonical, Player};

/// Who wins from a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Winner {
    /// The player who is to move. The position is an N-position.
    Next,
    /// The other player. It is a P-position.
    Previous,
    /// A draw: neither player can force a win, and play goes on for ever. In a partizan game this means a draw if Left
    /// starts, or if Right starts, or both.
    Nobody,
    /// In a partizan game: Left, whoever starts.
    Left,
    /// In a partizan game: Right, whoever starts.
    Right,
}

/// A generalised Grundy value: the n for which the position plus a Nim heap of n is lost for the player to move.
#[derive(Clone, Debug, PartialEq)]
pub enum Grundy {
    Finite(u32),
    /// No Nim heap makes the sum lost. The list has the *exits*: the heaps, ascending, with which the player to move
    /// wins the sum. With any other heap the sum is drawn.
    Infinite(Vec<u32>),
}

/// The values of a position in an impartial game with cycles.
#[derive(Clone, Debug, PartialEq)]
pub struct LoopyValues {
    pub grundy: Grundy,
    /// For normal and for misère play: how many moves the game lasts if the winner hurries and the loser delays.
    pub(super) lengths: [u32; 2],
}

/// All that is known of a position, in whichever kind of game.
#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    /// The game is impartial, and the scope has no cycle.
    Finite(Values),
    /// The game is impartial, and the scope has a cycle.
    Loopy(Box<LoopyValues>),
    Partizan(Box<PartizanValues>),
}

impl Winner {
    /// Who wins a position with this normal or misère Grundy value.
    pub(crate) fn of(value: u32) -> Winner {
        if value == 0 { Winner::Previous } else { Winner::Next }
    }

    /// The outcome of a partizan game, given who wins if Left starts and who wins if Right starts.
    pub(crate) fn of_both_starts(winners: [Winner; 2]) -> Winner {
        match winners {
            [Winner::Next, Winner::Previous] => Winner::Left,
            [Winner::Previous, Winner::Next] => Winner::Right,
            [left, right] if left == right => left,
            _ => Winner::Nobody,
        }
    }

    /// The outcome of a game whose value compares with 0 in this way. `None` means that it is confused with 0.
    pub(crate) fn of_sign(sign: Option<Ordering>) -> Winner {
        match sign {
            Some(Ordering::Greater) => Winner::Left,
            Some(Ordering::Less) => Winner::Right,
            Some(Ordering::Equal) => Winner::Previous,
            None => Winner::Next,
        }
    }

    /// "N", "P", "D", "L" or "R".
    pub fn letter(self) -> &'static str {
        match self {
            Winner::Next => "N",
            Winner::Previous => "P",
            Winner::Nobody => "D",
            Winner::Left => "L",
            Winner::Right => "R",
        }
    }
}

impl Grundy {
    pub(super) fn infinite(exits: impl Iterator<Item = u32>) -> Grundy {
        let mut exits: Vec<u32> = exits.collect();
        exits.sort_unstable();
        exits.dedup();
        Grundy::Infinite(exits)
    }

    pub fn finite(&self) -> Option<u32> {
        if let Grundy::Finite(value) = self { Some(*value) } else { None }
    }

    /// The exits of an infinite value, or `None` for a finite value.
    pub fn exits(&self) -> Option<&[u32]> {
        if let Grundy::Infinite(exits) = self { Some(exits) } else { None }
    }

    /// The value of the sum of two positions with these values.
    pub fn plus(&self, other: &Grundy) -> Grundy {
        match (self, other) {
            (Grundy::Finite(a), Grundy::Finite(b)) => Grundy::Finite(a ^ b),
            (Grundy::Finite(value), Grundy::Infinite(exits)) | (Grundy::Infinite(exits), Grundy::Finite(value)) => {
                Grundy::infinite(exits.iter().map(|exit| exit ^ value))
            }
            (Grundy::Infinite(_), Grundy::Infinite(_)) => Grundy::Infinite(Vec::new()),
        }
    }

    /// Who wins a position with this value in normal play.
    pub fn winner(&self) -> Winner {
        match self {
            Grundy::Finite(value) => Winner::of(*value),
            Grundy::Infinite(exits) if exits.first() == Some(&0) => Winner::Next,
            Grundy::Infinite(_) => Winner::Nobody,
        }
    }
}

impl fmt::Display for Grundy {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Grundy::Finite(value) => write!(formatter, "{value}"),
            Grundy::Infinite(exits) => {
                write!(formatter, "∞{{{}}}", exits.iter().map(u32::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

impl LoopyValues {
    pub fn winner(&self, play: Play) -> Winner {
        winner(self.lengths[usize::from(play == Play::Misere)], play)
    }
}

impl Standing {
    /// The Grundy values and marks, or `None` if the game is partizan or the scope has a cycle.
    pub fn values(&self) -> Option<Values> {
        if let Standing::Finite(values) = self { Some(*values) } else { None }
    }

    pub fn partizan(&self) -> Option<&PartizanValues> {
        if let Standing::Partizan(values) = self { Some(values) } else { None }
    }

    /// The canonical form, or `None` if the game is impartial or the scope has a cycle.
    pub fn canonical(&self) -> Option<&Canonical> {
        self.partizan()?.value.as_ref()
    }

    /// Whether its scope has no cycle.
    pub fn is_finite(&self) -> bool {
        self.values().is_some() || self.canonical().is_some()
    }

    /// Whether neither player has a move.
    pub fn is_terminal(&self) -> bool {
        match self {
            Standing::Finite(values) => values.is_terminal(),
            Standing::Loopy(values) => values.lengths[0] == 0,
            Standing::Partizan(values) => values.is_terminal,
        }
    }

    /// The Grundy value, or `None` in a partizan game.
    pub fn grundy(&self) -> Option<Grundy> {
        match self {
            Standing::Finite(values) => Some(Grundy::Finite(values.grundy)),
            Standing::Loopy(values) => Some(values.grundy.clone()),
            Standing::Partizan(_) => None,
        }
    }

    pub fn winner(&self, play: Play) -> Winner {
        self.winner_if_first(play, None)
    }

    /// Who wins if the player `first` starts. If `first` is `None`, this is the outcome over both starts. In an
    /// impartial game `first` makes no difference.
    pub fn winner_if_first(&self, play: Play, first: Option<Player>) -> Winner {
        match self {
            Standing::Finite(values) => Winner::of(play.value(*values)),
            Standing::Loopy(values) => values.winner(play),
            Standing::Partizan(values) => {
                first.map_or(values.winner(play), |first| values.winner_if_first(play, first))
            }
        }
    }

    /// How many moves best play lasts, or `u32::MAX` for a draw. A finite game gives 0, because there any winning move
    /// will do.
    pub fn length(&self, play: Play, first: Option<Player>) -> u32 {
        match self {
            Standing::Finite(_) => 0,
            Standing::Loopy(values) => values.lengths[play as usize],
            Standing::Partizan(values) => values.length(play, first.expect("somebody starts a partizan game")),
        }
    }
}
