//! The theory, stated once: what a position's values are, given a summary of its options.
//!
//! Besides its normal and misère Grundy values, a position has *marks* for Yamasaki's theory of misère play. It is in
//! the *core* if its Grundy value is 0 or 1, and it is terminal or has an option in the core. Flatness and projectivity
//! are conditions on the options that each position has inside and outside the core.

use crate::base::convert::Convert;
use crate::base::diagnostic::{Code, Diagnostic, Severity};

/// Yamasaki's two properties of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Flat,
    Projective,
}

/// The two Grundy values of a position in a finite impartial game, and its marks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Values {
    pub grundy: u32,
    pub misere_grundy: u32,
    /// The bits [`TERMINAL`], [`CORE`] and so on. They are never all zero, so a table can use zero for "no position".
    pub(super) marks: u8,
}

pub(super) const TERMINAL: u8 = 1;
pub(super) const CORE: u8 = 2;
const BREAKS_FLAT: u8 = 4;
pub(super) const BREAKS_PROJECTIVE: u8 = 8;
/// Set for every position.
const PRESENT: u8 = 16;
/// This mark and the next say that the property fails at this position, or at some position reachable from it.
const REACHES_NON_FLAT: u8 = 32;
const REACHES_NON_PROJECTIVE: u8 = 64;
/// The marks that a position has whenever one of its options has them.
pub(super) const INHERITED: u8 = PRESENT | REACHES_NON_FLAT | REACHES_NON_PROJECTIVE;

/// Which kinds of option a position has. For a Grundy value G of 0 or 1, bit G stands for an option with that value
/// outside the core, and bit 2 + G for one inside the core. The [`INHERITED`] marks of all the options are there too.
/// The kinds of two sets of options combine by "or".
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
    /// The values of a position, from the mex of its options' normal values, the mex of their misère values, and their
    /// kinds.
    #[inline]
    pub(super) fn judge(mex: u32, misere_mex: u32, kinds: Kinds) -> Values {
        let terminal = kinds == 0;
        let core = mex <= 1 && (terminal || kinds & INSIDE != 0);
        // Yamasaki's condition 2(i) fails if a position outside the core has options in the core, all with one Grundy
        // value.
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

    /// The misère Grundy value: 1 for a terminal position, and otherwise the mex of the options' misère values.
    #[inline]
    pub(super) fn misere_value(mex: u32, terminal: bool) -> u32 {
        if terminal { 1 } else { mex }
    }

    /// The misère Grundy value, if the game is flat. In the core of a flat game the two values are 0 and 1 in some
    /// order, and elsewhere they are equal (Yamasaki).
    #[inline]
    pub(super) fn misere_value_if_flat(self) -> u32 {
        self.grundy ^ u32::from(self.in_core())
    }

    /// The values of a position with no move, which is also the sum of no games.
    pub const TERMINAL: Values = Values { grundy: 0, misere_grundy: 1, marks: TERMINAL | CORE | PRESENT };

    /// A placeholder for a partizan game, or a scope with a cycle. It tells only whether the position is terminal.
    pub(super) fn none(is_terminal: bool) -> Values {
        Values { grundy: u32::MAX, misere_grundy: u32::MAX, marks: PRESENT | if is_terminal { TERMINAL } else { 0 } }
    }

    /// What this position adds to the [`Kinds`] of a position that has it as an option.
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

    /// Whether the winner in misère play differs from the winner in normal play.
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

/// The error for a Grundy value that does not fit in the `bits` that a table has for it.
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
