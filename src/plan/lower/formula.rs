//! A scheme's whole rule as terms: `position`, `measure` and each `move`, with the fault of all.

use super::{Guarded, Halt, Lowering, Purpose, Recipe, Symbol};
use crate::base::budget::Budget;
use crate::base::tuning::{Method, Tuning};
use crate::check::tree::{Body, Clause};
use crate::eval::Scheme;
use crate::eval::Value;
use crate::plan::layout::PartVariables;
use crate::plan::term::{Layout, States, Term, Terms};

/// The work allowed for one attempt to lower a clause. It grows with the size of the rule, and with the cube of the
/// number of stones, as the work on a rule about two stones at a time does.
fn work_per_clause(lowering: &Lowering) -> u64 {
    let stones = lowering.terms.layout.stones as u64;
    (4_000_000 + 100 * lowering.scheme.module.size() as u64 + 200 * stones.pow(3)).min(80_000_000)
}

/// Which steps to generate.
#[derive(Clone, Copy, PartialEq)]
pub enum Steps {
    /// Those that the rule allows.
    Moves,
    /// Those that the rule would allow if every `move` clause were true, and could change every part.
    Below,
    /// Those that the rule would allow without its `measure`.
    Unmeasured,
}

pub struct Formula {
    pub terms: Terms,
    pub recipes: Vec<Recipe>,
    /// The condition that B passes the `position` clauses.
    pub is_position: Term,
    /// Conditions on A that hold because A passes the `position` clauses too, ascending.
    pub assumed: Vec<Term>,
    /// For each `move` clause, the condition that it allows the step from A to B.
    pub clauses: Guarded<Vec<Term>>,
    /// Some part of the rule fails whenever it is evaluated. A clause with such a part may have lost all its moves.
    pub has_sure_error: bool,
}

impl Formula {
    /// The formula for a scheme's rule, or `None` if its numbers are too large for terms, or lowering runs out of
    /// resources.
    pub fn new(scheme: &Scheme, layout: Layout, steps: Steps, tuning: Tuning, budget: &Budget) -> Option<Formula> {
        let module = &scheme.module;
        let mut lowering = Lowering::new(scheme, Terms::new(layout), tuning, budget);
        let pair = lowering.positions();
        let mut checks = vec![Guarded::faultless(candidate(&mut lowering.terms, module.has_into()))];
        let is_position = passes_positions(&mut lowering, &pair[1])?;
        checks.push(is_position);
        if let Some(measure) = module.measure.as_ref().filter(|_| steps != Steps::Unmeasured) {
            checks.push(attempt(&mut lowering, |lowering| lowering.descends(&measure.body, &pair[0], &pair[1]))?);
        }
        let (domains, clauses): (Vec<Guarded>, Vec<Guarded>) = match steps {
            Steps::Below => (vec![Guarded::faultless(Term::TRUE)], vec![Guarded::faultless(Term::TRUE)]),
            Steps::Moves | Steps::Unmeasured => {
                let lower = |clause| lowered_clause(&mut lowering, clause, &pair);
                module.moves.iter().map(lower).collect::<Option<_>>()?
            }
        };
        let has_sure_error = lowering.has_sure_error;
        let of_before = (lowering.terms.layout.paired && tuning.allows(Method::Invariants))
            .then(|| passes_positions(&mut lowering, &pair[0]))
            .flatten();
        let Lowering { mut terms, recipes, .. } = lowering;
        let assumed = of_before.map(Guarded::into_parts).filter(|&(_, fault)| fault == Term::FALSE);
        let assumed = assumed.map_or(Vec::new(), |(holds, _)| terms.conjuncts(holds));
        let (holds, fault) = Guarded::rule(&mut terms, &checks, &domains, &clauses).into_parts();
        let must_change = terms.layout.has_only_stones() && !terms.layout.may_stay;
        let moved = if must_change { some_change(&mut terms) } else { Term::TRUE };
        let clauses = Guarded::new(holds, terms.and([fault, moved]));
        // The fault of the `position` clauses is part of the rule's.
        let (is_position, _) = is_position.into_parts();
        (!terms.overflowed).then_some(Formula { terms, recipes, is_position, assumed, clauses, has_sure_error })
    }
}

/// The condition that a position passes every `position` clause, or `None` if a clause cannot be lowered.
pub fn passes_positions(lowering: &mut Lowering, position: &Symbol) -> Option<Guarded> {
    let clauses = lowering.scheme.module.positions.iter();
    let each = clauses.map(|clause| condition(lowering, &clause.body, std::slice::from_ref(position)));
    let each: Vec<Guarded> = each.collect::<Option<_>>()?;
    Some(Guarded::in_turn(&mut lowering.terms, &each))
}

/// The condition that a clause is asked about a step, and the condition that it is then true, or `None` if either
/// cannot be lowered.
pub fn lowered_clause<'a>(
    lowering: &mut Lowering<'a>,
    clause: &'a Clause,
    pair: &[Symbol; 2],
) -> Option<(Guarded, Guarded)> {
    Some((domain(lowering, clause, pair)?, condition(lowering, &clause.body, &seen_by(clause, pair))?))
}

/// A and B as a clause sees them. A part of a `state` that the clause does not change is the same symbol in both.
pub fn seen_by(clause: &Clause, pair: &[Symbol; 2]) -> [Symbol; 2] {
    let (Some(changes), [Symbol::Record(names, before), Symbol::Record(_, after)]) = (&clause.changes, pair) else {
        return pair.clone();
    };
    let part = |part: usize| if changes.contains(&part) { &after[part] } else { &before[part] }.clone();
    [pair[0].clone(), Symbol::Record(names.clone(), (0..names.len()).map(part).collect())]
}

/// The condition that a clause is asked about a step: the step keeps the parts that the clause does not change, or
/// leaves heaps that the clause may leave.
fn domain<'a>(lowering: &mut Lowering<'a>, clause: &'a Clause, pair: &[Symbol; 2]) -> Option<Guarded> {
    let terms = &mut lowering.terms;
    if let Some((changes, state)) = clause.changes.as_ref().zip(lowering.scheme.state()) {
        let kept = PartVariables::all(state).into_iter().enumerate().filter(|(part, _)| !changes.contains(part));
        let kept: Vec<Term> =
            kept.flat_map(|(_, part)| part.indices()).map(|index| terms.in_states(index, States::UNCHANGED)).collect();
        return Some(Guarded::faultless(terms.and(kept)));
    }
    let Some(into) = &clause.into else {
        return Some(Guarded::faultless(if terms.layout.paired { Term::TRUE } else { total_fits(terms) }));
    };
    let count = Symbol::Const(Value::Int((terms.layout.after.len() / terms.layout.before.len()) as i64));
    attempt(lowering, |lowering| lowering.allows_heaps(into, &pair[0], &count, false)).or_else(|| {
        lowering.work_limit = u64::MAX;
        lowering.allows_heaps(into, &pair[0], &count, true).ok()
    })
}

/// On `heaps`: the condition that the heaps left have no more stones than the heap that they replace.
pub fn total_fits(terms: &mut Terms) -> Term {
    let after: Vec<Term> = (0..terms.layout.after.len()).map(|index| terms.var(terms.after(index))).collect();
    let total = terms.sum(after);
    let heap = terms.var(terms.before(0));
    terms.at_most(total, heap)
}

/// On `heaps`: an upper bound on how many heaps a move leaves, for heaps of up to `largest` stones. The result is
/// `None` if the rule shows no such bound, or the heaps are tuples.
///
/// With more heaps every clause is false, whatever value a subexpression that fails might have been meant to have.
pub fn most_heaps(scheme: &Scheme, largest: i64, tuning: Tuning, budget: &Budget) -> Option<usize> {
    let has_into = scheme.module.has_into();
    let is_limit = |&most: &u8| {
        let more = (i64::from(most) + 1, if has_into { largest.max(1 << 40) } else { largest });
        let before = vec![if has_into { (1, largest) } else { more }];
        let layout = Layout { before, after: vec![more], unbounded: largest == i64::MAX, ..Layout::default() };
        let mut lowering = Lowering::new(scheme, Terms::new(layout), tuning, budget);
        let pair = lowering.heap_and_unknown_list();
        let count = Symbol::Int(lowering.terms.var(lowering.terms.after(0)));
        scheme.module.moves.iter().all(|clause| {
            lowering.purpose = Purpose::Refutation;
            let is_asked = clause.into.as_ref().and_then(|into| {
                attempt(&mut lowering, |lowering| lowering.allows_heaps(into, &pair[0], &count, false))
            });
            is_asked.is_some_and(|is_asked| is_asked.is_never_true() && !lowering.terms.overflowed)
                || [Purpose::Refutation, Purpose::RefutationPastFaults].into_iter().any(|purpose| {
                    lowering.purpose = purpose;
                    let lowered = attempt(&mut lowering, |lowering| lowering.condition(&clause.body, &pair));
                    lowered.is_some_and(|lowered| lowered.is_never_true() && !lowering.terms.overflowed)
                })
        })
    };
    [0, 1, 2, 3, 4, 6, 8, 16]
        .into_iter()
        .take_while(|&most| scheme.module.heap_width().is_none() && (has_into || i64::from(most) + 1 < largest))
        .find(is_limit)
        .map(usize::from)
}

/// Lowers a clause, or else leaves all of it opaque. The result is `None` if even that fails.
fn condition<'a>(lowering: &mut Lowering<'a>, body: &'a Body, arguments: &[Symbol]) -> Option<Guarded> {
    attempt(lowering, |lowering| lowering.condition(body, arguments)).or_else(|| {
        lowering.work_limit = u64::MAX;
        lowering.opaque_condition(body, arguments).ok()
    })
}

/// Runs `work` with quantifiers unrolled, and if that fails, again with most of them left as loops. The result is
/// `None` if both attempts fail.
pub fn attempt<'a>(
    lowering: &mut Lowering<'a>,
    work: impl Fn(&mut Lowering<'a>) -> Result<Guarded, Halt>,
) -> Option<Guarded> {
    let tuning = lowering.tuning;
    // Only unrolling can name the stones one by one, while piles do well with loops.
    let generous = if lowering.terms.layout.has_stones() { 1 << 16 } else { 64 };
    [generous, 8].into_iter().find_map(|unroll| {
        lowering.memo.forget();
        lowering.unroll = unroll.min(tuning.unroll);
        lowering.work_limit =
            lowering.terms.work + if tuning.allows(Method::Lowering) { work_per_clause(lowering) } else { 0 };
        work(lowering).ok().inspect(|_| Method::Lowering.note())
    })
}

/// The condition that the board itself puts on B. With `any_total`, the heaps left may have more stones than the heap
/// that they replace. On `stones` the generators see to it that B is not A.
pub fn candidate(terms: &mut Terms, any_total: bool) -> Term {
    let after: Vec<Term> = (0..terms.layout.after.len()).map(|index| terms.var(terms.after(index))).collect();
    if !terms.layout.paired {
        let whole: Vec<Term> = (0..terms.layout.before.len()).map(|place| terms.var(terms.before(place))).collect();
        let radix = terms.layout.before[0].1.saturating_add(1);
        let mut conditions = Vec::from_iter((!any_total).then(|| total_fits(terms)));
        let mut previous = None;
        for heap in after.chunks(whole.len()) {
            // Of heaps that are numbers the first is the largest, so only that one need be compared with the whole
            // heap.
            if previous.is_none() || whole.len() > 1 {
                conditions.extend(heap.iter().zip(&whole).map(|(&own, &most)| terms.at_most(own, most)));
                let totals = [heap, &whole].map(|places| terms.sum(places.iter().copied()));
                conditions.push(terms.less(totals[0], totals[1]));
            }
            let rank = heap[1..].iter().fold(heap[0], |rank, &place| terms.linear([(rank, radix), (place, 1)], 0));
            conditions.extend(previous.replace(rank).map(|previous| terms.at_most(rank, previous)));
        }
        return terms.and(conditions);
    }
    if terms.layout.has_stones() || !terms.layout.shrinking {
        return Term::TRUE;
    }
    let steps: Vec<Term> = (0..after.len()).map(|pile| terms.step(pile)).collect();
    let taken = terms.sum(steps);
    terms.positive(taken)
}

fn some_change(terms: &mut Terms) -> Term {
    let changes: Vec<Term> =
        (0..terms.layout.after.len()).map(|stone| terms.in_states(stone, States::CHANGED)).collect();
    terms.or(changes)
}
