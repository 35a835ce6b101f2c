//! The JSON of each command. Field names and shapes are a contract: add to them, and change none.

use std::io::{self, Write};

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use super::outcome;
use crate::analysis::{Analysis, ClaimResult, Move, Row};
use crate::diagnostic::{Diagnostic, Severity};
use crate::graph::{Property, Scope, Values};
use crate::scheme::{MAX_ELEMENTS, Position, Scheme, Set, Value};
use crate::source::Sources;

/// Writes one object: the fields of `result`, and `errors` if there are any.
pub fn write(
    out: &mut dyn Write,
    result: Option<impl Serialize>,
    sources: &Sources,
    diagnostics: &[Diagnostic],
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Output<'a, T> {
        #[serde(flatten)]
        result: Option<T>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        errors: Vec<Error<'a>>,
    }
    let errors = diagnostics.iter().filter(|found| matches!(found.severity, Severity::Error | Severity::Limit));
    serde_json::to_writer(
        &mut *out,
        &Output { result, errors: errors.map(|error| Error::new(error, sources)).collect() },
    )?;
    writeln!(out)
}

#[derive(Serialize)]
struct Error<'a> {
    code: &'a str,
    message: &'a str,
    file: Option<&'a str>,
    line: Option<usize>,
    column: Option<usize>,
    help: &'a str,
}

impl<'a> Error<'a> {
    fn new(error: &'a Diagnostic, sources: &'a Sources) -> Self {
        let (line, column) = error.span().map(|span| sources.line_and_column(span)).unzip();
        let file = error.span().map(|span| sources.file(span.file).name.as_str());
        Error { code: error.code, message: &error.message, file, line, column, help: &error.help }
    }
}

/// A value or a position, with the game that it belongs to.
struct Of<'a, T>(&'a Scheme, &'a T);

impl Serialize for Of<'_, Position> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Of(scheme, position) = *self;
        match position {
            Position::Sizes(sizes) => sizes.serialize(serializer),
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
            Value::Stones(stones) => stones.counts(scheme.piles().len()).serialize(serializer),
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

struct Params<'a>(&'a Scheme);

impl Serialize for Params<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.params().map(|(name, value)| (name, Of(self.0, value))))
    }
}

#[derive(Serialize)]
struct Described<'a> {
    position: Of<'a, Position>,
    grundy: Option<u32>,
    misere_grundy: Option<u32>,
    normal: Option<&'static str>,
    misere: Option<&'static str>,
    singular: Option<bool>,
}

impl<'a> Described<'a> {
    fn new(scheme: &'a Scheme, position: &'a Position, values: Option<Values>) -> Self {
        let (grundy, misere_grundy) = values.map(|values| (values.grundy, values.misere_grundy)).unzip();
        let (normal, misere, singular) =
            (grundy.map(outcome), misere_grundy.map(outcome), values.map(Values::is_singular));
        Described { position: Of(scheme, position), grundy, misere_grundy, normal, misere, singular }
    }
}

fn claims<'a>(scheme: &'a Scheme, claims: &'a [ClaimResult]) -> impl Serialize {
    #[derive(Serialize)]
    struct Claim<'a> {
        name: &'a str,
        holds: Option<bool>,
        checked: Option<u128>,
        counterexample: Option<Of<'a, Position>>,
    }
    Each(claims.iter().map(|claim| {
        let (holds, checked) = claim.verdict.as_ref().map(|verdict| (verdict.holds, verdict.checked)).unzip();
        let counterexample = claim.verdict.as_ref().and_then(|verdict| verdict.counterexample.as_ref());
        Claim { name: &claim.name, holds, checked, counterexample: counterexample.map(|position| Of(scheme, position)) }
    }))
}

pub fn analysis<'a>(scheme: &'a Scheme, analysis: &'a Analysis) -> impl Serialize {
    #[derive(Serialize)]
    struct Report<'a, C> {
        game: &'a str,
        params: Params<'a>,
        scope: &'static str,
        start: Described<'a>,
        winning_moves: Option<WinningMoves<'a>>,
        counts: Option<Counts>,
        flat: Option<bool>,
        projective: Option<bool>,
        witness: Option<Witness<'a>>,
        claims: C,
    }
    #[derive(Serialize)]
    struct WinningMoves<'a> {
        normal: Vec<Of<'a, Position>>,
        misere: Vec<Of<'a, Position>>,
    }
    #[derive(Serialize)]
    struct Counts {
        positions: u128,
        moves: u128,
        terminal: u128,
        normal_p: u128,
        misere_p: u128,
        singular: u128,
    }
    #[derive(Serialize)]
    struct Witness<'a> {
        breaks: &'static str,
        condition: u8,
        position: Of<'a, Position>,
        option: Of<'a, Position>,
    }
    let findings = analysis.findings.as_ref();
    Report {
        game: &scheme.module.name,
        params: Params(scheme),
        scope: if analysis.scope == Scope::All { "all" } else { "reachable" },
        start: Described::new(scheme, &analysis.start, findings.map(|findings| findings.start)),
        winning_moves: findings.map(|findings| {
            let [normal, misere] =
                findings.winning_moves.each_ref().map(|moves| moves.iter().map(|to| Of(scheme, to)).collect());
            WinningMoves { normal, misere }
        }),
        counts: findings.map(|findings| {
            let crate::graph::Counts { positions, moves, terminal, normal_p, misere_p, singular } = findings.counts;
            Counts { positions, moves, terminal, normal_p, misere_p, singular }
        }),
        flat: findings.map(|findings| findings.flat),
        projective: findings.map(|findings| findings.projective),
        witness: findings.and_then(|findings| findings.witness.as_ref()).map(|witness| Witness {
            breaks: if witness.breaks == Property::Flat { "flat" } else { "projective" },
            condition: witness.condition,
            position: Of(scheme, &witness.position.0),
            option: Of(scheme, &witness.option.0),
        }),
        claims: claims(scheme, &analysis.claims),
    }
}

/// Each file's name, and its game and claims if it loaded.
pub fn check<'a>(
    files: impl Iterator<Item = (&'a str, Option<(&'a Scheme, &'a [ClaimResult])>)> + Clone,
) -> impl Serialize {
    #[derive(Serialize)]
    struct File<'a, C> {
        file: &'a str,
        claims: Option<C>,
    }
    Field(
        "files",
        Each(
            files.map(|(file, loaded)| File { file, claims: loaded.map(|(scheme, results)| claims(scheme, results)) }),
        ),
    )
}

pub fn table<'a>(scheme: &'a Scheme, rows: Option<&'a [Row]>) -> impl Serialize {
    #[derive(Serialize)]
    struct Line<'a> {
        #[serde(flatten)]
        described: Described<'a>,
        core: bool,
    }
    let line = |(position, values): &'a Row| Line {
        described: Described::new(scheme, position, Some(*values)),
        core: values.in_core(),
    };
    Field("rows", rows.map(|rows| Each(rows.iter().map(line))))
}

pub fn moves<'a>(scheme: &'a Scheme, moves: Option<&'a [Move]>) -> impl Serialize {
    #[derive(Serialize)]
    struct Line<'a> {
        position: Of<'a, Position>,
        rules: &'a [String],
        grundy: u32,
        misere_grundy: u32,
    }
    let line = |one: &'a Move| Line {
        position: Of(scheme, &one.position),
        rules: &one.rules,
        grundy: one.values.grundy,
        misere_grundy: one.values.misere_grundy,
    };
    Field("moves", moves.map(|moves| Each(moves.iter().map(line))))
}

pub fn value<'a>(scheme: &'a Scheme, value: Option<&'a Value>) -> impl Serialize {
    Field("value", value.map(|value| Of(scheme, value)))
}
