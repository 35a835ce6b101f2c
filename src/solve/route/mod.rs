//! Finds the value of one position of an impartial game, and a winning move, by the fastest method that is sound for
//! the rule.
//!
//! Each method is a [`Route`]: adding the values of independent parts, a nim-sequence, a misère quotient, a dense
//! table, a walk or a search. `choice` lists the routes that can serve a position. Which is fastest cannot be known
//! beforehand, so the [`Schedule`] gives them ever longer turns until one has the value. The commands `solve`, `play`
//! and `explain` all go through that schedule. Games with cycles go to `endless`.

mod added;
mod choice;
mod endless;
mod flat;
mod heaps;
mod parts;
mod pool;
mod quotient;
mod schedule;
mod searched;
mod surveyed;

use super::nim_sums::{nim_sum, part_to_move};
use super::{Game, Grundy, Period, Play, Winner};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::base::tuning::Method;
use crate::eval::Position;

pub(super) use parts::Sum;
pub use schedule::Schedule;

/// What `solve` reports. If a limit stopped the work, the later fields may be missing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solution {
    /// In normal play, the Grundy value. In misère play, 0 if the player to move loses and 1 otherwise. If the game was
    /// solved as one with cycles, this is `None` and `endless` has the answer.
    pub value: Option<u32>,
    /// For a game with cycles: who wins, and in normal play the generalised Grundy value.
    pub endless: Option<(Winner, Option<Grundy>)>,
    /// A winning move, or from a drawn position a move that keeps the draw; or `None` if there is neither.
    pub winning_move: Option<Position>,
    /// The routes that were taken, each once, in order.
    pub routes: Vec<Summary>,
    /// The caller sets this if it only wants to know who wins. `value` then tells only whether the Grundy value is 0.
    pub only_outcome: bool,
}

/// What a route does, with what it has found so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Summary {
    /// It solves every position below the start, or one image of each under the board's automorphisms.
    Walk { automorphisms: bool },
    /// It solves every position below the start in a dense table.
    DenseTable,
    /// It adds the values of summands, or of groups of piles, by xor.
    Added { piles: bool },
    /// It applies Yamasaki's Theorem 3, unless some part is not known to be flat.
    FlatParts { applies: bool },
    /// It multiplies in a verified misère quotient of this order, in which the heaps may have a proved period.
    Quotient(usize, Option<Period>),
    /// It works out the nim-sequence, up to a proved period if there is one.
    Sequence(Option<Period>),
    /// It solves only the heaps that the start can become.
    SparseHeaps,
    /// It works backwards from the ends of a game with cycles.
    Retrograde,
    /// It adds the generalised Grundy values of the summands.
    AddedWithCycles,
    /// It searches, and stops at the first winning move. It may split positions into components, and may recognise
    /// isomorphic ones by their canonical forms.
    Search { components: bool, canonical_forms: bool },
    /// In a partizan game: it adds the values of summands, or of groups of piles.
    AddedValues,
    /// It finds the value of each single heap that the start can become.
    ValuesOfHeaps,
    /// It finds the value of each component that the start can become.
    ValuesOfComponents { canonical_forms: bool },
    /// It searches for who wins, with the players taking turns.
    Turns { small_values: bool },
}

/// One way to find the value of one position.
trait Route: Send {
    fn summary(&self) -> Summary;

    /// The summaries of the routes that solved the parts of the position.
    fn summaries_of_parts(&self) -> Vec<Summary> {
        Vec::new()
    }

    /// False if planning alone shows that the route would give up. This explores no position.
    fn may_serve(&self, _: &Budget) -> Result<bool> {
        Ok(true)
    }

    /// Works for one turn. A route whose work cannot be paused does all of it in its first turn.
    fn advance(&mut self, turn: Turn, budget: &Budget) -> Result<Progress>;

    /// An option with the value `wanted`, which must be smaller than the position's own. Call this only once the route
    /// has found the value.
    fn option_with(&mut self, wanted: u32, budget: &Budget) -> Result<Position>;
}

/// How long a route may work.
#[derive(Clone, Copy)]
struct Turn {
    /// The route may work about as long as a walk takes for this many moves. `None` means no limit, and is given to the
    /// only route left.
    fuel: Option<u64>,
    /// Whether this is the route's first turn.
    is_first: bool,
    /// Whether it is enough to give 0 for a loss, and any other value for a win.
    only_outcome: bool,
}

enum Progress {
    Solved(u32),
    Unfinished,
    GaveUp,
}

const HAS_OPTION: &str = "every value below a position's own is that of an option";

impl Solution {
    /// Who wins, or `None` if a limit stopped the work before that was known.
    pub fn winner(&self) -> Option<Winner> {
        self.value.map(Winner::of).or(self.endless.as_ref().map(|(winner, _)| *winner))
    }

    /// The Grundy value; or `None` in misère play, if only the outcome was wanted, or if a limit stopped the work.
    pub fn grundy(&self, play: Play) -> Option<Grundy> {
        let finite = self.value.filter(|_| play == Play::Normal).map(Grundy::Finite);
        finite.or_else(|| self.endless.as_ref()?.1.clone()).filter(|_| !self.only_outcome)
    }

    /// Finds only the Grundy value. A cycle is an error.
    pub(super) fn finite_value(&mut self, game: &Game, start: &Position, budget: &Budget) -> Result<u32> {
        let solved = Schedule::new(game, start, Play::Normal, budget)?.run(budget)?;
        self.routes = solved.summaries();
        Ok(solved.value)
    }

    /// Fills in as much as the budget allows.
    pub fn complete(&mut self, game: &Game, start: &Position, play: Play, budget: &Budget) -> Result<()> {
        if game.may_be_endless() && play == Play::Normal && game.scheme.is_sum() && game.engine.allows(Method::Summands)
        {
            return endless::by_summands(self, game, start, budget);
        }
        let mut schedule = Schedule::new(game, start, play, budget)?;
        schedule.only_outcome = self.only_outcome;
        let mut solved = match schedule.run(budget) {
            Err(error) if game.allows(&error) => return endless::as_a_whole(self, game, start, play, budget),
            solved => solved?,
        };
        self.routes = solved.summaries();
        self.value = Some(if play == Play::Misere { solved.value.min(1) } else { solved.value });
        // In misère play a player with no move has won.
        let is_over = || Ok(play == Play::Misere && game.some_option(start, budget)?.is_none());
        if solved.value != 0 && !is_over()? {
            self.winning_move = Some(solved.option_with(0, budget)?);
        }
        Ok(())
    }
}

/// Turns running out of memory into `None`, so that another route can be tried.
fn if_it_fits<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(limit) if limit.is_out_of_memory() => Ok(None),
        other => other.map(Some),
    }
}
