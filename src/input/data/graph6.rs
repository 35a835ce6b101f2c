//! Brendan McKay's graph6, sparse6 and digraph6, as nauty's `formats.txt` defines them. Each line is one graph, with
//! six bits in each byte.

use super::{Data, DataFile, MAX_VERTICES};
use crate::base::diagnostic::Result;

const HEADERS: [&str; 3] = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];

/// A graph on the vertices from 1 to `vertices`. An undirected edge is listed once, with its smaller end first.
pub struct Graph {
    pub vertices: i64,
    pub edges: Vec<[i64; 2]>,
}

/// A line without its white space and its optional header, such as `>>graph6<<`. The result may be empty.
pub fn bare(line: &str) -> &str {
    let line = line.trim();
    HEADERS.iter().find_map(|header| line.strip_prefix(header)).unwrap_or(line)
}

/// The graph that `text` encodes, or a phrase that says what is wrong with the text.
pub fn decode(text: &str) -> Result<Graph, &'static str> {
    let body = text.strip_prefix([':', '&']).unwrap_or(text).as_bytes();
    if !body.iter().all(|byte| (63..=126).contains(byte)) {
        return Err("has a character that no graph6, sparse6 or digraph6 graph has");
    }
    let (size, rest) = match body {
        [126, 126, rest @ ..] => rest.split_at_checked(6),
        [126, rest @ ..] => rest.split_at_checked(3),
        _ => body.split_at_checked(1),
    }
    .ok_or("ends before its number of vertices does")?;
    let vertices = size.iter().fold(0, |number, &byte| number << 6 | i64::from(byte - 63));
    if vertices > MAX_VERTICES {
        return Err("has more than 2^20 vertices");
    }
    let bits = rest.iter().flat_map(|&byte| (0..6).rev().map(move |bit| (byte - 63) >> bit & 1 == 1));
    let has_length = |bits: i64| {
        (rest.len() as i64 == (bits + 5) / 6).then_some(()).ok_or("is too long or too short for its number of vertices")
    };
    let edges = if text.starts_with(':') {
        sparse_edges(vertices, bits)
    } else if text.starts_with('&') {
        has_length(vertices * vertices)?;
        chosen((1..=vertices).flat_map(|from| (1..=vertices).map(move |to| [from, to])), bits)
    } else {
        has_length(vertices * (vertices - 1) / 2)?;
        chosen((1..=vertices).flat_map(|larger| (1..larger).map(move |smaller| [smaller, larger])), bits)
    };
    Ok(Graph { vertices, edges })
}

/// The pairs whose bit is set.
fn chosen(pairs: impl Iterator<Item = [i64; 2]>, bits: impl Iterator<Item = bool>) -> Vec<[i64; 2]> {
    pairs.zip(bits).filter_map(|(pair, is_edge)| is_edge.then_some(pair)).collect()
}

/// Decodes the edges of sparse6. Each record is a bit, which advances the current vertex if set, and then a vertex. A
/// greater vertex becomes the current one, and any other is joined to it. An incomplete record is padding.
fn sparse_edges(vertices: i64, mut bits: impl Iterator<Item = bool>) -> Vec<[i64; 2]> {
    let width = i64::BITS - (vertices - 1).max(0).leading_zeros();
    let mut edges = Vec::new();
    let mut current = 0;
    while let Some(moves_on) = bits.next()
        && let Some(other) = (0..width).try_fold(0, |number, _| Some(number << 1 | i64::from(bits.next()?)))
    {
        current += i64::from(moves_on);
        if other > current {
            current = other;
        } else if current < vertices {
            edges.push([other + 1, current + 1]);
        }
    }
    edges
}

impl DataFile<'_> {
    pub(super) fn graph6(&mut self) -> Result<Data> {
        let mut lines = self.text.lines().map(bare).filter(|line| !line.is_empty());
        let Some(line) = lines.next() else { return Ok(Data::default()) };
        let help = "for another format, name it, as in `@edges:FILE`";
        let graph = decode(line).map_err(|cause| self.error(line, cause, help))?;
        if let Some(second) = lines.next() {
            let help = "`-p` takes one graph; for one row for each, use `--each` in its place";
            return Err(self.error(second, "is past the file's first graph", help));
        }
        self.numbered_graph(1, graph.vertices, graph.edges.into_iter().map(|ends| (ends, line)).collect(), line)
    }
}

#[cfg(test)]
mod tests {
    use super::decode;

    /// The graphs are the examples of nauty's `formats.txt`, with 1 added to each vertex.
    #[test]
    fn the_examples_of_the_specification_are_read() {
        let read = |text| decode(text).map(|graph| (graph.vertices, graph.edges));
        assert_eq!(read("DQc"), Ok((5, vec![[1, 3], [2, 4], [1, 5], [4, 5]])));
        assert_eq!(read(":Fa@x^"), Ok((7, vec![[1, 2], [1, 3], [2, 3], [6, 7]])));
        assert_eq!(read("&DI?AO?"), Ok((5, vec![[1, 3], [1, 5], [4, 2], [4, 5]])));
        assert_eq!(read(":~B?x"), Ok((12345, vec![])));
        assert!(["DQ", "DQcc", "1 2", "~?", ":~~~~~~~~"].iter().all(|text| decode(text).is_err()));
    }
}
