//! The formulas that `guess` tries, and their evaluation. Each can be written in the language. Truth values are 0 and
//! 1.

use std::sync::Arc;

use crate::base::convert::Convert;

/// The bound on the size of any value, so that the language can evaluate every formula without overflow.
const LARGEST: i64 = 1 << 40;
/// F(45) and F(44), from which the written formulas find the Zeckendorf representation of any number below their sum.
pub const FIBONACCI: [i64; 2] = [1_134_903_170, 701_408_733];

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Number(i64),
    /// One of the position's numbers, by its index.
    Pile(usize),
    /// One of the position's numbers, by its index after sorting them in ascending order.
    Ranked(usize),
    /// The argument of a function that is being fitted, or the variable of `Over`.
    Each,
    /// An aggregate, such as the sum, of a term's values at each of the position's numbers.
    Over(Gather, Arc<Term>),
    Unary(Unary, Arc<Term>),
    Binary(Binary, Arc<[Term; 2]>),
    /// The entry at an index, which counts from 0.
    Table(Arc<[i64]>, Arc<Term>),
    If(Arc<[Term; 3]>),
    /// Whether, for each binary digit, the count of the position's numbers that have it set is a multiple of this
    /// modulus, as in Moore's Nim.
    Balanced(i64),
    /// Whether the position's numbers are one of these lists.
    OneOf(Arc<[Vec<i64>]>),
}

/// An aggregate over the numbers of a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gather {
    Sum,
    NimSum,
    Min,
    Max,
    Gcd,
    Count,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unary {
    Not,
    SquareRoot,
    /// The greatest power of two that divides the operand.
    LowestBit,
    OddPart,
    /// The number of binary digits.
    Digits,
    /// The number of binary digits that are 1.
    Ones,
    /// The number of trailing binary zeros.
    Zeros,
    /// The least term of the Zeckendorf representation, which writes a number as a sum of non-consecutive Fibonacci
    /// numbers.
    LeastFibonacci,
    /// The number of terms in the Zeckendorf representation.
    FibonacciTerms,
    /// The floor of the operand times (p + √d) / r.
    Beatty {
        p: i64,
        d: i64,
        r: i64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Mod,
    Xor,
    Min,
    Max,
    Gcd,
    Distance,
    Equal,
    Unequal,
    Less,
    AtMost,
    And,
    Or,
    Iff,
}

impl Term {
    pub fn binary(self, op: Binary, other: Term) -> Term {
        Term::Binary(op, Arc::new([self, other]))
    }

    pub fn unary(self, op: Unary) -> Term {
        Term::Unary(op, self.into())
    }

    /// The term `self op number`, simplified and written in the usual way, as in `2 * n` and `n - 1`.
    pub fn with(self, op: Binary, number: i64) -> Term {
        match (op, number) {
            (Binary::Add, 0) | (Binary::Multiply | Binary::Divide, 1) => self,
            (Binary::Add, ..0) => self.binary(Binary::Subtract, Term::Number(-number)),
            (Binary::Multiply, _) => Term::Number(number).binary(op, self),
            _ => self.binary(op, Term::Number(number)),
        }
    }

    pub fn of_all(gather: Gather) -> Term {
        Term::Over(gather, Term::Each.into())
    }

    /// `then` where this condition holds, and else `otherwise`.
    pub fn choose(self, then: Term, otherwise: Term) -> Term {
        Term::If(Arc::new([self, then, otherwise]))
    }

    /// This function with `argument` substituted for its variable, [`Term::Each`].
    pub fn applied(&self, argument: &Term) -> Term {
        match self {
            Term::Each => argument.clone(),
            Term::Unary(op, inner) => inner.applied(argument).unary(*op),
            Term::Binary(op, pair) => Term::Binary(*op, Arc::new(pair.each_ref().map(|own| own.applied(argument)))),
            Term::Table(entries, index) => Term::Table(entries.clone(), index.applied(argument).into()),
            Term::If(parts) => Term::If(Arc::new(parts.each_ref().map(|own| own.applied(argument)))),
            _ => self.clone(),
        }
    }

    /// The immediate subterms.
    pub fn parts(&self) -> &[Term] {
        match self {
            Term::Over(_, inner) | Term::Unary(_, inner) | Term::Table(_, inner) => std::slice::from_ref(inner),
            Term::Binary(_, pair) => &pair[..],
            Term::If(parts) => &parts[..],
            _ => &[],
        }
    }

    /// A measure of the term's length. Of the formulas that fit, the cheapest is the likeliest to be right.
    pub fn cost(&self) -> usize {
        let own = match self {
            Term::Over(_, inner) if **inner == Term::Each => return 1,
            Term::Unary(op, _) => op.cost(),
            Term::Table(entries, _) => entries.len(),
            Term::OneOf(lists) => 1 + lists.len(),
            Term::Balanced(_) => 4,
            _ => 1,
        };
        own + self.parts().iter().map(Term::cost).sum::<usize>()
    }

    /// The value at a position's numbers, with `each` for [`Term::Each`], or `None` if it is undefined or too large.
    pub fn value(&self, numbers: &[i64], each: i64) -> Option<i64> {
        let value = |term: &Term| term.value(numbers, each);
        match self {
            Term::Number(number) => Some(*number),
            Term::Pile(index) => numbers.get(*index).copied(),
            Term::Ranked(index) => {
                let mut sorted = smallvec::SmallVec::<[i64; 8]>::from_slice(numbers);
                sorted.sort_unstable();
                sorted.get(*index).copied()
            }
            Term::Each => Some(each),
            Term::Over(gather, inner) => {
                let (op, first) = match gather {
                    Gather::Count => return Some(numbers.len().narrow()),
                    Gather::Min => (Binary::Min, inner.value(numbers, *numbers.first()?)?),
                    Gather::Max => (Binary::Max, 0),
                    Gather::Sum => (Binary::Add, 0),
                    Gather::NimSum => (Binary::Xor, 0),
                    Gather::Gcd => (Binary::Gcd, 0),
                };
                numbers.iter().try_fold(first, |so_far, &number| op.apply(so_far, inner.value(numbers, number)?))
            }
            Term::Unary(op, inner) => op.apply(value(inner)?),
            Term::Binary(op, pair) => match (op, value(&pair[0])?) {
                (Binary::And, 0) => Some(0),
                (Binary::Or, 1) => Some(1),
                (_, first) => op.apply(first, value(&pair[1])?),
            },
            Term::Table(entries, index) => entries.get(usize::try_from(value(index)?).ok()?).copied(),
            Term::If(parts) => value(&parts[if value(&parts[0])? == 1 { 1 } else { 2 }]),
            Term::Balanced(modulus) => {
                let digits = i64::BITS
                    - numbers
                        .iter()
                        .try_fold(0, |all, &own| (0..LARGEST).contains(&own).then_some(all | own))?
                        .leading_zeros();
                Some(
                    (0..digits)
                        .all(|digit| numbers.iter().map(|own| own >> digit & 1).sum::<i64>() % modulus == 0)
                        .into(),
                )
            }
            Term::OneOf(lists) => Some(lists.iter().any(|list| list == numbers).into()),
        }
    }
}

impl Unary {
    pub fn cost(self) -> usize {
        match self {
            Unary::Not => 1,
            Unary::Beatty { .. } => 4,
            Unary::Digits | Unary::Ones | Unary::Zeros => 3,
            Unary::LeastFibonacci | Unary::FibonacciTerms => 3,
            _ => 2,
        }
    }

    #[inline]
    pub fn apply(self, n: i64) -> Option<i64> {
        Some(match self {
            _ if !(0..1 << 26).contains(&n) => return None,
            Unary::Not => 1 - n,
            Unary::SquareRoot => n.isqrt(),
            Unary::LowestBit | Unary::OddPart | Unary::Zeros if n == 0 => return None,
            Unary::LowestBit => n & -n,
            Unary::OddPart => n >> n.trailing_zeros(),
            Unary::Zeros => n.trailing_zeros().into(),
            Unary::Digits => (i64::BITS - n.leading_zeros()).into(),
            Unary::Ones => n.count_ones().into(),
            Unary::LeastFibonacci => zeckendorf(n).last().unwrap_or(0),
            Unary::FibonacciTerms => zeckendorf(n).count().narrow(),
            Unary::Beatty { p, d, r } => (p * n + (d * n * n).isqrt()).div_euclid(r),
        })
    }
}

impl Binary {
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        let value = match self {
            Binary::Add => a.checked_add(b)?,
            Binary::Subtract => a.checked_sub(b)?,
            Binary::Multiply => a.checked_mul(b)?,
            Binary::Divide | Binary::Mod if b <= 0 => return None,
            Binary::Divide => a.div_euclid(b),
            Binary::Mod => a.rem_euclid(b),
            Binary::Xor | Binary::Gcd if a < 0 || b < 0 => return None,
            Binary::Xor => a ^ b,
            Binary::Gcd => std::iter::successors(Some((a, b)), |&(a, b)| Some((b, a.checked_rem(b)?))).last()?.0,
            Binary::Min => a.min(b),
            Binary::Max => a.max(b),
            Binary::Distance => a.checked_sub(b)?.checked_abs()?,
            Binary::Equal | Binary::Iff => (a == b).into(),
            Binary::Unequal => (a != b).into(),
            Binary::Less => (a < b).into(),
            Binary::AtMost => (a <= b).into(),
            Binary::And => a & b,
            Binary::Or => a | b,
        };
        (-LARGEST..=LARGEST).contains(&value).then_some(value)
    }
}

/// The terms of a number's Zeckendorf representation, greatest first.
fn zeckendorf(mut rest: i64) -> impl Iterator<Item = i64> {
    let mut pair = [1, 1];
    while pair[0] + pair[1] <= rest {
        pair = [pair[0] + pair[1], pair[0]];
    }
    let descending = std::iter::successors(Some(pair), |&[a, b]| (b > 0).then_some([b, a - b])).map(|[a, _]| a);
    descending.filter(move |&term| (term <= rest).then(|| rest -= term).is_some())
}
