//! Turns a case into an enumeration: the order in which to choose the unknowns, and what each choice may be.

use std::cmp::Reverse;

use super::enumeration::{Enumeration, Level, Limit, Sieve};
use crate::base::budget::Budget;
use crate::base::tuning::{Method, Tuning};
use crate::plan::split::Case;
use crate::plan::term::{Function, Lookup, Node, States, Term, Terms, Var, magnitude};

/// A condition that still has unknowns to choose.
struct Pending {
    condition: Term,
    /// Its variables that have no value yet, ascending.
    unknowns: Vec<Var>,
}

/// The enumeration for the values of B and of the witnesses that satisfy `case`, or `None` if work must stop.
pub fn enumeration(terms: &mut Terms, case: &Case, tuning: Tuning, budget: &Budget) -> Option<Enumeration> {
    let mut conditions = case.conditions.clone();
    let mut fixed = Vec::new();
    let mut unknowns = case.live_witnesses(terms);
    for index in 0..terms.layout.after.len() {
        let states = case.states.get(index).copied().unwrap_or(States::ALL);
        if states == States::UNCHANGED || index < terms.layout.stones && !states.is_open() {
            fixed.push((index, states));
        } else {
            unknowns.push(terms.after(index));
        }
        if terms.layout.paired {
            // For a fixed stone this leaves only what A must be.
            let unchanged = fixed.last().is_some_and(|last| last.0 == index);
            conditions.push(if unchanged {
                terms.in_states(index, states.of_before())
            } else {
                terms.in_states(index, states)
            });
        }
    }
    let all = terms.and(conditions);
    let conditions = terms.conjuncts(all);
    Some(Enumeration { fixed, ..arrange(terms, conditions, unknowns, tuning, budget)? })
}

/// The enumeration for the values of `unknowns` that satisfy `conditions`, or `None` if work must stop. Other things
/// being equal, the unknowns are chosen in the given order.
pub fn arrange(
    terms: &mut Terms,
    conditions: Vec<Term>,
    mut unknowns: Vec<Var>,
    tuning: Tuning,
    budget: &Budget,
) -> Option<Enumeration> {
    let among = |condition| terms.unknowns(condition).into_iter().filter(|var| unknowns.contains(var)).collect();
    let pending = conditions
        .into_iter()
        .take_while(|_| !budget.must_stop())
        .map(|condition| Pending { condition, unknowns: among(condition) });
    let (guards, mut pending): (Vec<_>, Vec<_>) = pending.partition(|it| it.unknowns.is_empty());
    let mut levels = Vec::new();
    while !unknowns.is_empty() {
        if budget.must_stop() {
            return None;
        }
        let var = unknowns.remove(best_next(terms, &pending, &unknowns));
        let mut level =
            Level { var, limits: Vec::new(), sieve: None, checks: Vec::new(), prunes: Vec::new(), is_run: false };
        for waiting in &mut pending {
            let Ok(at) = waiting.unknowns.binary_search(&var) else { continue };
            waiting.unknowns.remove(at);
            let condition = waiting.condition;
            let last = waiting.unknowns.is_empty();
            if let Some(limit) = limit(terms, condition, var, last) {
                level.limits.push(limit);
            } else if last {
                let own = sieve(terms, condition, var).filter(|sieve| tuning.allows(sieve.method()));
                level.sieve = level.sieve.into_iter().chain(own).min_by_key(|&sieve| Reverse(spacing(terms, sieve)));
                level.checks.push(condition);
            } else {
                level.prunes.push(condition);
            }
        }
        pending.retain(|waiting| !waiting.unknowns.is_empty());
        levels.push(level);
    }
    // Between two choices that each have only one value, pruning saves nothing.
    for at in 1..levels.len() {
        if levels[at - 1..=at].iter().all(|level| level.limits.iter().any(Limit::fixes)) {
            levels[at - 1].prunes.clear();
        }
    }
    if let Some(at) = first_of_run(terms, &levels).filter(|_| tuning.allows(Method::Runs)) {
        levels[at].is_run = true;
    }
    let mut guards: Vec<Term> = guards.into_iter().map(|guard| guard.condition).collect();
    guards.sort_by_key(|&guard| !terms.depends_only_on_before(guard));
    (!budget.has_stopped()).then_some(Enumeration { fixed: Vec::new(), guards, levels })
}

/// The index of the last level that no equation fixes, or `None` if there is no such level, or some condition from
/// there on is not linear in the unknowns.
fn first_of_run(terms: &Terms, levels: &[Level]) -> Option<usize> {
    let at = levels.iter().rposition(|level| !level.limits.iter().any(Limit::fixes))?;
    let own = &levels[at..];
    let is_linear = |term: Term| {
        let is_bare = |summand: Term| matches!(terms.node(summand), Node::Var(_));
        let is_constant = |summand| terms.unknowns(summand).iter().all(|&var| own.iter().all(|level| level.var != var));
        terms.summands(term).0.into_iter().all(|(summand, _)| is_bare(summand) || is_constant(summand))
    };
    let is_plain = |level: &Level| {
        level.checks.is_empty() && level.prunes.is_empty() && level.limits.iter().all(|limit| is_linear(limit.rest))
    };
    own.iter().all(is_plain).then_some(at)
}

/// The index of the unknown with the fewest choices, as far as the shape of the conditions tells.
fn best_next(terms: &mut Terms, pending: &[Pending], unknowns: &[Var]) -> usize {
    let mut best = (0, unknowns[0]);
    for waiting in pending.iter().filter(|waiting| waiting.unknowns.len() == 1) {
        let condition = waiting.condition;
        let var = waiting.unknowns[0];
        let is_equation = terms.as_equation(condition).is_some();
        let solves = matches!(terms.node(condition), Node::Iff(..))
            || is_equation && limit(terms, condition, var, true).is_some();
        let merit = if solves { 3 } else { sieve(terms, condition, var).map_or(usize::from(is_equation), |_| 2) };
        if merit > best.0 {
            best = (merit, var);
        }
        if merit == 3 {
            break;
        }
    }
    unknowns.iter().position(|&var| var == best.1).expect("a pending variable is unknown")
}

/// A condition as a limit on `var`, or `None` if it is not linear in `var`.
fn limit(terms: &mut Terms, condition: Term, var: Var, exact: bool) -> Option<Limit> {
    let (core, range) = terms.as_range(condition)?;
    terms.isolate(core, var).map(|(factor, rest)| Limit { factor, rest, range, exact })
}

/// A sieve for the values of `var` that may pass `condition`, or `None` if the condition has no suitable form.
fn sieve(terms: &mut Terms, condition: Term, var: Var) -> Option<Sieve> {
    let unit = |terms: &mut Terms, term| terms.isolate(term, var).filter(|(sign, _)| sign.abs() == 1);
    if let Node::InSet(member, table) = *terms.node(condition) {
        return unit(terms, member).map(|(sign, rest)| Sieve::Members { sign, rest, table });
    }
    let (core, residue) = terms.as_equation(condition)?;
    let Node::Apply(Function::Modulo, dividend, modulus) = *terms.node(core) else { return None };
    match [dividend, modulus].map(|side| terms.unknowns(side).contains(&var)) {
        [true, false] => unit(terms, dividend).map(|(sign, rest)| Sieve::Residues { sign, rest, modulus, residue }),
        [false, true] if residue == 0 => {
            unit(terms, modulus).map(|(sign, rest)| Sieve::Divisors { sign, rest, dividend })
        }
        _ => None,
    }
}

/// About how far apart the values are that pass a sieve.
fn spacing(terms: &Terms, sieve: Sieve) -> u64 {
    match sieve {
        Sieve::Members { table, .. } => {
            let Lookup { entries, bounds: (least, most), .. } = terms.table(table);
            most.abs_diff(*least) / entries.len() as u64
        }
        Sieve::Residues { modulus, .. } => magnitude(terms.bounds(modulus)).unsigned_abs(),
        Sieve::Divisors { dividend, .. } => magnitude(terms.bounds(dividend)).isqrt().unsigned_abs(),
    }
}
