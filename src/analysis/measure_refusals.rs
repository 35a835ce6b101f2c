//! Counts the steps that a `move` clause allows, but that are not moves because they do not lower the `measure`.

use std::time::Duration;

use crate::base::budget::Budget;
use crate::eval::Position;
use crate::plan::Steps;
use crate::solve::{Diagram, Game, Scope, Space};

/// The count is given up if it needs more time or memory than this.
const MAX_TIME: Duration = Duration::from_millis(900);
const MAX_BYTES: usize = 64 << 20;
/// The steps are counted only in a scope with at most this many moves.
const MAX_COUNTED: usize = 300_000;

/// The steps that some clause allows, but that do not lower the measure.
#[derive(Debug, PartialEq)]
pub struct MeasureRefusals {
    pub count: u64,
    pub smallest: Option<[Position; 2]>,
}

impl MeasureRefusals {
    /// The steps in scope that the measure rejects, or `None` if the game has no `measure` or counting is too slow.
    pub fn count(game: &Game, start: &Position, scope: Scope, budget: &Budget) -> Option<MeasureRefusals> {
        let Space::Packed(mover) = &game.space else { return None };
        game.scheme.module.measure.as_ref()?;
        let budget = &budget.inner(Some(MAX_TIME)).at_most(MAX_BYTES);
        let diagram = Diagram::if_small(&mut game.space.clone(), start, scope, MAX_COUNTED, budget).ok()??;
        let mut unmeasured = Space::Packed(mover.with_steps(Steps::Unmeasured, budget).ok()?.into());
        let mut found = MeasureRefusals { count: 0, smallest: None };
        for vertex in diagram.smallest_first(budget).ok()? {
            let from = diagram.position(vertex);
            let mut steps = unmeasured.options(from, budget).ok()?;
            let is_move = |to: &Position| {
                diagram.vertex(to).is_some_and(|to| diagram.graph.options(vertex).binary_search(&to).is_ok())
            };
            steps.retain(|to| !is_move(to));
            found.count += steps.len() as u64;
            found.smallest = found.smallest.or_else(|| Some([from.clone(), Position::smallest(&steps)?.clone()]));
            budget.check().ok()?;
        }
        Some(found)
    }
}
