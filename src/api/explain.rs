//! `explain`: why a step is a move or is not, and how the rule is compiled.

use std::io::{self, Write};
use std::sync::Arc;

use super::notes::Notes;
use super::report::{Content, reports};
use super::{Error, Format, Game, Limits, Scope, Span, Value};
use crate::analysis::{self, Strategy};
use crate::eval::{Position, Scheme};
use crate::input::Loaded;
use crate::render::{Excerpts, PlanDescription, json, write_descriptions, write_explanation};

const NOTHING_KNOWN: &str = "The work stopped early, so nothing is known.";

/// The result of [`Game::explain`].
pub struct Explanation {
    loaded: Loaded,
    to: Position,
    found: Option<analysis::Explanation>,
    notes: Notes,
}

/// The result of [`Game::plan`].
pub struct Plan {
    scheme: Arc<Scheme>,
    descriptions: Option<Vec<PlanDescription>>,
    notes: Notes,
}

impl Game {
    /// Says why the step from the start to a position is a move, or is not.
    pub fn explain(&self, to: impl Into<Value>, limits: &Limits) -> Result<Explanation, Error> {
        let Loaded { scheme, start } = &self.loaded;
        let mut notes = self.notes_for(Scope::Reachable);
        let to = self.read_position(&mut notes, "--to", &to.into(), limits)?;
        let found = notes.keep(analysis::Explanation::new(scheme, start, &to, &limits.budget));
        notes.conclude(|notes| Explanation { loaded: self.loaded.clone(), to, found, notes })
    }

    /// Says how the rule is compiled, which routes `solve` would try, and what keeps it from faster ones.
    pub fn plan(&self, scope: Scope, limits: &Limits) -> Result<Plan, Error> {
        let Loaded { scheme, start } = &self.loaded;
        let mut notes = self.notes_for(scope);
        let strategies = notes.keep(Strategy::all(scheme, start, scope, self.engine, &limits.budget));
        let descriptions = strategies.map(|all| PlanDescription::all(&all));
        notes.conclude(|notes| Plan { scheme: scheme.clone(), descriptions, notes })
    }
}

impl Explanation {
    /// Whether the step is a move.
    pub fn is_legal(&self) -> bool {
        !self.clauses().is_empty()
    }

    /// The names of the `move` clauses that allow the step. The list is empty if the step is not a move.
    pub fn clauses(&self) -> Vec<&str> {
        self.found.as_ref().map_or_else(Vec::new, analysis::Explanation::rules)
    }
}

impl Plan {
    /// What keeps the rule from a faster plan. Each obstacle is a sentence, with the part of the rule that it is about,
    /// if any.
    pub fn obstacles(&self) -> impl Iterator<Item = (&str, Option<Span>)> {
        let obstacles = self.descriptions.iter().flatten().flat_map(|description| &description.obstacles);
        obstacles.map(|(text, span)| (text.as_str(), span.map(|span| Span::new(span, &self.notes.sources))))
    }
}

fn excerpts(notes: &Notes, format: Format) -> Excerpts<'_> {
    Excerpts { sources: &notes.sources, colour: format == Format::ColouredText }
}

impl Content for Explanation {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.notes.envelope().write(out, Some(json::explanation(self.found.as_ref(), None, &self.notes.sources)))
    }

    fn write_other(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let Some(found) = &self.found else { return writeln!(out, "{NOTHING_KNOWN}") };
        write_explanation(
            out,
            &self.loaded.scheme,
            [&self.loaded.start, &self.to],
            found,
            excerpts(&self.notes, format),
        )
    }
}

impl Content for Plan {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.notes
            .envelope()
            .write(out, Some(json::explanation(None, self.descriptions.as_deref(), &self.notes.sources)))
    }

    fn write_other(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let Some(descriptions) = &self.descriptions else { return writeln!(out, "{NOTHING_KNOWN}") };
        write_descriptions(out, &self.scheme, descriptions, excerpts(&self.notes, format))
    }
}

reports!(Explanation, Plan);
