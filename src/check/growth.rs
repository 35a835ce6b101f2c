//! Finds the places where the wording of a rule asks for something to grow, on a board where moves only remove stones.

use super::tree::{BoardKind, Expr, Kind, Module, Op, PatternKind};
use crate::base::diagnostic::{Code, Diagnostic};

/// A warning for each such place.
pub fn growth_warnings(module: &Module) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    if module.may_grow() || module.board_kind() == Some(BoardKind::Heaps) {
        return diagnostics;
    }
    for clause in &module.moves {
        let [PatternKind::Slot(before), PatternKind::Slot(after)] =
            [0, 1].map(|at| clause.body.parameters[at].kind.clone())
        else {
            continue;
        };
        let sides = Sides { module, before, after };
        for expr in clause.body.expr.walk() {
            if let Some(label) = sides.grows(expr) {
                diagnostics.push(
                    Diagnostic::warning(Code::AsksForGrowth, format!("`{}` asks for something to grow, but a move only takes stones away", clause.name))
                        .at(expr.span, label)
                        .help("the stones taken are the position before minus the position after; if stones really move or come back, use a `state` board, or add `measure(A): …`, a number that every move lowers"),
                );
            }
        }
    }
    diagnostics
}

/// The slots of a move's two positions.
struct Sides<'a> {
    module: &'a Module,
    before: usize,
    after: usize,
}

/// Where the stones of a set come from, as far as its wording shows.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// From the positions of the move, as in `A - {x}`.
    Position,
    /// From anywhere on the board, as in `{x, y}` or `{x, y} - A`.
    Elsewhere,
    /// From a union of both kinds of set.
    Both,
}

impl Sides<'_> {
    /// The label for a warning if `expr` assumes that the move adds stones, or `None` if it does not.
    fn grows(&self, expr: &Expr) -> Option<&'static str> {
        match &expr.kind {
            Kind::Operate(left, links) if links[0].0.op == Op::Subtract => {
                let reversed = self.same_part(left, &links[0].1) && !matches!(left.kind, Kind::Size(_));
                reversed.then_some("this is always empty")
            }
            Kind::Compare(left, links) if links.len() == 1 => {
                let left = &**left;
                let right = &links[0].1;
                let grows = match links[0].0.op {
                    Op::Equal => self.enlarges(left, right) || self.enlarges(right, left),
                    Op::Greater => self.same_part(left, right),
                    Op::Less => self.same_part(right, left),
                    _ => false,
                };
                grows.then_some("nothing can be added without a `measure`")
            }
            _ => None,
        }
    }

    /// Whether `value` is the earlier state of `target` with something added.
    fn enlarges(&self, target: &Expr, value: &Expr) -> bool {
        match &value.kind {
            Kind::Operate(first, links) if links.iter().all(|link| link.0.op == Op::Add) => {
                self.same_part(target, first) || links.iter().any(|link| self.same_part(target, &link.1))
            }
            _ => {
                let positions = [self.before, self.after].map(|slot| (slot, Origin::Position));
                matches!(target.kind, Kind::Local(slot) if slot == self.after)
                    && value.free_slots().contains(&self.before)
                    && self.origin(value, &positions, true) == Origin::Both
            }
        }
    }

    /// The origin of a set. `known` has the origins of some slots, and the others count as elsewhere. With
    /// `into_calls`, the body of a function is read too, but not the functions that it calls.
    fn origin(&self, set: &Expr, known: &[(usize, Origin)], into_calls: bool) -> Origin {
        let origin = |set: &Expr| self.origin(set, known, into_calls);
        match &set.kind {
            Kind::Operate(first, links) if links.iter().all(|link| link.0.op == Op::Subtract) => origin(first),
            Kind::Operate(first, links) if links.iter().all(|link| link.0.op == Op::Union) => {
                let first = origin(first);
                if links.iter().all(|link| origin(&link.1) == first) { first } else { Origin::Both }
            }
            Kind::If(parts) if parts[1..].iter().any(|branch| origin(branch) == Origin::Both) => Origin::Both,
            Kind::Call(function, arguments) if into_calls => {
                let body = &self.module.functions[*function].body;
                let passed = body.parameters.iter().zip(arguments).filter_map(|(parameter, argument)| {
                    let PatternKind::Slot(slot) = parameter.kind else { return None };
                    Some((slot, origin(argument)))
                });
                self.origin(&body.expr, &passed.collect::<Vec<_>>(), false)
            }
            _ => {
                let slots = set.free_slots();
                let is_of_position = known.iter().any(|(slot, own)| *own != Origin::Elsewhere && slots.contains(slot));
                if is_of_position { Origin::Position } else { Origin::Elsewhere }
            }
        }
    }

    /// Whether `later` and `earlier` are the same expression of the positions after and before the move, as `|B[2]|`
    /// and `|A[2]|` are.
    fn same_part(&self, later: &Expr, earlier: &Expr) -> bool {
        match (&later.kind, &earlier.kind) {
            (Kind::Local(b), Kind::Local(a)) => (*a, *b) == (self.before, self.after),
            (Kind::Size(b), Kind::Size(a)) => self.same_part(b, a),
            (Kind::Index(b), Kind::Index(a)) => self.same_part(&b[0], &a[0]) && same_atom(&b[1], &a[1]),
            _ => false,
        }
    }
}

fn same_atom(a: &Expr, b: &Expr) -> bool {
    match (&a.kind, &b.kind) {
        (Kind::Int(a), Kind::Int(b)) => a == b,
        (Kind::Local(a), Kind::Local(b)) | (Kind::Constant(a), Kind::Constant(b)) => a == b,
        _ => false,
    }
}
