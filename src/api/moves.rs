//! `moves`: the options of the start, with their values and the clauses that allow them.

use std::io::{self, Write};

use super::notes::Notes;
use super::report::{Content, TEXT_AND_CSV, reports};
use super::{Error, Format, Game, Limits, Player, Row, Scope};
use crate::analysis::{self, Move, too_long};
use crate::input::Loaded;
use crate::render::{csv, json, tables};
use crate::solve::Standing;

/// The result of [`Game::moves`].
pub struct Moves {
    loaded: Loaded,
    /// The start's values and its moves, or `None` if a limit was reached.
    found: Option<(Standing, Vec<Move>)>,
    notes: Notes,
}

impl Game {
    /// Lists the moves from the start, the clauses that allow them, and their values.
    pub fn moves(&self, limits: &Limits) -> Result<Moves, Error> {
        let mut notes = self.notes_for(Scope::Reachable);
        let compiled = self.compile(&mut notes, &limits.budget);
        let found = notes.keep(compiled.and_then(|game| analysis::moves(&game, &self.loaded.start, &limits.budget)));
        let options = found.iter().flat_map(|(_, moves)| moves);
        notes.diagnostics.extend(too_long(options.filter_map(|one| one.values.canonical())));
        notes.conclude(|notes| Moves { loaded: self.loaded.clone(), found, notes })
    }
}

impl Moves {
    /// The positions that one move leads to, ascending, each with the names of the clauses that allow the move.
    pub fn options(&self) -> impl Iterator<Item = (Row<'_>, &[String])> {
        self.found
            .iter()
            .flat_map(|(_, moves)| moves)
            .map(|Move { position, rules, values, .. }| (Row::new(&self.loaded.scheme, position, values), &rules[..]))
    }

    /// For each of [`Moves::options`], the players who may make the move. In an impartial game each list is empty.
    pub fn players(&self) -> impl Iterator<Item = &[Player]> {
        self.found.iter().flat_map(|(_, moves)| moves).map(|one| &one.players[..])
    }

    /// For each of [`Moves::options`], the name of the move, such as "`take` with k = 3"; or `None` if finding the name
    /// took too long.
    pub fn names(&self) -> impl Iterator<Item = Option<String>> {
        let moves = self.found.iter().flat_map(|(_, moves)| moves);
        moves.map(|one| one.name.as_ref().map(|name| name.show(&self.loaded.scheme)))
    }
}

impl Content for Moves {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn other_formats(&self) -> &'static [Format] {
        TEXT_AND_CSV
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let moves = self.found.as_ref().map(|(_, moves)| &moves[..]);
        self.notes.envelope().write(out, Some(json::moves(&self.loaded.scheme, &self.loaded.start, moves)))
    }

    fn write_other(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let Loaded { scheme, start } = &self.loaded;
        match &self.found {
            Some((_, moves)) if format == Format::Csv => csv::moves(out, scheme, moves),
            Some((values, moves)) => tables::moves(out, scheme, start, values, moves),
            None => Ok(()),
        }
    }
}

reports!(Moves);
