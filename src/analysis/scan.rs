//! Tests a condition on every position in scope, in parallel. The result does not depend on the number of threads.

use std::sync::atomic::{AtomicU64, Ordering};

use super::condition::Condition;
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::eval::Position;
use crate::solve::{Survey, Values};

/// Slots that a thread takes at a time.
const CHUNK: usize = 1 << 13;

/// Calls `gather` with each position and whether the condition holds of it, and gives what each thread gathered. If the
/// condition raises errors, gives the error at the smallest position. `tried` counts the positions that were gathered,
/// even if a limit stops the scan.
pub fn try_everywhere<T: Default + Send>(
    survey: &Survey,
    condition: &Condition,
    budget: &Budget,
    tried: &AtomicU64,
    gather: impl Fn(&mut T, &Position, Values, bool) -> Result<()> + Sync,
) -> Result<Vec<T>> {
    let slots = survey.solved.slots(budget)?.to_usize();
    let state = || (condition.fork(), T::default(), None::<(Position, Diagnostic)>);
    let states = budget.team().in_chunks(slots, CHUNK, state, |(condition, gathered, fault), chunk| {
        let mut count = 0;
        let mut visit = |position: &Position, values, holds: Result<bool>| {
            match holds {
                Ok(holds) => gather(gathered, position, values, holds).map(|()| count += 1)?,
                Err(limit) if !limit.is_error() => return Err(limit),
                Err(_) if fault.as_ref().is_some_and(|(smallest, _)| smallest.size_key() < position.size_key()) => {}
                Err(error) => *fault = Some((position.clone(), error)),
            }
            Ok(true)
        };
        let scanned = condition.scan(chunk.start as u64..chunk.end as u64, &mut visit);
        tried.fetch_add(count, Ordering::Relaxed);
        scanned.map(drop)
    })?;
    let (gathered, faults): (Vec<T>, Vec<_>) = states.into_iter().map(|(_, gathered, fault)| (gathered, fault)).unzip();
    let smallest = faults.into_iter().flatten().min_by(|a, b| a.0.size_key().cmp(&b.0.size_key()));
    smallest.map_or(Ok(gathered), |(_, error)| Err(error))
}
