//! Finds components in a graph of at most 64 stones whose edges have only a few lengths, as in a row or a grid. An
//! edge's *length* is the difference between the indices of its two stones. One shift of a word then follows all the
//! edges of one length at once.

use super::moves::Components;
use crate::base::tuning::Method;
use crate::plan::set_bits;

const MAX_LENGTHS: usize = 4;

pub struct Lattice {
    /// Each length, with the stones at which an edge of that length starts.
    edges: Vec<(u32, u64)>,
    /// The stones that are joined to themselves, because some move needs no other stone.
    loops: u64,
    /// Whether each move takes the two ends of an edge, so that [`without_spare_stones`] applies.
    takes_edges: bool,
}

impl Lattice {
    /// The lattice of a graph, or `None` if its edges have too many lengths. `neighbours` has one word for each stone,
    /// and is symmetric.
    pub fn new(neighbours: &[u64], takes_edges: bool) -> Option<Lattice> {
        let mut starts = [0; 64];
        for (stone, row) in neighbours.iter().enumerate() {
            set_bits(&[row >> stone]).for_each(|length| starts[length] |= 1 << stone);
        }
        let edges: Vec<(u32, u64)> = (0..).zip(starts).skip(1).filter(|&(_, stones)| stones != 0).collect();
        (edges.len() <= MAX_LENGTHS).then_some(Lattice { edges, loops: starts[0], takes_edges })
    }

    /// Appends to `found` some components whose sum is the same game as `key`.
    #[inline(always)]
    pub fn flood(&self, key: u64, found: &mut Components) {
        match self.edges[..] {
            [across, down] => self.flood_along(&[across, down], key, found),
            ref edges => self.flood_along(edges, key, found),
        }
    }

    #[inline(always)]
    fn flood_along(&self, edges: &[(u32, u64)], key: u64, found: &mut Components) {
        let pairs = |stones: u64, &(length, starts): &(u32, u64)| stones & stones >> length & starts;
        let key = if self.takes_edges { without_spare_stones(edges, key) } else { key };
        let mut left =
            edges.iter().fold(key & self.loops, |linked, edge| linked | pairs(key, edge) | pairs(key, edge) << edge.0);
        while left != 0 {
            let mut before = 0;
            let mut own = left & left.wrapping_neg();
            while own != before && own != left {
                before = own;
                // Take several steps for each test of the loop, because the processor often mispredicts that branch.
                for _ in 0..3 {
                    own = edges.iter().fold(own, |own, &(length, starts)| {
                        own | ((own & starts) << length | own >> length & starts) & left
                    });
                }
            }
            let links = 2 * edges.iter().map(|edge| pairs(own, edge).count_ones()).sum::<u32>()
                + (own & self.loops).count_ones();
            found.weights.push((2 * own.count_ones() + links, found.keys.len()));
            found.keys.push(own);
            left &= !own;
        }
    }
}

/// Drops the stones that make no difference, in a game whose moves take the two ends of an edge. Call a stone a *hub*
/// if it has a leaf as a neighbour. A stone whose neighbours are all hubs can only be taken together with a hub, and
/// that hub's own leaf would serve as well. So all such stones are dropped, except for one leaf of each hub. The game
/// stays the same in normal and in misère play. Solvers of Cram use this reduction (Lemoine and Viennot).
#[inline(always)]
fn without_spare_stones(edges: &[(u32, u64)], key: u64) -> u64 {
    let forward = |stones: u64, &(length, starts): &(u32, u64)| (stones & starts) << length & key;
    let backward = |stones: u64, &(length, starts): &(u32, u64)| stones >> length & starts & key;
    let mut linked = 0;
    let mut twice_linked = 0;
    for side in edges.iter().flat_map(|edge| [forward(key, edge), backward(key, edge)]) {
        twice_linked |= linked & side;
        linked |= side;
    }
    let leaves = linked & !twice_linked;
    let mut hubs = 0;
    let mut kept = 0;
    for edge in edges {
        let new = forward(leaves, edge) & !hubs;
        hubs |= new;
        kept |= backward(new, edge);
        let new = backward(leaves, edge) & !hubs;
        hubs |= new;
        kept |= forward(new, edge);
    }
    let others = key & !hubs;
    let needed = edges.iter().fold(hubs | kept, |needed, edge| needed | forward(others, edge) | backward(others, edge));
    if needed != linked {
        Method::SpareStones.note();
    }
    needed
}
