//! `sum`: several games side by side. A move is a move in one of them, so a sum has no rule of its own.

use std::sync::Arc;

use num_bigint::BigUint;

use super::{AnyBoard, Domain, ReadPosition, StepKind, VisitPosition, bad_move, first_word, unclear_move, wrong_shape};
use crate::base::budget::with_stack;
use crate::base::diagnostic::Result;
use crate::base::words::counted;
use crate::eval::meter::{MAX_ELEMENTS, too_many_elements};
use crate::eval::{Meter, Position, Scheme, Value};

#[derive(Clone)]
pub struct Sum {
    pub games: Vec<Arc<Scheme>>,
}

impl Sum {
    /// `list` is a list of games.
    pub(super) fn new(list: &Value, meter: &mut Meter) -> Result<Sum> {
        let game = |item| if let Value::Game(game) = item { game } else { unreachable!("the checker promised games") };
        let games: Vec<_> = list.elements().map(game).collect();
        let parts = games
            .iter()
            .try_fold(0, |parts, game| Some(parts + game.start.parts()).filter(|&parts| parts <= MAX_ELEMENTS));
        meter.allocate(parts.ok_or_else(too_many_elements)? as u128)?;
        Ok(Sum { games })
    }

    fn parts<'a>(&'a self, position: &'a Position) -> impl Iterator<Item = (&'a Arc<Scheme>, &'a Position)> {
        self.games.iter().zip(position.summands())
    }

    /// Reads `value` as a position of the only summand, written without the brackets of the sum.
    fn read_only_summand(&self, value: &Value) -> Result<Position> {
        Ok(Position::Sum(vec![self.games[0].read_position(value)?]))
    }

    /// The indices of the summands in which two positions differ.
    fn changed(from: &Position, to: &Position) -> impl Iterator<Item = usize> {
        (0..from.summands().len()).filter(|&at| from.summands()[at] != to.summands()[at])
    }
}

impl AnyBoard for Sum {
    fn whole(&self) -> Position {
        Position::Sum(self.games.iter().map(|game| game.start.clone()).collect())
    }

    fn value_of(&self, position: &Position) -> Value {
        Value::Position(None, Arc::new(position.clone()))
    }

    fn spell(&self, position: &Position) -> Value {
        Value::Tuple(self.parts(position).map(|(game, part)| game.spell(part)).collect())
    }

    fn show(&self, _: &Scheme, position: &Position) -> String {
        let parts: Vec<String> = self.parts(position).map(|(game, part)| game.show_position(part)).collect();
        if parts.len() < 2 { format!("[{}]", parts.join(", ")) } else { format!("({})", parts.join(", ")) }
    }

    fn read(&self, scheme: &Scheme, value: &Value) -> Result<Position> {
        let needs = |wanted: &str| wrong_shape(scheme, value, wanted, &scheme.brief_position(&scheme.start));
        let is_single = self.games.len() == 1;
        match value {
            Value::Position(None, position) => Ok(Position::clone(position)),
            _ if holds_the_whole(value) => Err(needs("its summands' positions, not its own")),
            Value::Tuple(parts) | Value::List(parts) if parts.len() == self.games.len() => {
                let each = self.games.iter().zip(parts.iter()).map(|(game, part)| game.read_position(part));
                let whole = each.collect::<Result<_>>().map(Position::Sum);
                if is_single && whole.is_err() { self.read_only_summand(value).or(whole) } else { whole }
            }
            _ if is_single => self.read_only_summand(value),
            _ => Err(needs(&format!("one position for each of {}", counted(self.games.len(), "summand")))),
        }
    }

    fn is_like(&self, _: &Scheme, other: &Scheme) -> bool {
        other.is_sum()
            && self.games.len() == other.summands().len()
            && self.games.iter().zip(other.summands()).all(|(own, theirs)| own.has_board_like(theirs))
    }

    fn origin(&self, _: &Position) -> Value {
        unreachable!("a sum has no rule of its own")
    }

    fn step_letters(&self) -> [&'static str; 2] {
        unreachable!("a sum has no rule of its own")
    }

    fn each_candidate(&self, _: &Scheme, _: &Position, _: Domain, _: VisitPosition) -> Result<()> {
        unreachable!("a sum has no rule of its own")
    }

    fn classify_step(&self, _: &Scheme, from: &Position, to: &Position) -> StepKind {
        let mut changed = Sum::changed(from, to);
        let first = changed.next().expect("the positions differ");
        changed.next().map_or(StepKind::InSummand(first), |second| {
            StepKind::Refused(format!(
                "Summands {} and {} both change, but a move is made in one.",
                first + 1,
                second + 1
            ))
        })
    }

    fn describe_move(&self, _: &Scheme, from: &Position, to: &Position) -> String {
        let at = Sum::changed(from, to).next().expect("a move changes something");
        let inner = self.games[at].describe_move(&from.summands()[at], &to.summands()[at]);
        match inner.strip_prefix("in summand ") {
            Some(rest) => format!("in summand {}.{rest}", at + 1),
            None => format!("in summand {}, {inner}", at + 1),
        }
    }

    fn read_move(&self, _: &Scheme, from: &Position, words: &str, read: ReadPosition) -> Result<Position> {
        let (verb, rest) = first_word(words);
        let (noun, number) = first_word(rest);
        let rest = if noun == "summand" { number } else { rest };
        let (number, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let at = number.parse::<usize>().ok().filter(|_| verb == "in").ok_or_else(unclear_move)?.wrapping_sub(1);
        let game = self.games.get(at).ok_or_else(|| bad_move(format!("there is no summand {number}")))?;
        let inner = match rest.strip_prefix('.') {
            Some(deeper) => format!("in {deeper}"),
            None => rest.trim_start_matches([',', ':', ' ']).to_owned(),
        };
        Ok(from.with_summand(at, game.read_move(&from.summands()[at], &inner, read)?))
    }

    fn count_below(&self, start: &Position) -> Option<BigUint> {
        self.games.iter().zip(start.summands()).map(|(game, part)| with_stack(|| game.count_all(part))).product()
    }

    fn describe(&self) -> String {
        "summands".to_owned()
    }
}

/// Whether a position of the file's own sum stands somewhere in `value`.
fn holds_the_whole(value: &Value) -> bool {
    match value {
        Value::Position(None, _) => true,
        Value::Tuple(items) | Value::List(items) => items.iter().any(holds_the_whole),
        _ => false,
    }
}
