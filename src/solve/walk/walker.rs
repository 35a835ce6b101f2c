//! One thread's part of a walk. It can be paused between any two steps, while the table grows.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use super::store::{Record, Store};
use super::{Valuation, Verdict};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::solve::Census;
use crate::solve::cycle::cycle_error;
use crate::solve::keys::{hash, width};
use crate::solve::search::{Automorphisms, Images};

/// How many moves are made between two checks of the budget and of the other threads. In tests they are few, so that
/// small games pause.
const POLL: u64 = if cfg!(test) { 1 << 5 } else { 1 << 12 };
/// A position counts as this many moves of work, in addition to its own moves.
const WORK_PER_POSITION: u64 = 4;
/// A helper, which is any thread but the first, stops if its line of play grows longer than this. Such a game is too
/// narrow to share.
const LONGEST_SHARED_LINE: usize = 1 << 14;

/// What the threads share until the next pause.
pub struct Round<'a> {
    pub store: &'a Store,
    pub automorphisms: &'a Automorphisms,
    pub may_cycle: bool,
    pub roots: &'a [u64],
    /// The index of the first root that no thread has taken.
    pub next_root: &'a AtomicUsize,
    /// How many slots of the table may still be filled.
    pub room: AtomicUsize,
    /// How many of those slots a thread reserves at a time.
    pub share: usize,
    /// The work of all the positions that have been solved. The round ends once it passes `allowed`.
    pub spent: AtomicU64,
    pub allowed: u64,
    pub is_over: AtomicBool,
    pub budget: &'a Budget,
}

/// Why a thread stopped working in a round.
#[derive(Clone, Copy, PartialEq)]
pub enum Pause {
    /// Nothing is left for it to do.
    Finished,
    NeedsRoom,
    OutOfFuel,
    /// Another thread has ended the round.
    Asked,
}

/// One thread's line of play. It lives on the heap, because it can be 10⁷ moves long.
#[derive(Default)]
#[repr(align(128))]
pub struct Walker {
    /// 0 for the first thread, which takes the options in their own order. A helper takes them at random.
    seed: u64,
    /// The first position's key, then the keys of the options of each position on the line.
    keys: Vec<u64>,
    /// One for each key: its values, once they are known.
    records: Vec<Record>,
    frames: Vec<Frame>,
    homes: Vec<usize>,
    images: Images,
    /// The census of the positions that this thread was the first to solve.
    pub census: Census<u128>,
    /// How many slots this thread has filled in this round.
    pub added: usize,
    /// How many slots this thread has reserved and not yet filled.
    room: usize,
    /// The positions entered since the last check of the budget.
    positions: u64,
    /// The work done since the last check of the budget.
    work: u64,
    /// The work, since the last check of the budget, on positions that were new to the table.
    new_work: u64,
    /// In this round: the positions that this thread solved after another thread had, less those that it solved first.
    repeats: i64,
}

/// A position on the line. The first three fields are indices of keys.
struct Frame {
    own: usize,
    first_option: usize,
    /// Every option before this is known.
    next_option: usize,
    /// By how many places a helper has rotated the options.
    rotation: usize,
}

impl Walker {
    pub fn new(seed: u64) -> Walker {
        Walker { seed, ..Walker::default() }
    }

    /// Goes on from where it paused.
    pub fn run<const WORDS: usize>(&mut self, game: &mut impl Valuation, round: &Round) -> Result<Pause> {
        self.added = 0;
        self.room = 0;
        self.repeats = 0;
        let pause = self.walk::<WORDS>(game, round);
        round.spent.fetch_add(std::mem::take(&mut self.new_work), Relaxed);
        // With one root, the first thread finishes only once the root is solved, and then nothing is left for the
        // others.
        if pause != Ok(Pause::Finished) || round.roots.len() == game.space().words() && self.seed == 0 {
            round.is_over.store(true, Relaxed);
        }
        pause
    }

    fn walk<const WORDS: usize>(&mut self, game: &mut impl Valuation, round: &Round) -> Result<Pause> {
        let words = width::<WORDS>(game.space().words());
        let is_one_root = round.roots.len() == words;
        let mut key = vec![0; words];
        loop {
            if self.work > POLL
                && let Some(pause) = self.poll(round, is_one_root)?
            {
                return Ok(pause);
            }
            let Some(frame) = self.frames.last_mut() else {
                let index = if is_one_root { 0 } else { round.next_root.fetch_add(1, Relaxed) };
                let Some(root) = round.roots.chunks(words).nth(index) else { return Ok(Pause::Finished) };
                if round.store.get::<WORDS>(root) == Record::NONE {
                    root.clone_into(&mut self.keys);
                    self.records.clear();
                    self.records.push(Record::NONE);
                    game.begin_line();
                    self.enter::<WORDS, _>(0, root, game, round)?;
                } else if is_one_root {
                    return Ok(Pause::Finished);
                }
                continue;
            };
            if let Some(skipped) = self.records[frame.next_option..].iter().position(|&record| record == Record::NONE) {
                let option = frame.next_option + skipped;
                frame.next_option = option + 1;
                key[..words].copy_from_slice(&self.keys[option * words..][..words]);
                // The option may have been solved meanwhile, below an earlier option or by another thread.
                self.records[option] = round.store.get::<WORDS>(&key);
                if self.records[option] == Record::NONE {
                    self.enter::<WORDS, _>(option, &key, game, round)?;
                }
                continue;
            }
            if self.room < round.automorphisms.order() {
                if round.room.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(round.share)).is_err() {
                    return Ok(Pause::NeedsRoom);
                }
                self.room += round.share;
            }
            self.leave::<WORDS, _>(words, game, round)?;
        }
    }

    /// Reports progress, and gives the reason to pause, or `None` if this thread should go on.
    fn poll(&mut self, round: &Round, is_one_root: bool) -> Result<Option<Pause>> {
        round.budget.advance(std::mem::take(&mut self.positions))?;
        let new_work = std::mem::take(&mut self.new_work);
        let spent = round.spent.fetch_add(new_work, Relaxed) + new_work;
        // The positions on the line will all have to be solved too.
        let on_line = self.records.len() as u64 + (WORK_PER_POSITION - 1) * self.frames.len() as u64;
        self.work = 0;
        if self.seed != 0 && is_one_root && (self.frames.len() > LONGEST_SHARED_LINE || self.repeats > 1000) {
            self.frames.clear();
            return Ok(Some(Pause::Finished));
        }
        Ok(if spent.max(on_line) > round.allowed {
            Some(Pause::OutOfFuel)
        } else {
            round.is_over.load(Relaxed).then_some(Pause::Asked)
        })
    }

    /// Puts the position `key`, whose index is `own`, on the line.
    #[inline]
    fn enter<const WORDS: usize, V: Valuation>(
        &mut self,
        own: usize,
        key: &[u64],
        game: &mut V,
        round: &Round,
    ) -> Result<()> {
        let Round { store, budget, .. } = round;
        let words = width::<WORDS>(key.len());
        let first_option = self.records.len();
        // A walk that has entered a cycle follows it for ever, so one comparison for each position finds the cycle
        // (Brent's method).
        if let Some(halvings) = self.frames.len().checked_ilog2().filter(|_| round.may_cycle) {
            let cycle = self.frames[(1 << halvings) - 1..].iter().map(|frame| &self.keys[frame.own * words..][..words]);
            if cycle.clone().next().is_some_and(|first| first.iter().eq(key)) {
                return Err(cycle_error(game.space(), cycle, budget));
            }
        }
        budget.grow(&mut self.keys, 4096)?;
        game.expand(key, &mut self.keys, budget)?;
        let options = &mut self.keys[first_option * words..];
        let count = options.len() / words;
        let mut rotation = 0;
        if self.seed != 0 {
            self.seed = hash(&[self.seed]) | 1;
            rotation = (((self.seed >> 32) * count as u64) >> 32).to_usize().min(count);
            options.rotate_left(words * rotation);
        }
        self.homes.clear();
        budget.grow(&mut self.homes, count)?;
        self.homes.extend(options.chunks_exact(words).map(|option| store.prefetch::<WORDS>(option)));
        budget.grow(&mut self.records, count)?;
        let options = options.chunks_exact(words).zip(&self.homes);
        self.records.extend(options.map(|(option, &home)| store.get_from::<WORDS>(home, option)));
        budget.grow(&mut self.frames, 1)?;
        self.frames.push(Frame { own, first_option, next_option: first_option, rotation });
        self.positions += 1;
        self.work += 4 * WORK_PER_POSITION + count as u64;
        Ok(())
    }

    /// Solves the last position on the line, whose options are all known, and its images.
    #[inline]
    fn leave<const WORDS: usize, V: Valuation>(&mut self, words: usize, game: &mut V, round: &Round) -> Result<()> {
        let Frame { own, first_option, rotation, .. } = self.frames.pop().expect("a frame is open");
        let words = width::<WORDS>(words);
        let key = &self.keys[own * words..][..words];
        let images = round.automorphisms.images(key, &mut self.images).chunks_exact(words);
        for image in images.clone() {
            round.store.prefetch::<WORDS>(image);
        }
        let options = &mut self.records[first_option..];
        if V::NEEDS_ORDER {
            options.rotate_right(rotation);
        }
        let Verdict { record, moves, work } = game.judge(options, round.budget)?;
        let mut added = 0;
        for key in [key].into_iter().chain(images) {
            if round.store.add::<WORDS>(key, record) {
                added += 1;
                game.consider(&mut self.census, key, record);
            }
        }
        V::count(&mut self.census, record, moves, added as u128);
        self.new_work += added as u64 * (WORK_PER_POSITION + options.len() as u64) + work;
        self.repeats += if added == 0 { 1 } else { -1 };
        self.added += added;
        self.room -= added;
        self.work += 1 + work;
        self.records[own] = record;
        self.records.truncate(first_option);
        self.keys.truncate(first_option * words);
        Ok(())
    }
}
