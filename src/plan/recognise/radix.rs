//! A step, which is an amount taken from each pile, as one number.

use crate::base::convert::Convert;

/// The amount taken from each pile.
pub type Step = smallvec::SmallVec<[i64; 4]>;

/// A step in mixed radix: the last pile is the lowest digit, and a pile's radix is one more than its size at the start.
pub type StepNumber = u128;

/// The number of a step, for piles whose sizes at the start are `start`.
pub fn encode(step: impl IntoIterator<Item = i64>, start: &[i64]) -> StepNumber {
    step.into_iter().zip(start).fold(0, |code, (amount, &size)| code * (size as StepNumber + 1) + amount as StepNumber)
}

/// The step that has this number. This is the inverse of [`encode`].
pub fn decode(mut code: StepNumber, start: &[i64]) -> Step {
    let mut step: Step = start.into();
    for amount in step.iter_mut().rev() {
        let radix = *amount as StepNumber + 1;
        *amount = (code % radix).narrow::<i64>();
        code /= radix;
    }
    step
}

/// From the last pile to the first: its size, and the step that takes one stone from it.
pub fn units(start: &[i64]) -> impl Iterator<Item = (StepNumber, StepNumber)> {
    start
        .iter()
        .rev()
        .scan(1, |unit, &size| Some((size as StepNumber, std::mem::replace(unit, *unit * (size as StepNumber + 1)))))
}
