//! The values of one heap or pile of each size, in a partizan game.

use super::Valuer;
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::eval::{Position, Rule};
use crate::solve::sequence::observed;
use crate::solve::{Game, Period};
use crate::values::Canonical;

/// The values of the sizes from 0 to `last`. If a limit stopped the work, the later values are missing.
pub struct ValueSequence {
    pub last: i64,
    /// The value of each size from 0, or `None` for a size that is not a position.
    pub values: Vec<Option<Canonical>>,
    /// A period that the values seem to have, with no rise from one period to the next. No theorem proves it.
    pub observed: Option<Period>,
}

impl ValueSequence {
    pub fn new(last: i64) -> ValueSequence {
        ValueSequence { last, values: Vec::new(), observed: None }
    }

    pub fn is_complete(&self) -> bool {
        self.values.len() as u64 > self.last.unsigned_abs()
    }

    /// Fills in as much as the budget allows.
    pub fn complete(&mut self, game: &Game, budget: &Budget) -> Result<()> {
        let mut valuer = Valuer::new(game);
        let mut rule = Rule::new(&game.scheme, budget);
        for size in 0..=self.last {
            let is_no_heap = size == 0 && game.scheme.is_on_heaps();
            let position = Position::Sizes(if is_no_heap { Vec::new() } else { vec![size] });
            let value = rule.is_position(&position)?.then(|| valuer.value(&position, budget)).transpose()?;
            budget.grow(&mut self.values, 1)?;
            self.values.push(value);
            budget.advance(1)?;
        }
        // Number the values in order of first appearance, because their ids depend on the order of the work.
        let mut seen = indexmap::IndexSet::new();
        let number =
            |value: &Option<Canonical>| u32::try_from(seen.insert_full(value.as_ref().map(Canonical::id)).0).ok();
        let numbers: Option<Vec<u32>> = self.values.iter().map(number).collect();
        self.observed = numbers.and_then(|numbers| observed(&numbers)).filter(|period| period.rise == 0);
        Ok(())
    }
}
