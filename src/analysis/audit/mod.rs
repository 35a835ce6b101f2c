//! The check behind `--audit`: do the values that the solver reports satisfy their definitions?
//!
//! For each chosen position, the literal evaluator lists the options straight from the rule. The position's Grundy
//! values, outcomes or canonical form are then recomputed from those reported for its options, and must equal those
//! reported for the position itself. Positions with too many candidate moves are skipped, with a diagnostic.

mod listing;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::position_of_size;
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::{Code, Diagnostic, Result, Severity};
use crate::base::mex::mex;
use crate::base::words::{counted, grouped};
use crate::eval::{Position, Rule, Scheme};
use crate::solve::{Play, Sequence, Standing, Survey, ValueSequence, Winner};
use crate::values::{Calculator, Canonical, Player};
use listing::{Estimator, Lister};

/// A position with more candidates for B than this would take the literal evaluator minutes.
const MAX_CANDIDATES: u128 = 1 << 26;

/// Which positions an audit checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Audit {
    /// This many positions, spread over the whole range of sizes, and also the start.
    Sample(u64),
    /// Every position. In a finite game this proves the values, by induction.
    All,
}

/// The result of an audit: how many positions it checked, and whether all of them were right.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Audited {
    pub checked: u64,
    pub agrees: bool,
}

/// The values that the solver reports for one position. Those that it did not compute are `None`.
#[derive(Default)]
struct Reported {
    grundy: Option<u32>,
    misere_grundy: Option<u32>,
    value: Option<Canonical>,
    /// Used only to check the outcomes.
    standing: Option<Standing>,
}

struct Auditor<'a> {
    scheme: &'a Scheme,
    /// The solver's values for a position, or `None` if it has none for that position.
    found: &'a (dyn Fn(&Position) -> Result<Option<Reported>> + Sync),
    budget: &'a Budget,
}

impl Audited {
    /// The combined result of two audits.
    pub fn and(self, other: Audited) -> Audited {
        Audited { checked: self.checked + other.checked, agrees: self.agrees && other.agrees }
    }
}

impl Audit {
    /// Audits the values in a survey. A wrong value and any skipped positions are reported in `diagnostics`.
    pub fn survey(
        self,
        scheme: &Scheme,
        survey: &Survey,
        budget: &Budget,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Audited> {
        let positions = match self {
            Audit::All => survey.rows(budget)?.into_iter().map(|row| row.0).collect(),
            Audit::Sample(count) => sample(survey, count, budget)?,
        };
        let found = |position: &Position| {
            Ok(survey.find(position).map(|standing| Reported {
                grundy: standing.values().map(|values| values.grundy),
                misere_grundy: standing.values().map(|values| values.misere_grundy),
                value: standing.canonical().cloned(),
                standing: Some(standing),
            }))
        };
        Auditor { scheme, found: &found, budget }.run(positions, 0, self, diagnostics)
    }

    /// Audits the Grundy values in a complete nim-sequence, or the canonical forms in `values` if the game is partizan.
    /// A wrong value and any skipped positions are reported in `diagnostics`.
    pub fn sequence(
        self,
        scheme: &Scheme,
        sequence: &Sequence,
        values: Option<&ValueSequence>,
        budget: &Budget,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Audited> {
        let found = |position: &Position| {
            if position.sizes().iter().any(|&size| size > sequence.last) {
                return Ok(None);
            }
            let Some(values) = values else {
                let grundy = sequence.grundy_of(position);
                return Ok(grundy.map(|grundy| Reported { grundy: Some(grundy), ..Reported::default() }));
            };
            let parts = position.sizes().iter().map(|size| values.values[size.to_usize()].as_ref());
            let Some(parts) = parts.collect::<Option<Vec<_>>>() else { return Ok(None) };
            let sum = parts.into_iter().try_fold(Canonical::number(0), |sum, part| sum.plus(part, budget))?;
            Ok(Some(Reported { value: Some(sum), ..Reported::default() }))
        };
        let is_within_reach = |size: &i64| {
            Estimator::default().candidates(scheme, &position_of_size(scheme, *size), budget) <= MAX_CANDIDATES
        };
        let smaller = std::iter::successors(Some(sequence.last), |size| Some(size / 4 * 3).filter(|_| *size > 0));
        let last = smaller.filter(|&size| size < 1 << 40).find(is_within_reach).unwrap_or(0);
        let count = if let Audit::Sample(count) = self { count.min(last.unsigned_abs()) } else { last.unsigned_abs() };
        let mut positions = Vec::new();
        let mut rule = Rule::new(scheme, budget);
        for step in 0..=u128::from(count) {
            let size = last.unsigned_abs() as u128 * (u128::from(count) - step) / u128::from(count.max(1));
            let position = position_of_size(scheme, size.narrow());
            budget.grow(&mut positions, 1)?;
            positions.extend(rule.is_position(&position)?.then_some(position));
        }
        let skipped = (sequence.last - last).unsigned_abs();
        Auditor { scheme, found: &found, budget }.run(positions, skipped, self, diagnostics)
    }
}

impl Auditor<'_> {
    /// Checks `positions`, and reports the smallest at which a value is wrong. `skipped` counts the positions that the
    /// caller has already left out as too large.
    fn run(
        &self,
        mut positions: Vec<Position>,
        skipped: u64,
        audit: Audit,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Audited> {
        let wanted = positions.len();
        let mut estimator = Estimator::default();
        positions.retain(|position| estimator.candidates(self.scheme, position, self.budget) <= MAX_CANDIDATES);
        let skipped = skipped + (wanted - positions.len()) as u64;
        let state = || (Lister::new(&estimator), Vec::new());
        let states = self.budget.team().in_chunks(positions.len(), 1, state, |(lister, flaws), chunk| {
            let position = &positions[chunk.start];
            flaws.extend(self.flaw(position, lister)?.map(|flaw| (position, flaw)));
            self.budget.advance(1)
        });
        let help = "the values were found, and it is the audit that takes long; leave out `--audit`, or give it a smaller board";
        let states = states.map_err(|limit| if limit.is_stop() { limit.help(help) } else { limit })?;
        let flaw = states.into_iter().flat_map(|state| state.1).min_by_key(|(position, _)| position.size_key());
        if let Some((position, flaw)) = &flaw {
            let message = format!("the audit fails at {}: {flaw}", self.scheme.brief_position(position));
            let help = "this is a fault of cgl's, so trust none of these values; please report it, and use `--engine literal` meanwhile";
            diagnostics.push(Diagnostic::error(Code::AuditFailed, message).help(help));
        }
        if skipped > 0 {
            let severity = if audit == Audit::All { Severity::Limit } else { Severity::Warning };
            let message = format!("the audit leaves out {}", counted(skipped, "large position"));
            let help = format!(
                "the literal evaluator would have to try more than {} steps from each",
                grouped(MAX_CANDIDATES)
            );
            diagnostics.push(Diagnostic::new(severity, Code::AuditTooLarge, message).help(help));
        }
        Ok(Audited { checked: positions.len() as u64, agrees: flaw.is_none() })
    }

    /// A sentence that says how a position's reported values contradict those of its options, or `None` if they agree.
    fn flaw(&self, position: &Position, lister: &mut Lister) -> Result<Option<String>> {
        let own = (self.found)(position)?.expect("only what was found is audited");
        let mut of_players = Vec::new();
        for &player in self.scheme.players() {
            let mut options = Vec::new();
            for option in lister.options(self.scheme.of(player), position, self.budget)? {
                match (self.found)(&option)? {
                    Some(found) => options.push(found),
                    None => return Ok(Some(format!("its option {} was missed", self.scheme.brief_position(&option)))),
                }
            }
            if let Some(flaw) = own.grundy_flaw(&options).or_else(|| own.outcome_flaw(player, &options)) {
                return Ok(Some(flaw));
            }
            of_players.push(options.iter().filter_map(|option| Some(option.value.as_ref()?.id())).collect::<Vec<_>>());
        }
        let (Some(value), [left, right]) = (&own.value, &mut of_players[..]) else { return Ok(None) };
        let mut calculator = Calculator::default();
        let mut algebra = calculator.within(self.budget);
        let expected = algebra.simplify(left, right)?;
        let expected = algebra.value(expected);
        Ok((value.id() != expected.id()).then(|| differs("value", value.shortened(60), expected.shortened(60))))
    }
}

impl Reported {
    /// A sentence that says which Grundy value breaks the mex rule, or `None` if neither does.
    fn grundy_flaw(&self, options: &[Reported]) -> Option<String> {
        let normal = mex(options.iter().filter_map(|option| option.grundy));
        let misere = if options.is_empty() { 1 } else { mex(options.iter().filter_map(|option| option.misere_grundy)) };
        [("Grundy value", self.grundy, normal), ("misère Grundy value", self.misere_grundy, misere)]
            .into_iter()
            .find_map(|(name, own, expected)| {
                own.filter(|&own| own != expected).map(|own| differs(name, own, expected))
            })
    }

    /// A sentence that says which outcome, with `player` to move, does not follow from the options, or `None` if both
    /// do.
    fn outcome_flaw(&self, player: Option<Player>, options: &[Reported]) -> Option<String> {
        let standing = self.standing.as_ref()?;
        [Play::Normal, Play::Misere].into_iter().find_map(|play| {
            let standings = options.iter().filter_map(|option| option.standing.as_ref());
            let after: Vec<Winner> =
                standings.map(|own| own.winner_if_first(play, player.map(Player::opponent))).collect();
            let expected = if after.contains(&Winner::Previous) || after.is_empty() && play == Play::Misere {
                Winner::Next
            } else if after.contains(&Winner::Nobody) {
                Winner::Nobody
            } else {
                Winner::Previous
            };
            let own = standing.winner_if_first(play, player);
            (own != expected).then(|| differs("outcome", own.letter(), expected.letter()))
        })
    }
}

fn differs(name: &str, own: impl std::fmt::Display, expected: impl std::fmt::Display) -> String {
    format!("its {name} was given as {own}, but its options make that {expected}")
}

/// A stratified sample of up to `count` positions, and the start.
///
/// The sizes are cut into `count` equal ranges, and each range gives its position with the least hash. Other positions
/// make up for the empty ranges. Choosing by hash keeps the sample independent of the order of the scan.
fn sample(survey: &Survey, count: u64, budget: &Budget) -> Result<Vec<Position>> {
    let mut largest = 0;
    survey.scan(budget, &mut |position, _| {
        largest = position.stone_count().max(largest);
        budget.check().map(|()| true)
    })?;
    let mut by_range = BTreeMap::<u128, (u64, Position)>::new();
    let mut spare = BTreeSet::<(u64, Position)>::new();
    survey.scan(budget, &mut |position, _| {
        let rank = FixedState::default().hash_one(position);
        let range = position.stone_count().saturating_mul(count.into()) / (largest + 1);
        if by_range.get(&range).is_none_or(|best| rank < best.0) {
            by_range.insert(range, (rank, position.clone()));
        }
        if spare.len() < count.to_usize() || spare.last().is_some_and(|last| rank < last.0) {
            spare.insert((rank, position.clone()));
            (spare.len() > count.to_usize()).then(|| spare.pop_last());
        }
        budget.check().map(|()| true)
    })?;
    let chosen: indexmap::IndexSet<Position> =
        by_range.into_values().chain(spare).map(|(_, position)| position).collect();
    let mut chosen: BTreeSet<Position> = chosen.into_iter().take(count.to_usize()).collect();
    chosen.insert(survey.start.clone());
    Ok(chosen.into_iter().collect())
}
