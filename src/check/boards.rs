//! What the checker knows of each kind of board: its types, the clauses that it takes, and the wording of its type
//! errors.

use super::Type;
use super::tree::BoardKind;

/// The wording of a type error: what was needed, and how to write it.
pub struct Wanted {
    pub what: &'static str,
    pub help: &'static str,
}

/// The declarations that only some boards take.
#[derive(Clone, Copy, PartialEq)]
pub enum Optional {
    Adjacent,
    Start,
    Measure,
    Position,
    Move,
    Loopy,
}

impl BoardKind {
    /// The type of `X`, given the type `found` of the board's expression. The second result says what is wanted
    /// instead, or is `None` if `found` suits this kind of board.
    pub(super) fn type_of_x(self, found: &Type) -> (Type, Option<Wanted>) {
        let sizes = Type::list(Type::Int);
        let (fits, x, what, help) = match self {
            Self::Piles => {
                (found.fits(&sizes), Type::PileStones, "a list of sizes", "write something like `piles [3, 5]`")
            }
            Self::Stones if matches!(found, Type::Set(_)) => return (found.clone(), None),
            Self::Stones => (*found == Type::Never, Type::Never, "a set", "write something like `stones 1..9`"),
            Self::Heaps if is_list_of_tuples(found) => return (found.clone(), None),
            Self::Heaps => {
                (found.fits(&sizes), sizes, "a list of sizes", "write something like `heaps [12]`, or `heaps [(4, 6)]`")
            }
            Self::State => unreachable!("its parts are typed one by one"),
            Self::Sum => (
                found.fits(&Type::list(Type::Game)),
                Type::Position,
                "a list of games",
                "write something like `sum [nim(), kayles(n = 5)]`",
            ),
        };
        (x, (!fits).then_some(Wanted { what, help }))
    }

    /// What to write instead of a value of type `found` where a position is needed, or `None` if such a value will do.
    /// `x` is the type of the board's positions.
    pub(super) fn position_mismatch(self, found: &Type, x: &Type) -> Option<Wanted> {
        let (also_fits, what, help) = match self {
            Self::Piles => (
                found.fits(&Type::list(Type::Int)),
                "a set of stones or a list of sizes",
                "write the sizes, as in `[3, 5]`",
            ),
            Self::Stones => {
                (found.join(x).is_some(), "a subset of `X`", "write a set of stones, as in `{1, 2}` or `X - {3}`")
            }
            Self::Heaps => (false, "a list of heaps", "write the sizes, as in `[5]` or `[5, 2]`"),
            Self::State => (
                *found == Type::SomeParts,
                "a position with named parts",
                "write its parts, as in `(pile = 8, limit = 7)`",
            ),
            Self::Sum => (false, "a position of the sum", "write `A`, `X`, or one of `summands(A)`"),
        };
        (!also_fits && !found.fits(x)).then_some(Wanted { what, help })
    }

    /// The types of the two parameters of a `move` clause.
    pub(super) fn move_types(self, x: &Type) -> [Type; 2] {
        match self {
            Self::Piles | Self::Stones | Self::Sum | Self::State => [x.clone(), x.clone()],
            Self::Heaps => [x.element().unwrap_or(Type::Int), x.clone()],
        }
    }

    /// A `move` clause to suggest, or `None` if the board takes none.
    pub(super) fn example_move(self) -> Option<&'static str> {
        match self {
            Self::Piles | Self::Stones => Some("take(A, B): |A - B| <= 2"),
            Self::Heaps => Some("take(h, H): |H| <= 1"),
            Self::State => Some("take(A, B) changes pile: B.pile < A.pile"),
            Self::Sum => None,
        }
    }

    pub(super) fn takes(self, declaration: Optional) -> bool {
        match self {
            Self::Stones => true,
            Self::Piles => declaration != Optional::Adjacent,
            Self::Heaps => declaration == Optional::Move,
            Self::State => declaration != Optional::Measure,
            Self::Sum => false,
        }
    }
}

fn is_list_of_tuples(found: &Type) -> bool {
    let Type::List(heap) = found else { return false };
    matches!(&**heap, Type::Tuple(places) if places.iter().all(|place| *place == Type::Int))
}
