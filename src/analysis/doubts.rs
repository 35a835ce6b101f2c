//! Warnings about a rule that only trying it can show.

use num_bigint::BigUint;

use super::unmatched::unmatched_heaps;
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::check::tree::{Expr, Kind, Module};
use crate::check::{Builtin, Type};
use crate::eval::{Bound, Position, Scheme, Value};
use crate::solve::{Game, Survey, Values};

/// Positions looked at before a `move` that has not fired is given the benefit of the doubt.
const MAX_FIRING_CHECKS: usize = 2_000_000;

/// The different summands of a sum that are looked into.
pub(super) const MAX_SUMMANDS: usize = 16;

/// A `move` clause that allows no move in scope.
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

/// Gives the warnings that the rule and its constants show, for the game and for its summands.
pub(super) fn read_rule(scheme: &Scheme, start: &Position, budget: &Budget, diagnostics: &mut Vec<Diagnostic>) {
    if let Position::Sum(parts) = start {
        for (at, _) in scheme.kinds_of(parts).each.into_iter().take(MAX_SUMMANDS) {
            with_stack(|| read_rule(&scheme.summands()[at], &parts[at], budget, diagnostics));
        }
    }
    unmatched_heaps(scheme, start, budget, diagnostics);
    diagnostics.extend(outside_x(scheme));
    diagnostics.extend(unknown_text(scheme));
}

/// A part that can hold an element which `neighbours` never gives, because that is not in X.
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

/// Text that is compared with a part which can never hold it, as after a typing mistake.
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

/// All the expressions of the moves, the `position` clauses, and the functions that may serve them.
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
