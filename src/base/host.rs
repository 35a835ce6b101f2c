//! The one interface through which the library meets the world: files, the clock, "should I stop?" and progress.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The path that stands for standard input.
pub const STANDARD_INPUT: &str = "<stdin>";

/// The services that a program which embeds cgl supplies. Every method has a default; with only the defaults, no file
/// can be read and work is never interrupted.
///
/// Work asks the host many times a second, on each of its threads, so no further thread is needed to stop it.
pub trait Host: Send + Sync {
    /// Opens a game or a table for reading. If that fails, the error's kind or text is shown as the reason. Standard
    /// input, which an argument writes as `@-`, has the path `<stdin>`.
    fn open(&self, _path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Err(io::Error::other("only bundled games can be used here"))
    }

    /// Opens a stream of any length, which is read once while work goes on. The default calls [`Host::open`].
    ///
    /// A read that has no data yet may fail with [`io::ErrorKind::Interrupted`]. cgl then writes the finished results,
    /// checks its limits, and reads again.
    fn open_stream(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.open(path)
    }

    /// Whether there is a file at the path. Such a file takes precedence over a bundled game of the same name.
    fn is_file(&self, _path: &Path) -> bool {
        false
    }

    /// The canonical path of a file, which must be the same for all the paths that lead to that file.
    fn identity(&self, path: &Path) -> PathBuf {
        path.to_path_buf()
    }

    /// The time since any fixed moment. The default is the system's clock; in a browser, where Rust has none, it is
    /// always zero.
    fn now(&self) -> Duration {
        if cfg!(all(target_family = "wasm", target_os = "unknown")) {
            return Duration::ZERO;
        }
        static ORIGIN: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
        ORIGIN.elapsed()
    }

    /// Whether work should end, as after Ctrl-C. It is asked as often as every microsecond, so it must be quick.
    fn should_stop(&self) -> bool {
        false
    }

    /// Receives the number of positions visited so far under these limits, about ten times a second while work goes on.
    fn progress(&self, _positions: u64) {}
}

/// The host that has only the defaults.
pub struct NoFiles;

impl Host for NoFiles {}

/// A host that reads files from the disk.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Host for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        Ok(Box::new(File::open(path)?))
    }

    fn is_file(&self, path: &Path) -> bool {
        path.exists() && !path.is_dir()
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_path_buf())
    }
}
