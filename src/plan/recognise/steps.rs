//! Recognises a rule on piles that is a fixed set of steps, each with a condition on A and one on B.
//!
//! The steps are found by listing them, not by matching a formula, so every wording gives the same set.

use indexmap::IndexSet;

use super::radix::{StepNumber, encode, units};
use crate::base::budget::Budget;
use crate::base::source::Span;
use crate::base::tuning::Tuning;
use crate::eval::Scheme;
use crate::plan::generate::compile::Plan;
use crate::plan::generate::enumeration::{Cut, Enumerator};
use crate::plan::generate::order::arrange;
use crate::plan::machine::tester::Tester;
use crate::plan::machine::{Machine, Registers};
use crate::plan::split::Case;
use crate::plan::term::{Map, Rewriter, States, Term, Terms, Var};

/// Values tried in listing the steps of one rule, beyond a few for each position that they will serve.
const BASE_TRIES: u64 = 1 << 20;
/// The most groups that one step may be in.
const MAX_PIECES: usize = 16;

/// B is an option of A when A − B is a step of some group whose two conditions hold. No move is in two groups.
pub struct StepRule {
    pub groups: Vec<StepGroup>,
    /// The condition that a list of sizes is a position.
    pub is_position: Condition,
    /// Whether one stone may always be taken from any pile, so that all below the start is reachable.
    pub reaches_all: bool,
    /// The tester of all the conditions, in the order of their indices.
    pub tester: Tester,
    /// For each pile, the index of the group that shrinks it, or `None` unless the rule is "shrink any one pile by any
    /// amount", under conditions that treat all piles alike.
    pub symmetric: Option<Vec<usize>>,
}

/// The steps that share a condition on A and a condition on B.
pub struct StepGroup {
    pub before: Condition,
    pub after: Condition,
    /// The steps, ascending.
    pub steps: Vec<StepNumber>,
}

/// The index of a condition in [`StepRule::tester`], or `None` for the condition that always holds.
pub type Condition = Option<usize>;

/// A condition on A, and a condition on B. Both are written in the variables of A.
type Gates = (Term, Term);

struct StepLister<'a> {
    plan: &'a Plan,
    scheme: &'a Scheme,
    budget: &'a Budget,
    tuning: Tuning,
    start: &'a [i64],
    terms: Terms,
    /// For each pile, the amount taken from it.
    amounts: Vec<Var>,
    /// How many more values may be tried.
    tries: u64,
}

impl StepRule {
    /// The rule as the steps that fit in `start`, or `None` if it has no such form, or too many steps. `positions` is
    /// about how many positions the steps will serve. The caller must have checked that the rule can raise no error.
    ///
    /// If a condition makes the steps depend on the position, `obstacle` is set to the first such condition.
    pub(in crate::plan) fn of(
        plan: &Plan,
        scheme: &Scheme,
        start: &[i64],
        positions: u64,
        tuning: Tuning,
        budget: &Budget,
        obstacle: &mut Option<Span>,
    ) -> Option<StepRule> {
        let layout = &plan.terms.layout;
        if layout.has_stones() || !layout.shrinking {
            return None;
        }
        // This leaves room to count the moves of every position below the start.
        start.iter().try_fold(1 << 32, |size: StepNumber, &pile| size.checked_mul(pile as StepNumber + 1))?;
        let mut terms = plan.terms.clone();
        let amounts = start.iter().map(|&size| terms.fresh((0, size))).collect();
        let mut lister = StepLister {
            plan,
            scheme,
            budget,
            tuning,
            start,
            terms,
            amounts,
            tries: BASE_TRIES.saturating_add(positions.saturating_mul(8)),
        };
        let mut found: indexmap::IndexMap<Gates, Vec<StepNumber>> = Default::default();
        for case in &plan.cases {
            let (gates, steps) = lister.case(case, obstacle)?;
            let all = found.entry(gates).or_default();
            budget.grow(all, steps.len()).ok()?;
            all.extend(steps);
        }
        let groups = lister.without_overlap(found)?;
        let is_position = lister.on_before(plan.is_position);
        let symmetric = lister.symmetry(&groups, is_position);
        let free = groups.iter().find(|group| group.0 == (Term::TRUE, Term::TRUE)).map_or(&[][..], |group| &group.1);
        let reaches_all = units(start).all(|(size, unit)| size == 0 || free.binary_search(&unit).is_ok());
        let mut conditions = IndexSet::new();
        let mut index = |condition| (condition != Term::TRUE).then(|| conditions.insert_full(condition).0);
        let groups = groups
            .into_iter()
            .map(|((before, after), steps)| StepGroup { before: index(before), after: index(after), steps })
            .collect();
        let is_position = index(is_position);
        (!lister.terms.overflowed).then(|| StepRule {
            groups,
            is_position,
            reaches_all,
            tester: Tester::new(lister.terms, &plan.recipes, conditions.into_iter().collect(), &[], tuning),
            symmetric,
        })
    }
}

/// A condition of a case that is not about the step alone.
struct PositionCondition {
    /// The condition, in the variables of A and of the step.
    term: Term,
    /// Whether the condition is about A (0) or about B (1), with its form in the variables of A, or `None` if it needs
    /// both.
    side: Option<(usize, Term)>,
    /// The condition may be false somewhere that a step of the case fits, so it must be tested.
    needed: bool,
}

impl StepLister<'_> {
    fn replacing(
        &mut self,
        piles: impl Iterator<Item = usize>,
        from: fn(&Terms, usize) -> Var,
        to: fn(&Terms, usize) -> Var,
    ) -> Rewriter {
        let terms = &mut self.terms;
        Rewriter::replacing(piles.map(|pile| (from(terms, pile), terms.var(to(terms, pile)))))
    }

    /// A condition on B, rewritten in the variables of A.
    fn on_before(&mut self, condition: Term) -> Term {
        self.replacing(0..self.start.len(), Terms::after, Terms::before).rewrite(&mut self.terms, condition)
    }

    /// The gates and the steps of one case, or `None` if its steps cannot be listed.
    fn case(&mut self, case: &Case, obstacle: &mut Option<Span>) -> Option<(Gates, Vec<StepNumber>)> {
        let piles = 0..self.start.len();
        let mut to_after = self.replacing(
            piles.clone().filter(|&pile| case.states[pile] == States::UNCHANGED),
            Terms::before,
            Terms::after,
        );
        let terms = &mut self.terms;
        let mut to_step = Rewriter::replacing(piles.clone().map(|pile| {
            let size = terms.var(terms.before(pile));
            let amount = terms.var(self.amounts[pile]);
            (terms.after(pile), terms.subtract(size, amount))
        }));
        let changes: Vec<Term> = piles.map(|pile| terms.in_states(pile, case.states[pile])).collect();

        let mut of_step = Vec::new();
        let mut others = Vec::new();
        for &condition in case.conditions.iter().chain(&changes) {
            let term = to_step.rewrite(&mut self.terms, condition);
            let of_after = to_after.rewrite(&mut self.terms, condition);
            let side = match self.terms.locals(condition) {
                _ if !self.terms.uses_before(term) => {
                    of_step.push(term);
                    continue;
                }
                [] if !self.terms.uses_after(condition) => Some((0, condition)),
                [] if !self.terms.uses_before(of_after) => Some((1, self.on_before(of_after))),
                _ => None,
            };
            others.push(PositionCondition { term, side, needed: false });
        }
        let Some(steps) = self.list(of_step, case.live_witnesses(&self.terms), &mut others) else {
            let tied = others.iter().find(|other| other.needed && other.side.is_none());
            *obstacle = obstacle.or(tied.and_then(|other| self.terms.spans.get(&other.term).copied()));
            return None;
        };
        let [before, after] = [0, 1].map(|wanted| {
            let on_side = others
                .iter()
                .filter(|other| other.needed)
                .filter_map(|other| other.side.filter(|side| side.0 == wanted));
            self.terms.and(on_side.map(|side| side.1))
        });
        Some(((before, after), steps))
    }

    /// The steps that satisfy `of_step`. The result is `None` if they are too many, or if for some step one of `others`
    /// is about both A and B, and is neither always true nor always false where that step fits.
    fn list(
        &mut self,
        of_step: Vec<Term>,
        mut unknowns: Vec<Var>,
        others: &mut [PositionCondition],
    ) -> Option<Vec<StepNumber>> {
        unknowns.extend(&self.amounts);
        let all = self.terms.and(of_step);
        let conditions = self.terms.conjuncts(all);
        let enumeration = arrange(&mut self.terms, conditions, unknowns, self.tuning, self.budget)?;
        if self.terms.overflowed {
            return None;
        }
        let mut registers = Registers::for_ranges(&self.terms);
        let mut steps = Vec::new();
        let machine = &mut Machine::new(&self.terms, &self.plan.recipes, self.scheme, self.budget, &mut registers);
        let found = |machine: &mut Machine| {
            let step = encode(self.amounts.iter().map(|&amount| machine.get(amount).0), self.start);
            for (pile, (&amount, &size)) in self.amounts.iter().zip(self.start).enumerate() {
                let amount = machine.get(amount).0;
                machine.confine(machine.terms.before(pile), (amount, size));
            }
            if step == 0 || others.iter().any(|other| other.side.is_none() && !machine.may_hold(other.term)) {
                return Ok(());
            }
            for other in others.iter_mut().filter(|other| !other.needed) {
                other.needed = machine.interval(other.term).0 == 0;
                if other.needed && other.side.is_none() {
                    return Err(Cut::Abandoned);
                }
            }
            self.budget.grow(&mut steps, 1)?;
            steps.push(step);
            Ok(())
        };
        Enumerator { machine, fuel: &mut self.tries, found }.enumerate(&enumeration).ok()?;
        (!machine.gave_up).then_some(steps)
    }

    /// The groups, with the steps that several of them have regrouped so that no move is allowed twice, or `None` if
    /// that takes too many groups or too much memory.
    fn without_overlap(
        &mut self,
        mut found: indexmap::IndexMap<Gates, Vec<StepNumber>>,
    ) -> Option<Vec<(Gates, Vec<StepNumber>)>> {
        found.values_mut().for_each(|steps| {
            steps.sort_unstable();
            steps.dedup();
        });
        found.retain(|_, steps| !steps.is_empty());
        if found.len() > 1 {
            self.budget.reserve(found.values().map(|steps| 64 * steps.len()).sum()).ok()?;
            let mut all: Vec<(StepNumber, Gates)> =
                found.drain(..).flat_map(|(gates, steps)| steps.into_iter().map(move |step| (step, gates))).collect();
            all.sort_unstable();
            let mut known = Map::<Vec<Gates>, Vec<Gates>>::default();
            for run in all.chunk_by(|a, b| a.0 == b.0) {
                let overlapping: Vec<Gates> = run.iter().map(|item| item.1).collect();
                if !known.contains_key(&overlapping) {
                    known.insert(overlapping.clone(), self.exclusive(&overlapping)?);
                }
                known[&overlapping].iter().for_each(|&gates| found.entry(gates).or_default().push(run[0].0));
            }
        }
        Some(found.into_iter().collect())
    }

    /// Gates that let the same pairs through as `overlapping`, but whose conditions on A exclude each other, or `None`
    /// if they would be too many.
    fn exclusive(&mut self, overlapping: &[Gates]) -> Option<Vec<Gates>> {
        if overlapping.contains(&(Term::TRUE, Term::TRUE)) {
            return Some(vec![(Term::TRUE, Term::TRUE)]);
        }
        let terms = &mut self.terms;
        // For each condition on B: the condition on A under which it applies.
        let mut pieces = indexmap::IndexMap::from([(Term::FALSE, Term::TRUE)]);
        for &(before, after) in overlapping {
            for (so_far, place) in std::mem::take(&mut pieces) {
                let halves =
                    [(terms.or([so_far, after]), terms.and([place, before])), (so_far, terms.unless(place, before))];
                for (after, place) in halves.into_iter().filter(|half| half.1 != Term::FALSE) {
                    let known = pieces.entry(after).or_insert(Term::FALSE);
                    *known = terms.or([*known, place]);
                }
            }
            if pieces.len() > MAX_PIECES {
                return None;
            }
        }
        Some(pieces.into_iter().filter(|piece| piece.0 != Term::FALSE).map(|(after, before)| (before, after)).collect())
    }

    /// The value of [`StepRule::symmetric`].
    fn symmetry(&mut self, groups: &[(Gates, Vec<StepNumber>)], is_position: Term) -> Option<Vec<usize>> {
        let mut of_pile = Vec::new();
        for (size, unit) in units(self.start) {
            let has_ray =
                |steps: &Vec<StepNumber>| (1..=size).all(|amount| steps.binary_search(&(amount * unit)).is_ok());
            of_pile.insert(0, groups.iter().position(|group| has_ray(&group.1))?);
        }
        let bounds = &self.terms.layout.before;
        let only_rays = groups.iter().map(|group| group.1.len() as i64).sum::<i64>() == self.start.iter().sum::<i64>();
        if !only_rays || !self.plan.recipes.is_empty() || bounds.iter().any(|pile| *pile != bounds[0]) {
            return None;
        }
        // Swaps of neighbours generate every permutation.
        let alike = (1..self.start.len()).all(|right| {
            let image = |pile: usize| {
                if pile + 1 == right {
                    right
                } else if pile == right {
                    right - 1
                } else {
                    pile
                }
            };
            let terms = &mut self.terms;
            let mut swap = Rewriter::replacing(
                [right - 1, right].map(|pile| (terms.before(pile), terms.var(terms.before(image(pile))))),
            );
            let gates = |pile: usize| groups[of_pile[pile]].0;
            let mut pairs = (0..of_pile.len())
                .flat_map(|pile| [(gates(pile).0, gates(image(pile)).0), (gates(pile).1, gates(image(pile)).1)]);
            swap.rewrite(terms, is_position) == is_position
                && pairs.all(|(own, other)| swap.rewrite(terms, own) == other)
        });
        alike.then_some(of_pile)
    }
}
