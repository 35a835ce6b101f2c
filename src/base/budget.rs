//! The limits on time, memory and threads under which all evaluation and exploration runs.
//!
//! The library has no clock and no allocator of its own. Each check of the budget may ask the [`Host`] for the time and
//! whether to stop, and reads a gauge of the memory in use.

use std::sync::Arc;
use std::time::Duration;

use super::diagnostic::{Code, Diagnostic, Result, Severity};
use super::host::{Host, NoFiles};
use super::threads::Team;
use super::watch::{Stop, Watch};

/// A memory limit, a team of threads, and the signal to stop. Clones share the threads and the signal.
#[derive(Clone)]
pub struct Budget {
    memory: usize,
    in_use: fn() -> usize,
    team: Arc<Team>,
    watch: Arc<Watch>,
}

impl Budget {
    /// Allows `memory` bytes, as `in_use` measures them.
    pub fn new(memory: usize, in_use: fn() -> usize, threads: usize) -> Self {
        Self { memory, in_use, team: Team::new(threads).into(), watch: Watch::new(Arc::new(NoFiles)).into() }
    }

    /// A budget with the same memory and threads, but another host. It has no timeout, and has not been stopped.
    pub fn with_host(&self, host: Arc<dyn Host>) -> Self {
        Self { watch: Watch::new(host).into(), ..self.clone() }
    }

    /// A child budget, which stops when this budget does or after `timeout`. Stopping the child leaves this budget
    /// running.
    pub fn inner(&self, timeout: Option<Duration>) -> Self {
        Self { watch: Watch::within(&self.watch, timeout).into(), ..self.clone() }
    }

    pub fn host(&self) -> &dyn Host {
        &*self.watch.host
    }

    /// This budget with a new team of `threads` threads. The two budgets stop together.
    pub fn with_threads(&self, threads: usize) -> Self {
        Self { team: Team::new(threads).into(), ..self.clone() }
    }

    /// This budget with another memory limit. The two budgets stop together.
    pub fn with_memory(&self, memory: usize, in_use: fn() -> usize) -> Self {
        Self { memory, in_use, ..self.clone() }
    }

    /// This budget with an eighth more memory, for work that must go on while a parallel job reaches the limit.
    pub fn with_slack(&self) -> Self {
        self.with_memory(self.memory.saturating_add(self.memory / 8), self.in_use)
    }

    /// This budget, limited to `bytes` more than is in use now. It is for optional work that is worthwhile only if it
    /// is small.
    pub fn at_most(&self, bytes: usize) -> Self {
        self.with_memory(self.memory.min((self.in_use)().saturating_add(bytes)), self.in_use)
    }

    pub fn unlimited() -> Self {
        Self::new(usize::MAX, || 0, 1)
    }

    /// Makes every later check fail. Any thread may call it.
    pub fn stop(&self) {
        self.watch.stop(Stop::Interrupt);
    }

    /// Whether a timeout or an interrupt has already been noticed. Unlike [`Budget::must_stop`], this never asks the
    /// host.
    pub fn has_stopped(&self) -> bool {
        self.watch.known_stop().is_some()
    }

    /// Whether time is up or work has been interrupted. It is for passes that can end at any point and still be right.
    #[inline]
    pub fn must_stop(&self) -> bool {
        self.watch.poll().is_some()
    }

    pub fn threads(&self) -> usize {
        self.team.size()
    }

    pub fn team(&self) -> &Team {
        &self.team
    }

    /// Fails if work must stop, or if too much memory is in use. Loops call this every few microseconds to
    /// milliseconds.
    #[inline]
    pub fn check(&self) -> Result<()> {
        self.reserve(0)
    }

    /// Like [`Budget::check`], but always asks the host first, which most checks skip.
    pub fn check_now(&self) -> Result<()> {
        self.watch.ask_host();
        self.check()
    }

    /// Fails if work must stop, or if `bytes` more would not fit.
    #[inline]
    pub fn reserve(&self, bytes: usize) -> Result<()> {
        match self.watch.poll() {
            None if self.fits(bytes) => Ok(()),
            stop => Err(self.exceeded(stop)),
        }
    }

    /// Checks the budget before an insertion into a hash table. A full table is about to grow, so `bytes` for each of
    /// its entries must then fit.
    #[inline]
    pub fn reserve_entry(&self, length: usize, capacity: usize, bytes: usize) -> Result<()> {
        self.reserve(if length == capacity { bytes * length } else { 0 })
    }

    pub fn fits(&self, bytes: usize) -> bool {
        (self.in_use)().saturating_add(bytes) <= self.memory
    }

    /// Whether a cache may take `bytes` more. A quarter of the limit must stay free for data that cannot be recomputed.
    pub fn has_room_to_cache(&self, bytes: usize) -> bool {
        self.fits(bytes.saturating_add(self.memory / 4))
    }

    /// Makes room in `vector` for `more` items, doubling it as `Vec` would, if that fits.
    #[inline]
    pub fn grow<T>(&self, vector: &mut Vec<T>, more: usize) -> Result<()> {
        if vector.capacity() - vector.len() < more {
            let capacity = vector.len().saturating_add(more).max(2 * vector.capacity()).max(8);
            self.reserve(capacity.saturating_mul(size_of::<T>()))?;
            vector.try_reserve_exact(capacity - vector.len()).map_err(|_| self.exceeded(None))?;
        }
        Ok(())
    }

    /// An empty vector with room for a table of `length` items, if that fits.
    pub fn room_for<T>(&self, length: usize) -> Result<Vec<T>> {
        let mut vector = Vec::new();
        self.grow(&mut vector, length)?;
        prefer_huge_pages(&vector);
        Ok(vector)
    }

    /// A vector of `length` copies of `item`, if that fits.
    pub fn filled<T: Clone>(&self, item: T, length: usize) -> Result<Vec<T>> {
        let mut vector = self.room_for(length)?;
        vector.resize(length, item);
        Ok(vector)
    }

    /// A table of `length` zeros, if that fits. Its memory is first touched by the threads that use it.
    pub fn zeroed<T: bytemuck::Zeroable>(&self, length: usize) -> Result<Vec<T>> {
        self.reserve(length.saturating_mul(size_of::<T>()))?;
        let table = bytemuck::try_zeroed_vec(length).map_err(|()| self.exceeded(None))?;
        prefer_huge_pages(&table);
        Ok(table)
    }

    /// Records that more positions have been visited, and checks the budget.
    pub fn advance(&self, positions: u64) -> Result<()> {
        self.watch.count(positions);
        self.check()
    }

    /// The diagnostic for a timeout or an interrupt, or for the memory limit if `stop` is `None`.
    #[cold]
    fn exceeded(&self, stop: Option<Stop>) -> Diagnostic {
        let (code, message, remedy) = match stop {
            Some(Stop::Timeout(timeout)) => (
                Code::Timeout,
                format!("the time limit of {} s was reached", timeout.as_secs_f64()),
                "allow more time with `--timeout SECONDS`; `cgl explain GAME` says what slows a rule down",
            ),
            Some(Stop::Interrupt) => (Code::Interrupted, "interrupted".to_owned(), "let it run longer"),
            None => (
                Code::MemoryLimit,
                format!("the memory limit of {} MB was reached", self.memory >> 20),
                "allow more memory with `--max-memory SIZE`, such as `--max-memory 8G`",
            ),
        };
        Diagnostic::new(Severity::Limit, code, message)
            .help(format!("try a smaller game with `-p NAME=VALUE` or `--at POSITION`, or {remedy}"))
    }
}

/// Asks the kernel to back a table with huge pages. Large tables are read at random, so with ordinary pages most reads
/// also miss the TLB.
#[cfg(target_os = "linux")]
fn prefer_huge_pages<T>(table: &Vec<T>) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = table.as_ptr().cast_mut().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = (table.capacity() * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies inside the vector's allocation, and this advice changes no contents.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages<T>(_: &[T]) {}

/// Runs `work`, on a new stack segment if little stack is left. Every pass that recurses as deep as the text is nested
/// calls this.
#[inline]
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, 8 << 20, work)
}
