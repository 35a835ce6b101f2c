//! The built-in functions that ask which stones are adjacent, on symbols.

use super::symbol::{Items, Part};
use super::{Halt, Lowered, Lowering, Symbol};
use crate::base::convert::Convert;
use crate::check::tree::Collection;
use crate::eval::Value;
use crate::plan::term::Term;

impl Lowering<'_> {
    /// For each stone of the board, the condition that it is in `set`. Lowering is stuck if the set may hold anything
    /// but stones.
    fn membership(&mut self, set: &Symbol) -> Lowered<Vec<Term>> {
        let stones = self.scheme.vertices();
        let board = Symbol::Const(Value::Set(crate::eval::Set::Stored(stones.into())));
        for part in &self.elements(set)?.parts {
            if self.member(&part.value, &board)? != Term::TRUE {
                return Err(Halt::Stuck);
            }
        }
        stones.iter().map(|stone| self.member(&Symbol::Const(stone.clone()), set)).collect()
    }

    /// The set of the stones whose conditions hold.
    fn of_stones(&self, conditions: impl IntoIterator<Item = Term>) -> Symbol {
        let stones = conditions.into_iter().zip(self.scheme.vertices());
        Symbol::keyed(stones.map(|(guard, stone)| Part::when(guard, Symbol::Const(stone.clone()))).collect())
    }

    pub(super) fn neighbours(&mut self, set: &Symbol) -> Lowered {
        let inside = self.membership(set)?;
        let touched = self
            .scheme
            .adjacency()
            .iter()
            .map(|adjacent| self.terms.or(adjacent.iter().map(|&other| inside[other as usize])));
        let touched: Vec<Term> = touched.collect();
        Ok(self.of_stones(touched))
    }

    /// For each stone, the least stone of its connected component in `set`, or -1 if it is not in `set`.
    pub(super) fn labels(&mut self, set: &Symbol) -> Lowered<Vec<Term>> {
        let inside = self.membership(set)?;
        let count = inside.len().narrow::<u32>();
        let components = self.terms.components(inside);
        Ok((0..count).map(|stone| self.terms.label(components, stone)).collect())
    }

    /// For each stone, the condition that it is the least of its connected component.
    pub(super) fn roots(&mut self, labels: &[Term]) -> Vec<Term> {
        labels.iter().zip(0..).map(|(&label, stone)| self.terms.within(label, stone, stone)).collect()
    }

    pub(super) fn components(&mut self, set: &Symbol) -> Lowered {
        let labels = self.labels(set)?;
        if labels.len() > self.unroll {
            return Err(Halt::Stuck);
        }
        let mut parts = Vec::new();
        for (is_root, root) in self.roots(&labels).into_iter().zip(0..) {
            self.spend(labels.len())?;
            let members: Vec<Term> = labels.iter().map(|&label| self.terms.within(label, root, root)).collect();
            parts.push(Part::when(is_root, self.of_stones(members)));
        }
        Ok(Items { collection: Collection::Set, parts, keyed: false, distinct: true, ordered: true }.into())
    }
}
