//! The kinds of board, and the one interface through which the rest of the library asks about positions.
//!
//! A board says what its positions are, which steps from A to B are candidates for a move, and how positions and moves
//! are written and read. Each kind has a file here that implements [`AnyBoard`]. The few places that must know the kind
//! itself, to lay out variables or to draw the board, match on [`Board`] with no `_` arm, so the compiler lists them
//! when a kind is added.

mod heaps;
mod piles;
mod state;
mod state_moves;
mod stones;
mod sum;

use std::ops::Deref;

use std::sync::Arc;

use num_bigint::BigUint;

use super::{Meter, Position, Scheme, Value, ops};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::words::grouped;
use crate::check::tree::{BoardKind, Module};

pub use heaps::Heaps;
pub use piles::Piles;
pub use state::{Bound, PartValue, State};
pub use stones::Stones;
pub use sum::Sum;

#[derive(Clone)]
pub enum Board {
    Piles(Piles),
    Stones(Stones),
    Heaps(Heaps),
    State(State),
    Sum(Sum),
}

/// The interface of every kind of board. In each method, `scheme` is the game that has this board.
pub trait AnyBoard {
    /// The position X, which is the start unless the file gives another.
    fn whole(&self) -> Position;

    /// The position as a clause or a claim sees it.
    fn value_of(&self, position: &Position) -> Value;

    /// The position in numbers, lists and sets alone, which mean the same in any game.
    fn spell(&self, position: &Position) -> Value;

    /// The position as text that [`AnyBoard::read`] accepts once it is evaluated.
    fn show(&self, scheme: &Scheme, position: &Position) -> String;

    /// The position within X that a value names. As in JSON, a list may stand for a set or a tuple.
    /// It does not look at the `position` clauses.
    fn read(&self, scheme: &Scheme, value: &Value) -> Result<Position>;

    /// Whether another game writes its positions in the same way, although its X may be larger.
    fn is_like(&self, scheme: &Scheme, other: &Scheme) -> bool;

    /// The first argument of a `move` clause. `from` is the first position of a [`StepKind::Asked`].
    fn origin(&self, from: &Position) -> Value;

    /// What the manual calls the two arguments of a `move` clause.
    fn step_letters(&self) -> [&'static str; 2];

    /// Visits every B in a clause's domain. `from` is the first position of a [`StepKind::Asked`].
    fn each_candidate(&self, scheme: &Scheme, from: &Position, domain: Domain, visit: VisitPosition) -> Result<()>;

    /// Whether a step that [`AnyBoard::classify_step`] passes on to the clauses is in a clause's domain.
    fn is_candidate(&self, _from: &Position, _to: &Position, _domain: Domain) -> bool {
        true
    }

    /// Whether the board refuses a step, or passes it on to the clauses or to a summand.
    fn classify_step(&self, scheme: &Scheme, from: &Position, to: &Position) -> StepKind;

    /// What a move that changes something does, in words such as "take 3 from pile 1".
    fn describe_move(&self, scheme: &Scheme, from: &Position, to: &Position) -> String;

    /// The position after the move that `words` describes. It lies within X, but need not be an option of `from`.
    fn read_move(&self, scheme: &Scheme, from: &Position, words: &str, read: ReadPosition) -> Result<Position>;

    /// How many positions lie below `start`, counting `start` and ignoring `position` and `measure`, or `None` if the
    /// board has no formula for that number.
    fn count_below(&self, start: &Position) -> Option<BigUint>;

    /// The board in a few words, such as "3 piles".
    fn describe(&self) -> String;
}

pub type VisitPosition<'a> = &'a mut dyn FnMut(&Position) -> Result<()>;

/// Reads a position of some game from text.
pub type ReadPosition<'a> = &'a dyn Fn(&Scheme, &str) -> Result<Position>;

/// The candidates B on which one clause is tested.
#[derive(Clone, Copy, PartialEq)]
pub enum Domain<'a> {
    /// All the candidates that the board offers to a clause without modifiers.
    Usual,
    /// The positions that differ from A at most in these parts.
    Changes(&'a [usize]),
    /// The lists of at most this many smaller heaps, with any total.
    Into(u64),
}

/// A step, as the board sees it.
pub enum StepKind {
    /// The clauses decide, and are tested on these two positions. On `heaps` these are the one heap that changes and
    /// the heaps that replace it.
    Asked(Position, Position),
    /// The step is made in the summand with this index.
    InSummand(usize),
    /// The board refuses the step, for the reason that this sentence gives.
    Refused(String),
}

impl Board {
    /// The same board, with each summand replaced if it is a sum.
    pub(super) fn with_summands(&self, replace: impl FnMut(&Arc<Scheme>) -> Arc<Scheme>) -> Board {
        match self {
            Board::Sum(sum) => Board::Sum(Sum { games: sum.games.iter().map(replace).collect() }),
            Board::Piles(_) | Board::Stones(_) | Board::Heaps(_) | Board::State(_) => self.clone(),
        }
    }

    /// Builds a board from `value`, the value of the expression after the board's keyword.
    pub fn new(kind: BoardKind, module: &Module, value: &Value, meter: &mut Meter) -> Result<Board> {
        if Board::most_elements(kind).is_some_and(|most| value.len() > most) {
            return Err(too_large(kind, &grouped(value.len())));
        }
        let sizes = || value.elements().map(|size| ops::non_negative(size.int(), "a size")).collect::<Result<_>>();
        Ok(match kind {
            BoardKind::Piles => Board::Piles(Piles { limits: sizes()? }),
            BoardKind::Stones => Board::Stones(Stones { names: value.elements().collect() }),
            BoardKind::Heaps => Board::Heaps(Heaps::new(module, value)?),
            BoardKind::State => Board::State(State::new(module, value)?),
            BoardKind::Sum => Board::Sum(Sum::new(value, meter)?),
        })
    }

    /// The most elements that a board of this kind may have, or `None` if it has no limit. On `state` the limit counts
    /// the numbers and the elements of sets in all parts together.
    pub fn most_elements(kind: BoardKind) -> Option<u128> {
        match kind {
            BoardKind::Piles => Some(64),
            BoardKind::Stones | BoardKind::State => Some(4096),
            BoardKind::Heaps | BoardKind::Sum => None,
        }
    }
}

impl Deref for Board {
    type Target = dyn AnyBoard;

    #[inline]
    fn deref(&self) -> &Self::Target {
        match self {
            Board::Piles(piles) => piles,
            Board::Stones(stones) => stones,
            Board::Heaps(heaps) => heaps,
            Board::State(state) => state,
            Board::Sum(sum) => sum,
        }
    }
}

/// The error for a board with `size` elements, which is more than [`Board::most_elements`].
pub(super) fn too_large(kind: BoardKind, size: &str) -> Diagnostic {
    let most = grouped(Board::most_elements(kind).unwrap_or_default());
    let things = if kind == BoardKind::State { "numbers and elements of sets" } else { kind.word() };
    Diagnostic::error(Code::BoardTooLarge, format!("a board holds at most {most} {things}, but this has {size}"))
        .help("use a smaller board; if stones differ only in number, count them with `piles` or `heaps`")
}

const ONLY_SHRINKS: &str = "A move only removes stones, unless the file has a `measure` or is `loopy`.";

/// The sizes in a list, a tuple or a single number. `example` shows the right form.
fn read_sizes(scheme: &Scheme, value: &Value, example: &str) -> Result<Vec<i64>> {
    let items = match value {
        Value::List(items) | Value::Tuple(items) => items,
        _ => std::slice::from_ref(value),
    };
    let size = |item: &Value| match item {
        Value::Int(size) => ops::non_negative(*size, "a size"),
        _ => Err(wrong_shape(scheme, value, "a list of sizes", example)),
    };
    items.iter().map(size).collect()
}

/// Visits every list of numbers from 0 up to `limits`, in ascending order.
fn each_in_box(limits: &[i64], mut visit: impl FnMut(&[i64]) -> Result<()>) -> Result<()> {
    let mut digits = vec![0; limits.len()];
    loop {
        visit(&digits)?;
        let Some(at) = (0..limits.len()).rfind(|&at| digits[at] < limits[at]) else { return Ok(()) };
        digits[at] += 1;
        digits[at + 1..].fill(0);
    }
}

fn wrong_shape(scheme: &Scheme, value: &Value, wanted: &str, example: &str) -> Diagnostic {
    let message =
        format!("{} is not a position of `{}`, which needs {wanted}", scheme.brief(value), scheme.module.name);
    Diagnostic::error(Code::BadPosition, message).help(format!("write it like `{example}`"))
}

fn outside(message: String) -> Diagnostic {
    Diagnostic::error(Code::OutsideBoard, message).help("stay within X, or make the board larger with `-p NAME=VALUE`")
}

fn bad_move(message: String) -> Diagnostic {
    Diagnostic::error(Code::BadMove, message)
}

fn unclear_move() -> Diagnostic {
    bad_move("that is not written as a move on this board".to_owned())
}

/// The letters with which `text` starts, in lower case, and the rest of it.
pub(super) fn first_word(text: &str) -> (String, &str) {
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    (word.to_lowercase(), rest.trim_start())
}

/// Splits "take …, take … and add …" into phrases without their verbs, each with whether its verb is "add". A phrase
/// with no verb takes the verb of the phrase before it.
fn takes_and_adds(words: &str) -> Result<Vec<(bool, &str)>> {
    let mut adds = None;
    let part = |part| {
        let (verb, rest) = first_word(part);
        let has_verb = verb == "take" || verb == "add";
        adds = has_verb.then(|| verb == "add").or(adds);
        Ok((adds.ok_or_else(unclear_move)?, if has_verb { rest } else { part }))
    };
    let has_verb = |at: usize| ["take", "add"].contains(&first_word(words[at + 1..].trim_start()).0.as_str());
    let commas: Vec<usize> = words.match_indices(',').map(|(at, _)| at).filter(|&at| has_verb(at)).collect();
    let starts = [0].into_iter().chain(commas.iter().map(|at| at + 1));
    let pieces = starts.zip(commas.iter().copied().chain([words.len()])).map(|(start, end)| &words[start..end]);
    pieces.flat_map(|piece| piece.split(" and ")).map(str::trim).map(part).collect()
}

/// The elements of `own` that `other` lacks. Both lists must be ascending.
fn only_in(own: &[u32], other: &[u32]) -> Vec<u32> {
    own.iter().copied().filter(|element| other.binary_search(element).is_err()).collect()
}
