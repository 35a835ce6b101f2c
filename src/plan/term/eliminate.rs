//! Quantifier elimination. It removes `exists`, maxima, `if` and division from linear conditions, so that interval
//! evaluation can decide them.

use super::{Fold, Function, Node, Rewriter, Term, Terms, Var};
use crate::base::budget::with_stack;

/// Work allowed for one condition.
const WORK: u64 = 1_000_000;

impl Terms {
    /// An equivalent condition that has no loop, or `None` if none is found within the work allowed.
    pub fn without_loops(&mut self, condition: Term) -> Option<Term> {
        let limit = self.work + WORK;
        self.if_it_fits(|terms| terms.eliminate(condition, limit))?
    }

    /// Whether some part of the term is left to the literal evaluator.
    pub fn is_opaque(&self, term: Term) -> bool {
        self.subterms(term).into_iter().any(|part| matches!(self.node(part), Node::Opaque(..)))
    }

    /// Removes the loops, innermost first. The result is `None` if a loop resists, or [`Terms::work`] reaches `limit`.
    fn eliminate(&mut self, mut condition: Term, limit: u64) -> Option<Term> {
        loop {
            condition = self.linearised(condition, limit)?;
            // A term is made after its parts, so the first loop has none inside it.
            let inside = self.subterms(condition).into_iter();
            let Some(first) = inside.filter(|&term| matches!(self.node(term), Node::Loop(..))).min() else {
                return Some(condition);
            };
            let Node::Loop(Fold::Any, range, body) = *self.node(first) else { return None };
            let value = self.var(range.var);
            let in_range = self.in_range(range, value);
            let body = self.and([in_range, body]);
            let exists = self.exists(range.var, body, limit)?;
            condition = Rewriter::exchanging([(first, exists)]).rewrite(self, condition);
        }
    }

    /// A condition that is free of `var`, and holds when some value within the bounds of `var` satisfies `body`. This
    /// is Fourier–Motzkin elimination, with a split into cases where a part of `body` is not a plain bound. The result
    /// is `None` if no such split helps, or the work runs out.
    fn exists(&mut self, var: Var, body: Term, limit: u64) -> Option<Term> {
        let (least, most) = self.var_bounds(var);
        let (own, mut others): (Vec<_>, Vec<_>) =
            self.conjuncts(body).into_iter().partition(|&part| self.mentions(part, var));
        if let Some(value) = self.only_value(var, &own) {
            let conditions = [self.within(value, least, most), Rewriter::replacing([(var, value)]).rewrite(self, body)];
            return Some(self.and(conditions));
        }
        let [mut lows, mut highs] = [(least, i64::MIN), (most, i64::MAX)]
            .map(|(end, missing)| Vec::from_iter((end != missing).then(|| self.constant(end))));
        for part in own {
            let Some((low, high)) = self.limits_on(var, part) else {
                let cases = self.cases(var, part).filter(|_| self.work < limit && !self.overflowed)?;
                let mut each = Vec::new();
                for (case, exchange) in cases {
                    let body = Rewriter::exchanging([exchange]).rewrite(self, body);
                    let body = self.and([case, body]);
                    each.push(with_stack(|| self.exists(var, body, limit))?);
                }
                return Some(self.or(each));
            };
            lows.extend(low);
            highs.extend(high);
        }
        // A value exists just when no lower bound exceeds an upper bound, since all the bounds are integers.
        others.extend(
            lows.iter()
                .flat_map(|&low| highs.iter().map(move |&high| (low, high)))
                .map(|(low, high)| self.at_most(low, high)),
        );
        Some(self.and(others))
    }

    /// The lower and the upper bound that `condition` puts on `var`, either of which may be absent, or `None` if the
    /// condition is not linear in `var`.
    fn limits_on(&mut self, var: Var, condition: Term) -> Option<(Option<Term>, Option<Term>)> {
        let Node::Within(core, low, high) = *self.node(condition) else { return None };
        let (factor, rest) = self.isolate(core, var)?;
        let mut solve = |end: i64, round_up: bool| {
            let dividend = self
                .linear([(rest, -factor.signum())], factor.signum() * end + i64::from(round_up) * (factor.abs() - 1));
            let divisor = self.constant(factor.abs());
            self.apply(Function::Divide, dividend, divisor)
        };
        let low = (low != i64::MIN).then_some(low);
        let high = (high != i64::MAX).then_some(high);
        let (low, high) = if factor > 0 { (low, high) } else { (high, low) };
        Some((low.map(|end| solve(end, true)), high.map(|end| solve(end, false))))
    }

    /// A split of `condition` into cases, or `None` if it has no "or" or inner comparison to split on. Each case is an
    /// assumption, with a subterm of `condition` and the truth value that the subterm then has.
    fn cases(&mut self, var: Var, condition: Term) -> Option<Vec<(Term, (Term, Term))>> {
        if let Some(negated) = self.as_or(condition).map(<[Term]>::to_vec) {
            return Some(negated.into_iter().map(|negated| (self.not(negated), (condition, Term::TRUE))).collect());
        }
        let mut inside = self.subterms_where(condition, |term| self.mentions(term, var));
        inside.sort_unstable();
        let (term, core, low, high) = inside.into_iter().find_map(|term| match *self.node(term) {
            Node::Within(core, low, high) if term != condition => Some((term, core, low, high)),
            _ => None,
        })?;
        let sides = [(i64::MIN, low.saturating_sub(1)), (high.saturating_add(1), i64::MAX)];
        let outside = sides
            .into_iter()
            .filter(|(from, to)| from < to)
            .map(|(from, to)| (self.within(core, from, to), (term, Term::FALSE)));
        Some(outside.chain([(term, (term, Term::TRUE))]).collect())
    }

    /// An equivalent condition, with quotients multiplied out and maxima and `if`s split into pieces where possible, or
    /// `None` if the work runs out or a term overflows.
    fn linearised(&mut self, mut condition: Term, limit: u64) -> Option<Term> {
        while self.work < limit && !self.overflowed {
            let inside = self.subterms(condition).into_iter();
            let simpler = |term| Some((term, self.multiplied_out(term).or_else(|| self.in_pieces(term))?));
            let pairs: Vec<_> = inside.filter_map(simpler).collect();
            if pairs.is_empty() {
                return Some(condition);
            }
            condition = Rewriter::exchanging(pairs).rewrite(self, condition);
        }
        None
    }

    /// A comparison that has a maximum or an `if` as a summand, rewritten as one comparison for each value that the
    /// summand may take, or `None` for any other condition.
    fn in_pieces(&mut self, condition: Term) -> Option<Term> {
        let Node::Within(core, low, high) = *self.node(condition) else { return None };
        self.summands(core).0.into_iter().find_map(|(item, factor)| {
            let pieces = match self.node(item).clone() {
                Node::If(test, then, otherwise) => vec![(test, then), (self.not(test), otherwise)],
                Node::Max(items) => items.iter().map(|&own| (self.at_least_all(own, &items), own)).collect(),
                _ => return None,
            };
            let piece = |(test, value)| {
                let core = self.linear([(core, 1), (item, -factor), (value, factor)], 0);
                let holds = self.within(core, low, high);
                self.and([test, holds])
            };
            let pieces: Vec<Term> = pieces.into_iter().map(piece).collect();
            Some(self.or(pieces))
        })
    }

    fn at_least_all(&mut self, own: Term, others: &[Term]) -> Term {
        let each: Vec<Term> = others.iter().map(|&other| self.at_most(other, own)).collect();
        self.and(each)
    }

    /// A comparison with its quotient multiplied out, as `a <= h / 2` becomes `2 * a <= h`, or `None` if the condition
    /// has no suitable quotient.
    fn multiplied_out(&mut self, condition: Term) -> Option<Term> {
        let Node::Within(core, low, high) = *self.node(condition) else { return None };
        let (quotient, sign, dividend, divisor) = self.summands(core).0.into_iter().find_map(|(item, sign)| {
            let Node::Apply(Function::Divide, dividend, divisor) = *self.node(item) else { return None };
            self.as_constant(divisor).filter(|&by| by > 0 && sign.abs() == 1).map(|by| (item, sign, dividend, by))
        })?;
        // This is `core * divisor`, plus the remainder of the division times `sign`. The slack allows for that
        // remainder.
        let scaled = self.linear([(core, divisor), (quotient, -sign * divisor), (dividend, sign)], 0);
        let slack = if sign > 0 { (0, divisor - 1) } else { (1 - divisor, 0) };
        let end = |end: i64, slack| {
            let is_missing = |end| end == i64::MIN || end == i64::MAX;
            if is_missing(end) {
                Some(end)
            } else {
                end.checked_mul(divisor)?.checked_add(slack).filter(|&end| !is_missing(end))
            }
        };
        Some(self.within(scaled, end(low, slack.0)?, end(high, slack.1)?))
    }
}
