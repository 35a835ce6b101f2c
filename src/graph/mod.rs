//! Walks a game's positions from the terminal ones upward, and gives each its values.
//!
//! Moves are never stored: a position's options are generated, summarised, and dropped.

mod census;
mod explorer;
mod heaps;
mod space;
mod store;
mod sweep;
mod values;

use std::ops::Range;
use std::sync::Arc;

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::plan::Tuning;
use crate::scheme::{Position, Scheme};

pub use census::{Census, Counts};
pub use explorer::Explorer;
pub use space::Space;
pub use values::{Property, Values};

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
}

/// Which positions an analysis is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Reachable,
    /// Those that would be reachable if every `move` clause were true.
    All,
}

/// Called for each position of a scan. It returns whether to go on.
pub type Visit<'v> = &'v mut dyn FnMut(&Position, Values) -> Result<bool>;

/// The values of exactly the positions in some scope, in numbered slots that may be empty.
pub trait Solved: Sync + Send {
    fn get(&self, position: &Position) -> Option<Values>;

    fn slots(&self) -> u64;

    /// Visits the positions in some slots. Returns whether it reached the end.
    fn scan(&self, slots: Range<u64>, visit: Visit) -> Result<bool>;
}

type Solution = (Census, Box<dyn Solved>);

/// The walk that comes before a sweep makes one move for this many cells, up to a limit.
const CELLS_PER_WALKED_MOVE: u64 = 64;
const MAX_SHORT_WALK: u64 = 1 << 22;

/// One scope of one game, solved.
pub struct Survey {
    pub start: Position,
    pub scope: Scope,
    pub census: Census,
    pub solved: Box<dyn Solved>,
}

impl Survey {
    /// The values of a position that is known to be in scope, as the start and its options are.
    pub fn values(&self, position: &Position) -> Values {
        self.solved.get(position).expect("a scope is closed under moves")
    }

    /// Visits the positions in scope, in no particular order, until `visit` says to stop.
    pub fn scan(&self, visit: Visit) -> Result<bool> {
        self.solved.scan(0..self.solved.slots(), visit)
    }
}

/// A game with its move generator.
#[derive(Clone)]
pub struct Game {
    pub scheme: Arc<Scheme>,
    pub engine: Engine,
    pub space: Space,
}

impl Game {
    pub fn new(scheme: &Arc<Scheme>, engine: Engine, budget: &Budget) -> Result<Game> {
        Ok(Game { scheme: scheme.clone(), engine, space: Space::new(scheme, engine, budget)? })
    }

    pub fn survey(&self, start: &Position, scope: Scope, budget: &Budget) -> Result<Survey> {
        let (census, solved) = self.solve(start, scope, budget).map_err(|error| match self.space.obstacle() {
            Some(span) if matches!(error.code, "timeout" | "interrupted") => {
                error.at(span, "this is tested on candidates, one by one")
            }
            _ => error,
        })?;
        Ok(Survey { start: start.clone(), scope, census, solved })
    }

    /// Sweeps a dense table if the rule allows that, and otherwise walks the positions.
    fn solve(&self, start: &Position, scope: Scope, budget: &Budget) -> Result<Solution> {
        let walk = |patience| Explorer::new(self.space.clone()).survey(start, scope, patience, budget);
        if let (Space::Board(mover), Position::Sizes(sizes), Engine::Compiled(tuning)) =
            (&self.space, start, self.engine)
        {
            let task = sweep::Task { mover, start: sizes, scope, tuning, budget };
            if let Some(cells) = task.cells() {
                // The scope may be a tiny part of the box. A short walk finds out, at a small part of a sweep's cost.
                let short = if scope == Scope::Reachable && !tuning.eager {
                    walk(MAX_SHORT_WALK.min(cells / CELLS_PER_WALKED_MOVE))?
                } else {
                    None
                };
                if let Some(solution) = short.map_or_else(|| task.solve(), |solution| Ok(Some(solution)))? {
                    return Ok(solution);
                }
            }
        }
        Ok(walk(u64::MAX)?.expect("a walk without a limit ends"))
    }
}
