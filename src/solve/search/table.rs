//! A hash table that threads share without locks. It may forget entries, but it holds whole keys, and so is never
//! wrong.
//!
//! A slot's key is written once. When the slots fill up, one thread copies them to a new *generation*. That is twice as
//! large if memory allows; otherwise it keeps only the half of the keys with the most bits set. Whatever other threads
//! add to the old generation meanwhile is lost.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex};

use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::solve::keys::{hash, prefetch, width};

/// The entry of a slot whose key is being written. An empty slot has the entry 0, and a real entry is neither 0 nor
/// this.
const CLAIMED: u64 = u64::MAX;
const FIRST_BITS: u32 = 6;

/// One thread's handle. Clones share their entries.
#[derive(Clone)]
pub struct TranspositionTable {
    newest: Arc<Mutex<Arc<Generation>>>,
    own: Arc<Generation>,
}

/// A table of a fixed size, with open addressing and linear probing. A slot is an entry of one word, then its key, and
/// then its note if the table has notes.
struct Generation {
    slots: Vec<AtomicU64>,
    words: usize,
    /// The words in a slot.
    stride: usize,
    bits: u32,
    is_outdated: AtomicBool,
    used: Padded,
}

/// A counter that is written often has a cache line to itself.
#[repr(align(64))]
struct Padded(AtomicUsize);

impl TranspositionTable {
    pub fn new(words: usize) -> TranspositionTable {
        TranspositionTable::with_notes(words, 0)
    }

    /// A table that keeps a *note* of `notes` more words with each key. A note is written once, together with its key.
    pub fn with_notes(words: usize, notes: usize) -> TranspositionTable {
        let stride = 1 + words + notes;
        let own = Arc::new(Generation::new(words, stride, FIRST_BITS, bytemuck::zeroed_vec(stride << FIRST_BITS)));
        TranspositionTable { newest: Arc::new(Mutex::new(own.clone())), own }
    }

    #[inline]
    pub fn prefetch(&self, key: &[u64]) {
        prefetch(self.own.slots.as_ptr().wrapping_add(self.own.home::<0>(key) * self.own.stride));
    }

    /// The entry of `key`, or 0 if the table does not have the key.
    #[inline]
    pub fn get(&self, key: &[u64]) -> u64 {
        if key.len() == 1 { self.own.find::<1>(key).1 } else { self.own.find::<0>(key).1 }
    }

    /// Replaces a key by its note, which must have the key's length, and gives its entry. If the table does not have
    /// the key, the key is left as it is and the result is 0.
    #[inline]
    pub fn replace_by_note(&self, key: &mut [u64]) -> u64 {
        let (slot, entry) = self.own.find::<0>(key);
        let note = &slot[1 + key.len()..];
        key.iter_mut().zip(note).filter(|_| entry != 0).for_each(|(word, own)| *word = own.load(Relaxed));
        entry
    }

    /// Replaces the entry of `key` by `change` of the old entry, which is 0 for a new key. In a table with notes, `key`
    /// is followed by its note. `change` must give neither 0 nor all ones.
    pub fn update(&mut self, key: &[u64], budget: &Budget, change: impl Fn(u64) -> u64) {
        if self.own.is_outdated.load(Relaxed) || self.own.is_filled(4) {
            self.renew(budget);
        }
        self.own.update(key, change);
    }

    /// Switches to the newest generation, and first makes a new generation if this one is the newest.
    #[cold]
    fn renew(&mut self, budget: &Budget) {
        // While another thread is copying, this thread goes on with the old generation.
        let Ok(mut newest) = self.newest.try_lock() else { return };
        if Arc::ptr_eq(&newest, &self.own)
            && let Some(next) = self.own.successor(budget)
        {
            *newest = Arc::new(next);
            self.own.is_outdated.store(true, Relaxed);
        }
        self.own = newest.clone();
    }
}

impl Generation {
    fn new(words: usize, stride: usize, bits: u32, slots: Vec<AtomicU64>) -> Generation {
        Generation { slots, words, stride, bits, is_outdated: false.into(), used: Padded(0.into()) }
    }

    fn is_filled(&self, eighths: usize) -> bool {
        self.used.0.load(Relaxed) >= eighths << (self.bits - 3)
    }

    #[inline(always)]
    fn home<const WORDS: usize>(&self, key: &[u64]) -> usize {
        (hash(&key[..width::<WORDS>(self.words)]) >> (64 - self.bits)).to_usize()
    }

    /// The slot that holds `key`, with its entry; or else the empty slot where the key belongs, with 0.
    #[inline(always)]
    fn find<const WORDS: usize>(&self, key: &[u64]) -> (&[AtomicU64], u64) {
        let words = width::<WORDS>(self.words);
        let mut index = self.home::<WORDS>(key);
        loop {
            let slot = &self.slots[index * self.stride..][..self.stride];
            let entry = slot[0].load(Acquire);
            if entry == 0
                || entry != CLAIMED && slot[1..=words].iter().zip(key).all(|(own, &word)| own.load(Relaxed) == word)
            {
                return (slot, entry);
            }
            index = (index + 1) & ((1 << self.bits) - 1);
        }
    }

    /// Changes or adds an entry. If two threads race for one slot, one of the changes is dropped.
    fn update(&self, key: &[u64], change: impl Fn(u64) -> u64) {
        let (slot, entry) = self.find::<0>(key);
        if entry != 0 {
            return slot[0].store(change(entry), Release);
        }
        // Some slots stay empty, so that every probe ends.
        let has_room = !self.is_filled(7) && self.used.0.fetch_add(1, Relaxed) < 7 << (self.bits - 3);
        if has_room && slot[0].compare_exchange(0, CLAIMED, Relaxed, Relaxed).is_ok() {
            slot[1..].iter().zip(key).for_each(|(own, &word)| own.store(word, Relaxed));
            slot[0].store(change(0), Release);
        }
    }

    /// The next generation, or `None` if memory is short and this generation still has room, or if allocation fails.
    fn successor(&self, budget: &Budget) -> Option<Generation> {
        // Two generations of the new size must fit, so that the new table can later be thinned out into a copy.
        let grows = budget.has_room_to_cache(3 * size_of_val(&self.slots[..]));
        if !grows && !self.is_filled(6) {
            return None;
        }
        let bits = self.bits + u32::from(grows);
        let next = Generation::new(self.words, self.stride, bits, budget.zeroed(self.stride << bits).ok()?);
        let entries = || {
            let entries = self.slots.chunks(self.stride).map(|slot| (slot[0].load(Acquire), &slot[1..]));
            entries.filter(|&(entry, _)| entry != 0 && entry != CLAIMED)
        };
        // On named stones, a key with few bits is quick to solve again.
        let size = |key: &[AtomicU64]| key.iter().map(|word| word.load(Relaxed).count_ones()).sum::<u32>();
        let mut sample: Vec<u32> = entries().take(1000).map(|(_, key)| size(key)).collect();
        sample.sort_unstable();
        let mut key = Vec::new();
        for (entry, own) in entries().filter(|(_, key)| grows || size(key) > sample[sample.len() / 2]) {
            key.clear();
            key.extend(own.iter().map(|word| word.load(Relaxed)));
            next.update(&key, |_| entry);
        }
        Some(next)
    }
}
