//! One call from Python: its limits, and the thread on which its work runs.
//!
//! The work gets a thread of its own. The caller's thread waits without the interpreter's lock, and wakes many times a
//! second to run Python's signal handlers and to show progress. So Ctrl-C is noticed wherever the work happens to be.

use std::any::Any;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use cgl::{Disk, Error, Host, Limits};
use pyo3::create_exception;
use pyo3::exceptions::{PyException, PyMemoryError};
use pyo3::prelude::*;

use crate::cli::machine::{Allowance, cores};
use crate::cli::numbers;
use crate::keywords::Keywords;
use crate::memory::{self, PlanDescription};
use crate::output::failure;

const BETWEEN_WAKINGS: Duration = Duration::from_millis(50);
/// As much as the main thread of the command has.
const STACK_BYTES: usize = 8 << 20;

create_exception!(cgl._engine, Panic, PyException, "The work panicked. The argument is the panic's message.");

/// What a call may use. Python gives it as a dictionary with the names of these fields.
pub struct Call {
    timeout: Option<Duration>,
    max_memory: Option<usize>,
    threads: Option<NonZeroUsize>,
    /// It is called with the number of positions so far. If it raises an exception, the work stops.
    progress: Option<Py<PyAny>>,
}

/// The world as the library sees it during a call.
struct CallHost {
    files: Arc<dyn Host>,
    account: PlanDescription,
    must_stop: AtomicBool,
    positions: AtomicU64,
}

impl FromPyObject<'_, '_> for Call {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Call> {
        let keywords: Keywords = object.extract()?;
        Ok(Call {
            timeout: keywords.parsed("timeout", numbers::seconds)?,
            max_memory: keywords.parsed("max_memory", numbers::size)?,
            threads: keywords.parsed("threads", numbers::threads)?,
            progress: keywords.optional("progress")?,
        })
    }
}

impl Call {
    /// Does some work that may read the disk.
    pub fn run<T: Send>(&self, py: Python, work: impl FnOnce(&Limits) -> Result<T, Error> + Send) -> PyResult<T> {
        self.run_with(py, Arc::new(Disk), work)
    }

    /// Does some work that takes its files from `files`.
    pub fn run_with<T: Send>(
        &self,
        py: Python,
        files: Arc<dyn Host>,
        work: impl FnOnce(&Limits) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let allowance = Allowance::now(memory::taken_by_python);
        let memory = allowance.limit(self.max_memory);
        let account = PlanDescription::open(memory, allowance.ceiling());
        let host = Arc::new(CallHost { files, account, must_stop: false.into(), positions: 0.into() });
        let limits = Limits::new()
            .with_memory(memory, memory::charged)
            .with_threads(self.threads.map_or_else(cores, NonZeroUsize::get))
            .with_host(host.clone());
        let limits = self.timeout.into_iter().fold(limits, Limits::with_timeout);
        let (sender, receiver) = mpsc::sync_channel(1);
        let serve = || {
            host.account.adopt_thread();
            sender.send(catch_unwind(AssertUnwindSafe(|| work(&limits)))).ok();
        };
        let host = &*host;
        let ended = py.detach(|| {
            thread::scope(move |scope| {
                thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, serve)
                    .map_err(|error| PyMemoryError::new_err(format!("cgl cannot start a thread: {error}")))?;
                loop {
                    if let Ok(ended) = receiver.recv_timeout(BETWEEN_WAKINGS) {
                        return PyResult::Ok(ended);
                    }
                    Python::attach(|py| self.wake(py, host)).inspect_err(|_| host.must_stop.store(true, Relaxed))?;
                }
            })
        })?;
        ended.map_err(|payload| Panic::new_err(panic_message(&*payload)))?.map_err(failure)
    }

    fn wake(&self, py: Python, host: &CallHost) -> PyResult<()> {
        py.check_signals()?;
        self.progress.iter().try_for_each(|progress| progress.call1(py, (host.positions.load(Relaxed),)).map(drop))
    }
}

fn panic_message(payload: &dyn Any) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str).or_else(|| payload.downcast_ref().copied());
    text.unwrap_or("a panic without a message").to_owned()
}

impl Host for CallHost {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.files.open(path)
    }

    fn open_stream(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.files.open_stream(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.files.is_file(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.files.identity(path)
    }

    fn should_stop(&self) -> bool {
        // The library starts further threads itself, and each asks this before it allocates much.
        self.account.adopt_thread();
        self.must_stop.load(Relaxed)
    }

    fn progress(&self, positions: u64) {
        self.positions.store(positions, Relaxed);
    }
}
