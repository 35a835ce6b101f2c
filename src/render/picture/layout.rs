//! Lays a game graph out in rows, with every move leading down (the method of Sugiyama, Tagawa and Toda).
//!
//! A position's row is the length of its longest line of play. A move that skips rows has a bend in each. A move that
//! closes a cycle is laid out backwards, and so leads up.

use crate::base::budget::Budget;
use crate::solve::{GameGraph, Vertex};

const ORDERING_ROUNDS: usize = 24;
const PLACING_ROUNDS: usize = 60;
const BETWEEN_POSITIONS: f32 = 18.0;
const BETWEEN_MOVES: f32 = 7.0;

/// The places of a graph's *points*. The vertices come first, and then the bends of the moves that skip rows.
pub struct Layout {
    /// Each point's row, counted from the top.
    pub row: Vec<usize>,
    /// The horizontal place of each point's middle.
    pub x: Vec<f32>,
    /// For each move other than a pass, the points that it runs through, from the top down.
    pub routes: Vec<Vec<usize>>,
    /// For each route, whether the move leads up.
    pub leads_up: Vec<bool>,
    pub width: f32,
    rows: Vec<Vec<usize>>,
    widths: Vec<f32>,
    /// For each point, its neighbours in the row above and in the row below.
    joined: Vec<[Vec<usize>; 2]>,
}

impl Layout {
    /// `widths` has the width of each vertex's box.
    pub fn new(graph: &GameGraph, start: Vertex, mut widths: Vec<f32>) -> Layout {
        // In the postorder of a depth-first search, only a move that closes a cycle leads to a later vertex.
        let mut order = Vec::new();
        let mut seen = vec![false; graph.positions()];
        for root in [start].into_iter().chain(graph.vertices()) {
            graph.visit_below(root, &mut seen, &mut order, &Budget::unlimited()).expect("there is no limit");
        }
        let mut rank = vec![0; graph.positions()];
        order.iter().enumerate().for_each(|(place, &vertex)| rank[vertex as usize] = place);
        let moves =
            graph.vertices().flat_map(|from| graph.options(from).iter().map(move |&to| [from as usize, to as usize]));
        let downward =
            |[from, to]: [usize; 2]| if rank[from] < rank[to] { ([to, from], true) } else { ([from, to], false) };
        let (moves, leads_up): (Vec<_>, Vec<_>) = moves.filter(|[from, to]| from != to).map(downward).unzip();
        let mut heights = vec![0; graph.positions()];
        for vertex in order.into_iter().map(|vertex| vertex as usize) {
            let below = moves.iter().filter(|[upper, _]| *upper == vertex);
            heights[vertex] = below.map(|&[_, lower]| heights[lower] + 1).max().unwrap_or(0);
        }
        let top = heights.iter().copied().max().unwrap_or(0);
        let mut row: Vec<usize> = heights.iter().map(|height| top - height).collect();
        let mut routes = Vec::new();
        for [from, to] in moves {
            let first_bend = row.len();
            row.extend(row[from] + 1..row[to]);
            routes.push([from].into_iter().chain(first_bend..row.len()).chain([to]).collect::<Vec<_>>());
        }
        widths.resize(row.len(), 0.0);
        let mut rows = vec![Vec::new(); top + 1];
        let mut joined = vec![[Vec::new(), Vec::new()]; row.len()];
        row.iter().enumerate().for_each(|(point, &own)| rows[own].push(point));
        for pair in routes.iter().flat_map(|route| route.windows(2)) {
            joined[pair[0]][1].push(pair[1]);
            joined[pair[1]][0].push(pair[0]);
        }
        let mut layout = Layout { x: vec![0.0; row.len()], row, routes, leads_up, width: 0.0, rows, widths, joined };
        layout.order();
        layout.place();
        layout
    }

    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// The mean x of `others`, or the x of `point` if `others` is empty.
    fn mean<'a>(&self, point: usize, others: impl Iterator<Item = &'a usize>) -> f32 {
        let (sum, count) = others.fold((0.0, 0), |(sum, count), &other| (sum + self.x[other], count + 1));
        if count == 0 { self.x[point] } else { sum / count as f32 }
    }

    /// The barycentre heuristic: sorts each row by the mean place of its neighbours, sweeping down and up in turn, and
    /// keeps the order with the fewest crossings.
    fn order(&mut self) {
        (0..self.rows()).for_each(|row| self.number(row));
        let mut best = (self.crossings(), self.rows.clone());
        for side in (0..ORDERING_ROUNDS).map(|round| round % 2) {
            for step in 0..self.rows() {
                let row = if side == 0 { step } else { self.rows() - 1 - step };
                let mut keyed: Vec<_> = self.rows[row]
                    .iter()
                    .map(|&point| (self.mean(point, self.joined[point][side].iter()), point))
                    .collect();
                keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
                self.rows[row] = keyed.into_iter().map(|(_, point)| point).collect();
                self.number(row);
            }
            let crossings = self.crossings();
            if crossings < best.0 {
                best = (crossings, self.rows.clone());
            }
        }
        self.rows = best.1;
    }

    /// Spaces a row's points evenly between 0 and 1, in their present order.
    fn number(&mut self, row: usize) {
        let count = self.rows[row].len() as f32;
        self.rows[row].iter().enumerate().for_each(|(at, &point)| self.x[point] = (at as f32 + 0.5) / count);
    }

    fn crossings(&self) -> usize {
        let in_row = |row: &Vec<usize>| {
            let lines: Vec<(f32, f32)> = row
                .iter()
                .flat_map(|&point| self.joined[point][1].iter().map(move |&below| (self.x[point], self.x[below])))
                .collect();
            lines.iter().map(|a| lines.iter().filter(|b| a.0 < b.0 && a.1 > b.1).count()).sum::<usize>()
        };
        self.rows.iter().map(in_row).sum()
    }

    /// Moves each point towards its neighbours, as far as the order and the gaps allow.
    fn place(&mut self) {
        self.x.fill(0.0);
        for round in 0..PLACING_ROUNDS {
            (0..self.rows()).for_each(|row| self.place_row(if round % 2 == 0 { row } else { self.rows() - 1 - row }));
        }
        let edges = |side: f32| self.x.iter().zip(&self.widths).map(move |(x, width)| x + side * width / 2.0);
        let left = edges(-1.0).fold(f32::MAX, f32::min);
        let right = edges(1.0).fold(f32::MIN, f32::max);
        self.x.iter_mut().for_each(|x| *x -= left);
        self.width = right - left;
    }

    /// Places one row by pooling adjacent violators: points that would come too close are grouped, and move together.
    fn place_row(&mut self, row: usize) {
        let points = &self.rows[row];
        let mut offsets = vec![0.0];
        for pair in points.windows(2) {
            let [a, b] = [self.widths[pair[0]], self.widths[pair[1]]];
            offsets.push(
                offsets[offsets.len() - 1]
                    + (a + b) / 2.0
                    + if a + b > 0.0 { BETWEEN_POSITIONS } else { BETWEEN_MOVES },
            );
        }
        let mut pools: Vec<(f32, usize)> = Vec::new();
        for (&point, offset) in points.iter().zip(&offsets) {
            let mut pool = (self.mean(point, self.joined[point].iter().flatten()) - offset, 1);
            while let Some(earlier) = pools.pop_if(|earlier| earlier.0 / earlier.1 as f32 > pool.0 / pool.1 as f32) {
                pool = (pool.0 + earlier.0, pool.1 + earlier.1);
            }
            pools.push(pool);
        }
        let shifts = pools.into_iter().flat_map(|(sum, count)| std::iter::repeat_n(sum / count as f32, count));
        points.iter().zip(offsets).zip(shifts).for_each(|((&point, offset), shift)| self.x[point] = offset + shift);
    }
}
