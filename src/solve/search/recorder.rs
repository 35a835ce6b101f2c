//! Saves in a ledger what a search has learnt of the positions that took longest, and gives those facts to a later
//! search.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde_json::Value as Json;

use super::entry::TableEntry;
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::eval::{Position, Scheme, Value};
use crate::solve::ledger::{Ledger, PositionFact};

/// A position that took fewer moves is quicker to solve again than to keep.
const LEAST_WORK: u64 = 1 << 12;
/// When there are more facts than this, the half that took less work is dropped.
const MAX_FACTS: usize = 1 << 18;

#[derive(Clone)]
pub struct Recorder {
    ledger: Ledger,
    scheme: Arc<Scheme>,
    section: Arc<str>,
    least_work: Arc<AtomicU64>,
}

impl Recorder {
    /// A recorder for the ledger's section named by `kind`, which says what the positions and their values mean.
    pub fn new(ledger: &Ledger, scheme: &Arc<Scheme>, kind: &str, is_eager: bool) -> Recorder {
        Recorder {
            ledger: ledger.clone(),
            scheme: scheme.clone(),
            section: format!("{}, {kind}", ledger.subject).into(),
            least_work: Arc::new(if is_eager { 0 } else { LEAST_WORK }.into()),
        }
    }

    /// Whether a fact that took this many moves is worth saving.
    #[inline]
    pub(super) fn wants(&self, work: u64) -> bool {
        work >= self.least_work.load(Relaxed)
    }

    pub(super) fn record(&self, position: &Position, known: TableEntry, work: u64, budget: &Budget) {
        let position =
            serde_json::value::to_raw_value(&Plain(&self.scheme.spell(position))).expect("a position has JSON");
        let (floor, above) = known.fields();
        let mut facts = self.ledger.facts();
        let own = facts.positions.entry(self.section.to_string()).or_default();
        own.push(PositionFact(position, floor, above, work));
        if own.len() > MAX_FACTS {
            own.sort_by_key(|fact| std::cmp::Reverse(fact.3));
            own.truncate(MAX_FACTS / 2);
            self.least_work.store(own[own.len() - 1].3.saturating_add(1), Relaxed);
        }
        drop(facts);
        self.ledger.save_if_due(budget, |_| ());
    }

    /// Visits each fact that the ledger has.
    pub(super) fn recall(&self, budget: &Budget, mut visit: impl FnMut(Position, TableEntry)) -> Result<()> {
        let facts = self.ledger.facts();
        for PositionFact(position, floor, above, _) in facts.positions.get(&*self.section).into_iter().flatten() {
            let value = serde_json::from_str(position.get()).ok().and_then(|json| value_of(&json));
            if let Some(position) = value.and_then(|value| self.scheme.read_position(&value).ok()) {
                visit(position, TableEntry::from_fields(*floor, *above));
            }
            budget.check()?;
        }
        Ok(())
    }
}

/// Serialises a position as plain JSON: numbers, texts, lists and objects.
struct Plain<'a>(&'a Value);

impl serde::Serialize for Plain<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Int(number) => serializer.serialize_i64(*number),
            Value::Bool(truth) => serializer.serialize_bool(*truth),
            Value::Text(text) => serializer.serialize_str(text),
            Value::Record(record) => serializer.collect_map(record.fields().map(|(name, part)| (name, Plain(part)))),
            collection => serializer.collect_seq(Vec::from_iter(collection.elements()).iter().map(Plain)),
        }
    }
}

/// The value that [`Plain`] wrote as this JSON, or `None` if the JSON has a null or a number that is no `i64`.
fn value_of(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => return None,
        Json::Number(number) => Value::Int(number.as_i64()?),
        Json::Bool(truth) => Value::Bool(*truth),
        Json::String(text) => Value::Text(text.as_str().into()),
        Json::Array(items) => Value::List(items.iter().map(value_of).collect::<Option<_>>()?),
        Json::Object(parts) => {
            Value::record(&parts.keys().cloned().collect(), parts.values().map(value_of).collect::<Option<_>>()?)
        }
    })
}
