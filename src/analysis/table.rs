//! The positions in scope with their values, ascending.

use super::condition::Condition;
use super::scan::try_everywhere;
use crate::budget::Budget;
use crate::check::tree::Body;
use crate::diagnostic::Result;
use crate::graph::{Game, Row, Scope};
use crate::scheme::Position;

/// The rows whose positions satisfy `filter`, which is read as a claim's body.
pub fn table(game: &Game, start: &Position, scope: Scope, filter: Option<&Body>, budget: &Budget) -> Result<Vec<Row>> {
    let survey = game.survey(start, scope, budget)?;
    let Some(filter) = filter else { return survey.rows(budget) };
    let keep = |rows: &mut Vec<Row>, position: &Position, values, wanted: bool| {
        if wanted {
            budget.grow(rows, 1)?;
            rows.push((position.clone(), values));
        }
        budget.check()
    };
    let mut rows = Vec::new();
    for part in try_everywhere(&survey, &Condition::new(game, &survey, filter, budget), budget, keep)? {
        budget.grow(&mut rows, part.len())?;
        rows.extend(part);
    }
    rows.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Ok(rows)
}
