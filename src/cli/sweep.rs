//! The `sweep` command, which writes each row as soon as those before it are done.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use super::arguments::Format;
use super::session::Session;
use crate::analysis::{Event, Shard, Sweep};
use crate::render::{csv, json, sweep as text};

impl Session<'_> {
    pub fn sweep(
        mut self,
        path: &Path,
        over: &str,
        shard: Shard,
        with_claims: bool,
        out: &mut dyn Write,
    ) -> io::Result<u8> {
        let (budget, format) = (self.budget.clone(), self.common.format);
        let Some(setup) = self.setup(path) else { return self.fail(out) };
        self.excuse_unused_names();
        let Some(over) = self.reader().over(&setup, over, &budget) else { return self.fail(out) };
        let sweep =
            Sweep { setup: &setup, over: &over, engine: self.engine(), scope: self.scope(), with_claims, shard };
        match format {
            Format::Json => json::sweep_start(out),
            Format::Csv => csv::sweep_start(out, &sweep),
            _ => text::start(out, &sweep),
        }?;
        // On a terminal the rows are the progress, and a spinner would write over them.
        if io::stdout().is_terminal() {
            self.hide_progress();
        }
        let mut is_first = true;
        let tally = sweep.run(&budget, &mut self.diagnostics, |event| match (event, format) {
            (Event::Waiting, _) => out.flush(),
            (Event::Row(row), Format::Json) => {
                json::sweep_row(out, &over, row, std::mem::take(&mut is_first), &self.sources)
            }
            (Event::Row(row), Format::Csv) => csv::sweep_row(out, &sweep, row),
            (Event::Row(row), _) => text::row(out, &sweep, row),
        })?;
        self.end(out, true, |out, session| match format {
            Format::Json => json::sweep_end(out, tally, &session.sources, &session.diagnostics),
            // The table must stay a table, and the status stands even if nobody can read the tally.
            Format::Csv => out.flush().map(|()| drop(text::end(&mut io::stderr(), tally))),
            _ => text::end(out, tally),
        })
    }
}
