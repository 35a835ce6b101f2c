//! The connected components of a set of named stones, given as a label on each stone.

use super::{Bounds, Node, Term, Terms};
use crate::base::convert::Convert;

/// Writes to `labels`, for each stone, the least stone of its connected component, or -1 if the stone is not `inside`.
pub fn labels(adjacency: &[Vec<u32>], inside: impl Fn(usize) -> bool, labels: &mut Vec<i64>) {
    const UNSEEN: i64 = -2;
    labels.clear();
    labels.extend((0..adjacency.len()).map(|stone| if inside(stone) { UNSEEN } else { -1 }));
    let mut pending = smallvec::SmallVec::<[u32; 64]>::new();
    for root in 0..adjacency.len() {
        if labels[root] == UNSEEN {
            labels[root] = root as i64;
            pending.push(root.narrow::<u32>());
        }
        while let Some(stone) = pending.pop() {
            for &next in &adjacency[stone as usize] {
                if labels[next as usize] == UNSEEN {
                    labels[next as usize] = root as i64;
                    pending.push(next);
                }
            }
        }
    }
}

/// Bounds on each label, given bounds on whether each stone is in the set. More stones only lower labels.
pub fn label_bounds(adjacency: &[Vec<u32>], inside: &[Bounds]) -> Vec<Bounds> {
    let mut sure = Vec::new();
    let mut possible = Vec::new();
    labels(adjacency, |stone| inside[stone].0 == 1, &mut sure);
    labels(adjacency, |stone| inside[stone].1 == 1, &mut possible);
    let bounds = |(stone, inside): (usize, &Bounds)| match inside {
        (1, _) => (possible[stone], sure[stone]),
        (_, 1) => (-1, stone as i64),
        _ => (-1, -1),
    };
    inside.iter().enumerate().map(bounds).collect()
}

impl Terms {
    /// The connected components of a set of stones. `inside` has, for each stone, the condition that it is in the set.
    pub fn components(&mut self, inside: Vec<Term>) -> Term {
        let bounds: Vec<Bounds> = inside.iter().map(|&condition| self.bounds(condition)).collect();
        let components = self.intern(Node::Components(inside.into()), 0, 1);
        self.work += bounds.len() as u64;
        self.component_bounds.entry(components).or_insert_with(|| label_bounds(&self.layout.adjacency, &bounds));
        components
    }

    /// The least stone in the component of `stone`, or -1 if `stone` is not in the set.
    pub fn label(&mut self, components: Term, stone: u32) -> Term {
        let (low, high) = self.component_bounds[&components][stone as usize];
        self.intern(Node::Label(components, stone), low.into(), high.into())
    }
}
