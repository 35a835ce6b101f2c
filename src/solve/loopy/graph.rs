//! The positions of a scope, numbered as they are met, with all their moves.

use std::ops::Range;

use hashbrown::HashTable;

use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::eval::Position;
use crate::solve::keys::hash;
use crate::solve::{Scope, Space, Values, Vertex, Visit};

pub struct Graph {
    words: usize,
    /// The keys of all the vertices in a row.
    keys: Vec<u64>,
    index: HashTable<Vertex>,
    pub options: Lists,
}

/// One list of vertices for each vertex.
pub struct Lists {
    /// Where each list starts in `items`, and then where the last list ends.
    starts: Vec<usize>,
    items: Vec<Vertex>,
}

impl Graph {
    /// The graph of a scope, or `None` if the scope has more than `most_moves` moves.
    pub fn explore(
        space: &mut Space,
        start: &Position,
        scope: Scope,
        most_moves: usize,
        budget: &Budget,
    ) -> Result<Option<Graph>> {
        let mut key = space.key(start);
        let words = key.len();
        let mut graph = Graph { words, keys: Vec::new(), index: HashTable::new(), options: Lists::default() };
        let mut keys = if scope == Scope::All { space.all_from(&key, budget)? } else { key.clone() };
        keys.chunks(words).try_for_each(|key| graph.add(key, budget).map(drop))?;
        while graph.options.len() < graph.index.len() {
            key.copy_from_slice(graph.key(graph.options.len().narrow()));
            keys.clear();
            space.option_keys(&key, &mut keys, budget)?;
            if graph.options.items() + keys.len() / words > most_moves {
                return Ok(None);
            }
            budget.grow(&mut graph.options.items, keys.len() / words)?;
            for option in keys.chunks(words) {
                let vertex = graph.add(option, budget)?;
                graph.options.items.push(vertex);
            }
            budget.grow(&mut graph.options.starts, 1)?;
            graph.options.starts.push(graph.options.items.len());
            budget.advance(1)?;
        }
        graph.keys.shrink_to_fit();
        graph.options.starts.shrink_to_fit();
        graph.options.items.shrink_to_fit();
        Ok(Some(graph))
    }

    /// Placeholder values, which tell only whether the position is terminal.
    pub fn marks(&self, vertex: Vertex) -> Values {
        Values::none(self.options.of(vertex).is_empty())
    }

    /// Visits the positions of some vertices. Returns whether it reached the end.
    pub fn scan(&self, space: &Space, vertices: Range<u64>, visit: Visit) -> Result<bool> {
        for vertex in vertices.map(Convert::narrow::<Vertex>) {
            if !visit(&space.position(self.key(vertex)), self.marks(vertex))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn key(&self, vertex: Vertex) -> &[u64] {
        &self.keys[vertex as usize * self.words..][..self.words]
    }

    #[inline]
    pub fn vertex(&self, key: &[u64]) -> Option<Vertex> {
        self.index.find(spread(key), |&vertex| self.key(vertex).iter().eq(key)).copied()
    }

    #[inline]
    fn add(&mut self, key: &[u64], budget: &Budget) -> Result<Vertex> {
        if let Some(known) = self.vertex(key) {
            return Ok(known);
        }
        budget.reserve_entry(self.index.len(), self.index.capacity(), 12)?;
        budget.reserve(if self.index.len() < Vertex::MAX as usize - 1 { 0 } else { usize::MAX })?;
        budget.grow(&mut self.keys, key.len())?;
        self.keys.extend(key);
        let vertex = self.index.len().narrow();
        let keys = &self.keys;
        self.index.insert_unique(spread(key), vertex, |&old| spread(&keys[old as usize * key.len()..][..key.len()]));
        Ok(vertex)
    }
}

/// The hash of a key with its best bits moved to the low end, from which `HashTable` takes the slot.
#[inline]
fn spread(key: &[u64]) -> u64 {
    hash(key).rotate_left(32)
}

impl Default for Lists {
    fn default() -> Lists {
        Lists { starts: vec![0], items: Vec::new() }
    }
}

impl Lists {
    /// Adds the list of the next vertex.
    pub fn push(&mut self, items: impl ExactSizeIterator<Item = Vertex>, budget: &Budget) -> Result<()> {
        budget.grow(&mut self.items, items.len())?;
        budget.grow(&mut self.starts, 1)?;
        self.items.extend(items);
        self.starts.push(self.items.len());
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// How many items all the lists have.
    pub fn items(&self) -> usize {
        self.items.len()
    }

    #[inline]
    pub fn of(&self, vertex: Vertex) -> &[Vertex] {
        &self.items[self.starts[vertex as usize]..self.starts[vertex as usize + 1]]
    }

    #[inline]
    pub fn of_mut(&mut self, vertex: Vertex) -> &mut [Vertex] {
        &mut self.items[self.starts[vertex as usize]..self.starts[vertex as usize + 1]]
    }

    /// The reversed graph: for each vertex, the vertices whose lists contain it.
    pub fn reversed(&self, budget: &Budget) -> Result<Lists> {
        let mut starts = budget.filled(0, self.starts.len())?;
        self.items.iter().for_each(|&item| starts[item as usize] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut items = budget.filled(0, self.items.len())?;
        for vertex in 0..self.len().narrow::<Vertex>() {
            for &item in self.of(vertex) {
                starts[item as usize] -= 1;
                items[starts[item as usize]] = vertex;
            }
            budget.check()?;
        }
        Ok(Lists { starts, items })
    }
}
