//! Splits a case on piles by whether a pile of B equals another pile of A, where that equation is buried in a larger
//! condition, as in a rule about the set of the sizes.
//!
//! Most combinations of answers contradict the order of the piles. A difference-bound matrix shows which.

use super::{Case, Splitter, TooMany};
use crate::base::budget::with_stack;
use crate::base::tuning::Method;
use crate::plan::term::{Bounds, Node, Rewriter, States, Term, Terms};

const MAX_PILES: usize = 8;
/// Sums of two bounds must fit.
const MAX_SIZE: i64 = 1 << 58;

/// A difference-bound matrix over the sizes of A, the sizes of B, and the number 0, in that order.
struct DifferenceBounds {
    /// `most[a][b]` is the most by which size a can exceed size b.
    most: Vec<Vec<i64>>,
}

/// Two sizes, a range, and whether the first size minus the second lies in that range (`true`) or outside it.
type Comparison = ([usize; 2], Bounds, bool);

impl Splitter<'_> {
    /// Splits a case on its buried equations. Returns whether it did.
    pub(super) fn try_differences(&mut self, case: &Case) -> bool {
        let layout = &self.terms.layout;
        let suits = layout.paired
            && !layout.has_stones()
            && layout.after.len() <= MAX_PILES
            && layout.after.iter().all(|bounds| bounds.1 <= MAX_SIZE)
            && self.setting.tuning.allows(Method::Differences);
        suits && self.hidden_equation(case).is_some() && self.attempt(|this| this.split_equations(case.clone()))
    }

    /// The comparisons that are parts of larger conditions.
    fn hidden_comparisons(&self, case: &Case) -> Vec<(Term, Comparison)> {
        let larger = case.conditions.iter().filter(|&&condition| comparison(self.terms, condition).is_none());
        let parts = larger.flat_map(|&condition| self.terms.subterms(condition));
        parts.filter_map(|part| Some((part, comparison(self.terms, part).filter(|it| it.2)?))).collect()
    }

    /// An equation inside a larger condition that relates a pile of A to a different pile of B, or `None` if the case
    /// has no such equation.
    fn hidden_equation(&self, case: &Case) -> Option<Term> {
        let piles = case.states.len();
        let is_across = |[a, b]: [usize; 2]| a < piles && (piles..2 * piles).contains(&b) && b - piles != a;
        let mut hidden = self.hidden_comparisons(case).into_iter();
        hidden.find(|&(part, (pair, ..))| is_across(pair) && self.terms.as_equation(part).is_some()).map(|it| it.0)
    }

    fn split_equations(&mut self, case: Case) -> Result<(), TooMany> {
        self.check_limits()?;
        let Some(case) = self.decide_comparisons(case) else { return Ok(()) };
        let Some(equation) = self.hidden_equation(&case) else {
            Method::Differences.note();
            return self.split(case);
        };
        [true, false].into_iter().try_for_each(|holds| {
            let mut rewriter = Rewriter::exchanging([(equation, Term::of(holds))]);
            let mut conditions: Vec<Term> =
                case.conditions.iter().map(|&it| rewriter.rewrite(self.terms, it)).collect();
            conditions.push(if holds { equation } else { self.terms.not(equation) });
            with_stack(|| self.split_equations(Case { conditions, ..case.clone() }))
        })
    }

    /// The case with each comparison that the others decide replaced by its truth value, or `None` if the case is
    /// impossible.
    fn decide_comparisons(&mut self, case: Case) -> Option<Case> {
        let mut case = self.propagate(case)?;
        let mut known = case.all_conditions(self.terms);
        known.extend(self.setting.assumed);
        let known: Vec<Term> = known.into_iter().flat_map(|condition| self.terms.conjuncts(condition)).collect();
        let differences = DifferenceBounds::new(self.terms, &known)?;
        self.terms.work += (differences.most.len() as u64).pow(3) / 4;
        let old_states = case.states.clone();
        let old_conditions = case.conditions.clone();
        let piles = case.states.len();
        for (pile, states) in case.states.iter_mut().enumerate() {
            let (least, most) = differences.between([pile, piles + pile]);
            let ways =
                [(least < 0, States::ADDED), (least <= 0 && 0 <= most, States::UNCHANGED), (most > 0, States::REMOVED)];
            *states = *states & ways.into_iter().filter(|way| way.0).fold(States::NONE, |all, way| all | way.1);
        }
        let decided = |(part, own): (Term, Comparison)| Some((part, Term::of(differences.decide(own)?)));
        let mut rewriter = Rewriter::exchanging(self.hidden_comparisons(&case).into_iter().filter_map(decided));
        for condition in &mut case.conditions {
            *condition = match comparison(self.terms, *condition) {
                None => rewriter.rewrite(self.terms, *condition),
                // Saying on which side of the excluded range the difference lies keeps the options in one run.
                Some((pair, (low, high), false)) => match (differences.between(pair), self.terms.node(*condition)) {
                    ((least, _), &Node::Not(hole)) if least > high => self.beside(hole, (high + 1, i64::MAX)),
                    ((_, most), &Node::Not(hole)) if most < low => self.beside(hole, (i64::MIN, low - 1)),
                    _ => *condition,
                },
                Some(_) => *condition,
            };
        }
        let is_same = case.states == old_states && case.conditions == old_conditions;
        if is_same || self.check_limits().is_err() { Some(case) } else { with_stack(|| self.decide_comparisons(case)) }
    }

    /// The condition that the term which `condition` compares lies in another range.
    fn beside(&mut self, condition: Term, (low, high): Bounds) -> Term {
        let (core, _) = self.terms.as_range(condition).expect("it is a comparison");
        self.terms.within(core, low, high)
    }
}

/// A condition as a [`Comparison`], or `None` unless it compares one size, or the difference of two, with constants.
fn comparison(terms: &Terms, condition: Term) -> Option<Comparison> {
    if let Node::Not(inner) = *terms.node(condition) {
        return comparison(terms, inner).map(|(pair, range, holds)| (pair, range, !holds));
    }
    let zero = 2 * terms.layout.after.len();
    let size =
        |term| if let Node::Var(var) = terms.node(term) { Some(var.index()).filter(|&it| it < zero) } else { None };
    let (core, range) = terms.as_range(condition)?;
    let pair = match terms.node(core) {
        Node::Linear(items, 0) if matches!(items[..], [(_, 1), (_, -1)]) => [size(items[0].0)?, size(items[1].0)?],
        _ => [size(core)?, zero],
    };
    Some((pair, range, true))
}

impl DifferenceBounds {
    /// The matrix for the comparisons among `conditions`, or `None` if it shows that they cannot all hold.
    fn new(terms: &Terms, conditions: &[Term]) -> Option<DifferenceBounds> {
        let layout = &terms.layout;
        let bounds: Vec<Bounds> = layout.before.iter().chain(&layout.after).copied().chain([(0, 0)]).collect();
        let row = |(a, own): (usize, &Bounds)| {
            (0..bounds.len()).map(|b| if a == b { 0 } else { own.1 - bounds[b].0 }).collect()
        };
        let mut all = DifferenceBounds { most: bounds.iter().enumerate().map(row).collect() };
        for pile in (0..layout.after.len()).filter(|_| layout.shrinking) {
            all.limit([layout.after.len() + pile, pile], 0)?;
        }
        let comparisons: Vec<Comparison> = conditions.iter().filter_map(|&it| comparison(terms, it)).collect();
        loop {
            let mut is_tighter = false;
            for &([a, b], (low, high), holds) in &comparisons {
                let (least, most) = all.between([a, b]);
                let (low, high) = match holds {
                    true => (low, high),
                    false => (if least >= low { high + 1 } else { least }, if most <= high { low - 1 } else { most }),
                };
                is_tighter |= all.limit([a, b], high)? | all.limit([b, a], -low)?;
            }
            if !is_tighter {
                return Some(all);
            }
        }
    }

    /// Records that size a exceeds size b by at most `most`, with all that follows. Gives whether that tightened the
    /// matrix, or `None` if it is a contradiction.
    fn limit(&mut self, [a, b]: [usize; 2], most: i64) -> Option<bool> {
        if most >= self.most[a][b] {
            return Some(false);
        }
        (most + self.most[b][a] >= 0).then_some(())?;
        let from_b = self.most[b].clone();
        for row in &mut self.most {
            let to_b = row[a] + most;
            row.iter_mut().zip(&from_b).for_each(|(own, onward)| *own = (to_b + onward).min(*own));
        }
        Some(true)
    }

    /// Bounds on size a minus size b.
    fn between(&self, [a, b]: [usize; 2]) -> Bounds {
        (-self.most[b][a], self.most[a][b])
    }

    /// Whether the difference lies in the comparison's range, or `None` if the matrix does not tell.
    fn decide(&self, (pair, (low, high), _): Comparison) -> Option<bool> {
        let (least, most) = self.between(pair);
        let must = low <= least && most <= high;
        (must || most < low || high < least).then_some(must)
    }
}
