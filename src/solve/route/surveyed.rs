//! Solves every position below the start in one go, as `analyze` does.

use super::{HAS_OPTION, Progress, Route, Summary, Turn, if_it_fits};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::solve::{Game, Play, Scope, Survey, TableOutline};

pub struct Surveyed {
    game: Game,
    start: Position,
    play: Play,
    /// If this is set, the route gives up unless the rule allows a dense table that fits in memory.
    needs_table: bool,
    survey: Option<Survey>,
}

impl Surveyed {
    pub fn by_any_means(game: &Game, start: &Position, play: Play) -> Surveyed {
        Surveyed { game: game.clone(), start: start.clone(), play, needs_table: false, survey: None }
    }

    pub fn in_a_table(game: &Game, start: &Position, play: Play) -> Surveyed {
        Surveyed { needs_table: true, ..Surveyed::by_any_means(game, start, play) }
    }
}

impl Route for Surveyed {
    fn summary(&self) -> Summary {
        if self.needs_table { Summary::DenseTable } else { Summary::Walk { automorphisms: false } }
    }

    fn may_serve(&self, budget: &Budget) -> Result<bool> {
        let outline = self.game.table_outline(&self.start, Scope::Reachable, budget)?;
        Ok(!self.needs_table || matches!(outline, Some(TableOutline::Table { .. })))
    }

    fn advance(&mut self, _: Turn, budget: &Budget) -> Result<Progress> {
        self.survey = if self.needs_table {
            if_it_fits(self.game.quick_survey(&self.start, budget))?.flatten()
        } else {
            Some(self.game.survey(&self.start, Scope::Reachable, budget)?)
        };
        let value = self.survey.as_ref().map(|survey| self.play.value(survey.values(&self.start)));
        Ok(value.map_or(Progress::GaveUp, Progress::Solved))
    }

    fn option_with(&mut self, wanted: u32, budget: &Budget) -> Result<Position> {
        let survey = self.survey.as_ref().expect("it has the value");
        let suits = |values| self.play.value(values) == wanted;
        let options = survey.options_with(&mut self.game.space, &self.start, &suits, budget)?;
        Ok(options.into_iter().next().expect(HAS_OPTION))
    }
}
