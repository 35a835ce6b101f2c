//! Solves a whole scope by the quickest means that the rule allows: a dense table, or else a walk.

use super::search::Automorphisms;
use super::{Explorer, Game, Scope, SolvedScope, Space, Survey, TableOutline, dense};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::base::tuning::Method;
use crate::eval::Position;
use crate::plan::{Layout, Mover, Steps, most_heaps};

/// The short walk that comes before a dense table may make one move for every this many cells of the table, but no more
/// than [`MAX_SHORT_WALK`] moves.
const CELLS_PER_WALKED_MOVE: u64 = 64;
const MAX_SHORT_WALK: u64 = 1 << 22;
/// A walk of this many moves takes about as long as the search for the symmetries of a board.
const MOVES_BEFORE_SYMMETRIES: u64 = 1 << 16;
/// A smaller heap is not played as a pile, because it is quickly walked as it is.
const MIN_HEAP_AS_PILE: i64 = 1 << 10;
/// A heap of this size or more is not played as a pile, because a plan could not hold it.
const MAX_HEAP_AS_PILE: i64 = 1 << 60;

impl Game {
    pub(super) fn solve(&self, start: &Position, scope: Scope, budget: &Budget) -> Result<SolvedScope> {
        if let Some(pile) = self.heap_as_pile(start, scope, budget)? {
            return pile.solve(start, scope, budget);
        }
        if let Some(solution) = self.solve_densely(start, scope, budget)? {
            return Ok(solution);
        }
        let mut explorer = Explorer::new(self.space.clone());
        if let Space::Packed(mover) = &self.space
            && mover.layout().has_only_stones()
            && scope == Scope::Reachable
            && self.engine.allows(Method::Automorphisms)
        {
            let fuel = if self.engine.is_eager() { 0 } else { MOVES_BEFORE_SYMMETRIES };
            if let Some(solution) = explorer.survey(start, scope, fuel, budget)? {
                return Ok(solution);
            }
            let key = self.space.known_key(start);
            explorer = Explorer::with_automorphisms(
                self.space.clone(),
                Automorphisms::of_game(self, key.as_deref(), budget).into(),
            );
        }
        Ok(explorer.survey(start, scope, u64::MAX, budget)?.expect("a walk without a limit ends"))
    }

    /// The survey of what is reachable, or `None` if neither a dense table nor the short walk before it gives one.
    pub(super) fn quick_survey(&self, start: &Position, budget: &Budget) -> Result<Option<Survey>> {
        let scope = Scope::Reachable;
        let solution = self.solve_densely(start, scope, budget)?;
        Ok(solution.map(|(census, solved)| Survey { start: start.clone(), scope, census, solved, cycle: None }))
    }

    /// The dense table that would serve a survey, or `None` if the board or the engine allows no such table.
    pub fn table_outline(&self, start: &Position, scope: Scope, budget: &Budget) -> Result<Option<TableOutline>> {
        self.dense_task(start, scope, budget).map(|task| task.outline()).transpose()
    }

    /// The task of filling a dense table for a scope, or `None` if the board or the engine allows no such table.
    pub(super) fn dense_task<'a>(
        &'a self,
        start: &Position,
        scope: Scope,
        budget: &'a Budget,
    ) -> Option<dense::Task<'a>> {
        let (Space::Packed(mover), Position::Sizes(_)) = (&self.space, start) else { return None };
        let corner = match scope {
            // With a `measure`, this scope is all the positions of a lower measure, and they form no box.
            Scope::All if self.scheme.has_measure() => return None,
            Scope::All if self.scheme.module.may_return() => self.scheme.limits().to_vec(),
            _ => mover.before.variables(start)?.to_vec(),
        };
        self.task_for_box(corner, scope, budget)
    }

    /// The task of filling the table whose largest position is `corner`, or `None` if the board or the engine allows no
    /// such table.
    pub(super) fn task_for_box<'a>(
        &'a self,
        corner: Vec<i64>,
        scope: Scope,
        budget: &'a Budget,
    ) -> Option<dense::Task<'a>> {
        let Space::Packed(mover) = &self.space else { return None };
        Some(dense::Task { mover, start: corner, scope, tuning: self.engine.tuning()?, budget })
            .filter(dense::Task::is_allowed)
    }

    /// Solves a scope by a dense table, or by a short walk if that is enough. Gives `None` if neither serves.
    fn solve_densely(&self, start: &Position, scope: Scope, budget: &Budget) -> Result<Option<SolvedScope>> {
        let Some(task) = self.dense_task(start, scope, budget) else { return Ok(None) };
        // The scope may be a tiny part of the box. A short walk finds out, at a small part of the table's cost.
        let short = if scope == Scope::Reachable && !self.engine.is_eager() {
            let fuel = MAX_SHORT_WALK.min(task.cells() / CELLS_PER_WALKED_MOVE);
            Explorer::new(self.space.clone()).survey(start, scope, fuel, budget)?
        } else {
            None
        };
        short.map_or_else(|| task.solve(), |solution| Ok(Some(solution)))
    }

    /// The same game played on one pile, or `None` unless the start is one large heap and no move ever leaves two
    /// heaps.
    fn heap_as_pile(&self, start: &Position, scope: Scope, budget: &Budget) -> Result<Option<Game>> {
        let (Space::Heaps(_), Position::Sizes(sizes), Some(tuning)) = (&self.space, start, self.engine.tuning()) else {
            return Ok(None);
        };
        let &[heap] = &sizes[..] else { return Ok(None) };
        let smallest = if tuning.eager { 2 } else { MIN_HEAP_AS_PILE };
        let suits = scope == Scope::Reachable
            && tuning.allows(Method::HeapAsPile)
            && (smallest..MAX_HEAP_AS_PILE).contains(&heap)
            && !self.scheme.module.has_into()
            && most_heaps(&self.scheme, heap, tuning, budget).is_some_and(|most| most <= 1);
        if !suits {
            return Ok(None);
        }
        Method::HeapAsPile.note();
        let mover = Mover::new(&self.scheme, Layout::of_heap_as_pile(heap), Steps::Moves, Some(tuning), budget)?;
        Ok(mover.has_plan().then(|| Game { space: Space::Packed(mover.into()), ..self.clone() }))
    }
}
