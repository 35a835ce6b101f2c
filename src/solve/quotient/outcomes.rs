//! The misère outcome of every sum of some games, worked out exactly, and the monoid that follows from them.
//!
//! Each game is a *level*. A *slice* is the set of the sums of lower games that are lost beside m copies of the highest
//! game. Each slice follows from the slice for m − 1, by the same computation on the lower games. So once a slice
//! repeats, the slices are periodic. That happens at every level exactly when the quotient is finite, and the
//! quotient's elements are then the different sets {Y : X + Y is lost}.

use std::collections::{HashMap, HashSet};

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::monoid::{Element, Monoid};
use super::sets::{Cycle, Level, List, Memo, Set, Sets, remember};
use super::{Word, order_limit};
use crate::base::budget::{Budget, with_stack};
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;

pub struct Outcomes<'a> {
    pub sets: Sets<'a>,
    /// The options of the game at each level, from 1, as sums of lower games.
    games: IndexSet<Vec<Word>, FixedState>,
    /// The results of [`Outcomes::lost`].
    solved: Memo<Level>,
    /// The results of [`Outcomes::won_by_moving`].
    winning: Memo<Level>,
    /// The different results of [`Outcomes::lost`] at each level. Each belongs to a different element, so too many of
    /// them show that the quotient is too large.
    answers: Vec<HashSet<Set, FixedState>>,
    max_order: usize,
}

impl<'a> Outcomes<'a> {
    pub fn new(max_order: usize, fuel: u64, budget: &'a Budget) -> Result<Self> {
        Ok(Outcomes {
            sets: Sets::new(fuel, budget)?,
            games: IndexSet::default(),
            solved: Memo::default(),
            winning: Memo::default(),
            answers: Vec::new(),
            max_order,
        })
    }

    /// Adds a game whose options are sums of levels, and gives the game as such a sum: one level, or the empty sum if
    /// it has no move.
    pub fn add(&mut self, mut options: Vec<Word>) -> Result<Word> {
        self.sets.spend(options.len())?;
        options.iter_mut().for_each(|option| option.sort_unstable());
        options.sort_unstable();
        options.dedup();
        if options.is_empty() {
            return Ok(Word::new());
        }
        let level = self.games.insert_full(options).0.narrow::<Level>() + 1;
        self.answers.resize(self.games.len(), HashSet::default());
        Ok([level].into_iter().collect())
    }

    /// The quotient, and the element of each level from 1.
    pub fn monoid(&mut self) -> Result<(Monoid, Vec<Element>)> {
        let levels = 1..=self.games.len().narrow::<Level>();
        // In misère play a player with no move has won. Only the empty sum has no move.
        let only_empty = |below, level| self.sets.make(level, 1, [below, Set::NONE].into_iter().collect());
        let terminal = levels.clone().try_fold(Set::ALL, only_empty)?;
        let mut elements = IndexSet::<Set, FixedState>::from_iter([self.lost(terminal, *levels.end())?]);
        let mut steps: Vec<Vec<Element>> = Vec::new();
        while let Some(&set) = elements.get_index(steps.len()) {
            if elements.len() > self.max_order {
                return Err(order_limit(self.max_order));
            }
            let step = |level| {
                let (element, _) = elements.insert_full(self.sets.without(set, level)?);
                Element::try_from(element).map_err(|_| order_limit(self.max_order))
            };
            steps.push(levels.clone().map(step).collect::<Result<_>>()?);
        }
        let lost = elements.iter().map(|&set| self.sets.has_empty_sum(set)).collect();
        Ok((Monoid::new(&steps, lost, self.sets.budget)?, steps.swap_remove(0)))
    }

    /// The lost sums of the games up to `level`, given that the sums in `won` are won whatever their options are.
    fn lost(&mut self, won: Set, level: Level) -> Result<Set> {
        if level == 0 {
            return Ok(if won == Set::NONE { Set::ALL } else { Set::NONE });
        }
        if let Some(&known) = self.solved.get(&(won, level)) {
            return Ok(known);
        }
        let Cycle { start, period } = self.sets.shape(won, level);
        let mut list = List::new();
        let mut seen = HashMap::with_hasher(FixedState::default());
        let mut by_moving = Set::NONE;
        let cycle_start = loop {
            let copies = list.len();
            let given = self.sets.union(self.sets.slice(won, level, copies), by_moving)?;
            let slice = with_stack(|| self.lost(given, level - 1))?;
            if let Some(earlier) =
                copies.checked_sub(start).and_then(|past| seen.insert((slice, past % period), copies))
            {
                break earlier;
            }
            list.push(slice);
            by_moving = self.won_by_moving(slice, level)?;
        };
        let lost = self.sets.make(level, cycle_start, list)?;
        let answers = &mut self.answers[level as usize - 1];
        if answers.insert(lost) && answers.len() > self.max_order {
            return Err(order_limit(self.max_order));
        }
        remember(&mut self.solved, (won, level), lost, self.sets.budget)
    }

    /// The sums Y for which some option of the game at `level`, added to Y, is in `lost`.
    fn won_by_moving(&mut self, lost: Set, level: Level) -> Result<Set> {
        if let Some(&known) = self.winning.get(&(lost, level)) {
            return Ok(known);
        }
        let options = &self.games[level as usize - 1];
        self.sets.spend(options.len())?;
        let context = |option: &Word| option.iter().try_fold(lost, |set, &game| self.sets.without(set, game));
        let mut contexts = options.iter().map(context).collect::<Result<Vec<Set>>>()?;
        contexts.sort_unstable();
        contexts.dedup();
        let won = contexts.into_iter().try_fold(Set::NONE, |won, context| self.sets.union(won, context))?;
        remember(&mut self.winning, (lost, level), won, self.sets.budget)
    }
}
