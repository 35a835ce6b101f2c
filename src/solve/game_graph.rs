//! A game graph with its moves stored, and nothing else: no board and no names.

use super::Values;
use super::values::Judge;
use crate::base::budget::Budget;
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;

/// A vertex's number. Four bytes: 10⁸ moves take 400 MB.
pub type Vertex = u32;

/// A finite directed graph. The methods that order or solve it need it to have no cycle.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GameGraph {
    /// Where each vertex's options end in `options`.
    ends: Vec<usize>,
    options: Vec<Vertex>,
}

impl GameGraph {
    /// Adds a vertex with these options, empties the list, and gives the new vertex. The options may be in any order,
    /// may repeat, and may be vertices that are added later.
    pub fn push(&mut self, options: &mut Vec<Vertex>, budget: &Budget) -> Result<Vertex> {
        options.sort_unstable();
        options.dedup();
        budget.grow(&mut self.options, options.len())?;
        budget.grow(&mut self.ends, 1)?;
        self.options.append(options);
        self.ends.push(self.options.len());
        budget.reserve(if self.ends.len() < Vertex::MAX as usize { 0 } else { usize::MAX })?;
        Ok(self.ends.len().narrow::<Vertex>() - 1)
    }

    pub fn positions(&self) -> usize {
        self.ends.len()
    }

    pub fn moves(&self) -> usize {
        self.options.len()
    }

    pub fn vertices(&self) -> std::ops::Range<Vertex> {
        0..self.ends.len().narrow::<Vertex>()
    }

    /// The options of a vertex, ascending.
    #[inline]
    pub fn options(&self, vertex: Vertex) -> &[Vertex] {
        let vertex = vertex as usize;
        &self.options[vertex.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[vertex]]
    }

    /// The quotient graph, in which each vertex becomes `class[vertex]`. The classes must be numbered 0, 1, …, and all
    /// the members of a class must have their options in the same classes.
    pub fn merged(&self, class: &[Vertex], budget: &Budget) -> Result<GameGraph> {
        let mut members = budget.filled(0, class.iter().max().map_or(0, |&last| last as usize + 1))?;
        self.vertices().for_each(|vertex| members[class[vertex as usize] as usize] = vertex);
        let mut merged = GameGraph::default();
        let mut options = Vec::new();
        for member in members {
            options.extend(self.options(member).iter().map(|&option| class[option as usize]));
            merged.push(&mut options, budget)?;
        }
        Ok(merged)
    }

    /// All the vertices, each after its options.
    pub fn upward(&self, budget: &Budget) -> Result<Vec<Vertex>> {
        let mut order = Vec::new();
        budget.grow(&mut order, self.positions())?;
        let mut seen = budget.filled(false, self.positions())?;
        self.vertices().try_for_each(|root| self.visit_below(root, &mut seen, &mut order, budget))?;
        Ok(order)
    }

    /// Appends to `order` the vertices that are reachable from `root` and not yet `seen`, each after its options.
    pub fn visit_below(&self, root: Vertex, seen: &mut [bool], order: &mut Vec<Vertex>, budget: &Budget) -> Result<()> {
        let mut is_new = |vertex: Vertex| !std::mem::replace(&mut seen[vertex as usize], true);
        let mut line = Vec::new();
        line.extend(is_new(root).then(|| (root, self.options(root).iter())));
        while let Some((vertex, options)) = line.last_mut() {
            if let Some(&option) = options.find(|&&option| is_new(option)) {
                budget.grow(&mut line, 1)?;
                line.push((option, self.options(option).iter()));
            } else {
                order.push(*vertex);
                line.pop();
            }
        }
        budget.check()
    }

    /// The values of each vertex.
    pub fn values(&self, budget: &Budget) -> Result<Vec<Values>> {
        let mut values = budget.filled(Values::default(), self.positions())?;
        let mut judge = Judge::default();
        for vertex in self.upward(budget)? {
            values[vertex as usize] = judge.values(self.options(vertex).iter().map(|&option| values[option as usize]));
        }
        Ok(values)
    }
}
