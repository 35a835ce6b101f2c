//! The text of `explain --to`, which `play` also gives when it refuses a move.

use std::io::{self, Write};

use super::diagnostics::write_excerpt;
use super::summary::name_in_brackets;
use super::text::{compact, heading, paragraph};
use crate::analysis::{Explanation, Reason, Ruling};
use crate::base::source::{Sources, Span};
use crate::base::words::{listed, shorten};
use crate::check::tree::Clause;
use crate::eval::{Position, Scheme};

/// The most clauses, and the most facts about each, that [`refusal`] mentions.
const MAX_FACTS: usize = 4;

/// Where excerpts of the rule come from, and how they look.
#[derive(Clone, Copy)]
pub struct Excerpts<'a> {
    pub sources: &'a Sources,
    pub colour: bool,
}

pub fn write_explanation(
    out: &mut dyn Write,
    scheme: &Scheme,
    [from, to]: [&Position; 2],
    explanation: &Explanation,
    excerpts: Excerpts,
) -> io::Result<()> {
    heading(out, scheme)?;
    writeln!(out)?;
    write_verdict(out, scheme, [from, to], explanation, excerpts)
}

/// Writes whether the step is a move, and why. Unlike [`write_explanation`], it writes no heading.
pub fn write_verdict(
    out: &mut dyn Write,
    scheme: &Scheme,
    [from, to]: [&Position; 2],
    explanation: &Explanation,
    excerpts: Excerpts,
) -> io::Result<()> {
    let verdict = if explanation.is_legal() {
        let players = listed(explanation.players.iter().map(|player| format!("for {}", player.name())), "and");
        let lead = format!("is a move {players}");
        format!("{}: {}{}", lead.trim_end(), scheme.describe_move(from, to), name_in_brackets(scheme, from, to))
    } else {
        "is not a move".to_owned()
    };
    paragraph(out, "", &format!("{} → {} {verdict}.", compact(scheme, from), compact(scheme, to)))?;
    write_reason(out, explanation, excerpts)
}

fn write_reason(
    out: &mut dyn Write,
    explanation: &Explanation,
    Excerpts { sources, colour }: Excerpts,
) -> io::Result<()> {
    let Explanation { summands, scheme, to, reason, .. } = explanation;
    if !summands.is_empty() {
        let place = summands.iter().map(|at| (at + 1).to_string()).collect::<Vec<_>>().join(".");
        paragraph(out, "", &format!("The step is in summand {place}, {}.", scheme.show_call()))?;
    }
    let (text, labels): (String, &[_]) = match reason {
        Reason::Board(objection) => (objection.clone(), &[]),
        Reason::NoPosition(labels) => {
            (format!("{} fails a `position` clause, so no move leads there.", compact(scheme, to)), labels)
        }
        Reason::Measure(values, labels) => {
            let change = if values[0] == values[1] { "leaves it as it is" } else { "raises it" };
            (format!("A move must lower the `measure`, whatever the clauses say. This step {change}."), labels)
        }
        Reason::Clauses(rulings) => return clauses(out, explanation, rulings, Excerpts { sources, colour }),
    };
    paragraph(out, "", &text)?;
    write_excerpt(out, sources, labels, colour)
}

/// Writes the clauses' rulings. If the step is a move, the clauses that refuse it are only named.
fn clauses(out: &mut dyn Write, explanation: &Explanation, rulings: &[Ruling], excerpts: Excerpts) -> io::Result<()> {
    let Explanation { scheme, from, to, .. } = explanation;
    let before = if scheme.is_on_heaps() { scheme.brief(&scheme.board().origin(from)) } else { compact(scheme, from) };
    let is_shown = |ruling: &Ruling| ruling.allows != Some(false) || !explanation.is_legal();
    for (ruling, clause) in rulings.iter().zip(&scheme.module.moves).filter(|pair| is_shown(pair.0)) {
        let verdict = match ruling.allows {
            Some(true) => "allows it",
            Some(false) => "does not allow it",
            None => "raises an error, which does not count because an earlier clause allows the move",
        };
        let names = clause.body.parameters.iter().map(|pattern| excerpts.sources.quote(pattern.span));
        let bindings =
            names.zip([before.clone(), compact(scheme, to)]).map(|(name, value)| format!("{name}\u{A0}=\u{A0}{value}"));
        writeln!(out)?;
        paragraph(out, "", &format!("`{}` {verdict}, with {}:", ruling.name, listed(bindings, "and")))?;
        write_excerpt(out, excerpts.sources, &ruling.labels, excerpts.colour)?;
    }
    let others: Vec<String> =
        rulings.iter().filter(|ruling| !is_shown(ruling)).map(|ruling| format!("`{}`", ruling.name)).collect();
    if others.is_empty() {
        Ok(())
    } else {
        paragraph(out, "", &format!("\nIt is not allowed by {}, but one clause is enough.", listed(others, "or")))
    }
}

/// Why a step is not a move, in a few sentences with no excerpts.
pub fn refusal(Explanation { scheme, reason, .. }: &Explanation, sources: &Sources) -> String {
    let facts = |labels: &[(Span, String)]| {
        let fact = |(span, label): &(Span, String)| match label.strip_prefix("this ").unwrap_or(label) {
            label if label.starts_with("is ") => format!("`{}` {label}", sources.quote(*span)),
            label => label.to_owned(),
        };
        listed(labels.iter().take(MAX_FACTS).map(fact), "and")
    };
    match reason {
        Reason::Board(objection) => objection.clone(),
        Reason::NoPosition(labels) => format!("It would break a `position` clause: {}.", facts(labels)),
        Reason::Measure(_, labels) => format!("A move must lower the measure, but {}.", facts(labels)),
        Reason::Clauses(rulings) => {
            let each = rulings.iter().zip(&scheme.module.moves).take(MAX_FACTS);
            let each =
                each.map(|(ruling, clause)| format!("{}, but {}.", needs(clause, sources), facts(&ruling.labels)));
            each.collect::<Vec<_>>().join(" ")
        }
    }
}

/// The start of a sentence that quotes a clause's condition, such as "`take` needs `|A - B| <= 3`".
pub(super) fn needs(clause: &Clause, sources: &Sources) -> String {
    let words: Vec<&str> = sources.text(clause.body.expr.span).split_whitespace().take(100).collect();
    format!("`{}` needs `{}`", clause.name, shorten(&words.join(" "), 100).replace('`', "'"))
}
