//! The text and the CSV of a family. Rows are written as they arrive, so the text has columns of fixed width, with the
//! parameters last.

use std::io::{self, Write};

use super::csv::{cell, no_formula, records, value_cell};
use super::text::{hanging, paragraph, title};
use super::{printable, values_with_outcomes};
use crate::analysis::{ClaimResult, FamilyRow, Overview, Tally};
use crate::base::words::{counted, grouped, listed};
use crate::check::tree::Module;
use crate::input::Members;
use crate::solve::{Grundy, Play, Winner};

/// The most characters shown of one parameter's value.
const MAX_VALUE: usize = 400;

/// A column of text: its title and its least width. A negative width means that the cells are aligned to the left.
pub type Column = (String, isize);

pub fn text_start(out: &mut dyn Write, module: &Module, subject: &str, columns: &[Column]) -> io::Result<()> {
    paragraph(out, "", &format!("{}, {subject}", title(module)))?;
    writeln!(out, "\n{}parameters", lead(columns, columns.iter().map(|column| &column.0)))
}

/// Writes one row as text, followed by its errors and by `failed`, the names of its claims that fail.
pub fn text_row(
    out: &mut dyn Write,
    members: &Members,
    row: &FamilyRow,
    columns: &[Column],
    cells: &[String],
    failed: impl Iterator<Item = String>,
) -> io::Result<()> {
    writeln!(out, "{}{}", printable(&lead(columns, cells)), members.show(&row.member, MAX_VALUE))?;
    let failed = listed(failed.map(|name| format!("`{name}`")), "and");
    if !failed.is_empty() {
        hanging(out, "    fails: ", "      ", &failed)?;
    }
    row.failures().try_for_each(|error| hanging(out, "    error: ", "      ", &printable(&error.message)))
}

fn lead<'c>(columns: &[Column], cells: impl IntoIterator<Item = &'c String>) -> String {
    let padded = columns.iter().zip(cells).map(|(&(_, width), cell)| match width.unsigned_abs() {
        least if width < 0 => format!("{cell:<least$}  "),
        least => format!("{cell:>least$}  "),
    });
    padded.collect()
}

/// Writes the CSV header: `row`, the members' parameters, the titles in `own`, and `error`. The last `further` titles
/// in `own` come from `--column`.
pub fn csv_start(out: &mut dyn Write, members: &Members, own: &[String], further: usize) -> io::Result<()> {
    let (own, further) = own.split_at(own.len() - further);
    let is_taken = |name: &str| ["row", "error"].contains(&name) || own.iter().any(|own| own == name);
    // A title that clashes gets a prefix with a dot, which no name can contain.
    let params = members.titles();
    let further = further.iter().map(|name| {
        if is_taken(name) || params.contains(&name.as_str()) { format!("columns.{name}") } else { name.clone() }
    });
    let params = params.iter().map(|&name| if is_taken(name) { format!("params.{name}") } else { name.to_owned() });
    records(
        out,
        [["row".to_owned()]
            .into_iter()
            .chain(params)
            .chain(own.iter().cloned())
            .chain(further)
            .chain(["error".to_owned()])],
    )
}

pub fn csv_row(out: &mut dyn Write, members: &Members, row: &FamilyRow, own: Vec<String>) -> io::Result<()> {
    let cells = members.cells(&row.member, usize::MAX).into_iter().chain(own).map(no_formula);
    let error = row.failures().next().map_or("", |error| error.code.name()).to_owned();
    records(out, [[row.number.to_string()].into_iter().chain(cells).chain([error])])
}

/// The columns of `sweep` as text.
pub fn overview_columns(module: &Module, with_claims: bool) -> Vec<Column> {
    let own = match module.may_be_partizan() {
        true => [("normal", 38), ("misère", 6), ("", 0), ("claims", -6)],
        false => [("G", 7), ("G⁻", 6), ("verdict", -10), ("claims", -6)],
    };
    let count = if with_claims && !module.claims.is_empty() { 4 } else { 3 };
    own[..count].iter().map(|&(title, width)| (title.to_owned(), width)).collect()
}

/// A row's cells for [`overview_columns`]. The fourth, about claims, is given even if that column is not shown.
pub fn overview_text(row: &Overview, is_loaded: bool) -> Vec<String> {
    let [normal, misere] = match (&row.findings, row.grundy()) {
        (Some(found), _) => values_with_outcomes(&found.start),
        (None, grundy) => {
            [grundy.map_or("?".to_owned(), |grundy| format!("{grundy} {}", grundy.winner().letter())), "?".to_owned()]
        }
    };
    let verdict = match row.verdicts() {
        None if row.findings.as_ref().is_some_and(|found| found.start.is_finite()) => "",
        None if row.findings.is_some() => "has cycles",
        None => "?",
        Some((_, true)) => "projective",
        Some((true, _)) => "flat only",
        Some(_) => "not flat",
    };
    let all_hold = is_loaded && row.claims.iter().all(|claim| claim.holds().is_some());
    let claims = if row.claims.iter().any(|claim| claim.holds() == Some(false)) {
        "FAIL"
    } else if all_hold {
        "hold"
    } else {
        "?"
    };
    vec![normal, misere, verdict.to_owned(), claims.to_owned()]
}

/// The titles of `sweep` in CSV.
pub fn overview_titles(module: &Module, with_claims: bool) -> Vec<String> {
    let own = ["grundy", "misere_grundy", "normal", "misere", "singular", "flat", "projective", "positions"];
    let claims = module.claims.iter().filter(|_| with_claims).map(|claim| format!("claim_{}", claim.name));
    own.into_iter().chain(module.may_be_partizan().then_some("value")).map(str::to_owned).chain(claims).collect()
}

/// A row's cells under the [`overview_titles`].
pub fn overview_cells(row: &Overview, module: &Module, with_claims: bool) -> Vec<String> {
    let findings = row.findings.as_ref();
    let (flat, projective) = row.verdicts().unzip();
    let mut cells = vec![
        cell(row.grundy().as_ref().and_then(Grundy::finite)),
        cell(row.misere_grundy()),
        cell(row.winner(Play::Normal).map(Winner::letter)),
        cell(row.winner(Play::Misere).map(Winner::letter)),
        cell(findings.and_then(|found| Some(found.start.values()?.is_singular()))),
        cell(flat),
        cell(projective),
        cell(findings.map(|found| &found.counts.positions)),
    ];
    cells.extend(module.may_be_partizan().then(|| value_cell(findings.and_then(|found| found.start.canonical()))));
    let claims = (0..module.claims.len()).filter(|_| with_claims);
    cells.extend(claims.map(|at| cell(row.claims.get(at).and_then(ClaimResult::holds))));
    cells
}

/// Writes the closing summary. `counts` names the fields of [`Tally`] that apply to the family's command.
pub fn text_end(out: &mut dyn Write, tally: Tally, counts: &[&str]) -> io::Result<()> {
    let has = |name: &str| counts.contains(&name);
    let has_verdicts = tally.partizan == 0 && has("flat");
    let has_sides = tally.partizan > 0 && has("normal_l");
    let lines = [
        (tally.periodic, "with a proved period", has("periodic")),
        (tally.projective, "projective", has_verdicts),
        (tally.flat - tally.projective, "flat but not projective", has_verdicts),
        (tally.not_flat, "not flat", has_verdicts),
        (tally.normal_l, "won by Left (L) in normal play", has_sides),
        (tally.normal_r, "won by Right (R) in normal play", has_sides),
        (tally.normal_p, "lost for the first player (P) in normal play", has("normal_p")),
        (tally.misere_p, "lost for the first player (P) in misère play", has("misere_p")),
        (tally.normal_d, "drawn (D) in normal play", false),
        (tally.misere_d, "drawn (D) in misère play", false),
        (tally.failed_claims, "with a claim that fails", false),
        (tally.incomplete, "with an error or a limit", false),
        (tally.rows - tally.kept, "left out by `--where`", false),
    ];
    writeln!(
        out,
        "\n{}{}",
        counted(tally.rows, "row"),
        if tally.finished { "" } else { ", before the work was cut short" }
    )?;
    let width = grouped(tally.rows).len();
    let mut lines = lines.into_iter().filter(|&(count, _, always)| always && tally.rows > 0 || count > 0);
    lines.try_for_each(|(count, meaning, _)| writeln!(out, "  {:>width$} {meaning}", grouped(count)))
}
