//! The results of `analyze` and `solve` as HTML for a beginner. The theory and its terms are in collapsed sections.

use super::{note, paragraph, prose};
use crate::analysis::{Analysis, ClaimResult, Findings};
use crate::base::words::shorten;
use crate::eval::{Position, Scheme};
use crate::render::claims::claim_verdict;
use crate::render::partizan;
use crate::render::picture::escaped;
use crate::render::solution::winner_point;
use crate::render::summary::{self, Point};
use crate::solve::{PartizanSolution, Play, Solution};

const GRUNDY: &str = "The Grundy value of a position is the least of 0, 1, 2, … that none of its options has; the options are the positions that it can move to. The player to move loses exactly where it is 0.";
const MISERE_GRUNDY: &str =
    "The misère Grundy value is worked out in the same way, except that a position with no move has 1.";
const VALUE: &str = "A value {a | b} says that Left's best move leads to a, and Right's to b. Left wins whoever starts if the value is positive, and Right if it is negative; at 0 whoever starts loses. A number counts spare moves. The sign * is {0|0}, ^ (up) is {0|*}, v (down) is {*|0}, and +-1 is {1|-1}. The temperature is what it is worth to move first.";
const TERMS: [(&str, &str); 4] = [
    ("Singular", "A position is singular if normal play and misère play have different winners there."),
    ("Core", "The core is the positions from which play can run to its end through the Grundy values 0 and 1 alone."),
    (
        "Flat",
        "In a flat game misère play is easy: play as in normal play until every part is singular. Yamasaki's test has two conditions. Condition 1: an option of a position in the core is in the core too, if its value is 0 or 1. Condition 2: a position outside the core that can move into it at the value 0 or 1 can also move into it at the other of those values, or stay outside it at the same value.",
    ),
    ("Projective", "A flat game is projective if Condition 2 can always be met by moving into the core."),
];

/// The start, who wins and the claims, followed by the theory in collapsed sections.
pub fn analysis(scheme: &Scheme, analysis: &Analysis) -> String {
    let claim = |claim: &ClaimResult| {
        let (class, mark) = verdict_mark(claim.holds());
        let name = escaped(&claim.name);
        let verdict = escaped(&claim_verdict(scheme, analysis, claim));
        format!(
            "<li><b class=\"{class}\">{mark}</b> <code>{name}</code> <span class=\"{class}\">{verdict}</span></li>\n"
        )
    };
    let claims: String = analysis.claims.iter().map(claim).collect();
    let claims = if claims.is_empty() { claims } else { format!("<h2>Claims</h2>\n<ul>\n{claims}</ul>\n") };
    format!(
        "<h2>Who wins</h2>\n{}{}{claims}{}",
        start(scheme, &analysis.start),
        winners(scheme, analysis),
        theory(scheme, analysis)
    )
}

pub fn solution(scheme: &Scheme, from: &Position, play: Play, solution: &Solution) -> String {
    let found = winner_point(scheme, from, play, solution, true).map_or(String::new(), point);
    let value = solution.grundy(play).map_or(String::new(), |grundy| {
        fold("Grundy value", &(paragraph(&summary::grundy_sentence(&grundy)) + &meaning(GRUNDY)))
    });
    format!("<h2>Who wins</h2>\n{}{found}{value}", start(scheme, from))
}

pub fn partizan_solution(scheme: &Scheme, from: &Position, play: Play, solution: &PartizanSolution) -> String {
    let found = partizan::winner_point(scheme, from, play, &solution.openings).map_or(String::new(), point);
    let value =
        solution.value.as_ref().map(|value| point(partizan::value_point(value)) + &fold("Values", &meaning(VALUE)));
    format!("<h2>Who wins</h2>\n{}{found}{}", start(scheme, from), value.unwrap_or_default())
}

pub(super) fn start(scheme: &Scheme, start: &Position) -> String {
    format!("<p class=\"setting\">Start: {}</p>\n", escaped(&shorten(&scheme.show_position(start), 120)))
}

pub(super) fn winners(scheme: &Scheme, analysis: &Analysis) -> String {
    let Some(findings) = &analysis.findings else { return note(&summary::stopped(analysis.by_summands)) };
    summary::winners(scheme, &analysis.start, findings, |more| format!("Other winning moves: {more}."))
        .map(point)
        .concat()
}

/// The values, the counts and the verdicts.
pub(super) fn theory(scheme: &Scheme, analysis: &Analysis) -> String {
    let Some(findings @ Findings { start, verdicts, .. }) = &analysis.findings else { return String::new() };
    let (statement, lines) = summary::counts(analysis.scope, findings);
    let counts = point((statement, lines.iter().map(|(count, meaning)| format!("{count} {meaning}")).collect()));
    let values = summary::values_point(start).map_or(String::new(), point);
    let on_verdicts = summary::verdicts(scheme, analysis.scope, findings).map_or(String::new(), point);
    if scheme.is_partizan() {
        let meaning = if start.is_finite() { meaning(VALUE) } else { on_verdicts };
        return values + &fold("Values and counts", &(meaning + &counts));
    }
    let meanings = match verdicts {
        Some(_) => meaning(GRUNDY) + &meaning(MISERE_GRUNDY),
        None => meaning(
            "The Grundy value of a position is the size of the Nim heap beside which the player to move loses. If there is none, it is infinite.",
        ),
    };
    let values = values + &meanings + &counts;
    let route =
        analysis.by_summands.map_or(String::new(), |by_summands| paragraph(&summary::route(scheme, by_summands)));
    let terms: String =
        TERMS.iter().map(|(term, text)| format!("<p class=\"meaning\"><b>{term}.</b> {text}</p>\n")).collect();
    fold("Grundy values and counts", &values) + &fold("Singular, flat and projective", &(on_verdicts + &route + &terms))
}

/// The CSS class and the symbol for a claim's verdict.
pub(super) fn verdict_mark(holds: Option<bool>) -> (&'static str, &'static str) {
    holds.map_or(("unknown", "?"), |holds| if holds { ("holds", "✓") } else { ("fails", "✗") })
}

/// A collapsed section, which opens when its summary is clicked.
pub(super) fn fold(summary: &str, body: &str) -> String {
    format!("<details><summary>{summary}</summary>\n{body}</details>\n")
}

fn meaning(text: &str) -> String {
    format!("<p class=\"meaning\">{text}</p>\n")
}

fn point((statement, details): Point) -> String {
    let details: String = details.iter().map(|detail| paragraph(detail)).collect();
    format!("<div class=\"point\"><p><b>{}</b></p>\n{details}</div>\n", prose(&statement))
}
