//! Looks for *discarded* steps: those of which a clause is true, but which the board refuses before the clause is
//! asked.
//!
//! The clause is lowered on a wider board than its own. A step found there is only a candidate, which the caller
//! confirms with the literal evaluator.

use std::sync::Arc;

use super::coding::Coding;
use super::generate::enumeration::{Enumeration, Enumerator};
use super::generate::order::enumeration;
use super::lower::formula::{attempt, candidate, lowered_clause, passes_positions, seen_by};
use super::lower::{Lowering, Recipe};
use super::machine::{Machine, Registers};
use super::solver::{Answer, Solver};
use super::split::{Case, Setting, split};
use super::term::{Layout, Node, States, Term, Terms, Var};
use crate::base::budget::Budget;
use crate::base::tuning::{Effort, Method, Tuning};
use crate::check::tree::Clause;
use crate::eval::{Position, Scheme};

/// Values tried for one case at one position.
const STEPS_PER_CASE: u64 = 400;
/// A clause with more cases than this is not examined.
const MAX_CASES: usize = 5000;
/// A board on which a variable may exceed this is not examined.
const MAX_BOUND: i64 = 1 << 50;

/// On `piles`, `stones` or `state`: finds the steps that a clause's equations lead to, but that exceed a bound of the
/// board, do not lower the measure, or move stones between piles that can only shrink.
pub struct Discards {
    scheme: Arc<Scheme>,
    terms: Terms,
    recipes: Vec<Recipe>,
    coding: Coding,
    /// The cases to enumerate, each with the index of its clause.
    cases: Vec<(usize, Enumeration)>,
    registers: Registers,
}

impl Discards {
    /// The finder for a scheme, or `None` if the rule shows that no step is discarded, or cannot be compiled.
    pub fn new(scheme: &Arc<Scheme>, budget: &Budget) -> Option<Discards> {
        let real = Layout::of(scheme)?;
        let coding = Coding::new(scheme, &real, &real.before);
        if coding.sizes().is_empty() && !scheme.has_measure() || real.before.iter().any(|bounds| bounds.1 > MAX_BOUND) {
            return None;
        }
        let largest = coding.sizes().iter().map(|&index| real.after[index].1).max().unwrap_or(0);
        // A number that can grow this large is treated as unbounded, and its case is dropped.
        let far = (largest + 64).saturating_pow(2).min(1 << 28).max(64 * largest);
        let mut wide = Layout { shrinking: false, may_stay: true, ..real.clone() };
        coding.sizes().iter().for_each(|&index| wide.after[index].1 = 2 * far);
        // Splitting by differences would expose equations inside a count, and those do not say what B is.
        let tuning = Tuning { off: Method::Differences.into(), ..Tuning::default() };
        let mut lowering = Lowering::new(scheme, Terms::new(wide), tuning, budget);
        let mut leads = Vec::new();
        for (index, clause) in scheme.module.moves.iter().enumerate() {
            let cases = equation_cases(&mut lowering, clause, &real, coding.sizes(), budget).unwrap_or_default();
            leads.extend(cases.into_iter().map(|(case, wanted)| (index, case, wanted)));
        }
        let Lowering { terms, recipes, .. } = lowering;
        let mut solver = Solver::new(terms, &recipes, scheme, tuning, budget);
        leads.retain(|(_, case, wanted)| {
            let conditions = case.all_conditions(&mut solver.terms);
            let is_far = |&index: &usize| {
                let number = solver.terms.var(solver.terms.after(index));
                let is_far = solver.terms.within(number, far, i64::MAX);
                matches!(solver.solve(conditions.iter().copied().chain([is_far])), Answer::Yes(_))
            };
            !coding.sizes().iter().filter(|&&index| case.states[index].meets(States::ADDED)).any(is_far)
                && solver.may_hold(conditions.iter().copied().chain([*wanted]))
        });
        let mut terms = solver.terms;
        let setting = Setting { scheme, recipes: &recipes, assumed: &[], tuning };
        let mut cases = Vec::new();
        for (clause, case, wanted) in leads {
            let mut conditions = case.conditions.clone();
            conditions.extend(case.states.iter().enumerate().map(|(index, &states)| terms.in_states(index, states)));
            let all = terms.and(conditions.into_iter().chain([wanted]));
            for mut narrowed in split(&mut terms, all, Effort::None, setting, budget) {
                narrowed.witnesses.extend(&case.witnesses);
                cases.push((clause, enumeration(&mut terms, &narrowed, tuning, budget)?));
            }
        }
        let registers = Registers::new(&terms);
        let is_useful = !cases.is_empty() && !terms.overflowed;
        is_useful.then(|| Discards { scheme: scheme.clone(), terms, recipes, coding, cases, registers })
    }

    /// Some of the discarded steps from a position, each as the index of its clause and a B that may lie outside the
    /// board. The number of values tried is added to `work`.
    pub fn from(&mut self, position: &Position, work: &mut u64, budget: &Budget) -> Vec<(usize, Position)> {
        let mut values = vec![0; self.terms.layout.before.len()];
        self.coding.each_value(position, |index, value| values[index] = value);
        let machine = &mut Machine::new(&self.terms, &self.recipes, &self.scheme, budget, &mut self.registers);
        machine.load_position(values.into_iter());
        let mut steps = Vec::new();
        for (clause, case) in &self.cases {
            let found = |machine: &mut Machine| {
                steps.push((*clause, self.coding.position_of(&machine.after().collect::<Vec<_>>())));
                Ok(())
            };
            let mut fuel = STEPS_PER_CASE;
            // If the enumeration ends early, the steps found so far are still candidates.
            let _ = Enumerator { machine, fuel: &mut fuel, found }.enumerate(case);
            *work += 1 + STEPS_PER_CASE - fuel;
        }
        steps
    }
}

/// The cases of a clause's equations in which they may decide B, each with the condition that the clause is true of a
/// step which the real board refuses. The result is `None` if the clause cannot be lowered, or has too many cases.
///
/// `real` is the layout of the real board, and `sizes` are the variables whose bounds a step may exceed.
fn equation_cases<'a>(
    lowering: &mut Lowering<'a>,
    clause: &'a Clause,
    real: &Layout,
    sizes: &[usize],
    budget: &Budget,
) -> Option<Vec<(Case, Term)>> {
    let pair = lowering.positions();
    let (equations, forgotten) = lowering.equations(&clause.body, &seen_by(clause, &pair))?;
    let (domain, holds) = lowered_clause(lowering, clause, &pair)?;
    let is_position = passes_positions(lowering, &pair[1])?;
    let mut refusals = Vec::new();
    if let Some(measure) = &lowering.scheme.module.measure {
        let (descends, _) = attempt(lowering, |it| it.descends(&measure.body, &pair[0], &pair[1]))?.into_parts();
        refusals.push(lowering.terms.not(descends));
    }
    // The faults are ignored: where one holds, the caller's literal evaluation fails, and drops the candidate.
    let [equations, domain, holds, is_position] = [equations, domain, holds, is_position].map(|it| it.into_parts().0);
    let terms = &mut lowering.terms;
    for &index in sizes {
        let number = terms.var(terms.after(index));
        refusals.push(terms.within(number, real.after[index].1 + 1, i64::MAX));
    }
    let is_refused = terms.or(refusals);
    let equations = terms.and([domain, equations]);
    let setting =
        Setting { scheme: lowering.scheme, recipes: &lowering.recipes, assumed: &[], tuning: lowering.tuning };
    let mut cases =
        split(terms, equations, if real.has_stones() { Effort::Alternatives } else { Effort::Full }, setting, budget);
    for case in &mut cases {
        case.conditions.retain(|&condition| !terms.locals(condition).iter().any(|var| forgotten.contains(var)));
    }
    cases.retain(|case| decides_stones(terms, case) && (!real.shrinking || decides_piles(terms, case, States::ADDED)));
    (cases.len() <= MAX_CASES).then_some(())?;
    let with_condition = |case: Case| {
        let is_spelt_out = real.shrinking && decides_piles(terms, &case, States::CHANGED);
        let moves_stones = if is_spelt_out { one_pile_grows_and_one_shrinks(terms) } else { Term::FALSE };
        let is_refused = terms.or([is_refused, moves_stones]);
        (case, terms.and([holds, is_position, is_refused]))
    };
    Some(cases.into_iter().map(with_condition).collect())
}

/// A step that only adds stones does not count, because the author of `|B| = k * k` relies on B ⊊ A to rule it out.
fn one_pile_grows_and_one_shrinks(terms: &mut Terms) -> Term {
    let ways = [States::ADDED, States::REMOVED].map(|way| {
        let each: Vec<Term> = terms.layout.numbers().map(|pile| terms.in_states(pile, way)).collect();
        terms.or(each)
    });
    terms.and(ways)
}

/// Whether each stone of B is given by A, or by an equivalence.
fn decides_stones(terms: &Terms, case: &Case) -> bool {
    let sides = case.conditions.iter().flat_map(|&condition| match *terms.node(condition) {
        Node::Iff(a, b) => vec![a, b],
        _ => Vec::new(),
    });
    let defined: Vec<usize> = sides
        .filter_map(|side| match *terms.node(side) {
            Node::Stone(stone, states) if states.needs_after() => Some(stone as usize),
            _ => None,
        })
        .collect();
    (0..terms.layout.stones).all(|stone| !case.states[stone].is_open() || defined.contains(&stone))
}

/// Whether each pile that may change in one of these `ways` is in an equation that is about more than a total of piles.
/// On plain `piles`, the author of `|A| - |B| = 2` counts on B ⊊ A, and does not ask for stones to move.
fn decides_piles(terms: &Terms, case: &Case, ways: States) -> bool {
    let decides = |pile: Var, condition: Term| {
        let Some((core, _)) = terms.as_equation(condition) else { return false };
        let summands = terms.summands(core).0;
        let factors: Vec<i64> = summands.iter().filter(|it| terms.uses_after(it.0)).map(|it| it.1).collect();
        let is_total = factors.len() > 1 && factors.iter().all(|&factor| factor == factors[0]);
        !is_total && summands.iter().any(|it| *terms.node(it.0) == Node::Var(pile))
    };
    let mut changing = (0..case.states.len()).filter(|&pile| case.states[pile].meets(ways));
    changing.all(|pile| case.conditions.iter().any(|&condition| decides(terms.after(pile), condition)))
}

/// On `heaps`: a heap and `count` smaller heaps of which `clause` is true, although it is never asked about them, or
/// `None` if no such step is found. No size or coordinate exceeds `largest`, which is at least 2.
pub fn refused_heaps(
    scheme: &Arc<Scheme>,
    clause: &Clause,
    largest: i64,
    count: usize,
    budget: &Budget,
) -> Option<[Position; 2]> {
    let layout = Layout::of_heaps_with_any_total(scheme, largest, count);
    let tuning = Tuning::default();
    let mut lowering = Lowering::new(scheme, Terms::new(layout.clone()), tuning, budget);
    let pair = lowering.positions();
    let (holds, _) = attempt(&mut lowering, |it| it.condition(&clause.body, &pair))?.into_parts();
    let mut conditions = vec![holds, candidate(&mut lowering.terms, true)];
    // A step that some clause allows is not lost.
    for other in scheme.module.moves.iter().filter(|_| holds != Term::FALSE) {
        budget.check().ok()?;
        let (domain, allows) = lowered_clause(&mut lowering, other, &pair)?;
        let allowed = lowering
            .terms
            .and([domain.into_parts().0, if std::ptr::eq(other, clause) { Term::TRUE } else { allows.into_parts().0 }]);
        conditions.push(lowering.terms.not(allowed));
    }
    let Lowering { mut terms, recipes, .. } = lowering;
    let all = terms.and(conditions);
    let cases = split(
        &mut terms,
        all,
        Effort::Alternatives,
        Setting { scheme, recipes: &recipes, assumed: &[], tuning },
        budget,
    );
    let mut solver = Solver::new(terms, &recipes, scheme, tuning, budget);
    let [before, after] = [&layout.before, &layout.after].map(|side| Coding::new(scheme, &layout, side));
    let step = |case: Case| {
        let Answer::Yes(found) = solver.solve(case.conditions) else { return None };
        let mut values = vec![1; layout.before.len() + layout.after.len()];
        found.into_iter().for_each(|(var, value)| values[var.index()] = value);
        let (heap, heaps) = values.split_at(layout.before.len());
        Some([before.position_of(heap), after.position_of(heaps)])
    };
    cases.into_iter().filter_map(step).min_by_key(|step| step.each_ref().map(Position::stone_count))
}
