//! Decides whether two game graphs are isomorphic, by colour refinement with individualisation and backtracking.
//!
//! A colour is a hash of isomorphism invariants, so unequal colours prove that the graphs are not isomorphic. Equal
//! colours prove nothing: the answer is yes only for a bijection that has been checked move by move.

use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::solve::{GameGraph, Vertex};

/// A graph with the stable colouring that colour refinement gives it.
pub struct ColouredGraph {
    /// Every option is a smaller vertex.
    graph: GameGraph,
    colouring: Colouring,
}

#[derive(Clone)]
struct Colouring {
    /// The colour of each vertex.
    of: Vec<u64>,
    /// Each vertex after its colour, in ascending order.
    sorted: Vec<(u64, Vertex)>,
}

/// A point to backtrack to. A vertex of the first graph has been individualised, and `untried` holds the vertices of
/// the second graph that may still correspond to it.
struct Choice {
    first: Colouring,
    second: Colouring,
    untried: Vec<Vertex>,
}

/// Cuts the subgames out of one graph.
pub struct Subgames<'a> {
    graph: &'a GameGraph,
    seen: Vec<bool>,
    place: Vec<Vertex>,
}

impl<'a> Subgames<'a> {
    pub fn new(graph: &'a GameGraph, budget: &Budget) -> Result<Self> {
        Ok(Self { graph, seen: budget.filled(false, graph.positions())?, place: budget.filled(0, graph.positions())? })
    }

    /// The coloured subgraph that is reachable from `roots`. An isomorphism must preserve each vertex's initial
    /// `colour`.
    pub fn coloured(
        &mut self,
        roots: impl IntoIterator<Item = Vertex>,
        colour: impl Fn(Vertex) -> u64,
        budget: &Budget,
    ) -> Result<ColouredGraph> {
        let mut order = Vec::new();
        let mut graph = GameGraph::default();
        let mut options = Vec::new();
        roots.into_iter().try_for_each(|root| self.graph.visit_below(root, &mut self.seen, &mut order, budget))?;
        for &vertex in &order {
            options.extend(self.graph.options(vertex).iter().map(|&option| self.place[option as usize]));
            self.place[vertex as usize] = graph.push(&mut options, budget)?;
            self.seen[vertex as usize] = false;
        }
        let colouring = refine(&graph, order.into_iter().map(colour).collect(), budget)?;
        Ok(ColouredGraph { graph, colouring })
    }
}

impl ColouredGraph {
    /// A hash that is equal for isomorphic graphs.
    pub fn fingerprint(&self) -> u64 {
        self.colouring.of.iter().fold(0, |sum, &colour| sum.wrapping_add(colour))
    }

    pub fn is_isomorphic_to(&self, other: &ColouredGraph, budget: &Budget) -> Result<bool> {
        let mut choices = Vec::new();
        let mut pair = (self.colouring.clone(), other.colouring.clone());
        loop {
            let (first, second) = pair;
            if first.colours().eq(second.colours()) {
                // Pairing the vertices in order often works long before every colour is unique.
                if self.is_mapped_onto(other, &first, &second) {
                    return Ok(true);
                }
                if let Some(cell) = first.smallest_cell() {
                    let untried = second.sorted[cell.clone()].iter().rev().map(|entry| entry.1).collect();
                    let first = self.individualise(&first, first.sorted[cell.start].1, budget)?;
                    choices.push(Choice { first, second, untried });
                }
            }
            pair = loop {
                let Some(choice) = choices.last_mut() else { return Ok(false) };
                if let Some(answer) = choice.untried.pop() {
                    break (choice.first.clone(), other.individualise(&choice.second, answer, budget)?);
                }
                choices.pop();
            };
        }
    }

    /// Gives `vertex` a colour of its own, and refines the result.
    fn individualise(&self, colouring: &Colouring, vertex: Vertex, budget: &Budget) -> Result<Colouring> {
        let mut colours = colouring.of.clone();
        colours[vertex as usize] = mix(!colours[vertex as usize], 1);
        refine(&self.graph, colours, budget)
    }

    /// Whether pairing the vertices of the two graphs in order of colour is an isomorphism.
    fn is_mapped_onto(&self, other: &ColouredGraph, first: &Colouring, second: &Colouring) -> bool {
        let mut image = vec![0; first.of.len()];
        let mut options = Vec::new();
        first.sorted.iter().zip(&second.sorted).for_each(|(from, to)| image[from.1 as usize] = to.1);
        self.graph.vertices().all(|vertex| {
            options.clear();
            options.extend(self.graph.options(vertex).iter().map(|&option| image[option as usize]));
            options.sort_unstable();
            options == other.graph.options(image[vertex as usize])
        })
    }
}

impl Colouring {
    fn colours(&self) -> impl Iterator<Item = u64> {
        self.sorted.iter().map(|entry| entry.0)
    }

    fn cells(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let lengths = self.sorted.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len);
        lengths.scan(0, |end, length| Some(std::mem::replace(end, *end + length)..*end))
    }

    /// The range in `sorted` of the smallest colour class with several vertices, or `None` if every colour is unique.
    fn smallest_cell(&self) -> Option<std::ops::Range<usize>> {
        self.cells().filter(|cell| cell.len() > 1).min_by_key(|cell| cell.len())
    }
}

/// Colour refinement: mixes into each vertex's colour those of its options and then those of its predecessors, until
/// the number of colours stops growing.
fn refine(graph: &GameGraph, colours: Vec<u64>, budget: &Budget) -> Result<Colouring> {
    let mut colouring = Colouring { of: colours, sorted: Vec::new() };
    let mut cells = 0;
    loop {
        budget.reserve(64 * graph.positions())?;
        let colours = &mut colouring.of;
        let mut above = vec![0u64; graph.positions()];
        for vertex in graph.vertices() {
            let below =
                graph.options(vertex).iter().fold(0, |sum: u64, &option| sum.wrapping_add(colours[option as usize]));
            colours[vertex as usize] = mix(colours[vertex as usize], below);
        }
        for vertex in graph.vertices().rev() {
            let colour = mix(colours[vertex as usize], above[vertex as usize]);
            colours[vertex as usize] = colour;
            graph
                .options(vertex)
                .iter()
                .for_each(|&option| above[option as usize] = above[option as usize].wrapping_add(colour));
        }
        colouring.sorted = colours.iter().copied().zip(0..).collect();
        colouring.sorted.sort_unstable();
        let before = std::mem::replace(&mut cells, colouring.cells().count());
        if cells <= before || cells == graph.positions() {
            return Ok(colouring);
        }
    }
}

fn mix(own: u64, others: u64) -> u64 {
    use std::hash::BuildHasher;
    foldhash::quality::FixedState::default().hash_one((own, others))
}
