//! The JSON that only partizan games have.

use serde::Serialize;
use serde_json::value::RawValue;

use super::{Each, Named, Of};
use crate::eval::{Position, Scheme};
use crate::render::partizan::first_word;
use crate::solve::{PartizanSolution, ValueSequence, Winner};
use crate::values::{Canonical, Player};

/// The fields that a position of a partizan game has besides the usual ones.
#[derive(Serialize)]
pub(super) struct Fields {
    left_first: Option<&'static str>,
    right_first: Option<&'static str>,
    value: Option<String>,
    temperature: Option<String>,
    mean: Option<String>,
    left_stop: Option<String>,
    right_stop: Option<String>,
    birthday: Option<Box<RawValue>>,
}

impl Fields {
    /// `winners` holds the winner if Left starts, and the winner if Right starts.
    pub(super) fn new(winners: [Option<Winner>; 2], value: Option<&Canonical>) -> Fields {
        let [left_first, right_first] = winners.map(|winner| winner.map(first_word));
        let [left_stop, right_stop] = [0, 1].map(|player| value.map(|value| value.stops()[player].to_string()));
        Fields {
            left_first,
            right_first,
            value: value.and_then(Canonical::text),
            temperature: value.map(|value| value.temperature().to_string()),
            mean: value.map(|value| value.mean().to_string()),
            left_stop,
            right_stop,
            birthday: value.map(|value| RawValue::from_string(value.birthday().to_string()).expect("digits are JSON")),
        }
    }
}

pub fn partizan_solution<'a>(
    scheme: &'a Scheme,
    start: &Position,
    solution: &'a PartizanSolution,
) -> impl Serialize + use<'a> {
    #[derive(Serialize)]
    struct Report<'a> {
        grundy: (),
        outcome: Option<&'static str>,
        #[serde(flatten)]
        fields: Fields,
        left_move: Option<Of<'a, Position>>,
        left_move_name: Option<Named>,
        right_move: Option<Of<'a, Position>>,
        right_move_name: Option<Named>,
    }
    let best = |player: Player| solution.openings[player as usize].as_ref()?.best_move.as_ref();
    let [left_move, right_move] = Player::BOTH.map(|player| best(player).map(|to| Of(scheme, to)));
    let [left_move_name, right_move_name] =
        Player::BOTH.map(|player| Named::of(scheme.of(Some(player)), start, best(player)));
    let winners = solution.openings.each_ref().map(|opening| opening.as_ref().map(|opening| opening.winner));
    Report {
        grundy: (),
        outcome: solution.winner().map(Winner::letter),
        fields: Fields::new(winners, solution.value.as_ref()),
        left_move,
        left_move_name,
        right_move,
        right_move_name,
    }
}

/// The JSON of `sequence` for a partizan game, with the values from the size `from` if that is given. The fields that
/// only impartial games have are `null`.
pub fn value_sequence(sequence: &ValueSequence, from: Option<usize>) -> impl Serialize {
    #[derive(Serialize)]
    struct Report<V> {
        #[serde(skip_serializing_if = "Option::is_none")]
        values: Option<V>,
        period: (),
        preperiod: (),
        max: (),
        max_at: (),
        observed: Option<serde_json::Value>,
    }
    let values =
        from.map(|from| Each(sequence.values.iter().skip(from).map(|value| value.as_ref().and_then(Canonical::text))));
    let observed =
        sequence.observed.map(|it| serde_json::json!({"period": it.length, "preperiod": it.start, "saltus": 0}));
    Report { values, period: (), preperiod: (), max: (), max_at: (), observed }
}
