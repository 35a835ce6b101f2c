//! Recognises a set of stones that is isomorphic to a set met before, perhaps shifted, mirrored or bent. The first set
//! with each form becomes the *representative* of all the sets with that form, so that they share one table entry.

#![expect(clippy::cast_possible_truncation, reason = "a hash keeps its low bits")]

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex};

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use smallvec::SmallVec;

use super::form::FormBuilder;
use super::graph_form::GraphFormBuilder;
use super::moves::MoveTable;
use super::table::TranspositionTable;
use crate::base::budget::Budget;
use crate::base::tuning::Method;

const SHARDS: usize = 61;
/// In a partizan game, the bit of an entry that says that the players are exchanged.
const NEGATED: u64 = 1 << 63;
/// After this many forms of one size, forms are given up for that size and all larger sizes if fewer than
/// [`LEAST_SHARE`] of them were already known.
const TRIAL: u32 = 4000;
const LEAST_SHARE: f32 = 0.05;

/// For each form, the first set that had it.
#[derive(Default)]
struct Representatives {
    /// The offset of each record, with half of the hash of its form.
    index: HashTable<(u32, u32)>,
    /// Each record is a set, and then its packed form.
    records: Vec<u64>,
}

#[derive(Clone)]
pub struct CanonicalForms {
    rule: Arc<MoveTable>,
    /// The representative of each form, in shards. No more are added once memory is short.
    by_form: Arc<[Mutex<Representatives>]>,
    /// The representative of each set that has been met. On a small board the representative is stored in the entry
    /// itself, and otherwise in the note.
    by_set: TranspositionTable,
    /// Whether a set of stones, with the [`NEGATED`] bit if that is needed, fits in one entry.
    is_small: bool,
    builder: FormBuilder,
    packed: Vec<u64>,
    graph_builder: Option<GraphFormBuilder>,
    /// Sets with more stones than this are seldom isomorphic, and are left as they are.
    largest: u32,
    /// For each size: how many forms were worked out, and how many of the first [`TRIAL`] were already known.
    record: Vec<(u32, u32)>,
}

impl CanonicalForms {
    pub fn new(rule: Arc<MoveTable>, as_graph: bool) -> CanonicalForms {
        let is_small = rule.stones + usize::from(rule.is_partizan) < 64;
        CanonicalForms {
            is_small,
            by_form: (0..SHARDS).map(|_| Mutex::default()).collect(),
            by_set: TranspositionTable::with_notes(rule.words, if is_small { 0 } else { rule.words }),
            builder: FormBuilder::new(rule.stones),
            packed: Vec::new(),
            graph_builder: rule.graph.as_deref().filter(|_| as_graph).map(GraphFormBuilder::new),
            largest: u32::MAX,
            record: vec![(0, 0); rule.stones + 1],
            rule,
        }
    }

    /// Replaces `part` by its representative. Returns whether the representative is the same game with the players
    /// exchanged, which happens only in a partizan game.
    #[inline]
    pub fn replace(&mut self, part: &mut [u64], budget: &Budget) -> bool {
        let size = part.iter().map(|word| word.count_ones()).sum();
        if size == 0 || size > self.largest {
            return false;
        }
        let entry = if self.is_small { self.by_set.get(part) } else { self.by_set.replace_by_note(part) };
        if entry == 0 {
            return self.replace_new(part, size, budget);
        }
        if self.is_small {
            part[0] = entry & !NEGATED;
        }
        entry & NEGATED != 0
    }

    #[inline]
    pub fn prefetch(&self, set: &[u64]) {
        self.by_set.prefetch(set);
    }

    /// Does the work of [`CanonicalForms::replace`] for a set that has not been met before.
    fn replace_new(&mut self, part: &mut [u64], size: u32, budget: &Budget) -> bool {
        let mut own = SmallVec::<[u64; 4]>::from_slice(part);
        let is_negated = self.rule.is_partizan && self.replace_by_form(part, true, budget);
        let is_known = is_negated || self.replace_by_form(part, false, budget);
        if is_negated {
            Method::Negatives.note();
        }
        let (tried, known) = &mut self.record[size as usize];
        *known += u32::from(is_known && *tried < TRIAL);
        *tried = tried.saturating_add(1);
        if *tried == TRIAL && (*known as f32) < LEAST_SHARE * TRIAL as f32 {
            self.largest = size - 1;
        }
        let entry = if self.is_small { part[0] } else { 1 } | if is_negated { NEGATED } else { 0 };
        own.extend_from_slice(part);
        self.by_set.update(&own, budget, |_| entry);
        is_negated
    }

    /// Replaces `part` by the representative of its form, and returns whether the form had one. If not, `part` becomes
    /// the representative, unless the form was made with the players exchanged.
    fn replace_by_form(&mut self, part: &mut [u64], swaps_players: bool, budget: &Budget) -> bool {
        self.builder.swaps_players = swaps_players;
        let form = match &mut self.graph_builder {
            Some(builder) => {
                Method::GraphForms.note();
                builder.form(part)
            }
            None => self.builder.form(&self.rule, part, None),
        };
        pack(form, &mut self.packed);
        let tag = FixedState::default().hash_one(&self.packed);
        let mut representatives = self.by_form[(tag >> 32) as usize % SHARDS].lock().expect("no thread panics");
        let is_known = representatives.replace(tag as u32, &self.packed, part);
        if !is_known && !swaps_players {
            representatives.add(tag as u32, &self.packed, part, budget);
        }
        is_known
    }
}

impl Representatives {
    /// Replaces `set` by the representative of `form`, and returns whether the form had one. `tag` is half of the
    /// form's hash.
    fn replace(&self, tag: u32, form: &[u64], set: &mut [u64]) -> bool {
        let words = set.len();
        let is_same = |&(at, own): &(u32, u32)| own == tag && self.records[at as usize + words..].starts_with(form);
        let Some(&(at, _)) = self.index.find(spread(tag), is_same) else { return false };
        Method::CanonicalForms.note();
        set.copy_from_slice(&self.records[at as usize..][..words]);
        true
    }

    fn add(&mut self, tag: u32, form: &[u64], set: &[u64], budget: &Budget) {
        // Every shard will soon want as much again, and the larger part of the memory is for the values.
        let has_room = budget.has_room_to_cache(2 * SHARDS * size_of_val(&self.records[..]));
        if let Some(at) = u32::try_from(self.records.len()).ok().filter(|_| has_room) {
            self.records.extend(set.iter().chain(form));
            self.index.insert_unique(spread(tag), (at, tag), |entry| spread(entry.1));
        }
    }
}

/// Makes a full hash from the half that is stored.
fn spread(tag: u32) -> u64 {
    u64::from(tag) << 32 | u64::from(tag)
}

/// Packs a form into words: first its length and the tokens in a word, then its tokens. They go eight to a word if they
/// fit, so that most records fill one cache line.
fn pack(form: &[u16], packed: &mut Vec<u64>) {
    fn each<const TOKENS: usize>(form: &[u16], packed: &mut Vec<u64>) {
        let word =
            |tokens: &[u16]| tokens.iter().rev().fold(0, |word, &token| word << (64 / TOKENS) | u64::from(token));
        let (full, rest) = form.as_chunks::<TOKENS>();
        packed.push((form.len() * 16 + TOKENS) as u64);
        packed.extend(full.iter().map(|tokens| word(tokens)));
        packed.push(word(rest));
    }
    packed.clear();
    if form.iter().fold(0, |bits, token| bits | token) < 256 {
        each::<8>(form, packed)
    } else {
        each::<4>(form, packed)
    }
}
