//! The verdicts on claims as text, and the result of `check`.

use std::io::{self, Write};

use num_bigint::BigUint;
use unicode_width::UnicodeWidthStr;

use super::printable;
use super::text::{paragraph, phrase};
use crate::analysis::{Analysis, Audited, ClaimResult, MeasureRefusals};
use crate::base::words::{counted, grouped, roughly};
use crate::eval::Scheme;
use crate::solve::Scope;

/// Writes a line for each claim, with its name and its verdict.
pub(super) fn claim_lines(out: &mut dyn Write, scheme: &Scheme, analysis: &Analysis) -> io::Result<()> {
    let width = analysis.claims.iter().map(|claim| claim.name.width()).max().unwrap_or(0);
    for claim in &analysis.claims {
        let padding = " ".repeat(width - claim.name.width());
        writeln!(out, "  {}{padding}  {}", claim.name, claim_verdict(scheme, analysis, claim))?;
    }
    Ok(())
}

pub(super) fn claim_verdict(scheme: &Scheme, analysis: &Analysis, claim: &ClaimResult) -> String {
    match &claim.verdict {
        None => match (claim.held_at, &analysis.findings) {
            (Some(count), Some(findings)) => {
                format!(
                    "not known; it held at the {} tried, of {}",
                    counted(count, "position"),
                    roughly(&findings.counts.positions)
                )
            }
            (_, Some(_)) => "not known".to_owned(),
            (_, None) => "not known; it was tried nowhere, for the values were not found".to_owned(),
        },
        Some(verdict) if verdict.holds && claim.of_positions => {
            format!("holds at {}", tried_on(scheme, analysis, &verdict.checked))
        }
        Some(verdict) if verdict.holds => "holds".to_owned(),
        Some(verdict) => verdict
            .counterexample
            .as_ref()
            .map_or("FAILS".to_owned(), |at| format!("FAILS at {}", scheme.brief_position(at))),
    }
}

/// The positions at which a claim was checked, in words that keep the reachable positions distinct from all positions.
fn tried_on(scheme: &Scheme, analysis: &Analysis, count: &BigUint) -> String {
    let all = if analysis.scope == Scope::All { Some(count.clone()) } else { scheme.count_all(&analysis.start) };
    let reachable = format!("the {}", counted(count, "reachable position"));
    match all {
        Some(all) if all == *count && all == 1u8.into() => "the only position".to_owned(),
        Some(all) if all == *count => format!("all {} positions", grouped(count)),
        Some(all) => format!("{reachable}, of {}", roughly(all)),
        None => reachable,
    }
}

/// Writes the result of checking one file. `loaded` is `None` if the file gave no game.
pub fn check(
    out: &mut dyn Write,
    file: &str,
    loaded: Option<(&Scheme, &Analysis)>,
    errors: usize,
    finished: bool,
) -> io::Result<()> {
    let state = match errors {
        0 if finished => "no errors".to_owned(),
        0 => "not fully checked".to_owned(),
        _ => counted(errors, "error"),
    };
    writeln!(out, "{}: {state}", printable(file))?;
    let Some((scheme, analysis)) = loaded else { return Ok(()) };
    if let Some(MeasureRefusals { count, smallest: Some(step) }) = &analysis.measure_refusals {
        let [from, to] = step.each_ref().map(|position| phrase(scheme, position));
        let text = format!(
            "The measure refuses {} that a clause allows. The smallest is from {from} to {to}.",
            counted(count, "step")
        );
        paragraph(out, "  ", &text)?;
    }
    claim_lines(out, scheme, analysis)
}

/// Writes the closing paragraph about the audit, if there was an audit.
pub fn write_audit(out: &mut dyn Write, audit: Option<Audited>) -> io::Result<()> {
    let Some(Audited { checked, agrees }) = audit else { return Ok(()) };
    let verdict = if agrees {
        "Each has the values that its options give."
    } else {
        "THE AUDIT FAILS, so these values are not to be trusted."
    };
    writeln!(out)?;
    paragraph(
        out,
        "",
        &format!("Audit: the literal evaluator listed the options of {}. {verdict}", counted(checked, "position")),
    )
}
