//! The scan that runs before parsing: tokens, comments, and where each declaration starts.

use pest::Parser;

use super::{Grammar, Rule};
use crate::base::source::{FileId, Span};

/// The words that cannot be names. The first fourteen start declarations.
pub const RESERVED: [&str; 33] = [
    "game",
    "use",
    "param",
    "let",
    "piles",
    "stones",
    "heaps",
    "sum",
    "adjacent",
    "position",
    "start",
    "measure",
    "move",
    "claim",
    "forall",
    "exists",
    "in",
    "where",
    "for",
    "fold",
    "if",
    "then",
    "else",
    "and",
    "or",
    "not",
    "union",
    "intersect",
    "cross",
    "xor",
    "mod",
    "true",
    "false",
];

/// The words that are keywords only after an operand, where no name could stand. The first two start declarations.
pub const CONTEXTUAL: [&str; 4] = ["state", "loopy", "changes", "into"];

pub fn declaration_words() -> impl Iterator<Item = &'static str> {
    RESERVED[..14].iter().chain(&CONTEXTUAL[..2]).copied()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Integer,
    String,
    Symbol,
    /// The dot of `A.pile`, which touches an operand before it and a word after it.
    Dot,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    /// Whether an operand has just ended, so that a `|` here closes and a `-` here subtracts.
    pub after_operand: bool,
    pub first_on_line: bool,
    /// Whether the token is first on its line, and not indented.
    pub in_first_column: bool,
}

impl Token<'_> {
    pub fn is_reserved(&self) -> bool {
        self.kind == Kind::Word && RESERVED.contains(&self.text)
    }

    /// Whether this token is a keyword in its context.
    pub fn is_keyword(&self) -> bool {
        self.is_reserved() || self.kind == Kind::Word && self.after_operand && CONTEXTUAL.contains(&self.text)
    }

    pub fn is_name(&self) -> bool {
        self.kind == Kind::Word && !self.is_keyword()
    }

    pub fn is_declaration_word(&self) -> bool {
        self.is_keyword() && declaration_words().any(|word| word == self.text)
    }

    /// Whether this is a declaration word that can also start an expression.
    pub fn may_be_operand(&self) -> bool {
        matches!(self.text, "let" | "sum")
    }

    pub fn ends_operand(&self) -> bool {
        match self.kind {
            Kind::Word => !self.is_keyword() || matches!(self.text, "true" | "false" | "loopy"),
            Kind::Dot => false,
            Kind::Integer | Kind::String => true,
            Kind::Symbol => matches!(self.text, ")" | "]" | "}" | "∅") || self.text == "|" && self.after_operand,
        }
    }

    /// How many brackets this opens, or minus how many it closes.
    pub fn depth_change(&self) -> isize {
        match self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

/// The tokens of `text`, and the spans of its comments.
pub fn scan(text: &str, file: FileId) -> (Vec<Token<'_>>, Vec<Span>) {
    let all = Grammar::parse(Rule::tokens, text).expect("every character is some token");
    let mut tokens = Vec::<Token>::new();
    let mut comments = Vec::new();
    for pair in all.flat_map(|tokens| tokens.into_inner()) {
        let start = pair.as_span().start();
        let end = pair.as_span().end();
        let span = Span::new(file, start, end);
        let kind = match pair.as_rule() {
            Rule::word => Kind::Word,
            Rule::integer => Kind::Integer,
            Rule::string | Rule::text => Kind::String,
            Rule::symbol => Kind::Symbol,
            _ => {
                comments.push(span);
                continue;
            }
        };
        if let ([.., operand, dot], Kind::Word) = (&mut tokens[..], kind)
            && (dot.text, dot.span.start(), dot.span.end()) == (".", operand.span.end(), start)
            && (operand.is_name() || matches!(operand.text, ")" | "]"))
        {
            dot.kind = Kind::Dot;
        }
        let previous = tokens.last();
        tokens.push(Token {
            kind,
            text: pair.as_str(),
            span,
            after_operand: previous.is_some_and(Token::ends_operand),
            first_on_line: previous.is_none_or(|last| text[last.span.end()..start].contains('\n')),
            in_first_column: start == 0 || text[..start].ends_with('\n'),
        });
    }
    (tokens, comments)
}

/// Cuts tokens into declarations. In a correct file layout decides nothing: a declaration starts
/// at each declaration word that follows an operand. Layout only helps to recover from a fault.
pub fn declarations<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    let mut depth = 0;
    tokens.chunk_by(move |last, next| {
        depth += last.depth_change();
        let follows_fault = last.kind == Kind::Symbol && super::foreign::is_foreign(last);
        let starts = next.is_declaration_word()
            && match (next.after_operand || follows_fault, next.first_on_line) {
                (true, first) => first || depth <= 0 && !follows_fault,
                (false, first) => first && !next.may_be_operand(),
            };
        if starts {
            depth = 0;
        }
        !starts
    })
}

/// The replacement `new` for `span` in `text`. If `new` is a keyword, it gets a space on each side where it would
/// otherwise run into a word.
pub fn spaced(text: &str, span: Span, new: &str) -> String {
    let is_in_word = |c: char| RESERVED.contains(&new) && (c.is_alphanumeric() || c == '_');
    let [before, after] = [text[..span.start()].ends_with(is_in_word), text[span.end()..].starts_with(is_in_word)]
        .map(|joins| if joins { " " } else { "" });
    format!("{before}{new}{after}")
}
