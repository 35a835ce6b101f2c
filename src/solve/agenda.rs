//! A memo table with a stack of keys that still need a result: a depth-first walk that can be paused and resumed.
//!
//! The caller takes the [first](Agenda::first) key, [asks](Agenda::ask) for the results that it depends on, and
//! [answers](Agenda::answer) once they are all known.

use super::Numbering;
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;

pub struct Agenda<T> {
    keys: Numbering<u64>,
    /// The result for each key, by the key's number.
    results: Vec<Option<T>>,
    /// The numbers of the keys that wait for a result. The last is worked on first.
    pending: Vec<u32>,
}

impl<T> Default for Agenda<T> {
    fn default() -> Self {
        Agenda { keys: Numbering::default(), results: Vec::new(), pending: Vec::new() }
    }
}

impl<T> Agenda<T> {
    /// The result for `key`, or `None` if it is not known yet. The key then goes on top of the stack.
    pub fn ask(&mut self, key: &[u64], budget: &Budget) -> Result<Option<&T>> {
        budget.grow(&mut self.results, 1)?;
        budget.grow(&mut self.pending, 1)?;
        let number = self.keys.add(key, budget)?;
        self.results.resize_with(self.results.len().max(number as usize + 1), || None);
        let result = self.results[number as usize].as_ref();
        self.pending.extend(result.is_none().then_some(number));
        Ok(result)
    }

    /// The unanswered key on top of the stack, or `None` if no key waits.
    pub fn first(&mut self) -> Option<Vec<u64>> {
        while self.pending.pop_if(|number| self.results[*number as usize].is_some()).is_some() {}
        self.keys.key(*self.pending.last()?).map(<[u64]>::to_vec)
    }

    /// Records the result for the key that [`Agenda::first`] gave. No `ask` may have given `None` since.
    pub fn answer(&mut self, result: T) {
        let number = self.pending.pop().expect("some key waits");
        self.results[number as usize] = Some(result);
    }
}
