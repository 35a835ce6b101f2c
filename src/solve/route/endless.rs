//! Who wins one position of a game with cycles, and a move that brings the win nearer, or keeps the draw.

use super::schedule::{Answer, Schedule};
use super::{Solution, Summary, nim_sum, part_to_move};
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::solve::{Game, Grundy, Play, Retrograde, Scope, Winner};

/// A sum with at most this many moves is also solved as a whole, which gives the move that wins soonest.
const SMALL_SUM: usize = 200_000;

/// Fills in `solution` by retrograde analysis of every position that the start can reach.
pub(super) fn as_a_whole(
    solution: &mut Solution,
    game: &Game,
    start: &Position,
    play: Play,
    budget: &Budget,
) -> Result<()> {
    let solved = Retrograde::new(game, start, Scope::Reachable, budget)?;
    let values = solved.values(start).expect("the start is in scope");
    solution.routes = vec![Summary::Retrograde];
    solution.endless = Some((values.winner(play), (play == Play::Normal).then_some(values.grundy)));
    solution.winning_move = solved.best_move(start, play);
    Ok(())
}

/// A summand that is solved in one piece, with the indices that lead to it through the nested sums.
struct Leaf<'a, T> {
    path: Vec<usize>,
    start: &'a Position,
    solved: T,
}

#[derive(Default)]
struct Leaves<'a> {
    finite: Vec<Leaf<'a, Answer>>,
    loopy: Vec<Leaf<'a, Retrograde>>,
}

/// Normal play on a sum, from the generalised Grundy values of its summands (Smith; Fraenkel and Perl).
pub(super) fn by_summands(solution: &mut Solution, game: &Game, start: &Position, budget: &Budget) -> Result<()> {
    let mut leaves = Leaves::default();
    leaves.add(game, start, Vec::new(), budget)?;
    let finite: Vec<u32> = leaves.finite.iter().map(|leaf| leaf.solved.value).collect();
    let loopy: Vec<Grundy> = leaves.loopy.iter().map(|leaf| leaf.solved.grundy(leaf.start)).collect();
    let sum_without = |skipped: Option<usize>, heap: u32| {
        let others = loopy.iter().enumerate().filter(|(at, _)| Some(*at) != skipped);
        others.fold(Grundy::Finite(heap), |sum, (_, own)| sum.plus(own))
    };
    let heap = nim_sum(&finite);
    let whole = sum_without(None, heap);
    let winner = whole.winner();
    solution.routes = vec![Summary::AddedWithCycles];
    solution.endless = Some((winner, Some(whole)));
    if winner == Winner::Previous {
        return Ok(());
    }
    let small = if game.engine.is_eager() { 0 } else { SMALL_SUM };
    if let Some(solved) = Retrograde::if_small(game, start, Scope::Reachable, small, budget)? {
        solution.winning_move = solved.best_move(start, Play::Normal);
        return Ok(());
    }
    let wanted = if winner == Winner::Next { Winner::Previous } else { Winner::Nobody };
    // The finite summands together act as one Nim heap. Play in them must end, so any move there that keeps the outcome
    // makes progress.
    if let Some(smaller) = (0..heap).find(|&smaller| sum_without(None, smaller).winner() == wanted) {
        let (at, target) = part_to_move(&finite, smaller);
        let leaf = &mut leaves.finite[at];
        solution.winning_move = Some(with_leaf(start, &leaf.path, leaf.solved.option_with(target, budget)?));
        return Ok(());
    }
    // Among the moves that keep the outcome, take the move that lowers a value most, and then a rank. Repeating that
    // choice ends a won game.
    let moves = leaves.loopy.iter().enumerate().flat_map(|(at, leaf)| {
        let rest = sum_without(Some(at), heap);
        let serves = move |option: &Position| leaf.solved.grundy(option).plus(&rest).winner() == wanted;
        leaf.solved.options(leaf.start).into_iter().filter(serves).map(move |option| {
            let [before, after] =
                [leaf.start, &option].map(|position| leaf.solved.value_and_rank(position).map(i64::from));
            ([after[0] - before[0], after[1] - before[1]], at, option)
        })
    });
    let (_, at, option) = moves.min().expect("a position that is not lost has a move that keeps it so");
    solution.winning_move = Some(with_leaf(start, &leaves.loopy[at].path, option));
    Ok(())
}

impl<'a> Leaves<'a> {
    fn add(&mut self, game: &Game, start: &'a Position, path: Vec<usize>, budget: &Budget) -> Result<()> {
        if !game.may_be_endless() {
            let solved = Schedule::new(game, start, Play::Normal, budget)?.run(budget)?;
            self.finite.push(Leaf { path, start, solved });
        } else if let Position::Sum(parts) = start {
            for (at, part) in parts.iter().enumerate() {
                with_stack(|| self.add(&game.summand(at), part, [&path[..], &[at]].concat(), budget))?;
            }
        } else {
            self.loopy.push(Leaf { path, start, solved: Retrograde::new(game, start, Scope::Reachable, budget)? });
        }
        Ok(())
    }
}

/// A position of a sum, with another position in the summand at the end of `path`.
fn with_leaf(whole: &Position, path: &[usize], part: Position) -> Position {
    let mut changed = whole.clone();
    *path.iter().fold(&mut changed, |sum, &at| &mut sum.summands_mut()[at]) = part;
    changed
}
