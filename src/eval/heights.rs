//! The built-in `heights`: the longest paths of an acyclic graph.

use super::{Meter, Value, ops};
use crate::base::convert::Convert;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::words::shorten;

/// For each vertex from 0, the length of the longest path from it along the edges `pairs`. Fails if they have a cycle.
///
/// This is Kahn's topological sort on the reversed graph: a vertex has its height once all its successors have theirs.
pub fn heights(pairs: &Value, meter: &mut Meter) -> Result<Value> {
    meter.allocate(pairs.len())?;
    let vertex = |end: Value| ops::non_negative(end.int(), "a vertex of `heights`").map(|end| end.to_usize());
    let edge = |pair: Value| pair.elements().map(vertex).collect::<Result<Vec<_>>>().map(|ends| (ends[1], ends[0]));
    let mut backwards = pairs.elements().map(edge).collect::<Result<Vec<_>>>()?;
    backwards.sort_unstable();
    let count = backwards.iter().map(|&(to, from)| to.max(from) + 1).max().unwrap_or(0);
    let mut list = meter.allocate(count as u128).map_err(|failure| match failure.code {
        Code::CollectionTooLarge => failure.help(format!(
            "`heights` has an entry for each number up to the greatest vertex, {}; number the vertices without large gaps",
            count - 1
        )),
        _ => failure,
    })?;
    let mut out_degree = vec![0u32; count];
    let mut heights = vec![0; count];
    backwards.iter().for_each(|&(_, from)| out_degree[from] += 1);
    let mut ready: Vec<usize> = (0..count).filter(|&vertex| out_degree[vertex] == 0).collect();
    while let Some(vertex) = ready.pop() {
        let first = backwards.partition_point(|&(to, _)| to < vertex);
        for &(_, from) in backwards[first..].iter().take_while(|&&(to, _)| to == vertex) {
            heights[from] = heights[from].max(heights[vertex] + 1);
            out_degree[from] -= 1;
            ready.extend((out_degree[from] == 0).then_some(from));
        }
    }
    backwards.retain(|&(to, _)| out_degree[to] > 0);
    if !backwards.is_empty() {
        return Err(cycle(&backwards, count));
    }
    list.extend(heights.into_iter().map(Value::Int));
    Ok(Value::List(list.into()))
}

/// The error that shows a cycle. `backwards` has the edges, as (to, from), that the topological sort left over. Each
/// leads to the start of another, so following them ends in a cycle.
fn cycle(backwards: &[(usize, usize)], count: usize) -> Diagnostic {
    let mut next = vec![0; count];
    backwards.iter().for_each(|&(to, from)| next[from] = to);
    let first = (0..count).fold(backwards[0].0, |vertex, _| next[vertex]);
    let rest = std::iter::successors(Some(next[first]), |&vertex| (vertex != first).then(|| next[vertex]));
    let path = rest.fold(first.to_string(), |path, vertex| path + &format!(" → {vertex}"));
    Diagnostic::error(Code::CyclicGraph, format!("the graph has the cycle {}", shorten(&path, 200)))
        .help("play on it might never end, so it has no Grundy values; remove one of those edges")
}
