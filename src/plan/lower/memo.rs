//! Lowers a part of a quantifier's body only once, if it does not depend on the quantifier's variables.

use std::rc::Rc;

use super::{Lowered, Lowering, Symbol};
use crate::check::tree::Expr;
use crate::plan::term::{Map, Term};

#[derive(Default)]
pub struct Memo {
    /// A counter that advances whenever a slot is bound or a result is stored.
    clock: u64,
    /// For each slot of the frame, when it was last bound.
    pub bound_at: Vec<u64>,
    /// No result from before this time may be used again.
    valid_from: u64,
    /// Counts the results that hold only under the conditions before them, and so must not be kept.
    pub conditional: u64,
    entries: Map<*const Expr, Entry>,
}

struct Entry {
    free_slots: Rc<[usize]>,
    /// The time at which the expression was last lowered, its symbol, and its faults.
    last: Option<(u64, Symbol, Vec<Term>)>,
}

impl Memo {
    pub fn tick(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }

    /// Invalidates every stored result.
    pub fn forget(&mut self) {
        self.valid_from = self.tick();
    }
}

impl<'a> Lowering<'a> {
    /// Lowers `expr` by `work`, which is given its free slots. If no free slot has been bound since `expr` was last
    /// lowered, that result is used instead.
    pub(super) fn remembered(&mut self, expr: &'a Expr, work: impl FnOnce(&mut Self, &[usize]) -> Lowered) -> Lowered {
        let Memo { entries, bound_at, valid_from, conditional, .. } = &mut self.memo;
        let entry = entries.entry(expr).or_insert_with(|| Entry { free_slots: expr.free_slots().into(), last: None });
        if let Some((time, symbol, faults)) = &entry.last
            && time > valid_from
            && entry.free_slots.iter().all(|&slot| bound_at[slot] < *time)
        {
            self.faults.extend(faults);
            return Ok(symbol.clone());
        }
        let free_slots = entry.free_slots.clone();
        let conditional = *conditional;
        let outer = self.faults.len();
        let symbol = work(self, &free_slots)?;
        if conditional == self.memo.conditional {
            let last = Some((self.memo.tick(), symbol.clone(), self.faults[outer..].to_vec()));
            self.memo.entries.insert(expr, Entry { free_slots, last });
        }
        Ok(symbol)
    }
}
