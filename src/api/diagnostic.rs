//! Errors and warnings as a caller sees them, with the places that they are about.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::Severity;
use crate::base::diagnostic;
use crate::base::source::{self, SourceFile, Sources};
use crate::syntax::token;

/// An error, a limit, a failed claim or a warning.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    found: diagnostic::Diagnostic,
    labels: Vec<(Span, String)>,
    fixes: Vec<Fix>,
}

/// A range of text in a file or in an argument.
#[derive(Clone)]
pub struct Span {
    source: Arc<SourceFile>,
    range: Range<usize>,
}

/// A quick fix: a replacement of some text, which an editor may offer for a [`Diagnostic`].
#[derive(Clone, Debug)]
pub struct Fix {
    title: String,
    span: Span,
    text: String,
}

impl Diagnostic {
    pub(super) fn new(found: &diagnostic::Diagnostic, sources: &Sources) -> Diagnostic {
        let labels = found.labels.iter().map(|(span, label)| (Span::new(*span, sources), label.clone()));
        let fixes = found.fixes.iter().map(|&(span, ref new)| {
            let old = sources.quote(span);
            Fix {
                title: if new.is_empty() { format!("Remove `{old}`") } else { format!("Replace `{old}` by `{new}`") },
                span: Span::new(span, sources),
                text: token::spaced(&sources.file(span.file).text, span, new),
            }
        });
        Diagnostic { found: found.clone(), labels: labels.collect(), fixes: fixes.collect() }
    }

    /// Whether this is a warning, a limit, a failed claim or an error.
    pub fn severity(&self) -> Severity {
        self.found.severity
    }

    /// The kind of diagnostic, as in the command's JSON: `"unknown_name"`, say.
    pub fn code(&self) -> &str {
        self.found.code.name()
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.found.message
    }

    /// Advice on what to do next.
    pub fn help(&self) -> &str {
        &self.found.help
    }

    /// The primary location, or `None` if the diagnostic is about no text, as a timeout usually is.
    pub fn span(&self) -> Option<&Span> {
        self.labels.first().map(|(span, _)| span)
    }

    /// Each place that the diagnostic points at, with a few words on it. The primary location comes first.
    pub fn labels(&self) -> impl Iterator<Item = (&Span, &str)> {
        self.labels.iter().map(|(span, label)| (span, label.as_str()))
    }

    /// The quick fixes for this diagnostic. They are alternatives, so apply at most one.
    pub fn fixes(&self) -> &[Fix] {
        &self.fixes
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.span().map_or(Ok(()), |span| write!(formatter, "{span:?}: "))?;
        write!(formatter, "{} ({})", self.message(), self.help())
    }
}

impl Span {
    pub(super) fn new(span: source::Span, sources: &Sources) -> Span {
        Span { source: sources.file(span.file).clone(), range: span.start()..span.end() }
    }

    /// The path of the file, or the name of the argument, such as `--at`.
    pub fn file(&self) -> &str {
        &self.source.name
    }

    /// The whole text of the file or argument, without a byte-order mark, and with lines that end in a line feed.
    pub fn file_text(&self) -> &str {
        &self.source.text
    }

    /// The span as a range of bytes in [`Span::file_text`].
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// The text that the span covers.
    pub fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    /// The line and the column, in characters, at which the span starts. Both count from 1.
    pub fn line_and_column(&self) -> (usize, usize) {
        self.source.line_and_column(self.range.start)
    }

    /// Whether this span and `other` lie in the same file or argument.
    pub fn shares_file_with(&self, other: &Span) -> bool {
        Arc::ptr_eq(&self.source, &other.source)
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Span) -> bool {
        self.shares_file_with(other) && self.range == other.range
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (line, column) = self.line_and_column();
        write!(formatter, "{}:{line}:{column}", self.file())
    }
}

impl Fix {
    /// What the fix does, in a few words.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The span that the fix replaces.
    pub fn span(&self) -> &Span {
        &self.span
    }

    /// The text that replaces [`Fix::span`].
    pub fn text(&self) -> &str {
        &self.text
    }
}
