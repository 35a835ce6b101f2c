//! The context of every game and result: the texts that were read, the diagnostics, and the provenance.

use std::sync::Arc;

use super::report::json_string;
use super::{Error, Report};
use crate::analysis::Audited;
use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic, Result, Severity, tidy};
use crate::base::source::Sources;
use crate::input::Reader;
use crate::render::json::{Envelope, Origin};

/// Past this many diagnostics, most follow from one mistake, so only the first of the gravest kind are kept.
const MAX_DIAGNOSTICS: usize = 1000;

/// A command starts with a copy of its game's notes, adds to them as it works, and ends with [`Notes::conclude`].
#[derive(Clone, Default)]
pub struct Notes {
    pub(super) sources: Sources,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The games and the scope that the result is about, for the `provenance` in its JSON.
    pub(super) origin: Origin,
    /// Whether the answer is no, as from `compare` or `fmt --check`. That gives the status of a failed claim.
    pub(super) is_negative: bool,
    pub(super) audit: Option<Audited>,
}

impl Notes {
    /// Reads some input with `step`, which must report an error or a limit whenever it gives `None`. That becomes the
    /// `Err` here.
    pub(super) fn read<T>(&mut self, budget: &Budget, step: impl FnOnce(&mut Reader) -> Option<T>) -> Result<T, Error> {
        step(&mut Reader::new(&mut self.sources, &mut self.diagnostics, budget))
            .ok_or_else(|| Error::without_result(self.clone()))
    }

    /// The value of a step that the command cannot do without. If the step failed, gives the error that ends the
    /// command.
    pub(super) fn need<T>(&mut self, result: Result<T>) -> Result<T, Error> {
        self.keep(result).ok_or_else(|| Error::without_result(self.clone()))
    }

    /// The value of a step, or `None` if the step failed. Its diagnostic is then added to the notes, and the command
    /// goes on.
    pub(super) fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.diagnostics.push(error)).ok()
    }

    /// Adds the texts and the diagnostics of other work.
    pub(super) fn join(&mut self, other: &Notes) {
        self.sources.join(&other.sources);
        self.diagnostics.extend(other.diagnostics.iter().cloned());
        self.audit = self.audit.into_iter().chain(other.audit).reduce(Audited::and);
    }

    /// Drops the warnings about unused names, since an expression from outside the file, such as a column, may use
    /// them.
    pub(super) fn excuse_unused_names(&mut self) {
        self.diagnostics.retain(|found| found.code != Code::UnusedName);
    }

    pub(super) fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|found| found.severity == severity).count()
    }

    /// Puts the diagnostics in the order in which they are shown.
    pub(super) fn tidy(&mut self) {
        tidy(&mut self.diagnostics);
        if self.diagnostics.len() > MAX_DIAGNOSTICS {
            let gravest = self.diagnostics.iter().map(|found| found.severity).max();
            self.diagnostics.retain(|found| Some(found.severity) == gravest);
            self.diagnostics.truncate(MAX_DIAGNOSTICS);
        }
    }

    /// Ends a command, and gives its report or its error.
    ///
    /// After an error no result can be trusted, so there is no report. After a limit, a failed audit or a failure to
    /// save a checkpoint, the report becomes the error's partial result.
    pub(super) fn conclude<R: Report + 'static>(mut self, report: impl FnOnce(Notes) -> R) -> Result<R, Error> {
        self.tidy();
        let spares_result = |found: &Diagnostic| matches!(found.code, Code::WriteFailed | Code::AuditFailed);
        if self.diagnostics.iter().any(|found| found.is_error() && !spares_result(found)) {
            Err(Error::without_result(self))
        } else if self.diagnostics.iter().any(Diagnostic::is_failure) {
            Err(Error::with_partial(Arc::new(report(self))))
        } else {
            Ok(report(self))
        }
    }

    /// The fields that the JSON of every result has: errors, warnings, the audit and the provenance.
    pub(super) fn envelope(&self) -> Envelope<'_> {
        Envelope { sources: &self.sources, diagnostics: &self.diagnostics, origin: &self.origin, audit: self.audit }
    }

    /// The JSON of a result with these fields, without the last line break.
    pub(super) fn json_with(&self, fields: impl serde::Serialize) -> String {
        json_string(|out| self.envelope().write(out, Some(fields)))
    }

    pub(super) fn public_diagnostics(&self) -> Vec<super::Diagnostic> {
        self.diagnostics.iter().map(|found| super::Diagnostic::new(found, &self.sources)).collect()
    }
}
