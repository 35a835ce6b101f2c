//! Walks a game's positions from the terminal ones upward, and gives each its values.
//!
//! A survey generates a position's options, summarises them, and drops them; only those of a summand or
//! of one heap are cached. A diagram keeps them all, for the questions that are about the graph itself.

mod agenda;
mod census;
mod cycle;
mod dense;
mod diagram;
mod flat_sum;
mod game_graph;
mod heaps;
mod keys;
pub mod ledger;
mod loopy;
mod numbering;
mod on_demand;
mod partizan;
pub mod quotient;
mod route;
mod search;
mod sequence;
mod space;
mod sum;
mod survey;
mod tiny;
mod values;
mod walk;
mod whole;

use std::sync::Arc;

use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::tuning::{Method, Tuning};
use crate::eval::{Position, Scheme};
use crate::plan::HeapCode;
use crate::values::Player;

pub use agenda::Agenda;
pub use census::{Census, Counts};
pub use dense::{Families, TableOutline};
pub use diagram::Diagram;
pub use flat_sum::FlatSum;
pub use game_graph::{GameGraph, Vertex};
pub use ledger::Ledger;
pub use loopy::{Grundy, Retrograde, Standing, Winner};
pub use numbering::Numbering;
pub use on_demand::OnDemand;
pub use partizan::{Opening, PartizanSolution, PartizanValues, ValueSequence, Valuer};
pub use route::{Schedule, Solution, Summary};
pub use search::{Parts, Searcher, StoneGame};
pub use sequence::{Period, Sequence, SparseHeaps, Theorem};
pub use space::Space;
pub use sum::Summands;
pub use survey::{GoodMoves, Row, Solved, Survey, Visit};
pub use values::{Play, Property, Values, all_but_each};
pub use walk::Explorer;

/// How moves are found.
#[derive(Clone, Copy)]
pub enum Engine {
    /// Try every B below every A.
    Literal,
    Compiled(Tuning),
}

impl Engine {
    pub fn tuning(self) -> Option<Tuning> {
        if let Engine::Compiled(tuning) = self { Some(tuning) } else { None }
    }

    pub fn is_eager(self) -> bool {
        self.tuning().is_some_and(|tuning| tuning.eager)
    }

    pub fn allows(self, method: Method) -> bool {
        self.tuning().is_some_and(|tuning| tuning.allows(method))
    }
}

/// Which positions an analysis is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Those that moves can reach from the start.
    Reachable,
    /// Those that would be reachable if every `move` clause were true.
    All,
}

type SolvedScope = (Census, Box<dyn Solved>);

/// The moves of one position are listed for a person only if they fit in so much memory.
const LISTING_BYTES: usize = 16 << 20;

/// A game with its move generator.
#[derive(Clone)]
pub struct Game {
    pub scheme: Arc<Scheme>,
    pub engine: Engine,
    pub space: Space,
    /// Where long work on it keeps what it has established, if anywhere.
    pub ledger: Option<Ledger>,
}

impl Game {
    pub fn new(scheme: &Arc<Scheme>, engine: Engine, budget: &Budget) -> Result<Game> {
        Ok(Game { scheme: scheme.clone(), engine, space: Space::new(scheme, engine, budget)?, ledger: None })
    }

    /// The game as far as play from `start` can go. It is quicker to plan, but may not cover other positions.
    pub fn below(scheme: &Arc<Scheme>, start: &Position, engine: Engine, budget: &Budget) -> Result<Game> {
        Ok(Game { scheme: scheme.clone(), engine, space: Space::below(scheme, start, engine, budget)?, ledger: None })
    }

    /// The impartial game whose moves are those of one player, as far as play from `start` can go. Without a player it is this one.
    pub fn of_player(&self, player: Option<Player>, start: &Position, budget: &Budget) -> Result<Game> {
        self.scheme.only(player).map_or_else(|| Ok(self.clone()), |own| Game::below(own, start, self.engine, budget))
    }

    /// Who wins if a player starts from a position, and that player's best move. An impartial game needs no player.
    pub fn opening(&self, start: &Position, player: Option<Player>, play: Play, budget: &Budget) -> Result<Opening> {
        if let Some(player) = player {
            let mut solution = PartizanSolution::default();
            solution.complete((self, start), play, &[player], false, budget)?;
            return Ok(solution.openings[player as usize].take().expect("the solution is complete"));
        }
        let mut solution = Solution::default();
        solution.complete(self, start, play, budget)?;
        Ok(Opening { winner: solution.winner().expect("the solution is complete"), best_move: solution.winning_move })
    }

    /// Whether it is loopy, and not known to end all the same.
    pub fn may_be_endless(&self) -> bool {
        self.scheme.is_loopy() && self.space.may_cycle()
    }

    /// Whether an error is only a cycle, which this game may have.
    pub fn allows(&self, error: &Diagnostic) -> bool {
        error.code == Code::Cycle && self.scheme.is_loopy()
    }

    /// Fails if the game, or a summand, has a cycle although it is not `loopy`.
    fn forbid_cycles_unless_loopy(&self, start: &Position, scope: Scope, budget: &Budget) -> Result<()> {
        match start {
            Position::Sum(parts) => (0..parts.len()).try_for_each(|at| {
                with_stack(|| self.summand(at).forbid_cycles_unless_loopy(&parts[at], scope, budget))
            }),
            _ if self.scheme.is_loopy() => Ok(()),
            _ => Explorer::forbid_cycles(&self.space, start, scope, budget),
        }
    }

    /// The same as [`Game::survey`], for a caller that can do with cycles, and with two players.
    pub fn survey_any(&self, start: &Position, scope: Scope, budget: &Budget) -> Result<Survey> {
        if self.scheme.is_partizan() {
            return self.partizan_survey(start, scope, budget);
        }
        self.survey(start, scope, budget).or_else(|error| self.survey_after(error, start, scope, budget))
    }

    /// The survey that the error of a finite one calls for, if that was a cycle in a loopy game. Else it is that error.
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

    /// A cycle in the scope is an error, and so is a partizan game.
    pub fn survey(&self, start: &Position, scope: Scope, budget: &Budget) -> Result<Survey> {
        self.scheme.require_impartial("this", "it needs Grundy values")?;
        self.survey_from(Summands::survey(self, start, scope, budget)?, start, scope, budget)
    }

    /// The survey, given those of the summands if there are any.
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

    /// Some option, or `None` if there is no move. It does not list the moves of a large heap if the rule's code shows one.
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

    /// From a lost position: the option with the most stones, which gives the most room for a mistake. Among too many
    /// it is any one, and it is `None` if there is no move.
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
