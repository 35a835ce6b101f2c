//! The types that the comparisons take: `=`, `!=`, `<`, `<=`, `>`, `>=`, `in` and `not in`.

use super::Type;
use super::infer::Typer;
use super::lints::rounded_down;
use super::mismatch::TUPLE_OR_LIST;
use super::operators::Typed;
use super::tree::{Expr, Kind, Module, Op, Operator};
use crate::base::diagnostic::{Code, Diagnostic};

impl Typer<'_> {
    /// Checks a chain such as `a < b <= c`, in which each operand is compared with the next.
    pub fn comparisons(&mut self, module: &Module, first: &Expr, links: &[(Operator, Expr)]) -> Type {
        let mut left = first;
        let mut left_type = self.expr(module, first);
        for (operator, right) in links {
            let right_type = self.expr(module, right);
            self.comparison(*operator, (left, &left_type), (right, &right_type));
            left = right;
            left_type = right_type;
        }
        Type::Bool
    }

    fn comparison(&mut self, operator: Operator, left: Typed, right: Typed) {
        let symbol = self.symbol(operator);
        let is_membership = matches!(operator.op, Op::In | Op::NotIn);
        let other = if is_membership { self.element_of(right.0, right.1, &symbol) } else { right.1.clone() };
        let Some(both) = left.1.join(&other) else {
            if is_membership {
                self.not_an_element(left, right, &other)
            } else {
                self.disagree(left, right, &format!("the two sides of {symbol}"))
            };
            return;
        };
        if both.holds(&Type::Position) || both.holds(&Type::Game) {
            self.mismatch(
                left.0,
                &both,
                &format!("{symbol} cannot compare that"),
                "compare what `grundy` or `counts` says of them",
            );
        } else if both.holds(&Type::SomeParts) {
            let side = if left.1.holds(&Type::SomeParts) { left } else { right };
            let help = "give every part, or compare the parts that matter, as in `A.pile = 3`";
            self.mismatch(side.0, side.1, &format!("{symbol} cannot compare that"), help);
        } else if !is_membership && !matches!(operator.op, Op::Equal | Op::Unequal) {
            self.order(operator, left.0, &both);
        }
        if both.holds(&Type::Value) {
            [left.0, right.0].into_iter().for_each(|side| rounded_down(side, self.diagnostics));
        }
        if both == Type::PileStones && !is_membership {
            self.different_piles(left.0, right.0, operator);
        }
    }

    /// Checks that `<`, `<=`, `>` or `>=` applies to `both`, the common type of the two sides.
    fn order(&mut self, operator: Operator, left: &Expr, both: &Type) {
        self.note(operator.span, both);
        let help = match both {
            Type::Never | Type::Set(_) | Type::PileStones => return,
            Type::Int | Type::Value => return self.forbid_set_spelling(operator),
            Type::List(_) => {
                "lists have no order; compare them place by place, as in `forall i in 1..|a|: a[i] <= b[i]`"
            }
            Type::Tuple(_) => "tuples have no order; compare their parts, as in `p[1] <= q[1] and p[2] <= q[2]`",
            Type::State => "compare their parts, as in `B.pile < A.pile`",
            Type::Text => "texts have only `=` and `!=`",
            _ => "for \"if p then q\", write `p => q`",
        };
        self.mismatch(left, both, &format!("{} needs numbers or sets", self.symbol(operator)), help);
    }

    /// Warns about a comparison such as `A[1] = A[2]`. Two piles share no stone, so the author most likely means their
    /// sizes.
    fn different_piles(&mut self, left: &Expr, right: &Expr, operator: Operator) {
        let (Kind::Index(a), Kind::Index(b)) = (&left.kind, &right.kind) else { return };
        let bare = |index: &Expr| self.sources.text(index.span).replace(|c: char| c.is_whitespace(), "");
        if bare(&a[1]) != bare(&b[1]) {
            let a = self.sources.quote(left.span);
            let b = self.sources.quote(right.span);
            let sign = operator.op.sign();
            self.diagnostics.push(
                Diagnostic::warning(Code::DifferentPiles, "this compares the stones of two piles, not their sizes")
                    .at(left.span.to(right.span), "equal only when both piles are empty")
                    .fix(format!("|{}| {sign} |{}|", self.sources.text(left.span), self.sources.text(right.span)))
                    .help(format!("two piles share no stone; to compare their sizes, write `|{a}| {sign} |{b}|`")),
            );
        }
    }

    /// Reports that `item` has the wrong type to be in `collection`, whose elements have the type `element`.
    fn not_an_element(&mut self, item: Typed, collection: Typed, element: &Type) -> Type {
        let a = self.sources.quote(item.0.span);
        let b = self.sources.quote(collection.0.span);
        let (code, help) = match (item.1, element) {
            _ if item.1.is_set_like() && item.1.join(collection.1).is_some() => {
                (Code::TypeMismatch, format!("for a subset, write `{a} <= {b}`"))
            }
            (set, Type::Int) if set.is_set_like() => (Code::SetForNumber, format!("for its size, write `|{a}|`")),
            (Type::Tuple(_), Type::List(_)) | (Type::List(_), Type::Tuple(_)) => {
                (Code::TupleForList, TUPLE_OR_LIST.to_owned())
            }
            _ => (Code::TypeMismatch, format!("the left side must be {}", element.describe())),
        };
        let error = Diagnostic::error(code, format!("`{a}` is {}, so it cannot be in `{b}`", item.1.describe()));
        self.fail(error.at(item.0.span, item.1.describe()).at(collection.0.span, collection.1.describe()).help(help))
    }
}
