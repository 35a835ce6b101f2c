//! The protocol's ways to name a place: lines and characters in some encoding, and URIs.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use serde::{Deserialize, Serialize};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Position {
    pub line: usize,
    character: usize,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

/// What a position's `character` counts.
#[derive(Clone, Copy)]
pub struct Encoding {
    pub name: &'static str,
    length: fn(char) -> usize,
}

impl Encoding {
    /// The supported encodings. UTF-16 comes first, because every client knows it.
    pub const ALL: [Encoding; 3] = [
        Encoding { name: "utf-16", length: char::len_utf16 },
        Encoding { name: "utf-8", length: char::len_utf8 },
        Encoding { name: "utf-32", length: |_| 1 },
    ];

    /// The length of `text` in this encoding's code units.
    pub fn measure(self, text: &str) -> usize {
        if text.is_ascii() { text.len() } else { text.chars().map(self.length).sum() }
    }
}

/// Converts between byte offsets and the protocol's positions, in a text whose lines end in a line feed.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
    encoding: Encoding,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, encoding: Encoding) -> Self {
        Lines {
            text,
            starts: [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect(),
            encoding,
        }
    }

    /// The byte offset of a position. A position past the end of its line, or of the text, stands for that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(&start) = self.starts.get(line) else { return self.text.len() };
        let line = self.text[start..].split('\n').next().unwrap_or_default();
        let mut passed = 0;
        let is_past = |&(_, c): &(usize, char)| {
            passed += (self.encoding.length)(c);
            passed > character
        };
        start + line.char_indices().find(is_past).map_or(line.len(), |(at, _)| at)
    }

    /// The number of the line that has a byte offset, counting from 0, and the offset at which that line starts.
    pub fn line(&self, offset: usize) -> (usize, usize) {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        (line, self.starts[line])
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        let position = |offset: usize| {
            let (line, start) = self.line(offset);
            Position { line, character: self.encoding.measure(&self.text[start..offset]) }
        };
        Range { start: position(bytes.start), end: position(bytes.end) }
    }
}

/// The machine and the path that a URI names.
///
/// Editors differ in which characters they escape, and some leave `[`, `]` and `^` as they are, which no strict parser
/// of URIs accepts. So the URI is not parsed, but only split at its first slashes.
#[derive(Clone)]
pub struct FileName {
    host: String,
    pub path: PathBuf,
}

impl FileName {
    /// The machine and the path in a URI. A URI that is not `file:`, such as that of an unsaved text, gets a made-up
    /// path.
    pub fn of(uri: &str) -> FileName {
        let Some((_, rest)) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file")) else {
            return FileName { host: String::new(), path: uri.replace('/', "_").into() };
        };
        let rest = rest.split(['?', '#']).next().unwrap_or_default();
        let (host, path) =
            rest.strip_prefix("//").map_or(("", rest), |rest| rest.split_at(rest.find('/').unwrap_or(rest.len())));
        let path = percent_decode_str(path).decode_utf8_lossy();
        let name = FileName { host: host.to_owned(), path: PathBuf::from(&*path) };
        match name.remote_host() {
            _ if !cfg!(windows) => name,
            Some(host) => FileName { path: format!("//{host}{path}").into(), ..name },
            None => FileName { path: path.trim_start_matches('/').into(), ..name },
        }
    }

    /// The host's name, or `None` if the host is this machine.
    pub fn remote_host(&self) -> Option<&str> {
        Some(self.host.as_str()).filter(|host| !host.is_empty() && !host.eq_ignore_ascii_case("localhost"))
    }

    /// The URI of another file on the same host, or `None` if its path is not valid Unicode.
    pub fn uri_beside(&self, path: &Path) -> Option<String> {
        let mut path = path.to_str()?.to_owned();
        if cfg!(windows) {
            let share = format!(r"\\?\UNC\{}", self.host);
            path = path.trim_start_matches(&share).trim_start_matches(r"\\?\").replace('\\', "/");
        }
        Some(format!("file://{}/{}", self.host, utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)))
    }
}
