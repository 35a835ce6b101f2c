//! `fmt`: tidies files, and converts those in an older encoding to UTF-8.

use std::io::{self, Write};
use std::path::Path;

use encoding_rs::Encoding;

use super::notes::Notes;
use super::options::options;
use super::report::{Content, reports};
use super::{Error, Format, Limits, Severity, Spelling};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::encoding::{Decoded, converted, not_text, stray_bytes};
use crate::base::files::read_bytes;
use crate::render::json::{self, Formatted};
use crate::render::printable;
use crate::syntax;

options! {
    /// The options of a [`Formatting`].
    FormatOptions {
        /// How the operators are spelt.
        spelling: Spelling = Spelling::AsWritten,
        /// Whether files are only checked, and not changed. The status is then negative if some file would change.
        check: bool = false,
        /// The label of the encoding that the files were saved in, such as `windows-1252`. They are rewritten as UTF-8.
        /// A file with an extension other than `.game` is then taken for a table, and is converted but not formatted.
        encoding: Option<String> = None,
    }
}

/// The report of `cgl fmt`, to which files are added one by one as they are formatted. A faulty file is left as it is.
pub struct Formatting {
    options: FormatOptions,
    encoding: Option<&'static Encoding>,
    files: Vec<Formatted>,
    notes: Notes,
}

/// The new form of a file.
struct Tidied {
    text: String,
    /// The text in the file's encoding, or `None` if the file has invalid bytes, which saving would lose.
    bytes: Option<Vec<u8>>,
    changes: bool,
}

impl Formatting {
    /// An empty report. It fails if [`FormatOptions::encoding`] names no known encoding.
    pub fn new(options: FormatOptions) -> Result<Formatting, Error> {
        let encoding = options.encoding.as_ref().map(|label| {
            Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
                let help =
                    "use a label of the Encoding Standard, such as `windows-1252`, `shift_jis`, `gbk` or `utf-16le`";
                Error::usage(format!("no encoding is called `{label}`"), help)
            })
        });
        Ok(Formatting { encoding: encoding.transpose()?, options, files: Vec::new(), notes: Notes::default() })
    }

    /// Formats one of the host's files. If the file changes, and [`FormatOptions::check`] is off, calls `save` with its
    /// new bytes.
    pub fn rewrite(&mut self, path: &Path, limits: &Limits, save: impl FnOnce(&[u8]) -> Result<(), Error>) {
        let changed = self.tidied(path, &limits.budget).and_then(|Tidied { bytes, changes, .. }| {
            if changes && !self.options.check {
                let lossy = || stray_bytes(Severity::Error, &path.display().to_string());
                let bytes = self.notes.keep(bytes.ok_or_else(lossy))?;
                save(&bytes).map_err(|error| self.notes.join(error.notes())).ok()?;
            }
            Some(changes)
        });
        self.record(path, changed, None);
    }

    /// Formats one of the host's files, and keeps the new text in the report, which then prints it.
    pub fn print(&mut self, path: &Path, limits: &Limits) {
        let tidied = self.tidied(path, &limits.budget).and_then(|tidied| {
            let is_lossy = tidied.bytes.is_none() && !self.options.check;
            self.notes.keep(if is_lossy {
                Err(stray_bytes(Severity::Error, &path.display().to_string()))
            } else {
                Ok(tidied)
            })
        });
        let (changed, text) = tidied.map(|tidied| (tidied.changes, tidied.text)).unzip();
        self.record(path, changed, text.filter(|_| !self.options.check));
    }

    /// Records a failure that is about no single file, such as a folder that cannot be listed.
    pub fn add_error(&mut self, error: &Error) {
        self.notes.join(error.notes());
        self.notes.tidy();
    }

    /// Each file's name, and whether formatting changes the file, or `None` if the file had an error.
    pub fn files(&self) -> impl Iterator<Item = (&str, Option<bool>)> {
        self.files.iter().map(|file| (file.file.as_str(), file.changed))
    }

    fn record(&mut self, path: &Path, changed: Option<bool>, text: Option<String>) {
        self.notes.is_negative |= self.options.check && changed == Some(true);
        self.notes.tidy();
        self.files.push(Formatted { file: path.display().to_string(), changed, text });
    }

    /// The formatted file, or `None` after an error or a limit, which is added to the notes.
    fn tidied(&mut self, path: &Path, budget: &Budget) -> Option<Tidied> {
        let old = budget.check_now().and_then(|()| read_bytes(budget.host(), path));
        let old = self
            .notes
            .keep(old.map_err(|error| error.or_help("give the path of a `.game` file, or of a folder with some")))?;
        let recoded = match self.encoding {
            Some(encoding) => {
                Some(self.notes.keep(converted(&old, encoding).ok_or_else(|| wrong_encoding(path, encoding)))?)
            }
            None => None,
        };
        let bytes = recoded.as_ref().map_or(&old[..], |text| text.as_bytes());
        let decoded = self.notes.keep(Decoded::new(bytes).ok_or_else(|| not_text(path)))?;
        let is_table = recoded.is_some() && path.extension().is_some_and(|ending| ending != "game");
        // Any bytes are valid UTF-16, but a wrong label leaves none of a table's digits.
        if let Some(encoding) =
            self.encoding.filter(|_| is_table && bytes != old && !decoded.text.contains(|c: char| c.is_ascii_digit()))
        {
            return self.notes.keep(Err(wrong_encoding(path, encoding)));
        }
        let file = self.notes.sources.add_file(path, &decoded);
        let text = if is_table {
            decoded.text.clone()
        } else {
            let formatted = syntax::format(&self.notes.sources, file, self.options.spelling);
            formatted.map_err(|errors| self.notes.diagnostics.extend(errors)).ok()?
        };
        Some(Tidied { changes: text != decoded.text || bytes != old, bytes: decoded.encode(&text), text })
    }
}

fn wrong_encoding(path: &Path, encoding: &'static Encoding) -> Diagnostic {
    Diagnostic::error(Code::UnknownEncoding, format!("`{}` has bytes that are not {}", path.display(), encoding.name()))
        .help("nothing was changed; try another label, such as `windows-1252`, `shift_jis` or `utf-16le`")
}

impl Content for Formatting {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.notes.envelope().write(out, Some(json::formatted(&self.files)))
    }

    fn write_other(&self, _: Format, out: &mut dyn Write) -> io::Result<()> {
        let verb = if self.options.check { "Would change" } else { "Changed" };
        self.files.iter().try_for_each(|file| match &file.text {
            Some(text) => write!(out, "{text}"),
            None if file.changed == Some(true) => writeln!(out, "{verb} {}", printable(&file.file)),
            None => Ok(()),
        })
    }
}

reports!(Formatting);
