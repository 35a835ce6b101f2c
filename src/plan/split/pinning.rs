//! Splits a case by the value of a number, such as the place of a token or whose turn it is, on a board that also has
//! stones.
//!
//! With the number *pinned* to one value, the case says plainly what happens to each stone, and so becomes a bit mask.

use super::{Case, Splitter, TooMany};
use crate::base::budget::with_stack;
use crate::base::tuning::Effort;
use crate::plan::term::{Node, Rewriter, Term, Var};

/// A number that decides which stones change is split on if it has at most this many values.
const MAX_VALUES: i64 = 4096;
/// Once the stones are decided, a number is pinned only if it has at most this many values.
const MAX_TRIED: i64 = 512;
/// Of those values, at most this many may satisfy the case.
const MAX_PASSING: usize = 16;
/// Once the stones are decided, a case with this many pinned numbers gets no more, because the cases multiply.
const MAX_PINNED: usize = 6;

impl Splitter<'_> {
    /// Whether the board has both stones and numbers.
    fn has_both_kinds(&self) -> bool {
        self.terms.layout.has_stones() && !self.terms.layout.numbers().is_empty()
    }

    /// A small number that some condition mentions together with a stone of B, or `None` if no condition does, or every
    /// stone is decided. A number of B is preferred to a number of A.
    pub(super) fn number_among_open_stones(&self, case: &Case) -> Option<Var> {
        let terms = &*self.terms;
        if !self.has_both_kinds() || case.is_closed(&terms.layout) {
            return None;
        }
        let is_stone = |var: &Var| terms.after_index(*var).is_some_and(|index| index < terms.layout.stones);
        let mut about_stones =
            case.conditions.iter().filter(|&&condition| terms.unknowns(condition).iter().any(is_stone));
        about_stones.find_map(|&condition| {
            terms.numbers_in(condition).into_iter().rfind(|&number| terms.var_bounds(number).1 < MAX_VALUES)
        })
    }

    pub(super) fn split_by_value(&mut self, case: &Case, number: Var) -> Result<(), TooMany> {
        (0..=self.terms.var_bounds(number).1).try_for_each(|value| {
            let pinned = self.pinned(case, number, value);
            with_stack(|| self.split(pinned))
        })
    }

    /// Finishes a case, after splitting it on the numbers that have only a few values left.
    pub(super) fn finish_or_pin(&mut self, case: Case) -> Result<(), TooMany> {
        if self.effort != Effort::Full || !self.has_both_kinds() || !case.is_closed(&self.terms.layout) {
            return self.finish(case);
        }
        let (pins, others): (Vec<Term>, Vec<Term>) = case.conditions.iter().partition(|&&it| self.is_pin(it));
        let all = self.terms.and(others);
        for number in self.terms.numbers_in(all).into_iter().filter(|_| pins.len() < MAX_PINNED) {
            let most = self.terms.var_bounds(number).1;
            let passing = (0..=most).take_while(|_| most < MAX_TRIED).filter_map(|value| {
                let pinned = self.pinned(&case, number, value);
                (!pinned.conditions.contains(&Term::FALSE)).then_some(pinned)
            });
            let passing: Vec<Case> = passing.take(MAX_PASSING + 1).collect();
            if most < MAX_TRIED && passing.len() <= MAX_PASSING {
                return passing.into_iter().try_for_each(|pinned| with_stack(|| self.split(pinned)));
            }
        }
        self.finish(case)
    }

    /// Whether a condition says that one variable has one value.
    fn is_pin(&self, condition: Term) -> bool {
        self.terms.as_equation(condition).is_some_and(|(core, _)| matches!(self.terms.node(core), Node::Var(_)))
    }

    /// The case with `number` fixed at `value`.
    fn pinned(&mut self, case: &Case, number: Var, value: i64) -> Case {
        let terms = &mut *self.terms;
        let mut rewriter = Rewriter::replacing([(number, terms.constant(value))]);
        let mut conditions: Vec<Term> =
            case.conditions.iter().map(|&condition| rewriter.rewrite(terms, condition)).collect();
        let variable = terms.var(number);
        conditions.push(terms.within(variable, value, value));
        Case { conditions, states: case.states.clone(), witnesses: case.witnesses.clone() }
    }
}
