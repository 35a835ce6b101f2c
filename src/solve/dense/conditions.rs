//! The conditions of a step rule, evaluated once at every cell and kept as bits.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::{CHUNK, Geometry};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::eval::Scheme;
use crate::plan::{Condition, LANES, Tester};

/// For each condition of the rule, the cells in which it holds.
pub struct ConditionBits(Vec<Vec<AtomicU64>>);

impl ConditionBits {
    /// Whether a condition holds at a cell. A missing condition holds everywhere.
    #[inline]
    pub fn holds(&self, condition: Condition, cell: usize) -> bool {
        condition.is_none_or(|index| self.0[index][cell / 64].load(Relaxed) >> (cell % 64) & 1 == 1)
    }
}

/// Evaluates each condition of the rule at every cell. Gives `None` if some evaluation fails.
#[expect(clippy::cast_possible_truncation, reason = "the lanes are cut into two words")]
pub fn test_conditions(
    geometry: &impl Geometry,
    tester: &Tester,
    scheme: &Scheme,
    budget: &Budget,
) -> Result<Option<ConditionBits>> {
    let cells = geometry.cells();
    let each = (0..tester.conditions()).map(|_| budget.zeroed(cells.next_multiple_of(LANES) / 64));
    let truths: Vec<Vec<AtomicU64>> = each.collect::<Result<_>>()?;
    let has_failed = AtomicBool::new(false);
    let needed = if truths.is_empty() { 0 } else { cells };
    budget.team().in_chunks(
        needed,
        CHUNK,
        || tester.clone(),
        |tester, chunk| {
            let mut results = vec![0; truths.len()];
            let test = |cell: usize, sizes: &[i64]| {
                let lane = cell % LANES;
                sizes.iter().enumerate().for_each(|(pile, &size)| tester.input(pile)[lane] = size);
                if lane + 1 < LANES && cell + 1 < cells {
                    return Ok(true);
                }
                if has_failed.load(Relaxed) || tester.run(lane + 1, &mut results, scheme, budget) != 0 {
                    has_failed.store(true, Relaxed);
                    return Ok(false);
                }
                for (words, &result) in truths.iter().zip(&results) {
                    words[(cell - lane) / 64].store(result as u64, Relaxed);
                    words[(cell - lane) / 64 + 1].store((result >> 64) as u64, Relaxed);
                }
                budget.check().map(|()| true)
            };
            geometry.each(chunk, test).map(drop)
        },
    )?;
    budget.check()?;
    Ok((!has_failed.into_inner()).then_some(ConditionBits(truths)))
}
