//! `list`: the bundled games.

use std::io::{self, Write};

use super::notes::Notes;
use super::report::{Content, TEXT_AND_CSV, reports};
use super::{Format, Rules};
use crate::base::library;
use crate::render::catalogue::{self, Entry};
use crate::render::json;

/// The bundled games. Its JSON and CSV have each one's title, board, parameters, rule and source.
pub struct Catalogue {
    entries: Vec<Entry>,
    notes: Notes,
}

impl Catalogue {
    /// Reads and checks all the bundled games.
    pub fn new() -> Catalogue {
        let entries = Catalogue::names().map(|name| {
            let rules = Rules::bundled(name).expect("every bundled game checks");
            Entry::new(&rules.module, &rules.notes.sources)
        });
        Catalogue { entries: entries.collect(), notes: Notes::default() }
    }

    /// The names of the bundled games, in alphabetical order, as [`Rules::bundled`] takes them.
    pub fn names() -> impl Iterator<Item = &'static str> {
        library::GAMES.iter().map(|&(name, _)| name)
    }
}

impl Default for Catalogue {
    fn default() -> Catalogue {
        Catalogue::new()
    }
}

impl Content for Catalogue {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn other_formats(&self) -> &'static [Format] {
        TEXT_AND_CSV
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.notes.envelope().write(out, Some(json::games(&self.entries)))
    }

    fn write_other(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        if format == Format::Csv { catalogue::csv(out, &self.entries) } else { catalogue::text(out, &self.entries) }
    }
}

reports!(Catalogue);
