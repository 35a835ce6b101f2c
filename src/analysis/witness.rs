//! The smallest evidence that a game is not flat, or not projective.

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::graph::{Property, Space, Survey, Values};
use crate::scheme::Position;

#[derive(Debug, PartialEq)]
pub struct Witness {
    pub breaks: Property,
    /// 1 or 2, as the definition of flatness numbers them.
    pub condition: u8,
    pub position: (Position, Values),
    pub option: (Position, Values),
}

impl Witness {
    /// There is none for a projective game.
    pub fn find(survey: &Survey, space: &mut Space, budget: &Budget) -> Result<Option<Witness>> {
        let broken = [Property::Flat, Property::Projective]
            .into_iter()
            .find_map(|property| Some((property, survey.census.breaker(property)?)));
        let Some((breaks, position)) = broken else { return Ok(None) };
        let values = survey.values(position);
        // Where condition 2 fails, the options in the core all have one value, so each is a witness.
        let offends =
            |option: Values| if values.in_core() { option.grundy <= 1 && !option.in_core() } else { option.in_core() };
        let mut options = space.options(position, budget)?.into_iter().map(|option| (survey.values(&option), option));
        let (option_values, option) =
            options.find(|option| offends(option.0)).expect("a broken condition has an option");
        let condition = if values.in_core() { 1 } else { 2 };
        Ok(Some(Witness { breaks, condition, position: (position.clone(), values), option: (option, option_values) }))
    }
}
