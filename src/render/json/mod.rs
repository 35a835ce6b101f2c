//! The JSON output of each command.
//!
//! Most functions here borrow a result and give a value that implements `Serialize`. An [`Envelope`] writes that value
//! as one object, adding the errors, warnings and provenance. Families and sequences are streamed instead, by functions
//! that write the start, the items and the end. This file holds the shared wrappers for positions, values and big
//! counts.
//!
//! Field names and shapes are a contract with users: fields may be added, but none may change.

mod analysis;
mod envelope;
mod explain;
mod family;
mod partizan;
mod quotient;
mod relations;
mod solve;

use num_bigint::BigUint;
use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use serde_json::value::RawValue;

use super::catalogue::Entry;

use crate::eval::{MAX_ELEMENTS, MoveName, Position, Scheme, Set, Value};

pub use analysis::{analysis, check, moves, table, value};
pub use envelope::{Envelope, Origin, hash_of_files};
pub use explain::explanation;
pub use family::{analysed_row, family_end, family_row, family_start, tally};
pub use partizan::{partizan_solution, value_sequence};
pub use quotient::quotient;
pub use relations::{comparison, reduction};
pub use solve::{sequence, sequence_end, sequence_start, solution};

/// The result of a command that writes a file.
pub fn file(name: Option<&str>) -> impl Serialize {
    Field("file", name)
}

pub fn games(entries: &[Entry]) -> impl Serialize {
    Field("games", entries)
}

/// What `fmt` did to one file. `changed` is null after an error, and only standard input has `text`.
#[derive(Serialize)]
pub struct Formatted {
    pub file: String,
    pub changed: Option<bool>,
    pub text: Option<String>,
}

pub fn formatted(files: &[Formatted]) -> impl Serialize {
    Field("files", files)
}

/// A value or a position, with the game that it belongs to.
struct Of<'a, T>(&'a Scheme, &'a T);

impl Serialize for Of<'_, Position> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Of(scheme, position) = *self;
        match position {
            Position::Sizes(sizes) if scheme.state().is_none() => sizes.serialize(serializer),
            Position::Sizes(_) | Position::Tuples(..) | Position::Parts(_) => {
                Of(scheme, &scheme.spell(position)).serialize(serializer)
            }
            Position::Stones(stones) => {
                serializer.collect_seq(stones.iter().map(|&stone| Of(scheme, &scheme.stones()[stone as usize])))
            }
            Position::Sum(parts) => {
                serializer.collect_seq(scheme.summands().iter().zip(parts).map(|(game, part)| Of(game, part)))
            }
        }
    }
}

impl Serialize for Of<'_, Value> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Of(scheme, value) = *self;
        match value {
            Value::Int(number) => number.serialize(serializer),
            Value::Bool(truth) => truth.serialize(serializer),
            Value::Text(text) => serializer.serialize_str(text),
            Value::Canonical(value) => value.text().serialize(serializer),
            Value::Record(record) => {
                serializer.collect_map(record.fields().map(|(name, value)| (name, Of(scheme, value))))
            }
            Value::PileStones(stones) => stones.counts(scheme.piles().len()).serialize(serializer),
            Value::Position(game, position) => Of(game.as_deref().unwrap_or(scheme), &**position).serialize(serializer),
            Value::Game(game) => game.show_call().serialize(serializer),
            Value::Set(Set::Range(..)) if value.len() > MAX_ELEMENTS as u128 => {
                scheme.brief(value).serialize(serializer)
            }
            Value::Set(Set::Range(low, high)) => serializer.collect_seq(*low..=*high),
            Value::Tuple(items) | Value::List(items) | Value::Set(Set::Stored(items)) => {
                serializer.collect_seq(items.iter().map(|item| Of(scheme, item)))
            }
        }
    }
}

/// What a move is called, and what it does.
#[derive(Serialize)]
struct Named {
    /// On a sum, the path to the summand in which the move is made, outermost first and counting from 1.
    summands: Vec<usize>,
    clause: String,
    witnesses: Box<RawValue>,
    text: String,
    change: String,
}

impl Named {
    fn new(scheme: &Scheme, [from, to]: [&Position; 2], name: &MoveName) -> Named {
        let witnesses = Params(scheme, name.witnesses.iter().map(|(name, value)| (name.as_str(), value)).collect());
        Named {
            summands: name.summands.iter().map(|at| at + 1).collect(),
            clause: name.clause.clone(),
            witnesses: serde_json::value::to_raw_value(&witnesses).expect("every value has JSON"),
            text: name.show(scheme).replacen('`', "", 2),
            change: scheme.describe_move(from, to),
        }
    }

    /// The name of the move to `to`, or `None` if `to` is `None` or finding the name takes too long.
    fn of(scheme: &Scheme, from: &Position, to: Option<&Position>) -> Option<Named> {
        Some(Named::new(scheme, [from, to?], &scheme.move_name(from, to?)?))
    }
}

/// A list whose items are made as it is written.
struct Each<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Each<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// An object with one field.
struct Field<T>(&'static str, T);

impl<T: Serialize> Serialize for Field<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(1))?;
        map.serialize_entry(self.0, &self.1)?;
        map.end()
    }
}

/// Names with their values, as an object.
struct Params<'a>(&'a Scheme, Vec<(&'a str, &'a Value)>);

impl<'a> Params<'a> {
    fn of(scheme: &'a Scheme) -> Self {
        Params(scheme, scheme.params().collect())
    }

    fn is_empty(&self) -> bool {
        self.1.is_empty()
    }
}

impl Serialize for Params<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.1.iter().map(|&(name, value)| (name, Of(self.0, value))))
    }
}

/// A count of any size, as a JSON number.
struct Exact<'a>(&'a BigUint);

impl Serialize for Exact<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match u64::try_from(self.0) {
            Ok(small) => small.serialize(serializer),
            Err(_) => RawValue::from_string(self.0.to_string()).expect("digits are JSON").serialize(serializer),
        }
    }
}
