//! The text of `quotient`, and the way in which elements are written.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::text::{hanging, heading, paragraph, phrase};
use super::{WIDTH, scope_words};
use crate::analysis::{MisereQuotient, PresentedQuotient};
use crate::base::words::{counted, grouped, raised};
use crate::eval::Scheme;
use crate::solve::Scope;

/// The most positions that are shown for each element.
const MAX_POSITIONS: usize = 12;

/// The name of the generator with this index: `a` to `z`, then `a1` to `z1`, and so on.
pub(super) fn letter(place: u32) -> String {
    let round = if place < 26 { String::new() } else { (place / 26).to_string() };
    format!("{}{round}", char::from(b'a' + (place % 26) as u8))
}

/// A word such as `ab²`, with each exponent as `power` writes it.
pub(super) fn monomial(word: &[u32], power: fn(usize) -> String) -> String {
    let factor = |run: &[u32]| letter(run[0]) + &if run.len() > 1 { power(run.len()) } else { String::new() };
    if word.is_empty() { "1".to_owned() } else { word.chunk_by(|a, b| a == b).map(factor).collect() }
}

fn element(word: &[u32]) -> String {
    monomial(word, raised)
}

pub fn write_quotient(
    out: &mut dyn Write,
    scheme: &Scheme,
    scope: Scope,
    found: &MisereQuotient,
    spelt: &PresentedQuotient,
) -> io::Result<()> {
    heading(out, scheme)?;
    let on_heaps = scheme.is_on_heaps();
    let known = spelt.pretending.len();
    let Some(wanted) = found.wanted.filter(|_| found.is_complete || known > 0) else {
        return writeln!(out, "\nThe work stopped early, so nothing is known of the quotient.");
    };
    let subject = match (on_heaps, found.is_complete) {
        (true, true) if found.period.is_some() => "The misère quotient of all sums of heaps, of any size,".to_owned(),
        (true, true) => format!("The misère quotient of all sums of heaps up to {}", grouped(wanted)),
        (true, false) => format!(
            "PARTIAL RESULT. The work stopped at the heap of {}, so the quotient of heaps up to {} is not known. That of all sums of heaps up to {}",
            grouped(known + 1),
            grouped(wanted),
            grouped(known)
        ),
        (false, true) => format!(
            "The misère quotient of all sums of the positions {}",
            if scope == Scope::All { "in scope, reachable or not," } else { scope_words(scope) }
        ),
        (false, false) => format!(
            "PARTIAL RESULT. The work stopped after {}{} classes of equivalent positions, so the whole quotient is not known. That of all sums of their positions",
            grouped(known),
            // The classes of later summands have not been counted.
            if found.by_summands { String::new() } else { format!(" of {}", grouped(wanted)) }
        ),
    };
    writeln!(out)?;
    paragraph(
        out,
        "",
        &format!("{subject} has {}. It is verified for all these sums.", counted(spelt.order, "element")),
    )?;
    let generators = spelt
        .generators
        .iter()
        .zip(0..)
        .map(|(position, place)| format!("{}\u{A0}=\u{A0}{}", letter(place), phrase(scheme, position)));
    let relations =
        spelt.relations.iter().map(|(long, short)| format!("{}\u{A0}=\u{A0}{}", element(long), element(short)));
    list(out, "Generators", generators.collect())?;
    list(out, "Relations", relations.collect())?;
    list(
        out,
        &format!("P-portion ({})", counted(spelt.p_portion.len(), "element")),
        spelt.p_portion.iter().map(|word| element(word)).collect(),
    )?;
    if on_heaps { heaps(out, found, spelt) } else { classes(out, scheme, spelt) }?;
    if let Some(flatness) = found.flatness {
        let verdict = match flatness.not_flat_at {
            Some(heap) => format!("The game is not flat. The least heap that shows it is {}.", grouped(heap)),
            None if flatness.is_projective => {
                "The game is projective, and so flat, for heaps of any size. This is proved.".to_owned()
            }
            None => "The game is flat for heaps of any size, but not projective. This is proved.".to_owned(),
        };
        paragraph(out, "", &verdict)?;
    }
    if found.by_summands {
        paragraph(out, "", "The sum is large, so each kind of summand is listed once, with the others at an end.")?;
    }
    writeln!(out)?;
    paragraph(
        out,
        "",
        "Multiply the elements of a sum's parts, and replace the left side of any relation by its right side for as long as you can. \
         In misère play the player to move loses exactly if the result is in the P-portion.",
    )
}

fn list(out: &mut dyn Write, title: &str, items: Vec<String>) -> io::Result<()> {
    writeln!(out, "\n{title}")?;
    paragraph(out, "  ", &if items.is_empty() { "none".to_owned() } else { items.join(", ") })
}

/// Writes the element of each heap. If they fit, each row holds whole periods, so that equal elements line up.
fn heaps(out: &mut dyn Write, found: &MisereQuotient, spelt: &PresentedQuotient) -> io::Result<()> {
    let words = [&[][..]].into_iter().chain(spelt.pretending.iter().map(|(_, word)| &word[..]));
    let shown =
        found.period.map_or(usize::MAX, |period| (period.start + 2 * period.length).next_multiple_of(period.length));
    let cells: Vec<String> = words.take(shown).map(element).collect();
    let lead = cells.len().to_string().len();
    let widths = |row: usize| -> Vec<usize> {
        (0..row)
            .map(|column| {
                cells
                    .iter()
                    .skip(column)
                    .step_by(row)
                    .map(|cell| cell.width())
                    .fold(column.to_string().len() + 1, usize::max)
            })
            .collect()
    };
    let periods = found.period.map(|period| period.length * (12 / period.length).max(1));
    let fits = |&row: &usize| row <= WIDTH && lead + 2 + row + widths(row).iter().sum::<usize>() <= WIDTH;
    let widths = widths(periods.into_iter().chain([10, 5, 2]).find(fits).unwrap_or(1).min(cells.len()));
    let line = |cells: &[String]| {
        let padded =
            cells.iter().zip(&widths).map(|(cell, width)| format!(" {cell}{}", " ".repeat(width - cell.width())));
        padded.collect::<String>().trim_end().to_owned()
    };
    writeln!(out, "\nThe element of each heap")?;
    writeln!(out, "{:lead$} │{}", "", line(&(0..widths.len()).map(|column| format!("+{column}")).collect::<Vec<_>>()))?;
    for (row, own) in cells.chunks(widths.len()).enumerate() {
        writeln!(out, "{:>lead$} │{}", row * widths.len(), line(own))?;
    }
    if found.period.is_none() && found.is_complete {
        return paragraph(
            out,
            "",
            "No period is proved, so nothing follows for larger heaps. For an octal code, a larger start may prove one.",
        );
    }
    found.period.map_or(Ok(()), |period| {
        let text = format!(
            "The elements have period {} from {} on. This is proved, by the theorem of Plambeck and Siegel.",
            grouped(period.length),
            grouped(period.start)
        );
        paragraph(out, "", &text)
    })
}

fn classes(out: &mut dyn Write, scheme: &Scheme, spelt: &PresentedQuotient) -> io::Result<()> {
    let mut by_element = indexmap::IndexMap::<&[u32], Vec<_>>::new();
    spelt.pretending.iter().for_each(|(positions, word)| by_element.entry(word).or_default().extend(*positions));
    let width = by_element.keys().map(|word| element(word).width()).max().unwrap_or(0);
    writeln!(out, "\nThe positions with each element")?;
    for (word, mut positions) in by_element {
        positions.sort_by_cached_key(|position| (position.stone_count(), *position));
        let more = positions
            .len()
            .checked_sub(MAX_POSITIONS)
            .filter(|&more| more > 0)
            .map(|more| format!("and\u{A0}{}\u{A0}more", grouped(more)));
        let shown: Vec<String> =
            positions.iter().take(MAX_POSITIONS).map(|position| phrase(scheme, position)).chain(more).collect();
        let name = element(word);
        hanging(
            out,
            &format!("  {name}{}  ", " ".repeat(width - name.width())),
            &" ".repeat(width + 4),
            &shown.join(" "),
        )?;
    }
    Ok(())
}
