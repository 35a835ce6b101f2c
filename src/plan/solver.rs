//! A small, incomplete satisfiability solver. It asks whether some conditions hold together for any A and B, by a short
//! enumeration of their numbers.

use super::generate::enumeration::{Cut, Enumerator};
use super::generate::order::arrange;
use super::lower::Recipe;
use super::machine::{Machine, Registers};
use super::split::Case;
use super::term::{Rewriter, States, Term, Terms, Var};
use crate::base::budget::Budget;
use crate::base::tuning::Tuning;
use crate::eval::Scheme;

/// Values tried for one question.
const STEPS_PER_QUESTION: u64 = 3000;
/// Work for all the questions of one solver. After that, every answer is "perhaps".
const WORK: u64 = 4_000_000;

pub struct Solver<'a> {
    /// The solver's own copy, because each question adds terms.
    pub terms: Terms,
    recipes: &'a [Recipe],
    scheme: &'a Scheme,
    tuning: Tuning,
    budget: &'a Budget,
    work_left: u64,
}

pub enum Answer {
    No,
    Perhaps,
    /// A solution: each variable of A and B that the conditions mention, with its value.
    Yes(Vec<(Var, i64)>),
}

impl<'a> Solver<'a> {
    pub fn new(terms: Terms, recipes: &'a [Recipe], scheme: &'a Scheme, tuning: Tuning, budget: &'a Budget) -> Self {
        Solver { terms, recipes, scheme, tuning, budget, work_left: WORK }
    }

    /// False only if the conditions never hold together. Conditions that mention stones are ignored.
    pub fn may_hold(&mut self, conditions: impl IntoIterator<Item = Term>) -> bool {
        !matches!(self.solve(conditions), Answer::No)
    }

    /// False only if the case never holds with B = A.
    pub fn may_stay(&mut self, case: &Case) -> bool {
        let mut staying = Rewriter::assuming(vec![States::UNCHANGED; case.states.len()]);
        let conditions = case.conditions.iter().map(|&condition| staying.rewrite(&mut self.terms, condition));
        let conditions: Vec<Term> = conditions.collect();
        self.may_hold(conditions)
    }

    /// Looks for numbers that satisfy the conditions, ignoring those that mention stones. On `heaps` it tries small
    /// heaps first.
    pub fn solve(&mut self, conditions: impl IntoIterator<Item = Term>) -> Answer {
        let all = self.terms.and(conditions);
        let began = self.terms.work;
        let answer = match all {
            _ if self.terms.overflowed => None,
            Term::FALSE => Some(Answer::No),
            _ if self.work_left == 0 => None,
            _ => {
                let (answer, fits) = Terms::detect_overflow(self, |this| &mut this.terms, |this| this.enumerate(all));
                answer.filter(|_| fits)
            }
        };
        self.work_left = self.work_left.saturating_sub(self.terms.work - began);
        answer.unwrap_or(Answer::Perhaps)
    }

    /// Searches for a solution of the conjunction `all`. The result is `None` if the search is inconclusive.
    fn enumerate(&mut self, all: Term) -> Option<Answer> {
        let terms = &mut self.terms;
        let conditions: Vec<Term> = terms.conjuncts(all).into_iter().filter(|&it| !terms.has_stone(it)).collect();
        let all = terms.and(conditions);
        let Unknowns { order, values, bounds } = Unknowns::of(terms, all);
        let all = Rewriter::replacing(values.iter().copied()).rewrite(terms, all);
        let all = terms.and(bounds.into_iter().chain([all]));
        let order = order.into_iter().filter(|var| terms.locals(all).contains(var)).collect();
        let conditions = terms.conjuncts(all);
        let enumeration = arrange(terms, conditions, order, self.tuning, self.budget).filter(|_| !terms.overflowed)?;
        let mut registers = Registers::new(terms);
        let machine = &mut Machine::new(terms, self.recipes, self.scheme, self.budget, &mut registers);
        let mut solution = None;
        let found = |machine: &mut Machine| {
            solution = Some(values.iter().map(|&(var, value)| (var, machine.value(value))).collect());
            Err(Cut::Abandoned)
        };
        let mut fuel = STEPS_PER_QUESTION;
        let is_complete = Enumerator { machine, fuel: &mut fuel, found }.enumerate(&enumeration).is_ok();
        let is_sound = !machine.gave_up;
        terms.work += STEPS_PER_QUESTION - fuel + terms.len() as u64 / 16;
        solution.map(Answer::Yes).or(is_complete.then_some(Answer::No)).filter(|_| is_sound)
    }
}

/// New variables in the place of those of A and B, which an enumeration may then choose freely.
struct Unknowns {
    /// The new variables and the witnesses, in the order in which they are best chosen.
    order: Vec<Var>,
    /// Each old variable, written in terms of the new variables.
    values: Vec<(Var, Term)>,
    /// The conditions that keep the old variables within their bounds.
    bounds: Vec<Term>,
}

impl Unknowns {
    /// The unknowns for a condition. A number of B is written as the matching number of A minus a step, and the steps
    /// are chosen first. So a condition on how much changes is decided without trying any A.
    fn of(terms: &mut Terms, condition: Term) -> Unknowns {
        let mentioned = terms.numbers_in(condition);
        let mut steps = Vec::new();
        let mut sizes = Vec::new();
        let mut values = Vec::new();
        let mut bounds = Vec::new();
        let mut copy = |terms: &mut Terms, var: Var| {
            let copy = terms.fresh(terms.var_bounds(var));
            sizes.push(copy);
            terms.var(copy)
        };
        for &var in &mentioned {
            let partner = terms.after_index(var).filter(|_| terms.layout.paired).map(|index| terms.before(index));
            let value = match values.iter().find(|(old, _)| Some(*old) == partner) {
                Some(&(partner, before)) => {
                    let (least, most) = terms.var_bounds(partner);
                    let (low, high) = terms.var_bounds(var);
                    steps.push(terms.fresh((least - high, most - low)));
                    let step = terms.var(steps[steps.len() - 1]);
                    let after = terms.subtract(before, step);
                    bounds.push(terms.within(after, low, high));
                    after
                }
                None => copy(terms, var),
            };
            values.push((var, value));
        }
        let witnesses = terms.locals(condition).to_vec();
        let order = if terms.layout.paired { [steps, witnesses, sizes].concat() } else { [sizes, witnesses].concat() };
        Unknowns { order, values, bounds }
    }
}
