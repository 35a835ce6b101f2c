//! The plan that the engine derives for a game, and what keeps it from a faster one. It solves no position.

use std::sync::Arc;

use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::base::tuning::{Method, Tuning};
use crate::eval::{Position, Rule, Scheme};
use crate::plan::{HeapCode, Layout, Mover, Outline, Steps, most_heaps};
use crate::solve::{Engine, Game, PartizanSolution, Play, Schedule, Scope, Space, Summary, TableOutline};

/// The most files of a sum whose games are described, and the most games of each file.
const MAX_FILES: usize = 6;
const MAX_GAMES_OF_FILE: usize = 4;
/// Plans are shown only for moves that leave at most this many heaps.
const MAX_HEAPS: usize = 4;

pub struct Strategy {
    pub scheme: Arc<Scheme>,
    /// Whether the board is so small that the rule is read literally. The other fields then describe the unused plan.
    pub is_tiny: bool,
    /// Whether the literal engine was asked for. `routes` are then that engine's, and the rest describes the unused
    /// plan.
    pub is_literal: bool,
    /// Whether the planner failed to prove that play ends.
    pub may_cycle: bool,
    /// The outline of the plan, or on `heaps` one for each number of heaps that a move leaves. An entry is `None` if
    /// the rule cannot be compiled.
    pub outlines: Vec<Option<Outline>>,
    pub structure: Structure,
    /// The flags of each relevant way to call `solve`, with the routes that it then tries.
    pub routes: Vec<(&'static str, Vec<Summary>)>,
}

/// What the planner recognises in the rule.
pub enum Structure {
    /// The dense table of `analyze`, or `None` if the board allows none.
    Piles(Option<TableOutline>),
    /// Whether each move involves only the stones of its own mask.
    Stones(bool),
    Heaps(HeapCode),
}

impl Strategy {
    /// The strategy of the game, or of each of the first few distinct games in a sum.
    pub fn all(
        scheme: &Arc<Scheme>,
        start: &Position,
        scope: Scope,
        engine: Engine,
        budget: &Budget,
    ) -> Result<Vec<Strategy>> {
        let mut pending = vec![(scheme, start)];
        let mut found = Vec::<Strategy>::new();
        let mut files = 0;
        while let Some((scheme, start)) = pending.pop().filter(|_| files < MAX_FILES) {
            let games_of_file = found.iter().filter(|known| known.is_of_file(scheme)).count();
            let is_new = !found.iter().any(|known| Arc::ptr_eq(&known.scheme, scheme));
            if let Position::Sum(parts) = start {
                pending.extend(scheme.summands().iter().zip(parts).rev());
            } else if is_new && games_of_file < MAX_GAMES_OF_FILE {
                files += usize::from(games_of_file == 0);
                found.push(Strategy::new(scheme, start, scope, engine, budget)?);
            }
        }
        Ok(found)
    }

    /// Whether its game has the same rule as `other`, perhaps with other parameters.
    pub fn is_of_file(&self, other: &Scheme) -> bool {
        Arc::ptr_eq(&self.scheme.module, &other.module)
    }

    fn new(scheme: &Arc<Scheme>, start: &Position, scope: Scope, engine: Engine, budget: &Budget) -> Result<Strategy> {
        let tuning = Tuning { off: Method::SkipPlanning.into(), ..Tuning::default() };
        let game = Game::below(scheme, start, Engine::Compiled(tuning), budget)?;
        let (outlines, structure) = match &game.space {
            Space::Heaps(_) => {
                let largest = scheme.heaps().map_or(0, |heaps| heaps.largest_place(start)).clamp(64, 1 << 40);
                let most = most_heaps(scheme, largest, tuning, budget).map_or(MAX_HEAPS, |most| most.min(MAX_HEAPS));
                let mover = |count| {
                    Mover::new(scheme, Layout::of_heaps(scheme, largest, count), Steps::Moves, Some(tuning), budget)
                };
                let outlines = (0..=most).map(|count| Ok(mover(count)?.outline())).collect::<Result<_>>()?;
                (outlines, Structure::Heaps(game.heap_code(0, budget)))
            }
            Space::Packed(mover) if !matches!(start, Position::Sizes(_)) => {
                (vec![mover.outline()], Structure::Stones(mover.stone_moves(budget).is_some()))
            }
            Space::Packed(mover) => (
                vec![mover.outline()],
                Structure::Piles(if scheme.is_partizan() { None } else { game.table_outline(start, scope, budget)? }),
            ),
            Space::Sum(_) => unreachable!("a sum has no plan of its own"),
        };
        let chosen = if engine.tuning().is_some() { game.clone() } else { Game::new(scheme, engine, budget)? };
        let routes = |play| Schedule::new(&chosen, start, play, budget)?.outline(budget);
        let partizan = |play, with_value| {
            PartizanSolution::outline(&chosen, start, play, with_value, budget).map(|only| vec![only])
        };
        let routes = if scheme.is_partizan() {
            vec![
                ("", partizan(Play::Normal, true)?),
                (" --outcome", partizan(Play::Normal, false)?),
                (" --misere", partizan(Play::Misere, false)?),
            ]
        } else {
            vec![("", routes(Play::Normal)?), (" --misere", routes(Play::Misere)?)]
        };
        let is_tiny = !scheme.is_on_heaps() && Rule::is_quick(scheme, budget);
        budget.check().map(|()| Strategy {
            scheme: scheme.clone(),
            is_tiny,
            is_literal: engine.tuning().is_none(),
            may_cycle: game.space.may_cycle(),
            outlines,
            structure,
            routes,
        })
    }
}
