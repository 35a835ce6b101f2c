//! Converts between a position, the values of its variables, and its *key*: those values packed into machine words.

use std::sync::Arc;

use super::generate::packing::Packing;
use super::layout::PartVariables;
use super::stone_move::set_bits;
use super::term::{Bounds, Layout};
use crate::base::convert::Convert;
use crate::eval::{Board, Bound, PartValue, Position, Scheme};

type Variables = smallvec::SmallVec<[i64; 16]>;

/// Turns the positions on one side of a move into keys, and back.
#[derive(Clone)]
pub struct Coding {
    pub packing: Packing,
    scheme: Arc<Scheme>,
    /// The variables of each part of a `state`, or `None` on another board or if the `state` has only numbers.
    parts: Option<Arc<[PartVariables]>>,
    /// For each word of a key that holds stones: the bits of all its stones, and the bits of the reversed stones.
    stone_bits: Vec<(u64, u64)>,
    /// The indices of the numeric variables that count towards the size of a position.
    sizes: Vec<usize>,
    /// For each variable, its largest value, and whether it is reversed.
    limits: Arc<[(i64, bool)]>,
    /// The stones of the board that have variables, or `None` if all have.
    kept: Option<Arc<[u32]>>,
    /// Whether the board is `heaps` and the only variable is the size of a single heap.
    is_heap_as_pile: bool,
}

impl Coding {
    /// The coding for one side of a move. `side` is `layout.before` for A, or `layout.after` for B.
    pub fn new(scheme: &Arc<Scheme>, layout: &Layout, side: &[Bounds]) -> Coding {
        let state = scheme.state().filter(|state| state.limits().is_none());
        let parts: Option<Arc<[_]>> = state.map(|state| PartVariables::all(state).into());
        let mut stone_bits = vec![(0, 0); layout.stones.div_ceil(64)];
        for stone in 0..layout.stones {
            stone_bits[stone / 64].0 |= 1 << (stone % 64);
            stone_bits[stone / 64].1 |= u64::from(layout.is_reversed(stone)) << (stone % 64);
        }
        let sizes = match state.zip(parts.as_ref()) {
            Some((state, parts)) => {
                let numbers = state.bounds.iter().zip(parts.iter());
                let numbers = numbers.filter(|(bound, _)| matches!(bound, Bound::Number(_) | Bound::List(_)));
                numbers.flat_map(|(_, part)| part.indices()).collect()
            }
            None => (layout.stones..side.len()).collect(),
        };
        Coding {
            packing: Packing::new(side),
            scheme: scheme.clone(),
            parts,
            stone_bits,
            sizes,
            limits: side.iter().enumerate().map(|(index, bounds)| (bounds.1, layout.is_reversed(index))).collect(),
            kept: layout.kept.clone(),
            is_heap_as_pile: layout.paired && scheme.is_on_heaps(),
        }
    }

    /// Whether the variables are just the sizes of the piles.
    pub fn is_plain(&self) -> bool {
        !self.is_heap_as_pile && self.limits.iter().all(|&(_, is_reversed)| !is_reversed)
    }

    /// Whether a position of the board has a key. Every position below the start has a key; others may not.
    pub fn covers(&self, position: &Position) -> bool {
        match (position, &self.kept) {
            (Position::Stones(stones), Some(kept)) => stones.iter().all(|stone| kept.binary_search(stone).is_ok()),
            (Position::Sizes(sizes), _) => {
                sizes.len() <= self.limits.len()
                    && sizes.iter().zip(self.limits.iter()).all(|(size, limit)| *size <= limit.0)
            }
            _ => true,
        }
    }

    /// `limit - value` if the variable is reversed, and else `value`. This converts a size to the value of its
    /// variable, and also back.
    #[inline]
    fn reflected(&self, index: usize, value: i64) -> i64 {
        let (limit, is_reversed) = self.limits[index];
        if is_reversed { limit - value } else { value }
    }

    /// The values of the variables of a position, or `None` if it has no key.
    pub fn variables(&self, position: &Position) -> Option<Variables> {
        let mut values: Variables = smallvec::smallvec![0; self.limits.len()];
        self.covers(position).then(|| self.each_value(position, |index, value| values[index] = value))?;
        Some(self.all_reflected(&values))
    }

    fn all_reflected(&self, values: &[i64]) -> Variables {
        values.iter().enumerate().map(|(index, &value)| self.reflected(index, value)).collect()
    }

    /// The indices of the variables that are the sizes of piles, or the numbers of the `<=` parts of a `state`.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// Calls `set` with the index and the value of each variable, but skips the absent stones. The values are those of
    /// the position itself, even for a reversed variable.
    #[inline]
    pub fn each_value(&self, position: &Position, mut set: impl FnMut(usize, i64)) {
        match position {
            Position::Sizes(sizes) => sizes.iter().enumerate().for_each(|(index, &size)| set(index, size)),
            Position::Stones(stones) => {
                let index =
                    |stone: &u32| self.kept.as_ref().map_or(Ok(*stone as usize), |kept| kept.binary_search(stone));
                stones.iter().for_each(|stone| set(index(stone).expect("the position is below the start"), 1));
            }
            Position::Tuples(code, heaps) => {
                heaps
                    .iter()
                    .flat_map(|&heap| code.decode(heap))
                    .enumerate()
                    .for_each(|(index, place)| set(index, place));
            }
            Position::Parts(part_values) => {
                for (part_value, part) in part_values.iter().zip(self.parts.as_deref().unwrap_or_default()) {
                    let first = part.indices().start;
                    match part_value {
                        PartValue::Subset(stones) => stones.iter().for_each(|&stone| set(first + stone as usize, 1)),
                        PartValue::Number(number) => set(first, *number),
                        PartValue::List(numbers) => numbers.iter().zip(first..).for_each(|(&it, index)| set(index, it)),
                        PartValue::Element(index) => {
                            let mut rest = index.narrow::<i64>();
                            for (index, limit) in part.indices().zip(&part.limits).rev() {
                                set(index, rest % (limit + 1));
                                rest /= limit + 1;
                            }
                        }
                    }
                }
            }
            Position::Sum(_) => unreachable!("a sum has no variables of its own"),
        }
    }

    /// Appends the key of a position to `keys`.
    pub fn pack(&self, position: &Position, keys: &mut Vec<u64>) {
        let values = self.variables(position).expect("the position is below the start");
        self.packing.pack(values, keys);
    }

    /// The position that a key stands for.
    pub fn position(&self, key: &[u64]) -> Position {
        if self.scheme.is_on_stones() {
            let key: smallvec::SmallVec<[u64; 4]> =
                key.iter().zip(&self.stone_bits).map(|(word, bits)| word ^ bits.1).collect();
            return self.stones(set_bits(&key));
        }
        self.position_of(&self.packing.unpack(key).collect::<Variables>())
    }

    /// The position that has just the stones with these variables.
    fn stones(&self, variables: impl Iterator<Item = usize>) -> Position {
        Position::Stones(variables.map(|index| self.kept.as_ref().map_or(index.narrow(), |kept| kept[index])).collect())
    }

    /// The position whose variables have these values. The numbers may exceed their bounds.
    pub fn position_of(&self, values: &[i64]) -> Position {
        let values = &self.all_reflected(values)[..];
        match (self.scheme.board(), &self.parts) {
            (Board::State(state), Some(parts)) => {
                let part_value = |(bound, part): (&Bound, &PartVariables)| {
                    let mut digits = values[part.indices()].iter().copied();
                    let Bound::Element(_) = bound else { return bound.take(&mut digits) };
                    let index = digits.zip(&part.limits).fold(0, |index, (digit, limit)| index * (limit + 1) + digit);
                    PartValue::Element(index.unsigned_abs())
                };
                Position::Parts(state.bounds.iter().zip(parts.iter()).map(part_value).collect())
            }
            (Board::Stones(_), _) => self.stones((0..values.len()).filter(|&index| values[index] == 1)),
            (Board::Heaps(heaps), _) => heaps.position(match heaps.tuples {
                Some(code) => values.chunks(code.width()).map(|places| code.encode(places)).collect(),
                None => values.to_vec(),
            }),
            (Board::Piles(_) | Board::State(_), _) => Position::Sizes(values.to_vec()),
            (Board::Sum(_), _) => unreachable!("a sum has no variables of its own"),
        }
    }

    /// The number of stones in the position with this key, both named and in piles.
    pub fn stone_count(&self, key: &[u64]) -> u128 {
        let stones =
            key.iter().zip(&self.stone_bits).map(|(word, (all, reversed))| ((word ^ reversed) & all).count_ones());
        let sizes = self.sizes.iter().map(|&index| self.reflected(index, self.packing.field(index).of(key)) as u128);
        u128::from(stones.sum::<u32>()) + sizes.sum::<u128>()
    }
}
