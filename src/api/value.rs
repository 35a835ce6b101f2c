//! Parameters, positions and the results of expressions, as values that mean the same in any game.

use std::collections::BTreeSet;
use std::fmt;

use crate::eval::{self, MAX_ELEMENTS, Position, Scheme, Set};

/// A value of the language. It prints as the language writes it.
///
/// A position is the list of its sizes on `piles` and `heaps`, the set of its stones on `stones`, a record on `state`,
/// and the tuple of the summands' positions on `sum`. Wherever a position is passed in, a list may stand for a set or a
/// tuple, as in JSON.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Value {
    /// An integer.
    Int(i64),
    /// `true` or `false`.
    Bool(bool),
    /// A text, such as `"XO|OX"`.
    Text(String),
    /// A position on `state`, or some of its parts, as in `(pile = 7, limit = 2)`.
    Record(Vec<(String, Value)>),
    /// A tuple, such as `(1, 2)`.
    Tuple(Vec<Value>),
    /// A list, such as `[3, 5, 8]`.
    List(Vec<Value>),
    /// A set, such as `{1, 4}`.
    Set(BTreeSet<Value>),
    /// Text in the language, such as `X - {3}`, which is evaluated where it is used. In a result it is a game, a
    /// game value such as `value("{1|0}")`, or a range of more than 2²⁴ numbers.
    Expression(String),
}

impl Value {
    /// The set of these items.
    pub fn set(items: impl IntoIterator<Item = impl Into<Value>>) -> Value {
        Value::Set(items.into_iter().map(Into::into).collect())
    }

    /// Some parts of a position on `state`, by name.
    pub fn record<'n>(parts: impl IntoIterator<Item = (&'n str, impl Into<Value>)>) -> Value {
        Value::Record(parts.into_iter().map(|(name, value)| (name.to_owned(), value.into())).collect())
    }

    /// An expression that is still to be evaluated.
    pub fn expression(text: impl Into<String>) -> Value {
        Value::Expression(text.into())
    }

    pub(super) fn of(scheme: &Scheme, value: &eval::Value) -> Value {
        let items = || value.elements().map(|item| Value::of(scheme, &item));
        match value {
            eval::Value::Int(number) => Value::Int(*number),
            eval::Value::Bool(truth) => Value::Bool(*truth),
            eval::Value::Text(text) => Value::Text(text.to_string()),
            eval::Value::Record(record) => Value::Record(
                record.fields().map(|(name, value)| (name.to_owned(), Value::of(scheme, value))).collect(),
            ),
            eval::Value::Tuple(_) => Value::Tuple(items().collect()),
            eval::Value::List(_) => Value::List(items().collect()),
            eval::Value::Set(Set::Range(..)) if value.len() > MAX_ELEMENTS as u128 => {
                Value::Expression(scheme.brief(value))
            }
            eval::Value::Set(_) => Value::Set(items().collect()),
            eval::Value::PileStones(_) | eval::Value::Position(..) => Value::of(scheme, &scheme.spell_within(value)),
            eval::Value::Canonical(_) => Value::Expression(format!("value(\"{}\")", scheme.show(value, usize::MAX))),
            eval::Value::Game(game) => Value::Expression(game.show_call()),
        }
    }

    pub(super) fn of_position(scheme: &Scheme, position: &Position) -> Value {
        Value::of(scheme, &scheme.spell(position))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (open, items, close): (_, Vec<&Value>, _) = match self {
            // Without its sign this number overflows, so it could not be read back as a literal.
            Value::Int(i64::MIN) => return write!(formatter, "{} - 1", i64::MIN + 1),
            Value::Int(number) => return write!(formatter, "{number}"),
            Value::Bool(truth) => return write!(formatter, "{truth}"),
            Value::Text(text) => return write!(formatter, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
            Value::Record(fields) => {
                let fields: Vec<String> = fields.iter().map(|(name, value)| format!("{name} = {value}")).collect();
                return write!(formatter, "({})", fields.join(", "));
            }
            Value::Expression(text) => return formatter.write_str(text),
            Value::Tuple(items) if items.len() > 1 => ('(', items.iter().collect(), ')'),
            Value::Tuple(items) | Value::List(items) => ('[', items.iter().collect(), ']'),
            Value::Set(items) => ('{', items.iter().collect(), '}'),
        };
        let items: Vec<String> = items.into_iter().map(Value::to_string).collect();
        write!(formatter, "{open}{}{close}", items.join(", "))
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Value {
        Value::Int(number)
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value::Bool(truth)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Value {
        Value::List(items.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Value>, const LENGTH: usize> From<[T; LENGTH]> for Value {
    fn from(items: [T; LENGTH]) -> Value {
        Vec::from(items).into()
    }
}

impl<A: Into<Value>, B: Into<Value>> From<(A, B)> for Value {
    fn from((first, second): (A, B)) -> Value {
        Value::Tuple(vec![first.into(), second.into()])
    }
}
