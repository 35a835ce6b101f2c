//! The pieces that all text shares: wrapped paragraphs, and games, positions and moves in words.

use std::io::{self, Write};

use super::{WIDTH, printable};

use crate::base::convert::Convert;
use crate::check::tree::Module;
use crate::eval::{Position, Scheme};

/// Writes `text` wrapped, with every line indented.
pub fn paragraph(out: &mut dyn Write, indent: &str, text: &str) -> io::Result<()> {
    hanging(out, indent, indent, text)
}

/// Writes `text` wrapped, with `first` before its first line and `indent` before the others.
pub fn hanging(out: &mut dyn Write, first: &str, indent: &str, text: &str) -> io::Result<()> {
    let options = textwrap::Options::new(WIDTH).initial_indent(first).subsequent_indent(indent).break_words(false);
    writeln!(
        out,
        "{}",
        textwrap::fill(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation)).replace('\u{A0}', " ")
    )
}

/// A position as text for a sentence. A short one gets no-break spaces, so that wrapping keeps it on one line.
pub fn phrase(scheme: &Scheme, position: &Position) -> String {
    let text = scheme.show_position(position);
    if text.len() <= 50 { text.replace(' ', "\u{A0}") } else { text }
}

/// Like [`phrase`], but a long set with more than half of the stones is written by those it lacks, as in `X - {3}`.
pub(super) fn compact(scheme: &Scheme, position: &Position) -> String {
    let whole = scheme.stones().len().narrow::<u32>();
    let text = phrase(scheme, position);
    match position {
        Position::Stones(stones) if text.chars().count() > 32 && 2 * stones.len() > whole as usize => {
            let lacking: Vec<u32> = (0..whole).filter(|stone| stones.binary_search(stone).is_err()).collect();
            if lacking.is_empty() {
                "X".to_owned()
            } else {
                format!("X\u{A0}-\u{A0}{}", phrase(scheme, &Position::Stones(lacking)))
            }
        }
        _ => text,
    }
}

pub fn heading(out: &mut dyn Write, scheme: &Scheme) -> io::Result<()> {
    paragraph(out, "", &described(scheme))
}

pub(super) fn title(module: &Module) -> String {
    printable(module.title.as_ref().filter(|title| !title.trim().is_empty()).unwrap_or(&module.name))
}

/// The game's title, and its parameters.
pub(super) fn described(scheme: &Scheme) -> String {
    let title = title(&scheme.module);
    let params = parameters(scheme);
    if params.is_empty() { title } else { format!("{title}, with {params}") }
}

pub(super) fn parameters(scheme: &Scheme) -> String {
    let each =
        scheme.params().map(|(name, value)| format!("{name} = {}", scheme.show(value, 50)).replace(' ', "\u{A0}"));
    each.collect::<Vec<_>>().join(", ")
}

/// The distinct numbers in ascending order, with runs of five or more shortened, as in `0, …, 7, 9`.
pub(super) fn runs(mut numbers: Vec<u32>) -> String {
    numbers.sort_unstable();
    numbers.dedup();
    let run = |run: &[u32]| match run {
        [first, _, _, _, .., last] => vec![format!("{first}, …, {last}")],
        _ => run.iter().map(u32::to_string).collect(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).flat_map(run).collect::<Vec<_>>().join(", ")
}
