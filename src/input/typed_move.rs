//! Reads a move as a player types it: the position to move to, what to do in `cgl`'s own words, or the move's name.

use super::Reader;
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::source::Sources;
use crate::eval::{MoveName, Position, Scheme};

/// The position that `text` asks for. It lies within X, but need not be an option of `from`.
pub fn read_move(scheme: &Scheme, from: &Position, text: &str, budget: &Budget) -> Result<Position> {
    let read_position = |scheme: &Scheme, text: &str| {
        let mut diagnostics = Vec::new();
        let mut sources = Sources::default();
        let mut reader = Reader::new(&mut sources, &mut diagnostics, budget);
        let position = reader.position_in(scheme, "move", text);
        let failure = diagnostics.into_iter().find(Diagnostic::is_failure);
        position.ok_or_else(|| failure.expect("a reader reports why it gives nothing"))
    };
    // A move that is copied from a list has its name after it.
    scheme.read_move(from, text.split(" (`").next().unwrap_or(text), &read_position)
}

/// Whether `text` starts with the name of a clause, of the game or of a summand.
pub fn names_a_clause(scheme: &Scheme, text: &str) -> bool {
    let typed = TypedName::new(text);
    scheme.module.moves.iter().any(|clause| clause.name == typed.clause)
        || scheme.summands().iter().any(|game| names_a_clause(game, text))
}

/// The options whose moves have the name in `text`, such as "take with k = 3", "take 3" or "in summand 2, take".
pub fn moves_named(
    scheme: &Scheme,
    from: &Position,
    options: Vec<Position>,
    text: &str,
    budget: &Budget,
) -> Result<Vec<Position>> {
    let typed = TypedName::new(text);
    let mut found = Vec::new();
    for option in options {
        if scheme.move_name_such_that(from, &option, &|name| typed.is(name, scheme), budget)?.is_some() {
            found.push(option);
        }
        budget.check()?;
    }
    Ok(found)
}

/// A move's name as it was typed, without spaces and backticks.
struct TypedName<'a> {
    /// The path of the summand, such as "2.1", or empty if any summand will do.
    summand: &'a str,
    clause: &'a str,
    witnesses: String,
}

impl<'a> TypedName<'a> {
    fn new(text: &'a str) -> Self {
        let text = text.trim().trim_end_matches('.');
        let (summand, text) = match text.strip_prefix("in summand ").and_then(|rest| rest.split_once([',', ' '])) {
            Some(split) => split,
            None => ("", text),
        };
        let text = text.trim_start_matches([' ', '`']);
        let (clause, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
        let rest = rest.trim_start_matches([' ', '`']);
        TypedName { summand, clause, witnesses: bare(rest.strip_prefix("with ").unwrap_or(rest)) }
    }

    fn is(&self, name: &MoveName, scheme: &Scheme) -> bool {
        let place: Vec<String> = name.summands.iter().map(|at| (at + 1).to_string()).collect();
        let values = || name.witnesses.iter().map(|(own, value)| (own, bare(&scheme.show(value, usize::MAX))));
        let named: Vec<String> = values().map(|(own, value)| format!("{own}={value}")).collect();
        let plain: Vec<String> = values().map(|(_, value)| value).collect();
        name.clause == self.clause
            && ["", &place.join(".")].contains(&self.summand)
            && [String::new(), named.join(","), plain.join(",")].contains(&self.witnesses)
    }
}

fn bare(text: &str) -> String {
    text.replace(char::is_whitespace, "")
}
