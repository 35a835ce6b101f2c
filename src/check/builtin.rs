//! The built-in functions: their names, types and usage. `eval/builtins.rs` has their meanings.

use std::ops::RangeInclusive;

use super::Type;
use crate::values::Player;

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
    Heights,
    Cells,
    /// Only claims may call these.
    Query(Query),
}

/// A question about a position that only exploring the game can answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    Grundy,
    MisereGrundy,
    Outcome,
    MisereOutcome,
    Singular,
    Terminal,
    Core,
    Flat,
    Projective,
    FlatAll,
    ProjectiveAll,
    Options,
    OptionsOf(Player),
    Summands,
    /// The value of a position as a two-player game, or the value that a text such as `"{1|0}"` spells.
    Value,
    OfValue(ValueQuery),
}

/// A question about the value of a two-player game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueQuery {
    Temperature,
    Mean,
    Stop(Player),
    Birthday,
}

/// What a built-in takes, and the type of its result.
#[derive(Clone, Copy)]
pub enum Signature {
    /// One collection of integers, or two or more integers. It gives an integer.
    Aggregate,
    /// This many integers. The function gives the type of the result.
    Numbers(usize, fn() -> Type),
    /// A collection of pairs of integers.
    Edges(fn() -> Type),
    /// A set of stones on a board with `adjacent`. The function gives the type of the result from the type of the set.
    Adjacent(fn(Type) -> Type),
    Sorted,
    Subsets,
    Counts,
    /// The text of a picture, and optionally a second text with the characters to look for.
    Picture,
    Query,
}

/// A name, what it stands for, its signature, example calls, and a description.
type Row = (&'static str, Builtin, Signature, &'static str, &'static str);

#[rustfmt::skip]
const TABLE: &[Row] = &[
    ("sum", Builtin::Sum, Signature::Aggregate,
        "`sum(S)` or `sum(a, b)`", "The sum of some integers."),
    ("product", Builtin::Product, Signature::Aggregate,
        "`product(S)` or `product(a, b)`", "The product of some integers."),
    ("min", Builtin::Min, Signature::Aggregate,
        "`min(S)` or `min(a, b)`", "The least of some integers."),
    ("max", Builtin::Max, Signature::Aggregate,
        "`max(S)` or `max(a, b)`", "The greatest of some integers."),
    ("gcd", Builtin::Gcd, Signature::Aggregate,
        "`gcd(S)` or `gcd(a, b)`", "The greatest common divisor of some integers."),
    ("nimsum", Builtin::Nimsum, Signature::Aggregate,
        "`nimsum(S)` or `nimsum(a, b)`", "The xor of some integers."),
    ("mex", Builtin::Mex, Signature::Aggregate,
        "`mex(S)` or `mex(a, b)`", "The least integer ≥ 0 that is not among them."),
    ("isqrt", Builtin::Isqrt, Signature::Numbers(1, || Type::Int),
        "`isqrt(n)`", "The square root of n, rounded down."),
    ("bit", Builtin::Bit, Signature::Numbers(2, || Type::Bool),
        "`bit(n, k)`", "Whether bit k of n is 1. The lowest is bit 0."),
    ("sorted", Builtin::Sorted, Signature::Sorted,
        "`sorted(S)`", "The elements as an ascending list."),
    ("subsets", Builtin::Subsets, Signature::Subsets,
        "`subsets(S)` or `subsets(S, k)`", "All subsets of S, or those of size k."),
    ("counts", Builtin::Counts, Signature::Counts,
        "`counts(A)`", "The list of the sizes of the piles."),
    ("neighbours", Builtin::Neighbours, Signature::Adjacent(|stones| stones),
        "`neighbours(S)`", "The stones of X that are adjacent to some element of S."),
    ("neighbors", Builtin::Neighbours, Signature::Adjacent(|stones| stones),
        "`neighbors(S)`", "The same as `neighbours`."),
    ("components", Builtin::Components, Signature::Adjacent(Type::set),
        "`components(S)`", "The set of the connected parts of S."),
    ("connected", Builtin::Connected, Signature::Adjacent(|_| Type::Bool),
        "`connected(S)`", "Whether S has exactly one connected part."),
    ("heights", Builtin::Heights, Signature::Edges(|| Type::list(Type::Int)),
        "`heights(E)`", "For each vertex from 0, the length of the longest path from it along the pairs E, which have no cycle."),
    ("cells", Builtin::Cells, Signature::Picture,
        "`cells(t)` or `cells(t, \"XO\")`", "The places (row, column) of a picture's characters, or of those among the second text."),
    ("grundy", Builtin::Query(Query::Grundy), Signature::Query,
        "`grundy(A)`", "The Grundy value. The player to move loses at 0."),
    ("misere_grundy", Builtin::Query(Query::MisereGrundy), Signature::Query,
        "`misere_grundy(A)`", "The misère Grundy value."),
    ("outcome", Builtin::Query(Query::Outcome), Signature::Query,
        "`outcome(A)`", "\"N\" if the player to move wins, \"P\" if the other does, and \"D\" for a draw. It is \"L\" or \"R\" if Left or Right wins whoever starts."),
    ("misere_outcome", Builtin::Query(Query::MisereOutcome), Signature::Query,
        "`misere_outcome(A)`", "The same as `outcome`, for misère play."),
    ("singular", Builtin::Query(Query::Singular), Signature::Query,
        "`singular(A)`", "Whether normal and misère play have different winners."),
    ("terminal", Builtin::Query(Query::Terminal), Signature::Query,
        "`terminal(A)`", "Whether there is no move."),
    ("core", Builtin::Query(Query::Core), Signature::Query,
        "`core(A)`", "Whether play can run to its end through Grundy values 0 and 1."),
    ("flat", Builtin::Query(Query::Flat), Signature::Query,
        "`flat(X)`", "Whether all that is reachable is flat."),
    ("projective", Builtin::Query(Query::Projective), Signature::Query,
        "`projective(X)`", "Whether all that is reachable is projective."),
    ("flat_all", Builtin::Query(Query::FlatAll), Signature::Query,
        "`flat_all(X)`", "Whether all that is below is flat, reachable or not."),
    ("projective_all", Builtin::Query(Query::ProjectiveAll), Signature::Query,
        "`projective_all(X)`", "Whether all that is below is projective, reachable or not."),
    ("options", Builtin::Query(Query::Options), Signature::Query,
        "`options(A)`", "The positions one move away, as an ascending list."),
    ("left_options", Builtin::Query(Query::OptionsOf(Player::Left)), Signature::Query,
        "`left_options(A)`", "The positions that Left can move to, as an ascending list."),
    ("right_options", Builtin::Query(Query::OptionsOf(Player::Right)), Signature::Query,
        "`right_options(A)`", "The positions that Right can move to, as an ascending list."),
    ("value", Builtin::Query(Query::Value), Signature::Query,
        "`value(A)` or `value(\"{1|0}\")`", "The value of a position as a two-player game, or the value that a text spells."),
    ("temperature", Builtin::Query(Query::OfValue(ValueQuery::Temperature)), Signature::Query,
        "`temperature(value(A))`", "How much it is worth to move first in a game of that value."),
    ("mean", Builtin::Query(Query::OfValue(ValueQuery::Mean)), Signature::Query,
        "`mean(value(A))`", "What each of many copies of a game of that value is worth."),
    ("left_stop", Builtin::Query(Query::OfValue(ValueQuery::Stop(Player::Left))), Signature::Query,
        "`left_stop(value(A))`", "The number that best play reaches if Left starts."),
    ("right_stop", Builtin::Query(Query::OfValue(ValueQuery::Stop(Player::Right))), Signature::Query,
        "`right_stop(value(A))`", "The number that best play reaches if Right starts."),
    ("birthday", Builtin::Query(Query::OfValue(ValueQuery::Birthday)), Signature::Query,
        "`birthday(value(A))`", "The most moves that the canonical form of a value can last."),
    ("summands", Builtin::Query(Query::Summands), Signature::Query,
        "`summands(A)`", "The list of each summand's position."),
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
        self.row().3
    }

    pub fn description(self) -> &'static str {
        self.row().4
    }

    pub fn signature(self) -> Signature {
        self.row().2
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self.signature(), Signature::Aggregate)
    }

    pub fn needs_adjacent(self) -> bool {
        matches!(self.signature(), Signature::Adjacent(_))
    }

    pub fn arity(self) -> RangeInclusive<usize> {
        match self.signature() {
            Signature::Aggregate => 1..=usize::MAX,
            Signature::Numbers(count, _) => count..=count,
            Signature::Subsets | Signature::Picture => 1..=2,
            _ => 1..=1,
        }
    }

    fn row(self) -> &'static Row {
        TABLE.iter().find(|row| row.1 == self).expect("every built-in has a row")
    }
}
