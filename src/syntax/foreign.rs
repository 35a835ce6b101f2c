//! Errors for the characters and spellings of other languages and keyboards, such as `&&` and curly quotes.

use super::spelling::is_symbol;
use super::token::{Kind, Token};
use crate::base::diagnostic::{Code, Diagnostic};

pub fn is_foreign(token: &Token) -> bool {
    token.kind == Kind::Symbol && !is_symbol(token.text)
}

/// One diagnostic for each kind of foreign symbol among `tokens`.
pub fn find(tokens: &[Token]) -> Vec<Diagnostic> {
    let mut found: Vec<Diagnostic> = Vec::new();
    for token in tokens.iter().filter(|token| is_foreign(token)) {
        let error = describe(token);
        let opens_text = matches!(error.code, Code::CurlyQuote | Code::UnclosedString | Code::SingleQuote);
        if found.iter().all(|earlier| earlier.code != error.code) {
            found.push(error);
        }
        if opens_text {
            // What follows is the inside of a title, in which anything may stand.
            break;
        }
    }
    found
}

fn describe(token: &Token) -> Diagnostic {
    let text = token.text;
    let error = |code, message: &str, label: &str, help: &str| {
        Diagnostic::error(code, message).at(token.span, label).help(help)
    };
    let instead = |code, ours: &str| {
        error(
            code,
            &format!("`{text}` is not an operator here"),
            &format!("write `{ours}`"),
            &format!("replace `{text}` by `{ours}`"),
        )
        .fix(ours)
    };
    let first = text.chars().next().expect("a token is not empty");
    match text {
        "&&" | "&" => instead(Code::Ampersands, "and")
            .help("write `p and q` or `p ∧ q`; the common part of two sets is `S intersect T`"),
        "!" | "~" => instead(Code::ExclamationMark, "not")
            .help("write `not p` or `¬p`; \"is not equal to\" is `!=`, and \"exactly one\" is `|{x in S: p}| = 1`"),
        "**" => instead(Code::ForeignOperator, "^"),
        "->" | "→" | "⟹" => instead(Code::ForeignOperator, "=>"),
        "<->" | "↔" | "⟺" => instead(Code::ForeignOperator, "<=>"),
        "=<" | "≦" | "⩽" => instead(Code::ForeignOperator, "<="),
        "≧" | "⩾" => instead(Code::ForeignOperator, ">="),
        "<>" => instead(Code::ForeignOperator, "!="),
        ":=" => instead(Code::ForeignOperator, "="),
        "·" | "⋅" | "∗" => instead(Code::ForeignOperator, "*"),
        "≡" => instead(Code::ForeignOperator, "=").help("for a congruence, write `a mod n = b mod n`"),
        "△" | "∆" | "⊖" => error(
            Code::ForeignOperator,
            &format!("`{text}` is not an operator here"),
            "no such operator",
            "for the elements in just one of two sets, write `(S - T) union (T - S)`",
        ),
        "÷" => instead(Code::ForeignOperator, "/"),
        "–" | "—" | "‐" => instead(Code::ForeignOperator, "-"),
        "∣" => instead(Code::ForeignOperator, "|"),
        "..." | "…" => {
            instead(Code::ForeignOperator, "..").help("the integers from 1 to n are `1..n`, without braces")
        }
        "⊂" | "⊃" => {
            let (strict, loose) =
                if text == "⊂" { ("`⊊` or `<`", "`⊆` or `<=`") } else { ("`⊋` or `>`", "`⊇` or `>=`") };
            error(
                Code::AmbiguousSubset,
                &format!("`{text}` is ambiguous: some authors let the two sets be equal, and others do not"),
                "may the sets be equal?",
                &format!("write {loose} if they may be equal, and {strict} if not"),
            )
            .fix(if text == "⊂" { "⊆" } else { "⊇" })
            .fix(if text == "⊂" { "⊊" } else { "⊋" })
        }
        "“" | "”" | "‘" | "’" | "„" | "「" | "」" => error(
            Code::CurlyQuote,
            &format!("`{text}` is a curly quote"),
            "word processors put these in",
            "write straight double quotes, as in `game nim \"Nim\"`",
        )
        .fix("\""),
        "\"" => error(
            Code::UnclosedString,
            "this text has no closing quote",
            "it starts here",
            "end it with `\"`; a title or a path must end on its line",
        ),
        "'" => error(
            Code::SingleQuote,
            "`'` has no meaning here",
            "a single quote",
            "a title or a path takes double quotes; for a name such as A′, write `A2`",
        ),
        ";" => error(
            Code::Semicolon,
            "`;` has no meaning here",
            "remove this",
            "declarations need nothing between them; join conditions with `and`",
        )
        .fix(""),
        "." => error(
            Code::FullStop,
            "`.` has no meaning here",
            "a single dot",
            "numbers are whole, a range is `1..n`, a part of a tuple is `p[1]`, a part of a `state` is `A.pile` with no space, and `:` ends the variables of `forall`",
        ),
        _ if text.starts_with("//") || text.starts_with("/*") => error(
            Code::SlashComment,
            &format!("`{}` does not start a comment", &text[..2]),
            "not a comment",
            "start a comment with `#`; to divide and round down, write `a / b`",
        )
        .fix(format!("#{}", text[2..].trim_end_matches("*/"))),
        _ => match half_width(first) {
            Some(plain) => error(
                Code::FullWidth,
                &format!("`{text}` is a full-width character"),
                &format!("write `{plain}`"),
                "switch the input method to half-width (direct) input for digits and punctuation",
            )
            .fix(plain),
            None if ('₀'..='₉').contains(&first) => error(
                Code::Subscript,
                &format!("`{text}` is a subscript"),
                "not an index",
                "write an index in square brackets, as in `A[1]`",
            ),
            None if "⁰¹²³⁴⁵⁶⁷⁸⁹".contains(first) => error(
                Code::Superscript,
                &format!("`{text}` is a superscript"),
                "not a power",
                "write a power with `^`, as in `n ^ 2`",
            ),
            None => error(
                Code::UnknownCharacter,
                &format!(
                    "the character `{}` (U+{:04X}) is not part of the language",
                    first.escape_debug(),
                    first as u32
                ),
                "unknown character",
                "remove it, or put it in a comment after `#`",
            ),
        },
    }
}

/// The ASCII character that a full-width character stands for, or `None` for any other character.
fn half_width(wide: char) -> Option<char> {
    match wide {
        '！'..='～' => char::from_u32(wide as u32 - 0xFEE0),
        '、' => Some(','),
        '。' => Some('.'),
        _ => None,
    }
}
