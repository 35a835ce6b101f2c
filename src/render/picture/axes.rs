//! The frame of a plot: its heading, its axes with their ticks, and room for a legend.

use super::{Area, Block, CENTRED, Canvas, Caption, GREY, INK, MARGIN, SMALL, Style, width_of};
use crate::base::words::grouped;

const LEGEND: f32 = 170.0;
const LEAST_WIDTH: f32 = 520.0;

/// An axis for the integers below `count`, each of which takes an equal share of `length`.
pub struct Axis<'a> {
    pub title: &'a str,
    pub count: u64,
    pub length: f32,
}

impl Axis<'_> {
    /// The distance from the start of the axis to the middle of a number's share.
    pub fn offset(&self, number: u64) -> f32 {
        ((number as f64 + 0.5) / self.count as f64) as f32 * self.length
    }

    /// Multiples of 1, 2 or 5 times a power of ten that are at least `gap` apart.
    fn ticks(&self, gap: f32) -> impl Iterator<Item = u64> {
        let steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        let step = steps
            .into_iter()
            .find(|&step| step as f64 * f64::from(self.length) >= f64::from(gap) * self.count as f64)
            .unwrap_or(u64::MAX);
        (0..self.count.div_ceil(step)).map(move |tick| tick * step)
    }

    fn label_width(&self) -> f32 {
        width_of(&grouped(self.count - 1), SMALL.size).ceil()
    }
}

/// A canvas with the frame drawn, and the area inside the frame. Room is left on the right for a legend.
pub fn framed<C: Canvas>(caption: Caption, subject: &str, [across, up]: &[Axis; 2]) -> (C, Area) {
    let left = MARGIN + up.label_width() + 10.0;
    let width = (left + across.length.max(130.0) + LEGEND + MARGIN).max(LEAST_WIDTH);
    let (heading, description) = Block::heading::<C>(caption, subject, width - 2.0 * MARGIN);
    let top = MARGIN + heading.height() + 32.0;
    let bottom = top + up.length;
    let mut canvas = C::new([width, (bottom + 40.0).max(top + 240.0) + MARGIN], &description);
    heading.draw(&mut canvas, MARGIN);
    let area = [left, top, across.length, up.length];
    canvas.frame(area, 1.0, GREY);
    for tick in across.ticks(across.label_width() + if across.count > 60 { 30.0 } else { 6.0 }) {
        canvas.fill([left + across.offset(tick) - 0.5, bottom, 1.0, 5.0], GREY);
        canvas.text([left + across.offset(tick), bottom + 19.0], &grouped(tick), CENTRED);
    }
    for tick in up.ticks(if up.count > 60 { 40.0 } else { 16.0 }) {
        canvas.fill([left - 5.0, bottom - up.offset(tick) - 0.5, 5.0, 1.0], GREY);
        canvas.text([left - 9.0, bottom - up.offset(tick) + 4.0], &grouped(tick), Style { anchor: 1.0, ..SMALL });
    }
    let title = Style { size: 13.0, colour: INK, anchor: 0.0 };
    canvas.text([MARGIN, top - 10.0], &format!("↑ {}", up.title), title);
    let end = (left + across.length).max(left + width_of(across.title, 13.0) + 20.0);
    canvas.text([end, bottom + 39.0], &format!("{} →", across.title), Style { anchor: 1.0, ..title });
    (canvas, area)
}
