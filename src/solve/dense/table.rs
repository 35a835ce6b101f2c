//! The values that a pass has found.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering};

use super::gather::Numbers;
use super::{CHUNK, Geometry};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::plan::Coding;
use crate::solve::{Census, Solved, Values, Visit};

pub struct DenseTable<G> {
    pub geometry: G,
    /// How the numbers of a cell become a position, or `None` if they simply are the sizes of its piles.
    pub coding: Option<Coding>,
    pub normal: Numbers,
    /// The misère values, or `None` in a flat game, where they follow from the normal values and the marks.
    pub misere: Option<Numbers>,
    /// The marks of each cell's [`Values`], or zero for a cell that is not in scope.
    pub marks: Vec<AtomicU8>,
}

impl<G: Geometry> DenseTable<G> {
    #[inline]
    fn values(&self, cell: usize) -> Option<Values> {
        let marks = Some(self.marks[cell].load(Ordering::Relaxed)).filter(|&marks| marks != 0)?;
        let values = Values { grundy: self.normal.halves().get(cell), misere_grundy: 0, marks };
        let misere_grundy =
            self.misere.as_ref().map_or(values.misere_value_if_flat(), |misere| misere.halves().get(cell));
        Some(Values { misere_grundy, ..values })
    }

    #[inline]
    fn each_in_scope(&self, cells: Range<usize>, budget: &Budget, mut visit: impl FnMut(Values, &[i64])) -> Result<()> {
        let finished = self.geometry.each(cells, |cell, sizes| {
            if let Some(values) = self.values(cell) {
                visit(values, sizes);
            }
            if cell.is_multiple_of(CHUNK) { budget.check().map(|()| true) } else { Ok(true) }
        });
        finished.map(drop)
    }

    /// The census of the table. The count of moves is left at 0, for the caller to fill in.
    pub fn census(&self, budget: &Budget) -> Result<Census<u128>> {
        let stones = |sizes: &[i64]| match &self.coding {
            None => sizes.iter().map(|&size| size as u128).sum(),
            Some(coding) => coding.position_of(sizes).stone_count(),
        };
        let parts = budget.team().in_chunks(self.marks.len(), CHUNK, Census::default, |census, cells| {
            self.each_in_scope(cells, budget, |values, sizes| {
                census.count(values, 0, self.geometry.weight(sizes));
                census.consider(values, || stones(sizes), || self.first_member(sizes));
            })
        });
        parts.map(Census::merged)
    }

    /// The least position that a cell stands for.
    fn first_member(&self, sizes: &[i64]) -> Position {
        let mut first = Vec::new();
        let found = self.geometry.members(sizes, &mut |member| {
            first.extend(member);
            Ok(false)
        });
        assert_eq!(found, Ok(false), "a cell in scope has a member");
        self.coding.as_ref().map_or_else(|| Position::Sizes(first.clone()), |coding| coding.position_of(&first))
    }
}

impl<G: Geometry> Solved for DenseTable<G> {
    fn get(&self, position: &Position) -> Option<Values> {
        self.values(match &self.coding {
            None => self.geometry.cell_of(position.sizes()),
            Some(coding) => self.geometry.cell_of(&coding.variables(position)?),
        }?)
    }

    fn slots(&self, _: &Budget) -> Result<u64> {
        Ok(self.geometry.cells() as u64)
    }

    fn tally(&self, budget: &Budget, count: &mut dyn FnMut(Values, u128)) -> Result<()> {
        self.each_in_scope(0..self.marks.len(), budget, |values, sizes| count(values, self.geometry.weight(sizes)))
    }

    fn scan(&self, slots: Range<u64>, visit: Visit) -> Result<bool> {
        let mut position = Position::Sizes(Vec::new());
        self.geometry.each(slots.start.to_usize()..slots.end.to_usize(), |cell, sizes| {
            let Some(values) = self.values(cell) else { return Ok(true) };
            self.geometry.members(sizes, &mut |member| {
                match (&self.coding, &mut position) {
                    (None, Position::Sizes(sizes)) => member.clone_into(sizes),
                    (coding, _) => coding.iter().for_each(|coding| position = coding.position_of(member)),
                }
                visit(&position, values)
            })
        })
    }
}
