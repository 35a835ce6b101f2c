//! The Grundy values of just the heaps that a start can become: for rules whose moves skip nearly all sizes, and for
//! heaps that are tuples.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::base::mex::mex;
use crate::base::tuning::Method;
use crate::plan::{Family, HeapCode};
use crate::solve::{Game, Space};

/// One move may be listed for every this many sizes that the whole sequence would have.
const SPARSENESS: i64 = 256;
/// If fewer moves than this would be allowed, the whole sequence is short, and is worked out instead.
const MIN_MOVES: i64 = 1 << 8;
/// The most moves that are listed. It bounds the time that a failed attempt loses.
const MAX_MOVES: i64 = 1 << 20;
/// The most bytes that an attempt with a limited number of moves may use.
const MEMORY: usize = 128 << 20;
/// Ends each replacement in a list of them.
const END: i64 = -1;

pub struct SparseHeaps {
    space: Space,
    code: HeapCode,
    /// How many more moves may be listed.
    allowed: usize,
    values: HashMap<i64, u32, FixedState>,
}

/// A heap that waits for the values of those that it can become.
struct Frame {
    heap: i64,
    /// Where its replacements start in the list.
    first: usize,
    /// Every heap in its replacements before this index of the list has been solved.
    known: usize,
}

impl SparseHeaps {
    /// How many moves are worth listing, in the hope that a heap of `largest` stones reaches few others. Gives `None`
    /// if the whole sequence is short, if the code shows that most sizes are reached, or if the method is switched off.
    /// Heaps that are tuples have no sequence, so they get no limit.
    pub fn allowance(game: &Game, code: &HeapCode, largest: i64) -> Option<usize> {
        let allowed = if game.engine.is_eager() { 24 } else { (largest / SPARSENESS).min(MAX_MOVES) };
        let is_dense =
            |family: &Family| family.heaps > 1 || family.heaps == 1 && largest / family.takes.start() > allowed;
        let is_short = allowed < MIN_MOVES && !game.engine.is_eager();
        let is_hopeless = is_short || code.at(largest).families.iter().any(is_dense);
        let allowed = if game.scheme.has_sequence() || !game.scheme.is_on_heaps() {
            usize::try_from(allowed).ok().filter(|_| !is_hopeless)
        } else {
            Some(usize::MAX)
        };
        allowed.filter(|_| game.engine.allows(Method::SparseHeaps))
    }

    /// The values of all the heaps that `sizes` can reach, or `None` if those have more than `allowed` moves or a
    /// family of the code splits one of them. On `piles` the code must cover every move.
    pub fn of(
        game: &Game,
        code: &HeapCode,
        sizes: &[i64],
        allowed: usize,
        budget: &Budget,
    ) -> Result<Option<SparseHeaps>> {
        let budget = &if allowed == usize::MAX { budget.clone() } else { budget.at_most(MEMORY) };
        let mut solved =
            SparseHeaps { space: game.space.clone(), code: code.clone(), allowed, values: HashMap::default() };
        let mut line = vec![Frame { heap: END, first: 0, known: 0 }];
        let mut list = sizes.to_vec();
        loop {
            let frame = line.last_mut().expect("the first frame stays");
            if let Some(skipped) =
                list[frame.known..].iter().position(|heap| *heap != END && !solved.values.contains_key(heap))
            {
                frame.known += skipped + 1;
                let heap = list[frame.known - 1];
                let first = list.len();
                budget.grow(&mut line, 1)?;
                line.push(Frame { heap, first, known: first });
                if !solved.list(heap, &mut list, budget)? {
                    return Ok(None);
                }
            } else if frame.heap == END {
                Method::SparseHeaps.note();
                return Ok(Some(solved));
            } else {
                let value = mex(replacements(&list[frame.first..]).map(|heaps| solved.sum(heaps)));
                budget.reserve_entry(solved.values.len(), solved.values.capacity(), 48)?;
                solved.values.insert(frame.heap, value);
                list.truncate(frame.first);
                line.pop();
                budget.advance(1)?;
            }
        }
    }

    /// The value of these heaps together.
    pub fn sum(&self, heaps: &[i64]) -> u32 {
        heaps.iter().fold(0, |sum, heap| sum ^ self.values[heap])
    }

    /// The heaps that a move may leave in place of `heap` so that the value becomes `wanted`, which must be less than
    /// the heap's own.
    pub fn replacement(&mut self, heap: i64, wanted: u32, budget: &Budget) -> Result<Vec<i64>> {
        let mut list = Vec::new();
        self.allowed = usize::MAX;
        self.list(heap, &mut list, budget)?;
        let found = replacements(&list).find(|heaps| self.sum(heaps) == wanted);
        Ok(found.expect("every value below a position's own is that of an option").to_vec())
    }

    /// Appends the replacements of a heap to `list`. Returns false if they are too many, or if a family splits the
    /// heap.
    fn list(&mut self, heap: i64, list: &mut Vec<i64>, budget: &Budget) -> Result<bool> {
        let code = self.code.at(heap);
        if code.families.iter().any(|family| family.heaps > 1) {
            return Ok(false);
        }
        let mut moves = 0;
        let mut keep = |heaps: &[i64]| {
            moves += 1;
            budget.grow(list, heaps.len() + 1).map(|()| list.extend(heaps.iter().chain([&END])))
        };
        let coded = code.families.iter().flat_map(|family| family.totals(heap).map(|total| ([total], family.heaps)));
        coded.take(self.allowed.saturating_add(1)).try_for_each(|(total, heaps)| keep(&total[..heaps]))?;
        if let Space::Heaps(lister) = &mut self.space
            && !code.covers_all()
        {
            lister.each_replacement(heap, |count| !code.covers(count), budget, keep)?;
        }
        Ok(self.allowed.checked_sub(moves).map(|left| self.allowed = left).is_some())
    }
}

fn replacements(list: &[i64]) -> impl Iterator<Item = &[i64]> {
    list.split_inclusive(|&heap| heap == END).map(|heaps| &heaps[..heaps.len() - 1])
}
