//! The values of positions that are asked for one at a time, in any order.
//!
//! A walk answers the questions until it has cost about as much as a dense table that holds all the positions asked
//! for. Then such a table is filled, with each side twice as long as needed, so that all the tables together cost
//! little more than the last.

use super::{Explorer, Game, Scope, Solved, Space, Values};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::eval::Position;

/// One move of a walk costs about as much as this many cells of a table.
const CELLS_PER_MOVE: u64 = 2;

pub struct OnDemand {
    game: Game,
    explorer: Explorer,
    table: Option<Box<dyn Solved>>,
    /// For each variable, the largest value that was asked for; or `None` once an attempt to fill a table has failed.
    corner: Option<Vec<i64>>,
}

impl OnDemand {
    pub fn new(game: &Game) -> OnDemand {
        OnDemand {
            game: game.clone(),
            explorer: Explorer::new(game.space.clone()),
            table: None,
            corner: Some(Vec::new()),
        }
    }

    pub fn values(&mut self, position: &Position, budget: &Budget) -> Result<Values> {
        if let Some(values) = self.table.as_ref().and_then(|table| table.get(position)) {
            return Ok(values);
        }
        if let (Space::Packed(mover), Position::Sizes(_), Some(corner)) = (&self.game.space, position, &mut self.corner)
        {
            let own = mover.before.variables(position).expect("the game covers the position");
            corner.resize(own.len(), 0);
            corner.iter_mut().zip(own).for_each(|(most, own)| *most = own.max(*most));
            let doubled =
                corner.iter().zip(&mover.layout().before).map(|(most, limit)| most.saturating_mul(2).min(limit.1));
            if let Some(task) = self.game.task_for_box(doubled.collect(), Scope::All, budget) {
                let fuel = if self.game.engine.is_eager() { 0 } else { task.cells() / CELLS_PER_MOVE };
                if let Some(values) = self.explorer.values_within(position, fuel, budget)? {
                    return Ok(values);
                }
                match task.solve().or_else(|limit| if limit.is_out_of_memory() { Ok(None) } else { Err(limit) })? {
                    Some((_, table)) => self.table = Some(table),
                    None => self.corner = None,
                }
            }
        }
        let known = self.table.as_ref().and_then(|table| table.get(position));
        known.map_or_else(|| self.explorer.values(position, budget), Ok)
    }
}
