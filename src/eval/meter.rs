//! Counts evaluation steps, and checks the size of a collection before it is built.

use super::Value;
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::{Code, Diagnostic, Result};

pub const MAX_ELEMENTS: usize = 1 << 24;
/// The number of steps between two checks of the budget.
const POLL: u64 = 1 << 12;

pub struct Meter<'a> {
    pub budget: &'a Budget,
    steps: u64,
    next_poll: u64,
    limit: u64,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget, limit: u64) -> Self {
        Self { budget, steps: 0, next_poll: POLL.min(limit), limit }
    }

    /// A meter with no limit on steps, which only the budget can stop.
    pub fn unlimited(budget: &'a Budget) -> Self {
        Self::new(budget, u64::MAX - 1)
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.steps)
    }

    #[inline]
    pub fn charge(&mut self, steps: u64) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > self.next_poll { self.poll() } else { Ok(()) }
    }

    /// Fails at once if work that is sure to take this many steps would pass the limit.
    pub fn require_steps(&mut self, steps: u128) -> Result<()> {
        if steps > self.left().into() { self.charge(u64::MAX) } else { Ok(()) }
    }

    #[cold]
    fn poll(&mut self) -> Result<()> {
        if self.steps > self.limit {
            return Err(Diagnostic::error(
                Code::TooManySteps,
                "the constants of a file may take at most 10⁹ evaluation steps",
            )
            .help("use smaller ranges, or a formula in place of a search"));
        }
        self.next_poll = self.steps.saturating_add(POLL).min(self.limit);
        self.budget.check()
    }

    /// Charges the steps and the memory for a collection of `length` elements, and gives an empty vector of that
    /// capacity.
    pub fn allocate(&mut self, length: u128) -> Result<Vec<Value>> {
        if length > MAX_ELEMENTS as u128 {
            return Err(too_many_elements());
        }
        self.charge(length.narrow::<u64>())?;
        // Reserve twice the size, because the vector is copied when it becomes a value.
        self.budget.reserve(2 * length as usize * size_of::<Value>())?;
        Ok(Vec::with_capacity(length as usize))
    }

    /// Adds to a collection whose size was not known in advance.
    #[inline]
    pub fn push(&mut self, items: &mut Vec<Value>, item: Value) -> Result<()> {
        if items.len() == items.capacity() && items.len() >= 1024 {
            self.budget.reserve(4 * items.len() * size_of::<Value>())?;
        }
        if items.len() >= MAX_ELEMENTS {
            return Err(too_many_elements());
        }
        items.push(item);
        Ok(())
    }
}

pub fn too_many_elements() -> Diagnostic {
    Diagnostic::error(Code::CollectionTooLarge, "a set or list may hold at most 2²⁴ (16,777,216) elements")
        .help("test or walk a range directly, as in `k in 1..n` or `exists k in 1..n: …`, which builds nothing")
}
