//! Periods of a sequence: those that a theorem proves, and those that are only seen.

use crate::plan::HeapCode;

/// From `start` on, each value is `rise` more than the one `length` places before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period {
    pub length: usize,
    /// The least n from which on G(n + length) follows from G(n).
    pub start: usize,
    /// The saltus: what each period adds to the values. It is 0 for a plain period.
    pub rise: i64,
}

/// A theorem that shows that a repetition goes on for ever. Each variant holds t, the most stones that a move takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Theorem {
    /// No move splits a heap, so each value is decided by the t values before it.
    Window(usize),
    /// Guy and Smith: for an octal code it is enough that G(n + p) = G(n) for n₀ ≤ n < 2n₀ + p + t, with n₀ ≥ 1.
    GuySmith(usize),
}

impl Theorem {
    /// The theorem that applies to a rule, or `None` if the rule is not a finite octal code.
    pub fn of(code: &HeapCode) -> Option<Theorem> {
        // If the limit does not fit in a `usize`, no sequence that is long enough for a proof would fit in memory.
        let most = usize::try_from(code.octal_limit()?).ok()?;
        Some(if code.in_general().families.iter().any(|family| family.heaps == 2) {
            Theorem::GuySmith(most)
        } else {
            Theorem::Window(most)
        })
    }

    /// The least period that these values prove. If they prove no period, the error is a number of values that any
    /// proof needs.
    pub fn apply<T: PartialEq>(self, values: &[T]) -> Result<Period, usize> {
        let mut soonest = usize::MAX;
        for (length, matched) in repeats(values).into_iter().enumerate().skip(1) {
            let start = values.len() - length - matched;
            // A heap of 0 is no heap, so a move to it may follow another digit of the code.
            let needed = match self {
                Theorem::Window(most) => (start.max(1) + length).saturating_add(most.max(1)),
                Theorem::GuySmith(most) => (2 * (start.max(1) + length)).saturating_add(most),
            };
            if needed <= values.len() {
                return Ok(Period { length, start, rise: 0 });
            }
            soonest = soonest.min(needed);
        }
        Err(soonest.min(2 * values.len()))
    }
}

/// A plain or arithmetic period that fills the second half of `values` and shows at least three times, or `None` if
/// there is no such period.
pub fn observed(values: &[u32]) -> Option<Period> {
    let steps: Vec<i64> = values.windows(2).map(|pair| i64::from(pair[1]) - i64::from(pair[0])).collect();
    let mut lengths = repeats(&steps).into_iter().enumerate().skip(1);
    let (length, matched) =
        lengths.find(|&(length, matched)| matched >= (2 * length).max(8) && 2 * (length + matched) >= steps.len())?;
    Some(Period { length, start: steps.len() - length - matched, rise: steps[steps.len() - length..].iter().sum() })
}

/// For each p, how many of the last values equal those p places before them: the Z-algorithm, from the end.
fn repeats<T: PartialEq>(values: &[T]) -> Vec<usize> {
    let mut matched = vec![0; values.len()];
    let back = |at: usize| &values[values.len() - 1 - at];
    let mut furthest = 0..0;
    for shift in 1..values.len() {
        let mut length =
            if shift < furthest.end { matched[shift - furthest.start].min(furthest.end - shift) } else { 0 };
        while shift + length < values.len() && back(length) == back(shift + length) {
            length += 1;
        }
        matched[shift] = length;
        if shift + length > furthest.end {
            furthest = shift..shift + length;
        }
    }
    matched
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_period_that_is_observed_holds_from_its_start_and_no_sooner() {
        let mut rng = fastrand::Rng::with_seed(0);
        for _ in 0..300 {
            let length = rng.usize(1..6);
            let rise = rng.u32(..3);
            let mut values: Vec<u32> = (0..length + rng.usize(..8)).map(|_| rng.u32(..3)).collect();
            (values.len()..60).for_each(|at| values.push(values[at - length] + rise));
            let seen = super::observed(&values).unwrap();
            let holds = |at: usize| i64::from(values[at + seen.length]) == i64::from(values[at]) + seen.rise;
            assert!(
                seen.length <= length
                    && (seen.start..60 - seen.length).all(holds)
                    && !seen.start.checked_sub(1).is_some_and(holds)
            );
        }
    }

    /// After `lead` values that repeat nothing come `count` values with the period `length`.
    #[test]
    fn a_period_is_observed_once_it_shows_three_times_and_fills_half_the_values() {
        let is_seen = |lead: u32, length: u32, count: u32| {
            let values = (0..lead).map(|at| 100 + at * at).chain((0..count).map(|at| at % length));
            super::observed(&Vec::from_iter(values)).is_some()
        };
        assert_eq!([18, 19].map(|count| is_seen(0, 6, count)), [false, true]);
        assert_eq!([10, 11].map(|count| is_seen(0, 2, count)), [false, true]);
        assert_eq!([30, 31].map(|count| is_seen(30, 3, count)), [false, true]);
    }

    #[test]
    fn repeats_match_comparing_every_shift() {
        for bits in 0..1 << 10 {
            let values: Vec<u32> = (0..10).map(|at| bits >> at & 1).collect();
            let slow = |shift| (shift..10).rev().take_while(|&at| values[at] == values[at - shift]).count();
            assert_eq!(super::repeats(&values)[1..], (1..10).map(slow).collect::<Vec<_>>());
        }
    }
}
