//! Normal play from the Grundy values of single heaps. It serves `heaps`, and a single non-empty pile on which the rule
//! is a take-and-break code.

use super::{Progress, Route, Summary, Turn, if_it_fits, nim_sum, part_to_move};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::plan::HeapCode;
use crate::solve::{Game, Sequence, SparseHeaps};

#[derive(Clone)]
struct Start {
    game: Game,
    sizes: Vec<i64>,
}

/// The route that solves only the heaps that the start can become. It gives up if they have more than `allowed` moves.
struct BySparseHeaps {
    start: Start,
    code: HeapCode,
    allowed: usize,
    solved: Option<SparseHeaps>,
}

/// The route that solves every size up to the largest heap, or up to a proved period.
struct BySequence {
    start: Start,
    sequence: Sequence,
}

/// Whichever of [`BySparseHeaps`] and [`BySequence`] can serve this position.
pub(super) fn routes(game: &Game, start: &Position, budget: &Budget) -> Vec<Box<dyn Route>> {
    let mut routes = Vec::<Box<dyn Route>>::new();
    let (Position::Sizes(sizes) | Position::Tuples(_, sizes)) = start else { return routes };
    let on_heaps = game.scheme.is_on_heaps();
    let first = sizes.iter().position(|&size| size > 0).unwrap_or(0);
    if sizes.is_empty() || !on_heaps && sizes[first + 1..].iter().any(|&size| size > 0) {
        return routes;
    }
    let largest = sizes[first];
    let sequence = Sequence::new(game, first, largest, budget);
    if !on_heaps && !sequence.code.covers_up_to(largest) {
        return routes;
    }
    let whole = start;
    let start = Start { game: game.clone(), sizes: sizes.clone() };
    if let Some(allowed) = SparseHeaps::allowance(game, &sequence.code, largest) {
        routes.push(Box::new(BySparseHeaps {
            start: start.clone(),
            code: sequence.code.clone(),
            allowed,
            solved: None,
        }));
    }
    if sequence.may_be_completed() && matches!(whole, Position::Sizes(_)) {
        routes.push(Box::new(BySequence { start, sequence }));
    }
    routes
}

impl Start {
    fn values(&self, value: impl Fn(i64) -> u32) -> Vec<u32> {
        self.sizes.iter().map(|&size| value(size)).collect()
    }

    /// The position after the heap with index `at` has been replaced by `heaps`.
    fn after(&self, at: usize, heaps: &[i64]) -> Position {
        let mut sizes = self.sizes.clone();
        sizes[at] = heaps.first().copied().unwrap_or(0);
        sizes.extend(heaps.iter().skip(1));
        match self.game.scheme.heaps() {
            Some(board) => board.position(sizes),
            None => Position::Sizes(sizes),
        }
    }
}

impl Route for BySparseHeaps {
    fn summary(&self) -> Summary {
        Summary::SparseHeaps
    }

    fn advance(&mut self, _: Turn, budget: &Budget) -> Result<Progress> {
        let Start { game, sizes } = &self.start;
        self.solved = if_it_fits(SparseHeaps::of(game, &self.code, sizes, self.allowed, budget))?.flatten();
        Ok(self.solved.as_ref().map_or(Progress::GaveUp, |solved| Progress::Solved(solved.sum(sizes))))
    }

    fn option_with(&mut self, wanted: u32, budget: &Budget) -> Result<Position> {
        let solved = self.solved.as_mut().expect("it has the value");
        let (at, target) = part_to_move(&self.start.values(|size| solved.sum(&[size])), wanted);
        Ok(self.start.after(at, &solved.replacement(self.start.sizes[at], target, budget)?))
    }
}

impl BySequence {
    fn values(&self) -> Vec<u32> {
        self.start.values(|size| self.sequence.value(size).expect("every heap is a position"))
    }
}

impl Route for BySequence {
    fn summary(&self) -> Summary {
        Summary::Sequence(self.sequence.proved.map(|(period, _)| period))
    }

    fn advance(&mut self, _: Turn, budget: &Budget) -> Result<Progress> {
        match self.sequence.complete(&self.start.game, budget) {
            // The error may be at a size that the start cannot reach.
            Err(error) if error.is_error() => Ok(Progress::GaveUp),
            completed => completed.map(|()| Progress::Solved(nim_sum(&self.values()))),
        }
    }

    fn option_with(&mut self, wanted: u32, budget: &Budget) -> Result<Position> {
        let (at, target) = part_to_move(&self.values(), wanted);
        let heaps = self.sequence.replacement(&self.start.game, self.start.sizes[at], target, budget)?;
        Ok(self.start.after(at, &heaps))
    }
}
