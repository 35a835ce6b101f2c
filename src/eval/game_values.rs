//! What the operators and the built-in functions do to the values of two-player games.

use super::{Value, ops};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::check::ValueQuery;
use crate::check::tree::Op;
use crate::values::Canonical;

/// Evaluates `<`, `<=`, `>` or `>=` on game values. All four are false if the values are confused (incomparable).
pub(super) fn compare(op: Op, left: &Value, right: &Value, budget: &Budget) -> Result<bool> {
    Ok(left.canonical().order(&right.canonical(), budget)?.is_some_and(|order| match op {
        Op::Less => order.is_lt(),
        Op::AtMost => order.is_le(),
        Op::Greater => order.is_gt(),
        _ => order.is_ge(),
    }))
}

/// Evaluates `+` or `-` on game values.
pub(super) fn operate(op: Op, left: &Value, right: &Value, budget: &Budget) -> Result<Value> {
    let right = if op == Op::Subtract { right.canonical().negative(budget)? } else { right.canonical() };
    left.canonical().plus(&right, budget).map(Value::Canonical)
}

pub(super) fn answer(query: ValueQuery, value: &Canonical) -> Result<Value> {
    let number = match query {
        ValueQuery::Birthday => return value.birthday().to_i64().map(Value::Int).ok_or_else(ops::overflow),
        ValueQuery::Temperature => value.temperature(),
        ValueQuery::Mean => value.mean().clone(),
        ValueQuery::Stop(player) => value.stops()[player as usize].clone(),
    };
    Ok(Value::Canonical(Canonical::number(number)))
}
