//! The command as the library's host: the disk and standard input, signals, and progress on a terminal.

use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use cgl::{Disk, Format, Host, Limits, Report};
use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::standard_input::Stream;

/// The path that stands for standard input in messages.
pub const STANDARD_INPUT: &str = "<stdin>";
/// The most bytes that are read from standard input as a whole file. It exceeds the library's limit, so that the
/// library can refuse a larger input.
const MAX_INPUT: u64 = 8 << 20;
/// Work shorter than this shows no progress.
const QUIET: Duration = Duration::from_millis(700);
/// Signals that come closer than this count as one, for a shell or a scheduler may send to both the process and its
/// group.
const SAME_SIGNAL: Duration = Duration::from_millis(500);
/// After a signal, input that is being waited for has this long to arrive.
const GRACE: Duration = Duration::from_millis(200);

/// The [`Host`] of the command.
pub struct Terminal {
    began: Instant,
    /// When the first signal came.
    signalled: OnceLock<Instant>,
    /// The process is waiting for standard input, and will not look at its limits until that comes.
    is_waiting: AtomicBool,
    /// The work is over, and its result is scrolling past on a terminal.
    is_showing: AtomicBool,
    progress: ProgressBar,
    /// Standard input, once it has been read whole. Two games may be given one table from there.
    input: OnceLock<Vec<u8>>,
}

impl Terminal {
    /// Installs the signal handlers. From then on SIGINT, SIGTERM and SIGHUP stop the work, so that a partial result
    /// can be written.
    pub fn new(writes_json: bool) -> Arc<Terminal> {
        let terminal = Arc::new(Terminal {
            began: Instant::now(),
            signalled: OnceLock::new(),
            is_waiting: false.into(),
            is_showing: false.into(),
            input: OnceLock::new(),
            progress: ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr())
                .with_style(ProgressStyle::default_spinner()),
        });
        let own = terminal.clone();
        // Without a handler a signal still ends the process, so a failure to set one is no reason to stop.
        keeping_nohup(|| drop(ctrlc::set_handler(move || own.on_signal(writes_json))));
        terminal
    }

    /// The first signal asks the work to stop. The process exits at a second signal, or if it is waiting for input or
    /// showing its result on a terminal.
    fn on_signal(&self, writes_json: bool) {
        let is_second_signal = self.signalled.get_or_init(Instant::now).elapsed() > SAME_SIGNAL;
        if is_second_signal || self.is_showing.load(Ordering::Relaxed) {
            std::process::exit(3);
        }
        std::thread::sleep(GRACE);
        if self.is_waiting.load(Ordering::Relaxed) {
            let limits = Limits::new();
            limits.stop();
            if let Some(interrupted) = limits.check().err().filter(|_| writes_json) {
                interrupted.write(Format::Json, &mut io::stdout()).ok();
            }
            // The shell's prompt would otherwise follow ours on its line.
            if io::stderr().is_terminal() {
                writeln!(io::stderr()).ok();
            }
            std::process::exit(3);
        }
    }

    /// Runs `wait`, which blocks on standard input. Meanwhile a signal ends the process, since no limit is being
    /// checked.
    pub fn while_waiting<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.is_waiting.store(true, Ordering::Relaxed);
        let result = wait();
        self.is_waiting.store(false, Ordering::Relaxed);
        result
    }

    pub fn hide_progress(&self) {
        self.progress.finish_and_clear();
        self.progress.set_draw_target(ProgressDrawTarget::hidden());
    }

    /// Marks the end of the work, just before the result is written. A first signal now ends output to a terminal, but
    /// lets output to a file or a pipe finish.
    pub fn end_work(&self) {
        self.hide_progress();
        self.is_showing.store(io::stdout().is_terminal(), Ordering::Relaxed);
    }
}

impl Host for Terminal {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        if path != Path::new(STANDARD_INPUT) {
            return Disk.open(path);
        }
        if self.input.get().is_none() {
            let mut bytes = Vec::new();
            self.while_waiting(|| io::stdin().take(MAX_INPUT).read_to_end(&mut bytes))?;
            self.input.set(bytes).ok();
        }
        Ok(Box::new(self.input.get().map_or(&[][..], Vec::as_slice)))
    }

    fn open_stream(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        match self.input.get() {
            _ if path != Path::new(STANDARD_INPUT) => Disk.open(path),
            Some(_) => Err(io::Error::other("the game or a parameter has been read from it already")),
            None => Ok(Box::new(Stream::open()?)),
        }
    }

    fn is_file(&self, path: &Path) -> bool {
        Disk.is_file(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }

    fn should_stop(&self) -> bool {
        self.signalled.get().is_some()
    }

    fn progress(&self, positions: u64) {
        let elapsed = self.began.elapsed();
        if elapsed > QUIET && !self.progress.is_finished() {
            self.progress.set_message(format!(
                "{} positions in {} s (Ctrl-C stops)",
                HumanCount(positions),
                elapsed.as_secs()
            ));
            self.progress.tick();
        }
    }
}

/// The path that the library is given for an argument, in which `-` means standard input.
pub fn path_for(argument: &Path) -> &Path {
    if argument == Path::new("-") { Path::new(STANDARD_INPUT) } else { argument }
}

pub fn has_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Sets handlers, but leaves SIGHUP ignored if it was: under `nohup` the work must go on when the connection drops.
fn keeping_nohup(set_handlers: impl FnOnce()) {
    #[cfg(unix)]
    // SAFETY: these calls only read and set how a signal is treated, and install no code.
    unsafe {
        let before = libc::signal(libc::SIGHUP, libc::SIG_IGN);
        libc::signal(libc::SIGHUP, before);
        set_handlers();
        if before == libc::SIG_IGN {
            libc::signal(libc::SIGHUP, libc::SIG_IGN);
        }
    }
    #[cfg(not(unix))]
    set_handlers();
}
