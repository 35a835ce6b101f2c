//! Checks that a file has the declarations that every game needs, and none that its kind of board forbids.

use super::Type;
use super::boards::Optional;
use super::tree::{BoardKind, Module};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::Span;
use crate::syntax::ast::{Declaration, DeclarationKind, File};

/// Reports a missing `game` line, board or `move` clause.
pub fn require_declarations(file: &File, file_start: Span, module: &Module, diagnostics: &mut Vec<Diagnostic>) {
    let declarations = &file.declarations;
    let first = declarations.first().map_or(file_start, |first| first.keyword);
    if !matches!(declarations.first(), Some(Declaration { kind: DeclarationKind::Game { .. }, .. })) {
        let error = Diagnostic::error(Code::MissingGame, "a file must start with `game` and the game's name");
        diagnostics.push(error.at(first, "expected `game` first").help("start with a line such as `game nim \"Nim\"`"));
    }
    let Some(last) = declarations.last() else { return };
    match module.board_kind() {
        None => diagnostics.push(
            Diagnostic::error(Code::MissingBoard, "this game has no board")
                .at(first, "the game starts here")
                .help("add one: `piles [3, 5]`, `stones 1..9`, `heaps [12]`, `state pile <= 20, limit <= 40` or `sum [g(), h()]`"),
        ),
        Some(kind) if module.moves.is_empty() => {
            let Some(example) = kind.example_move() else { return };
            let error = Diagnostic::error(Code::MissingMove, "this game has no `move`");
            diagnostics.push(
                error.at(last.span, "the file ends after this").help(format!("add one, such as `move {example}`")),
            );
        }
        Some(_) => {}
    }
}

/// Reports and removes the clauses that this kind of board does not have.
pub fn match_clauses_to_board(module: &mut Module, diagnostics: &mut Vec<Diagnostic>) {
    let Some((kind, x)) = module.board else { return };
    let mut misplaced: Vec<(Span, &str, &str)> = Vec::new();
    let has_set = matches!(module.type_of_x(), Type::Set(_) | Type::Never);
    if !kind.takes(Optional::Adjacent) || kind == BoardKind::State && !has_set {
        let help = "only the elements of a set can be adjacent: use a board such as `stones 1..9`, or a `state` that names a set";
        misplaced.extend(module.adjacent.take().map(|it| (it.span, "adjacent", help)));
    }
    if !kind.takes(Optional::Start) {
        let help = "a game on `heaps` or a `sum` starts from its board";
        misplaced.extend(module.start.take().map(|it| (it.span, "start", help)));
    }
    let help =
        "this needs `piles`, `stones` or `state`; put the condition into a `move` clause, or into a summand's file";
    if !kind.takes(Optional::Measure) {
        let help = match kind {
            BoardKind::State => {
                "remove it: on `state` nothing has to shrink, and play that returns is found and reported"
            }
            _ => "this needs `piles` or `stones`; a heap that becomes heaps with a larger total needs `into`",
        };
        misplaced.extend(module.measure.take().map(|it| (it.span, "measure", help)));
    }
    if !kind.takes(Optional::Position) {
        misplaced.extend(module.positions.drain(..).map(|it| (it.span, "position", help)));
    }
    if !kind.takes(Optional::Move) {
        let help = "remove it: a move of a sum is a move in one summand";
        misplaced.extend(module.moves.drain(..).map(|it| (it.span, "move", help)));
    }
    if !kind.takes(Optional::Loopy) {
        let help = "this needs `piles`, `stones` or `state`; a sum is loopy if a summand is";
        misplaced.extend(module.loopy.take().map(|span| (span, "loopy", help)));
    }
    if let Some((loopy, measure)) = module.loopy.zip(module.measure.as_ref().map(|it| it.span)) {
        let error = Diagnostic::error(Code::WrongBoard, "a `loopy` game cannot have `measure`");
        let error = error.at(measure, "this says that play ends").at(loopy, "and this that it need not");
        diagnostics.push(error.help("remove one of them"));
    }
    for (span, word, help) in misplaced {
        let error = Diagnostic::error(Code::WrongBoard, format!("a game on `{}` cannot have `{word}`", kind.word()));
        diagnostics.push(error.at(span, "not for this board").at(module.constants[x].span, "the board").help(help));
    }
}
