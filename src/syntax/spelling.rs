//! The ways in which each operator may be written.

use super::ast::Op;

/// Each ASCII spelling with the symbol that means the same.
pub const SPELLINGS: [(&str, &str); 17] = [
    ("forall", "∀"),
    ("exists", "∃"),
    ("in", "∈"),
    ("not in", "∉"),
    ("and", "∧"),
    ("or", "∨"),
    ("not", "¬"),
    ("=>", "⇒"),
    ("<=>", "⇔"),
    ("!=", "≠"),
    ("<=", "≤"),
    (">=", "≥"),
    ("union", "∪"),
    ("intersect", "∩"),
    ("cross", "×"),
    ("xor", "⊕"),
    ("{}", "∅"),
];
/// Each ASCII spelling with a symbol that the formatter turns into ASCII, but never writes in its place.
pub const ONE_WAY: [(&str, &str); 6] = [("<=", "⊆"), ("<", "⊊"), (">=", "⊇"), (">", "⊋"), ("-", "−"), ("-", "∖")];

/// The symbols that are in neither table.
const OTHERS: [&str; 18] =
    ["=", "==", "..", "+", "\\", "*", "/", "%", "^", "(", ")", "[", "]", "{", "}", "|", ",", ":"];

/// Whether the language has this symbol.
pub fn is_symbol(text: &str) -> bool {
    OTHERS.contains(&text) || SPELLINGS.iter().chain(&ONE_WAY).any(|pair| pair.0 == text || pair.1 == text)
}

impl Op {
    /// The ASCII spelling of a comparison or of a difference.
    pub fn sign(self) -> &'static str {
        match self {
            Op::Equal => "=",
            Op::Unequal => "!=",
            Op::Less => "<",
            Op::AtMost => "<=",
            Op::Greater => ">",
            Op::AtLeast => ">=",
            _ => "-",
        }
    }
}
