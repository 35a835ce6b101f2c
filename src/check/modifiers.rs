//! Checks that `for`, `changes`, `into` and `start` fit the board, and warns where `changes` seems to be mistaken.

use std::collections::HashMap;

use super::Type;
use super::tree::{BoardKind, Clause, Expr, Kind, Module, Op, PatternKind};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::Span;
use crate::base::words::listed;
use crate::syntax::ast::{ClauseKind, DeclarationKind, File};

/// Reports the modifiers that stand on the wrong clause or board, and the modifiers that are missing.
pub fn errors(file: &File, module: &Module, diagnostics: &mut Vec<Diagnostic>) {
    let Some(board) = module.board_kind() else { return };
    let moves: HashMap<Span, &Clause> = module.moves.iter().map(|clause| (clause.span, clause)).collect();
    for declaration in &file.declarations {
        let DeclarationKind::Clause { kind, name: Some(name), parameters, modifiers, .. } = &declaration.kind else {
            continue;
        };
        let keywords = [
            (modifiers.changes.as_ref().map(|it| it.0), "changes", BoardKind::State),
            (modifiers.into.as_ref().map(|it| it.0), "into", BoardKind::Heaps),
        ];
        for (span, word, needed) in keywords {
            if let Some(span) = span.filter(|_| *kind != ClauseKind::Move || board != needed) {
                let message = format!("`{word}` belongs to a `move` on `{}`", needed.word());
                diagnostics.push(Diagnostic::error(Code::WrongBoard, message).at(span, "not here").help("remove it"));
            }
        }
        if let Some(player) = modifiers.player.as_ref().filter(|_| *kind != ClauseKind::Move) {
            let error = Diagnostic::error(Code::WrongBoard, "only a `move` can be given to a player");
            diagnostics.push(error.at(player.span, "not here").help("remove it, with its `for`"));
        }
        if let Some((clause, parameters)) = moves.get(&name.span).zip(parameters.as_ref()) {
            diagnostics.extend(missing_modifier(module, clause, parameters.span));
        }
    }
}

/// The error for a move that lacks a required `changes` or `into`, or `None` if nothing is missing. The modifier
/// belongs after `parameters`.
fn missing_modifier(module: &Module, clause: &Clause, parameters: Span) -> Option<Diagnostic> {
    let (message, modifier, reason) = if module.parts.len() > 1 && clause.changes.is_none() {
        let named: Vec<usize> = (0..module.parts.len()).filter(|&part| reads(clause, part)).collect();
        let names: Vec<&str> = named.iter().map(|&part| module.part_names[part].as_str()).collect();
        let names = if names.is_empty() { module.part_names.join(", ") } else { names.join(", ") };
        ("does not say which parts it changes", format!("changes {names}"), "every other part then stays as it is")
    } else if module.heap_width().is_some() && clause.into.is_none() {
        ("does not say how many heaps it may leave", "into 2".to_owned(), "the number is the most heaps that H has")
    } else {
        return None;
    };
    let end = Span::new(parameters.file, parameters.end(), parameters.end());
    let error = Diagnostic::error(Code::MissingModifier, format!("`{}` {message}", clause.name));
    let help = format!("write `{modifier}` before the colon; {reason}");
    Some(error.at(parameters, format!("add `{modifier}` after this")).help(help).fix_at(end, format!(" {modifier}")))
}

/// Reports each part declared with `in` to which the file's `start` gives no value. The argument `start` is the type of
/// that declaration, if the file has one.
pub fn missing_starts(module: &Module, start: Option<&Type>, diagnostics: &mut Vec<Diagnostic>) {
    let is_given = |name: &String| match module.start.as_ref().map(|start| &start.body.expr.kind) {
        Some(Kind::Record(record)) => record.names.contains(name),
        _ => start.is_some_and(|found| *found != Type::SomeParts),
    };
    for (part, name) in module.parts.iter().zip(module.part_names.iter()) {
        if part.is_element && !is_given(name) {
            let error = Diagnostic::error(Code::MissingStart, format!("`{name}` has no start"));
            let help = format!("give it in `start`, as in `start {name} = …`");
            diagnostics.push(error.at(part.span, "it could be any element of its set").help(help));
        }
    }
}

/// Warns about a part that no move changes, a part that a move lists after `changes` but never constrains, and a part
/// that a move sets but does not list.
pub fn warnings(module: &Module, diagnostics: &mut Vec<Diagnostic>) {
    let changes = |clause: &Clause, part| clause.changes.as_ref().is_none_or(|listed| listed.contains(&part));
    for (part, name) in module.part_names.iter().enumerate() {
        if !module.moves.iter().any(|clause| changes(clause, part)) {
            let warning = Diagnostic::warning(Code::UnchangedPart, format!("no move changes `{name}`"));
            let help = "name it after `changes` in the moves that change it, or make it a `param`";
            diagnostics.push(warning.at(module.parts[part].span, "this keeps its start for ever").help(help));
        }
    }
    for clause in module.moves.iter().filter(|clause| clause.changes.is_some()) {
        let free = clause.changes.iter().flatten().filter(|&&part| !reads(clause, part));
        let free = listed(free.map(|&part| format!("`{}`", module.part_names[part])), "and");
        if !free.is_empty() {
            let message = format!("`{}` changes {free}, but does not say how", clause.name);
            let help = "say what it becomes, or drop it from `changes`; if any value will do, say so, as in `B.side in {0, 1}`";
            diagnostics.push(
                Diagnostic::warning(Code::FreePart, message).at(clause.span, "it may become anything").help(help),
            );
        }
        for (part, span) in clause.body.expr.walk().filter_map(|expr| new_value(clause, expr)) {
            if !changes(clause, part) {
                let name = &module.part_names[part];
                let message =
                    format!("`{}` gives `{name}` a new value, but does not list it after `changes`", clause.name);
                let help = format!("add `{name}` after `changes`; to test its old value, ask the position before");
                diagnostics
                    .push(Diagnostic::warning(Code::UnlistedPart, message).at(span, "this stays as it was").help(help));
            }
        }
    }
}

/// Whether `expr` is the clause's second parameter.
fn is_after(clause: &Clause, expr: &Expr) -> bool {
    matches!((&clause.body.parameters[1].kind, &expr.kind), (PatternKind::Slot(after), Kind::Local(slot)) if slot == after)
}

/// Whether the clause may read this part of B, either by name or by using B as a whole.
fn reads(clause: &Clause, part: usize) -> bool {
    let all = || clause.body.expr.walk();
    let of_others =
        all().filter(|expr| matches!(&expr.kind, Kind::Part(base, other) if *other != part && is_after(clause, base)));
    all().filter(|expr| is_after(clause, expr)).count() > of_others.count()
}

/// For `B.part = e`: the index of the part and the span of `B.part`. Gives `None` if `expr` has another form, or if e
/// is the same part of a position, as in `B.pile = A.pile`.
fn new_value(clause: &Clause, expr: &Expr) -> Option<(usize, Span)> {
    let Kind::Compare(left, links) = &expr.kind else { return None };
    let ([(operator, right)], Kind::Part(base, part)) = (&links[..], &left.kind) else { return None };
    let keeps = matches!(right.kind, Kind::Part(_, same) if same == *part);
    (operator.op == Op::Equal && is_after(clause, base) && !keeps).then_some((*part, left.span))
}
