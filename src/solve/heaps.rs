//! Positions on `heaps`. They have no fixed length, so a key is a position's number in order of discovery.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use smallvec::{SmallVec, smallvec};

use super::Engine;
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::{Code, Diagnostic, Result, Severity};
use crate::eval::{Domain, Heaps, Position, Rule, Scheme, TupleCode};
use crate::plan::{Layout, Mover, Steps, most_heaps};
use crate::values::Player;

/// The replacements of heaps up to this size are remembered. Such heaps recur in many positions.
const MAX_REMEMBERED: i64 = 1024;

/// The largest heap whose moves can be listed. A plan must be able to add a few such sizes without overflow.
const MAX_LISTED: i64 = 1 << 60;

/// A heap, as its size or the code of its tuple, and how many copies of it a position has.
type Run = (i64, u64);
/// The lists of heaps that one move may leave in place of a heap.
type Replacements = Arc<[Box<[i64]>]>;

/// The positions of a game on `heaps` that have been met so far, and the means to list their moves.
#[derive(Clone)]
pub struct HeapSpace {
    scheme: Arc<Scheme>,
    engine: Engine,
    /// How a tuple is coded as one number, or `None` if heaps are plain sizes.
    tuples: Option<TupleCode>,
    /// The positions met so far, each with its heaps descending. A position's key is its index here.
    positions: IndexSet<Box<[Run]>, FixedState>,
    /// The plans in `movers` hold for heaps up to this size, or for tuples with no larger entry.
    largest: i64,
    /// No move leaves more heaps than this.
    most: usize,
    /// At index n, the plan for the moves that leave n heaps. Plans are made when they are first needed.
    movers: Vec<Mover>,
    remembered: HashMap<i64, Replacements, FixedState>,
    /// Each pair of a clause and a heap such that the clause is known to allow no move from the heap.
    silent: HashSet<(usize, i64)>,
    /// In a partizan game, the spaces that find Left's replacements and Right's. They number no positions.
    players: Vec<HeapSpace>,
}

impl HeapSpace {
    pub fn new(scheme: &Arc<Scheme>, engine: Engine) -> HeapSpace {
        let players = Player::BOTH.into_iter().filter_map(|player| scheme.only(Some(player)));
        HeapSpace {
            scheme: scheme.clone(),
            engine,
            tuples: scheme.heaps().and_then(|heaps| heaps.tuples),
            positions: IndexSet::default(),
            largest: 0,
            most: 0,
            movers: Vec::new(),
            remembered: HashMap::default(),
            silent: HashSet::new(),
            players: players.map(|own| HeapSpace::new(own, engine)).collect(),
        }
    }

    /// The space that finds one player's replacements of a heap. In an impartial game, or if `player` is `None`, that
    /// is this space itself.
    pub fn of(&mut self, player: Option<Player>) -> &mut HeapSpace {
        match player.filter(|_| !self.players.is_empty()) {
            Some(player) => &mut self.players[player as usize],
            None => self,
        }
    }

    fn board(&self) -> &Heaps {
        self.scheme.heaps().expect("the board is `heaps`")
    }

    /// The key of the position with these heaps, descending. A new position gets the next key.
    pub fn key(&mut self, sizes: &[i64]) -> u64 {
        self.positions.insert_full(runs(sizes)).0 as u64
    }

    /// The key of the position with these heaps, or `None` if that position has not been met.
    pub fn known_key(&self, sizes: &[i64]) -> Option<u64> {
        self.positions.get_index_of(&runs(sizes)).map(|index| index as u64)
    }

    pub fn position(&self, key: u64) -> Position {
        self.board().position(
            self.positions[key.to_usize()]
                .iter()
                .flat_map(|&(size, count)| std::iter::repeat_n(size, count.to_usize()))
                .collect(),
        )
    }

    pub fn stone_count(&self, key: u64) -> u128 {
        let size = |heap| self.tuples.map_or(heap, |code| code.size(heap)) as u128;
        self.positions[key.to_usize()].iter().map(|&(heap, count)| size(heap) * u128::from(count)).sum()
    }

    pub fn options(&mut self, player: Option<Player>, key: u64, keys: &mut Vec<u64>, budget: &Budget) -> Result<()> {
        let from = self.positions[key.to_usize()].clone();
        let mut scratch = Vec::new();
        for (at, &(heap, _)) in from.iter().enumerate() {
            let replacements = self.of(player).replacements(heap, budget)?;
            budget.grow(keys, replacements.len())?;
            for heaps in replacements.iter() {
                keys.push(self.replaced(&from, at, heaps, &mut scratch, budget)?);
            }
        }
        Ok(())
    }

    /// The keys of all the positions that `key` could reach if every `move` clause were true, and `key` itself.
    pub fn all_from(&mut self, key: u64, budget: &Budget) -> Result<Vec<u64>> {
        let mut found = IndexSet::<u64, FixedState>::from_iter([key]);
        let mut scratch = Vec::new();
        let mut next = 0;
        while let Some(&key) = found.get_index(next) {
            let from = self.positions[key.to_usize()].clone();
            for (at, &(heap, _)) in from.iter().enumerate() {
                for heaps in self.steps_below(heap, budget)? {
                    found.insert(self.replaced(&from, at, &heaps, &mut scratch, budget)?);
                }
            }
            budget.reserve(40 * found.len())?;
            next += 1;
        }
        Ok(found.into_iter().collect())
    }

    /// Enough replacements of a heap that, by repeating such steps, every position below the heap is reached.
    fn steps_below(&self, heap: i64, budget: &Budget) -> Result<Vec<Vec<i64>>> {
        let mut steps = Vec::new();
        let mut keep =
            |heaps: Vec<i64>| budget.grow(&mut steps, 1).and_then(|()| budget.check()).map(|()| steps.push(heaps));
        if self.scheme.module.has_into() {
            let whole = self.board().position(vec![heap]);
            Rule::new(&self.scheme, budget).each_below(&whole, &mut |heaps| keep(heaps.sizes().to_vec()))?;
        } else {
            // Every replacement is a series of taking one stone and of splitting a heap in two.
            (1..=heap / 2).map(|small| vec![heap - small, small]).chain([vec![heap - 1]]).try_for_each(keep)?;
        }
        Ok(steps)
    }

    /// The key of `from` with one heap of its `at`-th run replaced by `heaps`. `result` is scratch space.
    fn replaced(
        &mut self,
        from: &[Run],
        at: usize,
        heaps: &[i64],
        result: &mut Vec<Run>,
        budget: &Budget,
    ) -> Result<u64> {
        result.clear();
        result.extend_from_slice(from);
        result[at].1 -= 1;
        for &heap in heaps {
            match result.binary_search_by(|run| heap.cmp(&run.0)) {
                Ok(run) => result[run].1 += 1,
                Err(run) => result.insert(run, (heap, 1)),
            }
        }
        result.retain(|&(size, count)| size > 0 && count > 0);
        if let Some(known) = self.positions.get_index_of(&result[..]) {
            return Ok(known as u64);
        }
        budget.reserve_entry(self.positions.len(), self.positions.capacity(), 80)?;
        Ok(self.positions.insert_full(result[..].into()).0 as u64)
    }

    fn replacements(&mut self, heap: i64, budget: &Budget) -> Result<Replacements> {
        if let Some(known) = self.remembered.get(&heap) {
            return Ok(known.clone());
        }
        let mut found = Vec::new();
        self.each_replacement(
            heap,
            |_| true,
            budget,
            |heaps| {
                budget.grow(&mut found, 1)?;
                found.push(Box::from(heaps));
                budget.check()
            },
        )?;
        let found = Replacements::from(found);
        if self.tuples.map_or(heap, |code| code.size(heap)) <= MAX_REMEMBERED {
            self.remembered.insert(heap, found.clone());
        }
        Ok(found)
    }

    /// Visits each list of heaps that a move may leave in place of `heap`, if `wanted` is true of the list's length.
    pub fn each_replacement(
        &mut self,
        heap: i64,
        wanted: impl Fn(usize) -> bool,
        budget: &Budget,
        mut visit: impl FnMut(&[i64]) -> Result<()>,
    ) -> Result<()> {
        if self.engine.tuning().is_none() {
            let mut visit = |heaps: &Position| if wanted(heaps.sizes().len()) { visit(heaps.sizes()) } else { Ok(()) };
            return Rule::new(&self.scheme, budget).each_option(&self.board().position(vec![heap]), &mut visit);
        }
        let mut keys = Vec::new();
        let mut heaps = Vec::new();
        let mut places = Vec::new();
        let tuples = self.tuples;
        for (_, mover) in self.movers_for(heap, budget)?.iter_mut().enumerate().filter(|(count, _)| wanted(*count)) {
            keys.clear();
            mover.options(&key_of(mover, tuples, heap), &mut keys, budget)?;
            for key in keys.chunks(mover.after.packing.words()) {
                heaps.clear();
                match tuples {
                    None => heaps.extend(mover.after.packing.unpack(key)),
                    Some(code) => {
                        places.clear();
                        places.extend(mover.after.packing.unpack(key));
                        heaps.extend(places.chunks(code.width()).map(|places| code.encode(places)));
                    }
                }
                visit(&heaps)?;
            }
        }
        Ok(())
    }

    /// One plan for each number of heaps that may replace `heap`. With the literal engine the list is empty.
    fn movers_for(&mut self, heap: i64, budget: &Budget) -> Result<&mut [Mover]> {
        let Some(tuning) = self.engine.tuning() else { return Ok(&mut []) };
        if heap > MAX_LISTED {
            let limit = Diagnostic::new(
                Severity::Limit,
                Code::HeapLimit,
                "the moves of a heap of more than 2^60 stones cannot be listed",
            );
            return Err(
                limit.help("try a smaller heap; `cgl solve` and `cgl sequence` need no list once they prove a period")
            );
        }
        let size = self.tuples.map_or(heap, |code| code.decode(heap).into_iter().fold(0, i64::max));
        if size > self.largest {
            self.largest = size.max(2 * self.largest).clamp(2, self.tuples.map_or(MAX_LISTED, TupleCode::largest));
            self.most = most_heaps(&self.scheme, self.largest, tuning, budget).unwrap_or(usize::MAX);
            self.movers.clear();
        }
        let most = self.most.min(self.most_asked(heap, budget)?.to_usize());
        for count in self.movers.len()..=most {
            self.movers.push(Mover::new(
                &self.scheme,
                Layout::of_heaps(&self.scheme, self.largest, count),
                Steps::Moves,
                Some(tuning),
                budget,
            )?);
        }
        Ok(&mut self.movers[..=most])
    }

    /// The most heaps that any clause has to be tried with as a replacement of `heap`.
    fn most_asked(&self, heap: i64, budget: &Budget) -> Result<u64> {
        if !self.scheme.module.has_into() {
            return Ok(heap.unsigned_abs());
        }
        let mut rule = Rule::new(&self.scheme, budget);
        let whole = self.board().position(vec![heap]);
        let most = self.scheme.module.moves.iter().try_fold(0, |most, clause| {
            Ok(if let Domain::Into(own) = rule.domain(clause, &whole)? { own } else { heap.unsigned_abs() }.max(most))
        })?;
        Ok(if self.board().next_smaller(heap, 0).is_some() { most } else { 0 })
    }

    /// Whether the `clause`-th `move` allows some move from one of these heaps.
    pub fn fires(&mut self, clause: usize, sizes: &[i64], budget: &Budget) -> Result<bool> {
        for &heap in sizes {
            if self.silent.contains(&(clause, heap)) {
                continue;
            }
            if self.engine.tuning().is_none()
                && Rule::new(&self.scheme, budget).fires(clause, &self.board().position(vec![heap]))?
            {
                return Ok(true);
            }
            let tuples = self.tuples;
            for mover in self.movers_for(heap, budget)? {
                if mover.fires(clause, &key_of(mover, tuples, heap), budget)? {
                    return Ok(true);
                }
            }
            self.silent.insert((clause, heap));
        }
        Ok(false)
    }
}

/// The key under which a mover reads a single heap.
#[inline]
fn key_of(mover: &Mover, tuples: Option<TupleCode>, heap: i64) -> SmallVec<[u64; 2]> {
    let Some(code) = tuples else { return smallvec![heap as u64] };
    let mut key = smallvec![0; mover.before.packing.words()];
    code.decode(heap)
        .into_iter()
        .enumerate()
        .for_each(|(at, place)| mover.before.packing.field(at).add(&mut key, place));
    key
}

fn runs(sizes: &[i64]) -> Box<[Run]> {
    sizes.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u64)).collect()
}
