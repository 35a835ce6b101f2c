//! What a pass works out at each cell from the lines through that cell: whether the cell is reachable, or its mex. Each
//! thread has a gatherer of its own.

#![expect(clippy::cast_possible_truncation, reason = "the casts take fields out of packed words")]

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU16};

use super::lines::{Lines, Sets, ValueSet};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::solve::values::{Kinds, value_limit};
use crate::solve::{Property, Values};

/// The marks of a cell that is in scope, until it is solved. A cell that is not in scope has none.
pub const IN_SCOPE: u8 = 1 << 7;

/// The work of one pass. The geometry decides the order: it fills and clears the lines, names a cell's neighbours, and
/// then *closes* the cell, which works out the cell's result.
pub trait Gather: Send {
    /// Whether the pass goes from the start to the end of the game. A cell's neighbours are then the cells that have it
    /// as an option. In an upward pass they are its options.
    const DOWNWARD: bool;
    /// Whether this pass reports progress. Only one kind of pass does, so that no position is counted twice.
    const SHOWS_PROGRESS: bool = false;

    /// Whether the rest of the pass is of no use.
    fn has_stopped(&self) -> bool {
        false
    }

    /// Picks up the storage that other threads have added since the last call.
    fn catch_up(&mut self) {}

    /// Whether this pass needs to close the cell.
    fn wants(&self, cell: usize) -> bool;

    /// Empties a line.
    fn clear(&mut self, line: usize);

    /// Puts on a line a cell that the pass has already been through.
    fn add(&mut self, line: usize, cell: usize);

    /// Puts on a line the cell that was closed last.
    fn add_last(&mut self, line: usize);

    /// Puts every cell of the line `other` on `line` too. The two lines must have no cell in common.
    fn merge(&mut self, line: usize, other: usize);

    /// Adds single cells to the neighbours of the cell that is about to be closed.
    fn include_cells(&mut self, cells: impl Iterator<Item = usize>);

    /// Works out the result of `cell`, whose neighbours are the included cells and all the cells on `lines`. `weight`
    /// gives the number of positions that the cell stands for.
    fn close(&mut self, cell: usize, lines: &[usize], weight: impl FnOnce() -> u128) -> Result<()>;
}

/// Marks every cell that can be reached from a cell that is already marked.
pub struct Reachability<'a> {
    marks: &'a [AtomicU8],
    lines: &'a [AtomicBool],
    /// Whether some neighbour of the cell about to be closed is marked.
    found: bool,
    /// Whether the cell that was closed last is marked.
    last: bool,
}

impl<'a> Reachability<'a> {
    pub fn new(marks: &'a [AtomicU8], lines: &'a [AtomicBool]) -> Self {
        Reachability { marks, lines, found: false, last: false }
    }

    #[inline(always)]
    fn reach(&self, line: usize, is_reached: bool) {
        self.lines[line].store(self.lines[line].load(Relaxed) | is_reached, Relaxed);
    }
}

impl Gather for Reachability<'_> {
    const DOWNWARD: bool = true;

    fn wants(&self, _: usize) -> bool {
        true
    }

    #[inline(always)]
    fn clear(&mut self, line: usize) {
        self.lines[line].store(false, Relaxed);
    }

    #[inline(always)]
    fn add(&mut self, line: usize, cell: usize) {
        self.reach(line, self.marks[cell].load(Relaxed) != 0);
    }

    #[inline(always)]
    fn add_last(&mut self, line: usize) {
        self.reach(line, self.last);
    }

    #[inline(always)]
    fn merge(&mut self, line: usize, other: usize) {
        self.reach(line, self.lines[other].load(Relaxed));
    }

    #[inline(always)]
    fn include_cells(&mut self, mut cells: impl Iterator<Item = usize>) {
        self.found = self.found || cells.any(|cell| self.marks[cell].load(Relaxed) != 0);
    }

    #[inline(always)]
    fn close(&mut self, cell: usize, lines: &[usize], _: impl FnOnce() -> u128) -> Result<()> {
        self.found |= lines.iter().any(|&line| self.lines[line].load(Relaxed));
        self.last = std::mem::take(&mut self.found) | (self.marks[cell].load(Relaxed) != 0);
        self.marks[cell].store(if self.last { IN_SCOPE } else { 0 }, Relaxed);
        Ok(())
    }
}

/// A Grundy value for each cell. The high 16 bits get a table of their own only when some value needs them.
pub struct Numbers {
    low: Vec<AtomicU16>,
    high: OnceLock<Result<Vec<AtomicU16>>>,
}

/// A view of the low and the high halves of [`Numbers`]. The high halves are empty until some value needs them.
#[derive(Clone, Copy)]
pub struct Halves<'a>(&'a [AtomicU16], &'a [AtomicU16]);

impl Numbers {
    pub fn new(cells: usize, budget: &Budget) -> Result<Numbers> {
        Ok(Numbers { low: budget.zeroed(cells)?, high: OnceLock::new() })
    }

    #[inline]
    pub fn halves(&self) -> Halves<'_> {
        Halves(&self.low, self.high.get().and_then(|high| high.as_deref().ok()).unwrap_or_default())
    }

    #[cold]
    fn set_high(&self, cell: usize, value: u32, budget: &Budget) -> Result<()> {
        let high = self.high.get_or_init(|| budget.zeroed(self.low.len())).as_ref().map_err(Clone::clone)?;
        high[cell].store((value >> 16) as u16, Relaxed);
        Ok(())
    }
}

impl Halves<'_> {
    #[inline(always)]
    pub fn get(self, cell: usize) -> u32 {
        u32::from(self.0[cell].load(Relaxed)) | self.1.get(cell).map_or(0, |high| u32::from(high.load(Relaxed)) << 16)
    }
}

/// The tally of two disjoint sets of options together. A *tally* has the options' [`Kinds`] in its low eight bits, and
/// their number in the bits above.
#[inline(always)]
fn together(tally: u64, other: u64) -> u64 {
    (tally + (other & !0xFF)) | (other & 0xFF)
}

/// Finds the misère values if `MISERE` is true. Otherwise it finds the normal values, the marks and the number of
/// moves.
pub struct Mex<'a, const MISERE: bool> {
    pub moves: u128,
    /// Whether to stop at the first position that is not flat.
    only_if_flat: bool,
    stopped: bool,
    numbers: &'a Numbers,
    values: Halves<'a>,
    marks: &'a [AtomicU8],
    budget: &'a Budget,
    lines: Lines<'a>,
    options: ValueSet,
    tally: u64,
    /// The value and the tally of the cell that was closed last.
    last: (u32, u64),
}

impl<'a, const MISERE: bool> Mex<'a, MISERE> {
    pub fn new(
        numbers: &'a Numbers,
        marks: &'a [AtomicU8],
        sets: &'a Sets,
        only_if_flat: bool,
        budget: &'a Budget,
    ) -> Self {
        Mex {
            moves: 0,
            only_if_flat,
            stopped: false,
            numbers,
            values: numbers.halves(),
            marks,
            budget,
            lines: Lines::new(sets),
            options: ValueSet::default(),
            tally: 0,
            last: (0, 0),
        }
    }

    /// The tally of one option.
    #[inline(always)]
    fn tally(value: u32, marks: u8) -> u64 {
        1 << 8 | if MISERE { 0 } else { Values { grundy: value, misere_grundy: 0, marks }.kinds().into() }
    }

    #[inline(always)]
    fn count_on(&self, line: usize, tally: u64) {
        let own = self.lines.tally(line);
        own.store(together(own.load(Relaxed), tally), Relaxed);
    }
}

impl<const MISERE: bool> Gather for Mex<'_, MISERE> {
    const DOWNWARD: bool = false;
    const SHOWS_PROGRESS: bool = !MISERE;

    fn has_stopped(&self) -> bool {
        self.stopped
    }

    fn catch_up(&mut self) {
        self.lines.catch_up();
        self.values = self.numbers.halves();
    }

    #[inline(always)]
    fn wants(&self, cell: usize) -> bool {
        self.marks[cell].load(Relaxed) != 0
    }

    #[inline(always)]
    fn clear(&mut self, line: usize) {
        self.lines.clear(line);
    }

    /// A cell out of scope is an option of no cell in scope, so it may be left off.
    #[inline(always)]
    fn add(&mut self, line: usize, cell: usize) {
        let marks = self.marks[cell].load(Relaxed);
        if marks != 0 {
            let value = self.values.get(cell);
            self.lines.insert(line, value);
            self.count_on(line, Self::tally(value, marks));
        }
    }

    #[inline(always)]
    fn add_last(&mut self, line: usize) {
        self.lines.insert(line, self.last.0);
        self.count_on(line, self.last.1);
    }

    #[inline(always)]
    fn merge(&mut self, line: usize, other: usize) {
        self.lines.merge(line, other);
        self.count_on(line, self.lines.tally(other).load(Relaxed));
    }

    #[inline(always)]
    fn include_cells(&mut self, cells: impl Iterator<Item = usize>) {
        let Mex { values, marks, mut tally, .. } = *self;
        let mut low = 0;
        for cell in cells {
            let value = values.get(cell);
            tally = together(tally, Self::tally(value, marks[cell].load(Relaxed)));
            if value < 64 { low |= 1 << value } else { self.options.insert(value) }
        }
        self.options.low |= low;
        self.tally = tally;
    }

    #[inline(always)]
    fn close(&mut self, cell: usize, lines: &[usize], weight: impl FnOnce() -> u128) -> Result<()> {
        let mex = u32::try_from(self.lines.mex(lines, &self.options)).map_err(|_| value_limit(32))?;
        let tally = lines
            .iter()
            .fold(std::mem::take(&mut self.tally), |all, &line| together(all, self.lines.tally(line).load(Relaxed)));
        self.options.clear();
        let value = if MISERE { Values::misere_value(mex, tally == 0) } else { mex };
        let values = Values::judge(mex, 0, tally as Kinds);
        self.last = (value, Self::tally(value, values.marks));
        if !MISERE {
            self.marks[cell].store(values.marks, Relaxed);
            self.moves += if tally == 0 { 0 } else { u128::from(tally >> 8) * weight() };
            self.stopped |= self.only_if_flat && values.breaks(Property::Flat);
        }
        self.lines.make_room(value, self.budget)?;
        self.values.0[cell].store(value as u16, Relaxed);
        if value >> 16 != 0 {
            self.numbers.set_high(cell, value, self.budget)?;
            self.values = self.numbers.halves();
        }
        Ok(())
    }
}
