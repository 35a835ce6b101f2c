//! The types that the operators take and give. The comparisons are in `comparisons.rs`.

use super::Type;
use super::infer::Typer;
use super::lints::rounded_down;
use super::tree::{BoardKind, Expr, Kind, Module, Op, Operator};
use crate::base::convert::Convert;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::Span;
use crate::base::words::{counted, shorten};

/// An operand with its type.
pub type Typed<'e> = (&'e Expr, &'e Type);

impl Typer<'_> {
    /// Checks that each item is a number, and gives [`Type::Int`]. `what` names the construct in messages.
    pub fn numbers(&mut self, module: &Module, items: &[Expr], what: &str) -> Type {
        for item in items {
            let found = self.expr(module, item);
            self.require_number(item, &found, what);
        }
        Type::Int
    }

    pub fn negation(&mut self, module: &Module, inner: &Expr) -> Type {
        let found = self.expr(module, inner);
        if found == Type::Value {
            return found;
        }
        self.require_number(inner, &found, "`-`");
        Type::Int
    }

    /// Checks that each item is true or false, and gives [`Type::Bool`]. `what` names the construct in messages.
    pub fn truths(&mut self, module: &Module, items: &[Expr], what: &str) -> Type {
        for item in items {
            let found = self.expr(module, item);
            self.require_truth(item, &found, what);
        }
        Type::Bool
    }

    /// Checks the operands of `or`. The mistake `x = 1 or 2` gets its own error, which suggests `x in {1, 2}`.
    pub fn alternatives(&mut self, module: &Module, items: &[Expr]) -> Type {
        let found: Vec<Type> = items.iter().map(|item| self.expr(module, item)).collect();
        let mut at = 0;
        while at < items.len() {
            let values = found[at + 1..].iter().take_while(|next| !next.fits(&Type::Bool)).count();
            match &items[at].kind {
                Kind::Compare(subject, links) if values > 0 && links.len() == 1 && links[0].0.op == Op::Equal => {
                    self.choice_of_values(subject, &links[0].1, &items[at + 1..][..values], &found[at + 1]);
                    at += values;
                }
                _ => self.require_truth(&items[at], &found[at], "`or`"),
            }
            at += 1;
        }
        Type::Bool
    }

    /// Reports `subject = first or others…`, where the first of the others is of type `found`.
    fn choice_of_values(&mut self, subject: &Expr, first: &Expr, others: &[Expr], found: &Type) {
        let values: Vec<&str> = [first].into_iter().chain(others).map(|value| self.sources.text(value.span)).collect();
        let meant = format!("{} in {{{}}}", self.sources.text(subject.span), values.join(", "));
        let message = format!(
            "`{}` is {}, but `or` needs something true or false",
            self.sources.quote(others[0].span),
            found.describe()
        );
        let error = Diagnostic::error(Code::TypeMismatch, message)
            .at(others[0].span, found.describe())
            .help(format!("for one of several values, write `{}`", shorten(&meant, 80)));
        self.fail(error.fix_at(subject.span.to(others[others.len() - 1].span), meant));
    }

    pub fn require_number(&mut self, expr: &Expr, found: &Type, what: &str) {
        if found.fits(&Type::Int) {
            return;
        }
        let text = self.sources.quote(expr.span);
        let help = match found {
            Type::PileStones | Type::Set(_) | Type::List(_) => format!("for its size, write `|{text}|`"),
            Type::Bool => format!("to count it as 1 or 0, write `(if {text} then 1 else 0)`"),
            Type::Tuple(_) => format!("for its first part, write `{text}[1]`"),
            Type::State => format!("name one of its parts, as in `{text}.NAME`"),
            Type::Value => "game values have only `+`, `-` and the comparisons".to_owned(),
            Type::Text => "text can only be compared, or read as a picture by `cells`".to_owned(),
            _ => format!("for its value, write `grundy({text})` in a claim"),
        };
        self.mismatch(expr, found, &format!("{what} needs a number"), &help);
    }

    pub fn require_truth(&mut self, expr: &Expr, found: &Type, what: &str) {
        if found.fits(&Type::Bool) {
            return;
        }
        let text = self.sources.quote(expr.span);
        let help = match found {
            Type::Int => format!("compare it with something, as in `{text} = 1`"),
            Type::PileStones | Type::Set(_) => format!("say something about it, as in `{text} != {{}}`"),
            _ => "write a condition, such as `a = b`".to_owned(),
        };
        self.mismatch(expr, found, &format!("{what} needs something true or false"), &help);
    }

    /// Whether values of type `element` can be sorted, and so be kept in a set. If not, an error is reported.
    pub fn require_order(&mut self, expr: &Expr, element: &Type) -> bool {
        let Some(unordered) =
            [Type::PileStones, Type::Position, Type::SomeParts, Type::Game].into_iter().find(|it| element.holds(it))
        else {
            return true;
        };
        let help = match unordered {
            Type::PileStones => {
                "the stones of a pile have no names, so their sets have no order: use sizes such as `|A[1]|`, or a list"
            }
            _ => "use a list, in square brackets",
        };
        let message = format!("{} cannot be sorted or put in a set", unordered.describe());
        self.fail(Diagnostic::error(Code::Unordered, message).at(expr.span, "this needs an order").help(help));
        false
    }

    /// The type of the elements of `expr`, whose type is `found`. Reports an error unless `expr` is a set or a list.
    pub fn element_of(&mut self, expr: &Expr, found: &Type, what: &str) -> Type {
        if let Some(element) = found.element() {
            return element;
        }
        let text = self.sources.quote(expr.span);
        let help = match found {
            Type::PileStones => {
                let message = format!("the stones of a pile have no names, so {what} cannot go through `{text}`");
                let help = format!(
                    "use the sizes `counts({text})` or `|{text}|`; for stones with names, use a board such as `stones 1..9`"
                );
                return self.fail(
                    Diagnostic::error(Code::NamelessStones, message)
                        .at(expr.span, "a set of nameless stones")
                        .help(help),
                );
            }
            Type::Int if what == "`in`" => format!("for the numbers up to it, write `1..{text}`"),
            Type::Position => format!("for its parts, write `summands({text})`"),
            _ => format!("for a set of one element, write `{{{text}}}`"),
        };
        self.mismatch(expr, found, &format!("{what} needs a set or a list"), &help)
    }

    pub fn size(&mut self, module: &Module, inner: &Expr) -> Type {
        let found = self.expr(module, inner);
        if !matches!(found, Type::Never | Type::Int | Type::List(_) | Type::Set(_) | Type::PileStones) {
            let help = match found {
                Type::State | Type::SomeParts => {
                    "a position has no size of its own; name a part, as in `A.pile` or `|A.free|`"
                }
                Type::Text => "for the number of places in a picture, write `|cells(t)|`",
                Type::Position => "for the sizes in each part, write `counts(S)` for each `S in summands(A)`",
                _ => "check where the bars end: `|A - B| = 1`, not `|A - B = 1|`",
            };
            self.mismatch(inner, &found, "`|…|` needs a set, a list or a number", help);
        }
        Type::Int
    }

    /// Reports an operator on numbers that is spelt with a symbol for sets, such as `⊆`.
    pub fn forbid_set_spelling(&mut self, operator: Operator) {
        if operator.sets_only {
            let plain = operator.op.sign();
            let error = Diagnostic::error(
                Code::SetSymbolOnNumbers,
                format!("{} is for sets, but these are numbers", self.symbol(operator)),
            );
            self.fail(error.at(operator.span, "for sets only").help(format!("write `{plain}`")).fix(plain));
        }
    }

    /// The type of a chain such as `a + b - c`, which groups to the left.
    pub fn operations(&mut self, module: &Module, first: &Expr, links: &[(Operator, Expr)]) -> Type {
        let mut so_far = self.expr(module, first);
        let mut span = first.span;
        for (operator, right) in links {
            let found = self.expr(module, right);
            so_far = self.operation(*operator, (&Expr { kind: Kind::Invalid, span }, &so_far), (right, &found));
            span = span.to(right.span);
        }
        if so_far == Type::Value {
            let operands = [first].into_iter().chain(links.iter().map(|link| &link.1));
            operands.for_each(|operand| rounded_down(operand, self.diagnostics));
        }
        so_far
    }

    fn operation(&mut self, operator: Operator, left: Typed, right: Typed) -> Type {
        let symbol = self.symbol(operator);
        let either = |test: fn(&Type) -> bool| test(left.1) || test(right.1);
        let both = left.1.join(right.1);
        both.iter().filter(|_| operator.op == Op::Subtract).for_each(|both| self.note(operator.span, both));
        match (operator.op, both) {
            (Op::Add | Op::Subtract | Op::Union | Op::Intersect, Some(Type::Never)) => Type::Never,
            (Op::Subtract | Op::Union | Op::Intersect, Some(both)) if both.is_set_like() => both,
            (Op::Add, Some(both @ Type::List(_))) => both,
            (Op::Add | Op::Subtract, Some(Type::Value)) => {
                self.forbid_set_spelling(operator);
                Type::Value
            }
            (Op::Add, Some(both)) if both.is_set_like() => self.mismatch(
                left.0,
                left.1,
                "`+` needs numbers or lists",
                "to put sets together, write `S union T`; to add their sizes, `|S| + |T|`",
            ),
            (Op::Subtract | Op::Union | Op::Intersect, None) if matches!(left.1, Type::Set(element) if right.1.fits(element)) =>
            {
                let help = format!("for the set of that one element, write `{{{}}}`", self.sources.quote(right.0.span));
                self.mismatch(right.0, right.1, &format!("{symbol} needs a set here"), &help)
            }
            (Op::Subtract | Op::Union | Op::Intersect, None) if either(Type::is_set_like) => {
                self.disagree(left, right, &format!("the two sides of {symbol}"))
            }
            (Op::Xor, Some(both)) if both.is_set_like() => self.mismatch(
                left.0,
                left.1,
                "`xor` needs numbers",
                "for the elements in just one of two sets, write `(S - T) union (T - S)`",
            ),
            (Op::Add, None) if either(|it| matches!(it, Type::List(_))) => {
                self.disagree(left, right, "the two sides of `+`")
            }
            (Op::Union | Op::Intersect, _) => {
                let (expr, found) = if *left.1 == Type::Never { right } else { left };
                self.mismatch(
                    expr,
                    found,
                    &format!("{symbol} needs sets"),
                    "a set is written in braces, as in `{1, 2}`; lists are joined by `+`",
                )
            }
            (op, _) => {
                let before = self.diagnostics.len();
                self.require_number(left.0, left.1, &symbol);
                self.require_number(right.0, right.1, &symbol);
                if self.diagnostics.len() > before {
                    self.diagnostics.truncate(before + 1);
                    return Type::Never;
                }
                self.forbid_set_spelling(operator);
                if op == Op::Range { Type::set(Type::Int) } else { Type::Int }
            }
        }
    }

    pub fn cross(&mut self, module: &Module, factors: &[Expr]) -> Type {
        let mut parts = Vec::new();
        for (factor, found) in factors.iter().zip(self.exprs(module, factors)) {
            parts.push(match &found {
                Type::Int | Type::List(_) => {
                    let help = "`cross` and `×` make the set of pairs, as in `1..3 cross 1..4`; to multiply numbers, write `*`";
                    return self.mismatch(factor, &found, "`cross` needs sets", help);
                }
                _ => self.element_of(factor, &found, "`cross`"),
            });
        }
        Type::set(Type::Tuple(parts.into()))
    }

    pub fn index(&mut self, module: &Module, base: &Expr, index: &Expr) -> Type {
        let found = self.expr(module, base);
        self.numbers(module, std::slice::from_ref(index), "an index");
        let text = self.sources.quote(base.span);
        match (&found, &index.kind) {
            (Type::PileStones | Type::List(_) | Type::Tuple(_), Kind::Int(0)) => {
                let error = Diagnostic::error(Code::IndexZero, "piles, lists and tuples count from 1, not from 0");
                self.fail(error.at(index.span, "there is no part 0").fix("1").help(format!("the first is `{text}[1]`")))
            }
            (Type::Never | Type::PileStones, _) => found,
            _ if found.is_empty_set() && module.board_kind() == Some(BoardKind::Piles) => Type::PileStones,
            (Type::List(element), _) => (**element).clone(),
            (Type::Tuple(parts), Kind::Int(at)) if (1..=parts.len() as i64).contains(at) => {
                parts[(*at).to_usize() - 1].clone()
            }
            (Type::Tuple(parts), _) => self.tuple_index(&text, parts.len(), index.span),
            (Type::Set(_), _) => {
                let help = format!(
                    "for its least element, write `sorted({text})[1]`; only on a `piles` board is `A[i]` the i-th pile"
                );
                self.mismatch(base, &found, "`[…]` needs a list, a tuple or piles", &help)
            }
            (Type::State, _) => self.mismatch(
                base,
                &found,
                "`[…]` needs a list",
                &format!("name a part, as in `{text}.{}`", module.part_names[0]),
            ),
            (Type::Position, _) => {
                self.mismatch(base, &found, "`[…]` needs a list", &format!("write `summands({text})[i]`"))
            }
            _ => self.mismatch(base, &found, "`[…]` needs a list, a tuple or piles", "remove the index"),
        }
    }

    fn tuple_index(&mut self, tuple: &str, length: usize, index: Span) -> Type {
        let message = format!(
            "`{tuple}` is a tuple of {}, so its index must be a plain number from 1 to {length}",
            counted(length, "part")
        );
        let help = "to choose the place by a formula, use a list `[a, b]` in place of the tuple `(a, b)`";
        self.fail(Diagnostic::error(Code::TupleIndex, message).at(index, "this index").help(help))
    }

    /// The operator as the author wrote it, in backticks.
    pub fn symbol(&self, operator: Operator) -> String {
        format!("`{}`", self.sources.quote(operator.span))
    }
}
