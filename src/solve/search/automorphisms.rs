//! The symmetries of a table of moves: permutations of the stones that map the rule to itself.

use super::form::Former;
use super::moves::MoveTable;
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::tuning::Method;
use crate::plan::{StoneMove, set_bits};
use crate::solve::{Game, Space};
use crate::values::Player;

/// Numberings that are tried in the hope of a symmetry.
const TRIES: u64 = 24;
const MAX_AUTOMORPHISMS: usize = 7;
/// The stones named by all the moves. Past this, to look for symmetries takes too long.
const MAX_ENTRIES: usize = 50_000;
/// On wider keys the table would outgrow the cache.
const MAX_WORDS: usize = 2;

/// Room for all the images of a key.
pub type Images = [[u64; 4]; (MAX_AUTOMORPHISMS * MAX_WORDS).div_ceil(4)];

/// A small group of symmetries. Each keeps every value, unless it exchanges the players.
#[derive(Default)]
pub struct Automorphisms {
    /// Those other than the identity.
    count: usize,
    /// Bit k is set if the k-th of those exchanges the players, and so negates every value.
    swaps: u8,
    /// The words of all the images in a row, four at a time. For each four stones in turn, a table gives
    /// the share of each of their sixteen subsets.
    tables: Vec<Vec<[[u64; 4]; 16]>>,
}

impl Automorphisms {
    /// Those of a game's own table of moves, if it has one.
    pub fn of_game(game: &Game, fixed: Option<&[u64]>, budget: &Budget) -> Automorphisms {
        let Space::Packed(mover) = &game.space else { return Automorphisms::default() };
        let tuning =
            game.engine.tuning().filter(|it| it.allows(Method::Automorphisms) && game.space.words() <= MAX_WORDS);
        let rule =
            tuning.and_then(|tuning| Some(MoveTable::new(mover.stone_moves(budget)?, mover.layout().stones, tuning)));
        rule.map_or_else(Automorphisms::default, |rule| Automorphisms::of(&rule, fixed, budget))
    }

    /// Two numberings of the whole board that give one form differ by a symmetry. Each must map `fixed` to itself.
    pub fn of(rule: &MoveTable, fixed: Option<&[u64]>, budget: &Budget) -> Automorphisms {
        Automorphisms::find(rule, fixed, false, budget)
    }

    /// The same, with those that exchange the players. Only [`Automorphisms::make_least_with_turn`] may use them.
    pub fn with_swaps(rule: &MoveTable, budget: &Budget) -> Automorphisms {
        Automorphisms::find(rule, None, true, budget)
    }

    fn find(rule: &MoveTable, fixed: Option<&[u64]>, with_swaps: bool, budget: &Budget) -> Automorphisms {
        if rule.words > MAX_WORDS || rule.moves.iter().map(StoneMove::size).sum::<usize>() > MAX_ENTRIES {
            return Automorphisms::default();
        }
        let mut former = Former::new(rule.stones);
        let mut whole = vec![0; rule.words];
        (0..rule.stones).for_each(|stone| whole[stone / 64] |= 1 << (stone % 64));
        let form = former.form(rule, &whole, Some(0)).to_vec();
        let numbers = former.numbers.clone();
        let mut found = Vec::<Vec<u16>>::new();
        let players = rule.stones.narrow::<u16>();
        for seed in (1..=TRIES << u32::from(with_swaps)).take_while(|_| budget.check().is_ok()) {
            if found.len() == MAX_AUTOMORPHISMS {
                break;
            }
            former.swaps_players = with_swaps && seed % 2 == 1;
            if former.form(rule, &whole, Some(seed)) == form {
                // The two players count as two more stones.
                let of_players = [former.swaps_players, !former.swaps_players].map(|it| players + u16::from(it));
                let image: Vec<u16> =
                    numbers.iter().map(|&number| former.order[number as usize]).chain(of_players).collect();
                let keeps = |key: &[u64]| {
                    set_bits(key).map(|stone| usize::from(image[stone])).all(|it| key[it / 64] >> (it % 64) & 1 == 1)
                };
                if fixed.is_none_or(keeps) {
                    found = generated(&found, image).unwrap_or(found);
                }
            }
        }
        let mut tables = vec![vec![[[0; 4]; 16]; rule.stones.div_ceil(4)]; (found.len() * rule.words).div_ceil(4)];
        for (index, images) in found.iter().enumerate() {
            for (stone, &image) in images[..rule.stones].iter().enumerate() {
                let word = index * rule.words + image as usize / 64;
                let subsets = tables[word / 4][stone / 4]
                    .iter_mut()
                    .enumerate()
                    .filter(|(subset, _)| subset >> (stone % 4) & 1 == 1);
                subsets.for_each(|(_, words)| words[word % 4] |= 1 << (image % 64));
            }
        }
        let swaps = found.iter().rev().fold(0, |swaps, images| 2 * swaps + u8::from(images[rule.stones] != players));
        Automorphisms { count: found.len(), swaps, tables }
    }

    /// How many there are, with the identity.
    #[inline]
    pub fn order(&self) -> usize {
        self.count + 1
    }

    /// Gives the images of `key`, one after another.
    #[inline]
    pub fn images<'r>(&self, key: &[u64], room: &'r mut Images) -> &'r [u64] {
        for (tables, images) in self.tables.iter().zip(&mut *room) {
            Method::Automorphisms.note();
            let mut sum = [0; 4];
            for (tables, &word) in tables.chunks(16).zip(key) {
                let mut rest = word;
                for table in tables {
                    sum = std::array::from_fn(|at| sum[at] | table[(rest & 15).to_usize()][at]);
                    rest >>= 4;
                }
            }
            *images = sum;
        }
        &room.as_flattened()[..self.count * key.len()]
    }

    /// The least image of a position together with the player whose turn it is. It gives that player.
    #[inline]
    pub fn make_least_with_turn(&self, key: &mut [u64], player: Player, room: &mut Images) -> Player {
        let mut least = player;
        for (at, image) in self.images(key, room).chunks_exact(key.len()).enumerate() {
            let own = if self.swaps >> at & 1 == 1 { player.opponent() } else { player };
            if (own, image) < (least, &*key) {
                least = own;
                key.copy_from_slice(image);
            }
        }
        least
    }

    #[inline]
    pub fn make_least(&self, key: &mut [u64], room: &mut Images) {
        let images = self.images(key, room);
        match key {
            [only] => *only = images.iter().fold(*only, |least, &image| least.min(image)),
            _ => images.chunks_exact(key.len()).for_each(|image| {
                if *image < *key {
                    key.copy_from_slice(image);
                }
            }),
        }
    }
}

/// The group that a group and one more permutation generate, without the identity, or `None` if that is too large.
fn generated(group: &[Vec<u16>], new: Vec<u16>) -> Option<Vec<Vec<u16>>> {
    let mut found = group.to_vec();
    let mut pending = vec![new];
    while let Some(next) = pending.pop() {
        if !next.is_sorted() && !found.contains(&next) {
            (found.len() < MAX_AUTOMORPHISMS).then(|| found.push(next.clone()))?;
            let product = |first: &[u16], then: &[u16]| first.iter().map(|&stone| then[stone as usize]).collect();
            pending.extend(found.iter().flat_map(|other| [product(other, &next), product(&next, other)]));
        }
    }
    Some(found)
}
