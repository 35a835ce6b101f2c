//! The text of `explain` without `--to`.

use std::io::{self, Write};

use super::PlanDescription;
use super::diagnostics::write_excerpt;
use super::explanation::Excerpts;
use super::text::{hanging, heading, paragraph};
use crate::eval::Scheme;

pub fn write_descriptions(
    out: &mut dyn Write,
    scheme: &Scheme,
    descriptions: &[PlanDescription],
    excerpts: Excerpts,
) -> io::Result<()> {
    heading(out, scheme)?;
    let is_sum = scheme.is_sum();
    if is_sum {
        writeln!(out)?;
        let overview = if scheme.is_partizan() || scheme.is_loopy() {
            "Where it can, `solve` finds the value of each summand alone, and adds them. `analyze` may have to walk the whole product."
        } else {
            "Each summand is solved alone. If all are flat, that gives everything. If not, `analyze` walks the whole product, and `solve --misere` looks for a quotient."
        };
        paragraph(out, "", overview)?;
    }
    for PlanDescription { game, moves, values, obstacles } in descriptions {
        if is_sum {
            writeln!(out, "\n── {game}")?;
        }
        for (title, lines) in [("How moves are found", moves), ("How values are found", values)] {
            writeln!(out, "\n{title}")?;
            lines.iter().try_for_each(|line| hanging(out, "  ", "    ", line))?;
        }
        writeln!(
            out,
            "\n{}",
            if obstacles.is_empty() {
                "Nothing in the rule keeps it from a faster plan."
            } else {
                "What keeps it from a faster plan"
            }
        )?;
        for (text, span) in obstacles {
            paragraph(out, "  ", text)?;
            write_excerpt(
                out,
                excerpts.sources,
                span.map(|span| (span, "this".to_owned())).as_slice(),
                excerpts.colour,
            )?;
        }
    }
    Ok(())
}
