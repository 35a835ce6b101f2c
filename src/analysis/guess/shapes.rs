//! Templates for formulas, such as f(a) xor g(b) or a = f(b). Each template reads the values of its unknown functions
//! off the examples, and `function::fit` finds formulas for those functions.

use std::collections::{BTreeMap, HashMap};

use super::bank::cheapest;
use super::function::{Points, fit};
use super::term::{Binary, Gather, Term};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;

/// A position's numbers, and what the formula must give there.
pub type Example<'a> = (&'a [i64], i64);

/// How many formulas are tried for each unknown function.
const TRIED: usize = 4;

pub struct Shapes<'a> {
    /// How many numbers each position has, or 0 if that varies.
    pub piles: usize,
    pub budget: &'a Budget,
    /// A cache of the results of [`fit`].
    pub fitted: HashMap<Points, Vec<Term>>,
}

impl Shapes<'_> {
    /// The quantities that are tried as arguments: single piles, and aggregates such as their minimum or nim-sum.
    pub fn quantities(&self) -> Vec<Term> {
        let gathered = |all: &[Gather]| all.iter().copied().map(Term::of_all).collect::<Vec<_>>();
        let piles = (0..self.piles.min(6)).map(Term::Pile);
        let spread = Term::of_all(Gather::Max).binary(Binary::Subtract, Term::of_all(Gather::Min));
        match self.piles {
            0 => gathered(&[Gather::NimSum, Gather::Sum, Gather::Count, Gather::Max]),
            1 => piles.collect(),
            _ => {
                let spread =
                    if self.piles == 2 { Term::Pile(0).binary(Binary::Distance, Term::Pile(1)) } else { spread };
                let of_all = gathered(&[Gather::Min, Gather::Max, Gather::NimSum, Gather::Sum]);
                piles.chain(of_all).chain([spread]).chain((self.piles == 3).then_some(Term::Ranked(1))).collect()
            }
        }
    }

    fn fit(&mut self, points: Points) -> Result<Vec<Term>> {
        if !self.fitted.contains_key(&points) {
            self.fitted.insert(points.clone(), fit(&points, self.budget)?);
        }
        Ok(self.fitted[&points].iter().take(TRIED).cloned().collect())
    }

    /// A function of one quantity, or a table of the residues of two piles.
    pub fn of_one_quantity(&mut self, examples: &[Example]) -> Result<Vec<Term>> {
        let mut found = Vec::new();
        for quantity in self.quantities() {
            let points = as_function(examples, |numbers| quantity.value(numbers, 0));
            found.extend(self.fit(points.unwrap_or_default())?.iter().map(|function| function.applied(&quantity)));
        }
        let moduli = (2..=8).flat_map(|first| (2..=8).map(move |second| (first, second))).filter(|_| self.piles == 2);
        for (first, second) in moduli {
            let index = Term::Pile(0)
                .with(Binary::Mod, first)
                .with(Binary::Multiply, second)
                .binary(Binary::Add, Term::Pile(1).with(Binary::Mod, second));
            let points = as_function(examples, |numbers| index.value(numbers, 0))
                .filter(|points| points.len() == (first * second).to_usize());
            found.extend(points.map(|points| Term::Table(points.into_values().collect(), index.into())));
        }
        Ok(found)
    }

    /// A sum or a nim-sum of one function of each pile, or of each gap between piles.
    pub fn additive(&mut self, examples: &[Example]) -> Result<Vec<Term>> {
        let mut found = Vec::new();
        for (op, gather) in [(Binary::Xor, Gather::NimSum), (Binary::Add, Gather::Sum)] {
            if self.piles == 0 {
                let alone: Points = examples
                    .iter()
                    .filter(|example| example.0.len() == 1)
                    .map(|&(numbers, value)| (numbers[0], value))
                    .collect();
                if adds_up(examples, op, |numbers| numbers.iter().map(|number| alone.get(number).copied()).collect()) {
                    found.extend(self.fit(alone)?.into_iter().map(|function| Term::Over(gather, function.into())));
                }
            }
            for (coordinates, are_piles) in self.coordinates(examples) {
                let place = |numbers: &[i64]| {
                    coordinates.iter().map(|own| own.value(numbers, 0).unwrap_or(-1)).collect::<Vec<_>>()
                };
                let mut axes = vec![Points::from([(0, 0)]); coordinates.len()];
                for &(numbers, value) in examples {
                    if let [(axis, n)] =
                        place(numbers).into_iter().enumerate().filter(|own| own.1 != 0).collect::<Vec<_>>()[..]
                    {
                        axes[axis].insert(n, value);
                    }
                }
                if adds_up(examples, op, |numbers| {
                    place(numbers).iter().zip(&axes).map(|(n, axis)| axis.get(n).copied()).collect()
                }) {
                    found.extend(self.joined(&axes, &coordinates, op, are_piles.then_some(gather))?);
                }
            }
        }
        Ok(found)
    }

    /// The coordinate systems to try, each with whether it is simply the piles. The others are the gaps between the
    /// piles, taken forwards, backwards and sorted. Every coordinate is shifted so that its least value is 0.
    fn coordinates(&self, examples: &[Example]) -> Vec<(Vec<Term>, bool)> {
        let piles: Vec<Term> = (0..self.piles).map(Term::Pile).collect();
        let gaps = |order: Vec<Term>| {
            let later = order.windows(2).map(|pair| pair[1].clone().binary(Binary::Subtract, pair[0].clone()));
            order.iter().take(1).cloned().chain(later).collect::<Vec<_>>()
        };
        let from_least = |term: Term| {
            let least =
                examples.iter().filter_map(|example| term.value(example.0, 0)).min().filter(|&least| least >= 0)?;
            Some(term.with(Binary::Add, -least))
        };
        let systems = [
            piles.clone(),
            gaps(piles.clone()),
            gaps(piles.iter().rev().cloned().collect()),
            gaps((0..self.piles).map(Term::Ranked).collect()),
        ];
        let systems = systems
            .into_iter()
            .filter(|_| self.piles > 1)
            .filter_map(|system| system.into_iter().map(from_least).collect::<Option<Vec<_>>>());
        systems.map(|system| (system.clone(), system == piles)).collect()
    }

    /// Formulas that join a function of each coordinate with `op`. If `gather` is given and one function fits every
    /// axis, they are written with `gather`, and so suit any number of piles.
    fn joined(
        &mut self,
        axes: &[Points],
        coordinates: &[Term],
        op: Binary,
        gather: Option<Gather>,
    ) -> Result<Vec<Term>> {
        let all = axes.iter().flatten().map(|(&n, &value)| (n, value)).collect::<Points>();
        if let Some(gather) = gather.filter(|_| axes.iter().flatten().all(|(n, value)| all[n] == *value)) {
            return Ok(self.fit(all)?.into_iter().map(|function| Term::Over(gather, function.into())).collect());
        }
        let mut parts = Vec::new();
        for (axis, coordinate) in
            axes.iter().zip(coordinates).filter(|(axis, _)| axis.values().any(|&value| value != 0))
        {
            parts.push(self.fit(axis.clone())?.first().map(|function| function.applied(coordinate)));
        }
        let parts = parts.into_iter().collect::<Option<Vec<_>>>().unwrap_or_default();
        Ok(parts.into_iter().reduce(|sum, part| sum.binary(op, part)).into_iter().collect())
    }

    /// Conditions under which one quantity is a function of another, or is on one side of such a function.
    pub fn curves(&mut self, examples: &[Example]) -> Result<Vec<Term>> {
        let quantities = self.quantities();
        let values: Vec<Vec<i64>> = quantities
            .iter()
            .map(|own| examples.iter().map(|example| own.value(example.0, 0).unwrap_or(0)).collect())
            .collect();
        let mut found = Vec::new();
        for (bounded, argument) in
            (0..values.len()).flat_map(|u| (0..values.len()).map(move |v| (u, v))).filter(|(u, v)| u != v)
        {
            let mut lines = BTreeMap::<i64, BTreeMap<i64, i64>>::new();
            let mut places = values[argument].iter().zip(&values[bounded]).zip(examples);
            if !places
                .all(|((&v, &u), example)| *lines.entry(v).or_default().entry(u).or_insert(example.1) == example.1)
            {
                continue;
            }
            for (op, is_flipped, points) in boundaries(&lines) {
                // A curve may have points only at every `step`-th value of its argument.
                let last = points.keys().last().copied().filter(|_| op == Binary::Equal).unwrap_or(0);
                let step = points.keys().skip(2).try_fold(0, |step, v| Binary::Gcd.apply(step, last - v));
                let step = step.filter(|&step| step > 1 && last > 0).unwrap_or(1);
                let on_line = points.into_iter().filter(|(v, _)| (last - v) % step == 0);
                let argument = &quantities[argument];
                for function in self.fit(on_line.map(|(v, u)| (v.div_euclid(step), u)).collect())? {
                    let function = function.applied(&argument.clone().with(Binary::Divide, step));
                    let mut pair = [quantities[bounded].clone(), function];
                    pair.rotate_left(is_flipped.into());
                    let comparison = Term::Binary(op, pair.into());
                    let residue = argument.clone().with(Binary::Mod, step).with(Binary::Equal, last % step);
                    found.push(if step > 1 { residue.binary(Binary::And, comparison) } else { comparison });
                }
            }
            self.budget.check()?;
        }
        Ok(cheapest(found))
    }
}

/// The examples' values as a function of `argument`, or `None` if it does not determine them or is undefined somewhere.
fn as_function(examples: &[Example], argument: impl Fn(&[i64]) -> Option<i64>) -> Option<Points> {
    let mut points = Points::new();
    examples
        .iter()
        .all(|&(numbers, value)| argument(numbers).is_some_and(|n| *points.entry(n).or_insert(value) == value))
        .then_some(points)
}

/// Whether each example's value is the result of joining its `parts` with `op`. Examples with an unknown part pass.
fn adds_up(examples: &[Example], op: Binary, parts: impl Fn(&[i64]) -> Option<Vec<i64>>) -> bool {
    let sum = |parts: Vec<i64>| parts.into_iter().try_fold(0, |sum, part| op.apply(sum, part));
    examples.iter().all(|&(numbers, value)| parts(numbers).is_none_or(|parts| sum(parts) == Some(value)))
}

/// The comparisons between u and some f(v) that could give a condition whose truth value at (u, v) is `lines[v][u]`.
/// Each is an operator, whether f(v) stands on its left, and the values that f must have.
fn boundaries(lines: &BTreeMap<i64, BTreeMap<i64, i64>>) -> Vec<(Binary, bool, Points)> {
    let mut found = Vec::new();
    let part_value =
        |line: &BTreeMap<i64, i64>| line.iter().filter(|own| *own.1 == 1).map(|own| *own.0).collect::<Vec<_>>();
    if lines.values().all(|line| part_value(line).len() <= 1) {
        found.push((
            Binary::Equal,
            false,
            lines.iter().filter_map(|(&v, line)| Some((v, *part_value(line).first()?))).collect(),
        ));
    }
    for low in [1, 0]
        .into_iter()
        .filter(|&low| lines.values().all(|line| line.values().is_sorted_by_key(|&truth| truth != low)))
    {
        let last_low = |line: &BTreeMap<i64, i64>| {
            line.iter().rfind(|own| *own.1 == low).map(|own| *own.0).filter(|u| line.contains_key(&(u + 1)))
        };
        let edge = |step: i64| lines.iter().filter_map(|(&v, line)| Some((v, last_low(line)? + step))).collect();
        let [at_edge, past_edge] =
            if low == 1 { [Binary::AtMost, Binary::Less] } else { [Binary::Less, Binary::AtMost] };
        found.extend([(at_edge, low == 0, edge(0)), (past_edge, low == 0, edge(1))]);
    }
    found
}
