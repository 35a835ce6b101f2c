//! The *form* of a set of stones: a list of its live moves, with the stones renumbered. Two sets with the same form are
//! the same game. In a partizan game each move starts with its player. Where stones may be added, the form covers all
//! the stones of the prospect (see `moves`), and ends by saying which of them are present.
//!
//! The numbering comes from a few rounds of colour refinement, which tell stones apart by their surroundings. Where
//! that leaves ties, two isomorphic sets may get different forms, which costs only time.

#![expect(clippy::cast_possible_truncation, reason = "a hash keeps its low bits")]

use super::moves::MoveTable;
use crate::base::convert::Convert;
use crate::plan::set_bits;
use crate::solve::keys::hash;

const ROUNDS: usize = 4;
/// An odd weight for each role.
const WEIGHTS: [u64; 4] = [0x9E37_79B9_7F4A_7C15, 0xD6E8_FEB8_6659_FD93, 0xA076_1D64_78BD_642F, 0xE703_7ED1_A0B4_28DB];
const UNNUMBERED: u16 = u16::MAX;
/// In a form, each stone of a move is written as eight times its number, plus its role. `END` is added to the last
/// stone of each move.
const END: u16 = 1 << 15;

/// Scratch space for one form. The lists of stones are indexed by the board's own numbers.
#[derive(Clone, Default)]
pub struct FormBuilder {
    form: Vec<u16>,
    live: Vec<u32>,
    stones: Vec<u16>,
    /// Each live move's range in `members`. The range is emptied once the move has been written to the form.
    moves: Vec<(u32, u32)>,
    members: Vec<Member>,
    /// In a partizan game, one for each live move: 0 for Left and 1 for Right.
    players: Vec<u16>,
    /// Whether the forms are those of the game with the players exchanged.
    pub swaps_players: bool,
    /// For each stone, one more than the index of its last member, or 0.
    last_member: Vec<u32>,
    colours: Vec<u64>,
    sums: Vec<u64>,
    /// The new number of each stone.
    pub numbers: Vec<u16>,
    /// The stones by their new numbers.
    pub order: Vec<u16>,
    waiting: Vec<(u64, u32)>,
    sorted: Vec<(u64, u16, u8)>,
}

/// One stone in one move.
#[derive(Clone, Copy)]
struct Member {
    stone: u16,
    role: u8,
    of_move: u32,
    /// One more than the index of the same stone's previous member, or 0.
    previous: u32,
}

impl FormBuilder {
    pub fn new(stones: usize) -> FormBuilder {
        let last_member = vec![0; stones];
        let colours = vec![0; stones];
        let sums = vec![0; stones];
        let numbers = vec![0; stones];
        FormBuilder { last_member, colours, sums, numbers, ..FormBuilder::default() }
    }

    /// The form of the set `key`. It also sets `numbers` and `order`. With a seed, ties between stones are broken one
    /// at a time, in an order that depends on the seed, with more refinement after each. That is slower, but numberings
    /// that differ by a symmetry then give the same form.
    pub fn form(&mut self, rule: &MoveTable, key: &[u64], seed: Option<u64>) -> &[u16] {
        self.gather(rule, key);
        (0..ROUNDS).for_each(|_| self.refine());
        for turn in 0..self.stones.len() as u64 {
            let Some(stone) = seed.and_then(|seed| self.one_of_a_tie(hash(&[seed, turn]) >> 32)) else { break };
            self.sums[stone] = mix(self.sums[stone]);
            (0..=ROUNDS).for_each(|_| self.refine());
        }
        self.form.clear();
        self.order.clear();
        for next in 0..self.stones.len() {
            if next == self.order.len() {
                let free = self.stones.iter().filter(|&&stone| self.numbers[stone as usize] == UNNUMBERED);
                self.number(*free.min_by_key(|&&stone| self.colours[stone as usize]).expect("a stone is left"));
            }
            self.write_moves(self.order[next]);
        }
        if rule.adds {
            let word =
                |stones: &[u16]| stones.iter().fold(0, |word, &stone| 2 * word + u16::from(has(key, stone.into())));
            self.form.extend(self.order.chunks(15).map(word));
        }
        &self.form
    }

    /// One of the stones with the least colour that several stones share, or `None` if all the colours differ.
    fn one_of_a_tie(&self, pick: u64) -> Option<usize> {
        let mut stones: Vec<(u64, usize)> =
            self.stones.iter().map(|&stone| (self.colours[stone as usize], stone as usize)).collect();
        stones.sort_unstable();
        stones.chunk_by(|a, b| a.0 == b.0).find(|tie| tie.len() > 1).map(|tie| tie[pick.to_usize() % tie.len()].1)
    }

    /// Lists the stones and the live moves of a set, and gives each stone its first colour.
    fn gather(&mut self, rule: &MoveTable, key: &[u64]) {
        self.stones.clear();
        let present = key;
        let key = &rule.prospect(present)[..];
        for stone in set_bits(key) {
            self.stones.push(stone.narrow::<u16>());
            self.last_member[stone] = 0;
            self.colours[stone] = 2 - u64::from(has(present, stone));
            self.sums[stone] = u64::from(!has(present, stone));
            self.numbers[stone] = UNNUMBERED;
        }
        self.moves.clear();
        self.members.clear();
        self.players.clear();
        rule.live(key, &mut self.live);
        for &index in &self.live {
            let from = self.members.len().narrow::<u32>();
            let of_move = self.moves.len().narrow::<u32>();
            let patches = rule.moves[index as usize].patches().iter();
            for (stone, role) in patches.flat_map(|&(word, patch)| patch.roles(word, key[word])) {
                let previous =
                    std::mem::replace(&mut self.last_member[stone as usize], self.members.len().narrow::<u32>() + 1);
                self.members.push(Member { stone, role: role as u8, of_move, previous });
            }
            self.moves.push((from, self.members.len().narrow::<u32>()));
            let player = rule.moves[index as usize].player;
            self.players.extend(player.map(|player| player as u16 ^ u16::from(self.swaps_players)));
        }
    }

    #[inline]
    fn colour_of(&self, members: &[Member]) -> u64 {
        let player = members.first().and_then(|member| self.players.get(member.of_move as usize));
        let weighed = members
            .iter()
            .map(|member| self.colours[member.stone as usize].wrapping_mul(WEIGHTS[member.role as usize & 3]));
        weighed.fold(player.map_or(0, |&player| player.into()), u64::wrapping_add)
    }

    /// One round of colour refinement: each stone's new colour is a hash of the moves that it is in.
    fn refine(&mut self) {
        for &(from, to) in &self.moves {
            let members = &self.members[from as usize..to as usize];
            let colour = mix(self.colour_of(members));
            for member in members {
                let sum = &mut self.sums[member.stone as usize];
                *sum = sum.wrapping_add(colour.rotate_left(7 * u32::from(member.role)));
            }
        }
        self.stones.iter().for_each(|&stone| self.colours[stone as usize] = mix(self.sums[stone as usize]));
    }

    fn number(&mut self, stone: u16) {
        self.numbers[stone as usize] = self.order.len().narrow::<u16>();
        self.colours[stone as usize] = mix(self.order.len() as u64 + 1);
        self.order.push(stone);
    }

    /// Writes the moves of `stone` that are not yet written, and numbers their other stones.
    fn write_moves(&mut self, stone: u16) {
        self.waiting.clear();
        let mut link = self.last_member[stone as usize];
        while let Some(member) = link.checked_sub(1).map(|at| self.members[at as usize]) {
            let (from, to) = self.moves[member.of_move as usize];
            if from < to {
                let colour = self.colour_of(&self.members[from as usize..to as usize]);
                self.waiting.push((colour.wrapping_add(WEIGHTS[member.role as usize & 3]), member.of_move));
            }
            link = member.previous;
        }
        self.waiting.sort_unstable();
        for at in 0..self.waiting.len() {
            let (from, to) = std::mem::take(&mut self.moves[self.waiting[at].1 as usize]);
            self.form.extend(self.players.get(self.waiting[at].1 as usize));
            self.sorted.clear();
            let members = self.members[from as usize..to as usize].iter();
            self.sorted.extend(members.map(|member| (self.colours[member.stone as usize], member.stone, member.role)));
            self.sorted.sort_unstable();
            for at in 0..self.sorted.len() {
                let (_, stone, role) = self.sorted[at];
                if self.numbers[stone as usize] == UNNUMBERED {
                    self.number(stone);
                }
                self.form.push(
                    8 * self.numbers[stone as usize]
                        + u16::from(role)
                        + if at + 1 == self.sorted.len() { END } else { 0 },
                );
            }
        }
    }
}

fn has(key: &[u64], stone: usize) -> bool {
    key[stone / 64] >> (stone % 64) & 1 == 1
}

#[inline]
fn mix(word: u64) -> u64 {
    let product = u128::from(word ^ WEIGHTS[2]) * u128::from(WEIGHTS[1]);
    product as u64 ^ (product >> 64) as u64
}
