//! Counts over a scope, and the smallest positions at which flatness and projectivity fail.

use num_bigint::BigUint;

use super::{Property, Values, Winner};
use crate::eval::Position;

/// How many positions of each kind a scope has, and how many moves. P-positions are won by the previous player, and
/// D-positions are drawn. A walk or a dense table counts in `u128`; only a sum needs big integers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts<N = BigUint> {
    pub positions: N,
    pub moves: N,
    pub terminal: N,
    pub normal_p: N,
    pub misere_p: N,
    /// The positions that are P-positions in exactly one of normal and misère play. This count has no meaning in a
    /// partizan game, or in a scope with a cycle.
    pub singular: N,
    pub normal_d: N,
    pub misere_d: N,
    /// In a partizan game: the positions that Left wins whoever starts. `normal_r` counts those that Right wins.
    pub normal_l: N,
    pub normal_r: N,
}

/// The counts of a scope, with the smallest counterexamples to flatness and projectivity.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Census<N = BigUint> {
    pub counts: Counts<N>,
    /// No Grundy value, normal or misère, is larger.
    pub largest_value: u32,
    /// For flatness, then for projectivity: the smallest position at which the property fails, after its number of
    /// stones. Such pairs compare as [`Position::size_key`] does.
    pub(super) smallest: [Option<(u128, Position)>; 2],
}

impl Census<u128> {
    /// Counts `weight` positions that each have these values and this many options.
    #[inline]
    pub(super) fn count(&mut self, values: Values, options: u64, weight: u128) {
        let those = |holds: bool| if holds { weight } else { 0 };
        let counts = &mut self.counts;
        counts.positions += weight;
        counts.moves += weight * u128::from(options);
        self.largest_value = self.largest_value.max(values.grundy.max(values.misere_grundy));
        if values.grundy == 0 || values.misere_grundy == 0 {
            counts.terminal += those(values.is_terminal());
            counts.normal_p += those(values.grundy == 0);
            counts.misere_p += those(values.misere_grundy == 0);
            counts.singular += those(values.is_singular());
        }
    }

    /// Counts `weight` positions of a partizan game, given who wins them in normal and in misère play.
    #[inline]
    pub(super) fn count_partizan(&mut self, [normal, misere]: [Winner; 2], moves: u64, weight: u128) {
        let those = |holds: bool| if holds { weight } else { 0 };
        let counts = &mut self.counts;
        counts.positions += weight;
        counts.moves += weight * u128::from(moves);
        counts.terminal += those(moves == 0);
        counts.normal_p += those(normal == Winner::Previous);
        counts.normal_l += those(normal == Winner::Left);
        counts.normal_r += those(normal == Winner::Right);
        counts.normal_d += those(normal == Winner::Nobody);
        counts.misere_p += those(misere == Winner::Previous);
        counts.misere_d += those(misere == Winner::Nobody);
    }

    /// Keeps a position if it is the smallest counterexample so far to flatness or projectivity. The closures are
    /// called only if it may be.
    #[inline]
    pub(super) fn consider(&mut self, values: Values, stones: impl FnOnce() -> u128, position: impl Fn() -> Position) {
        if !values.breaks(Property::Projective) {
            return;
        }
        let stones = stones();
        for (property, best) in [Property::Flat, Property::Projective].into_iter().zip(&mut self.smallest) {
            if values.breaks(property) && best.as_ref().is_none_or(|best| stones <= best.0) {
                *best = best.take().into_iter().chain([(stones, position())]).min();
            }
        }
    }

    /// The census of the union of disjoint sets of positions. They come from finite games, so draws are not added up.
    pub(super) fn merged(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Census::default(), |mut all, Census { counts, largest_value, smallest }| {
            all.counts.positions += counts.positions;
            all.counts.moves += counts.moves;
            all.counts.terminal += counts.terminal;
            all.counts.normal_p += counts.normal_p;
            all.counts.misere_p += counts.misere_p;
            all.counts.singular += counts.singular;
            all.counts.normal_l += counts.normal_l;
            all.counts.normal_r += counts.normal_r;
            all.largest_value = all.largest_value.max(largest_value);
            for (best, own) in all.smallest.iter_mut().zip(smallest) {
                *best = best.take().into_iter().chain(own).min();
            }
            all
        })
    }

    /// The same census, with its counts as big integers.
    pub(super) fn widen(self) -> Census {
        let counts = Counts {
            positions: self.counts.positions.into(),
            moves: self.counts.moves.into(),
            terminal: self.counts.terminal.into(),
            normal_p: self.counts.normal_p.into(),
            misere_p: self.counts.misere_p.into(),
            singular: self.counts.singular.into(),
            normal_d: self.counts.normal_d.into(),
            misere_d: self.counts.misere_d.into(),
            normal_l: self.counts.normal_l.into(),
            normal_r: self.counts.normal_r.into(),
        };
        Census { counts, largest_value: self.largest_value, smallest: self.smallest }
    }
}

impl Census {
    /// The smallest position at which `property` fails, or `None` if the whole scope has the property.
    pub fn counterexample(&self, property: Property) -> Option<&Position> {
        self.smallest[property as usize].as_ref().map(|(_, position)| position)
    }

    pub fn is(&self, property: Property) -> bool {
        self.counterexample(property).is_none()
    }
}
