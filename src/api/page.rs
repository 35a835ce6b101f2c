//! `report`: one web page with the rule, the results, pictures and a board to play on.

use std::io::{self, Write};
use std::sync::Arc;

use super::notes::Notes;
use super::report::{Content, reports};
use super::{AnalyzeOptions, Error, Format, Game, Limits, Severity};
use crate::analysis;
use crate::base::diagnostic::Diagnostic;
use crate::eval::Scheme;
use crate::render::page::{SolvedBoard, page};

/// The result of [`Game::page`], which is written as HTML.
pub struct Page {
    scheme: Arc<Scheme>,
    found: analysis::ReportContent,
    board: Option<SolvedBoard>,
    notes: Notes,
}

impl Game {
    /// Makes the web page of `cgl report`, with the rule, the results, pictures and a board to play on.
    ///
    /// After a limit the error's partial result is a page that says what is missing. After an interrupt the error has
    /// no partial result.
    pub fn page(&self, options: impl Into<AnalyzeOptions>, limits: &Limits) -> Result<Page, Error> {
        let options = options.into();
        let mut notes = self.notes_for(options.scope);
        let compiled = self.compile(&mut notes, &limits.budget);
        let game = notes.need(compiled)?;
        let mut found = analysis::ReportContent::new(self.unknown_analysis(&options));
        let mut board = None;
        let budget = &limits.budget;
        let completed = found.add_small_parts(&game, budget, &mut notes.diagnostics).and_then(|()| {
            board = found
                .part
                .as_ref()
                .map(|(diagram, values)| SolvedBoard::new(&game, diagram, values, &notes.sources, budget))
                .transpose()?;
            found.complete(&game, budget, &mut notes.diagnostics)
        });
        notes.keep(completed);
        if notes.diagnostics.iter().any(Diagnostic::is_interrupt) {
            return Err(Error::without_result(notes));
        }
        notes.conclude(|notes| Page { scheme: game.scheme, found, board, notes })
    }
}

impl Content for Page {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn other_formats(&self) -> &'static [Format] {
        &[Format::Html]
    }

    fn write_other(&self, _: Format, out: &mut dyn Write) -> io::Result<()> {
        let is_complete = self.notes.count(Severity::Limit) == 0;
        out.write_all(page(&self.scheme, &self.found, self.board.as_ref(), &self.notes.sources, is_complete).as_bytes())
    }
}

reports!(Page);
