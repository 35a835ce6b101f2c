//! A sliding window over runs of options, for consecutive positions whose runs differ only a little.
//!
//! Only the keys that enter or leave a run are looked up, so a position costs the same however many moves it has.

use super::store::{Record, Store};
use crate::base::mex::Multiset;
use crate::base::tuning::Method;
use crate::plan::KeyRun;
use crate::solve::Values;
use crate::solve::values::Kinds;

/// Two lists of runs are *near* if at most one key in this many differs.
const NEAR: u64 = if cfg!(test) { 1 } else { 8 };

#[derive(Default)]
pub struct Window {
    /// The runs of the last position that was given to the window.
    runs: Vec<KeyRun>,
    /// The values of the keys in `runs`, or `None` if those runs were not near the runs before them.
    counts: Option<ValueCounts>,
}

#[derive(Default)]
struct ValueCounts {
    normal: Multiset,
    misere: Multiset,
    /// For each bit of [`Kinds`], how many options have it.
    kinds: [u64; 8],
}

impl Window {
    /// Whether the window holds the values of its runs, so that the next position may be solved by sliding.
    pub fn is_sliding(&self) -> bool {
        self.counts.is_some()
    }

    /// The values of a position whose options are `singles` and `runs`; or `None` unless the window is sliding, these
    /// runs are near its own, and all the options are solved.
    pub fn slide(&mut self, singles: &[u64], runs: &[KeyRun], store: &Store) -> Option<Values> {
        let values = |key: u64| Some(store.get::<1>(&[key])).filter(|&it| it != Record::NONE).map(Record::values);
        let counts = self.counts.as_mut().filter(|_| are_near(&self.runs, runs))?;
        let entering = || outside(runs, &self.runs).flat_map(KeyRun::keys).chain(singles.iter().copied());
        entering().try_for_each(|key| values(key).map(drop))?;
        Method::Windows.note();
        entering().filter_map(values).for_each(|option| counts.insert(option));
        outside(&self.runs, runs).flat_map(KeyRun::keys).filter_map(values).for_each(|option| counts.remove(option));
        let own = counts.judge();
        singles.iter().filter_map(|&key| values(key)).for_each(|option| counts.remove(option));
        runs.clone_into(&mut self.runs);
        Some(own)
    }

    /// Moves the window to runs whose keys are all solved. Their values are loaded only if the runs are near the
    /// previous runs.
    pub fn jump(&mut self, runs: &[KeyRun], store: &Store) {
        self.counts = are_near(&self.runs, runs).then(ValueCounts::default);
        if let Some(counts) = &mut self.counts {
            runs.iter().flat_map(|run| run.keys()).for_each(|key| counts.insert(store.get::<1>(&[key]).values()));
        }
        runs.clone_into(&mut self.runs);
    }
}

impl ValueCounts {
    fn insert(&mut self, option: Values) {
        self.normal.insert(option.grundy);
        self.misere.insert(option.misere_grundy);
        self.kinds.iter_mut().zip(0..).for_each(|(count, bit)| *count += u64::from(option.kinds() >> bit & 1));
    }

    fn remove(&mut self, option: Values) {
        self.normal.remove(option.grundy);
        self.misere.remove(option.misere_grundy);
        self.kinds.iter_mut().zip(0..).for_each(|(count, bit)| *count -= u64::from(option.kinds() >> bit & 1));
    }

    fn judge(&self) -> Values {
        let kinds = self.kinds.iter().zip(0..).fold(0, |kinds, (&count, bit)| kinds | Kinds::from(count > 0) << bit);
        Values::judge(self.normal.missing_from(0), self.misere.missing_from(0), kinds)
    }
}

fn are_near(old: &[KeyRun], new: &[KeyRun]) -> bool {
    let changed = || outside(old, new).chain(outside(new, old)).map(|run| run.count).sum::<u64>();
    old.len() == new.len() && !new.is_empty() && NEAR * changed() <= new.iter().map(|run| run.count).sum()
}

/// The keys of each of `runs` that are not in the run at the same index of `others`.
fn outside<'r>(runs: &'r [KeyRun], others: &'r [KeyRun]) -> impl Iterator<Item = KeyRun> + 'r {
    runs.iter().zip(others).flat_map(|(&run, other)| {
        let gap = run.first.abs_diff(other.first);
        if run.stride != other.stride || !gap.is_multiple_of(run.stride) {
            return run.split(run.count);
        }
        let [before, skipped] = if run.first < other.first { [gap / run.stride, 0] } else { [0, gap / run.stride] };
        let [head, rest] = run.split(before.min(run.count));
        [head, rest.split(other.count.saturating_sub(skipped).min(rest.count))[1]]
    })
}
