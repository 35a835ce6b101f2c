//! The symmetries of a table of moves: permutations of the stones that map the rule to itself.

use super::form::FormBuilder;
use super::moves::MoveTable;
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::tuning::Method;
use crate::plan::{StoneMove, set_bits};
use crate::solve::{Game, Space};
use crate::values::Player;

/// How many random numberings of the stones are tried in the search for symmetries.
const TRIES: u64 = 24;
/// The most symmetries that are kept besides the identity. That is enough for a square board.
const MAX_AUTOMORPHISMS: usize = 7;
/// If the moves together name more stones than this, looking for symmetries takes too long.
const MAX_ENTRIES: usize = 50_000;
/// Symmetries are used only on keys of up to this many words. On wider keys the tables would outgrow the cache.
const MAX_WORDS: usize = 2;

/// Room for all the images of a key.
pub type Images = [[u64; 4]; (MAX_AUTOMORPHISMS * MAX_WORDS).div_ceil(4)];

/// A small group of symmetries. Each keeps every value, unless it exchanges the players.
#[derive(Default)]
pub struct Automorphisms {
    /// The number of symmetries other than the identity.
    count: usize,
    /// Bit k is set if the k-th symmetry exchanges the players, and so negates every value.
    swaps: u8,
    /// Look-up tables that give all the images of a key, with their words in a row. `tables[w][n][s]` is what the
    /// subset s of the n-th group of four stones adds to the w-th group of four words.
    tables: Vec<Vec<[[u64; 4]; 16]>>,
}

impl Automorphisms {
    /// Some symmetries of a game that map `fixed` to itself. The group is trivial unless the game's plan is a table of
    /// moves.
    pub fn of_game(game: &Game, fixed: Option<&[u64]>, budget: &Budget) -> Automorphisms {
        let Space::Packed(mover) = &game.space else { return Automorphisms::default() };
        let tuning =
            game.engine.tuning().filter(|it| it.allows(Method::Automorphisms) && game.space.words() <= MAX_WORDS);
        let rule =
            tuning.and_then(|tuning| Some(MoveTable::new(mover.stone_moves(budget)?, mover.layout().stones, tuning)));
        rule.map_or_else(Automorphisms::default, |rule| Automorphisms::of(&rule, fixed, budget))
    }

    /// Some symmetries of a table of moves that map `fixed` to itself. They are found from numberings of the whole
    /// board: two numberings that give the same form differ by a symmetry.
    pub fn of(rule: &MoveTable, fixed: Option<&[u64]>, budget: &Budget) -> Automorphisms {
        Automorphisms::find(rule, fixed, false, budget)
    }

    /// Some symmetries of a table of moves, including those that exchange the players. Only
    /// [`Automorphisms::make_least_with_turn`] may use the result.
    pub fn with_swaps(rule: &MoveTable, budget: &Budget) -> Automorphisms {
        Automorphisms::find(rule, None, true, budget)
    }

    fn find(rule: &MoveTable, fixed: Option<&[u64]>, with_swaps: bool, budget: &Budget) -> Automorphisms {
        if rule.words > MAX_WORDS || rule.moves.iter().map(StoneMove::size).sum::<usize>() > MAX_ENTRIES {
            return Automorphisms::default();
        }
        let mut builder = FormBuilder::new(rule.stones);
        let mut whole = vec![0; rule.words];
        (0..rule.stones).for_each(|stone| whole[stone / 64] |= 1 << (stone % 64));
        let form = builder.form(rule, &whole, Some(0)).to_vec();
        let numbers = builder.numbers.clone();
        let mut found = Vec::<Vec<u16>>::new();
        let players = rule.stones.narrow::<u16>();
        for seed in (1..=TRIES << u32::from(with_swaps)).take_while(|_| budget.check().is_ok()) {
            if found.len() == MAX_AUTOMORPHISMS {
                break;
            }
            builder.swaps_players = with_swaps && seed % 2 == 1;
            if builder.form(rule, &whole, Some(seed)) == form {
                // The two players count as two more stones.
                let of_players = [builder.swaps_players, !builder.swaps_players].map(|it| players + u16::from(it));
                let image: Vec<u16> =
                    numbers.iter().map(|&number| builder.order[number as usize]).chain(of_players).collect();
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

    /// The order of the group, which counts the identity.
    #[inline]
    pub fn order(&self) -> usize {
        self.count + 1
    }

    /// The images of `key` under every symmetry but the identity, one after another.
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

    /// Replaces a position, with the player whose turn it is, by their least image. Gives the player to move in that
    /// image.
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

    /// Replaces `key` by its least image.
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

/// The group generated by `group` and `new`, without the identity; or `None` if it has more than [`MAX_AUTOMORPHISMS`]
/// other members.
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
