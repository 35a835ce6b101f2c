//! Bytes that are not UTF-8. In a comment or a title they get a warning. Anywhere else they could change the game, so
//! they are an error.

use super::ast::DeclarationKind;
use super::token::{Kind, Token};
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::encoding::{STRAY, stray_bytes};
use crate::base::source::{FileId, Sources, Span};

type Parsed = Result<DeclarationKind, Vec<Diagnostic>>;

/// Passes `parsed` on, unless the declaration has invalid bytes outside a title. Those are then its only error.
pub fn reject(sources: &Sources, tokens: &[Token], parsed: Parsed) -> Parsed {
    let source = sources.file(tokens[0].span.file);
    // In Shift JIS a letter may end in the byte of a backslash, which would hide the closing quote.
    let is_title = |token: &Token| {
        matches!(parsed, Ok(DeclarationKind::Game { .. }))
            && token.kind == Kind::String
            && !token.text.contains("\u{FFFD}\\\"")
    };
    match tokens.iter().find(|token| source.has_stray_bytes && token.text.contains(STRAY) && !is_title(token)) {
        Some(token) => Err(vec![stray_bytes(Severity::Error, &source.name).at(token.span, "this cannot be read")]),
        None => parsed,
    }
}

/// Leaves one diagnostic about a file's stray bytes: the first error, or else a warning.
pub fn keep_one(sources: &Sources, file: FileId, diagnostics: &mut Vec<Diagnostic>) {
    let source = sources.file(file);
    let Some(at) = source.text.find(STRAY).filter(|_| source.has_stray_bytes) else { return };
    let mut has_error = false;
    diagnostics.retain(|found| {
        let is_own = found.code == Code::StrayBytes && found.span().is_some_and(|span| span.file == file);
        !is_own || !std::mem::replace(&mut has_error, true)
    });
    if !has_error {
        let first = Span::new(file, at, at + STRAY.len_utf8());
        diagnostics.push(stray_bytes(Severity::Warning, &source.name).at(first, "here they do not change the game"));
    }
}
