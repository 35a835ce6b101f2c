//! Finds the greatest number that a rule mentions. A kind of move may first become legal at about that size, or a few
//! times it, so a guess must be tested well beyond.

use std::collections::HashSet;

use crate::check::tree::{Expr, Global, Kind, Module};
use crate::eval::{Scheme, Set, Value};

/// The greatest literal or constant in the rule. Constants that set the board's size, or follow from it, do not count,
/// since they grow with the board.
pub fn greatest_in_rule(scheme: &Scheme) -> i64 {
    let module = &scheme.module;
    let (_, x) = module.board.expect("a checked module has a board");
    let board = [&module.constants[x].body].into_iter().chain(module.start.iter().map(|start| &start.body));
    let of_board = reached(module, board.map(|body| &body.expr).collect(), true).1;
    let clauses = module.moves.iter().chain(&module.positions).chain(&module.adjacent);
    let (literal, names) = reached(module, clauses.map(|clause| &clause.body.expr).collect(), false);
    let follows_board = |index: usize| {
        let own = reached(module, vec![&module.constants[index].body.expr], true).1;
        index == x
            || own
                .iter()
                .chain([&Global::Constant(index)])
                .any(|name| of_board.contains(name) || *name == Global::Constant(x))
    };
    let constants =
        names.iter().filter_map(|name| if let Global::Constant(index) = *name { Some(index) } else { None });
    constants
        .filter(|&index| !follows_board(index))
        .map(|index| greatest_in(scheme.constant(index)))
        .fold(literal, i64::max)
}

/// The greatest literal in some expressions and in the functions that they call, and the global names used there. With
/// `enters_constants`, the definitions of constants are searched too.
fn reached<'m>(module: &'m Module, mut pending: Vec<&'m Expr>, enters_constants: bool) -> (i64, HashSet<Global>) {
    let mut greatest = 0;
    let mut names = HashSet::new();
    while let Some(whole) = pending.pop() {
        for expr in whole.walk() {
            match expr.kind {
                Kind::Int(number) => greatest = greatest.max(number),
                Kind::Call(index, _) if names.insert(Global::Function(index)) => {
                    pending.push(&module.functions[index].body.expr)
                }
                Kind::Constant(index) if names.insert(Global::Constant(index)) && enters_constants => {
                    pending.push(&module.constants[index].body.expr);
                }
                _ => {}
            }
        }
    }
    (greatest, names)
}

/// The greatest number in a value. A long list, such as the primes, is taken to stand for an infinite one and gives 0.
fn greatest_in(value: &Value) -> i64 {
    match value {
        Value::Int(number) => number.saturating_abs(),
        Value::Set(Set::Range(_, high)) => *high,
        Value::Tuple(_) | Value::List(_) | Value::Set(_) if value.len() <= 12 => {
            value.elements().map(|item| greatest_in(&item)).max().unwrap_or(0)
        }
        _ => 0,
    }
}
