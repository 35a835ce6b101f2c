//! The built-in functions: their names, how many arguments they take, and how they are written.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Sum,
    Product,
    Min,
    Max,
    Gcd,
    Nimsum,
    Mex,
    Isqrt,
    Bit,
    Sorted,
    Subsets,
    Counts,
    Neighbours,
    Components,
    Connected,
    /// Only claims may call these.
    Query(Query),
}

/// A question about a position that only exploring the game can answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    Grundy,
    MisereGrundy,
    Singular,
    Terminal,
    Core,
    Flat,
    Projective,
    FlatAll,
    ProjectiveAll,
    Options,
    Summands,
}

const TABLE: [(&str, Builtin, &str); 27] = [
    ("sum", Builtin::Sum, "`sum(S)` or `sum(a, b)`"),
    ("product", Builtin::Product, "`product(S)` or `product(a, b)`"),
    ("min", Builtin::Min, "`min(S)` or `min(a, b)`"),
    ("max", Builtin::Max, "`max(S)` or `max(a, b)`"),
    ("gcd", Builtin::Gcd, "`gcd(S)` or `gcd(a, b)`"),
    ("nimsum", Builtin::Nimsum, "`nimsum(S)` or `nimsum(a, b)`"),
    ("mex", Builtin::Mex, "`mex(S)` or `mex(a, b)`"),
    ("isqrt", Builtin::Isqrt, "`isqrt(n)`"),
    ("bit", Builtin::Bit, "`bit(n, k)`"),
    ("sorted", Builtin::Sorted, "`sorted(S)`"),
    ("subsets", Builtin::Subsets, "`subsets(S)` or `subsets(S, k)`"),
    ("counts", Builtin::Counts, "`counts(A)`"),
    ("neighbours", Builtin::Neighbours, "`neighbours(S)`"),
    ("neighbors", Builtin::Neighbours, "`neighbors(S)`"),
    ("components", Builtin::Components, "`components(S)`"),
    ("connected", Builtin::Connected, "`connected(S)`"),
    ("grundy", Builtin::Query(Query::Grundy), "`grundy(A)`"),
    ("misere_grundy", Builtin::Query(Query::MisereGrundy), "`misere_grundy(A)`"),
    ("singular", Builtin::Query(Query::Singular), "`singular(A)`"),
    ("terminal", Builtin::Query(Query::Terminal), "`terminal(A)`"),
    ("core", Builtin::Query(Query::Core), "`core(A)`"),
    ("flat", Builtin::Query(Query::Flat), "`flat(X)`"),
    ("projective", Builtin::Query(Query::Projective), "`projective(X)`"),
    ("flat_all", Builtin::Query(Query::FlatAll), "`flat_all(X)`"),
    ("projective_all", Builtin::Query(Query::ProjectiveAll), "`projective_all(X)`"),
    ("options", Builtin::Query(Query::Options), "`options(A)`"),
    ("summands", Builtin::Query(Query::Summands), "`summands(A)`"),
];

impl Builtin {
    pub fn named(name: &str) -> Option<Builtin> {
        TABLE.iter().find(|row| row.0 == name).map(|row| row.1)
    }

    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        TABLE.iter().map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        self.row().0
    }

    /// Example calls, in backticks.
    pub fn usage(self) -> &'static str {
        self.row().2
    }

    /// Whether it takes one collection of integers, or two or more integers.
    pub fn is_aggregate(self) -> bool {
        matches!(self, Self::Sum | Self::Product | Self::Min | Self::Max | Self::Gcd | Self::Nimsum | Self::Mex)
    }

    pub fn needs_adjacent(self) -> bool {
        matches!(self, Self::Neighbours | Self::Components | Self::Connected)
    }

    pub fn arity(self) -> RangeInclusive<usize> {
        match self {
            _ if self.is_aggregate() => 1..=usize::MAX,
            Self::Bit => 2..=2,
            Self::Subsets => 1..=2,
            _ => 1..=1,
        }
    }

    fn row(self) -> &'static (&'static str, Builtin, &'static str) {
        TABLE.iter().find(|row| row.1 == self).expect("every built-in has a row")
    }
}
