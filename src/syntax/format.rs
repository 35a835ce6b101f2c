//! The formatter. It normalises spaces, indentation and spelling, and keeps the author's line breaks and comments.

use unicode_width::UnicodeWidthStr;

use super::parse_file;
use super::spelling::{ONE_WAY, SPELLINGS};
use super::token::{self, Token};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{FileId, Sources, Span};

/// A clause on one line that is wider than this has its body moved to the next.
const WIDTH: usize = 100;

/// How the formatter spells the operators that have a symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spelling {
    /// Each stays as the author wrote it.
    #[default]
    AsWritten,
    /// As in `forall`.
    Ascii,
    /// As in `∀`.
    Unicode,
}

/// A token or a comment, and the space before it.
struct Piece<'a> {
    text: &'a str,
    is_comment: bool,
    starts_declaration: bool,
    /// Whether the space is left out before this piece, and whether it is left out after it.
    no_space: [bool; 2],
    /// The number of line breaks before this piece.
    breaks: usize,
    /// The indentation as the author wrote it, with a tab as four spaces.
    indent: usize,
}

/// The formatted text of a file, or its syntax errors.
pub fn format(sources: &Sources, file: FileId, spelling: Spelling) -> Result<String, Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let starts: Vec<Span> =
        parse_file(sources, file, &mut errors).declarations.iter().map(|declaration| declaration.keyword).collect();
    if errors.iter().any(Diagnostic::is_error) {
        return Err(errors);
    }
    let mut pieces = pieces(&sources.file(file).text, file, &starts, spelling);
    let mut text = String::new();
    for declaration in pieces.chunk_by_mut(|_, next| !next.starts_declaration) {
        let gap = if text.is_empty() { 0 } else { declaration[0].breaks.clamp(1, 2) };
        text += &"\n".repeat(gap);
        text += &lay_out(declaration);
    }
    Ok(if text.is_empty() { text } else { text + "\n" })
}

fn pieces<'a>(text: &'a str, file: FileId, starts: &[Span], spelling: Spelling) -> Vec<Piece<'a>> {
    let (tokens, comments) = token::scan(text, file);
    let mut pieces = Vec::new();
    let mut comments = comments.into_iter().peekable();
    let mut end = 0;
    let mut piece = |span: Span, own: &'a str, no_space: Option<[bool; 2]>| {
        let before = &text[std::mem::replace(&mut end, span.end())..span.start()];
        let indent =
            before.rsplit('\n').next().unwrap_or_default().chars().map(|c| if c == '\t' { 4 } else { 1 }).sum();
        let starts_declaration = no_space.is_some() && starts.binary_search(&span).is_ok();
        Piece {
            text: own,
            is_comment: no_space.is_none(),
            starts_declaration,
            no_space: no_space.unwrap_or_default(),
            breaks: before.matches('\n').count(),
            indent,
        }
    };
    let mut rest = &tokens[..];
    loop {
        while let Some(span) = comments.next_if(|comment| rest.first().is_none_or(|next| *comment < next.span)) {
            pieces.push(piece(span, text[span.start()..span.end()].trim_end(), None));
        }
        let [first, ..] = rest else { break };
        let second = rest.get(1).filter(|second| matches!([first.text, second.text], ["not", "in" | "∈"] | ["{", "}"]));
        let is_split = second.is_some_and(|second| comments.peek().is_some_and(|comment| *comment < second.span));
        let (written, span) = match second.filter(|_| !is_split) {
            Some(second) => (if first.text == "{" { "{}" } else { "not in" }, first.span.to(second.span)),
            None => (first.text, first.span),
        };
        // Where a comment cuts `not in` in two, `¬` would not do.
        let own = if written == "not" && first.after_operand { written } else { respell(written, spelling) };
        let previous = tokens[..tokens.len() - rest.len()].last();
        pieces.push(piece(span, own, Some(no_space(first, own, previous, starts))));
        rest = &rest[1 + usize::from(span != first.span)..];
    }
    // A comment on a line of its own belongs to the declaration after it, or to none at the end.
    let mut at_head = true;
    for piece in pieces.iter_mut().rev() {
        at_head = if piece.is_comment { at_head && piece.breaks > 0 } else { piece.starts_declaration };
        piece.starts_declaration = at_head;
    }
    pieces
}

fn respell(text: &str, spelling: Spelling) -> &str {
    match spelling {
        Spelling::AsWritten => None,
        Spelling::Ascii => SPELLINGS.iter().chain(&ONE_WAY).find(|pair| pair.1 == text).map(|pair| pair.0),
        Spelling::Unicode => SPELLINGS.iter().find(|pair| pair.0 == text).map(|pair| pair.1),
    }
    .unwrap_or(text)
}

/// Whether to leave out the space before `token`, and the space after it. `own` is the spelling that it will have.
fn no_space(token: &Token, own: &str, previous: Option<&Token>, starts: &[Span]) -> [bool; 2] {
    let is_called = |word: &Token| {
        matches!(word.text, "adjacent" | "position" | "measure")
            || word.text == "sum" && starts.binary_search(&word.span).is_err()
    };
    match own {
        "(" | "[" => [token.after_operand || previous.is_some_and(is_called), true],
        "{" | "¬" => [false, true],
        ")" | "]" | "}" | "," | ":" => [true, false],
        ".." | "." => [true, true],
        "|" => [token.after_operand, !token.after_operand],
        "-" | "−" => [false, !token.after_operand],
        _ => [false, false],
    }
}

/// The text of one declaration. A one-line clause that is too wide is broken after its colon.
fn lay_out(pieces: &mut [Piece]) -> String {
    let text = lines(pieces);
    let code_width = || {
        pieces
            .last()
            .filter(|last| last.is_comment)
            .map_or(text.width(), |comment| text[..text.len() - comment.text.len()].trim_end().width())
    };
    let colon = pieces
        .iter()
        .position(|piece| piece.text == ":")
        .filter(|_| matches!(pieces[0].text, "move" | "claim" | "position" | "measure" | "adjacent"));
    let Some(colon) = colon.filter(|_| !text.contains('\n') && code_width() > WIDTH) else { return text };
    pieces[colon + 1].breaks = 1;
    pieces[colon + 1].indent = 4;
    lines(pieces)
}

/// Joins pieces into lines. A line that the author indented further than the line before is indented by one more level.
fn lines(pieces: &[Piece]) -> String {
    let mut text = pieces[0].text.to_owned();
    let mut indents = Vec::<usize>::new();
    let mut open = Vec::new();
    let mut level = 0;
    for (previous, piece) in pieces.iter().zip(&pieces[1..]) {
        let opened_at = matches!(piece.text, ")" | "]" | "}").then(|| open.pop()).flatten();
        if piece.breaks > 0 {
            match opened_at {
                Some(level) => indents.truncate(level),
                None => {
                    indents.truncate(indents.partition_point(|&indent| indent < piece.indent));
                    indents.push(piece.indent);
                }
            }
            level = indents.len();
            text.extend(["\n".repeat(piece.breaks.min(2)), "    ".repeat(level)]);
        } else if piece.is_comment {
            text += "  ";
        } else if !previous.no_space[1] && !piece.no_space[0] {
            text += " ";
        }
        text += piece.text;
        open.extend(matches!(piece.text, "(" | "[" | "{").then_some(level));
    }
    text
}
