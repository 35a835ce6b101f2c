//! Why a step is a move or is not, by the literal reading of the rule.

use std::sync::Arc;

use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::base::words::{counted, listed};
use crate::check::tree::Clause;
use crate::eval::{Domain, Evaluator, Labels, Meter, Position, Rule, Scheme, Value};
use crate::values::Player;

/// What `explain` reports about one step.
pub struct Explanation {
    /// On a sum, the path to the summand that changes: its index, then the index within that summand, and so on.
    pub summands: Vec<usize>,
    /// The game whose rule decides the step. `from` and `to` are positions of this game. On `heaps`, `from` is the
    /// single heap that changes, if that can be determined.
    pub scheme: Arc<Scheme>,
    pub from: Position,
    pub to: Position,
    pub reason: Reason,
    /// In a partizan game, the players who may make the move.
    pub players: Vec<Player>,
}

pub enum Reason {
    /// The board itself refuses the step, for the reason that this sentence gives.
    Board(String),
    /// A `position` clause is false of the target. The labels say why.
    NoPosition(Labels),
    /// The step does not lower the measure, whose values before and after are given.
    Measure([Value; 2], Labels),
    /// The board allows the step, so the `move` clauses decide. There is one ruling for each.
    Clauses(Vec<Ruling>),
}

/// What one `move` clause says about the step.
pub struct Ruling {
    pub name: String,
    /// Whether the clause allows the step, or `None` if it raises an error. Such an error is harmless, because an
    /// earlier clause allows the step.
    pub allows: Option<bool>,
    pub labels: Labels,
}

impl Explanation {
    /// Explains the step from `from` to `to`. `to` must fit the board, but need not be a valid position.
    pub fn new(scheme: &Arc<Scheme>, from: &Position, to: &Position, budget: &Budget) -> Result<Explanation> {
        let step = scheme.step(from, to, budget)?;
        let players = scheme.players_allowed(from, to, budget)?;
        let scheme = step.summands.iter().fold(scheme, |sum, &at| &sum.summands()[at]).clone();
        let mut explanation = Explanation {
            summands: step.summands,
            scheme,
            from: step.from,
            to: step.to,
            reason: Reason::Clauses(Vec::new()),
            players,
        };
        explanation.reason = match step.objection {
            Some(objection) => Reason::Board(objection),
            None => explanation.ask_the_rule(budget)?,
        };
        Ok(explanation)
    }

    /// The names of the clauses that allow the step. The list is empty if the step is not a move.
    pub fn rules(&self) -> Vec<&str> {
        let Reason::Clauses(rulings) = &self.reason else { return Vec::new() };
        rulings.iter().filter(|ruling| ruling.allows == Some(true)).map(|ruling| ruling.name.as_str()).collect()
    }

    pub fn is_legal(&self) -> bool {
        !self.rules().is_empty()
    }

    fn ask_the_rule(&self, budget: &Budget) -> Result<Reason> {
        let scheme = &*self.scheme;
        let module = &self.scheme.module;
        // This raises any error that playing the step would. Errors can then remain only in the clauses after the first
        // that allows it.
        let mut rule = Rule::new(scheme, budget);
        rule.allows(&module.moves, &self.from, &self.to)?;
        let pair = [scheme.board().origin(&self.from), scheme.value_of(&self.to)];
        let mut evaluator = Evaluator::new(scheme, Meter::unlimited(budget));
        for clause in &module.positions {
            if !evaluator.call(&clause.body, &pair[1..])?.bool() {
                return Ok(Reason::NoPosition(evaluator.blame(&clause.body, &pair[1..])?));
            }
        }
        if let Some(Clause { body, .. }) = &module.measure {
            let [before, after] = [evaluator.call(body, &pair[..1])?, evaluator.call(body, &pair[1..])?];
            if after >= before {
                let label = format!("this is {} before, and {} after", scheme.brief(&before), scheme.brief(&after));
                return Ok(Reason::Measure([before, after], vec![(body.expr.span, label)]));
            }
        }
        let ruling = |clause: &Clause| {
            let Clause { name, body, .. } = clause;
            if !rule.asks(clause, &self.from, &self.to)? {
                let label = self.why_not_asked(rule.domain(clause, &self.from)?);
                return Ok(Ruling { name: name.clone(), allows: Some(false), labels: vec![(clause.span, label)] });
            }
            let (allows, labels) = match evaluator.call(body, &pair) {
                Ok(value) => (Some(value.bool()), evaluator.blame(body, &pair)?),
                Err(error) if error.is_error() => {
                    (None, vec![(error.span().unwrap_or(body.expr.span), error.message.clone())])
                }
                Err(limit) => return Err(limit),
            };
            Ok(Ruling { name: name.clone(), allows, labels })
        };
        module.moves.iter().map(ruling).collect::<Result<_>>().map(Reason::Clauses)
    }

    fn why_not_asked(&self, domain: Domain) -> String {
        let reason = match (domain, self.scheme.state()) {
            (Domain::Changes(parts), Some(state)) => {
                let others = state.changed(&self.from, &self.to).into_iter().filter(|part| !parts.contains(part));
                format!(
                    "its `changes` does not list {}",
                    listed(others.map(|part| format!("`{}`", state.names[part])), "or")
                )
            }
            (Domain::Into(most), _) => format!("its `into` allows only {}", counted(most, "heap")),
            _ => "without `into`, the new heaps cannot have more stones in all".to_owned(),
        };
        format!("this is not asked: {reason}")
    }
}
