//! Solves the positions of an impartial game on demand by a depth-first walk, on any board and with either engine.

use std::ops::Range;
use std::sync::Arc;

use super::blocks::{BlockWalk, Blocks};
use super::{Record, Valuation, Verdict, Walk};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::solve::search::Automorphisms;
use crate::solve::values::Judge;
use crate::solve::{Census, Property, Scope, Solved, SolvedScope, Space, Values, Visit};

/// Finds the Grundy values of positions by a walk, and keeps them for later questions.
pub struct Explorer {
    walk: Walk<Impartial>,
    /// The state of the walk by blocks, or `None` unless options come in long runs of keys.
    blocks: Option<Blocks>,
}

/// The [`Valuation`] of impartial games: a position's record is its two Grundy values and its marks.
#[derive(Clone)]
struct Impartial {
    space: Space,
    judge: Judge,
}

impl Explorer {
    pub fn new(space: Space) -> Explorer {
        let has_runs = matches!(&space, Space::Packed(mover) if mover.has_long_runs() && !mover.may_cycle());
        Explorer {
            walk: Walk::new(Impartial { space, judge: Judge::default() }),
            blocks: has_runs.then(Blocks::default),
        }
    }

    /// An explorer that gives each position's values to all its images too. For a survey the automorphisms must fix the
    /// start.
    pub fn with_automorphisms(space: Space, automorphisms: Arc<Automorphisms>) -> Explorer {
        let mut walk = Explorer::new(space).walk;
        walk.automorphisms = automorphisms;
        Explorer { walk, blocks: None }
    }

    pub fn has_automorphisms(&self) -> bool {
        self.walk.automorphisms.order() > 1
    }

    /// The census and the values of a scope, or `None` if they take more than about `fuel` moves.
    pub fn survey(mut self, start: &Position, scope: Scope, fuel: u64, budget: &Budget) -> Result<Option<SolvedScope>> {
        let start = self.walk.game.space.key(start);
        let roots = if scope == Scope::All { self.walk.game.space.all_from(&start, budget)? } else { start };
        let (census, is_finished) = self.solve_all(&roots, fuel, budget)?;
        Ok(is_finished.then(|| (census.widen(), Box::new(self) as _)))
    }

    /// Fails if play in a scope can return to a position.
    pub fn forbid_cycles(space: &Space, start: &Position, scope: Scope, budget: &Budget) -> Result<()> {
        space
            .may_cycle()
            .then(|| Explorer::new(space.clone()).survey(start, scope, u64::MAX, budget))
            .transpose()
            .map(drop)
    }

    pub fn values(&mut self, position: &Position, budget: &Budget) -> Result<Values> {
        Ok(self.values_within(position, u64::MAX, budget)?.expect("a walk without a limit ends"))
    }

    /// The values of a position, or `None` if they take more than `fuel` moves, counting the moves of all earlier
    /// calls. Which of the two is given does not depend on the number of threads. What has been solved is kept.
    pub fn values_within(&mut self, position: &Position, fuel: u64, budget: &Budget) -> Result<Option<Values>> {
        let key = self.walk.game.space.key(position);
        let is_finished = self.stored(&key).is_some() || self.solve_all(&key, fuel, budget)?.1;
        Ok(self.stored(&key).filter(|_| is_finished && self.walk.spent <= self.work_for(fuel)))
    }

    /// Whether a walk of about `fuel` moves meets a position at which flatness fails.
    pub fn soon_breaks_flatness(mut self, start: &Position, fuel: u64, budget: &Budget) -> Result<bool> {
        let key = self.walk.game.space.key(start);
        // Use one thread, or else the positions met before the fuel runs out would depend on the threads.
        let (census, _) = self.solve_all(&key, fuel, &budget.with_threads(1))?;
        Ok(!census.widen().is(Property::Flat))
    }

    fn stored(&self, key: &[u64]) -> Option<Values> {
        self.walk.get(key).map(Record::values)
    }

    /// The walk's limit on work for `fuel` moves. The walk counts a position's images as work although they cost no
    /// moves, so the limit grows with the number of symmetries.
    fn work_for(&self, fuel: u64) -> u64 {
        fuel.saturating_mul(self.walk.automorphisms.order() as u64)
    }

    /// Solves `roots`. Gives the census of the newly solved positions, and whether the walk finished within its fuel.
    fn solve_all(&mut self, roots: &[u64], fuel: u64, budget: &Budget) -> Result<(Census<u128>, bool)> {
        let allowed = self.work_for(fuel);
        let Walk { game, store, spent, .. } = &mut self.walk;
        let (Space::Packed(mover), Some(blocks)) = (&mut game.space, &mut self.blocks) else {
            return self.walk.solve(roots, allowed, budget);
        };
        let mut census = Census::default();
        let mut walk = BlockWalk::new(mover, store, blocks, allowed.saturating_sub(*spent), budget);
        roots.iter().try_for_each(|&root| walk.solve(root, &mut census))?;
        *spent = allowed - walk.fuel;
        Ok((census, walk.fuel > 0))
    }
}

impl Valuation for Impartial {
    const NEEDS_ORDER: bool = false;

    #[inline]
    fn space(&mut self) -> &mut Space {
        &mut self.space
    }

    #[inline]
    fn expand(&mut self, key: &[u64], keys: &mut Vec<u64>, budget: &Budget) -> Result<()> {
        self.space.option_keys(key, keys, budget)
    }

    #[inline]
    fn judge(&mut self, options: &[Record], _: &Budget) -> Result<Verdict> {
        let values = self.judge.values(options.iter().map(|record| record.values()));
        Ok(Verdict { record: Record::new(values)?, moves: options.len() as u64, work: 0 })
    }

    #[inline]
    fn consider(&self, census: &mut Census<u128>, key: &[u64], record: Record) {
        census.consider(record.values(), || self.space.stone_count(key), || self.space.position(key));
    }

    #[inline]
    fn count(census: &mut Census<u128>, record: Record, moves: u64, weight: u128) {
        census.count(record.values(), moves, weight);
    }
}

impl Solved for Explorer {
    fn get(&self, position: &Position) -> Option<Values> {
        self.stored(&self.walk.game.space.known_key(position)?)
    }

    fn slots(&self, _: &Budget) -> Result<u64> {
        Ok(self.walk.slots())
    }

    fn scan(&self, slots: Range<u64>, visit: Visit) -> Result<bool> {
        for (key, record) in self.walk.entries(slots) {
            if !visit(&self.walk.game.space.position(&key), record.values())? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
