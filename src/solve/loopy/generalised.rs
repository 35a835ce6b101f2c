//! The generalised Grundy values of Smith, and of Fraenkel and Perl.
//!
//! The values are given out in turn, from 0. A position gets the value n if it has options with all smaller values, no
//! option with the value n, and each of its other options can be answered by a move to a position of value n. A
//! position that gets neither the value n nor an option with that value is infinite.
//!
//! A position does not count the options that cannot be answered yet. As with the watched literals of a SAT solver, it
//! watches one such option, and looks further only when that option can be answered. So a position that soon drops out
//! costs little, however many moves it has.

use super::graph::Lists;
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;
use crate::solve::Vertex;

pub const INFINITE: u32 = u32::MAX;
const NOBODY: Vertex = Vertex::MAX;

pub struct Generalised {
    /// The value of each vertex, or [`INFINITE`].
    pub values: Vec<u32>,
    /// For each vertex with a finite value, the round in which it got that value. A move to a larger or an infinite
    /// value can be answered by a move back to the old value with a lower rank. A rank depends only on what the
    /// position can reach.
    pub ranks: Vec<u32>,
}

/// The state of the algorithm while it gives out one value.
struct Stage<'a> {
    value: u32,
    options: &'a mut Lists,
    found: Generalised,
    vertices: Vec<VertexState>,
    /// The options that somebody watches.
    watched: Vec<Vertex>,
    /// The positions that get the value in the next round.
    ready: Vec<Vertex>,
}

#[derive(Clone, Copy)]
struct VertexState {
    /// The last value that one of its options was given.
    reaches: u32,
    /// This many options at the front of its list are known to have values below the present value.
    settled: u32,
    /// This many options at the front of its list are known not to keep it from having the present value.
    passed: u32,
    /// The head of the linked list of the positions that watch this vertex.
    first_watcher: Vertex,
    /// The next position in the linked list that this vertex is on.
    next_watcher: Vertex,
}

impl Generalised {
    /// The values of all the vertices. It reorders each list of `options`.
    pub fn new(options: &mut Lists, parents: &Lists, budget: &Budget) -> Result<Generalised> {
        let count = options.len();
        let blank =
            VertexState { reaches: INFINITE, settled: 0, passed: 0, first_watcher: NOBODY, next_watcher: NOBODY };
        let found = Generalised { values: budget.filled(INFINITE, count)?, ranks: budget.filled(0, count)? };
        let vertices = budget.filled(blank, count)?;
        let mut candidates: Vec<Vertex> = budget.room_for(count)?;
        candidates.extend(0..count.narrow::<Vertex>());
        let mut stage = Stage { value: 0, options, found, vertices, watched: Vec::new(), ready: Vec::new() };
        while !candidates.is_empty() {
            stage.run(&candidates, parents, budget)?;
            candidates.retain(|&vertex| stage.reaches_value(vertex));
            stage.value += 1;
        }
        Ok(stage.found)
    }
}

impl Stage<'_> {
    /// Whether a vertex has an option with the present value.
    fn reaches_value(&self, vertex: Vertex) -> bool {
        self.vertices[vertex as usize].reaches == self.value
    }

    /// Gives out the present value. `candidates` are the positions that have no value yet, and have options with all
    /// the smaller values.
    fn run(&mut self, candidates: &[Vertex], parents: &Lists, budget: &Budget) -> Result<()> {
        for &vertex in candidates {
            let own = &mut self.vertices[vertex as usize];
            own.passed = own.settled;
            self.look_further(vertex, budget)?;
        }
        let mut round = 0;
        let mut given = Vec::new();
        let mut answerable: Vec<Vertex> = Vec::new();
        while !self.ready.is_empty() {
            std::mem::swap(&mut given, &mut self.ready);
            for vertex in given.drain(..) {
                self.found.values[vertex as usize] = self.value;
                self.found.ranks[vertex as usize] = round;
                budget.grow(&mut answerable, parents.of(vertex).len())?;
                let is_new = |&&parent: &&Vertex| {
                    std::mem::replace(&mut self.vertices[parent as usize].reaches, self.value) != self.value
                };
                answerable.extend(parents.of(vertex).iter().filter(is_new));
            }
            for option in answerable.drain(..) {
                let mut watcher = std::mem::replace(&mut self.vertices[option as usize].first_watcher, NOBODY);
                while watcher != NOBODY {
                    let next = self.vertices[watcher as usize].next_watcher;
                    if !self.reaches_value(watcher) {
                        self.look_further(watcher, budget)?;
                    }
                    watcher = next;
                }
            }
            round += 1;
        }
        self.watched.drain(..).for_each(|option| self.vertices[option as usize].first_watcher = NOBODY);
        Ok(())
    }

    /// Finds the next option that keeps a position from having the value, and watches that option. If there is no such
    /// option, the position is ready to get the value.
    fn look_further(&mut self, vertex: Vertex, budget: &Budget) -> Result<()> {
        let VertexState { mut settled, mut passed, .. } = self.vertices[vertex as usize];
        let options = self.options.of_mut(vertex);
        let obstacle = loop {
            let Some(&option) = options.get(passed as usize) else { break None };
            if self.found.values[option as usize] < self.value {
                options.swap(settled as usize, passed as usize);
                settled += 1;
            } else if self.vertices[option as usize].reaches != self.value {
                break Some(option);
            }
            passed += 1;
        };
        let next_watcher =
            obstacle.map_or(NOBODY, |it| std::mem::replace(&mut self.vertices[it as usize].first_watcher, vertex));
        let own = &mut self.vertices[vertex as usize];
        *own = VertexState { settled, passed, next_watcher, ..*own };
        let (list, item) = obstacle.map_or((&mut self.ready, vertex), |option| (&mut self.watched, option));
        if next_watcher == NOBODY {
            budget.grow(list, 1)?;
            list.push(item);
        }
        budget.check()
    }
}
