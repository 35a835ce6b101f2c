//! `table`: every position in scope, with its values and any further columns.

use std::io::{self, Write};
use std::sync::Arc;

use super::notes::Notes;
use super::options::options;
use super::report::{Content, TEXT_AND_CSV, reports};
use super::{Audit, Error, Format, Game, Limits, Row, Scope, Value};
use crate::analysis::{self, too_long};
use crate::eval::Scheme;
use crate::input::Loaded;
use crate::render::{Sheet, csv, grid, json, latex, tables};

options! {
    /// The options of [`Game::table`].
    TableOptions {
        /// Which positions are listed.
        scope: Scope = Scope::Reachable,
        /// Keeps only the positions `A` of which this condition is true, as `--where` does.
        filter: Option<String> = None,
        /// Whether each position's genus is worked out.
        genus: bool = false,
        /// Further columns, each written `NAME=EXPR` as for `--column`.
        columns: Vec<String> = Vec::new(),
        /// Whether each pile, part or summand is written in a column of its own.
        split: bool = false,
        /// Which positions are checked against the definition afterwards.
        audit: Option<Audit> = None,
    }
}

/// The result of [`Game::table`].
pub struct Table {
    scheme: Arc<Scheme>,
    found: analysis::Table,
    is_split: bool,
    notes: Notes,
}

impl Game {
    /// Lists every position in scope with its values.
    pub fn table(&self, options: TableOptions, limits: &Limits) -> Result<Table, Error> {
        let Loaded { scheme, start } = &self.loaded;
        let budget = &limits.budget;
        let mut notes = self.notes_for(options.scope);
        let filter =
            options.filter.map(|text| notes.read(budget, |reader| reader.condition(&scheme.module, "--where", &text)));
        let filter = filter.transpose()?;
        let columns = notes.read(budget, |reader| reader.columns(&scheme.module, &options.columns))?;
        if !columns.is_empty() {
            notes.excuse_unused_names();
        }
        if options.split && !Sheet::may_split(scheme) {
            let message = "`--split` needs `piles`, `state` or `sum`, where every position has the same parts";
            return Err(Error::usage(message, "for a column of your own, use `--column`, as in `--column 'size=|A|'`"));
        }
        let mut found = analysis::Table::default();
        let completed = self.compile(&mut notes, budget).and_then(|game| {
            let survey = game.survey_any(start, options.scope, budget)?;
            found.complete(&game, &survey, filter.as_ref(), options.genus, budget)?;
            columns.iter().try_for_each(|column| found.add_column(&game, &survey, column, budget))?;
            notes.audit =
                options.audit.map(|audit| audit.survey(scheme, &survey, budget, &mut notes.diagnostics)).transpose()?;
            Ok(())
        });
        notes.keep(completed);
        notes.diagnostics.extend(too_long(found.rows.iter().flatten().filter_map(|row| row.1.canonical())));
        notes.conclude(|notes| Table { scheme: scheme.clone(), found, is_split: options.split, notes })
    }
}

impl Table {
    fn sheet(&self) -> Sheet<'_> {
        Sheet { scheme: &self.scheme, table: &self.found, is_split: self.is_split }
    }

    /// The report's JSON without the field `rows`.
    pub fn summary_json(&self) -> String {
        self.notes.json_with(())
    }

    /// The names of the columns that [`Row::parts`] fills: one for each pile, part or summand. On `stones` and `heaps`
    /// a position is not split, and its one column is `position`.
    pub fn part_names(&self) -> Vec<String> {
        Sheet { is_split: Sheet::may_split(&self.scheme), ..self.sheet() }.part_titles()
    }

    /// The names of the columns that [`TableOptions::columns`] added.
    pub fn column_names(&self) -> impl Iterator<Item = &str> {
        self.found.columns.iter().map(|(name, _)| name.as_str())
    }

    /// The values of a column that [`TableOptions::columns`] added, one for each row; or `None` if no such column has
    /// this name.
    pub fn column(&self, name: &str) -> Option<Vec<Value>> {
        let (_, values) = self.found.columns.iter().find(|column| column.0 == name)?;
        Some(values.iter().map(|value| Value::of(&self.scheme, value)).collect())
    }

    /// The positions with their values, in ascending order of position.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.found.rows.iter().flatten().enumerate().map(|(at, (position, values))| {
            Row::new(&self.scheme, position, values)
                .with_genus(self.found.genera.as_ref().map(|genera| &genera[at][..]))
        })
    }
}

impl Content for Table {
    fn table(&self) -> Option<&Table> {
        Some(self)
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn other_formats(&self) -> &'static [Format] {
        TEXT_AND_CSV
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.notes.envelope().write(out, Some(json::table(&self.scheme, &self.found)))
    }

    fn write_other(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let Some(rows) = &self.found.rows else { return Ok(()) };
        let write = if format == Format::Csv { csv::table } else { tables::table };
        write(out, self.sheet(), rows)
    }

    fn write_latex(&self, out: &mut dyn Write) -> io::Result<()> {
        latex::from_csv(
            out,
            |out| if grid::as_csv(out, self.sheet())? { Ok(()) } else { self.write_other(Format::Csv, out) },
        )
    }
}

reports!(Table);
