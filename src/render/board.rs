//! Draws a position in plain text, and works out whether named stones form a grid or a graph.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::WIDTH;
use super::sketch::{EMPTY, Sketch};
use super::text::paragraph;
use crate::base::convert::Convert;
use crate::base::words::{counted, grouped};
use crate::eval::{Board, Heaps, Position, Scheme, Value};

/// The most stones that are drawn in one pile.
const MAX_DRAWN: i64 = 30;
/// The most piles, heaps or summands that are drawn.
const MAX_PARTS: usize = 40;

/// Stones that are pairs of numbers, as rows and columns.
pub struct Grid {
    pub rows: std::ops::RangeInclusive<i64>,
    pub columns: std::ops::RangeInclusive<i64>,
    /// For each stone, its row and column, counted from 0.
    pub cells: Vec<(usize, usize)>,
}

impl Grid {
    /// The stones as a grid, or `None` unless they are pairs of numbers that fill at least half of their bounding
    /// rectangle. The edges of a graph, which are pairs too, seldom do.
    pub fn of(stones: &[Value]) -> Option<Grid> {
        let pair = |stone: &Value| match stone {
            Value::Tuple(parts) => match parts[..] {
                [Value::Int(row), Value::Int(column)] => Some((row, column)),
                _ => None,
            },
            _ => None,
        };
        let pairs: Vec<(i64, i64)> = stones.iter().map(pair).collect::<Option<_>>()?;
        let range = |side: fn(&(i64, i64)) -> i64| Some(pairs.iter().map(side).min()?..=pairs.iter().map(side).max()?);
        let rows = range(|pair| pair.0)?;
        let columns = range(|pair| pair.1)?;
        let [height, width] = [&rows, &columns].map(|range| u128::from(range.end().abs_diff(*range.start())) + 1);
        let cell =
            |&(row, column): &(i64, i64)| ((row - rows.start()).to_usize(), (column - columns.start()).to_usize());
        let cells =
            (height.saturating_mul(width) <= 2 * pairs.len() as u128).then(|| pairs.iter().map(cell).collect())?;
        Some(Grid { rows, columns, cells })
    }

    /// The numbers of rows and of columns.
    pub fn size(&self) -> (usize, usize) {
        (self.rows.clone().count(), self.columns.clone().count())
    }
}

/// The edges of `adjacent` that are worth listing. The list is empty if the stones form a grid, or if every edge joins
/// a stone to the next.
pub fn edges(scheme: &Scheme) -> Vec<(u32, u32)> {
    let all = scheme
        .adjacency()
        .iter()
        .zip(0..)
        .flat_map(|(others, a)| others.iter().filter(move |&&b| a < b).map(move |&b| (a, b)));
    let is_plain = Grid::of(scheme.vertices()).is_some() || all.clone().all(|(a, b)| b == a + 1);
    all.filter(|_| !is_plain).collect()
}

pub fn write_board(out: &mut dyn Write, scheme: &Scheme, position: &Position, indent: &str) -> io::Result<()> {
    match scheme.board() {
        Board::Sum(sum) => {
            for (at, (game, part)) in sum.games.iter().zip(position.summands()).enumerate().take(MAX_PARTS) {
                paragraph(out, indent, &format!("summand {}, {}", at + 1, game.show_call()))?;
                write_board(out, game, part, &format!("{indent}  "))?;
            }
            more(out, indent, sum.games.len(), "more summand")
        }
        Board::Heaps(_) if position.sizes().is_empty() => writeln!(out, "{indent}no heaps"),
        Board::Heaps(Heaps { tuples: Some(code), .. }) => {
            let mut heaps = position.sizes().iter().take(MAX_PARTS);
            heaps.try_for_each(|&heap| writeln!(out, "{indent}heap of {}", scheme.brief(&code.value(heap))))?;
            more(out, indent, position.sizes().len(), "more heap")
        }
        Board::Heaps(_) => write_sizes(out, position.sizes(), &|_| "heap of".to_owned(), "more heap", indent),
        Board::Piles(piles) => {
            let places = piles.limits.len().to_string().len();
            write_sizes(out, position.sizes(), &|at| format!("pile {:<places$} ", at + 1), "more pile", indent)
        }
        Board::Stones(_) | Board::State(_) => {
            let sketch = Sketch::new(scheme, position);
            match Grid::of(scheme.vertices()) {
                _ if sketch.marks.is_empty() => {}
                Some(grid) => write_grid(out, &grid, &sketch.marks, indent)?,
                None => write_row(out, scheme, &sketch.marks, indent)?,
            }
            let legend = (!sketch.legend.is_empty()).then(|| sketch.legend.join("   "));
            legend.iter().chain(&sketch.other_parts).try_for_each(|line| paragraph(out, indent, line))
        }
    }
}

/// Writes a line for each pile or heap, with a dot for each stone. `rest` is the noun in a last line such as "and 3
/// more piles".
fn write_sizes(
    out: &mut dyn Write,
    sizes: &[i64],
    name: &dyn Fn(usize) -> String,
    rest: &str,
    indent: &str,
) -> io::Result<()> {
    let digits = sizes.iter().max().map_or(0, |size| size.to_string().len());
    for (at, &size) in sizes.iter().enumerate().take(MAX_PARTS) {
        let dot = |at: i64| if at % 5 == 4 { "● " } else { "●" };
        let stones: String = (0..MAX_DRAWN.min(size)).map(dot).chain((size > MAX_DRAWN).then_some("…")).collect();
        writeln!(out, "{}", format!("{indent}{} {size:>digits$}  {stones}", name(at)).trim_end())?;
    }
    more(out, indent, sizes.len(), rest)
}

fn more(out: &mut dyn Write, indent: &str, parts: usize, noun: &str) -> io::Result<()> {
    if parts > MAX_PARTS { writeln!(out, "{indent}and {}", counted(parts - MAX_PARTS, noun)) } else { Ok(()) }
}

fn write_grid(out: &mut dyn Write, grid: &Grid, own: &[String], indent: &str) -> io::Result<()> {
    let [margin, width] =
        [&grid.rows, &grid.columns].map(|range| range.start().to_string().len().max(range.end().to_string().len()));
    let width = own.iter().map(|mark| mark.chars().count()).fold(width, usize::max);
    let mut marks = vec![vec![""; grid.size().1]; grid.size().0];
    grid.cells.iter().enumerate().for_each(|(stone, &(row, column))| marks[row][column] = &own[stone]);
    writeln!(
        out,
        "{indent}{:margin$}{}",
        "",
        grid.columns.clone().map(|column| format!(" {column:>width$}")).collect::<String>()
    )?;
    grid.rows.clone().zip(marks).try_for_each(|(row, marks)| {
        writeln!(
            out,
            "{indent}{row:>margin$}{}",
            marks.iter().map(|mark| format!(" {mark:>width$}")).collect::<String>().trim_end()
        )
    })
}

/// Writes each stone's mark above its name, and then the edges between the stones that remain.
fn write_row(out: &mut dyn Write, scheme: &Scheme, own: &[String], indent: &str) -> io::Result<()> {
    let names: Vec<String> = scheme.vertices().iter().map(|stone| scheme.show(stone, 30)).collect();
    let width = names.iter().chain(own).map(|name| name.width()).max().unwrap_or(0) + 1;
    let each = (WIDTH.saturating_sub(indent.len()) / width).max(1);
    for (line, names) in names.chunks(each).enumerate() {
        let marks: String = (0..names.len()).map(|at| format!("{:^width$}", own[line * each + at])).collect();
        let names: String = names.iter().map(|name| format!("{name:^width$}")).collect();
        writeln!(out, "{indent}{}\n{indent}{}", marks.trim_end(), names.trim_end())?;
    }
    let is_there = |stone: usize| scheme.state().is_some() || own[stone] != EMPTY;
    let left: Vec<_> =
        edges(scheme).into_iter().filter(|&(a, b)| is_there(a as usize) && is_there(b as usize)).collect();
    let text = match left.len() {
        0 => return Ok(()),
        1..=60 => left
            .iter()
            .map(|&(a, b)| format!("{}-{}", names[a as usize], names[b as usize]).replace(' ', "\u{A0}"))
            .collect::<Vec<_>>()
            .join("  "),
        count => format!("{} pairs", grouped(count)),
    };
    paragraph(out, indent, &format!("adjacent: {text}"))
}
