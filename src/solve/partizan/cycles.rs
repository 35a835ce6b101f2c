//! A partizan game with cycles: retrograde analysis of its positions, each once for either player's turn.

use std::ops::Range;

use super::PartizanValues;
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::solve::loopy::{Graph, Lists, lengths, winner};
use crate::solve::{Census, Game, Play, Scope, Solved, Space, Standing, Values, Vertex, Visit};
use crate::values::Player;

pub struct PartizanRetrograde {
    space: Space,
    /// The positions, with the moves of both players.
    graph: Graph,
    /// For normal and for misère play: how long best play lasts from vertex v, at index 2v if Left starts and at 2v + 1
    /// if Right starts.
    lengths: [Vec<u32>; 2],
}

impl PartizanRetrograde {
    pub fn new(game: &Game, start: &Position, scope: Scope, budget: &Budget) -> Result<PartizanRetrograde> {
        let mut space = game.space.clone();
        let graph = Graph::explore(&mut space, start, scope, usize::MAX, budget)?.expect("no graph has so many moves");
        game.forbid_cycles_unless_loopy(start, scope, budget)?;
        budget.reserve(if graph.options.len() < Vertex::MAX as usize / 2 { 0 } else { usize::MAX })?;
        let mut turns = Lists::default();
        let mut keys = Vec::new();
        for vertex in 0..graph.options.len().narrow() {
            for player in Player::BOTH {
                keys.clear();
                space.option_keys_of(Some(player), graph.key(vertex), &mut keys, budget)?;
                let turn =
                    |key| 2 * graph.vertex(key).expect("a scope is closed under moves") + player.opponent() as Vertex;
                turns.push(keys.chunks(space.words()).map(turn), budget)?;
            }
            budget.advance(1)?;
        }
        let parents = turns.reversed(budget)?;
        let lengths =
            [lengths(&turns, &parents, Play::Normal, budget)?, lengths(&turns, &parents, Play::Misere, budget)?];
        Ok(PartizanRetrograde { space, graph, lengths })
    }

    fn values(&self, vertex: Vertex) -> PartizanValues {
        let lengths = self.lengths.each_ref().map(|all| [0, 1].map(|player| all[2 * vertex as usize + player]));
        PartizanValues {
            value: None,
            winners: [Play::Normal, Play::Misere].map(|play| lengths[play as usize].map(|length| winner(length, play))),
            lengths,
            is_terminal: self.graph.options.of(vertex).is_empty(),
        }
    }

    pub fn census(&self) -> Census<u128> {
        let mut census = Census::default();
        for vertex in 0..self.graph.options.len().narrow() {
            let values = self.values(vertex);
            let winners = [Play::Normal, Play::Misere].map(|play| values.winner(play));
            census.count_partizan(winners, self.graph.options.of(vertex).len() as u64, 1);
        }
        census
    }

    fn vertex(&self, position: &Position) -> Option<Vertex> {
        self.graph.vertex(&self.space.known_key(position)?)
    }
}

/// Its [`Values`] tell only whether a position is terminal.
impl Solved for PartizanRetrograde {
    fn get(&self, position: &Position) -> Option<Values> {
        self.vertex(position).map(|vertex| self.graph.marks(vertex))
    }

    fn standing(&self, position: &Position) -> Option<Standing> {
        self.vertex(position).map(|vertex| Standing::Partizan(self.values(vertex).into()))
    }

    fn has_values(&self) -> bool {
        false
    }

    fn slots(&self, _: &Budget) -> Result<u64> {
        Ok(self.graph.options.len() as u64)
    }

    fn scan(&self, slots: Range<u64>, visit: Visit) -> Result<bool> {
        self.graph.scan(&self.space, slots, visit)
    }
}
