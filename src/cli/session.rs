//! What every command shares: its limits, loading a game, and ending with the result, the diagnostics and the status.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use cgl::{Engine, Error, Format, Game, Limits, Report, Rules, Scope, Settings, Value};

use super::arguments::Command;
use super::flags::{Common, EngineName, FormatName};
use super::machine;
use super::terminal::{Terminal, has_colour, path_for};

/// One run of a command, with its shared flags, its limits and its standard output.
pub struct Session<'a> {
    pub common: Common,
    pub terminal: Arc<Terminal>,
    pub limits: Limits,
    pub out: &'a mut dyn Write,
}

impl<'a> Session<'a> {
    pub fn new(common: Common, out: &'a mut dyn Write) -> Self {
        let limits = machine::limits(&common);
        let terminal = Terminal::new(common.format == FormatName::Json);
        let limits = common.timeout.into_iter().fold(limits.with_host(terminal.clone()), Limits::with_timeout);
        Self { common, terminal, limits, out }
    }

    /// Runs a command, and gives the exit status.
    pub fn run(mut self, command: &Command) -> io::Result<u8> {
        if command.writes(self.common.format) {
            return self.dispatch(command);
        }
        let (message, help) = match self.common.format {
            FormatName::Json => (
                "`play` is a dialogue, so it has no JSON form",
                "for one move at a time, use `cgl solve --at POSITION`",
            ),
            FormatName::Csv | FormatName::Latex => (
                "this result is not a table, so it has no CSV or LaTeX form",
                "use `--format json`, or a command that gives a table, such as `cgl table`",
            ),
            _ => (
                "this result is not a list of values, so it has no b-file",
                "use `cgl sequence`, for one game and without `--summary`",
            ),
        };
        self.show(&Error::usage(message, help))
    }

    pub fn format(&self) -> Format {
        match self.common.format {
            FormatName::Text if has_colour(&io::stdout()) => Format::ColouredText,
            FormatName::Text => Format::Text,
            FormatName::Json => Format::Json,
            FormatName::Csv => Format::Csv,
            FormatName::Latex => Format::Latex,
            FormatName::Bfile => Format::Bfile,
        }
    }

    pub fn scope(&self) -> Scope {
        if self.common.all { Scope::All } else { Scope::Reachable }
    }

    /// The settings that `-p`, `--at` and `--engine` give.
    pub fn settings(&self) -> Settings {
        settings(&self.common.params, self.common.at.as_ref()).engine(match self.common.engine {
            EngineName::Auto => Engine::Auto,
            EngineName::Literal => Engine::Literal,
        })
    }

    pub fn rules(&self, game: &Path) -> Result<Rules, Error> {
        Rules::load(path_for(game), &self.limits)
    }

    pub fn game(&self, game: &Path) -> Result<Game, Error> {
        self.rules(game)?.bind_with(&self.settings(), &self.limits)
    }

    /// Loads a game, asks it one question, and ends with the answer.
    pub fn ask<R: Report>(
        &mut self,
        game: &Path,
        question: impl FnOnce(&Game, &Limits) -> Result<R, Error>,
    ) -> io::Result<u8> {
        let answer = self.game(game).and_then(|game| question(&game, &self.limits));
        self.show(as_report(&answer))
    }

    /// Writes a report if it supports the chosen format, then its diagnostics, and gives the exit status.
    pub fn show(&mut self, report: &dyn Report) -> io::Result<u8> {
        self.terminal.end_work();
        let format = self.format();
        let written = if report.supports(format) { report.write(format, self.out) } else { Ok(()) };
        self.end(report, written)
    }

    /// Writes the diagnostics, and gives the exit status. They come after the result so that they stay in view.
    /// `written` is the outcome of writing that result.
    pub fn end(&mut self, report: &dyn Report, written: io::Result<()>) -> io::Result<u8> {
        self.terminal.end_work();
        let written = written.and_then(|()| self.out.flush());
        let follows_text = self.common.format == FormatName::Text && report.supports(Format::Text);
        let gap = if follows_text && !report.diagnostics().is_empty() { "\n" } else { "" };
        let mut stderr = io::stderr().lock();
        let colour = has_colour(&stderr);
        // The status must stand even if nobody can read the reason.
        write!(stderr, "{gap}").and_then(|()| report.write_diagnostics(&mut stderr, colour)).ok();
        written.map(|()| report.status().exit_code())
    }
}

pub fn settings(assignments: &[String], start: Option<&String>) -> Settings {
    let settings = assignments.iter().fold(Settings::new(), Settings::assignment);
    start.map(Value::expression).into_iter().fold(settings, Settings::at)
}

/// The answer or the error, whichever there is, as a report.
pub fn as_report(answer: &Result<impl Report, Error>) -> &dyn Report {
    match answer {
        Ok(report) => report,
        Err(error) => error,
    }
}
