//! A picture as SVG. It uses no ids or style sheets, so several pictures can stand in one page.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{Area, Canvas, Colour, CurveCanvas, INK, PAPER, Piece, Stroke, Style, png};

/// An image with at most this many pixels is drawn as rectangles, which stay sharp in any viewer.
const MAX_RECTANGLES: usize = 2500;

pub struct Svg(String);

impl Svg {
    /// `markup` must be well formed, with any text in it escaped.
    fn push(&mut self, markup: &str) {
        self.0.extend([markup, "\n"]);
    }

    pub fn finish(self) -> String {
        self.0 + "</svg>\n"
    }
}

impl Canvas for Svg {
    fn new([width, height]: [f32; 2], title: &str) -> Svg {
        let mut svg = Svg(format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" role="img" style="--width:{width:.0}px" font-family="DejaVu Sans, Verdana, sans-serif">"#
        ));
        svg.push(&format!("<title>{}</title>", escaped(title)));
        svg.fill([0.0, 0.0, width.ceil(), height.ceil()], PAPER);
        svg
    }

    fn fill(&mut self, [x, y, width, height]: Area, colour: Colour) {
        self.push(&format!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{}"/>"#,
            hex(colour)
        ));
    }

    fn line(&mut self, [[x1, y1], [x2, y2]]: [[f32; 2]; 2], thickness: f32, colour: Colour) {
        self.push(&format!(
            r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" stroke="{}" stroke-width="{thickness}" stroke-linecap="round"/>"#,
            hex(colour)
        ));
    }

    fn text(&mut self, [x, y]: [f32; 2], text: &str, Style { size, colour, anchor }: Style) {
        let anchor = ["", r#" text-anchor="middle""#, r#" text-anchor="end""#][(2.0 * anchor) as usize];
        self.push(&format!(
            r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" fill="{}"{anchor}>{}</text>"#,
            hex(colour),
            escaped(text)
        ));
    }

    fn image(&mut self, [x, y, width, height]: Area, columns: usize, pixels: &[Colour]) {
        if pixels.len() > MAX_RECTANGLES {
            let data = STANDARD.encode(png::encode(columns, pixels));
            return self.push(&format!(
                r#"<image x="{x}" y="{y}" width="{width}" height="{height}" preserveAspectRatio="none" href="data:image/png;base64,{data}"{}/>"#,
                if width >= 2.0 * columns as f32 || height >= 2.0 * (pixels.len() / columns) as f32 { r#" style="image-rendering:pixelated""# } else { "" }
            ));
        }
        let across = width / columns as f32;
        let down = height / (pixels.len() / columns) as f32;
        self.push(r#"<g shape-rendering="crispEdges">"#);
        for (at, &colour) in pixels.iter().enumerate() {
            self.fill([x + (at % columns) as f32 * across, y + (at / columns) as f32 * down, across, down], colour);
        }
        self.push("</g>");
    }
}

impl CurveCanvas for Svg {
    fn curve(&mut self, [x, y]: [f32; 2], pieces: &[Piece], Stroke { colour, width, dashes }: Stroke) {
        let piece = |piece: &Piece| match piece {
            Piece::Cubic([[a, b], [c, d], [x, y]]) => format!("C{a:.1} {b:.1} {c:.1} {d:.1} {x:.1} {y:.1}"),
            Piece::Down(length) => format!("v{length}"),
        };
        let path: String = pieces.iter().map(piece).collect();
        let width = if width == 1.0 { String::new() } else { format!(r#" stroke-width="{width}""#) };
        let dashes = dashes.map(|[dash, gap]| format!(r#" stroke-dasharray="{dash} {gap}""#)).unwrap_or_default();
        self.push(&format!(r#"<path d="M{x:.1} {y:.1}{path}" fill="none" stroke="{}"{width}{dashes}/>"#, hex(colour)));
    }

    fn head(&mut self, [x, y]: [f32; 2], length: f32, colour: Colour) {
        let side = length.abs();
        self.push(&format!(r#"<path d="M{x:.1} {y:.1}l{} {length}h-{side}z" fill="{}"/>"#, side / 2.0, hex(colour)));
    }

    fn outline(&mut self, [x, y, width, height]: Area) {
        let [fill, stroke] = [PAPER, INK].map(hex);
        self.push(&format!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width}" height="{height}" fill="{fill}" stroke="{stroke}"/>"#
        ));
    }

    fn group(&mut self, title: &str, draw: impl FnOnce(&mut Self)) {
        self.push(&format!("<g><title>{}</title>", escaped(title)));
        draw(self);
        self.push("</g>");
    }
}

pub(super) fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The text escaped for XML and HTML, including attributes. A character that XML forbids becomes `?`.
pub fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        match c {
            '&' => safe += "&amp;",
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '"' => safe += "&quot;",
            '\'' => safe += "&#39;",
            '\n' | '\t' => safe.push(c),
            _ => safe.push(if c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}') { '?' } else { c }),
        }
    }
    safe
}
