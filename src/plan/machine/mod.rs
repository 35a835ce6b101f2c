//! Evaluates terms, the formulas to which a rule is compiled.
//!
//! A [`Machine`] gives a term's exact value when all its variables are known, and an interval when some are known only
//! to lie in ranges. It caches the result for each term, and a clock tells when a change of a variable has outdated
//! that. An opaque term, which has no formula, is handed to the literal evaluator. For a condition on one position, a
//! [`Tester`](tester::Tester) evaluates a whole batch of positions at once.

pub mod claim;
pub mod columns;
mod intervals;
mod opaque;
pub mod tester;

use super::lower::Recipe;
use super::term::{Bounds, Fold, Map, Node, Range, Term, Terms, Var, all_but, labels};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::eval::{Scheme, Value};

/// A machine gives up after this many iterations of loops at one position. A plan may evaluate a loop that the literal
/// reading would skip, so it must not wait for ever.
const MAX_LOOP_ITERATIONS: u64 = 1 << 26;

/// An evaluator of terms, with the current value or range of each variable.
pub struct Machine<'a> {
    pub terms: &'a Terms,
    pub budget: &'a Budget,
    /// Set when some value could not be worked out. No result since then may be trusted.
    pub gave_up: bool,
    /// Set when an opaque value that failed was read as 0, which may have ruled out a pair.
    pub read_a_failure: bool,
    recipes: &'a [Recipe],
    scheme: &'a Scheme,
    /// The interval of each variable. An exact value is read from the low end.
    vars: &'a mut [Bounds],
    /// The cached exact value of each term.
    exact: &'a mut [Cached<i64>],
    state: &'a mut State,
    iterations: u64,
}

/// The memory of a machine. It outlives the machine, so that making one for each position costs nothing.
#[derive(Clone, Default)]
pub struct Registers {
    vars: Vec<Bounds>,
    exact: Vec<Cached<i64>>,
    state: State,
}

#[derive(Clone, Default)]
struct State {
    /// When any variable last changed, and when one of A did.
    clocks: [u64; 2],
    /// The cached interval of each term. The list is empty until an interval is first needed.
    intervals: Vec<Cached<Bounds>>,
    /// For each [`Node::Components`], the label of each stone.
    labels: Map<Term, Vec<i64>>,
    /// For each [`Node::Components`], bounds on the label of each stone.
    label_intervals: Map<Term, Vec<Bounds>>,
    /// The value of each opaque term, or `None` if evaluating it failed.
    opaque: Map<Term, Option<Value>>,
}

impl Registers {
    /// Registers for a machine in which the variables of A have ranges too, as when a rule is examined for many
    /// positions at once.
    pub fn for_ranges(terms: &Terms) -> Registers {
        Registers { exact: vec![Cached::default(); terms.len()], ..Registers::new(terms) }
    }

    pub fn new(terms: &Terms) -> Registers {
        Registers {
            vars: (0..terms.var_count()).map(|var| terms.var_bounds(Var(var.narrow::<u32>()))).collect(),
            exact: terms
                .all()
                .map(|term| Cached { depends_only_on_before: terms.depends_only_on_before(term), ..Cached::default() })
                .collect(),
            state: State { clocks: [1, 1], ..State::default() },
        }
    }
}

/// A cached result, with the time at which it was worked out.
#[derive(Clone, Copy, Default)]
struct Cached<T> {
    time: u64,
    value: T,
    /// The term depends only on A, so only a change of A outdates the result.
    depends_only_on_before: bool,
}

impl<'a> Machine<'a> {
    #[inline]
    pub fn new(
        terms: &'a Terms,
        recipes: &'a [Recipe],
        scheme: &'a Scheme,
        budget: &'a Budget,
        registers: &'a mut Registers,
    ) -> Self {
        let Registers { vars, exact, state } = registers;
        Self {
            terms,
            budget,
            gave_up: false,
            read_a_failure: false,
            recipes,
            scheme,
            vars,
            exact,
            state,
            iterations: 0,
        }
    }

    /// Begins a new position: sets the first variables of A to `values`, and outdates every cached result.
    #[inline]
    pub fn load_position(&mut self, values: impl Iterator<Item = i64>) {
        self.vars.iter_mut().zip(values).for_each(|(var, value)| *var = (value, value));
        self.state.clocks[0] += 1;
        self.state.clocks[1] = self.state.clocks[0];
        self.iterations = 0;
    }

    /// The values of the variables of B.
    #[inline]
    pub fn after(&self) -> impl Iterator<Item = i64> {
        let layout = &self.terms.layout;
        self.vars[layout.before.len()..][..layout.after.len()].iter().map(|var| var.0)
    }

    #[inline]
    pub fn set(&mut self, var: Var, value: i64) {
        self.confine(var, (value, value));
    }

    /// Lets a variable range over `bounds`.
    #[inline]
    pub fn confine(&mut self, var: Var, bounds: Bounds) {
        self.vars[var.index()] = bounds;
        self.state.clocks[0] += 1;
    }

    #[inline]
    pub fn get(&self, var: Var) -> Bounds {
        self.vars[var.index()]
    }

    #[inline]
    pub fn holds(&mut self, condition: Term) -> bool {
        self.value(condition) != 0
    }

    /// The exact value of a term. Each of its variables must have been set.
    #[inline]
    pub fn value(&mut self, term: Term) -> i64 {
        match self.terms.node(term) {
            Node::Var(var) => self.vars[var.index()].0,
            Node::Const(value) => *value,
            node => {
                let cached = self.exact[term.index()];
                if cached.time >= self.state.clocks[usize::from(cached.depends_only_on_before)] {
                    return cached.value;
                }
                let value = self.compute(term, node);
                debug_assert!(
                    self.gave_up || (self.terms.bounds(term).0..=self.terms.bounds(term).1).contains(&value),
                    "the value {value} of {node:?} lies within the term's bounds"
                );
                self.exact[term.index()] = Cached { time: self.state.clocks[0], value, ..cached };
                value
            }
        }
    }

    fn compute(&mut self, term: Term, node: &'a Node) -> i64 {
        match node {
            Node::Const(_) | Node::Var(_) => unreachable!("leaves are read directly"),
            Node::Linear(items, constant) => {
                items.iter().fold(*constant, |sum, &(item, factor)| sum + factor * self.value(item))
            }
            Node::Apply(function, x, y) => function.apply(self.value(*x), self.value(*y)),
            Node::Max(items) => items.iter().fold(i64::MIN, |most, &item| most.max(self.value(item))),
            Node::If(condition, then, otherwise) => {
                let branch = if self.holds(*condition) { then } else { otherwise };
                self.value(*branch)
            }
            Node::Lookup(id, index) => self.terms.table(*id).at(self.value(*index)),
            Node::Select(index, items) => {
                let at = self.value(*index).clamp(0, items.len() as i64 - 1);
                self.value(items[at.to_usize()])
            }
            Node::Stone(stone, states) => {
                let (before, after) = self.stone(*stone);
                states.allows(before.0, after.0).into()
            }
            Node::Stones(range, states, except) => {
                all_but(range, except).map(|stone| self.stone(stone)).all(|(a, b)| states.allows(a.0, b.0)).into()
            }
            Node::Within(core, low, high) => (*low..=*high).contains(&self.value(*core)).into(),
            Node::InSet(member, id) => self.terms.table(*id).entries.binary_search(&self.value(*member)).is_ok().into(),
            Node::Not(inner) => 1 - self.value(*inner),
            Node::And(items) => items.iter().all(|&item| self.holds(item)).into(),
            Node::Iff(a, b) => (self.value(*a) == self.value(*b)).into(),
            Node::Loop(fold, range, body) => self.run_loop(*fold, *range, *body),
            Node::Label(components, stone) => {
                self.value(*components);
                self.state.labels[components][*stone as usize]
            }
            Node::Probe(opaque, probe) => self.probe(*opaque, *probe),
            Node::Components(inside) => {
                let inside: smallvec::SmallVec<[bool; 128]> = inside.iter().map(|&item| self.holds(item)).collect();
                labels(&self.terms.layout.adjacency, |stone| inside[stone], self.state.labels.entry(term).or_default());
                0
            }
            Node::Opaque(recipe, inputs) => {
                let result = self.evaluate_opaque(&self.recipes[*recipe as usize], inputs);
                self.state.opaque.insert(term, result);
                0
            }
        }
    }

    /// The intervals of a stone's variables in A and in B.
    #[inline]
    fn stone(&self, stone: u32) -> (Bounds, Bounds) {
        (self.vars[stone as usize], self.vars[self.terms.after(stone as usize).index()])
    }

    fn run_loop(&mut self, fold: Fold, range: Range, body: Term) -> i64 {
        let outer = self.get(range.var);
        let (least, most) = self.terms.var_bounds(range.var);
        let mut total = 0;
        for value in self.value(range.low).max(least)..=self.value(range.high).min(most) {
            self.iterations += 1;
            self.gave_up |= self.iterations.is_multiple_of(1 << 14)
                && (self.iterations > MAX_LOOP_ITERATIONS || self.budget.check().is_err());
            if self.gave_up || fold == Fold::Any && total != 0 {
                break;
            }
            self.set(range.var, value);
            let next = self.value(body);
            total = if fold == Fold::Sum { total + next } else { total.max(next) };
        }
        self.confine(range.var, outer);
        total
    }
}
