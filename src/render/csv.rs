//! Tables as CSV. The columns are named after the fields of the same table in JSON.

use std::fmt::Display;
use std::io::{self, Write};

use super::Sheet;
use super::partizan::{VALUE_COLUMNS, column_titles, first_word};
use super::sequence::Entries;
use super::tables::cells;
use crate::analysis::{Merged, Move, TableRow};
use crate::eval::Scheme;
use crate::solve::{Diagram, Play, Standing, ValueSequence};
use crate::values::{Canonical, Player};

/// Writes the result of `table`. The column `exits` appears only in an impartial game with a cycle.
pub fn table(out: &mut dyn Write, sheet: Sheet, rows: &[TableRow]) -> io::Result<()> {
    let scheme = sheet.scheme;
    let genera = sheet.table.genera.as_deref();
    if scheme.is_partizan() {
        let row = |(at, (position, standing)): (usize, &TableRow)| {
            sheet
                .row(at, position, [String::new()].into_iter().chain(partizan_cells(standing)))
                .into_iter()
                .map(no_formula)
        };
        return write(
            out,
            sheet.titles(["position"].into_iter().chain(partizan_titles())),
            rows.iter().enumerate().map(row),
        );
    }
    let header = ["position", "grundy", "misere_grundy", "normal", "misere", "singular", "core"];
    let has_cycle = rows.first().is_some_and(|(_, standing)| standing.values().is_none());
    write(
        out,
        sheet.titles(header.into_iter().chain(genera.map(|_| "genus")).chain(has_cycle.then_some("exits"))),
        rows.iter().enumerate().map(|(at, (position, standing))| {
            let cells = cells(scheme, position, standing, ["false", "true"]).into_iter();
            let cells = cells.chain(genera.map(|genera| format!("{:?}", genera[at])));
            sheet.row(at, position, cells.chain(has_cycle.then(|| exits(standing)))).into_iter().map(no_formula)
        }),
    )
}

/// Writes the result of `moves`. In an impartial game, `normal`, `misere` and `exits` appear only if there is a cycle.
pub fn moves(out: &mut dyn Write, scheme: &Scheme, moves: &[Move]) -> io::Result<()> {
    if scheme.is_partizan() {
        let row = |one: &Move| {
            let players: Vec<&str> = one.players.iter().map(|player| player.word()).collect();
            [scheme.show_position(&one.position), one.rules.join(" "), players.join(" ")]
                .into_iter()
                .chain(partizan_cells(&one.values))
        };
        return write(
            out,
            ["position", "rules", "players"].into_iter().chain(partizan_titles()),
            moves.iter().map(row),
        );
    }
    let has_cycle = moves.first().is_some_and(|one| one.values.values().is_none());
    let header = ["position", "rules", "grundy", "misere_grundy", "normal", "misere", "exits"];
    let columns = if has_cycle { header.len() } else { 4 };
    let row = |one: &Move| {
        let [position, grundy, misere_grundy, normal, misere, ..] = cells(scheme, &one.position, &one.values, ["", ""]);
        [position, one.rules.join(" "), grundy, misere_grundy, normal, misere, exits(&one.values)]
            .into_iter()
            .take(columns)
    };
    write(out, &header[..columns], moves.iter().map(row))
}

/// The finite values among the options of a position whose Grundy value is infinite, or else an empty cell.
fn exits(standing: &Standing) -> String {
    cell(standing.grundy().and_then(|grundy| Some(format!("{:?}", grundy.exits()?))))
}

fn partizan_titles() -> impl Iterator<Item = &'static str> {
    ["normal", "misere"].into_iter().chain(column_titles())
}

/// A position's cells under the [`partizan_titles`].
fn partizan_cells(standing: &Standing) -> impl Iterator<Item = String> + use<> {
    let outcomes = [Play::Normal, Play::Misere].map(|play| standing.winner(play).letter());
    let firsts = Player::BOTH.map(|player| first_word(standing.winner_if_first(Play::Normal, Some(player))));
    let of_value = VALUE_COLUMNS.map(|(_, text)| no_formula(cell(standing.canonical().and_then(text))));
    outcomes.into_iter().chain(firsts).map(str::to_owned).chain(of_value)
}

pub(super) fn value_cell(value: Option<&Canonical>) -> String {
    no_formula(cell(value.and_then(Canonical::text)))
}

pub fn value_sequence(out: &mut dyn Write, sequence: &ValueSequence, from: usize) -> io::Result<()> {
    let rows = sequence
        .values
        .iter()
        .enumerate()
        .skip(from)
        .map(|(size, value)| [size.to_string(), value_cell(value.as_ref())]);
    write(out, ["size", "value"], rows)
}

/// One row for each position: its class in the irreducible game, and after each step.
pub fn reduction(
    out: &mut dyn Write,
    scheme: &Scheme,
    diagram: &Diagram,
    irreducible: &Merged,
    steps: &[Merged],
) -> io::Result<()> {
    let header = ["position", "class"]
        .map(str::to_owned)
        .into_iter()
        .chain((1..=steps.len()).map(|step| format!("step_{step}")));
    let rows = diagram.positions.iter().enumerate().map(|(vertex, position)| {
        let classes = [irreducible].into_iter().chain(steps).map(move |merged| merged.class[vertex].to_string());
        [scheme.show_position(position)].into_iter().chain(classes)
    });
    write(out, header, rows)
}

/// Writes a nim-sequence. A size that is not a valid position has an empty cell for its value.
pub fn sequence(out: &mut dyn Write, entries: Entries) -> io::Result<()> {
    let rows = entries.map(|(size, value)| [size.to_string(), cell(value)]);
    write(out, ["size", "grundy"], rows)
}

/// Rewrites a cell that a spreadsheet would misread: it takes `+-1` for −1, and a range such as `-5..20` for a formula.
pub(super) fn no_formula(text: String) -> String {
    match text.strip_prefix("+-") {
        Some(number) if number.starts_with(|c: char| c.is_ascii_digit()) => format!("{{{number}|-{number}}}"),
        _ if text.starts_with('-') && text.contains("..") => format!("({text})"),
        _ => text,
    }
}

/// The value as text, or an empty cell for `None`.
pub(super) fn cell(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub(super) fn write(
    out: &mut dyn Write,
    header: impl IntoIterator<Item: AsRef<[u8]>>,
    rows: impl Iterator<Item: IntoIterator<Item = String>>,
) -> io::Result<()> {
    records(out, [header])?;
    records(out, rows)
}

pub(super) fn records(
    out: &mut dyn Write,
    rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<[u8]>>>,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    // The `io::ErrorKind` must be kept, so that the caller can tell a closed pipe from a real failure.
    rows.into_iter().try_for_each(|row| writer.write_record(row)).map_err(|error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    })?;
    writer.flush()
}
