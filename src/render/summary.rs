//! The text of `analyze`: who wins and how, then the scope, the verdicts and the claims.

use std::io::{self, Write};

use super::text::{action, claim_lines, heading, paragraph, phrase};
use crate::analysis::{Analysis, Findings, Witness};
use crate::graph::{Property, Scope};
use crate::scheme::{Position, Scheme};
use crate::words::{counted, grouped, shorten};

/// Winning moves shown for each way of playing.
const MAX_MOVES: usize = 2;

pub fn write_analysis(out: &mut dyn Write, scheme: &Scheme, analysis: &Analysis) -> io::Result<()> {
    heading(out, scheme)?;
    writeln!(out, "Start: {}\n", shorten(&scheme.show_position(&analysis.start), 73))?;
    match &analysis.findings {
        Some(findings) => {
            winners(out, scheme, &analysis.start, findings)?;
            counts(out, analysis.scope, findings)?;
            verdicts(out, scheme, analysis.scope, findings)?;
        }
        None => {
            paragraph(out, "", "The analysis stopped early, so who wins, the counts and the verdicts are not known.")?
        }
    }
    if !analysis.claims.is_empty() {
        writeln!(out, "\nClaims")?;
    }
    claim_lines(out, scheme, &analysis.claims)
}

fn winners(out: &mut dyn Write, scheme: &Scheme, start: &Position, findings: &Findings) -> io::Result<()> {
    let values = findings.start;
    let plays = [
        ("Normal play (who cannot move loses)", values.grundy),
        ("Misère play (who cannot move wins)", values.misere_grundy),
    ];
    for ((play, value), moves) in plays.into_iter().zip(&findings.winning_moves) {
        writeln!(out, "{play}: the {} player wins.", if value == 0 { "second" } else { "first" })?;
        if moves.is_empty() {
            let reason = if values.is_terminal() { "The first player has no move." } else { "Every first move loses." };
            writeln!(out, "  {reason}")?;
        }
        for (at, to) in moves.iter().take(MAX_MOVES).enumerate() {
            let (action, result) = (action(scheme, start, to), phrase(scheme, to));
            let result =
                if action.len() + result.chars().count() <= 58 { format!(", leaving {result}") } else { String::new() };
            let more = moves.len() - at - 1;
            let more = if at + 1 == MAX_MOVES && more > 0 {
                format!(" ({} more: see `cgl\u{A0}moves`)", grouped(more))
            } else {
                String::new()
            };
            paragraph(out, "  ", &format!("{} {action}{result}{more}.", if at == 0 { "To win," } else { "Or" }))?;
        }
    }
    writeln!(out, "The start has Grundy value {} and misère Grundy value {}.\n", values.grundy, values.misere_grundy)
}

fn counts(out: &mut dyn Write, scope: Scope, findings: &Findings) -> io::Result<()> {
    let counts = findings.counts;
    let which = if scope == Scope::All { "in all, reachable or not" } else { "reachable from the start" };
    paragraph(
        out,
        "",
        &format!("{} {which}, with {}", counted(counts.positions, "position"), counted(counts.moves, "move")),
    )?;
    let lines = [
        (counts.terminal, "with no move"),
        (counts.normal_p, "lost for the player to move in normal play"),
        (counts.misere_p, "lost for the player to move in misère play"),
        (counts.singular, "singular: the two ways of playing have different winners"),
    ];
    let width = lines.iter().map(|line| grouped(line.0).len()).max().unwrap_or(0);
    lines.into_iter().try_for_each(|(count, meaning)| writeln!(out, "  {:>width$} {meaning}", grouped(count)))?;
    writeln!(out)
}

fn verdicts(out: &mut dyn Write, scheme: &Scheme, scope: Scope, findings: &Findings) -> io::Result<()> {
    let among = if scope == Scope::All { "On all these positions" } else { "On the reachable positions" };
    writeln!(out, "{among} the game is {}.", verdict(findings.flat, findings.projective))?;
    if findings.flat {
        paragraph(
            out,
            "  ",
            "So a sum of flat games like this one is won in misère play as in normal play, unless every part is singular.",
        )?;
    }
    if let Some(witness) = &findings.witness {
        paragraph(out, "  ", &explain(scheme, witness))?;
        paragraph(out, "  ", "(The core is where play can run to its end through Grundy values 0 and 1.)")?;
    }
    let reachable = [Property::Flat, Property::Projective].map(|property| findings.start.subgame_is(property));
    if reachable != [findings.flat, findings.projective] {
        let note = "the witness cannot be reached from the start. In a claim, `flat` and `projective` look only at what can; `flat_all` and `projective_all` look at all.";
        paragraph(
            out,
            "  ",
            &format!("On the reachable positions alone it is {}: {note}", verdict(reachable[0], reachable[1])),
        )?;
    }
    Ok(())
}

fn verdict(flat: bool, projective: bool) -> &'static str {
    match (flat, projective) {
        (_, true) => "flat and projective",
        (true, _) => "flat but not projective",
        _ => "not flat, so not projective",
    }
}

fn explain(scheme: &Scheme, witness: &Witness) -> String {
    let (position, option) = (phrase(scheme, &witness.position.0), phrase(scheme, &witness.option.0));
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
