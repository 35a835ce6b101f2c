//! A walk for rules whose options come in long runs of evenly spaced keys, as when any number of stones may be taken.
//!
//! The runs of different positions overlap. So each run is cut into aligned blocks of 16, 32, 64, … keys, and the
//! values in a block are summarised once, as in a segment tree. A position then costs about the logarithm of its number
//! of moves. Values that are too large for a summary come from a sliding window.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::store::{Record, Store};
use super::window::Window;
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::base::tuning::Method;
use crate::plan::{KeyRun, Mover};
use crate::solve::values::{Judge, Kinds};
use crate::solve::{Census, Values};

/// The fewest keys in a block. In tests it is small, so that small games have blocks.
const LEAST_BLOCK: u64 = if cfg!(test) { 2 } else { 16 };

/// The normal and the misère values below 128 that some positions have, as bit sets, and the positions' kinds.
#[derive(Clone, Copy, Default)]
struct Summary {
    normal: u128,
    misere: u128,
    kinds: Kinds,
}

/// A summary gives a mex only if the mex is below this. In tests it is small, so that small games have larger values.
const SUMMARISED: u32 = if cfg!(test) { 4 } else { 128 };

/// What is kept from one walk to the next.
#[derive(Default)]
pub struct Blocks {
    /// The summary of each block. Summaries can be made again, so all are dropped when they far outnumber half the
    /// positions.
    summaries: HashMap<KeyRun, Summary, FixedState>,
    window: Window,
}

/// A position or a block on the line that is being walked.
struct Frame {
    /// The keys of the block. A position is a run of one key.
    own: KeyRun,
    /// The key of the position; for a block, the key of the position among whose options the block was met.
    origin: u64,
    options: u64,
    /// Its options or blocks that are not yet in the summary are those in `waiting` from this index on.
    first_waiting: usize,
    summary: Summary,
}

pub struct BlockWalk<'a> {
    mover: &'a mut Mover,
    store: &'a mut Store,
    blocks: &'a mut Blocks,
    budget: &'a Budget,
    frames: Vec<Frame>,
    waiting: Vec<KeyRun>,
    keys: Vec<u64>,
    runs: Vec<KeyRun>,
    judge: Judge,
    /// The walk is abandoned after about this many more look-ups.
    pub fuel: u64,
}

impl Summary {
    #[inline]
    fn add(&mut self, values: Values) {
        self.normal |= 1u128.unbounded_shl(values.grundy);
        self.misere |= 1u128.unbounded_shl(values.misere_grundy);
        self.kinds |= values.kinds();
    }

    #[inline]
    fn join(&mut self, other: &Summary) {
        self.normal |= other.normal;
        self.misere |= other.misere;
        self.kinds |= other.kinds;
    }
}

impl<'a> BlockWalk<'a> {
    /// A walk that adds to `store`. Play must be known to end.
    pub fn new(
        mover: &'a mut Mover,
        store: &'a mut Store,
        blocks: &'a mut Blocks,
        fuel: u64,
        budget: &'a Budget,
    ) -> Self {
        BlockWalk {
            mover,
            store,
            blocks,
            budget,
            frames: Vec::new(),
            waiting: Vec::new(),
            keys: Vec::new(),
            runs: Vec::new(),
            judge: Judge::default(),
            fuel,
        }
    }

    /// Solves `root` and all below it, unless the fuel runs out, and counts the new positions in `census`.
    pub fn solve(&mut self, root: u64, census: &mut Census<u128>) -> Result<()> {
        if self.fuel == 0 || self.store.get::<1>(&[root]) != Record::NONE {
            return Ok(());
        }
        self.enter(KeyRun { first: root, stride: 1, count: 1 }, root, census)?;
        while let Some(frame) = self.frames.last_mut().filter(|_| self.fuel > 0) {
            let Some(&next) = self.waiting[frame.first_waiting..].last() else {
                self.leave(census)?;
                continue;
            };
            // The position or block may have been solved meanwhile, below an earlier option.
            let is_known = match next.count {
                1 => Some(self.store.get::<1>(&[next.first]))
                    .filter(|&record| record != Record::NONE)
                    .map(|record| frame.summary.add(record.values())),
                _ => self.blocks.summaries.get(&next).map(|summary| frame.summary.join(summary)),
            };
            let origin = if next.count == 1 { next.first } else { frame.origin };
            self.waiting.pop();
            if is_known.is_none() {
                self.enter(next, origin, census)?;
            }
        }
        Ok(())
    }

    fn enter(&mut self, own: KeyRun, origin: u64, census: &mut Census<u128>) -> Result<()> {
        let mut frame =
            Frame { own, origin, options: 0, first_waiting: self.waiting.len(), summary: Summary::default() };
        self.keys.clear();
        self.runs.clear();
        match own.count {
            1 => self.mover.options_and_runs(&[own.first], &mut self.keys, Some(&mut self.runs), self.budget)?,
            LEAST_BLOCK => self.keys.extend(own.keys()),
            _ => self.runs.extend(own.split(own.count / 2)),
        }
        frame.options = self.keys.len() as u64 + self.runs.iter().map(|run| run.count).sum::<u64>();
        if own.count == 1
            && self.blocks.window.is_sliding()
            && let Some(values) = self.blocks.window.slide(&self.keys, &self.runs, self.store)
        {
            self.fuel = self.fuel.saturating_sub(4 + self.keys.len() as u64);
            self.budget.advance(1)?;
            return self.record(own.first, values, frame.options, census);
        }
        for &run in &self.runs {
            self.budget.grow(&mut self.waiting, 128)?;
            cut(run, &mut self.keys, &mut self.waiting);
        }
        for &key in &self.keys {
            self.store.prefetch::<1>(&[key]);
        }
        self.budget.grow(&mut self.waiting, self.keys.len())?;
        let first_single = self.waiting.len();
        for &key in &self.keys {
            match self.store.get::<1>(&[key]) {
                Record::NONE => self.waiting.push(KeyRun { first: key, stride: 1, count: 1 }),
                record => frame.summary.add(record.values()),
            }
        }
        // The farthest goes first, so that the line stays short and neighbours are solved one after another.
        if own.count > 1 || self.waiting.len() > first_single {
            self.waiting[frame.first_waiting..].sort_unstable_by_key(|run| run.first.abs_diff(origin));
        }
        self.fuel = self.fuel.saturating_sub(4 + self.keys.len() as u64);
        self.budget.grow(&mut self.frames, 1)?;
        self.frames.push(frame);
        self.budget.advance((own.count == 1).into())
    }

    fn leave(&mut self, census: &mut Census<u128>) -> Result<()> {
        let Frame { own, options, summary, .. } = self.frames.pop().expect("a frame is open");
        if own.count > 1 {
            Method::Blocks.note();
            let blocks = &mut self.blocks.summaries;
            if blocks.len() > 4096 + self.store.len / 2 {
                blocks.clear();
            }
            self.budget.reserve_entry(blocks.len(), blocks.capacity(), 96)?;
            blocks.insert(own, summary);
            self.frames.last_mut().expect("a block has a position above it").summary.join(&summary);
            return Ok(());
        }
        let values = match [summary.normal, summary.misere].map(u128::trailing_ones) {
            [mex, misere_mex] if mex.max(misere_mex) >= SUMMARISED => self.large_values(own.first)?,
            [mex, misere_mex] => Values::judge(mex, misere_mex, summary.kinds),
        };
        self.record(own.first, values, options, census)
    }

    fn record(&mut self, key: u64, values: Values, options: u64, census: &mut Census<u128>) -> Result<()> {
        let key = [key];
        census.count(values, options, 1);
        census.consider(values, || self.mover.before.stone_count(&key), || self.mover.before.position(&key));
        self.frames.last_mut().into_iter().for_each(|frame| frame.summary.add(values));
        self.store.insert::<1>(&key, Record::new(values)?, self.budget)
    }

    /// The values of a position whose options are all solved, and whose mex is too large for a summary.
    fn large_values(&mut self, key: u64) -> Result<Values> {
        self.keys.clear();
        self.runs.clear();
        self.mover.options_and_runs(&[key], &mut self.keys, Some(&mut self.runs), self.budget)?;
        if self.mover.allows(Method::Windows) {
            if let Some(values) = self.blocks.window.slide(&self.keys, &self.runs, self.store) {
                return Ok(values);
            }
            self.blocks.window.jump(&self.runs, self.store);
        }
        for run in &self.runs {
            self.budget.grow(&mut self.keys, run.count.to_usize())?;
            self.keys.extend(run.keys());
        }
        self.fuel = self.fuel.saturating_sub(self.keys.len() as u64);
        for &key in &self.keys {
            self.store.prefetch::<1>(&[key]);
        }
        Ok(self.judge.values(self.keys.iter().map(|&key| self.store.get::<1>(&[key]).values())))
    }
}

/// Cuts a run into blocks, and single keys at its ends. A block of n keys starts at a multiple of n strides.
#[inline]
fn cut(mut run: KeyRun, singles: &mut Vec<u64>, blocks: &mut Vec<KeyRun>) {
    let mut place = run.first / run.stride;
    while run.count > 0 {
        let largest = 1 << place.trailing_zeros().min(run.count.ilog2());
        let count = if largest >= LEAST_BLOCK { largest } else { run.count.min(LEAST_BLOCK - place % LEAST_BLOCK) };
        let [piece, rest] = run.split(count);
        if largest >= LEAST_BLOCK {
            blocks.push(piece)
        } else {
            singles.extend(piece.keys())
        }
        run = rest;
        place = place.wrapping_add(count);
    }
}
