//! The least and the greatest value of a term, and arithmetic on them that allows for an end to be missing.

use super::MAGNITUDE;
use crate::base::convert::Convert;

/// The least and the greatest value. `i64::MIN` as the first, or `i64::MAX` as the second, means that this bound is
/// missing. Bounds are missing only on an [unbounded](super::Layout::unbounded) layout.
pub type Bounds = (i64, i64);

/// Whether either bound is missing.
pub fn is_unbounded((low, high): Bounds) -> bool {
    low == i64::MIN || high == i64::MAX
}

/// The greater absolute value of the two bounds. A missing bound counts as 0.
pub fn magnitude((low, high): Bounds) -> i64 {
    let low = if low == i64::MIN { 0 } else { low.abs() };
    if high == i64::MAX { low } else { low.max(high.saturating_abs()) }
}

/// Bounds that contain `low..=high`, each of which is within [`MAGNITUDE`] or missing.
pub(super) fn widened(low: i128, high: i128) -> Bounds {
    let most = i128::from(MAGNITUDE);
    (
        if low < -most { i64::MIN } else { low.min(most).narrow::<i64>() },
        if high > most { i64::MAX } else { high.max(-most).narrow::<i64>() },
    )
}

/// Bounds on `constant` plus `factor * x` for each item, where x lies within the item's bounds. This cannot overflow: a
/// bound that would be too large is missing.
pub fn bounds_of_sum(items: impl IntoIterator<Item = (Bounds, i64)>, constant: i64) -> Bounds {
    let mut least = Some(i128::from(constant));
    let mut most = Some(i128::from(constant));
    for ((low, high), factor) in items.into_iter().filter(|item| item.1 != 0) {
        let [low, high] = [(low, i64::MIN), (high, i64::MAX)]
            .map(|(end, missing)| (end != missing).then(|| i128::from(end) * i128::from(factor)));
        let (low, high) = if factor > 0 { (low, high) } else { (high, low) };
        let plus = |sum: Option<i128>, own: Option<i128>| sum?.checked_add(own?);
        least = plus(least, low);
        most = plus(most, high);
    }
    widened(least.unwrap_or(i128::MIN), most.unwrap_or(i128::MAX))
}

#[cfg(test)]
mod tests {
    use super::{MAGNITUDE, bounds_of_sum};

    #[test]
    fn bounds_of_a_sum_hold_values_of_any_size() {
        let ends = [i64::MIN, -MAGNITUDE, -3, 0, 2, MAGNITUDE, i64::MAX];
        let widen = |end: i64| i128::from(end) * if end == i64::MIN || end == i64::MAX { 1 << 20 } else { 1 };
        let intervals: Vec<_> =
            (0..6).flat_map(|low| (low.max(1)..7).map(move |high| (ends[low], ends[high]))).collect();
        for (&x, &y) in intervals.iter().flat_map(|x| intervals.iter().map(move |y| (x, y))) {
            for (a, b) in [(1, 1), (1, -1), (-7, 0), (1 << 40, -2)] {
                let (low, high) = bounds_of_sum([(x, a), (y, b)], 5);
                for (p, q) in [(x.0, y.0), (x.0, y.1), (x.1, y.0), (x.1, y.1)] {
                    let value = widen(p) * i128::from(a) + widen(q) * i128::from(b) + 5;
                    assert!(low == i64::MIN || i128::from(low) <= value, "{a} * {x:?} + {b} * {y:?}");
                    assert!(high == i64::MAX || value <= i128::from(high), "{a} * {x:?} + {b} * {y:?}");
                }
            }
        }
    }
}
