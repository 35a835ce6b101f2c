//! The text of `analyze`: who wins and how, then the scope, the verdicts and the claims.

use std::io::{self, Write};

use super::claims::claim_lines;
use super::text::{hanging, heading, paragraph, phrase};
use super::{partizan, scope_words, who_wins};
use crate::analysis::{Analysis, BySummands, Findings, OddSum, Witness};
use crate::base::words::{counted, grouped, shorten};
use crate::eval::{Position, Scheme};
use crate::solve::{GoodMoves, Grundy, Opening, Play, Property, Scope, Standing, Winner};
use crate::values::Player;

/// A statement, and the sentences that stand under it.
pub(super) type Point = (String, Vec<String>);

pub fn write_analysis(out: &mut dyn Write, scheme: &Scheme, analysis: &Analysis) -> io::Result<()> {
    opening(out, scheme, &analysis.start)?;
    if let Some(by_summands) = analysis.by_summands {
        paragraph(out, "", &route(scheme, by_summands))?;
        writeln!(out)?;
    }
    match &analysis.findings {
        Some(findings) => {
            let more = |more| format!("`cgl\u{A0}moves` has {more} more.");
            winners(scheme, &analysis.start, findings, more)
                .into_iter()
                .try_for_each(|winner| write_point(out, winner))?;
            values_point(&findings.start).into_iter().try_for_each(|values| write_point(out, values))?;
            let (statement, lines) = counts(analysis.scope, findings);
            paragraph(out, "", &format!("\n{statement}"))?;
            let width = lines.iter().map(|line| line.0.len()).max().filter(|&width| width <= 21).unwrap_or(0);
            lines
                .iter()
                .try_for_each(|(count, meaning)| hanging(out, &format!("  {count:>width$} "), "    ", meaning))?;
            if let Some(verdicts) = verdicts(scheme, analysis.scope, findings) {
                writeln!(out)?;
                write_point(out, verdicts)?;
            }
        }
        None => paragraph(out, "", &stopped(analysis.by_summands))?,
    }
    if !analysis.claims.is_empty() {
        writeln!(out, "\nClaims")?;
    }
    claim_lines(out, scheme, analysis)
}

pub(super) fn write_point(out: &mut dyn Write, (statement, details): Point) -> io::Result<()> {
    paragraph(out, "", &statement)?;
    details.iter().try_for_each(|detail| paragraph(out, "  ", detail))
}

/// The sentences for an analysis that stopped before the scope was solved.
pub(super) fn stopped(by_summands: Option<BySummands>) -> String {
    match by_summands {
        Some(BySummands { grundy, .. }) => format!(
            "The start has Grundy value {grundy}, so in normal play {}. The analysis stopped early, so misère play and the counts are not known.",
            who_wins(Winner::of(grundy))
        ),
        None => "The analysis stopped early, so who wins, the counts and the verdicts are not known.".to_owned(),
    }
}

pub(super) fn opening(out: &mut dyn Write, scheme: &Scheme, start: &Position) -> io::Result<()> {
    heading(out, scheme)?;
    writeln!(out, "Start: {}\n", shorten(&scheme.show_position(start), 73))
}

pub fn play_words(play: Play) -> &'static str {
    if play == Play::Normal { "Normal play (who cannot move loses)" } else { "Misère play (who cannot move wins)" }
}

/// A move in words, with the position that it leaves if that is short.
pub fn advice(scheme: &Scheme, from: &Position, to: &Position) -> String {
    let action = scheme.describe_move(from, to);
    let result = phrase(scheme, to);
    let is_short = action.len() + result.chars().count() <= 58 && scheme.state().is_none() && from != to;
    let outcome = if is_short { format!(", leaving {result}") } else { String::new() };
    format!("{action}{outcome}{}", name_in_brackets(scheme, from, to))
}

/// A space and the move's name in brackets, or an empty string if the name would add nothing to the move's description.
pub fn name_in_brackets(scheme: &Scheme, from: &Position, to: &Position) -> String {
    let name = scheme.move_name(from, to).filter(|name| name.is_informative);
    let unbroken = |text: String| if text.len() <= 50 { text.replace(' ', "\u{A0}") } else { text };
    name.map_or(String::new(), |name| format!(" ({})", unbroken(name.show(scheme))))
}

/// The sentences that say which theorems were used to solve a sum.
pub(super) fn route(scheme: &Scheme, by_summands: BySummands) -> String {
    match by_summands.not_flat {
        None => "Every summand is flat, so the sum is solved from them alone: Grundy values add by xor (Yamasaki's \
                 Theorem\u{A0}2), and misère play and the verdicts follow from his Theorem\u{A0}3."
            .to_owned(),
        Some(at) => format!(
            "Summand {}, {}, is not flat. So neither is the sum, and Yamasaki's Theorem\u{A0}3 does not give its \
             misère play: that takes a search of all its positions.",
            at + 1,
            scheme.summands()[at].show_call()
        ),
    }
}

/// Who wins and how, in normal play and in misère play. `rest` makes the sentence about further winning moves from
/// their count.
pub(super) fn winners(
    scheme: &Scheme,
    start: &Position,
    findings: &Findings,
    rest: fn(String) -> String,
) -> [Point; 2] {
    let point = |at: usize, play: Play| {
        if scheme.is_partizan() {
            let openings = Player::BOTH.map(|player| {
                let best_move = findings.good_moves[player as usize][at].best.clone();
                Some(Opening { winner: findings.start.winner_if_first(play, Some(player)), best_move })
            });
            return partizan::winner_point(scheme, start, play, &openings).expect("both are known");
        }
        let GoodMoves { winning, best } = &findings.good_moves[0][at];
        let winner = findings.start.winner(play);
        let statement = format!("{}: {}.", play_words(play), who_wins(winner));
        let Some(best) = best else {
            let reason =
                if findings.start.is_terminal() { "The first player has no move." } else { "Every first move loses." };
            return (statement, vec![reason.to_owned()]);
        };
        if winner == Winner::Nobody {
            return (statement, vec![format!("To keep the draw, {}.", advice(scheme, start, best))]);
        }
        let mut details = vec![format!("To win, {}.", advice(scheme, start, best))];
        let mut others = winning.iter().filter(|&to| to != best);
        if let Some(second) = others.next() {
            let more = Some(others.count()).filter(|&more| more > 0);
            let more = more.map_or(String::new(), |more| format!(" {}", rest(grouped(more))));
            details.push(format!("Or {}.{more}", advice(scheme, start, second)));
        }
        (statement, details)
    };
    [point(0, Play::Normal), point(1, Play::Misere)]
}

/// The statement of the start's values, or `None` in a partizan game with cycles, which has no values.
pub(super) fn values_point(start: &Standing) -> Option<Point> {
    let statement = match start {
        Standing::Finite(values) => {
            format!("The start has Grundy value {} and misère Grundy value {}.", values.grundy, values.misere_grundy)
        }
        Standing::Loopy(values) => grundy_sentence(&values.grundy),
        Standing::Partizan(values) => return values.value.as_ref().map(partizan::value_point),
    };
    Some((statement, Vec::new()))
}

pub(super) fn grundy_sentence(grundy: &Grundy) -> String {
    let meaning = match grundy.exits() {
        None => "",
        Some([]) => " Beside any Nim heap it is a draw.",
        Some(_) => " Beside a Nim heap of a size in the braces it is won, and beside any other it is a draw.",
    };
    format!("The start has Grundy value {grundy}.{meaning}")
}

/// The size of the scope, and some counts with their meanings.
pub(super) fn counts(scope: Scope, findings: &Findings) -> (String, Vec<(String, &'static str)>) {
    let counts = &findings.counts;
    let positions = counted(&counts.positions, "position");
    let moves = counted(&counts.moves, "move");
    let is_finite = findings.start.is_finite();
    let is_partizan = findings.start.partizan().is_some();
    let lines = [
        Some((&counts.terminal, "with no move")),
        is_partizan.then_some((&counts.normal_l, "won by Left in normal play, whoever starts")),
        is_partizan.then_some((&counts.normal_r, "won by Right in normal play, whoever starts")),
        Some((&counts.normal_p, "lost for the player to move in normal play")),
        (!is_finite).then_some((&counts.normal_d, "drawn in normal play")),
        Some((&counts.misere_p, "lost for the player to move in misère play")),
        (!is_finite).then_some((&counts.misere_d, "drawn in misère play")),
        findings.verdicts.map(|_| (&counts.singular, "singular: the two ways of playing have different winners")),
    ];
    (
        format!("{positions} {}, with {moves}", scope_words(scope)),
        lines.into_iter().flatten().map(|(count, meaning)| (grouped(count), meaning)).collect(),
    )
}

/// The verdicts on flatness with their evidence, or in a game with cycles the note that they do not apply. `None` in a
/// finite partizan game.
pub(super) fn verdicts(scheme: &Scheme, scope: Scope, findings: &Findings) -> Option<Point> {
    let among = if scope == Scope::All { "On all these positions" } else { "On the reachable positions" };
    let Some(((flat, projective), start)) = findings.verdicts.zip(findings.start.values()) else {
        let lack = match scheme.is_partizan() {
            true => "Values are defined only for finite games.",
            false => "Misère Grundy values, and the verdicts flat and projective, are defined only for finite games.",
        };
        let statement = "Play can return to a position. Play that never ends is a draw.";
        return (!findings.start.is_finite()).then(|| (statement.to_owned(), vec![lack.to_owned()]));
    };
    let mut details = Vec::new();
    if flat {
        details.push("So a sum of flat games like this one is won in misère play as in normal play, unless every part is singular.".to_owned());
    }
    if let Some(witness) = &findings.witness {
        details.push(explain(scheme, witness));
        details.push("(The core is where play can run to its end through Grundy values 0 and 1.)".to_owned());
        details.extend(witness.sum.iter().map(|sum| odd_sum(scheme, sum)));
    }
    let reachable = [Property::Flat, Property::Projective].map(|property| start.subgame_is(property));
    if reachable != [flat, projective] {
        let note = "the witness cannot be reached from the start. In a claim, `flat` and `projective` look only at what can; `flat_all` and `projective_all` look at all.";
        details.push(format!("On the reachable positions alone it is {}: {note}", verdict(reachable[0], reachable[1])));
    }
    Some((format!("{among} the game is {}.", verdict(flat, projective)), details))
}

fn verdict(flat: bool, projective: bool) -> &'static str {
    match (flat, projective) {
        (_, true) => "flat and projective",
        (true, _) => "flat but not projective",
        _ => "not flat, so not projective",
    }
}

fn explain(scheme: &Scheme, witness: &Witness) -> String {
    let position = phrase(scheme, &witness.position.0);
    let option = phrase(scheme, &witness.option.0);
    let value = witness.option.1.grundy;
    if witness.condition == 1 {
        return format!(
            "Smallest witness: {position} is in the core, but its option {option} is not, although it has Grundy value {value}. That breaks condition 1."
        );
    }
    let lack = match witness.breaks {
        Property::Flat => format!(
            "Condition 2 then asks for an option in the core with value {}, or outside it with value {value}, and there is none.",
            value ^ 1
        ),
        Property::Projective => {
            format!("A projective game then has an option in the core with value {} too, and there is none.", value ^ 1)
        }
    };
    format!(
        "Smallest witness: {position} is outside the core, and its option {option} is in it, with Grundy value {value}. {lack}"
    )
}

fn odd_sum(scheme: &Scheme, sum: &OddSum) -> String {
    let [first, second] = sum.parts.each_ref().map(|part| phrase(scheme, &part.0));
    let (star, gloss) = if sum.with_star { (" + ∗1", " (∗1 is a Nim pile of one.)") } else { ("", "") };
    let surprise = match sum.parts.iter().find(|part| !part.1) {
        Some((part, _)) => format!("is singular although {} is not", phrase(scheme, part)),
        None => "is not singular although every part is".to_owned(),
    };
    format!("What that costs: the sum {first} + {second}{star} {surprise}. Among flat games that never happens.{gloss}")
}
