//! Groups a flat run of operands and operators into a tree, by precedence climbing.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::ast::{Expr, ExprKind, Level, Operator};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::source::Span;

pub enum Piece {
    Operand(Expr),
    /// The literal 2⁶³, which is a number only after a minus sign.
    LeastInteger(Span),
    Negate(Span),
    Not(Span),
    Infix(Operator),
}

type Pieces = Peekable<IntoIter<Piece>>;

pub fn group(pieces: Vec<Piece>) -> Result<Expr> {
    tighter_than(None, &mut pieces.into_iter().peekable())
}

/// The longest expression whose operators all bind tighter than `floor`.
fn tighter_than(floor: Option<Level>, pieces: &mut Pieces) -> Result<Expr> {
    let mut left = operand(pieces)?;
    while let Some(level) = next_level(pieces).filter(|&level| Some(level) > floor) {
        let mut links = Vec::new();
        let mut span = left.span;
        while next_level(pieces) == Some(level) {
            let Some(Piece::Infix(operator)) = pieces.next() else { unreachable!("an operator was seen") };
            if !links.is_empty() {
                may_chain(operator)?;
            }
            let right = tighter_than(Some(level), pieces)?;
            span = span.to(right.span);
            links.push((operator, right));
        }
        left = Expr { kind: ExprKind::Chain(Box::new(left), links), span };
    }
    Ok(left)
}

fn operand(pieces: &mut Pieces) -> Result<Expr> {
    let (span, level, wrap): (_, _, fn(Box<Expr>) -> ExprKind) = match pieces.next() {
        Some(Piece::Operand(expr)) => return Ok(expr),
        Some(Piece::LeastInteger(span)) => return Err(super::build::too_large(span)),
        Some(Piece::Negate(sign)) => {
            if let Some(Piece::LeastInteger(span)) = pieces.next_if(|next| matches!(next, Piece::LeastInteger(_))) {
                // `^` binds tighter than the minus sign, so here 2⁶³ itself would be the base.
                if next_level(pieces) == Some(Level::Power) {
                    return Err(super::build::too_large(span));
                }
                return Ok(Expr { kind: ExprKind::Int(i64::MIN), span: sign.to(span) });
            }
            (sign, Level::Negate, ExprKind::Negate)
        }
        Some(Piece::Not(word)) => (word, Level::Not, ExprKind::Not),
        _ => unreachable!("the grammar puts an operand after every operator"),
    };
    let inner = tighter_than(Some(level), pieces)?;
    Ok(Expr { span: span.to(inner.span), kind: wrap(Box::new(inner)) })
}

fn next_level(pieces: &mut Pieces) -> Option<Level> {
    match pieces.peek()? {
        Piece::Infix(operator) => Some(operator.op.level()),
        _ => None,
    }
}

/// Fails for the second `<=>` or `..` in a row, because those operators do not chain.
fn may_chain(second: Operator) -> Result<()> {
    let (word, help) = match second.op.level() {
        Level::Iff => ("<=>", "to say that all three agree, write `(p <=> q) and (q <=> r)`"),
        Level::Range => ("..", "a range has two ends, as in `1..9`; for steps, write `{2 * k for k in 1..9}`"),
        _ => return Ok(()),
    };
    Err(Diagnostic::error(Code::ChainedOperator, format!("`{word}` does not chain"))
        .at(second.span, "the second in a row")
        .help(help))
}
