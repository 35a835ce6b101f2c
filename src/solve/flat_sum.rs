//! Yamasaki's Theorem 3: the values of a sum of flat positions follow from those of its parts.
//!
//! The theorem is false of other sums, so the only way to apply it is through [`FlatSum`], which checks each part.

use super::values::{BREAKS_PROJECTIVE, CORE, INHERITED, TERMINAL};
use super::{Property, Values, all_but_each};

/// The values of a sum of positions, all of whose subgames are flat.
#[derive(Clone, Copy)]
pub struct FlatSum(Values);

impl FlatSum {
    const EMPTY: FlatSum = FlatSum(Values::TERMINAL);

    /// The sum of these parts, or `None` if one of them is not flat.
    pub fn of(parts: impl IntoIterator<Item = Values>) -> Option<FlatSum> {
        parts.into_iter().try_fold(FlatSum::EMPTY, |sum, part| Some(sum.plus(FlatSum::single(part)?)))
    }

    /// For each part, the sum of all the other parts; or `None` if some part is not flat.
    pub fn without_each(parts: &[Values]) -> Option<Vec<FlatSum>> {
        let parts: Vec<FlatSum> = parts.iter().copied().map(FlatSum::single).collect::<Option<_>>()?;
        Some(all_but_each(&parts, FlatSum::EMPTY, FlatSum::plus))
    }

    pub fn values(self) -> Values {
        self.0
    }

    /// The values of this sum with one more part, which is an option of a flat position.
    pub fn with_option(self, option: Values) -> Values {
        self.plus(FlatSum::single(option).expect("an option of a flat position is flat")).0
    }

    fn single(part: Values) -> Option<FlatSum> {
        part.subgame_is(Property::Flat).then_some(FlatSum(part))
    }

    fn plus(self, other: FlatSum) -> FlatSum {
        let FlatSum(a) = self;
        let FlatSum(b) = other;
        // An option of the sum lies in the core only if the part that was not moved in lies in the core.
        let breaks = |moved: Values, rest: Values| if rest.in_core() { moved.marks & BREAKS_PROJECTIVE } else { 0 };
        let marks =
            a.marks & b.marks & (TERMINAL | CORE) | (a.marks | b.marks) & INHERITED | breaks(a, b) | breaks(b, a);
        let sum = Values { grundy: a.grundy ^ b.grundy, misere_grundy: 0, marks };
        FlatSum(Values { misere_grundy: sum.misere_value_if_flat(), ..sum })
    }
}
