//! Bytes to text and back. A file is UTF-8, or UTF-16 if it starts with a byte-order mark. Nothing is guessed.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::diagnostic::{Code, Diagnostic, Severity};

/// The character that stands for invalid bytes in a decoded text.
pub const STRAY: char = char::REPLACEMENT_CHARACTER;

/// A file's text, with what is needed to save it again in the same encoding and with the same line endings.
pub struct Decoded {
    /// The text, without a byte-order mark, and with every line ending turned into a line feed.
    pub text: String,
    /// Some bytes were not valid, and stand in the text as [`STRAY`].
    pub has_stray_bytes: bool,
    /// The encoding that the byte-order mark named, if there was one.
    marked_as: Option<&'static Encoding>,
    line_end: &'static str,
}

impl Decoded {
    /// Decodes the bytes of a file, or gives `None` if the text has a NUL character, as no text file does.
    pub fn new(bytes: &[u8]) -> Option<Decoded> {
        let (text, _, has_stray_bytes) = UTF_8.decode(bytes);
        let marked_as = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        let line_end = line_end(&text).unwrap_or("\n");
        (!text.contains('\0')).then(|| Decoded { text: with_line_feeds(&text), has_stray_bytes, marked_as, line_end })
    }

    /// The bytes of `text` in this file's encoding and line endings, or `None` if the file had invalid bytes, which
    /// saving would lose.
    pub fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let mark = if self.marked_as.is_some() { "\u{FEFF}" } else { "" };
        let text = format!("{mark}{}", text.replace('\n', self.line_end));
        (!self.has_stray_bytes).then(|| match self.marked_as {
            Some(encoding) if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(encoding) if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
        })
    }
}

/// The text of a file that was saved in `encoding`, or `None` if its bytes are not valid there.
///
/// Text that is already valid UTF-8 is kept. That may be the whole file, a whole line, or the code before a comment or
/// a string that was pasted in from another encoding.
pub fn converted(bytes: &[u8], encoding: &'static Encoding) -> Option<String> {
    let (text, _, has_stray_bytes) = UTF_8.decode(bytes);
    if !has_stray_bytes && !text.contains('\0') {
        return Some(text.into_owned());
    }
    let decode = |bytes| encoding.decode_without_bom_handling_and_without_replacement(bytes);
    if !encoding.is_ascii_compatible() {
        return decode(bytes).map(String::from);
    }
    let mut text = String::new();
    for line in
        bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes).split_inclusive(|byte| b"\r\n".contains(byte))
    {
        let valid = line.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let kept = if valid.len() == line.len() { valid } else { &valid[..valid.rfind(['#', '"']).unwrap_or(0)] };
        text += kept;
        text += &decode(&line[kept.len()..])?;
    }
    Some(text)
}

/// The line ending that the text uses, or `None` if it has only one line.
pub fn line_end(text: &str) -> Option<&'static str> {
    ["\r\n", "\n", "\r"].into_iter().find(|end| text.contains(end))
}

pub fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The warning or the error for a file with bytes that are not UTF-8.
pub fn stray_bytes(severity: Severity, file: &str) -> Diagnostic {
    Diagnostic::new(severity, Code::StrayBytes, format!("`{file}` has bytes that are not UTF-8")).help(format!(
        "it was saved in another encoding; `cgl fmt --encoding LABEL {}` rewrites it as UTF-8, where LABEL names that \
         encoding, as `windows-1252` or `shift_jis` does",
        as_argument(file)
    ))
}

pub fn not_text(path: &Path) -> Diagnostic {
    let file = path.display().to_string();
    Diagnostic::error(Code::NotText, format!("`{file}` is not a text file: it has zero bytes")).help(format!(
        "save it as plain text or CSV, in UTF-8; if it is UTF-16 without a byte-order mark, \
         `cgl fmt --encoding utf-16le {}` rewrites it (or `utf-16be`)",
        as_argument(&file)
    ))
}

/// A file's name as it is typed in a shell, or `FILE` if it would need quotes there.
fn as_argument(file: &str) -> &str {
    if file.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c)) { file } else { "FILE" }
}
