//! Misère play on a sum of any parts, by the quotient of all that they can become.

use std::collections::HashMap;
use std::sync::Arc;

use super::parts::Sum;
use super::pool::{Pool, pool};
use super::{Progress, Route, Summary, Turn};
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::Result;
use crate::base::tuning::Method;
use crate::eval::Position;
use crate::solve::quotient::{Element, IDENTITY, MAX_ORDER, Quotient, Word, is_out_of_fuel};
use crate::solve::{Game, all_but_each};

/// With heaps the first turn is this many times as long, because a period may end the work before any other route
/// starts.
const HEAD_START: u64 = 16;
/// How many moves of a walk one unit of the quotient's work counts for, after the first turn.
const COST: u64 = 4;

pub struct ByQuotient {
    game: Game,
    start: Position,
    has_heaps: bool,
    quotient: Quotient,
    /// One pool for each game, by the address of its scheme, which `game` keeps alive.
    pools: HashMap<usize, Box<dyn Pool>>,
}

impl Route for ByQuotient {
    fn summary(&self) -> Summary {
        let period = self.pools.values().find_map(|pool| pool.period()).filter(|_| self.pools.len() == 1);
        Summary::Quotient(self.quotient.monoid().order(), period)
    }

    fn advance(&mut self, turn: Turn, budget: &Budget) -> Result<Progress> {
        self.quotient.fuel = turn.fuel.map_or(u64::MAX, |fuel| match (turn.is_first, self.has_heaps) {
            (true, true) => HEAD_START * fuel,
            (true, false) => fuel,
            (false, _) => fuel / COST,
        });
        match self.settle(budget) {
            Ok(()) => {}
            Err(limit) if limit.is_stop() => return Err(limit),
            Err(limit) if is_out_of_fuel(&limit) => return Ok(Progress::Unfinished),
            // An error in the rule may be at a heap that the start cannot reach.
            Err(_) => return Ok(Progress::GaveUp),
        }
        Method::Quotients.note();
        self.quotient.fuel = u64::MAX;
        let element = self.element(&self.game.clone(), &self.start.clone(), budget)?;
        Ok(Progress::Solved(u32::from(!self.quotient.monoid().is_lost(element))))
    }

    /// The only values are 0 and 1, so the option that is wanted is always a lost one.
    fn option_with(&mut self, _: u32, budget: &Budget) -> Result<Position> {
        let option = self.winning_move(&self.game.clone(), &self.start.clone(), IDENTITY, budget)?;
        Ok(option.expect("the quotient is verified"))
    }
}

impl ByQuotient {
    pub fn new(game: &Game, start: &Position, has_heaps: bool) -> ByQuotient {
        let quotient = Quotient::new(MAX_ORDER, game.engine);
        ByQuotient { game: game.clone(), start: start.clone(), has_heaps, quotient, pools: HashMap::new() }
    }

    /// Adds every part, and repeats that for as long as the quotient grows, because a period must be proved again in a
    /// larger quotient.
    fn settle(&mut self, budget: &Budget) -> Result<()> {
        let game = self.game.clone();
        let start = self.start.clone();
        let mut order = 0;
        while std::mem::replace(&mut order, self.quotient.monoid().order()) != order {
            self.word(&game, &start, budget)?;
        }
        Ok(())
    }

    fn element(&mut self, game: &Game, position: &Position, budget: &Budget) -> Result<Element> {
        self.word(game, position, budget).map(|word| self.quotient.element(&word))
    }

    /// A position as a sum of the quotient's games. Its parts are added if they are new.
    fn word(&mut self, game: &Game, position: &Position, budget: &Budget) -> Result<Word> {
        let Some(sum) = Sum::of(game, position) else {
            let pool = self.pools.entry(Arc::as_ptr(&game.scheme).addr()).or_insert_with(|| pool(game, budget));
            return pool.add(position, &mut self.quotient, budget);
        };
        let mut word = Word::new();
        for (at, copies) in sum.kinds() {
            let own = with_stack(|| self.word(&sum.game(at), &sum.parts[at], budget))?;
            (0..copies).for_each(|_| word.extend_from_slice(&own));
        }
        Ok(word)
    }

    /// An option whose element times `context` is in the P-portion, or `None` if there is no such option.
    fn winning_move(
        &mut self,
        game: &Game,
        position: &Position,
        context: Element,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        let Some(sum) = Sum::of(game, position) else {
            let pool = self.pools.get_mut(&Arc::as_ptr(&game.scheme).addr()).expect("it has been added");
            return pool.option(position, context, &mut self.quotient, budget);
        };
        let kinds = sum.kinds();
        let own = kinds.iter().map(|&(at, _)| with_stack(|| self.element(&sum.game(at), &sum.parts[at], budget)));
        let own: Vec<Element> = own.collect::<Result<_>>()?;
        let monoid = self.quotient.monoid();
        let copies = kinds.iter().zip(&own).flat_map(|(kind, &x)| std::iter::repeat_n(x, kind.1 - 1));
        let contexts = all_but_each(&own, IDENTITY, |x, y| monoid.times(x, y));
        let rest = monoid.product(copies.chain([context]));
        let contexts: Vec<Element> = contexts.into_iter().map(|others| monoid.times(others, rest)).collect();
        for ((at, _), context) in kinds.into_iter().zip(contexts) {
            if let Some(option) = with_stack(|| self.winning_move(&sum.game(at), &sum.parts[at], context, budget))? {
                return Ok(Some(sum.after(at, option)));
            }
        }
        Ok(None)
    }
}
