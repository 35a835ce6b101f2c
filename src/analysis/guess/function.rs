//! Finds a formula for a function of one number, from some of its values.

use std::collections::BTreeMap;

use super::bank::{Bank, cheapest};
use super::term::{Binary, Term, Unary};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;

/// The known values of a function, by argument.
pub type Points = BTreeMap<i64, i64>;

/// The most values that the tables of a period and its preperiod may have.
const MAX_TABLE: usize = 300;
const MAX_EXCEPTIONS: usize = 3;
const PROBES: usize = 24;

/// Formulas in the variable [`Term::Each`] that pass through all the points, cheapest first. A formula may list a few
/// exceptions at small arguments.
pub fn fit(points: &Points, budget: &Budget) -> Result<Vec<Term>> {
    if points.len() < 4 {
        return Ok(Vec::new());
    }
    let list: Vec<(i64, i64)> = points.iter().map(|(&n, &value)| (n, value)).collect();
    let exceptional = (list.len() / 4).min(8);
    let regular = &list[exceptional..];
    // The first probes are consecutive points, so that no short period is missed.
    let spread = (0..PROBES / 2).map(|at| regular[(at * at * 7919 + at) % regular.len()]);
    let probes: Vec<(i64, i64)> =
        regular.iter().copied().take(PROBES).chain(spread).chain(list.last().copied()).collect();
    let atoms: Vec<Term> = [Term::Each].into_iter().chain([1, 2, 0, 3, 4].map(Term::Number)).collect();
    let bank = Bank::new(&atoms, &Vec::from_iter(probes.iter().map(|&(n, _)| (&[][..], n))), 20_000, budget)?;
    let searched = bank.matching(&Vec::from_iter(probes.iter().map(|&(_, value)| value).enumerate()));
    let candidates = searched.into_iter().chain(beatty_lines(regular));
    let mended = candidates.filter_map(|term| with_exceptions(term, &list, exceptional));
    // A formula must be shorter than the values that it explains.
    Ok(cheapest(mended.chain(periods(&list)).filter(|term| term.cost() < 2 * list.len()).collect()))
}

/// The term with special cases added where it is wrong. `None` if it is wrong after the first `exceptional` points, or
/// at more than `MAX_EXCEPTIONS` of them.
fn with_exceptions(term: Term, list: &[(i64, i64)], exceptional: usize) -> Option<Term> {
    let is_wrong = |&&(n, value): &&(i64, i64)| term.value(&[], n) != Some(value);
    list[exceptional..].iter().all(|point| !is_wrong(&point)).then_some(())?;
    let wrong: Vec<&(i64, i64)> = list[..exceptional].iter().filter(is_wrong).collect();
    (wrong.len() <= MAX_EXCEPTIONS).then(|| {
        wrong.iter().rev().fold(term.clone(), |rest, &&(n, value)| {
            Term::Each.with(Binary::Equal, n).choose(Term::Number(value), rest)
        })
    })
}

/// A formula from the shortest period, plain or arithmetic, or `None` if no period shows at least three times and
/// covers most of the points.
fn periods(list: &[(i64, i64)]) -> Option<Term> {
    let first = list[0].0;
    let unbroken = list.iter().zip(first..).take_while(|((n, _), expected)| n == expected);
    let values: Vec<i64> = unbroken.map(|((_, value), _)| *value).collect();
    let (period, start, rise) = (1..MAX_TABLE.min(values.len() / 3 + 1)).filter(|_| first >= 0).find_map(|period| {
        let rise = values[values.len() - 1] - values[values.len() - 1 - period];
        let start =
            (0..values.len() - period).rfind(|&at| values[at + period] - values[at] != rise).map_or(0, |at| at + 1);
        (start + period <= MAX_TABLE && 2 * start + 3 * period <= values.len()).then_some((period, start, rise))
    })?;
    let length: i64 = period.narrow();
    let trend = if rise % length == 0 {
        Term::Each.with(Binary::Multiply, rise / length)
    } else {
        Term::Each.with(Binary::Divide, length).with(Binary::Multiply, rise)
    };
    let mut entries = vec![0; period];
    for (n, value) in &list[start..start + period] {
        entries[(n % length).to_usize()] = value - trend.value(&[], *n)?;
    }
    let residue = Term::Each.with(Binary::Mod, length);
    let table = match entries[..] {
        [only] => Term::Number(only),
        _ if entries.iter().zip(0..).all(|(&entry, at)| entry == at) => residue,
        _ => Term::Table(entries.into(), residue.into()),
    };
    let term = if rise == 0 { table } else { trend.binary(Binary::Add, table) };
    let early = Term::Table(values[..start].into(), Term::Each.with(Binary::Add, -first).into());
    let by_table = Term::Each.with(Binary::Less, first + start as i64).choose(early, term.clone());
    with_exceptions(term, list, start).or_else(|| with_exceptions(by_table, list, 0))
}

/// Beatty sequences ⌊(n + s) α⌋ + c that may fit the points, where α is a quadratic irrational, and s and c are −1, 0
/// or 1.
fn beatty_lines(points: &[(i64, i64)]) -> Vec<Term> {
    let mut found = Vec::new();
    for (shift, offset) in [0, 1, -1].into_iter().flat_map(|shift| [0, 1, -1].map(|offset| (shift, offset))) {
        let slopes = points
            .iter()
            .filter(|point| point.0 + shift > 0)
            .map(|&(n, value)| [0, 1].map(|up| (value - offset + up) as f64 / (n + shift) as f64));
        let [low, high] = slopes.fold([0.0, f64::MAX], |[low, high], own| [own[0].max(low), own[1].min(high)]);
        // Only a narrow range of slopes points to a particular α. The simplest α in the range are tried.
        let is_narrow = low < high && high - low < 0.02;
        let roots = (2..=120i64).filter(|d| is_narrow && d.isqrt().pow(2) != *d);
        let numbers = roots.flat_map(|d| (1..=6).flat_map(move |r| (-9..=12).map(move |p| (p, d, r))));
        let mut within: Vec<(i64, i64, i64)> =
            numbers.filter(|&(p, d, r)| (low..=high).contains(&((p as f64 + (d as f64).sqrt()) / r as f64))).collect();
        within.sort_by_key(|&(p, d, r)| (d + 2 * p.abs()) * r);
        let line = |&(p, d, r): &(i64, i64, i64)| {
            Term::Each.with(Binary::Add, shift).unary(Unary::Beatty { p, d, r }).with(Binary::Add, offset)
        };
        found.extend(within.iter().take(3).map(line));
    }
    found
}
