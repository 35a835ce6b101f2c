//! One answer for each game of a family, found on all threads and delivered in order.

use std::sync::RwLock;

use sha2::{Digest as _, Sha256};

use super::digest::{Digest, Tally};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::pipeline::Pipeline;
use crate::base::words::hexadecimal;
use crate::input::{Loaded, Member, Members, Setup, Visit};

/// The games that one file gives as its parameters or its graph vary.
pub struct Family<'a> {
    pub setup: &'a Setup,
    pub members: &'a Members,
    pub shard: Shard,
}

/// The share of a family that one run works on: every `step`-th row from the `first`-th, counting from 1.
#[derive(Clone, Copy)]
pub struct Shard {
    pub first: u64,
    pub step: u64,
}

pub struct FamilyRow {
    /// The row's number in the whole family, counting from 1.
    pub number: u64,
    pub member: Member,
    /// The member's game, or `None` if an error or a limit kept it from being loaded.
    pub loaded: Option<Loaded>,
    /// What this row adds to the family's tally.
    pub tally: Tally,
    pub diagnostics: Vec<Diagnostic>,
}

/// What [`Family::run`] delivers to its caller.
pub enum Event<'r, T> {
    /// The next row, with the result of `answer` for it.
    Row(&'r FamilyRow, T),
    /// The rows that a checkpoint already covers have been skipped, and their members matched it.
    CaughtUp,
    /// The next row is not ready, so this is a good time to show those before it.
    Waiting,
}

impl Family<'_> {
    /// Calls `answer` for each row, in parallel, and passes the results to `deliver` in order, with the digest so far.
    /// The first error from `deliver` stops the work.
    ///
    /// The rows that the digest `earlier` already covers are skipped. If the members come from a stream, its bytes are
    /// fed to `hash`.
    ///
    /// Gives the final digest, and the error or limit that cut the family short, if any.
    pub fn run<T: Send, E>(
        &self,
        mut earlier: Option<Digest>,
        hash: &mut Sha256,
        budget: &Budget,
        answer: impl Fn(&mut FamilyRow, &Budget) -> T + Sync,
        mut deliver: impl FnMut(Event<T>, &Digest) -> Result<(), E>,
    ) -> Result<(Digest, Option<Diagnostic>), E> {
        // If delivery fails, the rows under way are stopped, but not the caller's other work.
        let budget = &budget.inner(None);
        let own = budget.with_threads(1);
        let alone = RwLock::new(());
        let work = |(number, member)| self.row_with_retry(number, member, &answer, &alone, &own);
        let mut digest = Digest::default();
        let mut is_cut_short = false;
        let mut has_other_members = false;
        let walked = Pipeline::run(budget.threads(), work, |pipeline| {
            let mut drain = |pipeline: &mut Pipeline<_, (FamilyRow, T)>, digest: &mut Digest, need: Need| loop {
                let done = match pipeline.ready() {
                    None if need == Need::CaughtUp => return deliver(Event::CaughtUp, digest),
                    None if need == Need::Flush => return deliver(Event::Waiting, digest),
                    None if need == Need::All || pipeline.is_full() => {
                        deliver(Event::Waiting, digest).map(|()| pipeline.wait())?
                    }
                    ready => ready,
                };
                let Some((row, made)) = done else { return Ok(()) };
                // A row that the clock or Ctrl-C cut short says nothing of its game, and would leave a gap.
                is_cut_short |= row.diagnostics.iter().any(Diagnostic::is_stop);
                if !is_cut_short {
                    digest.add(&row, self.members);
                    deliver(Event::Row(&row, made), digest)?;
                }
            };
            let mut number = 0;
            let mut delivered = Ok(());
            let walked = self.members.walk(hash, &budget.with_slack(), &mut |visit| {
                number += u64::from(matches!(visit, Visit::Member(_)));
                match (visit, &mut earlier) {
                    (Visit::Waiting, _) => {
                        delivered = drain(pipeline, &mut digest, Need::Flush);
                        budget.check_now().ok();
                    }
                    _ if number % self.shard.step != self.shard.first % self.shard.step => drop(budget.must_stop()),
                    (Visit::Member(member), Some(saved)) => {
                        self.skip(&member, saved, budget);
                        if number == saved.last {
                            has_other_members = hexadecimal(&saved.members.clone().finalize()) != saved.saved_members;
                            digest = earlier.take_if(|_| !has_other_members).unwrap_or_default();
                            delivered =
                                if has_other_members { Ok(()) } else { drain(pipeline, &mut digest, Need::CaughtUp) };
                        }
                    }
                    (Visit::Member(member), None) => {
                        pipeline.put((number, member));
                        delivered =
                            drain(pipeline, &mut digest, if budget.threads() == 1 { Need::All } else { Need::Room });
                    }
                }
                delivered.is_ok() && !budget.has_stopped() && !has_other_members
            });
            delivered.and_then(|()| drain(pipeline, &mut digest, Need::All)).inspect_err(|_| budget.stop())?;
            Ok(walked)
        })?;
        // Ctrl-C also kills the program that feeds a stream, so the end of the stream is then not the end of the
        // family.
        let stop = if budget.has_stopped() {
            budget.check().err()
        } else {
            budget.check_now().err().filter(Diagnostic::is_interrupt)
        };
        Ok((digest, stop.or(walked.err()).or_else(|| earlier.map(|_| other_members()))))
    }

    /// Skips a member that the checkpoint already covers, but adds it to the hash and recovers the first game.
    fn skip(&self, member: &Member, saved: &mut Digest, budget: &Budget) {
        saved.note_member(member);
        if saved.first.is_none() && saved.shared.is_some() {
            saved.first = self.members.bind(self.setup, member, budget, &mut Vec::new());
        }
        budget.must_stop();
    }

    /// Loads and answers one row. Rows share the memory, so a row that runs out of it is tried again while no other
    /// runs.
    fn row_with_retry<T>(
        &self,
        number: u64,
        member: Member,
        answer: &impl Fn(&mut FamilyRow, &Budget) -> T,
        alone: &RwLock<()>,
        budget: &Budget,
    ) -> (FamilyRow, T) {
        let attempt = |member: Member| {
            let mut diagnostics = Vec::from_iter(budget.check().err());
            let loaded =
                diagnostics.is_empty().then(|| self.members.bind(self.setup, &member, budget, &mut diagnostics));
            let mut row = FamilyRow { number, member, loaded: loaded.flatten(), tally: Tally::default(), diagnostics };
            let made = answer(&mut row, budget);
            (row, made)
        };
        let (row, made) = alone.read().map(|_shared| attempt(member)).expect("no thread panics");
        if !row.diagnostics.iter().any(Diagnostic::is_out_of_memory) {
            return (row, made);
        }
        drop(made);
        alone.write().map(|_alone| attempt(row.member)).expect("no thread panics")
    }
}

/// How far the pipeline is to be drained of finished rows.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    /// Until it has room for another row.
    Room,
    /// Until no row is ready. Then [`Event::Waiting`] is delivered.
    Flush,
    /// The pipeline is still empty, and only [`Event::CaughtUp`] is delivered.
    CaughtUp,
    /// Until it is empty.
    All,
}

impl FamilyRow {
    /// The row's errors and limits.
    pub fn failures(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|found| found.is_failure())
    }
}

fn other_members() -> Diagnostic {
    Diagnostic::error(Code::BadCheckpoint, "the checkpoint belongs to other work: the graphs of `--each` differ")
        .help("it is left as it is; give the same graphs in the same order, or name another file to start afresh")
}
