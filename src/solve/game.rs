//! A game with its move generator, and the questions that can be put to it.

use std::sync::Arc;

use super::{
    Engine, Explorer, Ledger, Opening, PartizanSolution, Play, Retrograde, Scope, Solution, Space, Summands, Survey,
};
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::eval::{Position, Scheme};
use crate::plan::HeapCode;
use crate::values::Player;

/// The options of a position are listed for a person only if they fit in this many bytes.
const LISTING_BYTES: usize = 16 << 20;

/// A game with its move generator.
#[derive(Clone)]
pub struct Game {
    pub scheme: Arc<Scheme>,
    pub engine: Engine,
    pub space: Space,
    /// Where long work on the game records its results for a checkpoint, or `None` if there is no checkpoint.
    pub ledger: Option<Ledger>,
}

impl Game {
    pub fn new(scheme: &Arc<Scheme>, engine: Engine, budget: &Budget) -> Result<Game> {
        Ok(Game { scheme: scheme.clone(), engine, space: Space::new(scheme, engine, budget)?, ledger: None })
    }

    /// The game restricted to what play from `start` can reach. It is quicker to plan than the whole game, but other
    /// positions may have no key.
    pub fn below(scheme: &Arc<Scheme>, start: &Position, engine: Engine, budget: &Budget) -> Result<Game> {
        Ok(Game { scheme: scheme.clone(), engine, space: Space::below(scheme, start, engine, budget)?, ledger: None })
    }

    /// The impartial game whose moves are those of `player`, restricted to what play from `start` can reach. If
    /// `player` is `None`, or the game is impartial, this is a copy of the game itself.
    pub fn of_player(&self, player: Option<Player>, start: &Position, budget: &Budget) -> Result<Game> {
        self.scheme.only(player).map_or_else(|| Ok(self.clone()), |own| Game::below(own, start, self.engine, budget))
    }

    /// Who wins if a player starts from a position, and that player's best move. An impartial game needs no player.
    pub fn opening(&self, start: &Position, player: Option<Player>, play: Play, budget: &Budget) -> Result<Opening> {
        if let Some(player) = player {
            let mut solution = PartizanSolution::default();
            solution.complete(self, start, play, &[player], false, budget)?;
            return Ok(solution.openings[player as usize].take().expect("the solution is complete"));
        }
        let mut solution = Solution::default();
        solution.complete(self, start, play, budget)?;
        Ok(Opening { winner: solution.winner().expect("the solution is complete"), best_move: solution.winning_move })
    }

    /// Whether the game is declared `loopy`, and the planner has not proved that play ends.
    pub fn may_be_endless(&self) -> bool {
        self.scheme.is_loopy() && self.space.may_cycle()
    }

    /// Whether `error` only reports a cycle, and this game is declared `loopy` and so may have cycles.
    pub fn allows(&self, error: &Diagnostic) -> bool {
        error.code == Code::Cycle && self.scheme.is_loopy()
    }

    /// Fails if the game, or a summand, has a cycle although it is not `loopy`.
    pub(super) fn forbid_cycles_unless_loopy(&self, start: &Position, scope: Scope, budget: &Budget) -> Result<()> {
        match start {
            Position::Sum(parts) => (0..parts.len()).try_for_each(|at| {
                with_stack(|| self.summand(at).forbid_cycles_unless_loopy(&parts[at], scope, budget))
            }),
            _ if self.scheme.is_loopy() => Ok(()),
            _ => Explorer::forbid_cycles(&self.space, start, scope, budget),
        }
    }

    /// Like [`Game::survey`], but it also serves `loopy` games with cycles, and partizan games.
    pub fn survey_any(&self, start: &Position, scope: Scope, budget: &Budget) -> Result<Survey> {
        if self.scheme.is_partizan() {
            return self.partizan_survey(start, scope, budget);
        }
        self.survey(start, scope, budget).or_else(|error| self.survey_after(error, start, scope, budget))
    }

    /// Recovers from an error of [`Game::survey`]. If the error is a cycle in a `loopy` game, this gives the survey by
    /// retrograde analysis. Any other error is passed on.
    pub fn survey_after(&self, error: Diagnostic, start: &Position, scope: Scope, budget: &Budget) -> Result<Survey> {
        if !self.allows(&error) {
            return Err(error);
        }
        let solved = Retrograde::new(self, start, scope, budget)?;
        Ok(Survey {
            start: start.clone(),
            scope,
            census: solved.census(),
            solved: Box::new(solved),
            cycle: Some(error),
        })
    }

    /// The Grundy values of every position in a scope. A cycle in the scope is an error, and so is a partizan game.
    pub fn survey(&self, start: &Position, scope: Scope, budget: &Budget) -> Result<Survey> {
        self.scheme.require_impartial("this", "it needs Grundy values")?;
        self.survey_from(Summands::survey(self, start, scope, budget)?, start, scope, budget)
    }

    /// Like [`Game::survey`], for a caller that already has the result of [`Summands::survey`].
    pub fn survey_from(
        &self,
        summands: Option<Summands>,
        start: &Position,
        scope: Scope,
        budget: &Budget,
    ) -> Result<Survey> {
        let solution = match summands {
            Some(summands) if summands.not_flat().is_none() => summands.solve(budget),
            Some(summands) => summands.reserve_product(budget).and_then(|()| self.solve(start, scope, budget)),
            None => self.solve(start, scope, budget),
        };
        let (census, solved) = solution.map_err(|error| match self.space.obstacle() {
            Some(span) if error.is_stop() => error.at(span, "this is tested on candidates, one by one"),
            _ => error,
        })?;
        Ok(Survey { start: start.clone(), scope, census, solved, cycle: None })
    }

    /// Some option, or `None` if there is no move. If the rule's take-and-break code shows a move of a heap, the heap's
    /// moves are not listed.
    pub fn some_option(&self, position: &Position, budget: &Budget) -> Result<Option<Position>> {
        if let Position::Sum(parts) = position {
            let mut each = parts.iter().enumerate().map(|(at, part)| {
                Ok(with_stack(|| self.summand(at).some_option(part, budget))?.map(|own| position.with_summand(at, own)))
            });
            return each.find(|found| *found != Ok(None)).unwrap_or(Ok(None));
        }
        if let Some(board) = self.scheme.heaps() {
            let code = self.heap_code(0, budget);
            let sizes = position.sizes();
            if let Some((at, heaps)) =
                sizes.iter().enumerate().find_map(|(at, &heap)| Some((at, code.at(heap).some_move(heap)?)))
            {
                return Ok(Some(board.position([&sizes[..at], &heaps, &sizes[at + 1..]].concat())));
            }
            if sizes.iter().all(|&heap| code.at(heap).covers_all()) {
                return Ok(None);
            }
        }
        let mut space = self.space.clone();
        let mut keys = Vec::new();
        let key = space.key(position);
        space.option_keys(&key, &mut keys, budget)?;
        Ok(keys.chunks(key.len()).next().map(|option| space.position(option)))
    }

    /// The options of a position, ascending, or `None` if they are too many to list for a person.
    pub fn options_if_few(&self, position: &Position, budget: &Budget) -> Result<Option<Vec<Position>>> {
        match self.space.clone().options(position, &budget.at_most(LISTING_BYTES)) {
            Err(limit) if !limit.is_error() && !limit.is_stop() => Ok(None),
            options => options.map(Some),
        }
    }

    /// The option with the most stones, or `None` if there is no move. From a lost position it gives the opponent the
    /// most room for a mistake. If the options are too many to list, any option is given.
    pub fn fullest_option(&self, position: &Position, budget: &Budget) -> Result<Option<Position>> {
        match self.options_if_few(position, budget)? {
            Some(options) => Ok(options.into_iter().max_by_key(Position::stone_count)),
            None => self.some_option(position, budget),
        }
    }

    /// What is known of the rule as a take-and-break code: on `heaps`, or for one pile while the others are empty.
    pub fn heap_code(&self, pile: usize, budget: &Budget) -> HeapCode {
        let shrinks =
            !matches!(&self.space, Space::Packed(mover) if !mover.layout().shrinking || !mover.before.is_plain());
        HeapCode::of(&self.scheme, pile, self.engine.tuning().filter(|_| shrinks), budget)
    }

    /// The `index`-th game of a sum.
    pub fn summand(&self, index: usize) -> Game {
        let Space::Sum(summands) = &self.space else { unreachable!("the board is a sum") };
        Game {
            scheme: self.scheme.summands()[index].clone(),
            engine: self.engine,
            space: summands[index].space.clone(),
            ledger: self.ledger.as_ref().map(|ledger| ledger.of_summand(index)),
        }
    }
}
