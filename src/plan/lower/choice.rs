//! Values that are picked from a list of constants by an index, such as a part of a `state` that holds one element.
//! Also membership in a constant collection.

use std::rc::Rc;
use std::sync::Arc;

use super::{Halt, Lowered, Lowering, Symbol};
use crate::base::tuning::Method;
use crate::eval::Value;
use crate::plan::term::Term;

/// A choice among values that are neither numbers nor tuples of numbers gets a plain form only up to this many values.
const MAX_MERGED: usize = 64;
/// The fields of a tuple are encoded as one number only if they have at most this many combinations.
const MAX_COMBINATIONS: i64 = 1 << 50;

/// The value `values[index]`.
pub struct Choice {
    /// The index into `values`, from 0. It is always in range.
    pub index: Term,
    /// Strictly ascending.
    pub values: Arc<[Value]>,
    /// The same value as an ordinary symbol, or `None` if it has no such form, as with text.
    pub plain: Option<Symbol>,
}

impl Choice {
    fn index_of(&self, value: &Value) -> Option<i64> {
        self.values.binary_search(value).ok().map(|index| index as i64)
    }
}

impl Lowering<'_> {
    pub(in crate::plan) fn choice(&mut self, index: Term, values: Arc<[Value]>) -> Symbol {
        let plain = self.tabulate(&values, index).or_else(|| {
            let is_mergeable = values.len() <= MAX_MERGED && !matches!(values[0], Value::Text(_));
            let first = is_mergeable.then(|| Symbol::Const(values[0].clone()))?;
            let merged = values.iter().zip(0..).skip(1).try_fold(first, |others, (value, at)| {
                let here = self.terms.within(index, at, at);
                self.merge(here, &Symbol::Const(value.clone()), &others)
            });
            merged.ok()
        });
        Symbol::Choice(Rc::new(Choice { index, values, plain }))
    }

    /// The condition that two values are equal, in terms of their indices, or `None` if they are to be compared in
    /// plain form.
    pub(super) fn equal_choices(&mut self, a: &Symbol, b: &Symbol) -> Option<Term> {
        match (a, b) {
            (Symbol::Choice(choice), Symbol::Const(value)) | (Symbol::Const(value), Symbol::Choice(choice)) => {
                Some(choice.index_of(value).map_or(Term::FALSE, |at| self.terms.within(choice.index, at, at)))
            }
            (Symbol::Choice(a), Symbol::Choice(b)) if a.values == b.values => Some(self.terms.equal(a.index, b.index)),
            (Symbol::Choice(a), Symbol::Choice(b)) if a.plain.is_none() || b.plain.is_none() => {
                let translated =
                    self.terms.look_up(b.values.iter().map(|it| a.index_of(it).unwrap_or(-1)).collect(), b.index);
                Some(self.terms.equal(a.index, translated))
            }
            _ => None,
        }
    }

    /// `if condition then … else …`, for two constants or choices.
    pub(super) fn merge_choices(&mut self, condition: Term, then: &Symbol, otherwise: &Symbol) -> Lowered {
        let side = |symbol: &Symbol| match symbol {
            Symbol::Const(value) => Ok((Term::ZERO, Arc::from([value.clone()]))),
            Symbol::Choice(choice) => Ok((choice.index, choice.values.clone())),
            _ => Err(Halt::Stuck),
        };
        let sides = [side(then)?, side(otherwise)?];
        let mut values = [&sides[0].1[..], &sides[1].1].concat();
        self.spend(values.len())?;
        values.sort_unstable();
        values.dedup();
        let [then, otherwise] = sides.map(|(index, own)| {
            self.terms.look_up(own.iter().map(|it| values.partition_point(|other| other < it) as i64).collect(), index)
        });
        let index = self.terms.choose(condition, then, otherwise);
        Ok(self.choice(index, values.into()))
    }

    /// The condition that a tuple of numbers and choices is in a constant collection. The tuple is encoded as one
    /// number in mixed radix, which is then looked up in a set.
    ///
    /// The result is `None` if the item has another form, or if comparing it with each element would tell the planner
    /// more.
    pub(super) fn coded_member(&mut self, item: &Symbol, collection: &Value) -> Option<Term> {
        let mut digits = Vec::new();
        list_digits(item, &mut digits)?;
        // The digits that depend on B are the least significant, so that an enumeration can run over the members.
        let mut order: Vec<usize> = (0..digits.len()).rev().collect();
        order.sort_by_key(|&at| self.terms.depends_only_on_before(digits[at]));
        let mut units = vec![0; digits.len()];
        let mut combinations = 1i64;
        for at in order {
            let (low, high) = self.terms.bounds(digits[at]);
            units[at] = combinations;
            combinations = combinations
                .checked_mul(high.checked_sub(low)?.checked_add(1)?)
                .filter(|&all| all <= MAX_COMBINATIONS)?;
        }
        let code = |element: Value| {
            let mut own = Vec::new();
            read_digits(item, &element, &mut own)?;
            own.into_iter().zip(&digits).zip(&units).try_fold(0, |code, ((own, &digit), unit)| {
                let (low, high) = self.terms.bounds(digit);
                (low..=high).contains(&own).then(|| code + (own - low) * unit)
            })
        };
        let mut members: Vec<i64> = collection.elements().filter_map(code).collect();
        members.sort_unstable();
        members.dedup();
        if members.len() as i64 == combinations {
            return Some(Term::TRUE);
        }
        let is_large = collection.len() > self.unroll as u128 && self.tuning.allows(Method::Pairs);
        if !is_large && !matches!(item, Symbol::Choice(_)) {
            return None;
        }
        Method::Pairs.note();
        self.terms.if_it_fits(|terms| {
            let raised: Vec<Term> = digits.iter().map(|&digit| terms.offset(digit, -terms.bounds(digit).0)).collect();
            let number = terms.linear(raised.into_iter().zip(units), 0);
            terms.in_set(number, members.into())
        })
    }
}

/// Appends the terms on which `symbol` depends. Returns `None` unless it is made of numbers, choices, constants and
/// tuples.
fn list_digits(symbol: &Symbol, digits: &mut Vec<Term>) -> Option<()> {
    match symbol {
        Symbol::Const(_) => {}
        Symbol::Int(number) => digits.push(*number),
        Symbol::Choice(choice) => digits.push(choice.index),
        Symbol::Tuple(fields) => fields.iter().try_for_each(|field| list_digits(field, digits))?,
        _ => return None,
    }
    Some(())
}

/// Appends the values that the terms from [`list_digits`] have when `symbol` equals `value`. Returns `None` if the two
/// can never be equal.
fn read_digits(symbol: &Symbol, value: &Value, digits: &mut Vec<i64>) -> Option<()> {
    match symbol {
        Symbol::Const(constant) => (constant == value).then_some(())?,
        Symbol::Choice(choice) => digits.push(choice.index_of(value)?),
        Symbol::Tuple(fields) => {
            fields.iter().zip(value.elements()).try_for_each(|(field, part)| read_digits(field, &part, digits))?;
        }
        _ => digits.push(value.int()),
    }
    Some(())
}
