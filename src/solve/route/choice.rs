//! Which routes can serve a position, and in which order they are tried.

use super::Route;
use super::added::Added;
use super::flat::FlatParts;
use super::heaps;
use super::parts::Sum;
use super::quotient::ByQuotient;
use super::searched::{Search, Walk};
use super::surveyed::Surveyed;
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::Result;
use crate::base::tuning::Method;
use crate::eval::{Position, Scheme};
use crate::plan::most_heaps;
use crate::solve::search::Automorphisms;
use crate::solve::{Explorer, Game, Play, Scope, StoneGame};

type Routes = Vec<Box<dyn Route>>;

/// The routes that can serve a position, the quickest first. The last route never gives up, if it has the time and the
/// memory.
pub(super) fn routes(game: &Game, start: &Position, play: Play, budget: &Budget) -> Result<Routes> {
    // Only a visit to every position shows that a loopy game has no cycle.
    if game.engine.tuning().is_none() || game.may_be_endless() {
        return Ok(vec![Box::new(Surveyed::by_any_means(game, start, play))]);
    }
    if let Some(stones) = StoneGame::new(game, play, budget) {
        return on_stones(stones, game, start, play, budget);
    }
    let mut routes = match play {
        Play::Normal => heaps::routes(game, start, budget),
        Play::Misere => by_misere_parts(game, start, budget),
    };
    if let Some(sum) = Sum::of(game, start).filter(|_| play == Play::Normal) {
        routes.push(Box::new(Added::new(sum)));
        return Ok(routes);
    }
    if game.dense_task(start, Scope::Reachable, budget).is_some() {
        routes.push(Box::new(Surveyed::in_a_table(game, start, play)));
    }
    if game.engine.allows(Method::Walk) {
        routes.push(Box::new(Walk::new(Explorer::new(game.space.clone()), game.space.clone(), start, play)));
    }
    routes.push(Box::new(Search::of_whole_positions(game, start, play)));
    Ok(routes)
}

/// The routes that solve a misère sum from its parts. Misère values do not add, so a sum needs flat parts or a
/// quotient.
fn by_misere_parts(game: &Game, start: &Position, budget: &Budget) -> Routes {
    let sum = Sum::of(game, start);
    let has_heaps = has_heaps(&game.scheme);
    let mut routes = Routes::new();
    if game.engine.allows(Method::Quotients) && (sum.is_some() || game.scheme.is_on_heaps()) && !game.space.may_cycle()
    {
        routes.push(Box::new(ByQuotient::new(game, start, has_heaps)));
    }
    // Proving a heap flat visits every sum that the heap can be split into. A quotient does not, so it is preferred for
    // such heaps.
    if let Some(sum) = sum.filter(|_| routes.is_empty() || !splits_heaps(game, start, budget)) {
        // With heaps the quotient goes first, because it may prove a period and so never list the large heaps.
        routes.insert(if has_heaps { routes.len() } else { 0 }, Box::new(FlatParts::new(sum)));
    }
    routes
}

/// The routes for a game on named stones. A search skips most positions when values are small, but a walk is far
/// quicker for each position that it visits. Where positions split into components, the search visits so many fewer
/// that the walk is left out.
fn on_stones(mut stones: StoneGame, game: &Game, start: &Position, play: Play, budget: &Budget) -> Result<Routes> {
    let falls_apart = stones.falls_apart(start, budget)?;
    let mut routes = Routes::new();
    if falls_apart && play == Play::Misere && game.engine.allows(Method::Quotients) {
        routes.push(Box::new(ByQuotient::new(game, start, false)));
    }
    if !falls_apart && game.engine.allows(Method::Walk) {
        let explorer =
            Explorer::with_automorphisms(game.space.clone(), Automorphisms::of_game(game, None, budget).into());
        routes.push(Box::new(Walk::new(explorer, stones.clone(), start, play)));
    }
    routes.push(Box::new(Search::of_components(stones, game, start, play)));
    Ok(routes)
}

fn has_heaps(scheme: &Scheme) -> bool {
    scheme.is_on_heaps() || scheme.summands().iter().any(|game| with_stack(|| has_heaps(game)))
}

/// Whether the board is `heaps`, and a move may leave several.
fn splits_heaps(game: &Game, start: &Position, budget: &Budget) -> bool {
    let Some(tuning) = game.engine.tuning().filter(|_| game.scheme.is_on_heaps()) else { return false };
    let largest = start.sizes().first().map_or(0, |&heap| heap).clamp(64, 1 << 40);
    most_heaps(&game.scheme, largest, tuning, budget).is_none_or(|most| most > 1)
}
