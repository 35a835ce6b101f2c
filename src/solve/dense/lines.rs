//! For each line of a pass, the Grundy values on it as a bit set. The sets widen as the values grow.
//!
//! Threads share the sets, but the wavefront never lets two threads use one line at the same time. So every word is
//! read and written without synchronisation, and is atomic only so that it can be shared.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;

/// Words that are scanned together: one cache line.
const BLOCK: usize = 8;

type Block = [AtomicU64; BLOCK];

/// The bit sets of all the lines. A set's first word lies in its [`Head`], and the rest is in blocks. A *plane* holds
/// one block of every set, so that consecutive cells read consecutive memory. Planes are allocated when values first
/// need them, in batches of 1, 2, 4, … planes.
pub struct Sets {
    heads: Vec<Head>,
    batches: [OnceLock<Result<Vec<AtomicU64>>>; 24],
    /// The extent of each set. They are allocated with the first plane.
    extents: OnceLock<Result<Vec<Extent>>>,
}

/// A line's tally, and its values below 64 as bits.
type Head = [AtomicU64; 2];

/// Which of a set's blocks matter: how many blocks at the front are all ones, then the start and the end of the range
/// outside which all blocks are zero.
type Extent = [AtomicU32; 3];

/// One thread's view of the sets.
pub struct Lines<'a> {
    sets: &'a Sets,
    heads: &'a [Head],
    /// The planes that this thread knows of.
    planes: Vec<&'a [Block]>,
    extents: &'a [Extent],
}

/// The values of the options that are on no line, as a bit set.
#[derive(Default)]
pub struct ValueSet {
    /// The values below 64.
    pub low: u64,
    /// The values from 64 on.
    loose: Vec<[u64; BLOCK]>,
    /// The indices of the words of `loose` that are not zero.
    used: Vec<usize>,
}

impl Sets {
    pub fn new(count: usize, budget: &Budget) -> Result<Sets> {
        Ok(Sets { heads: budget.zeroed(count)?, batches: Default::default(), extents: OnceLock::new() })
    }
}

impl ValueSet {
    #[inline(always)]
    pub fn insert(&mut self, value: u32) {
        let Some(word) = (value as usize / 64).checked_sub(1) else { return self.low |= 1 << value };
        if word / BLOCK >= self.loose.len() {
            self.loose.resize(word / BLOCK + 1, [0; BLOCK]);
        }
        let own = &mut self.loose.as_flattened_mut()[word];
        if *own == 0 {
            self.used.push(word);
        }
        *own |= 1 << (value % 64);
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.low = 0;
        while let Some(word) = self.used.pop() {
            self.loose.as_flattened_mut()[word] = 0;
        }
    }
}

/// Sets some bits of a word, and gives the word.
#[inline(always)]
fn join(word: &AtomicU64, bits: u64) -> u64 {
    let joined = word.load(Relaxed) | bits;
    word.store(joined, Relaxed);
    joined
}

/// A block's words, read at once so that vector instructions can take them. That halves the time of a long scan.
#[inline(always)]
fn read(block: &Block) -> [u64; BLOCK] {
    // SAFETY: an atomic word has the layout of a plain one. A thread reads only the lines through its own cell. The
    // wavefront lets it do so only after every earlier write to them, and before any later one.
    unsafe { std::ptr::from_ref(block).cast::<[u64; BLOCK]>().read() }
}

impl<'a> Lines<'a> {
    pub fn new(sets: &'a Sets) -> Self {
        Lines { sets, heads: &sets.heads, planes: Vec::new(), extents: &[] }
    }

    fn next_batch(&self) -> &'a OnceLock<Result<Vec<AtomicU64>>> {
        &self.sets.batches[(self.planes.len() + 1).ilog2() as usize]
    }

    /// Takes note of the planes that other threads have made.
    pub fn catch_up(&mut self) {
        let count = self.heads.len();
        while let Some(Ok(batch)) = self.next_batch().get() {
            let blocks = batch[batch.as_ptr().align_offset(size_of::<Block>()).min(BLOCK)..].as_chunks().0;
            self.planes.extend((0..=self.planes.len()).map(|plane| &blocks[plane * count..][..count]));
            self.extents = self.sets.extents.get().and_then(|made| made.as_ref().ok()).expect("they are made first");
        }
    }

    /// Makes sure that `value`, a mex of some lines, can be inserted.
    #[inline(always)]
    pub fn make_room(&mut self, value: u32, budget: &Budget) -> Result<()> {
        if value as usize / 64 <= BLOCK * self.planes.len() { Ok(()) } else { self.widen(budget) }
    }

    #[cold]
    fn widen(&mut self, budget: &Budget) -> Result<()> {
        let count = self.heads.len();
        self.sets.extents.get_or_init(|| budget.zeroed(count)).as_ref().map_err(Clone::clone)?;
        let words = count.saturating_mul(BLOCK * (self.planes.len() + 1)).saturating_add(BLOCK);
        self.next_batch().get_or_init(|| budget.zeroed(words)).as_ref().map_err(Clone::clone)?;
        self.catch_up();
        Ok(())
    }

    /// A number that the caller keeps for each line. It is cleared with the line.
    #[inline(always)]
    pub fn tally(&self, line: usize) -> &'a AtomicU64 {
        &self.heads[line][0]
    }

    /// The range of planes outside which a line's set is zero.
    #[inline(always)]
    fn used(&self, line: usize) -> std::ops::Range<usize> {
        self.extents.get(line).map_or(0..0, |[_, from, to]| from.load(Relaxed) as usize..to.load(Relaxed) as usize)
    }

    #[inline]
    pub fn clear(&self, line: usize) {
        let zero = |words: &[AtomicU64]| words.iter().for_each(|word| word.store(0, Relaxed));
        zero(&self.heads[line]);
        self.used(line).for_each(|plane| zero(&self.planes[plane][line]));
        self.extents.get(line).into_iter().flatten().for_each(|end| end.store(0, Relaxed));
    }

    #[inline(always)]
    pub fn insert(&self, line: usize, value: u32) {
        let bit = 1 << (value % 64);
        let Some(word) = (value as usize / 64).checked_sub(1) else {
            join(&self.heads[line][1], bit);
            return;
        };
        let joined = join(&self.planes[word / BLOCK][line][word % BLOCK], bit);
        // Only a word's first bit and its last can change the extent.
        if joined == bit || joined == !0 {
            self.cover(line, word / BLOCK);
        }
    }

    #[inline(always)]
    pub fn merge(&self, line: usize, other: usize) {
        join(&self.heads[line][1], self.heads[other][1].load(Relaxed));
        for plane in self.used(other) {
            let blocks = self.planes[plane];
            blocks[line].iter().zip(read(&blocks[other])).for_each(|(own, theirs)| _ = join(own, theirs));
            self.cover(line, plane);
        }
    }

    /// Brings a set's extent up to date after a block has changed.
    #[inline]
    fn cover(&self, line: usize, plane: usize) {
        let [full, from, to] = &self.extents[line];
        let plane = plane.narrow::<u32>();
        let end = to.load(Relaxed);
        from.store(if end == 0 { plane } else { from.load(Relaxed).min(plane) }, Relaxed);
        to.store(end.max(plane + 1), Relaxed);
        while self.planes.get(full.load(Relaxed) as usize).is_some_and(|plane| is_full(&read(&plane[line]))) {
            full.store(full.load(Relaxed) + 1, Relaxed);
        }
    }

    /// The least value that is on none of `lines`, and is not among `others`.
    #[inline(always)]
    pub fn mex(&self, lines: &[usize], others: &ValueSet) -> usize {
        let low = lines.iter().fold(others.low, |low, &line| low | self.heads[line][1].load(Relaxed));
        if low != !0 || self.planes.is_empty() {
            return low.trailing_ones() as usize;
        }
        let full = lines.iter().fold(0, |full, &line| full.max(self.extents[line][0].load(Relaxed) as usize));
        for index in full..self.planes.len() {
            let mut words = others.loose.get(index).copied().unwrap_or([0; BLOCK]);
            for &line in lines {
                words.iter_mut().zip(read(&self.planes[index][line])).for_each(|(word, own)| *word |= own);
            }
            if !is_full(&words) {
                // Find the first word with a gap without a branch, because its place cannot be predicted.
                let full = words.iter().enumerate().fold(0u32, |full, (at, &word)| full | u32::from(word == !0) << at);
                let at = full.trailing_ones() as usize % BLOCK;
                return 64 * (1 + BLOCK * index + at) + words[at].trailing_ones() as usize;
            }
        }
        64 * (1 + BLOCK * self.planes.len())
    }
}

#[inline(always)]
fn is_full(block: &[u64; BLOCK]) -> bool {
    block.iter().fold(!0, |all, word| all & word) == !0
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn lines_behave_as_plain_sets_at_every_width() {
        let budget = Budget::unlimited();
        let mut rng = fastrand::Rng::with_seed(1);
        let sets = Sets::new(4, &budget).unwrap();
        let mut views = [Lines::new(&sets), Lines::new(&sets)];
        let mut slow = vec![BTreeSet::<u32>::new(); 4];
        let mut others = ValueSet::default();
        let mut recent = 0;
        for _ in 0..8000 {
            let fast = &mut views[rng.usize(..2)];
            fast.catch_up();
            let lines: Vec<usize> = (0..4).filter(|&line| rng.usize(..9) < if line == 0 { 8 } else { 4 }).collect();
            let loose = if rng.bool() { recent } else { 0 };
            others.clear();
            others.insert(loose);
            let is_missing = |value: &u32| *value != loose && lines.iter().all(|&line| !slow[line].contains(value));
            let mex = (0..).find(is_missing).unwrap();
            assert_eq!(fast.mex(&lines, &others), mex as usize);
            fast.make_room(mex, &budget).unwrap();
            recent = mex;
            let line = rng.usize(..4);
            let other = rng.usize(1..4);
            match rng.usize(..60) {
                0 => (fast.clear(other), slow[other].clear()),
                1 if line != other => (fast.merge(line, other), slow[line] = &slow[line] | &slow[other]),
                _ => (fast.insert(line, mex), slow[line].extend([mex])),
            };
        }
        assert!(views[0].planes.len() > 2);
    }
}
