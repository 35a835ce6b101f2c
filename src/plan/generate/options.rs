//! Runs one generator at one position, and collects the keys of the options that it lists.

use super::compile::{Generator, Plan};
use super::enumeration::{Cut, Enumerator, Sink};
use super::packing::{KeyRun, Packing};
use crate::base::budget::Budget;
use crate::plan::machine::Machine;
use crate::plan::term::Term;

/// Appends to `keys`, or to `runs` if given, every B that a generator lists for the position `from`.
#[inline]
pub fn generate(
    plan: &Plan,
    generator: &Generator,
    machine: &mut Machine,
    from: &[u64],
    keys: &mut Vec<u64>,
    runs: Option<&mut Vec<KeyRun>>,
    fuel: &mut u64,
) -> Result<(), Cut> {
    generator.masks.options(from, machine, keys);
    if generator.pile_tables.rows() > 0 {
        generator.pile_tables.options(from, machine, keys);
    }
    if generator.stay != Term::FALSE && machine.holds(generator.stay) {
        keys.extend_from_slice(from);
    }
    let found = Options { packing: &plan.after, own: plan.terms.layout.paired.then_some(from), keys, runs };
    let mut enumerator = Enumerator { machine, fuel, found };
    generator.enumerations.iter().try_for_each(|enumeration| enumerator.enumerate(enumeration))
}

/// Collects the keys of the solutions.
struct Options<'a> {
    packing: &'a Packing,
    /// The position itself, which is left out. A move that changes nothing is generated apart.
    own: Option<&'a [u64]>,
    keys: &'a mut Vec<u64>,
    /// Where runs go, or `None` if their keys are to be listed in `keys`.
    runs: Option<&'a mut Vec<KeyRun>>,
}

impl Sink for Options<'_> {
    #[inline]
    fn take(&mut self, machine: &mut Machine) -> Result<(), Cut> {
        let start = self.keys.len();
        machine.budget.grow(self.keys, self.packing.words())?;
        self.packing.pack(machine.after(), self.keys);
        if self.own.is_some_and(|own| self.keys[start] == own[0] && self.keys[start..] == *own) {
            self.keys.truncate(start);
        }
        Ok(())
    }

    fn packing(&self) -> Option<&Packing> {
        (self.packing.words() == 1).then_some(self.packing)
    }

    fn take_run(&mut self, run: KeyRun, budget: &Budget) -> Result<(), Cut> {
        let pieces = self.own.map_or(run.split(run.count), |own| run.without(own[0]));
        for piece in pieces.into_iter().filter(|piece| piece.count > 0) {
            let count = usize::try_from(piece.count).unwrap_or(usize::MAX);
            match &mut self.runs {
                // Each of these options will need a slot of its own.
                Some(runs) => budget
                    .reserve(if count < 1 << 20 { 0 } else { count.saturating_mul(8) })
                    .map(|()| runs.push(piece))?,
                None => budget.grow(self.keys, count).map(|()| self.keys.extend(piece.keys()))?,
            }
        }
        Ok(())
    }
}

/// Sorts the keys from index `start` on, each of `words` words, and removes the duplicates.
pub fn remove_repeats(keys: &mut Vec<u64>, start: usize, words: usize) {
    fn in_place<const WORDS: usize>(keys: &mut [u64]) -> usize {
        let (keys, _) = keys.as_chunks_mut::<WORDS>();
        keys.sort_unstable();
        let mut kept = 0;
        for at in 0..keys.len() {
            keys[kept] = keys[at];
            kept += usize::from(keys.get(at + 1) != Some(&keys[at]));
        }
        kept * WORDS
    }
    let kept = match words {
        1 => in_place::<1>(&mut keys[start..]),
        2 => in_place::<2>(&mut keys[start..]),
        _ => {
            let mut sorted: Vec<&[u64]> = keys[start..].chunks(words).collect();
            sorted.sort_unstable();
            sorted.dedup();
            let sorted = sorted.concat();
            keys[start..start + sorted.len()].copy_from_slice(&sorted);
            sorted.len()
        }
    };
    keys.truncate(start + kept);
}
