//! `piles`: a fixed row of piles, whose stones have no names. A position is the list of their sizes.

use num_bigint::BigUint;

use super::{
    AnyBoard, Board, Domain, ONLY_SHRINKS, ReadPosition, StepKind, VisitPosition, bad_move, each_in_box, outside,
    read_sizes, takes_and_adds, unclear_move, wrong_shape,
};
use crate::base::diagnostic::Result;
use crate::base::words::{counted, listed};
use crate::eval::{PileStones, Position, Scheme, Value};

#[derive(Clone)]
pub struct Piles {
    /// The size of each pile in X.
    pub limits: Vec<i64>,
}

impl AnyBoard for Piles {
    fn whole(&self) -> Position {
        Position::Sizes(self.limits.clone())
    }

    fn value_of(&self, position: &Position) -> Value {
        Value::PileStones(PileStones::from_sizes(position.sizes()))
    }

    fn spell(&self, position: &Position) -> Value {
        Value::integers(position.sizes())
    }

    fn show(&self, scheme: &Scheme, position: &Position) -> String {
        scheme.show(&self.spell(position), usize::MAX)
    }

    fn read(&self, scheme: &Scheme, value: &Value) -> Result<Position> {
        let limits = &self.limits;
        let whole = || scheme.brief(&Value::integers(limits));
        let sizes = match value {
            Value::PileStones(stones) => stones.counts(limits.len()),
            Value::Set(empty) if empty.is_empty() => vec![0; limits.len()],
            _ => read_sizes(scheme, value, &whole())?,
        };
        if sizes.len() != limits.len() {
            return Err(wrong_shape(scheme, value, &format!("a list of {}", counted(limits.len(), "size")), &whole()));
        }
        match (0..sizes.len()).find(|&pile| sizes[pile] > limits[pile]) {
            Some(pile) => Err(outside(format!(
                "{} lies outside the board {}: pile {} is too large",
                scheme.brief(value),
                whole(),
                pile + 1
            ))),
            None => Ok(Position::Sizes(sizes)),
        }
    }

    fn is_like(&self, _: &Scheme, other: &Scheme) -> bool {
        matches!(other.board(), Board::Piles(other) if other.limits.len() == self.limits.len())
    }

    fn origin(&self, from: &Position) -> Value {
        self.value_of(from)
    }

    fn step_letters(&self) -> [&'static str; 2] {
        ["A", "B"]
    }

    fn each_candidate(&self, scheme: &Scheme, from: &Position, _: Domain, visit: VisitPosition) -> Result<()> {
        let limits = if scheme.module.may_grow() { &self.limits } else { from.sizes() };
        each_in_box(limits, |sizes| {
            if sizes == from.sizes() && !scheme.module.may_return() {
                Ok(())
            } else {
                visit(&Position::Sizes(sizes.to_vec()))
            }
        })
    }

    fn classify_step(&self, scheme: &Scheme, from: &Position, to: &Position) -> StepKind {
        match changes(from, to).find(|&(_, before, after)| after > before && !scheme.module.may_grow()) {
            Some((pile, before, after)) => {
                StepKind::Refused(format!("Pile {pile} grows from {before} to {after}. {ONLY_SHRINKS}"))
            }
            None => StepKind::Asked(from.clone(), to.clone()),
        }
    }

    fn describe_move(&self, _: &Scheme, from: &Position, to: &Position) -> String {
        let change = |(pile, before, after)| {
            if after < before {
                format!("take {} from pile {pile}", before - after)
            } else {
                format!("add {} to pile {pile}", after - before)
            }
        };
        listed(changes(from, to).map(change), "and")
    }

    fn read_move(&self, _: &Scheme, from: &Position, words: &str, _: ReadPosition) -> Result<Position> {
        let mut sizes = from.sizes().to_vec();
        for (adds, part) in takes_and_adds(&words.to_lowercase())? {
            self.change_pile(&mut sizes, part, adds)?;
        }
        Ok(Position::Sizes(sizes))
    }

    fn count_below(&self, start: &Position) -> Option<BigUint> {
        Some(start.sizes().iter().map(|&size| BigUint::from(size.unsigned_abs()) + 1u8).product())
    }

    fn describe(&self) -> String {
        counted(self.limits.len(), "pile")
    }
}

impl Piles {
    /// Applies words such as "3 from pile 2".
    fn change_pile(&self, sizes: &mut [i64], text: &str, adds: bool) -> Result<()> {
        // The amount must come before the word "pile", or "from pile 2 3" would take 2 from pile 3.
        if text.split_once("pile").is_some_and(|(before, _)| !before.contains(|c: char| c.is_ascii_digit())) {
            return Err(unclear_move());
        }
        let words = text.split_whitespace().filter(|word| !["from", "to", "pile", "stone", "stones"].contains(word));
        let (amount, pile) = match words.map(|word| word.parse::<u64>().ok()).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[amount]) if sizes.len() == 1 => (amount, 1),
            Some(&[amount, pile]) => (amount, pile),
            Some([_]) => return Err(bad_move("say from which pile".to_owned())),
            _ => return Err(unclear_move()),
        };
        let mut piles = sizes.iter_mut().zip(&self.limits).zip(1..);
        let Some(((size, &limit), _)) = piles.find(|(_, number)| *number == pile) else {
            return Err(bad_move(format!("there is no pile {pile}")));
        };
        let changed = if adds { size.checked_add_unsigned(amount) } else { size.checked_sub_unsigned(amount) };
        let reason =
            if adds { format!("pile {pile} holds at most {limit}") } else { format!("pile {pile} has only {size}") };
        *size = changed.filter(|changed| (0..=limit).contains(changed)).ok_or_else(|| bad_move(reason))?;
        Ok(())
    }
}

/// Each pile that changes: its number from 1, and its size before and after.
fn changes(from: &Position, to: &Position) -> impl Iterator<Item = (usize, i64, i64)> {
    let piles = from.sizes().iter().zip(to.sizes()).zip(1..);
    piles.map(|((&before, &after), pile)| (pile, before, after)).filter(|(_, before, after)| before != after)
}
