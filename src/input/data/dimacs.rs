//! The graph formats of the DIMACS and PACE challenges: a line `p KIND VERTICES EDGES`, and then one edge to a line.

use super::cells::integer;
use super::edge_list::words;
use super::{Data, DataFile};
use crate::base::diagnostic::Result;
use crate::base::words::{counted, grouped};

impl<'a> DataFile<'a> {
    fn dimacs_lines(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.lines().filter(|line| !line.split_whitespace().next().is_some_and(|kind| kind.eq_ignore_ascii_case("c")))
    }

    pub(super) fn has_problem_line(&self) -> bool {
        self.dimacs_lines().next().and_then(announced).is_some()
    }

    pub(super) fn dimacs(&mut self) -> Result<Data> {
        let mut lines = self.dimacs_lines();
        let Some(problem) = lines.next() else { return Ok(Data::default()) };
        let help = "start with a line such as `p edge 5 7`, for 5 vertices and 7 edges";
        let [vertices, edges] = announced(problem).ok_or_else(|| self.error(problem, "is no problem line", help))?;
        let mut rows = Vec::new();
        for line in lines {
            let mut cells = words(line);
            match cells.first().map(|kind| kind.to_lowercase()).as_deref() {
                Some("e" | "a") => drop(cells.remove(0)),
                Some(first) if integer(first).is_some() => {}
                _ => {
                    let help = "write `e 1 2` or `1 2` for an edge, and `c` before a comment";
                    return Err(self.error(line, "is no edge or comment of a DIMACS graph", help));
                }
            }
            if cells.len() == 3 && self.width == Some(2) {
                self.warn_of_weights(line);
                cells.pop();
            }
            rows.push((cells, line));
        }
        if edges != rows.len() as i64 {
            let message =
                format!("this announces {}, but the file has {}", counted(edges, "edge"), grouped(rows.len()));
            self.warn(problem, &message, "those that it has are used; check that the file is whole");
        }
        let ends = || {
            rows.iter().flat_map(|(cells, line)| cells.iter().take(2).filter_map(|end| Some((integer(end)?, *line))))
        };
        let first = i64::from(ends().all(|(end, _)| end != 0));
        if first == 0 {
            self.warn(
                problem,
                "the file has a vertex 0, so its vertices are taken to count from 0",
                "this format counts from 1",
            );
        }
        if let Some((_, line)) = ends().find(|(end, _)| end.saturating_sub(first) >= vertices) {
            self.warn(
                line,
                &format!("the file announces only {} vertices", grouped(vertices)),
                "the edge is used as it stands",
            );
        }
        let rows = rows.iter().map(|row| self.items(row, false)).collect::<Result<_>>()?;
        Ok(Data { rows, ..self.numbered_graph(first, vertices, Vec::new(), problem)? })
    }
}

/// The numbers of vertices and edges in a line such as `p edge 5 7`, or `None` if the line has another form.
fn announced(line: &str) -> Option<[i64; 2]> {
    match &words(line)[..] {
        [p, _, vertices, edges] if p.eq_ignore_ascii_case("p") => Some([integer(vertices)?, integer(edges)?]),
        _ => None,
    }
}
