//! The positions on which a guess is fitted and tested. They come from the game, or from its rule on a larger board.

#![expect(clippy::cast_possible_truncation, reason = "a cast from a float rounds, and saturates")]

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;
use std::time::Duration;

use foldhash::fast::FixedState;

use super::spelling::Vocabulary;
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::eval::{Position, Replacement, Scheme, Value};
use crate::solve::{Engine, Game, Play, Scope, Sequence, Survey, Winner};

/// A board stops growing at about this many positions or moves, or when it has used this much time or memory.
const MAX_POSITIONS: f64 = 150_000.0;
const MAX_MOVES: f64 = 1.5e8;
const TIME_TO_ENLARGE: Duration = Duration::from_millis(2500);
const BYTES_TO_ENLARGE: usize = 400 << 20;
/// The longest nim-sequence of heaps that is worked out.
const LAST_HEAP: i64 = 1 << 15;
/// A scope with three times this many positions is thinned: about this many of the smallest are kept, and as many again
/// from the rest.
const MAX_KEPT: usize = 120_000;

/// One position as a list of numbers, with its values.
pub struct Sample {
    pub numbers: Vec<i64>,
    /// The Grundy value, or `None` if it is infinite.
    pub grundy: Option<i64>,
    /// Whether the player to move loses, in normal play and in misère play.
    pub is_lost: [bool; 2],
}

/// A game that has been solved, on which a guess can be tried as a claim.
pub struct Solved {
    pub game: Game,
    pub survey: Survey,
}

impl Sample {
    /// The greatest absolute value among the position's numbers.
    pub fn size(&self) -> i64 {
        self.numbers.iter().map(|number| number.saturating_abs()).max().unwrap_or(0)
    }
}

impl Solved {
    fn positions(&self) -> f64 {
        u64::try_from(&self.survey.census.counts.positions).unwrap_or(u64::MAX) as f64
    }

    fn moves(&self) -> f64 {
        u64::try_from(&self.survey.census.counts.moves).unwrap_or(u64::MAX) as f64
    }

    /// The same game solved over all positions, reachable or not, or `None` if that is too large or fails.
    pub fn widened(&self, budget: &Budget) -> Result<Option<Solved>> {
        let allowance = budget.inner(Some(TIME_TO_ENLARGE)).at_most(BYTES_TO_ENLARGE);
        let most = (20.0 * MAX_POSITIONS).max(2.0 * self.positions());
        let solved = solve(&self.game.scheme, &self.survey.start, Scope::All, most, self.game.engine, &allowance);
        budget.check_now().map(|()| solved)
    }

    /// The game on the largest board that the limits allow, or `None` if no parameter enlarges the board.
    ///
    /// A parameter is increased only if that adds positions and changes the value of no existing position.
    pub fn enlarged(&self, budget: &Budget) -> Result<Option<Solved>> {
        let allowance = budget.inner(Some(TIME_TO_ENLARGE)).at_most(BYTES_TO_ENLARGE);
        let params = self.game.scheme.module.params().map(|(index, _)| index);
        let serving =
            params.filter(|&param| self.positions() < MAX_POSITIONS && self.grown(&[param], 0.0, &allowance).is_some());
        let serving: Vec<usize> = serving.collect();
        let mut best: Option<Solved> = None;
        let mut rate = 0.1;
        // The factors by which the next step is expected to multiply the positions and the moves.
        let mut growth = [1.0, 1.0];
        loop {
            let last = best.as_ref().unwrap_or(self);
            let fits =
                last.positions() * growth[0] <= 2.0 * MAX_POSITIONS && last.moves() * growth[1] <= 2.0 * MAX_MOVES;
            let is_wanted = !serving.is_empty() && fits && last.positions() < MAX_POSITIONS;
            let Some(next) = is_wanted.then(|| last.grown(&serving, rate, &allowance)).flatten() else { break };
            growth = [next.positions() / last.positions(), next.moves() / last.moves().max(1.0)];
            if growth[0] < 1.7 && rate < 1.0 {
                rate *= 2.0;
                growth = growth.map(|factor| factor * factor);
            }
            best = Some(next);
        }
        budget.check_now().map(|()| best)
    }

    /// The game with `params` increased by the fraction `rate`, and by at least 1. `None` unless the new game can be
    /// solved, has more positions, contains at least half of these, and gives them the same values.
    fn grown(&self, params: &[usize], rate: f64, budget: &Budget) -> Option<Solved> {
        let scheme = &self.game.scheme;
        let value = |(index, _)| {
            if params.contains(&index) {
                larger(scheme.constant(index), rate)
            } else {
                Some(scheme.constant(index).clone())
            }
        };
        let replacements = scheme.module.params().map(|param| Some((param.0, Replacement::Value(value(param)?))));
        let own =
            Arc::new(Scheme::bind(scheme.module.clone(), &replacements.collect::<Option<Vec<_>>>()?, budget).ok()?);
        (Vocabulary::of(&own)?.piles == Vocabulary::of(scheme)?.piles).then_some(())?;
        let next = solve(&own, &own.start, self.survey.scope, 8.0 * MAX_POSITIONS, self.game.engine, budget)?;
        let mut shared = 0;
        let agrees = self.survey.scan(budget, &mut |position, values| {
            let there =
                own.read_position(&scheme.spell(position)).ok().and_then(|position| next.survey.find(&position));
            let here = self.survey.standing_in_scan(position, values);
            shared += u64::from(there.is_some());
            let agrees = there.is_none_or(|there| {
                there.grundy() == here.grundy() && there.winner(Play::Misere) == here.winner(Play::Misere)
            });
            budget.check().map(|()| agrees)
        });
        (agrees == Ok(true) && 2.0 * shared as f64 >= self.positions() && next.positions() > self.positions())
            .then_some(next)
    }

    /// The game's positions, smallest first. A large scope is thinned (see `MAX_KEPT`).
    pub fn samples(&self, budget: &Budget) -> Result<Vec<Sample>> {
        let scheme = &self.game.scheme;
        let sample = |position: &Position, values| {
            let standing = self.survey.standing_in_scan(position, values);
            let grundy = standing.grundy().and_then(|grundy| grundy.finite()).map(i64::from);
            let is_lost = [Play::Normal, Play::Misere].map(|play| standing.winner(play) == Winner::Previous);
            Sample { numbers: Vocabulary::numbers(scheme, position), grundy, is_lost }
        };
        let mut whole_up_to = i64::MAX;
        let share = (self.positions() / MAX_KEPT as f64) as u64;
        if share > 2 {
            let mut counts = BTreeMap::<i64, usize>::new();
            self.survey.scan(budget, &mut |position, values| {
                *counts.entry(sample(position, values).size()).or_default() += 1;
                budget.check().map(|()| true)
            })?;
            let totals = counts
                .into_iter()
                .scan(0, |total, (size, count)| Some((size, *total + count)).inspect(|own| *total = own.1));
            whole_up_to = totals.take_while(|&(_, total)| total <= MAX_KEPT).last().map_or(0, |(size, _)| size);
        }
        let mut samples = Vec::new();
        self.survey.scan(budget, &mut |position, values| {
            let own = sample(position, values);
            if own.size() <= whole_up_to || FixedState::default().hash_one(position) % share == 0 {
                samples.push(own);
            }
            budget.check().map(|()| true)
        })?;
        samples.sort_by(|a, b| (a.size(), &a.numbers).cmp(&(b.size(), &b.numbers)));
        Ok(samples)
    }

    /// The single heaps of a game on `heaps`, as far as their values can be found quickly. They have no misère
    /// outcomes.
    pub fn single_heaps(&self, budget: &Budget) -> Result<Vec<Sample>> {
        let allowance = budget.inner(Some(TIME_TO_ENLARGE)).at_most(BYTES_TO_ENLARGE);
        let mut sequence = Sequence::new(&self.game, 0, LAST_HEAP, &allowance);
        // The values found before an error or a limit are still right.
        sequence.complete(&self.game, &allowance).ok();
        // The length is rounded down to a power of two, so that the result seldom depends on the machine's speed.
        let last = (*sequence.known().end()).checked_ilog2().map_or(0, |bits| 1 << bits);
        let sample = |heap: i64| {
            sequence.value(heap).map(|value| Sample {
                numbers: vec![heap],
                grundy: Some(value.into()),
                is_lost: [value == 0, false],
            })
        };
        budget.check_now().map(|()| (1..=last).filter_map(sample).collect())
    }
}

/// The solved game, or `None` after an error or a limit, or if the scope is `All` and has more than `most` positions.
fn solve(
    scheme: &Arc<Scheme>,
    start: &Position,
    scope: Scope,
    most: f64,
    engine: Engine,
    budget: &Budget,
) -> Option<Solved> {
    let count =
        scheme.count_all(start).filter(|_| scope == Scope::All).map(|count| u64::try_from(count).unwrap_or(u64::MAX));
    count.is_none_or(|count| count as f64 <= most).then_some(())?;
    let game = Game::below(scheme, start, engine, budget).ok()?;
    Some(Solved { survey: game.survey_any(start, scope, budget).ok()?, game })
}

/// A number or a list of numbers made larger, or `None` for any other value.
fn larger(value: &Value, rate: f64) -> Option<Value> {
    match value {
        Value::Int(number @ 0..0x1_0000_0000) => {
            Some(Value::Int(number + (number * ((rate * 100.0) as u64).narrow::<i64>() / 100).max(1)))
        }
        Value::List(items) => Some(Value::List(items.iter().map(|item| larger(item, rate)).collect::<Option<_>>()?)),
        _ => None,
    }
}
