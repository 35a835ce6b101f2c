//! The form of a set of stones, in a game that depends only on the subgraph that they induce. It is found by colour
//! refinement as in `form`, but several times faster: an absent stone simply has the colour 0, so no branch has to test
//! for it.

#![expect(clippy::cast_possible_truncation, reason = "the casts take fields out of packed words")]

use crate::plan::set_bits;

const ROUNDS: usize = 4;
/// Colours have this bit set, and the numbers of stones do not.
const UNNUMBERED: u32 = 1 << 31;
/// More than the most stones that a board has. Indices are taken modulo this, which removes their bounds checks.
const ROOM: usize = 1 << 13;

type Marks = [u32; ROOM];

#[derive(Clone)]
pub struct GraphFormBuilder {
    /// For each stone in turn, its neighbours, filled up to a multiple of four with a stone that is never there.
    neighbours: Vec<[u16; 4]>,
    starts: Vec<u32>,
    /// For each stone: 0 if it is absent; otherwise its colour, and in the end its number from 1. There are two such
    /// tables, because refinement reads one and writes the other.
    marks: Box<[Marks; 2]>,
    stones: Vec<u16>,
    order: Box<[u16; ROOM]>,
    later: Vec<u64>,
    form: Vec<u16>,
}

impl GraphFormBuilder {
    pub fn new(graph: &[Vec<u16>]) -> GraphFormBuilder {
        let mut neighbours = Vec::new();
        let mut starts = vec![0];
        let nobody = graph.len() as u16;
        for near in graph {
            let four = |first: usize| std::array::from_fn(|at| near.get(first + at).copied().unwrap_or(nobody));
            neighbours.extend((0..near.len().max(1)).step_by(4).map(four));
            starts.push(neighbours.len() as u32);
        }
        let marks = Box::new([[0; ROOM]; 2]);
        let order = Box::new([0; ROOM]);
        let form = vec![0; 5 * neighbours.len() + 1];
        GraphFormBuilder { neighbours, starts, marks, stones: Vec::new(), order, later: Vec::new(), form }
    }

    /// The form of the set `key`. For each stone in the new order, it has the numbers of the neighbours that come
    /// later, and then 0.
    pub fn form(&mut self, key: &[u64]) -> &[u16] {
        if self.neighbours.len() + 1 == self.starts.len() { self.write::<true>(key) } else { self.write::<false>(key) }
    }

    /// `THIN` is whether no stone has more than four neighbours, as on a grid.
    fn write<const THIN: bool>(&mut self, key: &[u64]) -> &[u16] {
        let GraphFormBuilder { neighbours, starts, marks, stones, order, later, form } = self;
        let near = |stone: usize| match THIN {
            true => std::slice::from_ref(&neighbours[stone]),
            false => &neighbours[starts[stone] as usize..starts[stone + 1] as usize],
        };
        let [marks, next] = &mut **marks;
        stones.clear();
        set_bits(key).for_each(|stone| stones.push(stone as u16));
        let stones = || stones.iter().map(|&stone| stone as usize % ROOM);
        let refine = |old: &Marks, new: &mut Marks| {
            for stone in stones() {
                let sum = near(stone)
                    .as_flattened()
                    .iter()
                    .fold(0, |sum: u64, &other| sum + u64::from(old[other as usize % ROOM]));
                new[stone] =
                    ((sum.wrapping_mul(sum) ^ sum).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32 | UNNUMBERED;
            }
        };
        stones().for_each(|stone| marks[stone] = UNNUMBERED | 0x1234_5677);
        for _ in 0..ROUNDS / 2 {
            refine(marks, next);
            refine(next, marks);
        }
        let mut numbered = 0;
        let mut length = 0;
        for done in 0..stones().len() {
            if done == numbered {
                let first =
                    stones().map(|stone| u64::from(marks[stone]) << 16 | stone as u64).max().expect("a stone is left");
                numbered += 1;
                order[done] = first as u16;
                marks[first as usize % ROOM] = numbered as u32;
            }
            let entry = |other: u16| u64::from(marks[other as usize % ROOM]) << 16 | u64::from(other);
            let own = near(order[done % ROOM] as usize);
            let four = sorted(own[0].map(entry));
            if !THIN {
                later.clear();
                later.extend(own.as_flattened().iter().map(|&other| entry(other)));
                later.sort_unstable();
            }
            // To avoid branches, every entry is written, but the two counters advance only past the entries that count.
            for &entry in if THIN { &four[..] } else { &later[..] } {
                let mark = (entry >> 16) as u32;
                let stone = entry as usize % ROOM;
                order[numbered % ROOM] = stone as u16;
                numbered += usize::from(mark >= UNNUMBERED);
                let number = std::hint::select_unpredictable(mark >= UNNUMBERED, numbered as u32, mark);
                marks[stone] = number;
                form[length] = number as u16;
                length += usize::from(mark > done as u32);
            }
            form[length] = 0;
            length += 1;
        }
        stones().for_each(|stone| (marks[stone], next[stone]) = (0, 0));
        &form[..length]
    }
}

#[inline(always)]
fn sorted(mut four: [u64; 4]) -> [u64; 4] {
    for (low, high) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
        (four[low], four[high]) = (four[low].min(four[high]), four[low].max(four[high]));
    }
    four
}
