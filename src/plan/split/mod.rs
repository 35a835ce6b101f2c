//! Splits a condition on the positions A and B of a move into *cases*: conjunctions that each decide much of B, so that
//! the options can be listed without trying every B.
//!
//! A case is simplified by constraint propagation, and then split again, in one of five ways: by the alternatives of an
//! "or", by how one pile changes, by whether a pile of B equals a pile of A, by which stones change, or by the value of
//! a small number on a board that also has stones. Splitting may stop at any point and the cases are still right; only
//! the speed differs.

mod differences;
mod listing;
mod pinning;
mod propagate;
mod trials;

use super::lower::Recipe;
use super::term::{Fold, Layout, Node, States, Term, Terms, Var};
use crate::base::budget::{Budget, with_stack};
use crate::base::tuning::{Effort, Tuning};
use crate::eval::Scheme;

/// The work that splitting may spend before it has found a case.
const BASE_WORK: u64 = 3_000_000;
/// The further work allowed for each case found, per stone or pile.
const WORK_PER_CASE_AND_STONE: u64 = 200;
/// Memory that splitting one condition may take.
const MAX_BYTES: usize = 256 << 20;
const MAX_PILE_CASES: usize = 5_000;
const MAX_STONE_CASES: usize = 150_000;

/// A conjunction of conditions on A, B and some witnesses.
#[derive(Clone)]
pub struct Case {
    pub conditions: Vec<Term>,
    /// What is known of each stone or pile, which keeps at least one state. The list is empty where a heap is
    /// replaced by a list of heaps.
    pub states: Vec<States>,
    /// The variables of the `exists` that were opened. They are unknowns like those of B.
    pub witnesses: Vec<Var>,
}

impl Case {
    /// Whether A alone decides every stone of B.
    pub fn is_closed(&self, layout: &Layout) -> bool {
        !self.states[..layout.stones].iter().any(|states| states.is_open())
    }

    /// Whether the states let B differ from A.
    pub fn may_change(&self) -> bool {
        self.states.iter().any(|states| states.meets(States::CHANGED))
    }

    /// Whether the states let B be A.
    pub fn may_stay(&self) -> bool {
        self.states.iter().all(|states| states.meets(States::UNCHANGED))
    }

    /// The conditions of the case, together with conditions that say how each number changes.
    pub fn all_conditions(&self, terms: &mut Terms) -> Vec<Term> {
        let changes = self.states.iter().enumerate().skip(terms.layout.stones);
        let changes: Vec<Term> = changes.map(|(index, &states)| terms.in_states(index, states)).collect();
        [&self.conditions[..], &changes].concat()
    }

    /// The witnesses that some condition still mentions.
    pub fn live_witnesses(&self, terms: &Terms) -> Vec<Var> {
        let is_live = |var: &Var| self.conditions.iter().any(|&condition| terms.locals(condition).contains(var));
        self.witnesses.iter().copied().filter(is_live).collect()
    }

    /// The same case, with one stone or pile further restricted to `states`.
    fn with_states(&self, index: usize, states: States) -> Case {
        let mut case = self.clone();
        case.states[index] = case.states[index] & states;
        case
    }
}

/// What splitting must know beside the condition.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub scheme: &'a Scheme,
    pub recipes: &'a [Recipe],
    /// Conditions that hold of every A, ascending.
    pub assumed: &'a [Term],
    pub tuning: Tuning,
}

struct Splitter<'a> {
    terms: &'a mut Terms,
    setting: Setting<'a>,
    budget: &'a Budget,
    effort: Effort,
    /// The finished cases.
    cases: Vec<Case>,
    work_limit: u64,
}

/// Splitting would give too many cases, or take too long.
struct TooMany;

/// Cases that together hold exactly when `condition` does, for any A of which the assumed conditions hold. They may
/// overlap. If the effort `most` proves too costly, lower efforts are tried.
pub fn split(terms: &mut Terms, condition: Term, most: Effort, setting: Setting, budget: &Budget) -> Vec<Case> {
    let width = if terms.layout.paired { terms.layout.after.len() } else { 0 };
    // An equation that holds of A may turn a count of B into a count of what changes.
    let equations =
        setting.assumed.iter().filter(|&&it| terms.layout.has_only_stones() && terms.as_equation(it).is_some());
    let conditions = [condition].into_iter().chain(equations.copied()).collect();
    let whole = Case { conditions, states: vec![terms.possible_states(); width], witnesses: Vec::new() };
    let size: usize = terms.subterms(condition).into_iter().map(|term| terms.node(term).children().len()).sum();
    let efforts =
        [most, Effort::Alternatives, Effort::None].into_iter().filter(|&effort| effort <= most && !budget.must_stop());
    let found = efforts.into_iter().find_map(|effort| {
        let budget = &budget.at_most(MAX_BYTES + terms.bytes());
        let work_limit = terms.work + BASE_WORK + 20 * size as u64;
        terms.if_it_fits(|terms| {
            let mut splitter = Splitter { terms, setting, budget, effort, cases: Vec::new(), work_limit };
            splitter.split(whole.clone()).ok().map(|()| splitter.cases)
        })?
    });
    found.unwrap_or_else(|| vec![whole])
}

impl Splitter<'_> {
    fn split(&mut self, case: Case) -> Result<(), TooMany> {
        let Some(case) = self.propagate(case).and_then(|case| self.shorten_by_equations(case)) else {
            return self.check_limits();
        };
        let layout = &self.terms.layout;
        let on_stones = !case.is_closed(layout);
        let is_fixed = |number| case.states.get(number) == Some(&States::UNCHANGED);
        let is_closed = !on_stones && layout.numbers().all(is_fixed);
        if self.effort == Effort::None || is_closed && self.effort != Effort::Refute {
            return self.finish_or_pin(case);
        }
        let choices: Vec<_> = case
            .conditions
            .iter()
            .enumerate()
            .filter_map(|(at, &condition)| Some((self.pins_of_or(condition)?, at)))
            .collect();
        let best = choices.iter().max_by_key(|&&(pins, at)| (pins, std::cmp::Reverse(at))).copied();
        if let Some((_, at)) = best.filter(|&((least, _), _)| least > usize::from(on_stones)) {
            return self.split_or(&case, at);
        }
        if self.effort >= Effort::Full && !is_closed {
            if let Some(number) = self.number_among_open_stones(&case) {
                return self.split_by_value(&case, number);
            }
            if let Some(pile) = self.pile_to_split(&case) {
                let mut classes = [States::UNCHANGED, States::REMOVED, States::ADDED]
                    .into_iter()
                    .filter(|&class| case.states[pile].meets(class));
                return classes.try_for_each(|class| with_stack(|| self.split(case.with_states(pile, class))));
            }
            if self.try_differences(&case) || on_stones && self.try_changes(&case) {
                return Ok(());
            }
        }
        match best {
            Some(((_, most), at)) if self.effort == Effort::Refute || most > usize::from(on_stones) => {
                self.split_or(&case, at)
            }
            _ => self.finish_or_pin(case),
        }
    }

    /// Tries a way of splitting, and returns whether it worked. If it proves too costly, its cases are dropped and its
    /// work is refunded.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<(), TooMany>) -> bool {
        let before = self.cases.len();
        let spare = self.work_limit.saturating_sub(self.terms.work);
        let has_worked = work(self).is_ok();
        if !has_worked {
            self.cases.truncate(before);
            self.work_limit = self.terms.work + spare;
        }
        has_worked
    }

    /// Makes one case for each alternative of the "or" that is the condition with index `at`.
    fn split_or(&mut self, case: &Case, at: usize) -> Result<(), TooMany> {
        let negated = self.terms.as_or(case.conditions[at]).expect("an \"or\" was chosen").to_vec();
        negated.into_iter().try_for_each(|negated| {
            let mut branch = case.clone();
            branch.conditions[at] = self.terms.not(negated);
            with_stack(|| self.split(branch))
        })
    }

    /// Adds a case to the results, unless it turns out to allow no move.
    fn finish(&mut self, mut case: Case) -> Result<(), TooMany> {
        // A stone that must change can often change in only one direction, and knowing which may remove a condition.
        let flipped: Vec<usize> =
            (0..self.terms.layout.stones).filter(|&at| case.states[at] == States::CHANGED).collect();
        for (&stone, way) in
            flipped.iter().rev().take(4).flat_map(|stone| [(stone, States::ADDED), (stone, States::REMOVED)])
        {
            if !case.conditions.is_empty()
                && case.states[stone] == States::CHANGED
                && self.propagate(case.with_states(stone, way)).is_none()
            {
                let Some(other) = self.propagate(case.with_states(stone, !way)) else { return Ok(()) };
                case = other;
            }
        }
        if !self.terms.layout.paired || self.terms.layout.may_stay || case.may_change() {
            self.work_limit += WORK_PER_CASE_AND_STONE * (case.states.len() as u64 + 1);
            self.cases.push(case);
        }
        self.check_limits()
    }

    /// Fails if splitting has made too many cases, or used too much work or memory.
    fn check_limits(&self) -> Result<(), TooMany> {
        let most = if self.terms.layout.has_stones() { MAX_STONE_CASES } else { MAX_PILE_CASES };
        let affordable = self.cases.len() <= most
            && self.terms.work <= self.work_limit
            && self.budget.reserve(self.terms.bytes()).is_ok();
        if affordable || self.effort == Effort::None { Ok(()) } else { Err(TooMany) }
    }

    /// The fewest and the most things about B that one alternative of an "or" fixes, or `None` if the condition is not
    /// an "or" that is worth splitting.
    fn pins_of_or(&self, condition: Term) -> Option<(usize, usize)> {
        let negated = self
            .terms
            .as_or(condition)
            .filter(|_| self.effort == Effort::Refute || self.terms.uses_after(condition))?;
        let pins = negated.iter().map(|&negated| self.pins(negated, false, 5));
        Some(pins.fold((usize::MAX, 0), |(least, most), pins| (least.min(pins), most.max(pins))))
    }

    /// Roughly how many things about B are fixed when `condition` has the value `truth`.
    fn pins(&self, condition: Term, truth: bool, depth: usize) -> usize {
        let terms = &*self.terms;
        if depth == 0 || !terms.uses_after(condition) {
            return 0;
        }
        let is_stone = |side: &Term| matches!(terms.node(*side), Node::Stone(_, states) if states.needs_after());
        match terms.node(condition) {
            Node::Stone(..) => 1,
            Node::Stones(range, _, except) if truth => range.len() - except.len(),
            Node::Iff(a, b) => usize::from(is_stone(a) || is_stone(b)),
            Node::Not(inner) => self.pins(*inner, !truth, depth),
            Node::And(parts) if truth => parts.iter().map(|&part| self.pins(part, true, depth - 1)).sum(),
            Node::And(parts) => parts.iter().map(|&part| self.pins(part, false, depth - 1)).min().unwrap_or(0),
            Node::Loop(Fold::Any, _, body) if truth => self.pins(*body, true, depth - 1),
            Node::InSet(..) => usize::from(truth),
            &Node::Within(core, low, high) if !terms.layout.has_only_stones() && !terms.has_stone(core) => {
                let (least, most) = terms.bounds(core);
                let all_but_an_end = (low, high) == (least + 1, i64::MAX) || (low, high) == (i64::MIN, most - 1);
                usize::from(if truth {
                    terms.as_equation(condition).is_some() || low > i64::MIN && high < i64::MAX
                } else {
                    all_but_an_end
                })
            }
            _ => 0,
        }
    }

    /// The first pile whose direction of change is tested inside a larger condition and is not yet known, or `None` if
    /// no pile is like that.
    fn pile_to_split(&mut self, case: &Case) -> Option<usize> {
        if self.terms.layout.has_only_stones() || !self.terms.layout.paired {
            return None;
        }
        let undecided = |pile: usize| ![States::UNCHANGED, States::REMOVED, States::ADDED].contains(&case.states[pile]);
        let mut piles = Vec::new();
        for &condition in &case.conditions {
            for inner in self.terms.subterms_where(condition, |term| self.terms.uses_after(term)).into_iter().skip(1) {
                let question = match self.terms.node(inner).clone() {
                    Node::Max(items) if items.len() == 2 => {
                        self.terms.if_it_fits(|terms| terms.at_most(items[0], items[1]))
                    }
                    _ => Some(inner),
                };
                let change = question.and_then(|question| self.terms.as_pile_change(question));
                // The test must be one that the split answers.
                piles.extend(
                    change
                        .filter(|&(pile, may, must)| undecided(pile) && !(may & !must).meets(States::CHANGED))
                        .map(|change| change.0),
                );
            }
        }
        piles.into_iter().min()
    }
}
