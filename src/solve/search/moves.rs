//! A table of moves on named stones, and the independent components of its positions.
//!
//! The *prospect* of a position is the least set that has the position's stones, and every stone that a move may add if
//! the stones that the move needs are in the set. No stone outside the prospect can ever be present. If no move adds a
//! stone, the prospect is the position itself.
//!
//! A move is *live* if the prospect has all the stones that the move needs, and some stone that the move changes. A
//! move that is not live never becomes live. Two stones of the prospect are joined if a live move involves both. Each
//! live move then reads and changes only one component, so a position is the sum of its components.

use std::ops::Range;

use super::lattice::Lattice;
use super::plain_graph::{plain_neighbours, takes_edges, uniform_graph};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::base::tuning::{Method, Tuning};
use crate::plan::{Patch, StoneMove, set_bits};
use crate::solve::keys::width;
use crate::values::Player;

/// A set of stones.
pub type StoneSet = smallvec::SmallVec<[u64; 4]>;

pub struct MoveTable {
    pub stones: usize,
    pub words: usize,
    /// All the moves, each once.
    pub moves: Vec<StoneMove>,
    /// The patches of all the moves in a row, which is quicker to read. A patch is what a move does to one word of a
    /// key.
    patches: Vec<(usize, Patch)>,
    /// Where each move's patches start in `patches`, and then where the last move's patches end.
    starts: Vec<usize>,
    /// For each stone, the moves that involve it.
    involving: Vec<Vec<u32>>,
    /// For each stone, the moves whose first needed stone it is. One more list at the end has the moves that need no
    /// stone.
    anchored: Vec<Vec<u32>>,
    /// For each stone, the stones that it is joined to whenever both are present; or `None` if being joined depends on
    /// other stones too.
    neighbours: Option<Vec<u64>>,
    lattice: Option<Lattice>,
    /// Each stone's neighbours, or `None` unless the game on a set of stones depends only on the subgraph that they
    /// induce.
    pub graph: Option<Vec<Vec<u16>>>,
    /// Whether some move may add a stone. Every such move also needs some stone to be present.
    pub adds: bool,
    /// Whether each move belongs to one player.
    pub is_partizan: bool,
    /// For each stone, the words that its moves involve.
    spans: Vec<Range<usize>>,
}

/// The components of one position. The stones that no live move involves are in none.
#[derive(Clone, Default)]
pub struct Components {
    /// For each component, ascending: a weight that grows with its stones and their links, and its offset in `keys`.
    pub weights: Vec<(u32, usize)>,
    pub keys: Vec<u64>,
}

impl MoveTable {
    pub fn new(moves: Vec<StoneMove>, stones: usize, tuning: Tuning) -> MoveTable {
        let mut involving = vec![Vec::new(); stones];
        let mut anchored = vec![Vec::new(); stones + 1];
        let mut patches = Vec::new();
        let mut starts = vec![0];
        let mut spans = vec![0..0; stones];
        let words = stones.div_ceil(64).max(1);
        for (one, index) in moves.iter().zip(0..) {
            let own = one.patches();
            let span = own[0].0..own[own.len() - 1].0 + 1;
            for stone in one.roles().map(|(stone, _)| usize::from(stone)) {
                let so_far = if involving[stone].is_empty() { &span } else { &spans[stone] };
                spans[stone] = so_far.start.min(span.start)..so_far.end.max(span.end);
                involving[stone].push(index);
            }
            anchored[one.first_stone(Patch::needed).unwrap_or(stones)].push(index);
            patches.extend(own);
            starts.push(patches.len());
        }
        let adds = moves.iter().any(|one| one.first_stone(Patch::may_add).is_some());
        let neighbours = plain_neighbours(&moves, stones, words).filter(|_| !adds);
        let is_partizan = moves.iter().any(|one| one.player.is_some());
        let has_spares = tuning.allows(Method::SpareStones) && !is_partizan && takes_edges(&moves);
        MoveTable {
            lattice: neighbours
                .as_deref()
                .filter(|_| words == 1 && tuning.allows(Method::Lattices))
                .and_then(|neighbours| Lattice::new(neighbours, has_spares)),
            neighbours,
            graph: (!adds && !is_partizan).then(|| uniform_graph(&moves, stones)).flatten(),
            adds,
            is_partizan,
            spans,
            stones,
            words,
            moves,
            patches,
            starts,
            involving,
            anchored,
        }
    }

    #[inline(always)]
    pub fn patches<const WORDS: usize>(&self, index: u32) -> &[(usize, Patch)] {
        let index = index as usize;
        if WORDS == 1 {
            std::slice::from_ref(&self.patches[index])
        } else {
            &self.patches[self.starts[index]..self.starts[index + 1]]
        }
    }

    #[inline(always)]
    fn is_live<const WORDS: usize>(&self, index: u32, key: &[u64]) -> bool {
        let patches = self.patches::<WORDS>(index);
        let stones = |word: usize| key[if WORDS == 1 { 0 } else { word }];
        patches.iter().all(|&(word, patch)| patch.needed() & !stones(word) == 0)
            & patches.iter().any(|&(word, patch)| patch.may_change() & stones(word) != 0)
    }

    /// The stones of `key`, with all that may ever be added to them.
    pub fn prospect(&self, key: &[u64]) -> StoneSet {
        let mut prospect = StoneSet::from_slice(key);
        let mut pending = StoneSet::from_slice(if self.adds { key } else { &[] });
        while let Some(stone) = take_first(&mut pending) {
            for &index in &self.involving[stone] {
                let patches = self.patches::<0>(index);
                if patches.iter().all(|&(word, patch)| patch.needed() & !prospect[word] == 0) {
                    for &(word, patch) in patches {
                        pending[word] |= patch.may_add() & !prospect[word];
                        prospect[word] |= patch.may_add();
                    }
                }
            }
        }
        prospect
    }

    /// Appends the options that `player` has from `key`. If `player` is `None`, the moves of both players count. `live`
    /// is scratch space.
    #[inline]
    pub fn options(
        &self,
        player: Option<Player>,
        key: &[u64],
        live: &mut Vec<u32>,
        keys: &mut Vec<u64>,
        budget: &Budget,
    ) -> Result<()> {
        if self.adds {
            live.clear();
            live.extend(set_bits(key).chain([self.stones]).flat_map(|stone| &self.anchored[stone]));
        } else {
            self.live(key, live);
        }
        if player.is_some() && self.is_partizan {
            live.retain(|&index| self.moves[index as usize].player == player);
        }
        budget.grow(keys, live.len() * key.len())?;
        live.iter().for_each(|&index| self.make(index, key, keys));
        Ok(())
    }

    /// Fills `live` with the indices of the moves that are live in the prospect `key`.
    pub fn live(&self, key: &[u64], live: &mut Vec<u32>) {
        live.clear();
        if key.len() == 1 && self.moves.len() <= 4 * self.stones {
            // Trying all, without a branch, is quicker than following each stone's list.
            live.resize(self.moves.len(), 0);
            let kept = (0..self.moves.len().narrow::<u32>()).fold(0, |kept, index| {
                live[kept] = index;
                kept + usize::from(self.is_live::<1>(index, key))
            });
            return live.truncate(kept);
        }
        let candidates = set_bits(key).chain([self.stones]).flat_map(|stone| &self.anchored[stone]);
        live.extend(candidates.filter(|&&index| self.is_live::<0>(index, key)));
    }

    /// Appends the option that a move gives, unless it does not apply, or changes nothing.
    #[inline]
    fn make(&self, index: u32, key: &[u64], keys: &mut Vec<u64>) {
        let patches = self.patches::<0>(index);
        let at = keys.len();
        if patches.iter().all(|&(word, patch)| patch.applies(key[word])) {
            key.iter().for_each(|&word| keys.push(word));
            patches.iter().for_each(|&(word, patch)| keys[at + word] = patch.apply(key[word]));
            if self.adds && keys[at..] == *key {
                keys.truncate(at);
            }
        }
    }

    /// Fills `found` with the components of a position.
    pub fn split(&self, key: &[u64], found: &mut Components) {
        self.split_prospect(key, found);
        if self.adds {
            found.keys.iter_mut().zip(key.iter().cycle()).for_each(|(own, present)| *own &= present);
        }
    }

    /// Like [`MoveTable::split`], but each component also has its stones of the prospect that are not present.
    #[inline]
    pub fn split_prospect(&self, key: &[u64], found: &mut Components) {
        found.keys.clear();
        found.weights.clear();
        if self.adds {
            split(self, &self.prospect(key), found);
        } else {
            split(self, key, found);
        }
        if found.weights.len() > 1 {
            found.weights.sort_unstable();
        }
    }

    /// Finds the components of a prospect by flood fill. `left` and `pending` are scratch space of a key's length.
    #[inline(always)]
    fn flood<const WORDS: usize>(&self, key: &[u64], left: &mut [u64], pending: &mut [u64], found: &mut Components) {
        let words = width::<WORDS>(key.len());
        left.copy_from_slice(&key[..words]);
        while let Some(seed) = take_first(left) {
            let at = found.keys.len();
            let mut next = Some(seed);
            let mut weight = 0;
            // The component will be the stones that are left now, less those that are still left after the fill.
            left.iter().for_each(|&word| found.keys.push(word));
            while let Some(stone) = next {
                let mut join = |word: usize, stones: u64| {
                    pending[word] |= stones & left[word];
                    left[word] &= !stones;
                    (stones & key[word]).count_ones()
                };
                let links: u32 = match &self.neighbours {
                    Some(rows) => {
                        let span = if WORDS == 0 { self.spans[stone].clone() } else { 0..WORDS };
                        // An iterator's sum would be compiled without the instruction that counts bits.
                        let mut links = 0;
                        for word in span {
                            links += join(word, rows[stone * words + word]);
                        }
                        links
                    }
                    None => {
                        let live = self.involving[stone].iter().filter(|&&index| self.is_live::<WORDS>(index, key));
                        let patches = live.flat_map(|&index| self.patches::<WORDS>(index));
                        patches.map(|&(word, patch)| join(word, patch.involved()).min(1)).sum()
                    }
                };
                weight += links + 2;
                next = take_first(pending);
            }
            found.keys[at..].iter_mut().zip(&*left).for_each(|(own, left)| *own &= !left);
            found.keys[at + seed / 64] |= 1 << (seed % 64);
            // A stone without a link is in no live move, so it is not a component.
            found.weights.extend((weight > 2).then_some((weight, at)));
        }
    }
}

#[multiversion::multiversion(targets("x86_64+popcnt+bmi1+bmi2"))]
fn split(table: &MoveTable, key: &[u64], found: &mut Components) {
    if let Some(lattice) = &table.lattice {
        Method::Lattices.note();
        return lattice.flood(key[0], found);
    }
    match key.len() {
        1 => table.flood::<1>(key, &mut [0], &mut [0], found),
        2 => table.flood::<2>(key, &mut [0; 2], &mut [0; 2], found),
        words => table.flood::<0>(key, &mut vec![0; words], &mut vec![0; words], found),
    }
}

/// Removes the first stone from a set and gives it, or gives `None` if the set is empty.
#[inline(always)]
fn take_first(stones: &mut [u64]) -> Option<usize> {
    let (at, word) = stones.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
    let bit = word.trailing_zeros() as usize;
    *word &= *word - 1;
    Some(64 * at + bit)
}
