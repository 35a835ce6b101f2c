//! What every command shares: loading a game, gathering diagnostics, and ending with the right status.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::arguments::{Command, Common, EngineName, Format};
use super::disk::{Disk, STANDARD_INPUT};
use super::limits::{self, Watch};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result, Severity, tidy};
use crate::graph::{Engine, Scope};
use crate::plan::Tuning;
use crate::render::{json, write_diagnostics};
use crate::scheme::{Arguments, Loaded};
use crate::source::Sources;

/// More errors than this are the echoes of something else.
const MAX_DIAGNOSTICS: usize = 1000;

pub struct Session<'a> {
    pub common: &'a Common,
    pub budget: Arc<Budget>,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    watch: Option<Watch>,
}

impl<'a> Session<'a> {
    pub fn new(common: &'a Common, memory_in_use: fn() -> usize) -> Self {
        let budget = Arc::new(limits::budget(common, memory_in_use));
        Self { common, budget, sources: Sources::default(), diagnostics: Vec::new(), watch: None }
    }

    /// Runs a command, and gives the exit status.
    pub fn run(mut self, command: &Command, out: &mut dyn Write) -> io::Result<u8> {
        if self.common.format == Format::Csv && !matches!(command, Command::Table { .. } | Command::Moves { .. }) {
            let error = Diagnostic::error("usage", "this command's result is not a table, so it has no CSV form");
            self.diagnostics.push(error.help("use `--format json`, or `cgl table` or `cgl moves`"));
            return self.fail(out);
        }
        match Watch::start(&self.budget, self.common.timeout) {
            Ok(watch) => self.watch = Some(watch),
            Err(cause) if self.common.timeout.is_some() => {
                let limit = Diagnostic::new(
                    Severity::Limit,
                    "no_threads",
                    format!("cannot start the thread that keeps the time: {cause}"),
                );
                self.diagnostics.push(limit.help("raise the limits on processes and memory, or leave out `--timeout`"));
                return self.fail(out);
            }
            Err(_) => {}
        }
        match command {
            Command::Analyze { target, no_claims } => self.analyze(&target.game, !no_claims, out),
            Command::Check { games, no_claims, .. } => self.check(games, !no_claims, out),
            Command::Table { target, filter } => self.table(&target.game, filter.as_deref(), out),
            Command::Moves { target } => self.moves(&target.game, out),
            Command::Eval { target, expression } => self.eval(&target.game, expression, out),
        }
    }

    pub fn engine(&self) -> Engine {
        match self.common.engine {
            EngineName::Auto => Engine::Compiled(Tuning::default()),
            EngineName::Literal => Engine::Literal,
        }
    }

    pub fn scope(&self) -> Scope {
        if self.common.all { Scope::All } else { Scope::Reachable }
    }

    pub fn load(&mut self, path: &Path) -> Option<Loaded> {
        let path = if path == Path::new("-") { Path::new(STANDARD_INPUT) } else { path };
        let arguments = Arguments { path, params: &self.common.params, at: self.common.at.as_deref() };
        arguments.load(&Disk, &self.budget, &mut self.sources, &mut self.diagnostics)
    }

    /// The value of `result`, or else its diagnostic is reported.
    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.diagnostics.push(error)).ok()
    }

    /// Ends a command that has no result.
    pub fn fail(self, out: &mut dyn Write) -> io::Result<u8> {
        self.finish(out, None::<()>, |_, _| Ok(()))
    }

    /// Ends a command with its result, unless there was an error: then no result can be trusted.
    pub fn conclude(
        self,
        out: &mut dyn Write,
        json: impl Serialize,
        plain: impl FnOnce(&mut dyn Write, Format) -> io::Result<()>,
    ) -> io::Result<u8> {
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            self.fail(out)
        } else {
            self.finish(out, Some(json), plain)
        }
    }

    /// Writes the result as `json` or through `plain`, then the diagnostics, so that they stay in view.
    pub fn finish(
        mut self,
        out: &mut dyn Write,
        json: Option<impl Serialize>,
        plain: impl FnOnce(&mut dyn Write, Format) -> io::Result<()>,
    ) -> io::Result<u8> {
        drop(self.watch.take());
        tidy(&mut self.diagnostics);
        let gravest = self.diagnostics.iter().map(|found| found.severity).max();
        if self.diagnostics.len() > MAX_DIAGNOSTICS {
            self.diagnostics.retain(|found| Some(found.severity) == gravest);
            self.diagnostics.truncate(MAX_DIAGNOSTICS);
        }
        let has_text = json.is_some() && self.common.format == Format::Text;
        let written = match self.common.format {
            Format::Json => json::write(out, json, &self.sources, &self.diagnostics),
            format => plain(out, format),
        };
        let written = written.and_then(|()| out.flush());
        let mut stderr = io::stderr().lock();
        let colour = stderr.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let gap = if has_text && gravest.is_some() { "\n" } else { "" };
        // The status must stand even if nobody can read the reason.
        write!(stderr, "{gap}")
            .and_then(|()| write_diagnostics(&mut stderr, &self.sources, &self.diagnostics, colour))
            .ok();
        written.map(|()| match gravest {
            None | Some(Severity::Warning) => 0,
            Some(Severity::FailedClaim) => 1,
            Some(Severity::Error) => 2,
            Some(Severity::Limit) => 3,
        })
    }
}
