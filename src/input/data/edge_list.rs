//! Edge lists and adjacency lists, as NetworkX writes them and as people type them.

use super::cells::{has_words, is_cell_error};
use super::{Data, DataFile, Row};
use crate::base::diagnostic::Result;

impl<'a> DataFile<'a> {
    pub(super) fn edge_list(&mut self) -> Vec<Row<'a>> {
        let lines = self.lines();
        let row = |line: &'a str| {
            let bare = before_comment(line);
            self.warn_of_attributes(line[bare.len()..].trim(), line);
            Some((words(bare), line)).filter(|row| !row.0.is_empty())
        };
        lines.filter_map(row).collect()
    }

    /// Warns if `rest`, the text after the ends of an edge, holds attributes such as `{'weight': 2}`.
    pub(super) fn warn_of_attributes(&mut self, rest: &str, line: &str) {
        if rest.starts_with('{') && !rest.starts_with("{}") {
            self.warn(line, "the attributes of the edges are not read", "only the two ends of each edge are used");
        }
    }

    /// Reads an adjacency list: each line has a vertex, followed by its successors.
    pub(super) fn adjacency_list(&mut self) -> Result<Data> {
        let mut data = Data::default();
        for line in self.lines() {
            let bare = line.split('#').next().unwrap_or_default().replace("->", " ");
            let mut depth = 0;
            let is_gap = |c: char| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                depth == 0 && (c.is_whitespace() || ",;:".contains(c))
            };
            let cells: Vec<&str> = bare.split(is_gap).filter(|cell| !cell.is_empty()).collect();
            let Some((first, others)) = cells.split_first() else { continue };
            let pair =
                |other: &str| (vec![first.trim_matches('"').to_owned(), other.trim_matches('"').to_owned()], line);
            data.vertices.push(self.items(&pair(first), true)?.0.swap_remove(0));
            for other in others {
                data.rows.push(self.items(&pair(other), true)?);
            }
        }
        Ok(data)
    }
}

/// A line without its comment or its attributes. If the text before them has letters, they count only after a space,
/// because a name may contain `#` or `{`.
pub fn before_comment(line: &str) -> &str {
    let is_remark = |&at: &usize| {
        let (before, rest) = line.split_at(at);
        let is_apart = before.ends_with(' ') && (rest.starts_with('{') || rest.starts_with("# "));
        (is_apart || !has_words(before)) && !is_cell_error(rest)
    };
    line.find(['#', '{']).or(line.find("//")).filter(is_remark).map_or(line, |at| line[..at].trim_end_matches(' '))
}

/// The cells of a line that has no separator but spaces, arrows or dashes.
pub fn words(line: &str) -> Vec<String> {
    let line = ["->", "--", "→", "–", " - "].iter().fold(line.to_owned(), |line, arrow| line.replace(arrow, " "));
    let mut is_quoted = false;
    let is_gap = |c: char| {
        is_quoted ^= c == '"';
        c.is_whitespace() && !is_quoted
    };
    let cells = line.split(is_gap).map(|word| word.trim_end_matches([';', ',']).trim_matches('"'));
    let halves = |word: &str| {
        word.split_once('-')
            .filter(|(a, b)| [a, b].iter().all(|half| half.parse::<u64>().is_ok()))
            .map_or(vec![word.to_owned()], |(a, b)| vec![a.to_owned(), b.to_owned()])
    };
    cells.filter(|word| !word.is_empty()).flat_map(halves).collect()
}
