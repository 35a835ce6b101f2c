//! A checked file with the parameters and the start that were asked for, ready to be bound.

use std::sync::Arc;

use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::source::Span;
use crate::check::tree::{Body, Module};
use crate::eval::{Evaluator, Meter, Position, Replacement, Rule, Scheme, Value};

pub struct Setup {
    pub module: Arc<Module>,
    pub(super) replacements: Vec<(usize, Replacement)>,
    pub(super) at: Option<(PositionExpr, Span)>,
}

#[derive(Clone)]
pub struct Loaded {
    pub scheme: Arc<Scheme>,
    /// The file's own start, or the one that `--at` gave.
    pub start: Position,
}

/// A position from the command line. Unlike a checked expression, its outer lists may mix types, as a position printed
/// in JSON does.
pub(super) enum PositionExpr {
    List(Vec<PositionExpr>),
    Tuple(Vec<PositionExpr>),
    Record(Arc<[String]>, Vec<PositionExpr>),
    Typed(Body),
}

impl Setup {
    /// Evaluates the game and its start. `values` replace further parameters, by their indices among the constants.
    pub fn bind(&self, values: &[(usize, Value)], budget: &Budget) -> Result<Loaded, Vec<Diagnostic>> {
        self.bind_with(values, &[], budget)
    }

    /// Like [`Setup::bind`], with values for the variables of `--over`, which `-p` and `--at` may use.
    pub(super) fn bind_with(
        &self,
        values: &[(usize, Value)],
        variables: &[Value],
        budget: &Budget,
    ) -> Result<Loaded, Vec<Diagnostic>> {
        let own = self.replacements.iter().map(|(param, replacement)| match replacement {
            Replacement::Expression(body, _) => (*param, Replacement::Expression(body.clone(), variables.to_vec())),
            Replacement::Value(_) => (*param, replacement.clone()),
        });
        let replacements: Vec<_> =
            own.chain(values.iter().map(|(param, value)| (*param, Replacement::Value(value.clone())))).collect();
        let scheme = Scheme::bind(self.module.clone(), &replacements, budget)?;
        let start = match &self.at {
            None => scheme.start.clone(),
            Some((at, span)) => at
                .value(&scheme, variables, budget)
                .and_then(|value| scheme.read_position(&value))
                .and_then(|position| Rule::new(&scheme, budget).admit(&position).map(|()| position))
                .map_err(|error| vec![error.or_at(*span, "this position")])?,
        };
        Ok(Loaded { scheme: Arc::new(scheme), start })
    }
}

impl PositionExpr {
    pub(super) fn value(&self, scheme: &Scheme, variables: &[Value], budget: &Budget) -> Result<Value> {
        let all = |items: &[PositionExpr]| {
            items.iter().map(|item| item.value(scheme, variables, budget)).collect::<Result<Vec<_>>>()
        };
        match self {
            PositionExpr::List(items) => Ok(Value::List(all(items)?.into())),
            PositionExpr::Tuple(items) => Ok(Value::Tuple(all(items)?.into())),
            PositionExpr::Record(names, values) => Ok(Value::record(names, all(values)?)),
            PositionExpr::Typed(body) => Evaluator::new(scheme, Meter::unlimited(budget)).call(body, variables),
        }
    }
}
