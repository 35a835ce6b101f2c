//! One scope of one game, solved: the values of its positions, however they were found.

use std::ops::Range;

use super::{Census, Play, Scope, Space, Standing, Summands, Values, Winner};
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::eval::Position;
use crate::values::Player;

/// The moves that serve one player from one position, in one way of playing.
#[derive(Debug, PartialEq)]
pub struct GoodMoves {
    /// All the winning moves, ascending.
    pub winning: Vec<Position>,
    /// The move that wins soonest, or else the first that keeps a draw; or `None` if no move wins or draws.
    pub best: Option<Position>,
}

/// The values and the counts of all the positions in one scope.
pub struct Survey {
    pub start: Position,
    pub scope: Scope,
    pub census: Census,
    pub solved: Box<dyn Solved>,
    /// An error that shows a cycle of the scope, for callers that need a finite game; or `None` if there is no cycle.
    pub cycle: Option<Diagnostic>,
}

pub type Row = (Position, Values);

/// Called for each position of a scan. It returns whether the scan should go on.
pub type Visit<'v> = &'v mut dyn FnMut(&Position, Values) -> Result<bool>;

/// The values of exactly the positions in some scope, in numbered slots that may be empty.
pub trait Solved: Sync + Send {
    /// The values of a position, or `None` if it is not in scope.
    fn get(&self, position: &Position) -> Option<Values>;

    /// Prepares for calls of [`Solved::scan`], and gives the number of slots.
    fn slots(&self, budget: &Budget) -> Result<u64>;

    /// Visits the positions in some slots. Returns whether it reached the end.
    fn scan(&self, slots: Range<u64>, visit: Visit) -> Result<bool>;

    /// Calls `count` with some values and a number of positions that have them, until every position has been counted.
    fn tally(&self, budget: &Budget, count: &mut dyn FnMut(Values, u128)) -> Result<()> {
        let mut visit = |_: &Position, values| {
            count(values, 1);
            budget.check().map(|()| true)
        };
        self.scan(0..self.slots(budget)?, &mut visit).map(drop)
    }

    /// The surveys of the flat summands from which the values follow, or `None` if the values were found another way.
    fn summands(&self) -> Option<&Summands> {
        None
    }

    /// All that is known of a position, or `None` if it is not in scope.
    fn standing(&self, position: &Position) -> Option<Standing> {
        self.get(position).map(Standing::Finite)
    }

    /// Whether the [`Values`] that it gives are real Grundy values. With cycles or in a partizan game they tell only
    /// whether a position is terminal. Only [`Game::survey_any`](super::Game::survey_any) and
    /// [`Game::survey_after`](super::Game::survey_after) give such surveys.
    fn has_values(&self) -> bool {
        true
    }
}

impl Survey {
    /// Fails if the scope has a cycle.
    pub fn require_finite(&self) -> Result<()> {
        self.cycle.clone().map_or(Ok(()), Err)
    }

    /// All that is known of a position, or `None` if it is not in scope.
    pub fn find(&self, position: &Position) -> Option<Standing> {
        self.solved.standing(position)
    }

    /// All that is known of a position, which must be in scope.
    pub fn standing(&self, position: &Position) -> Standing {
        self.find(position).expect("a scope is closed under moves")
    }

    /// All that is known of a position that a scan visits with `values`. In a finite impartial game this needs no
    /// look-up.
    pub fn standing_in_scan(&self, position: &Position, values: Values) -> Standing {
        if self.solved.has_values() { Standing::Finite(values) } else { self.standing(position) }
    }

    /// In a finite game, the values of a position that is known to be in scope, as the start and its options are.
    pub fn values(&self, position: &Position) -> Values {
        self.solved.get(position).expect("a scope is closed under moves")
    }

    /// Visits the positions in scope, in no particular order, until `visit` says to stop.
    pub fn scan(&self, budget: &Budget, visit: Visit) -> Result<bool> {
        self.solved.scan(0..self.solved.slots(budget)?, visit)
    }

    /// Every position in scope, ascending.
    pub fn rows(&self, budget: &Budget) -> Result<Vec<Row>> {
        let slots = self.solved.slots(budget)?;
        let mut rows = Vec::new();
        budget.grow(&mut rows, (&self.census.counts.positions).try_into().unwrap_or(usize::MAX))?;
        self.solved.scan(0..slots, &mut |position, values| {
            rows.push((position.clone(), values));
            budget.check().map(|()| true)
        })?;
        rows.sort_unstable_by(|a: &Row, b| a.0.cmp(&b.0));
        Ok(rows)
    }

    /// The good moves of `player` from the start. In an impartial game `player` is `None`.
    pub fn good_moves(
        &self,
        space: &mut Space,
        play: Play,
        player: Option<Player>,
        budget: &Budget,
    ) -> Result<GoodMoves> {
        if self.solved.has_values() {
            let winning = self.options_with(space, &self.start, &|option| play.value(option) == 0, budget)?;
            return Ok(GoodMoves { best: winning.first().cloned(), winning });
        }
        let next = player.map(Player::opponent);
        let winner = |option: &Position| self.standing(option).winner_if_first(play, next);
        let mut options = space.options_of(player, &self.start, budget)?;
        options.retain(|option| winner(option) != Winner::Next);
        let best = options.iter().min_by_key(|option| self.standing(option).length(play, next)).cloned();
        options.retain(|option| winner(option) == Winner::Previous);
        Ok(GoodMoves { winning: options, best })
    }

    /// The options of `position` whose values are `wanted`, ascending.
    pub fn options_with(
        &self,
        space: &mut Space,
        position: &Position,
        wanted: &dyn Fn(Values) -> bool,
        budget: &Budget,
    ) -> Result<Vec<Position>> {
        if let Some(summands) = self.solved.summands() {
            return with_stack(|| summands.options_with(space, position, wanted, budget));
        }
        let mut options = space.options(position, budget)?;
        options.retain(|option| wanted(self.values(option)));
        Ok(options)
    }
}
