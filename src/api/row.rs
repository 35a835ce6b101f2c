//! One position with its values, as `analyze`, `table` and `moves` give it.

use std::fmt;

use super::{GameValue, Play, Player, Value, Winner};
use crate::eval::{Position, Scheme};
use crate::render::values_with_outcomes;
use crate::solve::{Standing, Values};

/// A position with its values. In a scope with a cycle it lacks those that need a finite game, and in a partizan game
/// those that need an impartial one.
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

    /// Who wins from it.
    pub fn winner(&self, play: Play) -> Winner {
        self.standing.winner(play)
    }

    /// Who wins if a given player starts: [`Winner::Next`], [`Winner::Previous`] or [`Winner::Nobody`].
    pub fn winner_if_first(&self, play: Play, first: Player) -> Winner {
        self.standing.winner_if_first(play, Some(first))
    }

    /// In a finite partizan game, its value.
    pub fn value(&self) -> Option<GameValue> {
        self.standing.canonical().cloned().map(GameValue)
    }

    /// Its Grundy value, or `None` if that is infinite.
    pub fn grundy(&self) -> Option<u64> {
        self.standing.grundy()?.finite().map(u64::from)
    }

    /// If its Grundy value is infinite: the sizes of the Nim heaps beside which it is won, ascending.
    pub fn exits(&self) -> Option<Vec<u64>> {
        self.standing.grundy()?.exits().map(widened)
    }

    /// Its misère Grundy value.
    pub fn misere_grundy(&self) -> Option<u64> {
        self.standing.values().map(|values| values.misere_grundy.into())
    }

    /// Whether normal and misère play have different winners there.
    pub fn is_singular(&self) -> Option<bool> {
        self.standing.values().map(Values::is_singular)
    }

    /// Whether play can run from it to its end through the Grundy values 0 and 1.
    pub fn is_in_core(&self) -> Option<bool> {
        self.standing.values().map(Values::in_core)
    }

    /// The exponents of its genus, if that was asked for.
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
