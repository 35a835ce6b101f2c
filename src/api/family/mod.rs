//! Families of games: one row for each value of some parameters, or for each graph of a stream.
//!
//! A [`Sweep`] binds each row's game, and asks it the same [`Question`]: an analysis, a solution, a sequence or a
//! quotient. Rows are worked out in parallel, and are handed over or written in order as they finish. Without a
//! checkpoint, only a [`Tally`] of them is kept, so a family may be far larger than memory.

mod layout;
mod question;
mod row;
mod writing;

use std::io::{self, Write};

use sha2::Sha256;

use super::notes::Notes;
use super::options::options;
use super::report::{Content, reports};
use super::{Checkpoint, Error, Format, Limits, Rules, Scope, Settings};
use crate::analysis::{self, Digest, Event, FamilyRow, Shard};
use crate::base::budget::Budget;
use crate::base::words::hexadecimal;
use crate::check::tree::Body;
use crate::input::{Members, Setup};
use crate::render::{family as text, json};
use crate::solve::Engine;
use question::Answered;

pub use question::Question;
pub use row::SweepRow;

options! {
    /// The options of [`Rules::sweep`] and [`Rules::sweep_graphs`].
    SweepOptions {
        /// What is asked of each game.
        question: Question = Question::Analyze,
        /// In an analysis: which positions each row is about.
        scope: Scope = Scope::Reachable,
        /// In an analysis: whether the file's claims are checked.
        claims: bool = true,
        /// `(I, N)` takes only every N-th row, from the I-th. Rows count from 1.
        shard: (u64, u64) = (1, 1),
        /// Keeps only the rows of which this condition is true, with `A` the start. A row with an error or a limit is
        /// always kept, and the tally counts every row.
        filter: Option<String> = None,
        /// Further columns, each written `NAME=EXPR` as for `--column`.
        columns: Vec<String> = Vec::new(),
        /// The checkpoint that [`Sweep::write`] resumes from, and saves the finished rows to.
        checkpoint: Option<Checkpoint> = None,
    }
}

/// A family that has been checked, and is ready to run.
pub struct Sweep {
    setup: Setup,
    members: Members,
    engine: Engine,
    options: SweepOptions,
    filter: Option<Body>,
    columns: Vec<(String, Body)>,
    /// The arguments that define the family, by which a checkpoint is matched to it.
    texts: serde_json::Value,
    notes: Notes,
}

/// How a [`Sweep`] ended: how many rows there were of each kind, and the first diagnostic of each kind.
pub struct Tally {
    found: analysis::Tally,
    /// The names of the counts that apply to the sweep's question.
    counts: &'static [&'static str],
    notes: Notes,
}

impl Rules {
    /// Prepares a sweep over the values of some parameters. `over` is written as after `forall`: `m, n in 0..7`, say.
    /// The settings are evaluated anew in each row.
    pub fn sweep(
        &self,
        over: &str,
        settings: &Settings,
        options: SweepOptions,
        limits: &Limits,
    ) -> Result<Sweep, Error> {
        self.family(Some(over), None, settings, options, limits)
    }

    /// Prepares a sweep over the graphs of a graph6, sparse6 or digraph6 file. `each` is `NAME=@FILE`, and the file
    /// comes from [`Host::open_stream`](crate::Host::open_stream) once the sweep runs.
    pub fn sweep_graphs(
        &self,
        each: &str,
        settings: &Settings,
        options: SweepOptions,
        limits: &Limits,
    ) -> Result<Sweep, Error> {
        self.family(None, Some(each), settings, options, limits)
    }

    /// Prepares a sweep of either kind. Exactly one of `over` and `each` is given.
    fn family(
        &self,
        over: Option<&str>,
        each: Option<&str>,
        settings: &Settings,
        options: SweepOptions,
        limits: &Limits,
    ) -> Result<Sweep, Error> {
        let (first, step) = options.shard;
        if !(1..=step).contains(&first) {
            return Err(Error::usage(
                format!("there is no shard {first}/{step}"),
                "write I/N with I from 1 to N, such as 2/8",
            ));
        }
        let mut notes = self.notes.clone();
        notes.origin.scope = Some(options.question.scope(options.scope));
        let (setup, members, filter, columns) = notes.read(&limits.budget, |reader| {
            let module = &self.module;
            let binding = over.map_or(Some(None), |text| reader.binding(module, text).map(Some))?;
            let assignments = settings.assignments.iter().map(|text| ("-p", text));
            let setup = reader.setup(module, assignments, settings.start.as_deref().map(|text| ("--at", text)));
            let filter =
                options.filter.as_ref().map_or(Some(None), |text| reader.condition(module, "--where", text).map(Some));
            let columns = reader.columns(module, &options.columns);
            let setup = setup?;
            let filter = filter?;
            let columns = columns?;
            let members = match binding {
                Some(binding) => reader.members_over(&setup, binding),
                None => reader.members_of_stream(&setup, each?),
            };
            Some((setup, members?, filter, columns))
        })?;
        notes.excuse_unused_names();
        let texts = serde_json::json!({
            "over": over,
            "each": each.and_then(|each| each.split('=').next()),
            "params": settings.assignments,
            "at": settings.start,
            "where": options.filter,
            "columns": options.columns,
            "shard": options.shard,
        });
        Ok(Sweep { setup, members, engine: settings.chosen_engine(), options, filter, columns, texts, notes })
    }
}

impl Sweep {
    /// Works out the rows on all the threads allowed, and passes each kept row to `take`, in order. If `take` fails,
    /// the sweep stops and gives that error.
    pub fn run<E>(&self, limits: &Limits, mut take: impl FnMut(SweepRow) -> Result<(), E>) -> Result<Tally, E> {
        let deliver = |event: Event<Answered>, _: &Digest| match event {
            Event::Row(row, answered) if answered.is_kept => take(SweepRow { sweep: self, row, answered: &answered }),
            _ => Ok(()),
        };
        self.run_with(None, limits, |row, budget| self.answer(row, budget), deliver).map(|(tally, _)| tally)
    }

    /// Runs `make` on each row in parallel, and `deliver` on the results in order. When resuming, `earlier` is the
    /// digest of the rows that an earlier run finished, which are skipped.
    fn run_with<T: Send, E>(
        &self,
        earlier: Option<Digest>,
        limits: &Limits,
        make: impl Fn(&mut FamilyRow, &Budget) -> T + Sync,
        deliver: impl FnMut(Event<T>, &Digest) -> Result<(), E>,
    ) -> Result<(Tally, Digest), E> {
        let (first, step) = self.options.shard;
        let family = analysis::Family { setup: &self.setup, members: &self.members, shard: Shard { first, step } };
        let mut hash: Sha256 = json::hash_of_files(&self.notes.sources).unwrap_or_default();
        let (digest, cause) = family.run(earlier, &mut hash, &limits.budget, make, deliver)?;
        let mut notes = self.notes.clone();
        let found = analysis::Tally { finished: cause.is_none(), ..digest.tally };
        notes.diagnostics.extend(digest.diagnostics().chain(cause));
        notes.origin.games.extend(digest.first.clone());
        notes.origin.shared_params = digest.shared.clone();
        notes.origin.sha256 = Some(hexadecimal(&sha2::Digest::finalize(hash)));
        notes.tidy();
        Ok((self.tally(found, notes), digest))
    }

    fn tally(&self, found: analysis::Tally, notes: Notes) -> Tally {
        Tally { found, counts: self.options.question.counts(), notes }
    }
}

impl std::fmt::Debug for Sweep {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Sweep").field(&self.setup.module.name).field(&self.options).finish()
    }
}

impl Tally {
    /// How many rows were finished, kept or not.
    pub fn rows(&self) -> u64 {
        self.found.rows
    }

    /// Whether every row was finished. A timeout or an interrupt cuts a sweep short.
    pub fn is_finished(&self) -> bool {
        self.found.finished
    }
}

impl Content for Tally {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.notes.envelope().write(out, Some(json::tally(self.found, self.counts)))
    }

    fn write_other(&self, _: Format, out: &mut dyn Write) -> io::Result<()> {
        text::text_end(out, self.found, self.counts)
    }
}

reports!(Tally);
