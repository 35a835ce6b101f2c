//! Works on the splits of a block of heaps on several threads, before the heaps themselves are solved in turn.
//!
//! A split is *far* if its smaller heap has at least [`BLOCK`] stones. Both heaps of a far split lie before the block,
//! so their values are already known.

use std::ops::Range;
use std::sync::Mutex;

use super::pairs::{Lane, Pairs, Splits};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;

/// The number of heaps in a block.
pub const BLOCK: usize = 512;
/// Heaps that a thread takes at a time.
const SHARE: usize = 16;

/// What the far splits show about each heap of one block.
#[derive(Default)]
pub struct Ahead {
    pub heaps: Range<usize>,
    /// The [`Splits::sample`] with which the far splits were marked.
    pub sample: usize,
    /// For each heap and each value, whether a marked far split has that value.
    marks: Vec<bool>,
    /// For each heap, the mex of all its far splits, marked or not; or `None` if that was not sought or is not below
    /// the width.
    least: Vec<Option<u32>>,
}

impl Ahead {
    /// Works on the block that starts at the heap `first`. All values are below `width`, and `far` lists a heap's far
    /// splits.
    pub fn new<T: Lane>(
        pairs: &Pairs<T>,
        first: usize,
        sample: usize,
        width: usize,
        far: impl Fn(usize, &mut Vec<Splits>) + Sync,
        budget: &Budget,
    ) -> Result<Ahead> {
        let mut marks = budget.filled(false, BLOCK * width)?;
        let mut least = vec![None; BLOCK];
        let shares = marks.chunks_mut(SHARE * width).zip(least.chunks_mut(SHARE)).zip((first..).step_by(SHARE));
        let shares = Mutex::new(shares);
        let next = || shares.lock().expect("no thread panics").next();
        budget.team().on_each(0..budget.threads().min(BLOCK / SHARE), |_| {
            let mut splits = Vec::new();
            let mut missing = Vec::new();
            for ((marks, least), heap) in std::iter::from_fn(next)
                .flat_map(|((marks, least), first)| marks.chunks_mut(width).zip(least).zip(first..))
            {
                splits.clear();
                far(heap, &mut splits);
                splits.iter().for_each(|splits| pairs.mark(splits, marks, true));
                // In a sparse space the small heaps give so many of the values that this mex would tell little.
                if !pairs.is_sparse() {
                    let unmarked = (0..).zip(&*marks).filter(|(_, marked)| !**marked).map(|(value, _)| value);
                    *least = pairs.first_missing(&splits, unmarked, &mut missing);
                }
            }
        });
        Ok(Ahead { heaps: first..first + BLOCK, sample, marks, least })
    }

    /// The least value that none of a heap's far splits has, or `None` if that is not known.
    pub fn mex(&self, heap: usize) -> Option<usize> {
        if self.heaps.contains(&heap) { self.least[heap - self.heaps.start].map(|least| least as usize) } else { None }
    }

    /// For each value, whether a marked far split of `heap` has it. The list is empty if the heap is not in the block.
    pub fn marks(&self, heap: usize) -> &[bool] {
        let width = self.marks.len() / BLOCK;
        if self.heaps.contains(&heap) { &self.marks[(heap - self.heaps.start) * width..][..width] } else { &[] }
    }
}
