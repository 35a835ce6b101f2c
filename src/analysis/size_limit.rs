//! Finds a part of a game that is small enough to show.

use indexmap::IndexSet;

use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::solve::{Diagram, Game, GameGraph, Scope};

/// The most options that are tried as alternatives when the subgame found is much smaller than the room.
const MAX_ALTERNATIVES: usize = 64;

/// A limit on the size of a game graph.
#[derive(Clone, Copy)]
pub struct SizeLimit {
    pub positions: usize,
    pub moves: usize,
}

impl SizeLimit {
    pub fn holds(self, graph: &GameGraph) -> bool {
        graph.positions() <= self.positions && graph.moves() <= self.moves
    }

    /// The diagram of a scope, which may have cycles, or `None` if it does not fit.
    pub fn diagram(self, game: &Game, start: &Position, scope: Scope, budget: &Budget) -> Result<Option<Diagram>> {
        // One position may have more moves than could ever be listed.
        let mut space = game.space.clone();
        let enough = self.moves.saturating_mul(200 + 16 * start.parts()).saturating_add(4 << 20);
        match Diagram::with_cycles(&mut space, start, scope, self.moves, &budget.at_most(enough)) {
            Err(limit) if limit.is_out_of_memory() && budget.fits(enough) => Ok(None),
            diagram => Ok(diagram?.filter(|diagram| self.holds(&diagram.graph))),
        }
    }

    /// The diagram of a large subgame that fits, found by bisection along one line of play from `start`. `None` if not
    /// even the end of the line fits, as may happen in a game with cycles.
    pub fn part(self, game: &Game, start: &Position, budget: &Budget) -> Result<Option<Diagram>> {
        if let Some(whole) = self.diagram(game, start, Scope::Reachable, budget)? {
            return Ok(Some(whole));
        }
        let mut space = game.space.clone();
        let mut line = IndexSet::from([start.clone()]);
        loop {
            let wanted = line[line.len() - 1].stone_count() * 15 / 16;
            let options =
                space.options(&line[line.len() - 1], budget)?.into_iter().filter(|option| !line.contains(option));
            let Some(next) = options.min_by_key(|option| (option.stone_count().abs_diff(wanted), unevenness(option)))
            else {
                break;
            };
            budget.reserve_entry(line.len(), line.capacity(), 64)?;
            line.insert(next);
        }
        let mut too_large = 0;
        let mut fits = line.len() - 1;
        while fits - too_large > 1 {
            let middle = too_large.midpoint(fits);
            match self.diagram(game, &line[middle], Scope::Reachable, budget)? {
                Some(_) => fits = middle,
                None => too_large = middle,
            }
        }
        // The line may have jumped to a tiny subgame, where another move leads to a larger one that still fits.
        let Some(mut best) = self.diagram(game, &line[fits], Scope::Reachable, budget)? else { return Ok(None) };
        for option in space.options(&line[too_large], budget)?.iter().take(MAX_ALTERNATIVES) {
            if 3 * best.graph.positions() < self.positions
                && let Some(alternative) = self.diagram(game, option, Scope::Reachable, budget)?
            {
                best = if alternative.graph.positions() > best.graph.positions() { alternative } else { best };
            }
        }
        Ok(Some(best))
    }
}

/// Breaks ties between positions with equally many stones. It is least for piles of equal size, or for the first stones
/// of the board.
fn unevenness(position: &Position) -> u128 {
    match position {
        Position::Sizes(sizes) => sizes.iter().fold(0, |sum: u128, &size| sum.saturating_add((size as u128).pow(2))),
        Position::Stones(stones) => stones.iter().map(|&stone| u128::from(stone)).sum(),
        Position::Tuples(..) | Position::Parts(_) => 0,
        Position::Sum(parts) => parts.iter().fold(0, |sum: u128, part| sum.saturating_add(unevenness(part))),
    }
}
