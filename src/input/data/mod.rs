//! Reads the graphs and tables of `-p NAME=@FILE` and `--each`.
//!
//! Each format has a reader of its own, which gives [`Data`]. CSV and edge lists may have a title and a header, which
//! `heading` removes. Then `values` numbers the vertices of all files together, and builds the values of the
//! parameters. Text that is left out or is ambiguous gets a warning, and text that cannot be read gets an error.

mod brackets;
mod cells;
mod csv;
mod dimacs;
mod edge_list;
pub mod graph6;
mod heading;
mod json;
mod matrix;
mod source;
mod values;

use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::source::{FileId, Span};
use crate::base::words::{counted, shorten};
use cells::{Item, is_cell_error};
use source::DataFormat;

pub use source::Source;
pub use values::{Shape, unfilled_vertices, vertices_parameter};

/// What a file holds.
#[derive(Default)]
pub struct Data {
    rows: Vec<(Vec<Item>, Span)>,
    /// The vertices that the file lists apart from its edges. The ends of the edges need not be among them.
    vertices: Vec<Item>,
}

/// A file that is being read.
struct DataFile<'a> {
    text: &'a str,
    name: &'a str,
    file: FileId,
    /// How many items each row must have, if that is fixed.
    width: Option<usize>,
    warnings: &'a mut Vec<Diagnostic>,
}

/// The cells of a row, and the slice of the file's text that they came from.
type Row<'a> = (Vec<String>, &'a str);

/// The most vertices that a file may declare.
const MAX_VERTICES: i64 = 1 << 20;

impl<'a> DataFile<'a> {
    fn read(&mut self, source: &Source) -> Result<Data> {
        let data = self.read_source(source)?;
        self.warn_of_mixed_names(&data);
        self.warn_of_no_data(&data);
        Ok(data)
    }

    fn read_source(&mut self, source: &Source) -> Result<Data> {
        let Some(format) = source.format else { return self.read_by_content() };
        let data = self.read_as(format);
        // Plain edge lists are also saved with the extensions of these formats.
        let may_be_plain = !source.is_named && matches!(format, DataFormat::Dimacs | DataFormat::Json);
        data.or_else(|error| if may_be_plain { self.read_by_content().map_err(|_| error) } else { Err(error) })
    }

    fn read_as(&mut self, format: DataFormat) -> Result<Data> {
        match format {
            DataFormat::Csv => self.read_csv(self.separator().unwrap_or(b',')),
            DataFormat::Edges if self.is_bracketed() => self.bracketed(),
            DataFormat::Edges => {
                let rows = self.edge_list();
                self.below_heading(rows, false)
            }
            DataFormat::AdjacencyList => self.adjacency_list(),
            DataFormat::Matrix => self.matrix(),
            DataFormat::Dimacs => self.dimacs(),
            DataFormat::Graph6 => self.graph6(),
            DataFormat::Json => self.json(),
            DataFormat::MatrixMarket => self.matrix_market(),
        }
    }

    /// Reads a file whose format is not known. It is CSV or an edge list, unless its first line shows another format.
    fn read_by_content(&mut self) -> Result<Data> {
        if self.text.trim_start().starts_with(matrix::BANNER) {
            self.read_as(DataFormat::MatrixMarket)
        } else if self.has_problem_line() {
            self.read_as(DataFormat::Dimacs)
        } else if !self.is_bracketed()
            && let Some(separator) = self.separator()
        {
            self.read_csv(separator)
        } else {
            self.read_as(DataFormat::Edges)
        }
    }

    fn read_csv(&mut self, separator: u8) -> Result<Data> {
        let rows = self.csv(separator)?;
        self.below_heading(rows, true)
    }

    /// The lines that are neither empty nor comments. A tab at either end may be a separator, and stays.
    fn lines(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let lines = self.text.lines().map(|line| line.trim_matches(|c: char| c.is_whitespace() && c != '\t'));
        lines.filter(|line| !line.trim().is_empty() && !is_comment(line.trim()))
    }

    /// The span of `part`, which must be a slice of the file's text.
    fn span(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        Span::new(self.file, start, start + part.len())
    }

    fn first_line(&self) -> &'a str {
        self.lines().next().unwrap_or(&self.text[..0])
    }

    fn error(&self, part: &str, cause: &str, help: &str) -> Diagnostic {
        let span = self.span(part);
        let number = self.text[..span.start()].matches('\n').count() + 1;
        Diagnostic::error(Code::BadTable, format!("line {number} {cause}")).at(span, "here").help(help)
    }

    /// Adds a warning at `part`, unless this file already has a warning with the same message.
    fn warn(&mut self, part: &str, message: &str, help: &str) {
        let is_same =
            |earlier: &Diagnostic| earlier.message == message && earlier.span().map(|at| at.file) == Some(self.file);
        if !self.warnings.iter().any(is_same) {
            let warning = Diagnostic::warning(Code::TableContent, message).at(self.span(part), "here");
            self.warnings.push(warning.help(help));
        }
    }

    /// Warns if the file holds nothing, unless brackets such as `[]` show that it is whole and is meant to be empty.
    fn warn_of_no_data(&mut self, data: &Data) {
        if data.rows.is_empty() && data.vertices.is_empty() && !self.first_line().contains(['[', '{']) {
            let message = format!("`{}` holds no data, so the parameter is empty", self.name);
            self.warn(self.first_line(), &message, "if that is not meant, check the step that wrote the file");
        }
    }

    fn warn_of_weights(&mut self, part: &str) {
        self.warn(part, "the weights of the edges are not read", "only the two ends of each edge are used");
    }

    /// The items of a row, and its span. Fails if a cell cannot be read, if the row has the wrong width, or if a cell
    /// is a name and `with_names` is not set.
    fn items(&self, (cells, line): &Row, with_names: bool) -> Result<(Vec<Item>, Span)> {
        let item = |cell: &String| {
            let is_allowed = |item: &Item| match item {
                Item::Number(_) => true,
                Item::Tuple(_) => self.width == Some(2),
                Item::Name(_) => with_names,
            };
            Item::of(cell).filter(is_allowed).ok_or_else(|| match shorten(cell, 30) {
                cell if cell.is_empty() => self.error(line, "has an empty cell", "fill it in, or remove the row"),
                cell => self.error(
                    line,
                    &format!("has `{cell}`, which is not a whole number"),
                    "write numbers without decimals or thousands separators, and `#` before a remark",
                ),
            })
        };
        let items: Vec<Item> = cells.iter().map(item).collect::<Result<_>>()?;
        match self.width.filter(|&width| width != items.len()) {
            Some(width) => Err(self.error(
                line,
                &format!(
                    "has {}, but each row must have {width}",
                    counted(items.len(), if with_names { "cell" } else { "number" })
                ),
                "give one edge or item to a line, or head the two columns that count `source` and `target`; \
                 for another format, write `@adjlist:FILE` or `@matrix:FILE`",
            )),
            None => Ok((items, self.span(line))),
        }
    }

    /// A graph on `count` vertices from `first` on. `line` is where the file gives their number.
    fn numbered_graph(&self, first: i64, count: i64, edges: Vec<([i64; 2], &str)>, line: &str) -> Result<Data> {
        if !(0..=MAX_VERTICES).contains(&count) {
            return Err(self.error(line, &format!("announces {count} vertices"), "a graph may have up to 2^20"));
        }
        let row = |(ends, line): ([i64; 2], &str)| (ends.map(Item::Number).to_vec(), self.span(line));
        Ok(Data {
            rows: edges.into_iter().map(row).collect(),
            vertices: (first..first + count).map(Item::Number).collect(),
        })
    }
}

fn is_comment(line: &str) -> bool {
    ["#", "%", "//"].iter().any(|mark| line.starts_with(mark)) && !is_cell_error(line)
}

/// How many columns at the left are empty in every row.
fn margin(rows: &[Row]) -> usize {
    rows.iter().map(|(cells, _)| cells.iter().take_while(|cell| cell.is_empty()).count()).min().unwrap_or(0)
}

fn drop_margin(rows: &mut [Row]) {
    let margin = margin(rows);
    for (cells, _) in rows {
        cells.drain(..margin);
    }
}
