//! Tests a claim's body on positions. Compiled code tests them in batches, and the literal evaluator takes any position
//! that the compiled code cannot decide.

use std::ops::Range;

use super::oracle::{Answers, answer};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::check::tree::Body;
use crate::eval::{Evaluator, Meter, Position};
use crate::plan::{CLAIM_INPUTS, Coding, LANES, Layout, Tester, compile_claim};
use crate::solve::{Game, Survey, Values};

/// A claim's body, ready to be tested on one thread.
pub struct Condition<'a> {
    game: &'a Game,
    survey: &'a Survey,
    body: &'a Body,
    budget: &'a Budget,
    compiled: Option<Compiled>,
    answers: Option<Answers<'a>>,
}

#[derive(Clone)]
struct Compiled {
    tester: Tester,
    coding: Coding,
    /// How many of the tester's inputs describe the position. The answers to queries such as `grundy(A)` come after
    /// them.
    variables: usize,
}

/// Called for each position with whether the condition holds of it. It returns whether to go on.
type Visit<'v> = &'v mut dyn FnMut(&Position, Values, Result<bool>) -> Result<bool>;

impl<'a> Condition<'a> {
    pub fn new(game: &'a Game, survey: &'a Survey, body: &'a Body, budget: &'a Budget) -> Self {
        let tuning =
            game.engine.tuning().filter(|_| survey.solved.has_values() && !game.scheme.module.uses_values(body));
        let compiled = tuning.zip(Layout::below(&game.scheme, &survey.start)).and_then(|(tuning, layout)| {
            let coding = Coding::new(&game.scheme, &layout, &layout.before);
            let variables = layout.before.len();
            let tester = compile_claim(&game.scheme, layout, body, survey.census.largest_value, tuning, budget)?;
            Some(Compiled { tester, coding, variables })
        });
        Self { game, survey, body, budget, compiled, answers: None }
    }

    /// The same condition, for another thread.
    pub fn fork(&self) -> Self {
        Self { compiled: self.compiled.clone(), answers: None, ..*self }
    }

    /// Tests the positions in some slots of the survey's table. Returns `false` if `visit` stopped the scan.
    pub fn scan(&mut self, slots: Range<u64>, visit: Visit) -> Result<bool> {
        let survey = self.survey;
        let mut batch = Vec::<(Position, Values)>::new();
        let mut waiting = 0;
        let ended = survey.solved.scan(slots, &mut |position, values| {
            match batch.get_mut(waiting) {
                Some((Position::Sizes(sizes), old)) => {
                    position.sizes().clone_into(sizes);
                    *old = values;
                }
                Some(row) => *row = (position.clone(), values),
                None => batch.push((position.clone(), values)),
            }
            waiting = (waiting + 1) % LANES;
            if waiting == 0 { self.try_batch(&batch, visit) } else { Ok(true) }
        })?;
        Ok(ended && self.try_batch(&batch[..waiting], visit)?)
    }

    fn try_batch(&mut self, batch: &[(Position, Values)], visit: Visit) -> Result<bool> {
        self.budget.advance(batch.len() as u64)?;
        let (holds, undecided) = self.run_compiled(batch).unwrap_or((0, !0));
        for (lane, (position, values)) in batch.iter().enumerate() {
            let result = if undecided >> lane & 1 == 1 { self.literally(position) } else { Ok(holds >> lane & 1 == 1) };
            if !visit(position, *values, result)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Runs the compiled claim on a batch. Gives two masks with a bit for each position: where the claim holds, and
    /// where it is undecided. Gives `None` if the claim is not compiled or the batch is empty.
    fn run_compiled(&mut self, batch: &[(Position, Values)]) -> Option<(u128, u128)> {
        let Compiled { tester, coding, variables } = self.compiled.as_mut()?;
        if let Position::Sizes(_) = batch.first()?.0 {
            for pile in 0..*variables {
                tester.input(pile).iter_mut().zip(batch).for_each(|(lane, row)| *lane = row.0.sizes()[pile]);
            }
        } else {
            (0..*variables).for_each(|variable| tester.input(variable).fill(0));
            for (lane, row) in batch.iter().enumerate() {
                coding.each_value(&row.0, |variable, value| tester.input(variable)[lane] = value);
            }
        }
        for (at, query) in CLAIM_INPUTS.into_iter().enumerate() {
            tester.input(*variables + at).iter_mut().zip(batch).for_each(|(lane, row)| *lane = answer(row.1, query));
        }
        let mut results = [0; 2];
        let unanswered = tester.run(batch.len(), &mut results, &self.game.scheme, self.budget);
        Some((results[0], results[1] | unanswered))
    }

    fn literally(&mut self, position: &Position) -> Result<bool> {
        let scheme = &self.game.scheme;
        let answers = self.answers.get_or_insert_with(|| Answers::from_survey(self.game, self.survey, self.budget));
        let result = Evaluator::with_oracle(scheme, Meter::unlimited(self.budget), answers)
            .call(self.body, &[scheme.value_of(position)]);
        result
            .map(|value| value.bool())
            .map_err(|error| error.during(|| format!("at the position A = {}", scheme.brief_position(position))))
    }
}
