//! Who wins one position of a partizan game, with a winning move for each player, and its value if that is wanted.

use super::Valuer;
use super::turns::Turns;
use super::valuer::{pieces, summary};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::base::tuning::Method;
use crate::eval::Position;
use crate::solve::route::Sum;
use crate::solve::{Game, Play, Scope, Searcher, StoneGame, Summary, Winner};
use crate::values::{Canonical, Player};

/// Where positions split into components, their values may be found sooner than a search finds the winner. So the two
/// methods take turns with these amounts of fuel, on one thread, before the search goes on alone.
const TURNS: [u64; 3] = [1 << 14, 1 << 17, 1 << 20];
/// How many moves of a walk one move of the search costs.
const SEARCH_COST: u64 = 4;

/// What `solve` reports of a partizan game. If a limit stopped the work, some parts are missing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PartizanSolution {
    pub value: Option<Canonical>,
    /// What happens if Left starts, and if Right starts. An opening is `None` if it was not asked for or not found.
    pub openings: [Option<Opening>; 2],
    pub routes: Vec<Summary>,
}

/// What one player can do by starting.
#[derive(Clone, Debug, PartialEq)]
pub struct Opening {
    /// [`Winner::Next`] if that player wins.
    pub winner: Winner,
    /// A move that wins, or else one that keeps a draw; or `None` if there is neither.
    pub best_move: Option<Position>,
}

/// How a position is solved.
#[derive(PartialEq)]
enum Approach {
    /// Only a visit to every position shows whether play can return.
    Survey,
    /// Find the canonical form, which also tells who wins.
    Values,
    /// Search for only who wins.
    Search,
}

struct Task<'a> {
    game: &'a Game,
    start: &'a Position,
    play: Play,
    players: &'a [Player],
    budget: &'a Budget,
}

impl PartizanSolution {
    /// The outcome over both starts, or `None` unless both openings are known.
    pub fn winner(&self) -> Option<Winner> {
        let [left, right] = self.openings.each_ref().map(|opening| opening.as_ref().map(|it| it.winner));
        Some(Winner::of_both_starts([left?, right?]))
    }

    /// Fills in as much as the budget allows: the openings of `players`, and the value if play is normal and
    /// `with_value` is set.
    pub fn complete(
        &mut self,
        game: &Game,
        start: &Position,
        play: Play,
        players: &[Player],
        with_value: bool,
        budget: &Budget,
    ) -> Result<()> {
        let task = Task { game, start, play, players, budget };
        let found = match approach(game, start, play, with_value) {
            Approach::Survey => self.by_survey(&task),
            Approach::Values => match self.by_values(&task, &mut Valuer::new(game)) {
                Err(error) if game.allows(&error) => self.by_survey(&task),
                found => found.map(drop),
            },
            Approach::Search => self.by_search(&task),
        };
        self.value.take_if(|_| !with_value || play == Play::Misere);
        found
    }

    /// The route that [`PartizanSolution::complete`] would take first. This explores no position.
    pub fn outline(game: &Game, start: &Position, play: Play, with_value: bool, budget: &Budget) -> Result<Summary> {
        Ok(match approach(game, start, play, with_value) {
            Approach::Survey => Summary::Walk { automorphisms: false },
            Approach::Values if !game.scheme.is_on_heaps() && Sum::of(game, start).is_some() => Summary::AddedValues,
            Approach::Values => summary(&pieces(game, start, budget)?),
            Approach::Search => {
                Summary::Turns { small_values: Turns::new(game, start, play, budget)?.has_small_values() }
            }
        })
    }

    fn by_survey(&mut self, &Task { game, start, play, players, budget }: &Task) -> Result<()> {
        let survey = game.survey_any(start, Scope::Reachable, budget)?;
        let standing = survey.standing(start);
        self.value = standing.canonical().cloned();
        self.routes =
            vec![if survey.cycle.is_some() { Summary::Retrograde } else { Summary::Walk { automorphisms: false } }];
        for &player in players {
            let best_move = survey.good_moves(&mut game.space.clone(), play, Some(player), budget)?.best;
            self.openings[player as usize] =
                Some(Opening { winner: standing.winner_if_first(play, Some(player)), best_move });
        }
        Ok(())
    }

    /// Finds the value, and the openings from it. Returns false if the valuer ran out of fuel before it had the value.
    fn by_values(&mut self, &Task { game, start, players, budget, .. }: &Task, valuer: &mut Valuer) -> Result<bool> {
        let Some(value) = valuer.id(start, budget)? else { return Ok(false) };
        valuer.allowed = u64::MAX;
        self.value = Some(valuer.algebra(budget).value(value));
        self.routes = valuer.routes.clone();
        for &player in players {
            let winner =
                if valuer.algebra(budget).wins_first(player, value)? { Winner::Next } else { Winner::Previous };
            self.openings[player as usize] = Some(Opening { winner, best_move: None });
        }
        for (player, opening) in Player::BOTH.into_iter().zip(&mut self.openings) {
            let Some(opening) = opening.as_mut().filter(|opening| opening.winner == Winner::Next) else { continue };
            for option in game.space.clone().options_of(Some(player), start, budget)? {
                let own = valuer.value(&option, budget)?.id();
                if !valuer.algebra(budget).wins_first(player.opponent(), own)? {
                    opening.best_move = Some(option);
                    break;
                }
            }
        }
        Ok(true)
    }

    fn by_search(&mut self, task: &Task) -> Result<()> {
        let &Task { game, start, play, budget, .. } = task;
        let mut searcher = Searcher::new(Turns::new(game, start, play, budget)?, play);
        self.routes = vec![Summary::Turns { small_values: searcher.game().has_small_values() }];
        if let Some(mut stones) = (play == Play::Normal).then(|| StoneGame::new(game, play, budget)).flatten()
            && stones.falls_apart(start, budget)?
        {
            let mut valuer = Valuer::on_stones(game, stones);
            let alone = Task { budget: &budget.with_threads(1), ..*task };
            for fuel in TURNS {
                valuer.allowed = fuel;
                if self.search(task, &mut searcher, Some(fuel / SEARCH_COST))? || self.by_values(&alone, &mut valuer)? {
                    return Ok(());
                }
            }
        }
        self.search(task, &mut searcher, None).map(drop)
    }

    /// Searches for the missing openings. Returns false if it gave up, because one option took more than about `fuel`
    /// moves.
    fn search(&mut self, task: &Task, searcher: &mut Searcher<Turns>, fuel: Option<u64>) -> Result<bool> {
        let &Task { game, start, play, players, budget } = task;
        for &player in players {
            if self.openings[player as usize].is_some() {
                continue;
            }
            let mut options = Vec::new();
            for option in game.space.clone().options_of(Some(player), start, budget)? {
                options.push((searcher.game().key(&option, player.opponent(), budget)?, option));
                budget.check()?;
            }
            options.sort_by_key(|((_, promise), _)| *promise);
            let is_won = options.is_empty() && play == Play::Misere;
            let mut opening = Opening { winner: if is_won { Winner::Next } else { Winner::Previous }, best_move: None };
            for ((key, _), option) in options {
                let Some(is_lost) = searcher.is_part_lost(&key, fuel, budget)? else { return Ok(false) };
                if is_lost {
                    opening = Opening { winner: Winner::Next, best_move: Some(option) };
                    break;
                }
            }
            self.openings[player as usize] = Some(opening);
        }
        Ok(true)
    }
}

fn approach(game: &Game, start: &Position, play: Play, with_value: bool) -> Approach {
    let may_search = game.engine.allows(Method::Turns) && !game.space.may_cycle();
    let is_sum = || game.scheme.is_on_heaps() || Sum::of(game, start).is_some();
    match play {
        _ if game.engine.tuning().is_none() => Approach::Survey,
        Play::Normal if with_value || !may_search || is_sum() => Approach::Values,
        _ if may_search => Approach::Search,
        _ => Approach::Survey,
    }
}
