//! CSV as RFC 4180 has it, with a comma, a semicolon, a tab or a bar between the cells.

use super::cells::{has_words, integer};
use super::edge_list::{before_comment, words};
use super::heading::end_columns;
use super::{DataFile, Row, is_comment};
use crate::base::convert::Convert;
use crate::base::diagnostic::Result;

const SEPARATORS: [u8; 4] = *b"\t;,|";

impl<'a> DataFile<'a> {
    /// The file's separator, or `None` if it seems to have no separator but spaces. It is taken from a header that
    /// names the ends of the edges, or else from the rows of numbers, or else from the last row. The whole file has one
    /// separator, so `1,234;5` has two cells.
    pub(super) fn separator(&self) -> Option<u8> {
        // A line with an odd number of quotes begins or ends a cell of several lines.
        let mut lines: Vec<&str> = self.lines().collect();
        let header = lines.iter().copied().find(|line| end_columns(&cells_at_any_mark(line)).is_some());
        lines.retain(|line| line.matches('"').count().is_multiple_of(2));
        let lines: Vec<String> = lines.into_iter().map(|line| without_quoted(before_comment(line))).collect();
        let is_plain = |line: &&str| line.contains(|c: char| c.is_ascii_digit()) && !has_words(line);
        let mut sample: Vec<&str> = lines.iter().map(String::as_str).filter(is_plain).collect();
        let used_in = |lines: &[&str]| {
            let has = |line: &str, mark: u8| {
                line.trim_end_matches([';', '\t']).trim_start_matches('\t').contains(char::from(mark))
            };
            SEPARATORS.into_iter().find(|&mark| lines.iter().any(|line| has(line, mark)))
        };
        sample.extend(lines.last().map(String::as_str).filter(|_| sample.is_empty()));
        let is_in_rows = |mark: &u8| self.lines().filter(|line| line.contains(char::from(*mark))).count() > 1;
        used_in(header.as_slice()).filter(is_in_rows).or_else(|| used_in(&sample))
    }

    /// The rows that are not empty, without their empty last cells.
    pub(super) fn csv(&mut self, separator: u8) -> Result<Vec<Row<'a>>> {
        let text = self.text;
        let mut builder = csv::ReaderBuilder::new();
        let mut reader = builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
        let mut record = csv::StringRecord::new();
        let mut rows = Vec::<Row>::new();
        let mut header = None;
        let mut start = 0;
        while reader.read_record(&mut record).expect("text in memory can be read") {
            let end = reader.position().byte().to_usize();
            let line = text[std::mem::replace(&mut start, end)..end].trim();
            if line.contains('\n') && (line.matches('"').count() % 2 == 1 || line.starts_with("# ")) {
                let first = line.lines().next().unwrap_or(line);
                return Err(self.error(first, "opens a quote that it does not close", "close it, or take it out"));
            }
            let mut cells: Vec<String> = record.iter().map(|cell| cell.trim().trim_matches('"').to_owned()).collect();
            if is_comment(line) && !self.is_row_after_all(&cells, line, header) {
                continue;
            }
            if header.is_none() {
                self.cut_comment(&mut cells, line);
                header = end_columns(&cells).map(|ends| (ends, cells.len()));
            } else {
                cells.iter_mut().for_each(|cell| cell.truncate(before_comment_on_number(cell).len()));
            }
            if record.len() == 1 && !line.contains('"') && !text[..end].ends_with('\t') {
                cells = words(before_comment(line));
            }
            cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
            if !cells.is_empty() && !line.to_lowercase().starts_with("sep=") {
                rows.push((cells, line));
            }
        }
        Ok(rows)
    }

    /// Whether a line that starts like a comment is a row of data, with a warning if there is doubt. CSV has no
    /// comments, but people write them. `header` has the columns of an edge's two ends, and the number of columns.
    fn is_row_after_all(&mut self, cells: &[String], line: &str, header: Option<([usize; 2], usize)>) -> bool {
        let is_row = header.is_some_and(|(ends, columns)| !ends.contains(&0) && cells.len() == columns);
        let is_tight = !line.trim_start_matches(['#', '%', '/']).starts_with(' ');
        if is_row {
            self.warn(
                line,
                "this line starts as a comment does, but it fits the header, and is read",
                "if it is a comment, remove it",
            );
        } else if is_tight && cells.len() > 1 && cells[1..].iter().any(|cell| integer(cell).is_some()) {
            self.warn(
                line,
                "this line is taken for a comment, and left out",
                "if it is one, put a space after its first sign",
            );
        }
        is_row
    }

    /// Cuts off a comment after numbers, and the attributes that NetworkX writes.
    fn cut_comment(&mut self, cells: &mut Vec<String>, line: &str) {
        if let Some(at) = cells.iter().skip(2).position(|cell| cell.starts_with('{')) {
            self.warn_of_attributes(&cells[at + 2], line);
            cells.truncate(at + 2);
        }
        let numbers = cells.iter().position(|cell| integer(cell).is_none()).filter(|&at| at > 0 || cells.len() == 1);
        if let Some(at) = numbers.filter(|&at| before_comment(&cells[at]).len() < cells[at].len()) {
            let kept = before_comment(&cells[at]).len();
            self.warn_of_attributes(cells[at][kept..].trim(), line);
            cells[at].truncate(kept);
            cells.truncate(at + 1);
        }
    }
}

/// The cell without its comment if an integer is left, or else the whole cell.
fn before_comment_on_number(cell: &str) -> &str {
    Some(before_comment(cell)).filter(|kept| integer(kept).is_some()).unwrap_or(cell)
}

fn cells_at_any_mark(line: &str) -> Vec<String> {
    line.split(SEPARATORS.map(char::from)).map(|cell| cell.trim().trim_matches('"').to_owned()).collect()
}

/// `line` with each quoted cell replaced by a digit or a letter, so that separators within quotes do not count.
fn without_quoted(line: &str) -> String {
    let stand_in = |cell| if integer(cell).is_some() { "0" } else { "a" };
    line.split('"').enumerate().map(|(at, piece)| if at % 2 == 0 { piece } else { stand_in(piece) }).collect()
}
