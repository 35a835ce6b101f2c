//! Replaces a costly condition on one quantity, such as "the number taken is prime", by the set of
//! the values for which it holds.

use crate::base::budget::Budget;
use crate::base::tuning::Method;
use crate::eval::Scheme;
use crate::plan::lower::Recipe;
use crate::plan::machine::{Machine, Registers};
use crate::plan::term::{Map, Node, Rewriter, Term, Terms};

/// Values tried for one rule, over all its conditions.
const MAX_VALUES: i64 = 1 << 21;

pub struct Tabulator<'a> {
    recipes: &'a [Recipe],
    scheme: &'a Scheme,
    budget: &'a Budget,
    done: Map<Term, Term>,
    values_left: i64,
}

impl<'a> Tabulator<'a> {
    pub fn new(recipes: &'a [Recipe], scheme: &'a Scheme, budget: &'a Budget) -> Self {
        Self { recipes, scheme, budget, done: Map::default(), values_left: MAX_VALUES }
    }

    /// The condition as membership in a set, or the condition itself if it cannot be tabulated.
    pub fn simplify(&mut self, terms: &mut Terms, condition: Term) -> Term {
        if !self.done.contains_key(&condition) {
            let simpler = terms.if_it_fits(|terms| self.tabulate(terms, condition)).flatten();
            self.done.insert(condition, simpler.unwrap_or(condition));
        }
        self.done[&condition]
    }

    /// The condition as membership in a set, or `None` unless it is costly, and depends only on one quantity with few
    /// enough values.
    fn tabulate(&mut self, terms: &mut Terms, condition: Term) -> Option<Term> {
        if terms.layout.has_stones() || !terms.uses_after(condition) || !terms.locals(condition).is_empty() {
            return None;
        }
        let inside = terms.subterms(condition);
        inside.iter().find(|&&term| {
            matches!(terms.node(term), Node::Apply(..) | Node::Loop(..) | Node::Opaque(..) | Node::Lookup(..))
        })?;
        let quantity = inside.iter().find_map(|&term| share_of_positions(terms, term))?;
        let (low, high) = terms.bounds(quantity);
        // One unknown is rewritten in terms of the quantity and the other variables. Those others must then cancel out.
        let var = *terms.unknowns(quantity).first()?;
        let (factor, rest) =
            terms.isolate(quantity, var).filter(|(factor, _)| factor.abs() == 1 && high - low < self.values_left)?;
        let probe = terms.fresh((low, high));
        let value = terms.var(probe);
        let solved = terms.linear([(value, factor), (rest, -factor)], 0);
        let test = Rewriter::replacing([(var, solved)]).rewrite(terms, condition);
        if terms.overflowed || terms.uses_before(test) || terms.uses_after(test) {
            return None;
        }
        self.values_left -= high - low + terms.len() as i64 / 16;
        let mut registers = Registers::new(terms);
        let mut machine = Machine::new(terms, self.recipes, self.scheme, self.budget, &mut registers);
        let mut members = Vec::new();
        for value in low..=high {
            machine.set(probe, value);
            members.extend(machine.holds(test).then_some(value));
            if machine.gave_up || value % 1024 == 0 && self.budget.check().is_err() {
                self.values_left = 0;
                return None;
            }
        }
        Method::Tabulation.note();
        Some(terms.in_set(quantity, members.into()))
    }
}

/// The sum, in lowest terms, of those summands of `term` that are variables of A or B, or `None` if no summand is.
fn share_of_positions(terms: &mut Terms, term: Term) -> Option<Term> {
    let (mut items, _) = terms.summands(term);
    items.retain(|&(item, _)| matches!(terms.node(item), Node::Var(_)) && terms.locals(item).is_empty());
    (!items.is_empty()).then(|| terms.lowest_terms(items, None).1)
}
