//! Rewrites a rule in which a move needs stones that it does not take, as when a piece may not be placed beside
//! another.
//!
//! In such a rule a stone that no move can take any more still joins its neighbours, so positions never seem to split
//! into components. But all that matters is which moves are left. So the search gives each move a stone of its own, and
//! making a move takes the stones of the moves that it blocks. The game is then like Node Kayles, though blocking need
//! not be mutual.

use crate::base::convert::Convert;
use crate::plan::{Role, StoneMove};

pub struct Blocking {
    /// The rule's own moves. The move with index k becomes the new stone k.
    moves: Vec<StoneMove>,
}

impl Blocking {
    /// The translation, and the moves on the new stones. Gives `None` unless every move needs all the stones that it
    /// names, some move keeps such a stone, and there are no more moves than stones.
    pub fn of(moves: &[StoneMove], stones: usize) -> Option<(Blocking, Vec<StoneMove>)> {
        let roles = || moves.iter().flat_map(StoneMove::roles).map(|(_, role)| role);
        (moves.len() <= stones && roles().all(Role::is_needed) && roles().any(|role| role == Role::Kept))
            .then_some(())?;
        let mut needing = vec![Vec::new(); stones];
        for (one, index) in moves.iter().zip(0u16..) {
            one.roles().for_each(|(stone, _)| needing[usize::from(stone)].push(index));
        }
        let blocking = moves.iter().enumerate().map(|(index, one)| {
            let taken = one.roles().filter(|&(_, role)| role == Role::Taken);
            let mut blocked: Vec<u16> = taken.flat_map(|(stone, _)| &needing[usize::from(stone)]).copied().collect();
            blocked.sort_unstable();
            blocked.dedup();
            let role = |other: u16| if other == index.narrow::<u16>() { Role::Taken } else { Role::Cleared };
            StoneMove::with_roles(blocked.into_iter().map(|other| (other, role(other)))).given_to(one.player)
        });
        Some((Blocking { moves: moves.to_vec() }, blocking.collect()))
    }

    /// The moves that a position has, as a set of the new stones.
    pub fn moves_left(&self, key: &[u64]) -> Vec<u64> {
        let mut left = vec![0; key.len()];
        for (index, one) in self.moves.iter().enumerate() {
            left[index / 64] |=
                u64::from(one.patches().iter().all(|&(word, patch)| patch.applies(key[word]))) << (index % 64);
        }
        left
    }

    /// An option of the position `key` in which exactly the moves `left` remain.
    pub fn option_with(&self, key: &[u64], left: &[u64]) -> Vec<u64> {
        let applying =
            self.moves.iter().filter(|one| one.patches().iter().all(|&(word, patch)| patch.applies(key[word])));
        let mut options =
            applying.map(|one| (0..key.len()).map(|word| one.patch(word).apply(key[word])).collect::<Vec<_>>());
        options
            .find(|option| self.moves_left(option) == left)
            .expect("each move on the new stones is one of the rule's")
    }
}
