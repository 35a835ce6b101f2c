//! Bounds on a position's value by counting moves, in a game in which stones are only ever removed.
//!
//! If Left has s moves that Right cannot spoil, and Right can make at most m in all, the position is at least
//! s − m. Solvers of Domineering call these the safe and the real moves (Breuker, Uiterwijk and van den Herik).

use crate::plan::{Patch, set_bits};
use crate::solve::search::MoveTable;
use crate::values::Player;

/// Up to this many moves, it is quicker to test them all than to look up those that need each stone.
const FEW_MOVES: usize = if cfg!(test) { 4 } else { 200 };

/// A set of up to 128 stones. On more stones a search would hardly end, so moves are not counted there.
type Mask = u128;

/// A move, as far as counting needs it.
#[derive(Clone, Copy)]
struct Move {
    /// The stones that must be there.
    needed: Mask,
    /// The stones that must not be there.
    barred: Mask,
    /// The stones that the move may take.
    changed: Mask,
    /// The stones that the move is sure to take.
    taken: Mask,
}

/// Some moves of Left, and some of Right, in the order of the first stone that each needs.
#[derive(Clone, Default)]
pub struct MoveLists([Vec<Move>; 2]);

/// Counts of one player's moves in one position.
#[derive(Clone, Copy, Default)]
pub struct Count {
    /// The moves that can be made now.
    pub open: i64,
    /// This many moves can be made one after another, whatever the opponent does.
    pub safe: i64,
    /// In no line of play does the player make more moves than this.
    pub most: i64,
}

impl MoveLists {
    /// All the moves of a rule, or `None` if the rule has more than 128 stones or a move that belongs to no player.
    pub fn new(rule: &MoveTable) -> Option<MoveLists> {
        (rule.words <= 2).then_some(())?;
        let mut lists = MoveLists::default();
        for one in &rule.moves {
            let mask = |bits: fn(Patch) -> u64| joined(&[0, 1].map(|word| bits(one.patch(word))));
            lists.0[one.player? as usize].push(Move {
                needed: mask(Patch::needed),
                barred: mask(Patch::barred),
                changed: mask(Patch::may_change),
                taken: mask(Patch::surely_changes),
            });
        }
        lists.0.iter_mut().for_each(|own| own.sort_by_key(|one| one.needed.trailing_zeros()));
        Some(lists)
    }

    /// Replaces the lists by the moves of `all` that may still be made at or below `key`. No move may add a stone.
    pub fn keep_live(&mut self, all: &MoveLists, key: &[u64]) {
        let stones = joined(key);
        for (own, all) in self.0.iter_mut().zip(&all.0) {
            own.clear();
            own.extend(all.iter().filter(|one| one.is_live(stones)));
        }
    }

    /// Counts only the open moves of Left and of Right. Unlike [`MoveLists::count`], this is right also where stones
    /// are added.
    pub fn count_open(&self, key: &[u64]) -> [Count; 2] {
        let stones = joined(key);
        let count = |own: &Vec<Move>| {
            let open = |moves: &[Move]| moves.iter().map(|one| i64::from(one.is_open(stones))).sum::<i64>();
            if own.len() <= FEW_MOVES {
                return open(own);
            }
            let begin = |stone: usize| own.partition_point(|one| (one.needed.trailing_zeros() as usize) < stone);
            set_bits(key).chain([Mask::BITS as usize]).map(|stone| open(&own[begin(stone)..begin(stone + 1)])).sum()
        };
        self.0.each_ref().map(|own| Count { open: count(own), ..Count::default() })
    }

    /// The counts for Left and for Right. The lists must have every move that is live in the position.
    pub fn count(&self, key: &[u64]) -> [Count; 2] {
        let stones = joined(key);
        let mut counts = [Count::default(); 2];
        // For each player, the stones that some move may take.
        let mut reach = [0; 2];
        for player in [0, 1] {
            // Every move of this player takes at least one of these stones, so their number bounds the number of moves.
            let mut spent: Mask = 0;
            for one in self.0[player].iter().filter(|one| one.is_live(stones)) {
                reach[player] |= one.changed;
                if one.taken == 0 {
                    spent |= one.changed & stones;
                } else if one.taken & spent == 0 {
                    spent |= 1 << one.taken.ilog2();
                }
            }
            counts[player].most = spent.count_ones().into();
        }
        for player in Player::BOTH {
            let count = &mut counts[player as usize];
            let mut sure = stones & !reach[player.opponent() as usize];
            for one in self.0[player as usize].iter().filter(|one| one.is_open(stones)) {
                count.open += 1;
                if one.taken != 0 && one.needed & !sure == 0 {
                    count.safe += 1;
                    sure &= !one.changed;
                }
            }
        }
        counts
    }
}

impl Move {
    /// Whether the move may be possible now or later, if stones are only removed.
    #[inline]
    fn is_live(&self, stones: Mask) -> bool {
        (self.needed & !stones == 0) & (self.changed & stones != 0)
    }

    /// Whether the move is possible now.
    #[inline]
    fn is_open(&self, stones: Mask) -> bool {
        stones & (self.needed | self.barred) == self.needed
    }
}

fn joined(words: &[u64]) -> Mask {
    words.iter().rev().fold(0, |mask, &word| mask << 64 | Mask::from(word))
}
