//! The nim-sequence of a game: the Grundy values of one heap or one pile of each size.
//!
//! The values are worked out from the smallest size up, each as the mex of its options (`kernel`). Where the rule is a
//! take-and-break code, such as an octal game, whole families of moves are handled at once (`pairs`, `triples`). The
//! work ends early if a periodicity theorem proves that the values repeat for ever (`period`). If a heap can reach only
//! a few sizes, `sparse` solves just those.

mod ahead;
mod kernel;
mod pairs;
mod period;
mod sparse;
mod triples;

use super::ledger::Facts;
use super::{Explorer, Game, Ledger, Scope, Space};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::base::tuning::Method;
use crate::eval::{Position, Rule};
use crate::plan::{Family, HeapCode};
use kernel::Kernel;

pub use period::{Period, Theorem, observed};
pub use sparse::SparseHeaps;

/// Stands for a size that is no position.
const NO_VALUE: u32 = u32::MAX;

pub struct Sequence {
    /// The largest size that is wanted.
    pub last: i64,
    /// The value of each size from 0, up to `last`, a proved period or a limit, whichever came first.
    values: Vec<u32>,
    /// The period, with the theorem that proves it, once it has been proved.
    pub proved: Option<(Period, Theorem)>,
    pub code: HeapCode,
    /// The game's ledger, and the name under which the ledger keeps this sequence.
    ledger: Option<(Ledger, String)>,
}

impl Sequence {
    /// A sequence up to the size `last`, with no values yet. On `heaps`, `pile` must be 0. On `piles`, that pile must
    /// be able to hold `last` stones, and must be the only pile unless the code covers all its moves.
    pub fn new(game: &Game, pile: usize, last: i64, budget: &Budget) -> Sequence {
        let code = game.heap_code(pile, budget);
        let ledger = game.ledger.clone().map(|ledger| {
            let name = format!("{}, pile {}", ledger.subject, pile + 1);
            (ledger, name)
        });
        Sequence { last, values: Vec::new(), proved: None, code, ledger }
    }

    /// Appends to a ledger's facts the values that they do not have yet.
    fn record(&self, name: &str, facts: &mut Facts) {
        let kept = facts.sequences.entry(name.to_owned()).or_default();
        kept.extend(self.values.get(kept.len()..).unwrap_or_default());
    }

    /// Fills in as much as the budget allows.
    pub fn complete(&mut self, game: &Game, budget: &Budget) -> Result<()> {
        let code = self.code.clone();
        let mut space = game.space.clone();
        let lister = match &mut space {
            Space::Heaps(heaps) => Some(&mut **heaps),
            _ if code.covers_up_to(self.last.min(kernel::LARGEST_HEAP)) => None,
            _ => return self.survey_pile(game, budget),
        };
        if let Some((ledger, name)) = &self.ledger
            && let Some(kept) = ledger.facts().sequences.get(name)
        {
            self.values = kept[..kept.len().min(self.last.to_usize().saturating_add(1))].to_vec();
        }
        let ran = Kernel::new(&code, lister, game.engine.tuning(), budget).run(self);
        self.ledger.iter().for_each(|(ledger, name)| self.record(name, &mut ledger.facts()));
        ran.map_err(|limit| {
            if !limit.is_stop() || code.in_general().limits_heaps() || game.engine.tuning().is_none() {
                return limit;
            }
            limit.help(
                "any number of heaps had to be tried for H; if the rule has a limit, start it with that, \
                 as in `|H| <= 2 and …`",
            )
        })?;
        self.proved.inspect(|_| Method::Periods.note());
        Ok(())
    }

    /// False if the sequence is too long to be worked out, and no theorem could prove a period of it.
    pub fn may_be_completed(&self) -> bool {
        self.last <= kernel::LARGEST_HEAP || self.code.octal_limit().is_some()
    }

    /// Fills in the values by a survey, which serves any rule on one pile. With a `measure`, a size may have larger
    /// sizes as options.
    fn survey_pile(&mut self, game: &Game, budget: &Budget) -> Result<()> {
        budget.grow(&mut self.values, self.last.to_usize().saturating_add(1))?;
        let mut rule = Rule::new(&game.scheme, budget);
        let mut explorer = Explorer::new(game.space.clone());

        let pile = |size| Position::Sizes(vec![size]);
        let mut survey = None;
        for start in (0..=self.last).rev().map(pile) {
            if rule.is_position(&start)? {
                survey = Some(game.survey(&start, Scope::All, budget)?);
                break;
            }
        }
        for position in (0..=self.last).map(pile) {
            self.values.push(match survey.as_ref().and_then(|survey| survey.solved.get(&position)) {
                Some(values) => values.grundy,
                None if rule.is_position(&position)? => explorer.values(&position, budget)?.grundy,
                None => NO_VALUE,
            });
        }
        Ok(())
    }

    /// The sizes whose values are known: all that are wanted, unless a limit came first.
    pub fn known(&self) -> std::ops::RangeInclusive<i64> {
        0..=if self.proved.is_some() { self.last } else { self.values.len() as i64 - 1 }
    }

    /// The known sizes from `first` on, with their values. A period may give more than could ever be written, so the
    /// budget is checked as the list goes on, and a limit appears as an `Err` item.
    pub fn listed(&self, first: i64, budget: &Budget) -> impl Iterator<Item = Result<(i64, Option<u32>)>> {
        (first..=*self.known().end()).map(|size| {
            let is_due = size % 4096 == 0 && size >= self.values.len() as i64;
            if is_due { budget.check() } else { Ok(()) }.map(|()| (size, self.value(size)))
        })
    }

    /// The first size from `first` on that is not a position but lies between two positions, or `None` if there is no
    /// such gap.
    pub fn first_gap(&self, first: i64) -> Option<usize> {
        let is_position = |size: &usize| self.values[*size] != NO_VALUE;
        let mut sizes = (first.to_usize()..self.values.len()).skip_while(|size| !is_position(size));
        sizes.find(|size| !is_position(size)).filter(|_| sizes.any(|size| is_position(&size)))
    }

    pub fn is_complete(&self) -> bool {
        *self.known().end() == self.last
    }

    /// The value of a known size, or `None` if that size is not a position.
    #[inline]
    pub fn value(&self, size: i64) -> Option<u32> {
        let size = match self.proved {
            Some((Period { length, start, .. }, _)) if size >= start as i64 => {
                start + ((size - start as i64) % length as i64).to_usize()
            }
            _ => size.to_usize(),
        };
        Some(self.values[size]).filter(|&value| value != NO_VALUE)
    }

    /// The value of some heaps, or of the pile; or `None` if some size has no known value.
    pub fn grundy_of(&self, position: &Position) -> Option<u32> {
        let value = |size: &i64| self.known().contains(size).then(|| self.value(*size))?;
        position.sizes().iter().try_fold(0, |sum, size| Some(sum ^ value(size)?))
    }

    /// The greatest known value with the least size that has it, or `None` if no value is known.
    pub fn max(&self) -> Option<(u32, usize)> {
        self.values
            .iter()
            .copied()
            .zip(0..self.values.len())
            .rev()
            .filter(|entry| entry.0 != NO_VALUE)
            .max_by_key(|entry| entry.0)
    }

    /// A period that the values suggest; or `None` if they suggest no period, a period is proved, or some size is not a
    /// position.
    pub fn observed(&self, budget: &Budget) -> Result<Option<Period>> {
        if self.proved.is_some() || self.values.contains(&NO_VALUE) {
            return Ok(None);
        }
        budget.reserve(16 * self.values.len()).map(|()| observed(&self.values))
    }

    /// The heaps that a move may leave in place of `heap` so that the value becomes `wanted`, which must be less than
    /// the heap's own. The sequence must be complete, and be of heaps or of a pile that the code covers.
    pub fn replacement(&self, game: &Game, heap: i64, wanted: u32, budget: &Budget) -> Result<Vec<i64>> {
        let suits =
            |heaps: &[i64]| heaps.iter().try_fold(0, |sum, &part| Some(sum ^ self.value(part)?)) == Some(wanted);
        let code = self.code.at(heap);
        for family in code.families {
            for total in family.totals(heap) {
                if let Some(heaps) = self.split(family, total, &suits, budget)? {
                    return Ok(heaps);
                }
            }
        }
        let mut found = None;
        if let Space::Heaps(mut heaps) = game.space.clone() {
            heaps.each_replacement(
                heap,
                |count| !code.covers(count),
                budget,
                |heaps| {
                    found = found.take().or_else(|| suits(heaps).then(|| heaps.to_vec()));
                    Ok(())
                },
            )?;
        }
        assert!(found.is_some() || game.ledger.is_some(), "every value below a position's own is that of an option");
        found.ok_or_else(super::ledger::false_facts)
    }

    /// Some heaps with `total` stones in all that a family may leave and of which `suits` is true, or `None` if there
    /// are no such heaps.
    fn split(
        &self,
        family: &Family,
        total: i64,
        suits: &dyn Fn(&[i64]) -> bool,
        budget: &Budget,
    ) -> Result<Option<Vec<i64>>> {
        let tried = |heaps: &[i64]| suits(heaps).then(|| heaps.to_vec());
        // Past one period, the splits in two only repeat their values.
        let enough = self.proved.map_or(usize::MAX, |(period, _)| period.start + period.length);
        match family.heaps {
            0 => Ok(tried(&[])),
            1 => Ok(tried(&[total])),
            2 => Ok(family.smaller(total).take(enough).find_map(|small| tried(&[total - small, small]))),
            _ => {
                for small in 1..=total / 3 {
                    budget.check()?;
                    if let Some(heaps) =
                        (small..=(total - small) / 2).find_map(|middle| tried(&[total - small - middle, middle, small]))
                    {
                        return Ok(Some(heaps));
                    }
                }
                Ok(None)
            }
        }
    }
}
