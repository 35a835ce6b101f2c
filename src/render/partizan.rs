//! The text about partizan games: what each player can do, a value with its stops and temperature, and the tables.

use std::cmp::Ordering;
use std::io::{self, Write};

use super::summary::{Point, advice, opening, play_words, write_point};
use super::tables::{allowed_by, columns, plays_where};
use super::text::{heading, paragraph, phrase};
use super::{MOVES_MAY_CYCLE, Sheet, grid, legend, solution, value_text, who_wins};
use crate::analysis::{Move, Relation, TableRow};
use crate::base::words::{counted, grouped};
use crate::eval::{Position, Scheme};
use crate::solve::{Opening, PartizanSolution, Play, Standing, ValueSequence, Winner};
use crate::values::{Canonical, Dyadic, Player};

/// The most characters shown of a value that is not in a table.
const MAX_VALUE: usize = 300;

/// The columns that say what Left and what Right achieves by starting.
pub const FIRST_COLUMNS: [&str; 2] = ["left_first", "right_first"];

/// The text of a cell about a value, or `None` if the value is too long to write.
type ValueCell = fn(&Canonical) -> Option<String>;

/// The columns that describe a value, in tables and in families.
pub const VALUE_COLUMNS: [(&str, ValueCell); 6] = [
    ("value", Canonical::text),
    ("temperature", |value| Some(value.temperature().to_string())),
    ("mean", |value| Some(value.mean().to_string())),
    ("left_stop", |value| Some(value.stops()[0].to_string())),
    ("right_stop", |value| Some(value.stops()[1].to_string())),
    ("birthday", |value| Some(value.birthday().to_string())),
];

/// The titles of the [`FIRST_COLUMNS`] and the [`VALUE_COLUMNS`].
pub fn column_titles() -> impl Iterator<Item = &'static str> {
    FIRST_COLUMNS.into_iter().chain(VALUE_COLUMNS.map(|(title, _)| title))
}

/// Who wins, and what each player achieves by starting, or `None` if neither start has been solved.
pub(super) fn winner_point(
    scheme: &Scheme,
    start: &Position,
    play: Play,
    openings: &[Option<Opening>; 2],
) -> Option<Point> {
    let statement = match openings.each_ref().map(|opening| opening.as_ref().map(|it| it.winner)) {
        [None, None] => return None,
        [Some(left), Some(right)] if left == right || left != Winner::Nobody && right != Winner::Nobody => {
            who_wins(Winner::of_both_starts([left, right]))
        }
        [Some(_), Some(_)] => "it depends on who starts whether it is a draw",
        _ => "the work stopped before both starts were solved",
    };
    let detail = |(player, opening): (Player, &Option<Opening>)| {
        let Opening { winner, best_move } = opening.as_ref()?;
        let name = player.name();
        let how = best_move.as_ref().map(|to| format!(": {}", advice(scheme.of(Some(player)), start, to)));
        let end = match winner {
            Winner::Next => format!("{name} wins"),
            Winner::Nobody => format!("{name} can keep a draw"),
            _ => format!("{name} loses"),
        };
        Some(format!("If {name} starts, {end}{}.", how.unwrap_or_default()))
    };
    Some((
        format!("{}: {statement}.", play_words(play)),
        Player::BOTH.into_iter().zip(openings).filter_map(detail).collect(),
    ))
}

pub(super) fn value_point(value: &Canonical) -> Point {
    let text = value.shortened(MAX_VALUE);
    let [left, right] = value.stops();
    let measures = match value.as_number() {
        Some(_) => "That is a number, which counts Left's spare moves less Right's.".to_owned(),
        None if *left == Dyadic::ZERO && *right == Dyadic::ZERO => {
            "That is an infinitesimal: it lies between all the negative numbers and all the positive ones.".to_owned()
        }
        None => format!(
            "Its left stop is {left} and its right stop {right}. Its mean is {}, and its temperature {}.",
            value.mean(),
            value.temperature()
        ),
    };
    let whole = (text.contains('…') && !value.is_too_long()).then(|| "The JSON has the whole value.".to_owned());
    (format!("The start has the value {text}."), [measures].into_iter().chain(whole).collect())
}

pub fn write_solution(
    out: &mut dyn Write,
    scheme: &Scheme,
    start: &Position,
    play: Play,
    found: &PartizanSolution,
) -> io::Result<()> {
    opening(out, scheme, start)?;
    let Some(point) = winner_point(scheme, start, play, &found.openings) else {
        return writeln!(out, "The work stopped early, so who wins is not known.");
    };
    [point].into_iter().chain(found.value.as_ref().map(value_point)).try_for_each(|point| write_point(out, point))?;
    solution::write_routes(out, &found.routes)
}

/// The value, and who wins in normal and in misère play.
fn cells(standing: &Standing) -> [String; 3] {
    let [normal, misere] = [Play::Normal, Play::Misere].map(|play| standing.winner(play).letter().to_owned());
    [value_text(standing), normal, misere]
}

/// Writes the result of `table` for a partizan game. `rows` must not be empty.
pub(super) fn write_rows(out: &mut dyn Write, sheet: Sheet, rows: &[TableRow]) -> io::Result<()> {
    let scheme = sheet.scheme;
    let is_finite = rows[0].1.is_finite();
    let legend = legend(&rows[0].1).unwrap_or_default();
    let is_short = |row: &TableRow| row.1.canonical().is_none_or(|value| !value.shortened(12).contains('…'));
    if sheet.suits_grid() && rows.iter().all(is_short) {
        grid::write(out, rows, &|at| grid::values(&rows[at].1))?;
        let [down, across] = [0, 1].map(|index| scheme.size_name(index));
        let (subject, legend) = if is_finite { ("Values", "") } else { ("Who wins in normal play", &legend[..]) };
        let absent = "A dot is a position that is not in the table.";
        return paragraph(
            out,
            "",
            format!("{subject}, with {down} going down and {across} across. {absent} {legend}").trim_end(),
        );
    }
    let row = |(at, (position, standing)): (usize, &TableRow)| {
        let [value, normal, misere] = cells(standing);
        sheet.row(at, position, [String::new(), value, normal, misere])
    };
    let titles = sheet.titles(["position", if is_finite { "value" } else { "" }, "normal", "misère"]);
    columns(out, &titles, rows.iter().enumerate().map(row))?;
    paragraph(out, "", &format!("\n{}. {legend}", counted(rows.len(), "position")))
}

pub(super) fn write_moves(
    out: &mut dyn Write,
    scheme: &Scheme,
    start: &Position,
    standing: &Standing,
    moves: &[Move],
) -> io::Result<()> {
    for player in Player::BOTH {
        let own = moves.iter().filter(|one| one.players.contains(&player));
        let count = own.clone().count();
        paragraph(
            out,
            "",
            &format!("\n{} has {} from {}", player.name(), counted(count, "move"), phrase(scheme, start)),
        )?;
        let row = |one: &Move| {
            let plays_with = |winner: Winner| {
                plays_where(|play| one.values.winner_if_first(play, Some(player.opponent())) == winner)
            };
            let clauses = match one.players[..] {
                [_] => allowed_by(scheme, one),
                _ => scheme
                    .of(Some(player))
                    .move_name(start, &one.position)
                    .map_or(String::new(), |name| name.show(scheme).replacen('`', "", 2)),
            };
            let [wins, draws] = [Winner::Previous, Winner::Nobody].map(plays_with);
            [scheme.show_position(&one.position), clauses, value_text(&one.values), wins, draws]
        };
        if count > 0 {
            let [value, draws] = if standing.is_finite() { ["value", ""] } else { ["", "draws"] };
            columns(out, &["to", "allowed by", value, "wins", draws], own.map(row))?;
        }
    }
    let end = match standing.canonical() {
        Some(value) => format!(
            "The start has the value {}. In normal play Left wins by a move to a value ≥\u{A0}0, and Right by one to a value ≤\u{A0}0.",
            value.shortened(MAX_VALUE)
        ),
        None => MOVES_MAY_CYCLE.to_owned(),
    };
    paragraph(out, "", &format!("\n{end}"))
}

/// Writes the result of `sequence` for a partizan game. The values are listed from the size `from`, or left out if that
/// is `None`.
pub fn write_sequence(
    out: &mut dyn Write,
    scheme: &Scheme,
    sequence: &ValueSequence,
    from: Option<usize>,
) -> io::Result<()> {
    heading(out, scheme)?;
    let noun = if scheme.is_on_heaps() { "heap" } else { "pile" };
    writeln!(out, "Values of one {noun}, of 0 to {}\n", counted(sequence.last, "stone"))?;
    let width = sequence.values.len().saturating_sub(1).to_string().len();
    if let Some(from) = from {
        for (size, value) in sequence.values.iter().enumerate().skip(from) {
            writeln!(out, "{size:>width$} │ {}", value.as_ref().map_or("·".to_owned(), |value| value.shortened(70)))?;
        }
        writeln!(out)?;
    }
    let end = match sequence.observed {
        _ if !sequence.is_complete() => {
            format!("The work stopped early, so the values from {} on are not known.", grouped(sequence.values.len()))
        }
        Some(period) => format!(
            "From {} on these values have the period {}. That is only observed, and not proved.",
            grouped(period.start),
            grouped(period.length)
        ),
        None => "These values show no period.".to_owned(),
    };
    paragraph(out, "", &end)
}

/// The word for how a first value compares with a second.
pub(super) fn order_word(order: Option<Ordering>) -> &'static str {
    match order {
        Some(Ordering::Equal) => "equal",
        Some(Ordering::Greater) => "greater",
        Some(Ordering::Less) => "less",
        None => "confused",
    }
}

pub(super) fn relation_sentences(Relation { values, order }: &Relation) -> String {
    let [first, second] = values.each_ref().map(|value| value.shortened(56));
    match order {
        Some(Ordering::Equal) => format!("Both have {first}, so in normal play they play alike in every sum."),
        Some(Ordering::Greater) => format!("The first is greater, so Left prefers it: {first} > {second}."),
        Some(Ordering::Less) => format!("The first is less, so Right prefers it: {first} < {second}."),
        None => format!("{first} and {second} are confused: in their difference, whoever starts wins."),
    }
}

/// "win", "draw" or "loss", for the player who moves first.
pub fn first_word(winner: Winner) -> &'static str {
    match winner {
        Winner::Next => "win",
        Winner::Nobody => "draw",
        _ => "loss",
    }
}
