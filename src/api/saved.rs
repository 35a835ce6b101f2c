//! The report on a file that a front end has saved. The library itself writes no file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::notes::Notes;
use super::report::{Content, reports};
use super::{Error, Format, Report, Severity};
use crate::render::{json, printable};

/// The result of a command that writes a file: its name, and the diagnostics of the work that made it.
pub struct Saved {
    /// The file that was written, or `None` if nothing was.
    file: Option<PathBuf>,
    notes: Notes,
}

impl Saved {
    /// Calls `save`, which should write `contents` to `file`, and reports the outcome. If `contents` cannot be written
    /// in `format`, as an error without a partial result usually cannot, `save` is not called.
    pub fn new(contents: &dyn Report, format: Format, file: &Path, save: impl FnOnce() -> Result<(), Error>) -> Saved {
        let mut notes = contents.notes().clone();
        let is_saved = contents.supports(format) && save().map_err(|error| notes.join(error.notes())).is_ok();
        notes.tidy();
        Saved { file: is_saved.then(|| file.to_path_buf()), notes }
    }
}

impl Content for Saved {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn other_formats(&self) -> &'static [Format] {
        if self.file.is_some() { &[Format::Text] } else { &[] }
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let name = self.file.as_ref().map(|file| file.display().to_string());
        self.notes.envelope().write(out, (self.notes.count(Severity::Error) == 0).then(|| json::file(name.as_deref())))
    }

    fn write_other(&self, _: Format, out: &mut dyn Write) -> io::Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        let name = printable(&file.display().to_string());
        if file.extension().is_some_and(|ending| ending == "game") {
            writeln!(out, "Wrote {name}. Try `cgl analyze {name}`.")
        } else {
            writeln!(out, "Wrote {name}")
        }
    }
}

reports!(Saved);
