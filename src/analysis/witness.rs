//! The smallest evidence that a game is not flat, or not projective.

use super::OddSum;
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::solve::{Property, Space, Survey, Values};

/// A position and one of its options that together break flatness or projectivity.
#[derive(Debug, PartialEq)]
pub struct Witness {
    pub breaks: Property,
    /// Which condition in the definition of flatness is broken: 1 or 2.
    pub condition: u8,
    pub position: (Position, Values),
    pub option: (Position, Values),
    /// A sum that shows the effect, if the game is not flat and a short search finds such a sum.
    pub sum: Option<OddSum>,
}

impl Witness {
    /// The smallest witness against flatness, or else against projectivity. `None` if the game is projective, or these
    /// properties do not apply to it.
    pub fn find(survey: &Survey, space: &mut Space, budget: &Budget) -> Result<Option<Witness>> {
        let broken = [Property::Flat, Property::Projective]
            .into_iter()
            .find_map(|property| Some((property, survey.census.counterexample(property)?)));
        let Some((breaks, position)) = broken else { return Ok(None) };
        let values = survey.values(position);
        // Where condition 2 fails, the options in the core all have one value, so each is a witness.
        let offends =
            |option: Values| if values.in_core() { option.grundy <= 1 && !option.in_core() } else { option.in_core() };
        let option = survey.options_with(space, position, &offends, budget)?.into_iter().next();
        let option = option.expect("a broken condition has an option");
        Ok(Some(Witness {
            breaks,
            condition: if values.in_core() { 1 } else { 2 },
            position: (position.clone(), values),
            option: (option.clone(), survey.values(&option)),
            sum: if breaks == Property::Flat { OddSum::find(space, position, budget)? } else { None },
        }))
    }
}
