//! Fills one tile of a [`Grid`], row by row. A *row* is some cells that differ only in the lowest digit.
//!
//! A downward pass is an upward pass in the mirror image of the box, with the two conditions exchanged. So the code
//! counts *turns*: turn t visits cell t going upward, and the t-th cell from the end going downward.

use std::ops::Range;

use super::ConditionBits;
use super::gather::Gather;
use super::grid::{Feed, Grid, Jump};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::plan::Condition;

/// How many cells and single steps are handled between two checks of the budget.
const POLL: usize = 1 << 16;

/// One thread's state while it fills the tiles of a strip.
pub struct Tiler<'a> {
    grid: &'a Grid,
    truths: &'a ConditionBits,
    budget: &'a Budget,
    sizes: Vec<i64>,
    /// One for each ring.
    cursors: Vec<Cursor>,
    /// The lines whose cells are neighbours of the present one.
    included: Vec<usize>,
    /// The index of each ring that is fed by another, with the index of that source. A ring comes before its source.
    cones: Vec<(usize, usize)>,
    /// For each group, the lowest digit and the distance of each jump that fits in this row.
    fitting: Vec<Vec<(usize, usize)>>,
}

/// Where one ring stands at the present cell.
struct Cursor {
    line: usize,
    slots: Range<usize>,
    /// In this row, the least digit at which the line comes from an earlier cell. Before that, the line is cleared.
    carries_from: usize,
    /// In this row, the least digit at which a [`Feed::Cell`] joins the line.
    feeds_from: usize,
    /// How far below the present cell that joining cell is.
    distance: usize,
    conditions: [Condition; 2],
    counts: bool,
    takes_each_cell: bool,
}

impl<'a> Tiler<'a> {
    pub fn new(grid: &'a Grid, truths: &'a ConditionBits, budget: &'a Budget) -> Self {
        let cursors = grid.rings.iter().map(|ring| Cursor {
            line: 0,
            slots: 0..0,
            carries_from: 0,
            feeds_from: 0,
            distance: if let Feed::Cell(first) = &ring.feed { first.distance } else { 0 },
            conditions: ring.conditions,
            counts: ring.counts,
            takes_each_cell: matches!(ring.feed, Feed::Previous),
        });
        let source =
            |ring: usize| if let Feed::Ring(source) = grid.rings[ring].feed { Some((ring, source)) } else { None };
        Tiler {
            grid,
            truths,
            budget,
            sizes: Vec::new(),
            cursors: cursors.collect(),
            included: Vec::new(),
            cones: (0..grid.rings.len()).rev().filter_map(source).collect(),
            fitting: vec![Vec::new(); grid.groups.len()],
        }
    }

    /// Fills the cells at `offsets` in each of `slabs`.
    pub fn fill<G: Gather>(&mut self, slabs: Range<usize>, offsets: Range<usize>, gather: &mut G) -> Result<()> {
        let grid = self.grid;
        let lowest = grid.order[0];
        let row_length = grid.start[lowest].to_usize() + 1;
        let mut work = 0;
        for slab in slabs.clone() {
            for (ring, cursor) in grid.rings.iter().zip(&mut self.cursors) {
                (cursor.slots, cursor.line) = grid.slots(ring, slab, offsets.start);
            }
            let mut turn = slab * grid.slab + offsets.start;
            let end = slab * grid.slab + offsets.end;
            grid.sizes_of(turn, &mut self.sizes);
            let mut first_digit = self.sizes[lowest].to_usize();
            while turn < end {
                let work_per_cell = self.start_row();
                let last = row_length.min(first_digit + end - turn);
                // A long row of costly cells is cut into pieces, so that the budget is checked often enough.
                let piece = 1 + POLL / work_per_cell;
                for from in (first_digit..last).step_by(piece) {
                    let digits = from..last.min(from + piece);
                    fill_row(self, turn, digits.clone(), gather)?;
                    turn += digits.len();
                    work += work_per_cell * digits.len();
                    if work > POLL {
                        work = 0;
                        self.budget.check()?;
                    }
                }
                first_digit = 0;
                grid.advance(&mut self.sizes, 1);
            }
        }
        self.budget.advance(if G::SHOWS_PROGRESS { (slabs.len() * offsets.len()) as u64 } else { 0 })
    }

    /// Finds which steps fit in the present row, and returns about how much work each cell of the row takes.
    fn start_row(&mut self) -> usize {
        let grid = self.grid;
        let fits_from = |jump: &Jump| {
            let fits = grid.order[1..].iter().all(|&pile| jump.amounts[pile] <= self.sizes[pile]);
            fits.then_some(jump.lowest.to_usize())
        };
        for (ring, cursor) in grid.rings.iter().zip(&mut self.cursors) {
            cursor.carries_from = fits_from(&ring.stride).unwrap_or(usize::MAX);
            cursor.feeds_from =
                if let Feed::Cell(first) = &ring.feed { fits_from(first) } else { None }.unwrap_or(usize::MAX);
        }
        for (group, fitting) in grid.groups.iter().zip(&mut self.fitting) {
            fitting.clear();
            fitting.extend(group.jumps.iter().filter_map(|jump| Some((fits_from(jump)?, jump.distance))));
        }
        1 + grid.rings.len() + self.fitting.iter().map(Vec::len).sum::<usize>()
    }

    /// Whether the rule is only unconditional rays whose first step is their stride, as in Nim and Wythoff's game.
    fn is_plain(&self) -> bool {
        let is_plain = |cursor: &Cursor| cursor.counts && cursor.takes_each_cell && cursor.conditions == [None; 2];
        self.grid.groups.is_empty() && self.cursors.iter().all(is_plain)
    }

    /// Does the work of [`Tiler::visit`] on a run of cells, in a [plain](Tiler::is_plain) table with `RINGS` rings. The
    /// indices of their lines stay in registers.
    #[inline(always)]
    fn visit_plainly<G: Gather, const RINGS: usize>(
        &mut self,
        first: usize,
        digits: Range<usize>,
        gather: &mut G,
    ) -> Result<()> {
        let cursors: &[Cursor; RINGS] = self.cursors.first_chunk().expect("it has so many rings");
        let mut lines = cursors.each_ref().map(|cursor| cursor.line);
        for (digit, turn) in digits.zip(first..) {
            let cell = if G::DOWNWARD { self.grid.cells - 1 - turn } else { turn };
            for ring in (0..RINGS).filter(|&ring| digit < cursors[ring].carries_from) {
                gather.clear(lines[ring]);
            }
            if gather.wants(cell) {
                gather.close(cell, &lines, || 1)?;
                for line in lines {
                    gather.add_last(line);
                }
            }
            for (line, cursor) in lines.iter_mut().zip(cursors) {
                *line = cursor.after(*line);
            }
        }
        self.cursors.iter_mut().zip(lines).for_each(|(cursor, line)| cursor.line = line);
        Ok(())
    }

    /// Closes one cell, and updates the lines through it. No other line is touched.
    #[inline(always)]
    fn visit<G: Gather>(&mut self, turn: usize, digit: usize, gather: &mut G) -> Result<()> {
        let Tiler { grid, truths, .. } = *self;
        self.included.clear();
        let cell_at = |turn: usize| if G::DOWNWARD { grid.cells - 1 - turn } else { turn };
        // Which of a group's two conditions is on the cell being closed, and which on its neighbours.
        let (own, theirs) = if G::DOWNWARD { (1, 0) } else { (0, 1) };
        let cell = cell_at(turn);
        let is_wanted = gather.wants(cell);
        for cursor in &self.cursors {
            if digit < cursor.carries_from {
                gather.clear(cursor.line);
            }
            if digit >= cursor.feeds_from && truths.holds(cursor.conditions[theirs], cell_at(turn - cursor.distance)) {
                gather.add(cursor.line, cell_at(turn - cursor.distance));
            }
            if is_wanted && cursor.counts && truths.holds(cursor.conditions[own], cell) {
                self.included.push(cursor.line);
            }
        }
        if is_wanted {
            for (group, fitting) in
                grid.groups.iter().zip(&self.fitting).filter(|it| truths.holds(it.0.conditions[own], cell))
            {
                let all_fit = fitting.last().is_none_or(|last| last.0 <= digit);
                let fit = if all_fit { fitting.len() } else { fitting.partition_point(|jump| jump.0 <= digit) };
                let neighbours = fitting[..fit].iter().map(|jump| cell_at(turn - jump.1));
                match group.conditions[theirs] {
                    None => gather.include_cells(neighbours),
                    condition => {
                        gather.include_cells(neighbours.filter(|&neighbour| truths.holds(condition, neighbour)))
                    }
                }
            }
            gather.close(cell, &self.included, || 1)?;
        }
        for &(ring, source) in &self.cones {
            gather.merge(self.cursors[ring].line, self.cursors[source].line);
        }
        for cursor in &mut self.cursors {
            if is_wanted && cursor.takes_each_cell && truths.holds(cursor.conditions[theirs], cell) {
                gather.add_last(cursor.line);
            }
            cursor.line = cursor.after(cursor.line);
        }
        Ok(())
    }
}

impl Cursor {
    /// The slot that follows `line` in the ring.
    #[inline(always)]
    fn after(&self, line: usize) -> usize {
        if line + 1 == self.slots.end { self.slots.start } else { line + 1 }
    }
}

/// Visits the cells with these lowest digits, from the turn `first` on.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn fill_row<G: Gather>(tiler: &mut Tiler, first: usize, digits: Range<usize>, gather: &mut G) -> Result<()> {
    match tiler.cursors.len() {
        2 if tiler.is_plain() => return tiler.visit_plainly::<G, 2>(first, digits, gather),
        3 if tiler.is_plain() => return tiler.visit_plainly::<G, 3>(first, digits, gather),
        _ => {}
    }
    for (digit, turn) in digits.zip(first..) {
        tiler.visit(turn, digit, gather)?;
    }
    Ok(())
}
