//! Sets of sums of games, each stored once as a decision diagram.
//!
//! A sum is a number of copies of each game, and each game is a *level*. A node at one level has a list: for 0, 1, 2, …
//! copies of that level's game, the set of the sums of lower games that make a member together with those copies. The
//! list is eventually periodic, so it is stored as a prefix and a cycle.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use smallvec::SmallVec;

use super::out_of_fuel;
use crate::base::budget::{Budget, with_stack};
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::solve::Numbering;

/// A game's index, counted from 1. Level 0 has only the empty set and the set of all sums.
pub type Level = u32;
pub type List = SmallVec<[Set; 8]>;

/// A set of sums, as the number of its node. Equal sets have the same number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Set(u32);

impl Set {
    pub const NONE: Set = Set(0);
    pub const ALL: Set = Set(1);
}

pub struct Sets<'a> {
    /// Each node is its level, the index at which its cycle begins, and then its list.
    nodes: Numbering<u32>,
    unions: Memo<Set>,
    /// The results of [`Sets::without`].
    removals: Memo<Level>,
    /// How much more work may be done, counted in entries of lists and in options.
    pub fuel: u64,
    pub budget: &'a Budget,
}

pub type Memo<T> = HashMap<(Set, T), Set, FixedState>;

/// Where a list's cycle begins, and its length.
#[derive(Clone, Copy)]
pub struct Cycle {
    pub start: usize,
    pub period: usize,
}

impl<'a> Sets<'a> {
    pub fn new(fuel: u64, budget: &'a Budget) -> Result<Self> {
        let mut nodes = Numbering::default();
        [Set::NONE, Set::ALL].iter().try_for_each(|set| nodes.add(&[0, 0, set.0], budget).map(drop))?;
        Ok(Sets { nodes, unions: Memo::default(), removals: Memo::default(), fuel, budget })
    }

    /// The set at `level` whose `list` repeats from index `start` on.
    pub fn make(&mut self, level: Level, mut start: usize, mut list: List) -> Result<Set> {
        self.spend(list.len())?;
        let cycle = &list[start..];
        let repeats =
            |period: &usize| cycle.len().is_multiple_of(*period) && cycle[*period..] == cycle[..cycle.len() - period];
        let period = (1..).find(repeats).expect("a cycle is its own period");
        list.truncate(start + period);
        while start > 0 && list[start - 1] == list[list.len() - 1] {
            start -= 1;
            list.pop();
        }
        if let [only] = list[..] {
            return Ok(only);
        }
        let key: SmallVec<[u32; 10]> =
            [level, start.narrow::<u32>()].into_iter().chain(list.iter().map(|set| set.0)).collect();
        self.nodes.add(&key, self.budget).map(Set)
    }

    fn node(&self, set: Set) -> &[u32] {
        self.nodes.key(set.0).expect("every set has been made")
    }

    /// The cycle of a set's list at `level`, which must be at least the set's own level.
    pub fn shape(&self, set: Set, level: Level) -> Cycle {
        match *self.node(set) {
            [own, start, ref list @ ..] if own == level => {
                Cycle { start: start as usize, period: list.len() - start as usize }
            }
            _ => Cycle { start: 0, period: 1 },
        }
    }

    /// The sums of lower games that are in `set` once `copies` copies of the game at `level` are added.
    pub fn slice(&self, set: Set, level: Level, copies: usize) -> Set {
        match *self.node(set) {
            [own, start, ref list @ ..] if own == level => {
                let (before, cycle) = list.split_at(start as usize);
                Set(list.get(copies).copied().unwrap_or_else(|| cycle[(copies - before.len()) % cycle.len()]))
            }
            _ => set,
        }
    }

    pub fn has_empty_sum(&self, mut set: Set) -> bool {
        while set > Set::ALL {
            set = Set(self.node(set)[2]);
        }
        set == Set::ALL
    }

    pub fn union(&mut self, a: Set, b: Set) -> Result<Set> {
        let (a, b) = (a.min(b), a.max(b));
        if a <= Set::ALL || a == b {
            return Ok(if a == Set::ALL { a } else { b });
        }
        if let Some(&known) = self.unions.get(&(a, b)) {
            return Ok(known);
        }
        let level = self.node(a)[0].max(self.node(b)[0]);
        let first = self.shape(a, level);
        let second = self.shape(b, level);
        let period = (first.period..).step_by(first.period).find(|period| period.is_multiple_of(second.period));
        let start = first.start.max(second.start);
        let each = |copies| self.union(self.slice(a, level, copies), self.slice(b, level, copies));
        let list =
            with_stack(|| (0..start + period.expect("their product serves")).map(each).collect::<Result<List>>())?;
        let union = self.make(level, start, list)?;
        remember(&mut self.unions, (a, b), union, self.budget)
    }

    /// The sums that are in `set` when one copy of `game` is added.
    pub fn without(&mut self, set: Set, game: Level) -> Result<Set> {
        let level = self.node(set)[0];
        if level < game {
            return Ok(set);
        }
        if let Some(&known) = self.removals.get(&(set, game)) {
            return Ok(known);
        }
        let Cycle { start, period } = self.shape(set, level);
        let each = |copies| match level == game {
            true => Ok(self.slice(set, level, copies + 1)),
            false => self.without(self.slice(set, level, copies), game),
        };
        let list = with_stack(|| (0..start + period).map(each).collect::<Result<List>>())?;
        let rest = self.make(level, start, list)?;
        remember(&mut self.removals, (set, game), rest, self.budget)
    }

    pub fn spend(&mut self, work: usize) -> Result<()> {
        self.fuel = self.fuel.checked_sub(work as u64).ok_or_else(out_of_fuel)?;
        self.budget.check()
    }
}

/// Stores a result in a memo table, and gives the result back.
pub fn remember<T: Eq + std::hash::Hash>(memo: &mut Memo<T>, key: (Set, T), set: Set, budget: &Budget) -> Result<Set> {
    budget.reserve_entry(memo.len(), memo.capacity(), 32)?;
    memo.insert(key, set);
    Ok(set)
}
