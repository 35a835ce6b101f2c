//! The values of the ways to split a heap in two, which are most of the work of a nim-sequence.
//!
//! Only the least missing value matters. So the values of a small sample of splits are marked, and each value that is
//! still missing is looked for among the other splits with vector comparisons.
//!
//! In many games a bit mask sorts the heaps into *common* and *rare* heaps, so that half of all values can only come
//! from a split with a rare heap. Those values are settled by the few rare heaps alone. This is the sparse-space method
//! of Berlekamp, Conway and Guy's *Winning Ways*.

use std::ops::{BitXor, RangeInclusive};

use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::solve::nim_sums::walsh_hadamard;

/// A mask is used if at most one heap in this many is rare.
const RARITY: usize = 12;
/// How many splits are marked for each possible value, with a sparse space and without one.
const SAMPLES_IF_SPARSE: usize = 1;
const SAMPLES_OTHERWISE: usize = 12;
/// How many values are looked for in one scan of the splits, when there is no sparse space.
const BATCH: usize = 4;
/// How many splits are compared with a value without a branch.
const BLOCK: usize = 128;

/// A type that values are stored in: the narrower, the more fit in a vector.
pub trait Lane: Copy + Sync + Default + Eq + BitXor<Output = Self> + Into<u32> + TryFrom<u32> {}

impl<T: Copy + Sync + Default + Eq + BitXor<Output = T> + Into<u32> + TryFrom<u32>> Lane for T {}

/// The values of the heaps so far, arranged for scanning splits.
#[derive(Default)]
pub struct Pairs<T> {
    values: Vec<T>,
    /// `values` in reverse order, ending at the end of this list, so that both heaps of a split are read forward.
    backward: Vec<T>,
    space: Option<SparseSpace>,
    /// The rare heaps, ascending, with their values.
    rare: Vec<(u32, T)>,
}

/// A rule that sorts heaps into rare and common. A heap of n stones is rare if its value shares an even number of bits
/// with `mask`. If the space `alternates` and n + `phase` is odd, the heap is rare if that number is odd.
#[derive(Clone, Copy)]
struct SparseSpace {
    mask: u32,
    alternates: bool,
    phase: usize,
}

impl SparseSpace {
    fn is_even(self, value: u32, size: usize) -> bool {
        ((value & self.mask).count_ones() as usize + if self.alternates { size } else { 0 }).is_multiple_of(2)
    }
}

/// The splits of `total` stones whose smaller heap is one of `smaller`, which is not empty.
pub struct Splits {
    pub total: usize,
    pub smaller: RangeInclusive<usize>,
    /// This many splits are marked, starting with the most uneven. Nearly even splits repeat each other's values far
    /// more often.
    pub sample: usize,
}

impl<T: Lane> Pairs<T> {
    /// Adds the value of the next heap. Returns false, and adds nothing, if the value does not fit in `T`.
    pub fn push(&mut self, value: u32, budget: &Budget) -> Result<bool> {
        let Ok(narrow) = T::try_from(value) else { return Ok(false) };
        let size = self.values.len();
        if size == self.backward.len() {
            budget.grow(&mut self.values, 1)?;
            self.backward = budget.filled(T::default(), self.values.capacity())?;
            self.backward.iter_mut().rev().zip(&self.values).for_each(|(place, &value)| *place = value);
        }
        self.values.push(narrow);
        let place = self.backward.len() - 1 - size;
        self.backward[place] = narrow;
        if self.space.is_some_and(|space| space.is_even(value, size + space.phase)) {
            budget.grow(&mut self.rare, 1)?;
            self.rare.push((size.narrow::<u32>(), narrow));
        }
        Ok(true)
    }

    /// Chooses the sparse space in which the fewest heaps are rare, and returns whether it is sparse enough to be used.
    /// All values are below `width`. If the stones that a split takes always have the same parity, `phase` is that
    /// parity.
    pub fn choose_space(&mut self, width: usize, phase: Option<usize>, eager: bool) -> bool {
        let mut counts = vec![0i64; 2 * width];
        for (size, &value) in self.values.iter().enumerate() {
            counts[value.into() as usize + width * ((size + phase.unwrap_or(0)) % 2)] += 1;
        }
        // Each entry becomes the number of rare heaps less the number of common ones.
        walsh_hadamard(&mut counts);
        let best = (0..if phase.is_some() { 2 * width } else { width }).min_by_key(|&index| counts[index]).unwrap_or(0);
        let space =
            SparseSpace { mask: (best % width).narrow::<u32>(), alternates: best >= width, phase: phase.unwrap_or(0) };
        let rare = (counts[best] + self.values.len() as i64).to_usize() / 2;
        self.space = (eager || rare * RARITY <= self.values.len()).then_some(space);
        let heaps = (0..).zip(self.values.iter().copied()).filter(|_| self.space.is_some());
        self.rare = heaps.filter(|&(size, value)| space.is_even(value.into(), size as usize + space.phase)).collect();
        self.space.is_some()
    }

    /// About how many stamps `mark` sets.
    pub fn work(&self, splits: &Splits) -> usize {
        self.rare.len() + splits.sample.min(splits.smaller.clone().count())
    }

    /// How many splits of one heap are best marked before any value is looked for, if all are below `width`.
    pub fn sample(&self, width: usize) -> usize {
        width * if self.space.is_some() { SAMPLES_IF_SPARSE } else { SAMPLES_OTHERWISE }
    }

    /// The values of the smaller heaps of some splits, and those of the matching larger heaps.
    fn halves(&self, splits: &Splits) -> (&[T], &[T]) {
        let first = self.backward.len() - 1 - (splits.total - splits.smaller.start());
        let smaller = &self.values[splits.smaller.clone()];
        (smaller, &self.backward[first..first + smaller.len()])
    }

    /// Stamps the values of the sample, and of the splits that have a rare heap. The length of
    /// `stamps` is a power of two that no value reaches.
    ///
    /// A load may have to wait until the address of each earlier store is known, so both come in batches.
    pub fn mark<S: Copy>(&self, splits: &Splits, stamps: &mut [S], stamp: S) {
        let mask = stamps.len() - 1;
        let total = splits.total;
        let low = *splits.smaller.start();
        let high = *splits.smaller.end();
        let stamps = &mut stamps[..=mask];
        let mut set = |value: T| stamps[value.into() as usize & mask] = stamp;
        for (from, to) in [(low, high), (total - high, total - low)] {
            let [from, to] = [from, to + 1].map(|size| match self.rare.last() {
                Some(last) if (last.0 as usize) < size => self.rare.len(),
                _ => self.rare.partition_point(|rare| (rare.0 as usize) < size),
            });
            let value = |(size, value): (u32, T)| value ^ self.values[total - size as usize];
            let (batches, rest) = self.rare[from..to].as_chunks::<8>();
            batches
                .iter()
                .for_each(|batch| std::array::from_fn::<T, 8, _>(|at| value(batch[at])).into_iter().for_each(&mut set));
            rest.iter().for_each(|&rare| set(value(rare)));
        }
        let (smaller, larger) = self.halves(splits);
        let sample = smaller.len().min(splits.sample);
        let (smaller, smaller_rest) = smaller[..sample].as_chunks::<32>();
        let (larger, larger_rest) = larger[..sample].as_chunks::<32>();
        for (smaller, larger) in smaller.iter().zip(larger) {
            std::array::from_fn::<T, 32, _>(|at| smaller[at] ^ larger[at]).into_iter().for_each(&mut set);
        }
        smaller_rest.iter().zip(larger_rest).for_each(|(&a, &b)| set(a ^ b));
    }

    /// The first of the ascending `candidates` that is not the value of any split that `mark` left out, or `None` if
    /// every candidate is such a value. `missing` is scratch space.
    pub fn first_missing(
        &self,
        splits: &[Splits],
        candidates: impl Iterator<Item = u32>,
        missing: &mut Vec<u32>,
    ) -> Option<u32> {
        let strike = |missing: &mut Vec<u32>| {
            splits.iter().rev().for_each(|splits| self.strike(splits, missing));
            missing.first().copied()
        };
        missing.clear();
        for value in candidates {
            if !splits.iter().any(|splits| self.may_have(splits, value)) {
                return strike(missing).or(Some(value));
            }
            missing.push(value);
            if missing.len() == BATCH
                && !self.is_sparse()
                && let Some(least) = strike(missing)
            {
                return Some(least);
            }
        }
        strike(missing)
    }

    /// Whether a split that `mark` left out can have this value.
    #[inline]
    fn may_have(&self, splits: &Splits, value: u32) -> bool {
        self.space.is_none_or(|space| space.is_even(value, splits.total))
    }

    pub fn is_sparse(&self) -> bool {
        self.space.is_some()
    }

    /// Removes from `missing` the values of the splits that `mark` left out. The rest stay in order.
    fn strike(&self, splits: &Splits, missing: &mut Vec<u32>) {
        let (smaller, larger) = self.halves(splits);
        let sample = smaller.len().min(splits.sample);
        let hopeless = missing.iter().filter(|&&value| !self.may_have(splits, value)).count();
        strike(&smaller[sample..], &larger[sample..], missing, hopeless);
    }
}

/// Removes from `missing` each value that is `first[i] ^ second[i]` for some i. It stops early once only `hopeless`
/// values are left, which is how many are known not to occur.
#[multiversion::multiversion(targets("x86_64+avx2+popcnt"))]
fn strike<T: Lane>(first: &[T], second: &[T], missing: &mut Vec<u32>, hopeless: usize) {
    #[inline(always)]
    fn keep<T: Lane>(values: &[T], missing: &mut Vec<u32>) {
        let mut kept = 0;
        // Stores between the loads made the speed depend on where the code lies, by up to a factor of two.
        for first in (0..missing.len()).step_by(64) {
            let batch = first..missing.len().min(first + 64);
            let mut absent = missing[batch.clone()].iter().rev().fold(0u64, |absent, &wanted| {
                let wanted = T::try_from(wanted).unwrap_or_default();
                absent << 1 | u64::from(!values.iter().fold(false, |found, &value| found | (value == wanted)))
            });
            if kept == first && absent.count_ones() as usize == batch.len() {
                kept = batch.end;
                continue;
            }
            while absent != 0 {
                missing[kept] = missing[first + absent.trailing_zeros() as usize];
                kept += 1;
                absent &= absent - 1;
            }
        }
        missing.truncate(kept);
    }
    let (first, first_rest) = first.as_chunks::<BLOCK>();
    let (second, second_rest) = second.as_chunks::<BLOCK>();
    for (first, second) in first.iter().zip(second) {
        if missing.len() == hopeless {
            return;
        }
        let mut values = *first;
        values.iter_mut().zip(second).for_each(|(own, &other)| *own = *own ^ other);
        keep(&values, missing);
    }
    let mut values = [T::default(); BLOCK];
    values.iter_mut().zip(first_rest.iter().zip(second_rest)).for_each(|(value, (&a, &b))| *value = a ^ b);
    keep(&values[..first_rest.len()], missing);
}
