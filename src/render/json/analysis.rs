//! The JSON of `analyze`, `check`, `table`, `moves` and `eval`.

use serde::Serialize;

use super::envelope::{Provenance, scope_name};
use super::partizan::Fields;
use super::{Each, Envelope, Exact, Field, Named, Of, Params};
use crate::analysis::{Analysis, BySummands, ClaimResult, Move, Table, TableRow};
use crate::eval::{Position, Scheme, Value};
use crate::solve::{Counts, Play, Property, Standing, Values, Winner};
use crate::values::Player;

/// A position with its values and outcomes.
#[derive(Serialize)]
pub(super) struct Described<'a> {
    position: Of<'a, Position>,
    grundy: Option<u32>,
    misere_grundy: Option<u32>,
    normal: Option<&'static str>,
    misere: Option<&'static str>,
    singular: Option<bool>,
    exits: Option<Vec<u32>>,
    #[serde(flatten)]
    partizan: Option<Fields>,
}

impl<'a> Described<'a> {
    pub(super) fn new(scheme: &'a Scheme, position: &'a Position, standing: Option<&Standing>) -> Self {
        let grundy = standing.and_then(Standing::grundy);
        let if_first = |player| standing.map(|it| it.winner_if_first(Play::Normal, Some(player)));
        let values = standing.and_then(Standing::values);
        let [normal, misere] = [Play::Normal, Play::Misere].map(|play| standing.map(|it| it.winner(play).letter()));
        Described {
            position: Of(scheme, position),
            grundy: grundy.as_ref().and_then(|grundy| grundy.finite()),
            misere_grundy: values.map(|values| values.misere_grundy),
            normal,
            misere,
            singular: values.map(Values::is_singular),
            exits: grundy.and_then(|grundy| grundy.exits().map(<[u32]>::to_vec)),
            partizan: scheme
                .is_partizan()
                .then(|| Fields::new(Player::BOTH.map(if_first), standing.and_then(Standing::canonical))),
        }
    }

    /// Fills in the Grundy value and the normal outcome from the summands, if the position's values are not known.
    pub(super) fn or(self, known: Option<BySummands>) -> Self {
        match known.filter(|_| self.normal.is_none()) {
            Some(BySummands { grundy, .. }) => {
                Described { grundy: Some(grundy), normal: Some(Winner::of(grundy).letter()), ..self }
            }
            None => self,
        }
    }
}

#[derive(Serialize)]
pub(super) struct ExactCounts<'a> {
    positions: Exact<'a>,
    moves: Exact<'a>,
    terminal: Exact<'a>,
    normal_p: Exact<'a>,
    misere_p: Exact<'a>,
    singular: Option<Exact<'a>>,
    normal_d: Exact<'a>,
    misere_d: Exact<'a>,
    normal_l: Exact<'a>,
    normal_r: Exact<'a>,
}

impl<'a> ExactCounts<'a> {
    /// `singular` is given only if `start` shows that the game is finite and impartial.
    pub(super) fn new(counts: &'a Counts, start: &Standing) -> Self {
        ExactCounts {
            positions: Exact(&counts.positions),
            moves: Exact(&counts.moves),
            terminal: Exact(&counts.terminal),
            normal_p: Exact(&counts.normal_p),
            misere_p: Exact(&counts.misere_p),
            singular: start.values().map(|_| Exact(&counts.singular)),
            normal_d: Exact(&counts.normal_d),
            misere_d: Exact(&counts.misere_d),
            normal_l: Exact(&counts.normal_l),
            normal_r: Exact(&counts.normal_r),
        }
    }
}

pub(super) fn claims<'a>(scheme: &'a Scheme, claims: &'a [ClaimResult]) -> impl Serialize {
    #[derive(Serialize)]
    struct Claim<'a> {
        name: &'a str,
        holds: Option<bool>,
        checked: Option<Exact<'a>>,
        counterexample: Option<Of<'a, Position>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        held_at: Option<u64>,
    }
    Each(claims.iter().map(|claim| {
        let (holds, checked) = claim.verdict.as_ref().map(|verdict| (verdict.holds, Exact(&verdict.checked))).unzip();
        let counterexample = claim.verdict.as_ref().and_then(|verdict| verdict.counterexample.as_ref());
        let counterexample = counterexample.map(|position| Of(scheme, position));
        Claim { name: &claim.name, holds, checked, counterexample, held_at: claim.held_at }
    }))
}

pub fn analysis<'a>(scheme: &'a Scheme, analysis: &'a Analysis) -> impl Serialize {
    #[derive(Serialize)]
    struct Report<'a, C> {
        game: &'a str,
        params: Params<'a>,
        scope: &'static str,
        start: Described<'a>,
        #[serde(flatten)]
        moves: Good<'a>,
        #[serde(skip_serializing_if = "Option::is_none")]
        left: Option<Good<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        right: Option<Good<'a>>,
        counts: Option<ExactCounts<'a>>,
        flat: Option<bool>,
        projective: Option<bool>,
        witness: Option<Witness<'a>>,
        claims: C,
    }
    #[derive(Serialize)]
    struct Good<'a> {
        winning_moves: Option<EachPlay<Vec<Of<'a, Position>>>>,
        advice: Option<EachPlay<Option<Advice<'a>>>>,
    }
    #[derive(Serialize)]
    struct EachPlay<T> {
        normal: T,
        misere: T,
    }
    #[derive(Serialize)]
    struct Advice<'a> {
        position: Of<'a, Position>,
        name: Option<Named>,
    }
    #[derive(Serialize)]
    struct Witness<'a> {
        breaks: &'static str,
        condition: u8,
        position: Of<'a, Position>,
        option: Of<'a, Position>,
        sum: Option<OddSum<'a>>,
    }
    #[derive(Serialize)]
    struct OddSum<'a> {
        parts: [Of<'a, Position>; 2],
        star: bool,
        singular: bool,
    }
    let findings = analysis.findings.as_ref();
    let start =
        Described::new(scheme, &analysis.start, findings.map(|findings| &findings.start)).or(analysis.by_summands);
    let (flat, projective) = findings.and_then(|findings| findings.verdicts).unzip();
    let known_not_flat = analysis.by_summands.and_then(BySummands::verdict);
    let good = |player: Option<Player>| {
        let at = scheme.players().iter().position(|&own| own == player);
        let found = findings.zip(at).map(|(findings, at)| &findings.good_moves[at]);
        let advice = |to: &'a Position| Advice {
            position: Of(scheme, to),
            name: Named::of(scheme.of(player), &analysis.start, Some(to)),
        };
        Good {
            winning_moves: found.map(|found| {
                let [normal, misere] =
                    found.each_ref().map(|own| own.winning.iter().map(|to| Of(scheme, to)).collect());
                EachPlay { normal, misere }
            }),
            advice: found.map(|found| {
                let [normal, misere] = found.each_ref().map(|own| own.best.as_ref().map(advice));
                EachPlay { normal, misere }
            }),
        }
    };
    let [left, right] = Player::BOTH.map(|player| scheme.is_partizan().then(|| good(Some(player))));
    Report {
        game: &scheme.module.name,
        params: Params::of(scheme),
        scope: scope_name(analysis.scope),
        start,
        moves: good(None),
        left,
        right,
        counts: findings.map(|findings| ExactCounts::new(&findings.counts, &findings.start)),
        flat: flat.or(known_not_flat),
        projective: projective.or(known_not_flat),
        witness: findings.and_then(|findings| findings.witness.as_ref()).map(|witness| Witness {
            breaks: if witness.breaks == Property::Flat { "flat" } else { "projective" },
            condition: witness.condition,
            position: Of(scheme, &witness.position.0),
            option: Of(scheme, &witness.option.0),
            sum: witness.sum.as_ref().map(|sum| OddSum {
                parts: sum.parts.each_ref().map(|part| Of(scheme, &part.0)),
                star: sum.with_star,
                singular: sum.singular,
            }),
        }),
        claims: claims(scheme, &analysis.claims),
    }
}

/// The JSON of `check`. Each item of `files` is a file's name, its game and analysis if it loaded, and its envelope.
pub fn check<'a>(
    files: impl Iterator<Item = (&'a str, Option<(&'a Scheme, &'a Analysis)>, Envelope<'a>)> + Clone,
) -> impl Serialize {
    #[derive(Serialize)]
    struct File<'a, C> {
        file: &'a str,
        claims: Option<C>,
        refused_by_measure: Option<Refused<'a>>,
        provenance: Provenance<'a>,
    }
    #[derive(Serialize)]
    struct Refused<'a> {
        count: u64,
        smallest: Option<[Of<'a, Position>; 2]>,
    }
    let files = files.map(|(file, loaded, envelope)| File {
        file,
        claims: loaded.map(|(scheme, analysis)| claims(scheme, &analysis.claims)),
        refused_by_measure: loaded.and_then(|(scheme, analysis)| {
            let refused = analysis.measure_refusals.as_ref()?;
            let smallest = refused.smallest.as_ref().map(|step| step.each_ref().map(|position| Of(scheme, position)));
            Some(Refused { count: refused.count, smallest })
        }),
        provenance: envelope.provenance(),
    });
    Field("files", Each(files))
}

pub fn table<'a>(scheme: &'a Scheme, table: &'a Table) -> impl Serialize {
    #[derive(Serialize)]
    struct Line<'a> {
        #[serde(flatten)]
        described: Described<'a>,
        core: Option<bool>,
        genus: Option<&'a [u32]>,
        #[serde(skip_serializing_if = "Params::is_empty")]
        columns: Params<'a>,
    }
    let line = |(at, (position, values)): (usize, &'a TableRow)| Line {
        described: Described::new(scheme, position, Some(values)),
        core: values.values().map(Values::in_core),
        genus: table.genera.as_ref().map(|genera| &genera[at][..]),
        columns: Params(scheme, table.columns.iter().map(|(name, values)| (name.as_str(), &values[at])).collect()),
    };
    Field("rows", table.rows.as_ref().map(|rows| Each(rows.iter().enumerate().map(line))))
}

pub fn moves<'a>(scheme: &'a Scheme, start: &'a Position, moves: Option<&'a [Move]>) -> impl Serialize {
    #[derive(Serialize)]
    struct Line<'a> {
        #[serde(flatten)]
        described: Described<'a>,
        rules: &'a [String],
        #[serde(skip_serializing_if = "Vec::is_empty")]
        players: Vec<&'static str>,
        name: Option<Named>,
    }
    let line = |one: &'a Move| Line {
        described: Described::new(scheme, &one.position, Some(&one.values)),
        rules: &one.rules,
        players: one.players.iter().map(|player| player.word()).collect(),
        name: one.name.as_ref().map(|name| Named::new(scheme, [start, &one.position], name)),
    };
    Field("moves", moves.map(|moves| Each(moves.iter().map(line))))
}

pub fn value<'a>(scheme: &'a Scheme, value: Option<&'a Value>) -> impl Serialize {
    Field("value", value.map(|value| Of(scheme, value)))
}
