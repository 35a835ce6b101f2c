//! The minimum excluded value. The hot loops of `solve` have their own, on bit sets.

use std::collections::BTreeSet;
use std::ops::Add;

use super::convert::Convert;

/// The least number from 0 up that is not among `values`.
///
/// A value is stored only if it is greater than the mex of those before it, so 0, 1, 2, … in order allocate nothing.
pub fn mex<N: Copy + Ord + Add<Output = N> + From<bool>>(values: impl IntoIterator<Item = N>) -> N {
    let past = |least: N, value: N| least + N::from(value == least);
    let mut least = N::from(false);
    let mut early = Vec::new();
    for value in values {
        early.extend((value > least).then_some(value));
        least = past(least, value);
    }
    early.sort_unstable();
    early.into_iter().fold(least, past)
}

/// A multiset of values that finds its mex quickly. It holds the values in a sliding window of options.
#[derive(Default)]
pub struct Multiset {
    counts: Vec<u32>,
    /// The values below the length of `counts` that are not there.
    missing: BTreeSet<u32>,
}

impl Multiset {
    pub fn insert(&mut self, value: u32) {
        let known = self.counts.len().narrow::<u32>();
        if value >= known {
            self.missing.extend(known..value);
            self.counts.resize(value as usize + 1, 0);
        } else if self.counts[value as usize] == 0 {
            self.missing.remove(&value);
        }
        self.counts[value as usize] += 1;
    }

    /// Removes one copy of a value that is there.
    pub fn remove(&mut self, value: u32) {
        self.counts[value as usize] -= 1;
        if self.counts[value as usize] == 0 {
            self.missing.insert(value);
        }
    }

    /// The least value from `least` on that is not there.
    pub fn missing_from(&self, least: u32) -> u32 {
        self.missing.range(least..).next().copied().unwrap_or(least.max(self.counts.len().narrow::<u32>()))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_multiset_knows_what_a_list_lacks() {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut fast = super::Multiset::default();
        let mut slow = Vec::new();
        for _ in 0..2000 {
            if rng.usize(..30) < slow.len() {
                fast.remove(slow.swap_remove(rng.usize(..slow.len())));
            } else {
                slow.push(rng.u32(..12));
                fast.insert(slow[slow.len() - 1]);
            }
            let least = rng.u32(..14);
            assert_eq!(Some(fast.missing_from(least)), (least..).find(|value| !slow.contains(value)));
        }
    }

    #[test]
    fn mex_is_the_first_number_that_is_missing() {
        let mut rng = fastrand::Rng::with_seed(0);
        for _ in 0..500 {
            let values: Vec<i64> = (0..rng.usize(..12)).map(|_| rng.i64(-1..6)).collect();
            assert_eq!(Some(super::mex(values.clone())), (0..).find(|value| !values.contains(value)));
        }
    }
}
