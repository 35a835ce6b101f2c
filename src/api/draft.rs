//! What an editor asks of a file that is being written.

use std::path::Path;

use super::{Class, Diagnostic, Limits, Span, Spelling, Suggestion};
use crate::base::source;
use crate::{editor, syntax};

/// A file that is being edited, checked as far as its errors allow. No position is explored, so no claim is tested.
///
/// An offset counts the bytes of [`Draft::text`]. An offset past the end, or inside a character, is rounded down to the
/// nearest character boundary.
pub struct Draft(editor::Draft);

impl Draft {
    /// Reads and checks a file from the [`Host`](crate::Host) of `limits`. If a limit is reached, the file's constants
    /// are left unknown.
    pub fn new(path: impl AsRef<Path>, limits: &Limits) -> Draft {
        Draft(editor::Draft::new(path.as_ref(), &limits.budget))
    }

    fn span(&self, span: source::Span) -> Span {
        Span::new(span, &self.0.sources)
    }

    fn offset(&self, offset: usize) -> usize {
        self.text().floor_char_boundary(offset)
    }

    /// The text, without a byte-order mark, and with lines that end in a line feed.
    pub fn text(&self) -> &str {
        self.0.text()
    }

    /// The errors and warnings, each with the place in this file at which to show it. A fault in a used file is shown
    /// at the `use`.
    pub fn diagnostics(&self) -> impl Iterator<Item = (Span, Diagnostic)> {
        self.0
            .diagnostics
            .iter()
            .map(|found| (self.span(self.0.place_of(found)), Diagnostic::new(found, &self.0.sources)))
    }

    /// Each parameter's name and its default, on one line and in the form that `-p` takes.
    pub fn params(&self) -> impl Iterator<Item = (&str, String)> {
        self.0.params()
    }

    /// The word at an offset, with its type, value or meaning in Markdown; or `None` if there is nothing to say there.
    pub fn hover(&self, offset: usize) -> Option<(Span, String)> {
        self.0.hover(self.offset(offset)).map(|(span, text)| (self.span(span), text))
    }

    /// Where the name at an offset is declared, which may be in a used file; or `None` if no declared name is there.
    pub fn definition(&self, offset: usize) -> Option<Span> {
        self.0.definition(self.offset(offset)).map(|span| self.span(span))
    }

    /// The part of a word before an offset, and what may replace it; or `None` in a comment or a title.
    pub fn suggestions(&self, offset: usize) -> Option<(Span, Vec<Suggestion>)> {
        self.0.suggestions(self.offset(offset)).map(|(span, words)| (self.span(span), words))
    }

    /// The pieces of the text for syntax highlighting, in order. No piece spans more than one line.
    pub fn classes(&self) -> Vec<(Span, Class)> {
        self.0.classes().into_iter().map(|(span, class)| (self.span(span), class)).collect()
    }

    /// The text as `cgl fmt` would leave it, or `None` if it does not parse.
    pub fn formatted(&self, spelling: Spelling) -> Option<String> {
        syntax::format(&self.0.sources, self.0.file, spelling).ok()
    }
}

impl std::fmt::Debug for Draft {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Draft").field(&self.0.sources.file(self.0.file).name).finish()
    }
}
