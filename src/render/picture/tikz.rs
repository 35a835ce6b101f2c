//! A picture as one `tikzpicture`, to be put in a paper with `\input`. Its text is set in the paper's own font.

use std::collections::BTreeMap;

use super::{Area, Canvas, Colour, CurveCanvas, INK, PAPER, Piece, Stroke, Style};
use crate::render::latex::escaped;

/// The largest size of one pixel, in points.
const PIXEL: f32 = 0.7;
/// The greatest width of a picture, in points. It fits the text width of LaTeX's `article`.
const TEXT_WIDTH: f32 = 343.0;
/// An image with more rectangles than this is made coarser. TeX has memory for about twice as many.
const MAX_RECTANGLES: usize = 12_000;

pub struct Tikz {
    text: String,
    /// Points for each pixel.
    unit: f32,
}

impl Tikz {
    fn push(&mut self, command: &str) {
        self.text.extend([command, ";\n"]);
    }

    pub fn finish(self) -> String {
        self.text + "\\end{tikzpicture}\n"
    }
}

impl Canvas for Tikz {
    fn new([width, height]: [f32; 2], title: &str) -> Tikz {
        let unit = PIXEL.min(TEXT_WIDTH / width);
        let title: String = title.chars().map(|c| if c.is_control() || c.is_whitespace() { ' ' } else { c }).collect();
        // Even in a comment, TeX reads `^^` as the start of a character code.
        let title = title.replace("^^", "^ ^");
        let options = format!(
            "x={unit:.4}pt, y=-{unit:.4}pt, every node/.style={{inner sep=0, font=\\fontsize{{10}}{{12}}\\selectfont}}"
        );
        let mut tikz = Tikz {
            text: format!("% {title}\n% It needs \\usepackage{{tikz}}.\n\\begin{{tikzpicture}}[{options}]\n"),
            unit,
        };
        tikz.push(&format!("\\useasboundingbox (0,0) rectangle ({width:.0},{height:.0})"));
        tikz
    }

    fn fill(&mut self, area: Area, colour: Colour) {
        self.push(&format!("\\fill[color={}] {}", rgb(colour), rectangle(area)));
    }

    fn line(&mut self, [from, to]: [[f32; 2]; 2], thickness: f32, colour: Colour) {
        let width = thickness * self.unit;
        self.push(&format!(
            "\\draw[color={}, line width={width:.2}pt, line cap=round] {} -- {}",
            rgb(colour),
            point(from),
            point(to)
        ));
    }

    fn text(&mut self, place: [f32; 2], text: &str, Style { size, colour, anchor }: Style) {
        let anchor = ["base west", "base", "base east"][(2.0 * anchor) as usize];
        // LaTeX's letters are narrower than those that the layout counts on.
        let scale = size * self.unit / 8.2;
        self.push(&format!(
            "\\node[anchor={anchor}, scale={scale:.3}, text={}] at {} {{{}}}",
            rgb(colour),
            point(place),
            escaped(text)
        ));
    }

    fn image(&mut self, [x, y, width, height]: Area, columns: usize, pixels: &[Colour]) {
        let rows = pixels.len() / columns;
        let coarser = (1..).map(|step| runs(columns, pixels, step));
        let runs = coarser.into_iter().find(|runs| runs.values().map(Vec::len).sum::<usize>() <= MAX_RECTANGLES);
        let across = width / columns as f32;
        let down = height / rows as f32;
        // Rectangles overlap a little, or a viewer would show lines between them.
        let area = |&[left, top, wide, high]: &[usize; 4]| {
            rectangle([
                x + left as f32 * across,
                y + top as f32 * down,
                wide as f32 * across + 0.2,
                high as f32 * down + 0.2,
            ])
        };
        for (colour, own) in runs.into_iter().flatten().rev() {
            for some in own.chunks(40) {
                self.push(&format!(
                    "\\fill[color={}] {}",
                    rgb(colour),
                    some.iter().map(area).collect::<Vec<_>>().join(" ")
                ));
            }
        }
    }
}

impl CurveCanvas for Tikz {
    fn curve(&mut self, start: [f32; 2], pieces: &[Piece], Stroke { colour, width, dashes }: Stroke) {
        let piece = |piece: &Piece| match *piece {
            Piece::Cubic([first, second, end]) => {
                format!(" .. controls {} and {} .. {}", point(first), point(second), point(end))
            }
            Piece::Down(length) => format!(" -- ++(0,{length:.1})"),
        };
        let pattern =
            |[dash, gap]: [f32; 2]| format!(", dash pattern=on {:.2}pt off {:.2}pt", dash * self.unit, gap * self.unit);
        let options = format!(
            "color={}, line width={:.2}pt{}",
            rgb(colour),
            width * self.unit,
            dashes.map(pattern).unwrap_or_default()
        );
        self.push(&format!("\\draw[{options}] {}{}", point(start), pieces.iter().map(piece).collect::<String>()));
    }

    fn head(&mut self, tip: [f32; 2], length: f32, colour: Colour) {
        let side = length.abs();
        self.push(&format!(
            "\\fill[color={}] {} -- ++({:.1},{length:.1}) -- ++(-{side:.1},0) -- cycle",
            rgb(colour),
            point(tip),
            side / 2.0
        ));
    }

    fn outline(&mut self, area: Area) {
        self.push(&format!(
            "\\draw[color={}, fill=white, line width={:.2}pt] {}",
            rgb(INK),
            self.unit,
            rectangle(area)
        ));
    }
}

/// Run-length encodes an image: for each colour but white, its rectangles as left, top, width and height in pixels.
/// Each square of `step` by `step` pixels takes its darkest colour, so that single dots survive.
fn runs(columns: usize, pixels: &[Colour], step: usize) -> BTreeMap<Colour, Vec<[usize; 4]>> {
    let mut found = BTreeMap::<Colour, Vec<[usize; 4]>>::new();
    let brightness = |colour: &&Colour| colour.iter().map(|&part| u32::from(part)).sum::<u32>();
    for (band, rows) in pixels.chunks(columns * step).enumerate() {
        let darkest = |left: usize| {
            let own = rows.chunks(columns).flat_map(|row| &row[left..columns.min(left + step)]);
            *own.min_by_key(brightness).expect("a square has a pixel")
        };
        let colours: Vec<Colour> = (0..columns).step_by(step).map(darkest).collect();
        let mut left = 0;
        for run in colours.chunk_by(|a, b| a == b) {
            let width = (run.len() * step).min(columns - left);
            if run[0] != PAPER {
                found.entry(run[0]).or_default().push([left, band * step, width, rows.len() / columns]);
            }
            left += width;
        }
    }
    found
}

fn rgb([red, green, blue]: Colour) -> String {
    format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}")
}

fn point([x, y]: [f32; 2]) -> String {
    format!("({x:.1},{y:.1})")
}

fn rectangle([x, y, width, height]: Area) -> String {
    format!("{} rectangle {}", point([x, y]), point([x + width, y + height]))
}
