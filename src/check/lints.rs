//! Warnings about code that has no error, but usually describes a different game from the one that its author meant.

use std::collections::HashSet;

use super::Builtin;
use super::tree::{Expr, Global, Kind, Module, Op};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::Span;
use crate::syntax::ast::{self, Collection, ExprKind, Level, Operator};

/// Warns about `p => q <=> r`, `a xor b + 1` and `S union T - U`, which readers group in different ways.
pub fn precedence(first: &ast::Expr, links: &[(Operator, ast::Expr)], diagnostics: &mut Vec<Diagnostic>) {
    let outer = links[0].0;
    let (inner_level, code, message, help) = match outer.op {
        Op::Iff => (
            Level::Implies,
            Code::ImpliesInIff,
            "`=>` binds tighter than `<=>`",
            "write `(p => q) <=> r` or `p => (q <=> r)`",
        ),
        Op::Xor => (
            Level::Sum,
            Code::SumInXor,
            "`+` and `-` bind tighter than `xor`",
            "write `a xor (b + 1)` or `(a xor b) + 1`",
        ),
        Op::Union => (
            Level::Sum,
            Code::DifferenceInUnion,
            "`-` binds tighter than `union`",
            "write `S union (T - U)` or `(S union T) - U`",
        ),
        _ => return,
    };
    // `S - T union U` groups from the left, as readers expect, so the first operand of `union` is exempt.
    let first = Some(first).filter(|_| outer.op != Op::Union);
    for operand in first.into_iter().chain(links.iter().map(|link| &link.1)) {
        if matches!(&operand.kind, ExprKind::Chain(_, inner) if inner[0].0.op.level() == inner_level) {
            let warning = Diagnostic::warning(code, message).at(operand.span, "this is worked out first");
            diagnostics.push(warning.help(format!("say which you mean with parentheses: {help}")));
        }
    }
}

/// Warns about `sum({f(x) for x in S})`, which counts equal terms once.
pub fn merged_terms(builtin: Builtin, arguments: &[ast::Expr], diagnostics: &mut Vec<Diagnostic>) {
    let ([argument], Builtin::Sum | Builtin::Nimsum | Builtin::Product) = (arguments, builtin) else { return };
    let mut inner = argument;
    while let ExprKind::Parenthesised(within) = &inner.kind {
        inner = within;
    }
    if matches!(inner.kind, ExprKind::Comprehension(Collection::Set, ..)) {
        let name = builtin.name();
        diagnostics.push(
            Diagnostic::warning(Code::MergedTerms, format!("`{name}` over a set counts equal terms only once"))
                .at(inner.span, "a set keeps one of each value")
                .help(format!("to count every term, drop the braces: `{name}(f(x) for x in S)`")),
        );
    }
}

/// Warns about `{1..5}`, which has one element.
pub fn wrapped_range(items: &[ast::Expr], span: Span, diagnostics: &mut Vec<Diagnostic>) {
    if let [ast::Expr { kind: ExprKind::Chain(_, links), .. }] = items
        && links[0].0.op == Op::Range
    {
        diagnostics.push(
            Diagnostic::warning(Code::WrappedRange, "this has one element, which is the whole range")
                .at(span, "`a..b` is already a set")
                .help("write `a..b` alone, or `sorted(a..b)` for a list; if one element is meant, write `{(a..b)}`"),
        );
    }
}

/// Warns about `1,000`, which is two numbers.
pub fn thousands_separator(items: &[ast::Expr], diagnostics: &mut Vec<Diagnostic>) {
    let is_group = |[before, item]: &&[ast::Expr; 2]| {
        matches!(item.kind, ExprKind::Int(0..100))
            && (item.span.start(), item.span.end()) == (before.span.end() + 1, before.span.end() + 4)
    };
    if let Some([before, item]) = items.array_windows().find(is_group) {
        diagnostics.push(
            Diagnostic::warning(Code::ThousandsSeparator, "this is read as two numbers")
                .at(before.span.to(item.span), "a comma separates items")
                .help("for one number, write `1000` or `1_000`; for two, leave out the leading zero"),
        );
    }
}

/// The warning that `name` is never used, or `None` if the name starts with `_`.
pub fn unused(name: &str, span: Span, help: &str) -> Option<Diagnostic> {
    let warning = || {
        Diagnostic::warning(Code::UnusedName, format!("`{name}` is never used")).at(span, "declared here").help(help)
    };
    (!name.starts_with('_')).then(warning)
}

pub fn unused_globals(module: &Module, used: &HashSet<Global>, diagnostics: &mut Vec<Diagnostic>) {
    for (name, (global, span)) in &module.names {
        if !used.contains(global) && name != "X" {
            diagnostics.extend(unused(name, *span, "use it or remove it: a rule may be missing a condition"));
        }
    }
}

/// Warns about a division beside a game value. `/` rounds down, so `value(A) = 1/2` asks whether the value is 0.
pub fn rounded_down(operand: &Expr, diagnostics: &mut Vec<Diagnostic>) {
    let mut pending = vec![operand];
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            Kind::Operate(_, links) if links.iter().any(|link| link.0.op == Op::Divide) => {
                let help = "for a fraction, write it as in `value(\"1/2\")`; to round down on purpose, name the quotient with `let`";
                let warning = Diagnostic::warning(Code::RoundedDown, "`/` rounds down, even beside a game value");
                diagnostics.push(warning.at(expr.span, "this is an integer").help(help));
            }
            Kind::Operate(..) | Kind::Negate(_) | Kind::Literal(..) | Kind::Tuple(_) => pending.extend(expr.children()),
            Kind::If(parts) => pending.extend(&parts[1..]),
            _ => {}
        }
    }
}
