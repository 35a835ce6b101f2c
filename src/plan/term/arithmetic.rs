//! Builds the terms that are numbers.

use std::sync::Arc;

use super::{Bounds, Function, MAGNITUDE, Node, Probe, States, Term, Terms, bounds_of_sum, is_unbounded, magnitude};
use crate::base::convert::Convert;

/// A plan gives up if an opaque number has this magnitude or more.
pub const PROBE_MAGNITUDE: i64 = 1 << 60;

/// A few summands of a sum, each with its factor.
type Group = smallvec::SmallVec<[(Term, i64); 2]>;

/// `a / b`, rounded down.
pub fn floor(a: i128, b: i128) -> i128 {
    if b < 0 { (-a).div_euclid(-b) } else { a.div_euclid(b) }
}

/// `a / b`, rounded up.
pub fn ceiling(a: i128, b: i128) -> i128 {
    -floor(-a, b)
}

impl Terms {
    /// `term` as a sum of multiples of terms that are not sums, and a constant.
    pub fn summands(&self, term: Term) -> (Vec<(Term, i64)>, i64) {
        match self.node(term) {
            Node::Const(value) => (Vec::new(), *value),
            Node::Linear(items, constant) => (items.to_vec(), *constant),
            _ => (vec![(term, 1)], 0),
        }
    }

    /// The sum of `constant` and of `factor * term` for each item, with like terms collected.
    pub fn linear(&mut self, items: impl IntoIterator<Item = (Term, i64)>, constant: i64) -> Term {
        let mut flat = Vec::<(Term, i128)>::new();
        let mut constant = i128::from(constant);
        for (term, factor) in items {
            let factor = i128::from(factor);
            match *self.node(term) {
                Node::Const(value) => constant = constant.saturating_add(factor * i128::from(value)),
                Node::Linear(ref inner, offset) => {
                    flat.extend(inner.iter().map(|&(term, inner)| (term, factor * i128::from(inner))));
                    constant = constant.saturating_add(factor * i128::from(offset));
                }
                Node::Not(inner) => {
                    flat.push((inner, -factor));
                    constant = constant.saturating_add(factor);
                }
                _ => flat.push((term, factor)),
            }
        }
        self.work += flat.len() as u64;
        if flat.iter().any(|item| item.1.abs() > MAGNITUDE.into()) || constant.unsigned_abs() > 1 << 100 {
            return self.overflow();
        }
        if self.layout.has_stones() {
            self.merge_stones(&mut flat, &mut constant);
        }
        flat.sort_unstable();
        let merged =
            flat.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, run.iter().map(|item| item.1).sum::<i128>()));
        let merged: Vec<_> = merged.filter(|item| item.1 != 0).collect();
        // No partial sum can overflow, in whatever order the items are added.
        let most = merged.iter().fold(constant.abs(), |sum, &(term, factor)| {
            sum.saturating_add(factor.abs().saturating_mul(magnitude(self.bounds(term)).max(1).into()))
        });
        if most > MAGNITUDE.into() {
            return self.overflow();
        }
        let items: Box<[_]> = merged.into_iter().map(|(term, factor)| (term, factor.narrow::<i64>())).collect();
        if let ([(only, 1)], 0) = (&items[..], constant) {
            return *only;
        }
        let (low, high) =
            bounds_of_sum(self.groups(&items).into_iter().map(|(_, bounds)| (bounds, 1)), constant.narrow::<i64>());
        self.intern(Node::Linear(items, constant.narrow::<i64>()), low.into(), high.into())
    }

    /// Gives each stone's share of a sum one form, so that `|A| - |B|` and `|A - B|` are one term.
    fn merge_stones(&mut self, flat: &mut Vec<(Term, i128)>, constant: &mut i128) {
        let mut atoms = Vec::new();
        flat.retain(|&(term, factor)| match *self.node(term) {
            Node::Stone(stone, states) => {
                atoms.push((stone, states, factor));
                false
            }
            _ => true,
        });
        atoms.sort_unstable();
        let possible = self.possible_states();
        for run in atoms.chunk_by(|a, b| a.0 == b.0) {
            let value = |state: States| run.iter().filter(|atom| atom.1.meets(state)).map(|atom| atom.2).sum::<i128>();
            let base = value(States::ABSENT);
            *constant += base;
            let mut left = possible & !States::ABSENT;
            while let Some(state) = States::EACH.into_iter().find(|&state| left.meets(state)) {
                let alike = States::EACH.into_iter().filter(|&other| value(other) == value(state));
                let alike = alike.fold(States::NONE, |all, other| all | other) & left;
                flat.push((self.stone(run[0].0, alike), value(state) - base));
                left = left & !alike;
            }
        }
    }

    /// Splits a sum into groups that reach their extremes independently, each with its bounds. If piles can only
    /// shrink, a pile's sizes in A and in B form one group, because the second is at most the first.
    pub(super) fn groups(&self, items: &[(Term, i64)]) -> Vec<(Group, Bounds)> {
        let var = |term| if let Node::Var(var) = self.node(term) { Some(*var) } else { None };
        let piles = if self.layout.shrinking && !self.layout.has_stones() { self.layout.before.len() } else { 0 };
        let find = |index: usize| {
            items.iter().take(2 * piles).find(|item| var(item.0).is_some_and(|var| var.index() == index))
        };
        let mut groups = Vec::with_capacity(items.len());
        for &(term, factor) in items {
            let own = self.bounds(term);
            match var(term).map(|var| var.index()).filter(|&index| index < 2 * piles) {
                Some(index) if index >= piles && find(index - piles).is_some() => {}
                Some(index) if index < piles && find(index + piles).is_some() => {
                    let &(after, other) = find(index + piles).expect("just found");
                    // The extremes are where B is empty, or is all of A.
                    let [a, b] = [factor, factor + other].map(|factor| bounds_of_sum([((0, own.1), factor)], 0));
                    groups.push(([(term, factor), (after, other)].into(), (a.0.min(b.0), a.1.max(b.1))));
                }
                _ => groups.push(([(term, factor)][..].into(), bounds_of_sum([(own, factor)], 0))),
            }
        }
        groups
    }

    pub fn sum(&mut self, items: impl IntoIterator<Item = Term>) -> Term {
        self.linear(items.into_iter().map(|term| (term, 1)), 0)
    }

    pub fn subtract(&mut self, a: Term, b: Term) -> Term {
        self.linear([(a, 1), (b, -1)], 0)
    }

    pub fn negate(&mut self, term: Term) -> Term {
        self.linear([(term, -1)], 0)
    }

    pub fn offset(&mut self, term: Term, by: i64) -> Term {
        self.linear([(term, 1)], by)
    }

    /// The term `function(x, y)`, simplified.
    pub fn apply(&mut self, function: Function, x: Term, y: Term) -> Term {
        let (x, y) = if function.commutes() && self.as_constant(y).is_none() && (self.as_constant(x).is_some() || x > y)
        {
            (y, x)
        } else {
            (x, y)
        };
        let of_x = self.bounds(x);
        let of_y = self.bounds(y);
        match (function, self.as_constant(y)) {
            (Function::Multiply, Some(factor)) => return self.linear([(x, factor)], 0),
            (Function::Divide | Function::Power, Some(1)) => return x,
            (Function::Xor | Function::Gcd, Some(0)) if of_x.0 >= 0 => return x,
            (Function::Modulo, _) if of_x.0 >= 0 && of_x.1 < of_y.0 => return x,
            (Function::Modulo, Some(modulus @ 1..)) if !(0..modulus).contains(&self.summands(x).1) => {
                let (items, constant) = self.summands(x);
                if let Some(reduced) = self.if_it_fits(|terms| terms.linear(items, constant.rem_euclid(modulus))) {
                    return self.apply(function, reduced, y);
                }
            }
            (Function::Multiply | Function::Power, _) if is_unbounded(of_x) || is_unbounded(of_y) => {
                return self.overflow();
            }
            _ => {}
        }
        let (low, high) = function.bounds(of_x, of_y);
        self.intern(Node::Apply(function, x, y), low.into(), high.into())
    }

    /// The greatest of the items, which must not be empty.
    pub fn max(&mut self, items: impl IntoIterator<Item = Term>) -> Term {
        let mut flat = Vec::new();
        for item in items {
            match self.node(item) {
                Node::Max(inner) => flat.extend(inner),
                _ => flat.push(item),
            }
        }
        flat.sort_unstable();
        flat.dedup();
        let best = *flat.iter().max_by_key(|&&item| self.bounds(item).0).expect("a maximum has an item");
        let low = self.bounds(best).0;
        flat.retain(|&item| item == best || self.bounds(item).1 > low);
        if let [a, b] = flat[..] {
            match self.if_it_fits(|terms| terms.subtract(a, b)).map(|difference| self.bounds(difference)) {
                Some((0.., _)) => return a,
                Some((_, ..=0)) => return b,
                _ => {}
            }
        }
        let high = flat.iter().map(|&item| self.bounds(item).1).max().unwrap_or(low);
        if let [only] = flat[..] { only } else { self.intern(Node::Max(flat.into()), low.into(), high.into()) }
    }

    pub fn min(&mut self, items: impl IntoIterator<Item = Term>) -> Term {
        let negated: Vec<Term> = items.into_iter().map(|item| self.negate(item)).collect();
        let greatest = self.max(negated);
        self.negate(greatest)
    }

    /// The number `then` if `condition` holds, else `otherwise`.
    pub fn choose(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        match (condition, self.as_constant(then), self.as_constant(otherwise)) {
            (Term::TRUE, ..) => then,
            (Term::FALSE, ..) => otherwise,
            _ if then == otherwise => then,
            // A number where it is positive, and else 0, is just that number.
            _ if otherwise == Term::ZERO
                && self.bounds(then).0 == 0
                && *self.node(condition) == Node::Within(then, 1, i64::MAX) =>
            {
                then
            }
            (_, Some(a), Some(b)) => self.linear([(condition, a - b)], b),
            _ => {
                let (low, high) = self.hull([then, otherwise]);
                self.intern(Node::If(condition, then, otherwise), low.into(), high.into())
            }
        }
    }

    /// `entries[index]`, counting from 0. `entries` must not be empty.
    pub fn look_up(&mut self, entries: Arc<[i64]>, index: Term) -> Term {
        let id = self.table_of(entries);
        self.look_up_in(id, index)
    }

    pub(super) fn look_up_in(&mut self, id: u32, index: Term) -> Term {
        let (low, high) = self.table(id).between(self.bounds(index));
        self.intern(Node::Lookup(id, index), low.into(), high.into())
    }

    /// `items[index]`, counting from 0. `items` must not be empty.
    pub fn select(&mut self, index: Term, items: Vec<Term>) -> Term {
        let clamp = |at: i64| at.clamp(0, items.len() as i64 - 1).to_usize();
        let reachable = &items[clamp(self.bounds(index).0)..=clamp(self.bounds(index).1)];
        if reachable.iter().all(|&item| item == reachable[0]) {
            return reachable[0];
        }
        let (low, high) = self.hull(reachable.iter().copied());
        self.intern(Node::Select(index, items.into()), low.into(), high.into())
    }

    pub fn opaque(&mut self, recipe: u32, inputs: Vec<Term>) -> Term {
        self.intern(Node::Opaque(recipe, inputs.into()), 0, 1)
    }

    pub fn probe(&mut self, opaque: Term, probe: Probe) -> Term {
        let (low, high) = match probe {
            Probe::Number if self.layout.unbounded => (i64::MIN, i64::MAX),
            Probe::Size if self.layout.unbounded => (0, i64::MAX),
            Probe::Number => (-PROBE_MAGNITUDE, PROBE_MAGNITUDE),
            Probe::Size => (0, PROBE_MAGNITUDE),
            Probe::Has(_) | Probe::Fails => (0, 1),
        };
        self.intern(Node::Probe(opaque, probe), low.into(), high.into())
    }

    /// The smallest interval that contains the bounds of all the items.
    pub fn hull(&self, items: impl IntoIterator<Item = Term>) -> Bounds {
        items
            .into_iter()
            .map(|item| self.bounds(item))
            .fold((i64::MAX, i64::MIN), |all, one| (all.0.min(one.0), all.1.max(one.1)))
    }
}

impl super::Lookup {
    /// The entry at `index`, which is clamped to the table.
    #[inline]
    pub fn at(&self, index: i64) -> i64 {
        self.entries[index.clamp(0, self.entries.len() as i64 - 1).to_usize()]
    }

    /// Bounds on the entries at the indices from `low` to `high`.
    pub fn between(&self, (low, high): Bounds) -> Bounds {
        if self.ascending || low == high { (self.at(low), self.at(high)) } else { self.bounds }
    }

    /// The entries of an ascending table that lie from `low` to `high`.
    pub fn members(&self, (low, high): Bounds) -> &[i64] {
        let from = self.entries.partition_point(|&entry| entry < low);
        &self.entries[from..from + self.entries[from..].partition_point(|&entry| entry <= high)]
    }
}
