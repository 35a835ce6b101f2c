//! Runs the strips of a table on several threads, each strip a little behind the strip before it.
//!
//! A thread takes the first strip that is free, so it only ever waits for a strip that another thread is working on.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::gather::Gather;
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;

const FINISHED: usize = usize::MAX;

/// One strip's place in the wavefront.
pub struct Strip<'a> {
    pub index: usize,
    /// For each strip, the offset that it and all the earlier strips have reached.
    progress: &'a [AtomicUsize],
    is_abandoned: &'a AtomicBool,
}

impl Strip<'_> {
    /// Runs `tile` once every earlier strip has come as far as `end`, and then lets the next strip follow.
    /// Returns whether the pass goes on.
    pub fn advance<G: Gather>(
        &self,
        end: usize,
        gather: &mut G,
        tile: impl FnOnce(&mut G) -> Result<()>,
    ) -> Result<bool> {
        let is_behind = |earlier: usize| self.progress[earlier].load(Acquire) < end;
        while !self.is_abandoned.load(Relaxed) {
            if self.index.checked_sub(1).is_some_and(is_behind) {
                std::thread::yield_now();
                continue;
            }
            gather.catch_up();
            tile(gather)?;
            self.progress[self.index].store(end, Release);
            return Ok(!gather.has_stopped());
        }
        Ok(false)
    }
}

/// Keeps the other threads from waiting for ever behind a thread that has panicked.
struct AbandonOnPanic<'a>(&'a AtomicBool);

impl Drop for AbandonOnPanic<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(std::thread::panicking(), Relaxed);
    }
}

/// Runs `work` on each of the `strips`, and gives each thread's gatherer. `work` returns whether the pass goes on. At
/// most `threads` strips are under way at once, and they are consecutive.
pub fn wavefront<G: Gather>(
    strips: usize,
    threads: usize,
    gatherer: &(impl Fn() -> G + Sync),
    budget: &Budget,
    work: impl Fn(&Strip, &mut G) -> Result<bool> + Sync,
) -> Result<Vec<G>> {
    let progress: Vec<AtomicUsize> = budget.zeroed(strips)?;
    let next = AtomicUsize::new(0);
    let is_abandoned = AtomicBool::new(false);
    let each = budget.team().on_each(0..threads.min(strips), |_| {
        let _guard = AbandonOnPanic(&is_abandoned);
        let mut gather = gatherer();
        loop {
            let strip = Strip { index: next.fetch_add(1, Relaxed), progress: &progress, is_abandoned: &is_abandoned };
            if strip.index >= strips {
                return Ok(gather);
            }
            let goes_on = work(&strip, &mut gather)
                .and_then(|goes_on| Ok(goes_on && strip.advance(FINISHED, &mut gather, |_| Ok(()))?));
            if goes_on != Ok(true) {
                is_abandoned.store(true, Relaxed);
                return goes_on.map(|_| gather);
            }
        }
    });
    each.into_iter().collect()
}
