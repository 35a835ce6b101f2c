//! Gives consecutive numbers, from 0, to short lists in the order in which they are met.

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::Vertex;
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;

#[derive(Default)]
pub struct Numbering<T: Copy>(IndexSet<SmallVec<[T; 2]>, FixedState>);

impl<T: Copy + Eq + std::hash::Hash> Numbering<T> {
    /// The number of `key`. A new key gets the next number.
    #[inline]
    pub fn add(&mut self, key: &[T], budget: &Budget) -> Result<Vertex> {
        if let Some(known) = self.get(key) {
            return Ok(known);
        }
        budget.reserve_entry(self.0.len(), self.0.capacity(), 96)?;
        Ok(self.0.insert_full(SmallVec::from_slice(key)).0.narrow::<Vertex>())
    }

    /// The number of `key`, or `None` if it has not been added.
    #[inline]
    pub fn get(&self, key: &[T]) -> Option<Vertex> {
        self.0.get_index_of(key).map(|index| index.narrow::<Vertex>())
    }

    /// The key with this number, or `None` if not that many keys have been added.
    pub fn key(&self, number: Vertex) -> Option<&[T]> {
        self.0.get_index(number as usize).map(|key| &key[..])
    }
}
