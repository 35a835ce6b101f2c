//! A position that is a sum by the shape of its board: of summands, of heaps, or of groups of piles that no move joins.

use crate::base::tuning::Method;
use crate::eval::Position;
use crate::solve::{Game, Space};

pub struct Sum {
    game: Game,
    start: Position,
    /// On `piles`, the piles of each part.
    groups: Vec<Vec<usize>>,
    /// Each part is a position of a summand, or a position of the game itself in which everything else is empty.
    pub parts: Vec<Position>,
}

impl Sum {
    /// The position as a sum, or `None` if its board does not split it, or the engine may not use the split.
    pub fn of(game: &Game, start: &Position) -> Option<Sum> {
        let mut groups = Vec::new();
        let parts = match &game.space {
            Space::Sum(_) if game.engine.allows(Method::Summands) => start.summands().to_vec(),
            Space::Heaps(_) if start.sizes().len() > 1 => {
                let board = game.scheme.heaps()?;
                start.sizes().iter().map(|&heap| board.position(vec![heap])).collect()
            }
            Space::Packed(mover) if game.engine.allows(Method::SeparatePiles) => {
                groups = mover.pile_groups()?;
                let variables = mover.before.variables(start)?;
                groups.retain(|group| group.iter().any(|&pile| variables[pile] > 0));
                (groups.len() > 1).then(|| Method::SeparatePiles.note())?;
                let size = |group: &[usize], pile| if group.contains(&pile) { variables[pile] } else { 0 };
                groups
                    .iter()
                    .map(|group| {
                        mover
                            .before
                            .position_of(&(0..variables.len()).map(|pile| size(group, pile)).collect::<Vec<_>>())
                    })
                    .collect()
            }
            _ => return None,
        };
        Some(Sum { game: game.clone(), start: start.clone(), groups, parts })
    }

    pub fn is_of_piles(&self) -> bool {
        !self.groups.is_empty()
    }

    /// The game in which a part is played.
    pub fn game(&self, part: usize) -> Game {
        if matches!(self.start, Position::Sum(_)) { self.game.summand(part) } else { self.game.clone() }
    }

    /// For each set of equal parts: the index of the first, and how many there are.
    pub fn kinds(&self) -> Vec<(usize, usize)> {
        self.game.scheme.kinds_of(&self.parts).each
    }

    /// The whole position after the part with index `part` has moved to `option`.
    pub fn after(&self, part: usize, option: Position) -> Position {
        if let Position::Sum(_) = self.start {
            return self.start.with_summand(part, option);
        }
        let mut sizes = self.start.sizes().to_vec();
        if let Some(board) = self.game.scheme.heaps() {
            sizes.splice(part..=part, option.sizes().iter().copied());
            return board.position(sizes);
        }
        self.groups[part].iter().for_each(|&pile| sizes[pile] = option.sizes()[pile]);
        Position::Sizes(sizes)
    }
}
