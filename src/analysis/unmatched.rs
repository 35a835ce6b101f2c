//! Warns when a clause on `heaps` compares H, the heaps that a move leaves, with a list that H can never equal.

use std::cmp::Ordering;

use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::check::tree::{Clause, Collection, Expr, Kind, PatternKind};
use crate::eval::{Meter, Position, Rule, Scheme, Value};

/// The largest heap on which every list of one or two smaller heaps is tried.
const MAX_TRIED_HEAP: i64 = 6;
/// On larger heaps, up to this size, only the [`LEAST_UNMATCHED`] are tried.
const MAX_LARGE_HEAP: i64 = 64;
/// The evaluation steps for the larger heaps of one clause: a few milliseconds.
const STEPS_FOR_LARGE_HEAPS: u64 = 300_000;
/// The least lists that H can never be. A clause that takes k stones first asks for one of these at a heap near k.
const LEAST_UNMATCHED: [&[i64]; 5] = [&[0], &[0, 0], &[1, 0], &[0, 1], &[1, 2]];

/// Warns of a clause such as `H = [h - 1]`, which loses a move: for h = 1 it asks for `[0]`, but H never holds an empty
/// heap. H is also sorted in descending order, and no number in a tuple heap may grow.
pub(super) fn unmatched_heaps(
    scheme: &Scheme,
    start: &Position,
    largest_heap: i64,
    budget: &Budget,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let Some(board) = scheme.heaps() else { return };
    let value = |places: &[i64]| match places {
        [size] => Value::Int(*size),
        _ => Value::Tuple(places.iter().map(|&place| Value::Int(place)).collect()),
    };
    // A tuple heap has many more heaps below it, so the wider the tuples, the smaller the numbers tried.
    let most = [MAX_TRIED_HEAP, 4, 3].get(scheme.module.heap_width().unwrap_or(1) - 1).copied().unwrap_or(0);
    let Some(top) = start.sizes().first().filter(|_| most > 0) else { return };
    let largest = if board.tuples.is_none() { largest_heap.max(*top) } else { 0 };
    let top: Vec<i64> = board.places(largest.max(*top)).into_iter().map(|place| place.min(most)).collect();
    let mut rule = Rule::new(scheme, budget);
    for (clause, place) in scheme.module.moves.iter().filter_map(|clause| Some((clause, spelt_out_heaps(clause)?))) {
        let mut lists = at_most(&top).into_iter().filter(|heap| !heap.contains(&0)).flat_map(|heap| {
            let smaller: Vec<Value> = at_most(&heap).iter().filter(|own| **own != heap).map(|own| value(own)).collect();
            let lists = smaller
                .iter()
                .flat_map(|a| smaller.iter().map(move |b| vec![a.clone(), b.clone()]).chain([vec![a.clone()]]));
            lists.map(|list| [value(&heap), Value::List(list.into())]).collect::<Vec<_>>()
        });
        let heaps = || at_most(&vec![most; top.len()]).into_iter().filter(|heap| !heap.contains(&0));
        let is_incomparable = |[heap, other]: &[Vec<i64>; 2]| {
            [Ordering::Less, Ordering::Greater]
                .iter()
                .all(|&order| heap.iter().zip(other).any(|(a, b)| a.cmp(b) == order))
        };
        let pairs = heaps()
            .filter(|heap| heap.iter().zip(&top).all(|(own, most)| own <= most))
            .flat_map(|heap| heaps().map(move |other| [heap.clone(), other]));
        let mut growing = pairs.filter(is_incomparable).flat_map(|[heap, other]| {
            [1, 2].map(|copies| [value(&heap), Value::List(vec![value(&other); copies].into())])
        });
        diagnostics.extend(growing.find(|written| rule.is_true_of(clause, written)).map(|written| {
            let [heap, list] = written.map(|value| scheme.brief(&value));
            Diagnostic::warning(
                Code::UnmatchedHeaps,
                format!("a heap of {heap} cannot become {list}, because no number of a heap may grow"),
            )
            .at(place.span, "this asks for it")
            .help("keep each number in its place, without sorting the sides; if one must grow, use a `state` board")
        }));
        let lost = lists.find_map(|written| lost_move(scheme, &mut rule, clause, written)).or_else(|| {
            let mut rule = Rule::metered(scheme, Meter::new(budget, STEPS_FOR_LARGE_HEAPS));
            (most + 1..=largest.min(MAX_LARGE_HEAP))
                .flat_map(|heap| LEAST_UNMATCHED.map(|list| [Value::Int(heap), Value::integers(list)]))
                .find_map(|written| lost_move(scheme, &mut rule, clause, written))
        });
        diagnostics.extend(lost.map(|(written, meant)| {
            let [heap, list] = written.map(|value| scheme.brief(&value));
            let message = format!("a heap of {heap} cannot become {}, because this asks for {list}", scheme.show_position(&meant));
            let (label, help) = match board.tuples {
                None => ("the heaps left never include 0, and never rise", "say it by sizes, as in `|H| <= 1 and sum(H) = h - 1`, or write the larger heap first"),
                Some(_) => ("the heaps left never have a 0, and never rise", "write the larger heap first, and give a move that leaves an empty heap a case of its own, with a shorter list"),
            };
            Diagnostic::warning(Code::UnmatchedHeaps, message).at(place.span, label).help(help)
        }));
    }
}

/// `written`, which is a heap and a list, with the heaps that the list stands for. The result is `None` unless the
/// clause is true of `written`, and yet no clause allows the move to those heaps.
fn lost_move(scheme: &Scheme, rule: &mut Rule, clause: &Clause, written: [Value; 2]) -> Option<([Value; 2], Position)> {
    let [from, meant] = written.each_ref().map(|value| scheme.read_position(value).ok());
    let (from, meant) = from.zip(meant).filter(|_| rule.is_true_of(clause, &written))?;
    let is_lost =
        rule.asks(clause, &from, &meant) == Ok(true) && rule.allows(&scheme.module.moves, &from, &meant) == Ok(false);
    is_lost.then_some((written, meant))
}

/// Every list whose entries run from 0 up to the corresponding entries of `limits`, in ascending order.
fn at_most(limits: &[i64]) -> Vec<Vec<i64>> {
    limits.iter().fold(vec![Vec::new()], |lists, &limit| {
        lists.iter().flat_map(|list| (0..=limit).map(move |last| [&list[..], &[last]].concat())).collect()
    })
}

/// The clause's first comparison of H with a non-empty list literal, or `None` if it has no such comparison.
fn spelt_out_heaps(clause: &Clause) -> Option<&Expr> {
    let PatternKind::Slot(heaps) = clause.body.parameters[1].kind else { return None };
    clause.body.expr.walk().filter(|expr| matches!(expr.kind, Kind::Compare(..))).find(|comparison| {
        let sides = comparison.children();
        let is_list = |expr: &Expr| matches!(&expr.kind, Kind::Literal(Collection::List, items) if !items.is_empty());
        sides.iter().any(|side| matches!(side.kind, Kind::Local(slot) if slot == heaps))
            && sides.iter().any(|side| side.walk().any(is_list))
    })
}
