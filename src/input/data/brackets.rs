//! Rows in brackets, as Python prints them: `[(1, 2), (2, 3)]` on any number of lines. Each innermost pair of brackets
//! is a row. But if edges are wanted and the tuples come in twos, as in `[((0, 0), (0, 1)), …]`, each tuple is a
//! vertex.

use super::cells::real;
use super::edge_list::words;
use super::{Data, DataFile, Row};
use crate::base::diagnostic::Result;

const OPENING: [char; 3] = ['(', '[', '{'];
const CLOSING: [char; 3] = [')', ']', '}'];

/// An innermost pair of brackets.
struct Innermost<'a> {
    row: Row<'a>,
    /// What encloses the row: the brackets around it, identified by a serial number, or else its line.
    holder: Holder<'a>,
}

#[derive(Clone, Copy, PartialEq)]
enum Holder<'a> {
    Brackets(usize),
    Line(usize, &'a str),
}

impl<'a> DataFile<'a> {
    /// Whether the file starts with a row in brackets. Words in brackets with no quote or comma are a title instead.
    pub(super) fn is_bracketed(&self) -> bool {
        let code = self.first_line().split('#').next().unwrap_or_default().trim();
        code.starts_with(OPENING) && (!code.contains(char::is_alphabetic) || code.contains(['\'', '"', ',']))
    }

    pub(super) fn bracketed(&mut self) -> Result<Data> {
        let found = self.innermost()?;
        let held: Vec<&[Innermost]> = found.chunk_by(|a, b| a.holder == b.holder).collect();
        let is_edge = |own: &&[Innermost]| {
            own.len() == 2 && !matches!(own[0].holder, Holder::Line(_, line) if line.ends_with(','))
        };
        let has_attributes = self.lines().any(|line| before_attributes(line) != line.trim());
        if self.width == Some(2) && (held.len() > 1 || has_attributes) && held.iter().all(is_edge) {
            let help = "if each tuple is an edge, give each a line of its own";
            self.warn(self.first_line(), "each two tuples are read as the ends of one edge", help);
            let end = |end: &Innermost| format!("({})", end.row.0.join(", "));
            let rows = held.iter().map(|ends| self.items(&(ends.iter().map(end).collect(), ends[0].row.1), true));
            return Ok(Data { rows: rows.collect::<Result<_>>()?, vertices: Vec::new() });
        }
        let mut rows: Vec<Row> = found.into_iter().map(|own| own.row).collect();
        self.drop_weights(&mut rows);
        let with_names = self.width == Some(2) && self.text.contains(['\'', '"']);
        let rows = rows.iter().map(|row| self.items(row, with_names)).collect::<Result<_>>()?;
        Ok(Data { rows, vertices: Vec::new() })
    }

    /// The innermost pairs of brackets, as rows.
    pub(super) fn bracketed_rows(&mut self) -> Result<Vec<Row<'a>>> {
        Ok(self.innermost()?.into_iter().map(|own| own.row).collect())
    }

    fn innermost(&mut self) -> Result<Vec<Innermost<'a>>> {
        let mut found = Vec::new();
        let mut empty = None;
        let mut open = Vec::<(usize, &str)>::new();
        let mut opened = 0;
        for (number, whole) in self.lines().enumerate() {
            let code = whole.split('#').next().unwrap_or_default().trim();
            let line = if open.is_empty() { before_attributes(code) } else { code };
            match code[line.len()..].trim() {
                weight if real(weight).is_some() => self.warn_of_weights(whole),
                attributes => self.warn_of_attributes(attributes, whole),
            }
            let mut is_innermost = false;
            for piece in line.split_inclusive(|c| OPENING.contains(&c) || CLOSING.contains(&c)) {
                let inside = piece.trim_end_matches(OPENING).trim_end_matches(CLOSING);
                let cells = words(&inside.replace([',', ';'], " ").replace('\'', "\""));
                let is_row = is_innermost && piece.ends_with(CLOSING);
                if !cells.is_empty() && !is_row || piece.ends_with(CLOSING) && open.pop().is_none() {
                    let help = "write each row within one line, as in `(1, 2)`; for JSON, write `@json:FILE`";
                    return Err(self.error(piece.trim(), "has something outside the brackets of a row", help));
                }
                let holder = open.last().map_or(Holder::Line(number, line), |&(outer, _)| Holder::Brackets(outer));
                empty = empty.or((is_row && cells.is_empty()).then_some(piece));
                found.extend((!cells.is_empty()).then_some(Innermost { row: (cells, inside), holder }));
                is_innermost = piece.ends_with(OPENING);
                opened += 1;
                open.extend(is_innermost.then_some((opened, piece)));
            }
        }
        if let Some((_, piece)) = open.first() {
            return Err(self.error(piece, "opens a bracket that is never closed", "check that the file is whole"));
        }
        match empty.filter(|_| !found.is_empty()) {
            Some(piece) => Err(self.error(piece, "has brackets with nothing in them", "fill the row, or take it out")),
            None => Ok(found),
        }
    }
}

/// A line of two tuples without the attributes or the weight that NetworkX writes after them.
fn before_attributes(line: &str) -> &str {
    let line = line.trim();
    let end = line.match_indices(')').nth(1).map(|(at, _)| at + 1).filter(|_| line.starts_with('('));
    let is_extra = |rest: &str| rest == "{}" || rest.starts_with('{') && rest.contains(':') || real(rest).is_some();
    end.filter(|&end| is_extra(line[end..].trim())).map_or(line, |end| &line[..end])
}
