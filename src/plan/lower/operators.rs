//! The binary operators on symbols, with the faults that they may have.

use super::symbol::Sort;
use super::{Halt, Lowered, Lowering, Symbol, constant};
use crate::check::tree::Op;
use crate::eval::ops;
use crate::plan::term::{Function, Node, Term, magnitude};

/// A product of a few factors that are no larger than this cannot overflow.
const LARGE_FACTOR: i64 = 1 << 10;
/// How many of the latest conditions that evaluation has passed are searched for bounds on a factor.
const MAX_CONSULTED: usize = 16;

impl Lowering<'_> {
    /// A binary operator on numbers, sets or lists.
    pub(super) fn operate(&mut self, op: Op, left: &Symbol, right: &Symbol) -> Lowered {
        if let (Symbol::Const(a), Symbol::Const(b)) = (left, right) {
            return constant(ops::operate(op, a, b, &mut self.evaluator.meter));
        }
        match Sort::of_both(left, right) {
            Sort::PileStones => return self.combine_stones(op, left, right),
            Sort::Set => return self.combine_sets(op, left, right),
            Sort::List => return self.join(left, right),
            Sort::Unknown if matches!(op, Op::Add | Op::Subtract | Op::Union | Op::Intersect) => {
                return Err(Halt::Stuck);
            }
            _ => {}
        }
        let a = self.number(left)?;
        let b = self.number(right)?;
        let grows_fast =
            op == Op::Power || op == Op::Multiply && [a, b].iter().all(|&it| self.terms.as_constant(it).is_none());
        let (a, b) = if grows_fast { (self.clamped_to_context(a), self.clamped_to_context(b)) } else { (a, b) };
        let result = match op {
            Op::Range => return Ok(Symbol::Range(a, b)),
            Op::Add => self.terms.sum([a, b]),
            Op::Subtract => self.terms.subtract(a, b),
            Op::Multiply => self.terms.apply(Function::Multiply, a, b),
            Op::Divide | Op::Modulo => {
                let by_zero = self.terms.within(b, 0, 0);
                self.fault(by_zero);
                self.terms.apply(if op == Op::Divide { Function::Divide } else { Function::Modulo }, a, b)
            }
            Op::Xor => self.on_naturals(Function::Xor, a, b),
            _ => {
                self.require_natural(b);
                self.terms.apply(Function::Power, a, b)
            }
        };
        Ok(self.number_symbol(result))
    }

    /// A term that equals `number` wherever evaluation reaches this point. If the number may be large, it is clamped to
    /// the bounds from the conditions passed on the way. So the product in `k <= 7 and k * k * k = 8` cannot overflow.
    fn clamped_to_context(&mut self, number: Term) -> Term {
        let (items, constant) = self.terms.summands(number);
        if items.is_empty() || magnitude(self.terms.bounds(number)) <= if self.tuning.eager { 2 } else { LARGE_FACTOR }
        {
            return number;
        }
        let (factor, core) = self.terms.lowest_terms(items, None);
        let conditions = self.passed.iter().rev().take(MAX_CONSULTED).flat_map(|&it| self.terms.conjuncts(it));
        let ranges = conditions.filter_map(|condition| match *self.terms.node(condition) {
            Node::Within(own, low, high) if own == core => Some((low, high)),
            Node::InSet(own, table) if own == core => Some(self.terms.table(table).bounds),
            _ => None,
        });
        let whole = self.terms.bounds(core);
        let (low, high) = ranges.fold(whole, |all, own| (all.0.max(own.0), all.1.min(own.1)));
        if low > high || magnitude((low, high)) > magnitude(whole) / 2 {
            return number;
        }
        self.memo.conditional += 1;
        let terms = &mut self.terms;
        let [low, high] = [low, high].map(|end| terms.constant(end));
        let raised = terms.max([core, low]);
        let clamped = terms.min([raised, high]);
        terms.linear([(clamped, factor)], constant)
    }

    /// Records a fault for when `number` is negative.
    pub(super) fn require_natural(&mut self, number: Term) {
        let negative = self.terms.negative(number);
        self.fault(negative);
    }

    /// `function(a, b)`, with a fault for when either argument is negative.
    pub(super) fn on_naturals(&mut self, function: Function, a: Term, b: Term) -> Term {
        self.require_natural(a);
        self.require_natural(b);
        self.terms.apply(function, a, b)
    }
}
