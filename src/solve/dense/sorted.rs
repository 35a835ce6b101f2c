//! The geometry for piles that the rule treats alike, where a move shrinks one pile by any amount. One cell stands for
//! all the rearrangements of a list of sizes.
//!
//! Cells are the ascending lists of sizes in colexicographic order, so every option comes before its position. A line
//! is the cells that agree in all piles but one, and a pass meets them in the order of that pile's size.
//!
//! The lists with the same largest size form a *strip*. Along a line the offset within the strip never falls, so a
//! thread may fill a strip up to the offset that the strip before it has reached.

use std::ops::Range;

use smallvec::SmallVec;

use super::gather::Gather;
use super::wavefront::wavefront;
use super::{ConditionBits, Geometry};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::plan::{Condition, StepRule};

/// The cells of a strip that are filled before the next strip may follow. In tests they are few, so that small games
/// have several tiles.
const TILE: usize = if cfg!(test) { 3 } else { 1 << 12 };

type Sizes = SmallVec<[i64; 16]>;

pub struct Sorted {
    start: Vec<i64>,
    /// The sizes of the start, ascending.
    limits: Vec<i64>,
    /// `ranks[size * piles + place]` is what that size adds to a list's number when it stands in that place.
    ranks: Vec<usize>,
    /// For each size, how many piles can hold it.
    holders: Vec<usize>,
    /// For each place, the conditions on shrinking the pile there.
    conditions: Vec<[Condition; 2]>,
}

impl Sorted {
    /// How many ascending lists have no size above the largest of `start`; or `None` if there are fewer than two piles,
    /// or the count overflows.
    pub fn size(start: &[i64]) -> Option<u64> {
        let largest = *start.iter().max().filter(|_| start.len() > 1)? as u64;
        (1..=start.len() as u64)
            .try_fold(1u64, |count, piles| Some(count.checked_mul(largest.checked_add(piles)?)? / piles))
    }

    /// The geometry below `start`, or `None` if the rule does not treat the piles alike.
    pub fn new(start: &[i64], rule: &StepRule) -> Option<Sorted> {
        let conditions = rule
            .symmetric
            .as_ref()?
            .iter()
            .map(|&group| [rule.groups[group].before, rule.groups[group].after])
            .collect();
        let mut limits = start.to_vec();
        limits.sort_unstable();
        let piles = start.len();
        let largest = *limits.last()?;
        // Pascal's triangle: the entry is the number of ascending lists of place + 1 sizes below `size`.
        let mut ranks = vec![0; piles];
        for at in piles..(largest.to_usize() + 2) * piles {
            ranks.push(ranks[at - piles] + if at % piles == 0 { 1 } else { ranks[at - 1] });
        }
        let holders = (0..=largest).map(|size| limits.iter().filter(|&&limit| limit >= size).count()).collect();
        Some(Sorted { start: start.to_vec(), limits, ranks, holders, conditions })
    }

    #[inline]
    fn rank(&self, size: i64, place: usize) -> usize {
        self.ranks[size.to_usize() * self.start.len() + place]
    }

    fn largest(&self) -> i64 {
        self.limits[self.limits.len() - 1]
    }

    fn sizes_of(&self, mut cell: usize) -> Sizes {
        let mut sizes: Sizes = self.limits[..].into();
        for place in (0..sizes.len()).rev() {
            sizes[place] =
                (0..=self.largest()).rfind(|&size| self.rank(size, place) <= cell).expect("size 0 adds nothing");
            cell -= self.rank(sizes[place], place);
        }
        sizes
    }

    /// Closes some consecutive cells. `sizes` must be those of the first cell, and are left as those of the cell after
    /// the last.
    fn fill<G: Gather>(
        &self,
        cells: impl Iterator<Item = usize>,
        sizes: &mut [i64],
        truths: &ConditionBits,
        gather: &mut G,
    ) -> Result<()> {
        let piles = sizes.len();
        let (own, theirs) = if G::DOWNWARD { (1, 0) } else { (0, 1) };
        let mut lines = vec![0; piles];
        let mut included = Vec::new();
        for cell in cells {
            if gather.wants(cell) {
                // Leaving out a place moves those above it down by one.
                let mut line: usize = (1..piles).map(|place| self.rank(sizes[place], place - 1)).sum();
                included.clear();
                for place in 0..piles {
                    lines[place] = line;
                    if truths.holds(self.conditions[place][own], cell) {
                        included.push(line);
                    }
                    line = sizes
                        .get(place + 1)
                        .map_or(0, |&next| line + self.rank(sizes[place], place) - self.rank(next, place));
                }
                gather.close(cell, &included, || self.weight(sizes))?;
                // Equal piles share a line, on which the cell stands once.
                for place in (0..piles).filter(|&place| place == 0 || sizes[place - 1] < sizes[place]) {
                    if truths.holds(self.conditions[place][theirs], cell) {
                        gather.add_last(lines[place]);
                    }
                }
            }
            if G::DOWNWARD { retreat(sizes) } else { advance(sizes) }
        }
        Ok(())
    }

    /// Visits each position below the start that begins with `chosen`, and goes on with the ascending sizes `left` in
    /// some order.
    fn arrange(
        &self,
        chosen: &mut Sizes,
        left: &mut Sizes,
        visit: &mut dyn FnMut(&[i64]) -> Result<bool>,
    ) -> Result<bool> {
        let Some((&limit, later)) = self.start[chosen.len()..].split_first() else { return visit(chosen) };
        let mut later: Sizes = later.into();
        later.sort_unstable();
        for at in (0..left.len())
            .filter(|&at| left[at] <= limit && (at == 0 || left[at - 1] < left[at]))
            .collect::<SmallVec<[usize; 16]>>()
        {
            chosen.push(left.remove(at));
            if left.iter().zip(&later).all(|(size, limit)| size <= limit) && !self.arrange(chosen, left, visit)? {
                return Ok(false);
            }
            left.insert(at, chosen.pop().expect("just chosen"));
        }
        Ok(true)
    }
}

/// Moves to the next ascending list.
#[inline]
fn advance(sizes: &mut [i64]) {
    let mut place = 0;
    while place + 1 < sizes.len() && sizes[place] == sizes[place + 1] {
        sizes[place] = 0;
        place += 1;
    }
    sizes[place] += 1;
}

/// Moves to the previous ascending list, unless all the sizes are 0.
#[inline]
fn retreat(sizes: &mut [i64]) {
    if let Some(place) = sizes.iter().position(|&size| size > 0) {
        let lower = sizes[place] - 1;
        sizes[..=place].fill(lower);
    }
}

impl Geometry for Sorted {
    fn cells(&self) -> usize {
        self.rank(self.largest() + 1, self.start.len() - 1)
    }

    fn lines(&self) -> usize {
        self.rank(self.largest() + 1, self.start.len() - 2)
    }

    fn cell_of(&self, sizes: &[i64]) -> Option<usize> {
        let mut sorted: Sizes = sizes.into();
        sorted.sort_unstable();
        let below_start = sizes.iter().zip(&self.start).all(|(size, limit)| size <= limit);
        below_start.then(|| sorted.iter().enumerate().map(|(place, &size)| self.rank(size, place)).sum())
    }

    #[inline]
    fn each(&self, cells: Range<usize>, mut visit: impl FnMut(usize, &[i64]) -> Result<bool>) -> Result<bool> {
        let sizes = &mut self.sizes_of(cells.start)[..];
        for cell in cells {
            if !visit(cell, sizes)? {
                return Ok(false);
            }
            advance(sizes);
        }
        Ok(true)
    }

    /// Counts the arrangements: from the largest size down, each goes to one of the free piles that can hold it. The
    /// order of equal sizes does not count.
    #[inline]
    fn weight(&self, sizes: &[i64]) -> u128 {
        let mut weight = 1;
        let mut equal = 0;
        for (placed, at) in (0..sizes.len()).rev().enumerate() {
            equal = if sizes.get(at + 1) == Some(&sizes[at]) { equal + 1 } else { 1 };
            weight *= (self.holders[sizes[at].to_usize()] - placed) as u128;
            if equal > 1 {
                weight =
                    u64::try_from(weight).map_or_else(|_| weight / u128::from(equal), |weight| (weight / equal).into());
            }
        }
        weight
    }

    /// Whether some arrangement of these ascending sizes lies below the start.
    #[inline]
    fn has_members(&self, sizes: &[i64]) -> bool {
        sizes.iter().zip(&self.limits).all(|(size, limit)| size <= limit)
    }

    fn members(&self, sizes: &[i64], visit: &mut dyn FnMut(&[i64]) -> Result<bool>) -> Result<bool> {
        self.arrange(&mut Sizes::new(), &mut sizes.into(), visit)
    }

    fn pass<G: Gather>(
        &self,
        truths: &ConditionBits,
        gatherer: &(impl Fn() -> G + Sync),
        budget: &Budget,
    ) -> Result<Vec<G>> {
        let top = self.start.len() - 1;
        let longest = self.lines();
        let threads = budget.threads().min(longest / TILE / 4).max(1);
        wavefront(self.largest().to_usize() + 1, threads, gatherer, budget, |strip, gather| {
            let size = if G::DOWNWARD { self.largest() - strip.index as i64 } else { strip.index as i64 };
            let cells = self.rank(size, top)..self.rank(size + 1, top);
            let mut sizes = self.sizes_of(if G::DOWNWARD { cells.end - 1 } else { cells.start });
            // Going downward, a shorter strip begins where the longest has as many cells left.
            let lead = if G::DOWNWARD { longest - cells.len() } else { 0 };
            for from in (0..cells.len()).step_by(TILE) {
                let turns = from..cells.len().min(from + TILE);
                let own = turns.clone().map(|turn| if G::DOWNWARD { cells.end - 1 - turn } else { cells.start + turn });
                if !strip.advance(lead + turns.end, gather, |gather| self.fill(own, &mut sizes, truths, gather))? {
                    return Ok(false);
                }
                budget.advance(if G::SHOWS_PROGRESS { turns.len() as u64 } else { 0 })?;
            }
            Ok(true)
        })
    }
}
