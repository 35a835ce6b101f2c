//! Gives the routes turns until one has the value.
//!
//! In the first round the routes go one at a time, so that a quick route spares the rest. Later rounds grow longer, and
//! in them the routes work in parallel. A turn is measured in moves and not in time, and the first route in order wins
//! a tie, so the same route wins on any number of threads.

use super::choice::routes;
use super::{Progress, Route, Summary, Turn};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::solve::{Game, Play};

/// The moves that each route may make in the first round. From the third round on, each round has half as many again.
const FIRST_FUEL: u64 = 1 << 16;

pub struct Schedule {
    /// The routes that have not given up. The last route never gives up.
    routes: Vec<Box<dyn Route>>,
    given_up: Vec<Summary>,
    fuel: u64,
    /// Whether the value need only tell who wins.
    pub(super) only_outcome: bool,
}

/// A position's value, with the route that found it.
pub(super) struct Answer {
    pub value: u32,
    route: Box<dyn Route>,
    given_up: Vec<Summary>,
}

impl Schedule {
    pub fn new(game: &Game, start: &Position, play: Play, budget: &Budget) -> Result<Schedule> {
        game.scheme.require_impartial("this", "it needs Grundy values")?;
        let routes = routes(game, start, play, budget)?;
        budget.check()?;
        Ok(Schedule {
            routes,
            given_up: Vec::new(),
            fuel: if game.engine.is_eager() { 2 } else { FIRST_FUEL },
            only_outcome: false,
        })
    }

    /// The routes that would be tried, in order. It explores no position.
    pub fn outline(&self, budget: &Budget) -> Result<Vec<Summary>> {
        let mut summaries = Vec::new();
        for route in &self.routes {
            summaries.extend(route.may_serve(budget)?.then(|| route.summary()));
        }
        Ok(summaries)
    }

    /// Gives the routes turns until one has the value.
    pub(super) fn run(mut self, budget: &Budget) -> Result<Answer> {
        let mut at = 0;
        while at < self.routes.len() {
            let turn = self.turn(true);
            let progress = self.routes[at].advance(turn, budget);
            if let Some(solved) = self.record(&mut at, progress)? {
                return Ok(solved);
            }
        }
        loop {
            let turn = self.turn(false);
            let mut at = 0;
            for progress in side_by_side(&mut self.routes, turn, budget) {
                if let Some(solved) = self.record(&mut at, progress)? {
                    return Ok(solved);
                }
            }
            self.fuel = self.fuel.saturating_add(self.fuel / 2);
        }
    }

    fn turn(&self, is_first: bool) -> Turn {
        Turn { fuel: (self.routes.len() > 1).then_some(self.fuel), is_first, only_outcome: self.only_outcome }
    }

    /// Takes note of the progress of the route with index `at`, and leaves `at` at the route whose turn is next. Gives
    /// the answer if this route has found it.
    fn record(&mut self, at: &mut usize, progress: Result<Progress>) -> Result<Option<Answer>> {
        match progress {
            Ok(Progress::Solved(value)) => {
                let given_up = std::mem::take(&mut self.given_up);
                return Ok(Some(Answer { value, route: self.routes.remove(*at), given_up }));
            }
            Ok(Progress::Unfinished) => *at += 1,
            Ok(Progress::GaveUp) => self.given_up.push(self.routes.remove(*at).summary()),
            // The last route cannot give up, so drop the route before it to free memory.
            Err(limit) if limit.is_out_of_memory() && *at > 0 && *at + 1 == self.routes.len() => {
                self.routes.remove(*at - 1);
            }
            Err(error) => return Err(error),
        }
        Ok(None)
    }
}

impl Answer {
    /// An option with the value `wanted`, which is smaller than the position's own.
    pub fn option_with(&mut self, wanted: u32, budget: &Budget) -> Result<Position> {
        self.route.option_with(wanted, budget)
    }

    /// How the value was found. If a misère sum had to be solved whole because a part was not flat, the list says that
    /// first.
    pub fn summaries(&self) -> Vec<Summary> {
        let own = self.route.summary();
        let is_reason =
            |given_up: &Summary| matches!(given_up, Summary::FlatParts { .. }) && !matches!(own, Summary::Quotient(..));
        let reasons = self.given_up.iter().copied().filter(is_reason);
        let mut summaries = Vec::new();
        for summary in reasons.chain([own]).chain(self.route.summaries_of_parts()) {
            summaries.extend((!summaries.contains(&summary)).then_some(summary));
        }
        summaries
    }
}

/// Gives each route a turn, in parallel. A route that can use several threads gets the threads that the others have
/// finished with.
fn side_by_side(routes: &mut [Box<dyn Route>], turn: Turn, budget: &Budget) -> Vec<Result<Progress>> {
    let (last, others) = match routes {
        [] => return Vec::new(),
        [only] => return vec![only.advance(turn, budget)],
        [others @ .., last] => (last, others),
    };
    let first = || side_by_side(others, turn, budget);
    let (mut all, of_last) = budget.team().join(first, || last.advance(turn, budget));
    all.push(of_last);
    all
}
