//! Solves impartial games with cycles by retrograde analysis: backwards from the terminal positions. Play that never
//! ends is a draw.
//!
//! It finds who wins each position in normal and in misère play, how long best play lasts, and the generalised Grundy
//! values, which also decide sums. For that it stores every move forwards and backwards, in 8 bytes. So it is used only
//! for games that are declared `loopy` and not known to end, and mostly only once a walk has met a cycle.

mod generalised;
mod graph;
mod standing;

use std::ops::Range;

use super::{Census, Counts, Game, Play, Scope, Solved, Space, Values, Vertex, Visit};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::eval::Position;
use generalised::{Generalised, INFINITE};

pub(super) use graph::{Graph, Lists};
use standing::LoopyValues;
pub use standing::{Grundy, Standing, Winner};

/// Stands for the length of a game that is drawn.
const ENDLESS: u32 = u32::MAX;

/// The values of all the positions of one scope.
pub struct Retrograde {
    space: Space,
    graph: Graph,
    /// For normal and for misère play: how long each position lasts if the winner hurries and the loser delays.
    lengths: [Vec<u32>; 2],
    generalised: Generalised,
}

impl Retrograde {
    pub fn new(game: &Game, start: &Position, scope: Scope, budget: &Budget) -> Result<Retrograde> {
        Ok(Retrograde::if_small(game, start, scope, usize::MAX, budget)?.expect("no graph has so many moves"))
    }

    /// The values of a scope, or `None` if the scope has more than `most_moves` moves.
    pub fn if_small(
        game: &Game,
        start: &Position,
        scope: Scope,
        most_moves: usize,
        budget: &Budget,
    ) -> Result<Option<Retrograde>> {
        let mut space = game.space.clone();
        let Some(mut graph) = Graph::explore(&mut space, start, scope, most_moves, budget)? else { return Ok(None) };
        game.forbid_cycles_unless_loopy(start, scope, budget)?;
        let parents = graph.options.reversed(budget)?;
        let lengths = [
            lengths(&graph.options, &parents, Play::Normal, budget)?,
            lengths(&graph.options, &parents, Play::Misere, budget)?,
        ];
        let generalised = Generalised::new(&mut graph.options, &parents, budget)?;
        Ok(Some(Retrograde { space, graph, lengths, generalised }))
    }

    fn vertex(&self, position: &Position) -> Option<Vertex> {
        self.graph.vertex(&self.space.known_key(position)?)
    }

    fn known_vertex(&self, position: &Position) -> Vertex {
        self.vertex(position).expect("a scope is closed under moves")
    }

    fn length(&self, vertex: Vertex, play: Play) -> u32 {
        self.lengths[usize::from(play == Play::Misere)][vertex as usize]
    }

    fn winner(&self, vertex: Vertex, play: Play) -> Winner {
        winner(self.length(vertex, play), play)
    }

    fn grundy_of(&self, vertex: Vertex) -> Grundy {
        let value = |vertex: Vertex| Some(self.generalised.values[vertex as usize]).filter(|&value| value != INFINITE);
        let exits = || Grundy::infinite(self.graph.options.of(vertex).iter().filter_map(|&option| value(option)));
        value(vertex).map_or_else(exits, Grundy::Finite)
    }

    /// The values of a position, or `None` if it is not in scope.
    pub fn values(&self, position: &Position) -> Option<LoopyValues> {
        let vertex = self.vertex(position)?;
        let lengths = [Play::Normal, Play::Misere].map(|play| self.length(vertex, play));
        Some(LoopyValues { grundy: self.grundy_of(vertex), lengths })
    }

    /// The generalised Grundy value of a position, which must be in scope.
    pub fn grundy(&self, position: &Position) -> Grundy {
        self.grundy_of(self.known_vertex(position))
    }

    /// The value and the [rank](Generalised::ranks) of a position, which must be in scope. An infinite value is
    /// `u32::MAX`.
    pub fn value_and_rank(&self, position: &Position) -> [u32; 2] {
        let vertex = self.known_vertex(position) as usize;
        [self.generalised.values[vertex], self.generalised.ranks[vertex]]
    }

    /// The options of a position, ascending. The position must be in scope.
    pub fn options(&self, position: &Position) -> Vec<Position> {
        let options = self.graph.options.of(self.known_vertex(position)).iter();
        let mut options: Vec<Position> = options.map(|&option| self.space.position(self.graph.key(option))).collect();
        options.sort_unstable();
        options
    }

    /// The move that wins soonest, or else the first that keeps a draw; or `None` if no move wins or draws.
    pub fn best_move(&self, position: &Position, play: Play) -> Option<Position> {
        let length = |option: &Position| self.length(self.known_vertex(option), play);
        let options = self.options(position).into_iter();
        options.filter(|option| winner(length(option), play) != Winner::Next).min_by_key(length)
    }

    pub fn census(&self) -> Census {
        let vertices = || 0..self.graph.options.len().narrow::<Vertex>();
        let count = |play, winner| vertices().filter(|&vertex| self.winner(vertex, play) == winner).count().into();
        let counts = Counts {
            positions: vertices().len().into(),
            moves: self.graph.options.items().into(),
            terminal: vertices().filter(|&vertex| self.graph.options.of(vertex).is_empty()).count().into(),
            normal_p: count(Play::Normal, Winner::Previous),
            misere_p: count(Play::Misere, Winner::Previous),
            normal_d: count(Play::Normal, Winner::Nobody),
            misere_d: count(Play::Misere, Winner::Nobody),
            ..Counts::default()
        };
        Census { counts, ..Census::default() }
    }
}

/// Who wins a position whose best play lasts `length` moves. In normal play the player who makes the last move wins,
/// and in misère play that player loses.
pub(super) fn winner(length: u32, play: Play) -> Winner {
    match length {
        ENDLESS => Winner::Nobody,
        _ if (length % 2 == 1) == (play == Play::Normal) => Winner::Next,
        _ => Winner::Previous,
    }
}

/// How long best play lasts from each vertex, or [`ENDLESS`] for a draw. A position is won as soon as one option is
/// lost, and lost once all its options are won.
pub(super) fn lengths(options: &Lists, parents: &Lists, play: Play, budget: &Budget) -> Result<Vec<u32>> {
    let vertices = 0..options.len().narrow::<Vertex>();
    let mut lengths = budget.filled(ENDLESS, options.len())?;
    let mut undecided: Vec<u32> = budget.room_for(options.len())?;
    undecided.extend(vertices.clone().map(|vertex| options.of(vertex).len().narrow::<u32>()));
    let mut queue: Vec<Vertex> = budget.room_for(options.len())?;
    queue.extend(vertices.filter(|&vertex| undecided[vertex as usize] == 0));
    queue.iter().for_each(|&vertex| lengths[vertex as usize] = 0);
    let mut next = 0;
    while let Some(&vertex) = queue.get(next) {
        let length = lengths[vertex as usize];
        let is_lost = winner(length, play) == Winner::Previous;
        for &parent in parents.of(vertex) {
            undecided[parent as usize] -= 1;
            if (is_lost || undecided[parent as usize] == 0) && lengths[parent as usize] == ENDLESS {
                lengths[parent as usize] = length + 1;
                queue.push(parent);
            }
        }
        next += 1;
        budget.check()?;
    }
    Ok(lengths)
}

/// Its [`Values`] tell only whether a position is terminal.
impl Solved for Retrograde {
    fn get(&self, position: &Position) -> Option<Values> {
        self.vertex(position).map(|vertex| self.graph.marks(vertex))
    }

    fn standing(&self, position: &Position) -> Option<Standing> {
        self.values(position).map(|values| Standing::Loopy(values.into()))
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
