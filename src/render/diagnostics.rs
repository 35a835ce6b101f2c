//! Draws diagnostics for the terminal, with excerpts of the source, using the `miette` crate.

use std::fmt;
use std::io::{self, Write};

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan,
    SpanContents,
};

use super::{WIDTH, printable};
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::source::{FileId, Sources, Span};

const MAX_SHOWN: usize = 30;
/// If a labelled line has more bytes than this, only the part around the first label is shown.
const MAX_LINE: usize = 240;
const MAX_LABELLED_LINES: usize = 8;

pub fn write_diagnostics(
    out: &mut dyn Write,
    sources: &Sources,
    diagnostics: &[Diagnostic],
    colour: bool,
) -> io::Result<()> {
    let handler = handler(colour);
    // If there are too many, the most severe are shown, in their original order.
    let mut shown: Vec<usize> = (0..diagnostics.len()).collect();
    shown.sort_by_key(|&at| std::cmp::Reverse(diagnostics[at].severity));
    shown.truncate(MAX_SHOWN);
    shown.sort_unstable();
    for at in shown {
        let mut text = String::new();
        handler.render_report(&mut text, &Report::new(&diagnostics[at], sources)).map_err(io::Error::other)?;
        writeln!(out, "{}\n", text.trim_end().replace('\u{A0}', " "))?;
    }
    if diagnostics.len() > MAX_SHOWN {
        writeln!(out, "… and {} more; mend these first", diagnostics.len() - MAX_SHOWN)?;
    }
    Ok(())
}

/// Writes the lines of source that some labels point at, as a diagnostic would show them but without a message.
pub(super) fn write_excerpt(
    out: &mut dyn Write,
    sources: &Sources,
    labels: &[(Span, String)],
    colour: bool,
) -> io::Result<()> {
    let Some(first) = labels.first() else { return Ok(()) };
    let mut text = String::new();
    handler(colour)
        .render_report(&mut text, &Report::in_file(labels, first.0.file, sources))
        .map_err(io::Error::other)?;
    text.lines().skip_while(|line| !line.contains('╭')).try_for_each(|line| writeln!(out, "{}", line.trim_end()))
}

fn handler(colour: bool) -> GraphicalReportHandler {
    let theme = if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    GraphicalReportHandler::new_themed(theme)
        .with_width(WIDTH)
        .with_context_lines(0)
        .with_break_words(false)
        .with_word_separator(textwrap::WordSeparator::AsciiSpace)
        .with_word_splitter(textwrap::WordSplitter::NoHyphenation)
}

/// The message with no-break spaces inside short code between backticks, so that wrapping does not split the code.
fn prose(text: &str) -> String {
    let text = printable(text);
    let is_code = |at: usize, piece: &str| at % 2 == 1 && piece.chars().count() < 60;
    let pieces = text.split('`').enumerate();
    let pieces =
        pieces.map(|(at, piece)| if is_code(at, piece) { piece.replace(' ', "\u{A0}") } else { piece.to_owned() });
    pieces.collect::<Vec<_>>().join("`")
}

/// A diagnostic as `miette` needs it, with the labels of one file. Labels in other files go into `related`.
#[derive(Debug)]
struct Report<'a> {
    /// `None` for a related report or a bare excerpt, which has only labels.
    diagnostic: Option<&'a Diagnostic>,
    excerpt: Option<Excerpt>,
    labels: Vec<LabeledSpan>,
    related: Vec<Report<'a>>,
}

/// A stretch of a file, with the line and column at which it starts, counted from 0.
#[derive(Debug)]
struct Excerpt {
    name: String,
    text: String,
    line: usize,
    column: usize,
}

impl<'a> Report<'a> {
    fn new(diagnostic: &'a Diagnostic, sources: &Sources) -> Self {
        let files: indexmap::IndexSet<FileId> = diagnostic.labels.iter().map(|label| label.0.file).collect();
        let mut parts = files.into_iter().take(4).map(|file| Self::in_file(&diagnostic.labels, file, sources));
        let first =
            parts.next().unwrap_or(Report { diagnostic: None, excerpt: None, labels: Vec::new(), related: Vec::new() });
        Report { diagnostic: Some(diagnostic), related: parts.collect(), ..first }
    }

    fn in_file(all: &[(Span, String)], file: FileId, sources: &Sources) -> Self {
        let source = sources.file(file);
        let text = &source.text;
        let mut labels: Vec<(usize, usize, &str)> = Vec::new();
        for (span, label) in all.iter().filter(|label| label.0.file == file) {
            let cut = sources.text(*span).match_indices('\n').nth(MAX_LABELLED_LINES - 1);
            labels.push((span.start(), cut.map_or(span.end(), |(at, _)| span.start() + at), label));
        }
        let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = |at: usize| text[at..].find('\n').map_or(text.len(), |newline| at + newline);
        let is_long = |&(start, end, _): &(usize, usize, &str)| {
            text[line_start(start)..line_end(end)].lines().any(|line| line.len() > MAX_LINE)
        };
        let mut from = 0;
        let mut to = text.len();
        if labels.iter().any(is_long) {
            let first = labels[0].0;
            from = text.floor_char_boundary(first.saturating_sub(30)).max(line_start(first));
            to = text.floor_char_boundary(first + 40).min(line_end(first));
            labels.retain(|label| (from..=to).contains(&label.0));
        }
        let labels = labels.into_iter().enumerate().map(|(at, (start, end, label))| {
            let label = Some(printable(label));
            let span = start - from..end.min(to) - from;
            if at == 0 {
                LabeledSpan::new_primary_with_span(label, span)
            } else {
                LabeledSpan::new_with_span(label, span)
            }
        });
        let (line, column) = sources.line_and_column(Span::new(file, from, from));
        // Offsets must not change, so each byte of a control character becomes one `?`.
        let harmless =
            |c: char| if c.is_control() && c != '\n' && c != '\t' { "?".repeat(c.len_utf8()) } else { c.to_string() };
        let shown = &text[from..to];
        let text = if shown.contains(|c: char| c.is_control() && c != '\n') {
            shown.chars().map(harmless).collect()
        } else {
            shown.to_owned()
        };
        let excerpt = Excerpt { name: printable(&source.name), text: text + "\n", line: line - 1, column: column - 1 };
        Report { diagnostic: None, excerpt: Some(excerpt), labels: labels.collect(), related: Vec::new() }
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let start = span.offset();
        let end = span.offset() + span.len();
        let before = self.text.get(..start).ok_or(MietteError::OutOfBounds)?;
        let from = before.rfind('\n').map_or(0, |newline| newline + 1);
        let last = end.saturating_sub(1).max(start);
        let to = self
            .text
            .bytes()
            .skip(last)
            .position(|byte| byte == b'\n')
            .map_or(self.text.len(), |newline| last + newline + 1);
        let line = before.matches('\n').count();
        let column = before[from..].chars().count() + if from == 0 { self.column } else { 0 };
        let data = &self.text[from..to];
        let lines = self.text[from..to].lines().count();
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            data.as_bytes(),
            (from..to).into(),
            self.line + line,
            column,
            lines,
        )))
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.diagnostic.map_or("see also".to_owned(), |diagnostic| prose(&diagnostic.message)))
    }
}

impl std::error::Error for Report<'_> {}

impl miette::Diagnostic for Report<'_> {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        let word = match self.diagnostic?.severity {
            Severity::Warning => "warning",
            Severity::Limit => "limit",
            Severity::FailedClaim | Severity::Error => "error",
        };
        Some(Box::new(format!("{word}[{}]", self.diagnostic?.code.name())))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.diagnostic.map(|diagnostic| diagnostic.severity) {
            None => miette::Severity::Advice,
            Some(Severity::Warning) => miette::Severity::Warning,
            Some(_) => miette::Severity::Error,
        })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(prose(&self.diagnostic?.help)))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.excerpt.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        let related = self.related.iter().map(|report| report as &dyn miette::Diagnostic);
        (!self.related.is_empty()).then(|| Box::new(related) as _)
    }
}
