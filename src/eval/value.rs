//! The values of the language, and the total order in which sets keep them.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{PileStones, Position, Scheme, Set};
use crate::check::Type;
use crate::values::Canonical;

/// A value of the language. The checker has ruled out every mismatch of types, so the accessors panic on the wrong
/// variant.
#[derive(Clone)]
pub enum Value {
    Int(i64),
    Bool(bool),
    Text(Arc<str>),
    /// The value of a two-player game. An `Int` may stand wherever the checker has promised a game value.
    Canonical(Canonical),
    Tuple(Arc<[Value]>),
    List(Arc<[Value]>),
    /// The empty set also serves as the empty [`PileStones`].
    Set(Set),
    PileStones(PileStones),
    /// A position of a sum or of a summand, with its game. `None` means the game whose file is being evaluated.
    Position(Option<Arc<Scheme>>, Arc<Position>),
    /// A position of a `state`, or some of its parts.
    Record(Arc<Record>),
    Game(Arc<Scheme>),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Record {
    pub values: Vec<Value>,
    /// The name of each value.
    pub names: Arc<[String]>,
}

impl Record {
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.names.iter().map(String::as_str).zip(&self.values)
    }
}

impl Value {
    pub fn integers(sizes: &[i64]) -> Value {
        Value::List(sizes.iter().map(|&size| Value::Int(size)).collect())
    }

    pub fn record(names: &Arc<[String]>, values: Vec<Value>) -> Value {
        Value::Record(Arc::new(Record { values, names: names.clone() }))
    }

    pub fn text(&self) -> &str {
        match self {
            Value::Text(text) => text,
            _ => unreachable!("the checker promised text"),
        }
    }

    pub fn part(&self, index: usize) -> &Value {
        match self {
            Value::Record(record) => &record.values[index],
            _ => unreachable!("the checker promised named parts"),
        }
    }

    pub fn int(&self) -> i64 {
        match self {
            Value::Int(value) => *value,
            _ => unreachable!("the checker promised a number"),
        }
    }

    /// The integer that this number or game value equals, or `None` for a game value that is not a 64-bit integer.
    pub fn as_int(&self) -> Option<i64> {
        if let Value::Canonical(value) = self { value.as_number()?.to_i64() } else { Some(self.int()) }
    }

    pub fn canonical(&self) -> Canonical {
        if let Value::Canonical(value) = self { value.clone() } else { Canonical::number(self.int()) }
    }

    /// The game values that this value contains, at any depth.
    pub fn game_values(&self) -> Vec<&Canonical> {
        match self {
            Value::Canonical(value) => vec![value],
            Value::Tuple(items) | Value::List(items) | Value::Set(Set::Stored(items)) => {
                items.iter().flat_map(Value::game_values).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn bool(&self) -> bool {
        match self {
            Value::Bool(value) => *value,
            _ => unreachable!("the checker promised a truth value"),
        }
    }

    pub fn set(&self) -> &Set {
        match self {
            Value::Set(set) => set,
            _ => unreachable!("the checker promised a set"),
        }
    }

    pub fn stones(&self) -> PileStones {
        match self {
            Value::PileStones(stones) => stones.clone(),
            Value::Set(empty) if empty.is_empty() => PileStones::default(),
            _ => unreachable!("the checker promised stones"),
        }
    }

    /// The elements of a set, a list or a tuple, in order.
    pub fn elements(&self) -> Elements<'_> {
        match self {
            Value::Tuple(items) | Value::List(items) => Elements::Stored(items.iter()),
            _ => self.set().iter(),
        }
    }

    /// This value converted to the type `wanted`, or `None` if it cannot be. A list is read as a set or a tuple
    /// wherever `wanted` has one.
    pub fn coerced(&self, wanted: &Type) -> Option<Value> {
        let all = |element: &Type| self.elements().map(|item| item.coerced(element)).collect::<Option<Vec<_>>>();
        match (self, wanted) {
            (Value::Int(_), Type::Int) | (Value::Bool(_), Type::Bool) | (Value::Text(_), Type::Text) => {
                Some(self.clone())
            }
            (Value::Set(Set::Range(..)), Type::Set(element)) => (**element == Type::Int).then(|| self.clone()),
            (Value::Set(_) | Value::List(_), Type::Set(element)) => Some(Value::Set(Set::new(all(element)?))),
            (Value::List(_), Type::List(element)) => Some(Value::List(all(element)?.into())),
            (Value::Tuple(items) | Value::List(items), Type::Tuple(parts)) if items.len() == parts.len() => {
                let each = items.iter().zip(parts.iter()).map(|(item, part)| item.coerced(part));
                each.collect::<Option<_>>().map(Value::Tuple)
            }
            _ => None,
        }
    }

    /// How many elements a set, a list or a tuple has.
    pub fn len(&self) -> u128 {
        match self {
            Value::Tuple(items) | Value::List(items) => items.len() as u128,
            _ => self.set().len(),
        }
    }
}

#[derive(Clone)]
pub enum Elements<'a> {
    Stored(std::slice::Iter<'a, Value>),
    Range(std::ops::RangeInclusive<i64>),
}

impl Iterator for Elements<'_> {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        match self {
            Elements::Stored(items) => items.next().cloned(),
            Elements::Range(range) => range.next().map(Value::Int),
        }
    }
}

impl Ord for Value {
    /// Tuples and lists are ordered lexicographically, and sets by their sorted elements. The order of games, positions
    /// of sums and nameless stones is never shown, because the checker forbids sorting them.
    #[inline]
    fn cmp(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Int(a), Value::Int(b)) => a.cmp(b),
            _ => compare_compound(self, other),
        }
    }
}

fn compare_compound(a: &Value, b: &Value) -> Ordering {
    let address = |game: &Option<Arc<Scheme>>| game.as_ref().map(Arc::as_ptr);
    match (a, b) {
        (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
        (Value::Tuple(a), Value::Tuple(b)) | (Value::List(a), Value::List(b)) => {
            if Arc::ptr_eq(a, b) {
                Ordering::Equal
            } else {
                a.cmp(b)
            }
        }
        (Value::Text(a), Value::Text(b)) => a.cmp(b),
        (Value::Canonical(_), _) | (_, Value::Canonical(_)) => a.canonical().sorting_order(&b.canonical()),
        (Value::Record(a), Value::Record(b)) => a.cmp(b),
        (Value::Set(a), Value::Set(b)) => a.order(b),
        (Value::Game(a), Value::Game(b)) => Arc::as_ptr(a).cmp(&Arc::as_ptr(b)),
        (Value::Position(g, a), Value::Position(h, b)) => (address(g), a).cmp(&(address(h), b)),
        _ => a.stones().cmp(&b.stones()),
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}
