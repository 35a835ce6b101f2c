//! Moves on small piles in which a witness decides each new size from the old size, as in `min(|A[i]|, c)`.
//!
//! There is a *row* for each value of the witnesses. For each pile and size, a table has the bits that this pile
//! contributes to the key of each row's option. So the options of a position come from one list for each pile, combined
//! by bitwise "or".

use super::masks::solve_numbers;
use super::packing::{Field, Packing};
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::plan::machine::{Machine, Registers};
use crate::plan::split::{Case, Setting};
use crate::plan::term::{Rewriter, States, Term, Terms};

/// The most rows of one case.
const MAX_ROWS: i64 = 64;
/// The most sizes of all the piles together.
const MAX_SIZES: i64 = 1024;
/// The most rows of one clause.
const MAX_ALL_ROWS: usize = 2048;
/// An entry with this bit says that the row does not apply.
const REFUSED: u64 = 1 << 63;

/// One row, before the rows are put side by side.
#[derive(Clone)]
pub struct PileRow {
    /// For each pile, the entry for each size.
    entries: Vec<Vec<u64>>,
    /// The further condition on A, which involves several piles.
    guard: Term,
}

/// All the rows of one clause, side by side.
#[derive(Default)]
pub struct PileTables {
    /// For each pile: its field of the key, and its entries, of which that for a size and a row is at
    /// `size * rows + row`.
    piles: Vec<(Field, Vec<u64>)>,
    guards: Vec<Term>,
}

impl PileRow {
    /// The rows of a case, or `None` if it has another shape, or they and the `earlier` ones would be too many.
    pub fn all(
        terms: &mut Terms,
        case: &Case,
        earlier: usize,
        setting: Setting,
        budget: &Budget,
    ) -> Option<Vec<PileRow>> {
        let layout = &terms.layout;
        let packing = Packing::new(&layout.after);
        let last = layout.after.len().checked_sub(1).filter(|_| layout.paired && !layout.has_stones())?;
        let sizes = layout.before.iter().try_fold(0, |sum: i64, bounds| sum.checked_add(bounds.1 + 1))?;
        let witnesses = case.live_witnesses(terms);
        let count =
            |product: i64, &var| product.checked_mul(terms.var_bounds(var).1.checked_sub(terms.var_bounds(var).0)? + 1);
        let count = witnesses.iter().try_fold(1, count).filter(|&count| count <= MAX_ROWS && earlier < MAX_ALL_ROWS)?;
        (sizes <= MAX_SIZES && packing.field(last).bits().end < 64).then_some(())?;
        let pinned = |mut number: i64| {
            let mut rewriter = Rewriter::replacing(witnesses.iter().map(|&var| {
                let (low, high) = terms.var_bounds(var);
                let value = low + number % (high - low + 1);
                number /= high - low + 1;
                (var, terms.constant(value))
            }));
            let conditions = case.conditions.iter().map(|&condition| rewriter.rewrite(terms, condition)).collect();
            let case = Case { conditions, ..case.clone() };
            if case.conditions.contains(&Term::FALSE) {
                Some(None)
            } else {
                PileRow::of(terms, case, &packing, setting, budget).map(Some)
            }
        };
        Some((0..count).map(pinned).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// The row for a case whose witnesses are fixed, or `None` unless each new size follows from the old size of the
    /// same pile.
    fn of(terms: &mut Terms, mut case: Case, packing: &Packing, setting: Setting, budget: &Budget) -> Option<PileRow> {
        let piles = case.states.len();
        // The table itself leaves out the position's own key, and where piles only shrink, any size that grows.
        if terms.layout.shrinking {
            let changing = (0..piles).filter(|&pile| case.states[pile] != States::UNCHANGED);
            let steps: Vec<Term> = changing.map(|pile| terms.step(pile)).collect();
            let taken = terms.sum(steps);
            let takes_some = terms.positive(taken);
            case.conditions.retain(|&condition| condition != takes_some);
        }
        let (conditions, values) = solve_numbers(terms, &case)?;
        let is_about = |term: Term, pile: usize| terms.numbers_in(term).iter().all(|var| var.index() == pile);
        (0..piles).all(|pile| is_about(values[pile], pile)).then_some(())?;
        let mut registers = Registers::for_ranges(terms);
        let mut machine = Machine::new(terms, setting.recipes, setting.scheme, budget, &mut registers);
        let mut others = conditions;
        let mut entries = Vec::new();
        for (pile, value) in values.into_iter().enumerate() {
            let own: Vec<Term> = others.extract_if(.., |&mut condition| is_about(condition, pile)).collect();
            let entry = |size: i64| {
                machine.set(terms.before(pile), size);
                let mut key = [0];
                let fits = own.iter().all(|&it| machine.holds(it))
                    && (!terms.layout.shrinking || machine.value(value) <= size);
                fits.then(|| packing.field(pile).add(&mut key, machine.value(value))).map_or(REFUSED, |()| key[0])
            };
            let own: Vec<u64> = (0..=terms.layout.before[pile].1).map(entry).collect();
            let allowed = || (0..).zip(&own).filter(|it| *it.1 != REFUSED).map(|it| it.0);
            machine.confine(terms.before(pile), (allowed().next().unwrap_or(0), allowed().last().unwrap_or(0)));
            entries.push(own);
        }
        others.retain(|&condition| machine.interval(condition).0 == 0);
        (!machine.gave_up).then(|| PileRow { entries, guard: terms.and(others) })
    }

    /// True only if the two rows never lead from one position to the same option.
    pub fn differs_from(&self, other: &PileRow) -> bool {
        let differ = |(a, b): (&u64, &u64)| a != b || *a == REFUSED;
        self.entries.iter().zip(&other.entries).any(|(own, theirs)| own.iter().zip(theirs).all(differ))
    }
}

impl PileTables {
    pub fn new(rows: &[PileRow], packing: &Packing) -> PileTables {
        let Some(first) = rows.first() else { return PileTables::default() };
        let pile = |(pile, sizes): (usize, &Vec<u64>)| {
            let entries = (0..sizes.len()).flat_map(|size| rows.iter().map(move |row| row.entries[pile][size]));
            (packing.field(pile), entries.collect())
        };
        PileTables {
            piles: first.entries.iter().enumerate().map(pile).collect(),
            guards: rows.iter().map(|row| row.guard).collect(),
        }
    }

    pub fn rows(&self) -> usize {
        self.guards.len()
    }

    /// Appends the options of `from` to `keys`.
    #[inline]
    pub fn options(&self, from: &[u64], machine: &mut Machine, keys: &mut Vec<u64>) {
        let rows = self.rows();
        let start = keys.len();
        keys.resize(start + rows, 0);
        let sums = &mut keys[start..];
        for (field, entries) in &self.piles {
            sums.iter_mut().zip(&entries[field.of(from).to_usize() * rows..]).for_each(|(sum, entry)| *sum |= entry);
        }
        let mut found = 0;
        for (row, &guard) in self.guards.iter().enumerate() {
            let key = sums[row];
            sums[found] = key;
            let applies = (key < REFUSED) & (key != from[0]);
            found += usize::from(if guard == Term::TRUE { applies } else { applies && machine.holds(guard) });
        }
        keys.truncate(start + found);
    }
}
