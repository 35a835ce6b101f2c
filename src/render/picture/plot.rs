//! Draws the heat map of two piles, and the nim-sequence of a single heap or pile.
//!
//! Values differ in lightness and not only in hue, so both plots can be read in greyscale.

use std::collections::HashSet;

use super::axes::{Axis, framed};
use super::png::mixed;
use super::{Area, Block, CENTRED, Canvas, Caption, Colour, GREY, INK, PAPER, SMALL, Style, width_of};
use crate::analysis::chart::{Bin, HeatMap, MAX_BINS, SCATTER_BINS, ScatterPlot};
use crate::base::convert::Convert;
use crate::base::words::{grouped, listed, roughly, shorten};
use crate::render::{printable, scope_words};
use crate::solve::{Play, Sequence};

const RAMP: [Colour; 4] = [[255, 249, 214], [190, 229, 181], [108, 194, 200], [84, 140, 208]];
const ABSENT: Colour = [214, 214, 214];
const DOTS: [Colour; 2] = [[132, 172, 214], [10, 36, 92]];
const MARK: Colour = [214, 64, 0];
const LARGEST_CELL: f32 = 38.0;

fn shade(share: f32) -> Colour {
    let place = share.clamp(0.0, 1.0) * (RAMP.len() - 1) as f32;
    let stop = (place as usize).min(RAMP.len() - 2);
    mixed(RAMP[stop], RAMP[stop + 1], place - stop as f32)
}

/// Draws a heat map of Grundy values, or with `only_outcomes` of who wins. `mark` is the text of the condition that the
/// marked positions satisfy.
pub fn heat_map<C: Canvas>(caption: Caption, map: &HeatMap, only_outcomes: bool, mark: Option<&str>) -> C {
    let scheme = caption.scheme;
    let HeatMap { size: [columns, rows], stride, bins, largest, .. } = map;
    // A cell is a whole number of a PNG's pixels.
    let fitting = |bins: usize| ((MAX_BINS / bins) as f32 / 2.0).min(LARGEST_CELL);
    let square = fitting(*columns.max(rows));
    let cell = map.size.map(|bins| {
        if bins as f32 * square < 100.0 { fitting(bins).min((200.0 / bins as f32).floor()).max(square) } else { square }
    });
    let titles = map.view.axes.map(|index| scheme.size_name(index));
    let axis = |pile: usize| Axis {
        title: &titles[pile],
        count: map.size[pile] as u64 * stride[pile],
        length: map.size[pile] as f32 * cell[pile],
    };
    let (play, value) =
        if map.view.play == Play::Normal { ("normal", "Grundy value") } else { ("misère", "Misère Grundy value") };
    let mut subject = format!(
        "{} of the positions {}.",
        if only_outcomes { format!("Who wins {play} play at each") } else { format!("{value}s") },
        scope_words(map.scope)
    );
    if !map.view.fixed.is_empty() {
        let fixed =
            map.view.fixed.iter().map(|&(pile, size)| format!("{} is {}", scheme.size_name(pile), grouped(size)));
        subject += &format!(" Here {}.", listed(fixed, "and"));
    }
    if *stride != [1, 1] {
        subject += &format!(" A dot is the mean of {} × {} positions.", grouped(stride[0]), grouped(stride[1]));
    }
    let (lost, all) = bins.iter().fold((0, 0), |(lost, all), bin| (lost + bin.lost, all + bin.positions));
    let colour = |bin: &Bin| match *bin {
        Bin { positions: 0, .. } => ABSENT,
        Bin { positions, lost, .. } if lost == positions => INK,
        Bin { positions, lost, .. } if only_outcomes => mixed(PAPER, INK, lost as f32 / positions as f32),
        Bin { positions, total, .. } => {
            shade((total as f32 / positions as f32 - 1.0) / (*largest as f32 - 1.0).max(1.0))
        }
    };
    let mut pixels: Vec<Colour> = bins.chunks(*columns).rev().flatten().map(colour).collect();
    // Where they are rare, single lost positions would be too small to see.
    if square < 2.0 && lost > 0 && 50 * lost < all {
        subject += " P-positions are drawn enlarged.";
        let near = |at: usize, cell: f32, end: usize| {
            at.saturating_sub((1.0 / cell) as usize)..(at + 1 + (1.0 / cell) as usize).min(end)
        };
        for at in (0..bins.len()).filter(|&at| bins[at].lost > 0) {
            near(rows - 1 - at / columns, cell[1], *rows)
                .for_each(|row| pixels[row * columns..][near(at % columns, cell[0], *columns)].fill(INK));
        }
    }
    let (mut canvas, area) = framed::<C>(caption, &subject, &[axis(0), axis(1)]);
    canvas.image(area, *columns, &pixels);
    let size =
        (cell[0].min(cell[1]) * 0.5).min(14.0).min(12.0 * (cell[0] - 3.0) / width_of(&largest.to_string(), 12.0));
    for (at, bin) in bins.iter().enumerate().filter(|(_, bin)| size >= 8.0 && !only_outcomes && bin.positions > 0) {
        let place = [
            area[0] + ((at % columns) as f32 + 0.5) * cell[0],
            area[1] + area[3] - ((at / columns) as f32 + 0.5) * cell[1] + 0.36 * size,
        ];
        canvas.text(
            place,
            &bin.total.to_string(),
            Style { size, colour: if bin.lost > 0 { PAPER } else { INK }, ..CENTRED },
        );
    }
    let mut dots = HashSet::new();
    for at in (0..bins.len()).filter(|&at| bins[at].is_marked) {
        let [x, y] = [((at % columns) as f32 + 0.5) * cell[0], ((at / columns) as f32 + 0.5) * cell[1]];
        if dots.insert([x, y].map(|offset| (offset / 4.0) as u32)) {
            ring(&mut canvas, [area[0] + x, area[1] + area[3] - y], (cell[0].min(cell[1]) - 5.0).max(3.0));
        }
    }
    let mut legend = Legend::beside(area);
    legend.key(&mut canvas, INK, &[if only_outcomes { "P: the player" } else { "0 (P): the player" }, "to move loses"]);
    if only_outcomes {
        legend.key(&mut canvas, PAPER, &["N: the player", "to move wins"]);
    } else if *largest > 0 {
        legend.scale(&mut canvas, value, [1, (*largest).into()], shade);
    }
    if bins.iter().any(|bin| bin.positions == 0) {
        legend.key(&mut canvas, ABSENT, &["no position, or", "not in scope"]);
    }
    legend.mark(&mut canvas, mark);
    canvas
}

/// Draws a square mark with this centre and side. A large one has a white lining, so that it shows on dark cells too.
fn ring(canvas: &mut impl Canvas, [x, y]: [f32; 2], side: f32) {
    let around = |side: f32| [x - side / 2.0, y - side / 2.0, side, side];
    if side > 8.0 {
        canvas.frame(around(side - 2.0), 1.0, PAPER);
    }
    canvas.frame(around(side), (side / 8.0).clamp(1.0, 2.0), MARK);
}

pub fn sequence<C: Canvas>(caption: Caption, sequence: &Sequence, scatter: &ScatterPlot, mark: Option<&str>) -> C {
    let scheme = caption.scheme;
    let noun = if scheme.is_on_heaps() { "heap" } else { "pile" };
    let period = sequence.proved.map_or(String::new(), |(period, _)| {
        format!(" They have the proved period {} from {}.", grouped(period.length), grouped(period.start))
    });
    let gaps = if scheme.module.positions.is_empty() { "" } else { " A size that is no position has no dot." };
    let subject = format!("Grundy values of one {noun}, of 0 to {} stones.{period}{gaps}", grouped(scatter.last));
    let length = |count: u64, most: usize| {
        if scatter.points.is_some() { (count as f32 * LARGEST_CELL).min(most as f32) } else { most as f32 }
    };
    let title = format!("stones in the {noun}");
    let counts = [scatter.last as u64 + 1, u64::from(scatter.largest) + 1];
    let axes = [(0, &title[..]), (1, "Grundy value")].map(|(at, title)| Axis {
        title,
        count: counts[at],
        length: length(counts[at], SCATTER_BINS[at]),
    });
    let (mut canvas, area) = framed::<C>(caption, &subject, &axes);
    let mut legend = Legend::beside(area);
    let side = (area[2] / counts[0] as f32).clamp(3.0, 9.0);
    let place = |size: i64, value: u32| {
        [area[0] + axes[0].offset(size as u64), area[1] + area[3] - axes[1].offset(value.into())]
    };
    let finish = |mut canvas: C, mut legend: Legend| {
        scatter.marked.iter().for_each(|&(size, value)| ring(&mut canvas, place(size, value), side + 4.0));
        legend.mark(&mut canvas, mark);
        canvas
    };
    if let Some(points) = &scatter.points {
        for &(size, value) in points {
            let [x, y] = place(size, value);
            canvas.fill([x - side / 2.0, y - side / 2.0, side, side], if value == 0 { INK } else { RAMP[3] });
        }
        legend.key(&mut canvas, INK, &["0 (P): the player", "to move loses"]);
        legend.key(&mut canvas, RAMP[3], &["N: the player", "to move wins"]);
        return finish(canvas, legend);
    }
    let most = scatter.counts.iter().copied().max().unwrap_or(0).max(2);
    let dot = |share| mixed(DOTS[0], DOTS[1], share);
    let mut pixels = vec![PAPER; scatter.counts.len()];
    let reach = (SCATTER_BINS[1] / counts[1].to_usize() / 3).min(3);
    for (at, &count) in scatter.counts.iter().enumerate().filter(|bin| *bin.1 > 0) {
        let row = SCATTER_BINS[1] - 1 - at / SCATTER_BINS[0];
        let colour = dot((count as f32).ln() / (most as f32).ln());
        (row.saturating_sub(reach)..(row + reach + 1).min(SCATTER_BINS[1]))
            .for_each(|row| pixels[row * SCATTER_BINS[0] + at % SCATTER_BINS[0]] = colour);
    }
    canvas.image(area, SCATTER_BINS[0], &pixels);
    legend.scale(&mut canvas, "Terms at one dot (log)", [1, most], dot);
    finish(canvas, legend)
}

/// A legend that is being drawn. It holds the place of its next entry.
struct Legend([f32; 2]);

impl Legend {
    fn beside([x, y, width, _]: Area) -> Legend {
        Legend([x + width.max(130.0) + 22.0, y])
    }

    fn key(&mut self, canvas: &mut impl Canvas, colour: Colour, lines: &[&str]) {
        let [x, y] = &mut self.0;
        canvas.fill([*x, *y, 14.0, 14.0], colour);
        canvas.frame([*x, *y, 14.0, 14.0], 0.5, GREY);
        for line in lines {
            canvas.text([*x + 21.0, *y + 11.0], line, SMALL);
            *y += 16.0;
        }
        *y += 12.0;
    }

    fn mark(&mut self, canvas: &mut impl Canvas, condition: Option<&str>) {
        let Some(condition) = condition else { return };
        let [x, y] = self.0;
        ring(canvas, [x + 7.0, y + 7.0], 11.0);
        let mut lines = Block::default();
        lines.add(&shorten(&printable(condition).replace('\n', " "), 50), SMALL, 140.0);
        lines
            .0
            .iter()
            .zip(0u8..)
            .for_each(|((line, _), at)| canvas.text([x + 21.0, y + 11.0 + 16.0 * f32::from(at)], line, SMALL));
    }

    fn scale(&mut self, canvas: &mut impl Canvas, title: &str, [low, high]: [u64; 2], colour: impl Fn(f32) -> Colour) {
        let [x, y] = self.0;
        let steps = (high - low + 1).min(30);
        let pixels = (0..steps).rev().map(|step| colour(step as f32 / (steps - 1).max(1) as f32));
        let height = (steps * 20).min(120) as f32;
        canvas.text([x, y + 11.0], title, SMALL);
        canvas.image([x, y + 20.0, 14.0, height], 1, &pixels.collect::<Vec<_>>());
        canvas.frame([x, y + 20.0, 14.0, height], 0.5, GREY);
        canvas.text([x + 21.0, y + 18.0 + height], &grouped(low), SMALL);
        if high > low {
            canvas.text([x + 21.0, y + 31.0], &roughly(high), SMALL);
        }
        self.0[1] += height + 36.0;
    }
}
