//! `sequence`: the Grundy values of one heap or pile of each size, and their period.

use std::io::{self, Write};
use std::sync::Arc;

use serde_json::json;

use super::grid::entry;
use super::notes::Notes;
use super::options::options;
use super::report::{Content, TEXT_AND_CSV, reports};
use super::{Audit, Checkpoint, Error, Format, Game, GameValue, Limits, Report, Scope};
use crate::analysis::too_long;
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::{self, Code, Diagnostic};
use crate::base::words::grouped;
use crate::eval::Scheme;
use crate::input::Loaded;
use crate::render::claims::write_audit;
use crate::render::{csv, json, latex, partizan, sequence as text};
use crate::solve::{self, ValueSequence};

options! {
    /// The options of [`Game::sequence`].
    SequenceOptions {
        /// The largest size. The default is the size at the start.
        last: Option<u64> = None,
        /// Whether the values are left out when the result is written.
        summary: bool = false,
        /// The first size that is written.
        first: u64 = 0,
        /// Which sizes are checked against the definition afterwards.
        audit: Option<Audit> = None,
        /// The checkpoint that the work resumes from, and saves its progress to. It may have been saved with another
        /// last size.
        checkpoint: Option<Checkpoint> = None,
    }
}

/// The result of [`Game::sequence`].
pub struct Sequence {
    scheme: Arc<Scheme>,
    pub(super) found: solve::Sequence,
    /// A period that the values suggest, if none is proved.
    pub(super) observed: Option<solve::Period>,
    /// The values of a partizan game, for which `found` is empty; or `None` for an impartial game.
    pub(super) partizan: Option<ValueSequence>,
    /// The first size that is written, or `None` in a summary.
    pub(super) first: Option<i64>,
    notes: Notes,
}

/// A proved repetition of the values of single heaps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period(pub(super) solve::Period);

impl Game {
    /// Gives the Grundy values of one heap, or of the only pile, for each size from 0.
    pub fn sequence(&self, options: SequenceOptions, limits: &Limits) -> Result<Sequence, Error> {
        let budget = &limits.budget;
        let mut notes = self.notes_for(Scope::All);
        let last = self.last_size(options.last, &mut notes)?;
        let Some(first) = i64::try_from(options.first).ok().filter(|&first| first <= last) else {
            let message = format!("the sequence ends at {}, before the size of `--from`", grouped(last));
            return Err(Error::usage(message, "give a larger `--to`, or a smaller `--from`"));
        };
        let ledger =
            options.checkpoint.map(|own| own.open(json!({"command": "sequence"}), &mut notes, budget)).transpose()?;
        let compiled = self.compile_whole(last, &mut notes, budget);
        let game = solve::Game { ledger, ..notes.need(compiled)? };
        let mut found = solve::Sequence::new(&game, 0, last, budget);
        let mut partizan = game.scheme.is_partizan().then(|| ValueSequence::new(last));
        let observed = match &mut partizan {
            Some(values) => values.complete(&game, budget).map(|()| None),
            None => found.complete(&game, budget).and_then(|()| found.observed(budget)),
        };
        let observed = notes.keep(observed);
        if let Some(audit) = options.audit.filter(|_| observed.is_some()) {
            let audited = audit.sequence(&game.scheme, &found, partizan.as_ref(), budget, &mut notes.diagnostics);
            notes.audit = notes.keep(audited);
        }
        notes.close(game.ledger.as_ref());
        let observed = observed.flatten();
        notes.diagnostics.extend(found.proved.and_then(|_| doubt_of_period(&game.scheme)));
        notes.diagnostics.extend(too_long(partizan.iter().flat_map(|found| found.values.iter().flatten())));
        let first = (!options.summary).then_some(first);
        notes.conclude(|notes| Sequence { scheme: game.scheme, found, observed, partizan, first, notes })
    }

    /// The last size of the sequence: `asked`, or by default the size at the start. A size past the pile's own is
    /// lowered, with a warning. It fails if the board has no sequence.
    pub(super) fn last_size(&self, asked: Option<u64>, notes: &mut Notes) -> Result<i64, Error> {
        let Loaded { scheme, start } = &self.loaded;
        let board = scheme.module.board_span();
        if !scheme.has_sequence() {
            let message =
                format!("`sequence` needs `heaps` or one pile, but this board has {}", scheme.board().describe());
            let error = Diagnostic::error(Code::NoSequence, message).at(board, "this board");
            return notes.need(Err(
                error.help("for one value at each size of any board, use `cgl sweep … --over 'n in 0..20'`")
            ));
        }
        let Some(asked) = asked else { return Ok(start.sizes().first().copied().unwrap_or(0)) };
        let too_large =
            || Error::usage(format!("{} is too large for a size", grouped(asked)), "keep it below 2^63 - 1");
        let asked = i64::try_from(asked).ok().filter(|&size| size < i64::MAX).ok_or_else(too_large)?;
        let Some(&size) = scheme.limits().first().filter(|&&size| size < asked) else { return Ok(asked) };
        let message = format!("the sequence ends at {}, and not at {}", grouped(size), grouped(asked));
        let warning = Diagnostic::warning(Code::ShortPile, message).at(board, "the pile has no more stones");
        notes.diagnostics.push(warning.help("the rule may mention X, so enlarge the pile with `-p NAME=VALUE`"));
        Ok(size)
    }
}

/// The warning that a proved period says nothing of a larger pile, or `None` if a larger pile has the same rule.
fn doubt_of_period(scheme: &Scheme) -> Option<Diagnostic> {
    (!scheme.is_on_heaps() && scheme.module.rule_reads_size_of_board()).then(|| {
        Diagnostic::warning(Code::PeriodOfThisBoard, "the period is proved only for this size of the board")
            .at(scheme.module.board_span(), "the rule uses this size")
            .help("with a larger pile the rule is another one, and may have other values; run that size too")
    })
}

impl Sequence {
    /// The largest size in the sequence.
    pub fn last(&self) -> u64 {
        self.found.last.unsigned_abs()
    }

    /// The Grundy value of a size, or `None` if the size is past the last, if it fails a `position` clause, or if the
    /// game is partizan.
    pub fn value(&self, size: u64) -> Option<u64> {
        let size = i64::try_from(size).ok().filter(|size| self.found.known().contains(size))?;
        self.found.value(size).map(u64::from)
    }

    /// The canonical value of a size in a partizan game, or `None` if the size is past the last, if it fails a
    /// `position` clause, or if the game is impartial.
    pub fn game_value(&self, size: u64) -> Option<GameValue> {
        self.partizan.as_ref()?.values.get(usize::try_from(size).ok()?)?.clone().map(GameValue)
    }

    /// The Grundy values of the sizes from 0 to the last, each as [`Sequence::value`] gives it.
    pub fn values(&self) -> impl Iterator<Item = Option<u64>> {
        (0..=self.last()).map(|size| self.value(size))
    }

    /// The Grundy values that [`Report::write`] lists, with -1 for a size that is not a position; or `None` for a
    /// summary or a partizan game.
    ///
    /// It fails if the array does not fit in the memory that is allowed.
    pub fn to_array(&self, limits: &Limits) -> Result<Option<Vec<i32>>, Error> {
        self.listed_values(&limits.budget, entry).map_err(Error::of)
    }

    /// The Grundy values that are written, each passed through `convert`; or `None` for a summary or a partizan game.
    pub(super) fn listed_values<T>(
        &self,
        budget: &Budget,
        convert: impl Fn(Option<u32>) -> diagnostic::Result<T>,
    ) -> diagnostic::Result<Option<Vec<T>>> {
        let Some(first) = self.first.filter(|_| self.partizan.is_none()) else { return Ok(None) };
        let length = usize::try_from((self.found.known().end() + 1 - first).max(0)).unwrap_or(usize::MAX);
        let mut values = budget.room_for(length)?;
        for listed in self.found.listed(first, budget) {
            let (_, value) = listed?;
            values.push(convert(value)?);
        }
        Ok(Some(values))
    }

    /// The report's JSON, without the list of values.
    pub fn summary_json(&self) -> String {
        match &self.partizan {
            Some(found) => self.notes.json_with(json::value_sequence(found, None)),
            None => self.notes.json_with(json::sequence(&self.found, self.observed, None)),
        }
    }

    /// The period of the Grundy values, or `None` if no period is proved.
    pub fn period(&self) -> Option<Period> {
        self.found.proved.map(|(period, _)| Period(period))
    }

    /// Writes the result as [`Report::write`] does, but stops listing values at a limit, and adds that limit to the
    /// report's diagnostics.
    ///
    /// A period may give more values than could ever be written.
    pub fn write_within(&mut self, format: Format, out: &mut dyn Write, limits: &Limits) -> io::Result<()> {
        if !self.supports(format) || self.partizan.is_some() {
            return self.write(format, out);
        }
        let limit = match format {
            Format::Latex => latex::from_csv(out, |out| self.write_values(Format::Csv, out, &limits.budget)),
            _ => self.write_values(format, out, &limits.budget),
        }?;
        if let Some(size) = self.found.first_gap(self.first.unwrap_or(0)).filter(|_| format == Format::Bfile) {
            let message = format!("the b-file skips the size {}, which is no position", grouped(size));
            let help = "the OEIS wants no gap in the indices; start later with `--from`, or use `--format csv`";
            self.notes.diagnostics.push(Diagnostic::warning(Code::BfileGaps, message).help(help));
        }
        self.notes
            .diagnostics
            .extend(limit.map(|limit| limit.help("the list of values is cut short; `--summary` leaves it out")));
        match format {
            Format::Json => self.close_json(out),
            Format::Text | Format::ColouredText => write_audit(out, self.notes.audit),
            _ => Ok(()),
        }
    }

    /// Writes all but the end of the JSON, and gives the limit that cut the values short, if one did.
    fn write_values(&self, format: Format, out: &mut dyn Write, budget: &Budget) -> io::Result<Option<Diagnostic>> {
        let mut limit = None;
        let mut entries = self
            .found
            .listed(self.first.unwrap_or(0), budget)
            .map_while(|entry| entry.map_err(|cause| limit = Some(cause)).ok());
        match format {
            Format::Csv => csv::sequence(out, &mut entries),
            Format::Bfile => text::bfile(out, &mut entries),
            Format::Json => json::sequence_start(out, self.first.is_some().then_some(&mut entries)),
            _ => {
                text::text(out, &self.scheme, &self.found, self.observed, self.first.is_some().then_some(&mut entries))
            }
        }?;
        drop(entries);
        Ok(limit)
    }

    fn close_json(&self, out: &mut dyn Write) -> io::Result<()> {
        json::sequence_end(out, &self.found, self.observed, self.notes.envelope())
    }
}

impl Period {
    /// The least p such that G(n + p) = G(n) for all large n.
    pub fn length(self) -> u64 {
        self.0.length as u64
    }

    /// The least n from which on G(n + p) = G(n) holds, where p is [`Period::length`].
    pub fn preperiod(self) -> u64 {
        self.0.start as u64
    }
}

impl Content for Sequence {
    fn sequence(&self) -> Option<&Sequence> {
        Some(self)
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn other_formats(&self) -> &'static [Format] {
        match self.partizan {
            _ if self.first.is_none() => &[Format::Text],
            Some(_) => TEXT_AND_CSV,
            None => &[Format::Text, Format::Csv, Format::Bfile],
        }
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        match &self.partizan {
            Some(found) => {
                self.notes.envelope().write(out, Some(json::value_sequence(found, self.first.map(Convert::to_usize))))
            }
            None => self.write_other(Format::Json, out).and_then(|()| self.close_json(out)),
        }
    }

    fn write_other(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match &self.partizan {
            Some(found) if format == Format::Csv => csv::value_sequence(out, found, self.first.unwrap_or(0).to_usize()),
            Some(found) => partizan::write_sequence(out, &self.scheme, found, self.first.map(Convert::to_usize)),
            None => self.write_values(format, out, &Budget::unlimited()).map(drop),
        }
    }
}

reports!(Sequence);
