//! The text and the OEIS b-file of `sequence`.

use std::io::{self, Write};

use super::WIDTH;
use super::text::{heading, paragraph};
use crate::base::words::{counted, grouped};
use crate::eval::Scheme;
use crate::solve::{Period, Sequence, Theorem};

/// The sizes to write, each with its Grundy value, or with `None` if the size is not a valid position.
pub type Entries<'a> = &'a mut dyn Iterator<Item = (i64, Option<u32>)>;

/// Writes an OEIS b-file: a size and its value on each line. Sizes that are not valid positions are left out.
pub fn bfile(out: &mut dyn Write, entries: Entries) -> io::Result<()> {
    entries
        .filter_map(|(size, value)| Some((size, value?)))
        .try_for_each(|(size, value)| writeln!(out, "{size} {value}"))
}

pub fn text(
    out: &mut dyn Write,
    scheme: &Scheme,
    sequence: &Sequence,
    observed: Option<Period>,
    entries: Option<Entries>,
) -> io::Result<()> {
    heading(out, scheme)?;
    let noun = if scheme.is_on_heaps() { "heap" } else { "pile" };
    writeln!(out, "Grundy values of one {noun}, of 0 to {}\n", counted(sequence.last, "stone"))?;
    let max = sequence.max();
    if let Some(((largest, _), entries)) = max.zip(entries) {
        values(out, sequence, entries, largest)?;
        writeln!(out)?;
    }
    if !sequence.is_complete() {
        let known = grouped(sequence.known().end() + 1);
        return paragraph(out, "", &format!("The work stopped early, so the values from {known} on are not known."));
    }
    if let Some((largest, at)) = max {
        writeln!(out, "The largest value is {}, first at {}.", grouped(largest), grouped(at))?;
    }
    paragraph(out, "", &periodicity(sequence, observed))
}

/// Writes the values in rows. If they fit, each row holds whole periods, so that equal values line up.
fn values(out: &mut dyn Write, sequence: &Sequence, entries: Entries, largest: u32) -> io::Result<()> {
    let last = *sequence.known().end();
    let width = largest.to_string().len();
    let lead = last.to_string().len();
    let room = (WIDTH - lead - 2) / (width + 1);
    let periods = sequence.proved.map(|(period, _)| period.length * (20 / period.length).max(1));
    let row = periods.into_iter().chain([20, 10, 5]).find(|&row| row <= room).unwrap_or(1);
    for (at, (size, value)) in entries.enumerate() {
        if at % row == 0 {
            write!(out, "{}{size:>lead$} │", if at == 0 { "" } else { "\n" })?;
        }
        match value {
            Some(value) => write!(out, " {value:>width$}"),
            None => write!(out, " {:>width$}", "·"),
        }?;
    }
    writeln!(out)
}

fn periodicity(sequence: &Sequence, observed: Option<Period>) -> String {
    if let Some((Period { length, start, .. }, theorem)) = sequence.proved {
        let (Theorem::Window(most) | Theorem::GuySmith(most)) = theorem;
        let most = counted(most, "stone");
        let reason = match theorem {
            Theorem::Window(_) => format!(
                "A move takes one of a fixed set of amounts, at most {most}, so a run of that many values that repeats does so for ever."
            ),
            Theorem::GuySmith(_) => {
                format!("The rule is an octal code that takes at most {most}, so the theorem of Guy and Smith applies.")
            }
        };
        return format!("The period is {}, from {} on. This is proved. {reason}", grouped(length), grouped(start));
    }
    let why = if sequence.code.octal_limit().is_some() {
        "A longer sequence may prove one."
    } else {
        "The rule is not recognised as a finite subtraction set or octal code, so more values would not prove one."
    };
    let seen = observed.map(|Period { length, start, rise }| {
        let (kind, rise) = match rise {
            0 => ("a", String::new()),
            _ => ("an arithmetic", format!(" {} {}", if rise < 0 { "−" } else { "+" }, rise.abs())),
        };
        let law = format!("G(n + {length}) = G(n){rise}").replace(' ', "\u{A0}");
        format!("From {} on these values have {law}. That is {kind} period, but it is only observed. ", grouped(start))
    });
    format!("{}No period is proved. {why}", seen.unwrap_or_default())
}
