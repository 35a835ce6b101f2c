//! Finds every solution of a case by backtracking, one variable at a time.
//!
//! A variable runs only over what the linear conditions leave of it. Every other condition prunes by
//! interval evaluation until its last variable is chosen, so the enumeration is complete for any rule.

use smallvec::SmallVec;

use super::packing::{KeyRun, Packing};
use crate::base::budget::{Budget, with_stack};
use crate::base::convert::Convert;
use crate::base::diagnostic::Diagnostic;
use crate::base::tuning::Method;
use crate::plan::machine::Machine;
use crate::plan::term::{Bounds, States, Term, Var, ceiling, floor};

/// A range longer than this is tested as a whole, and halved, before its values are tried.
const SHORT_RANGE: i64 = 16;

/// Fewer values than this are tried one by one, even if they form a run.
const SHORTEST_RUN: i64 = 3;

/// The search for the solutions of one case.
pub struct Enumeration {
    /// The stones and piles of B that A alone decides.
    pub fixed: Vec<(usize, States)>,
    /// Conditions that need no choice. Those about A alone come first.
    pub guards: Vec<Term>,
    /// The unknowns, in the order in which they are chosen.
    pub levels: Vec<Level>,
}

/// One unknown, with the conditions that restrict it.
pub struct Level {
    pub var: Var,
    /// The linear conditions, which narrow the variable's range.
    pub limits: Vec<Limit>,
    pub sieve: Option<Sieve>,
    /// Other conditions whose last unknown is this variable. They are evaluated exactly.
    pub checks: Vec<Term>,
    /// Other conditions on this variable and later ones. They are evaluated by intervals.
    pub prunes: Vec<Term>,
    /// Only linear conditions are left, and they fix each later variable. So the solutions are evenly spaced along a
    /// line: a *run*.
    pub is_run: bool,
}

/// The condition that `factor * var + rest` lies in `range`.
pub struct Limit {
    pub factor: i64,
    pub rest: Term,
    pub range: Bounds,
    /// `rest` needs no later variable.
    pub exact: bool,
}

/// A way to skip values that cannot pass a check. Each variant is about the quantity `sign * var + rest`.
#[derive(Clone, Copy)]
pub enum Sieve {
    /// The quantity is an entry of a table.
    Members { sign: i64, rest: Term, table: u32 },
    /// The quantity leaves `residue` on division by `modulus`.
    Residues { sign: i64, rest: Term, modulus: Term, residue: i64 },
    /// The quantity divides `dividend`.
    Divisors { sign: i64, rest: Term, dividend: Term },
}

impl Sieve {
    pub fn method(self) -> Method {
        match self {
            Sieve::Members { .. } => Method::Members,
            Sieve::Residues { .. } => Method::Residues,
            Sieve::Divisors { .. } => Method::Divisors,
        }
    }
}

/// Why an enumeration ended early.
pub enum Cut {
    /// The enumeration used up its steps, its machine gave up, or its sink wanted no more.
    Abandoned,
    Failed(Diagnostic),
}

impl From<Diagnostic> for Cut {
    fn from(error: Diagnostic) -> Cut {
        Cut::Failed(error)
    }
}

/// A consumer of the solutions of an enumeration.
pub trait Sink {
    /// Takes one solution, which is in the machine's variables.
    fn take(&mut self, machine: &mut Machine) -> Result<(), Cut>;

    /// How the key of a solution is packed into one word, or `None` if the sink does not take whole runs.
    fn packing(&self) -> Option<&Packing> {
        None
    }

    /// Takes a whole run of solutions. This is called only if [`Sink::packing`] gives a packing.
    fn take_run(&mut self, _: KeyRun, _: &Budget) -> Result<(), Cut> {
        unreachable!("a sink without a packing is given no run")
    }
}

impl<F: FnMut(&mut Machine) -> Result<(), Cut>> Sink for F {
    fn take(&mut self, machine: &mut Machine) -> Result<(), Cut> {
        self(machine)
    }
}

/// Runs enumerations on a machine, and passes each solution to `found`.
pub struct Enumerator<'r, 'a, F> {
    pub machine: &'r mut Machine<'a>,
    /// How many more steps may be taken.
    pub fuel: &'r mut u64,
    pub found: F,
}

impl<F: Sink> Enumerator<'_, '_, F> {
    pub fn enumerate(&mut self, enumeration: &Enumeration) -> Result<(), Cut> {
        let terms = self.machine.terms;
        let (early, late) =
            enumeration.guards.split_at(enumeration.guards.partition_point(|&it| terms.depends_only_on_before(it)));
        if !early.iter().all(|&guard| self.machine.holds(guard)) {
            return Ok(());
        }
        for &(index, states) in &enumeration.fixed {
            let before = self.machine.get(terms.before(index)).0;
            self.machine.set(
                terms.after(index),
                if index < terms.layout.stones { states.allows(before, 1).into() } else { before },
            );
        }
        if !late.iter().all(|&guard| self.machine.holds(guard)) {
            return Ok(());
        }
        for level in &enumeration.levels {
            let shrinks = terms.after_index(level.var).filter(|_| terms.layout.shrinking);
            let whole =
                shrinks.map_or(terms.var_bounds(level.var), |index| (0, self.machine.get(terms.before(index)).0));
            self.machine.confine(level.var, whole);
        }
        self.descend(&enumeration.levels)
    }

    /// Tries each value of the first level's variable, and under it the later levels.
    fn descend(&mut self, levels: &[Level]) -> Result<(), Cut> {
        let Some(level) = levels.first() else { return self.found.take(self.machine) };
        let whole = self.machine.get(level.var);
        let range = level.limits.iter().fold(whole, |range, limit| limit.narrow(self.machine, range));
        if range.0 <= range.1 {
            if level.is_run && range.1 - range.0 >= SHORTEST_RUN && self.found.packing().is_some() {
                self.run(levels, range)?;
            } else {
                with_stack(|| self.sift(levels, range))?;
            }
            self.machine.confine(level.var, whole);
        }
        Ok(())
    }

    /// Passes on the solutions as one run. The values that have a solution form an interval, so only its two ends are
    /// worked out.
    fn run(&mut self, levels: &[Level], (low, high): Bounds) -> Result<(), Cut> {
        let mut solution = |value| self.key_at(levels, value).transpose().map(|key| key.map(|key| (value, key)));
        let Some((first, first_key)) = (low..=high).find_map(&mut solution).transpose()? else { return Ok(()) };
        let (last, last_key) =
            (first + 1..=high).rev().find_map(&mut solution).transpose()?.unwrap_or((first, first_key));
        Method::Runs.note();
        self.found.take_run(KeyRun::between(first_key, last_key, last.abs_diff(first)), self.machine.budget)
    }

    /// In a run: the key of the solution that has this value of the first variable, or `None` if no solution has.
    fn key_at(&mut self, levels: &[Level], value: i64) -> Result<Option<u64>, Cut> {
        self.step()?;
        let machine = &mut *self.machine;
        let wholes: SmallVec<[Bounds; 8]> = levels[1..].iter().map(|level| machine.get(level.var)).collect();
        machine.set(levels[0].var, value);
        let is_solved = levels[1..].iter().zip(&wholes).all(|(level, &whole)| {
            let (low, high) = level.limits.iter().fold(whole, |range, limit| limit.narrow(machine, range));
            (low <= high).then(|| machine.set(level.var, low)).is_some()
        });
        let key = self.found.packing().filter(|_| is_solved).map(|packing| packing.word(machine.after()));
        levels[1..].iter().zip(wholes).for_each(|(level, whole)| machine.confine(level.var, whole));
        Ok(key)
    }

    /// Tries the values in `range` that pass the first level's sieve. Without a useful sieve, it bisects.
    fn sift(&mut self, levels: &[Level], range: Bounds) -> Result<(), Cut> {
        let Some(sieve) = levels[0].sieve.filter(|_| range.0 < range.1) else { return self.bisect(levels, range) };
        let (Sieve::Members { sign, rest, .. }
        | Sieve::Residues { sign, rest, .. }
        | Sieve::Divisors { sign, rest, .. }) = sieve;
        sieve.method().note();
        let rest = self.machine.value(rest);
        let (low, high) = if sign > 0 { (rest + range.0, rest + range.1) } else { (rest - range.1, rest - range.0) };
        let try_quantity = |this: &mut Self, quantity: i64| this.try_value(levels, sign * (quantity - rest));
        match sieve {
            Sieve::Members { table, .. } => self
                .machine
                .terms
                .table(table)
                .members((low, high))
                .iter()
                .try_for_each(|&member| try_quantity(self, member)),
            Sieve::Residues { modulus, residue, .. } => match self.machine.value(modulus).abs() {
                0 => self.bisect(levels, range),
                step => std::iter::successors(Some(low + (residue - low).rem_euclid(step)), |it| it.checked_add(step))
                    .take_while(|&it| it <= high)
                    .try_for_each(|it| try_quantity(self, it)),
            },
            Sieve::Divisors { dividend, .. } => {
                let dividend = self.machine.value(dividend).abs();
                if dividend == 0 || high - low <= dividend.isqrt() / 16 {
                    return self.bisect(levels, range);
                }
                // Zero is tried too, because as a term `x mod 0` is 0.
                let mut divisors: SmallVec<[i64; 64]> = smallvec::smallvec![0];
                for small in 1..=dividend.isqrt() {
                    if dividend % small == 0 {
                        let pair = [small, dividend / small];
                        divisors
                            .extend(pair[..if pair[0] == pair[1] { 1 } else { 2 }].iter().flat_map(|&it| [it, -it]));
                    }
                    if small % 4096 == 0 {
                        self.step()?;
                        self.machine.budget.check()?;
                    }
                }
                divisors.into_iter().filter(|it| (low..=high).contains(it)).try_for_each(|it| try_quantity(self, it))
            }
        }
    }

    /// Tries the values in a range. A long range is halved, unless interval evaluation rules all of it out.
    fn bisect(&mut self, levels: &[Level], (low, high): Bounds) -> Result<(), Cut> {
        let level = &levels[0];
        if high - low < SHORT_RANGE || level.checks.is_empty() && level.prunes.is_empty() {
            return (low..=high).try_for_each(|value| self.try_value(levels, value));
        }
        self.step()?;
        self.machine.confine(level.var, (low, high));
        if level.checks.iter().chain(&level.prunes).all(|&condition| self.machine.may_hold(condition)) {
            let middle = low + (high - low) / 2;
            self.bisect(levels, (low, middle))?;
            self.bisect(levels, (middle + 1, high))?;
        }
        Ok(())
    }

    #[inline]
    fn try_value(&mut self, levels: &[Level], value: i64) -> Result<(), Cut> {
        self.step()?;
        let level = &levels[0];
        let machine = &mut *self.machine;
        machine.set(level.var, value);
        if !(level.checks.iter().all(|&check| machine.holds(check))
            && level.prunes.iter().all(|&prune| machine.may_hold(prune)))
        {
            return Ok(());
        }
        if levels.len() == 1 { self.found.take(machine) } else { self.descend(&levels[1..]) }
    }

    /// Counts one step, and ends the enumeration if it must not go on.
    #[inline]
    fn step(&mut self) -> Result<(), Cut> {
        if *self.fuel == 0 || self.machine.gave_up {
            return Err(Cut::Abandoned);
        }
        *self.fuel -= 1;
        if self.fuel.is_multiple_of(1 << 10) {
            self.machine.budget.check()?;
        }
        Ok(())
    }
}

impl Limit {
    /// Whether the limit is an equation that gives the variable one value.
    pub fn fixes(&self) -> bool {
        self.exact && self.factor.abs() == 1 && self.range.0 == self.range.1
    }

    /// The part of a range of the variable that this limit allows.
    #[inline]
    fn narrow(&self, machine: &mut Machine, (low, high): Bounds) -> Bounds {
        let rest = if self.exact {
            let value = machine.value(self.rest);
            (value, value)
        } else {
            machine.interval(self.rest)
        };
        let least = self.range.0 - rest.1;
        let most = self.range.1 - rest.0;
        let (from, to) = match self.factor {
            1 => (least, most),
            -1 => (-most, -least),
            factor => {
                let (least, most) = if factor > 0 { (least, most) } else { (most, least) };
                (
                    ceiling(least.into(), factor.into()).narrow::<i64>(),
                    floor(most.into(), factor.into()).narrow::<i64>(),
                )
            }
        };
        (low.max(from), high.min(to))
    }
}
