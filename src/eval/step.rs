//! Finds the game whose rule is asked about a step: on a sum, the summand in which it is made.

use super::board::StepKind;
use super::{Position, Rule, Scheme};
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::Result;

/// A step, as the rule that decides on it sees it.
pub struct Step<'a> {
    /// On a sum, the path to the game that changes: the index of a summand, then an index within that summand, and so
    /// on.
    pub summands: Vec<usize>,
    pub scheme: &'a Scheme,
    /// On `heaps` this is the one heap that changes, unless there is an objection.
    pub from: Position,
    pub to: Position,
    /// A sentence that says why the board refuses the step, or `None` if the clauses decide.
    pub objection: Option<String>,
}

impl Scheme {
    /// The step from `from` to `to`, with the game whose rule decides on it. `to` need not be an option of `from`.
    pub fn step(&self, from: &Position, to: &Position, budget: &Budget) -> Result<Step<'_>> {
        let own = |from, to, objection| Step { summands: Vec::new(), scheme: self, from, to, objection };
        let within = |at: usize| {
            let mut step = with_stack(|| self.summands()[at].step(&from.summands()[at], &to.summands()[at], budget))?;
            step.summands.insert(0, at);
            Ok(step)
        };
        if from == to && !self.module.may_return() {
            // Nothing shows in which summand a player has passed, so each is asked.
            for step in (0..self.summands().len()).map(within) {
                let step: Step = step?;
                let moves = &step.scheme.module.moves;
                if step.objection.is_none() && Rule::new(step.scheme, budget).allows(moves, &step.from, &step.to)? {
                    return Ok(step);
                }
            }
            return Ok(own(from.clone(), to.clone(), Some("Nothing changes, and a player may not pass.".to_owned())));
        }
        match self.board().classify_step(self, from, to) {
            StepKind::Asked(from, to) => Ok(own(from, to, None)),
            StepKind::InSummand(at) => within(at),
            StepKind::Refused(objection) => Ok(own(from.clone(), to.clone(), Some(objection))),
        }
    }

    /// The names of the clauses that allow a move, of this game or of the summand in which it is made.
    pub fn clauses_allowing(&self, from: &Position, to: &Position, budget: &Budget) -> Result<Vec<String>> {
        let step = self.step(from, to, budget)?;
        let mut rule = Rule::new(step.scheme, budget);
        let mut names = Vec::new();
        for clause in step.scheme.module.moves.iter().filter(|_| step.objection.is_none()) {
            names.extend(rule.clause_allows(clause, &step.from, &step.to)?.then(|| clause.name.clone()));
        }
        Ok(names)
    }
}
