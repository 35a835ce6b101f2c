//! Rebuilds a term under new knowledge, so that it simplifies again.

use super::{Bounds, Map, Node, Range, States, Term, Terms, Var};
use crate::budget::with_stack;

/// Each way in which a pile can change, with how much it then shrinks.
const PILE_CHANGES: [(States, Bounds); 3] =
    [(States::ADDED, (i64::MIN, -1)), (States::UNCHANGED, (0, 0)), (States::REMOVED, (1, i64::MAX))];

#[derive(Default)]
pub struct Rewriter {
    values: Map<Var, Term>,
    /// What is known of each stone or pile. It may be empty.
    states: Vec<States>,
    done: Map<Term, Term>,
    /// Any term may change, whatever its variables.
    everywhere: bool,
}

impl Rewriter {
    /// Puts terms in the place of variables, all at once.
    pub fn replacing(values: impl IntoIterator<Item = (Var, Term)>) -> Self {
        Self { values: values.into_iter().collect(), ..Self::default() }
    }

    /// Puts terms in the place of other terms, which are no stones.
    pub fn exchanging(pairs: impl IntoIterator<Item = (Term, Term)>) -> Self {
        Self { done: pairs.into_iter().collect(), everywhere: true, ..Self::default() }
    }

    /// Assumes that each stone or pile is in these states.
    pub fn assuming(states: Vec<States>) -> Self {
        Self { states, ..Self::default() }
    }

    pub fn states(&self) -> &[States] {
        &self.states
    }

    /// Assumes more about one stone or pile. Returns whether that is news.
    pub fn narrow(&mut self, index: usize, states: States) -> bool {
        let news = self.states[index].meets(!states);
        self.states[index] = self.states[index] & states;
        if news && !self.done.is_empty() {
            self.done = Map::default();
        }
        news
    }

    pub fn rewrite(&mut self, terms: &mut Terms, term: Term) -> Term {
        terms.work += 1;
        match *terms.node(term) {
            Node::Const(_) => return term,
            Node::Stone(stone, states) if !self.states.is_empty() => {
                return terms.stone_among(stone, states, self.states[stone as usize]);
            }
            Node::Not(inner) if self.rules_out(terms, inner) => return Term::TRUE,
            _ if !self.may_change(terms, term) => return term,
            _ => {}
        }
        if let Some(&known) = self.done.get(&term) {
            return known;
        }
        let result = with_stack(|| self.rebuild(terms, term));
        if let Some(&span) = terms.spans.get(&term) {
            terms.spans.entry(result).or_insert(span);
        }
        self.done.insert(term, result);
        result
    }

    /// A rule about any two stones is a long list of short conditions, most of which one stone settles.
    #[inline]
    fn rules_out(&self, terms: &Terms, conjunction: Term) -> bool {
        let Node::And(items) = terms.node(conjunction) else { return false };
        items.iter().take(4).any(|&item| match *terms.node(item) {
            Node::Stone(stone, states) => self.states.get(stone as usize).is_some_and(|known| !known.meets(states)),
            _ => false,
        })
    }

    fn may_change(&self, terms: &Terms, term: Term) -> bool {
        if !self.states.is_empty() {
            return terms.layout.stones || terms.uses_after(term);
        }
        let of_positions = terms.layout.before.len() + terms.layout.after.len();
        self.everywhere
            || terms.locals(term).iter().any(|local| self.values.contains_key(local))
            || self.values.keys().any(|var| var.index() < of_positions)
    }

    fn all(&mut self, terms: &mut Terms, items: &[Term]) -> Vec<Term> {
        items.iter().map(|&item| self.rewrite(terms, item)).collect()
    }

    fn rebuild(&mut self, terms: &mut Terms, term: Term) -> Term {
        match terms.node(term).clone() {
            Node::Const(_) | Node::Stone(..) => term,
            Node::Var(var) => {
                match terms.after_index(var).filter(|&pile| self.states.get(pile) == Some(&States::UNCHANGED)) {
                    Some(pile) => terms.var(terms.before(pile)),
                    None => self.values.get(&var).copied().unwrap_or(term),
                }
            }
            Node::Linear(items, constant) => {
                let items: Vec<_> = items.iter().map(|&(item, factor)| (self.rewrite(terms, item), factor)).collect();
                terms.linear(items, constant)
            }
            Node::Apply(function, x, y) => {
                let (x, y) = (self.rewrite(terms, x), self.rewrite(terms, y));
                terms.apply(function, x, y)
            }
            Node::Max(items) => {
                let items = self.all(terms, &items);
                self.larger(terms, &items).unwrap_or_else(|| terms.max(items))
            }
            Node::If(condition, then, otherwise) => match self.rewrite(terms, condition) {
                Term::TRUE => self.rewrite(terms, then),
                Term::FALSE => self.rewrite(terms, otherwise),
                condition => {
                    let (then, otherwise) = (self.rewrite(terms, then), self.rewrite(terms, otherwise));
                    terms.choose(condition, then, otherwise)
                }
            },
            Node::Table(id, index) => {
                let index = self.rewrite(terms, index);
                terms.look_up_in(id, index)
            }
            Node::Select(index, items) => {
                let (index, items) = (self.rewrite(terms, index), self.all(terms, &items));
                terms.select(index, items)
            }
            Node::Within(core, low, high) => {
                let core = self.rewrite(terms, core);
                let condition = terms.within(core, low, high);
                self.decide(terms, condition)
            }
            Node::InSet(member, id) => {
                let member = self.rewrite(terms, member);
                terms.in_table(member, id)
            }
            Node::Not(inner) => {
                let inner = self.rewrite(terms, inner);
                terms.not(inner)
            }
            Node::And(items) => {
                let mut parts = Vec::new();
                for item in items {
                    match self.rewrite(terms, item) {
                        Term::FALSE => return Term::FALSE,
                        part => parts.push(part),
                    }
                }
                terms.and(parts)
            }
            Node::Iff(a, b) => {
                let (a, b) = (self.rewrite(terms, a), self.rewrite(terms, b));
                terms.iff(a, b)
            }
            Node::Loop(fold, range, body) => {
                let range = Range {
                    var: range.var,
                    low: self.rewrite(terms, range.low),
                    high: self.rewrite(terms, range.high),
                };
                let body = self.rewrite(terms, body);
                terms.fold_once(fold, range, body)
            }
            Node::Parts(inside) => {
                let inside = self.all(terms, &inside);
                terms.parts(inside)
            }
            Node::Label(parts, stone) => {
                let parts = self.rewrite(terms, parts);
                terms.label(parts, stone)
            }
            Node::Opaque(recipe, inputs) => {
                let inputs = self.all(terms, &inputs);
                terms.opaque(recipe, inputs)
            }
            Node::Probe(opaque, probe) => {
                let opaque = self.rewrite(terms, opaque);
                terms.probe(opaque, probe)
            }
        }
    }

    /// Replaces a condition on how a pile changes by its truth, if that is known.
    fn decide(&self, terms: &Terms, condition: Term) -> Term {
        match terms.as_pile_change(condition).filter(|_| !self.states.is_empty()) {
            Some((pile, may, _)) if !self.states[pile].meets(may) => Term::FALSE,
            Some((pile, _, must)) if !self.states[pile].meets(!must) => Term::TRUE,
            _ => condition,
        }
    }

    /// The larger of two terms, if how a pile changes tells.
    fn larger(&self, terms: &mut Terms, items: &[Term]) -> Option<Term> {
        let (&[a, b], false) = (items, self.states.is_empty() || terms.layout.stones) else { return None };
        [(a, b), (b, a)].into_iter().find_map(|(small, large)| {
            let ordered = terms.if_it_fits(|terms| terms.at_most(small, large))?;
            (self.decide(terms, ordered) == Term::TRUE).then_some(large)
        })
    }
}

impl Terms {
    /// The result of `build`, unless a term overflowed in it. That leaves no trace.
    pub fn if_it_fits<T>(&mut self, build: impl FnOnce(&mut Terms) -> T) -> Option<T> {
        let outer = std::mem::take(&mut self.overflowed);
        let result = build(self);
        (!std::mem::replace(&mut self.overflowed, outer)).then_some(result)
    }

    /// How much a pile shrinks.
    pub fn step(&mut self, pile: usize) -> Term {
        let (before, after) = (self.var(self.before(pile)), self.var(self.after(pile)));
        self.subtract(before, after)
    }

    /// If `condition` is about how much one pile shrinks: the pile, the states in which it may hold,
    /// and those in which it must.
    pub fn as_pile_change(&self, condition: Term) -> Option<(usize, States, States)> {
        if let Node::Not(inner) = *self.node(condition) {
            return self.as_pile_change(inner).map(|(pile, may, must)| (pile, !must, !may));
        }
        let Node::Within(core, low, high) = *self.node(condition) else { return None };
        let Node::Linear(items, 0) = self.node(core) else { return None };
        let [(a, 1), (b, -1)] = items[..] else { return None };
        let (&Node::Var(a), &Node::Var(b)) = (self.node(a), self.node(b)) else { return None };
        if !self.layout.paired || self.after_index(b) != Some(a.index()) {
            return None;
        }

        let those = |test: &dyn Fn(Bounds) -> bool| {
            PILE_CHANGES.iter().filter(|class| test(class.1)).fold(States::NONE, |all, class| all | class.0)
        };
        Some((
            a.index(),
            those(&|(from, to)| low <= to && from <= high),
            those(&|(from, to)| low <= from && to <= high),
        ))
    }

    /// The condition that a stone or a pile is in one of `states`.
    pub fn in_states(&mut self, index: usize, states: States) -> Term {
        if self.layout.stones {
            return self.stone(index as u32, states);
        }
        let step = self.step(index);

        let excluded = PILE_CHANGES.into_iter().filter(|class| !states.meets(class.0)).map(|(_, (low, high))| {
            let class = self.within(step, low, high);
            self.not(class)
        });
        let excluded: Vec<Term> = excluded.collect();
        self.and(excluded)
    }
}
