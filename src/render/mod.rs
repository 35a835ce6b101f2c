//! Turns results into output: text for the terminal, JSON, CSV, LaTeX, pictures and the HTML report.
//!
//! Each function takes a finished or partial result and writes it to any `Write`, or gives a string or bytes. None
//! opens a file or touches the terminal. Most files here hold the text of one command; `json`, `picture` and `page`
//! hold the other formats, and `panels` describes the interactive board.
//!
//! Text is wrapped at `WIDTH` columns. A no-break space (U+00A0) keeps a short phrase on one line, and becomes a plain
//! space when the paragraph is written.

pub mod board;
pub mod catalogue;
pub mod claims;
mod comparison;
pub mod csv;
mod diagnostics;
mod explanation;
pub mod family;
pub mod grid;
pub mod guess;
pub mod json;
pub mod latex;
pub mod page;
pub mod panels;
pub mod partizan;
pub mod picture;
mod plan_description;
mod quotient;
mod reduction;
pub mod sequence;
mod sheet;
mod sketch;
mod solution;
mod strategy;
pub mod summary;
pub mod tables;
pub mod text;

use crate::solve::{Play, Scope, Standing, Winner};

pub use comparison::write_comparison;
pub use diagnostics::write_diagnostics;
pub use explanation::{Excerpts, refusal, write_explanation, write_verdict};
pub use plan_description::PlanDescription;
pub use quotient::write_quotient;
pub use reduction::write_reduction;
pub use sheet::Sheet;
pub use solution::write_solution;
pub use strategy::write_descriptions;
pub use summary::write_analysis;

/// The width that text is laid out for.
const WIDTH: usize = 80;

/// Who wins, as the end of a sentence.
fn who_wins(winner: Winner) -> &'static str {
    match winner {
        Winner::Next => "the first player wins",
        Winner::Previous => "the second player wins",
        Winner::Nobody => "it is a draw",
        Winner::Left => "Left wins, whoever starts",
        Winner::Right => "Right wins, whoever starts",
    }
}

/// For normal and for misère play: the value if there is one, with the letter of the outcome.
pub fn values_with_outcomes(standing: &Standing) -> [String; 2] {
    let [normal, misere] = [Play::Normal, Play::Misere].map(|play| standing.winner(play).letter());
    let misere = standing.values().map_or(misere.to_owned(), |values| format!("{} {misere}", values.misere_grundy));
    [format!("{} {normal}", value_text(standing)).trim_start().to_owned(), misere]
}

/// The Grundy value or the canonical form, shortened for a table, or an empty string if the position has neither.
fn value_text(standing: &Standing) -> String {
    let grundy = standing.grundy().map(|grundy| grundy.to_string());
    grundy.or_else(|| Some(standing.canonical()?.shortened(36))).unwrap_or_default()
}

/// The legend under the tables and pictures of a partizan game.
const PARTIZAN_LEGEND: &str =
    "L: Left wins, whoever starts. R: Right does. N: whoever starts wins. P: whoever starts loses.";

/// The extra legend for a partizan game or a game with cycles, or `None` for a finite impartial game.
fn legend(standing: &Standing) -> Option<String> {
    match standing {
        Standing::Finite(_) => None,
        Standing::Loopy(_) => Some(LOOPY_LEGEND.to_owned()),
        Standing::Partizan(_) if standing.is_finite() => Some(PARTIZAN_LEGEND.to_owned()),
        Standing::Partizan(_) => Some(format!("{PARTIZAN_LEGEND} D: a draw, for at least one of the two starts.")),
    }
}

/// The legend under the tables and pictures of an impartial game with cycles.
const LOOPY_LEGEND: &str = "D: a draw. ∞{0, 2} is an infinite Grundy value, with moves to the values 0 and 2.";

/// The warning under the moves of a game with cycles.
const MOVES_MAY_CYCLE: &str =
    "Play can return, so a move that wins need not bring the win nearer; `cgl solve` gives one that does.";

fn scope_words(scope: Scope) -> &'static str {
    if scope == Scope::All { "in all, reachable or not" } else { "reachable from the start" }
}

/// A user's text, made safe to show on a terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() && c != '\n' && c != '\t' { '?' } else { c }).collect()
}
