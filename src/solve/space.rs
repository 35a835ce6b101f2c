//! The positions of any board as keys of a fixed number of words, and the moves between them.

use std::collections::HashMap;
use std::sync::Arc;

use super::Engine;
use super::heaps::HeapSpace;
use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::Result;
use crate::base::source::Span;
use crate::base::tuning::Method;
use crate::eval::{Board, Position, Scheme};
use crate::plan::{Layout, Mover, Steps};
use crate::values::Player;

/// A game's positions as keys, with the means to list the moves between them.
#[derive(Clone)]
pub enum Space {
    /// A position is a fixed list of numbers, packed into words.
    Packed(Box<Mover>),
    /// A key is one word: the position's number in order of discovery.
    Heaps(Box<HeapSpace>),
    /// A key is the summands' keys in a row.
    Sum(Vec<Summand>),
}

/// One game of a sum.
#[derive(Clone)]
pub struct Summand {
    pub(super) space: Space,
    words: usize,
    /// The options that have been listed so far: of either player, of Left, and of Right. They are cached because a
    /// walk of the sum meets each position of a summand many times.
    options: [KnownOptions; 3],
}

type KnownOptions = HashMap<Box<[u64]>, Box<[u64]>, foldhash::fast::FixedState>;

impl Space {
    pub fn new(scheme: &Arc<Scheme>, engine: Engine, budget: &Budget) -> Result<Space> {
        Ok(match scheme.board() {
            Board::Heaps(_) => Space::Heaps(Box::new(HeapSpace::new(scheme, engine))),
            Board::Sum(sum) => {
                let mut made = HashMap::new();
                let mut summands: Vec<Summand> = Vec::new();
                for game in &sum.games {
                    let twin = *made.entry(Arc::as_ptr(game)).or_insert(summands.len());
                    let space = summands.get(twin).map_or_else(
                        || with_stack(|| Space::new(game, engine, budget)),
                        |twin| Ok(twin.space.clone()),
                    )?;
                    budget.check()?;
                    summands.push(Summand { words: space.words(), space, options: Default::default() });
                }
                Space::Sum(summands)
            }
            Board::Piles(_) | Board::Stones(_) | Board::State(_) => {
                let layout = Layout::of(scheme).expect("these boards have a layout");
                Space::Packed(Box::new(Mover::new(scheme, layout, Steps::Moves, engine.tuning(), budget)?))
            }
        })
    }

    /// A space in which only the positions that play from `start` can reach are sure to have keys.
    pub fn below(scheme: &Arc<Scheme>, start: &Position, engine: Engine, budget: &Budget) -> Result<Space> {
        let Some(layout) = Layout::below(scheme, start).filter(|_| engine.allows(Method::Confinement)) else {
            return Space::new(scheme, engine, budget);
        };
        if layout.kept.is_some() {
            Method::Confinement.note();
        }
        Ok(Space::Packed(Box::new(Mover::new(scheme, layout, Steps::Moves, engine.tuning(), budget)?)))
    }

    /// Whether a position of the board can have a key.
    pub fn covers(&self, position: &Position) -> bool {
        if let Space::Packed(mover) = self { mover.before.covers(position) } else { true }
    }

    /// Whether several threads may walk the space together. For that a key must mean the same in every copy of the
    /// space, and play must be known to end.
    pub fn may_be_shared(&self) -> bool {
        match self {
            Space::Packed(mover) => mover.has_plan() && !mover.may_cycle(),
            Space::Heaps(_) => false,
            Space::Sum(summands) => summands.iter().all(|summand| with_stack(|| summand.space.may_be_shared())),
        }
    }

    /// The positions of one summand of a sum.
    pub fn summand(&mut self, index: usize) -> &mut Space {
        let Space::Sum(summands) = self else { unreachable!("the board is a sum") };
        &mut summands[index].space
    }

    /// The length of a key, which is at least 1.
    pub fn words(&self) -> usize {
        match self {
            Space::Packed(mover) => mover.before.packing.words(),
            Space::Heaps(_) => 1,
            Space::Sum(summands) => summands.iter().map(|summand| summand.words).sum::<usize>().max(1),
        }
    }

    /// False if play is known never to return to a position.
    pub fn may_cycle(&self) -> bool {
        match self {
            Space::Packed(mover) => mover.may_cycle(),
            Space::Heaps(_) => false,
            Space::Sum(summands) => summands.iter().any(|summand| with_stack(|| summand.space.may_cycle())),
        }
    }

    /// The part of the rule that most slows its plan, or `None` if no part does.
    pub fn obstacle(&self) -> Option<Span> {
        match self {
            Space::Packed(mover) => mover.obstacle(),
            Space::Heaps(_) => None,
            Space::Sum(summands) => summands.iter().find_map(|summand| summand.space.obstacle()),
        }
    }

    /// The key of a position, which the space must [cover](Space::covers).
    pub fn key(&mut self, position: &Position) -> Vec<u64> {
        match self {
            Space::Heaps(heaps) => vec![heaps.key(position.sizes())],
            Space::Sum(summands) if !summands.is_empty() => summands
                .iter_mut()
                .zip(position.summands())
                .flat_map(|(summand, part)| summand.space.key(part))
                .collect(),
            Space::Packed(_) | Space::Sum(_) => self.known_key(position).expect("the position is below the start"),
        }
    }

    /// The key of a position, or `None` if the space does not cover it, or if it has `heaps` and has never been met.
    pub fn known_key(&self, position: &Position) -> Option<Vec<u64>> {
        let mut key = Vec::new();
        match self {
            Space::Packed(mover) => mover.before.packing.pack(mover.before.variables(position)?, &mut key),
            Space::Heaps(heaps) => key.push(heaps.known_key(position.sizes())?),
            Space::Sum(summands) => {
                for (summand, part) in summands.iter().zip(position.summands()) {
                    key.extend(summand.space.known_key(part)?);
                }
                key.resize(self.words(), 0);
            }
        }
        Some(key)
    }

    pub fn position(&self, key: &[u64]) -> Position {
        match self {
            Space::Packed(mover) => mover.before.position(key),
            Space::Heaps(heaps) => heaps.position(key[0]),
            Space::Sum(summands) => {
                Position::Sum(parts(summands, key).map(|(summand, key)| summand.space.position(key)).collect())
            }
        }
    }

    pub fn stone_count(&self, key: &[u64]) -> u128 {
        match self {
            Space::Packed(mover) => mover.before.stone_count(key),
            Space::Heaps(heaps) => heaps.stone_count(key[0]),
            Space::Sum(summands) => parts(summands, key).map(|(summand, key)| summand.space.stone_count(key)).sum(),
        }
    }

    /// Appends the key of each option of `key` to `keys`, once.
    #[inline]
    pub fn option_keys(&mut self, key: &[u64], keys: &mut Vec<u64>, budget: &Budget) -> Result<()> {
        self.option_keys_of(None, key, keys, budget)
    }

    /// Appends the key of each option that `player` has from `key`. If `player` is `None`, the moves of both players
    /// count.
    #[inline]
    pub fn option_keys_of(
        &mut self,
        player: Option<Player>,
        key: &[u64],
        keys: &mut Vec<u64>,
        budget: &Budget,
    ) -> Result<()> {
        match self {
            Space::Packed(mover) => mover.of(player).options(key, keys, budget),
            Space::Heaps(heaps) => heaps.options(player, key[0], keys, budget),
            Space::Sum(summands) => in_one_summand(summands, player, key, keys, budget),
        }
    }

    /// The options of `position`, ascending.
    pub fn options(&mut self, position: &Position, budget: &Budget) -> Result<Vec<Position>> {
        self.options_of(None, position, budget)
    }

    /// The options that `player` has from `position`, ascending. If `player` is `None`, the moves of both players
    /// count.
    pub fn options_of(
        &mut self,
        player: Option<Player>,
        position: &Position,
        budget: &Budget,
    ) -> Result<Vec<Position>> {
        let key = self.key(position);
        let mut keys = Vec::new();
        self.option_keys_of(player, &key, &mut keys, budget)?;
        budget.reserve((keys.len() / key.len()).saturating_mul(64 + 8 * position.parts()))?;
        let mut options: Vec<Position> = keys.chunks(key.len()).map(|key| self.position(key)).collect();
        options.sort_unstable();
        Ok(options)
    }

    /// `key`, followed by the keys of all the positions that it could reach if every `move` clause were true.
    pub fn all_from(&mut self, key: &[u64], budget: &Budget) -> Result<Vec<u64>> {
        let mut keys = key.to_vec();
        match self {
            // One step is enough: whatever is below something below the start is below the start.
            Space::Packed(mover) => mover.with_steps(Steps::Below, budget)?.options(key, &mut keys, budget)?,
            Space::Heaps(heaps) => return heaps.all_from(key[0], budget),
            Space::Sum(summands) => {
                let mut offset = 0;
                for summand in summands {
                    let own = summand.space.all_from(&key[offset..][..summand.words], budget)?;
                    let so_far = std::mem::take(&mut keys);
                    budget.grow(&mut keys, so_far.len().saturating_mul(own.len() / summand.words))?;
                    for whole in so_far.chunks(key.len()) {
                        with_each_part(whole, offset, own.chunks(summand.words), &mut keys);
                    }
                    offset += summand.words;
                }
            }
        }
        Ok(keys)
    }

    /// Whether the `clause`-th `move` allows some step from `position`.
    pub fn fires(&mut self, clause: usize, position: &Position, budget: &Budget) -> Result<bool> {
        let key = self.key(position);
        match self {
            Space::Packed(mover) => mover.fires(clause, &key, budget),
            Space::Heaps(heaps) => heaps.fires(clause, position.sizes(), budget),
            Space::Sum(_) => unreachable!("a sum has no clauses"),
        }
    }
}

/// Each summand with its share of a key of the sum.
fn parts<'s>(summands: &'s [Summand], mut key: &'s [u64]) -> impl Iterator<Item = (&'s Summand, &'s [u64])> {
    summands.iter().map(move |summand| (summand, key.split_off(..summand.words).expect("a key has every part")))
}

/// Appends the keys of the options of a sum, each of which is a move in one summand.
fn in_one_summand(
    summands: &mut [Summand],
    player: Option<Player>,
    key: &[u64],
    keys: &mut Vec<u64>,
    budget: &Budget,
) -> Result<()> {
    let mut offset = 0;
    let mut has_passed = false;
    for summand in summands {
        let part = &key[offset..][..summand.words];
        let known = &mut summand.options[player.map_or(0, |player| 1 + player as usize)];
        if !known.contains_key(part) {
            let mut options = Vec::new();
            with_stack(|| summand.space.option_keys_of(player, part, &mut options, budget))?;
            budget.reserve_entry(known.len(), known.capacity(), 80)?;
            known.insert(part.into(), options.into());
        }
        let options = known[part].chunks(summand.words);
        budget.grow(keys, options.len() * key.len())?;
        // A move that changes nothing gives the same option whichever summand makes it, so it is listed once.
        let is_new =
            |option: &&[u64]| option[0] != part[0] || *option != part || !std::mem::replace(&mut has_passed, true);
        with_each_part(key, offset, options.filter(is_new), keys);
        offset += summand.words;
    }
    Ok(())
}

/// Appends copies of `whole` that have each of `parts` at `offset`.
fn with_each_part<'p>(whole: &[u64], offset: usize, parts: impl Iterator<Item = &'p [u64]>, keys: &mut Vec<u64>) {
    for part in parts {
        let at = keys.len() + offset;
        keys.extend_from_slice(whole);
        keys[at..at + part.len()].copy_from_slice(part);
    }
}
