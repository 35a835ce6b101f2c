//! Has the literal evaluator work out an opaque term, and answers questions about its value.

use super::Machine;
use crate::check::tree::Collection;
use crate::eval::{Evaluator, Meter, PileStones, Set, Value, ops};
use crate::plan::lower::{Recipe, Template, is_literal_error};
use crate::plan::term::{PROBE_MAGNITUDE, Probe, Term};

/// A machine gives up if one opaque term takes more steps than this, because the literal reading might have skipped
/// that term.
const MAX_OPAQUE_STEPS: u64 = 1 << 26;

impl Machine<'_> {
    /// The answer to a question about an opaque term. The machine gives up if the answer is too large, or is not a
    /// number.
    pub(super) fn probe(&mut self, opaque: Term, probe: Probe) -> i64 {
        self.value(opaque);
        let answer = match (&self.state.opaque[&opaque], probe) {
            (result, Probe::Fails) => Some(result.is_none().into()),
            (None, _) => {
                self.read_a_failure = true;
                Some(0)
            }
            (Some(Value::Bool(truth)), _) => Some((*truth).into()),
            (Some(Value::Int(number)), Probe::Number) => Some(*number),
            // An opaque measure may turn out to be a tuple.
            (Some(_), Probe::Number) => None,
            (Some(value), Probe::Size) => ops::size(value).ok(),
            (Some(Value::List(items)), Probe::Has(id)) => Some(items.contains(&self.terms.values[id as usize]).into()),
            (Some(set), Probe::Has(id)) => Some(set.set().contains(&self.terms.values[id as usize]).into()),
        };
        let answer = answer.filter(|answer| answer.unsigned_abs() < PROBE_MAGNITUDE as u64);
        self.gave_up |= answer.is_none();
        answer.unwrap_or(0)
    }

    /// The value of an opaque term, or `None` if evaluating it fails or the machine gives up.
    pub(super) fn evaluate_opaque(&mut self, recipe: &Recipe, inputs: &[Term]) -> Option<Value> {
        let mut inputs = inputs.iter().copied();
        let arguments: Vec<Option<Value>> =
            recipe.arguments.iter().map(|template| self.build(template, &mut inputs)).collect();
        let arguments: Vec<Value> = arguments.into_iter().collect::<Option<_>>().filter(|_| !self.gave_up)?;
        let result =
            Evaluator::new(self.scheme, Meter::new(self.budget, MAX_OPAQUE_STEPS)).call(&recipe.body, &arguments);
        result.map_err(|error| self.gave_up |= !is_literal_error(&error)).ok()
    }

    /// The value that a template describes, or `None` if it contains an opaque value that failed. Either way, all the
    /// template's inputs are consumed.
    fn build(&mut self, template: &Template, inputs: &mut impl Iterator<Item = Term>) -> Option<Value> {
        let mut next = || inputs.next().expect("a template has its inputs");
        Some(match template {
            Template::Const(value) => value.clone(),
            Template::Int => Value::Int(self.value(next())),
            Template::Bool => Value::Bool(self.holds(next())),
            Template::Range => Value::Set(Set::range(self.value(next()), self.value(next()))),
            Template::Opaque => {
                let opaque = next();
                self.value(opaque);
                self.state.opaque[&opaque].clone()?
            }
            Template::Tuple(fields) => {
                let fields: Vec<_> = fields.iter().map(|field| self.build(field, inputs)).collect();
                Value::Tuple(fields.into_iter().collect::<Option<_>>()?)
            }
            Template::Record(names, fields) => {
                let fields: Vec<_> = fields.iter().map(|field| self.build(field, inputs)).collect();
                Value::record(names, fields.into_iter().collect::<Option<_>>()?)
            }
            Template::Choice(values) => values.get(usize::try_from(self.value(next())).ok()?)?.clone(),
            Template::Items(collection, elements) => {
                let there = elements.iter().filter_map(|element| {
                    let present = self.holds(inputs.next().expect("an element has a guard"));
                    Some(self.build(element, inputs)).filter(|_| present)
                });
                let items: Vec<Value> = there.collect::<Vec<_>>().into_iter().collect::<Option<_>>()?;
                if *collection == Collection::List { Value::List(items.into()) } else { Value::Set(Set::new(items)) }
            }
            Template::PileStones => {
                let mut runs = Vec::new();
                for (pile, &limit) in self.scheme.piles().iter().enumerate() {
                    let [a, b, absent, added, removed, kept] = [(); 6].map(|()| self.value(next()));
                    let regions = [(kept, 0, a.min(b)), (removed, b, a), (added, a, b), (absent, a.max(b), limit)];
                    runs.extend(
                        regions.into_iter().filter(|region| region.0 != 0).map(|(_, from, to)| (pile, from, to)),
                    );
                }
                Value::PileStones(PileStones::from_runs(runs))
            }
        })
    }
}
