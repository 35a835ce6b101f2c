//! The positions in scope with their values, ascending.

use super::condition::Condition;
use super::genus::{Genus, genera};
use super::oracle::Answers;
use super::scan::try_everywhere;
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::check::tree::Body;
use crate::eval::{Evaluator, Meter, Position, Value};
use crate::solve::{Game, Row, Standing, Survey};

pub type TableRow = (Position, Standing);

/// What `table` reports. After a limit, the later parts may be missing.
#[derive(Default)]
pub struct Table {
    pub rows: Option<Vec<TableRow>>,
    /// The genus of each row, if `--genus` was given.
    pub genera: Option<Vec<Genus>>,
    /// Further columns, each with its name and one value for each row.
    pub columns: Vec<(String, Vec<Value>)>,
    /// Whether a condition chose the rows.
    pub is_filtered: bool,
}

impl Table {
    /// Fills in as much as the budget allows.
    pub fn complete(
        &mut self,
        game: &Game,
        survey: &Survey,
        filter: Option<&Body>,
        with_genus: bool,
        budget: &Budget,
    ) -> Result<()> {
        if with_genus {
            game.scheme.require_impartial(
                "`--genus`",
                "a genus tells how a position plays beside Nim heaps in misère play; leave it out",
            )?;
            survey.require_finite()?;
        }
        self.is_filtered = filter.is_some();
        let rows = rows(game, survey, filter, budget)?;
        let genera = with_genus.then(|| genera(game, survey, &rows, budget)).transpose();
        let standing = |(position, values): Row| {
            let standing = survey.standing_in_scan(&position, values);
            (position, standing)
        };
        self.rows = Some(rows.into_iter().map(standing).collect());
        self.genera = genera?;
        Ok(())
    }

    /// Works out an expression for each row's position.
    pub fn add_column(
        &mut self,
        game: &Game,
        survey: &Survey,
        (name, body): &(String, Body),
        budget: &Budget,
    ) -> Result<()> {
        let scheme = &game.scheme;
        let mut answers = Answers::from_survey(game, survey, budget);
        let mut evaluator = Evaluator::with_oracle(scheme, Meter::unlimited(budget), &mut answers);
        let mut values = Vec::new();
        for (position, _) in self.rows.iter().flatten() {
            let value = evaluator.call(body, &[scheme.value_of(position)]);
            budget.grow(&mut values, 1)?;
            values.push(value.map_err(|error| {
                error.during(|| format!("at the position A = {}", scheme.brief_position(position)))
            })?);
            budget.check()?;
        }
        self.columns.push((name.clone(), values));
        Ok(())
    }
}

/// The rows whose positions satisfy `filter`, which is read as a claim's body.
pub(super) fn rows(game: &Game, survey: &Survey, filter: Option<&Body>, budget: &Budget) -> Result<Vec<Row>> {
    let Some(filter) = filter else { return survey.rows(budget) };
    let keep = |rows: &mut Vec<Row>, position: &Position, values, wanted: bool| {
        if wanted {
            budget.grow(rows, 1)?;
            rows.push((position.clone(), values));
        }
        budget.check()
    };
    let mut rows = Vec::new();
    for part in try_everywhere(survey, &Condition::new(game, survey, filter, budget), budget, &0.into(), keep)? {
        budget.grow(&mut rows, part.len())?;
        rows.extend(part);
    }
    rows.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Ok(rows)
}
