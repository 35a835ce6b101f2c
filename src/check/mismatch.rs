//! The errors for a value of the wrong type, and for two values whose types disagree.

use super::Type;
use super::infer::Typer;
use super::operators::Typed;
use super::tree::Expr;
use crate::base::diagnostic::{Code, Diagnostic};

pub const TUPLE_OR_LIST: &str =
    "parentheses make a tuple and square brackets a list: write `[a, b]` in place of `(a, b)`";

impl Typer<'_> {
    /// Reports that `expr` has the wrong type, `found`. `needs` ends the message, as in "`+` needs a number".
    pub fn mismatch(&mut self, expr: &Expr, found: &Type, needs: &str, help: &str) -> Type {
        let message = format!("`{}` is {}, but {needs}", self.sources.quote(expr.span), found.describe());
        let error = match found {
            Type::Tuple(_) if needs.contains("list") => {
                Diagnostic::error(Code::TupleForList, message).help(TUPLE_OR_LIST)
            }
            _ => Diagnostic::error(Code::TypeMismatch, message).help(help),
        };
        self.fail(error.at(expr.span, found.describe()))
    }

    /// Reports that two things which must have one type do not.
    pub fn disagree(&mut self, left: Typed, right: Typed, what: &str) -> Type {
        let general = format!(
            "{what} must have the same type, but one is {} and the other {}",
            left.1.describe(),
            right.1.describe()
        );
        let error = match (left, right) {
            ((set, of_type), (_, Type::Int)) | ((_, Type::Int), (set, of_type)) if of_type.is_set_like() => {
                let text = self.sources.quote(set.span);
                Diagnostic::error(Code::SetForNumber, format!("`{text}` is a set, not a number"))
                    .help(format!("for the number of its elements, write `|{text}|`"))
                    .fix_at(set.span, format!("|{}|", self.sources.text(set.span)))
            }
            ((_, Type::Tuple(_)), (_, Type::List(_))) | ((_, Type::List(_)), (_, Type::Tuple(_))) => {
                Diagnostic::error(Code::TupleForList, "a tuple and a list are different things").help(TUPLE_OR_LIST)
            }
            ((stones, Type::PileStones), (_, Type::List(_))) | ((_, Type::List(_)), (stones, Type::PileStones)) => {
                let help = format!("for the list of its sizes, write `counts({})`", self.sources.quote(stones.span));
                Diagnostic::error(Code::TypeMismatch, general).help(help)
            }
            _ => Diagnostic::error(Code::TypeMismatch, general).help(format!(
                "make both {}, or both {}",
                left.1.describe(),
                right.1.describe()
            )),
        };
        self.fail(error.at(left.0.span, left.1.describe()).at(right.0.span, right.1.describe()))
    }
}
