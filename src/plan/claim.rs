//! A claim about each position, compiled like a rule.

use super::formula::attempt;
use super::lower::{Guarded, Lowering, Symbol};
use super::machine::{Machine, Registers};
use super::term::{Layout, Term, Terms, Var};
use super::tuning::Tuning;
use crate::budget::Budget;
use crate::check::Query;
use crate::check::tree::Body;
use crate::scheme::{Board, Position, Scheme};

/// What a compiled claim may ask about its position, in the order in which [`Test::run`] takes the answers.
pub const GIVEN: [Query; 5] = [Query::Grundy, Query::MisereGrundy, Query::Singular, Query::Terminal, Query::Core];

#[derive(Clone)]
pub struct Test {
    terms: std::sync::Arc<Terms>,
    given: [Var; 5],
    condition: Guarded,
    registers: Registers,
}

impl Test {
    /// There is none if the claim asks about other positions than its own, or is on `heaps` or a `sum`.
    pub fn new(scheme: &Scheme, claim: &Body, largest_value: u32, tuning: Tuning, budget: &Budget) -> Option<Test> {
        if !tuning.compile_claims || !matches!(scheme.board, Board::Piles(_) | Board::Stones(_)) {
            return None;
        }
        let mut lowering = Lowering::new(scheme, Terms::new(Layout::of(scheme)), budget);
        let [position, _] = lowering.positions();
        let is_number = |query| matches!(query, Query::Grundy | Query::MisereGrundy);
        let terms = &mut lowering.terms;
        let given = GIVEN.map(|query| terms.given((0, if is_number(query) { largest_value.max(1).into() } else { 1 })));
        let answers = GIVEN.into_iter().zip(given).map(|(query, var)| {
            let answer = terms.var(var);
            (query, if is_number(query) { Symbol::Int(answer) } else { Symbol::Bool(terms.positive(answer)) })
        });
        lowering.subject = Some((position.clone(), answers.collect()));
        let condition =
            attempt(&mut lowering, tuning, |lowering| lowering.condition(claim, std::slice::from_ref(&position)))?;
        let (registers, terms) = (Registers::new(&lowering.terms), lowering.terms);
        (!terms.overflowed).then(|| Test { terms: terms.into(), given, condition, registers })
    }

    /// Whether the claim holds of `position`. There is no answer where the literal evaluator must
    /// say, as where it may raise an error.
    #[inline]
    pub fn run(&mut self, position: &Position, answers: [i64; 5], scheme: &Scheme, budget: &Budget) -> Option<bool> {
        let mut machine = Machine::new(&self.terms, &[], scheme, budget, &mut self.registers);
        self.given.into_iter().zip(answers).for_each(|(var, answer)| machine.set(var, answer));
        match position {
            Position::Stones(stones) => {
                let mut stones = stones.iter().peekable();
                machine.load_all(
                    (0..scheme.stones().len() as u32).map(|stone| stones.next_if_eq(&&stone).is_some().into()),
                );
            }
            _ => machine.load_all(position.sizes().iter().copied()),
        }
        let holds = machine.holds(self.condition.holds);
        let doubtful = self.condition.fault != Term::FALSE && machine.holds(self.condition.fault);
        (!doubtful && !machine.gave_up).then_some(holds)
    }
}
