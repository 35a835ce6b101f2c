//! Finds the formulas that fit the small positions.

use std::collections::HashMap;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::bank::{Bank, cheapest};
use super::shapes::{Example, Shapes};
use super::term::{Binary, Gather, Term, Unary};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;

const MAX_EXCEPTIONS: usize = 8;
/// The number of probes at which a condition is true. Up to twice as many are false, and a numeric formula gets twice
/// as many in all.
const PROBES: usize = 20;

pub struct Search<'a> {
    shapes: Shapes<'a>,
    /// A position may be listed as an exception only if none of its numbers exceeds this.
    small: i64,
}

impl<'a> Search<'a> {
    /// `piles` is the count of numbers in a position, or 0 if that varies.
    pub fn new(piles: usize, small: i64, budget: &'a Budget) -> Search<'a> {
        Search { shapes: Shapes { piles, budget, fitted: HashMap::new() }, small }
    }

    /// Formulas that give each example its value, cheapest first. With `is_condition`, the values are 0 and 1 for false
    /// and true.
    pub fn formulas(&mut self, examples: &[Example], is_condition: bool) -> Result<Vec<Term>> {
        let mut by_numbers = HashMap::<_, _, FixedState>::default();
        if !examples.iter().all(|&(numbers, value)| *by_numbers.entry(numbers).or_insert(value) == value) {
            return Ok(Vec::new());
        }
        let special = self.special_cases(examples);
        let mut choices = vec![&special[..0]];
        choices.extend(special.chunks(1).chain((special.len() > 1).then_some(&special[..])));
        let mut found = Vec::new();
        for cases in choices {
            let is_general = |example: &&Example| cases.iter().all(|(case, _)| case.value(example.0, 0) == Some(0));
            let general: Vec<Example> = examples.iter().filter(is_general).copied().collect();
            for formula in self.candidates(&general, is_condition)? {
                let whole =
                    cases.iter().rev().fold(formula, |rest, (case, value)| with_case(case, *value, rest, is_condition));
                found.extend(self.with_exceptions(whole, examples, is_condition));
            }
            if found.iter().any(|formula| formula.cost() < 8) {
                break;
            }
        }
        if found.is_empty() && self.shapes.piles == 2 {
            found.extend(self.on_each_side(examples, is_condition)?);
        }
        Ok(cheapest(found))
    }

    /// For two piles with different roles: a formula with one case on each side of the diagonal, or `None` if nothing
    /// fits one of the sides.
    fn on_each_side(&mut self, examples: &[Example], is_condition: bool) -> Result<Option<Term>> {
        let is_above = Term::Pile(0).binary(Binary::AtMost, Term::Pile(1));
        let mut sides = Vec::new();
        for side in [1, 0] {
            let own: Vec<Example> =
                examples.iter().filter(|example| is_above.value(example.0, 0) == Some(side)).copied().collect();
            let candidates = self.candidates(&own, is_condition)?.into_iter();
            let fitting = candidates.filter_map(|formula| self.with_exceptions(formula, &own, is_condition));
            let Some(best) = fitting.min_by_key(Term::cost) else { return Ok(None) };
            sides.push(best);
        }
        let [above, below] = sides.try_into().expect("there are two sides");
        Ok(Some(match is_condition {
            true => is_above
                .clone()
                .binary(Binary::And, above)
                .binary(Binary::Or, negated(is_above).binary(Binary::And, below)),
            false => is_above.choose(above, below),
        }))
    }

    /// The conditions "a pile is empty" and "all piles are equal" under which the value is constant, each with that
    /// value.
    fn special_cases(&self, examples: &[Example]) -> Vec<(Term, i64)> {
        let piles = self.shapes.piles;
        let [least, greatest] = [Gather::Min, Gather::Max].map(Term::of_all);
        let borders =
            [least.clone()].into_iter().chain((0..piles.min(3)).map(Term::Pile)).map(|own| own.with(Binary::Equal, 0));
        let diagonal = if piles == 2 {
            Term::Pile(0).binary(Binary::Equal, Term::Pile(1))
        } else {
            least.binary(Binary::Equal, greatest)
        };
        let mut cases = Vec::<(Term, i64)>::new();
        for case in borders.chain([diagonal]).filter(|_| piles > 1) {
            let holds = |case: &Term, example: &Example| case.value(example.0, 0) == Some(1);
            let is_new =
                |example: &&Example| holds(&case, example) && !cases.iter().any(|(earlier, _)| holds(earlier, example));
            let values: Vec<i64> = examples.iter().filter(is_new).map(|example| example.1).collect();
            if values.len() > 2 && values.iter().all(|&value| value == values[0]) {
                cases.push((case, values[0]));
            }
        }
        cases
    }

    fn candidates(&mut self, examples: &[Example], is_condition: bool) -> Result<Vec<Term>> {
        let large: Vec<Example> = examples.iter().filter(|example| !self.is_small(example.0)).copied().collect();
        let mut found = Vec::new();
        if large.iter().all(|example| example.1 == large[0].1) {
            found.extend(large.first().map(|example| Term::Number(example.1)));
        }
        let of_one = self.shapes.of_one_quantity(examples)?;
        if is_condition {
            found.extend(of_one.into_iter().map(as_condition));
            found.extend(self.shapes.curves(examples)?);
            found.extend((2..=8).map(Term::Balanced).filter(|_| self.shapes.piles != 1));
        } else {
            found.extend(of_one.into_iter().chain(self.shapes.additive(examples)?));
        }
        found.extend(self.searched(examples, is_condition)?);
        Ok(found)
    }

    /// Short terms that are right on a few examples. Large examples are preferred, since small ones may be exceptions.
    fn searched(&self, examples: &[Example], is_condition: bool) -> Result<Vec<Term>> {
        let mut shuffled = examples.to_vec();
        shuffled.sort_by_cached_key(|example| (self.is_small(example.0), FixedState::default().hash_one(example.0)));
        let of_kind = |kind: i64| shuffled.iter().filter(move |example| !is_condition || example.1 == kind);
        let has_large = |kind: i64| of_kind(kind).take(4).filter(|example| !self.is_small(example.0)).count() == 4;
        let usable = |kind: i64| of_kind(kind).filter(move |example| !has_large(kind) || !self.is_small(example.0));
        let yes: Vec<&Example> = usable(1).take(if is_condition { PROBES } else { 2 * PROBES }).collect();
        // The most useful false examples are those one stone away from a true one.
        let is_near = |example: &&Example| {
            yes.iter().any(|own| own.0.len() == example.0.len() && distance(own.0, example.0) == 1)
        };
        let no: Vec<&Example> =
            usable(0).filter(is_near).take(PROBES).chain(usable(0).take(PROBES)).filter(|_| is_condition).collect();
        if yes.is_empty() || is_condition && no.is_empty() {
            return Ok(Vec::new());
        }
        let probes: Vec<(&[i64], i64)> = yes.iter().chain(&no).map(|example| (example.0, 0)).collect();
        let bank = Bank::new(&self.atoms(), &probes, 40_000, self.shapes.budget)?;
        Ok(match is_condition {
            true => bank.separating(&Vec::from_iter(0..yes.len()), &Vec::from_iter(yes.len()..probes.len())),
            false => bank.matching(&Vec::from_iter(yes.iter().map(|example| example.1).enumerate())),
        })
    }

    fn atoms(&self) -> Vec<Term> {
        let largest_piles =
            Term::Over(Gather::Sum, Term::Each.binary(Binary::Divide, Term::of_all(Gather::Max)).into());
        let simple = [
            (Binary::Subtract, 1),
            (Binary::Add, 1),
            (Binary::Divide, 2),
            (Binary::Mod, 2),
            (Binary::Mod, 3),
            (Binary::Mod, 4),
            (Binary::Min, 1),
        ];
        let gathered = [Gather::NimSum, Gather::Sum]
            .into_iter()
            .flat_map(|gather| simple.map(|(op, number)| Term::Over(gather, Term::Each.with(op, number).into())));
        let gathered = gathered.chain([Term::of_all(Gather::Gcd), largest_piles]).filter(|_| self.shapes.piles != 1);
        [0, 1, 2, 3, 4].map(Term::Number).into_iter().chain(self.shapes.quantities()).chain(gathered).collect()
    }

    fn is_small(&self, numbers: &[i64]) -> bool {
        numbers.iter().all(|&number| number <= self.small)
    }

    /// The formula with its exceptions listed, or `None` if they are too many or one of them is not small.
    fn with_exceptions(&self, formula: Term, examples: &[Example], is_condition: bool) -> Option<Term> {
        let mut by_value = std::collections::BTreeMap::<i64, Vec<Vec<i64>>>::new();
        for (count, &(numbers, value)) in
            examples.iter().filter(|example| formula.value(example.0, 0) != Some(example.1)).enumerate()
        {
            (count < MAX_EXCEPTIONS && self.is_small(numbers)).then_some(())?;
            by_value.entry(value).or_default().push(numbers.to_vec());
        }
        Some(by_value.into_iter().fold(formula, |rest, (value, mut lists)| {
            lists.sort();
            with_case(&Term::OneOf(lists.into()), value, rest, is_condition)
        }))
    }
}

/// The formula that has `value` where `case` holds, and else is `rest`.
fn with_case(case: &Term, value: i64, rest: Term, is_condition: bool) -> Term {
    let case = case.clone();
    match (is_condition, value, rest) {
        (false, _, rest) => case.choose(Term::Number(value), rest),
        (_, 1, Term::Number(0)) => case,
        (_, 1, rest) => case.binary(Binary::Or, rest),
        (_, _, Term::Number(1)) => negated(case),
        (_, _, rest) => negated(case).binary(Binary::And, rest),
    }
}

pub fn negated(condition: Term) -> Term {
    match condition {
        Term::Binary(Binary::Equal, pair) => Term::Binary(Binary::Unequal, pair),
        Term::Binary(Binary::Unequal, pair) => Term::Binary(Binary::Equal, pair),
        Term::Binary(Binary::AtMost, pair) => pair[1].clone().binary(Binary::Less, pair[0].clone()),
        Term::Binary(Binary::Less, pair) => pair[1].clone().binary(Binary::AtMost, pair[0].clone()),
        Term::Number(truth) => Term::Number(1 - truth),
        Term::Unary(Unary::Not, inner) => Term::clone(&inner),
        Term::Binary(Binary::And, pair) => negated(pair[0].clone()).binary(Binary::Or, negated(pair[1].clone())),
        Term::Binary(Binary::Or, pair) => negated(pair[0].clone()).binary(Binary::And, negated(pair[1].clone())),
        other => other.unary(Unary::Not),
    }
}

fn as_condition(number: Term) -> Term {
    if let Term::Number(_) = number { number } else { number.with(Binary::Equal, 1) }
}

fn distance(a: &[i64], b: &[i64]) -> u64 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).sum()
}
