//! Lists the options of a position with the literal evaluator, on any board, and estimates the cost of doing so.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::base::budget::{Budget, with_stack};
use crate::base::diagnostic::Result;
use crate::base::tuning::Tuning;
use crate::eval::{Board, Domain, Position, Rule, Scheme};
use crate::plan::most_heaps;

/// For a heap of at most this size, the audit tries every list of heaps that might replace it, however long.
const SMALL_HEAP: i64 = 30;

/// The address of a game's [`Scheme`], and the size of one of its heaps.
type HeapKey = (usize, i64);

fn heap_key(scheme: &Scheme, heap: i64) -> HeapKey {
    (std::ptr::from_ref(scheme).addr(), heap)
}

/// Lists options with the literal evaluator, on one thread.
pub struct Lister<'a> {
    estimator: &'a Estimator,
    /// The options of each single heap that has been listed.
    of_heaps: HashMap<HeapKey, Vec<Position>>,
}

/// Estimates the cost of listing a position's options.
#[derive(Default)]
pub struct Estimator {
    /// The results of [`longest_list`] for large heaps, which a [`Lister`] needs again.
    longest_lists: HashMap<HeapKey, u64>,
}

impl<'a> Lister<'a> {
    pub fn new(estimator: &'a Estimator) -> Self {
        Lister { estimator, of_heaps: HashMap::new() }
    }

    pub fn options(&mut self, scheme: &Scheme, position: &Position, budget: &Budget) -> Result<Vec<Position>> {
        let mut options = Vec::new();
        match scheme.board() {
            Board::Sum(_) => {
                for (at, (game, part)) in scheme.summands().iter().zip(position.summands()).enumerate() {
                    let own = with_stack(|| self.options(game, part, budget))?;
                    options.extend(own.into_iter().map(|option| position.with_summand(at, option)));
                }
            }
            Board::Heaps(board) => {
                let sizes = position.sizes();
                for (at, &heap) in sizes.iter().enumerate() {
                    let key = heap_key(scheme, heap);
                    if let Entry::Vacant(entry) = self.of_heaps.entry(key) {
                        let alone = board.position(vec![heap]);
                        let known = self.estimator.longest_lists.get(&key).copied();
                        let longest = known.or_else(|| longest_list(scheme, &alone, budget));
                        entry.insert(listed(scheme, &alone, longest, budget)?);
                    }
                    let whole =
                        |heaps: &Position| board.position([&sizes[..at], heaps.sizes(), &sizes[at + 1..]].concat());
                    options.extend(self.of_heaps[&key].iter().map(whole));
                }
            }
            Board::Piles(_) | Board::Stones(_) | Board::State(_) => options = listed(scheme, position, None, budget)?,
        }
        Ok(options)
    }
}

/// The options of a position that is not a sum and has at most one heap. If `longest_list` is given, only lists of at
/// most that many heaps are tried.
fn listed(scheme: &Scheme, from: &Position, longest_list: Option<u64>, budget: &Budget) -> Result<Vec<Position>> {
    let mut rule = Rule::new(scheme, budget);
    let mut options = Vec::new();
    let mut keep = |option: &Position| budget.grow(&mut options, 1).map(|()| options.push(option.clone()));
    match longest_list {
        Some(most) => scheme.board().each_candidate(scheme, from, Domain::Into(most), &mut |to| {
            if rule.allows(&scheme.module.moves, from, to)? { keep(to) } else { budget.check() }
        }),
        None => rule.each_option(from, &mut keep),
    }?;
    Ok(options)
}

/// The most heaps that one move can leave in place of the first heap of `from`, or `None` if that heap is small, the
/// planner finds no bound, or the board is not `heaps`.
///
/// A large heap has too many partitions to try, so the audit trusts the planner for this one fact.
fn longest_list(scheme: &Scheme, from: &Position, budget: &Budget) -> Option<u64> {
    let (true, Position::Sizes(sizes)) = (scheme.is_on_heaps(), from) else { return None };
    let heap = sizes.first().copied().filter(|&heap| heap > SMALL_HEAP)?;
    most_heaps(scheme, heap, Tuning::default(), budget).map(|most| most as u64)
}

impl Estimator {
    /// About how many candidates for B the literal evaluator tries from a position, or 0 if there is no estimate.
    pub fn candidates(&mut self, scheme: &Scheme, position: &Position, budget: &Budget) -> u128 {
        match scheme.board() {
            Board::Sum(_) => {
                let each = scheme.summands().iter().zip(position.summands());
                each.map(|(game, part)| with_stack(|| self.candidates(game, part, budget))).max().unwrap_or(0)
            }
            Board::Heaps(_) => {
                let heap = if let Position::Sizes(sizes) = position { sizes.first().copied().unwrap_or(0) } else { 0 };
                match longest_list(scheme, position, budget) {
                    Some(most) => {
                        self.longest_lists.insert(heap_key(scheme, heap), most);
                        (1..=u128::from(most))
                            .fold(1u128, |lists, count| lists.saturating_mul(heap as u128 + count) / count)
                    }
                    // The numbers up to 75 have about `MAX_CANDIDATES` partitions in all.
                    None if heap > 75 => u128::MAX,
                    None => 0,
                }
            }
            Board::Piles(_) | Board::Stones(_) => {
                let top = if scheme.module.may_grow() { &scheme.board().whole() } else { position };
                scheme.board().count_below(top).map_or(0, |count| count.try_into().unwrap_or(u128::MAX))
            }
            Board::State(_) => 0,
        }
    }
}
