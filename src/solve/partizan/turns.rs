//! A partizan game with the player to move as part of the position. That makes it impartial, so the search can solve
//! it.
//!
//! On stones in normal play, a position is its large components together with the total value of its small components.
//! Positions that differ only in how that total is made up then share a key, and counting moves often decides a
//! position at once.

use std::sync::{Arc, Mutex};

use super::safe_moves::{Count, MoveLists};
use super::valuer::{Valuer, is_worth_splitting};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::base::tuning::Method;
use crate::eval::Position;
use crate::solve::search::{Automorphisms, Components, Images, MoveTable, Parts, TranspositionTable};
use crate::solve::{Game, Play, Space, StoneGame};
use crate::values::{Calculator, Id, Player};

/// A component is small if no more stones than this can ever be in it.
const SMALL: u32 = 12;

/// A key is the game's own key, followed by one word with the fields below. The lowest bit is the player to move.
const PLAYER: u64 = 1;
/// `WON` and `LOST` say that the position is known to be won, or lost, by the player to move. The game's own key is
/// then zero.
const WON: u64 = 2;
const LOST: u64 = 4;
/// From this bit on: the value of the small components, with the player to move as Left.
const VALUE: u32 = 8;
/// From this bit on: how good the position seems for the player to move. It orders the options, and [`Parts::split`]
/// removes it from the key.
const PROMISE: u32 = 40;
/// The promise of a position that favours neither player.
const EVEN: i64 = 1 << 22;

#[derive(Clone)]
pub struct Turns {
    space: Space,
    stones: Option<Box<Stones>>,
    options: Vec<u64>,
}

/// What is needed to simplify and bound the positions of a game on named stones.
#[derive(Clone)]
#[repr(align(128))]
struct Stones {
    game: StoneGame,
    rule: Arc<MoveTable>,
    automorphisms: Arc<Automorphisms>,
    images: Images,
    /// All the rule's moves, and those that are live in the position whose options are being listed.
    moves: Option<[MoveLists; 2]>,
    /// Whether counting moves bounds a position.
    has_bounds: bool,
    play: Play,
    small: Option<SmallValues>,
    calculator: Calculator,
}

/// The values of the small components that have been met.
#[derive(Clone)]
struct SmallValues {
    most_stones: u32,
    components: Components,
    /// For each component that has been met, the id of its value plus one, because the table keeps 0 for "unknown".
    known: TranspositionTable,
    valuer: Arc<Mutex<Valuer>>,
}

impl Turns {
    /// The game below `start`, with turns. Play in it must be known to end.
    pub fn new(game: &Game, start: &Position, play: Play, budget: &Budget) -> Result<Turns> {
        let stones = StoneGame::new(game, play, budget).map(|stones| Stones::new(game, stones, start, play, budget));
        Ok(Turns { space: game.space.clone(), stones: stones.transpose()?.map(Box::new), options: Vec::new() })
    }

    pub fn has_small_values(&self) -> bool {
        self.stones.as_ref().is_some_and(|stones| stones.small.is_some())
    }

    /// The key of a position with a player to move, and how good it seems for that player.
    pub fn key(&mut self, position: &Position, player: Player, budget: &Budget) -> Result<(Vec<u64>, u64)> {
        let mut own = self.space.key(position);
        let mut key = Vec::new();
        if let Some(stones) = &mut self.stones {
            own = stones.game.enter(&own);
            stones.look_from(&own);
        }
        self.add(&mut own, player, Id::ZERO, &mut key, budget)?;
        let promise = key[own.len()] >> PROMISE;
        key[own.len()] &= (1 << PROMISE) - 1;
        Ok((key, promise))
    }

    /// Appends the key of the position `own` plus a game of `value`, in which `player` is to move and counts as Left.
    #[inline]
    fn add(&mut self, own: &mut [u64], player: Player, value: Id, keys: &mut Vec<u64>, budget: &Budget) -> Result<()> {
        let turn = match &mut self.stones {
            Some(stones) => stones.settle(own, player, value, budget)?,
            None => player as u64 | self.space.stone_count(own).min(EVEN as u128).narrow::<u64>() << PROMISE,
        };
        budget.grow(keys, own.len() + 1)?;
        keys.extend(own.iter().chain([&turn]));
        Ok(())
    }
}

impl Stones {
    fn new(game: &Game, mut stones: StoneGame, start: &Position, play: Play, budget: &Budget) -> Result<Stones> {
        let allows = |method| game.engine.allows(method);
        let rule = stones.rule.clone();
        let splits = play == Play::Normal
            && allows(Method::SmallValues)
            && is_worth_splitting(game, &mut stones, start, budget)?;
        let small = splits.then(|| SmallValues {
            most_stones: if game.engine.is_eager() { 3 } else { SMALL },
            components: Components::default(),
            known: TranspositionTable::new(rule.words),
            valuer: Arc::new(Valuer::on_stones(game, stones.clone()).into()),
        });
        let automorphisms = allows(Method::Automorphisms).then(|| Automorphisms::with_swaps(&rule, budget));
        let moves = MoveLists::new(&rule).map(|all| [all.clone(), all]);
        Ok(Stones {
            automorphisms: automorphisms.unwrap_or_default().into(),
            images: Images::default(),
            has_bounds: moves.is_some() && !rule.adds && play == Play::Normal && allows(Method::SafeMoves),
            moves,
            play,
            small,
            calculator: Calculator::default(),
            game: stones,
            rule,
        })
    }

    /// Narrows the list of live moves to those of `key`, before that position or its options are settled.
    fn look_from(&mut self, key: &[u64]) {
        if let Some([all, live]) = self.moves.as_mut().filter(|_| self.has_bounds) {
            live.keep_live(all, key);
        }
    }

    /// Removes the small components from `key` and adds them to `value`, replaces the rest by its least image under the
    /// symmetries, and gives the last word of the key.
    fn settle(&mut self, key: &mut [u64], player: Player, mut value: Id, budget: &Budget) -> Result<u64> {
        let mut algebra = self.calculator.within(budget);
        if let Some(small) = &mut self.small {
            self.rule.split_prospect(key, &mut small.components);
            let mut large = smallvec::SmallVec::<[u64; 4]>::from_elem(0, key.len());
            let mut part = large.clone();
            for at in 0..small.components.weights.len() {
                let prospect = &small.components.keys[small.components.weights[at].1..][..key.len()];
                if prospect.iter().map(|word| word.count_ones()).sum::<u32>() > small.most_stones {
                    large.iter_mut().zip(prospect).for_each(|(all, own)| *all |= own);
                    continue;
                }
                part.iter_mut()
                    .zip(prospect.iter().zip(&*key))
                    .for_each(|(word, (own, present))| *word = own & present);
                let own = small.value(&part, budget)?;
                let own = if player == Player::Left { own } else { algebra.negative(own)? };
                value = algebra.sum(value, own)?;
            }
            key.iter_mut().zip(large).for_each(|(word, large)| *word &= large);
        }
        let counts = match &self.moves {
            Some([_, live]) if self.has_bounds => live.count(key),
            Some([all, _]) => all.count_open(key),
            None => [Count::default(); 2],
        };
        let [own, theirs] = [player, player.opponent()].map(|player| counts[player as usize]);
        // The player to move loses the small components beside an integer n exactly if `ceiling` + n ≤ 0.
        let ceiling = algebra.ceiling(value)?.to_i64().expect("a small component has a small value");
        let is_bounded = self.has_bounds || self.small.is_some() && key.iter().all(|&word| word == 0);
        let is_won = is_bounded && ceiling + own.safe - theirs.most > 0;
        if is_won || is_bounded && ceiling + own.most - theirs.safe <= 0 {
            if self.has_bounds {
                Method::SafeMoves.note();
            }
            key.fill(0);
            return Ok(if is_won { WON | (2 * EVEN).cast_unsigned() << PROMISE } else { LOST });
        }
        let lead = 16 * (2 * ceiling + own.safe + own.most - theirs.safe - theirs.most) + own.open - theirs.open;
        let promise = EVEN + if self.play == Play::Normal { lead } else { -lead }.clamp(1 - EVEN, EVEN - 1);
        let player = self.automorphisms.make_least_with_turn(key, player, &mut self.images);
        Ok(player as u64 | u64::from(value.0) << VALUE | promise.cast_unsigned() << PROMISE)
    }
}

impl SmallValues {
    #[inline]
    fn value(&mut self, part: &[u64], budget: &Budget) -> Result<Id> {
        if let Some(known) = self.known.get(part).checked_sub(1) {
            return Ok(Id(known.narrow()));
        }
        Method::SmallValues.note();
        // Use one thread, because the others are busy searching.
        let value = self.valuer.lock().expect("no thread panics").of_stones(part, &budget.with_threads(1))?;
        self.known.update(part, budget, |_| u64::from(value.0) + 1);
        Ok(value)
    }
}

impl Parts for Turns {
    fn words(&mut self) -> usize {
        self.space.words() + 1
    }

    fn options(&mut self, key: &[u64], keys: &mut Vec<u64>, budget: &Budget) -> Result<()> {
        Method::Turns.note();
        let (&turn, own) = key.split_last().expect("a key has a turn");
        if turn & (WON | LOST) != 0 {
            keys.extend(own.iter().chain([&LOST]).filter(|_| turn & WON != 0));
            return Ok(());
        }
        let player = Player::BOTH[(turn & PLAYER).to_usize()];
        let mut options = std::mem::take(&mut self.options);
        options.clear();
        // The value of the small components, and of their options, with the next player as Left.
        let mut values = smallvec::SmallVec::<[Id; 4]>::from_elem(Id::ZERO, 1);
        match &mut self.stones {
            Some(stones) => {
                stones.look_from(own);
                stones.game.options_of(Some(player), own, &mut options, budget)?;
                let mut algebra = stones.calculator.within(budget);
                values[0] = algebra.negative(Id((turn >> VALUE).narrow()))?;
                values.extend_from_slice(algebra.options(values[0], Player::Right)?);
            }
            None => self.space.option_keys_of(Some(player), own, &mut options, budget)?,
        }
        for option in options.chunks_exact_mut(own.len()) {
            self.add(option, player.opponent(), values[0], keys, budget)?;
        }
        for &value in &values[1..] {
            own.clone_into(&mut options);
            self.add(&mut options, player.opponent(), value, keys, budget)?;
        }
        self.options = options;
        Ok(())
    }

    /// A position that is known to be lost is the sum of no parts.
    fn split(&mut self, key: &[u64], keys: &mut Vec<u64>) -> u64 {
        let (&turn, own) = key.split_last().expect("a key has a turn");
        if turn & LOST == 0 {
            keys.extend(own.iter().chain([&(turn & ((1 << PROMISE) - 1))]));
        }
        turn >> PROMISE
    }

    fn may_be_shared(&self) -> bool {
        Parts::may_be_shared(&self.space)
    }

    fn space(&mut self) -> &mut Space {
        &mut self.space
    }
}
