//! Decides when work must stop, by asking the host, and tells the host of progress.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::host::Host;

/// While checks come quickly, this many are skipped between two that ask the host. Reading the clock takes about 25 ns.
const SKIPPED_CHECKS: u32 = 31;
/// Checks come quickly if the host was last asked less than this long ago.
const RECENTLY: Duration = Duration::from_millis(1);
const BETWEEN_REPORTS: Duration = Duration::from_millis(100);

thread_local! {
    static CHECKS_TO_SKIP: Cell<u32> = const { Cell::new(0) };
    static LAST_ASKED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// Why work must stop.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    Timeout(Duration),
    Interrupt,
}

/// The stop signal of a budget. It is raised by a timeout, by the host, by an outer watch or by [`Watch::stop`], and
/// stays raised.
pub struct Watch {
    pub host: Arc<dyn Host>,
    stop: OnceLock<Stop>,
    /// When the watch was made, by the host's clock. The timeout counts from then.
    began: Duration,
    timeout: Option<Duration>,
    /// The parent watch. Whatever stops the parent stops this watch too.
    outer: Option<Arc<Watch>>,
    progress: Arc<Progress>,
}

struct Progress {
    positions: AtomicU64,
    reported_at: Mutex<Duration>,
}

impl Watch {
    pub fn new(host: Arc<dyn Host>) -> Watch {
        let began = host.now();
        let progress = Progress { positions: 0.into(), reported_at: began.into() }.into();
        Watch { host, stop: OnceLock::new(), began, timeout: None, outer: None, progress }
    }

    /// A child of `outer`, which stops when `outer` does or after `timeout`. Stopping the child leaves `outer` running.
    pub fn within(outer: &Arc<Watch>, timeout: Option<Duration>) -> Watch {
        let progress = outer.progress.clone();
        Watch {
            timeout,
            outer: Some(outer.clone()),
            stop: outer.stop.clone(),
            progress,
            ..Watch::new(outer.host.clone())
        }
    }

    pub fn stop(&self, why: Stop) {
        self.stop.get_or_init(|| why);
    }

    /// Why work must stop, or `None` if no reason is known yet. This does not ask the host.
    #[inline]
    pub fn known_stop(&self) -> Option<Stop> {
        self.stop.get().copied()
    }

    /// Why work must stop, or `None` if it may go on. Only some calls ask the host.
    #[inline]
    pub fn poll(&self) -> Option<Stop> {
        match CHECKS_TO_SKIP.get().checked_sub(1) {
            Some(left) => CHECKS_TO_SKIP.set(left),
            None => self.ask_host(),
        }
        self.known_stop()
    }

    /// Adds to the number of positions that is reported as progress.
    pub fn count(&self, positions: u64) {
        self.progress.positions.fetch_add(positions, Ordering::Relaxed);
    }

    /// Reads the clock, raises the stop signal if there is a reason to, and reports progress if that is due.
    #[cold]
    pub fn ask_host(&self) {
        let now = self.host.now();
        let is_quick = now.saturating_sub(LAST_ASKED.replace(now)) < RECENTLY;
        CHECKS_TO_SKIP.set(if is_quick { SKIPPED_CHECKS } else { 0 });
        let mut watches = std::iter::successors(Some(self), |watch| watch.outer.as_deref());
        let stop = watches.find_map(|watch| {
            let is_over = |timeout: &Duration| now.saturating_sub(watch.began) >= *timeout;
            watch.known_stop().or(watch.timeout.filter(is_over).map(Stop::Timeout))
        });
        if let Some(why) = stop.or_else(|| self.host.should_stop().then_some(Stop::Interrupt)) {
            self.stop(why);
        }
        if let Ok(mut reported_at) = self.progress.reported_at.try_lock()
            && now.saturating_sub(*reported_at) >= BETWEEN_REPORTS
        {
            *reported_at = now;
            self.host.progress(self.progress.positions.load(Ordering::Relaxed));
        }
    }
}
