//! One position with its values, as `analyze`, `table` and `moves` give it.

use std::fmt;

use super::{GameValue, Play, Player, Value, Winner};
use crate::eval::{Position, Scheme};
use crate::render::values_with_outcomes;
use crate::solve::{Standing, Values};

/// A position with its values. Some values exist only in a finite game, or only in an impartial game, so their methods
/// give an `Option`.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    scheme: &'a Scheme,
    position: &'a Position,
    standing: &'a Standing,
    genus: Option<&'a [u32]>,
}

impl<'a> Row<'a> {
    pub(super) fn new(scheme: &'a Scheme, position: &'a Position, standing: &'a Standing) -> Self {
        Row { scheme, position, standing, genus: None }
    }

    pub(super) fn with_genus(self, genus: Option<&'a [u32]>) -> Self {
        Row { genus, ..self }
    }

    /// The position.
    pub fn position(&self) -> Value {
        Value::of_position(self.scheme, self.position)
    }

    /// The position as one value for each of [`Table::part_names`](super::Table::part_names).
    pub fn parts(&self) -> Vec<Value> {
        if !self.scheme.limits().is_empty() {
            return self.position.sizes().iter().copied().map(Value::Int).collect();
        }
        match self.position() {
            Value::Record(parts) => parts.into_iter().map(|(_, value)| value).collect(),
            Value::Tuple(summands) | Value::List(summands) if self.scheme.is_sum() => summands,
            whole => vec![whole],
        }
    }

    /// Who wins from the position.
    pub fn winner(&self, play: Play) -> Winner {
        self.standing.winner(play)
    }

    /// Who wins if a given player starts: [`Winner::Next`], [`Winner::Previous`] or [`Winner::Nobody`].
    pub fn winner_if_first(&self, play: Play, first: Player) -> Winner {
        self.standing.winner_if_first(play, Some(first))
    }

    /// The position's canonical value, or `None` unless the game is partizan and finite.
    pub fn value(&self) -> Option<GameValue> {
        self.standing.canonical().cloned().map(GameValue)
    }

    /// The position's Grundy value, or `None` if the value is infinite or the game is partizan.
    pub fn grundy(&self) -> Option<u64> {
        self.standing.grundy()?.finite().map(u64::from)
    }

    /// The exits of an infinite Grundy value, or `None` if the value is finite or the game is partizan. They are the
    /// sizes n, ascending, for which the player to move wins the sum of this position and a Nim heap of n.
    pub fn exits(&self) -> Option<Vec<u64>> {
        self.standing.grundy()?.exits().map(widened)
    }

    /// The position's misère Grundy value, or `None` if the game is partizan or the scope has a cycle.
    pub fn misere_grundy(&self) -> Option<u64> {
        self.standing.values().map(|values| values.misere_grundy.into())
    }

    /// Whether the position has different winners in normal and misère play, or `None` if the game is partizan or the
    /// scope has a cycle.
    pub fn is_singular(&self) -> Option<bool> {
        self.standing.values().map(Values::is_singular)
    }

    /// Whether the position is in the core, so that some line of play runs from it to the end through only the Grundy
    /// values 0 and 1. Gives `None` if the game is partizan or the scope has a cycle.
    pub fn is_in_core(&self) -> Option<bool> {
        self.standing.values().map(Values::in_core)
    }

    /// The exponents of the position's genus, or `None` unless the row is from a table with
    /// [`TableOptions::genus`](super::TableOptions::genus) set.
    pub fn genus(&self) -> Option<Vec<u64>> {
        self.genus.map(widened)
    }
}

fn widened(values: &[u32]) -> Vec<u64> {
    values.iter().copied().map(u64::from).collect()
}

impl fmt::Debug for Row<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.position(), values_with_outcomes(self.standing).join("/"))
    }
}
