//! Builds the terms that are conditions.

use std::sync::Arc;

use super::{Bounds, Fold, MAGNITUDE, Node, States, Term, Terms, ceiling, floor};
use crate::base::convert::Convert;
use crate::eval::ops::gcd;

/// A conjunction of more items than this is slow to copy. Tests use a small value, so that they reach that path.
const LONG_CONJUNCTION: usize = if cfg!(test) { 2 } else { 32 };

impl Terms {
    /// The states that the board allows a stone or a pile.
    pub fn possible_states(&self) -> States {
        if self.layout.shrinking { !States::ADDED } else { States::ALL }
    }

    /// The condition that a stone is in one of `states`.
    pub fn stone(&mut self, stone: u32, states: States) -> Term {
        self.stone_among(stone, states, self.possible_states())
    }

    /// The condition that a stone is in `states`, given that it is in `possible`. Where a condition on A alone or on B
    /// alone will do, that is chosen.
    pub(super) fn stone_among(&mut self, stone: u32, states: States, possible: States) -> Term {
        let simple = [States::NONE, States::ALL, States::BEFORE, !States::BEFORE, States::AFTER, !States::AFTER];
        match simple
            .into_iter()
            .find(|&simple| simple & possible == states & possible)
            .unwrap_or(states & self.possible_states())
        {
            States::NONE => Term::FALSE,
            States::ALL => Term::TRUE,
            states => self.condition(Node::Stone(stone, states)),
        }
    }

    fn condition(&mut self, node: Node) -> Term {
        self.intern(node, 0, 1)
    }

    fn is_condition(&self, term: Term) -> bool {
        use Node::{And, Iff, InSet, Loop, Not, Stone, Stones, Within};
        matches!(
            self.node(term),
            Stone(..) | Stones(..) | Within(..) | InSet(..) | Not(_) | And(_) | Iff(..) | Loop(Fold::Any, ..)
        )
    }

    /// Whether `low <= term <= high`, where `i64::MIN` and `i64::MAX` mean no bound.
    pub fn within(&mut self, term: Term, low: i64, high: i64) -> Term {
        let (items, constant) = self.summands(term);
        if items.is_empty() {
            return Term::of(low <= constant && constant <= high);
        }
        let (divisor, core) = self.lowest_terms(items, (constant == 0).then_some(term));
        let [low, high] = [(low, i64::MIN), (high, i64::MAX)]
            .map(|(end, missing)| (end != missing).then(|| i128::from(end) - i128::from(constant)));
        let (low, high) = if divisor > 0 { (low, high) } else { (high, low) };
        let (least, most) = self.bounds(core);
        let low = low.map(|low| ceiling(low, divisor.into())).filter(|&low| least == i64::MIN || low > least.into());
        let high = high.map(|high| floor(high, divisor.into())).filter(|&high| most == i64::MAX || high < most.into());
        let is_too_large = |end: Option<i128>| end.is_some_and(|end| end.unsigned_abs() > MAGNITUDE as u128);
        match (low.unwrap_or(least.into()), high.unwrap_or(most.into())) {
            _ if self.layout.unbounded && (is_too_large(low) || is_too_large(high)) => self.overflow(),
            (low, high) if low > high => Term::FALSE,
            (low, high) => self.within_core(core, (low.narrow::<i64>(), high.narrow::<i64>())),
        }
    }

    /// A non-empty sum of multiples, written as a factor times a *core*: a sum whose coefficients are coprime, and
    /// whose first coefficient is positive. `whole` is the term for the sum if the caller has it, which saves work.
    pub fn lowest_terms(&mut self, items: Vec<(Term, i64)>, whole: Option<Term>) -> (i64, Term) {
        let divisor =
            items.iter().fold(0, |divisor, item| gcd(divisor, item.1.unsigned_abs())) as i64 * items[0].1.signum();
        let divided = items.into_iter().map(|(item, factor)| (item, factor / divisor));
        (divisor, whole.filter(|_| divisor == 1).unwrap_or_else(|| self.linear(divided, 0)))
    }

    /// The condition `low <= core <= high`. `core` is in lowest terms, and the range is a non-empty part of its bounds.
    fn within_core(&mut self, core: Term, (low, high): Bounds) -> Term {
        let (least, most) = self.bounds(core);
        let open_low = if low == least { i64::MIN } else { low };
        let open_high = if high == most { i64::MAX } else { high };
        if (low, high) == (least, most) {
            return Term::TRUE;
        }
        if self.is_condition(core) {
            return if low == 1 { core } else { self.not(core) };
        }
        match self.node(core).clone() {
            // A sum is at its extreme only if every part is.
            Node::Linear(items, 0) if (high == least || low == most) && self.groups(&items).len() > 1 => {
                let parts = self.groups(&items).into_iter().map(|(group, bounds)| {
                    let part = self.linear(group, 0);
                    let extreme = if high == least { bounds.0 } else { bounds.1 };
                    self.within(part, extreme, extreme)
                });
                let parts: Vec<Term> = parts.collect();
                self.and(parts)
            }
            // Expanding a long maximum pays only where that tells the planner about B.
            Node::Max(items) if items.len() <= 4 || low == least && self.uses_after(core) => {
                let mut all: Vec<Term> = items.iter().map(|&item| self.within(item, i64::MIN, open_high)).collect();
                let any: Vec<Term> = items.iter().map(|&item| self.within(item, open_low, i64::MAX)).collect();
                all.push(self.or(any));
                self.and(all)
            }
            _ => self.condition(Node::Within(core, open_low, open_high)),
        }
    }

    /// The term that `condition` confines, and the range cut to that term's bounds, or `None` for another kind of
    /// condition.
    pub fn as_range(&self, condition: Term) -> Option<(Term, Bounds)> {
        let Node::Within(core, low, high) = *self.node(condition) else { return None };
        let (least, most) = self.bounds(core);
        Some((core, (low.max(least), high.min(most))))
    }

    /// The term and the constant that `condition` equates, or `None` if it is not an equation.
    pub fn as_equation(&self, condition: Term) -> Option<(Term, i64)> {
        self.as_range(condition).and_then(|(core, (low, high))| (low == high).then_some((core, low)))
    }

    pub fn equal(&mut self, a: Term, b: Term) -> Term {
        let difference = self.subtract(a, b);
        self.within(difference, 0, 0)
    }

    pub fn at_most(&mut self, a: Term, b: Term) -> Term {
        let difference = self.subtract(a, b);
        self.within(difference, i64::MIN, 0)
    }

    pub fn less(&mut self, a: Term, b: Term) -> Term {
        let difference = self.subtract(a, b);
        self.within(difference, i64::MIN, -1)
    }

    pub fn positive(&mut self, term: Term) -> Term {
        self.within(term, 1, i64::MAX)
    }

    pub fn negative(&mut self, term: Term) -> Term {
        self.within(term, i64::MIN, -1)
    }

    /// Whether `term` is one of `members`, which ascend strictly.
    pub fn in_set(&mut self, term: Term, members: Arc<[i64]>) -> Term {
        let id = self.table_of(members);
        self.in_table(term, id)
    }

    /// Whether `term` is an entry of the ascending table `id`.
    pub(super) fn in_table(&mut self, term: Term, id: u32) -> Term {
        match *self.table(id).members(self.bounds(term)) {
            [] => Term::FALSE,
            // `within` would read `i64::MIN` or `i64::MAX` as a missing bound.
            [i64::MIN, ..] | [.., i64::MAX] => self.overflow(),
            [only] => self.within(term, only, only),
            ref all @ [first, .., last] if last.abs_diff(first) == all.len() as u64 - 1 => {
                self.within(term, first, last)
            }
            _ => self.condition(Node::InSet(term, id)),
        }
    }

    pub fn not(&mut self, condition: Term) -> Term {
        match *self.node(condition) {
            Node::Const(value) => Term::of(value == 0),
            Node::Not(inner) => inner,
            Node::Stone(stone, states) => self.stone(stone, !states),
            Node::Within(core, i64::MIN, high) => self.within(core, high + 1, i64::MAX),
            Node::Within(core, low, i64::MAX) => self.within(core, i64::MIN, low - 1),
            _ => self.condition(Node::Not(condition)),
        }
    }

    /// The conditions whose conjunction is `condition`.
    pub fn conjuncts(&self, condition: Term) -> Vec<Term> {
        match self.node(condition) {
            Node::And(items) => items.to_vec(),
            _ if condition == Term::TRUE => Vec::new(),
            _ => vec![condition],
        }
    }

    /// The negations of the alternatives of `condition`, or `None` if it is not an "or".
    pub fn as_or(&self, condition: Term) -> Option<&[Term]> {
        let Node::Not(inner) = self.node(condition) else { return None };
        if let Node::And(items) = self.node(*inner) { Some(items) } else { None }
    }

    pub fn and(&mut self, items: impl IntoIterator<Item = Term>) -> Term {
        let mut flat = Vec::new();
        for item in items {
            match self.node(item) {
                Node::Const(0) => return Term::FALSE,
                Node::Const(_) => {}
                // Finding a contradiction first saves copying a long conjunction.
                Node::And(inner)
                    if inner.len() > LONG_CONJUNCTION
                        && flat.len() < LONG_CONJUNCTION
                        && self.rules_out(inner, &flat) =>
                {
                    return Term::FALSE;
                }
                Node::And(inner) => flat.extend(inner),
                _ => flat.push(item),
            }
        }
        self.work += flat.len() as u64;
        flat.sort_unstable();
        flat.dedup();
        if flat.len() > 1 && self.merge_literals(&mut flat) {
            return self.and(flat);
        }
        let holds = |term: &Term| flat.binary_search(term).is_ok();
        let contradicts = |&item: &Term| match self.node(item) {
            Node::Not(inner) => holds(inner) || self.as_or(item).is_some_and(|negated| negated.iter().all(holds)),
            _ => false,
        };
        match flat[..] {
            [] => Term::TRUE,
            [only] => only,
            _ if flat.iter().any(contradicts) => Term::FALSE,
            _ => self.condition(Node::And(flat.into())),
        }
    }

    /// Whether the ascending `conjunction` contains the negation of a condition on a stone from `conditions`.
    fn rules_out(&self, conjunction: &[Term], conditions: &[Term]) -> bool {
        conditions.iter().any(|&condition| {
            let Node::Stone(stone, states) = *self.node(condition) else { return false };
            let opposite = self.nodes.get_index_of(&Node::Stone(stone, !states));
            opposite.is_some_and(|index| conjunction.binary_search(&Term(index.narrow())).is_ok())
        })
    }

    /// Merges the items that are about the same stone, or that compare the same term. Returns whether any were merged.
    fn merge_literals(&mut self, items: &mut Vec<Term>) -> bool {
        let subject = |item: Term| match *self.node(item) {
            Node::Stone(stone, _) => Some((true, stone)),
            Node::Within(core, ..) => Some((false, core.0)),
            Node::Not(inner) => self.as_range(inner).map(|(core, _)| (false, core.0)),
            _ => None,
        };
        let mut literals: Vec<_> = items.iter().filter_map(|&item| Some((subject(item)?, item))).collect();
        literals.sort_unstable();
        let mut gone = Vec::new();
        let mut added = Vec::new();
        for run in literals.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() > 1) {
            let members: Vec<Term> = run.iter().map(|literal| literal.1).collect();
            let merged = match run[0].0 {
                (true, stone) => {
                    let of =
                        |item: &Term| if let Node::Stone(_, states) = self.node(*item) { *states } else { States::ALL };
                    vec![self.stone(stone, members.iter().map(of).fold(States::ALL, |all, one| all & one))]
                }
                (false, core) => self.merge_ranges(Term(core), &members),
            };
            if merged.len() < members.len() {
                gone.extend(members);
                added.extend(merged);
            }
        }
        gone.sort_unstable();
        items.retain(|item| gone.binary_search(item).is_err());
        items.extend(added);
        !gone.is_empty()
    }

    /// The comparisons `members` of `core`, merged into one range and the excluded ranges that lie strictly inside it.
    fn merge_ranges(&mut self, core: Term, members: &[Term]) -> Vec<Term> {
        let (mut low, mut high) = self.bounds(core);
        let mut holes = Vec::new();
        for &member in members {
            match *self.node(member) {
                Node::Within(_, from, to) => (low, high) = (low.max(from), high.min(to)),
                Node::Not(inner) => holes.extend(self.as_range(inner).map(|(_, hole)| (hole, member))),
                _ => {}
            }
        }
        holes.sort_unstable();
        for &((from, to), _) in &holes {
            low = if from <= low { low.max(to + 1) } else { low };
        }
        for &((from, to), _) in holes.iter().rev() {
            high = if to >= high { high.min(from - 1) } else { high };
        }
        let range = self.within(core, low, high);
        let inside = holes.into_iter().filter(|((from, to), _)| *to >= low && *from <= high).map(|hole| hole.1);
        inside.chain((range != Term::TRUE).then_some(range)).collect()
    }

    pub fn or(&mut self, items: impl IntoIterator<Item = Term>) -> Term {
        let negated: Vec<Term> = items.into_iter().map(|item| self.not(item)).collect();
        let none = self.and(negated);
        self.not(none)
    }

    /// `a` and not `b`.
    pub fn unless(&mut self, a: Term, b: Term) -> Term {
        let not_b = self.not(b);
        self.and([a, not_b])
    }

    pub fn iff(&mut self, a: Term, b: Term) -> Term {
        let (a, b) = (a.min(b), a.max(b));
        match (self.node(a), self.node(b)) {
            _ if a == b => Term::TRUE,
            _ if a == Term::TRUE => b,
            _ if a == Term::FALSE => self.not(b),
            (&Node::Stone(x, s), &Node::Stone(y, t)) if x == y => self.stone(x, s & t | !s & !t),
            _ => self.condition(Node::Iff(a, b)),
        }
    }

    /// The condition `then` if `condition` holds, else `otherwise`.
    pub fn branch(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        if then == otherwise {
            return then;
        }
        let cases = [self.and([condition, then]), self.unless(otherwise, condition)];
        self.or(cases)
    }
}
