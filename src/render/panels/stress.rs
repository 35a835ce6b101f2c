//! Lays a graph out so that distances on the page match distances in the graph. It uses stress majorisation (Gansner,
//! Koren and North), starting from classical multidimensional scaling.

#![expect(clippy::cast_possible_truncation, reason = "a count of rounds is worked out in floating point")]

use std::collections::VecDeque;

use crate::base::budget::Budget;
use crate::base::diagnostic::Result;

/// A place on the page, in units of about one edge length, with y running down.
pub type Point = [f32; 2];
pub type Edge = [usize; 2];

/// How many pairs of vertices are visited over all rounds. This takes about a tenth of a second.
const WORK: f32 = 2e7;
/// Vertices are pushed this far apart, so that their buttons do not overlap.
const LEAST_GAP: f32 = 0.68;

/// An edge that keeps this far from a vertex passes outside its button.
const CLEARANCE: f32 = 0.38;
/// The most vertices for which the layout is restarted from perturbed places, and the most such restarts.
const MAX_VERTICES_TO_RESTART: usize = 40;
const MAX_RESTARTS: usize = 24;

/// The place of each vertex. The `ground` vertex is at the bottom. Without a ground, the drawing's long side is
/// horizontal.
pub fn places(vertices: usize, edges: &[Edge], ground: Option<usize>, budget: &Budget) -> Result<Vec<Point>> {
    budget.reserve(16 * vertices * vertices)?;
    let found = distances(vertices, edges, &(0..vertices).collect::<Vec<_>>());
    // Vertices that no path joins are kept a short way apart.
    let apart = found.iter().flatten().flatten().max().map_or(1.0, |&longest| (longest as f32 + 1.0).sqrt().max(1.5));
    let wanted: Vec<Vec<f32>> =
        found.iter().map(|row| row.iter().map(|far| far.map_or(apart, |far| far as f32)).collect()).collect();
    let rounds = (WORK / (vertices * vertices) as f32).clamp(3.0, 300.0) as usize;
    let start = classical_scaling(&wanted, rounds.min(50));
    // If an edge of a small graph runs too near a vertex, the layout is restarted from perturbed places.
    let mut points = majorised(start.clone(), &wanted, ground, rounds, budget)?;
    for restart in (1..=MAX_RESTARTS).filter(|_| vertices <= MAX_VERTICES_TO_RESTART && ground.is_none()) {
        let noise = |at: usize, turn: f32| 2.0 * ((at * at * restart) as f32 * turn).fract() - 1.0;
        let perturbed = start
            .iter()
            .enumerate()
            .map(|(at, point)| [point[0] + noise(at + 1, 0.618), point[1] + noise(at + 1, 0.414)]);
        if clearance(&points, edges) < CLEARANCE {
            let candidate = majorised(perturbed.collect(), &wanted, ground, rounds, budget)?;
            points = if clearance(&candidate, edges) > clearance(&points, edges) { candidate } else { points };
        }
    }
    let scale =
        if vertices <= MAX_VERTICES_TO_RESTART { (CLEARANCE / clearance(&points, edges)).clamp(1.0, 1.5) } else { 1.0 };
    let corner = [0, 1].map(|axis| points.iter().map(|point| point[axis]).fold(f32::MAX, f32::min));
    Ok(points
        .iter()
        .map(|point| [0, 1].map(|axis| ((point[axis] - corner[axis]) * scale * 100.0).round() / 100.0))
        .collect())
}

/// The points after some rounds of stress majorisation towards the `wanted` distances, with all kept above the ground.
fn majorised(
    mut points: Vec<Point>,
    wanted: &[Vec<f32>],
    ground: Option<usize>,
    rounds: usize,
    budget: &Budget,
) -> Result<Vec<Point>> {
    let heights = ground.map_or(&[][..], |ground| &wanted[ground]);
    points.iter_mut().zip(heights).for_each(|(point, height)| *point = [point[0] + 0.3 * point[1], -height]);
    for _ in 0..rounds {
        budget.check()?;
        (0..points.len()).for_each(|vertex| points[vertex] = relaxed(vertex, &points, &wanted[vertex]));
        let level = ground.map_or(0.0, |ground| points[ground][1]);
        points
            .iter_mut()
            .zip(heights)
            .for_each(|(point, height)| point[1] = point[1].min(level - 0.75 * height.min(2.0)));
    }
    spread(&mut points, rounds.min(60), if ground.is_some() { 1.0 } else { LEAST_GAP });
    Ok(points)
}

/// The least distance from any vertex to an edge that does not end at it.
fn clearance(points: &[Point], edges: &[Edge]) -> f32 {
    let from_edge = |point: Point, [a, b]: [Point; 2]| {
        let along = ((point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1])) / gap(a, b).powi(2);
        gap(point, [0, 1].map(|axis| a[axis] + along.clamp(0.0, 1.0) * (b[axis] - a[axis])))
    };
    let pairs = edges
        .iter()
        .flat_map(|edge| (0..points.len()).filter(|vertex| !edge.contains(vertex)).map(move |vertex| (vertex, edge)));
    pairs.map(|(vertex, edge)| from_edge(points[vertex], edge.map(|end| points[end]))).fold(f32::MAX, f32::min)
}

/// For each root, the distance to each vertex with the edges taken as undirected, or `None` where no path leads.
pub fn distances(vertices: usize, edges: &[Edge], roots: &[usize]) -> Vec<Vec<Option<u16>>> {
    let mut neighbours = vec![Vec::new(); vertices];
    edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).for_each(|[a, b]| neighbours[a].push(b));
    let from = |&root: &usize| {
        let mut found = vec![None; vertices];
        let mut queue = VecDeque::from([(root, 0)]);
        found[root] = Some(0);
        while let Some((vertex, far)) = queue.pop_front() {
            for &next in &neighbours[vertex] {
                if found[next].is_none() {
                    found[next] = Some(far + 1);
                    queue.push_back((next, far + 1));
                }
            }
        }
        found
    };
    roots.iter().map(from).collect()
}

/// Places the vertices along the two principal axes of their distances, which are found by power iteration. The first
/// vertex is towards the top left.
fn classical_scaling(wanted: &[Vec<f32>], rounds: usize) -> Vec<Point> {
    let count = wanted.len();
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let mut axes: Vec<Vec<f32>> = Vec::new();
    let mut points = vec![[0.0; 2]; count];
    for (side, turn) in [0.618, 0.414].into_iter().enumerate() {
        let seed: Vec<f32> = (0..count).map(|at| (at as f32 * turn).fract() - 0.5).collect();
        let mut axis = seed.clone();
        let mut length = 0.0;
        for _ in 0..rounds {
            axis =
                wanted.iter().map(|row| row.iter().zip(&axis).map(|(far, own)| -0.5 * far * far * own).sum()).collect();
            let mean = axis.iter().sum::<f32>() / count as f32;
            let along = axes.first().map_or(0.0, |first| dot(first, &axis));
            (0..count).for_each(|at| axis[at] -= mean + axes.first().map_or(0.0, |first| along * first[at]));
            length = dot(&axis, &axis).sqrt().max(1e-3);
            axis.iter_mut().for_each(|own| *own /= length);
        }
        let scale = length.sqrt() * if axis[0] > 0.0 { -1.0 } else { 1.0 };
        // A little of the seed separates vertices that have the same distances to all the others.
        (0..count).for_each(|at| points[at][side] = scale * axis[at] + 0.02 * seed[at]);
        axes.push(axis);
    }
    points
}

/// One step of majorisation for a vertex: the weighted mean of the places at the wanted distance from each other
/// vertex.
fn relaxed(vertex: usize, points: &[Point], wanted: &[f32]) -> Point {
    let own = points[vertex];
    let mut sum = [0.0; 2];
    let mut weights = 0.0;
    for (other, &far) in points.iter().zip(wanted).filter(|(_, far)| **far > 0.0) {
        let weight = 1.0 / (far * far);
        let stretch = far / gap(own, *other);
        (0..2).for_each(|axis| sum[axis] += weight * (other[axis] + stretch * (own[axis] - other[axis])));
        weights += weight;
    }
    if weights > 0.0 { sum.map(|total| total / weights) } else { own }
}

/// Pushes apart the vertices that are closer than `least`.
fn spread(points: &mut [Point], rounds: usize, least: f32) {
    let count = points.len();
    for (a, b) in (0..rounds).flat_map(|_| 0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let push = (least / gap(points[a], points[b]) - 1.0).max(0.0) / 2.0;
        let step = [0, 1].map(|axis| push * (points[a][axis] - points[b][axis]));
        points[a] = [0, 1].map(|axis| points[a][axis] + step[axis]);
        points[b] = [0, 1].map(|axis| points[b][axis] - step[axis]);
    }
}

fn gap(a: Point, b: Point) -> f32 {
    let [across, down] = [a[0] - b[0], a[1] - b[1]];
    (across * across + down * down).sqrt().max(1e-4)
}
