//! Pictures of games: heat maps, nim-sequences, thermographs and position graphs.
//!
//! Each picture is drawn once, against the trait [`Canvas`], which has implementations for SVG, PNG and TikZ. A graph
//! needs curves ([`CurveCanvas`]), so it is drawn only as SVG or TikZ, or else written as DOT for Graphviz to lay out.
//! Coordinates are CSS pixels from the top left, and text is measured with one bundled font in every format.

#![expect(clippy::cast_possible_truncation, reason = "a cast from a float rounds, and saturates")]

mod axes;
pub mod dot;
pub mod graph;
mod layout;
pub mod plot;
mod png;
mod svg;
pub mod thermograph;
mod tikz;

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef};

use super::text::{parameters, title};
use crate::base::words::shorten;
use crate::eval::Scheme;

pub use png::Png;
pub use svg::{Svg, escaped};
pub use tikz::Tikz;

pub type Colour = [u8; 3];
/// Left, top, width and height, in CSS pixels.
pub type Area = [f32; 4];

const INK: Colour = [26, 26, 26];
const GREY: Colour = [92, 92, 92];
const PAPER: Colour = [255, 255, 255];
/// Left's colour, and Right's.
const PLAYERS: [Colour; 2] = [[20, 80, 190], [190, 30, 30]];
const MARGIN: f32 = 20.0;

/// The font in which a PNG's text is drawn, and by whose widths the text of every format is laid out.
static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).expect("the font is sound"));

#[derive(Clone, Copy)]
pub struct Style {
    pub size: f32,
    pub colour: Colour,
    /// The share of the text that lies left of its place: 0, 0.5 or 1.
    pub anchor: f32,
}

const SMALL: Style = Style { size: 12.0, colour: INK, anchor: 0.0 };
const CENTRED: Style = Style { anchor: 0.5, ..SMALL };

pub trait Canvas: Sized {
    /// A blank white picture. `title` is its description for screen readers.
    fn new(size: [f32; 2], title: &str) -> Self;

    fn fill(&mut self, area: Area, colour: Colour);

    fn line(&mut self, ends: [[f32; 2]; 2], thickness: f32, colour: Colour);

    /// Draws one line of text, with its baseline through `place`.
    fn text(&mut self, place: [f32; 2], text: &str, style: Style);

    /// Stretches an image over an area. `pixels` has its rows from the top down, each of `columns` pixels.
    fn image(&mut self, area: Area, columns: usize, pixels: &[Colour]);

    /// Whether this canvas can draw every character of the text.
    fn can_write(_text: &str) -> bool {
        true
    }

    /// Draws a line of this thickness just outside an area.
    fn frame(&mut self, [x, y, width, height]: Area, line: f32, colour: Colour) {
        let [across, down] = [[width + 2.0 * line, line], [line, height]];
        for ([x, y], [width, height]) in [
            ([x - line, y - line], across),
            ([x - line, y + height], across),
            ([x - line, y], down),
            ([x + width, y], down),
        ] {
            self.fill([x, y, width, height], colour);
        }
    }
}

/// A canvas that can also draw the curves of a graph.
pub trait CurveCanvas: Canvas {
    fn curve(&mut self, start: [f32; 2], pieces: &[Piece], stroke: Stroke);

    /// An arrow's head with its tip at a place. It points up if `length` is positive.
    fn head(&mut self, tip: [f32; 2], length: f32, colour: Colour);

    /// A white box with a thin border.
    fn outline(&mut self, area: Area);

    /// Draws shapes as a group, with the title as their tooltip if the format has tooltips.
    fn group(&mut self, _title: &str, draw: impl FnOnce(&mut Self)) {
        draw(self);
    }
}

/// One segment of a curve.
pub enum Piece {
    /// Two control points and the end.
    Cubic([[f32; 2]; 3]),
    Down(f32),
}

#[derive(Clone, Copy)]
pub struct Stroke {
    pub colour: Colour,
    pub width: f32,
    /// The lengths of a dash and of a gap.
    pub dashes: Option<[f32; 2]>,
}

/// The game of a picture, and whether a heading above the picture names it.
#[derive(Clone, Copy)]
pub struct Caption<'a> {
    pub scheme: &'a Scheme,
    pub is_shown: bool,
}

impl<'a> From<&'a Scheme> for Caption<'a> {
    fn from(scheme: &'a Scheme) -> Self {
        Caption { scheme, is_shown: true }
    }
}

/// The width of a text at a font size. A character that the font lacks counts as one em wide, as most such characters
/// are.
fn width_of(text: &str, size: f32) -> f32 {
    let em = FONT.units_per_em().expect("the font is sound");
    text.chars()
        .map(|c| FONT.glyph_id(c))
        .map(|id| if id.0 == 0 { em } else { FONT.h_advance_unscaled(id) })
        .sum::<f32>()
        * size
        / em
}

/// Lines of text that stand one below the other.
#[derive(Default)]
struct Block(Vec<(String, Style)>);

impl Block {
    /// The heading, which has the game's title, its parameters and `subject`, and is empty if the caption is not shown.
    /// Also the same words as one string, for screen readers.
    fn heading<C: Canvas>(Caption { scheme, is_shown }: Caption, subject: &str, width: f32) -> (Block, String) {
        let name = [title(&scheme.module), scheme.module.name.clone()].into_iter().find(|name| C::can_write(name));
        let mut block = Block::default();
        block.add(&shorten(&name.unwrap_or("Game".to_owned()), 150), Style { size: 19.0, ..SMALL }, width);
        for text in [shorten(&parameters(scheme), 250), subject.to_owned()] {
            block.add(&text, Style { size: 13.0, colour: GREY, anchor: 0.0 }, width);
        }
        let description = block.0.iter().map(|line| line.0.as_str()).collect::<Vec<_>>().join(" ");
        (if is_shown { block } else { Block::default() }, description)
    }

    /// Adds a paragraph, broken between words where that is possible.
    fn add(&mut self, text: &str, style: Style, width: f32) {
        let mut rest = text.trim();
        while !rest.is_empty() {
            let ends = rest.char_indices().map(|(at, _)| at).skip(1).chain([rest.len()]);
            let end = ends.take_while(|&end| width_of(&rest[..end], style.size) <= width).last().unwrap_or(rest.len());
            let end = if end == rest.len() { end } else { rest[..end].rfind(' ').unwrap_or(end) };
            self.0.push((rest[..end].to_owned(), style));
            rest = rest[end..].trim_start();
        }
    }

    fn height(&self) -> f32 {
        self.0.iter().map(|line| 1.45 * line.1.size).sum::<f32>().ceil()
    }

    fn draw(&self, canvas: &mut impl Canvas, mut top: f32) {
        for (text, style) in &self.0 {
            canvas.text([MARGIN, top + style.size], text, *style);
            top += 1.45 * style.size;
        }
    }
}
