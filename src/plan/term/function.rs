//! The non-linear functions of terms, made total, with bounds on their values.

use super::{Bounds, is_unbounded};
use crate::eval::ops;

/// A function of two numbers. Where the language raises an error, as for `x / 0`, the function has some harmless value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Multiply,
    Divide,
    Modulo,
    Xor,
    Gcd,
    Power,
    Bit,
    /// The integer square root of the first argument. The second is ignored.
    Isqrt,
}

impl Function {
    pub fn commutes(self) -> bool {
        matches!(self, Self::Multiply | Self::Xor | Self::Gcd)
    }

    #[inline]
    pub fn apply(self, x: i64, y: i64) -> i64 {
        match self {
            Self::Multiply => x.saturating_mul(y),
            Self::Divide | Self::Modulo if y == 0 => 0,
            Self::Divide => ops::divide(x, y),
            Self::Modulo => ops::modulo(x, y),
            Self::Xor => x.max(0) ^ y.max(0),
            Self::Gcd => ops::gcd(x.unsigned_abs(), y.unsigned_abs()) as i64,
            Self::Power => ops::power(x, y.max(0)).unwrap_or(i64::MAX),
            Self::Bit => x.max(0) >> y.clamp(0, 63) & 1,
            Self::Isqrt => x.max(0).isqrt(),
        }
    }

    /// Bounds on the value, given bounds on the arguments. They saturate where the value may overflow. An argument may
    /// lack a bound, except in a product or a power.
    pub fn bounds(self, x: Bounds, y: Bounds) -> Bounds {
        let corners = || {
            let values = [self.apply(x.0, y.0), self.apply(x.0, y.1), self.apply(x.1, y.0), self.apply(x.1, y.1)];
            values.into_iter().fold((i64::MAX, i64::MIN), |(low, high), value| (low.min(value), high.max(value)))
        };
        let largest = |(low, high): Bounds| high.max(-low);
        match self {
            _ if is_unbounded(x) || is_unbounded(y) => self.bounds_if_unbounded(x, y),
            _ if x.0 == x.1 && y.0 == y.1 => corners(),
            Self::Multiply | Self::Isqrt => corners(),
            Self::Divide if y.0 > 0 || y.1 < 0 => corners(),
            Self::Divide if x.0 >= 0 && y.0 == 0 => (0, x.1),
            Self::Divide => (-largest(x), largest(x)),
            Self::Modulo if x.0 >= 0 && x.1 < y.0 => x,
            Self::Modulo if y.0 == y.1 && y.0 > 0 && ops::divide(x.0, y.0) == ops::divide(x.1, y.0) => corners(),
            Self::Modulo => ((y.0 + 1).min(0), (y.1 - 1).max(0)),
            Self::Xor => (0, ((x.1.max(y.1).max(0) as u64 + 1).next_power_of_two() - 1) as i64),
            Self::Gcd => (0, largest(x).max(largest(y))),
            Self::Power if x.0 >= 1 || x.0 == 0 && y.0 >= 1 => corners(),
            Self::Power => {
                let most = self.apply(largest(x).max(1), y.1);
                (if x.0 >= 0 { 0 } else { -most }, most)
            }
            Self::Bit => (0, i64::from(x.1 > 0 && x.1 >> y.0.clamp(0, 63) > 0)),
        }
    }

    /// Bounds on the value when an argument lacks a bound.
    fn bounds_if_unbounded(self, x: Bounds, y: Bounds) -> Bounds {
        let by_constant = y.0 == y.1 && y.0 > 0;
        let share = |end, missing| if end == missing { end } else { ops::divide(end, y.0) };
        match self {
            Self::Divide if by_constant => (share(x.0, i64::MIN), share(x.1, i64::MAX)),
            Self::Modulo if by_constant => (0, y.0 - 1),
            Self::Bit => (0, 1),
            Self::Xor | Self::Gcd | Self::Isqrt => (0, i64::MAX),
            _ => (i64::MIN, i64::MAX),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Function::{Bit, Divide, Gcd, Isqrt, Modulo, Multiply, Power, Xor};

    #[test]
    fn bounds_hold_every_value() {
        let intervals: Vec<_> = (-5..6).flat_map(|low| (low..6).map(move |high| (low, high))).collect();
        for function in [Multiply, Divide, Modulo, Xor, Gcd, Power, Bit, Isqrt] {
            for (&x, &y) in intervals.iter().flat_map(|x| intervals.iter().map(move |y| (x, y))) {
                let (low, high) = function.bounds(x, y);
                let mut values = (x.0..=x.1).flat_map(|x| (y.0..=y.1).map(move |y| function.apply(x, y)));
                assert!(values.all(|value| low <= value && value <= high), "{function:?} of {x:?} and {y:?}");
            }
        }
    }
}
