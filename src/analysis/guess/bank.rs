//! Bottom-up enumeration of short terms, each stored with its values at a few sample inputs, the *probes*.
//!
//! Of the terms that agree at every probe, only the cheapest is kept. This pruning by observational equivalence (Udupa
//! and others, 2013) reaches much further than a plain enumeration.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;

use super::term::{Binary, Term, Unary};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;

/// Stands for the value of a term at a probe where it is undefined.
pub const UNDEFINED: i64 = i64::MIN;
const MAX_COST: usize = 8;
const UNARY: [Unary; 8] = [
    Unary::LowestBit,
    Unary::OddPart,
    Unary::Ones,
    Unary::Digits,
    Unary::Zeros,
    Unary::SquareRoot,
    Unary::LeastFibonacci,
    Unary::FibonacciTerms,
];
/// Each operator, with whether it is commutative.
const BINARY: [(Binary, bool); 10] = [
    (Binary::Add, true),
    (Binary::Subtract, false),
    (Binary::Mod, false),
    (Binary::Divide, false),
    (Binary::Xor, true),
    (Binary::Multiply, true),
    (Binary::Min, true),
    (Binary::Max, true),
    (Binary::Distance, true),
    (Binary::Gcd, true),
];

pub struct Bank {
    /// In ascending cost.
    pub terms: Vec<Term>,
    /// A row for each term, with its value at each probe.
    values: Vec<i64>,
    probes: usize,
    /// The hashes of the rows of `values`.
    seen: HashSet<u64, FixedState>,
}

impl Bank {
    /// Builds terms from `atoms`, until there are about `most`. A probe is a position's numbers and a value for
    /// [`Term::Each`].
    pub fn new(atoms: &[Term], probes: &[(&[i64], i64)], most: usize, budget: &Budget) -> Result<Bank> {
        let mut bank = Bank { terms: Vec::new(), values: Vec::new(), probes: probes.len(), seen: HashSet::default() };
        // For each cost, the indices of its terms. No term costs 0.
        let mut levels = Vec::from([Range::default()]);
        let mut values = Vec::new();
        for cost in 1..=MAX_COST {
            let first = bank.terms.len();
            for atom in atoms.iter().filter(|atom| atom.cost() == cost) {
                values = probes.iter().map(|&(numbers, each)| atom.value(numbers, each).unwrap_or(UNDEFINED)).collect();
                bank.add(&values, |_| atom.clone());
            }
            for op in UNARY.into_iter().filter(|op| op.cost() < cost) {
                for at in levels[cost - op.cost()].clone().take(most / 16) {
                    values.clear();
                    values.extend(bank.values(at).iter().map(|&own| op.apply(own).unwrap_or(UNDEFINED)));
                    bank.add(&values, |terms| terms[at].clone().unary(op));
                }
            }
            // Each operator gets a share of the room, so that the first ones do not fill it.
            let room = most.saturating_sub(bank.terms.len()) / BINARY.len();
            for (op, commutes) in BINARY {
                let costs = (1..cost.saturating_sub(1))
                    .rev()
                    .map(|left| (left, cost - 1 - left))
                    .filter(|(left, right)| !commutes || left >= right);
                let pairs = costs.flat_map(|(left, right)| {
                    let lefts = levels[left].clone();
                    levels[right].clone().flat_map(move |b| lefts.clone().map(move |a| (a, b)))
                });
                for (a, b) in pairs.take(2 * room) {
                    let apply =
                        |(&x, &y): (&i64, &i64)| if x == UNDEFINED || y == UNDEFINED { None } else { op.apply(x, y) };
                    values.clear();
                    values
                        .extend(bank.values(a).iter().zip(bank.values(b)).map(|pair| apply(pair).unwrap_or(UNDEFINED)));
                    bank.add(&values, |terms| terms[a].clone().binary(op, terms[b].clone()));
                }
                budget.check()?;
            }
            levels.push(first..bank.terms.len());
            if bank.terms.len() > most / 2 {
                break;
            }
        }
        Ok(bank)
    }

    fn add(&mut self, values: &[i64], term: impl FnOnce(&[Term]) -> Term) {
        let is_mostly_defined = 2 * values.iter().filter(|&&value| value == UNDEFINED).count() < values.len();
        if is_mostly_defined && self.seen.insert(FixedState::default().hash_one(values)) {
            self.terms.push(term(&self.terms));
            self.values.extend(values);
        }
    }

    pub fn values(&self, term: usize) -> &[i64] {
        &self.values[term * self.probes..][..self.probes]
    }

    /// The cheapest terms that have the `wanted` values, given as pairs of a probe and a value. They are terms of the
    /// bank, or sums, differences or nim-sums of two such terms.
    pub fn matching(&self, wanted: &[(usize, i64)]) -> Vec<Term> {
        let hash = |mut values: &mut dyn Iterator<Item = Option<i64>>| {
            (&mut values).try_fold(0, |hash, value| Some(mixed(hash, value?)))
        };
        let own = |term: usize| {
            wanted.iter().map(move |&(probe, _)| Some(self.values(term)[probe]).filter(|&value| value != UNDEFINED))
        };
        let mut index = HashMap::<u64, usize, FixedState>::default();
        for term in 0..self.terms.len() {
            hash(&mut own(term)).map(|hash| index.entry(hash).or_insert(term));
        }
        let find =
            |values: &mut dyn Iterator<Item = Option<i64>>| Some(self.terms[*index.get(&hash(values)?)?].clone());
        let mut found = Vec::from_iter(find(&mut wanted.iter().map(|&(_, value)| Some(value))));
        for term in 0..self.terms.len().min(4000) {
            for (op, inverse) in
                [(Binary::Xor, Binary::Xor), (Binary::Add, Binary::Subtract), (Binary::Subtract, Binary::Add)]
            {
                let mut rest = own(term).zip(wanted).map(|(own, &(_, value))| inverse.apply(value, own?));
                found.extend(find(&mut rest).map(|first| first.binary(op, self.terms[term].clone())));
            }
        }
        cheapest(found)
    }

    /// Comparisons that are true at the probes `yes`, and false at the probes `no`.
    pub fn separating(&self, yes: &[usize], no: &[usize]) -> Vec<Term> {
        let defined = (0..self.terms.len())
            .filter(|&term| yes.iter().chain(no).all(|&probe| self.values(term)[probe] != UNDEFINED));
        let defined: Vec<usize> = defined.collect();
        let mut found = Vec::new();
        let mut compare = |op: Binary, a: usize, b: usize| {
            let holds = |probe: &usize| op.apply(self.values(a)[*probe], self.values(b)[*probe]) == Some(1);
            let differs = yes.iter().zip(no).any(|(yes, no)| !holds(yes) || holds(no));
            if !differs && yes.iter().all(holds) && !no.iter().any(holds) {
                found.push(self.terms[a].clone().binary(op, self.terms[b].clone()));
            }
        };
        // `a = b` needs terms that agree on all of `yes`, and `a != b` on all of `no`, so terms are grouped by those
        // values.
        for (op, probes) in [(Binary::Equal, yes), (Binary::Unequal, no)] {
            let mut groups = HashMap::<u64, Vec<usize>, FixedState>::default();
            for &term in &defined {
                let group = groups
                    .entry(probes.iter().fold(0, |hash, &probe| mixed(hash, self.values(term)[probe])))
                    .or_default();
                group.iter().for_each(|&earlier| compare(op, term, earlier));
                group.extend((group.len() < 12).then_some(term));
            }
        }
        for (place, &a) in defined.iter().enumerate().take(5000) {
            for &b in &defined[..place.min(if place < 400 { 400 } else { 24 })] {
                [Binary::AtMost, Binary::Less]
                    .into_iter()
                    .flat_map(|op| [(op, a, b), (op, b, a)])
                    .for_each(|(op, a, b)| compare(op, a, b));
            }
        }
        cheapest(found)
    }
}

fn mixed(hash: u64, value: i64) -> u64 {
    (hash.rotate_left(23) ^ value.cast_unsigned()).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// The 24 cheapest terms, in order of cost.
pub fn cheapest(mut terms: Vec<Term>) -> Vec<Term> {
    terms.sort_by_cached_key(Term::cost);
    terms.truncate(24);
    terms
}
