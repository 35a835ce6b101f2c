//! Works out the value of each heap in turn, from the families of moves in a take-and-break code and from any other
//! moves, which are listed one by one.
//!
//! To take a mex without clearing a set for each heap, the value of each option is *stamped* with the heap's size.

use std::ops::{Range, RangeInclusive};

use super::ahead::{Ahead, BLOCK};
use super::pairs::{Lane, Pairs, Splits};
use super::triples::Triples;
use super::{Sequence, Theorem};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::base::mex::Multiset;
use crate::base::tuning::{Method, Tuning};
use crate::plan::{Family, HeapCode};
use crate::solve::heaps::HeapSpace;

/// The stamp of a value that some option of every later heap has.
const FOR_EVER: u32 = u32::MAX;
/// The largest heap whose value can be worked out, because a heap's size must fit in a stamp.
pub const LARGEST_HEAP: i64 = FOR_EVER as i64 - 2;
/// Heaps are marked ahead on several threads once each heap takes at least this many stamps, and at least as many
/// stamps as there are possible values.
const WORTH_THREADS: usize = 1500;
/// If a family leaves one heap and may take more different amounts than this, its values are kept in a sliding window.
const WORTH_A_WINDOW: i64 = 64;

pub struct Kernel<'a> {
    code: &'a HeapCode,
    /// Lists the moves that the code does not cover. It is `None` on a pile, where the code covers every move.
    lister: Option<&'a mut HeapSpace>,
    tuning: Option<Tuning>,
    budget: &'a Budget,
    /// For each value, the last heap that had an option with it. Its length is a power of two that no value reaches.
    stamps: Vec<u32>,
    /// Like `stamps`, for the families that may take any number of stones. Every later heap has their options too, so
    /// the stamp is [`FOR_EVER`].
    lasting: Vec<u32>,
    /// Every value below this is stamped in `lasting`.
    floor: usize,
    /// For each family, the least number of stones left whose options have not yet been stamped in `lasting`.
    next_totals: Vec<i64>,
    /// The values of the options in all the sliding windows.
    window: Multiset,
    /// For each family, the heap sizes that are in its window.
    held: Vec<Range<usize>>,
    triples: Triples,
    /// The splits in two of the present heap.
    splits: Vec<Splits>,
    /// This many of `splits`, at the front, were marked ahead.
    far: usize,
    ahead: Ahead,
    missing: Vec<u32>,
}

impl<'a> Kernel<'a> {
    pub fn new(
        code: &'a HeapCode,
        lister: Option<&'a mut HeapSpace>,
        tuning: Option<Tuning>,
        budget: &'a Budget,
    ) -> Self {
        let stamps = vec![0];
        let lasting = vec![0];
        let next_totals = vec![0; code.in_general().families.len()];
        Self {
            code,
            lister,
            tuning,
            budget,
            stamps,
            lasting,
            floor: 0,
            window: Multiset::default(),
            held: vec![0..0; code.in_general().families.len()],
            next_totals,
            triples: Triples::default(),
            splits: Vec::new(),
            far: 0,
            ahead: Ahead::default(),
            missing: Vec::new(),
        }
    }

    /// Extends `sequence`, which may have its first values, to its last heap or to a proved period.
    pub fn run(mut self, sequence: &mut Sequence) -> Result<()> {
        sequence.values.extend(sequence.values.is_empty().then_some(0));
        let width = sequence.values.iter().max().map_or(1, |&largest| (largest as usize + 1).next_power_of_two());
        self.budget.reserve(8 * width)?;
        self.stamps.resize(width, 0);
        self.lasting.resize(width, 0);
        let finished = self.run_in::<u8>(sequence)? || self.run_in::<u16>(sequence)? || self.run_in::<u32>(sequence)?;
        assert!(finished, "every value fits the widest lane");
        Ok(())
    }

    /// Goes on with values stored as `T`. Returns true if it finished, and false if some value outgrew `T`.
    fn run_in<T: Lane>(&mut self, sequence: &mut Sequence) -> Result<bool> {
        let budget = self.budget;
        let mut pairs = Pairs::<T>::default();
        for &value in &sequence.values {
            if !pairs.push(value, budget)? {
                return Ok(false);
            }
        }
        self.ahead = Ahead::default();
        let theorem = self.theorem();
        let mut next_proof = 0;
        let mut next_space = 0;
        loop {
            let heap = sequence.values.len();
            let is_last = heap as i64 > sequence.last;
            if let Some(theorem) = theorem.filter(|_| heap >= next_proof || is_last) {
                budget.reserve(heap * size_of::<usize>())?;
                match theorem.apply(&sequence.values) {
                    Ok(period) => sequence.proved = Some((period, theorem)),
                    Err(needed) => next_proof = needed.max(heap + heap / 8),
                }
            }
            if is_last || sequence.proved.is_some() {
                return Ok(true);
            }
            // The marks made ahead depend on the sparse space, so the space must not change within their block.
            if heap >= next_space && !self.ahead.heaps.contains(&heap) {
                self.choose_space(heap, &mut pairs);
                next_space = heap + heap / 4 + 16;
            }
            let value = self.value(heap, &sequence.values, &pairs)?;
            budget.grow(&mut sequence.values, if heap as i64 <= LARGEST_HEAP { 1 } else { usize::MAX })?;
            sequence.values.push(value);
            if value as usize == self.stamps.len() {
                budget.reserve(16 * self.stamps.len())?;
                self.stamps.resize(2 * value as usize, 0);
                self.lasting.resize(2 * value as usize, 0);
            }
            if heap.is_multiple_of(64) {
                budget.advance(64)?;
                if let Some((ledger, name)) = &sequence.ledger {
                    ledger.save_if_due(budget, |facts| sequence.record(name, facts));
                }
            }
            if !pairs.push(value, budget)? {
                return Ok(false);
            }
        }
    }

    fn allows(&self, method: Method) -> bool {
        self.tuning.is_some_and(|tuning| tuning.allows(method))
    }

    fn is_eager(&self) -> bool {
        self.tuning.is_some_and(|tuning| tuning.eager)
    }

    fn theorem(&self) -> Option<Theorem> {
        Theorem::of(self.code).filter(|_| self.allows(Method::Periods))
    }

    /// Lets `pairs` choose a sparse space anew, from the values so far.
    fn choose_space<T: Lane>(&self, heap: usize, pairs: &mut Pairs<T>) {
        let splitting = self.code.at(heap as i64).families.iter().filter(|family| is_split(family));
        let mut parities = splitting.flat_map(|family| family.takes.clone().take(2)).map(|take| (take % 2).to_usize());
        let Some(first) = parities.next().filter(|_| self.allows(Method::SparseSpace)) else { return };
        let phase = parities.all(|parity| parity == first).then_some(first);
        if pairs.choose_space(self.stamps.len(), phase, self.is_eager()) {
            Method::SparseSpace.note();
        }
    }

    fn value<T: Lane>(&mut self, heap: usize, values: &[u32], pairs: &Pairs<T>) -> Result<u32> {
        let size = heap as i64;
        let stamp = heap.narrow::<u32>();
        let budget = self.budget;
        let code = self.code.at(size);
        if let Some(lister) = self.lister.as_mut().filter(|_| !code.covers_all()) {
            lister.each_replacement(
                size,
                |heaps| !code.covers(heaps),
                budget,
                |heaps| {
                    self.stamps[heaps.iter().fold(0, |sum, &part| sum ^ values[part.to_usize()]) as usize] = stamp;
                    Ok(())
                },
            )?;
            budget.check()?;
        }
        self.mark_families(heap, values, pairs)?;
        self.mark_splits(heap, pairs)?;
        while self.lasting.get(self.floor) == Some(&FOR_EVER) {
            self.floor += 1;
        }
        Ok(self.mex(heap, pairs))
    }

    /// The mex of a heap's options, once they have been marked. Each value without a stamp is looked for among the
    /// splits that marking left out.
    fn mex<T: Lane>(&mut self, heap: usize, pairs: &Pairs<T>) -> u32 {
        let width = self.stamps.len();
        let ahead = self.ahead.marks(heap);
        let stamps = &self.stamps[..width];
        let lasting = &self.lasting[..width];
        let stamp = heap.narrow::<u32>();
        let mut first_missing = |values: Range<usize>, splits: &[Splits]| {
            let is_marked = |value: usize| {
                (stamps[value] == stamp) | (lasting[value] == FOR_EVER) | (ahead.get(value) == Some(&true))
            };
            let [first, end] = [values.start.max(self.floor), values.end.min(width)].map(Convert::narrow::<u32>);
            let is_unmarked = |&value: &u32| !is_marked(value as usize);
            if self.held.iter().all(Range::is_empty) {
                return pairs.first_missing(splits, (first..end).filter(is_unmarked), &mut self.missing);
            }
            let missing_from = |least| Some(self.window.missing_from(least)).filter(|&value| value < end);
            let outside = std::iter::successors(missing_from(first), |value| missing_from(value + 1));
            pairs.first_missing(splits, outside.filter(is_unmarked), &mut self.missing)
        };
        let least = match self.ahead.mex(heap) {
            Some(mex) => first_missing(mex..mex + 1, &self.splits[self.far..])
                .or_else(|| first_missing(mex + 1..width, &self.splits)),
            None => first_missing(0..width, &self.splits),
        };
        least.unwrap_or(width.narrow::<u32>())
    }

    /// Marks the options from every family except those of which [`is_split`] is true.
    fn mark_families<T: Lane>(&mut self, heap: usize, values: &[u32], pairs: &Pairs<T>) -> Result<()> {
        let widest_listed = if self.is_eager() { 0 } else { WORTH_A_WINDOW };
        let may_slide = self.allows(Method::Windows);
        let families = self.code.at(heap as i64).families.iter().zip(&mut self.next_totals).zip(&mut self.held);
        for ((family, next_total), held) in families.filter(|((family, _), _)| !is_split(family)) {
            let (fewest, most) = family.takes.clone().into_inner();
            if may_slide && family.heaps == 1 && !family.is_ray() && most - fewest > widest_listed {
                Method::Windows.note();
                let [first, end] = [most, fewest - 1].map(|take| (heap as i64 - take).max(family.least).to_usize());
                (held.start..held.end.min(first)).for_each(|size| self.window.remove(values[size]));
                (held.end.max(first)..end).for_each(|size| self.window.insert(values[size]));
                *held = first..end;
                continue;
            }
            let (first, stamps, stamp) = match family.is_ray() {
                true => {
                    (std::mem::replace(next_total, heap as i64 - family.takes.start() + 1), &mut self.lasting, FOR_EVER)
                }
                false => (0, &mut self.stamps, heap.narrow::<u32>()),
            };
            for total in family.totals(heap as i64).take_while(|&total| total >= first) {
                match family.heaps {
                    0 | 1 => stamps[values[total.to_usize()] as usize] = stamp,
                    2 => splits(family, total, 0..=usize::MAX, usize::MAX)
                        .iter()
                        .for_each(|all| pairs.mark(all, stamps, stamp)),
                    _ => self
                        .triples
                        .each(total.to_usize(), values, stamps.len(), self.budget, |value| stamps[value] = stamp)?,
                }
            }
        }
        Ok(())
    }

    /// Lists a heap's splits in two, and marks a sample of them and all that have a rare heap.
    fn mark_splits<T: Lane>(&mut self, heap: usize, pairs: &Pairs<T>) -> Result<()> {
        let code = self.code;
        let width = self.stamps.len();
        let gather = |heap: usize, smaller: RangeInclusive<usize>, sample: usize, found: &mut Vec<Splits>| {
            for family in code.at(heap as i64).families.iter().filter(|family| is_split(family)) {
                found.extend(
                    family.totals(heap as i64).filter_map(|total| splits(family, total, smaller.clone(), sample)),
                );
            }
        };
        let totals: i64 = code
            .at(heap as i64)
            .families
            .iter()
            .filter(|family| is_split(family))
            .map(|it| it.takes.end() - it.takes.start() + 1)
            .sum();
        let sample = pairs.sample(width) / totals.max(1).to_usize();
        // The splits of the heap before tell how much work there is.
        let work: usize = self.splits.iter().map(|splits| pairs.work(splits)).sum();
        let is_worthwhile =
            self.budget.threads() > 1 && work >= WORTH_THREADS.max(width) || self.is_eager() && heap > BLOCK;
        if !self.ahead.heaps.contains(&heap) && is_worthwhile && self.allows(Method::ParallelSplits) {
            Method::ParallelSplits.note();
            let far = |heap, found: &mut _| gather(heap, BLOCK..=usize::MAX, sample, found);
            self.ahead = Ahead::new(pairs, heap, sample, width, far, self.budget)?;
        }
        self.splits.clear();
        let is_ahead = self.ahead.heaps.contains(&heap);
        if is_ahead {
            gather(heap, BLOCK..=usize::MAX, self.ahead.sample, &mut self.splits);
        }
        self.far = self.splits.len();
        gather(
            heap,
            0..=if is_ahead { BLOCK - 1 } else { usize::MAX },
            if is_ahead { 0 } else { sample },
            &mut self.splits,
        );
        self.splits[self.far..].iter().for_each(|splits| pairs.mark(splits, &mut self.stamps, heap.narrow::<u32>()));
        Ok(())
    }
}

/// Whether a family splits a heap in two, and takes a bounded number of stones.
fn is_split(family: &Family) -> bool {
    family.heaps == 2 && !family.is_ray()
}

/// A family's splits of `total` stones whose smaller heap is in `sizes`, or `None` if there are no such splits.
fn splits(family: &Family, total: i64, sizes: RangeInclusive<usize>, sample: usize) -> Option<Splits> {
    let own = family.smaller(total);
    let smaller = own.start().to_usize().max(*sizes.start())..=own.end().to_usize().min(*sizes.end());
    (!smaller.is_empty()).then_some(Splits { total: total.to_usize(), smaller, sample })
}
