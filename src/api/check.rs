//! `check`: the mistakes in some files, and the verdicts on their claims.

use std::io::{self, Write};
use std::sync::Arc;

use super::notes::Notes;
use super::options::options;
use super::report::{Content, reports};
use super::{AnalyzeOptions, Audit, Error, Format, Game, Limits, Scope, Severity};
use crate::analysis::Analysis;
use crate::eval::Scheme;
use crate::render::{claims, json};

options! {
    /// The options of a [`Check`].
    CheckOptions {
        /// Which positions the claims are tried on.
        scope: Scope = Scope::Reachable,
        /// Whether the claims are checked. With neither claims nor an audit, no position is explored.
        claims: bool = true,
        /// Which positions of each game are checked against the definition afterwards.
        audit: Option<Audit> = None,
    }
}

/// The report of `cgl check`, to which games are added one by one. A faulty game does not keep the others from being
/// checked.
pub struct Check {
    options: AnalyzeOptions,
    files: Vec<File>,
    notes: Notes,
}

struct File {
    name: String,
    /// The game with its analysis, or `None` if the file did not load.
    game: Option<(Arc<Scheme>, Analysis)>,
    notes: Notes,
}

impl Check {
    /// An empty report. Add games with [`Check::add`].
    pub fn new(options: CheckOptions) -> Check {
        let options =
            AnalyzeOptions::new().scope(options.scope).claims(options.claims).cycles(true).audit(options.audit);
        Check { options, files: Vec::new(), notes: Notes::default() }
    }

    /// Checks the claims of a game, or records why it did not load. The report calls it `name`.
    pub fn add(&mut self, name: &str, game: Result<&Game, &Error>, limits: &Limits) {
        let mut notes = game.map_or_else(|error| error.notes().clone(), |game| game.notes_for(self.options.scope));
        let game = game.ok().map(|game| {
            let options = &self.options;
            let analysis = if options.claims || options.audit.is_some() {
                game.analysis(options, true, &mut notes, &limits.budget)
            } else {
                game.unknown_analysis(options)
            };
            (game.loaded.scheme.clone(), analysis)
        });
        notes.tidy();
        self.notes.join(&notes);
        self.notes.tidy();
        self.notes.origin.scope = Some(self.options.scope);
        self.notes.origin.games = if self.files.is_empty() { notes.origin.games.clone() } else { Vec::new() };
        self.files.push(File { name: name.to_owned(), game, notes });
    }

    /// For each claim: the name of its game, its own name, and whether it holds. The last is `None` if the claim got no
    /// verdict, as after an error or a limit.
    pub fn claims(&self) -> impl Iterator<Item = (&str, &str, Option<bool>)> {
        self.files.iter().flat_map(|file| {
            let claims = file.game.iter().flat_map(|(_, analysis)| &analysis.claims);
            claims.map(|claim| (file.name.as_str(), claim.name.as_str(), claim.holds()))
        })
    }
}

impl File {
    fn game(&self) -> Option<(&Scheme, &Analysis)> {
        self.game.as_ref().map(|(scheme, analysis)| (&**scheme, analysis))
    }
}

impl Content for Check {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let files = self.files.iter().map(|file| (file.name.as_str(), file.game(), file.notes.envelope()));
        self.notes.envelope().write(out, Some(json::check(files)))
    }

    fn write_other(&self, _: Format, out: &mut dyn Write) -> io::Result<()> {
        self.files.iter().try_for_each(|file| {
            let is_finished = file.notes.count(Severity::Limit) == 0;
            claims::check(out, &file.name, file.game(), file.notes.count(Severity::Error), is_finished)
        })
    }
}

reports!(Check);
