//! Marui's reduction of a game: straight to the irreducible game, or one step at a time.

use std::collections::HashMap;

use super::isomorphism::Subgames;
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::solve::{Diagram, GameGraph, Numbering, Values, Vertex};

/// What `reduce` reports. After a limit, the later parts may be missing.
#[derive(Default)]
pub struct Reduction {
    pub irreducible: Option<Merged>,
    /// The game after each step that merges something, or `None` if the steps were not asked for or not finished.
    pub steps: Option<Vec<Merged>>,
}

/// A quotient of a game graph. Its positions are classes of the original's, numbered in order of their first members.
#[derive(Debug, PartialEq)]
pub struct Merged {
    /// The class of each position of the original game.
    pub class: Vec<Vertex>,
    pub graph: GameGraph,
    pub values: Vec<Values>,
}

impl Reduction {
    /// Fills in as much as the budget allows.
    pub fn complete(&mut self, diagram: &Diagram, with_steps: bool, budget: &Budget) -> Result<()> {
        self.irreducible = Some(Merged::irreducible(&diagram.graph, budget)?);
        self.steps = with_steps.then(|| steps(&diagram.graph, usize::MAX, budget)).transpose()?;
        Ok(())
    }
}

impl Merged {
    pub fn irreducible(graph: &GameGraph, budget: &Budget) -> Result<Merged> {
        Merged::new(graph, equivalence_classes(graph, &mut Numbering::default(), budget)?, budget)
    }

    pub(super) fn new(graph: &GameGraph, mut class: Vec<Vertex>, budget: &Budget) -> Result<Merged> {
        let mut numbers = budget.filled(None, graph.positions())?;
        let mut next = 0..;
        for class in &mut class {
            *class = *numbers[*class as usize].get_or_insert_with(|| next.next().expect("the range has no end"));
        }
        let graph = graph.merged(&class, budget)?;
        Ok(Merged { class, values: graph.values(budget)?, graph })
    }

    /// The members of each class, ascending.
    pub fn classes(&self) -> Vec<Vec<Vertex>> {
        let mut classes = vec![Vec::new(); self.graph.positions()];
        self.class.iter().zip(0..).for_each(|(&class, vertex)| classes[class as usize].push(vertex));
        classes
    }
}

/// The equivalence class of each vertex, where two vertices are equivalent if their options have the same set of
/// classes. Classes of different graphs can be compared if they share `names`.
pub fn equivalence_classes(graph: &GameGraph, names: &mut Numbering<Vertex>, budget: &Budget) -> Result<Vec<Vertex>> {
    let mut class = budget.filled(0, graph.positions())?;
    let mut options = Vec::new();
    for vertex in graph.upward(budget)? {
        options.clear();
        options.extend(graph.options(vertex).iter().map(|&option| class[option as usize]));
        options.sort_unstable();
        options.dedup();
        class[vertex as usize] = names.add(&options, budget)?;
    }
    Ok(class)
}

/// The game after each step that merges something, up to `most` of them.
pub(super) fn steps(original: &GameGraph, most: usize, budget: &Budget) -> Result<Vec<Merged>> {
    let mut steps: Vec<Merged> = Vec::new();
    while steps.len() < most {
        let graph = steps.last().map_or(original, |last| &last.graph);
        let mut next = Merged::new(graph, isomorphism_classes(graph, budget)?, budget)?;
        if next.graph.positions() == graph.positions() {
            break;
        }
        if let Some(last) = steps.last() {
            budget.reserve(size_of_val(&last.class[..]))?;
            next.class = last.class.iter().map(|&class| next.class[class as usize]).collect();
        }
        steps.push(next);
    }
    Ok(steps)
}

/// For each vertex, a representative of the vertices whose subgames are isomorphic to its own.
fn isomorphism_classes(graph: &GameGraph, budget: &Budget) -> Result<Vec<Vertex>> {
    let mut class = budget.filled(0, graph.positions())?;
    let mut subgames = Subgames::new(graph, budget)?;
    // Isomorphic subgames have the same multiset of classes among their options, so vertices are grouped by that first.
    let mut groups = Numbering::default();
    let mut first_of_group = Vec::new();
    let mut options = Vec::new();
    let mut by_fingerprint: HashMap<(Vertex, u64), Vec<Vertex>> = HashMap::new();
    for vertex in graph.upward(budget)? {
        options.clear();
        options.extend(graph.options(vertex).iter().map(|&option| class[option as usize]));
        options.sort_unstable();
        let group = groups.add(&options, budget)?;
        class[vertex as usize] = vertex;
        let Some((first, is_listed)) = first_of_group.get_mut(group as usize) else {
            first_of_group.push((vertex, false));
            continue;
        };
        if graph.options(*first) == graph.options(vertex) {
            class[vertex as usize] = *first;
            continue;
        }
        let mut below = |root| {
            subgames.coloured([root], |at| if at == root { u64::MAX } else { class[at as usize].into() }, budget)
        };
        if !std::mem::replace(is_listed, true) {
            by_fingerprint.insert((group, below(*first)?.fingerprint()), vec![*first]);
        }
        let own = below(vertex)?;
        let mut isomorphic = None;
        let candidates = by_fingerprint.entry((group, own.fingerprint())).or_default();
        for &candidate in &*candidates {
            if isomorphic.is_none() && own.is_isomorphic_to(&below(candidate)?, budget)? {
                isomorphic = Some(candidate);
            }
        }
        candidates.extend(isomorphic.is_none().then_some(vertex));
        class[vertex as usize] = isomorphic.unwrap_or(vertex);
        budget.advance(1)?;
    }
    Ok(class)
}
