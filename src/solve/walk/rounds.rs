//! Runs the threads of a walk in rounds, between which its table grows.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use smallvec::SmallVec;

use super::Valuation;
use super::store::{Record, Store};
use super::walker::{Pause, Round, Walker};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::solve::Census;
use crate::solve::search::Automorphisms;

/// The work that one thread does before the others join it. In tests it is little, so that small games are shared.
const WORK_BEFORE_THREADS: u64 = if cfg!(test) { 1 << 6 } else { 1 << 17 };

/// A walk over one game, with the table of all that it has solved.
pub struct Walk<V> {
    pub game: V,
    pub(super) store: Store,
    may_cycle: bool,
    /// Each solved position gives its record to its images under these symmetries. A census counts the images too, so
    /// for a census the symmetries must fix the start.
    pub automorphisms: Arc<Automorphisms>,
    /// The moves of all the positions that it has solved, and a few more for each position.
    pub spent: u64,
}

impl<V: Valuation> Walk<V> {
    pub fn new(mut game: V) -> Walk<V> {
        let store = Store::new(game.space().words());
        Walk { store, may_cycle: game.space().may_cycle(), game, automorphisms: Arc::default(), spent: 0 }
    }

    /// The record of a key, or `None` if the key has not been solved.
    #[inline]
    pub fn get(&self, key: &[u64]) -> Option<Record> {
        Some(self.store.get::<0>(key)).filter(|&record| record != Record::NONE)
    }

    /// How many slots its table has.
    pub fn slots(&self) -> u64 {
        self.store.capacity() as u64
    }

    /// The keys in some slots of the table, with their records.
    pub fn entries(&self, slots: Range<u64>) -> impl Iterator<Item = (SmallVec<[u64; 2]>, Record)> {
        slots.filter_map(|index| self.store.slot::<0>(index.to_usize()))
    }

    /// Solves `roots`, unless `spent` passes `allowed` first. Gives the census of the newly solved positions, and
    /// whether the walk finished.
    pub fn solve(&mut self, roots: &[u64], allowed: u64, budget: &Budget) -> Result<(Census<u128>, bool)> {
        let threads = if self.game.space().may_be_shared() { budget.threads() } else { 1 };
        match self.in_rounds(roots, allowed, threads, budget) {
            // Which of a rule's errors is met first must not depend on the threads.
            Err(error) if error.is_error() && threads > 1 => {
                Err(Walk::new(self.game.clone()).in_rounds(roots, u64::MAX, 1, budget).err().unwrap_or(error))
            }
            result => result,
        }
    }

    /// Does the work of [`Walk::solve`]. A round ends when the table must grow, or when it is time for the other
    /// threads to join.
    fn in_rounds(
        &mut self,
        roots: &[u64],
        allowed: u64,
        threads: usize,
        budget: &Budget,
    ) -> Result<(Census<u128>, bool)> {
        let mut walkers = vec![Walker::new(0)];
        let mut copies = Vec::new();
        let next_root = AtomicUsize::new(0);
        let parallel_from = if threads > 1 { self.spent.saturating_add(WORK_BEFORE_THREADS) } else { u64::MAX };
        let words = self.game.space().words();
        let is_finished = loop {
            let limit = if walkers.len() == 1 { allowed.min(parallel_from) } else { allowed };
            let round = Round {
                store: &self.store,
                automorphisms: &self.automorphisms,
                may_cycle: self.may_cycle,
                roots,
                next_root: &next_root,
                room: self.store.room().into(),
                share: (self.store.room() / (16 * walkers.len())).clamp(self.automorphisms.order(), 1024),
                spent: self.spent.into(),
                allowed: limit,
                is_over: false.into(),
                budget,
            };
            let each = walkers.iter_mut().zip([&mut self.game].into_iter().chain(&mut copies));
            let pauses = budget.team().on_each(each, |(walker, game)| match words {
                1 => walker.run::<1>(game, &round),
                2 => walker.run::<2>(game, &round),
                _ => walker.run::<0>(game, &round),
            });
            self.spent = round.spent.into_inner();
            self.store.len += walkers.iter().map(|walker| walker.added).sum::<usize>();
            let pauses: Vec<Pause> = pauses.into_iter().collect::<Result<_>>()?;
            let is_root_solved = roots.len() == words && self.get(roots).is_some();
            if is_root_solved || pauses.iter().all(|&pause| pause == Pause::Finished) {
                break true;
            } else if pauses.contains(&Pause::NeedsRoom) {
                match words {
                    1 => self.store.grow::<1>(budget)?,
                    2 => self.store.grow::<2>(budget)?,
                    _ => self.store.grow::<0>(budget)?,
                }
            } else if limit == allowed {
                break false;
            } else {
                walkers.extend((1..threads as u64).map(Walker::new));
                copies = vec![self.game.clone(); threads - 1];
            }
        };
        Ok((Census::merged(walkers.into_iter().map(|walker| walker.census)), is_finished))
    }
}
