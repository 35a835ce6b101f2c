//! `guess`: short formulas that fit a game's values.

use std::io::{self, Write};
use std::sync::Arc;

use super::notes::Notes;
use super::options::options;
use super::report::{Content, reports};
use super::{About, Error, Format, Game, Limits, Scope, Severity};
use crate::analysis;
use crate::eval::Scheme;
use crate::render::guess;

options! {
    /// The options of [`Game::guess`].
    GuessOptions {
        /// The positions of which a guess must be true.
        scope: Scope = Scope::Reachable,
    }
}

/// The result of [`Game::guess`].
pub struct Guesses {
    scheme: Arc<Scheme>,
    found: Vec<analysis::Guess>,
    notes: Notes,
}

/// A conjectured formula. It has held wherever it was tried, but is not proved.
#[derive(Clone, Copy)]
pub struct Guess<'a>(&'a analysis::Guess);

impl Game {
    /// Looks for short formulas that give the values or the P-positions. If none is found, the result is empty, and not
    /// an error.
    pub fn guess(&self, options: GuessOptions, limits: &Limits) -> Result<Guesses, Error> {
        let scheme = &self.loaded.scheme;
        let budget = &limits.budget;
        let mut notes = self.notes_for(options.scope);
        notes.need(
            scheme.require_impartial("`guess`", "`cgl sequence` and `cgl table` list the values of a partizan game"),
        )?;
        let mut found = Vec::new();
        let compiled = self.compile(&mut notes, budget);
        notes.keep(
            compiled.and_then(|game| analysis::guesses(&game, &self.loaded.start, options.scope, &mut found, budget)),
        );
        notes.diagnostics.extend(analysis::guess::withhold_undertested(scheme, &mut found));
        notes.conclude(|notes| Guesses { scheme: scheme.clone(), found, notes })
    }
}

impl Guesses {
    /// The guesses, with the most informative first.
    pub fn iter(&self) -> impl Iterator<Item = Guess<'_>> {
        self.found.iter().map(Guess)
    }
}

impl<'a> Guess<'a> {
    /// Whether the formula gives the Grundy values, or the P-positions of normal or of misère play.
    pub fn about(self) -> About {
        self.0.about
    }

    /// A `claim` line that can be pasted at the end of the game's file.
    pub fn claim(self) -> &'a str {
        &self.0.claim
    }

    /// How many positions the formula was fitted to.
    pub fn fitted(self) -> u64 {
        self.0.fitted as u64
    }

    /// How many larger positions the formula was then tested on. It held at all of them.
    pub fn tested(self) -> u64 {
        self.0.tested as u64
    }
}

impl std::fmt::Debug for Guess<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.claim())
    }
}

impl Content for Guesses {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.notes.envelope().write(out, Some(guess::json(&self.found)))
    }

    fn write_other(&self, _: Format, out: &mut dyn Write) -> io::Result<()> {
        guess::text(out, &self.scheme, &self.found, self.notes.count(Severity::Limit) == 0)
    }
}

reports!(Guesses);
