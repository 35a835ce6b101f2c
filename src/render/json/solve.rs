//! The JSON of `solve` and `sequence`.

use serde::Serialize;

use super::{Each, Of};
use crate::analysis::Solution;
use crate::graph::{Period, Play, Sequence};
use crate::render::outcome;
use crate::scheme::{Position, Scheme};

pub fn solution<'a>(scheme: &'a Scheme, play: Play, solution: &'a Solution) -> impl Serialize {
    #[derive(Serialize)]
    struct Report<'a> {
        grundy: Option<u32>,
        outcome: Option<&'static str>,
        r#move: Option<Of<'a, Position>>,
    }
    Report {
        grundy: solution.value.filter(|_| play == Play::Normal),
        outcome: solution.value.map(outcome),
        r#move: solution.winning_move.as_ref().map(|position| Of(scheme, position)),
    }
}

pub fn sequence(sequence: &Sequence, observed: Option<Period>, with_values: bool) -> impl Serialize {
    #[derive(Serialize)]
    struct Report<V> {
        #[serde(skip_serializing_if = "Option::is_none")]
        values: Option<V>,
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
        values: with_values.then(|| Each(sequence.known().map(|size| sequence.value(size)))),
        period,
        preperiod,
        max,
        max_at,
        observed: observed.map(|seen| Observed { period: seen.length, preperiod: seen.start, saltus: seen.rise }),
    }
}
