//! The limits that a caller sets on work.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use super::{Error, Host};
use crate::base::budget::Budget;

const LARGEST_TABLE: usize = 1 << 30;

/// The memory, the threads, the time and the files that work may use, and a way to stop it.
pub struct Limits {
    /// The parent of `budget`, without the timeout. A restart makes a new child of it.
    untimed: Budget,
    timeout: Option<Duration>,
    pub(super) budget: Budget,
}

impl Limits {
    /// The default limits: one thread, no single table of more than 1 GiB, no timeout, and no file but the bundled
    /// games.
    pub fn new() -> Limits {
        Limits::starting(Budget::new(LARGEST_TABLE, || 0, 1), None)
    }

    fn starting(untimed: Budget, timeout: Option<Duration>) -> Limits {
        Limits { budget: untimed.inner(timeout), untimed, timeout }
    }

    /// Wraps the budget of work that is under way, so that this work can call public methods.
    pub(super) fn of(budget: &Budget) -> Limits {
        Limits { untimed: budget.clone(), timeout: None, budget: budget.clone() }
    }

    fn changed(self, change: impl Fn(&Budget) -> Budget) -> Limits {
        Limits { untimed: change(&self.untimed), budget: change(&self.budget), ..self }
    }

    /// Allows `bytes` of memory in all. `in_use` must tell quickly how many bytes are allocated, as a counting
    /// allocator can. If it always gives 0, `bytes` limits only the size of each single table.
    #[must_use]
    pub fn with_memory(self, bytes: usize, in_use: fn() -> usize) -> Limits {
        self.changed(|budget| budget.with_memory(bytes, in_use))
    }

    /// Allows up to this many threads. Results are the same on any number of threads.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Limits {
        self.changed(|budget| budget.with_threads(threads))
    }

    /// Allows this much time from now, for all work under these limits together.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Limits {
        Limits::starting(self.untimed, Some(timeout))
    }

    /// Takes files, the clock and requests to stop from `host`. The timeout restarts, and an earlier stop is forgotten.
    #[must_use]
    pub fn with_host(self, host: Arc<dyn Host>) -> Limits {
        Limits::starting(self.untimed.with_host(host), self.timeout)
    }

    /// A copy of these limits whose timeout starts again now. Calling [`Limits::stop`] on the original stops the copy
    /// too.
    #[must_use]
    pub fn restarted(&self) -> Limits {
        Limits::starting(self.untimed.clone(), self.timeout)
    }

    /// Makes all work under these limits end soon with an error, now and from now on.
    pub fn stop(&self) {
        self.untimed.stop();
        self.budget.stop();
    }

    /// Fails if time is up, if work has been told to stop, or if too much memory is in use.
    pub fn check(&self) -> Result<(), Error> {
        self.budget.check_now().map_err(Error::of)
    }
}

impl Default for Limits {
    fn default() -> Limits {
        Limits::new()
    }
}

impl std::fmt::Debug for Limits {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Limits");
        fields.field("threads", &self.budget.threads()).field("timeout", &self.timeout).finish_non_exhaustive()
    }
}

// Only a flag and a counter ever change in the limits, and no panic can leave those half changed.
impl UnwindSafe for Limits {}
impl RefUnwindSafe for Limits {}
