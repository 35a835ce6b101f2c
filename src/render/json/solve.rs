//! The JSON of `solve` and `sequence`.

use std::io::{self, Write};

use serde::Serialize;

use super::{Envelope, Named, Of};

use crate::eval::{Position, Scheme};
use crate::render::sequence::Entries;
use crate::solve::{Period, Play, Sequence, Solution, Winner};

pub fn solution<'a>(
    scheme: &'a Scheme,
    start: &Position,
    play: Play,
    solution: &'a Solution,
) -> impl Serialize + use<'a> {
    #[derive(Serialize)]
    struct Report<'a> {
        grundy: Option<u32>,
        outcome: Option<&'static str>,
        r#move: Option<Of<'a, Position>>,
        move_name: Option<Named>,
        exits: Option<Vec<u32>>,
    }
    let grundy = solution.grundy(play);
    Report {
        grundy: grundy.as_ref().and_then(|grundy| grundy.finite()),
        exits: grundy.and_then(|grundy| grundy.exits().map(<[u32]>::to_vec)),
        move_name: Named::of(scheme, start, solution.winning_move.as_ref()),
        outcome: solution.winner().map(Winner::letter),
        r#move: solution.winning_move.as_ref().map(|position| Of(scheme, position)),
    }
}

/// Opens the JSON object of `sequence`, and streams its field `values`. [`sequence_end`] closes the object.
pub fn sequence_start(out: &mut dyn Write, entries: Option<Entries>) -> io::Result<()> {
    let Some(entries) = entries else { return write!(out, "{{") };
    write!(out, "{{\"values\":[")?;
    for (at, (_, value)) in entries.enumerate() {
        out.write_all(if at == 0 { b"" } else { b"," })?;
        serde_json::to_writer(&mut *out, &value)?;
    }
    write!(out, "],")
}

pub fn sequence_end(
    out: &mut dyn Write,
    sequence: &Sequence,
    observed: Option<Period>,
    envelope: Envelope,
) -> io::Result<()> {
    envelope.write_rest(out, self::sequence(sequence, observed, None))
}

pub fn sequence(
    sequence: &Sequence,
    observed: Option<Period>,
    values: Option<Vec<Option<u32>>>,
) -> impl Serialize + use<> {
    #[derive(Serialize)]
    struct Report {
        #[serde(skip_serializing_if = "Option::is_none")]
        values: Option<Vec<Option<u32>>>,
        period: Option<usize>,
        preperiod: Option<usize>,
        max: Option<u32>,
        max_at: Option<usize>,
        observed: Option<Observed>,
    }
    #[derive(Serialize)]
    struct Observed {
        period: usize,
        preperiod: usize,
        saltus: i64,
    }
    let (period, preperiod) = sequence.proved.map(|(period, _)| (period.length, period.start)).unzip();
    let (max, max_at) = sequence.max().filter(|_| sequence.is_complete()).unzip();
    Report {
        values,
        period,
        preperiod,
        max,
        max_at,
        observed: observed.map(|seen| Observed { period: seen.length, preperiod: seen.start, saltus: seen.rise }),
    }
}
