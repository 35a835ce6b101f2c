//! The text of the file that `cgl new` writes: a template, or a copy of another game.

use crate::base::diagnostic::{Result, Severity};
use crate::base::encoding::stray_bytes;
use crate::base::source::{FileId, Sources, Span};
use crate::syntax::ast::DeclarationKind;
use crate::syntax::{parse_file, token};

const FRESH: &str = r#"# Take one, two or three stones from the pile.
game NAME

# The board. Others are `stones 1..9`, `heaps [12]` and `state pile <= 9, last <= 3`.
param n = 10
piles [n]

# When may the position A become B? Each B that is asked about is a proper subset of A.
move take(A, B): |A - B| <= 3

# Something that you believe of every position. `cgl check` tests it.
claim remainder(A): grundy(A) = |A| mod 4
"#;

/// A valid name for a game that is as close as possible to a file's stem.
pub fn identifier(stem: &str) -> String {
    let is_name =
        |text: &str| matches!(&token::scan(text, FileId::NONE).0[..], [only] if only.is_name() && only.text == text);
    let name: String = stem.chars().map(|c| if is_name(&format!("_{c}")) { c } else { '_' }).collect();
    if is_name(&name) && name != "X" { name } else { format!("my_{name}") }
}

/// The template for a new game with this name.
pub fn fresh(name: &str) -> String {
    FRESH.replace("NAME", name)
}

/// Fails if the file has bytes that could not be decoded, which a copy would lose.
pub fn check_copy(sources: &Sources, file: FileId) -> Result<()> {
    let source = sources.file(file);
    if source.has_stray_bytes { Err(stray_bytes(Severity::Error, &source.name)) } else { Ok(()) }
}

/// The text of a file with its game renamed to `name`, and each `use` path replaced by `moved(path)`. The file must
/// parse.
pub fn copy(sources: &Sources, file: FileId, name: &str, moved: &dyn Fn(&str) -> String) -> String {
    let edits =
        parse_file(sources, file, &mut Vec::new()).declarations.into_iter().filter_map(|declaration| match declaration
            .kind
        {
            DeclarationKind::Game { name: old, .. } => Some((old.span, name.to_owned())),
            DeclarationKind::Use { path, span } => {
                Some((span, format!("\"{}\"", moved(&path).replace('\\', "\\\\").replace('"', "\\\""))))
            }
            _ => None,
        });
    let mut text = sources.file(file).text.clone();
    edits.rev().for_each(|(span, new): (Span, String)| text.replace_range(span.start()..span.end(), &new));
    text
}
