//! Tests some conditions about a position on a batch of positions.

use std::sync::Arc;

use super::columns::{Column, LANES, Program};
use super::{Machine, Registers};
use crate::base::budget::Budget;
use crate::base::tuning::{Method, Tuning};
use crate::eval::Scheme;
use crate::plan::lower::Recipe;
use crate::plan::term::{Term, Terms, Var};

/// A tester of several conditions. The caller fills each [input](Tester::input), with one *lane* for each position, and
/// then calls [`Tester::run`].
#[derive(Clone)]
pub struct Tester {
    terms: Arc<Terms>,
    recipes: Arc<[Recipe]>,
    conditions: Vec<Term>,
    /// The variables of A, and then those that are supplied together with A.
    inputs: Vec<Var>,
    mode: Mode,
}

#[derive(Clone)]
enum Mode {
    /// All the lanes at once.
    Columns(Program),
    /// One lane at a time, with a column for each input.
    Lanes(Registers, Vec<Column>),
}

impl Tester {
    pub(in crate::plan) fn new(
        terms: Terms,
        recipes: &[Recipe],
        conditions: Vec<Term>,
        given: &[Var],
        tuning: Tuning,
    ) -> Tester {
        let inputs: Vec<Var> =
            (0..terms.layout.before.len()).map(|index| terms.before(index)).chain(given.iter().copied()).collect();
        let mode = match Program::new(&terms, &conditions).filter(|_| tuning.allows(Method::Columns)) {
            Some(program) => Mode::Columns(program),
            None => Mode::Lanes(Registers::new(&terms), vec![[0; LANES]; inputs.len()]),
        };
        Tester { terms: terms.into(), recipes: recipes.into(), conditions, inputs, mode }
    }

    /// How many conditions are tested.
    pub fn conditions(&self) -> usize {
        self.conditions.len()
    }

    /// The column of one input: a pile's size or a stone's bit, or after all those, a value that is supplied with the
    /// position.
    #[inline]
    pub fn input(&mut self, index: usize) -> &mut Column {
        match &mut self.mode {
            Mode::Columns(program) => program.input(self.inputs[index].index()),
            Mode::Lanes(_, columns) => &mut columns[index],
        }
    }

    /// Tests the first `lanes` positions. `results` gets, for each condition, the bit set of the lanes in which it
    /// holds. The return value is the bit set of the lanes in which the tester gave up.
    pub fn run(&mut self, lanes: usize, results: &mut [u128], scheme: &Scheme, budget: &Budget) -> u128 {
        let (registers, columns) = match &mut self.mode {
            Mode::Lanes(registers, columns) => (registers, columns),
            Mode::Columns(program) => {
                Method::Columns.note();
                program.run();
                let word = |half: &[i64]| {
                    half.iter().enumerate().fold(0, |bits, (lane, &holds)| bits | (holds as u64) << lane)
                };
                for (at, result) in results.iter_mut().enumerate() {
                    let (low, high) = program.output(at)[..lanes].split_at(lanes.min(64));
                    *result = u128::from(word(low)) | u128::from(word(high)) << 64;
                }
                return 0;
            }
        };
        results.fill(0);
        (0..lanes).fold(0, |unanswered, lane| {
            let mut machine = Machine::new(&self.terms, &self.recipes, scheme, budget, registers);
            self.inputs.iter().zip(columns.iter()).for_each(|(&var, column)| machine.set(var, column[lane]));
            machine.load_position(std::iter::empty());
            results
                .iter_mut()
                .zip(&self.conditions)
                .for_each(|(result, &condition)| *result |= u128::from(machine.holds(condition)) << lane);
            unanswered | u128::from(machine.gave_up) << lane
        })
    }
}
