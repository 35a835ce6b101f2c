//! Positions as the user sees them, and their conversion to and from values.

use std::sync::Arc;

use indexmap::IndexMap;

use super::board::{ReadPosition, first_word};
use super::{PartValue, Scheme, TupleCode, Value};
use crate::base::diagnostic::Result;

/// A position on any kind of board. The derived order is the order in which positions are printed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Position {
    /// On `piles`, the size of each pile. On `heaps`, the sizes, positive and non-increasing. On a `state` of numbers,
    /// all its numbers.
    Sizes(Vec<i64>),
    /// Ascending indices into the board's stones.
    Stones(Vec<u32>),
    /// Heaps that are tuples: their codes, positive and non-increasing.
    Tuples(TupleCode, Vec<i64>),
    /// On any other `state`, the value of each part.
    Parts(Vec<PartValue>),
    Sum(Vec<Position>),
}

/// The parts of a position, grouped into kinds of equal parts. Kinds are numbered in order of first appearance.
pub struct Kinds {
    /// For each kind: the index of its first part, and how many parts it has.
    pub each: Vec<(usize, usize)>,
    /// The kind of each part.
    pub of_part: Vec<usize>,
}

impl Position {
    /// The sizes of the piles or heaps, or the codes of heaps that are tuples. Panics on any other position.
    pub fn sizes(&self) -> &[i64] {
        match self {
            Position::Sizes(sizes) | Position::Tuples(_, sizes) => sizes,
            _ => unreachable!("the board has sizes"),
        }
    }

    pub fn stones(&self) -> &[u32] {
        match self {
            Position::Stones(stones) => stones,
            _ => unreachable!("the board has named stones"),
        }
    }

    pub fn summands(&self) -> &[Position] {
        match self {
            Position::Sum(parts) => parts,
            _ => unreachable!("the board is a sum"),
        }
    }

    pub fn summands_mut(&mut self) -> &mut [Position] {
        match self {
            Position::Sum(parts) => parts,
            _ => unreachable!("the board is a sum"),
        }
    }

    /// This position of a sum, with another part at `index`.
    pub fn with_summand(&self, index: usize, part: Position) -> Position {
        let mut sum = self.clone();
        sum.summands_mut()[index] = part;
        sum
    }

    pub fn stone_count(&self) -> u128 {
        match self {
            Position::Sizes(sizes) => sizes.iter().map(|&size| size as u128).sum(),
            Position::Stones(stones) => stones.len() as u128,
            Position::Tuples(code, heaps) => heaps.iter().map(|&heap| code.size(heap) as u128).sum(),
            Position::Parts(parts) => parts.iter().map(PartValue::size).sum(),
            Position::Sum(parts) => parts.iter().map(Position::stone_count).sum(),
        }
    }

    /// The sort key by which the smallest witness or counterexample is chosen: fewest stones first, then the order of
    /// positions.
    pub fn size_key(&self) -> (u128, &Position) {
        (self.stone_count(), self)
    }

    /// The smallest of some positions.
    pub fn smallest<'p>(positions: impl IntoIterator<Item = &'p Position>) -> Option<&'p Position> {
        positions.into_iter().min_by_key(|position| position.size_key())
    }

    /// Stores this position in `smallest`, if `smallest` is empty or holds a larger position.
    pub fn keep_if_smaller(&self, smallest: &mut Option<Position>) {
        if smallest.as_ref().is_none_or(|smallest| self.size_key() < smallest.size_key()) {
            *smallest = Some(self.clone());
        }
    }

    /// Roughly how many numbers and lists this position is stored as, as a measure of its memory.
    pub fn parts(&self) -> usize {
        1 + match self {
            Position::Sizes(sizes) | Position::Tuples(_, sizes) => sizes.len(),
            Position::Parts(parts) => parts.iter().map(|part| 4 + part.numbers()).sum(),
            Position::Stones(stones) => stones.len(),
            Position::Sum(parts) => parts.iter().map(Position::parts).sum(),
        }
    }
}

impl Scheme {
    /// The position as a clause or a claim sees it.
    #[inline]
    pub fn value_of(&self, position: &Position) -> Value {
        self.board().value_of(position)
    }

    /// A position in numbers, lists and sets alone, which mean the same in any game.
    pub fn spell(&self, position: &Position) -> Value {
        self.board().spell(position)
    }

    /// The position within X that a value names. It does not look at the `position` clauses.
    pub fn read_position(&self, value: &Value) -> Result<Position> {
        self.board().read(self, value)
    }

    /// What a move does, in words.
    pub fn describe_move(&self, from: &Position, to: &Position) -> String {
        if from == to { "pass".to_owned() } else { self.board().describe_move(self, from, to) }
    }

    /// The position that a player asks for, either in the words of [`Scheme::describe_move`] or by writing it out.
    pub fn read_move(&self, from: &Position, text: &str, read: ReadPosition) -> Result<Position> {
        let text = text.trim().trim_end_matches('.');
        if text.eq_ignore_ascii_case("pass") {
            return Ok(from.clone());
        }
        let verbs = ["in", "take", "add", "replace", "split"];
        let is_in_words = verbs.contains(&first_word(text).0.as_str()) || self.state().is_some();
        if is_in_words { self.board().read_move(self, from, text, read) } else { read(self, text) }
    }

    /// `value` with every position in it written as plain numbers, lists and sets, so that another game can read it.
    pub fn spell_within(&self, value: &Value) -> Value {
        let within = |items: &[Value]| items.iter().map(|item| self.spell_within(item)).collect();
        match value {
            Value::PileStones(stones) => Value::integers(&stones.counts(self.piles().len())),
            Value::Position(game, position) => game.as_deref().unwrap_or(self).spell(position),
            Value::Game(game) => game.spell(&game.start),
            Value::Tuple(items) => Value::Tuple(within(items)),
            Value::List(items) => Value::List(within(items)),
            Value::Int(_)
            | Value::Bool(_)
            | Value::Text(_)
            | Value::Canonical(_)
            | Value::Set(_)
            | Value::Record(_) => value.clone(),
        }
    }

    /// Groups the parts of a position by kind. Two parts are of one kind if they are equal and, on a sum, belong to the
    /// same game.
    pub fn kinds_of(&self, parts: &[Position]) -> Kinds {
        let mut known = IndexMap::new();
        let kind = |(at, part): (usize, _)| {
            let entry = known.entry((self.summands().get(at).map(Arc::as_ptr), part));
            let kind = entry.index();
            entry.or_insert((at, 0)).1 += 1;
            kind
        };
        Kinds { of_part: parts.iter().enumerate().map(kind).collect(), each: known.into_values().collect() }
    }

    /// Whether the two games write their positions alike, although one X may be larger.
    pub fn has_board_like(&self, other: &Scheme) -> bool {
        self.board().is_like(self, other)
    }
}
