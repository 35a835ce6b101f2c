//! Finds a part of a game that is small enough to show.

use indexmap::IndexSet;

use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::solve::{Diagram, Game, GameGraph, Scope};

/// Options that are tried in the place of a part that is much smaller than it might be.
const MAX_RIVALS: usize = 64;

/// The most that something can show.
#[derive(Clone, Copy)]
pub struct Room {
    pub positions: usize,
    pub moves: usize,
}

impl Room {
    pub fn holds(self, graph: &GameGraph) -> bool {
        graph.positions() <= self.positions && graph.moves() <= self.moves
    }

    /// The diagram of a scope, if it fits. It may have cycles.
    pub fn diagram(self, game: &Game, start: &Position, scope: Scope, budget: &Budget) -> Result<Option<Diagram>> {
        // One position may have more moves than could ever be listed.
        let mut space = game.space.clone();
        let enough = self.moves.saturating_mul(200 + 16 * start.parts()).saturating_add(4 << 20);
        match Diagram::with_cycles(&mut space, start, scope, self.moves, &budget.at_most(enough)) {
            Err(limit) if limit.is_out_of_memory() && budget.fits(enough) => Ok(None),
            diagram => Ok(diagram?.filter(|diagram| self.holds(&diagram.graph))),
        }
    }

    /// The diagram of what is reachable from the first position on one line of play that fits. It is `None` if the
    /// line comes to no such position, as it may in a game with cycles.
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
            budget.reserve_entry((line.len(), line.capacity()), 64)?;
            line.insert(next);
        }
        let mut too_large = 0;
        let mut fits = line.len() - 1;
        while fits - too_large > 1 {
            let middle = too_large.midpoint(fits);
            *if self.diagram(game, &line[middle], Scope::Reachable, budget)?.is_some() {
                &mut fits
            } else {
                &mut too_large
            } = middle;
        }
        // The line may have jumped to something tiny, which another move need not.
        let Some(mut best) = self.diagram(game, &line[fits], Scope::Reachable, budget)? else { return Ok(None) };
        for option in space.options(&line[too_large], budget)?.iter().take(MAX_RIVALS) {
            if 3 * best.graph.positions() < self.positions
                && let Some(rival) = self.diagram(game, option, Scope::Reachable, budget)?
            {
                best = if rival.graph.positions() > best.graph.positions() { rival } else { best };
            }
        }
        Ok(Some(best))
    }
}

/// Of positions with as many stones, the least has even piles, or the first stones of the board.
fn unevenness(position: &Position) -> u128 {
    match position {
        Position::Sizes(sizes) => sizes.iter().fold(0, |sum: u128, &size| sum.saturating_add((size as u128).pow(2))),
        Position::Stones(stones) => stones.iter().map(|&stone| u128::from(stone)).sum(),
        Position::Tuples(..) | Position::Parts(_) => 0,
        Position::Sum(parts) => parts.iter().fold(0, |sum: u128, part| sum.saturating_add(unevenness(part))),
    }
}
