//! The error for play that returns to a position: a short round, with the clause of each move.

use indexmap::IndexMap;

use super::Space;
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::words::{counted, shorten};
use crate::eval::{Position, Scheme};

/// Moves that are tried in the hope of a shorter round.
const MAX_TRIED: usize = 20_000;
/// Moves of a round that are shown.
const MAX_SHOWN: usize = 6;

/// Each of the keys in `round` has a move to the next, and the last one to the first.
pub fn cycle_error<'k>(space: &mut Space, round: impl Iterator<Item = &'k [u64]>, budget: &Budget) -> Diagnostic {
    let round = round.map(|key| budget.check().map(|()| space.position(key))).collect::<Result<_>>();
    round.and_then(|round| in_own_game(space, round, budget)).unwrap_or_else(|failure| failure)
}

/// A round in a sum goes round in each summand in which it has a move.
fn in_own_game(space: &mut Space, mut round: Vec<Position>, budget: &Budget) -> Result<Diagnostic> {
    if let Space::Packed(mover) = space {
        let scheme = mover.scheme().clone();
        let smallest = (0..round.len()).min_by_key(|&at| round[at].smallness()).expect("a round has a move");
        round.rotate_left(smallest);
        let round = shortest_round(space, &round[0], budget)?.unwrap_or(round);
        return describe(&scheme, &round, budget);
    }
    for at in 0..round[0].summands().len() {
        let mut own: Vec<Position> = round.iter().map(|position| position.summands()[at].clone()).collect();
        own.dedup();
        own.truncate(own.len() - usize::from(own.len() > 1 && own[0] == own[own.len() - 1]));
        if own.len() > 1 || space.summand(at).options(&own[0], budget)?.contains(&own[0]) {
            return with_stack(|| in_own_game(space.summand(at), own, budget));
        }
    }
    unreachable!("every move of a sum is made in a summand")
}

/// The shortest round through a position, if a brief search finds it.
fn shortest_round(space: &mut Space, start: &Position, budget: &Budget) -> Result<Option<Vec<Position>>> {
    // Each position that has been met, with the index of the one before it.
    let mut met = IndexMap::from([(start.clone(), 0)]);
    let mut next = 0;
    let mut tried = 0;
    while let Some((position, _)) = met.get_index(next).filter(|_| tried < MAX_TRIED) {
        let options = space.options(position, budget)?;
        if options.contains(start) {
            let backwards = std::iter::successors(Some(next), |&at| (at > 0).then(|| met[at]));
            let mut round: Vec<Position> = backwards.filter_map(|at| Some(met.get_index(at)?.0.clone())).collect();
            round.reverse();
            return Ok(Some(round));
        }
        tried += options.len();
        options.into_iter().for_each(|option| _ = met.entry(option).or_insert(next));
        next += 1;
    }
    Ok(None)
}

fn describe(scheme: &Scheme, round: &[Position], budget: &Budget) -> Result<Diagnostic> {
    let show = |position: &Position| shorten(&scheme.show_position(position), 100);
    let mut steps = Vec::new();
    let mut clauses = Vec::new();
    for (at, from) in round.iter().enumerate().take(MAX_SHOWN) {
        let to = &round[(at + 1) % round.len()];
        let name = scheme.clauses_allowing(from, to, budget)?.into_iter().next().unwrap_or_default();
        steps.push(format!("`{name}` leads {}to {}", if at + 1 == round.len() { "back " } else { "" }, show(to)));
        clauses.push(name);
    }
    steps.extend(
        (round.len() > MAX_SHOWN).then(|| format!("{} lead back", counted(round.len() - MAX_SHOWN, "more move"))),
    );
    let story = format!("from {}, {}", show(&round[0]), steps.join(", then "));
    let error = match (scheme.module.loopy, round.len()) {
        (Some(_), _) => Diagnostic::error(Code::Cycle, format!("this needs a finite game, but play can return: {story}"))
            .help("`analyze`, `table`, `moves`, `solve` and `play` work on games with cycles, and so do `outcome` and `misere_outcome` in claims"),
        (None, length) => {
            let causes = ["B may equal A unless the clause rules that out", "a part after `changes` is free to grow unless the clause says what it becomes"];
            let [likely, other] = if length == 1 { causes } else { [causes[1], causes[0]] };
            Diagnostic::error(Code::Cycle, format!("play can return to a position: {story}"))
                .help(format!("{likely}, and {other}; if play is meant to return, add the declaration `loopy`, and endless play is a draw"))
        }
    };
    let used = scheme.module.moves.iter().filter(|clause| clauses.contains(&clause.name));
    Ok(used.fold(error, |error, clause| error.at(clause.span, "a move of the round")))
}
