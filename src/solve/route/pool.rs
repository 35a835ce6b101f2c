//! Feeds the positions of one game to a misère quotient. Each indivisible part, such as a heap or a component, becomes
//! one game of the quotient.

use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::solve::quotient::{Element, HeapGames, Quotient, Word};
use crate::solve::{Agenda, Game, Parts, Period, Play, StoneGame};

/// The parts of one game's positions that have been added to a quotient.
pub trait Pool: Send {
    /// Adds the parts of a position and of all below it, unless they are there already. Gives the position as a sum of
    /// the quotient's games.
    fn add(&mut self, position: &Position, quotient: &mut Quotient, budget: &Budget) -> Result<Word>;

    /// An option whose element times `context` is in the P-portion, or `None` if there is no such option. The position
    /// must have been added.
    fn option(
        &mut self,
        position: &Position,
        context: Element,
        quotient: &mut Quotient,
        budget: &Budget,
    ) -> Result<Option<Position>>;

    /// The period that has been proved for the elements of heaps, if any.
    fn period(&self) -> Option<Period> {
        None
    }
}

/// The pool that suits a game's board.
pub fn pool(game: &Game, budget: &Budget) -> Box<dyn Pool> {
    if let Some(heaps) = HeapGames::of(game, budget) {
        return Box::new(heaps);
    }
    // Ask for normal play, because only then does a `StoneGame` split positions into their components.
    match StoneGame::new(game, Play::Normal, budget) {
        Some(stones) => Box::new(Walk::new(stones)),
        None => Box::new(Walk::new(game.space.clone())),
    }
}

impl Pool for HeapGames {
    fn add(&mut self, position: &Position, quotient: &mut Quotient, budget: &Budget) -> Result<Word> {
        self.reach(position.sizes().first().copied().unwrap_or(0), quotient, budget)?;
        Ok(self.word(position.sizes()))
    }

    fn option(
        &mut self,
        position: &Position,
        context: Element,
        quotient: &mut Quotient,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        let &[heap] = position.sizes() else { return Ok(None) };
        Ok(self.replacement(heap, &|word| quotient.is_lost_beside(word, context), budget)?.map(Position::Sizes))
    }

    fn period(&self) -> Option<Period> {
        self.proved
    }
}

/// The pool for any board. It adds the parts below a position depth first, and can resume after running out of fuel.
struct Walk<P> {
    parts: P,
    /// For each part, its number in the quotient.
    games: Agenda<u32>,
}

impl<P: Parts> Walk<P> {
    fn new(parts: P) -> Self {
        Walk { parts, games: Agenda::default() }
    }

    /// The position as a sum of the quotient's games, or `None` if some part has not been added yet. The missing parts
    /// are then put on the agenda.
    fn word(&mut self, key: &[u64], budget: &Budget) -> Result<Option<Word>> {
        let mut keys = Vec::new();
        let mut word = Some(Word::new());
        self.parts.split(key, &mut keys);
        for part in keys.chunks_mut(key.len()) {
            self.parts.standardise(part, budget);
            match self.games.ask(part, budget)? {
                Some(&game) => word.iter_mut().for_each(|word| word.push(game)),
                None => word = None,
            }
        }
        Ok(word)
    }

    /// Adds every part on the agenda to the quotient, each after the parts of its options.
    fn finish(&mut self, quotient: &mut Quotient, budget: &Budget) -> Result<()> {
        while let Some(key) = self.games.first() {
            let mut keys = Vec::new();
            self.parts.options(&key, &mut keys, budget)?;
            quotient.spend(keys.len() as u64 + 1)?;
            let options: Vec<Option<Word>> =
                keys.chunks(key.len()).map(|option| self.word(option, budget)).collect::<Result<_>>()?;
            if let Some(options) = options.into_iter().collect() {
                self.games.answer(quotient.add(options, budget)?);
            }
            budget.check()?;
        }
        Ok(())
    }
}

impl<P: Parts> Pool for Walk<P> {
    fn add(&mut self, position: &Position, quotient: &mut Quotient, budget: &Budget) -> Result<Word> {
        let key = self.parts.space().key(position);
        let key = self.parts.enter(&key);
        loop {
            self.finish(quotient, budget)?;
            if let Some(word) = self.word(&key, budget)? {
                return Ok(word);
            }
        }
    }

    fn option(
        &mut self,
        position: &Position,
        context: Element,
        quotient: &mut Quotient,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        for option in self.parts.space().options(position, budget)? {
            // A part may get another standard key than it got before. It is then added again, which changes no element.
            let word = self.add(&option, quotient, budget)?;
            if quotient.is_lost_beside(&word, context) {
                return Ok(Some(option));
            }
        }
        Ok(None)
    }
}
