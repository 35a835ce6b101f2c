//! The questions that users ask of a solved game. Nothing here knows how moves were found.

mod claims;
mod condition;
mod doubts;
mod oracle;
mod scan;
mod table;
mod witness;

use std::sync::Arc;

use crate::budget::Budget;
use crate::check::tree::Body;
use crate::diagnostic::{Diagnostic, Result};
use crate::graph::{Counts, Engine, Game, Property, Scope, Values};
use crate::scheme::{Evaluator, Meter, Position, Rule, Scheme, Value};
use oracle::Answers;

pub use claims::ClaimResult;
pub use table::{Row, table};
pub use witness::Witness;

/// What `analyze` reports. After a limit, the later parts may be missing.
#[derive(Debug, PartialEq)]
pub struct Analysis {
    pub start: Position,
    pub scope: Scope,
    pub findings: Option<Findings>,
    pub claims: Vec<ClaimResult>,
}

#[derive(Debug, PartialEq)]
pub struct Findings {
    pub start: Values,
    /// For normal play and for misère play, ascending.
    pub winning_moves: [Vec<Position>; 2],
    pub counts: Counts,
    pub flat: bool,
    pub projective: bool,
    pub witness: Option<Witness>,
}

/// One option of the start.
#[derive(Debug, PartialEq)]
pub struct Move {
    pub position: Position,
    pub rules: Vec<String>,
    pub values: Values,
}

impl Analysis {
    /// Nothing is known yet.
    pub fn unknown(scheme: &Scheme, start: &Position, scope: Scope, with_claims: bool) -> Analysis {
        let claims = scheme.module.claims.iter().filter(|_| with_claims).map(ClaimResult::unchecked).collect();
        Analysis { start: start.clone(), scope, findings: None, claims }
    }

    /// Fills in as much as the budget allows. Failed claims and warnings go to `diagnostics`.
    pub fn complete(&mut self, game: &Game, budget: &Budget, diagnostics: &mut Vec<Diagnostic>) -> Result<()> {
        let survey = game.survey(&self.start, self.scope, budget)?;
        let mut space = game.space.clone();
        let options = space.options(&self.start, budget)?;
        let winning = |value: fn(Values) -> u32| {
            options.iter().filter(|option| value(survey.values(option)) == 0).cloned().collect()
        };
        self.findings = Some(Findings {
            start: survey.values(&self.start),
            winning_moves: [winning(|values| values.grundy), winning(|values| values.misere_grundy)],
            counts: survey.census.counts,
            flat: survey.census.is(Property::Flat),
            projective: survey.census.is(Property::Projective),
            witness: Witness::find(&survey, &mut space, budget)?,
        });
        doubts::idle_moves(game, &survey, budget, diagnostics)?;
        doubts::unmatched_heaps(&game.scheme, &self.start, budget, diagnostics);
        claims::check(game, &survey, &mut self.claims, budget, diagnostics)
    }
}

/// The values of `start`, and its options in ascending order.
pub fn moves(game: &Game, start: &Position, budget: &Budget) -> Result<(Values, Vec<Move>)> {
    let survey = game.survey(start, Scope::Reachable, budget)?;
    let mut rule = Rule::new(&game.scheme, budget);
    let describe = |position: Position| {
        Ok(Move { rules: rule.clauses_allowing(start, &position)?, values: survey.values(&position), position })
    };
    Ok((
        survey.values(start),
        game.space.clone().options(start, budget)?.into_iter().map(describe).collect::<Result<_>>()?,
    ))
}

/// The value of a claim's body at `position`. It explores only what the expression asks about.
pub fn evaluate(
    scheme: &Arc<Scheme>,
    engine: Engine,
    body: &Body,
    position: &Position,
    budget: &Budget,
) -> Result<Value> {
    let mut answers = Answers::on_demand(scheme, engine, budget);
    Evaluator::with_oracle(scheme, Meter::unlimited(budget), &mut answers).call(body, &[scheme.value_of(position)])
}
