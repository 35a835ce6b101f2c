//! A table of positions of two piles as a grid.

use std::io::{self, Write};

use super::{Sheet, WIDTH, value_text};
use crate::analysis::TableRow;
use crate::solve::{Play, Standing};

/// The sizes that occur in one pile, ascending.
fn sizes(rows: &[TableRow], pile: usize) -> Vec<i64> {
    let sizes: std::collections::BTreeSet<i64> = rows.iter().map(|row| row.0.sizes()[pile]).collect();
    sizes.into_iter().collect()
}

/// Whether a grid would be small, or else about a quarter full at least.
pub fn suits(rows: &[TableRow]) -> bool {
    sizes(rows, 0).len().saturating_mul(sizes(rows, 1).len()) <= 4 * rows.len() + 400
}

/// Writes the grid as text. `text(i)` gives the cell for `rows[i]`. A grid too wide for the page is cut into blocks of
/// columns.
pub fn write(out: &mut dyn Write, rows: &[TableRow], text: &dyn Fn(usize) -> String) -> io::Result<()> {
    let down = sizes(rows, 0);
    let across = sizes(rows, 1);
    let cell = |first: i64, second: i64| {
        rows.binary_search_by(|row| row.0.sizes().cmp(&[first, second])).map_or(".".to_owned(), text)
    };
    let margin = down[down.len() - 1].to_string().len();
    let width = |&second: &i64| {
        down.iter().map(|&first| cell(first, second).chars().count()).fold(second.to_string().len().max(2), usize::max)
    };
    let mut columns: &[(i64, usize)] = &across.iter().map(|second| (*second, width(second))).collect::<Vec<_>>();
    while !columns.is_empty() {
        let ends =
            columns.iter().scan(margin + 2, |end, column| Some(*end + column.1 + 1).inspect(|next| *end = *next));
        let block = columns
            .split_off(..ends.take_while(|&end| end <= WIDTH).count().max(1))
            .expect("the block is part of the columns");
        let line = |cell: &dyn Fn(i64) -> String| {
            block.iter().map(|&(second, width)| format!(" {:>width$}", cell(second))).collect::<String>()
        };
        let header = line(&|second| second.to_string());
        writeln!(out, "{:margin$} │{header}\n{}┼{}", "", "─".repeat(margin + 1), "─".repeat(header.chars().count()))?;
        down.iter()
            .try_for_each(|&first| writeln!(out, "{first:>margin$} │{}", line(&|second| cell(first, second))))?;
        writeln!(out)?;
    }
    Ok(())
}

/// Writes the table as a grid in CSV and returns `true`, or writes nothing and returns `false` if it does not suit a
/// grid.
pub fn as_csv(out: &mut dyn Write, sheet: Sheet) -> io::Result<bool> {
    let rows = sheet.table.rows.as_deref().unwrap_or_default();
    let is_short = |row: &TableRow| {
        row.1.values().is_some() || row.1.canonical().is_some_and(|value| !value.shortened(12).contains('…'))
    };
    if rows.is_empty() || !sheet.suits_grid() || sheet.table.genera.is_some() || !rows.iter().all(is_short) {
        return Ok(false);
    }
    let across = sizes(rows, 1);
    let cell = |place: [i64; 2]| {
        rows.binary_search_by(|row| row.0.sizes().cmp(&place)).map_or(String::new(), |at| values(&rows[at].1))
    };
    let line =
        |first: i64| [first.to_string()].into_iter().chain(across.iter().map(move |&second| cell([first, second])));
    let header = [String::new()].into_iter().chain(across.iter().map(i64::to_string));
    super::csv::write(out, header, sizes(rows, 0).into_iter().map(line)).map(|()| true)
}

/// A position's cell in a grid: its value, and after a slash any misère value that differs. With cycles, outcomes stand
/// in for the values that do not exist.
pub fn values(standing: &Standing) -> String {
    match standing.values() {
        Some(values) if values.grundy == values.misere_grundy => values.grundy.to_string(),
        Some(values) => format!("{}/{}", values.grundy, values.misere_grundy),
        None if standing.canonical().is_some() => value_text(standing),
        None if standing.partizan().is_some() => standing.winner(Play::Normal).letter().to_owned(),
        None => format!("{}/{}", value_text(standing).replace(' ', ""), standing.winner(Play::Misere).letter()),
    }
}
