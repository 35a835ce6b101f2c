//! A hash table from keys to values, with both in one slot so that a look-up is one cache miss.
//!
//! Threads may read and add at once. A slot is written only once, and exactly one thread learns that it added a key.

#![expect(clippy::cast_possible_truncation, reason = "the casts take fields out of packed words")]

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use smallvec::SmallVec;

use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::solve::Values;
use crate::solve::keys::{hash, prefetch, width};
use crate::solve::values::value_limit;

const VALUE_BITS: u32 = 28;
/// The record of a slot whose key is being written. No position has the highest bit of the marks.
const CLAIMED: u64 = 1 << 7;
/// Slots that a thread moves at a time when the table grows.
const MOVED_TOGETHER: usize = 1 << 15;

/// Open addressing with linear probing. A slot is a record, which is zero when empty, and then a key:
/// 16 bytes for up to 64 stones, so 2·10⁷ positions take about 540 MB.
pub struct Store {
    slots: Vec<AtomicU64>,
    words: usize,
    /// The table has 2 to the power of this many slots.
    bits: u32,
    /// The number of keys. Whoever adds to a shared table must bring this up to date afterwards.
    pub len: usize,
}

/// What is known of a position, in one word, or zero if the position is unsolved. Bit 7 is never set. In an impartial
/// game the word packs a [`Values`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Record(pub u64);

impl Record {
    pub const NONE: Record = Record(0);

    #[inline]
    pub fn new(values: Values) -> Result<Record> {
        if (values.grundy | values.misere_grundy) >> VALUE_BITS != 0 {
            return Err(value_limit(VALUE_BITS));
        }
        Ok(Record(
            u64::from(values.marks)
                | u64::from(values.grundy) << 8
                | u64::from(values.misere_grundy) << (8 + VALUE_BITS),
        ))
    }

    #[inline]
    pub fn values(self) -> Values {
        let grundy = (self.0 >> 8) as u32 & ((1 << VALUE_BITS) - 1);
        Values { grundy, misere_grundy: (self.0 >> (8 + VALUE_BITS)) as u32, marks: self.0 as u8 }
    }
}

impl Store {
    pub fn new(words: usize) -> Store {
        Store { slots: bytemuck::zeroed_vec(2 * (words + 1)), words, bits: 1, len: 0 }
    }

    pub fn capacity(&self) -> usize {
        1 << self.bits
    }

    /// How many more keys it takes before it must grow.
    pub fn room(&self) -> usize {
        // Probes grow long past half full, but a large table is better slow than twice the size.
        let quarters = if self.slots.len() < 1 << 23 { 2 } else { 3 };
        quarters * self.capacity() / 4 - self.len
    }

    /// The key and record in one slot, or `None` if it is empty. No thread may be adding.
    #[inline]
    pub fn slot<const WORDS: usize>(&self, index: usize) -> Option<(SmallVec<[u64; 2]>, Record)> {
        let slot = self.at::<WORDS>(index);
        let record = Some(slot[0].load(Relaxed)).filter(|&record| record != 0)?;
        Some((slot[1..].iter().map(|word| word.load(Relaxed)).collect(), Record(record)))
    }

    #[inline(always)]
    fn at<const WORDS: usize>(&self, index: usize) -> &[AtomicU64] {
        let words = width::<WORDS>(self.words);
        &self.slots[index * (words + 1)..][..=words]
    }

    /// The slot at which the probe for `key` starts.
    #[inline(always)]
    pub fn home<const WORDS: usize>(&self, key: &[u64]) -> usize {
        (hash(&key[..width::<WORDS>(self.words)]) >> (64 - self.bits)) as usize
    }

    /// Starts to fetch the home slot of `key`, so that the cache misses of one position's options overlap. Gives that
    /// slot's index.
    #[inline(always)]
    pub fn prefetch<const WORDS: usize>(&self, key: &[u64]) -> usize {
        let home = self.home::<WORDS>(key);
        let slot = self.slots.as_ptr().wrapping_add(home * (width::<WORDS>(self.words) + 1));
        prefetch(slot);
        // The slot, or the next that is probed, may reach into another cache line.
        prefetch(slot.wrapping_add(width::<WORDS>(self.words) + 2));
        home
    }

    /// The record of `key`, or [`Record::NONE`] if the table does not have the key.
    #[inline(always)]
    pub fn get<const WORDS: usize>(&self, key: &[u64]) -> Record {
        self.get_from::<WORDS>(self.home::<WORDS>(key), key)
    }

    /// Like [`Store::get`], for a key whose home slot `index` is already known.
    #[inline(always)]
    pub fn get_from<const WORDS: usize>(&self, mut index: usize, key: &[u64]) -> Record {
        loop {
            let slot = self.at::<WORDS>(index);
            let record = slot[0].load(Acquire);
            if holds(slot, key) & (record != CLAIMED) || record == 0 {
                return Record(record);
            }
            index = (index + 1) & (self.capacity() - 1);
        }
    }

    /// Adds a key, for which there must be room. Returns whether it was new.
    #[inline(always)]
    pub fn add<const WORDS: usize>(&self, key: &[u64], record: Record) -> bool {
        let mut index = self.home::<WORDS>(key);
        loop {
            let slot = self.at::<WORDS>(index);
            match slot[0].load(Acquire) {
                0 if slot[0].compare_exchange(0, CLAIMED, Relaxed, Relaxed).is_ok() => {
                    slot[1..].iter().zip(key).for_each(|(own, &word)| own.store(word, Relaxed));
                    slot[0].store(record.0, Release);
                    return true;
                }
                // Another thread may be writing this very key.
                0 | CLAIMED => std::hint::spin_loop(),
                _ if holds(slot, key) => return false,
                _ => index = (index + 1) & (self.capacity() - 1),
            }
        }
    }

    /// Adds a key to a table that is not shared.
    #[inline]
    pub fn insert<const WORDS: usize>(&mut self, key: &[u64], record: Record, budget: &Budget) -> Result<()> {
        if self.room() == 0 {
            self.grow::<WORDS>(budget)?;
        }
        self.len += usize::from(self.add::<WORDS>(key, record));
        Ok(())
    }

    /// Doubles the table. A key's home slot is the high bits of its hash, so the threads fill different parts of the
    /// new table.
    #[cold]
    pub fn grow<const WORDS: usize>(&mut self, budget: &Budget) -> Result<()> {
        let larger = Store { slots: budget.zeroed(2 * self.slots.len())?, bits: self.bits + 1, ..*self };
        budget.team().in_chunks(
            self.capacity(),
            MOVED_TOGETHER,
            || (),
            |(), slots| {
                for (key, record) in slots.filter_map(|index| self.slot::<WORDS>(index)) {
                    larger.add::<WORDS>(&key, record);
                }
                budget.check()
            },
        )?;
        *self = larger;
        Ok(())
    }
}

#[inline(always)]
fn holds(slot: &[AtomicU64], key: &[u64]) -> bool {
    slot[1..].iter().zip(key).fold(true, |same, (own, &word)| same & (own.load(Relaxed) == word))
}
