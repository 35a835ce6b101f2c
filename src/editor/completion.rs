//! Code completion. The declaration at the cursor is usually half typed and does not parse, so this works on tokens.

use super::Draft;
use super::names::{KEYWORDS, Meaning};
use crate::base::source::Span;
use crate::check::Builtin;
use crate::check::tree::Global;
use crate::syntax::token::{self, Kind};
use crate::syntax::{CONTEXTUAL, RESERVED, SPELLINGS};

/// One completion that is offered at the cursor.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Suggestion {
    /// The word that the typed text is matched against.
    pub word: String,
    /// The text that is inserted.
    pub text: String,
    /// The kind of thing that the word names.
    pub kind: SuggestionKind,
    /// A description in Markdown, which may be empty.
    pub description: String,
}

/// What a [`Suggestion`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SuggestionKind {
    /// A name that is bound within the declaration.
    Variable,
    /// A `param` or a `let`.
    Constant,
    /// A built-in function, or a function that the file defines.
    Function,
    /// A part of a `state`.
    Part,
    /// A game that `use` brings in.
    Game,
    /// A reserved word.
    Keyword,
    /// A mathematical symbol, found by its name.
    Symbol,
}

impl Draft {
    /// The span of the partial word before the cursor, and the completions that may replace it. `None` in a comment, in
    /// a string, and just after `..`.
    pub fn suggestions(&self, offset: usize) -> Option<(Span, Vec<Suggestion>)> {
        let (tokens, comments) = self.tokens();
        let is_inside = |span: Span| span.start() < offset && offset <= span.end();
        let own = tokens.iter().find(|token| is_inside(token.span));
        if comments.into_iter().any(is_inside)
            || own.is_some_and(|token| token.kind == Kind::String || token.text == "..")
        {
            return None;
        }
        let start = own.filter(|token| token.kind == Kind::Word).map_or(offset, |token| token.span.start());
        let declaration =
            token::declarations(&tokens).take_while(|tokens| tokens[0].span.start() < start).last().unwrap_or_default();
        let mut found = indexmap::IndexMap::new();
        let mut add = |word: &str, text: &str, kind, description: String| {
            found.entry(text.to_owned()).or_insert(Suggestion {
                word: word.to_owned(),
                text: text.to_owned(),
                kind,
                description,
            });
        };
        let before = tokens.iter().rev().find(|token| token.span.start() < start);
        let is_after_dot = before.is_some_and(|token| token.kind == Kind::Dot);
        let is_in_head =
            declaration.iter().take_while(|token| token.span.start() < start).all(|token| token.text != ":");
        let names_parts = declaration.first().is_some_and(|first| matches!(first.text, "start" | "move")) && is_in_head;
        for (part, name) in self.module.part_names.iter().enumerate().filter(|_| is_after_dot || names_parts) {
            add(name, name, SuggestionKind::Part, self.describe(name, Meaning::Part(part)));
        }
        if is_after_dot {
            return Some((Span::new(self.file, start, offset), found.into_values().collect()));
        }
        for (name, &(global, _)) in self.module.names.iter().filter(|(_, name)| name.1.start() < start) {
            let kind = match global {
                Global::Constant(_) => SuggestionKind::Constant,
                Global::Function(_) => SuggestionKind::Function,
                Global::Game(_) => SuggestionKind::Game,
            };
            add(name, name, kind, self.describe(name, Meaning::Global(global)));
        }
        // Only claims, and the functions that serve them, may ask about solved games.
        let may_ask = declaration.first().is_some_and(|first| matches!(first.text, "claim" | "let"));
        for (name, builtin) in Builtin::names().filter_map(|name| Some((name, Builtin::named(name)?))) {
            if may_ask || !matches!(builtin, Builtin::Query(_)) {
                add(name, name, SuggestionKind::Function, self.describe(name, Meaning::Builtin(builtin)));
            }
        }
        for token in declaration
            .iter()
            .skip(2)
            .filter(|token| token.is_name() && token.span.start() != start && Builtin::named(token.text).is_none())
        {
            add(token.text, token.text, SuggestionKind::Variable, String::new());
        }
        for word in RESERVED.into_iter().chain(CONTEXTUAL) {
            add(
                word,
                word,
                SuggestionKind::Keyword,
                KEYWORDS.iter().find(|keyword| keyword.0 == word).map_or("", |keyword| keyword.1).to_owned(),
            );
        }
        let named = [
            ("notin", "∉"),
            ("implies", "⇒"),
            ("iff", "⇔"),
            ("neq", "≠"),
            ("leq", "≤"),
            ("geq", "≥"),
            ("subseteq", "⊆"),
            ("subsetneq", "⊊"),
            ("emptyset", "∅"),
        ];
        for (word, symbol) in SPELLINGS.into_iter().filter(|pair| RESERVED.contains(&pair.0)).chain(named) {
            add(word, symbol, SuggestionKind::Symbol, String::new());
        }
        Some((Span::new(self.file, start, offset), found.into_values().collect()))
    }
}
