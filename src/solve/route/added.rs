//! Normal play on a sum: each part is solved by its own schedule, and the values are added by xor.

use super::parts::Sum;
use super::schedule::{Answer, Schedule};
use super::{Progress, Route, Summary, Turn, nim_sum, part_to_move};
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::solve::Play;

pub struct Added {
    sum: Sum,
    /// The parts that count towards the value, each with its index in `sum`. Equal parts cancel in pairs, so a part
    /// with an even number of copies is left out. It is solved only if play in it might not end, to find any cycle.
    solved: Vec<(usize, Answer)>,
}

impl Added {
    pub fn new(sum: Sum) -> Added {
        Added { sum, solved: Vec::new() }
    }

    fn values(&self) -> Vec<u32> {
        self.solved.iter().map(|(_, part)| part.value).collect()
    }
}

impl Route for Added {
    fn summary(&self) -> Summary {
        Summary::Added { piles: self.sum.is_of_piles() }
    }

    fn summaries_of_parts(&self) -> Vec<Summary> {
        self.solved.iter().flat_map(|(_, part)| with_stack(|| part.summaries())).collect()
    }

    fn advance(&mut self, _: Turn, budget: &Budget) -> Result<Progress> {
        for (at, copies) in self.sum.kinds() {
            let game = self.sum.game(at);
            if copies % 2 == 1 || game.space.may_cycle() {
                let solved =
                    with_stack(|| Schedule::new(&game, &self.sum.parts[at], Play::Normal, budget)?.run(budget))?;
                self.solved.extend((copies % 2 == 1).then_some((at, solved)));
            }
        }
        Ok(Progress::Solved(nim_sum(&self.values())))
    }

    fn option_with(&mut self, wanted: u32, budget: &Budget) -> Result<Position> {
        let (index, target) = part_to_move(&self.values(), wanted);
        let (at, part) = &mut self.solved[index];
        Ok(self.sum.after(*at, with_stack(|| part.option_with(target, budget))?))
    }
}
