//! The facts that long work has established, so that a later run can go on from them.
//!
//! A fact is a statement about the game, such as the value of a heap, and holds whichever thread or route found it.
//! The types here are the body of a checkpoint, version 1: add fields with defaults, and change none.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic, Result};

/// After a save, work goes on for at least this many times as long as the save took.
const WORK_PER_SAVE: u32 = 40;

/// Everything that a checkpoint knows about a game.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Facts {
    /// For each summand and pile, the Grundy values of the first sizes.
    pub sequences: BTreeMap<String, Vec<u32>>,
    /// For each summand and way of playing, what is known of the positions that took longest.
    pub positions: BTreeMap<String, Vec<PositionFact>>,
    /// The misère quotient of the heaps or classes that have been added so far, if a quotient was being computed.
    pub quotient: Option<QuotientFacts>,
    /// The finished rows of a family.
    pub family: Option<Box<RawValue>>,
}

/// What a search has learnt about one position. The fields are the position as JSON; the least value that it may have;
/// a mask whose bit k says that the value is not that least value plus k, or all ones if the least value is exact; and
/// how many moves it took to learn this.
#[derive(Deserialize, Serialize)]
pub struct PositionFact(pub Box<RawValue>, pub u32, pub u32, pub u64);

/// The misère quotient of the first heaps or classes. Element 0 is the identity.
#[derive(Clone, Deserialize, Serialize)]
pub struct QuotientFacts {
    /// For each element, its products with the generators.
    pub products: Vec<Vec<u16>>,
    /// For each element, whether it is in the P-portion.
    pub lost: Vec<bool>,
    /// For each heap or class, its element.
    pub elements: Vec<u16>,
}

/// One game's access to the facts. Clones share them.
#[derive(Clone)]
pub struct Ledger {
    shared: Arc<Shared>,
    /// The name of the game that these facts are about, such as `game` or `game, summand 2`.
    pub(super) subject: String,
}

type Save = Box<dyn Fn(&Facts) -> Result<()> + Send + Sync>;

struct Shared {
    facts: Mutex<Facts>,
    save: Save,
    interval: Duration,
    /// When the next save is due, by the host's clock.
    due: Mutex<Duration>,
}

impl Facts {
    pub fn is_empty(&self) -> bool {
        self.sequences.is_empty() && self.positions.is_empty() && self.quotient.is_none() && self.family.is_none()
    }
}

impl Ledger {
    pub fn new(facts: Facts, interval: Duration, save: Save, budget: &Budget) -> Ledger {
        let due = budget.host().now().saturating_add(interval).into();
        Ledger { shared: Shared { facts: facts.into(), save, interval, due }.into(), subject: "game".to_owned() }
    }

    pub(super) fn of_summand(&self, index: usize) -> Ledger {
        Ledger { subject: format!("{}, summand {}", self.subject, index + 1), ..self.clone() }
    }

    pub fn facts(&self) -> MutexGuard<'_, Facts> {
        self.shared.facts.lock().expect("no thread panics")
    }

    /// If a save is due, lets `update` add to the facts, and saves them. A save that fails is tried again later.
    pub fn save_if_due(&self, budget: &Budget, update: impl FnOnce(&mut Facts)) {
        let began = budget.host().now();
        let Some(mut due) = self.shared.due.try_lock().ok().filter(|due| began >= **due) else { return };
        update(&mut self.facts());
        self.save().ok();
        let ended = budget.host().now();
        *due = ended.saturating_add(self.shared.interval.max(WORK_PER_SAVE * ended.saturating_sub(began)));
    }

    pub fn save(&self) -> Result<()> {
        (self.shared.save)(&self.facts())
    }
}

/// The error for saved values that contradict the rule. The checksum passed, so somebody has edited the file.
pub fn false_facts() -> Diagnostic {
    Diagnostic::error(Code::BadCheckpoint, "the checkpoint has values that are not those of this game")
        .help("it is left as it is; to start afresh, name another file")
}
