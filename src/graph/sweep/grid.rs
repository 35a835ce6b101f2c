//! Every list of sizes below the start, numbered in mixed radix.
//!
//! A line with a given stride passes the cells i, i + stride, …, so its summary lives in a ring of
//! `stride` slots, and is cleared wherever a line enters the box.

use std::ops::Range;

use super::families::{Families, Step};
use super::gather::Gather;
use super::{Geometry, Truths};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::plan::{Condition, Method, StepRule, Tuning};

/// Cells and listed options between two looks at the budget.
const POLL: usize = 1 << 16;

pub struct Grid {
    start: Vec<i64>,
    /// The piles from the lowest digit to the highest. The largest is highest, which keeps the rings small.
    order: Vec<usize>,
    /// For each pile, the distance between cells that differ by one in it.
    units: Vec<usize>,
    cells: usize,
    lines: usize,
    /// A ring comes before those that feed on it.
    rings: Vec<Ring>,
    groups: Vec<Group>,
}

/// A step, as a distance between cells.
struct Jump {
    amounts: Step,
    /// Its amount in the lowest digit.
    lowest: i64,
    distance: usize,
}

struct Ring {
    stride: Jump,
    first_line: usize,
    feed: Feed,
    /// The conditions of its group.
    gates: [Condition; 2],
    /// Whether its cells are options. If not, it only feeds other rings.
    counts: bool,
}

/// What joins a line at each cell.
enum Feed {
    /// The cell this far below.
    Cell(Jump),
    /// What the ring with this index had one stride ago. Its own stride is longer, so it still has it.
    Ring(usize),
}

/// Steps that are listed, by their amount in the lowest digit.
struct Group {
    gates: [Condition; 2],
    jumps: Vec<Jump>,
}

impl Grid {
    pub fn new(start: &[i64], rule: &StepRule, tuning: Tuning, budget: &Budget) -> Result<Grid> {
        let mut order: Vec<usize> = (0..start.len()).rev().collect();
        // An empty pile goes highest, where it costs nothing.
        order.sort_by_key(|&pile| (start[pile] == 0, start[pile]));
        let (mut units, mut cells) = (vec![0; start.len()], 1);
        for &pile in &order {
            (units[pile], cells) = (cells, cells * (start[pile] as usize + 1));
        }
        let mut grid =
            Grid { start: start.to_vec(), order, units, cells, lines: 0, rings: Vec::new(), groups: Vec::new() };
        for group in &rule.groups {
            budget.reserve(group.steps.len())?;
            let (Families { cones, rays, steps }, gates) =
                (Families::of(&group.steps, start, tuning), [group.before, group.after]);
            let mut made = Vec::new();
            for &piles in &cones {
                let ring = grid.cone(piles, gates, &mut made);
                grid.rings[ring].counts = true;
            }
            for (first, stride) in rays {
                let ring = grid.ring(stride, Feed::Cell(grid.jump(first)), gates);
                grid.rings[ring].counts = true;
            }
            budget.reserve(steps.len() * size_of::<Jump>())?;
            let mut jumps: Vec<Jump> = steps.into_iter().map(|step| grid.jump(step)).collect();
            jumps.sort_by_key(|jump| jump.lowest);
            grid.groups.extend((!jumps.is_empty()).then_some(Group { gates, jumps }));
        }
        Ok(grid)
    }

    fn jump(&self, amounts: Step) -> Jump {
        Jump {
            distance: amounts.iter().zip(&self.units).map(|(&amount, unit)| amount as usize * unit).sum(),
            lowest: amounts[self.order[0]],
            amounts,
        }
    }

    fn ring(&mut self, stride: Step, feed: Feed, gates: [Condition; 2]) -> usize {
        if matches!(feed, Feed::Cell(_)) { Method::Rays } else { Method::Cones }.note();
        let (stride, first_line) = (self.jump(stride), self.lines);
        self.lines += stride.distance;
        self.rings.push(Ring { stride, first_line, feed, gates, counts: false });
        self.rings.len() - 1
    }

    /// A cone is a line along its lowest pile, fed by the cone of its other piles.
    fn cone(&mut self, piles: u64, gates: [Condition; 2], made: &mut Vec<(u64, usize)>) -> usize {
        if let Some(known) = made.iter().find(|known| known.0 == piles) {
            return known.1;
        }
        let lowest = *self.order.iter().find(|&&pile| piles >> pile & 1 == 1).expect("a cone has a pile");
        let unit: Step = (0..self.start.len()).map(|pile| i64::from(pile == lowest)).collect();
        let feed = match piles & !(1 << lowest) {
            0 => Feed::Cell(self.jump(unit.clone())),
            others => Feed::Ring(self.cone(others, gates, made)),
        };
        let ring = self.ring(unit, feed, gates);
        made.push((piles, ring));
        ring
    }

    /// Moves `sizes` to the next cell that differs in a digit from `lowest` up.
    #[inline]
    fn advance(&self, sizes: &mut [i64], lowest: usize) {
        for &pile in &self.order[lowest..] {
            if sizes[pile] < self.start[pile] {
                return sizes[pile] += 1;
            }
            sizes[pile] = 0;
        }
    }

    /// The least lowest digit at which `jump` fits, in the row of `sizes`.
    #[inline]
    fn fits_from(&self, jump: &Jump, sizes: &[i64]) -> i64 {
        if self.order[1..].iter().all(|&pile| jump.amounts[pile] <= sizes[pile]) { jump.lowest } else { i64::MAX }
    }
}

/// A ring's state in one row.
#[derive(Clone, Copy, Default)]
struct Cursor {
    slot: usize,
    /// The lowest digits from which the line is carried on, and from which it is fed.
    carries_from: i64,
    feeds_from: i64,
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
            .map(|pile| (sizes[pile] <= self.start[pile]).then(|| sizes[pile] as usize * self.units[pile]))
            .sum()
    }

    #[inline]
    fn each(&self, cells: Range<usize>, mut visit: impl FnMut(usize, &[i64]) -> Result<bool>) -> Result<bool> {
        let mut sizes: Vec<i64> =
            self.units.iter().zip(&self.start).map(|(unit, size)| (cells.start / unit) as i64 % (size + 1)).collect();
        for cell in cells {
            if !visit(cell, &sizes)? {
                return Ok(false);
            }
            self.advance(&mut sizes, 0);
        }
        Ok(true)
    }

    /// Going downward is going upward in the mirror image of the box, with the two conditions exchanged.
    fn sweep<G: Gather>(&self, truths: &Truths, gather: &mut G, budget: &Budget) -> Result<()> {
        let real = |turn: usize| if G::DOWNWARD { self.cells - 1 - turn } else { turn };
        let (own, theirs) = (usize::from(G::DOWNWARD), usize::from(!G::DOWNWARD));
        let (mut sizes, mut cursors) = (vec![0; self.start.len()], vec![Cursor::default(); self.rings.len()]);
        // For each group, the lowest digit and the distance of each jump that fits in this row.
        let mut fitting = vec![Vec::<(i64, usize)>::new(); self.groups.len()];
        let (mut turn, mut polled, mut work) = (0, 0, 0);
        while turn < self.cells {
            for (ring, cursor) in self.rings.iter().zip(&mut cursors) {
                cursor.carries_from = self.fits_from(&ring.stride, &sizes);
                cursor.feeds_from = if let Feed::Cell(first) = &ring.feed {
                    self.fits_from(first, &sizes)
                } else {
                    cursor.carries_from
                };
            }
            for (group, fitting) in self.groups.iter().zip(&mut fitting) {
                fitting.clear();
                fitting.extend(
                    group
                        .jumps
                        .iter()
                        .filter(|jump| self.fits_from(jump, &sizes) < i64::MAX)
                        .map(|jump| (jump.lowest, jump.distance)),
                );
            }
            let row_work = 1 + self.rings.len() + fitting.iter().map(Vec::len).sum::<usize>();
            for digit in 0..=self.start[self.order[0]] {
                let (cell, wanted) = (real(turn), gather.wants(real(turn)));
                for (at, ring) in self.rings.iter().enumerate() {
                    let cursor = cursors[at];
                    let line = ring.first_line + cursor.slot;
                    if digit < cursor.carries_from {
                        gather.clear(line);
                    }
                    match &ring.feed {
                        _ if digit < cursor.feeds_from => {}
                        Feed::Cell(first) if truths.holds(ring.gates[theirs], real(turn - first.distance)) => {
                            gather.add(line, real(turn - first.distance))
                        }
                        Feed::Cell(_) => {}
                        &Feed::Ring(source) => {
                            // That ring's cursor has already moved on.
                            let (slot, back, source) =
                                (cursors[source].slot, ring.stride.distance + 1, &self.rings[source]);
                            gather.merge(
                                line,
                                source.first_line
                                    + if slot >= back { slot - back } else { slot + source.stride.distance - back },
                            );
                        }
                    }
                    if wanted && ring.counts && truths.holds(ring.gates[own], cell) {
                        gather.include_line(line);
                    }
                    cursors[at].slot = if cursor.slot + 1 == ring.stride.distance { 0 } else { cursor.slot + 1 };
                }
                if wanted {
                    for (group, fitting) in
                        self.groups.iter().zip(&fitting).filter(|(group, _)| truths.holds(group.gates[own], cell))
                    {
                        let fits = if fitting.last().is_none_or(|last| last.0 <= digit) {
                            fitting.len()
                        } else {
                            fitting.partition_point(|jump| jump.0 <= digit)
                        };
                        let neighbours = fitting[..fits].iter().map(|jump| real(turn - jump.1));
                        match group.gates[theirs] {
                            None => gather.include_cells(neighbours),
                            gate => gather.include_cells(neighbours.filter(|&neighbour| truths.holds(gate, neighbour))),
                        }
                    }
                    gather.close(cell, || 1)?;
                }
                (turn, work) = (turn + 1, work + row_work);
                if work > POLL {
                    budget.advance(if G::SHOWS_PROGRESS { (turn - polled) as u64 } else { 0 })?;
                    (polled, work) = (turn, 0);
                }
            }
            self.advance(&mut sizes, 1);
        }
        Ok(())
    }
}
