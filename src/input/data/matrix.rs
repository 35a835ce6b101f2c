//! Adjacency matrices: as rows of numbers, and in NIST's Matrix Market format. An entry other than 0 is an edge from
//! its row to its column.

use std::collections::BTreeSet;

use super::cells::{Item, integer, real};
use super::{Data, DataFile, Row, drop_margin};
use crate::base::diagnostic::Result;
use crate::base::words::{counted, shorten};

pub const BANNER: &str = "%%MatrixMarket";

impl<'a> DataFile<'a> {
    /// Reads an adjacency matrix. It may have a title, a header of labels, and the same labels in a first column.
    pub(super) fn matrix(&mut self) -> Result<Data> {
        let mut rows = self.matrix_rows()?;
        let is_header = |(cells, _): &Row| real(&cells[0]).is_none() || rows.len() == cells.len() + 1;
        let header = rows.first().is_some_and(is_header).then(|| rows.remove(0));
        let size = rows.len();
        let labels = match &header {
            Some((cells, _)) if cells.len() == size || cells.len() == size + 1 => cells[cells.len() - size..].to_vec(),
            Some((_, line)) => {
                return Err(self.error(line, "is no row or header of the matrix", "put `#` before a title"));
            }
            None => (1..=size).map(|vertex| vertex.to_string()).collect(),
        };
        let line = header.as_ref().map_or(self.first_line(), |header| header.1);
        let vertex = |label: &String| Ok(self.items(&(vec![label.clone(); 2], line), true)?.0.swap_remove(0));
        let vertices: Vec<Item> = labels.iter().map(vertex).collect::<Result<_>>()?;
        let mut seen = BTreeSet::new();
        if let Some(repeated) = vertices.iter().find(|&vertex| !seen.insert(vertex)) {
            let cause =
                format!("is read as the labels of the columns, but has `{}` twice", shorten(&repeated.to_string(), 30));
            return Err(self.error(line, &cause, "give a square matrix, and a different label to each column"));
        }
        let mut edges = Vec::new();
        for (((cells, line), from), label) in rows.iter().zip(&vertices).zip(&labels) {
            let has_label = header.is_some() && cells.len() == size + 1 && cells[0] == *label;
            if cells.len() != size + usize::from(has_label) {
                let cause =
                    format!("has {}, but the matrix has {}", counted(cells.len(), "cell"), counted(size, "row"));
                return Err(self.error(
                    line,
                    &cause,
                    "give a square matrix; labels of the rows must be those of the header, in order",
                ));
            }
            for (cell, to) in cells[usize::from(has_label)..].iter().zip(&vertices) {
                if self.is_edge(cell, line)? {
                    edges.push((vec![from.clone(), to.clone()], self.span(line)));
                }
            }
        }
        Ok(Data { rows: edges, vertices })
    }

    /// The rows below any title, without empty columns at the left. A row may be written as digits with nothing between
    /// them.
    fn matrix_rows(&mut self) -> Result<Vec<Row<'a>>> {
        let mut rows = match self.separator() {
            _ if self.is_bracketed() => self.bracketed_rows()?,
            Some(separator) => self.csv(separator)?,
            None => self.edge_list(),
        };
        let size = rows.len();
        let is_digits = |cell: &str| cell.len() == size && cell.bytes().all(|byte| byte.is_ascii_digit());
        for (cells, _) in rows.iter_mut().filter(|row| matches!(&row.0[..], [only] if is_digits(only))) {
            *cells = cells[0].chars().map(String::from).collect();
        }
        let width = rows.last().map_or(0, |row| row.0.len());
        let is_title = |row: &&Row| row.0.len() + 1 < width && row.1.contains(char::is_alphabetic);
        rows.drain(..rows.iter().take_while(is_title).count());
        drop_margin(&mut rows);
        Ok(rows)
    }

    fn is_edge(&mut self, entry: &str, line: &str) -> Result<bool> {
        let cause = || format!("has `{}`, which is not a number", shorten(entry, 30));
        let entry = real(entry).ok_or_else(|| self.error(line, &cause(), "write 1 for an edge, and 0 for none"))?;
        if entry != 0.0 && entry != 1.0 {
            self.warn_of_weights(line);
        }
        Ok(entry != 0.0)
    }

    /// Reads the Matrix Market format. A symmetric matrix is stored by its lower triangle, and gives each edge once,
    /// with the smaller end first.
    pub(super) fn matrix_market(&mut self) -> Result<Data> {
        let Some(banner) = self.text.lines().find(|line| !line.trim().is_empty()) else { return Ok(Data::default()) };
        let lower = banner.to_lowercase();
        let [
            "%%matrixmarket",
            "matrix",
            layout @ ("coordinate" | "array"),
            field @ ("pattern" | "integer" | "real"),
            symmetry @ ("general" | "symmetric"),
        ] = lower.split_whitespace().collect::<Vec<_>>()[..]
        else {
            let help = "start with a line such as `%%MatrixMarket matrix coordinate pattern symmetric`; the entries must be real, and the matrix general or symmetric";
            return Err(self.error(banner, "is not the banner of a graph's matrix", help));
        };
        let mut lines = self.lines();
        let sizes = lines.next().unwrap_or(banner);
        let is_symmetric = symmetry == "symmetric";
        let (size, announced) = match (layout, &sizes.split_whitespace().map(integer).collect::<Vec<_>>()[..]) {
            ("coordinate", &[Some(rows), Some(columns), Some(entries)]) if rows == columns => (rows, entries),
            ("array", &[Some(rows), Some(columns)]) if rows == columns && (0..1 << 20).contains(&rows) => {
                (rows, if is_symmetric { rows * (rows + 1) / 2 } else { rows * rows })
            }
            _ => {
                return Err(self.error(
                    sizes,
                    "is not the size of a square matrix",
                    "write `4 4 3` for 4 vertices and 3 entries",
                ));
            }
        };
        let lines: Vec<&str> = lines.collect();
        if lines.len() as i64 != announced {
            let cause = format!("announces {announced} entries, but the file has {}", lines.len());
            return Err(self.error(sizes, &cause, "check that the file is whole"));
        }
        let mut places =
            (1..=size).flat_map(|column| (if is_symmetric { column } else { 1 }..=size).map(move |row| [row, column]));
        let mut edges = Vec::new();
        for line in lines {
            let index = |cell: &str| integer(cell).filter(|index| (1..=size).contains(index));
            let entry = match (layout, field, &line.split_whitespace().collect::<Vec<_>>()[..]) {
                ("array", _, &[value]) => places.next().zip(Some(value)),
                ("coordinate", "pattern", &[row, column]) => {
                    index(row).zip(index(column)).map(|ends| (ends.into(), "1"))
                }
                ("coordinate", _, &[row, column, value]) => {
                    index(row).zip(index(column)).map(|ends| (ends.into(), value))
                }
                _ => None,
            };
            let help =
                format!("give a row and a column from 1 to {size}, and a value unless the banner says `pattern`");
            let ([row, column], value) = entry.ok_or_else(|| self.error(line, "is no entry of the matrix", &help))?;
            if self.is_edge(value, line)? {
                edges.push((if is_symmetric { [row.min(column), row.max(column)] } else { [row, column] }, line));
            }
        }
        self.numbered_graph(1, size, edges, sizes)
    }
}
