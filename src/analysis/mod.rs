//! Answers the questions that users ask about a game: its winning moves, whether it is flat, whether its claims hold,
//! its tables, reductions and misère quotient, and how it compares with another game.
//!
//! The layer `solve` supplies the values, as a [`Survey`] of a scope or as a stored game graph. Most commands have a
//! struct here, such as [`Analysis`], with a method `complete` that fills in its fields one by one. So if a limit stops
//! the work, what has been found can still be reported. The results do not depend on the number of threads, and turning
//! them into text is left to the layer `render`.

mod audit;
pub mod chart;
mod claims;
mod compare;
mod condition;
mod digest;
mod doubts;
mod explain;
mod family;
mod figure;
mod genus;
pub mod guess;
mod isomorphism;
mod map;
mod measure_refusals;
mod odd_sum;
mod oracle;
mod overview;
mod quotient;
mod reduce;
mod refusals;
mod report_content;
mod scan;
mod size_limit;
mod strategy;
mod table;
mod unmatched;
mod witness;

use std::sync::Arc;

use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::words::grouped;
use crate::check::tree::Body;
use crate::eval::{Evaluator, Meter, MoveName, Position, Scheme, Value};
use crate::solve::{Counts, Engine, Game, GoodMoves, Play, Property, Scope, Standing, Summands, Survey};
use crate::values::{Canonical, MAX_TEXT, Player};
use oracle::Answers;

pub use audit::{Audit, Audited};
pub use chart::{HeatMap, ScatterPlot, View};
pub use claims::ClaimResult;
pub use compare::{Comparison, Relation, RuleComparison, Step};
pub use digest::{Digest, StoredDigest, Tally};
pub use doubts::read_rule;
pub use explain::{Explanation, Reason, Ruling};
pub use family::{Event, Family, FamilyRow, Shard};
pub use figure::{Figure, Stage};
#[cfg(test)]
pub use genus::Genus;
pub use guess::{About, Guess, guesses};
pub use map::{Flaw, FlawKind, MapVerdict, Mismatch};
pub use measure_refusals::MeasureRefusals;
pub use odd_sum::OddSum;
pub use oracle::Hint;
pub use overview::Overview;
pub use quotient::{MisereQuotient, PresentedQuotient};
pub use reduce::{Merged, Reduction};
pub use refusals::warn_from_start;
pub use report_content::ReportContent;
pub use size_limit::SizeLimit;
pub use strategy::{Strategy, Structure};
pub use table::{Table, TableRow};
pub use witness::Witness;

/// What `analyze` reports. After a limit, the later parts may be missing.
#[derive(Debug, PartialEq)]
pub struct Analysis {
    pub start: Position,
    pub scope: Scope,
    /// What the summands show, if the game is a sum and they were solved first.
    pub by_summands: Option<BySummands>,
    pub findings: Option<Findings>,
    pub claims: Vec<ClaimResult>,
    /// The steps that the `measure` rejects. Only `check` counts them.
    pub measure_refusals: Option<MeasureRefusals>,
}

/// What the summands of a sum tell of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BySummands {
    pub grundy: u32,
    /// The index of the first summand that is not flat, or `None` if all are. In the first case the sum itself has to
    /// be explored.
    pub not_flat: Option<usize>,
}

/// The results of solving the whole scope.
#[derive(Debug, PartialEq)]
pub struct Findings {
    pub start: Standing,
    /// For each of the game's [players](Scheme::players), the good moves from the start in normal and in misère play.
    pub good_moves: Vec<[GoodMoves; 2]>,
    pub counts: Counts,
    /// Whether the scope is flat and whether it is projective, or `None` if it has a cycle or two players.
    pub verdicts: Option<(bool, bool)>,
    pub witness: Option<Witness>,
}

/// One option of the start.
pub struct Move {
    pub position: Position,
    pub rules: Vec<String>,
    /// The move's name, or `None` if finding it would take too long.
    pub name: Option<MoveName>,
    pub values: Standing,
    /// In a partizan game, the players who may make the move.
    pub players: Vec<Player>,
}

impl BySummands {
    /// `Some(false)` if a summand shows that the sum is neither flat nor projective, and otherwise `None`.
    pub fn verdict(self) -> Option<bool> {
        self.not_flat.map(|_| false)
    }
}

impl Analysis {
    /// An analysis with no results yet.
    pub fn unknown(scheme: &Scheme, start: &Position, scope: Scope, with_claims: bool) -> Analysis {
        let claims = ClaimResult::unchecked(scheme, with_claims);
        Analysis { start: start.clone(), scope, by_summands: None, findings: None, claims, measure_refusals: None }
    }

    /// Fills in as much as the budget allows. Failed claims and warnings go to `diagnostics`.
    pub fn complete(&mut self, game: &Game, budget: &Budget, diagnostics: &mut Vec<Diagnostic>) -> Result<Survey> {
        let survey = survey(game, &self.start, self.scope, &mut self.by_summands, budget)?;
        let mut space = game.space.clone();
        let mut good_moves = Vec::new();
        for &player in game.scheme.players() {
            let mut of = |play| survey.good_moves(&mut space, play, player, budget);
            good_moves.push([of(Play::Normal)?, of(Play::Misere)?]);
        }
        self.findings = Some(Findings {
            start: survey.standing(&self.start),
            good_moves,
            counts: survey.census.counts.clone(),
            verdicts: verdicts(&survey),
            witness: Witness::find(&survey, &mut space, budget)?,
        });
        diagnostics.extend(too_long(survey.standing(&self.start).canonical()));
        review(game, &survey, &mut self.claims, budget, diagnostics).map(|()| survey)
    }
}

/// Solves the scope. On a sum it first sets `known` from the summands, so that this survives a limit in the rest.
fn survey(
    game: &Game,
    start: &Position,
    scope: Scope,
    known: &mut Option<BySummands>,
    budget: &Budget,
) -> Result<Survey> {
    if game.scheme.is_partizan() {
        return game.survey_any(start, scope, budget);
    }
    let finite = Summands::survey(game, start, scope, budget).and_then(|summands| {
        *known = summands.as_ref().map(|it| BySummands { grundy: it.grundy(), not_flat: it.not_flat() });
        game.survey_from(summands, start, scope, budget)
    });
    finite.or_else(|error| game.survey_after(error, start, scope, budget))
}

/// Whether the scope is flat and whether it is projective, or `None` if it has a cycle or two players.
fn verdicts(survey: &Survey) -> Option<(bool, bool)> {
    survey.solved.has_values().then(|| (survey.census.is(Property::Flat), survey.census.is(Property::Projective)))
}

/// Warns of clauses that never fire and of moves that the board discards, and checks the claims.
fn review(
    game: &Game,
    survey: &Survey,
    claims: &mut [ClaimResult],
    budget: &Budget,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<()> {
    doubts::idle_moves(game, survey, budget, diagnostics)?;
    refusals::warn_from_survey(game, survey, budget, diagnostics)?;
    claims::check(game, survey, claims, budget, diagnostics)
}

/// The values of `start`, and its options in ascending order.
pub fn moves(game: &Game, start: &Position, budget: &Budget) -> Result<(Standing, Vec<Move>)> {
    let scheme = &game.scheme;
    let survey = game.survey_any(start, Scope::Reachable, budget)?;
    let mut has_given_up = false;
    let describe = |position: Position| {
        let name = if has_given_up { None } else { scheme.move_name_such_that(start, &position, &|_| true, budget)? };
        has_given_up = name.is_none();
        Ok(Move {
            rules: scheme.clauses_allowing(start, &position, budget)?,
            name,
            values: survey.standing(&position),
            players: scheme.players_allowed(start, &position, budget)?,
            position,
        })
    };
    let moves = game.space.clone().options(start, budget)?.into_iter().map(describe).collect::<Result<_>>()?;
    Ok((survey.standing(start), moves))
}

/// The value of a claim's body at `position`. It explores only what the expression asks about.
pub fn evaluate(
    scheme: &Arc<Scheme>,
    engine: Engine,
    body: &Body,
    position: &Position,
    budget: &Budget,
) -> Result<Value> {
    evaluator(scheme, engine, &|_, _| None, &[], budget)(body, position)
}

/// A function that gives the value of a claim's body at a position. It explores only what `hint` does not know.
/// `variables` are the body's further arguments.
pub fn evaluator<'a>(
    scheme: &'a Arc<Scheme>,
    engine: Engine,
    hint: Hint<'a>,
    variables: &'a [Value],
    budget: &'a Budget,
) -> impl FnMut(&Body, &Position) -> Result<Value> {
    let mut answers = Answers::on_demand(scheme, engine, budget);
    answers.hint = Some(hint);
    move |body, position| {
        let arguments = [&[scheme.value_of(position)], variables].concat();
        Evaluator::with_oracle(scheme, Meter::unlimited(budget), &mut answers).call(body, &arguments)
    }
}

/// The position that has a single heap or pile, of this size.
fn position_of_size(scheme: &Scheme, size: i64) -> Position {
    scheme.heaps().map_or(Position::Sizes(vec![size]), |board| board.position(vec![size]))
}

/// The warning that a value is too long to write in full, or `None` if all of these fit.
pub fn too_long<'v>(values: impl IntoIterator<Item = &'v Canonical>) -> Option<Diagnostic> {
    values.into_iter().any(Canonical::is_too_long).then(|| {
        let message = format!("a value has more than {} characters, so it cannot be written whole", grouped(MAX_TEXT));
        Diagnostic::warning(Code::ValueTooLong, message)
            .help("JSON has `null` in its place, and CSV an empty cell; its stops, mean and temperature are exact")
    })
}
