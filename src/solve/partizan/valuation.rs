//! The walk's valuation for partizan games: a position's value is {Left's options | Right's options}, simplified.

use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::solve::search::{Parts, StoneGame};
use crate::solve::walk::{Record, Valuation, Verdict};
use crate::solve::{Census, Play, Space, Winner};
use crate::values::{Calculator, Id, Player};

/// A record has the id of the value from bit 8 on, and marks below that. Every record has `PRESENT`; only whole
/// positions have the other marks.
const PRESENT: u64 = 1;
const TERMINAL: u64 = 2;
/// The first of four bits, each of which says that one player wins by starting, in one way of playing.
const FIRST_WIN: u32 = 2;

/// One comparison or sum of values takes about as long as this many moves.
const WORK_PER_STEP: u64 = 2;

/// What a key stands for.
#[derive(Clone)]
pub enum Pieces {
    /// A whole position. Only then is misère play solved too.
    Whole(Space),
    /// One heap: its size, or the code of its tuple.
    Heaps(Space),
    /// One connected component of a position on named stones.
    Components(Box<StoneGame>),
}

/// How an option is made of the keys that were listed for it.
#[derive(Clone, Copy, PartialEq)]
enum Term {
    /// The next key's value is added.
    Plus,
    /// The next key's value is subtracted.
    Minus,
    /// The sum so far is an option of this player.
    End(Player),
}

/// The [`Valuation`] that gives each key its canonical form.
#[derive(Clone)]
#[repr(align(128))]
pub struct Partizan {
    pub pieces: Pieces,
    pub calculator: Calculator,
    /// The terms of all the positions on the line.
    terms: Vec<Term>,
    /// For each position on the line: where its terms begin, and how many different options it has.
    line: Vec<(usize, u64)>,
    scratch: Vec<u64>,
    options: [Vec<Id>; 2],
}

pub fn value_of(record: Record) -> Id {
    Id((record.0 >> 8).narrow())
}

pub fn is_terminal(record: Record) -> bool {
    record.0 & TERMINAL != 0
}

/// For Left and for Right: who wins a whole position if that player starts.
pub fn winners(record: Record, play: Play) -> [Winner; 2] {
    Player::BOTH.map(|first| if record.0 & win_mark(play, first) != 0 { Winner::Next } else { Winner::Previous })
}

fn win_mark(play: Play, first: Player) -> u64 {
    1 << (FIRST_WIN + 2 * play as u32 + first as u32)
}

impl Partizan {
    pub fn new(pieces: Pieces) -> Partizan {
        Partizan {
            pieces,
            calculator: Calculator::default(),
            terms: Vec::new(),
            line: Vec::new(),
            scratch: Vec::new(),
            options: Default::default(),
        }
    }

    /// The keys whose values add up to that of a position, and for each whether it counts as its negative.
    pub fn parts_of(&mut self, position: &Position, budget: &Budget) -> (Vec<u64>, Vec<bool>) {
        match &mut self.pieces {
            Pieces::Whole(space) => (space.key(position), vec![false]),
            Pieces::Heaps(_) => position.sizes().iter().map(|heap| (heap.cast_unsigned(), false)).unzip(),
            Pieces::Components(stones) => {
                let key = stones.space().key(position);
                let key = stones.enter(&key);
                self.components_of(&key, budget)
            }
        }
    }

    /// Like [`Partizan::parts_of`], for the key of a set of stones.
    pub fn components_of(&mut self, key: &[u64], budget: &Budget) -> (Vec<u64>, Vec<bool>) {
        let Pieces::Components(stones) = &mut self.pieces else { unreachable!("only stones have components") };
        let mut keys = Vec::new();
        let mut signs = Vec::new();
        add_components(stones, key, &mut keys, &mut signs, budget);
        (keys, signs.into_iter().map(|sign| sign == Term::Minus).collect())
    }

    fn add_options(&mut self, player: Player, key: &[u64], keys: &mut Vec<u64>, budget: &Budget) -> Result<()> {
        let terms = &mut self.terms;
        match &mut self.pieces {
            Pieces::Whole(space) => {
                let before = keys.len();
                space.option_keys_of(Some(player), key, keys, budget)?;
                let count = (keys.len() - before) / key.len();
                budget.grow(terms, 2 * count)?;
                (0..count).for_each(|_| terms.extend([Term::Plus, Term::End(player)]));
                Ok(())
            }
            Pieces::Heaps(space) => {
                let Space::Heaps(heaps) = space else { unreachable!("the board is `heaps`") };
                let add = |heaps: &[i64]| {
                    budget.grow(keys, heaps.len())?;
                    budget.grow(terms, heaps.len() + 1)?;
                    keys.extend(heaps.iter().map(|heap| heap.cast_unsigned()));
                    terms.extend(heaps.iter().map(|_| Term::Plus).chain([Term::End(player)]));
                    Ok(())
                };
                heaps.of(Some(player)).each_replacement(key[0].cast_signed(), |_| true, budget, add)
            }
            Pieces::Components(stones) => {
                self.scratch.clear();
                stones.options_of(Some(player), key, &mut self.scratch, budget)?;
                for option in self.scratch.chunks_exact(key.len()) {
                    budget.grow(keys, 4 * key.len())?;
                    budget.grow(terms, 8)?;
                    add_components(stones, option, keys, terms, budget);
                    terms.push(Term::End(player));
                }
                Ok(())
            }
        }
    }

    /// How many different positions are among `options`, which lists a position twice if both players can move to it.
    /// Gives 0 unless the keys are whole positions.
    fn count_steps(&mut self, options: &[u64], words: usize) -> u64 {
        let Pieces::Whole(space) = &self.pieces else { return 0 };
        if matches!(space, Space::Packed(mover) if mover.has_distinct_players()) {
            return (options.len() / words) as u64;
        }
        let mut options: Vec<&[u64]> = options.chunks_exact(words).collect();
        options.sort_unstable();
        options.chunk_by(|a, b| a == b).count() as u64
    }

    /// The marks of a whole position with these options, of which the first `lefts` are Left's.
    fn marks(options: &[Record], lefts: usize) -> u64 {
        let mut marks = if options.is_empty() { TERMINAL } else { 0 };
        for (player, own) in Player::BOTH.into_iter().zip([&options[..lefts], &options[lefts..]]) {
            for play in [Play::Normal, Play::Misere] {
                let is_lost = |option: &Record| option.0 & win_mark(play, player.opponent()) == 0;
                if own.iter().any(is_lost) || own.is_empty() && play == Play::Misere {
                    marks |= win_mark(play, player);
                }
            }
        }
        marks
    }
}

/// Appends the standard key of each component of `key`, and a term with the sign that it counts with.
#[inline]
fn add_components(stones: &mut StoneGame, key: &[u64], keys: &mut Vec<u64>, terms: &mut Vec<Term>, budget: &Budget) {
    let first = keys.len();
    stones.split(key, keys);
    for part in keys[first..].chunks_exact_mut(key.len()) {
        stones.orient(part);
        terms.push(if stones.standardise_up_to_sign(part, budget) { Term::Minus } else { Term::Plus });
    }
}

impl Valuation for Partizan {
    const NEEDS_ORDER: bool = true;

    fn space(&mut self) -> &mut Space {
        match &mut self.pieces {
            Pieces::Whole(space) | Pieces::Heaps(space) => space,
            Pieces::Components(stones) => stones.space(),
        }
    }

    fn begin_line(&mut self) {
        self.terms.clear();
        self.line.clear();
    }

    fn expand(&mut self, key: &[u64], keys: &mut Vec<u64>, budget: &Budget) -> Result<()> {
        let first_term = self.terms.len();
        let first_key = keys.len();
        Player::BOTH.into_iter().try_for_each(|player| self.add_options(player, key, keys, budget))?;
        let steps = self.count_steps(&keys[first_key..], key.len());
        budget.grow(&mut self.line, 1)?;
        self.line.push((first_term, steps));
        Ok(())
    }

    fn judge(&mut self, records: &[Record], budget: &Budget) -> Result<Verdict> {
        let (first_term, moves) = self.line.pop().expect("the position was expanded");
        let steps_before = self.calculator.steps();
        let mut algebra = self.calculator.within(budget);
        self.options.iter_mut().for_each(Vec::clear);
        let mut values = records.iter().map(|&record| value_of(record));
        let mut sum = Id::ZERO;
        for term in self.terms.drain(first_term..) {
            if let Term::End(player) = term {
                self.options[player as usize].push(std::mem::replace(&mut sum, Id::ZERO));
                continue;
            }
            let value = values.next().expect("each term has a key");
            let value = if term == Term::Minus { algebra.negative(value)? } else { value };
            sum = algebra.sum(sum, value)?;
        }
        let [left, right] = &mut self.options;
        let marks = if matches!(self.pieces, Pieces::Whole(_)) { Partizan::marks(records, left.len()) } else { 0 };
        let record = Record(u64::from(algebra.simplify(left, right)?.0) << 8 | marks | PRESENT);
        Ok(Verdict { record, moves, work: WORK_PER_STEP * (self.calculator.steps() - steps_before) })
    }

    fn count(census: &mut Census<u128>, record: Record, moves: u64, weight: u128) {
        let winners = [Play::Normal, Play::Misere].map(|play| Winner::of_both_starts(winners(record, play)));
        census.count_partizan(winners, moves, weight);
    }
}
