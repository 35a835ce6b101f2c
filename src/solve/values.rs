//! The theory, stated once: what a position's values are, given a summary of its options.

use std::ops::{Add, Sub};

use crate::base::convert::Convert;
use crate::base::diagnostic::{Code, Diagnostic, Severity};

/// Yamasaki's two properties of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Flat,
    Projective,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Values {
    pub grundy: u32,
    pub misere_grundy: u32,
    /// Never zero, so that a table can use zero for "no position".
    pub(super) marks: u8,
}

pub(super) const TERMINAL: u8 = 1;
pub(super) const CORE: u8 = 2;
const BREAKS_FLAT: u8 = 4;
pub(super) const BREAKS_PROJECTIVE: u8 = 8;
const PRESENT: u8 = 16;
/// These two are also in [`Kinds`]: some position reachable from here breaks the property.
const REACHES_NON_FLAT: u8 = 32;
const REACHES_NON_PROJECTIVE: u8 = 64;
pub(super) const INHERITED: u8 = PRESENT | REACHES_NON_FLAT | REACHES_NON_PROJECTIVE;

/// Which kinds of option a position has: bit G for a low option outside the core, bit 2 + G for
/// one inside it, and the inherited marks of all. Summaries combine by "or".
pub type Kinds = u8;

const LOW_OUTSIDE: Kinds = 0b0011;
const INSIDE: Kinds = 0b1100;

/// Who wins when a player cannot move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Play {
    /// That player loses.
    Normal,
    /// That player wins.
    Misere,
}

impl Play {
    /// The Grundy value for this way of playing. The player to move loses where it is 0.
    pub(crate) fn value(self, values: Values) -> u32 {
        if self == Play::Normal { values.grundy } else { values.misere_grundy }
    }
}

impl Values {
    /// The values of a position, from the mex of its options' two values, and their kinds.
    #[inline]
    pub(super) fn judge(mex: u32, misere_mex: u32, kinds: Kinds) -> Values {
        let terminal = kinds == 0;
        let core = mex <= 1 && (terminal || kinds & INSIDE != 0);
        // Condition 2(i) fails when the options in the core all have one Grundy value.
        let unpaired = !core && matches!(kinds & INSIDE, 0b0100 | 0b1000);
        let breaks_flat = if core { kinds & LOW_OUTSIDE != 0 } else { unpaired && kinds & (kinds & INSIDE) >> 2 == 0 };
        let mark = |holds: bool, mark: u8| if holds { mark } else { 0 };
        let own = mark(terminal, TERMINAL)
            | mark(core, CORE)
            | mark(breaks_flat, BREAKS_FLAT | REACHES_NON_FLAT)
            | mark(breaks_flat || unpaired, BREAKS_PROJECTIVE | REACHES_NON_PROJECTIVE);
        Values {
            grundy: mex,
            misere_grundy: Values::misere_value(misere_mex, terminal),
            marks: own | PRESENT | kinds & INHERITED,
        }
    }

    #[inline]
    pub(super) fn misere_value(mex: u32, terminal: bool) -> u32 {
        if terminal { 1 } else { mex }
    }

    /// In a flat game the core is the singular positions, where the two values are 0 and 1 in some
    /// order, and elsewhere they are equal (Yamasaki).
    #[inline]
    pub(super) fn misere_value_if_flat(self) -> u32 {
        self.grundy ^ u32::from(self.in_core())
    }

    /// The values of a position with no move, which is also the sum of no games.
    pub const TERMINAL: Values = Values { grundy: 0, misere_grundy: 1, marks: TERMINAL | CORE | PRESENT };

    /// In a partizan game, or a scope with a cycle: no values, and only whether the position has no move.
    pub(super) fn none(is_terminal: bool) -> Values {
        Values { grundy: u32::MAX, misere_grundy: u32::MAX, marks: PRESENT | if is_terminal { TERMINAL } else { 0 } }
    }

    /// What it adds to the summary of a position that has it as an option.
    #[inline]
    pub(super) fn kinds(self) -> Kinds {
        let low = if self.grundy <= 1 { 1 << (self.grundy.narrow::<u8>() + (self.marks & CORE)) } else { 0 };
        low | self.marks & INHERITED
    }

    pub fn is_terminal(self) -> bool {
        self.marks & TERMINAL != 0
    }

    pub fn in_core(self) -> bool {
        self.marks & CORE != 0
    }

    pub fn is_singular(self) -> bool {
        (self.grundy == 0) != (self.misere_grundy == 0)
    }

    /// Whether a condition of `property` fails at this very position.
    pub fn breaks(self, property: Property) -> bool {
        self.marks & if property == Property::Flat { BREAKS_FLAT } else { BREAKS_PROJECTIVE } != 0
    }

    /// Whether the game of all that is reachable from here has `property`.
    pub fn subgame_is(self, property: Property) -> bool {
        self.marks & if property == Property::Flat { REACHES_NON_FLAT } else { REACHES_NON_PROJECTIVE } == 0
    }
}

/// The first part whose value gets smaller if the xor of all `values` is to become `wanted`, and its new value.
pub(super) fn part_to_move(values: &[u32], wanted: u32) -> (usize, u32) {
    let change = nim_sum(values) ^ wanted;
    let at = values.iter().position(|&own| own ^ change < own).expect("some part has the highest bit of the change");
    (at, values[at] ^ change)
}

pub(super) fn nim_sum(values: &[u32]) -> u32 {
    values.iter().fold(0, |sum, own| sum ^ own)
}

/// For each part, the sum of all the others, in linear time.
pub fn all_but_each<T: Copy>(parts: &[T], zero: T, plus: impl Fn(T, T) -> T) -> Vec<T> {
    let running = |sum: &mut T, &part: &T| Some(std::mem::replace(sum, plus(*sum, part)));
    let after: Vec<T> = parts.iter().rev().scan(zero, running).collect();
    parts.iter().scan(zero, running).zip(after.into_iter().rev()).map(|(a, b)| plus(a, b)).collect()
}

/// Turns a count for each value into, for each mask, the count of the values that have an even number of its
/// bits less that of the others. The xor of values then becomes a product. The length is a power of two.
pub(super) fn walsh_hadamard<N: Copy + Add<Output = N> + Sub<Output = N>>(counts: &mut [N]) {
    for half in (0..counts.len().ilog2()).map(|bit| 1 << bit) {
        for (low, high) in counts.chunks_mut(2 * half).map(|block| block.split_at_mut(half)) {
            low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
        }
    }
}

/// For a value that needs more than the bits that a table has for it.
#[cold]
pub fn value_limit(bits: u32) -> Diagnostic {
    Diagnostic::new(Severity::Limit, Code::ValueLimit, format!("a Grundy value passed the limit of 2^{bits}"))
        .help("try a smaller game with `-p NAME=VALUE`")
}

/// Works out values from options that are listed one by one.
#[derive(Clone, Default)]
pub struct Judge {
    seen: Vec<u8>,
}

impl Judge {
    #[inline]
    pub fn values(&mut self, options: impl ExactSizeIterator<Item = Values>) -> Values {
        // A mex is at most the number of options, so larger values need not be told apart.
        let most = options.len();
        let mut kinds = 0;
        if most < 64 {
            let mut normal = 0u64;
            let mut misere = 0u64;
            for option in options {
                normal |= 1 << option.grundy.min(63);
                misere |= 1 << option.misere_grundy.min(63);
                kinds |= option.kinds();
            }
            return Values::judge(
                normal.trailing_ones().min(most.narrow::<u32>()),
                misere.trailing_ones().min(most.narrow::<u32>()),
                kinds,
            );
        }
        self.seen.clear();
        self.seen.resize(2 * (most + 1), 0);
        let (normal, misere) = self.seen.split_at_mut(most + 1);
        for option in options {
            normal[most.min(option.grundy as usize)] = 1;
            misere[most.min(option.misere_grundy as usize)] = 1;
            kinds |= option.kinds();
        }
        let mex = |seen: &[u8]| seen.iter().position(|&seen| seen == 0).unwrap_or(most).narrow::<u32>();
        Values::judge(mex(normal), mex(misere), kinds)
    }
}
