//! The indivisible positions of one game, as games of a misère quotient.

use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::solve::quotient::{Element, HeapGames, Quotient, Word};
use crate::solve::{Agenda, Game, Parts, Period, Play, StoneGame};

pub trait Pool: Send {
    /// Adds what is missing of a position and of all below it, and gives it as a sum.
    fn add(&mut self, position: &Position, quotient: &mut Quotient, budget: &Budget) -> Result<Word>;

    /// An option whose element times `context` is in the P-portion, of a position that has been added.
    fn option(
        &mut self,
        position: &Position,
        context: Element,
        quotient: &mut Quotient,
        budget: &Budget,
    ) -> Result<Option<Position>>;

    fn period(&self) -> Option<Period> {
        None
    }
}

pub fn pool(game: &Game, budget: &Budget) -> Box<dyn Pool> {
    if let Some(heaps) = HeapGames::of(game, budget) {
        return Box::new(heaps);
    }
    // It is in normal play that stones are split into their components.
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

/// Adds the parts below a position depth first, and can go on where it stopped.
struct Walk<P> {
    parts: P,
    /// For each part, its number in the quotient.
    games: Agenda<u32>,
}

impl<P: Parts> Walk<P> {
    fn new(parts: P) -> Self {
        Walk { parts, games: Agenda::default() }
    }

    /// The position as a sum. There is none yet if some part is missing, which then waits its turn.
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
            // A shape may not be recognised this time. Then it is added again, which changes no element.
            let word = self.add(&option, quotient, budget)?;
            if quotient.is_lost_beside(&word, context) {
                return Ok(Some(option));
            }
        }
        Ok(None)
    }
}
