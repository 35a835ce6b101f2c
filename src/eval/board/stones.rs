//! `stones`: a set of named stones. A position is a subset of it.

use num_bigint::BigUint;

use super::{
    AnyBoard, Domain, ONLY_SHRINKS, ReadPosition, StepKind, VisitPosition, bad_move, each_in_box, only_in, outside,
    takes_and_adds,
};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::words::{listed, shorten};
use crate::eval::{Position, Scheme, Set, Value};

#[derive(Clone)]
pub struct Stones {
    /// The stones, ascending. A position refers to them by their indices.
    pub names: Vec<Value>,
}

impl AnyBoard for Stones {
    fn whole(&self) -> Position {
        Position::Stones((0..).take(self.names.len()).collect())
    }

    fn value_of(&self, position: &Position) -> Value {
        Value::Set(Set::Stored(position.stones().iter().map(|&index| self.names[index as usize].clone()).collect()))
    }

    fn spell(&self, position: &Position) -> Value {
        self.value_of(position)
    }

    fn show(&self, scheme: &Scheme, position: &Position) -> String {
        scheme.show(&self.spell(position), usize::MAX)
    }

    fn read(&self, scheme: &Scheme, value: &Value) -> Result<Position> {
        let of_type = scheme.module.position_type().element().expect("X is a set");
        let index = |item: &Value| scheme.stone_index(&item.coerced(&of_type)?);
        let listed: Result<Vec<u32>, Value> = match value {
            Value::Set(_) | Value::List(_) | Value::Tuple(_) => {
                value.elements().map(|item| index(&item).ok_or(item)).collect()
            }
            _ => Err(value.clone()),
        };
        // A single stone may stand for the set of that one stone.
        let mut indices = listed.or_else(|missing| {
            let message = || format!("{} is not a stone of the board", scheme.brief(&missing));
            index(value).map(|only| vec![only]).ok_or_else(|| outside(message()))
        })?;
        indices.sort_unstable();
        if let Some(twice) = indices.windows(2).find(|pair| pair[0] == pair[1]) {
            let message = format!("the stone {} is listed twice", self.name(scheme, twice[0]));
            return Err(
                Diagnostic::error(Code::BadPosition, message).help("a position is a set of stones: list each once")
            );
        }
        Ok(Position::Stones(indices))
    }

    fn is_like(&self, scheme: &Scheme, other: &Scheme) -> bool {
        other.is_on_stones() && scheme.module.position_type() == other.module.position_type()
    }

    fn origin(&self, from: &Position) -> Value {
        self.value_of(from)
    }

    fn step_letters(&self) -> [&'static str; 2] {
        ["A", "B"]
    }

    fn each_candidate(&self, scheme: &Scheme, from: &Position, _: Domain, visit: VisitPosition) -> Result<()> {
        let largest = if scheme.module.may_grow() { self.whole() } else { from.clone() };
        let free = largest.stones();
        each_in_box(&vec![1; free.len()], |kept| {
            let stones = free.iter().zip(kept).filter(|(_, kept)| **kept == 1).map(|(stone, _)| *stone);
            let to = Position::Stones(stones.collect());
            if to == *from && !scheme.module.may_return() { Ok(()) } else { visit(&to) }
        })
    }

    fn classify_step(&self, scheme: &Scheme, from: &Position, to: &Position) -> StepKind {
        match only_in(to.stones(), from.stones()).first().filter(|_| !scheme.module.may_grow()) {
            Some(&added) => StepKind::Refused(format!(
                "The stone {} is not there before the step. {ONLY_SHRINKS}",
                self.name(scheme, added)
            )),
            None => StepKind::Asked(from.clone(), to.clone()),
        }
    }

    fn describe_move(&self, scheme: &Scheme, from: &Position, to: &Position) -> String {
        let changes = [("take", only_in(from.stones(), to.stones())), ("add", only_in(to.stones(), from.stones()))];
        let change = |(verb, stones)| format!("{verb} {}", shorten(&self.show(scheme, &Position::Stones(stones)), 400));
        listed(changes.into_iter().filter(|(_, stones)| !stones.is_empty()).map(change), "and")
    }

    fn read_move(&self, scheme: &Scheme, from: &Position, words: &str, read: ReadPosition) -> Result<Position> {
        let mut stones = from.stones().to_vec();
        for (adds, part) in takes_and_adds(words)? {
            for &stone in read(scheme, part)?.stones() {
                match (stones.binary_search(&stone), adds) {
                    (Ok(at), false) => drop(stones.remove(at)),
                    (Err(at), true) => stones.insert(at, stone),
                    _ => {
                        let state = if adds { "already" } else { "not" };
                        return Err(bad_move(format!("the stone {} is {state} there", self.name(scheme, stone))));
                    }
                }
            }
        }
        Ok(Position::Stones(stones))
    }

    fn count_below(&self, start: &Position) -> Option<BigUint> {
        Some(BigUint::from(1u8) << start.stones().len())
    }

    fn describe(&self) -> String {
        "named stones".to_owned()
    }
}

impl Stones {
    fn name(&self, scheme: &Scheme, stone: u32) -> String {
        scheme.brief(&self.names[stone as usize])
    }
}
