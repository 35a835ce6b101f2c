//! For each line of a sweep, the values on it as a bit set. The sets widen as the values grow.

use crate::budget::Budget;
use crate::diagnostic::Result;

/// Words that are scanned together. Sets wider than this keep an [`Extent`].
const BLOCK: usize = 8;

pub struct Lines {
    count: usize,
    /// Words in each set: a power of two up to a block, and then whole blocks.
    width: usize,
    words: Vec<u64>,
    extents: Vec<Extent>,
}

/// Which words of a wide set matter.
#[derive(Clone, Copy)]
struct Extent {
    /// Those before this are all ones.
    full: u32,
    /// Those outside this range are zero.
    from: u32,
    to: u32,
}

const EMPTY: Extent = Extent { full: 0, from: u32::MAX, to: 0 };

impl Lines {
    pub fn new(count: usize, budget: &Budget) -> Result<Lines> {
        Ok(Lines { count, width: 1, words: budget.filled(0, count)?, extents: Vec::new() })
    }

    /// Makes sure that `value` can be inserted.
    #[inline]
    pub fn make_room(&mut self, value: u32, budget: &Budget) -> Result<()> {
        if (value as usize) < 64 * self.width { Ok(()) } else { self.widen(budget) }
    }

    /// A mex is at most one more than a value that fits, so one more word would always do.
    #[cold]
    fn widen(&mut self, budget: &Budget) -> Result<()> {
        let width = if self.width < BLOCK { 2 * self.width } else { (self.width * 3 / 2).next_multiple_of(BLOCK) };
        let mut words = budget.filled(0, self.count.saturating_mul(width))?;
        words
            .chunks_mut(width)
            .zip(self.words.chunks(self.width))
            .for_each(|(new, old)| new[..old.len()].copy_from_slice(old));
        if width > BLOCK && self.extents.is_empty() {
            self.extents = budget.filled(Extent { full: 0, from: 0, to: self.width as u32 }, self.count)?;
        }
        (self.width, self.words) = (width, words);
        Ok(())
    }

    /// The range of a set's words that may not be zero, from the set's own first word.
    #[inline]
    fn used(&self, line: usize) -> std::ops::Range<usize> {
        self.extents.get(line).map_or(0..self.width, |extent| extent.from.min(extent.to) as usize..extent.to as usize)
    }

    #[inline]
    pub fn clear(&mut self, line: usize) {
        if self.width == 1 {
            return self.words[line] = 0;
        }
        let used = self.used(line);
        self.words[line * self.width..][used].fill(0);
        if let Some(extent) = self.extents.get_mut(line) {
            *extent = EMPTY;
        }
    }

    #[inline]
    pub fn insert(&mut self, line: usize, value: u32) {
        let word = value / 64;
        self.words[line * self.width + word as usize] |= 1 << (value % 64);
        self.cover(line, word, word + 1);
    }

    #[inline]
    pub fn extend(&mut self, line: usize, values: impl Iterator<Item = u32>) {
        let set = &mut self.words[line * self.width..][..self.width];
        if let [only] = set {
            return *only = values.fold(*only, |bits, value| bits | 1 << (value % 64));
        }
        let (least, most) = values.fold((u32::MAX, 0), |(least, most), value| {
            set[value as usize / 64] |= 1 << (value % 64);
            (least.min(value), most.max(value))
        });
        self.cover(line, least / 64, most / 64 + 1);
    }

    #[inline]
    pub fn merge(&mut self, line: usize, other: usize) {
        let used = self.used(other);
        let ranges = [line, other].map(|set| set * self.width + used.start..set * self.width + used.end);
        if let Ok([own, theirs]) = self.words.get_disjoint_mut(ranges) {
            own.iter_mut().zip(theirs).for_each(|(own, theirs)| *own |= *theirs);
        }
        self.cover(line, used.start as u32, used.end as u32);
    }

    /// Brings a set's extent up to date after these of its words have changed.
    #[inline]
    fn cover(&mut self, line: usize, from: u32, to: u32) {
        if let Some(extent) = self.extents.get_mut(line) {
            (extent.from, extent.to) = (extent.from.min(from), extent.to.max(to));
            if from <= extent.full {
                let rest = &self.words[line * self.width..][extent.full as usize..self.width];
                extent.full += rest.iter().take_while(|&&word| word == !0).count() as u32;
            }
        }
    }

    /// The least value that is on none of `lines`.
    #[inline]
    pub fn mex(&self, lines: &[usize]) -> usize {
        if self.width > BLOCK {
            let full = lines.iter().map(|&line| self.extents[line].full).max().unwrap_or(0) as usize;
            return wide_mex(self.words.as_chunks().0, self.width / BLOCK, lines, full / BLOCK);
        }
        for word in 0..self.width {
            let union = lines.iter().fold(0, |union, line| union | self.words[line * self.width + word]);
            if union != !0 {
                return 64 * word + union.trailing_ones() as usize;
            }
        }
        64 * self.width
    }
}

/// The mex of sets that are `width` blocks each, given that one is full before the block `first`.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1"))]
fn wide_mex(blocks: &[[u64; BLOCK]], width: usize, lines: &[usize], first: usize) -> usize {
    for block in first..width {
        let mut union = [0u64; BLOCK];
        for line in lines {
            union.iter_mut().zip(&blocks[line * width + block]).for_each(|(union, word)| *union |= word);
        }
        if union.iter().fold(!0, |all, word| all & word) != !0 {
            let word = (union.iter().enumerate().fold(0u32, |full, (at, &word)| full | u32::from(word == !0) << at))
                .trailing_ones() as usize;
            return 64 * (BLOCK * block + word) + union[word].trailing_ones() as usize;
        }
    }
    64 * BLOCK * width
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn lines_behave_as_plain_sets_at_every_width() {
        let (budget, mut rng) = (Budget::unlimited(), fastrand::Rng::with_seed(1));
        let (mut fast, mut slow) = (Lines::new(4, &budget).unwrap(), vec![BTreeSet::<u32>::new(); 4]);
        for _ in 0..8000 {
            let lines: Vec<usize> = (0..4).filter(|&line| rng.usize(..9) < if line == 0 { 8 } else { 4 }).collect();
            let mex = (0..).find(|value| lines.iter().all(|&line| !slow[line].contains(value))).unwrap();
            assert_eq!(fast.mex(&lines), mex as usize);
            fast.make_room(mex, &budget).unwrap();
            let (line, other) = (rng.usize(..4), rng.usize(1..4));
            match rng.usize(..60) {
                0 => (fast.clear(other), slow[other].clear()),
                1 if line != other => (fast.merge(line, other), slow[line] = &slow[line] | &slow[other]),
                2..20 => (fast.extend(line, [mex, mex / 2].into_iter()), slow[line].extend([mex, mex / 2])),
                _ => (fast.insert(line, mex), slow[line].extend([mex])),
            };
        }
        assert!(fast.width > 2 * BLOCK);
    }
}
