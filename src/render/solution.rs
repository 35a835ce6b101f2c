//! The text of `solve`: who wins and how, and by which route that was found.

use std::io::{self, Write};

use super::summary::{Point, advice, grundy_sentence, opening, play_words};
use super::text::paragraph;
use super::who_wins;

use crate::base::words::{counted, grouped};
use crate::eval::{Position, Scheme};
use crate::solve::{Play, Solution, Summary, Winner};

pub fn write_solution(
    out: &mut dyn Write,
    scheme: &Scheme,
    start: &Position,
    play: Play,
    solution: &Solution,
    is_complete: bool,
) -> io::Result<()> {
    opening(out, scheme, start)?;
    let Some((statement, details)) = winner_point(scheme, start, play, solution, is_complete) else {
        return writeln!(out, "The work stopped early, so who wins is not known.");
    };
    writeln!(out, "{statement}")?;
    details.iter().try_for_each(|detail| paragraph(out, "  ", detail))?;
    solution.grundy(play).iter().try_for_each(|grundy| paragraph(out, "", &grundy_sentence(grundy)))?;
    write_routes(out, &solution.routes)
}

pub(super) fn write_routes(out: &mut dyn Write, routes: &[Summary]) -> io::Result<()> {
    writeln!(out, "\nRoute")?;
    routes.iter().try_for_each(|&taken| paragraph(out, "  ", &route(taken)))
}

/// Who wins and how, or `None` if that is not known.
pub(super) fn winner_point(
    scheme: &Scheme,
    start: &Position,
    play: Play,
    solution: &Solution,
    is_complete: bool,
) -> Option<Point> {
    let winner = solution.winner()?;
    let how = match &solution.winning_move {
        Some(to) if winner == Winner::Nobody => format!("To keep the draw, {}.", advice(scheme, start, to)),
        Some(to) => format!("To win, {}.", advice(scheme, start, to)),
        None if winner == Winner::Previous => "The first player has no winning move.".to_owned(),
        None if is_complete => "The first player has no move.".to_owned(),
        None => "The work stopped before a winning move was found.".to_owned(),
    };
    Some((format!("{}: {}.", play_words(play), who_wins(winner)), vec![how]))
}

fn route(route: Summary) -> String {
    match route {
        Summary::Walk { automorphisms: false } | Summary::DenseTable => {
            "Every reachable position was solved.".to_owned()
        }
        Summary::Walk { automorphisms: true } => {
            "Every reachable position was solved, or a mirror image of it.".to_owned()
        }
        Summary::Added { piles: false } => "The summands were solved apart, and their values added by xor.".to_owned(),
        Summary::Added { piles: true } => {
            "The piles that no move joins were solved apart, and their values added by xor.".to_owned()
        }
        Summary::FlatParts { applies: true } => {
            "Every part is flat, so the sum follows from Yamasaki's Theorem 3.".to_owned()
        }
        Summary::FlatParts { applies: false } => {
            "Some part is not known to be flat, and no misère quotient was found in time, so the sum was solved as a \
             whole."
                .to_owned()
        }
        Summary::Quotient(order, period) => format!(
            "The parts were multiplied in their misère quotient, which has {} and is verified for all sums.{}",
            counted(order, "element"),
            period.map_or(String::new(), |period| format!(
                " The heaps' elements have the proved period {} from {}.",
                grouped(period.length),
                grouped(period.start)
            ))
        ),
        Summary::Retrograde => {
            "Play can return, so every reachable position was solved backwards from the ends.".to_owned()
        }
        Summary::AddedWithCycles => {
            "The summands were solved apart, and their generalised Grundy values added.".to_owned()
        }
        Summary::AddedValues => "The parts were solved apart, and their values added.".to_owned(),
        Summary::ValuesOfHeaps => {
            "The values of the single heaps that can be reached were worked out, and added.".to_owned()
        }
        Summary::ValuesOfComponents { canonical_forms } => format!(
            "Positions were split into independent components, whose values were added.{}",
            if canonical_forms {
                " A shape was recognised wherever it turned up again, also with the players exchanged."
            } else {
                ""
            }
        ),
        Summary::Turns { small_values } => format!(
            "A search stopped at the first winning move of each position.{}",
            if small_values { " It replaced small components by their values." } else { "" }
        ),
        Summary::SparseHeaps => "The values of the few heaps that can be reached were worked out in turn.".to_owned(),
        Summary::Sequence(None) => "The values of single heaps were worked out in turn.".to_owned(),
        Summary::Sequence(Some(period)) => format!(
            "The values of single heaps have the proved period {} from {}.",
            grouped(period.length),
            grouped(period.start)
        ),
        Summary::Search { components, canonical_forms } => format!(
            "A search stopped at the first winning move of each position.{}{}",
            if components { " It split positions into independent components." } else { "" },
            if canonical_forms { " It recognised a shape wherever that turned up again." } else { "" },
        ),
    }
}
