//! Splits a case on named stones by which stone is the first to change, until every stone is decided.

use super::{Case, Splitter, TooMany};
use crate::base::budget::with_stack;
use crate::base::tuning::Effort;
use crate::plan::term::{Node, States, Term};

/// A case that leaves more stones than this entirely free is not worth listing.
const MAX_FREE_STONES: usize = 6;
/// After this many stones, a case with many conditions is simplified again, to drop those that are now satisfied.
const STONES_BETWEEN_PROPAGATIONS: usize = 32;

/// The terms that trials may evaluate in about the time that a listing takes to fail.
const QUICK_TRIALS: u64 = 30_000_000;
/// The terms that trials may evaluate in about two seconds.
const LONG_TRIALS: u64 = 500_000_000;

impl Splitter<'_> {
    /// Lists the sets of stones that can change, if they are few. Returns whether it did.
    pub(super) fn try_changes(&mut self, case: &Case) -> bool {
        let computed = |&condition: &Term| match *self.terms.node(condition) {
            Node::Iff(a, b) => self.terms.uses_after(a) != self.terms.uses_after(b),
            _ => false,
        };
        // Where B is a function of A there is one move to find, but every set of stones may be the one that changes.
        if 2 * case.conditions.iter().filter(|it| computed(it)).count()
            > case.states[..self.terms.layout.stones].iter().filter(|states| states.is_open()).count()
        {
            return false;
        }
        let quick = if self.terms.layout.shrinking { QUICK_TRIALS } else { LONG_TRIALS };
        // A rule about the last stone to change says nothing until that stone is chosen, so both orders are tried.
        let lists = |this: &mut Self| {
            [false, true].into_iter().any(|from_last| this.attempt(|it| it.list(case.clone(), from_last)))
        };
        let may_list = self.effort == Effort::Full;
        let listed =
            self.try_trials(case, quick, true) || may_list && lists(self) || self.try_trials(case, LONG_TRIALS, false);
        if !listed && may_list {
            // The other cases of this rule would most likely fail in the same way.
            self.effort = Effort::Alternatives;
        }
        listed
    }

    /// Makes cases for each open stone being the first to change, or with `from_last` the last, and for no open stone
    /// changing.
    fn list(&mut self, mut case: Case, from_last: bool) -> Result<(), TooMany> {
        let mut open: Vec<usize> =
            (0..self.terms.layout.stones).filter(|&stone| case.states[stone].is_open()).collect();
        if open.is_empty() {
            return self.finish_listed(case);
        }
        if open.len() > MAX_FREE_STONES && case.conditions.iter().all(|&condition| !self.terms.uses_after(condition)) {
            return Err(TooMany);
        }
        if from_last {
            open.reverse();
        }
        for (passed, stone) in open.into_iter().enumerate() {
            if passed == STONES_BETWEEN_PROPAGATIONS && case.conditions.len() > case.states.len() {
                return self.propagate(case).map_or(Ok(()), |rest| with_stack(|| self.list(rest, from_last)));
            }
            for changed in self.ways_to_change(&case, stone) {
                with_stack(|| self.list(changed, from_last))?;
            }
            case.states[stone] = case.states[stone] & States::UNCHANGED;
            self.check_limits()?;
        }
        self.propagate(case).map_or(Ok(()), |rest| self.finish_listed(rest))
    }

    /// Finishes a case whose stones are all decided. If the board also has numbers, those are split first.
    pub(super) fn finish_listed(&mut self, case: Case) -> Result<(), TooMany> {
        if self.terms.layout.has_only_stones() { self.finish(case) } else { with_stack(|| self.split(case)) }
    }

    /// The cases in which `stone` changes. Being added and being removed share one case, unless two or more conditions
    /// on B mention the stone. A single such condition is most likely the measure.
    fn ways_to_change(&mut self, case: &Case, stone: usize) -> Vec<Case> {
        let Some(changed) = self.propagate(case.with_states(stone, States::CHANGED)) else { return Vec::new() };
        let terms = &*self.terms;
        let waits = |&&condition: &&Term| {
            let is_stone = |term| matches!(*terms.node(term), Node::Stone(other, _) if other as usize == stone);
            terms.uses_after(condition) && terms.subterms(condition).into_iter().any(is_stone)
        };
        if changed.states[stone] != States::CHANGED || changed.conditions.iter().filter(waits).nth(1).is_none() {
            return vec![changed];
        }
        [States::REMOVED, States::ADDED]
            .into_iter()
            .filter_map(|way| self.propagate(changed.with_states(stone, way)))
            .collect()
    }
}
