//! What a sweep works out at each cell from the lines that pass through it.

use super::lines::Lines;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::graph::Values;
use crate::graph::values::{Kinds, value_limit};

/// The geometry fills and clears the lines, names a cell's neighbours, and then closes the cell.
pub trait Gather {
    /// Whether the sweep goes from the start to the end of the game, so that the neighbours of a cell
    /// are those that have it as an option. Otherwise they are its options.
    const DOWNWARD: bool;
    /// Of the sweeps over one table, one counts as visiting its positions.
    const SHOWS_PROGRESS: bool = false;

    /// Whether the cell is to be closed.
    fn wants(&self, cell: usize) -> bool;

    fn clear(&mut self, line: usize);

    /// Puts a cell that has had its turn on a line.
    fn add(&mut self, line: usize, cell: usize);

    /// Puts all that is on `other` on `line` too. The two have no cell in common.
    fn merge(&mut self, line: usize, other: usize);

    /// All cells on this line are neighbours of the one about to be closed.
    fn include_line(&mut self, line: usize);

    /// So are these.
    fn include_cells(&mut self, cells: impl Iterator<Item = usize>);

    fn close(&mut self, cell: usize, weight: impl FnOnce() -> u128) -> Result<()>;
}

/// One bit for each cell.
#[derive(Clone)]
pub struct Bits(Vec<u64>);

impl Bits {
    pub fn new(cells: usize, value: bool, budget: &Budget) -> Result<Bits> {
        budget.filled(if value { !0 } else { 0 }, 2 * cells.div_ceil(128)).map(Bits)
    }

    #[inline]
    pub fn get(&self, cell: usize) -> bool {
        self.0[cell / 64] >> (cell % 64) & 1 == 1
    }

    /// Sets the bits of the `batch`-th 128 cells.
    pub fn set_batch(&mut self, batch: usize, bits: u128) {
        self.0[2 * batch..][..2].copy_from_slice(&[bits as u64, (bits >> 64) as u64]);
    }
}

/// Finds the cells that can be reached from the start.
pub struct Reach {
    pub reached: Bits,
    lines: Vec<bool>,
    start: usize,
    found: bool,
}

impl Reach {
    pub fn new(cells: usize, lines: usize, start: usize, budget: &Budget) -> Result<Reach> {
        Ok(Reach {
            reached: Bits::new(cells, false, budget)?,
            lines: budget.filled(false, lines)?,
            start,
            found: false,
        })
    }
}

impl Gather for Reach {
    const DOWNWARD: bool = true;

    fn wants(&self, _: usize) -> bool {
        true
    }

    #[inline]
    fn clear(&mut self, line: usize) {
        self.lines[line] = false;
    }

    #[inline]
    fn add(&mut self, line: usize, cell: usize) {
        self.lines[line] |= self.reached.get(cell);
    }

    #[inline]
    fn merge(&mut self, line: usize, other: usize) {
        self.lines[line] |= self.lines[other];
    }

    #[inline]
    fn include_line(&mut self, line: usize) {
        self.found |= self.lines[line];
    }

    #[inline]
    fn include_cells(&mut self, mut cells: impl Iterator<Item = usize>) {
        self.found = self.found || cells.any(|cell| self.reached.get(cell));
    }

    #[inline]
    fn close(&mut self, cell: usize, _: impl FnOnce() -> u128) -> Result<()> {
        self.reached.0[cell / 64] |= u64::from(std::mem::take(&mut self.found) || cell == self.start) << (cell % 64);
        Ok(())
    }
}

/// A value for each cell, in two bytes until one needs four.
pub struct Numbers {
    low: Vec<u16>,
    high: Vec<u16>,
}

impl Numbers {
    #[inline]
    pub fn get(&self, cell: usize) -> u32 {
        u32::from(self.low[cell]) | self.high.get(cell).map_or(0, |&high| u32::from(high) << 16)
    }

    #[inline]
    fn set(&mut self, cell: usize, value: u32, budget: &Budget) -> Result<()> {
        self.low[cell] = value as u16;
        if value >> 16 != 0 {
            if self.high.is_empty() {
                self.high = budget.filled(0, self.low.len())?;
            }
            self.high[cell] = (value >> 16) as u16;
        }
        Ok(())
    }
}

/// Finds the normal values and the marks; or the misère values and the number of moves.
pub struct Mex<'a, const MISERE: bool> {
    pub values: Numbers,
    pub marks: Vec<u8>,
    pub moves: u128,
    scope: &'a Bits,
    budget: &'a Budget,
    /// The last line holds the options that are on no other.
    lines: Lines,
    included: Vec<usize>,
    /// Over the options so far: in misère play their number, and otherwise their kinds.
    tally: u64,
    tallies: Vec<u64>,
}

impl<'a, const MISERE: bool> Mex<'a, MISERE> {
    pub fn new(scope: &'a Bits, cells: usize, lines: usize, budget: &'a Budget) -> Result<Self> {
        Ok(Mex {
            values: Numbers { low: budget.filled(0, cells)?, high: Vec::new() },
            marks: budget.filled(0, if MISERE { 0 } else { cells })?,
            moves: 0,
            scope,
            budget,
            lines: Lines::new(lines + 1, budget)?,
            included: Vec::new(),
            tally: 0,
            tallies: budget.filled(0, lines)?,
        })
    }

    #[inline]
    fn combined(a: u64, b: u64) -> u64 {
        if MISERE { a + b } else { a | b }
    }

    /// A cell's value, and what it adds to a tally.
    #[inline]
    fn option(values: &Numbers, marks: &[u8], cell: usize) -> (u32, u64) {
        let value = values.get(cell);
        (value, if MISERE { 1 } else { Values { grundy: value, misere_grundy: 0, marks: marks[cell] }.kinds().into() })
    }
}

impl<const MISERE: bool> Gather for Mex<'_, MISERE> {
    const DOWNWARD: bool = false;
    const SHOWS_PROGRESS: bool = !MISERE;

    #[inline]
    fn wants(&self, cell: usize) -> bool {
        self.scope.get(cell)
    }

    #[inline]
    fn clear(&mut self, line: usize) {
        self.lines.clear(line);
        self.tallies[line] = 0;
    }

    /// A cell out of scope is an option of no cell in scope, so it may be left off.
    #[inline]
    fn add(&mut self, line: usize, cell: usize) {
        if self.scope.get(cell) {
            let (value, tally) = Self::option(&self.values, &self.marks, cell);
            self.lines.insert(line, value);
            self.tallies[line] = Self::combined(self.tallies[line], tally);
        }
    }

    #[inline]
    fn merge(&mut self, line: usize, other: usize) {
        self.lines.merge(line, other);
        self.tallies[line] = Self::combined(self.tallies[line], self.tallies[other]);
    }

    #[inline]
    fn include_line(&mut self, line: usize) {
        self.included.push(line);
        self.tally = Self::combined(self.tally, self.tallies[line]);
    }

    #[inline]
    fn include_cells(&mut self, cells: impl Iterator<Item = usize>) {
        let (loose, mut tally) = (self.tallies.len(), self.tally);
        if !self.included.contains(&loose) {
            self.lines.clear(loose);
            self.included.push(loose);
        }
        let options = cells.map(|cell| Self::option(&self.values, &self.marks, cell));
        self.lines
            .extend(loose, options.inspect(|option| tally = Self::combined(tally, option.1)).map(|option| option.0));
        self.tally = tally;
    }

    #[inline]
    fn close(&mut self, cell: usize, weight: impl FnOnce() -> u128) -> Result<()> {
        let mex = u32::try_from(self.lines.mex(&self.included)).map_err(|_| value_limit(32))?;
        let tally = std::mem::take(&mut self.tally);
        self.included.clear();
        let value = if MISERE {
            self.moves += if tally == 0 { 0 } else { u128::from(tally) * weight() };
            Values::misere_value(mex, tally == 0)
        } else {
            self.marks[cell] = Values::judge(mex, 0, tally as Kinds).marks;
            mex
        };
        self.lines.make_room(value, self.budget)?;
        self.values.set(cell, value, self.budget)
    }
}
