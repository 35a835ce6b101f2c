//! The layout of a family's output: its columns, its heading, and one row as text, CSV or JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::question::{Answer, Answered};
use super::{Question, Sweep};
use crate::analysis::FamilyRow;
use crate::api::{Format, Play, Scope};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::render::family::{self as text, Column};
use crate::render::json;
use crate::render::partizan::{FIRST_COLUMNS, VALUE_COLUMNS, column_titles, first_word};

impl Sweep {
    /// The scalar fields of the answer's JSON, which become the columns. An analysis has none, because its columns are
    /// chosen apart.
    fn single_fields(&self) -> Vec<&'static str> {
        match &self.options.question {
            Question::Analyze => Vec::new(),
            Question::Solve(_) => {
                let partizan = column_titles().filter(|_| self.setup.module.may_be_partizan());
                ["grundy", "outcome"].into_iter().chain(partizan).collect()
            }
            Question::Sequence(_) => vec!["period", "preperiod", "max", "max_at"],
            Question::Quotient(_) => vec!["order", "period", "preperiod", "flat", "projective", "not_flat_at"],
        }
    }

    pub(super) fn columns_of(&self, format: Format) -> Vec<Column> {
        let module = &self.setup.module;
        let titled =
            |title: &str| (title.to_owned(), if title == "value" { 30 } else { title.chars().count().max(6).narrow() });
        let mut columns: Vec<Column> = match (&self.options.question, format) {
            (Question::Analyze, Format::Text) => text::overview_columns(module, self.options.claims),
            (Question::Analyze, _) => {
                text::overview_titles(module, self.options.claims).iter().map(|own| titled(own)).collect()
            }
            (Question::Solve(_), Format::Text) if module.may_be_partizan() => ["outcome", "value"].map(titled).into(),
            _ => self.single_fields().into_iter().map(titled).collect(),
        };
        columns.extend(self.columns.iter().map(|(name, _)| titled(name)));
        columns
    }

    pub(super) fn write_start(&self, format: Format, columns: &[Column], out: &mut dyn Write) -> io::Result<()> {
        let scope = if self.options.scope == Scope::All { "all positions" } else { "the reachable positions" };
        let subject = match &self.options.question {
            Question::Analyze if self.setup.module.may_be_partizan() => &format!("with claims on {scope}"),
            Question::Analyze => &format!("with verdicts on {scope}"),
            Question::Solve(options) if options.play == Play::Misere => "in misère play",
            Question::Solve(_) => "in normal play",
            Question::Sequence(_) => "with the proved period of its sequence",
            Question::Quotient(_) => "with its misère quotient",
        };
        let titles: Vec<String> = columns.iter().map(|column| column.0.clone()).collect();
        match format {
            Format::Json => json::family_start(out),
            Format::Csv => text::csv_start(out, &self.members, &titles, self.columns.len()),
            _ => text::text_start(out, &self.setup.module, subject, columns),
        }
    }

    /// One row as text, CSV or JSON. A limit that is reached while listing its values is added to the row's
    /// diagnostics.
    pub(super) fn text_of(
        &self,
        format: Format,
        columns: &[Column],
        row: &mut FamilyRow,
        answered: &Answered,
        budget: &Budget,
    ) -> String {
        let mut bytes = Vec::new();
        let written = if format == Format::Json {
            let values = answered.answer.listed_values(budget).map_err(|limit| row.diagnostics.push(limit));
            self.json_row(&mut bytes, row, answered, values.ok().flatten())
        } else {
            let own = &columns[..columns.len() - self.columns.len()];
            let mut cells = self.own_cells(format, own, row, &answered.answer);
            let scheme = row.loaded.as_ref().map(|loaded| &loaded.scheme);
            cells.extend(
                scheme.iter().flat_map(|scheme| answered.columns.iter().map(|value| scheme.show(value, usize::MAX))),
            );
            cells.resize(columns.len(), String::new());
            let claims = answered.answer.overview().into_iter().flat_map(|overview| &overview.claims);
            let failed = claims.filter(|claim| claim.holds() == Some(false)).map(|claim| claim.name.clone());
            match format {
                Format::Csv => text::csv_row(&mut bytes, &self.members, row, cells),
                _ => text::text_row(&mut bytes, &self.members, row, columns, &cells, failed),
            }
        };
        written.expect("a vector takes any bytes");
        String::from_utf8(bytes).expect("a row is text")
    }

    /// The cells that come from the answer itself, and not from `--column`.
    fn own_cells(&self, format: Format, columns: &[Column], row: &FamilyRow, answer: &Answer) -> Vec<String> {
        let mut cells = match answer.overview() {
            Some(overview) if format == Format::Text => text::overview_text(overview, row.loaded.is_some()),
            Some(overview) => text::overview_cells(overview, &self.setup.module, self.options.claims),
            None => {
                let absent = if format == Format::Text { "-" } else { "" };
                columns.iter().map(|(field, _)| answer.cell(field).unwrap_or_else(|| absent.to_owned())).collect()
            }
        };
        cells.truncate(columns.len());
        cells
    }

    fn json_row(
        &self,
        out: &mut dyn Write,
        row: &FamilyRow,
        answered: &Answered,
        values: Option<Vec<Option<u32>>>,
    ) -> io::Result<()> {
        let columns = self.columns.iter().map(|(name, _)| name.as_str()).zip(&answered.columns).collect();
        macro_rules! with_fields {
            ($own:expr) => {
                json::family_row(out, &self.members, row, $own, columns, &self.notes.sources)
            };
        }
        match (&answered.answer, &row.loaded) {
            (Answer::Overview(overview), _) => with_fields!(json::analysed_row(row, overview)),
            (Answer::Solution(it), Some(loaded)) => match &it.partizan {
                Some(found) => with_fields!(json::partizan_solution(&loaded.scheme, &loaded.start, found)),
                None => with_fields!(json::solution(&loaded.scheme, &loaded.start, it.play, &it.found)),
            },
            (Answer::Sequence(it), _) => match &it.partizan {
                Some(found) => with_fields!(json::value_sequence(found, it.first.map(Convert::to_usize))),
                None => with_fields!(json::sequence(&it.found, it.observed, values)),
            },
            (Answer::Quotient(it), Some(loaded)) => {
                with_fields!(json::quotient(&loaded.scheme, &it.found, &it.found.spelt()))
            }
            _ => with_fields!(self.single_fields().into_iter().map(|field| (field, ())).collect::<BTreeMap<_, _>>()),
        }
    }
}

impl Answer {
    /// The Grundy values to list in a row's JSON, or `None` unless the answer is an impartial game's sequence and no
    /// summary.
    fn listed_values(&self, budget: &Budget) -> Result<Option<Vec<Option<u32>>>> {
        let Answer::Sequence(sequence) = self else { return Ok(None) };
        sequence.listed_values(budget, Ok)
    }

    /// The text of one of [`Sweep::single_fields`], or `None` where the JSON has `null`.
    fn cell(&self, field: &str) -> Option<String> {
        let period = match self {
            Answer::Sequence(sequence) => sequence.period(),
            Answer::Quotient(quotient) => quotient.period(),
            _ => None,
        };
        Some(match (self, field) {
            (_, "grundy") => self.grundy()?.to_string(),
            (_, "period") => period?.length().to_string(),
            (_, "preperiod") => period?.preperiod().to_string(),
            (Answer::Solution(it), "outcome") => it.known_winner()?.letter().to_owned(),
            (Answer::Sequence(it), "max") => it.found.max()?.0.to_string(),
            (Answer::Sequence(it), "max_at") => it.found.max()?.1.to_string(),
            (Answer::Quotient(it), "order") => it.order().to_string(),
            (Answer::Quotient(it), "flat") => it.is_flat()?.to_string(),
            (Answer::Quotient(it), "projective") => it.is_projective()?.to_string(),
            (Answer::Quotient(it), "not_flat_at") => it.found.flatness?.not_flat_at?.to_string(),
            (Answer::Solution(it), _) if FIRST_COLUMNS.contains(&field) => {
                let player = FIRST_COLUMNS.iter().position(|&title| title == field)?;
                first_word(it.partizan.as_ref()?.openings[player].as_ref()?.winner).to_owned()
            }
            _ => {
                let (_, text) = VALUE_COLUMNS.iter().find(|&&(title, _)| title == field)?;
                text(&self.value()?)?
            }
        })
    }
}
