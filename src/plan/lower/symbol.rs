//! Values that depend on the positions.

use std::rc::Rc;
use std::sync::Arc;

use super::choice::Choice;
use super::edits::Edited;
use super::{Halt, Lowered, Lowering};
use crate::check::tree::Collection;
use crate::eval::{Set, Value};
use crate::plan::term::{PROBE_MAGNITUDE, Probe, Range, Rewriter, Term, Terms, magnitude};

/// A value of the language, in which terms stand for whatever depends on the positions.
#[derive(Clone)]
pub enum Symbol {
    Const(Value),
    Int(Term),
    Bool(Term),
    Tuple(Rc<[Symbol]>),
    /// A position of a `state`, with the names of its parts.
    Record(Arc<[String]>, Rc<[Symbol]>),
    Choice(Rc<Choice>),
    Range(Term, Term),
    Items(Rc<Items>),
    Edited(Rc<Edited>),
    /// For each pile, whether the set holds each of its four regions (see `piles.rs`).
    PileStones(Rc<[[Term; 4]]>),
    /// A value of any type that only the literal evaluator can work out. Terms read it through probes.
    Opaque(Term),
}

/// A list or a set.
pub struct Items {
    pub collection: Collection,
    pub parts: Vec<Part>,
    /// The collection is a set whose parts are constants in strictly ascending order, so only their guards vary.
    pub keyed: bool,
    /// No element is given twice. Always true of a list.
    pub distinct: bool,
    /// The parts come in the order of iteration.
    pub ordered: bool,
}

/// Some elements of a collection: `value`, for all values of the variables in `ranges` for which `guard` holds.
#[derive(Clone)]
pub struct Part {
    pub ranges: Vec<Range>,
    pub guard: Term,
    pub value: Symbol,
}

impl Part {
    /// One element that is always present.
    pub fn always(value: Symbol) -> Part {
        Part::when(Term::TRUE, value)
    }

    /// One element that is present when `guard` holds.
    pub fn when(guard: Term, value: Symbol) -> Part {
        Part { ranges: Vec::new(), guard, value }
    }

    /// The value of the part, or `None` unless the part is a single constant.
    pub fn key(&self) -> Option<&Value> {
        self.value.as_constant().filter(|_| self.ranges.is_empty())
    }
}

/// The outermost type of a symbol.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Int,
    Bool,
    Text,
    Tuple,
    Record,
    List,
    Set,
    PileStones,
    Unknown,
}

impl Sort {
    pub fn of(symbol: &Symbol) -> Sort {
        match symbol {
            Symbol::Int(_) | Symbol::Const(Value::Int(_)) => Sort::Int,
            Symbol::Bool(_) | Symbol::Const(Value::Bool(_)) => Sort::Bool,
            Symbol::Tuple(_) | Symbol::Const(Value::Tuple(_)) => Sort::Tuple,
            Symbol::Record(..) | Symbol::Const(Value::Record(_)) => Sort::Record,
            Symbol::Const(Value::Text(_)) => Sort::Text,
            Symbol::Choice(choice) => Sort::of(&Symbol::Const(choice.values[0].clone())),
            Symbol::Const(Value::List(_)) => Sort::List,
            Symbol::Items(items) if items.collection == Collection::List => Sort::List,
            Symbol::Items(_) | Symbol::Edited(_) | Symbol::Range(..) | Symbol::Const(Value::Set(_)) => Sort::Set,
            Symbol::PileStones(_) | Symbol::Const(Value::PileStones(_)) => Sort::PileStones,
            Symbol::Opaque(_) | Symbol::Const(Value::Position(..) | Value::Game(_) | Value::Canonical(_)) => {
                Sort::Unknown
            }
        }
    }

    /// The sort of two symbols of one type. An empty set tells nothing, because it may also stand for the stones of
    /// piles.
    pub fn of_both(a: &Symbol, b: &Symbol) -> Sort {
        let is_empty_set = |symbol: &Symbol| matches!(symbol, Symbol::Const(Value::Set(set)) if set.is_empty());
        match (Sort::of(a), Sort::of(b)) {
            (Sort::PileStones, _) | (_, Sort::PileStones) => Sort::PileStones,
            (Sort::Unknown, _) | (_, Sort::Unknown) if is_empty_set(a) || is_empty_set(b) => Sort::Unknown,
            (Sort::Unknown, sort) | (sort, _) => sort,
        }
    }
}

impl Symbol {
    pub fn as_constant(&self) -> Option<&Value> {
        if let Symbol::Const(value) = self { Some(value) } else { None }
    }

    pub fn of_truth(condition: Term) -> Symbol {
        match condition {
            Term::TRUE | Term::FALSE => Symbol::Const(Value::Bool(condition == Term::TRUE)),
            _ => Symbol::Bool(condition),
        }
    }

    pub fn tuple(fields: Vec<Symbol>) -> Symbol {
        match fields.iter().map(|field| field.as_constant().cloned()).collect() {
            Some(values) => Symbol::Const(Value::Tuple(values)),
            None => Symbol::Tuple(fields.into()),
        }
    }

    /// The plain form of a [`Choice`] that has one, and otherwise the symbol itself.
    pub fn plain(&self) -> &Symbol {
        match self {
            Symbol::Choice(choice) => choice.plain.as_ref().unwrap_or(self),
            _ => self,
        }
    }

    /// The fields of a tuple or a record. Lowering is stuck at any other symbol.
    pub fn fields(&self) -> Lowered<Vec<Symbol>> {
        match self.plain() {
            Symbol::Const(Value::Record(record)) => Ok(record.values.iter().cloned().map(Symbol::Const).collect()),
            Symbol::Tuple(fields) | Symbol::Record(_, fields) => Ok(fields.to_vec()),
            Symbol::Const(Value::Tuple(values)) => Ok(values.iter().cloned().map(Symbol::Const).collect()),
            _ => Err(Halt::Stuck),
        }
    }

    pub fn list(parts: Vec<Part>, ordered: bool) -> Symbol {
        Items { collection: Collection::List, parts, keyed: false, distinct: true, ordered }.into()
    }

    /// A set whose parts are constants in strictly ascending order.
    pub fn keyed(parts: Vec<Part>) -> Symbol {
        Items { collection: Collection::Set, parts, keyed: true, distinct: true, ordered: true }.into()
    }

    /// Whether the two are the very same position.
    pub fn is(&self, other: &Symbol) -> bool {
        match (self, other) {
            (Symbol::Items(a), Symbol::Items(b)) => Rc::ptr_eq(a, b),
            (Symbol::Record(_, a), Symbol::Record(_, b)) => Rc::ptr_eq(a, b),
            (Symbol::PileStones(a), Symbol::PileStones(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    pub fn rewritten(&self, terms: &mut Terms, rewriter: &mut Rewriter) -> Symbol {
        match self {
            Symbol::Const(_) => self.clone(),
            Symbol::Int(term) => Symbol::Int(rewriter.rewrite(terms, *term)),
            Symbol::Bool(term) => Symbol::Bool(rewriter.rewrite(terms, *term)),
            Symbol::Opaque(term) => Symbol::Opaque(rewriter.rewrite(terms, *term)),
            Symbol::Range(low, high) => Symbol::Range(rewriter.rewrite(terms, *low), rewriter.rewrite(terms, *high)),
            Symbol::Tuple(fields) => {
                Symbol::Tuple(fields.iter().map(|field| field.rewritten(terms, rewriter)).collect())
            }
            Symbol::Record(names, fields) => {
                Symbol::Record(names.clone(), fields.iter().map(|field| field.rewritten(terms, rewriter)).collect())
            }
            Symbol::Choice(choice) => Symbol::Choice(Rc::new(Choice {
                index: rewriter.rewrite(terms, choice.index),
                values: choice.values.clone(),
                plain: choice.plain.as_ref().map(|plain| plain.rewritten(terms, rewriter)),
            })),
            Symbol::PileStones(piles) => {
                Symbol::PileStones(piles.iter().map(|pile| pile.map(|flag| rewriter.rewrite(terms, flag))).collect())
            }
            Symbol::Edited(edited) => Symbol::Items(edited.items()).rewritten(terms, rewriter),
            Symbol::Items(items) => {
                let parts = items.parts.iter().map(|part| part.rewritten(terms, rewriter)).collect();
                Symbol::Items(Rc::new(Items { parts, ..**items }))
            }
        }
    }
}

impl Part {
    fn rewritten(&self, terms: &mut Terms, rewriter: &mut Rewriter) -> Part {
        let mut range = |range: &Range| Range {
            var: range.var,
            low: rewriter.rewrite(terms, range.low),
            high: rewriter.rewrite(terms, range.high),
        };
        let ranges = self.ranges.iter().map(&mut range).collect();
        Part { ranges, guard: rewriter.rewrite(terms, self.guard), value: self.value.rewritten(terms, rewriter) }
    }

    /// A copy with fresh loop variables, so that the part can be used inside a loop over itself.
    pub fn instance(&self, terms: &mut Terms) -> Part {
        if self.ranges.is_empty() {
            return self.clone();
        }
        let fresh: Vec<_> = self.ranges.iter().map(|range| terms.fresh(terms.var_bounds(range.var))).collect();
        let mut rewriter =
            Rewriter::replacing(self.ranges.iter().zip(&fresh).map(|(range, &var)| (range.var, terms.var(var))));
        let mut copy = self.rewritten(terms, &mut rewriter);
        copy.ranges.iter_mut().zip(fresh).for_each(|(range, var)| range.var = var);
        copy
    }
}

impl From<Items> for Symbol {
    /// Drops the parts that are never present, and gives a constant if the rest is constant.
    fn from(mut items: Items) -> Symbol {
        items.parts.retain(|part| part.guard != Term::FALSE);
        let sure = items.parts.iter().map(|part| part.key().filter(|_| part.guard == Term::TRUE).cloned());
        match (sure.collect::<Option<Vec<Value>>>(), items.collection) {
            (Some(values), Collection::Set) => Symbol::Const(Value::Set(Set::new(values))),
            (Some(values), Collection::List) if items.ordered || values.is_empty() => {
                Symbol::Const(Value::List(values.into()))
            }
            _ => Symbol::Items(Rc::new(items)),
        }
    }
}

impl Lowering<'_> {
    pub fn number_symbol(&self, number: Term) -> Symbol {
        self.terms.as_constant(number).map_or(Symbol::Int(number), |value| Symbol::Const(Value::Int(value)))
    }

    pub(super) fn number(&mut self, symbol: &Symbol) -> Lowered<Term> {
        match symbol.plain() {
            Symbol::Int(term) => Ok(*term),
            Symbol::Const(Value::Int(value)) => Ok(self.terms.constant(*value)),
            _ => Err(Halt::Stuck),
        }
    }

    /// The terms for two numbers that will only be compared.
    ///
    /// Comparing is all that may be done with an opaque number. Its value may lie past the bounds of its probe, and
    /// arithmetic on it would then be simplified wrongly. A comparison with a number inside those bounds stays right.
    pub(super) fn compared(&mut self, a: &Symbol, b: &Symbol) -> Lowered<(Term, Term)> {
        let is_beside_opaque = [a, b].iter().any(|side| matches!(side, Symbol::Opaque(_)));
        let mut side = |symbol: &Symbol| match symbol {
            Symbol::Opaque(opaque) => Ok(self.terms.probe(*opaque, Probe::Number)),
            _ => self.number(symbol).and_then(|term| {
                if is_beside_opaque && magnitude(self.terms.bounds(term)) >= PROBE_MAGNITUDE {
                    Err(Halt::Stuck)
                } else {
                    Ok(term)
                }
            }),
        };
        Ok((side(a)?, side(b)?))
    }

    pub(super) fn truth(&mut self, symbol: &Symbol) -> Lowered<Term> {
        match symbol.plain() {
            Symbol::Bool(term) => Ok(*term),
            Symbol::Const(Value::Bool(value)) => Ok(Term::of(*value)),
            Symbol::Opaque(opaque) => {
                let number = self.terms.probe(*opaque, Probe::Number);
                Ok(self.terms.positive(number))
            }
            _ => Err(Halt::Stuck),
        }
    }

    /// The value that is `then` where `condition` holds, and `otherwise` elsewhere.
    pub(super) fn merge(&mut self, condition: Term, then: &Symbol, otherwise: &Symbol) -> Lowered {
        self.spend(1)?;
        match (condition, then, otherwise) {
            (Term::TRUE, ..) => return Ok(then.clone()),
            (Term::FALSE, ..) => return Ok(otherwise.clone()),
            (_, Symbol::Const(a), Symbol::Const(b)) if a == b => return Ok(then.clone()),
            _ => {}
        }
        match Sort::of_both(then, otherwise) {
            Sort::Int => {
                let a = self.number(then)?;
                let b = self.number(otherwise)?;
                let number = self.terms.choose(condition, a, b);
                Ok(self.number_symbol(number))
            }
            Sort::Bool => {
                let a = self.truth(then)?;
                let b = self.truth(otherwise)?;
                Ok(Symbol::of_truth(self.terms.branch(condition, a, b)))
            }
            Sort::Tuple => {
                let pairs = then.fields()?.into_iter().zip(otherwise.fields()?);
                pairs.map(|(a, b)| self.merge(condition, &a, &b)).collect::<Lowered<_>>().map(Symbol::tuple)
            }
            Sort::PileStones => self.zip_stones(then, otherwise, |terms, a, b| terms.branch(condition, a, b)),
            Sort::List | Sort::Set => self.merge_items(condition, then, otherwise),
            Sort::Text => self.merge_choices(condition, then, otherwise),
            Sort::Record | Sort::Unknown => Err(Halt::Stuck),
        }
    }
}
