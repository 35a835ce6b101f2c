//! What the operators do to values. The errors here have no span, so the caller adds one.

use super::{Meter, Set, Value, game_values};
use crate::base::convert::Convert;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::check::tree::Op;

/// A comparison, `in` or `not in`.
pub fn compare(op: Op, left: &Value, right: &Value, meter: &mut Meter) -> Result<bool> {
    if let (Value::Int(a), Value::Int(b)) = (left, right) {
        return Ok(match op {
            Op::Equal => a == b,
            Op::Unequal => a != b,
            Op::Less => a < b,
            Op::AtMost => a <= b,
            Op::Greater => a > b,
            _ => a >= b,
        });
    }
    if let Value::List(items) | Value::Set(Set::Stored(items)) =
        if op == Op::In || op == Op::NotIn { left } else { right }
    {
        meter.charge(items.len() as u64)?;
    }
    Ok(match (op, right) {
        (Op::In | Op::NotIn, Value::List(items)) => {
            meter.charge(items.len() as u64)?;
            items.contains(left) == (op == Op::In)
        }
        (Op::In | Op::NotIn, _) => right.set().contains(left) == (op == Op::In),
        (Op::Equal, _) => left == right,
        (Op::Unequal, _) => left != right,
        (_, Value::Int(_) | Value::Canonical(_)) => game_values::compare(op, left, right, meter.budget)?,
        (Op::AtMost, _) => is_subset(left, right),
        (Op::AtLeast, _) => is_subset(right, left),
        (Op::Less, _) => is_subset(left, right) && left != right,
        _ => is_subset(right, left) && left != right,
    })
}

fn is_subset(part: &Value, whole: &Value) -> bool {
    match (part, whole) {
        (Value::Set(part), Value::Set(whole)) => part.is_subset(whole),
        _ => part.stones().combine(&whole.stones(), |a, b| a && !b).is_empty(),
    }
}

/// A binary operator that gives a number, a game value, a set or a list.
pub fn operate(op: Op, left: &Value, right: &Value, meter: &mut Meter) -> Result<Value> {
    Ok(match (left, right) {
        (Value::Int(a), Value::Int(b)) if op == Op::Range => Value::Set(Set::range(*a, *b)),
        (Value::Int(a), Value::Int(b)) => Value::Int(arithmetic(op, *a, *b)?),
        (Value::Canonical(_), _) | (_, Value::Canonical(_)) => game_values::operate(op, left, right, meter.budget)?,
        (Value::List(a), Value::List(b)) => {
            let mut items = meter.allocate((a.len() + b.len()) as u128)?;
            items.extend(a.iter().chain(b.iter()).cloned());
            Value::List(items.into())
        }
        (Value::Set(a), Value::Set(b)) => Value::Set(match op {
            Op::Union => a.union(b, meter)?,
            Op::Intersect => a.intersection(b, meter)?,
            _ => a.difference(b, meter)?,
        }),
        _ => Value::PileStones(left.stones().combine(&right.stones(), |a, b| match op {
            Op::Union => a || b,
            Op::Intersect => a && b,
            _ => a && !b,
        })),
    })
}

#[inline]
pub fn arithmetic(op: Op, a: i64, b: i64) -> Result<i64> {
    let result = match op {
        Op::Add => a.checked_add(b),
        Op::Subtract => a.checked_sub(b),
        Op::Multiply => a.checked_mul(b),
        Op::Divide | Op::Modulo if b == 0 => return Err(division_by_zero()),
        Op::Divide => (a != i64::MIN || b != -1).then(|| divide(a, b)),
        Op::Modulo => Some(modulo(a, b)),
        Op::Xor => Some(non_negative(a, "an operand of `xor`")? ^ non_negative(b, "an operand of `xor`")?),
        Op::Power => power(a, non_negative(b, "an exponent")?),
        _ => unreachable!("the checker promised an operator on numbers"),
    };
    result.ok_or_else(overflow)
}

/// The quotient, rounded down. `b` is not zero.
#[inline]
pub fn divide(a: i64, b: i64) -> i64 {
    let quotient = a.wrapping_div(b);
    let remainder = a.wrapping_rem(b);
    quotient - i64::from(remainder != 0 && (remainder < 0) != (b < 0))
}

/// The remainder with the sign of `b`, which is not zero.
#[inline]
pub fn modulo(a: i64, b: i64) -> i64 {
    let remainder = a.wrapping_rem(b);
    if remainder != 0 && (remainder < 0) != (b < 0) { remainder + b } else { remainder }
}

/// `base` to the power `exponent`, or `None` on overflow. The exponent must not be negative.
pub fn power(base: i64, exponent: i64) -> Option<i64> {
    // Past 64, every base but 0, 1 and −1 overflows, so only the exponent's parity can matter.
    base.checked_pow((if exponent > 64 { 64 + exponent % 2 } else { exponent }).narrow::<u32>())
}

pub fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// `|value|`.
pub fn size(value: &Value) -> Result<i64> {
    match value {
        Value::Int(number) => number.checked_abs(),
        Value::PileStones(stones) => stones.len().try_into().ok(),
        _ => value.len().try_into().ok(),
    }
    .ok_or_else(overflow)
}

/// `base[index]`, on a board with this many piles.
pub fn index(base: &Value, index: i64, piles: usize) -> Result<Value> {
    let (length, noun) = match base {
        Value::List(items) | Value::Tuple(items) => (items.len(), "element"),
        _ => (piles, "pile"),
    };
    if !(1..=length as i64).contains(&index) {
        let has = crate::base::words::counted(length, noun);
        return Err(Diagnostic::error(Code::IndexOutOfRange, format!("there is no {noun} {index} among {has}"))
            .help("indices count from 1; guard one that may not fit, as in `i <= |L| and L[i] = 0`"));
    }
    Ok(match base {
        Value::List(items) | Value::Tuple(items) => items[index.to_usize() - 1].clone(),
        _ => Value::PileStones(base.stones().part(index.to_usize() - 1)),
    })
}

#[inline]
pub fn non_negative(value: i64, what: &str) -> Result<i64> {
    if value >= 0 { Ok(value) } else { Err(negative(value, what)) }
}

#[cold]
fn negative(value: i64, what: &str) -> Diagnostic {
    Diagnostic::error(Code::Negative, format!("{what} may not be negative, but this is {value}"))
        .help("change the value, or guard it, as in `k >= 0 and …`")
}

#[cold]
pub fn overflow() -> Diagnostic {
    Diagnostic::error(Code::Overflow, "this result does not fit in 64 bits")
        .help("keep every number between -2^63 and 2^63 - 1; a `measure` can be a tuple of smaller numbers")
}

#[cold]
fn division_by_zero() -> Diagnostic {
    Diagnostic::error(Code::DivisionByZero, "division by zero")
        .help("guard it, as in `d != 0 and n mod d = 0`: `and` stops at the first false part")
}
