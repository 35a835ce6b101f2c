//! A picture as PNG, at twice the resolution of the layout.

use std::ops::Range;

use ab_glyph::{Font, point};

use super::{Area, Canvas, Colour, FONT, PAPER, Style, width_of};
use crate::base::convert::Convert;

const SCALE: f32 = 2.0;

pub struct Png {
    size: [usize; 2],
    pixels: Vec<Colour>,
}

impl Png {
    pub fn finish(self) -> Vec<u8> {
        encode(self.size[0], &self.pixels)
    }

    /// The columns and the rows of an area, which may reach past the edge.
    fn spans([x, y, width, height]: Area) -> [Range<usize>; 2] {
        [(x, width), (y, height)]
            .map(|(from, length)| (from * SCALE).round() as usize..((from + length) * SCALE).round() as usize)
    }

    fn pixel(&mut self, x: usize, y: usize) -> Option<&mut Colour> {
        self.pixels.get_mut(y * self.size[0] + x).filter(|_| x < self.size[0])
    }
}

impl Canvas for Png {
    fn new(size: [f32; 2], _: &str) -> Png {
        let size = size.map(|side| (side * SCALE).ceil() as usize);
        Png { size, pixels: vec![PAPER; size[0] * size[1]] }
    }

    fn fill(&mut self, area: Area, colour: Colour) {
        self.image(area, 1, &[colour]);
    }

    fn line(&mut self, ends: [[f32; 2]; 2], thickness: f32, colour: Colour) {
        let [[x1, y1], [x2, y2]] = ends;
        let area = [
            x1.min(x2) - thickness,
            y1.min(y2) - thickness,
            (x2 - x1).abs() + 2.0 * thickness,
            (y2 - y1).abs() + 2.0 * thickness,
        ];
        let [across, down] = Png::spans(area);
        for (column, row) in down.flat_map(|row| across.clone().map(move |column| (column, row))) {
            let [x, y] = [column, row].map(|place| (place as f32 + 0.5) / SCALE);
            let along = ((x - x1) * (x2 - x1) + (y - y1) * (y2 - y1)) / (x2 - x1).hypot(y2 - y1).powi(2).max(1e-6);
            let along = along.clamp(0.0, 1.0);
            let distance = (x - x1 - along * (x2 - x1)).hypot(y - y1 - along * (y2 - y1));
            let cover = (thickness / 2.0 - distance) * SCALE + 0.5;
            self.pixel(column, row).into_iter().for_each(|pixel| *pixel = mixed(*pixel, colour, cover));
        }
    }

    fn text(&mut self, [x, y]: [f32; 2], text: &str, Style { size, colour, anchor }: Style) {
        let scale = SCALE * size * FONT.height_unscaled() / FONT.units_per_em().expect("the font is sound");
        let mut x = x - anchor * width_of(text, size);
        for c in text.chars() {
            if let Some(glyph) = FONT
                .outline_glyph(FONT.glyph_id(c).with_scale_and_position(scale, point(x * SCALE, (y * SCALE).round())))
            {
                let corner = glyph.px_bounds().min;
                glyph.draw(|across, down, cover| {
                    if let Some(pixel) =
                        self.pixel((corner.x + across as f32) as usize, (corner.y + down as f32) as usize)
                    {
                        *pixel = mixed(*pixel, colour, cover);
                    }
                });
            }
            x += width_of(c.encode_utf8(&mut [0; 4]), size);
        }
    }

    fn image(&mut self, area: Area, columns: usize, pixels: &[Colour]) {
        let [across, down] = Png::spans(area);
        let rows = pixels.len() / columns;
        for (row, y) in down.clone().enumerate() {
            for (column, x) in across.clone().enumerate() {
                let colour = pixels[row * rows / down.len() * columns + column * columns / across.len()];
                self.pixel(x, y).into_iter().for_each(|pixel| *pixel = colour);
            }
        }
    }

    fn can_write(text: &str) -> bool {
        text.chars().all(|c| FONT.glyph_id(c).0 != 0)
    }
}

/// Linear interpolation between two colours, with `share` from 0 to 1.
pub(super) fn mixed(from: Colour, to: Colour, share: f32) -> Colour {
    std::array::from_fn(|at| {
        (f32::from(from[at]) + (f32::from(to[at]) - f32::from(from[at])) * share.clamp(0.0, 1.0)).round() as u8
    })
}

pub(super) fn encode(columns: usize, pixels: &[Colour]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, columns.narrow::<u32>(), (pixels.len() / columns).narrow::<u32>());
    encoder.set_color(png::ColorType::Rgb);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels.as_flattened()));
    written.expect("the image is not empty, and a vector takes any bytes");
    bytes
}
