//! Constraint propagation: simplifies one case as far as its own conditions allow, before it is split any further.

use super::{Case, Splitter};
use crate::base::budget::with_stack;
use crate::plan::term::{Fold, Node, Rewriter, States, Term, Terms, all_but};

/// The most linear conditions that are tried against each other.
const MAX_COMBINED: usize = 6;

impl Splitter<'_> {
    /// The case, simplified by what it says of single stones and piles until nothing more follows, or `None` if it
    /// turns out impossible. An `exists` that involves B or a witness is opened, and its variable becomes a witness.
    pub(super) fn propagate(&mut self, case: Case) -> Option<Case> {
        let Case { mut conditions, states, mut witnesses } = case;
        self.terms.work += states.len() as u64 / 8;
        if states.contains(&States::NONE) {
            return None;
        }
        let mut known = Rewriter::assuming(states);
        loop {
            let mut pending = Vec::with_capacity(conditions.len());
            for condition in conditions.iter().rev() {
                let parts = if let Node::And(parts) = self.terms.node(*condition) {
                    parts
                } else {
                    std::slice::from_ref(condition)
                };
                pending.extend(parts.iter().rev());
            }
            // Knowledge of any one stone would expand a condition on a range of stones, so such conditions are read
            // first.
            pending.sort_by_key(|&condition| matches!(self.terms.node(condition), Node::Stones(..)));
            let mut kept = Vec::new();
            let mut outdated = false;
            while let Some(condition) = pending.pop() {
                if self.budget.must_stop() {
                    kept.extend(pending.into_iter().chain([condition]));
                    return Some(Case { conditions: kept, states: known.states().to_vec(), witnesses });
                }
                if let Node::Stones(range, states, except) = self.terms.node(condition) {
                    let mut is_narrower = false;
                    for stone in all_but(range, except) {
                        is_narrower |= known.narrow(stone as usize, *states)?;
                    }
                    outdated |= is_narrower && !kept.is_empty();
                    continue;
                }
                let condition = known.rewrite(self.terms, condition);
                let is_narrower = match *self.terms.node(condition) {
                    Node::Const(0) => return None,
                    Node::Const(_) => false,
                    Node::And(ref parts) => {
                        pending.extend(parts.iter().rev());
                        false
                    }
                    Node::Stone(stone, states) => known.narrow(stone as usize, states)?,
                    Node::Loop(Fold::Any, range, body) if !self.terms.depends_only_on_before(condition) => {
                        let var = self.terms.fresh(self.terms.var_bounds(range.var));
                        let witness = self.terms.var(var);
                        pending.extend([
                            Rewriter::replacing([(range.var, witness)]).rewrite(self.terms, body),
                            self.terms.in_range(range, witness),
                        ]);
                        witnesses.push(var);
                        false
                    }
                    _ => {
                        kept.push(condition);
                        match self.terms.as_pile_change(condition) {
                            Some((pile, may, _)) => known.narrow(pile, may)?,
                            None => false,
                        }
                    }
                };
                outdated |= is_narrower && !kept.is_empty();
            }
            let all = self.terms.and(kept.iter().copied());
            conditions = self.terms.conjuncts(all);
            if all == Term::FALSE {
                return None;
            }
            kept.sort_unstable();
            kept.dedup();
            if !outdated && conditions.len() >= kept.len() {
                return Some(Case { conditions, states: known.states().to_vec(), witnesses });
            }
        }
    }

    /// The case with equations added to or subtracted from its other linear conditions wherever that shortens them, or
    /// `None` if it turns out impossible.
    pub(super) fn shorten_by_equations(&mut self, mut case: Case) -> Option<Case> {
        // On piles an enumeration bounds each size by every equation as it stands.
        if !self.terms.layout.has_stones() {
            return Some(case);
        }
        let terms = &mut *self.terms;
        let is_linear = |terms: &Terms, condition| {
            terms.uses_after(condition) && terms.as_range(condition).is_some()
                || self.setting.assumed.binary_search(&condition).is_ok() && terms.as_equation(condition).is_some()
        };
        let linear: Vec<usize> =
            (0..case.conditions.len()).filter(|&at| is_linear(terms, case.conditions[at])).take(MAX_COMBINED).collect();
        let mut changed = false;
        for (&at, &other, sign) in
            linear.iter().flat_map(|at| linear.iter().flat_map(move |other| [(at, other, 1), (at, other, -1)]))
        {
            let pair = terms.as_range(case.conditions[at]).zip(terms.as_equation(case.conditions[other]));
            let Some(((core, (low, high)), (equation, value))) =
                pair.filter(|_| at != other && terms.uses_after(case.conditions[at]))
            else {
                continue;
            };
            let shorter = terms.if_it_fits(|terms| {
                let sum = terms.linear([(core, 1), (equation, sign)], -sign * value);
                (length(terms, sum) < length(terms, core)).then(|| terms.within(sum, low, high))
            });
            if let Some(shorter) = shorter.flatten() {
                case.conditions[at] = shorter;
                changed = true;
            }
        }
        if changed {
            self.propagate(case).and_then(|case| with_stack(|| self.shorten_by_equations(case)))
        } else {
            Some(case)
        }
    }
}

/// The length of a sum, in which a summand that only asks whether a stone changes counts for little.
fn length(terms: &Terms, sum: Term) -> usize {
    let is_change = |item| matches!(*terms.node(item), Node::Stone(_, states) if !states.meets(States::UNCHANGED));
    terms.summands(sum).0.into_iter().map(|(item, _)| if is_change(item) { 1 } else { 3 }).sum()
}
