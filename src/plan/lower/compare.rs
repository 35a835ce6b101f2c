//! Equality, order and membership of symbols.

use super::symbol::{Items, Part, Sort};
use super::{Halt, Lowered, Lowering, Purpose, Symbol, constant};
use crate::base::convert::Convert;
use crate::check::tree::{Expr, Op, Operator};
use crate::eval::{Set, Value, ops};
use crate::plan::term::{Fold, Probe, Term, is_unbounded};

impl<'a> Lowering<'a> {
    /// A chain of comparisons, such as `a < b <= c`.
    pub(super) fn comparisons(&mut self, first: &'a Expr, links: &'a [(Operator, Expr)]) -> Lowered<Term> {
        let mut left = self.lower(first)?;
        self.while_true(links.iter(), |this, (operator, operand)| {
            let right = this.lower(operand)?;
            let holds = this.compare(operator.op, &left, &right);
            left = right;
            holds
        })
    }

    fn compare(&mut self, op: Op, left: &Symbol, right: &Symbol) -> Lowered<Term> {
        if let (Symbol::Const(a), Symbol::Const(b)) = (left, right) {
            let holds = constant(ops::compare(op, a, b, &mut self.evaluator.meter).map(Value::Bool))?;
            return self.truth(&holds);
        }
        match op {
            Op::Equal => self.equal(left, right),
            Op::In => self.member(left, right),
            Op::Unequal => self.equal(left, right).map(|equal| self.terms.not(equal)),
            Op::NotIn => self.member(left, right).map(|member| self.terms.not(member)),
            Op::AtMost => self.at_most(left, right).map(|holds| self.unless_forgotten(holds)),
            Op::AtLeast => self.at_most(right, left).map(|holds| self.unless_forgotten(holds)),
            Op::Less => self.less(left, right).map(|holds| self.unless_forgotten(holds)),
            _ => self.less(right, left).map(|holds| self.unless_forgotten(holds)),
        }
    }

    /// The inequality itself, except that for [`Purpose::Equations`] an inequality about B becomes a fresh unknown
    /// condition.
    fn unless_forgotten(&mut self, inequality: Term) -> Term {
        if self.purpose != Purpose::Equations || !self.terms.uses_after(inequality) {
            return inequality;
        }
        let unknown = self.terms.fresh((0, 1));
        self.forgotten.push(unknown);
        let unknown = self.terms.var(unknown);
        self.terms.positive(unknown)
    }

    fn less(&mut self, small: &Symbol, large: &Symbol) -> Lowered<Term> {
        let within = self.at_most(small, large)?;
        let around = self.at_most(large, small)?;
        Ok(self.terms.unless(within, around))
    }

    /// `<=` on numbers, and inclusion on sets.
    fn at_most(&mut self, small: &Symbol, large: &Symbol) -> Lowered<Term> {
        match Sort::of_both(small, large) {
            Sort::Int => {
                let (small, large) = self.compared(small, large)?;
                Ok(self.terms.at_most(small, large))
            }
            Sort::PileStones => {
                self.combine_stones(Op::Subtract, small, large).and_then(|outside| self.is_empty(&outside))
            }
            Sort::Set => {
                let items = self.elements(small)?;
                self.all_in(&items.parts, large)
            }
            _ => Err(Halt::Stuck),
        }
    }

    /// Whether `small` is less than `large` in the order of measures, which is lexicographic on tuples.
    pub(super) fn precedes(&mut self, small: &Symbol, large: &Symbol) -> Lowered<Term> {
        let parts = |symbol: &Symbol| symbol.fields().unwrap_or_else(|_| vec![symbol.clone()]);
        let small = parts(small);
        let large = parts(large);
        if small.len() != large.len() {
            return Err(Halt::Stuck);
        }
        small.iter().zip(&large).rev().try_fold(Term::FALSE, |later, (small, large)| {
            let (small, large) = self.compared(small, large)?;
            let tied = self.terms.equal(small, large);
            let ways = [self.terms.less(small, large), self.terms.and([tied, later])];
            Ok(self.terms.or(ways))
        })
    }

    pub(super) fn equal(&mut self, a: &Symbol, b: &Symbol) -> Lowered<Term> {
        self.spend(1)?;
        if let (Symbol::Const(a), Symbol::Const(b)) = (a, b) {
            return Ok(Term::of(a == b));
        }
        if let Some(equal) = self.equal_choices(a, b) {
            return Ok(equal);
        }
        match Sort::of_both(a, b) {
            Sort::Int => {
                let (a, b) = self.compared(a, b)?;
                Ok(self.terms.equal(a, b))
            }
            Sort::Bool => {
                let a = self.truth(a)?;
                let b = self.truth(b)?;
                Ok(self.terms.iff(a, b))
            }
            Sort::Tuple | Sort::Record => {
                let same =
                    a.fields()?.iter().zip(&b.fields()?).map(|(a, b)| self.equal(a, b)).collect::<Lowered<Vec<_>>>()?;
                Ok(self.terms.and(same))
            }
            Sort::List => self.equal_lists(a, b),
            Sort::Set => self.equal_sets(a, b),
            Sort::PileStones => {
                let differing = self.zip_stones(a, b, |terms, a, b| {
                    let same = terms.iff(a, b);
                    terms.not(same)
                })?;
                self.is_empty(&differing)
            }
            Sort::Text | Sort::Unknown => Err(Halt::Stuck),
        }
    }

    fn equal_lists(&mut self, a: &Symbol, b: &Symbol) -> Lowered<Term> {
        let length = self.size(a)?;
        let other = self.size(b)?;
        let mut same = vec![self.terms.equal(length, other)];
        if same[0] == Term::FALSE {
            return Ok(Term::FALSE);
        }
        let places = self.terms.bounds(length).1.min(self.terms.bounds(other).1);
        let a = self.leading(a, places)?;
        let b = self.leading(b, places)?;
        for (at, (a, b)) in a.iter().zip(&b).enumerate() {
            let past_end = [length, other].map(|length| self.terms.within(length, i64::MIN, at as i64));
            let equal = self.equal(a, b)?;
            same.push(self.terms.or(past_end.into_iter().chain([equal])));
        }
        Ok(self.terms.and(same))
    }

    /// Whether two sets are equal. If one of them is keyed, this is one equivalence for each of its possible elements.
    fn equal_sets(&mut self, a: &Symbol, b: &Symbol) -> Lowered<Term> {
        if let Some(equal) = self.equal_edits(a, b)? {
            return Ok(equal);
        }
        for (known, other) in [(a, b), (b, a)] {
            let Some(items) = self.elements(known).ok().filter(|items| items.keyed) else { continue };
            let inside = items.parts.iter().map(|part| self.member(&part.value, other)).collect::<Lowered<Vec<_>>>()?;
            let mut same: Vec<Term> =
                items.parts.iter().zip(&inside).map(|(part, &inside)| self.terms.iff(part.guard, inside)).collect();
            same.push(if let Symbol::Opaque(_) = other {
                let size = self.size(other)?;
                let found = self.terms.sum(inside);
                self.terms.equal(size, found)
            } else {
                let possible = Set::Stored(items.parts.iter().filter_map(|part| part.key().cloned()).collect());
                let others = self.elements(other)?;
                self.all_in(&others.parts, &Symbol::Const(Value::Set(possible)))?
            });
            return Ok(self.terms.and(same));
        }
        let both = [self.at_most(a, b)?, self.at_most(b, a)?];
        Ok(self.terms.and(both))
    }

    fn all_in(&mut self, parts: &[Part], collection: &Symbol) -> Lowered<Term> {
        let outside =
            self.any_part(parts, |this, value| this.member(value, collection).map(|inside| this.terms.not(inside)))?;
        Ok(self.terms.not(outside))
    }

    /// Whether `item` is the value of one of `parts`.
    pub(super) fn among(&mut self, item: &Symbol, parts: &[Part]) -> Lowered<Term> {
        self.any_part(parts, |this, value| this.equal(item, value))
    }

    /// Whether some element of `parts` is present and passes `test`.
    fn any_part(&mut self, parts: &[Part], mut test: impl FnMut(&mut Self, &Symbol) -> Lowered<Term>) -> Lowered<Term> {
        let mut ways = Vec::new();
        for part in parts {
            let part = part.instance(&mut self.terms);
            let passes = test(self, &part.value)?;
            if passes != Term::FALSE {
                let here = self.terms.and([part.guard, passes]);
                ways.push(self.terms.fold(Fold::Any, &part.ranges, here));
            }
        }
        Ok(self.terms.or(ways))
    }

    pub(super) fn member(&mut self, item: &Symbol, collection: &Symbol) -> Lowered<Term> {
        self.spend(1)?;
        if let (
            Symbol::Choice(_) | Symbol::Tuple(_),
            Symbol::Const(values @ (Value::List(_) | Value::Set(Set::Stored(_)))),
        ) = (item, collection)
            && let Some(member) = self.coded_member(item, values)
        {
            return Ok(member);
        }
        match (item, collection) {
            (Symbol::Const(_), Symbol::Const(_)) => self.compare(Op::In, item, collection),
            (Symbol::Const(value), Symbol::Items(items)) if items.keyed => Ok(guard_of(items, value)),
            (Symbol::Const(value), Symbol::Edited(edited)) => Ok(edited.has(value)),
            (Symbol::Const(value), Symbol::Opaque(opaque)) => {
                let id = *self.value_ids.entry((*opaque, value.clone())).or_insert_with(|| {
                    self.terms.values.push(value.clone());
                    self.terms.values.len().narrow::<u32>() - 1
                });
                let has = self.terms.probe(*opaque, Probe::Has(id));
                Ok(self.terms.positive(has))
            }
            (_, Symbol::Const(Value::Set(Set::Range(low, high)))) => {
                // `within` would read `i64::MIN` or `i64::MAX` as a missing bound.
                if self.terms.layout.unbounded && is_unbounded((*low, *high)) {
                    return Err(Halt::Stuck);
                }
                self.number(item).map(|number| self.terms.within(number, *low, *high))
            }
            (_, &Symbol::Range(low, high)) => {
                let number = self.number(item)?;
                let limits = [self.terms.at_most(low, number), self.terms.at_most(number, high)];
                Ok(self.terms.and(limits))
            }
            (_, Symbol::Const(values)) if matches!(values.elements().next(), Some(Value::Int(_))) => {
                let mut members: Vec<i64> = values.elements().map(|value| value.int()).collect();
                members.sort_unstable();
                members.dedup();
                self.number(item).map(|number| self.terms.in_set(number, members.into()))
            }
            _ => {
                let items = self.items(collection, self.unroll)?;
                self.among(item, &items.parts)
            }
        }
    }
}

/// The condition that a keyed set contains `value`.
pub fn guard_of(items: &Items, value: &Value) -> Term {
    items.parts.binary_search_by(|part| part.key().cmp(&Some(value))).map_or(Term::FALSE, |at| items.parts[at].guard)
}
