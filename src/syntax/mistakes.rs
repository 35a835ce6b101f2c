//! Turns a parse failure into the mistake that the author most likely made.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::Rule;
use super::nesting::Imbalance;
use super::token::{CONTEXTUAL, Kind, RESERVED, Token, declaration_words};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::words::{listed, nearest, shorten};

/// How the text of `--over` is written.
pub const BINDINGS: &str = "give each parameter its values, as in `n in 1..10` or `a, b in 0..7 where a <= b`";

/// The diagnostic for pest's `error`, which came from parsing `tokens` by the rule `entry`.
pub fn explain(tokens: &[Token], error: &Error<Rule>, imbalance: Option<Imbalance>, entry: Rule) -> Diagnostic {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let offset = tokens[0].span.start() + offset;
    let at = tokens.partition_point(|token| token.span.end() <= offset);
    let expected = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
        ErrorVariant::CustomError { .. } => &[],
    };
    let failure = Failure { tokens, at, expected, entry };
    if let Some(imbalance) = imbalance.as_ref().filter(|imbalance| imbalance.at <= at && !failure.size_follows_header())
    {
        return imbalance.error.clone();
    }
    failure
        .misspelt_keyword()
        .or_else(|| failure.reserved_name())
        .or_else(|| failure.faulty_binders())
        .or_else(|| failure.missing_colon())
        .or_else(|| imbalance.map(|imbalance| imbalance.error))
        .unwrap_or_else(|| failure.unexpected())
}

/// A parse failure. Each method that gives an `Option<Diagnostic>` recognises one kind of mistake, and gives `None` if
/// the failure is not of that kind.
struct Failure<'a> {
    tokens: &'a [Token<'a>],
    /// The index of the first token that does not fit; the length of `tokens` if they ended early.
    at: usize,
    expected: &'a [Rule],
    entry: Rule,
}

impl Failure<'_> {
    fn found(&self) -> Option<&Token<'_>> {
        self.tokens.get(self.at)
    }

    fn previous(&self) -> Option<&Token<'_>> {
        self.tokens.get(self.at.checked_sub(1)?)
    }

    fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    fn expects_operand(&self) -> bool {
        [Rule::expr, Rule::domain, Rule::integer].into_iter().any(|rule| self.expects(rule))
    }

    fn expects_name(&self) -> bool {
        [Rule::name, Rule::group, Rule::binders].into_iter().any(|rule| self.expects(rule))
    }

    /// Whether the bar that does not fit opens a size where a `:` was due, as in `move m(A, B) |A| = 1`.
    fn size_follows_header(&self) -> bool {
        let rest = &self.tokens[self.at..];
        let doubled = rest.get(1).is_some_and(|next| next.text == "|") && self.expects(Rule::times);
        let paired = rest.iter().filter(|token| token.text == "|").count().is_multiple_of(2);
        self.found().is_some_and(|found| found.text == "|") && self.missing_colon().is_some() && paired && !doubled
    }

    /// Recognises a misspelt keyword: either the token that does not fit, or the token before, which parsed as a name.
    fn misspelt_keyword(&self) -> Option<Diagnostic> {
        const LEADING: [&str; 6] = ["forall", "exists", "not", "if", "let", "fold"];
        let slip = |token: &Token, words: &[&'static str]| {
            let word = nearest(token.text, words.iter().copied()).filter(|_| token.is_name())?;
            Some(misspelt(token, word))
        };
        let found = self.found()?;
        if let Some(next) = self.tokens.get(self.at + 1).filter(|next| found.text == "for" && next.text == "all") {
            let both = Token { span: found.span.to(next.span), text: "for all", ..*found };
            return Some(misspelt(&both, "forall"));
        }
        if ["left", "right"].contains(&found.text)
            && self.previous().is_some_and(|before| before.text == ")")
            && self.missing_colon().is_some()
        {
            let whole = format!("for {}", found.text);
            let error = Diagnostic::error(Code::MisspeltKeyword, format!("`{}` needs `for` before it", found.text));
            return Some(error.at(found.span, "here").help(format!("write `{whole}`")).fix(whole));
        }
        let starts_operand = found.ends_operand() && found.depth_change() == 0 || found.text == "|";
        let before = self.previous().filter(|_| starts_operand && !found.in_first_column);
        let trailing: Vec<&str> = if found.in_first_column {
            declaration_words().collect()
        } else {
            let modifiers = CONTEXTUAL[2..].iter().copied().filter(|_| self.expects(Rule::kw_changes));
            modifiers.chain(RESERVED).filter(|word| !matches!(*word, "true" | "false")).collect()
        };
        before.and_then(|before| slip(before, &LEADING)).or_else(|| slip(found, &trailing))
    }

    fn reserved_name(&self) -> Option<Diagnostic> {
        // `sum` passes as the start of a call, so it fails one token later.
        let bare_sum = self.previous().filter(|last| last.text == "sum" && self.at > 1);
        let word = bare_sum.or(self.found().filter(|found| {
            let as_operand = self.expects_operand() && found.is_declaration_word();
            let as_name = self.expects_name() && !self.expects_operand();
            found.is_reserved() && (as_operand || as_name)
        }))?;
        let error = Diagnostic::error(
            Code::ReservedWord,
            format!("`{}` is a reserved word, so it cannot be a name", word.text),
        );
        Some(error.at(word.span, "reserved").help(format!("choose another name, such as `{}_` or `my_{0}`", word.text)))
    }

    fn faulty_binders(&self) -> Option<Diagnostic> {
        let found = self.found()?;
        let mut depth = 0;
        let clause = self.tokens[..self.at].iter().rev().find(|token| {
            depth += token.depth_change();
            depth > 0 || depth == 0 && matches!(token.text, "where" | "for" | ":" | "forall" | "∀" | "exists" | "∃")
        });
        let after_where = clause.filter(|token| token.text == "where");
        let binds_more = self.tokens[self.at + 1..].iter().take(12).any(|token| matches!(token.text, "in" | "∈"));
        match (found.text, after_where) {
            ("if", _) if self.expects(Rule::kw_where) => Some(
                Diagnostic::error(Code::IfForWhere, "a condition on the variables starts with `where`, not `if`")
                    .at(found.span, "write `where`")
                    .help("write `[x for x in S where condition]`; `if` always goes with `then` and `else`"),
            ),
            ("," | "for", Some(clause)) if binds_more => Some(
                Diagnostic::error(Code::WhereBetweenBinders, "`where` must come after all the variables")
                    .at(clause.span, "this `where`")
                    .at(found.span, "is followed by more variables")
                    .help("move the condition to the end: `x in S, y in T where condition`"),
            ),
            ("," | "where", Some(_)) => Some(
                Diagnostic::error(Code::SecondCondition, "`where` takes one condition")
                    .at(found.span, "write `and`")
                    .help("join the conditions: `x in S where p and q`"),
            ),
            ("for", None) if self.expects(Rule::kw_where) => Some(
                Diagnostic::error(Code::SecondFor, "one `for` introduces all the variables")
                    .at(found.span, "write `,`")
                    .help("write `[f(x, y) for x in S, y in T]`"),
            ),
            _ => None,
        }
    }

    fn missing_colon(&self) -> Option<Diagnostic> {
        let last = self.previous().filter(|_| self.expects(Rule::colon) && !self.expects(Rule::close_curly))?;
        let error = Diagnostic::error(Code::MissingColon, format!("expected `:` after `{}`", last.text));
        Some(
            error.at(last.span, "a `:` must follow this").fix(format!("{}:", last.text)).help(
                "a colon comes before the body, as in `move take(A, B): …`, `forall x in S: …` and `let k = 2: …`",
            ),
        )
    }

    fn unexpected(&self) -> Diagnostic {
        let Some(last) = self.previous() else {
            let first = &self.tokens[0];
            return if self.entry == Rule::declaration {
                not_a_declaration(first)
            } else {
                self.expected_instead(first)
            };
        };
        match self.found() {
            Some(found) if self.expects(Rule::EOI) && found.in_first_column && found.kind == Kind::Word => {
                not_a_declaration(found)
            }
            Some(found)
                if self.expects(Rule::times)
                    && (found.is_name() || found.kind == Kind::Integer || found.text == "(") =>
            {
                let left = shorten(last.text, 20);
                let right = shorten(found.text, 20);
                Diagnostic::error(Code::MissingOperator, format!("nothing joins `{left}` and `{right}`"))
                    .at(last.span.to(found.span), "an operator or a comma is missing")
                    .help("a product needs `*`, as in `2 * n`, and conditions are joined by `and` or `or`")
            }
            found => self.expected_instead(found.unwrap_or(last)),
        }
    }

    fn expected_instead(&self, token: &Token) -> Diagnostic {
        const WANTED: [(Rule, &str); 17] = [
            (Rule::kw_then, "`then`"),
            (Rule::kw_else, "`else`"),
            (Rule::kw_in, "`in`"),
            (Rule::member, "`in`"),
            (Rule::equals, "`=`"),
            (Rule::parameters, "`(`"),
            (Rule::open_round, "`(`"),
            (Rule::string, "a text in double quotes"),
            (Rule::comma, "`,`"),
            (Rule::kw_for, "`for`"),
            (Rule::close_round, "`)`"),
            (Rule::close_square, "`]`"),
            (Rule::close_curly, "`}`"),
            (Rule::bar, "`|`"),
            (Rule::times, "an operator"),
            (Rule::colon, "`:`"),
            (Rule::EOI, "nothing more"),
        ];
        let (code, wanted) = if self.expects_operand() {
            (Code::ExpectedExpression, "an expression".to_owned())
        } else if self.expects_name() {
            (Code::ExpectedName, "a name".to_owned())
        } else {
            let after_operand = self.expects(Rule::times);
            let is_implied = |rule: Rule, text: &str| after_operand && (text == "`(`" || rule == Rule::member);
            let wanted = WANTED.iter().filter(|(rule, text)| self.expects(*rule) && !is_implied(*rule, text));
            let bound = (self.expects(Rule::at_most) && !after_operand).then_some(&(Rule::at_most, "`<=`"));
            let wanted = bound.into_iter().chain(wanted);
            (Code::UnexpectedText, listed(wanted.map(|(_, text)| (*text).to_owned()), "or"))
        };
        let text = shorten(token.text, 20);
        let (message, label) = match self.found() {
            Some(_) => (format!("expected {wanted}, but found `{text}`"), "this does not fit here"),
            None => (format!("expected {wanted} after `{text}`"), "something must follow this"),
        };
        Diagnostic::error(code, message).at(token.span, label).help(self.example())
    }

    /// A help text that shows how to write the construct that was being parsed.
    fn example(&self) -> &'static str {
        if self.expects(Rule::kw_then) || self.expects(Rule::kw_else) {
            return "write `if condition then a else b`; for a condition without `else`, write `p => q`";
        }
        if self.entry == Rule::bindings {
            return BINDINGS;
        }
        if self.expects(Rule::kw_in) {
            return "each variable needs a set or a list to range over, as in `forall x in S: …`";
        }
        match self.tokens[0].text {
            _ if self.entry != Rule::declaration => "write an expression, such as `3`, `[3, 5]` or `grundy(A) = 0`",
            "game" => "write `game name` or `game name \"Title\"`; a name has only letters, digits and `_`",
            "use" => "write `use \"other.game\"`",
            "param" => "write `param n = 5`",
            "let" => "write `let k = 5` for a constant, or `let f(x) = x + 1` for a function",
            "piles" | "heaps" => "write a list of sizes, as in `piles [3, 5]`",
            "start" => "write a position, as in `start [3, 5]`, or on a `state` board `start pile = 9, limit = 2`",
            "state" => {
                "give each part a bound, as in `state pile <= 20, free <= 1..9, token in 1..9`; `start` gives their first values"
            }
            "loopy" => "`loopy` stands alone",
            "stones" => "write a set, as in `stones 1..9`",
            "sum" => "write a list of games, as in `sum [nim(), kayles(n = 5)]`",
            "adjacent" => "a whole clause looks like `adjacent(x, y): |x - y| = 1`",
            "position" => "a whole clause looks like `position(A): |A| != 1`",
            "measure" => "a whole clause looks like `measure(A): |A[1]|`",
            "claim" => "a whole claim looks like `claim name(A): grundy(A) = |A| mod 3`",
            _ => {
                "a whole move looks like `move take(A, B): |A - B| <= 2`; `for left`, `changes …` or `into …` may come before the colon"
            }
        }
    }
}

fn misspelt(token: &Token, keyword: &str) -> Diagnostic {
    let text = token.text;
    let error = if text.to_lowercase() == keyword {
        Diagnostic::error(Code::KeywordCase, format!("`{text}` is not a keyword: keywords are in lower case"))
    } else {
        Diagnostic::error(Code::MisspeltKeyword, format!("`{text}` is not a keyword"))
    };
    error.at(token.span, format!("did you mean `{keyword}`?")).help(format!("write `{keyword}`")).fix(keyword)
}

fn not_a_declaration(token: &Token) -> Diagnostic {
    let words = listed(declaration_words().map(|word| format!("`{word}`")), "or");
    Diagnostic::error(Code::ExpectedDeclaration, format!("`{}` does not start a declaration", shorten(token.text, 20)))
        .at(token.span, "expected a declaration")
        .help(format!("a declaration starts with {words}; a comment starts with `#`"))
}
