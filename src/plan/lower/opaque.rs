//! Hands an expression that has no symbolic form to the literal evaluator.

use std::sync::Arc;

use super::{Halt, Lowered, Lowering, Purpose, Symbol};
use crate::base::convert::Convert;
use crate::check::tree::{Body, Collection, Expr, Kind, Pattern, PatternKind};
use crate::eval::Value;
use crate::plan::term::{Probe, States, Term};

/// How to work out an opaque value: call `body` with arguments built from the values of some terms.
#[derive(Clone)]
pub struct Recipe {
    pub body: Arc<Body>,
    pub arguments: Vec<Template>,
}

/// How to build a value from the inputs of an opaque term, which are consumed in order.
#[derive(Clone)]
pub enum Template {
    Const(Value),
    Int,
    Bool,
    Opaque,
    /// Consumes the two ends of the range.
    Range,
    Tuple(Vec<Template>),
    Record(Arc<[String]>, Vec<Template>),
    /// Consumes an index into these values.
    Choice(Arc<[Value]>),
    /// Each element consumes whether it is present, and then its own inputs.
    Items(Collection, Vec<Template>),
    /// Each pile consumes its size in A and in B, and then whether the set holds each of its four regions.
    PileStones,
}

impl<'a> Lowering<'a> {
    /// An opaque value for a subexpression of the body being lowered, whose free slots are `free`.
    ///
    /// Plain arithmetic on those slots, such as `A - B`, becomes an argument of its own. So the value does not seem to
    /// depend on all of A.
    pub(super) fn opaque_part(&mut self, expr: &'a Expr, free: &[usize]) -> Lowered {
        let mut frame = self.frame.clone();
        let mut narrowed = expr.clone();
        let mut pending: Vec<(&'a Expr, &mut Expr)> =
            expr.children().into_iter().zip(narrowed.children_mut()).collect();
        while let Some((part, copy)) = pending.pop() {
            match self.argument(part, free)? {
                Some(symbol) => {
                    copy.kind = Kind::Local(frame.len());
                    frame.push(symbol);
                }
                None => pending.extend(part.children().into_iter().zip(copy.children_mut())),
            }
        }
        let free = narrowed.free_slots();
        let parameters = free.iter().map(|&slot| Pattern { kind: PatternKind::Slot(slot), span: expr.span }).collect();
        let arguments: Vec<Symbol> = free.iter().map(|&slot| frame[slot].clone()).collect();
        self.opaque_call(Body { parameters, expr: narrowed, slots: frame.len(), names: Arc::default() }, &arguments)
    }

    /// The symbol for a subexpression that only combines free slots, or `None` unless it is a number or a keyed set,
    /// and cannot fail.
    fn argument(&mut self, part: &'a Expr, free: &[usize]) -> Lowered<Option<Symbol>> {
        let is_simple = |inner: &Expr| match inner.kind {
            Kind::Local(slot) => free.contains(&slot) && !matches!(self.frame[slot], Symbol::Opaque(_)),
            _ => matches!(inner.kind, Kind::Operate(..) | Kind::Size(_)),
        };
        if matches!(part.kind, Kind::Local(_)) || !part.walk().all(is_simple) {
            return Ok(None);
        }
        let had_sure_error = self.has_sure_error;
        let lowered = self.isolated(|this| this.lower(part));
        self.has_sure_error = had_sure_error;
        Ok(match lowered {
            Ok((Some(Symbol::Items(items)), Term::FALSE)) if items.keyed => Some(Symbol::Items(items)),
            Ok((Some(number @ Symbol::Int(_)), Term::FALSE)) => Some(number),
            Err(Halt::TooBig) => return Err(Halt::TooBig),
            _ => None,
        })
    }

    /// An opaque value for calling `body` with these arguments.
    pub(super) fn opaque_call(&mut self, body: Body, arguments: &[Symbol]) -> Lowered {
        self.spend(4 * body.expr.walk().count())?;
        let mut inputs = Vec::new();
        let arguments =
            arguments.iter().map(|argument| self.template(argument, &mut inputs)).collect::<Lowered<_>>()?;
        let opaque = self.terms.opaque(self.recipes.len().narrow::<u32>(), inputs);
        self.terms.spans.insert(opaque, body.expr.span);
        self.recipes.push(Recipe { body: Arc::new(body), arguments });
        if self.purpose == Purpose::Evaluation {
            let fails = self.terms.probe(opaque, Probe::Fails);
            let fault = self.terms.positive(fails);
            self.fault(fault);
        }
        Ok(Symbol::Opaque(opaque))
    }

    /// A clause that is left whole to the literal evaluator.
    pub fn opaque_condition(&mut self, body: &Body, arguments: &[Symbol]) -> Lowered<super::Guarded> {
        self.guarded(|this| this.opaque_call(body.clone(), arguments).and_then(|result| this.truth(&result)))
    }

    /// The template that rebuilds the value of `symbol`. The terms that it consumes are appended to `inputs`.
    fn template(&mut self, symbol: &Symbol, inputs: &mut Vec<Term>) -> Lowered<Template> {
        self.spend(1)?;
        let (template, own) = match symbol {
            Symbol::Const(value) => (Template::Const(value.clone()), vec![]),
            Symbol::Int(term) => (Template::Int, vec![*term]),
            Symbol::Bool(term) => (Template::Bool, vec![*term]),
            Symbol::Opaque(term) => (Template::Opaque, vec![*term]),
            Symbol::Range(low, high) => (Template::Range, vec![*low, *high]),
            Symbol::Tuple(fields) => (
                Template::Tuple(fields.iter().map(|field| self.template(field, inputs)).collect::<Lowered<_>>()?),
                vec![],
            ),
            Symbol::Record(names, fields) => {
                let fields = fields.iter().map(|field| self.template(field, inputs)).collect::<Lowered<_>>()?;
                (Template::Record(names.clone(), fields), vec![])
            }
            Symbol::Choice(choice) => (Template::Choice(choice.values.clone()), vec![choice.index]),
            Symbol::Edited(edited) => return self.template(&Symbol::Items(edited.items()), inputs),
            Symbol::Items(items) => {
                let is_looped = items.parts.iter().any(|part| !part.ranges.is_empty());
                if self.purpose == Purpose::Evaluation
                    && (is_looped || items.collection == Collection::List && !items.ordered)
                {
                    return Err(Halt::Stuck);
                }
                let elements = items.parts.iter().map(|part| {
                    inputs.push(part.guard);
                    inputs.extend(part.ranges.iter().flat_map(|range| [range.low, range.high]));
                    self.template(&part.value, inputs)
                });
                (Template::Items(items.collection, elements.collect::<Lowered<_>>()?), vec![])
            }
            Symbol::PileStones(piles) => {
                for (pile, &[absent, added, removed, kept]) in piles.iter().enumerate() {
                    // A size that makes no difference is left out, so that the value does not seem to depend on it.
                    let a = if (absent, added) == (removed, kept) {
                        Term::ZERO
                    } else {
                        self.terms.size(pile, States::BEFORE)
                    };
                    let b = if (absent, removed) == (added, kept) {
                        Term::ZERO
                    } else {
                        self.terms.size(pile, States::AFTER)
                    };
                    inputs.extend([a, b, absent, added, removed, kept]);
                }
                (Template::PileStones, vec![])
            }
        };
        inputs.extend(own);
        Ok(template)
    }
}
