//! A game with its parameters bound. Each command on a game is a method of [`Game`], in a file of its own.

use super::notes::Notes;
use super::{Diagnostic, Error, Limits, Scope, Settings, Value};
use crate::analysis::warn_from_start;
use crate::base::budget::Budget;
use crate::base::diagnostic;
use crate::eval::{Position, Rule};
use crate::input::{Loaded, Setup};
use crate::render::page;
use crate::solve;

/// A game with its parameters bound, and a position to start from.
#[derive(Clone)]
pub struct Game {
    pub(super) loaded: Loaded,
    pub(super) engine: solve::Engine,
    pub(super) notes: Notes,
}

impl Game {
    pub(super) fn new(setup: &Setup, mut notes: Notes, settings: &Settings, limits: &Limits) -> Result<Game, Error> {
        match setup.bind(&[], &limits.budget) {
            Ok(loaded) => Ok(Game { loaded, engine: settings.chosen_engine(), notes }),
            Err(errors) => {
                notes.diagnostics.extend(errors);
                Err(Error::without_result(notes))
            }
        }
    }

    /// Each parameter's name and value, in file order.
    pub fn params(&self) -> impl Iterator<Item = (&str, Value)> {
        self.loaded.scheme.params().map(|(name, value)| (name, Value::of(&self.loaded.scheme, value)))
    }

    /// The warnings about the file and the settings. Every report on the game repeats them.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.notes.public_diagnostics()
    }

    /// The start, as `cgl` prints a position.
    pub fn start(&self) -> String {
        self.loaded.scheme.show_position(&self.loaded.start)
    }

    /// The start, as a value.
    pub fn position(&self) -> Value {
        Value::of_position(&self.loaded.scheme, &self.loaded.start)
    }

    /// The game's title, parameters, start and rule as a fragment of HTML, with the formulas in MathML.
    pub fn to_html(&self) -> String {
        page::introduction(&self.loaded.scheme, &self.loaded.start, &self.notes.sources)
    }

    /// Whether the board is a single pile, or `heaps` that are plain numbers, as [`Game::sequence`] needs.
    pub fn has_sequence(&self) -> bool {
        self.loaded.scheme.has_sequence()
    }

    /// Whether Left and Right have different moves.
    pub fn is_partizan(&self) -> bool {
        self.loaded.scheme.is_partizan()
    }

    /// Fails for a partizan game, unless the caller has set the option `partizan`, which is passed as `is_expected`.
    pub(super) fn admit_partizan(&self, is_expected: bool, notes: &mut Notes) -> Result<(), Error> {
        let help = "set the option `partizan`, and ask the result who wins";
        if is_expected { Ok(()) } else { notes.need(self.loaded.scheme.require_impartial("this call", help)) }
    }

    /// This game with another start, which is written as for `--at`.
    pub fn at(&self, position: &str, limits: &Limits) -> Result<Game, Error> {
        self.at_position(Value::expression(position), limits)
    }

    /// This game with another start, which is given as a [`Value`].
    pub fn at_position(&self, position: impl Into<Value>, limits: &Limits) -> Result<Game, Error> {
        let scheme = self.loaded.scheme.clone();
        let mut notes = self.notes.clone();
        let start = self.read_position(&mut notes, "--at", &position.into(), limits)?;
        notes.need(Rule::new(&scheme, &limits.budget).admit(&start))?;
        // The position's text is kept only if a diagnostic may point at it, so that a long line of play does not pile
        // up texts.
        let has_new_diagnostics = notes.diagnostics.len() > self.notes.diagnostics.len();
        let notes = if has_new_diagnostics { notes } else { self.notes.clone() };
        Ok(Game { loaded: Loaded { scheme, start }, engine: self.engine, notes })
    }

    /// The positions that one move leads to from the start, ascending. None of them is solved.
    pub fn options(&self, limits: &Limits) -> Result<Vec<Value>, Error> {
        let Loaded { scheme, start } = &self.loaded;
        let mut notes = self.notes_for(Scope::Reachable);
        let compiled = self.compile(&mut notes, &limits.budget);
        let options = notes.need(compiled.and_then(|mut game| game.space.options(start, &limits.budget)))?;
        Ok(options.iter().map(|option| Value::of_position(scheme, option)).collect())
    }

    /// Reads a position that lies on the board, but need not pass the `position` clauses. Messages name it by `flag`.
    pub(super) fn read_position(
        &self,
        notes: &mut Notes,
        flag: &str,
        position: &Value,
        limits: &Limits,
    ) -> Result<Position, Error> {
        notes.read(&limits.budget, |reader| reader.position_in(&self.loaded.scheme, flag, &position.to_string()))
    }

    /// The notes with which a command about this game begins.
    pub(super) fn notes_for(&self, scope: Scope) -> Notes {
        let mut notes = self.notes.clone();
        notes.origin.games = vec![self.loaded.clone()];
        notes.origin.scope = Some(scope);
        notes
    }

    /// Makes the move generator for play from the start, and warns of what only trying the rule can show.
    pub(super) fn compile(&self, notes: &mut Notes, budget: &Budget) -> diagnostic::Result<solve::Game> {
        budget.check_now()?;
        let game = solve::Game::below(&self.loaded.scheme, &self.loaded.start, self.engine, budget)?;
        warn_from_start(&game, &self.loaded.start, 0, budget, &mut notes.diagnostics);
        Ok(game)
    }

    /// Like [`Game::compile`], but for every position of the board. On `heaps` the warnings cover all heaps up to
    /// `largest`, whatever the start is.
    pub(super) fn compile_whole(
        &self,
        largest: i64,
        notes: &mut Notes,
        budget: &Budget,
    ) -> diagnostic::Result<solve::Game> {
        budget.check_now()?;
        let game = solve::Game::new(&self.loaded.scheme, self.engine, budget)?;
        warn_from_start(&game, &self.loaded.start, largest, budget, &mut notes.diagnostics);
        Ok(game)
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Game").field(&self.loaded.scheme.show_call()).field(&self.start()).finish()
    }
}
