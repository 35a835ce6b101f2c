//! The texts that the editor has open, which take the place of their files, and their drafts.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use cgl::{Disk, Draft, Host, Limits};
use indexmap::IndexMap;
use serde::Deserialize;

use super::places::{Encoding, FileName, Lines, Range};
use crate::cli::allocator::memory_in_use;

/// The time and the memory that making one draft may take.
const TIME: Duration = Duration::from_millis(400);
const MEMORY: usize = 256 << 20;

/// The open documents by their URIs, exactly as the editor writes them. One file may be open under several URIs.
#[derive(Default)]
pub struct Documents(IndexMap<String, Document>);

pub struct Document {
    name: FileName,
    identity: PathBuf,
    version: i64,
    /// The text with line feeds. The editor's own lines end in `line_end`.
    text: Arc<String>,
    pub line_end: &'static str,
    draft: Option<Draft>,
}

#[derive(Deserialize)]
pub struct Change {
    /// The range to replace, or `None` to replace the whole text.
    range: Option<Range>,
    text: String,
}

/// The host of a draft: the open texts by their canonical paths, and the disk for all other files.
struct Buffers(HashMap<PathBuf, Arc<String>>);

impl Documents {
    pub fn open(&mut self, uri: String, version: i64, text: &str) {
        let name = FileName::of(&uri);
        let identity = Disk.identity(&name.path);
        let mut document = Document { name, identity, version, text: Arc::default(), line_end: "\n", draft: None };
        document.replace(0..0, text);
        self.0.insert(uri, document);
        self.invalidate_dependents();
    }

    pub fn change(&mut self, uri: &str, version: i64, changes: Vec<Change>, encoding: Encoding) {
        let Some(document) = self.0.get_mut(uri) else { return };
        for change in changes {
            let lines = Lines::new(&document.text, encoding);
            let ends = change.range.map(|range| [range.start, range.end].map(|place| lines.offset(place)));
            let [start, end] = ends.unwrap_or([0, document.text.len()]);
            document.replace(start..end.max(start), &change.text);
        }
        document.version = version;
        document.draft = None;
        self.invalidate_dependents();
    }

    pub fn close(&mut self, uri: &str) {
        self.0.shift_remove(uri);
        self.invalidate_dependents();
    }

    /// Drops the draft of each document that may have a `use`, since it may depend on a file that has changed.
    pub fn invalidate_dependents(&mut self) {
        self.0.values_mut().filter(|document| document.text.contains("use")).for_each(|document| document.draft = None);
    }

    /// The documents that have no draft, with their versions.
    pub fn stale(&self) -> Vec<(String, i64)> {
        let stale = self.0.iter().filter(|(_, document)| document.draft.is_none());
        stale.map(|(uri, document)| (uri.clone(), document.version)).collect()
    }

    /// An open document with its draft, which is made now if need be; or `None` if no document with this URI is open.
    pub fn draft(&mut self, uri: &str) -> Option<Opened<'_>> {
        let (at, _, document) = self.0.get_full(uri)?;
        if document.draft.is_none() {
            // Of two texts for one file the later counts, so the document's own comes last.
            let seen = self.on_same_host(document).map(|(_, other)| other).chain([document]);
            let buffers = Buffers(seen.map(|other| (other.identity.clone(), other.text.clone())).collect());
            let limits = Limits::new().with_memory(memory_in_use() + MEMORY, memory_in_use);
            self.0[at].draft =
                Some(Draft::new(&document.identity, &limits.with_host(Arc::new(buffers)).with_timeout(TIME)));
        }
        let (uri, document) = self.0.get_index(at)?;
        Some(Opened { uri, draft: document.draft.as_ref()?, document, all: self })
    }

    /// The documents whose URIs name the same machine as that of `document`.
    fn on_same_host<'a>(&'a self, document: &'a Document) -> impl Iterator<Item = (&'a String, &'a Document)> {
        self.0.iter().filter(|(_, other)| other.name.remote_host() == document.name.remote_host())
    }
}

/// An open document with its draft.
pub struct Opened<'a> {
    pub uri: &'a str,
    pub draft: &'a Draft,
    pub document: &'a Document,
    all: &'a Documents,
}

impl Opened<'_> {
    /// The URI of a file that the draft has read, spelt as the editor does if the file is open; or `None` if the file
    /// has no URI, as a bundled game has none.
    pub fn uri_of(&self, path: &Path) -> Option<String> {
        let identity = Disk.identity(path);
        if identity == self.document.identity {
            return Some(self.uri.to_owned());
        }
        let open = self.all.on_same_host(self.document).find(|(_, other)| other.identity == identity);
        open.map(|(uri, _)| uri.clone()).or_else(|| self.document.name.uri_beside(&path.canonicalize().ok()?))
    }
}

impl Document {
    fn replace(&mut self, bytes: std::ops::Range<usize>, text: &str) {
        self.line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or(self.line_end);
        Arc::make_mut(&mut self.text).replace_range(bytes, &text.replace("\r\n", "\n").replace('\r', "\n"));
    }
}

impl Host for Buffers {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        match self.0.get(&self.identity(path)) {
            Some(text) => Ok(match text.strip_prefix('\u{FEFF}') {
                // The library would drop a byte-order mark, but the editor counts it. A zero-width space has the same
                // length in every encoding.
                Some(rest) => Box::new("\u{200B}".as_bytes().chain(rest.as_bytes())),
                None => Box::new(text.as_bytes()),
            }),
            // A pipe or a device might never answer.
            None if path.exists() && !path.is_file() => Err(io::Error::other("it is not a file")),
            None => Disk.open(path),
        }
    }

    fn is_file(&self, path: &Path) -> bool {
        self.0.contains_key(&self.identity(path)) || Disk.is_file(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }
}
