//! Warnings about likely mistakes in a rule that the type checker cannot see, because they depend on the parameters or
//! on the positions in scope.

use num_bigint::BigUint;

use super::unmatched::unmatched_heaps;
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::check::tree::{Expr, Kind, Module, Op};
use crate::check::{Builtin, Type};
use crate::eval::{Bound, Position, Scheme, Value};
use crate::solve::{Game, Survey, Values};

/// The most positions on which a `move` clause is tried. If it has allowed no move by then, there is no warning.
const MAX_FIRING_CHECKS: usize = 2_000_000;

/// The most edges of a parameter that are compared with the board.
const MAX_EDGES: usize = 100_000;

/// The most distinct summands of a sum that are checked for warnings.
pub(super) const MAX_SUMMANDS: usize = 16;

/// Warns of each `move` clause that allows no move in scope.
pub fn idle_moves(game: &Game, survey: &Survey, budget: &Budget, diagnostics: &mut Vec<Diagnostic>) -> Result<()> {
    let mut space = game.space.clone();
    for (index, clause) in game.scheme.module.moves.iter().enumerate() {
        let mut checks = 0;
        let mut is_idle = |position: &Position, values: Values| {
            checks += 1;
            budget.check()?;
            Ok(checks < MAX_FIRING_CHECKS && (values.is_terminal() || !space.fires(index, position, budget)?))
        };
        if survey.census.counts.moves == BigUint::ZERO
            || is_idle(&survey.start, survey.values(&survey.start))? && survey.scan(budget, &mut is_idle)?
        {
            let also = if game.scheme.has_measure() { ", and that the move lowers the `measure`" } else { "" };
            diagnostics.push(
                Diagnostic::warning(Code::MoveNeverFires, format!("`{}` allows no move from any position in scope", clause.name))
                    .at(clause.span, "this never fires")
                    .help(format!("check its conditions against one move that you expect{also}; if the board is only too small for it, enlarge that with `-p`")),
            );
        }
    }
    Ok(())
}

/// Adds the warnings that follow from the rule and its constants alone, for the game and for its summands. On `heaps`,
/// sizes up to `largest_heap` count even if the start is smaller.
pub fn read_rule(
    scheme: &Scheme,
    start: &Position,
    largest_heap: i64,
    budget: &Budget,
    diagnostics: &mut Vec<Diagnostic>,
) {
    if let Position::Sum(parts) = start {
        for (at, _) in scheme.kinds_of(parts).each.into_iter().take(MAX_SUMMANDS) {
            with_stack(|| read_rule(&scheme.summands()[at], &parts[at], 0, budget, diagnostics));
        }
    }
    unmatched_heaps(scheme, start, largest_heap, budget, diagnostics);
    diagnostics.extend(outside_x(scheme));
    diagnostics.extend(edge_past_x(scheme));
    diagnostics.extend(unknown_text(scheme));
}

/// The warning that a part of the `state` can hold an element outside X, which `neighbours` never gives. `None` if no
/// part can, or the rule does not call `neighbours`.
fn outside_x(scheme: &Scheme) -> Option<Diagnostic> {
    let state = scheme.state()?;
    let module = &scheme.module;
    let call = rule_expressions(module).find(|expr| matches!(expr.kind, Kind::Builtin(Builtin::Neighbours, _)))?;
    let (element, part) = state.bounds.iter().zip(&module.parts).find_map(|(bound, part)| {
        let Bound::Subset(all) = bound else { return None };
        (part.of_type == module.type_of_x())
            .then(|| all.iter().find(|&element| scheme.stone_index(element).is_none()))?
            .zip(Some(part))
    })?;
    let message =
        format!("`neighbours` never gives {}, because that is not in the first set of `state`", scheme.brief(element));
    let warning =
        Diagnostic::warning(Code::OutsideX, message).at(call.span, "this looks only in that first set, which is X");
    Some(
        warning
            .at(part.span, "but this part can hold it")
            .help("give every part the whole board as its bound, and say in `start` what each holds at first"),
    )
}

/// The warning that `adjacent` looks in a parameter, as in `(x, y) in edges`, which has an edge past the last vertex of
/// the board. `None` if it has no such edge. A vertex before the first gets no warning, because it is often the ground.
fn edge_past_x(scheme: &Scheme) -> Option<Diagnostic> {
    let module = &scheme.module;
    let &Value::Int(last) = scheme.vertices().last()? else { return None };
    module.adjacent.as_ref()?.body.expr.walk().find_map(|expr| {
        let Kind::Compare(pair, links) = &expr.kind else { return None };
        let (Kind::Tuple(ends), [(operator, edges)]) = (&pair.kind, &links[..]) else { return None };
        let Kind::Constant(index) = edges.kind else { return None };
        if operator.op != Op::In || !ends.iter().all(|end| matches!(end.kind, Kind::Local(_))) {
            return None;
        }
        let (_, param) = module.params().find(|&(own, _)| own == index)?;
        let is_past = |edge: &Value| edge.elements().any(|end| matches!(end, Value::Int(end) if end > last));
        let edge = scheme.constant(index).elements().take(MAX_EDGES).find(is_past)?;
        let message = format!("`{}` has the edge {}, but the board ends at {last}", param.name, scheme.brief(&edge));
        let warning = Diagnostic::warning(Code::OutsideX, message)
            .at(module.board_span(), "the game is played on these vertices only")
            .help("make the board larger; to get the vertices of a graph's file, declare `param vertices = {}`");
        Some(warning)
    })
}

/// The warning that a part of the `state` is compared with a text that it can never hold, as after a typing mistake.
/// `None` if the rule has no such comparison.
fn unknown_text(scheme: &Scheme) -> Option<Diagnostic> {
    let state = scheme.state()?;
    rule_expressions(&scheme.module).filter(|expr| matches!(expr.kind, Kind::Compare(..))).find_map(|comparison| {
        let mut sides = comparison.children();
        let part = sides.iter().find_map(|side| if let Kind::Part(_, part) = side.kind { Some(part) } else { None })?;
        let Bound::Element(set) = &state.bounds[part] else { return None };
        while let Some(side) = sides.pop().filter(|_| scheme.module.parts[part].of_type == Type::Text) {
            match &side.kind {
                Kind::If(branches) => sides.extend(&branches[1..]),
                Kind::Literal(_, items) => sides.extend(items),
                Kind::Text(text) if set.index_of(&Value::Text(text.clone())).is_none() => {
                    let message =
                        format!("`{}` is never {}", state.names[part], scheme.brief(&Value::Text(text.clone())));
                    let help = format!("it is one of {}; check the spelling", scheme.brief(&Value::Set(set.clone())));
                    return Some(
                        Diagnostic::warning(Code::UnknownText, message).at(side.span, "not in its set").help(help),
                    );
                }
                _ => {}
            }
        }
        None
    })
}

/// Every subexpression of the `move` and `position` clauses, and of the functions that they are allowed to call.
fn rule_expressions(module: &Module) -> impl Iterator<Item = &Expr> {
    let functions =
        module.functions.iter().filter(|function| function.claim_only.is_none()).map(|function| &function.body);
    module
        .moves
        .iter()
        .chain(&module.positions)
        .map(|clause| &clause.body)
        .chain(functions)
        .flat_map(|body| body.expr.walk())
}
