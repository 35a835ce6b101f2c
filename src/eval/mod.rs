//! Evaluates a checked game file: it computes the constants, builds the board, and finds the moves straight from the
//! definitions.
//!
//! A [`Scheme`] is a checked file with its parameters bound. The [`Evaluator`] walks its expressions and does nothing
//! clever, and a [`Rule`] finds the options of a position by trying every candidate. That is slow, but plainly right,
//! so every faster layer is tested against it.

mod adjacency;
mod bind;
mod blame;
mod board;
mod builtins;
mod evaluator;
mod game_values;
mod heights;
mod literal;
mod meter;
mod naming;
pub mod ops;
mod picture;
mod pile_stones;
mod players;
mod position;
mod set;
mod show;
mod size_bound;
mod step;
mod tuple_code;
mod value;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use num_bigint::BigUint;

use crate::base::budget::with_stack;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::check::tree::Module;

pub use bind::Replacement;
pub use blame::Labels;
pub use board::{Board, Bound, Domain, Heaps, PartValue, State};
pub use evaluator::{Answer, Evaluator, Oracle};
pub use literal::Rule;
pub use meter::{MAX_ELEMENTS, Meter};
pub use naming::MoveName;
pub use pile_stones::PileStones;
pub use position::Position;
pub use set::Set;
pub use tuple_code::TupleCode;
pub use value::Value;

/// Values for some of a module's constants, by index.
type Replacements = Vec<(usize, Value)>;

/// A game with its parameters bound. The word is Yamasaki's, for a board together with a rule.
pub struct Scheme {
    pub module: Arc<Module>,
    /// `None` while the file is loading and has not reached its board.
    board: Option<Board>,
    pub start: Position,
    /// The values of the constants evaluated so far. Once the file has loaded, all are here, and none is an error.
    constants: Vec<Result<Value>>,
    /// For each stone, the ascending indices of those adjacent to it.
    adjacency: Option<Vec<Vec<u32>>>,
    /// The used games that have been called, so that equal calls give one game.
    called: Mutex<BTreeMap<(usize, Replacements), Arc<Scheme>>>,
    /// The moves of Left and the moves of Right, each as an impartial game, or `None` if this game is impartial. Built
    /// on first use.
    players: OnceLock<Option<[Arc<Scheme>; 2]>>,
}

impl Scheme {
    /// Each parameter's name and value, in file order.
    pub fn params(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.module.params().map(|(index, param)| (param.name.as_str(), self.constant(index)))
    }

    pub fn constant(&self, index: usize) -> &Value {
        self.constants[index].as_ref().expect("a loaded scheme has all its constants")
    }

    pub fn has_measure(&self) -> bool {
        self.module.measure.is_some()
    }

    /// Whether play may go on for ever, in this game or in a summand.
    pub fn is_loopy(&self) -> bool {
        self.module.loopy.is_some() || self.summands().iter().any(|game| with_stack(|| game.is_loopy()))
    }

    pub fn board(&self) -> &Board {
        self.board.as_ref().expect("positions are met only after the board")
    }

    pub fn is_on_stones(&self) -> bool {
        matches!(self.board, Some(Board::Stones(_)))
    }

    pub fn is_on_heaps(&self) -> bool {
        matches!(self.board, Some(Board::Heaps(_)))
    }

    pub fn is_sum(&self) -> bool {
        matches!(self.board, Some(Board::Sum(_)))
    }

    /// Whether the game has a nim-sequence: one value for each size of a single heap or pile.
    pub fn has_sequence(&self) -> bool {
        self.heaps().is_some_and(|heaps| heaps.tuples.is_none()) || self.limits().len() == 1
    }

    pub fn heaps(&self) -> Option<&Heaps> {
        if let Some(Board::Heaps(heaps)) = &self.board { Some(heaps) } else { None }
    }

    pub fn state(&self) -> Option<&State> {
        if let Some(Board::State(state)) = &self.board { Some(state) } else { None }
    }

    /// The bound of each size, if a position is a fixed list of sizes, as on `piles` and on a `state` of numbers. The
    /// list is empty on any other board.
    pub fn limits(&self) -> &[i64] {
        self.state().map_or(self.piles(), |state| state.limits().unwrap_or_default())
    }

    /// What the size with this index in [`Scheme::limits`] is called, such as "pile 2" or "limit".
    pub fn size_name(&self, index: usize) -> String {
        self.state().map_or_else(|| format!("pile {}", index + 1), |state| state.number_name(index))
    }

    /// The elements of X, ascending, on the boards that can have `adjacent`.
    pub fn vertices(&self) -> &[Value] {
        self.state().map_or(self.stones(), |state| &state.vertices)
    }

    /// The sizes of the piles. It is empty on any other board.
    pub fn piles(&self) -> &[i64] {
        if let Some(Board::Piles(piles)) = &self.board { &piles.limits } else { &[] }
    }

    /// The named stones, ascending. It is empty on any other board.
    pub fn stones(&self) -> &[Value] {
        if let Some(Board::Stones(stones)) = &self.board { &stones.names } else { &[] }
    }

    /// The games of a sum. It is empty on any other board.
    pub fn summands(&self) -> &[Arc<Scheme>] {
        if let Some(Board::Sum(sum)) = &self.board { &sum.games } else { &[] }
    }

    /// How many positions lie below `start`, reachable or not, or `None` if they would have to be listed to be counted.
    /// If play may return, this counts the whole board.
    pub fn count_all(&self, start: &Position) -> Option<BigUint> {
        let top = if self.module.may_return() { &self.board().whole() } else { start };
        self.board().count_below(top).filter(|_| self.module.positions.is_empty() && !self.has_measure())
    }

    pub fn adjacency(&self) -> &[Vec<u32>] {
        self.adjacency.as_deref().unwrap_or_default()
    }

    pub fn stone_index(&self, value: &Value) -> Option<u32> {
        self.vertices().binary_search(value).ok().map(|index| index.narrow::<u32>())
    }
}
