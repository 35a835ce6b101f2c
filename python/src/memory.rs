//! Counts the memory of each call apart, so that neither earlier results nor other threads use up its limit.
//!
//! A call has an [`PlanDescription`], and each thread that works for the call charges what it allocates to that account. All calls
//! together must also stay below the ceiling of the process.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicIsize, AtomicUsize};

use crate::cli::allocator::{Counting, count_in_process, memory_in_use};

#[global_allocator]
static ALLOCATOR: Counting = Counting(count);

/// The allocator cannot keep a counter alive, so counters are never freed. Those of ended calls wait here for new calls.
static SPARE_COUNTERS: Mutex<Vec<&'static Counter>> = Mutex::new(Vec::new());

thread_local! {
    /// The counter of the call that this thread works for.
    static COUNTER: Cell<Option<&'static Counter>> = const { Cell::new(None) };
    static FLUSH_AT_EXIT: Flush = const { Flush };
}

#[derive(Default)]
struct Counter {
    bytes: AtomicIsize,
    /// How much the rest of the process may use before this call has less than its limit.
    left_for_others: AtomicUsize,
}

/// The memory of one call.
pub struct PlanDescription(&'static Counter);

/// Every call has new threads, so the little that each holds back from the count would add up.
struct Flush;

impl PlanDescription {
    /// `limit` is that of the call, and `ceiling` that of the process.
    pub fn open(limit: usize, ceiling: usize) -> PlanDescription {
        let spare = SPARE_COUNTERS.lock().expect("nothing panics under this lock").pop();
        let counter = spare.unwrap_or_else(|| Box::leak(Box::default()));
        counter.bytes.store(0, Relaxed);
        counter.left_for_others.store(ceiling.saturating_sub(limit), Relaxed);
        PlanDescription(counter)
    }

    /// Charges to this account all that the current thread allocates from now on.
    #[inline]
    pub fn adopt_thread(&self) {
        if COUNTER.replace(Some(self.0)).is_none() {
            FLUSH_AT_EXIT.with(|_| ());
        }
    }
}

impl Drop for PlanDescription {
    fn drop(&mut self) {
        SPARE_COUNTERS.lock().expect("nothing panics under this lock").push(self.0);
    }
}

impl Drop for Flush {
    fn drop(&mut self) {
        // By now the counter may serve another call.
        COUNTER.set(None);
        ALLOCATOR.flush();
    }
}

/// The bytes that count against the limit of the call that this thread works for.
pub fn charged() -> usize {
    COUNTER.get().map_or(0, |counter| {
        let own = usize::try_from(counter.bytes.load(Relaxed)).unwrap_or(0);
        own.max(memory_in_use().saturating_sub(counter.left_for_others.load(Relaxed)))
    })
}

/// The address space that Python and its other modules have taken. Only Linux tells, and elsewhere it is 0.
pub fn taken_by_python() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let size = status.lines().find_map(|line| line.strip_prefix("VmSize:")?.trim().strip_suffix(" kB")?.parse().ok());
    size.map_or(0, |kilobytes: u64| (kilobytes << 10).saturating_sub(memory_in_use() as u64))
}

fn count(bytes: isize) {
    count_in_process(bytes);
    if let Some(counter) = COUNTER.get() {
        counter.bytes.fetch_add(bytes, Relaxed);
    }
}
