//! Parses the text of a game file into a syntax tree, and formats such text. The grammar is `grammar/cgl.pest`, and
//! only this folder uses the parser generator pest.
//!
//! A text is scanned into tokens and cut into declarations. Each declaration is checked for unknown characters,
//! unbalanced brackets and depth, and is then parsed alone, so a mistake in one never hides a mistake in the next.

pub mod ast;
mod build;
mod foreign;
mod format;
mod mistakes;
mod nesting;
mod precedence;
mod spelling;
mod stray;
pub mod token;

use pest::Parser;
use pest::iterators::Pairs;

use crate::base::budget::with_stack;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::source::{FileId, Sources, Span};
use ast::{Binders, Declaration, DeclarationKind, Expr, File};
use build::Builder;
use token::{Kind, Token};

pub use format::{Spelling, format};
pub use spelling::SPELLINGS;
pub use token::{CONTEXTUAL, RESERVED};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/cgl.pest"]
struct Grammar;

/// Parses a whole file. A faulty declaration is reported, and kept in the tree as `Broken`.
pub fn parse_file(sources: &Sources, file: FileId, diagnostics: &mut Vec<Diagnostic>) -> File {
    let (tokens, comments) = token::scan(&sources.file(file).text, file);
    let mut declarations = Vec::new();
    let mut after_fault = false;
    for tokens in token::declarations(&tokens) {
        let span = tokens[0].span.to(tokens[tokens.len() - 1].span);
        let parsed = stray::reject(sources, tokens, parse(sources, tokens, Rule::declaration, Builder::declaration));
        // An indented `let` or `sum` after a fault is most likely the rest of that declaration.
        let echo = after_fault && tokens[0].may_be_operand() && !tokens[0].in_first_column;
        after_fault = echo || parsed.is_err();
        let kind = match parsed {
            Ok(kind) if !echo => kind,
            failed => {
                diagnostics.extend(failed.err().filter(|_| !echo).into_iter().flatten());
                let words = tokens.iter().filter(|token| token.kind == Kind::Word);
                DeclarationKind::Broken { words: words.map(|word| word.text.to_owned()).collect() }
            }
        };
        declarations.push(Declaration { kind, span, keyword: tokens[0].span });
    }
    stray::keep_one(sources, file, diagnostics);
    for &comment in &comments {
        if sources.text(comment).trim_end().contains(['\u{85}', '\u{2028}', '\u{2029}']) {
            let warning =
                Diagnostic::warning(Code::HiddenByComment, "this comment goes on past a Unicode line separator");
            diagnostics.push(warning.at(comment, "all of this is one comment").help("end the line with the Enter key"));
        }
    }
    File { declarations, comments }
}

/// Parses a text that is one or more expressions between commas, as the command line gives them.
pub fn parse_expressions(sources: &Sources, file: FileId) -> Result<Vec<Expr>, Vec<Diagnostic>> {
    let (tokens, _) = token::scan(&sources.file(file).text, file);
    if tokens.is_empty() {
        let error = Diagnostic::error(Code::ExpectedExpression, "expected an expression, but there is none")
            .at(Span::new(file, 0, 0), "nothing here")
            .help("write a value, such as `3`, `[3, 5]`, or `{}` for the empty set");
        return Err(vec![error]);
    }
    parse(sources, &tokens, Rule::expressions, Builder::expressions)
}

/// Parses a text that is what stands between `forall` and its colon.
pub fn parse_binders(sources: &Sources, file: FileId) -> Result<Box<Binders>, Vec<Diagnostic>> {
    let (tokens, _) = token::scan(&sources.file(file).text, file);
    if tokens.is_empty() {
        let error =
            Diagnostic::error(Code::ExpectedExpression, "expected a variable and its values, but there is none");
        return Err(vec![error.at(Span::new(file, 0, 0), "nothing here").help(mistakes::BINDINGS)]);
    }
    parse(sources, &tokens, Rule::bindings, Builder::bindings)
}

fn parse<T>(
    sources: &Sources,
    tokens: &[Token],
    rule: Rule,
    build: impl FnOnce(&Builder, Pairs<Rule>) -> Result<T>,
) -> Result<T, Vec<Diagnostic>> {
    let foreign_symbols = foreign::find(tokens);
    if !foreign_symbols.is_empty() {
        return Err(foreign_symbols);
    }
    let imbalance = nesting::check(tokens).map_err(|too_deep| vec![too_deep])?;
    let span = tokens[0].span.to(tokens[tokens.len() - 1].span);
    // The deepest expression allowed needs a few megabytes of stack in an unoptimised build.
    let parsed = stacker::maybe_grow(4 << 20, 16 << 20, || Grammar::parse(rule, sources.text(span)).map_err(Box::new));
    match parsed {
        Ok(pairs) => with_stack(|| build(&Builder { origin: span }, pairs)),
        Err(error) => Err(mistakes::explain(tokens, &error, imbalance, rule)),
    }
    .map_err(|error| vec![error])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> (Sources, File, Vec<Diagnostic>) {
        let mut sources = Sources::default();
        let id = sources.add("test.game", text);
        let mut diagnostics = Vec::new();
        let file = parse_file(&sources, id, &mut diagnostics);
        (sources, file, diagnostics)
    }

    #[test]
    fn comments_and_declarations_keep_their_spans() {
        let (sources, file, _) = parsed("# one\ngame g \"#1\" # two\nlet k = 1 + # three\n 2 sum [] ");
        let comments: Vec<_> = file.comments.iter().map(|&span| sources.text(span)).collect();
        assert_eq!(comments, ["# one", "# two", "# three"]);
        let texts: Vec<_> = file.declarations.iter().map(|it| sources.text(it.span)).collect();
        assert_eq!(texts, ["game g \"#1\"", "let k = 1 + # three\n 2", "sum []"]);
    }

    #[test]
    fn parsing_recovers_at_the_next_declaration() {
        let (_, file, diagnostics) = parsed("game g\nlet a = (1\nlet b = 2\nmove m(A, B) true\npiles [b]");
        let broken = |it: &Declaration| matches!(it.kind, DeclarationKind::Broken { .. });
        let broken: Vec<bool> = file.declarations.iter().map(broken).collect();
        assert_eq!(broken, [false, true, false, true, false]);
        assert_eq!(diagnostics.len(), 2);
    }

    #[test]
    fn the_grammar_reserves_the_words_that_the_scanner_does() {
        for word in RESERVED {
            assert!(Grammar::parse(Rule::name, word).is_err(), "{word}");
            assert!(Grammar::parse(Rule::name, &format!("{word}x")).is_ok(), "{word}x");
        }
    }
}
