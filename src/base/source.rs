//! Source texts, and places in them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::encoding::{Decoded, with_line_feeds};

/// Identifies a source text. Ids are unique within the process, so the sources of two games can be joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

impl FileId {
    /// The id of a text that is only scanned, and is stored in no [`Sources`].
    pub const NONE: FileId = FileId(0);

    fn fresh() -> FileId {
        static NEXT: AtomicU32 = AtomicU32::new(1);
        FileId(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A range of bytes in one text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    start: u32,
    end: u32,
}

impl Span {
    /// Offsets fit in 32 bits because no text is much longer than the limit on a file.
    pub fn new(file: FileId, start: usize, end: usize) -> Self {
        let [start, end] = [start, end].map(|offset| u32::try_from(offset).unwrap_or(u32::MAX));
        Self { file, start, end }
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

/// A file, or an expression from the command line.
pub struct SourceFile {
    /// The name that messages show: a path, or a flag such as `--at`.
    pub name: String,
    pub text: String,
    /// Whether the text was read from a file, and not given as an argument.
    pub is_file: bool,
    pub has_stray_bytes: bool,
}

impl SourceFile {
    /// The line and column, in characters, of a byte offset. Both count from 1.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..offset];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }
}

/// Every text that one run has read.
#[derive(Clone, Default)]
pub struct Sources {
    /// In the order in which they were read.
    files: BTreeMap<FileId, Arc<SourceFile>>,
}

impl Sources {
    /// Stores a text that was given as an argument. Line endings become line feeds, so that lines count alike
    /// everywhere.
    pub fn add(&mut self, name: impl Into<String>, text: &str) -> FileId {
        let text = with_line_feeds(text.trim_start_matches('\u{FEFF}'));
        self.insert(SourceFile { name: name.into(), text, is_file: false, has_stray_bytes: false })
    }

    pub fn add_file(&mut self, path: &Path, decoded: &Decoded) -> FileId {
        let text = decoded.text.trim_start_matches('\u{FEFF}').to_owned();
        let name = path.display().to_string();
        self.insert(SourceFile { name, text, is_file: true, has_stray_bytes: decoded.has_stray_bytes })
    }

    fn insert(&mut self, file: SourceFile) -> FileId {
        let id = FileId::fresh();
        self.files.insert(id, file.into());
        id
    }

    /// Adds the texts of another run.
    pub fn join(&mut self, other: &Sources) {
        self.files.extend(other.files.iter().map(|(&id, file)| (id, file.clone())));
    }

    pub fn file(&self, id: FileId) -> &Arc<SourceFile> {
        &self.files[&id]
    }

    pub fn all(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        self.files.iter().map(|(&id, file)| (id, &**file))
    }

    pub fn whole(&self, id: FileId) -> Span {
        Span::new(id, 0, self.file(id).text.len())
    }

    pub fn text(&self, span: Span) -> &str {
        &self.file(span.file).text[span.start()..span.end()]
    }

    /// The author's words at `span` on one line, shortened to fit in a message.
    pub fn quote(&self, span: Span) -> String {
        let words: Vec<&str> = self.text(span).split_whitespace().take(40).collect();
        super::words::shorten(&words.join(" "), 40)
    }

    /// The line and column, in characters, at which `span` starts. Both count from 1.
    pub fn line_and_column(&self, span: Span) -> (usize, usize) {
        self.file(span.file).line_and_column(span.start())
    }
}
