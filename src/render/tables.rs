//! The text of `table` and `moves`.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::text::{heading, paragraph, phrase, runs};
use super::{LOOPY_LEGEND, MOVES_MAY_CYCLE, Sheet, grid, partizan, printable, value_text};
use crate::analysis::{Move, TableRow};
use crate::base::words::{counted, listed, raised};
use crate::eval::{Position, Scheme};
use crate::solve::{Play, Standing, Winner};

const GENUS_LEGEND: &str = "A genus is G, raised to the misère Grundy values with 0, 1, 2, … Nim piles of two added. The last two alternate for ever. A value above 9 stands in brackets.";

pub fn table(out: &mut dyn Write, sheet: Sheet, rows: &[TableRow]) -> io::Result<()> {
    let scheme = sheet.scheme;
    let genera = sheet.table.genera.as_deref();
    heading(out, scheme)?;
    writeln!(out)?;
    let Some((_, first)) = rows.first() else { return writeln!(out, "No position in scope satisfies the condition.") };
    if scheme.is_partizan() {
        return partizan::write_rows(out, sheet, rows);
    }
    let is_finite = first.values().is_some();
    let genus_at = |at: usize| genera.map(|genera| genus(&rows[at].1, &genera[at]));
    if sheet.suits_grid() {
        grid::write(out, rows, &|at| genus_at(at).unwrap_or_else(|| grid::values(&rows[at].1)))?;
        let subject = if genera.is_some() { "The genus of each position" } else { "Grundy values" };
        let reading = match genera {
            Some(_) => GENUS_LEGEND,
            None if is_finite => {
                "Where the misère Grundy value differs, it follows a slash. The player to move loses at 0."
            }
            None => &format!("The player to move loses at 0. The misère outcome follows the slash. {LOOPY_LEGEND}"),
        };
        let [down, across] = [0, 1].map(|index| scheme.size_name(index));
        let legend = format!(
            "{subject}, with {down} going down and {across} across. {reading} A dot is a position that is not in the table."
        );
        return paragraph(out, "", &legend);
    }
    let if_finite = |title| if is_finite { title } else { "" };
    columns(
        out,
        &sheet.titles([
            "position",
            "G",
            if_finite("G⁻"),
            "normal",
            "misère",
            if_finite("singular"),
            if_finite("core"),
            genera.map_or("", |_| "genus"),
        ]),
        rows.iter().enumerate().map(|(at, (position, standing))| {
            let mut cells = cells(scheme, position, standing, ["", "yes"]);
            cells[1] = value_text(standing);
            sheet.row(at, position, cells.into_iter().chain([genus_at(at).unwrap_or_default()]))
        }),
    )?;
    writeln!(out)?;
    let misere = if is_finite { " and G⁻ the misère one" } else { "" };
    let legend = format!("G is the Grundy value{misere}. P: the player to move loses. N: that player wins.");
    let rest = if is_finite { genera.map_or("", |_| GENUS_LEGEND) } else { LOOPY_LEGEND };
    paragraph(out, "", format!("{}. {legend} {rest}", counted(rows.len(), "position")).trim_end())
}

/// The cells for a position: the position, its two Grundy values, its two outcomes, and whether it is singular and in
/// the core. `words` are the texts for no and yes. A value that does not exist gives an empty cell.
pub(super) fn cells(scheme: &Scheme, position: &Position, standing: &Standing, words: [&str; 2]) -> [String; 7] {
    let values = standing.values();
    let numbers = [standing.grundy().and_then(|grundy| grundy.finite()), values.map(|values| values.misere_grundy)];
    let [grundy, misere_grundy] = numbers.map(|value| value.map_or(String::new(), |value| value.to_string()));
    let [normal, misere] = [Play::Normal, Play::Misere].map(|play| standing.winner(play).letter().to_owned());
    let truths = [values.map(|values| values.is_singular()), values.map(|values| values.in_core())];
    let [singular, core] = truths.map(|truth| truth.map_or("", |truth| words[usize::from(truth)]).to_owned());
    [scheme.show_position(position), grundy, misere_grundy, normal, misere, singular, core]
}

/// A genus as a Grundy value with superscripts, as in `4¹⁴⁶`. A superscript of several digits stands in brackets.
fn genus(standing: &Standing, genus: &[u32]) -> String {
    let term = |&value: &u32| if value < 10 { raised(value) } else { format!("⁽{}⁾", raised(value)) };
    format!("{}{}", value_text(standing), genus.iter().map(term).collect::<String>())
}

pub fn moves(
    out: &mut dyn Write,
    scheme: &Scheme,
    start: &Position,
    standing: &Standing,
    moves: &[Move],
) -> io::Result<()> {
    heading(out, scheme)?;
    if scheme.is_partizan() {
        return partizan::write_moves(out, scheme, start, standing, moves);
    }
    let from = phrase(scheme, start);
    if moves.is_empty() {
        return paragraph(
            out,
            "",
            &format!("There is no move from {from}. So its Grundy value is 0, and its misère Grundy value is 1."),
        );
    }
    paragraph(out, "", &format!("{} from {from}", counted(moves.len(), "move")))?;
    writeln!(out)?;
    let is_finite = standing.values().is_some();
    columns(
        out,
        &["to", "allowed by", "G", if is_finite { "G⁻" } else { "" }, "wins", if is_finite { "" } else { "draws" }],
        moves.iter().map(|one| {
            let plays_with = |winner: Winner| plays_where(|play| one.values.winner(play) == winner);
            let misere = one.values.values().map_or(String::new(), |values| values.misere_grundy.to_string());
            let [wins, draws] = [Winner::Previous, Winner::Nobody].map(plays_with);
            [scheme.show_position(&one.position), allowed_by(scheme, one), value_text(&one.values), misere, wins, draws]
        }),
    )?;
    writeln!(out)?;
    let Some(values) = standing.values() else {
        return paragraph(out, "", &format!("The start has Grundy value {}. {MOVES_MAY_CYCLE}", value_text(standing)));
    };
    for (play, name) in [(Play::Normal, "Grundy value         G "), (Play::Misere, "misère Grundy value  G⁻")] {
        let seen = moves.iter().filter_map(|one| Some(play.value(one.values.values()?)));
        writeln!(out, "{name} = mex {{{}}} = {}", runs(seen.collect()), play.value(values))?;
    }
    writeln!(out, "The mex is the least of 0, 1, 2, … that is missing. A move to 0 wins.")
}

/// The kinds of play for which `holds` is true: "normal", "misère", "normal and misère", or an empty string.
pub(super) fn plays_where(holds: impl Fn(Play) -> bool) -> String {
    let plays = [(Play::Normal, "normal"), (Play::Misere, "misère")].into_iter();
    listed(plays.filter(|&(play, _)| holds(play)).map(|(_, name)| name.to_owned()), "and")
}

/// The name of a move, and any other clauses that allow it.
pub(super) fn allowed_by(scheme: &Scheme, Move { rules, name, .. }: &Move) -> String {
    let Some(name) = name.as_ref().filter(|name| !name.witnesses.is_empty() || !name.summands.is_empty()) else {
        return rules.join(", ");
    };
    let others = rules.iter().filter(|&rule| *rule != name.clause).map(|rule| format!("; {rule}"));
    let place: Vec<String> = name.summands.iter().map(|at| (at + 1).to_string()).collect();
    let place = if place.is_empty() { String::new() } else { format!("in summand {}, ", place.join(".")) };
    format!("{place}{}{}", name.show(scheme).replacen('`', "", 2), others.collect::<String>())
}

/// Writes rows in aligned columns, leaving out any column whose title is empty. The rows are generated twice, first to
/// measure them, so that a long table is never held as text.
pub(super) fn columns(
    out: &mut dyn Write,
    header: &[impl AsRef<str>],
    rows: impl Iterator<Item: Into<Vec<String>>> + Clone,
) -> io::Result<()> {
    let header: Vec<String> = header.iter().map(|title| title.as_ref().to_owned()).collect();
    let lines =
        [header.clone()].into_iter().chain(rows.map(|row| row.into().iter().map(|cell| printable(cell)).collect()));
    let mut widths = vec![0; header.len()];
    lines
        .clone()
        .for_each(|line| widths.iter_mut().zip(line).for_each(|(width, cell)| *width = cell.width().max(*width)));
    for line in lines {
        let cells = line.iter().zip(&widths).zip(&header).filter(|(_, title)| !title.is_empty());
        let cells = cells.map(|((cell, width), title)| {
            let padding = " ".repeat(width - cell.width());
            if title == "G" || title == "G⁻" { padding + cell } else { format!("{cell}{padding}") }
        });
        writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}
