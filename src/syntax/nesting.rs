//! Checks the depth of nesting and the balance of brackets on the tokens, so that the recursive parser never sees a
//! text deep enough to overflow the stack.

use super::token::Token;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::source::Span;

pub const MAX_DEPTH: usize = 200;

/// A bracket or bar without its partner.
pub struct Imbalance {
    /// The index of the token at which the imbalance was found.
    pub at: usize,
    pub error: Diagnostic,
}

#[derive(Clone, Copy, PartialEq)]
enum Open {
    /// A bracket or bar, by its token's index.
    Bracket(usize),
    Negate,
    Not,
    /// `forall`, `exists`, `let`, `fold` or `if`, before its `:` or `else`.
    Head,
    /// One of the constructs of `Head`, after its `:` or `else`. Its body reaches as far to the right as it can.
    Body,
}

/// The first imbalance in `tokens`, or `None` if they are balanced. Fails if they nest too deep.
pub fn check(tokens: &[Token]) -> Result<Option<Imbalance>> {
    let mut stack = Vec::new();
    let mut imbalance = None;
    for (at, token) in tokens.iter().enumerate() {
        let mut end = |ends: &[Open]| while stack.pop_if(|open| ends.contains(open)).is_some() {};
        match token.text {
            "(" | "[" | "{" => stack.push(Open::Bracket(at)),
            "|" if !token.after_operand => stack.push(Open::Bracket(at)),
            ")" | "]" | "}" | "|" => {
                end(&[Open::Negate, Open::Not, Open::Head, Open::Body]);
                let opener = innermost(&stack, tokens);
                if opener.is_some_and(|opener| closer(opener.text) == token.text) {
                    stack.pop();
                } else {
                    imbalance.get_or_insert_with(|| Imbalance { at, error: mismatch(tokens, at, opener) });
                }
            }
            "-" | "−" if !token.after_operand => stack.push(Open::Negate),
            "not" | "¬" if !token.after_operand => stack.push(Open::Not),
            // At the top level of a file, `let` encloses nothing.
            "let" if at == 0 => {}
            "forall" | "∀" | "exists" | "∃" | "let" | "fold" | "if" => stack.push(Open::Head),
            "," | "for" | "where" | "then" => end(&[Open::Negate, Open::Not, Open::Body]),
            ":" | "else" => {
                end(&[Open::Negate, Open::Not, Open::Body]);
                if let Some(open @ Open::Head) = stack.last_mut() {
                    *open = Open::Body;
                }
            }
            "and" | "∧" | "or" | "∨" | "=>" | "⇒" | "<=>" | "⇔" => end(&[Open::Negate, Open::Not]),
            "^" | "." => {}
            _ if token.after_operand => end(&[Open::Negate]),
            _ => {}
        }
        if stack.len() > MAX_DEPTH {
            return Err(too_deep(token.span));
        }
    }
    let unclosed = innermost(&stack, tokens).map(|opener| Imbalance { at: tokens.len(), error: unclosed(opener) });
    Ok(imbalance.or(unclosed))
}

pub fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(Code::TooDeep, format!("expressions may nest at most {MAX_DEPTH} deep"))
        .at(span, "this goes past the limit")
        .help("give some inner part a name with a top-level `let`")
}

fn innermost<'t>(stack: &[Open], tokens: &'t [Token<'t>]) -> Option<&'t Token<'t>> {
    stack.iter().rev().find_map(|open| match open {
        Open::Bracket(at) => Some(&tokens[*at]),
        _ => None,
    })
}

fn closer(opener: &str) -> &'static str {
    match opener {
        "(" => ")",
        "[" => "]",
        "{" => "}",
        _ => "|",
    }
}

fn unclosed(opener: &Token) -> Diagnostic {
    if opener.text == "|" {
        return Diagnostic::error(Code::MissingBar, "this `|` has no closing bar")
            .at(opener.span, "a size starts here")
            .help("a size has a bar on each side, as in `|A - B| = 1`");
    }
    Diagnostic::error(Code::MissingBracket, format!("this `{}` is never closed", opener.text))
        .at(opener.span, "opened here")
        .help(format!("add `{}` where it should end", closer(opener.text)))
}

/// Explains the closer at `at`, which does not fit `opener`.
fn mismatch(tokens: &[Token], at: usize, opener: Option<&Token>) -> Diagnostic {
    let token = &tokens[at];
    match opener {
        _ if token.text == "|" => stray_bar(tokens, at, opener),
        Some(opener) => unclosed(opener).at(token.span, format!("expected `{}` before this", closer(opener.text))),
        None => Diagnostic::error(Code::MissingBracket, format!("this `{}` closes nothing", token.text))
            .at(token.span, "no bracket is open here")
            .help("remove it, or add the opening bracket"),
    }
}

fn stray_bar(tokens: &[Token], at: usize, opener: Option<&Token>) -> Diagnostic {
    let bar = &tokens[at];
    let next = tokens.get(at + 1);
    let inside = || tokens[..at].iter().rev().take_while(|token| Some(token.span) != opener.map(|it| it.span));
    let in_set_builder =
        opener.is_some_and(|opener| opener.text == "{") && !inside().any(|token| matches!(token.text, ":" | "for"));
    let operand_follows = next.is_some_and(|next| next.ends_operand() && next.depth_change() == 0 || next.text == "(");
    match next {
        Some(next) if next.text == "|" && next.span.start() == bar.span.end() && !in_set_builder => {
            Diagnostic::error(Code::DoubleBar, "`||` does not mean \"or\"")
                .at(bar.span.to(next.span), "write `or`")
                .help("write `p or q` or `p ∨ q`; bars only measure, as in `|A|`")
        }
        _ if in_set_builder => Diagnostic::error(Code::BarInSet, "`|` does not mean \"such that\"")
            .at(bar.span, "write `:`")
            .help("write `{x in S: condition}` for a subset, or `{f(x) for x in S}` for an image"),
        _ if operand_follows => Diagnostic::error(Code::BarForDivides, "`|` does not mean \"divides\"")
            .at(bar.span, "bars only measure, as in `|A|`")
            .help("for \"d divides n\", write `n mod d = 0`"),
        _ => match opener {
            Some(opener) if tokens[..at].iter().filter(|token| token.text == "|").count() % 2 == 1 => {
                unclosed(opener).at(bar.span, format!("expected `{}` before this", closer(opener.text)))
            }
            _ => Diagnostic::error(Code::MissingBar, "this `|` has no opening bar")
                .at(bar.span, "a size ends here")
                .help("a size has a bar on each side, as in `|A - B| = 1`"),
        },
    }
}
