//! Why there is no result, or only a part of one.

use std::fmt;
use std::io::{self, Write};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use super::notes::Notes;
use super::report::Content;
use super::{Format, Report, Sequence, Span, Table};
use crate::base::diagnostic::{Code, Diagnostic};

/// A fault in a game or an argument, or a limit that was reached.
///
/// Its `Display` form has a line for each fault, with the place and a next step. That wording may change, but
/// [`Error::code`] does not. An error is also a [`Report`], which has every diagnostic, and which after a limit writes
/// the partial result.
#[derive(Clone)]
pub struct Error(Cause);

#[derive(Clone)]
enum Cause {
    NoResult(Arc<Notes>),
    Partial(Arc<dyn Report>),
}

impl Error {
    /// An error that has no partial result. `notes` must hold an error or a limit.
    pub(super) fn without_result(mut notes: Notes) -> Error {
        notes.tidy();
        Error(Cause::NoResult(notes.into()))
    }

    pub(super) fn with_partial(report: Arc<dyn Report>) -> Error {
        Error(Cause::Partial(report))
    }

    /// An error from a single diagnostic, which must point at no source text.
    pub(super) fn of(diagnostic: Diagnostic) -> Error {
        Error::without_result(Notes { diagnostics: vec![diagnostic], ..Notes::default() })
    }

    /// An error with the code `usage`, by which a front end reports a faulty command line. `help` is the next step.
    pub fn usage(message: impl Into<String>, help: impl Into<String>) -> Error {
        Error::of(Diagnostic::error(Code::Usage, message).help(help))
    }

    /// An error with the code `unreadable_file`, by which a front end reports a failed read. `help` is the next step.
    pub fn unreadable_file(message: impl Into<String>, help: impl Into<String>) -> Error {
        Error::of(Diagnostic::error(Code::UnreadableFile, message).help(help))
    }

    /// An error with the code `write_failed`, by which a front end reports a failed write. `help` is the next step.
    pub fn write_failed(message: impl Into<String>, help: impl Into<String>) -> Error {
        Error::of(Diagnostic::error(Code::WriteFailed, message).help(help))
    }

    /// One error with the diagnostics of both, as for two files that each failed to load.
    #[must_use]
    pub fn and(&self, other: &Error) -> Error {
        let mut notes = self.notes().clone();
        notes.join(other.notes());
        Error::without_result(notes)
    }

    fn failures(&self) -> impl DoubleEndedIterator<Item = &Diagnostic> {
        self.notes().diagnostics.iter().filter(|found| found.is_failure())
    }

    /// The first error, or the first limit if there is no error.
    fn cause(&self) -> &Diagnostic {
        self.failures().rev().max_by_key(|found| found.severity).expect("a failure has a cause")
    }

    /// The code of the first error, or else of the first limit, as in the command's JSON: `"unknown_name"` or
    /// `"memory_limit"`, say.
    pub fn code(&self) -> &str {
        self.cause().code.name()
    }

    /// The location of the fault that [`Error::code`] names, or `None` if that fault is about no text.
    pub fn span(&self) -> Option<Span> {
        self.cause().span().map(|span| Span::new(span, &self.notes().sources))
    }

    /// Whether nothing was wrong, but the work met a limit or was stopped.
    pub fn is_limit(&self) -> bool {
        !self.cause().is_error()
    }

    /// What was known when a limit was reached, or `None` if the error has no partial result. In its JSON, whatever is
    /// unknown is `null`.
    pub fn partial(&self) -> Option<&dyn Report> {
        match &self.0 {
            Cause::NoResult(_) => None,
            Cause::Partial(report) => Some(&**report),
        }
    }
}

impl Content for Error {
    fn table(&self) -> Option<&Table> {
        self.partial()?.as_table()
    }

    fn sequence(&self) -> Option<&Sequence> {
        self.partial()?.as_sequence()
    }

    fn notes(&self) -> &Notes {
        match &self.0 {
            Cause::NoResult(notes) => notes,
            Cause::Partial(report) => report.notes(),
        }
    }

    fn other_formats(&self) -> &'static [Format] {
        self.partial().map_or(&[], |report| report.other_formats())
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.partial() {
            Some(report) => report.write_json(out),
            None => self.notes().envelope().write(out, None::<()>),
        }
    }

    fn write_other(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        self.partial().map_or(Ok(()), |report| report.write_other(format, out))
    }
}

impl Report for Error {}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let lines = self.failures().map(|found| super::Diagnostic::new(found, &self.notes().sources).to_string());
        formatter.write_str(&lines.collect::<Vec<_>>().join("\n"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Error").field("code", &self.code()).field("text", &self.to_string()).finish()
    }
}

impl std::error::Error for Error {}

// A report is never changed once it is in an error, so no panic can leave it half done.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}
