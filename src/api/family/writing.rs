//! Writes a family as its rows finish, and keeps what it has written in a checkpoint.
//!
//! Each row is made into text by the thread that solved it.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Sweep, Tally};
use crate::analysis::{self, Digest, Event, FamilyRow, StoredDigest};
use crate::api::report::{Content, unsupported};
use crate::api::{Error, Format, Limits};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::render::{family as text, json, latex};
use crate::solve::Ledger;
use crate::solve::ledger::Facts;

/// What a family saves in a checkpoint, in version 1 of the format.
#[derive(Deserialize, Serialize)]
struct Stored<Rows> {
    digest: StoredDigest,
    /// The text of the finished rows, exactly as it was written.
    rows: Rows,
}

impl Sweep {
    /// Runs the sweep, and writes each kept row as text, JSON, CSV or LaTeX. Text and JSON end with the tally.
    ///
    /// If the checkpoint is refused, no row is written, and the tally's diagnostics say why.
    pub fn write(&self, format: Format, out: &mut dyn Write, limits: &Limits) -> io::Result<Tally> {
        match format {
            Format::Latex => latex::from_csv(out, |out| self.write_as(Format::Csv, out, limits)),
            Format::ColouredText => self.write_as(Format::Text, out, limits),
            Format::Text | Format::Json | Format::Csv => self.write_as(format, out, limits),
            _ => Err(unsupported(format)),
        }
    }

    fn write_as(&self, format: Format, out: &mut dyn Write, limits: &Limits) -> io::Result<Tally> {
        let (ledger, earlier) = match self.open_checkpoint(format, &limits.budget) {
            Ok(opened) => opened,
            Err(error) if format == Format::Json => return error.write_json(out).map(|()| self.refused(&error)),
            Err(error) => return Ok(self.refused(&error)),
        };
        let (earlier, mut written) =
            earlier.map_or((None, String::new()), |it| (Some(it.digest.restored(&self.notes.sources)), it.rows));
        let columns = self.columns_of(format);
        self.write_start(format, &columns, out)?;
        let make = |row: &mut FamilyRow, budget: &Budget| {
            let answered = self.answer(row, budget);
            answered.is_kept.then(|| self.text_of(format, &columns, row, &answered, budget))
        };
        let mut has_new_rows = false;
        let deliver = |event: Event<Option<String>>, digest: &Digest| {
            match event {
                Event::Waiting => out.flush()?,
                Event::CaughtUp => out.write_all(written.as_bytes())?,
                Event::Row(_, text) => {
                    let lead = match format {
                        Format::Json if digest.tally.kept == 1 => "\n",
                        Format::Json => ",\n",
                        _ => "",
                    };
                    for part in text.iter().flat_map(|text| [lead, text]) {
                        out.write_all(part.as_bytes())?;
                        written += if ledger.is_some() { part } else { "" };
                    }
                    has_new_rows = true;
                }
            }
            if let Some(ledger) = ledger.as_ref().filter(|_| has_new_rows) {
                ledger.save_if_due(&limits.budget, |facts| self.record(digest, &written, facts));
            }
            io::Result::Ok(())
        };
        let (mut tally, digest) = self.run_with(earlier, limits, make, deliver)?;
        if let Some(ledger) = ledger.as_ref().filter(|_| has_new_rows) {
            self.record(&digest, &written, &mut ledger.facts());
        }
        tally.notes.close(ledger.as_ref());
        match format {
            Format::Json => json::family_end(out, json::tally(tally.found, tally.counts), tally.notes.envelope()),
            Format::Text => text::text_end(out, tally.found, tally.counts),
            _ => Ok(()),
        }?;
        Ok(tally)
    }

    /// The tally of a sweep that did not start, because its checkpoint was refused.
    fn refused(&self, error: &Error) -> Tally {
        self.tally(analysis::Tally::default(), error.notes().clone())
    }

    /// The checkpoint's ledger, or `None` without a checkpoint; and the rows that an earlier run saved, if any.
    fn open_checkpoint(
        &self,
        format: Format,
        budget: &Budget,
    ) -> Result<(Option<Ledger>, Option<Stored<String>>), Error> {
        let Some(checkpoint) = &self.options.checkpoint else { return Ok((None, None)) };
        let format = match format {
            Format::Json => "json",
            Format::Csv => "csv",
            _ => "text",
        };
        let each_row = self.options.question.as_json(self.options.claims);
        let question = json!({"each_row": each_row, "family": self.texts, "format": format});
        let mut notes = self.notes.clone();
        let ledger = checkpoint.open(question, &mut notes, budget)?;
        let earlier = ledger.facts().family.as_ref().map(|stored| serde_json::from_str(stored.get())).transpose();
        let earlier =
            notes.need(earlier.map_err(|_| Diagnostic::error(Code::BadCheckpoint, "the checkpoint is damaged")))?;
        Ok((Some(ledger), earlier))
    }

    fn record(&self, digest: &Digest, rows: &str, facts: &mut Facts) {
        let stored = Stored { digest: digest.stored(&self.notes.sources), rows };
        facts.family = Some(serde_json::value::to_raw_value(&stored).expect("rows have JSON"));
    }
}
