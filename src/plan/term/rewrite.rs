//! Rebuilds a term under a substitution or an assumption, so that it simplifies again.

use super::{Map, Node, Range, States, Term, Terms, Var, all_but};
use crate::base::budget::with_stack;

#[derive(Default)]
pub struct Rewriter {
    /// The replacement for each variable that has one.
    values: Map<Var, Term>,
    /// What is assumed of each stone or pile. The list is empty if nothing is assumed.
    states: Vec<States>,
    /// The result for each term that has been rewritten.
    done: Map<Term, Term>,
    /// Any term may change, whatever its variables.
    everywhere: bool,
}

impl Rewriter {
    /// Puts terms in the place of variables, all at once.
    pub fn replacing(values: impl IntoIterator<Item = (Var, Term)>) -> Self {
        Self { values: values.into_iter().collect(), ..Self::default() }
    }

    /// Replaces the first term of each pair by the second. The terms replaced must not be conditions on single stones.
    pub fn exchanging(pairs: impl IntoIterator<Item = (Term, Term)>) -> Self {
        Self { done: pairs.into_iter().collect(), everywhere: true, ..Self::default() }
    }

    /// Assumes that each stone or pile is in these states. Each must have at least one state.
    pub fn assuming(states: Vec<States>) -> Self {
        Self { states, ..Self::default() }
    }

    pub fn states(&self) -> &[States] {
        &self.states
    }

    /// Assumes also that one stone or pile is in `states`. Gives whether that rules out any further state, or `None` if
    /// it rules out all of them.
    pub fn narrow(&mut self, index: usize, states: States) -> Option<bool> {
        self.states[index].meets(states).then_some(())?;
        let is_narrower = self.states[index].meets(!states);
        self.states[index] = self.states[index] & states;
        if is_narrower && !self.done.is_empty() {
            self.done = Map::default();
        }
        Some(is_narrower)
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

    /// Whether the assumed states falsify one of the first few items of a conjunction. This shortcut serves a rule
    /// about any two stones, which is a long list of short conditions, most of which one stone decides.
    #[inline]
    fn rules_out(&self, terms: &Terms, conjunction: Term) -> bool {
        let Node::And(items) = terms.node(conjunction) else { return false };
        items.iter().take(4).any(|&item| match *terms.node(item) {
            Node::Stone(stone, states) => self.states.get(stone as usize).is_some_and(|known| !known.meets(states)),
            _ => false,
        })
    }

    /// False only if rewriting would leave the term as it is.
    fn may_change(&self, terms: &Terms, term: Term) -> bool {
        if !self.states.is_empty() {
            return terms.layout.has_stones() || terms.uses_after(term);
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
            Node::Stones(range, states, except) => {
                let possible = terms.possible_states();
                let known = self.states.get(range.start as usize..range.end as usize).unwrap_or_default();
                if known.iter().fold(true, |all, &known| all & (known == possible)) {
                    return term;
                }
                let each =
                    all_but(&range, &except).map(|stone| terms.stone_among(stone, states, self.states[stone as usize]));
                let each: Vec<Term> = each.collect();
                terms.and(each)
            }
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
                let x = self.rewrite(terms, x);
                let y = self.rewrite(terms, y);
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
                    let then = self.rewrite(terms, then);
                    let otherwise = self.rewrite(terms, otherwise);
                    terms.choose(condition, then, otherwise)
                }
            },
            Node::Lookup(id, index) => {
                let index = self.rewrite(terms, index);
                terms.look_up_in(id, index)
            }
            Node::Select(index, items) => {
                let index = self.rewrite(terms, index);
                let items = self.all(terms, &items);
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
                let a = self.rewrite(terms, a);
                let b = self.rewrite(terms, b);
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
            Node::Components(inside) => {
                let inside = self.all(terms, &inside);
                terms.components(inside)
            }
            Node::Label(components, stone) => {
                let components = self.rewrite(terms, components);
                terms.label(components, stone)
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

    /// The larger of two items, or `None` unless there are just two and the assumed change of a pile shows which is
    /// larger.
    fn larger(&self, terms: &mut Terms, items: &[Term]) -> Option<Term> {
        let &[a, b] = items else { return None };
        if self.states.is_empty() || terms.layout.has_only_stones() {
            return None;
        }
        [(a, b), (b, a)].into_iter().find_map(|(small, large)| {
            let ordered = terms.if_it_fits(|terms| terms.at_most(small, large))?;
            (self.decide(terms, ordered) == Term::TRUE).then_some(large)
        })
    }
}
