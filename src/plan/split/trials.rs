//! Splits a case on named stones by trying every set of stones that may change, where a count leaves few such sets.
//!
//! A condition that asks only which stones change is then simply evaluated, so its wording does not matter.

use super::{Case, Splitter, TooMany};
use crate::base::tuning::{Effort, Method};
use crate::plan::machine::{Machine, Registers};
use crate::plan::term::{Node, States, Term, Terms};

/// An opaque term takes about as long to evaluate as this many other terms.
const OPAQUE_COST: u64 = 200;
/// No set of more changes than this is tried.
const MAX_CHANGES: usize = 16;

/// One stone being added or removed.
struct Change {
    stone: usize,
    way: States,
    /// The weight of the change in each count.
    uses: Vec<i64>,
}

impl Splitter<'_> {
    /// Splits a case by trials, if that evaluates at most `allowed` terms. Returns whether it did.
    ///
    /// If no count tells a stone that is added from one that is removed, a listing can leave the direction open, and so
    /// make fewer cases. So if `listing_follows`, such a case is left to the listing.
    pub(super) fn try_trials(&mut self, case: &Case, allowed: u64, listing_follows: bool) -> bool {
        let (tests, others): (Vec<Term>, Vec<Term>) =
            case.conditions.iter().partition(|&&condition| is_about_changes(self.terms, condition, &case.states));
        let open = || (0..self.terms.layout.stones).filter(|&stone| case.states[stone].is_open());
        let ways = |stone: usize| {
            [States::ADDED, States::REMOVED].into_iter().filter(move |&way| case.states[stone].meets(way))
        };
        let mut changes: Vec<Change> =
            open().flat_map(|stone| ways(stone).map(move |way| Change { stone, way, uses: Vec::new() })).collect();
        let mut room: Vec<i64> =
            tests.iter().filter_map(|&test| limit_on_changes(self.terms, test, &case.states, &mut changes)).collect();
        let is_needed = room.len() < tests.len() || self.setting.tuning.eager && self.effort == Effort::Full;
        let is_indifferent = |pair: &[Change]| pair[0].stone == pair[1].stone && pair[0].uses == pair[1].uses;
        let gives_way = listing_follows && changes.windows(2).any(is_indifferent);
        if room.is_empty() || !is_needed || gives_way || !self.setting.tuning.allows(Method::Trials) {
            return false;
        }
        let all = self.terms.and(tests);
        let cost = |term| if let Node::Opaque(..) = self.terms.node(term) { OPAQUE_COST } else { 1 };
        let cost = self.terms.subterms(all).into_iter().map(cost).sum::<u64>() + changes.len() as u64;
        let mut left = allowed / cost;
        let mut count = |_: &[&Change]| left.checked_sub(1).map(|fewer| left = fewer).ok_or(TooMany);
        if for_each_set(&changes, &mut room, &mut Vec::new(), &mut count).is_err() {
            self.terms.work += allowed / cost;
            return false;
        }
        let mut unchanged = Case { conditions: others, ..case.clone() };
        changes
            .iter()
            .for_each(|change| unchanged.states[change.stone] = case.states[change.stone] & States::UNCHANGED);
        self.attempt(|this| {
            for set in this.passing_sets(all, &unchanged.states, &changes, &mut room)? {
                let mut own = unchanged.clone();
                set.into_iter().for_each(|(stone, way)| own.states[stone] = way);
                this.propagate(own).map_or(Ok(()), |own| this.finish_listed(own))?;
            }
            Method::Trials.note();
            Ok(())
        })
    }

    /// The sets of `changes` that fit in `room` and satisfy `test`, when the other stones have their `unchanged`
    /// states.
    fn passing_sets(
        &mut self,
        test: Term,
        unchanged: &[States],
        changes: &[Change],
        room: &mut [i64],
    ) -> Result<Vec<Vec<(usize, States)>>, TooMany> {
        self.terms.work += self.terms.len() as u64 / 8;
        let mut registers = Registers::new(self.terms);
        let mut machine =
            Machine::new(self.terms, self.setting.recipes, self.setting.scheme, self.budget, &mut registers);
        let put = |machine: &mut Machine, stone: usize, states: States| {
            let state = States::EACH.into_iter().find(|&state| states.meets(state)).expect("a stone has a state");
            machine.set(machine.terms.before(stone), state.meets(States::BEFORE).into());
            machine.set(machine.terms.after(stone), state.meets(States::AFTER).into());
        };
        changes.iter().for_each(|change| put(&mut machine, change.stone, unchanged[change.stone]));
        let mut passing = Vec::new();
        for_each_set(changes, room, &mut Vec::new(), &mut |set| {
            set.iter().for_each(|change| put(&mut machine, change.stone, change.way));
            machine.load_position(std::iter::empty());
            if machine.holds(test) {
                passing.push(set.iter().map(|change| (change.stone, change.way)).collect());
            }
            set.iter().for_each(|change| put(&mut machine, change.stone, unchanged[change.stone]));
            if machine.gave_up || self.budget.check().is_err() { Err(TooMany) } else { Ok(()) }
        })?;
        Ok(passing)
    }
}

/// Whether a condition asks only how the open stones change, and not whether an unchanged stone is present.
fn is_about_changes(terms: &Terms, condition: Term, known: &[States]) -> bool {
    terms.locals(condition).is_empty()
        && terms.subterms(condition).into_iter().all(|term| match *terms.node(term) {
            Node::Stone(stone, states) => {
                let stays = known[stone as usize] & States::UNCHANGED;
                known[stone as usize].is_open() && !(stays.meets(states) && stays.meets(!states))
            }
            Node::Var(_) => !terms.locals(term).is_empty(),
            Node::Stones(..) => false,
            _ => true,
        })
}

/// The limit that a condition puts on a weighted count of the changes, or `None` if it is no such condition. With a
/// limit, the weight of each change is appended to its `uses`.
fn limit_on_changes(terms: &Terms, condition: Term, known: &[States], changes: &mut [Change]) -> Option<i64> {
    let (core, (low, high)) = terms.as_range(condition)?;
    let (items, mut at_rest) = terms.summands(core);
    let mut weights = vec![0; changes.len()];
    for (item, factor) in items {
        let Node::Stone(stone, states) = *terms.node(item) else { return None };
        let unchanged = i64::from((known[stone as usize] & States::UNCHANGED).meets(states));
        at_rest += factor * unchanged;
        let first = changes.partition_point(|change| change.stone < stone as usize);
        for at in (first..changes.len()).take_while(|&at| changes[at].stone == stone as usize) {
            weights[at] += factor * (i64::from(changes[at].way.meets(states)) - unchanged);
        }
    }
    let sign = [1, -1].into_iter().find(|sign| weights.iter().all(|weight| sign * weight >= 0))?;
    changes.iter_mut().zip(weights).for_each(|(change, weight)| change.uses.push(sign * weight));
    Some(if sign == 1 { high - at_rest } else { at_rest - low })
}

/// Visits `chosen`, and each set that adds some of `changes` to it and fits in the room that the counts have left.
fn for_each_set<'c>(
    changes: &'c [Change],
    room: &mut [i64],
    chosen: &mut Vec<&'c Change>,
    visit: &mut impl FnMut(&[&Change]) -> Result<(), TooMany>,
) -> Result<(), TooMany> {
    (chosen.len() <= MAX_CHANGES).then_some(()).ok_or(TooMany)?;
    visit(chosen)?;
    for (at, change) in changes.iter().enumerate() {
        let fits = change.uses.iter().zip(&*room).all(|(used, room)| used <= room);
        if fits && chosen.last().is_none_or(|last| last.stone != change.stone) {
            room.iter_mut().zip(&change.uses).for_each(|(room, used)| *room -= used);
            chosen.push(change);
            let visited = for_each_set(&changes[at + 1..], room, chosen, visit);
            chosen.pop();
            room.iter_mut().zip(&change.uses).for_each(|(room, used)| *room += used);
            visited?;
        }
    }
    Ok(())
}
