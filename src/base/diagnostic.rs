//! What cgl tells an author: a stable code, a message, labelled places and a next step.

use std::ops::Deref;

pub use super::code::Code;
use super::source::Span;

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// What a diagnostic means for the run. A later variant outranks an earlier one in the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// Something is doubtful, but the result stands.
    Warning,
    /// Time or memory ran out, or the user interrupted.
    Limit,
    /// A claim of the file is false.
    FailedClaim,
    /// A file or an argument is faulty.
    Error,
}

/// An error, a limit, a failed claim or a warning. It is boxed so that a `Result` in the evaluator is no larger than
/// its value.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
pub struct Details {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    /// The places to point at, each with a few words. The first is the primary location.
    pub labels: Vec<(Span, String)>,
    pub help: String,
    /// Quick fixes for an editor, each a span and its replacement. They are alternatives, not steps.
    pub fixes: Vec<(Span, String)>,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: Code, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details { severity, code, message, labels: Vec::new(), help: String::new(), fixes: Vec::new() }))
    }

    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    /// Adds a label at `span`.
    pub fn at(mut self, span: Span, label: impl Into<String>) -> Self {
        self.0.labels.push((span, label.into()));
        self
    }

    /// Adds a label at `span`, but only to an error that has no label yet.
    pub fn or_at(self, span: Span, label: &str) -> Self {
        if self.labels.is_empty() && self.is_error() { self.at(span, label) } else { self }
    }

    /// Sets the help, unless the diagnostic already has help.
    pub fn or_help(self, help: &str) -> Self {
        if self.help.is_empty() { self.help(help) } else { self }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = help.into();
        self
    }

    /// Adds a quick fix that replaces the first label's span by `text`.
    pub fn fix(self, text: impl Into<String>) -> Self {
        let span = self.span().expect("a diagnostic with a fix has a place");
        self.fix_at(span, text)
    }

    pub fn fix_at(mut self, span: Span, text: impl Into<String>) -> Self {
        self.0.fixes.push((span, text.into()));
        self
    }

    /// Adds to an error's message the circumstances in which it arose.
    pub fn during(mut self, circumstances: impl FnOnce() -> String) -> Self {
        if self.is_error() {
            self.0.message = format!("{}, {}", self.message, circumstances());
        }
        self
    }

    /// Prefixes the message with the run that it comes from, as in "with n = 3: …".
    pub fn within(mut self, run: &str) -> Self {
        self.0.message = format!("with {run}: {}", self.message);
        self
    }

    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|label| label.0)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether this is an error or a limit, either of which keeps a result from being found.
    pub fn is_failure(&self) -> bool {
        matches!(self.severity, Severity::Error | Severity::Limit)
    }

    pub fn is_out_of_memory(&self) -> bool {
        self.code == Code::MemoryLimit
    }

    pub fn is_interrupt(&self) -> bool {
        self.code == Code::Interrupted
    }

    /// Whether this is a timeout or an interrupt.
    pub fn is_stop(&self) -> bool {
        self.code == Code::Timeout || self.is_interrupt()
    }
}

impl Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

/// Puts diagnostics in file order, and keeps one of each kind at each place.
pub fn tidy(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.sort_by_key(|found| (found.span().is_none(), found.span(), found.code));
    diagnostics.dedup_by(|a, b| a.code == b.code && a.span() == b.span() && (a.span().is_some() || a == b));
}
