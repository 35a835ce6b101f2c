//! Misère play on a position whose parts are all flat, by Yamasaki's Theorem 3.

use super::parts::Sum;
use super::{HAS_OPTION, Progress, Route, Summary, Turn, if_it_fits};
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::solve::{Explorer, FlatSum, Game, Property, Scope, Survey, Values};

/// A game that is not flat usually shows it within this many moves, long before a survey would end.
const PROBE: u64 = 1 << 21;
const IS_FLAT: &str = "every part has been shown to be flat";

/// The route that adds flat parts. It gives up unless every part can be shown to be flat.
pub struct FlatParts {
    sum: Sum,
    /// For each set of equal parts that has been shown to be flat: the index of the first, the number of copies, and
    /// the solved part.
    kinds: Vec<(usize, usize, Part)>,
    has_given_up: bool,
}

/// A position that is known to be flat.
enum Part {
    Surveyed(Box<Survey>, Game),
    Sum(FlatParts),
}

impl Route for FlatParts {
    fn summary(&self) -> Summary {
        Summary::FlatParts { applies: !self.has_given_up }
    }

    fn advance(&mut self, _: Turn, budget: &Budget) -> Result<Progress> {
        self.has_given_up = !self.solve_parts(budget)?;
        Ok(if self.has_given_up { Progress::GaveUp } else { Progress::Solved(self.values().misere_grundy) })
    }

    fn option_with(&mut self, wanted: u32, budget: &Budget) -> Result<Position> {
        Ok(self.option(&|values| values.misere_grundy == wanted, budget)?.expect(HAS_OPTION))
    }
}

impl FlatParts {
    pub fn new(sum: Sum) -> FlatParts {
        FlatParts { sum, kinds: Vec::new(), has_given_up: false }
    }

    /// Solves the parts until one cannot be shown to be flat. Returns whether all are flat.
    fn solve_parts(&mut self, budget: &Budget) -> Result<bool> {
        for (at, copies) in self.sum.kinds() {
            let part = with_stack(|| Part::of(self.sum.game(at), &self.sum.parts[at], budget))?;
            let Some(part) = part else { return Ok(false) };
            self.kinds.push((at, copies, part));
        }
        Ok(true)
    }

    /// The values of each part, with the copies of one kind in a row.
    fn values_of_parts(&self) -> Vec<Values> {
        self.kinds.iter().flat_map(|(_, copies, part)| std::iter::repeat_n(part.values(), *copies)).collect()
    }

    fn values(&self) -> Values {
        FlatSum::of(self.values_of_parts()).expect(IS_FLAT).values()
    }

    /// The first option whose values are `wanted`, or `None` if no option has such values.
    fn option(&mut self, wanted: &dyn Fn(Values) -> bool, budget: &Budget) -> Result<Option<Position>> {
        let others = FlatSum::without_each(&self.values_of_parts()).expect(IS_FLAT);
        let mut first_copy = 0;
        for (at, copies, part) in &mut self.kinds {
            let rest = others[first_copy];
            if let Some(option) = with_stack(|| part.option(&|own| wanted(rest.with_option(own)), budget))? {
                return Ok(Some(self.sum.after(*at, option)));
            }
            first_copy += *copies;
        }
        Ok(None)
    }
}

impl Part {
    /// The solved position, or `None` if it cannot be shown to be flat.
    fn of(game: Game, start: &Position, budget: &Budget) -> Result<Option<Part>> {
        if let Some(mut parts) = Sum::of(&game, start).map(FlatParts::new) {
            return Ok(parts.solve_parts(budget)?.then_some(Part::Sum(parts)));
        }
        let probe = if game.engine.is_eager() { 4 } else { PROBE };
        if if_it_fits(Explorer::new(game.space.clone()).soon_breaks_flatness(start, probe, budget))? == Some(true) {
            return Ok(None);
        }
        let survey = if_it_fits(game.survey(start, Scope::Reachable, budget))?;
        Ok(survey.filter(|survey| survey.census.is(Property::Flat)).map(|survey| Part::Surveyed(survey.into(), game)))
    }

    fn values(&self) -> Values {
        match self {
            Part::Surveyed(survey, _) => survey.values(&survey.start),
            Part::Sum(parts) => with_stack(|| parts.values()),
        }
    }

    fn option(&mut self, wanted: &dyn Fn(Values) -> bool, budget: &Budget) -> Result<Option<Position>> {
        match self {
            Part::Surveyed(survey, game) => {
                Ok(survey.options_with(&mut game.space, &survey.start, wanted, budget)?.into_iter().next())
            }
            Part::Sum(parts) => parts.option(wanted, budget),
        }
    }
}
