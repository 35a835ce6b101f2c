//! A table of moves on named stones, and the independent components of its positions.
//!
//! The *prospect* of a position has its stones, and all that a move may add if the stones that it needs are in the prospect.
//! No other stone can ever be there. Where stones only go, the prospect is the position itself.
//!
//! A move is *live* if the stones that it needs are in the prospect, and so is one that it changes. A move that is not live
//! never becomes so. Two stones of the prospect are joined if a live move involves both. Each live move then looks at and
//! changes one component alone, so a position is the sum of its components.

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
    /// Each once.
    pub moves: Vec<StoneMove>,
    /// The patches of all the moves in a row, which is quicker to read, and where each move's share starts.
    patches: Vec<(usize, Patch)>,
    starts: Vec<usize>,
    /// For each stone, the moves that involve it.
    involving: Vec<Vec<u32>>,
    /// For each stone, the moves of which it is the first that they need. Those that need none come last.
    anchored: Vec<Vec<u32>>,
    /// If that is all there is to it: for each stone, those that it is joined to whenever both are there.
    neighbours: Option<Vec<u64>>,
    lattice: Option<Lattice>,
    /// If the game on a set of stones depends only on the graph that they induce: each stone's neighbours.
    pub graph: Option<Vec<Vec<u16>>>,
    /// Whether some move may add a stone. Every such move needs one.
    pub adds: bool,
    /// Whether each move belongs to one player.
    pub is_partizan: bool,
    /// For each stone, the words that its moves involve.
    spans: Vec<Range<usize>>,
}

/// The components of one position. The stones that no live move involves are in none.
#[derive(Clone, Default)]
pub struct Components {
    /// Ascending: for each, a weight that grows with its stones and their links, and its offset in `keys`.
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

    /// Appends the options of a position: those of one player, or with `None` of either. `live` is scratch space.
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

    /// Gives the indices of the moves that are live in a prospect.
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

    pub fn split(&self, key: &[u64], found: &mut Components) {
        self.split_prospect(key, found);
        if self.adds {
            found.keys.iter_mut().zip(key.iter().cycle()).for_each(|(own, present)| *own &= present);
        }
    }

    /// The same, but each component has all its stones of the prospect.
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

    /// `left` and `pending` are scratch space of a key's length.
    #[inline(always)]
    fn flood<const WORDS: usize>(&self, key: &[u64], left: &mut [u64], pending: &mut [u64], found: &mut Components) {
        let words = width::<WORDS>(key.len());
        left.copy_from_slice(&key[..words]);
        while let Some(seed) = take_first(left) {
            let at = found.keys.len();
            let mut next = Some(seed);
            let mut weight = 0;
            // It is all that was left before, but for what is left afterwards.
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
            // A stone without a link is no game.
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

#[inline(always)]
fn take_first(stones: &mut [u64]) -> Option<usize> {
    let (at, word) = stones.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
    let bit = word.trailing_zeros() as usize;
    *word &= *word - 1;
    Some(64 * at + bit)
}
