//! The world as the library sees it in a browser: the page's files, its clock, and a way to tell of progress.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use cgl::{Host, Limits};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;

    /// Reports progress to the page. The script that loads the engine must define `cglProgress`.
    #[wasm_bindgen(js_namespace = globalThis, js_name = cglProgress)]
    fn tell_progress(positions: f64);
}

/// Each file's name with its text.
pub type Files = HashMap<PathBuf, String>;

struct Page(Files);

impl Host for Page {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let text = self.0.get(path).ok_or_else(|| io::Error::other("no file of that name has been opened here"))?;
        Ok(Box::new(text.as_bytes()))
    }

    fn is_file(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    fn now(&self) -> Duration {
        Duration::from_secs_f64(milliseconds() / 1000.0)
    }

    fn progress(&self, positions: u64) {
        tell_progress(positions as f64);
    }
}

pub fn limits(files: &Files, bytes: usize, seconds: Option<f64>) -> Limits {
    let limits = Limits::new().with_memory(bytes, || crate::ALLOCATOR.allocated());
    let timeout = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    timeout.into_iter().fold(limits.with_host(Arc::new(Page(files.clone()))), Limits::with_timeout)
}
