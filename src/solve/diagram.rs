//! The graph of one scope, with every position named and every move stored.

use super::{Explorer, Game, GameGraph, Numbering, Scope, Space, Standing, Vertex};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::values::Player;

pub struct Diagram {
    /// The position of each vertex, ascending.
    pub positions: Vec<Position>,
    pub graph: GameGraph,
    pub start: Vertex,
}

impl Diagram {
    /// The diagram of a scope. A cycle is an error.
    pub fn new(space: &mut Space, start: &Position, scope: Scope, budget: &Budget) -> Result<Diagram> {
        Ok(Diagram::if_small(space, start, scope, usize::MAX, budget)?.expect("no graph has so many moves"))
    }

    /// The diagram of a scope, or `None` if the scope has more than `most_moves` moves. A cycle is an error.
    pub fn if_small(
        space: &mut Space,
        start: &Position,
        scope: Scope,
        most_moves: usize,
        budget: &Budget,
    ) -> Result<Option<Diagram>> {
        let Some(diagram) = Diagram::with_cycles(space, start, scope, most_moves, budget)? else { return Ok(None) };
        Explorer::forbid_cycles(space, start, scope, budget).map(|()| Some(diagram))
    }

    /// Like [`Diagram::if_small`], but the graph may have cycles.
    pub fn with_cycles(
        space: &mut Space,
        start: &Position,
        scope: Scope,
        most_moves: usize,
        budget: &Budget,
    ) -> Result<Option<Diagram>> {
        let start = space.key(start);
        let mut met = Numbering::default();
        let mut found = GameGraph::default();
        met.add(&start, budget)?;
        if scope == Scope::All {
            space.all_from(&start, budget)?.chunks(start.len()).try_for_each(|key| met.add(key, budget).map(drop))?;
        }
        let mut positions = Vec::new();
        let mut keys = Vec::new();
        let mut options = Vec::new();
        while let Some(key) = met.key(positions.len().narrow::<Vertex>()) {
            budget.grow(&mut positions, 1)?;
            positions.push((space.position(key), positions.len()));
            keys.clear();
            space.option_keys(key, &mut keys, budget)?;
            if found.moves() + keys.len() / start.len() > most_moves {
                return Ok(None);
            }
            for option in keys.chunks(start.len()) {
                options.push(met.add(option, budget)?);
            }
            found.push(&mut options, budget)?;
            budget.advance(1)?;
        }
        drop(met);
        positions.sort_unstable();
        let mut rank = budget.filled(0, positions.len())?;
        positions.iter().zip(0..).for_each(|((_, met_as), vertex)| rank[*met_as] = vertex);
        let positions = positions.into_iter().map(|(position, _)| position).collect();
        Ok(Some(Diagram { positions, graph: found.merged(&rank, budget)?, start: rank[0] }))
    }

    /// The values of each vertex. A cycle is an error unless the game is `loopy`.
    pub fn standings(&self, game: &Game, scope: Scope, budget: &Budget) -> Result<Vec<Standing>> {
        let survey = game.survey_any(self.position(self.start), scope, budget)?;
        self.positions.iter().map(|position| budget.check().map(|()| survey.standing(position))).collect()
    }

    /// The graph on the same vertices with only the moves of `player`, or with all moves if `player` is `None`.
    pub fn moves_of(&self, player: Option<Player>, space: &mut Space, budget: &Budget) -> Result<GameGraph> {
        let mut graph = GameGraph::default();
        for position in &self.positions {
            let options = space.options_of(player, position, budget)?;
            let vertex = |option| self.vertex(option).expect("a scope is closed under moves");
            graph.push(&mut options.iter().map(vertex).collect(), budget)?;
        }
        Ok(graph)
    }

    pub fn position(&self, vertex: Vertex) -> &Position {
        &self.positions[vertex as usize]
    }

    /// The vertex of a position, or `None` if the position is not in scope.
    pub fn vertex(&self, position: &Position) -> Option<Vertex> {
        self.positions.binary_search(position).ok().map(|index| index.narrow::<Vertex>())
    }

    /// The vertices by [`Position::size_key`], so that the first counterexample met is the smallest.
    pub fn smallest_first(&self, budget: &Budget) -> Result<Vec<Vertex>> {
        budget.reserve(52 * self.positions.len())?;
        let mut order: Vec<Vertex> = self.graph.vertices().collect();
        order.sort_by_cached_key(|&vertex| self.position(vertex).size_key());
        Ok(order)
    }
}
