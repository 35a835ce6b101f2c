//! What every result can do: be written in some formats, and tell its diagnostics and its status.

use std::io::{self, Write};

use super::notes::Notes;
use super::{Diagnostic, Sequence, Severity, Table};
use crate::render::claims::write_audit;
use crate::render::{latex, write_diagnostics};

/// A way to write a [`Report`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Text for people. Its wording may change.
    Text,
    /// Text for people, with a terminal's colours in the excerpts of a rule.
    ColouredText,
    /// One object, whose fields the manual lists. Every report has this form.
    Json,
    /// Comma-separated values, for a result that is a table.
    Csv,
    /// An OEIS b-file, for a sequence.
    Bfile,
    /// An SVG picture, for a graph or a plot.
    Svg,
    /// A PNG image, for a plot.
    Png,
    /// Graphviz's language, for a graph.
    Dot,
    /// For a result that is a table: a `tabular` in the style of LaTeX's `booktabs`.
    Latex,
    /// For a graph or a plot: a `tikzpicture`.
    Tikz,
    /// HTML: a whole document for a page, or a fragment to embed for an analysis or a solution.
    Html,
}

/// How a piece of work ended. If several apply, a fault outranks a negative answer, and that outranks a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// All is well, although there may be warnings.
    Done,
    /// A claim failed, a comparison came out negative, or a file is not formatted.
    Negative,
    /// A file or an argument is faulty, or a write failed.
    Fault,
    /// A limit was reached, or the work was stopped.
    Limit,
    /// An audit found a wrong value. This outranks all else.
    AuditFailed,
}

impl Status {
    /// The exit status of the `cgl` command, from 0 to 4.
    pub fn exit_code(self) -> u8 {
        match self {
            Status::Done => 0,
            Status::Negative => 1,
            Status::Fault => 2,
            Status::Limit => 3,
            Status::AuditFailed => 4,
        }
    }
}

/// The result of a command. Only this crate can implement it.
pub trait Report: Content + Send + Sync {
    /// The report as a table, or `None` if it is another kind. An error gives its partial result.
    fn as_table(&self) -> Option<&Table> {
        self.table()
    }

    /// The report as a sequence, or `None` if it is another kind. An error gives its partial result.
    fn as_sequence(&self) -> Option<&Sequence> {
        self.sequence()
    }

    /// Whether the report can be written in this format.
    fn supports(&self, format: Format) -> bool {
        let plain = match format {
            Format::ColouredText => Format::Text,
            Format::Latex => Format::Csv,
            _ => format,
        };
        format == Format::Json || self.other_formats().contains(&plain)
    }

    /// Writes the result. Only JSON includes the diagnostics.
    ///
    /// A format that the report does not support gives an error of the kind [`io::ErrorKind::Unsupported`].
    fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Json => self.write_json(out),
            _ if !self.supports(format) => Err(unsupported(format)),
            Format::Latex => self.write_latex(out),
            Format::Text | Format::ColouredText => {
                self.write_other(format, out).and_then(|()| write_audit(out, self.notes().audit))
            }
            _ => self.write_other(format, out),
        }
    }

    /// What the command prints with `--format json`, without the last line break.
    fn to_json(&self) -> String {
        json_string(|out| self.write_json(out))
    }

    /// The warnings, failed claims, errors and limits, in file order.
    fn diagnostics(&self) -> Vec<Diagnostic> {
        self.notes().public_diagnostics()
    }

    /// Writes the diagnostics as the command shows them, with the source lines that they are about.
    fn write_diagnostics(&self, out: &mut dyn Write, colour: bool) -> io::Result<()> {
        write_diagnostics(out, &self.notes().sources, &self.notes().diagnostics, colour)
    }

    /// How the work ended.
    fn status(&self) -> Status {
        let notes = self.notes();
        if notes.audit.is_some_and(|audit| !audit.agrees) {
            return Status::AuditFailed;
        }
        let gravest = notes.diagnostics.iter().map(|found| found.severity).max();
        match gravest.max(notes.is_negative.then_some(Severity::FailedClaim)) {
            None | Some(Severity::Warning) => Status::Done,
            Some(Severity::FailedClaim) => Status::Negative,
            Some(Severity::Error) => Status::Fault,
            Some(Severity::Limit) => Status::Limit,
        }
    }
}

/// The methods that each report implements. No other crate can name this trait, which seals [`Report`].
pub trait Content {
    #[doc(hidden)]
    fn notes(&self) -> &Notes;

    #[doc(hidden)]
    fn table(&self) -> Option<&Table> {
        None
    }

    #[doc(hidden)]
    fn sequence(&self) -> Option<&Sequence> {
        None
    }

    /// The supported formats besides JSON. Text implies coloured text, and CSV implies LaTeX.
    #[doc(hidden)]
    fn other_formats(&self) -> &'static [Format] {
        &[Format::Text]
    }

    #[doc(hidden)]
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.notes().envelope().write(out, None::<()>)
    }

    #[doc(hidden)]
    fn write_latex(&self, out: &mut dyn Write) -> io::Result<()> {
        latex::from_csv(out, |out| self.write_other(Format::Csv, out))
    }

    /// Writes the result in a supported format other than JSON and LaTeX.
    #[doc(hidden)]
    fn write_other(&self, format: Format, out: &mut dyn Write) -> io::Result<()>;
}

pub(super) const TEXT_AND_CSV: &[Format] = &[Format::Text, Format::Csv];

/// The JSON that `write` writes, without its last line break.
pub(super) fn json_string(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("a vector takes any bytes");
    bytes.pop();
    String::from_utf8(bytes).expect("JSON is text")
}

pub(super) fn unsupported(format: Format) -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, format!("this result cannot be written as {format:?}"))
}

/// Implements [`Report`] and `Debug` for these types. `Debug` shows only the name and the status, since a result may be
/// huge.
macro_rules! reports {
    ($($name:ident),*) => {$(
        impl $crate::api::Report for $name {}

        impl std::fmt::Debug for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                let status = $crate::api::Report::status(self);
                formatter.debug_struct(stringify!($name)).field("status", &status).finish_non_exhaustive()
            }
        }
    )*};
}

pub(super) use reports;
