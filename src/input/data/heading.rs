//! Separates the data of a CSV file or an edge list from the title and the header above it, and picks the columns to
//! read.

use std::collections::BTreeSet;

use super::cells::{Item, integer, is_mistyped_number, is_name, real};
use super::{Data, DataFile, Row, drop_margin, margin};
use crate::base::diagnostic::Result;
use crate::base::words::shorten;

/// The pairs of names that mark the two ends of an edge, as titles of columns or as keys in JSON.
pub const ENDS: [[&str; 2]; 2] = [["source", "target"], ["from", "to"]];
/// Other words that may be the title of a column of vertices, perhaps followed by a number.
const END_WORDS: [&str; 13] =
    ["u", "v", "node", "vertex", "src", "dst", "dest", "start", "end", "head", "tail", "von", "nach"];
const WEIGHT_WORDS: [&str; 7] = ["w", "weight", "cost", "length", "distance", "capacity", "value"];

impl<'a> DataFile<'a> {
    /// The data in `rows`, without any title, header and columns that are not read.
    pub(super) fn below_heading(&mut self, mut rows: Vec<Row<'a>>, is_csv: bool) -> Result<Data> {
        drop_margin(&mut rows);
        let (first, with_names) = self.first_data(&rows)?;
        let mut above: Vec<Row> = rows.drain(..first).collect();
        if let Some((titles, line)) = above.last_mut().filter(|header| self.has_row_names(header, &rows)) {
            titles.insert(0, String::new());
            self.warn(
                line,
                "the first column has no title, and is taken for the numbers of the rows",
                "if it is not, give each column a title",
            );
        }
        self.check_titles(&above, rows.first().map_or(0, filled))?;
        match above.pop() {
            Some(header) => self.pick_columns(&header, &mut rows)?,
            None => {
                self.warn_of_first_row(&rows, is_csv);
                self.drop_weights(&mut rows);
            }
        }
        let rows = rows.iter().map(|row| self.items(row, with_names)).collect::<Result<_>>()?;
        Ok(Data { rows, vertices: Vec::new() })
    }

    /// The index of the first row of data, and whether vertices have names.
    fn first_data(&mut self, rows: &[Row<'a>]) -> Result<(usize, bool)> {
        let numeric = rows.iter().position(is_numeric);
        if self.width != Some(2) {
            let last = rows.last().map_or(&self.text[..0], |row| row.1);
            let help = "each row must be whole numbers, as in `1 2` or `1,2`";
            let first = numeric.ok_or_else(|| self.error(last, "is the last, and there is no row of numbers", help))?;
            return Ok((first + usize::from(self.is_indexed_header(&rows[first])), false));
        }
        let before_numbers = &rows[..numeric.unwrap_or(rows.len())];
        let header = before_numbers.iter().enumerate().find_map(|(at, row)| Some((at, end_columns(&row.0)?)));
        // A single word among numbers is more likely a typo or the label of a total than the name of a vertex.
        let is_mixed = |row: &Row| row.0.len() == 2 && row.0.iter().any(|cell| integer(cell).is_some());
        let first = header.map(|(at, _)| at + 1).or(numeric).unwrap_or(0);
        let rows_with_ends = rows.iter().enumerate().filter(|&(at, row)| at >= first || is_mixed(row));
        let ends = header.map_or([0, 1], |(_, ends)| ends);
        let ends = rows_with_ends.flat_map(|(_, row)| ends.into_iter().filter_map(|at| row.0.get(at)));
        let names: BTreeSet<&String> = ends.filter(|cell| is_name(cell) && !is_mistyped_number(cell)).collect();
        let with_names = names.len() > 1 || numeric.is_none();
        Ok(match (header, numeric) {
            (Some(_), _) if with_names => (first, true),
            (_, Some(first)) if !with_names => (first + usize::from(self.is_indexed_header(&rows[first])), false),
            _ => (self.first_named_edge(rows)?, true),
        })
    }

    /// Whether the rows start with their numbers from 1, in a column that has no title, as R writes them.
    fn has_row_names(&self, (titles, _): &Row, rows: &[Row]) -> bool {
        let is_numbered =
            |((cells, _), number): (&Row, usize)| cells.len() == titles.len() + 1 && cells[0] == number.to_string();
        self.width == Some(titles.len()) && !rows.is_empty() && rows.iter().zip(1..).all(is_numbered)
    }

    /// Whether the row is a header such as `,0,1`, which pandas writes for a data frame whose columns have no names.
    fn is_indexed_header(&self, (cells, _): &Row) -> bool {
        cells[0].is_empty() && is_count_up(&cells[1..]) && self.width == Some(cells.len() - 1)
    }

    /// The index of the first edge, where vertices have names and no header names the ends. A header then looks like an
    /// edge, so this guesses from the words of the first full row, and from whether they occur again below.
    fn first_named_edge(&mut self, rows: &[Row<'a>]) -> Result<usize> {
        let Some(last) = rows.last() else { return Ok(0) };
        if last.0.len() == 1 {
            let help = "give the two ends of each edge, as in `1 2` or `a,b`; for graph6, write `@graph6:FILE`";
            return Err(self.error(last.1, "has no edge", help));
        }
        let is_as_wide = |row: &Row| row.0.len() == last.0.len();
        let at = rows.iter().position(is_as_wide).expect("the last row is as wide as itself");
        let (cells, line) = &rows[at];
        let comes_again = |cell: &String| rows[at + 1..].iter().any(|row| row.0.contains(cell));
        if cells[0].is_empty() || cells.len() == 3 && is_name(&cells[2]) && real(&last.0[2]).is_some() {
            return Ok(at + 1);
        }
        if cells[..2].iter().any(comes_again) {
            return Ok(at);
        }
        let is_header = cells[..2].iter().all(|cell| has_word(cell, &END_WORDS));
        if is_header {
            self.warn(
                line,
                "this line is taken for a header, and left out",
                "if it is an edge, put `source target` above it",
            );
        } else {
            let help =
                "if it is a header or a title, put `#` before it; if not, put the header `source target` above it";
            self.warn(line, "this line is read as an edge, but it may be a header", help);
        }
        Ok(at + usize::from(is_header))
    }

    /// Fails or warns if a line above the data looks like a mistyped row of data, which has `width` cells.
    fn check_titles(&mut self, above: &[Row<'a>], width: usize) -> Result<()> {
        let is_word = |cell: &String| cell.is_empty() || cell.starts_with(char::is_alphabetic);
        let headers: Vec<&Row> = above.iter().filter(|row| filled(row) == width && width > 1).collect();
        if let [_, .., last] = headers[..]
            && end_columns(&last.0).is_none()
        {
            self.items(last, false)?;
        }
        for row in above {
            if self.is_indexed_header(row) {
                continue;
            }
            let has_digit = row.1.contains(char::is_numeric);
            let is_header = [filled(row), row.0.len()].contains(&width) && row.0.iter().all(is_word);
            let is_range = matches!(&row.0[..], [only] if only.contains('-') && !only.contains(' '));
            if has_digit && !is_header && (filled(row) == width || is_range) {
                self.items(row, false)?;
            }
            let is_slip = row.0.iter().any(|cell| is_mistyped_number(cell));
            if has_digit && (!is_header || width == 1) || is_slip && filled(row) == width {
                self.warn(row.1, "this line is taken for a title, and left out", "put `#` before it if it is one");
            }
        }
        Ok(())
    }

    /// Keeps only the columns to be read, judging by their titles in the last line above the data.
    fn pick_columns(&mut self, (titles, line): &Row<'a>, rows: &mut [Row<'a>]) -> Result<()> {
        let margin = margin(rows);
        let has = |at: usize, words: &[&str]| titles.get(margin + at).is_some_and(|title| has_word(title, words));
        let columns: Vec<usize> = match (self.width, end_columns(titles)) {
            (Some(2), Some(ends)) => ends.to_vec(),
            // A data frame is saved with its index, under an empty title.
            (Some(width), _) if margin == 0 && titles.len() == width + 1 && titles[0].is_empty() => {
                (1..=width).collect()
            }
            (Some(2), _) if titles.len() == margin + 3 && has(2, &WEIGHT_WORDS) => vec![margin, margin + 1],
            _ => {
                drop_margin(rows);
                let is_backwards = has(0, &["", "to", "target", "dst", "dest", "nach", "weight", "index"])
                    || has(1, &["", "from", "source", "src", "von", "weight"]);
                if self.width == Some(2) && is_backwards {
                    let message = "each edge is read from the first column to the second, whatever this header says";
                    self.warn(line, message, "head its ends `source` and `target`");
                }
                if titles.len() < margin + 3 {
                    self.drop_weights(rows);
                }
                return Ok(());
            }
        };
        if let Some(row) = rows.iter().find(|row| row.0.len() > titles.len()) {
            return Err(self.error(row.1, "has more cells than the header", "give each row one cell for each column"));
        }
        if titles.len() > margin + columns.len() {
            let names: Vec<String> = columns.iter().map(|&at| format!("`{}`", shorten(&titles[at], 20))).collect();
            self.warn(line, &format!("only the columns {} are read", names.join(" and ")), "the others are left out");
        }
        for (cells, _) in rows {
            *cells = columns.iter().map(|&at| cells.get(at).cloned().unwrap_or_default()).collect();
        }
        Ok(())
    }

    /// Drops the third column, as weights, if edges are wanted and every row has a number there. Three rows of three 0s
    /// and 1s are left alone, because they may be an adjacency matrix.
    pub(super) fn drop_weights(&mut self, rows: &mut [Row<'a>]) {
        let is_weighted = |row: &Row| row.0.len() == 3 && real(&row.0[2]).is_some();
        let is_matrix = rows.len() == 3 && rows.iter().flat_map(|row| &row.0).all(|cell| cell == "0" || cell == "1");
        if self.width == Some(2) && !rows.is_empty() && rows.iter().all(is_weighted) && !is_matrix {
            let help = "only the two ends of each edge are used; for an adjacency list, write `@adjlist:FILE`";
            self.warn(rows[0].1, "the third column is taken for weights, which are not read", help);
            rows.iter_mut().for_each(|row| row.0.truncate(2));
        }
    }

    /// Warns if the first row may not be data: it may be pandas' header `0,1`, or the numbers of vertices and edges.
    fn warn_of_first_row(&mut self, rows: &[Row<'a>], is_csv: bool) {
        let Some(((first, line), rest)) = rows.split_first() else { return };
        let is_saved_as_csv = is_csv || self.name.to_lowercase().ends_with(".csv");
        if is_saved_as_csv && self.text.starts_with(line) && is_count_up(first) && !rest.is_empty() {
            let message =
                "this row is read as data, but it may be the header that pandas gives to columns without names";
            self.warn(line, message, "if it is, remove it; if not, put a header such as `source,target` above it");
        }
        let ends = || rest.iter().flat_map(|row| row.0.iter().take(2)).map(|cell| integer(cell));
        if let [vertices, edges] = &first[..]
            && integer(edges) == Some(rest.len() as i64)
            && !rest.is_empty()
            && ends().all(|end| end.is_some() && end <= integer(vertices))
        {
            let help = "if it is, put `p edge` before it, which also keeps the vertices that are in no edge";
            self.warn(line, "this row is read as an edge, but it may be the numbers of vertices and edges", help);
        }
    }

    pub(super) fn warn_of_mixed_names(&mut self, data: &Data) {
        let items = || data.rows.iter().flat_map(|(items, span)| items.iter().map(move |item| (item, span)));
        let name = items().find(|(item, _)| matches!(item, Item::Name(_)));
        if let Some((name, span)) = name.filter(|_| items().any(|(item, _)| matches!(item, Item::Number(_)))) {
            let message = format!(
                "`{}` is read as the name of a vertex, although others are numbers",
                shorten(&name.to_string(), 30)
            );
            self.warn(&self.text[span.start()..span.end()], &message, "if this line is no edge, put `#` before it");
        }
    }
}

/// The columns of an edge's two ends, or `None` unless `cells` is a header that names both.
pub fn end_columns(cells: &[String]) -> Option<[usize; 2]> {
    let column = |name: &str| cells.iter().position(|title| title.eq_ignore_ascii_case(name));
    ENDS.iter().find_map(|[from, to]| Some([column(from)?, column(to)?]))
}

/// Whether all the row's cells look like numbers, or at least two are integers.
fn is_numeric((cells, _): &Row) -> bool {
    let looks_so = |cell: &String| cell.is_empty() || cell.contains(|c: char| c.is_ascii_digit()) && !is_name(cell);
    cells.iter().all(looks_so) || cells.iter().filter(|cell| integer(cell).is_some()).count() >= 2
}

/// Whether the cells are 0, 1, 2 and so on.
fn is_count_up(cells: &[String]) -> bool {
    cells.iter().enumerate().all(|(at, cell)| *cell == at.to_string())
}

/// Whether `title` contains one of `words`, ignoring case. An empty title matches the word `""`.
fn has_word(title: &str, words: &[&str]) -> bool {
    let title = title.to_lowercase();
    let mut own = title.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty() || title.is_empty());
    own.any(|word| words.contains(&word))
}

/// How many cells of the row are not empty.
fn filled(row: &Row) -> usize {
    row.0.iter().filter(|cell| !cell.is_empty()).count()
}
