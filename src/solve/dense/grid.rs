//! The geometry that has a cell for every list of sizes below the start, numbered in mixed radix.
//!
//! The cells that share the size of the highest pile form a *slab*. A step goes back by some slabs and by some offset
//! within a slab, and never forward in either. So the table can be filled in rectangular *tiles*, each after the tiles
//! with earlier slabs or earlier offsets.
//!
//! A *line* is the cells that differ by multiples of one stride. The lines of one stride share a *ring* buffer of
//! slots. A slot is cleared wherever a line enters the box, and a ring has enough slots that no two lines in use at the
//! same time share a slot.

use std::ops::Range;

use super::families::Families;
use super::gather::Gather;
use super::tile::Tiler;
use super::wavefront::wavefront;
use super::{ConditionBits, Geometry};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::base::tuning::{Method, Tuning};
use crate::plan::{Condition, Step, StepRule};

/// About how many cells a tile has. Its lines should stay in the cache. In tests tiles are small, so that small games
/// have several.
const TILE_CELLS: usize = if cfg!(test) { 6 } else { 1 << 13 };
const MAX_TILE_SLABS: usize = if cfg!(test) { 2 } else { 64 };
/// A tile has at least this many cells of each slab.
const NARROWEST: usize = if cfg!(test) { 1 } else { 32 };

pub struct Grid {
    pub(super) start: Vec<i64>,
    /// The piles from the lowest digit to the highest. The largest is highest, which keeps the rings small.
    pub(super) order: Vec<usize>,
    /// For each pile, the distance between cells that differ by one in it.
    units: Vec<usize>,
    pub(super) cells: usize,
    /// The number of slots in all the rings together.
    lines: usize,
    /// The cells in a slab. A table that is too narrow for tiles is one slab.
    pub(super) slab: usize,
    /// The number of slabs in a tile.
    height: usize,
    /// The number of cells that a tile has in each slab.
    width: usize,
    threads: usize,
    /// A ring comes before the rings that take their cells from it.
    pub(super) rings: Vec<Ring>,
    pub(super) groups: Vec<Group>,
}

/// A step, as a distance between cells.
pub(super) struct Jump {
    pub amounts: Step,
    /// The amount that it takes from the pile in the lowest digit.
    pub lowest: i64,
    pub distance: usize,
}

/// The slots for all the lines of one stride.
pub(super) struct Ring {
    pub stride: Jump,
    first_line: usize,
    /// The slots form `turns` blocks of `length` slots each. All the cells of one slab use the same block.
    turns: usize,
    length: usize,
    pub feed: Feed,
    /// The conditions of its group of steps: on the position before a move, and on the position after.
    pub conditions: [Condition; 2],
    /// Whether the cells on its lines are options. If not, the ring only feeds other rings.
    pub counts: bool,
}

/// What joins a line at each cell.
pub(super) enum Feed {
    /// The cell one stride below. It is put on the line as soon as it is closed.
    Previous,
    /// The cell this far below.
    Cell(Jump),
    /// All the cells that were on the line of the ring with this index, one stride ago.
    Ring(usize),
}

/// Single steps that share their two conditions, sorted by the amount in the lowest digit.
pub(super) struct Group {
    pub conditions: [Condition; 2],
    pub jumps: Vec<Jump>,
}

impl Grid {
    pub fn new(start: &[i64], rule: &StepRule, tuning: Tuning, budget: &Budget) -> Result<Grid> {
        let mut order: Vec<usize> = (0..start.len()).rev().collect();
        // An empty pile goes highest, where it costs nothing.
        order.sort_by_key(|&pile| (start[pile] == 0, start[pile]));
        let mut units = vec![0; start.len()];
        let mut cells = 1;
        for &pile in &order {
            units[pile] = cells;
            cells *= start[pile].to_usize() + 1;
        }
        let slab = units.iter().copied().filter(|&unit| 2 * NARROWEST <= unit && unit < cells).max().unwrap_or(cells);
        let threads = budget.threads().min(slab / (2 * NARROWEST)).min(cells / TILE_CELLS / 8).min(cells / slab).max(1);
        let height = (cells / slab / (8 * threads)).clamp(1, MAX_TILE_SLABS);
        let width = (TILE_CELLS / height).min(slab / (2 * threads)).max(NARROWEST);
        let mut grid = Grid {
            start: start.to_vec(),
            order,
            units,
            cells,
            lines: 0,
            slab,
            height,
            width,
            threads,
            rings: Vec::new(),
            groups: Vec::new(),
        };
        for group in &rule.groups {
            budget.reserve(group.steps.len())?;
            let Families { cones, rays, steps } = Families::of(&group.steps, start, tuning);
            let conditions = [group.before, group.after];
            let mut made = Vec::new();
            for &piles in &cones {
                let ring = grid.cone(piles, conditions, &mut made);
                grid.rings[ring].counts = true;
            }
            for (first, stride) in rays {
                let feed = if first == stride { Feed::Previous } else { Feed::Cell(grid.jump(first)) };
                let ring = grid.ring(stride, feed, conditions);
                grid.rings[ring].counts = true;
            }
            budget.reserve(steps.len() * size_of::<Jump>())?;
            let mut jumps: Vec<Jump> = steps.into_iter().map(|step| grid.jump(step)).collect();
            jumps.sort_by_key(|jump| jump.lowest);
            grid.groups.extend((!jumps.is_empty()).then_some(Group { conditions, jumps }));
        }
        Ok(grid)
    }

    /// The most steps that are tried one by one at a cell.
    pub fn listed_steps(&self) -> usize {
        self.groups.iter().map(|group| group.jumps.len()).sum()
    }

    fn jump(&self, amounts: Step) -> Jump {
        Jump {
            distance: amounts.iter().zip(&self.units).map(|(&amount, unit)| amount.to_usize() * unit).sum(),
            lowest: amounts[self.order[0]],
            amounts,
        }
    }

    /// Adds a ring, and gives its index.
    fn ring(&mut self, stride: Step, feed: Feed, conditions: [Condition; 2]) -> usize {
        if matches!(feed, Feed::Ring(_)) { Method::Cones } else { Method::Rays }.note();
        let stride = self.jump(stride);
        let under_way = (self.threads * self.height).min(self.cells / self.slab);
        let (turns, length) = match (stride.distance / self.slab, stride.distance % self.slab) {
            (0, sideways) => (under_way, sideways),
            (slabs, sideways) => (slabs, self.slab + sideways * under_way.div_ceil(slabs)),
        };
        self.rings.push(Ring { stride, first_line: self.lines, turns, length, feed, conditions, counts: false });
        self.lines += turns * length;
        self.rings.len() - 1
    }

    /// The index of the ring for the cone on `piles`, which is added unless it is in `made`. A cone is a line along its
    /// lowest pile, fed by the cone of its other piles.
    fn cone(&mut self, piles: u64, conditions: [Condition; 2], made: &mut Vec<(u64, usize)>) -> usize {
        if let Some(known) = made.iter().find(|known| known.0 == piles) {
            return known.1;
        }
        let lowest = *self.order.iter().find(|&&pile| piles >> pile & 1 == 1).expect("a cone has a pile");
        let unit: Step = (0..self.start.len()).map(|pile| i64::from(pile == lowest)).collect();
        let feed = match piles & !(1 << lowest) {
            0 => Feed::Previous,
            others => Feed::Ring(self.cone(others, conditions, made)),
        };
        let ring = self.ring(unit, feed, conditions);
        made.push((piles, ring));
        ring
    }

    /// The slots that a ring has for the cells of one slab, and the slot of the cell at `offset` in that slab.
    pub(super) fn slots(&self, ring: &Ring, slab: usize, offset: usize) -> (Range<usize>, usize) {
        let first = ring.first_line + slab % ring.turns * ring.length;
        let is_within_slab = ring.stride.distance < self.slab;
        let drift = if is_within_slab { 0 } else { slab / ring.turns * (ring.stride.distance % self.slab) };
        (first..first + ring.length, first + (offset + ring.length - drift % ring.length) % ring.length)
    }

    pub(super) fn sizes_of(&self, cell: usize, sizes: &mut Vec<i64>) {
        sizes.clear();
        sizes.extend(self.units.iter().zip(&self.start).map(|(unit, size)| (cell / unit) as i64 % (size + 1)));
    }

    /// Adds one to the digit `lowest` of `sizes`, with carries. The digits below it are left as they are.
    #[inline]
    pub(super) fn advance(&self, sizes: &mut [i64], lowest: usize) {
        for &pile in &self.order[lowest..] {
            if sizes[pile] < self.start[pile] {
                return sizes[pile] += 1;
            }
            sizes[pile] = 0;
        }
    }
}

impl Geometry for Grid {
    fn cells(&self) -> usize {
        self.cells
    }

    fn lines(&self) -> usize {
        self.lines
    }

    fn cell_of(&self, sizes: &[i64]) -> Option<usize> {
        (0..sizes.len())
            .map(|pile| (sizes[pile] <= self.start[pile]).then(|| sizes[pile].to_usize() * self.units[pile]))
            .sum()
    }

    #[inline]
    fn each(&self, cells: Range<usize>, mut visit: impl FnMut(usize, &[i64]) -> Result<bool>) -> Result<bool> {
        let mut sizes = Vec::new();
        self.sizes_of(cells.start, &mut sizes);
        for cell in cells {
            if !visit(cell, &sizes)? {
                return Ok(false);
            }
            self.advance(&mut sizes, 0);
        }
        Ok(true)
    }

    fn pass<G: Gather>(
        &self,
        truths: &ConditionBits,
        gatherer: &(impl Fn() -> G + Sync),
        budget: &Budget,
    ) -> Result<Vec<G>> {
        let slabs = self.cells / self.slab;
        wavefront(slabs.div_ceil(self.height), self.threads, gatherer, budget, |strip, gather| {
            let mut tiler = Tiler::new(self, truths, budget);
            let slabs = strip.index * self.height..slabs.min((strip.index + 1) * self.height);
            for from in (0..self.slab).step_by(self.width) {
                let end = self.slab.min(from + self.width);
                if !strip.advance(end, gather, |gather| tiler.fill(slabs.clone(), from..end, gather))? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }
}
