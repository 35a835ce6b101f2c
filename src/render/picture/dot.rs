//! The position graph in Graphviz's language.

use std::io::{self, Write};

use super::graph::{PLAYERS_LEGEND, cells, subject, tags, witness_words};
use crate::analysis::Figure;
use crate::base::words::{counted, shorten};
use crate::eval::Scheme;
use crate::render::legend;
use crate::render::text::described;
use crate::values::Player;

pub fn dot(out: &mut dyn Write, scheme: &Scheme, figure: &Figure) -> io::Result<()> {
    let rest = legend(&figure.values[0]).unwrap_or("Double border: the core.".to_owned());
    let lead = if figure.of_players.is_some() { PLAYERS_LEGEND } else { "P: the player to move loses." };
    let legend = format!("Values are normal / misère. {lead} Shaded: P in normal play. {rest}");
    let lines = [shorten(&described(scheme), 500), subject(scheme, figure), legend]
        .into_iter()
        .chain(figure.witness.map(|(_, breaks)| witness_words(breaks)));
    write!(
        out,
        "digraph {} {{\n  label={};\n  labelloc=t;\n  node [shape=box];\n",
        quoted([scheme.module.name.clone()]),
        quoted(lines)
    )?;
    for (vertex, ((position, members), values)) in
        figure.graph.vertices().zip(figure.members.iter().zip(&figure.values))
    {
        let [(normal, is_lost), (misere, _)] = cells(values);
        let tags = tags(figure, vertex).join(", ");
        let lines = [
            (!tags.is_empty()).then_some(tags),
            Some(shorten(&scheme.show_position(position), 2000)),
            (*members > 1).then(|| format!("+ {}", counted(members - 1, "other"))),
            Some(format!("{normal} / {misere}")),
        ];
        let shade = if is_lost { ", style=filled" } else { "" };
        let border = if values.values().is_some_and(|values| values.in_core()) { ", peripheries=2" } else { "" };
        let numbers = [
            ("grundy", values.grundy().and_then(|grundy| grundy.finite())),
            ("misere_grundy", values.values().map(|values| values.misere_grundy)),
        ];
        let numbers: String =
            numbers.into_iter().filter_map(|(name, value)| Some(format!(", {name}={}", value?))).collect();
        writeln!(out, "  {vertex} [label={}{numbers}{shade}{border}];", quoted(lines.into_iter().flatten()))?;
    }
    for (from, &to) in
        figure.graph.vertices().flat_map(|from| figure.graph.options(from).iter().map(move |to| (from, to)))
    {
        let is_witness = figure.witness.is_some_and(|(pair, _)| pair == [from, to]);
        let style = match figure.player(from, to) {
            Some(Player::Left) => " [player=left, color=blue]",
            Some(Player::Right) => " [player=right, color=red, style=dashed]",
            None if figure.of_players.is_some() => " [player=both, style=dotted]",
            None if is_witness => r##" [style=dashed, penwidth=3, color="#c84600"]"##,
            None => "",
        };
        writeln!(out, "  {from} -> {to}{style};")?;
    }
    writeln!(out, "}}")
}

/// The lines as one quoted DOT label, with backslashes, quotes and HTML entities escaped.
fn quoted(lines: impl IntoIterator<Item = String>) -> String {
    let safe = |line: String| {
        line.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;")
            .replace(['\n', '\u{A0}'], " ")
            .replace(['\u{FFFE}', '\u{FFFF}'], "?")
    };
    format!("\"{}\"", lines.into_iter().map(safe).collect::<Vec<_>>().join("\\n"))
}
