//! Connected parts of a set of named stones, as a label on each stone.

use super::{Bounds, Node, Term, Terms};
use crate::base::convert::Convert;

/// Writes, for each stone, the least stone of its connected part, or -1 if it is not `inside`.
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
    /// The connected parts of the set that holds each stone when its condition does.
    pub fn parts(&mut self, inside: Vec<Term>) -> Term {
        let bounds: Vec<Bounds> = inside.iter().map(|&condition| self.bounds(condition)).collect();
        let parts = self.intern(Node::Parts(inside.into()), 0, 1);
        self.work += bounds.len() as u64;
        self.part_bounds.entry(parts).or_insert_with(|| label_bounds(&self.layout.adjacency, &bounds));
        parts
    }

    pub fn label(&mut self, parts: Term, stone: u32) -> Term {
        let (low, high) = self.part_bounds[&parts][stone as usize];
        self.intern(Node::Label(parts, stone), low.into(), high.into())
    }
}
