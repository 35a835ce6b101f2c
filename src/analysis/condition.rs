//! Tries a claim's body on positions: compiled where that can tell, and literally elsewhere.

use super::oracle::{Answers, answer};
use crate::budget::Budget;
use crate::check::tree::Body;
use crate::diagnostic::Result;
use crate::graph::{Game, Survey, Values};
use crate::plan::{GIVEN, Test};
use crate::scheme::{Evaluator, Meter, Position};

/// One thread's means of testing one body.
pub struct Condition<'a> {
    game: &'a Game,
    survey: &'a Survey,
    body: &'a Body,
    budget: &'a Budget,
    compiled: Option<Test>,
    answers: Option<Answers<'a>>,
}

impl<'a> Condition<'a> {
    pub fn new(game: &'a Game, survey: &'a Survey, body: &'a Body, budget: &'a Budget) -> Self {
        let compiled = game
            .engine
            .tuning()
            .and_then(|tuning| Test::new(&game.scheme, body, survey.census.largest_value, tuning, budget));
        Self { game, survey, body, budget, compiled, answers: None }
    }

    /// The same condition, for another thread.
    pub fn fork(&self) -> Self {
        Self { compiled: self.compiled.clone(), answers: None, ..*self }
    }

    #[inline]
    pub fn holds(&mut self, position: &Position, values: Values) -> Result<bool> {
        let scheme = &self.game.scheme;
        let quick = self
            .compiled
            .as_mut()
            .and_then(|test| test.run(position, GIVEN.map(|query| answer(values, query)), scheme, self.budget));
        if let Some(holds) = quick {
            return Ok(holds);
        }
        let answers = self.answers.get_or_insert_with(|| Answers::from_survey(self.game, self.survey, self.budget));
        let result = Evaluator::with_oracle(scheme, Meter::unlimited(self.budget), answers)
            .call(self.body, &[scheme.value_of(position)]);
        result
            .map(|value| value.bool())
            .map_err(|error| error.during(|| format!("at the position A = {}", scheme.brief_position(position))))
    }
}
