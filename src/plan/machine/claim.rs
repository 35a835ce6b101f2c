//! A claim about each position, compiled like a rule.

use super::tester::Tester;
use crate::base::budget::Budget;
use crate::base::tuning::{Method, Tuning};
use crate::check::Query;
use crate::check::tree::Body;
use crate::eval::{Scheme, Value};
use crate::plan::lower::formula::attempt;
use crate::plan::lower::{Lowering, Symbol};
use crate::plan::term::{Layout, Terms};

/// What a compiled claim may ask about its position. The answers are inputs of the tester, after the position's
/// variables.
pub const CLAIM_INPUTS: [Query; 5] =
    [Query::Grundy, Query::MisereGrundy, Query::Singular, Query::Terminal, Query::Core];

/// A tester of two conditions: that the claim holds, and that only the literal evaluator can say, as where the claim
/// may raise an error. The result is `None` if the claim cannot be compiled, as when it asks about other positions.
pub fn compile_claim(
    scheme: &Scheme,
    layout: Layout,
    claim: &Body,
    largest_value: u32,
    tuning: Tuning,
    budget: &Budget,
) -> Option<Tester> {
    tuning.allows(Method::CompiledClaims).then_some(())?;
    let mut lowering = Lowering::new(scheme, Terms::new(layout), tuning, budget);
    let [position, _] = lowering.positions();
    let is_number = |query| matches!(query, Query::Grundy | Query::MisereGrundy);
    let terms = &mut lowering.terms;
    let given =
        CLAIM_INPUTS.map(|query| terms.given((0, if is_number(query) { largest_value.max(1).into() } else { 1 })));
    let numbers = [given[0], given[1]].map(|var| terms.var(var));
    let answers = CLAIM_INPUTS.into_iter().zip(given).map(|(query, var)| {
        let answer = terms.var(var);
        (query, if is_number(query) { Symbol::Int(answer) } else { Symbol::Bool(terms.positive(answer)) })
    });
    let mut answers: Vec<(Query, Symbol)> = answers.collect();
    for (query, value) in [Query::Outcome, Query::MisereOutcome].into_iter().zip(numbers) {
        let is_lost = lowering.terms.within(value, 0, 0);
        answers.push((query, lowering.choice(is_lost, ["N", "P"].map(|letter| Value::Text(letter.into())).into())));
    }
    lowering.subject = Some((position.clone(), answers));
    let condition = attempt(&mut lowering, |lowering| lowering.condition(claim, std::slice::from_ref(&position)))?;
    Method::CompiledClaims.note();
    let (holds, fault) = condition.into_parts();
    (!lowering.terms.overflowed).then(|| Tester::new(lowering.terms, &[], vec![holds, fault], &given, tuning))
}
