//! The error for play that returns to a position. It shows a short cycle, with the clause of each move.

use indexmap::IndexMap;

use super::Space;
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::words::{counted, shorten};
use crate::eval::{Position, Scheme};

/// The most moves that are tried in the search for a shorter cycle.
const MAX_TRIED: usize = 20_000;
/// The most moves of a cycle that the message shows.
const MAX_SHOWN: usize = 6;

/// The error that describes `cycle`, in which each key has a move to the next, and the last key has one to the first.
pub fn cycle_error<'k>(space: &mut Space, cycle: impl Iterator<Item = &'k [u64]>, budget: &Budget) -> Diagnostic {
    let cycle = cycle.map(|key| budget.check().map(|()| space.position(key))).collect::<Result<_>>();
    cycle.and_then(|cycle| in_own_game(space, cycle, budget)).unwrap_or_else(|failure| failure)
}

/// Describes the cycle in the game whose clauses make it. A cycle of a sum is also a cycle of each summand in which it
/// has a move, and the first such summand is described.
fn in_own_game(space: &mut Space, mut cycle: Vec<Position>, budget: &Budget) -> Result<Diagnostic> {
    if let Space::Packed(mover) = space {
        let scheme = mover.scheme().clone();
        let smallest = (0..cycle.len()).min_by_key(|&at| cycle[at].size_key()).expect("a cycle has a move");
        cycle.rotate_left(smallest);
        let cycle = shortest_cycle(space, &cycle[0], budget)?.unwrap_or(cycle);
        return describe(&scheme, &cycle, budget);
    }
    for at in 0..cycle[0].summands().len() {
        let mut own: Vec<Position> = cycle.iter().map(|position| position.summands()[at].clone()).collect();
        own.dedup();
        own.truncate(own.len() - usize::from(own.len() > 1 && own[0] == own[own.len() - 1]));
        if own.len() > 1 || space.summand(at).options(&own[0], budget)?.contains(&own[0]) {
            return with_stack(|| in_own_game(space.summand(at), own, budget));
        }
    }
    unreachable!("every move of a sum is made in a summand")
}

/// The shortest cycle through `start`, or `None` if a brief breadth-first search finds no cycle.
fn shortest_cycle(space: &mut Space, start: &Position, budget: &Budget) -> Result<Option<Vec<Position>>> {
    // Each position that has been met, with the index of the position from which it was reached.
    let mut met = IndexMap::from([(start.clone(), 0)]);
    let mut next = 0;
    let mut tried = 0;
    while let Some((position, _)) = met.get_index(next).filter(|_| tried < MAX_TRIED) {
        let options = space.options(position, budget)?;
        if options.contains(start) {
            let backwards = std::iter::successors(Some(next), |&at| (at > 0).then(|| met[at]));
            let mut cycle: Vec<Position> = backwards.filter_map(|at| Some(met.get_index(at)?.0.clone())).collect();
            cycle.reverse();
            return Ok(Some(cycle));
        }
        tried += options.len();
        options.into_iter().for_each(|option| _ = met.entry(option).or_insert(next));
        next += 1;
    }
    Ok(None)
}

fn describe(scheme: &Scheme, cycle: &[Position], budget: &Budget) -> Result<Diagnostic> {
    let show = |position: &Position| shorten(&scheme.show_position(position), 100);
    let mut steps = Vec::new();
    let mut clauses = Vec::new();
    for (at, from) in cycle.iter().enumerate().take(MAX_SHOWN) {
        let to = &cycle[(at + 1) % cycle.len()];
        let name = scheme.clauses_allowing(from, to, budget)?.into_iter().next().unwrap_or_default();
        steps.push(format!("`{name}` leads {}to {}", if at + 1 == cycle.len() { "back " } else { "" }, show(to)));
        clauses.push(name);
    }
    steps.extend(
        (cycle.len() > MAX_SHOWN).then(|| format!("{} lead back", counted(cycle.len() - MAX_SHOWN, "more move"))),
    );
    let story = format!("from {}, {}", show(&cycle[0]), steps.join(", then "));
    let error = match (scheme.module.loopy, cycle.len()) {
        (Some(_), _) => {
            Diagnostic::error(Code::Cycle, format!("this needs a finite game, but play can return: {story}")).help(
                "`analyze`, `table`, `moves`, `solve` and `play` work on games with cycles, and so do \
                 `outcome` and `misere_outcome` in claims",
            )
        }
        (None, length) => {
            let stays = "B may equal A unless the clause rules that out";
            let grows = "a part after `changes` is free to grow unless the clause says what it becomes";
            let [likely, other] = if length == 1 { [stays, grows] } else { [grows, stays] };
            Diagnostic::error(Code::Cycle, format!("play can return to a position: {story}")).help(format!(
                "{likely}, and {other}; if play is meant to return, add the declaration `loopy`, \
                 and endless play is a draw"
            ))
        }
    };
    let used = scheme.module.moves.iter().filter(|clause| clauses.contains(&clause.name));
    Ok(used.fold(error, |error, clause| error.at(clause.span, "a move of the cycle")))
}
