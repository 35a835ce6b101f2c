//! Exact fractions whose denominator is a power of two. They are the numbers among the values of finite games.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Neg, Sub};
use std::sync::Arc;

use num_bigint::BigInt;

use crate::base::convert::Convert;

/// How many binary places a [`Size::Small`] number has.
const PLACES: u32 = 24;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dyadic(Size);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Size {
    /// The number times 2^`PLACES`. Every number that fits this form is stored in it, so equal numbers are stored
    /// alike.
    Small(i64),
    /// A numerator and the exponent of the denominator, in lowest terms.
    Large(Arc<(BigInt, u32)>),
}

/// One end of an interval.
#[derive(Clone)]
pub struct End {
    pub at: Dyadic,
    pub is_included: bool,
}

impl Dyadic {
    pub const ZERO: Dyadic = Dyadic(Size::Small(0));
    pub const ONE: Dyadic = Dyadic(Size::Small(1 << PLACES));

    /// `numerator` / 2^`exponent`.
    pub fn new(numerator: BigInt, exponent: u32) -> Dyadic {
        let common = numerator.trailing_zeros().map_or(exponent, |zeros| zeros.min(exponent.into()).narrow());
        let numerator = numerator >> common;
        let exponent = exponent - common;
        let small = PLACES.checked_sub(exponent).and_then(|shift| i64::try_from(&numerator << shift).ok());
        Dyadic(small.map_or_else(|| Size::Large(Arc::new((numerator, exponent))), Size::Small))
    }

    /// 1 / 2^`exponent`.
    pub fn unit(exponent: u32) -> Dyadic {
        match PLACES.checked_sub(exponent) {
            Some(shift) => Dyadic(Size::Small(1 << shift)),
            None => Dyadic::new(1.into(), exponent),
        }
    }

    /// The k for which its denominator is 2^k.
    pub fn exponent(&self) -> u32 {
        match &self.0 {
            Size::Small(scaled) => PLACES.saturating_sub(scaled.trailing_zeros()),
            Size::Large(parts) => parts.1,
        }
    }

    /// The number times 2^`exponent`, rounded down.
    fn scaled(&self, exponent: u32) -> BigInt {
        match &self.0 {
            Size::Small(scaled) => BigInt::from(*scaled) << exponent >> PLACES,
            Size::Large(parts) => &parts.0 << exponent >> parts.1,
        }
    }

    /// The largest multiple of 1 / 2^`exponent` that is not above this number.
    pub fn rounded_down(&self, exponent: u32) -> Dyadic {
        match self.0 {
            Size::Small(scaled) => Dyadic(Size::Small(scaled & -1 << PLACES.saturating_sub(exponent))),
            Size::Large(_) => Dyadic::new(self.scaled(exponent), exponent),
        }
    }

    pub fn half(&self) -> Dyadic {
        Dyadic::new(self.scaled(self.exponent()), self.exponent() + 1)
    }

    pub fn abs(&self) -> Dyadic {
        if *self < Dyadic::ZERO { -self } else { self.clone() }
    }

    /// The number as an `i64`, or `None` if it is not an integer or does not fit.
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            _ if self.exponent() > 0 => None,
            Size::Small(scaled) => Some(scaled >> PLACES),
            Size::Large(_) => self.scaled(0).try_into().ok(),
        }
    }

    /// An approximation, good enough for drawing a picture.
    pub fn to_f64(&self) -> f64 {
        self.scaled(60).to_string().parse::<f64>().expect("it is a number") / 2f64.powi(60)
    }

    /// The day on which the number is born in Conway's construction: the height of its canonical form.
    pub fn birthday(&self) -> Dyadic {
        let places = self.exponent();
        &self.abs().rounded_down(0) + &Dyadic::from(if places == 0 { 0 } else { i64::from(places) + 1 })
    }

    /// Visits the words of the number's representation, for hashing. They are the same on every machine.
    pub fn words(&self, mut visit: impl FnMut(u64)) {
        match &self.0 {
            Size::Small(scaled) => visit(scaled.cast_unsigned()),
            Size::Large(parts) => {
                let sign = u64::from(parts.0 < BigInt::ZERO);
                parts.0.iter_u64_digits().chain([sign, parts.1.into()]).for_each(visit);
            }
        }
    }

    /// The simplest number in an interval, which is the number born first; or `None` if the interval is empty. A
    /// missing end is infinite.
    pub fn simplest(low: Option<End>, high: Option<End>) -> Option<Dyadic> {
        let is_above = |number: &Dyadic, end: &End| *number > end.at || end.is_included && *number == end.at;
        let is_below = |number: &Dyadic, end: &End| *number < end.at || end.is_included && *number == end.at;
        if let (Some(low), Some(high)) = (&low, &high)
            && low.at >= high.at
        {
            return (is_above(&high.at, low) && is_below(&low.at, high)).then(|| low.at.clone());
        }
        if high.as_ref().is_some_and(|high| !is_below(&Dyadic::ZERO, high)) {
            let [low, high] = [high, low].map(|end| end.map(|end| End { at: -&end.at, ..end }));
            return Dyadic::simplest(low, high).map(|number| -&number);
        }
        let Some(low) = low.filter(|low| !is_above(&Dyadic::ZERO, low)) else { return Some(Dyadic::ZERO) };
        let first_multiple = |exponent| match low.at.rounded_down(exponent) {
            multiple if is_above(&multiple, &low) => multiple,
            multiple => &multiple + &Dyadic::unit(exponent),
        };
        (0..).map(first_multiple).find(|number| high.as_ref().is_none_or(|high| is_below(number, high)))
    }

    /// Calls `combine` with the two numerators over a common denominator, and the exponent of that denominator.
    #[cold]
    fn combined<T>(&self, other: &Dyadic, combine: impl FnOnce(BigInt, BigInt, u32) -> T) -> T {
        let exponent = self.exponent().max(other.exponent());
        combine(self.scaled(exponent), other.scaled(exponent), exponent)
    }
}

impl From<i64> for Dyadic {
    fn from(integer: i64) -> Dyadic {
        integer.checked_mul(1 << PLACES).map_or_else(|| Dyadic::new(integer.into(), 0), |it| Dyadic(Size::Small(it)))
    }
}

impl Add for &Dyadic {
    type Output = Dyadic;

    #[inline]
    fn add(self, other: &Dyadic) -> Dyadic {
        if let (Size::Small(a), Size::Small(b)) = (&self.0, &other.0)
            && let Some(sum) = a.checked_add(*b)
        {
            return Dyadic(Size::Small(sum));
        }
        self.combined(other, |a, b, exponent| Dyadic::new(a + b, exponent))
    }
}

impl Sub for &Dyadic {
    type Output = Dyadic;

    #[inline]
    fn sub(self, other: &Dyadic) -> Dyadic {
        if let (Size::Small(a), Size::Small(b)) = (&self.0, &other.0)
            && let Some(difference) = a.checked_sub(*b)
        {
            return Dyadic(Size::Small(difference));
        }
        self.combined(other, |a, b, exponent| Dyadic::new(a - b, exponent))
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;

    fn neg(self) -> Dyadic {
        &Dyadic::ZERO - self
    }
}

impl Ord for Dyadic {
    #[inline]
    fn cmp(&self, other: &Dyadic) -> Ordering {
        match (&self.0, &other.0) {
            (Size::Small(a), Size::Small(b)) => a.cmp(b),
            _ => self.combined(other, |a, b, _| a.cmp(&b)),
        }
    }
}

impl PartialOrd for Dyadic {
    #[inline]
    fn partial_cmp(&self, other: &Dyadic) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.exponent() {
            0 => write!(formatter, "{}", self.scaled(0)),
            exponent => write!(formatter, "{}/{}", self.scaled(exponent), BigInt::from(1) << exponent),
        }
    }
}
