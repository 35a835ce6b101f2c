//! The two routes that serve any game: a walk through all positions, and a search that stops at a winning move.
//!
//! Both name the same winning move, so it does not matter which of them finishes first.

use super::{HAS_OPTION, Progress, Route, Summary, Turn, if_it_fits};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::base::tuning::Method;
use crate::eval::Position;
use crate::solve::search::{Recorder, options_in_order};
use crate::solve::{Explorer, Game, Parts, Play, Searcher, Solved, Space, StoneGame};

/// How many moves of a walk one move of a search costs, on named stones and on other boards. A search that splits
/// positions and recognises isomorphic components is far likelier to finish first, so it is charged as on other boards.
const COST_ON_STONES: u64 = 128;
const COST_ELSEWHERE: u64 = 8;

/// The route that solves every position below the start.
pub struct Walk<P> {
    explorer: Explorer,
    /// The game as the search sees it, which gives the order of the options.
    parts: P,
    start: Position,
    play: Play,
    /// The fuel of all its turns so far.
    fuel: u64,
}

/// The route that searches only as much as it needs.
pub struct Search<P> {
    searcher: Searcher<P>,
    start: Position,
    /// How much fuel one move of the search costs. If the method is switched off, the cost is so high that the search
    /// works only once it is the last route left.
    cost: u64,
    summary: Summary,
    /// The access to a checkpoint, if there is one. The first turn hands it to the searcher.
    recorder: Option<Recorder>,
}

impl<P: Parts> Walk<P> {
    pub fn new(explorer: Explorer, parts: P, start: &Position, play: Play) -> Self {
        Walk { explorer, parts, start: start.clone(), play, fuel: 0 }
    }
}

impl<P: Parts> Route for Walk<P> {
    fn summary(&self) -> Summary {
        Summary::Walk { automorphisms: self.explorer.has_automorphisms() }
    }

    fn advance(&mut self, turn: Turn, budget: &Budget) -> Result<Progress> {
        self.fuel = self.fuel.saturating_add(turn.fuel.unwrap_or(u64::MAX));
        Ok(match if_it_fits(self.explorer.values_within(&self.start, self.fuel, budget))? {
            Some(Some(values)) => {
                Method::Walk.note();
                Progress::Solved(self.play.value(values))
            }
            Some(None) => Progress::Unfinished,
            None => Progress::GaveUp,
        })
    }

    fn option_with(&mut self, wanted: u32, budget: &Budget) -> Result<Position> {
        let key = self.parts.space().key(&self.start);
        let whole = self.parts.enter(&key);
        let keys = options_in_order(&mut self.parts, &whole, budget)?;
        let mut options = keys.iter().map(|(option, _)| self.parts.after_move(&key, &whole, option));
        let value = |option: &Position| self.explorer.get(option).map(|values| self.play.value(values));
        Ok(options.find(|option| value(option) == Some(wanted)).expect(HAS_OPTION))
    }
}

impl Search<Space> {
    pub fn of_whole_positions(game: &Game, start: &Position, play: Play) -> Self {
        Search::new(
            game.space.clone(),
            game,
            start,
            play,
            Summary::Search { components: false, canonical_forms: false },
            "positions",
        )
    }
}

impl Search<StoneGame> {
    pub fn of_components(stones: StoneGame, game: &Game, start: &Position, play: Play) -> Self {
        let summary =
            Summary::Search { components: play == Play::Normal, canonical_forms: stones.has_canonical_forms() };
        let keys = game.ledger.as_ref().map(|_| stones.meaning_of_keys()).unwrap_or_default();
        Search::new(stones, game, start, play, summary, &keys)
    }
}

impl<P: Parts> Search<P> {
    fn new(parts: P, game: &Game, start: &Position, play: Play, summary: Summary, keys: &str) -> Self {
        let on_stones = matches!(&game.space, Space::Packed(mover) if mover.layout().has_stones());
        let is_likely = summary == Summary::Search { components: true, canonical_forms: true };
        let cost = if on_stones && !is_likely { COST_ON_STONES } else { COST_ELSEWHERE };
        let cost = if game.engine.allows(Method::Search) { cost } else { u64::MAX };
        let kind = || format!("{} play, {keys}", if play == Play::Normal { "normal" } else { "misere" });
        let recorder =
            game.ledger.as_ref().map(|ledger| Recorder::new(ledger, &game.scheme, &kind(), game.engine.is_eager()));
        Search { searcher: Searcher::new(parts, play), start: start.clone(), cost, summary, recorder }
    }
}

impl<P: Parts> Route for Search<P> {
    fn summary(&self) -> Summary {
        self.summary
    }

    fn advance(&mut self, turn: Turn, budget: &Budget) -> Result<Progress> {
        if let Some(recorder) = self.recorder.take() {
            self.searcher.go_on_from(recorder, budget)?;
        }
        let fuel = turn.fuel.map(|fuel| fuel / self.cost);
        let value = match turn.only_outcome {
            true => self.searcher.is_lost(&self.start, fuel, budget)?.map(|is_lost| u32::from(!is_lost)),
            false => self.searcher.value(&self.start, fuel, budget)?,
        };
        Ok(value.map_or(Progress::Unfinished, Progress::Solved))
    }

    fn option_with(&mut self, wanted: u32, budget: &Budget) -> Result<Position> {
        self.searcher.option_with(&self.start, wanted, budget)
    }
}
