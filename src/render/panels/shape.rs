//! How the elements of a set are arranged on a drawn board. This is inferred from the elements and the rule, never from
//! the game's name.

use std::collections::BTreeSet;

use serde::Serialize;

use super::stress::{Edge, Point, distances, places};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::eval::{PartValue, Position, Scheme, Value};
use crate::render::board::Grid;
use crate::solve::Game;

/// The most positions that are examined to find the ground vertex.
const MAX_TRIED: usize = 300;
/// A token's moves are drawn as arrows only if it has at most this many places.
const MAX_TOKEN_PLACES: usize = 100;

#[derive(Serialize)]
#[serde(tag = "form", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Shape {
    Row,
    /// Each element's column and row.
    Grid {
        places: Vec<[usize; 2]>,
    },
    /// The elements are the vertices.
    Graph {
        places: Vec<Point>,
        edges: Vec<Edge>,
        is_directed: bool,
    },
    /// The elements are the edges.
    Edges {
        places: Vec<Point>,
        edges: Vec<Edge>,
        ground: Option<usize>,
    },
}

impl Shape {
    pub fn of_elements(elements: &[Value]) -> Shape {
        let places = |grid: Grid| grid.cells.into_iter().map(|(row, column)| [column, row]).collect();
        Grid::of(elements).map_or(Shape::Row, |grid| Shape::Grid { places: places(grid) })
    }

    pub fn of_x(game: &Game, start: &Position, budget: &Budget) -> Result<Shape> {
        let scheme = &game.scheme;
        if let Some((vertices, edges)) = as_edges(scheme) {
            let ground = ground(game, start, vertices, &edges, budget);
            return Ok(Shape::Edges { places: places(vertices, &edges, ground, budget)?, edges, ground });
        }
        let plain = Shape::of_elements(scheme.vertices());
        let neighbours = scheme.adjacency().iter().enumerate();
        let adjacent =
            neighbours.flat_map(|(a, others)| others.iter().map(move |&b| [a, b as usize])).filter(|[a, b]| a < b);
        let (edges, is_directed) = match plain {
            Shape::Row if scheme.module.adjacent.is_some() => (adjacent.collect(), false),
            Shape::Row => (token_moves(game, budget).unwrap_or_default(), true),
            _ => (Vec::new(), false),
        };
        if edges.is_empty() {
            return Ok(plain);
        }
        Ok(Shape::Graph { places: places(scheme.vertices().len(), &edges, None, budget)?, edges, is_directed })
    }
}

/// The elements of X as the edges of a graph: its number of vertices, and each element's two ends. `None` unless the
/// elements are pairs that are adjacent exactly when they share an end.
fn as_edges(scheme: &Scheme) -> Option<(usize, Vec<Edge>)> {
    scheme.module.adjacent.as_ref()?;
    let ends = |element: &Value| match element {
        Value::Tuple(_) | Value::Set(_) if element.len() == 2 => {
            let mut numbers =
                element.elements().map(|end| if let Value::Int(number) = end { Some(number) } else { None });
            Some([numbers.next()??, numbers.next()??])
        }
        _ => None,
    };
    let pairs: Vec<[i64; 2]> = scheme.vertices().iter().map(ends).collect::<Option<_>>()?;
    let is_as_adjacent = pairs.iter().zip(scheme.adjacency()).enumerate().all(|(at, (own, neighbours))| {
        let touching =
            (0..pairs.len()).filter(|&other| other != at && pairs[other].iter().any(|end| own.contains(end)));
        touching.eq(neighbours.iter().map(|&other| other as usize))
    });
    let names: Vec<i64> = pairs.iter().flatten().copied().collect::<BTreeSet<_>>().into_iter().collect();
    let edges = pairs.iter().map(|pair| pair.map(|end| names.partition_point(|&name| name < end))).collect();
    (is_as_adjacent && !pairs.is_empty()).then_some((names.len(), edges))
}

/// The ground, as in Hackenbush: the first vertex to which all remaining edges are connected in every position tried.
/// `None` if no vertex is like that, or if all are and there are several edges.
fn ground(game: &Game, start: &Position, vertices: usize, edges: &[Edge], budget: &Budget) -> Option<usize> {
    game.scheme.is_on_stones().then_some(())?;
    let mut space = game.space.clone();
    let budget = &budget.at_most(1 << 20);
    let mut tried = vec![start.clone()];
    for next in 0.. {
        let Some(position) = tried.get(next).filter(|_| tried.len() < MAX_TRIED) else { break };
        tried.extend(space.options(position, budget).ok()?);
    }
    let mut candidates: Vec<usize> = (0..vertices).collect();
    for position in tried.iter().take(MAX_TRIED) {
        let left: Vec<Edge> = position.stones().iter().map(|&stone| edges[stone as usize]).collect();
        let Some(&[first, _]) = left.first() else { continue };
        let from_first = distances(vertices, &left, &[first]).remove(0);
        let is_connected = left.iter().all(|edge| from_first[edge[0]].is_some());
        candidates.retain(|&vertex| is_connected && from_first[vertex].is_some());
    }
    candidates.first().copied().filter(|_| candidates.len() < vertices || edges.len() == 1)
}

/// The moves between the elements of X, or `None` unless a position is a single token on one of a few elements.
fn token_moves(game: &Game, budget: &Budget) -> Option<Vec<Edge>> {
    let count = game.scheme.vertices().len();
    matches!(&game.scheme.module.parts[..], [only] if only.is_element && count <= MAX_TOKEN_PLACES).then_some(())?;
    let mut space = game.space.clone();
    let at = |index: usize| Position::Parts(vec![PartValue::Element(index as u64)]);
    let mut edges = Vec::new();
    for from in 0..count {
        let options = space.options(&at(from), budget).ok()?;
        edges.extend((0..count).filter(|&to| options.contains(&at(to))).map(|to| [from, to]));
    }
    Some(edges)
}
