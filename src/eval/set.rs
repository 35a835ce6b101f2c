//! Sets of values. A range stays a pair of ends until something needs its elements stored.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::meter::{MAX_ELEMENTS, Meter, too_many_elements};
use super::value::{Elements, Value};
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;

#[derive(Clone)]
pub enum Set {
    /// The integers from the first to the second, inclusive. A range is never empty.
    Range(i64, i64),
    /// Strictly ascending.
    Stored(Arc<[Value]>),
}

impl Set {
    pub fn range(low: i64, high: i64) -> Set {
        if low <= high { Set::Range(low, high) } else { Set::Stored(Arc::default()) }
    }

    pub fn new(mut items: Vec<Value>) -> Set {
        items.sort_unstable();
        items.dedup();
        Set::Stored(items.into())
    }

    pub fn len(&self) -> u128 {
        match self {
            Set::Range(low, high) => u128::from(high.abs_diff(*low)) + 1,
            Set::Stored(items) => items.len() as u128,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> Elements<'_> {
        match self {
            Set::Range(low, high) => Elements::Range(*low..=*high),
            Set::Stored(items) => Elements::Stored(items.iter()),
        }
    }

    pub fn contains(&self, item: &Value) -> bool {
        match self {
            Set::Range(low, high) => item.as_int().is_some_and(|item| (*low..=*high).contains(&item)),
            Set::Stored(items) => items.binary_search(item).is_ok(),
        }
    }

    /// The index of `item` in ascending order, from 0, or `None` if `item` is not an element.
    pub fn index_of(&self, item: &Value) -> Option<u64> {
        match self {
            Set::Range(low, _) => self.contains(item).then(|| item.int().abs_diff(*low)),
            Set::Stored(items) => items.binary_search(item).ok().map(|index| index as u64),
        }
    }

    /// The element with this index in ascending order. The index must be less than the size.
    pub fn at(&self, index: u64) -> Value {
        match self {
            Set::Range(low, _) => Value::Int(low.wrapping_add_unsigned(index)),
            Set::Stored(items) => items[index.to_usize()].clone(),
        }
    }

    pub fn order(&self, other: &Set) -> Ordering {
        match (self, other) {
            (Set::Range(a, b), Set::Range(c, d)) => (a, b).cmp(&(c, d)),
            (Set::Stored(a), Set::Stored(b)) if Arc::ptr_eq(a, b) => Ordering::Equal,
            (Set::Stored(a), Set::Stored(b)) => a.cmp(b),
            _ => self.iter().cmp(other.iter()),
        }
    }

    pub fn is_subset(&self, other: &Set) -> bool {
        match (self, other) {
            (Set::Range(a, b), Set::Range(c, d)) => c <= a && b <= d,
            _ => self.len() <= other.len() && self.iter().all(|item| other.contains(&item)),
        }
    }

    pub fn union(&self, other: &Set, meter: &mut Meter) -> Result<Set> {
        match (self, other) {
            (&Set::Range(a, b), &Set::Range(c, d)) if a.max(c) <= b.min(d).saturating_add(1) => {
                Ok(Set::Range(a.min(c), b.max(d)))
            }
            (range @ Set::Range(..), part) | (part, range @ Set::Range(..)) if part.is_subset(range) => {
                Ok(range.clone())
            }
            _ => {
                let more = other.difference(self, meter)?;
                let mut items = meter.allocate(self.len() + more.len())?;
                items.extend(self.iter().chain(more.iter()));
                items.sort();
                Ok(Set::Stored(items.into()))
            }
        }
    }

    pub fn intersection(&self, other: &Set, meter: &mut Meter) -> Result<Set> {
        match (self, other) {
            (&Set::Range(a, b), &Set::Range(c, d)) => Ok(Set::range(a.max(c), b.min(d))),
            _ if self.len() <= other.len() => self.filter(meter, |item| other.contains(item)),
            _ => other.filter(meter, |item| self.contains(item)),
        }
    }

    pub fn difference(&self, other: &Set, meter: &mut Meter) -> Result<Set> {
        match (self, other) {
            (_, _) if other.is_empty() => Ok(self.clone()),
            (&Set::Range(a, b), &Set::Range(c, d)) => {
                let below = c.checked_sub(1).map_or(Set::range(1, 0), |end| Set::range(a, b.min(end)));
                let above = d.checked_add(1).map_or(Set::range(1, 0), |start| Set::range(a.max(start), b));
                match (below.is_empty(), above.is_empty()) {
                    (true, _) => Ok(above),
                    (_, true) => Ok(below),
                    _ => {
                        let mut items = meter.allocate(below.len() + above.len())?;
                        items.extend(below.iter().chain(above.iter()));
                        Ok(Set::Stored(items.into()))
                    }
                }
            }
            _ if self.len() > MAX_ELEMENTS as u128 + other.len() => Err(too_many_elements()),
            _ => self.filter(meter, |item| !other.contains(item)),
        }
    }

    fn filter(&self, meter: &mut Meter, keep: impl Fn(&Value) -> bool) -> Result<Set> {
        meter.charge(self.len().try_into().unwrap_or(u64::MAX))?;
        let mut items = Vec::new();
        self.iter().filter(keep).try_for_each(|item| meter.push(&mut items, item))?;
        Ok(Set::Stored(items.into()))
    }

    /// The set of tuples with one part from each factor.
    pub fn product(factors: &[Set], meter: &mut Meter) -> Result<Set> {
        let length = factors.iter().fold(1u128, |length, factor| length.saturating_mul(factor.len()));
        let mut items = meter.allocate(length)?;
        if length > 0 {
            let factors: Vec<Vec<Value>> = factors.iter().map(|factor| factor.iter().collect()).collect();
            for mut rank in 0..length as usize {
                meter.charge(factors.len() as u64)?;
                let mut parts = Vec::with_capacity(factors.len());
                for factor in factors.iter().rev() {
                    parts.push(factor[rank % factor.len()].clone());
                    rank /= factor.len();
                }
                items.push(Value::Tuple(parts.into_iter().rev().collect()));
            }
        }
        Ok(Set::Stored(items.into()))
    }

    /// All subsets, or those with `size` elements.
    pub fn subsets(&self, size: Option<u128>, meter: &mut Meter) -> Result<Set> {
        let mut found = meter.allocate(subset_count(self.len(), size))?;
        self.each_subset(size, &mut |subset| {
            meter.charge(subset.len().narrow::<u64>())?;
            found.push(subset);
            Ok(true)
        })?;
        Ok(Set::Stored(found.into()))
    }

    /// Visits all subsets, or those with `size` elements, in ascending order, until `visit` returns `false`. Returns
    /// whether every subset was visited.
    pub fn each_subset(&self, size: Option<u128>, visit: &mut dyn FnMut(Value) -> Result<bool>) -> Result<bool> {
        if size > Some(self.len()) {
            return Ok(true);
        }
        let length = self.len().to_usize();
        // A walk through the lists of indices in lexicographic order, which is the order of sets.
        let mut chosen = Vec::<usize>::new();
        let mut next = 0;
        let (least, most) = size.map_or((0, length), |k| (k.to_usize(), k.to_usize()));
        let mut arrived = true;
        loop {
            if arrived && chosen.len() >= least {
                let subset = Set::Stored(chosen.iter().map(|&at| self.at(at as u64)).collect());
                if !visit(Value::Set(subset))? {
                    return Ok(false);
                }
            }
            arrived = chosen.len() < most && next < length && chosen.len() + (length - next) >= least;
            if arrived {
                chosen.push(next);
                next += 1;
            } else if let Some(last) = chosen.pop() {
                next = last + 1;
            } else {
                return Ok(true);
            }
        }
    }
}

/// How many subsets a set of `n` elements has, in all or with `size` elements. A count above [`MAX_ELEMENTS`] may be
/// only a lower bound.
pub fn subset_count(n: u128, size: Option<u128>) -> u128 {
    let all = || u32::try_from(n).ok().and_then(|n| 1u128.checked_shl(n)).unwrap_or(u128::MAX);
    size.map_or_else(all, |size| choose(n, size))
}

/// The binomial coefficient, or some number above [`MAX_ELEMENTS`] if the coefficient is above that limit.
fn choose(n: u128, k: u128) -> u128 {
    let Some(rest) = n.checked_sub(k) else { return 0 };
    let mut count = 1;
    for i in 0..k.min(rest) {
        count = (n - i).saturating_mul(count) / (i + 1);
        if count > MAX_ELEMENTS as u128 {
            break;
        }
    }
    count
}

/// Gathers a set from values that may repeat. Only distinct values count towards the limit.
#[derive(Default)]
pub struct SetBuilder {
    /// Used while the values arrive in order, or are few.
    items: Vec<Value>,
    unsorted: bool,
    /// Takes over from `items` once many values have arrived out of order.
    many: BTreeSet<Value>,
}

impl SetBuilder {
    pub fn insert(&mut self, item: Value, meter: &mut Meter) -> Result<()> {
        if !self.many.is_empty() {
            self.many.insert(item);
            return if self.many.len() > MAX_ELEMENTS { Err(too_many_elements()) } else { Ok(()) };
        }
        match self.items.last().map(|last| last.cmp(&item)) {
            Some(Ordering::Equal) => return Ok(()),
            Some(Ordering::Greater) => self.unsorted = true,
            _ => {}
        }
        meter.push(&mut self.items, item)?;
        if self.unsorted && self.items.len() > 1 << 16 {
            self.many = self.items.drain(..).collect();
        }
        Ok(())
    }

    pub fn finish(self, meter: &mut Meter) -> Result<Set> {
        if self.many.is_empty() {
            return Ok(Set::new(self.items));
        }
        let mut items = meter.allocate(self.many.len() as u128)?;
        items.extend(self.many);
        Ok(Set::Stored(items.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::budget::Budget;

    fn numbers(set: &Set) -> BTreeSet<i64> {
        set.iter().map(|item| item.int()).collect()
    }

    #[test]
    fn ranges_behave_as_their_stored_elements() {
        let budget = Budget::unlimited();
        let meter = &mut Meter::unlimited(&budget);
        let ranges = (0..5).flat_map(|low| (0..5).map(move |high| Set::range(low, high)));
        let sets: Vec<Set> = ranges.flat_map(|range| [Set::new(range.iter().collect()), range]).collect();
        for (s, t) in sets.iter().flat_map(|s| sets.iter().map(move |t| (s, t))) {
            let a = numbers(s);
            let b = numbers(t);
            assert_eq!(numbers(&s.union(t, meter).unwrap()), &a | &b);
            assert_eq!(numbers(&s.intersection(t, meter).unwrap()), &a & &b);
            assert_eq!(numbers(&s.difference(t, meter).unwrap()), &a - &b);
            assert_eq!((s.is_subset(t), s.order(t)), (a.is_subset(&b), a.cmp(&b)));
        }
    }

    #[test]
    fn subsets_are_those_of_every_mask_in_ascending_order() {
        let budget = Budget::unlimited();
        for size in [None, Some(0), Some(1), Some(3), Some(5), Some(6)] {
            let fast = Set::range(0, 4).subsets(size, &mut Meter::unlimited(&budget)).unwrap();
            let masks = (0u32..32).filter(|mask| size.is_none_or(|k| u128::from(mask.count_ones()) == k));
            let slow: BTreeSet<BTreeSet<i64>> =
                masks.map(|mask| (0..5).filter(|i| mask >> i & 1 == 1).collect()).collect();
            assert!(fast.iter().map(|subset| numbers(subset.set())).eq(slow), "size {size:?}");
        }
    }
}
