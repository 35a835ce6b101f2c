//! Builds loops, and removes those whose variable the body determines.

use super::{Fold, Node, Range, Rewriter, Term, Terms, Var};

impl Terms {
    /// A new variable that runs from `low` to `high`, or `None` if that range is always empty.
    pub fn range(&mut self, low: Term, high: Term) -> Option<Range> {
        let bounds = (self.bounds(low).0, self.bounds(high).1);
        (bounds.0 <= bounds.1).then(|| Range { var: self.fresh(bounds), low, high })
    }

    /// Whether `value` lies in `range`.
    pub fn in_range(&mut self, range: Range, value: Term) -> Term {
        let (least, most) = self.var_bounds(range.var);
        let limits = [self.at_most(range.low, value), self.at_most(value, range.high), self.within(value, least, most)];
        self.and(limits)
    }

    /// Folds `body` over nested ranges, outermost first.
    pub fn fold(&mut self, fold: Fold, ranges: &[Range], body: Term) -> Term {
        ranges.iter().rev().fold(body, |body, &range| self.fold_once(fold, range, body))
    }

    pub(super) fn fold_once(&mut self, fold: Fold, range: Range, body: Term) -> Term {
        if fold == Fold::Any {
            return self.any(range, body);
        }
        let (least, most) = self.var_bounds(range.var);
        let times = if fold == Fold::Sum { i128::from(most) - i128::from(least) + 1 } else { 1 };
        if let (Fold::Sum, Some(each)) = (fold, self.as_constant(body)) {
            let length = self.linear([(range.high, 1), (range.low, -1)], 1);
            let count = self.max([length, Term::ZERO]);
            return self.linear([(count, each)], 0);
        }
        let (low, high) = self.bounds(body);
        let low = if fold == Fold::Sum { low.min(0) } else { 0 };
        self.intern(
            Node::Loop(fold, range, body),
            times.saturating_mul(low.into()),
            times.saturating_mul(high.max(0).into()),
        )
    }

    /// The condition that `body` holds for some value in `range`. No loop is needed if the body fixes that value.
    fn any(&mut self, range: Range, body: Term) -> Term {
        let (inner, mut outer): (Vec<_>, Vec<_>) =
            self.conjuncts(body).into_iter().partition(|&part| self.mentions(part, range.var));
        let body = self.and(inner.iter().copied());
        let solution = self.only_value(range.var, &inner);
        outer.push(match solution {
            _ if inner.is_empty() => self.at_most(range.low, range.high),
            Some(value) => {
                let conditions =
                    [self.in_range(range, value), Rewriter::replacing([(range.var, value)]).rewrite(self, body)];
                self.and(conditions)
            }
            None => self.intern(Node::Loop(Fold::Any, range, body), 0, 1),
        });
        self.and(outer)
    }

    /// The only value of the local `var` that can satisfy all the conditions, or `None` if they do not show such a
    /// value.
    pub(super) fn only_value(&mut self, var: Var, conditions: &[Term]) -> Option<Term> {
        conditions.iter().find_map(|&part| self.solve(part, var)).or_else(|| self.solve_bit(conditions, var))
    }

    pub(super) fn mentions(&self, term: Term, local: Var) -> bool {
        self.locals(term).contains(&local)
    }

    /// The only value of `var` that can satisfy `condition`, or `None` unless that is an equation in which `var` has
    /// the coefficient 1 or -1.
    pub fn solve(&mut self, condition: Term, var: Var) -> Option<Term> {
        let (core, value) = self.as_equation(condition)?;
        let (factor, rest) = self.isolate(core, var).filter(|(factor, _)| factor.abs() == 1)?;
        Some(self.linear([(rest, -factor)], factor * value))
    }

    /// The only possible value of a variable that is 0 or 1, or `None` unless the conditions on that variable alone
    /// show that 0 and 1 exclude each other.
    fn solve_bit(&mut self, conditions: &[Term], var: Var) -> Option<Term> {
        if self.var_bounds(var) != (0, 1) {
            return None;
        }
        let own =
            conditions.iter().copied().filter(|&part| self.locals(part) == [var] && self.unknowns(part).len() <= 2);
        let own = self.and(own.collect::<Vec<_>>());
        let [zero, one] = [Term::FALSE, Term::TRUE].map(|value| Rewriter::replacing([(var, value)]).rewrite(self, own));
        (self.and([zero, one]) == Term::FALSE).then_some(one)
    }

    /// The factor and the rest in `term = factor * var + rest`, or `None` unless `var` is a summand and occurs nowhere
    /// else.
    pub fn isolate(&mut self, term: Term, var: Var) -> Option<(i64, Term)> {
        let (mut items, constant) = self.summands(term);
        let at = items.iter().position(|item| *self.node(item.0) == Node::Var(var))?;
        let (_, factor) = items.remove(at);
        let rest = self.linear(items, constant);
        let is_free =
            !self.mentions(rest, var) && (self.after_index(var).is_none() || !self.unknowns(rest).contains(&var));
        is_free.then_some((factor, rest))
    }
}
