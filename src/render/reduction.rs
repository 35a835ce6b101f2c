//! The text of `reduce`: each game on the way, with its classes.

use std::io::{self, Write};

use super::scope_words;
use super::text::{hanging, heading, paragraph, phrase, runs};
use crate::analysis::{Merged, Reduction};
use crate::base::words::{counted, grouped};
use crate::eval::Scheme;
use crate::solve::{Diagram, GameGraph, Scope};

/// The most members that are shown for each class.
const MAX_MEMBERS: usize = 12;

pub fn write_reduction(
    out: &mut dyn Write,
    scheme: &Scheme,
    scope: Scope,
    diagram: Option<&Diagram>,
    reduction: &Reduction,
    with_steps: bool,
) -> io::Result<()> {
    heading(out, scheme)?;
    let Some((diagram, irreducible)) = diagram.zip(reduction.irreducible.as_ref()) else {
        return writeln!(out, "The reduction stopped early, so the irreducible game is not known.");
    };
    let positions = counted(diagram.graph.positions(), "position");
    let moves = counted(diagram.graph.moves(), "move");
    paragraph(out, "", &format!("{positions} {}, with {moves}", scope_words(scope)))?;
    let steps = reduction.steps.as_deref().unwrap_or_default();
    for (step, number) in steps.iter().zip(1..steps.len()) {
        writeln!(out, "\nStep {number} leaves {}.", size(&step.graph))?;
        classes(out, scheme, diagram, step)?;
    }
    let size = size(&irreducible.graph);
    match steps.len() {
        _ if irreducible.graph.positions() == diagram.graph.positions() => {
            writeln!(out, "\nIt is irreducible already.")?
        }
        0 => writeln!(out, "\nThe irreducible game has {size}.")?,
        last => writeln!(out, "\nStep {last} leaves the irreducible game: {size}.")?,
    }
    classes(out, scheme, diagram, irreducible)?;
    writeln!(out, "\nThe start is in class {}.", irreducible.class[diagram.start as usize])?;
    if with_steps && reduction.steps.is_none() {
        writeln!(out, "The work stopped early, so the steps are not known.")?;
    }
    Ok(())
}

fn size(graph: &GameGraph) -> String {
    format!("{} and {}", counted(graph.positions(), "position"), counted(graph.moves(), "move"))
}

fn classes(out: &mut dyn Write, scheme: &Scheme, diagram: &Diagram, merged: &Merged) -> io::Result<()> {
    let digits = |most: Option<u32>| most.unwrap_or(0).to_string().len();
    let number = digits(merged.graph.vertices().last()).max(5);
    let value = digits(merged.values.iter().map(|values| values.grundy.max(values.misere_grundy)).max()).max(2);
    writeln!(out, "{:>number$}  {:>value$}  {:>value$}  members → the classes that they move to", "class", "G", "G⁻")?;
    for ((members, values), class) in merged.classes().iter().zip(&merged.values).zip(0..) {
        let mut words: Vec<String> =
            members.iter().take(MAX_MEMBERS).map(|&member| phrase(scheme, diagram.position(member))).collect();
        words.extend(
            (members.len() > MAX_MEMBERS).then(|| format!("and {} more", grouped(members.len() - MAX_MEMBERS))),
        );
        let options = merged.graph.options(class);
        words.push(format!("→\u{A0}{}", if options.is_empty() { "none".to_owned() } else { runs(options.to_vec()) }));
        let lead = format!("{class:>number$}  {:>value$}  {:>value$}  ", values.grundy, values.misere_grundy);
        hanging(out, &lead, &" ".repeat(lead.len()), &words.join(" "))?;
    }
    Ok(())
}
